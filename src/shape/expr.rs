//! Arithmetic over earlier names, and conditions. Evaluation is total: division by zero gives zero.

use std::cmp::Ordering;

use super::number::Number;
use super::plan::{Slot, Variable};

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Constant(Number),
    Name(Slot),
    Apply(Operator, Box<(Expr, Expr)>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    /// The absolute difference.
    Distance,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub left: Expr,
    pub accepts: &'static [Ordering],
    pub right: Expr,
}

/// Holds when all the comparisons of any one alternative do.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub alternatives: Vec<Vec<Comparison>>,
    pub text: String,
}

impl Operator {
    fn apply(self, left: Number, right: Number) -> Number {
        let (a, b, places) = left.aligned(right);
        match self {
            Self::Add => Number::new(a + b, places),
            Self::Subtract => Number::new(a - b, places),
            Self::Distance => Number::new((a - b).abs(), places),
            Self::Multiply => {
                Number::new(left.units.saturating_mul(right.units), left.places + right.places)
            }
            Self::Divide => Number::whole(a.checked_div_euclid(b).unwrap_or(0)),
            Self::Remainder => Number::new(a.checked_rem_euclid(b).unwrap_or(0), places),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Power => {
                let exponent = right.floor(0);
                let times = exponent.abs().min(128 + exponent.abs() % 2) as u32;
                let power = Number::new(left.units.saturating_pow(times), left.places * times);
                if exponent >= 0 { power } else { reciprocal(power) }
            }
        }
    }
}

fn reciprocal(number: Number) -> Number {
    let places = number.floor(0).abs().max(1).ilog10().min(20);
    Number::new(10i128.pow(places + number.places).checked_div(number.units).unwrap_or(0), places)
}

impl Expr {
    pub fn whole(value: i128) -> Self {
        Self::Constant(Number::whole(value))
    }

    pub fn with(self, operator: Operator, right: Self) -> Self {
        match (self, right) {
            (Self::Constant(left), Self::Constant(right)) => {
                Self::Constant(operator.apply(left, right))
            }
            pair => Self::Apply(operator, Box::new(pair)),
        }
    }

    pub fn plus(self, value: i128) -> Self {
        self.with(Operator::Add, Self::whole(value))
    }

    pub fn value(&self, known: &[Number]) -> Number {
        match self {
            Self::Constant(number) => *number,
            Self::Name(slot) => known[*slot],
            Self::Apply(operator, pair) => operator.apply(pair.0.value(known), pair.1.value(known)),
        }
    }

    pub fn names(&self) -> Vec<Slot> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Name(slot) => vec![*slot],
            Self::Apply(_, pair) => [pair.0.names(), pair.1.names()].concat(),
        }
    }

    /// A range that holds every value that this can take, and perhaps more.
    pub fn extent(&self, variables: &[Variable]) -> (Number, Number) {
        let (operator, pair) = match self {
            Self::Constant(number) => return (*number, *number),
            Self::Name(slot) => return (variables[*slot].least, variables[*slot].most),
            Self::Apply(operator, pair) => (*operator, pair),
        };
        let ((a, b), (c, d)) = (pair.0.extent(variables), pair.1.extent(variables));
        let corners =
            [(a, c), (a, d), (b, c), (b, d)].map(|(left, right)| operator.apply(left, right));
        let least = corners.into_iter().fold(Number::MAX, Number::min);
        let most = corners.into_iter().fold(Number::MIN, Number::max);
        let around_zero =
            |low: Number, high: Number| (low.min(high.negated()), high.max(low.negated()));
        match operator {
            Operator::Remainder => (Number::whole(0), around_zero(c, d).1),
            Operator::Distance => (Number::whole(0), most),
            Operator::Divide if c.units <= 0 && d.units >= 0 => around_zero(a, b),
            Operator::Power if a.units < 0 => around_zero(least, most),
            _ => (least, most),
        }
    }
}

impl Condition {
    pub fn holds(&self, known: &[Number]) -> bool {
        let holds = |it: &Comparison| {
            it.accepts.contains(&it.left.value(known).compare(it.right.value(known)))
        };
        self.alternatives.iter().any(|all| all.iter().all(holds))
    }

    pub fn names(&self) -> Vec<Slot> {
        self.alternatives
            .iter()
            .flatten()
            .flat_map(|it| [it.left.names(), it.right.names()].concat())
            .collect()
    }
}
