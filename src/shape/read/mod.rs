//! The validator. It can also note where each value and sequence lies, for the shrinker.
//!
//! Its work is bounded by the length of the input, whatever counts the input claims.

mod value;

use std::collections::HashSet;
use std::ops::Range;

use super::expr::Expr;
use super::number::Number;
use super::plan::{Graph, Key, Line, Order, Repeat, Slot, Statement};
use super::{Misfit, Shape, graph};

/// A byte offset, and what is wrong there.
type Fault = (usize, String);
type Read<T> = Result<T, Fault>;

/// A value as it stands in an input. A length has an empty span.
#[derive(Clone)]
pub struct Cell {
    pub slot: Slot,
    pub units: i128,
    pub range: (i128, i128),
    pub span: Range<usize>,
}

/// The elements of a list, the letters of a string, or the rounds of a repeat.
pub struct Run {
    /// The cell of its length.
    pub length: usize,
    pub elements: Vec<Range<usize>>,
}

#[derive(Default)]
pub struct Trace {
    pub cells: Vec<Cell>,
    pub runs: Vec<Run>,
}

struct Reader<'a> {
    shape: &'a Shape,
    text: &'a str,
    at: usize,
    /// Where the current line's text starts and ends, and where the next line starts.
    start: usize,
    end: usize,
    next: usize,
    known: Vec<Number>,
    totals: Vec<i128>,
    rounds_left: usize,
    trace: Option<Trace>,
    /// Numbers out of range are traced as the nearest in range, and order is not checked.
    lenient: bool,
}

pub fn validate(shape: &Shape, input: &[u8]) -> Result<(), Misfit> {
    read(shape, input, None, false).map(drop)
}

pub fn trace(shape: &Shape, input: &[u8], lenient: bool) -> Option<Trace> {
    read(shape, input, Some(Trace::default()), lenient).ok().flatten()
}

fn read(
    shape: &Shape,
    input: &[u8],
    trace: Option<Trace>,
    lenient: bool,
) -> Result<Option<Trace>, Misfit> {
    let misfit = |(at, message): Fault| {
        let before = String::from_utf8_lossy(&input[..at.min(input.len())]);
        let line = before.rsplit('\n').next().unwrap_or("").trim_start_matches('\u{feff}');
        Misfit { line: before.matches('\n').count() + 1, column: line.chars().count() + 1, message }
    };
    let text = str::from_utf8(input)
        .map_err(|error| misfit((error.valid_up_to(), "this is not UTF-8 text".into())))?;
    let (next, slots) =
        (text.len() - text.trim_start_matches('\u{feff}').len(), shape.variables.len());
    let (known, totals, rounds_left) =
        (vec![Number::default(); slots], vec![0; slots], 16 * text.len() + 100_000);
    let mut reader = Reader {
        shape,
        text,
        at: 0,
        start: 0,
        end: 0,
        next,
        known,
        totals,
        rounds_left,
        trace,
        lenient,
    };
    reader.block(&shape.body).map_err(misfit)?;
    match reader.rest().trim_start() {
        "" => Ok(reader.trace),
        extra => Err(misfit((
            text.len() - extra.len(),
            format!("expected the end of the input, found {}", shown(extra)),
        ))),
    }
}

/// The first word of some input, safe to print.
fn shown(text: &str) -> String {
    match text.split([' ', '\n']).next().unwrap_or("") {
        "" if text.is_empty() => "the end of the line".to_owned(),
        "" => "an extra space".to_owned(),
        word => {
            let start: String = word.chars().take(24).collect();
            let escaped = start.escape_debug().to_string().replace("\\\"", "\"");
            format!("`{escaped}{}`", if start.len() < word.len() { "…" } else { "" })
        }
    }
}

/// Checks `distinct` and `sorted`, a key at a time.
#[derive(Default)]
struct Orderly {
    seen: HashSet<Key>,
    last: Option<Key>,
}

