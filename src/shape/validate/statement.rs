//! The validator's entry points, and its walk over a shape's statements: lines, repeats and graphs.
//!
//! A line returns its [`Key`], by which `distinct` and `sorted` compare it. Keys cost memory, so
//! the key is left empty unless `needs_key` is set.

use std::cmp::Reverse;

use super::error::{InputMismatch, ReadResult, describe_start, mismatch};
use super::graph::check_graph;
use super::order::OrderCheck;
use super::reader::Reader;
use super::trace::{Mode, Sequence, Trace};
use crate::shape::model::{
    CompactGraph, Condition, Graph, Key, Line, Number, Repeat, Shape, Statement,
};

impl Shape {
    /// Checks that an input fits this shape.
    pub fn validate(&self, input: &[u8]) -> Result<(), InputMismatch> {
        read_input(self, input, Mode::Check).map_err(|error| error.locate(input))?;
        Ok(())
    }

    /// Returns the trace of an input, or `None` if the input fails the checks of `mode`.
    pub(crate) fn trace(&self, input: &[u8], mode: Mode) -> Option<Trace> {
        read_input(self, input, mode).ok()
    }
}

fn read_input(shape: &Shape, input: &[u8], mode: Mode) -> ReadResult<Trace> {
    let text = match str::from_utf8(input) {
        Ok(text) => text,
        Err(error) => return mismatch(error.valid_up_to(), "this is not UTF-8 text"),
    };
    let mut reader = Reader::new(shape, text, mode);
    reader.block(&shape.body)?;

    let extra = reader.later_lines().trim_start();
    if !extra.is_empty() {
        let message = format!("expected the end of the input, found {}", describe_start(extra));
        return mismatch(text.len() - extra.len(), message);
    }
    Ok(reader.trace)
}

impl Reader<'_> {
    fn block(&mut self, body: &[Statement]) -> ReadResult {
        for statement in body {
            match statement {
                Statement::Line(alternatives) => {
                    _ = self.any_line(alternatives, /* needs_key */ false)?
                }
                Statement::Repeat(repeat) => self.repeat(repeat)?,
                Statement::Graph(graph, edge_line) => self.graph(*graph, edge_line)?,
            }
        }
        Ok(())
    }

    /// Reads the next line as the first alternative that fits it. If none does, the error is that
    /// of the alternative that got furthest.
    fn any_line(&mut self, alternatives: &[Line], needs_key: bool) -> ReadResult<Key> {
        self.open_line()?;
        if let [line] = alternatives {
            return self.line(line, needs_key);
        }

        let sums = self.sums.clone();
        let occurrence_count = self.trace.occurrences.len();
        let sequence_count = self.trace.sequences.len();
        let mut errors = Vec::new();
        for line in alternatives {
            match self.line(line, needs_key) {
                Ok(key) => return Ok(key),
                Err(error) => errors.push(error),
            }
            self.offset = self.line_start;
            self.sums.clone_from(&sums);
            self.trace.occurrences.truncate(occurrence_count);
            self.trace.sequences.truncate(sequence_count);
        }

        match errors.into_iter().min_by_key(|error| Reverse(error.offset)) {
            Some(error) if error.offset > self.line_start => Err(error),
            _ => {
                let what = format!("one of the {} kinds of line", alternatives.len());
                self.expected(self.line_start, &what)
            }
        }
    }

    /// Reads the whole of the open line, and checks its conditions.
    fn line(&mut self, line: &Line, needs_key: bool) -> ReadResult<Key> {
        let mut keys = Vec::new();
        for value in &line.values {
            let key = self.value(value, needs_key)?;
            if needs_key {
                keys.push(key);
            }
        }

        if self.offset < self.line_end {
            let extra = self.rest_of_line().trim_start();
            return self.expected(self.line_end - extra.len(), "the end of the line");
        }
        for condition in &line.conditions {
            if !condition.holds(&self.bindings) {
                return mismatch(self.offset, self.describe_failure(condition));
            }
        }
        Ok(Key::List(keys))
    }

    /// Returns a message such as "`x != y` does not hold: x is 2, y is 2".
    fn describe_failure(&self, condition: &Condition) -> String {
        let mut message = format!("`{}` does not hold", condition.text);
        let mut separator = ':';
        for id in condition.variables() {
            message += &format!("{separator} {} is {}", self.variables[id].name, self.bindings[id]);
            separator = ',';
        }
        message
    }

    fn repeat(&mut self, repeat: &Repeat) -> ReadResult {
        let exact_count = self.exact_length(repeat.count);
        let checks_order = repeat.order.is_constrained() && self.mode != Mode::Repair;
        let mut order_check = OrderCheck::default();
        let mut sequence = Sequence::default();
        loop {
            let start = self.next_line;
            let rest = self.later_lines();
            let is_finished = match (exact_count, &repeat.closing_line) {
                (Some(count), _) => sequence.count >= count,
                (None, Some(closing)) => {
                    rest.lines().next().is_none_or(|line| line.trim_end() == closing)
                }
                (None, None) => rest.trim_start().is_empty(),
            };
            if is_finished {
                break;
            }
            if self.iterations_left == 0 {
                return mismatch(start, "too many repeats hold no line");
            }
            self.iterations_left -= 1;

            self.bindings[repeat.iteration] = Number::integer(sequence.count + 1);
            if checks_order && let [Statement::Line(alternatives)] = &repeat.body[..] {
                let key = self.any_line(alternatives, /* needs_key */ true)?;
                order_check.check(repeat.order, key, start, "the lines")?;
            } else {
                self.block(&repeat.body)?;
            }
            self.add_item(&mut sequence, start..self.next_line);
        }
        self.finish_sequence(repeat.count, sequence, self.next_line)?;

        if let Some(closing) = &repeat.closing_line {
            self.open_line()?;
            if self.rest_of_line() != closing {
                return self.expected(self.offset, &format!("the closing line `{closing}`"));
            }
        }
        Ok(())
    }

    fn graph(&mut self, graph: Graph, edge_line: &Line) -> ReadResult {
        let start = self.next_line;
        let count = self.variables[graph.edge_count].range(&self.bindings).low;
        let vertices = self.variables[graph.ends[0]].range(&self.bindings);

        let mut ends = Vec::new();
        let mut edges = Sequence { count, graph: Some(graph), ..Sequence::default() };
        for _ in 0..count {
            self.open_line()?;
            self.line(edge_line, /* needs_key */ false)?;
            for end in graph.ends {
                ends.push(self.bindings[end].units - vertices.low);
            }
            edges.items.push(self.line_start..self.next_line);
        }

        check_graph(graph.kind, vertices.count(), CompactGraph::new(ends), &edges.items, start)?;
        self.finish_sequence(graph.edge_count, edges, start)
    }
}
