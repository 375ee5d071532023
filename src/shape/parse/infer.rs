//! Infers the bounds that later parts of a shape imply for earlier variables. It also marks the
//! sizes, which are the variables that decide how large an input is.
//!
//! The generator draws values in the order of the input, so without these implied bounds it would
//! often draw a count that nothing after it can satisfy. They never make an input invalid. Any
//! change here changes the bytes that seeds generate.

use std::slice;

use crate::shape::model::{
    Bound, Expr, Graph, Interval, Operator, Role, Statement, Value, Variable, VariableId,
};

/// Bounds the counts of distinct items and of edges by how many of those can exist.
pub fn imply_from_counts(body: &[Statement], variables: &mut [Variable]) {
    for statement in body {
        match statement {
            Statement::Line(alternatives) => {
                // One of several alternatives may never occur, so it implies nothing.
                let [line] = &alternatives[..] else { continue };
                for value in &line.values {
                    if let Value::List(list) = value
                        && list.order.distinct
                    {
                        limit_distinct(list.length, slice::from_ref(&list.element), variables);
                    }
                }
            }
            Statement::Repeat(repeat) => {
                if repeat.order.distinct
                    && let Some(line) = repeat.only_line()
                {
                    limit_distinct(repeat.count, &line.values, variables);
                }
                imply_from_counts(&repeat.body, variables);
            }
            // A tree's number of edges is fixed by its number of vertices.
            Statement::Graph(graph, _) if graph.kind.tree => {}
            Statement::Graph(graph, _) => limit_graph(graph, variables),
        }
    }
}

/// Limits a count of distinct items to the number of different ones, where each item is made of
/// `values`. That number is only worked out for integers and words.
fn limit_distinct(count: VariableId, values: &[Value], variables: &mut [Variable]) {
    let mut combinations = Expr::integer(1);
    for value in values {
        let variable = &variables[value.variable()];
        if variable.role == Role::Length || variable.decimals > 0 {
            return;
        }
        let low = tightest(&variable.lower_bounds, Operator::Max);
        let high = tightest(&variable.upper_bounds, Operator::Min);
        let choices = high.combine(Operator::Subtract, low).plus(1);
        combinations = combinations.combine(Operator::Multiply, choices);
    }
    imply_upper(count, combinations, variables);
}

/// Joins the bounds on one side of a variable into one expression, with `Min` or `Max`.
fn tightest(bounds: &[Bound], operator: Operator) -> Expr {
    let mut expr = bounds[0].expr.clone();
    for bound in &bounds[1..] {
        expr = expr.combine(operator, bound.expr.clone());
    }
    expr
}

/// Limits a graph's numbers of edges and vertices by each other.
fn limit_graph(&Graph { edge_count, ends, kind }: &Graph, variables: &mut [Variable]) {
    let end = &variables[ends[0]];
    let vertices = Interval { low: end.lower_bounds[0].clone(), high: end.upper_bounds[0].clone() };
    let vertex_count = vertices.width_plus(1).expr;
    let tree_edges = vertex_count.clone().plus(-1);

    if kind.connected {
        // With M edges, at most M more vertices can be connected to the first.
        if let Expr::Variable(last) = vertices.high.expr
            && let Expr::Constant(_) = vertices.low.expr
        {
            imply_upper(last, vertices.low.expr.plus(variables[edge_count].max.units), variables);
        }
        if let Some(variable) = variable_to_bound(edge_count, &tree_edges, variables) {
            variable.implied_lower.push(tree_edges.clone());
        }
    }

    if let Some(max_degree) = kind.max_degree {
        let ends =
            vertex_count.clone().combine(Operator::Multiply, Expr::integer(max_degree as i128));
        imply_upper(edge_count, ends.combine(Operator::Divide, Expr::integer(2)), variables);
    }
    if kind.is_undirected_forest() {
        imply_upper(edge_count, tree_edges, variables);
    } else if kind.simple {
        let mut pairs = vertex_count.combine(Operator::Multiply, tree_edges);
        if !kind.allows_opposite_edges() {
            pairs = pairs.combine(Operator::Divide, Expr::integer(2));
        }
        imply_upper(edge_count, pairs, variables);
    }
}

fn imply_upper(count: VariableId, limit: Expr, variables: &mut [Variable]) {
    if let Some(variable) = variable_to_bound(count, &limit, variables) {
        variable.implied_upper.push(limit);
    }
}

/// Returns the variable whose draw decides `count`: for the length of `a: N of 1..9`, that is `N`.
/// Returns `None` if `limit` uses a variable that is not yet known at that draw.
fn variable_to_bound<'a>(
    mut count: VariableId,
    limit: &Expr,
    variables: &'a mut [Variable],
) -> Option<&'a mut Variable> {
    while let Some(&Expr::Variable(source)) = variables[count].exact() {
        count = source;
    }
    let is_known = limit.variables().iter().all(|&id| id < count);
    is_known.then_some(&mut variables[count])
}

/// Passes facts from each variable back to the variables in its bounds. If `K: 5..N` is a size,
/// then N is a size too, and must be at least 5.
pub fn propagate_to_earlier(variables: &mut [Variable]) {
    // If the whole input is one natural number, that number is its size.
    if let [only] = variables {
        only.is_size |= only.min.units >= 0 && only.decimals == 0;
    }

    let mut remaining = variables;
    while let [earlier @ .., variable] = remaining {
        variable.is_size |= variable.role == Role::Length;
        if variable.is_size || variable.role == Role::Vertex {
            for id in variable.upper_bounds.iter().flat_map(|bound| bound.expr.variables()) {
                earlier[id].is_size = true;
            }
        }

        // A declaration gives two bounds, so any more were added by a group or a case.
        let is_tightened = variable.lower_bounds.len() + variable.upper_bounds.len() > 2;
        // Other variables imply nothing, since they may lie in a block that an input skips.
        if variable.is_scalar_or_length() && (variable.is_size || is_tightened) {
            for bound in &variable.upper_bounds {
                if let Expr::Variable(id) = bound.expr {
                    earlier[id].implied_lower.push(Expr::Constant(variable.min));
                }
            }
            for bound in &variable.lower_bounds {
                if let Expr::Variable(id) = bound.expr {
                    earlier[id].implied_upper.push(Expr::Constant(variable.max));
                }
            }
        }
        remaining = earlier;
    }
}
