//! Parses the `bounds` of a group or a case, and adds them to a copy of the problem's shape.
//!
//! The shape's own bounds stay in force, so the new ones can only narrow it.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::error::{ParseResult, ShapeError, reject};
use super::parser::Parser;
use crate::shape::model::{Bound, Expr, GraphKind, Operator, Shape, Statement, Variable};

/// The words that narrow a shape's graphs, unless a variable has that name.
const GRAPH_WORDS: [&str; 7] = ["simple", "connected", "acyclic", "tree", "path", "star", "degree"];

impl Shape {
    /// Returns this shape under tighter bounds, such as `M <= 10, N: 5..9`.
    pub fn with_bounds(&self, text: &str) -> Result<Shape, ShapeError> {
        let mut parser = Parser::new(text)?;
        parser.json = self.json;
        parser.variables = self.variables.clone();
        parser.formula_sums = self.formula_sums.clone();
        let mut body = self.body.clone();
        // Errors point into `text`, so the spans in the shape's own text are of no use.
        for variable in &mut parser.variables {
            variable.span = 0..text.len();
        }

        while !parser.at_line_end() || parser.next_line(0) {
            let word = parser.peek();
            if word == "sum"
                && parser.peek_second().starts_with(|c: char| c.is_alphabetic() || c == '(')
            {
                parser.advance();
                parser.sum_limit()?;
            } else if GRAPH_WORDS.contains(&word) && self.variables.iter().all(|it| it.name != word)
            {
                parser.graph_property(graph_kinds(&mut body))?;
            } else {
                parser.clause()?;
            }
            if !parser.eat(",") && !parser.eat("and") {
                parser.expect_line_end()?;
            }
        }
        parser.finish(body)
    }
}

fn graph_kinds(body: &mut [Statement]) -> Vec<&mut GraphKind> {
    let mut kinds = Vec::new();
    for statement in body {
        match statement {
            Statement::Graph(graph, _) => kinds.push(&mut graph.kind),
            Statement::Repeat(repeat) => kinds.extend(graph_kinds(&mut repeat.body)),
            Statement::Line(_) => {}
        }
    }
    kinds
}

impl Parser<'_> {
    /// Parses one of [`GRAPH_WORDS`], which for `degree` goes on with `<= 3`, and applies it to all graphs.
    fn graph_property(&mut self, kinds: Vec<&mut GraphKind>) -> ParseResult {
        let span = self.span();
        let word = self.advance();
        if kinds.is_empty() {
            return reject(
                span,
                "the shape has no graph",
                "remove this, or use a name from the shape",
            );
        }
        let max_degree = match word {
            "degree" => Some(self.max_degree()?),
            "path" => Some(2),
            _ => None,
        };
        let is_tree = matches!(word, "tree" | "path" | "star");
        for kind in kinds {
            if is_tree && kind.directed && !kind.tree {
                let label = "write `connected`, `acyclic` and bounds on the edges";
                return reject(span, "a directed graph cannot be narrowed to a tree", label);
            }
            kind.simple |= is_tree || word == "simple";
            kind.connected |= is_tree || word == "connected";
            kind.acyclic |= is_tree || word == "acyclic";
            kind.star |= word == "star";
            kind.max_degree = kind.max_degree.into_iter().chain(max_degree).min();
        }
        Ok(())
    }

    fn max_degree(&mut self) -> ParseResult<usize> {
        self.expect("<=")?;
        let start = self.position;
        match self.bound()?.expr {
            Expr::Constant(max) if (1..=u32::MAX.into()).contains(&max.floor(0)) => {
                Ok(max.floor(0) as usize)
            }
            _ => reject(self.span_since(start), "invalid degree", "write a positive number"),
        }
    }

    /// Parses and applies one of `N <= 10`, `N: 5..9`, `M, N <= 10`, `5 <= N` and `5 <= N <= 9`.
    fn clause(&mut self) -> ParseResult {
        let start = self.position;
        self.visible.clear();

        let has_leading_bound = !self.at_name();
        let mut ids;
        if has_leading_bound {
            let bound = self.bound()?;
            // `5 <= N` means `N >= 5`.
            let accepts: Vec<_> =
                self.bound_operator()?.iter().map(|ordering| ordering.reverse()).collect();
            ids = self.variables_to_bound()?;
            for &id in &ids {
                add_bound(&mut self.variables[id], &accepts, bound.clone());
            }
        } else {
            ids = self.variables_to_bound()?;
            while self.eat(",") {
                ids.extend(self.variables_to_bound()?);
            }
        }

        // The rest is parsed once for each variable, since its bound may use only the variables
        // that were declared before it.
        let rest = self.position;
        for id in ids {
            self.position = rest;
            self.visible =
                (0..id).filter(|&earlier| self.variables[earlier].is_scalar_or_length()).collect();
            if self.eat(":") {
                let range = self.range()?;
                self.variables[id].lower_bounds.push(range.low);
                self.variables[id].upper_bounds.push(range.high);
            } else if !has_leading_bound || self.peek_comparison().is_some() {
                let accepts = self.bound_operator()?;
                let bound = self.bound()?;
                add_bound(&mut self.variables[id], accepts, bound);
            }
            self.variables[id].span = self.span_since(start);
        }
        Ok(())
    }

    /// Parses any comparison operator but `!=`, and returns the orderings that satisfy it.
    fn bound_operator(&mut self) -> ParseResult<&'static [Ordering]> {
        match self.peek_comparison() {
            Some(accepts) if self.peek() != "!=" => {
                self.advance();
                Ok(accepts)
            }
            _ => self.expected("a bound on one name, as in `N <= 10` or `N: 5..9`"),
        }
    }
}

/// Demands that the ordering of the variable to `bound` be one of `accepts`.
fn add_bound(variable: &mut Variable, accepts: &[Ordering], mut bound: Bound) {
    // Bounds are inclusive, so a strict one moves inwards by one unit: `N < 10` is `N <= 9`.
    if !accepts.contains(&Equal) {
        let is_upper = accepts.contains(&Less);
        let step = variable.number(if is_upper { -1 } else { 1 });
        let plus = if is_upper { "" } else { "+" };
        bound.expr = bound.expr.combine(Operator::Add, Expr::Constant(step));
        bound.text = match bound.expr {
            Expr::Constant(number) => number.to_string(),
            _ => format!("{}{plus}{step}", bound.text),
        };
    }
    if !accepts.contains(&Less) {
        variable.lower_bounds.push(bound.clone());
    }
    if !accepts.contains(&Greater) {
        variable.upper_bounds.push(bound);
    }
}
