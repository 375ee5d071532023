//! The generator's writing of statements: lines, repeats and graphs.
//!
//! A line is drawn without regard to its conditions, and is drawn again if they fail. Any change to
//! the draws or to their order changes the bytes that seeds generate.
//!
//! A line's [`Key`] is its content in the form that `distinct` and `sorted` compare.

use std::collections::HashSet;

use super::draft::{Draft, DrawResult, too_large};
use super::edges::GraphRequest;
use crate::shape::model::{Graph, Key, Line, MAX_VALUES, Repeat, Statement, Value, VariableId};

impl Draft<'_> {
    pub fn block(&mut self, body: &[Statement]) -> DrawResult {
        for statement in body {
            match statement {
                Statement::Line(alternatives) => {
                    _ = self.any_line(alternatives, /* taken */ None)?
                }
                Statement::Repeat(repeat) => self.repeat(repeat)?,
                Statement::Graph(graph, edge_line) => self.graph(graph, edge_line)?,
            }
        }
        Ok(())
    }

    /// Writes one of the alternatives. If `taken` is given, the line's key avoids those keys and is
    /// returned. Otherwise the returned key is empty.
    fn any_line(&mut self, alternatives: &[Line], taken: Option<&HashSet<Key>>) -> DrawResult<Key> {
        let count = alternatives.len();
        self.retry(|draft| {
            // One alternative, which the scale picks, is more frequent than the others.
            let index = if count > 1 && draft.random.one_in(3) {
                draft.scale as usize % count
            } else {
                draft.random.below(count)
            };
            let key = draft.line(&alternatives[index], /* written */ 0, taken.is_some())?;
            if taken.is_some_and(|taken| taken.contains(&key)) {
                return Err("too few lines are distinct".into());
            }
            Ok(key)
        })
    }

    /// Writes a line whose first `written` values are already there, and checks its conditions. The
    /// line's key is left empty unless `needs_key` is set.
    fn line(&mut self, line: &Line, written: usize, needs_key: bool) -> DrawResult<Key> {
        let line_start = self.text.len();
        let mut keys = Vec::new();
        for value in &line.values[written..] {
            let previous_end = self.text.len();
            if written > 0 || previous_end > line_start {
                self.text.push(' ');
            }
            let value_start = self.text.len();
            let key = self.value(value, needs_key, /* row_width */ None)?;
            if needs_key {
                keys.push(key);
            }
            // An empty list or string gets no space before it.
            if self.text.len() == value_start {
                self.text.truncate(previous_end);
            }
        }
        self.text.push('\n');

        for condition in &line.conditions {
            if !condition.holds(&self.bindings) {
                return Err(format!("`{}` did not hold", condition.text));
            }
        }
        Ok(Key::List(keys))
    }

    fn repeat(&mut self, repeat: &Repeat) -> DrawResult {
        let count = self.draw(repeat.count)?;
        if let Some(id) = self.lone_distinct_number(repeat) {
            self.distinct_numbers(id, count, repeat.order, "\n")?;
            if count > 0 {
                self.text.push('\n');
            }
        } else if repeat.order.is_constrained()
            && let [Statement::Line(alternatives)] = &repeat.body[..]
        {
            self.ordered_items(count, repeat.order, "", |draft, index, taken| {
                draft.bind(repeat.iteration, index as i128 + 1)?;
                draft.any_line(alternatives, Some(taken))
            })?;
        } else {
            self.for_each_item(count, |draft, index| {
                draft.bind(repeat.iteration, index as i128 + 1)?;
                draft.retry(|draft| draft.iteration(repeat))
            })?;
        }

        if let Some(closing) = &repeat.closing_line {
            self.text.extend([closing, "\n"]);
        }
        Ok(())
    }

    /// If the repeat's lines are distinct, and each is one number that depends on no condition and
    /// no iteration, returns that number's variable. Such lines can all be drawn at once.
    fn lone_distinct_number(&self, repeat: &Repeat) -> Option<VariableId> {
        let line = repeat.only_line()?;
        let [Value::Number(id)] = line.values[..] else { return None };
        let names_iteration = !self.variables[repeat.iteration].name.is_empty();
        (repeat.order.distinct && line.conditions.is_empty() && !names_iteration).then_some(id)
    }

    /// Writes a repeat's body once. It fails if a reader would take it for the end of the repeat.
    fn iteration(&mut self, repeat: &Repeat) -> DrawResult {
        let start = self.text.len();
        self.block(&repeat.body)?;
        if let Some(closing) = &repeat.closing_line
            && self.text[start..].lines().next() == Some(closing)
        {
            return Err("a repeat began with the closing line".into());
        }
        Ok(())
    }

    fn graph(&mut self, &Graph { edge_count, ends, kind }: &Graph, edge_line: &Line) -> DrawResult {
        let edge_count = self.draw(edge_count)?;
        let vertices = self.variables[ends[0]].range(&self.bindings);
        let vertex_count = vertices.count().max(0);
        if edge_count.max(vertex_count) * self.loops.total > MAX_VALUES {
            return too_large();
        }
        // Vertices take time and memory, so they count as values although they are not written.
        self.drawn += vertex_count;

        let has_condition = ends.iter().any(|&end| self.variables[end].in_condition);
        let request = GraphRequest {
            kind,
            vertex_count: vertex_count as usize,
            edge_count: edge_count as usize,
            has_condition,
        };
        let Some(edges) = request.draw(self.random) else {
            return Err(format!(
                "no such graph has {vertex_count} vertices and {edge_count} edges"
            ));
        };

        self.for_each_item(edge_count, |draft, index| {
            draft.retry(|draft| {
                // Every second retry swaps the ends, in case the condition is like `u > v`.
                let mut edge = edges[index];
                if has_condition && draft.retries % 2 == 1 {
                    edge.reverse();
                }
                draft.number(ends[0], vertices.low + edge[0] as i128)?;
                draft.text.push(' ');
                draft.number(ends[1], vertices.low + edge[1] as i128)?;
                draft.line(edge_line, ends.len(), /* needs_key */ false).map(drop)
            })
        })
    }
}
