//! Finds the bounds that a problem's cases never reach.
//!
//! It keeps quiet about bounds that a `where` or the rest of the shape may put out of reach.

use super::expr::Expr;
use super::number::Number;
use super::plan::{Bound, Role, Variable};
use super::{Shape, read};

/// Beyond this magnitude, a value that is not a size reaches a bound by coming within a hundredth of it.
const WIDE: i128 = 1000;

pub fn unreached(shape: &Shape, inputs: &mut dyn Iterator<Item = Vec<u8>>) -> Vec<String> {
    let goals: Vec<_> = shape
        .variables
        .iter()
        .map(|variable| [false, true].map(|upper| goal(shape, variable, upper)))
        .collect();
    let mut reached = vec![[false; 2]; goals.len()];
    for trace in inputs.filter_map(|input| read::trace(shape, &input, false)) {
        for cell in trace.cells {
            let variable = &shape.variables[cell.slot];
            for (side, limit) in [cell.range.0, cell.range.1].into_iter().enumerate() {
                let limit = match goals[cell.slot][side].map(|bound| &bound.expr) {
                    Some(Expr::Constant(_)) => [variable.least, variable.most][side].units,
                    _ => limit,
                };
                let slack =
                    if !variable.size && limit.abs() > WIDE { limit.abs() / 100 } else { 0 };
                reached[cell.slot][side] |= (cell.units - limit).abs() <= slack;
            }
        }
    }
    let mut phrases = Vec::new();
    for (slot, variable) in shape.variables.iter().enumerate() {
        for (side, word) in ["lower", "upper"].into_iter().enumerate() {
            if let Some(bound) = goals[slot][side].filter(|_| !reached[slot][side]) {
                let phrase = format!("{} = {}, its {word} bound", variable.name, bound.text);
                if !phrases.contains(&phrase) {
                    phrases.push(phrase);
                }
            }
        }
    }
    phrases
}

/// The tightest bound on one side, if a case should reach it.
fn goal<'a>(shape: &Shape, variable: &'a Variable, upper: bool) -> Option<&'a Bound> {
    if !matches!(variable.role, Role::Single | Role::Element | Role::Length)
        || variable.conditioned
        || variable.exact().is_some()
        || (variable.places > 0 && !upper)
    {
        return None;
    }
    // How far out a bound lets values go, at its most generous.
    let reach = |expr: &Expr| -> Number {
        let (least, most) = expr.extent(&shape.variables);
        if upper { most } else { least.negated() }
    };
    let (bounds, implied) = if upper {
        (&variable.highs, &variable.implied_highs)
    } else {
        (&variable.lows, &variable.implied_lows)
    };
    let bound = bounds.iter().min_by(|a, b| reach(&a.expr).compare(reach(&b.expr)))?;
    let summed = variable.total.filter(|_| upper).map(|limit| variable.number(limit));
    let hidden = implied
        .iter()
        .map(reach)
        .chain(summed)
        .any(|other| other.compare(reach(&bound.expr)).is_lt());
    // The least of a wide range of values seldom matters, unless it is far below zero.
    let trivial =
        !upper && !variable.size && variable.most.floor(0) > WIDE && variable.least.units > 0;
    (!hidden && !trivial).then_some(bound)
}
