//! The grammar of arithmetic, and of what is made from it: ranges, `where` conditions and limits
//! on a `sum`.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::error::{ParseResult, reject};
use super::parser::Parser;
use crate::shape::model::{
    Bound, Comparison, Condition, Expr, FormulaSum, Interval, Number, Operator,
};

// These are the levels of precedence. A higher level binds more tightly.
const SUM: u8 = 0;
const PRODUCT: u8 = 1;
const POWER: u8 = 2;

impl Parser<'_> {
    /// Parses an expression, and keeps its text for messages.
    pub fn bound(&mut self) -> ParseResult<Bound> {
        let start = self.position;
        let expr = self.expression(SUM)?;
        Ok(Bound { expr, text: self.text_since(start) })
    }

    /// Parses `1..N`, or a lone `N`, which stands for `N..N`.
    pub fn range(&mut self) -> ParseResult<Interval<Bound>> {
        let mut range = Interval::exactly(self.bound()?);
        if self.eat("..") {
            range.high = self.bound()?;
        }
        Ok(range)
    }

    /// Parses the conditions after `where`, which commas separate.
    pub fn conditions(&mut self) -> ParseResult<Vec<Condition>> {
        let mut conditions = vec![self.condition()?];
        while self.eat(",") {
            conditions.push(self.condition()?);
        }
        for id in conditions.iter().flat_map(Condition::variables) {
            self.variables[id].in_condition = true;
        }
        Ok(conditions)
    }

    /// Parses the `N <= 1000` or `N*M <= 1000` after `sum`. The limit on a lone name holds for each
    /// variable of that name.
    pub fn sum_limit(&mut self) -> ParseResult {
        self.eat("of");
        let start = self.position;
        let ids = self.variables_to_bound();
        if self.peek() != "<=" {
            self.position = start;
            return self.formula_sum();
        }
        let limit = self.limit_of_sum(start)?;
        for id in ids? {
            let variable = &mut self.variables[id];
            let earlier_limit = variable.max_sum.unwrap_or(i128::MAX);
            variable.max_sum = Some(limit.floor(variable.decimals).min(earlier_limit));
        }
        Ok(())
    }

    fn formula_sum(&mut self) -> ParseResult {
        let start = self.position;
        // A sum is about the whole input, so it may use the names of every block.
        let all = (0..self.variables.len()).filter(|&id| self.variables[id].is_scalar_or_length());
        let all = all.collect();
        let visible = std::mem::replace(&mut self.visible, all);
        let Bound { expr, text } = self.bound()?;
        self.visible = visible;

        let mut variables = expr.variables();
        variables.sort_unstable();
        let is_usable = |&id: &usize| {
            let variable = &self.variables[id];
            let namesakes = self.variables.iter().filter(|other| other.name == variable.name);
            variable.decimals == 0 && namesakes.count() == 1
        };
        if variables.is_empty() || !variables.iter().all(is_usable) {
            let label = "a formula needs names of integers, each declared only once";
            return reject(self.span_since(start), "this cannot be summed", label);
        }
        let max = self.limit_of_sum(start)?.floor(0);
        self.formula_sums.push(FormulaSum { expr, text, variables, max });
        Ok(())
    }

    /// Parses the `<= 1000` of the sum that begins at the position `start`.
    fn limit_of_sum(&mut self, start: usize) -> ParseResult<Number> {
        self.expect("<=")?;
        match self.expression(SUM)? {
            Expr::Constant(limit) => Ok(limit),
            _ => reject(
                self.span_since(start),
                "the limit of a sum cannot use names",
                "write a number",
            ),
        }
    }

    /// If the current token is a comparison operator, returns the orderings that satisfy it.
    pub fn peek_comparison(&self) -> Option<&'static [Ordering]> {
        Some(match self.peek() {
            "<" => &[Less],
            "<=" => &[Less, Equal],
            "=" | "==" => &[Equal],
            "!=" => &[Less, Greater],
            ">=" => &[Equal, Greater],
            ">" => &[Greater],
            _ => return None,
        })
    }

    /// Parses comparisons that are joined by `and` and `or`. `and` binds more tightly.
    fn condition(&mut self) -> ParseResult<Condition> {
        let start = self.position;
        let mut alternatives = vec![self.conjunction()?];
        while self.eat("or") {
            alternatives.push(self.conjunction()?);
        }
        Ok(Condition { alternatives, text: self.text_since(start) })
    }

    /// Parses comparisons that are joined by `and`. A chain such as `a < b < c` counts as two.
    fn conjunction(&mut self) -> ParseResult<Vec<Comparison>> {
        let mut comparisons = Vec::new();
        loop {
            let mut left = self.expression(SUM)?;
            if self.peek_comparison().is_none() {
                return self.expected("a comparison such as `<=` or `!=`");
            }
            while let Some(accepts) = self.peek_comparison() {
                self.advance();
                let right = self.expression(SUM)?;
                comparisons.push(Comparison { left, accepts, right: right.clone() });
                left = right;
            }
            if !self.eat("and") {
                return Ok(comparisons);
            }
        }
    }

    /// Parses an expression whose operators all have at least `min_precedence`.
    fn expression(&mut self, min_precedence: u8) -> ParseResult<Expr> {
        let mut left = self.nested(Self::operand)?;
        loop {
            let (operator, precedence) = match self.peek() {
                "+" => (Operator::Add, SUM),
                "-" => (Operator::Subtract, SUM),
                "*" => (Operator::Multiply, PRODUCT),
                "/" => (Operator::Divide, PRODUCT),
                "%" => (Operator::Remainder, PRODUCT),
                "^" => (Operator::Power, POWER),
                _ => return Ok(left),
            };
            if precedence < min_precedence {
                return Ok(left);
            }
            self.advance();

            // `^` groups to the right, and the other operators group to the left.
            let right_precedence = POWER.min(precedence + 1);
            let right = self.nested(|parser| parser.expression(right_precedence))?;
            left = left.combine(operator, right);
        }
    }

    /// Parses a negation, a bracket, a call, a variable or a number.
    fn operand(&mut self) -> ParseResult<Expr> {
        if self.eat("-") {
            return Ok(Expr::integer(0).combine(Operator::Subtract, self.expression(POWER)?));
        }
        if self.eat("(") {
            let expr = self.expression(SUM)?;
            self.expect(")")?;
            return Ok(expr);
        }
        if self.at_name() {
            return match (self.peek(), self.peek_second()) {
                ("min", "(") => self.call(Operator::Min),
                ("max", "(") => self.call(Operator::Max),
                ("abs", "(") => self.call(Operator::Distance),
                _ => self.visible_variable().map(Expr::Variable),
            };
        }
        let Some(number) = Number::parse(&self.peek().replace('_', "")) else {
            return self.expected("a number, a name or arithmetic such as `2*N`");
        };
        self.advance();
        Ok(Expr::Constant(number))
    }

    /// Parses `min(a, b)`, `max(a, b)` or `abs(a)`, starting at the function's name.
    fn call(&mut self, operator: Operator) -> ParseResult<Expr> {
        self.advance();
        self.expect("(")?;
        let first = self.expression(SUM)?;
        let second = if operator == Operator::Distance {
            Expr::integer(0)
        } else {
            self.expect(",")?;
            self.expression(SUM)?
        };
        self.expect(")")?;
        Ok(first.combine(operator, second))
    }
}
