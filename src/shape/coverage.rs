//! Finds the bounds of a shape that none of a problem's cases reaches, so that `verify` can warn of
//! weak tests.
//!
//! A bound is not reported if a `where`, a `sum` or an implied bound may put it out of reach.
//! `model/variable.rs` explains implied bounds, sizes and units.

use super::features::Feature;
use super::model::{Expr, Shape, Variable, estimate};
use super::validate::{Mode, Occurrence};

/// The magnitude, in units, above which a bound counts as large.
const LARGE: i128 = 1000;

/// A bound that some case ought to reach.
struct Goal<'a> {
    variable: &'a Variable,
    is_upper: bool,
    /// Whether the bound is a constant, and not a formula whose value differs between inputs.
    is_constant: bool,
    /// The bound as it is written in the shape.
    bound: &'a str,
    description: String,
}

impl Shape {
    /// Describes each bound that none of the inputs reaches, as in "N = 100, its upper bound".
    /// Invalid inputs are ignored.
    pub fn unreached_bounds(&self, inputs: &mut dyn Iterator<Item = Vec<u8>>) -> Vec<String> {
        // These are the goals that are still open.
        let mut goals = self.goals();
        for input in inputs {
            for occurrence in self.trace(&input, Mode::Trace).unwrap_or_default().occurrences {
                goals[occurrence.variable].retain(|goal| !goal.is_reached_by(&occurrence));
            }
        }

        let mut descriptions = Vec::new();
        for goal in goals.into_iter().flatten() {
            if !descriptions.contains(&goal.description) && self.can_reach(&goal) {
                descriptions.push(goal.description);
            }
        }
        descriptions
    }

    /// Returns the bounds that an input reaches, each in the words of [`Self::unreached_bounds`].
    pub fn reached_bounds(&self, input: &[u8]) -> Vec<Feature> {
        let mut goals = self.goals();
        let mut reached = Vec::new();
        for occurrence in self.trace(input, Mode::Trace).unwrap_or_default().occurrences {
            reached.extend(
                goals[occurrence.variable].extract_if(.., |goal| goal.is_reached_by(&occurrence)),
            );
        }
        let feature = |goal: Goal| Feature {
            is_large: goal.is_upper && goal.variable.is_size,
            text: goal.description,
        };
        reached.into_iter().map(feature).collect()
    }

    /// Returns the goals of each variable.
    fn goals(&self) -> Vec<Vec<Goal<'_>>> {
        let goals_of = |variable| {
            [false, true]
                .into_iter()
                .filter_map(move |is_upper| Goal::new(variable, is_upper, &self.variables))
        };
        self.variables.iter().map(|variable| goals_of(variable).collect()).collect()
    }

    /// Returns whether an input can have a bound's value. A `sum` also limits the variables that it does
    /// not name, such as the number of tests, so then the generator must find such an input.
    fn can_reach(&self, goal: &Goal) -> bool {
        if !self.has_sum_limit() {
            return true;
        }
        let relation = if goal.is_upper { ">=" } else { "<=" };
        self.with_bounds(&format!("{} {relation} {}", goal.variable.name, goal.bound)).is_ok()
    }
}

impl<'a> Goal<'a> {
    /// Returns the goal for the tightest bound on one side of a variable, if a case should reach
    /// it.
    fn new(variable: &'a Variable, is_upper: bool, variables: &[Variable]) -> Option<Self> {
        if !variable.is_boundable() || variable.in_condition || variable.exact().is_some() {
            return None;
        }
        // The lower bound of a decimal, or of a large range of positive values, seldom matters.
        let is_large_and_positive = variable.min.units > 0 && variable.max.floor(0) > LARGE;
        if !is_upper && (variable.decimals > 0 || (is_large_and_positive && !variable.is_size)) {
            return None;
        }

        let (side, bounds, implied) = if is_upper {
            ("upper", &variable.upper_bounds, &variable.implied_upper)
        } else {
            ("lower", &variable.lower_bounds, &variable.implied_lower)
        };
        // A bound's reach is the furthest that it lets values go. On both sides, less is tighter.
        let reach = |expr| {
            let range = estimate(expr, variables);
            if is_upper { range.high } else { range.low.negated() }
        };
        let bound = bounds.iter().min_by(|a, b| reach(&a.expr).compare(reach(&b.expr)))?;

        let mut other_limits: Vec<_> = implied.iter().map(reach).collect();
        if is_upper && let Some(max_sum) = variable.max_sum {
            other_limits.push(variable.number(max_sum));
        }
        if other_limits.iter().any(|other| other.compare(reach(&bound.expr)).is_lt()) {
            return None;
        }

        Some(Self {
            variable,
            is_upper,
            is_constant: matches!(bound.expr, Expr::Constant(_)),
            bound: &bound.text,
            description: format!("{} = {}, its {side} bound", variable.name, bound.text),
        })
    }

    /// Returns whether a value reaches this bound. A size must meet it exactly, and other values
    /// may miss a large bound by a hundredth.
    fn is_reached_by(&self, occurrence: &Occurrence) -> bool {
        let variable = self.variable;
        let limit = match (self.is_constant, self.is_upper) {
            (true, true) => variable.max.units,
            (true, false) => variable.min.units,
            (false, true) => occurrence.range.high,
            (false, false) => occurrence.range.low,
        };
        let slack = if !variable.is_size && limit.abs() > LARGE { limit.abs() / 100 } else { 0 };
        (occurrence.units - limit).abs() <= slack
    }
}
