//! Builds the shape of a function's arguments from its signature and from text that bounds them.
//!
//! An input has one JSON value on each line, in the order of the signature. The text may give the
//! bounds in any order, so it is read twice: once to find where each parameter's value is written,
//! and then parameter by parameter, so that a bound can use the parameters before it.

use std::collections::HashMap;

use super::error::{ParseResult, ShapeError, reject};
use super::parser::Parser;
use crate::shape::model::{Expr, Interval, Line, Shape, Statement, Value};

/// The decimals that are generated for a `float` whose bounds do not say `with N decimals`.
const FLOAT_DECIMALS: u32 = 6;

/// The type of a parameter, or of its innermost elements if it is an array.
#[derive(Clone, Copy, PartialEq)]
pub enum ScalarType {
    Int,
    Long,
    Float,
    Bool,
    String,
}

/// One parameter of a function's signature.
pub struct Parameter {
    pub name: String,
    pub scalar: ScalarType,
    /// The number of array levels around the scalar: 0 for `int`, and 2 for `int[][]`.
    pub array_depth: usize,
}

/// Where the parts of the text start, as positions of the parser.
#[derive(Default)]
struct Outline<'a> {
    /// The start of the value that follows each parameter's name.
    values: HashMap<&'a str, usize>,
    /// The start of each `where` and `sum`.
    constraints: Vec<usize>,
}

impl Shape {
    /// Makes the shape of a function's arguments, with the bounds that `text` gives them.
    pub fn for_function(parameters: &[Parameter], text: &str) -> Result<Shape, ShapeError> {
        let mut parser = Parser::new(text)?;
        parser.json = true;
        let outline = parser.outline(parameters)?;

        let mut lines = Vec::new();
        for parameter in parameters {
            let value = parser.argument(parameter, &outline)?;
            lines.push(Line::of(value));
        }
        for position in outline.constraints {
            parser.position = position;
            parser.constraint(&mut lines)?;
        }
        parser.finish(lines.into_iter().map(Statement::single).collect())
    }
}

impl<'a> Parser<'a> {
    /// Makes the first pass over the text, in which only the declared names are checked.
    fn outline(&mut self, parameters: &[Parameter]) -> ParseResult<Outline<'a>> {
        let known: Vec<&str> = parameters.iter().map(|parameter| &*parameter.name).collect();
        let mut outline = Outline::default();
        while !self.at_line_end() || self.next_line(0) {
            let start = self.position;
            if ["where", "sum"].contains(&self.peek_keyword()) {
                outline.constraints.push(start);
                while !self.at_line_end() {
                    self.advance();
                }
                continue;
            }

            for name in self.declared_names()? {
                let span = self.span_since(start);
                if !known.contains(&name) {
                    let label = format!("there are: {}", known.join(", "));
                    return reject(span, &format!("`{name}` is not a parameter"), &label);
                }
                if outline.values.insert(name, self.position).is_some() {
                    let title = format!("`{name}` is bounded twice");
                    return reject(span, &title, "keep one of the two");
                }
            }
            self.skip_value();
        }
        Ok(outline)
    }

    /// Skips to the end of the line, to a `where`, or past the next comma outside brackets.
    fn skip_value(&mut self) {
        let mut open_brackets = 0;
        while !self.at_line_end() && self.peek() != "where" {
            match self.advance() {
                "(" => open_brackets += 1,
                ")" => open_brackets -= 1,
                "," if open_brackets <= 0 => break,
                _ => {}
            }
        }
    }

    /// Parses the value that the text gives a parameter, and checks it against the parameter's
    /// type.
    fn argument(&mut self, parameter: &Parameter, outline: &Outline) -> ParseResult<Value> {
        let Parameter { name, scalar, array_depth } = parameter;
        let example = match scalar {
            ScalarType::Bool => "bool",
            ScalarType::String => "string 1..10 of \"a-z\"",
            _ => "0..1000",
        };
        let arrays = "1..100 of ".repeat(*array_depth);
        let remedy = format!("write something like `{name}: {arrays}{example}`");

        let Some(&start) = outline.values.get(&**name) else {
            if *scalar == ScalarType::Bool && *array_depth == 0 {
                return self.declare_bool(name, self.position);
            }
            return reject(0..self.source.len(), &format!("`{name}` has no bounds"), &remedy);
        };
        self.position = start;
        let value = self.named_value(name)?;
        if ![",", "where"].contains(&self.peek()) {
            self.expect_line_end()?;
        }

        if !self.apply_type(&value, parameter, start)? {
            let title = format!("this does not fit the type of `{name}`");
            return reject(self.span_since(start), &title, &remedy);
        }
        Ok(value)
    }

    /// Adapts a value to its parameter's type, and returns whether it is of that type at all.
    /// `start` is the position of the value's first token.
    fn apply_type(
        &mut self,
        mut value: &Value,
        Parameter { name, scalar, array_depth }: &Parameter,
        start: usize,
    ) -> ParseResult<bool> {
        let span = self.span_since(start);
        let mut list_depth = 0;
        while let Value::List(list) = value {
            value = &list.element;
            list_depth += 1;
        }

        let variable = &mut self.variables[value.variable()];
        let scalar_fits = match (value, scalar) {
            (Value::Number(_), ScalarType::Float) => {
                if variable.is_float {
                    variable.decimals = variable.decimals.max(FLOAT_DECIMALS);
                }
                true
            }
            (Value::Number(_), ScalarType::Int | ScalarType::Long) => {
                let bits = if *scalar == ScalarType::Int { 32 } else { 64 };
                let low = -1 << (bits - 1);
                let type_range = Interval { low, high: -low - 1 };
                for bound in [&variable.lower_bounds[0], &variable.upper_bounds[0]] {
                    if let Expr::Constant(number) = bound.expr
                        && !type_range.contains(number.floor(0))
                    {
                        let title = format!("{} does not fit the type of `{name}`", bound.text);
                        return reject(span, &title, &format!("it has {bits} bits"));
                    }
                }
                // A bound that is a formula may still exceed the type. The generator must not.
                variable.implied_lower.push(Expr::integer(type_range.low));
                variable.implied_upper.push(Expr::integer(type_range.high));
                variable.is_float = false;
                variable.decimals == 0
            }
            (Value::Word(_), ScalarType::Bool) => !variable.quoted,
            (Value::Word(_), ScalarType::String) => variable.quoted,
            (Value::String { .. }, ScalarType::String) => true,
            _ => false,
        };
        Ok(scalar_fits && list_depth == *array_depth)
    }

    /// Parses a `sum` or a `where`. A condition goes on the line of the last argument that it uses.
    fn constraint(&mut self, lines: &mut [Line]) -> ParseResult {
        if self.advance() == "sum" {
            self.sum_limit()?;
        } else {
            for condition in self.conditions()? {
                let last_used = condition.variables().pop_last().unwrap_or(0);
                let line = lines.iter_mut().rfind(|line| line.values[0].variable() <= last_used);
                if let Some(line) = line {
                    line.conditions.push(condition);
                }
            }
        }
        self.expect_line_end()
    }
}