impl Orderly {
    fn admit(&mut self, order: Order, key: Key, at: usize, what: &str) -> Read<()> {
        let repeated = if order.sorted {
            if self.last.as_ref().is_some_and(|last| *last > key) {
                return Err((
                    at,
                    format!("{what} must be sorted, but this is less than the one before"),
                ));
            }
            let repeated = self.last.as_ref() == Some(&key);
            self.last = Some(key);
            repeated
        } else {
            !self.seen.insert(key)
        };
        if repeated && order.distinct {
            Err((at, format!("{what} must be distinct, but this came before")))
        } else {
            Ok(())
        }
    }
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        self.text.get(self.next..).unwrap_or("")
    }

    fn rest_of_line(&self) -> &'a str {
        &self.text[self.at..self.end]
    }

    fn expected<T>(&self, at: usize, what: &str) -> Read<T> {
        let found = if self.start == self.text.len() {
            "the end of the input".into()
        } else {
            shown(&self.text[at..self.end])
        };
        Err((at, format!("expected {what}, found {found}")))
    }

    /// One empty line is taken to follow the input, since the last newline is optional.
    fn open_line(&mut self) -> Read<()> {
        if self.next > self.text.len() {
            return Err((self.text.len(), "the input ends too soon".into()));
        }
        let rest = self.rest();
        let line = rest.split('\n').next().unwrap_or("");
        (self.start, self.at) = (self.next, self.next);
        self.end = self.start + line.trim_end_matches([' ', '\t', '\r']).len();
        self.next += (line.len() + 1).min(rest.len().max(1));
        Ok(())
    }

    fn block(&mut self, body: &[Statement]) -> Read<()> {
        body.iter().try_for_each(|statement| match statement {
            Statement::Line(kinds) => self.any_line(kinds, false).map(drop),
            Statement::Repeat(repeat) => self.repeat(repeat),
            Statement::Graph(graph) => self.graph(graph),
        })
    }

    /// Of several kinds that all fail, the one that fits furthest is blamed.
    fn any_line(&mut self, kinds: &[Line], keyed: bool) -> Read<Key> {
        self.open_line()?;
        if let [line] = kinds {
            return self.line(line, keyed);
        }
        let totals = self.totals.clone();
        let (cells, runs) =
            self.trace.as_ref().map_or((0, 0), |trace| (trace.cells.len(), trace.runs.len()));
        let mut faults = Vec::new();
        for line in kinds {
            self.at = self.start;
            match self.line(line, keyed) {
                Ok(key) => return Ok(key),
                Err(fault) => faults.push(fault),
            }
            self.totals.clone_from(&totals);
            if let Some(trace) = &mut self.trace {
                trace.cells.truncate(cells);
                trace.runs.truncate(runs);
            }
        }
        match faults.into_iter().rev().max_by_key(|fault| fault.0) {
            Some(fault) if fault.0 > self.start => Err(fault),
            _ => self.expected(self.start, &format!("one of the {} kinds of line", kinds.len())),
        }
    }

    fn line(&mut self, line: &Line, keyed: bool) -> Read<Key> {
        let mut keys = Vec::new();
        for value in &line.values {
            let key = self.value(value, keyed, None)?;
            keys.extend(keyed.then_some(key));
        }
        if self.at < self.end {
            return self.expected(
                self.end - self.rest_of_line().trim_start().len(),
                "the end of the line",
            );
        }
        if let Some(condition) =
            line.conditions.iter().find(|condition| !condition.holds(&self.known))
        {
            let mut names = condition.names();
            names.sort_unstable();
            names.dedup();
            let said = |&slot: &Slot| {
                format!(", {} is {}", self.shape.variables[slot].name, self.known[slot])
            };
            let values: String = names.iter().map(said).collect();
            let values = values.replacen(',', ":", 1);
            return Err((self.at, format!("`{}` does not hold{values}", condition.text)));
        }
        Ok(Key::List(keys))
    }

    /// Steps over what separates a value from the one before.
    fn gap(&mut self) {
        if self.shape.json {
            self.at = self.end - self.rest_of_line().trim_start_matches([' ', '\t']).len();
        } else if self.at > self.start
            && self.at < self.end
            && self.text.as_bytes()[self.at] == b' '
        {
            self.at += 1;
        }
    }

    fn token(&mut self) -> &'a str {
        let (rest, json) = (self.rest_of_line(), self.shape.json);
        let length =
            rest.bytes().position(|byte| byte == b' ' || (json && b",]\t".contains(&byte)));
        let token = &rest[..length.unwrap_or(rest.len())];
        self.at += token.len();
        token
    }

    fn sign(&mut self, sign: char) -> bool {
        self.gap();
        let found = self.rest_of_line().starts_with(sign);
        self.at += usize::from(found);
        found
    }

    /// Checks a value against its variable's bounds, and records it.
    fn accept(&mut self, slot: Slot, mut number: Number, span: Range<usize>) -> Read<i128> {
        let variable = &self.shape.variables[slot];
        let (places, (low, high)) = (variable.places, variable.range(&self.known));
        let (under, over) = (number.floor(places) < low, number.ceil(places) > high);
        // A constant is not moved, since it may be what tells one kind of line from another.
        if (under || over)
            && self.lenient
            && !variable.size
            && variable.least != variable.most
            && low <= high
        {
            number = variable.number(if under { low } else { high });
        } else if under || over {
            let (bounds, limit, side) = if under {
                (&variable.lows, low, "at least ")
            } else {
                (&variable.highs, high, "at most ")
            };
            let limit = variable.number(limit);
            let named = bounds.iter().find(|it| {
                !matches!(it.expr, Expr::Constant(_))
                    && it.expr.value(&self.known).compare(limit).is_eq()
            });
            let limit = named
                .map_or(limit.to_string(), |bound| format!("{}, which is {limit}", bound.text));
            let side = if low == high { "" } else { side };
            let number = if span.is_empty() {
                number.to_string()
            } else {
                shown(&self.text[span.clone()]).replace('`', "")
            };
            return Err((
                span.start,
                format!("{} is {number}, but must be {side}{limit}", variable.name),
            ));
        }
        let units = number.floor(places);
        self.known[slot] = number;
        if let Some(limit) = variable.total {
            self.totals[slot] = self.totals[slot].saturating_add(units);
            if self.totals[slot] > limit {
                let (total, limit) = (variable.number(self.totals[slot]), variable.number(limit));
                return Err((
                    span.start,
                    format!(
                        "the sum of {} reaches {total}, but must be at most {limit}",
                        variable.name
                    ),
                ));
            }
        }
        if let Some(trace) = &mut self.trace {
            trace.cells.push(Cell { slot, units, range: (low, high), span });
        }
        Ok(units)
    }

    fn note(&self, elements: &mut Vec<Range<usize>>, span: Range<usize>) {
        if self.trace.is_some() {
            elements.push(span);
        }
    }

    fn close_run(
        &mut self,
        slot: Slot,
        count: usize,
        at: usize,
        elements: Vec<Range<usize>>,
    ) -> Read<()> {
        self.accept(slot, Number::whole(count as i128), at..at)?;
        if let Some(trace) = &mut self.trace {
            trace.runs.push(Run { length: trace.cells.len() - 1, elements });
        }
        Ok(())
    }

    fn repeat(&mut self, repeat: &Repeat) -> Read<()> {
        let exact = self.shape.variables[repeat.count]
            .exact()
            .map(|count| count.value(&self.known).floor(0));
        let (mut count, mut elements, mut orderly) = (0, Vec::new(), Orderly::default());
        loop {
            let start = self.next.min(self.text.len());
            let over = match (exact, &repeat.until) {
                (Some(exact), _) => count as i128 >= exact,
                (None, Some(last)) => {
                    self.rest().lines().next().is_none_or(|line| line.trim_end() == last)
                }
                (None, None) => self.rest().trim_start().is_empty(),
            };
            if over {
                self.close_run(repeat.count, count, start, elements)?;
                break;
            }
            self.rounds_left = self
                .rounds_left
                .checked_sub(1)
                .ok_or((start, "too many repeats hold no line".to_owned()))?;
            count += 1;
            self.known[repeat.round] = Number::whole(count as i128);
            match repeat.body.as_slice() {
                [Statement::Line(kinds)] if repeat.order.any() && !self.lenient => {
                    orderly.admit(repeat.order, self.any_line(kinds, true)?, start, "the lines")?;
                }
                body => self.block(body)?,
            }
            self.note(&mut elements, start..self.next.min(self.text.len()));
        }
        let Some(last) = &repeat.until else { return Ok(()) };
        self.open_line()?;
        if self.rest_of_line() == last {
            Ok(())
        } else {
            self.expected(self.at, &format!("the closing line `{last}`"))
        }
    }

    fn graph(&mut self, graph: &Graph) -> Read<()> {
        let (count, _) = self.shape.variables[graph.count].range(&self.known);
        let (first, last) = self.shape.variables[graph.ends[0]].range(&self.known);
        let start = self.next.min(self.text.len());
        let (mut edges, mut lines) = (Vec::new(), Vec::new());
        while (edges.len() as i128) < count {
            self.open_line()?;
            self.line(&graph.edge, false)?;
            edges.push(graph.ends.map(|end| self.known[end].units - first));
            lines.push(self.start..self.next.min(self.text.len()));
        }
        graph::check(graph.kind, last - first + 1, &edges).map_err(|(edge, message)| {
            (edge.map_or(start, |edge| lines[edge].start), message.to_owned())
        })?;
        self.close_run(graph.count, edges.len(), start, lines)
    }
}
