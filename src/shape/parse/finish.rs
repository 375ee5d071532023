//! The last step of parsing. It completes the variables, and refuses a shape that is too large or
//! for which the generator finds no input.

use super::error::{ParseResult, reject};
use super::infer::{imply_from_counts, propagate_to_earlier};
use super::parser::Parser;
use crate::shape::model::{
    Line, MAX_VALUES, Number, Role, Shape, Statement, Value, Variable, estimate,
};

/// The largest magnitude that a variable may be able to reach.
const MAX_MAGNITUDE: i128 = 1 << 64;

impl Parser<'_> {
    /// Makes a shape from the parsed statements and the parser's variables.
    pub fn finish(self, body: Vec<Statement>) -> ParseResult<Shape> {
        let whole_text = 0..self.source.len();
        let mut variables = self.variables;
        set_min_and_max(&mut variables)?;
        if min_values_in_block(&body, &variables) > MAX_VALUES {
            let label = format!("the limit is {MAX_VALUES} numbers, words and letters");
            return reject(whole_text, "even the smallest input is too large", &label);
        }
        imply_from_counts(&body, &mut variables);
        propagate_to_earlier(&mut variables);

        let shape = Shape { variables, body, formula_sums: self.formula_sums, json: self.json };
        match shape.find_any_input() {
            Ok(_) => Ok(shape),
            Err(reason) => reject(whole_text, "no input was found that fits", &reason),
        }
    }
}

/// Works out each variable's `min` and `max`, and refuses a range that is empty or too wide. It
/// goes in order, since a variable's limits depend on those of earlier ones.
fn set_min_and_max(variables: &mut [Variable]) -> ParseResult {
    for id in 0..variables.len() {
        let variable = &variables[id];
        let mut min = if variable.role == Role::Length { Number::ZERO } else { Number::MIN };
        for bound in &variable.lower_bounds {
            min = min.max(estimate(&bound.expr, variables).low);
        }
        let mut max = Number::MAX;
        for bound in &variable.upper_bounds {
            max = max.min(estimate(&bound.expr, variables).high);
        }
        let min = variable.number(min.ceil(variable.decimals));
        let max = variable.number(max.floor(variable.decimals));

        let span = variable.span.clone();
        if min.units > max.units && !may_have_empty_range(variable) {
            let label = format!("it must be at least {min} and at most {max}");
            return reject(span, &format!("no value fits {}", variable.name), &label);
        }
        if min.floor(0) < -MAX_MAGNITUDE || max.ceil(0) > MAX_MAGNITUDE {
            let title = format!("the range of {} is too wide", variable.name);
            return reject(span, &title, "the limit is 2^64 either way");
        }

        variables[id].min = min;
        variables[id].max = max.max(min);
    }
    Ok(())
}

/// Returns whether an empty range is harmless, because the variable then never occurs. For example,
/// `a: N of 1..N` has no elements when N is 0.
fn may_have_empty_range(variable: &Variable) -> bool {
    let depends_on_others = !variable.declared_upper().variables().is_empty();
    variable.role == Role::Iteration || (depends_on_others && !variable.is_scalar_or_length())
}

/// Returns the fewest numbers, words and letters that an input can have for these statements. An
/// empty iteration or element counts as one, since it still takes time to generate.
fn min_values_in_block(body: &[Statement], variables: &[Variable]) -> i128 {
    let in_line = |line: &Line| {
        let counts = line.values.iter().map(|value| min_values_in(value, variables));
        counts.fold(0, i128::saturating_add)
    };
    let in_statement = |statement: &Statement| match statement {
        Statement::Line(alternatives) => alternatives.iter().map(in_line).min().unwrap_or(0),
        Statement::Repeat(repeat) => {
            min_repeated(&variables[repeat.count], min_values_in_block(&repeat.body, variables))
        }
        Statement::Graph(graph, line) => min_repeated(&variables[graph.edge_count], in_line(line)),
    };
    body.iter().map(in_statement).fold(0, i128::saturating_add)
}

fn min_values_in(value: &Value, variables: &[Variable]) -> i128 {
    let length = &variables[value.variable()];
    match value {
        Value::String { .. } => length.min.units,
        Value::List(list) => min_repeated(length, min_values_in(&list.element, variables)),
        _ => 1,
    }
}

fn min_repeated(count: &Variable, values_in_each: i128) -> i128 {
    count.min.units.saturating_mul(values_in_each.max(1))
}
