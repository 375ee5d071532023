//! The variables of a shape. Every number, length, word and letter that can vary is one.
//!
//! A variable's value is handled as an integer count of its last decimal place, called its
//! `units`. For a word or a letter, that is an index into the variable's words or alphabet.
//!
//! A variable has at least one bound on each side. Bounds use only variables with smaller ids, so
//! an input can be read or written in one pass. The shape states some bounds, and others are
//! *implied*: `parse/infer.rs` works them out to guide the generator.
//!
//! A *size* is a variable that decides how large the input is, as `N` does in `a: N of 1..9`.

use std::ops::Range;

use super::expr::{Expr, Operator};
use super::interval::Interval;
use super::number::Number;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variable {
    /// The name by which bounds and messages refer to it, such as `N` or `len(s)`.
    pub name: String,
    pub role: Role,
    /// The bytes that an error about it points at, in the text that was parsed last.
    pub span: Range<usize>,
    pub decimals: u32,
    /// Whether an input may give it an exponent or extra decimals, as a function's `float` allows.
    pub is_float: bool,
    /// The words that a [`Role::Word`] chooses from.
    pub words: Vec<String>,
    /// Whether those words are written as JSON strings.
    pub quoted: bool,
    /// The letters that a [`Role::Letter`] chooses from.
    pub alphabet: Vec<char>,

    /// The declared lower bound, followed by any that a group or a case adds.
    pub lower_bounds: Vec<Bound>,
    /// The declared upper bound, followed by any that a group or a case adds.
    pub upper_bounds: Vec<Bound>,
    /// Lower bounds that follow from the rest of the shape. The validator ignores them.
    pub implied_lower: Vec<Expr>,
    /// Upper bounds that follow from the rest of the shape. The validator ignores them.
    pub implied_upper: Vec<Expr>,
    /// The most that its values may add up to in one input, in units.
    pub max_sum: Option<i128>,
    /// A limit that no value falls below, whatever the earlier variables hold.
    pub min: Number,
    /// A limit that no value exceeds, whatever the earlier variables hold.
    pub max: Number,

    /// Whether the variable decides how large the input is.
    pub is_size: bool,
    /// Whether it is the length of the rows of a rectangular array, which all rows must share.
    pub is_row_width: bool,
    /// Whether a `where` condition uses it.
    pub in_condition: bool,
}

/// What a variable stands for in the input.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    /// A number that is not in a list.
    #[default]
    Scalar,
    /// A number in a list.
    Element,
    /// The length of a list, a string, a repeat or a list of edges. It has no text in the input.
    Length,
    Word,
    Letter,
    /// One end of an edge.
    Vertex,
    /// The number of a repeat's current iteration, from 1. It has no text in the input.
    Iteration,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub expr: Expr,
    /// The bound as it is written in the shape, for messages.
    pub text: String,
}

impl Variable {
    /// Returns the units that the bounds allow, given the values of the earlier variables.
    pub fn range(&self, bindings: &[Number]) -> Interval {
        let mut low = if self.role == Role::Length { 0 } else { i128::MIN };
        for bound in &self.lower_bounds {
            low = low.max(bound.expr.evaluate(bindings).ceil(self.decimals));
        }
        let mut high = i128::MAX;
        for bound in &self.upper_bounds {
            high = high.min(bound.expr.evaluate(bindings).floor(self.decimals));
        }
        Interval { low, high }
    }

    /// Returns the expression for its value, if it is declared as one value and not as a range.
    pub fn exact(&self) -> Option<&Expr> {
        let low = &self.lower_bounds[0].expr;
        (low == self.declared_upper()).then_some(low)
    }

    /// Returns the upper bound of its declaration.
    pub fn declared_upper(&self) -> &Expr {
        &self.upper_bounds[0].expr
    }

    /// Converts units of this variable into a number.
    pub fn number(&self, units: i128) -> Number {
        Number { units, decimals: self.decimals }
    }

    /// Returns whether groups and cases can bound the variable, as they can numbers and lengths.
    pub fn is_boundable(&self) -> bool {
        matches!(self.role, Role::Scalar | Role::Element | Role::Length)
    }

    /// Returns whether it has one value at a time that later bounds can use.
    pub fn is_scalar_or_length(&self) -> bool {
        matches!(self.role, Role::Scalar | Role::Length)
    }

    /// Returns whether its value is an index into its words or its alphabet.
    pub fn is_choice(&self) -> bool {
        matches!(self.role, Role::Word | Role::Letter)
    }
}

impl Bound {
    pub fn integer(value: i128) -> Self {
        Self { expr: Expr::integer(value), text: value.to_string() }
    }
}

impl Interval<Bound> {
    /// Makes the range that holds only `bound`.
    pub fn exactly(bound: Bound) -> Self {
        Self { low: bound.clone(), high: bound }
    }

    /// Returns `high - low + extra`. With an `extra` of 1, that is the number of integers in range.
    pub fn width_plus(&self, extra: i128) -> Bound {
        let Self { low, high } = self;
        let offset = Expr::integer(extra).combine(Operator::Subtract, low.expr.clone());
        if offset == Expr::integer(0) {
            return high.clone();
        }
        let text = format!("as many as {}..{} needs", low.text, high.text);
        Bound { expr: high.expr.clone().combine(Operator::Add, offset), text }
    }
}

/// Estimates the values that `expr` can take, from the `min` and `max` of its variables. The
/// interval may be wider than necessary.
pub fn estimate(expr: &Expr, variables: &[Variable]) -> Interval<Number> {
    let (operator, left, right) = match expr {
        &Expr::Constant(number) => return Interval { low: number, high: number },
        &Expr::Variable(id) => return Interval { low: variables[id].min, high: variables[id].max },
        Expr::Binary(operator, left, right) => {
            (operator, estimate(left, variables), estimate(right, variables))
        }
    };

    let mut result = Interval { low: Number::MAX, high: Number::MIN };
    for a in [left.low, left.high] {
        for b in [right.low, right.high] {
            let value = operator.apply(a, b);
            result.low = result.low.min(value);
            result.high = result.high.max(value);
        }
    }

    // In these cases an extreme can lie between the limits of the operands.
    match operator {
        Operator::Remainder => Interval { low: Number::ZERO, ..mirrored(right) },
        Operator::Distance => Interval { low: Number::ZERO, ..result },
        Operator::Divide if right.low.units <= 0 && right.high.units >= 0 => mirrored(left),
        Operator::Power if left.low.units < 0 => mirrored(result),
        _ => result,
    }
}

/// Widens an interval so that it also holds the negation of each of its members.
fn mirrored(Interval { low, high }: Interval<Number>) -> Interval<Number> {
    Interval { low: low.min(high.negated()), high: high.max(low.negated()) }
}
