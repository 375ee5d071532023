//! The arithmetic in a shape's bounds, such as `2*N`, and the conditions that follow `where`.
//!
//! Both are evaluated against `bindings`: the latest value of each variable, indexed by
//! [`VariableId`]. Evaluation never fails. Division by zero gives zero, and overflow saturates.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::number::Number;

/// An index into a shape's variables, which are in the order of their declaration.
pub type VariableId = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Constant(Number),
    Variable(VariableId),
    Binary(Operator, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Division that rounds to an integer, downwards if the divisor is positive.
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    /// The absolute difference. `abs(x)` is the distance from `x` to 0.
    Distance,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub left: Expr,
    /// The orderings of `left` to `right` that satisfy it. For `<=` they are `Less` and `Equal`.
    pub accepts: &'static [Ordering],
    pub right: Expr,
}

/// A condition, which holds if all the comparisons of any one alternative do.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub alternatives: Vec<Vec<Comparison>>,
    /// The condition as it is written in the shape, for messages.
    pub text: String,
}

impl Operator {
    pub fn apply(self, left: Number, right: Number) -> Number {
        use Operator::*;

        // `a` and `b` are the two operands in the same units.
        let decimals = left.decimals.max(right.decimals);
        let a = left.floor(decimals);
        let b = right.floor(decimals);
        match self {
            Add => Number::new(a + b, decimals),
            Subtract => Number::new(a - b, decimals),
            Distance => Number::new((a - b).abs(), decimals),
            Multiply => {
                Number::new(left.units.saturating_mul(right.units), left.decimals + right.decimals)
            }
            Divide => Number::integer(a.checked_div_euclid(b).unwrap_or(0)),
            Remainder => Number::new(a.checked_rem_euclid(b).unwrap_or(0), decimals),
            Min => left.min(right),
            Max => left.max(right),
            Power => power(left, right.floor(0)),
        }
    }
}

fn power(base: Number, exponent: i128) -> Number {
    // A larger exponent would only saturate. The cap keeps its parity, which decides the sign.
    let capped = exponent.abs().min(128 + exponent.abs() % 2) as u32;
    let power = Number::new(base.units.saturating_pow(capped), base.decimals * capped);
    if exponent >= 0 {
        return power;
    }

    // The reciprocal gets as many decimals as a power of ten needs: 10^-3 is 0.001.
    let decimals = power.floor(0).abs().max(1).ilog10().min(20);
    let units = 10i128.pow(decimals + power.decimals).checked_div(power.units);
    Number::new(units.unwrap_or(0), decimals)
}

impl Expr {
    pub fn integer(value: i128) -> Self {
        Self::Constant(Number::integer(value))
    }

    /// Builds `self operator right`. Two constants are folded into one.
    pub fn combine(self, operator: Operator, right: Self) -> Self {
        match (self, right) {
            (Self::Constant(left), Self::Constant(right)) => {
                Self::Constant(operator.apply(left, right))
            }
            (left, right) => Self::Binary(operator, left.into(), right.into()),
        }
    }

    pub fn plus(self, value: i128) -> Self {
        self.combine(Operator::Add, Self::integer(value))
    }

    pub fn evaluate(&self, bindings: &[Number]) -> Number {
        match self {
            Self::Constant(number) => *number,
            Self::Variable(id) => bindings[*id],
            Self::Binary(operator, left, right) => {
                operator.apply(left.evaluate(bindings), right.evaluate(bindings))
            }
        }
    }

    /// Returns the variables that the expression uses, from left to right, with any duplicates.
    pub fn variables(&self) -> Vec<VariableId> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Variable(id) => vec![*id],
            Self::Binary(_, left, right) => [left.variables(), right.variables()].concat(),
        }
    }
}

impl Condition {
    pub fn holds(&self, bindings: &[Number]) -> bool {
        let holds = |Comparison { left, accepts, right }: &Comparison| {
            accepts.contains(&left.evaluate(bindings).compare(right.evaluate(bindings)))
        };
        self.alternatives.iter().any(|comparisons| comparisons.iter().all(holds))
    }

    /// Returns the variables that the condition uses.
    pub fn variables(&self) -> BTreeSet<VariableId> {
        let mut ids = BTreeSet::new();
        for comparison in self.alternatives.iter().flatten() {
            ids.extend(comparison.left.variables());
            ids.extend(comparison.right.variables());
        }
        ids
    }
}
