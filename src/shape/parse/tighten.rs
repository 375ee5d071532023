//! Parses the `bounds` of a group or a case, and adds them to a copy of the problem's shape.
//!
//! The shape's own bounds stay in force, so the new ones can only narrow it.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::error::{ParseResult, ShapeError};
use super::parser::Parser;
use crate::shape::model::{Bound, Expr, Operator, Shape, Variable};

impl Shape {
    /// Returns this shape under tighter bounds, such as `M <= 10, N: 5..9`.
    pub fn with_bounds(&self, text: &str) -> Result<Shape, ShapeError> {
        let mut parser = Parser::new(text)?;
        parser.json = self.json;
        parser.variables = self.variables.clone();
        // Errors point into `text`, so the spans in the shape's own text are of no use.
        for variable in &mut parser.variables {
            variable.span = 0..text.len();
        }

        while !parser.at_line_end() || parser.next_line(0) {
            if parser.peek() == "sum" && parser.peek_second().starts_with(char::is_alphabetic) {
                parser.advance();
                parser.sum_limit()?;
            } else {
                parser.clause()?;
            }
            if !parser.eat(",") && !parser.eat("and") {
                parser.expect_line_end()?;
            }
        }
        parser.finish(self.body.clone())
    }
}

impl Parser<'_> {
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
