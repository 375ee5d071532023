//! Adds a group's or a case's bounds to a shape. The old bounds stay, so none can be loosened.

use std::cmp::Ordering::{Equal, Greater, Less};

use super::expr::{Expr, Operator};
use super::lex::{self, Tokens};
use super::number::Number;
use super::plan::{Bound, Role};
use super::values::{self, Scope};
use super::{Shape, ShapeError, parse};

pub fn shape(shape: &Shape, text: &str) -> Result<Shape, ShapeError> {
    let mut scope = Scope::default();
    scope.variables = shape.variables.clone();
    scope.variables.iter_mut().for_each(|variable| variable.span = None);
    for mut tokens in lex::lines(text)? {
        while !tokens.done() {
            if tokens.peek(0) == "sum" && tokens.peek(1).starts_with(char::is_alphabetic) {
                tokens.take();
                parse::total(&mut scope, &mut tokens)?;
            } else {
                clause(&mut scope, &mut tokens)?;
            }
            if !tokens.eat(",") && !tokens.eat("and") {
                tokens.finish()?;
            }
        }
    }
    Ok(Shape { variables: scope.variables, body: shape.body.clone(), json: shape.json })
}

/// `N <= 10`, `N: 5..9`, `M, N <= 10` or `5 <= N <= 9`.
fn clause(scope: &mut Scope, tokens: &mut Tokens) -> Result<(), ShapeError> {
    let start = tokens.here().start;
    scope.visible.clear();
    let before = if tokens.at_name() { None } else { Some((scope.bound(tokens)?, sign(tokens)?)) };
    let mut slots = Vec::new();
    while slots.is_empty() || (before.is_none() && tokens.eat(",")) {
        let start = tokens.here().start;
        let name = values::variable_name(tokens)?;
        slots.extend(scope.named(&name, tokens.since(start))?);
    }
    let rest = tokens.clone();
    for slot in slots {
        *tokens = rest.clone();
        let usable =
            |&earlier: &usize| matches!(scope.variables[earlier].role, Role::Single | Role::Length);
        scope.visible = (0..slot).filter(usable).collect();
        let mut limits = Vec::new();
        if let Some((bound, accepts)) = before.clone() {
            limits.push((bound, accepts.into_iter().map(|it| it.reverse()).collect()));
        }
        if tokens.eat(":") {
            let (low, high) = scope.range(tokens)?;
            limits.extend([(low, vec![Equal, Greater]), (high, vec![Less, Equal])]);
        } else if before.is_none() || values::comparison(tokens.peek(0)).is_some() {
            let accepts = sign(tokens)?;
            limits.push((scope.bound(tokens)?, accepts));
        }
        let variable = &mut scope.variables[slot];
        variable.span = Some(tokens.since(start));
        for (mut bound, accepts) in limits {
            if !accepts.contains(&Equal) {
                let step = Number {
                    units: if accepts.contains(&Less) { -1 } else { 1 },
                    places: variable.places,
                };
                let expr = bound.expr.with(Operator::Add, Expr::Constant(step));
                let text = match &expr {
                    Expr::Constant(number) => number.to_string(),
                    _ => format!("{}{}{step}", bound.text, if step.units > 0 { "+" } else { "" }),
                };
                bound = Bound { expr, text };
            }
            if !accepts.contains(&Less) {
                variable.lows.push(bound.clone());
            }
            if !accepts.contains(&Greater) {
                variable.highs.push(bound);
            }
        }
    }
    Ok(())
}

fn sign(tokens: &mut Tokens) -> Result<Vec<std::cmp::Ordering>, ShapeError> {
    let accepts = values::comparison(tokens.peek(0)).filter(|_| tokens.peek(0) != "!=");
    let accepts = accepts
        .ok_or_else(|| tokens.expected("a bound on one name, as in `N <= 10` or `N: 5..9`"))?;
    tokens.take();
    Ok(accepts.to_vec())
}
