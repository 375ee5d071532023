//! The parser's handling of names: it declares variables, and resolves later references to them.

use std::ops::Range;

use super::error::{ParseResult, reject};
use super::parser::Parser;
use crate::shape::model::{Bound, Interval, Role, Variable, VariableId};

const MAX_VARIABLES: usize = 1000;

impl<'a> Parser<'a> {
    /// Adds a variable whose declaration is the tokens from position `start` up to here. Arithmetic
    /// cannot use it until the caller adds it to `visible`.
    pub fn declare(
        &mut self,
        name: &str,
        role: Role,
        start: usize,
        range: Interval<Bound>,
    ) -> ParseResult<VariableId> {
        let span = self.span_since(start);
        let id = self.variables.len();
        if id == MAX_VARIABLES {
            let label = format!("the limit is {MAX_VARIABLES} names and lengths");
            return reject(span, "the shape is too long", &label);
        }
        self.variables.push(Variable {
            name: name.to_owned(),
            role,
            span,
            lower_bounds: vec![range.low],
            upper_bounds: vec![range.high],
            ..Variable::default()
        });
        Ok(id)
    }

    /// Parses the `a, b:` that starts a declaration, and returns the names.
    pub fn declared_names(&mut self) -> ParseResult<Vec<&'a str>> {
        let mut names = Vec::new();
        loop {
            if !self.at_name() {
                return self.expected("a name and its range, as in `N: 1..100`");
            }
            names.push(self.advance());
            if self.eat(":") {
                return Ok(names);
            }
            if !self.eat(",") {
                return self
                    .expected("`:` after the names, as in `M, N: 1..100` or `a: N of 1..9`");
            }
        }
    }

    /// Parses a reference within arithmetic, and returns the visible variable of that name.
    pub fn visible_variable(&mut self) -> ParseResult<VariableId> {
        let start = self.position;
        let name = self.variable_name()?;
        match self.visible.iter().rfind(|&&id| self.variables[id].name == name) {
            Some(&id) => Ok(id),
            None => self.unknown_name(&name, self.span_since(start)),
        }
    }

    /// Parses the name that a bound or a `sum` applies to. Returns every number and length of that
    /// name, in whichever block it is declared.
    pub fn variables_to_bound(&mut self) -> ParseResult<Vec<VariableId>> {
        let start = self.position;
        let name = self.variable_name()?;
        let mut ids = Vec::new();
        for (id, variable) in self.variables.iter().enumerate() {
            if variable.name == name && variable.is_boundable() {
                ids.push(id);
            }
        }
        if ids.is_empty() { self.unknown_name(&name, self.span_since(start)) } else { Ok(ids) }
    }

    /// Parses `N` or `len(s)`. The length of `s` is a variable whose name is `len(s)`.
    fn variable_name(&mut self) -> ParseResult<String> {
        let name = self.name()?;
        if name != "len" || !self.eat("(") {
            return Ok(name.to_owned());
        }
        let inner = self.variable_name()?;
        self.expect(")")?;
        Ok(format!("len({inner})"))
    }

    /// Fails on a name that cannot be used here, and suggests what the author may have meant.
    fn unknown_name<T>(&self, name: &str, span: Range<usize>) -> ParseResult<T> {
        let mut names = self.variables.iter().map(|variable| &variable.name);
        let length = format!("len({name})");
        if names.clone().any(|other| *other == length) {
            let title = format!("`{name}` is not a number");
            return reject(span, &title, &format!("its length is `{length}`"));
        }
        let label = match names.find(|other| other.eq_ignore_ascii_case(name)) {
            Some(other) if other != name => &format!("did you mean `{other}`?"),
            _ => "only numbers named earlier, in this block or one around it, can be used",
        };
        reject(span, &format!("unknown name `{name}`"), label)
    }
}
