//! Works out what a parsed shape implies, and refuses it unless some input is seen to fit.

use super::expr::{Expr, Operator};
use super::number::Number;
use super::plan::{Graph, Role, Slot, Statement, Value, Variable};
use super::{MAX_VALUES, Shape, ShapeError, generate, values};

pub fn settle(mut shape: Shape, text: &str) -> Result<Shape, ShapeError> {
    let whole = 0..text.len();
    let variables = &mut shape.variables;
    for slot in 0..variables.len() {
        let (least, most) = extent(&variables[slot], variables);
        let variable = &mut variables[slot];
        let fault = |title, label| {
            Err(ShapeError::new(variable.span.clone().unwrap_or(whole.clone()), title, label))
        };
        // Elements and vertices may have an empty range, where there are none of them.
        let needed = matches!(variable.role, Role::Single | Role::Length)
            || variable.highs[0].expr.names().is_empty();
        if least.compare(most).is_gt() && needed && variable.role != Role::Round {
            let label = format!("it must be at least {least} and at most {most}");
            return fault(format!("no value fits {}", variable.name), label);
        }
        if least.floor(0) < -(1 << 64) || most.ceil(0) > 1 << 64 {
            return fault(
                format!("the range of {} is too wide", variable.name),
                "the limit is 2^64 either way".into(),
            );
        }
        (variable.least, variable.most) = (least, most.max(least));
    }
    if fewest_values(&shape.body, variables) > MAX_VALUES {
        let label = format!("the limit is {MAX_VALUES} numbers, words and letters");
        return Err(ShapeError::new(whole, "even the smallest input is too large", label));
    }
    imply(&shape.body, variables);
    look_back(variables);
    match generate::any_input(&shape) {
        Ok(()) => Ok(shape),
        Err(reason) => Err(ShapeError::new(whole, "no input was found that fits", reason)),
    }
}

fn extent(variable: &Variable, variables: &[Variable]) -> (Number, Number) {
    let floor = if variable.role == Role::Length { Number::whole(0) } else { Number::MIN };
    let least =
        variable.lows.iter().map(|bound| bound.expr.extent(variables).0).fold(floor, Number::max);
    let most = variable
        .highs
        .iter()
        .map(|bound| bound.expr.extent(variables).1)
        .fold(Number::MAX, Number::min);
    (variable.number(least.ceil(variable.places)), variable.number(most.floor(variable.places)))
}

fn fewest_values(body: &[Statement], variables: &[Variable]) -> i128 {
    fn of_value(value: &Value, variables: &[Variable]) -> i128 {
        match value {
            Value::Text { length, .. } => variables[*length].least.units,
            Value::List(list) => variables[list.length]
                .least
                .units
                .saturating_mul(of_value(&list.element, variables).max(1)),
            _ => 1,
        }
    }
    let of_line = |values: &[Value]| {
        values.iter().map(|value| of_value(value, variables)).fold(0, i128::saturating_add)
    };
    let times = |count: Slot, each: i128| variables[count].least.units.saturating_mul(each.max(1));
    let of_statement = |statement: &Statement| match statement {
        Statement::Line(kinds) => kinds.iter().map(|line| of_line(&line.values)).min().unwrap_or(0),
        Statement::Repeat(repeat) => times(repeat.count, fewest_values(&repeat.body, variables)),
        Statement::Graph(graph) => times(graph.count, of_line(&graph.edge.values)),
    };
    body.iter().map(of_statement).fold(0, i128::saturating_add)
}

/// Bounds counts by the room that distinct values and graphs leave them.
fn imply(body: &[Statement], variables: &mut [Variable]) {
    for statement in body {
        match statement {
            Statement::Line(kinds) => {
                for value in kinds.iter().filter(|_| kinds.len() == 1).flat_map(|line| &line.values)
                {
                    if let Value::List(list) = value
                        && list.order.distinct
                    {
                        leave_room(list.length, std::slice::from_ref(&list.element), variables);
                    }
                }
            }
            Statement::Repeat(repeat) => {
                if let Some(line) = repeat.line().filter(|_| repeat.order.distinct) {
                    leave_room(repeat.count, &line.values, variables);
                }
                imply(&repeat.body, variables);
            }
            Statement::Graph(graph) => imply_edges(graph, variables),
        }
    }
}

fn choices(variable: &Variable) -> Expr {
    let low =
        variable.lows.iter().map(|it| it.expr.clone()).reduce(|a, b| a.with(Operator::Max, b));
    let high =
        variable.highs.iter().map(|it| it.expr.clone()).reduce(|a, b| a.with(Operator::Min, b));
    high.zip(low).map_or(Expr::whole(0), |(high, low)| high.with(Operator::Subtract, low).plus(1))
}

fn leave_room(count: Slot, values: &[Value], variables: &mut [Variable]) {
    let mut room = Expr::whole(1);
    for value in values {
        let variable = &variables[value.slot()];
        if variable.role == Role::Length || variable.places > 0 {
            return;
        }
        room = room.with(Operator::Multiply, choices(variable));
    }
    limit(count, None, Some(room), variables);
}

fn imply_edges(graph: &Graph, variables: &mut [Variable]) {
    let (kind, end) = (graph.kind, &variables[graph.ends[0]]);
    if kind.tree {
        return;
    }
    let vertices = values::count_of(&(end.lows[0].clone(), end.highs[0].clone()), 1).expr;
    let spanning = vertices.clone().plus(-1);
    let pairs = vertices.with(Operator::Multiply, spanning.clone());
    let most = match (kind.simple, kind.directed, kind.acyclic) {
        (_, false, true) => Some(spanning.clone()),
        (true, true, false) => Some(pairs),
        (true, ..) => Some(pairs.with(Operator::Divide, Expr::whole(2))),
        (false, ..) => None,
    };
    let edges = variables[graph.count].most.units;
    if let (true, Expr::Name(slot), Expr::Constant(first)) =
        (kind.connected, end.highs[0].expr.clone(), end.lows[0].expr.clone())
    {
        limit(slot, None, Some(Expr::Constant(first).plus(edges)), variables);
    }
    limit(graph.count, kind.connected.then_some(spanning), most, variables);
}

/// Puts implied bounds on a count, or on the name that gives it, where they use earlier names only.
fn limit(mut slot: Slot, low: Option<Expr>, high: Option<Expr>, variables: &mut [Variable]) {
    while let Some(Expr::Name(name)) = variables[slot].exact() {
        slot = *name;
    }
    let usable = |expr: &Expr| expr.names().iter().all(|&name| name < slot);
    variables[slot].implied_lows.extend(low.filter(usable));
    variables[slot].implied_highs.extend(high.filter(usable));
}

/// Passes demands back to earlier names: `K: 5..N` needs an N of 5, and a size makes its bounds sizes.
fn look_back(variables: &mut [Variable]) {
    let lone = variables.len() == 1;
    for slot in (0..variables.len()).rev() {
        let variable = &mut variables[slot];
        variable.size |= variable.role == Role::Length
            || (lone && variable.least.units >= 0 && variable.places == 0);
        let Variable { size, least, most, role, lows, highs, .. } = variable.clone();
        if size || role == Role::Vertex {
            highs
                .iter()
                .flat_map(|bound| bound.expr.names())
                .for_each(|name| variables[name].size = true);
        }
        // Only a tightened or required value binds: others may lie in a block that is not reached.
        let tightened = lows.len() + highs.len() > 2;
        if role == Role::Length || (role == Role::Single && (size || tightened)) {
            for bound in &highs {
                if let Expr::Name(name) = bound.expr {
                    variables[name]
                        .implied_lows
                        .extend((tightened || size).then_some(Expr::Constant(least)));
                }
            }
            for bound in &lows {
                if let Expr::Name(name) = bound.expr {
                    variables[name].implied_highs.push(Expr::Constant(most));
                }
            }
        }
    }
}
