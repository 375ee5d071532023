//! What the shrinker knows of one input: which sequences and values hang on each count.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::Shape;
use super::generate::{write_letter, write_word};
use super::number::Number;
use super::plan::{Graph, Role, Slot, Statement, Value};
use super::read::{self, Cell, Trace};

/// Bytes of the input, and what replaces them.
pub type Edit = (Range<usize>, String);

pub struct Survey<'a> {
    pub shape: &'a Shape,
    pub input: Vec<u8>,
    pub trace: Trace,
    pub dimensions: Vec<Dimension<'a>>,
    parts: Parts<'a>,
}

/// A count, and all that must change when it falls.
#[derive(Default)]
pub struct Dimension<'a> {
    /// The cell of the count.
    pub owner: usize,
    /// Each run, with how many of its elements go with one of the count.
    pub runs: Vec<(usize, usize)>,
    /// The runs that are edges between the vertices that it counts.
    pub graphs: Vec<(usize, &'a Graph)>,
    /// The cells that range up to it, and so may be positions in it.
    pub positions: Vec<usize>,
}

/// The parts of a shape, by the slots that they set.
#[derive(Default)]
struct Parts<'a> {
    spelled: HashMap<Slot, &'a Value>,
    graphs: HashMap<Slot, &'a Graph>,
    widths: HashSet<Slot>,
}

impl<'a> Parts<'a> {
    fn block(&mut self, body: &'a [Statement]) {
        for statement in body {
            match statement {
                Statement::Line(kinds) => {
                    kinds.iter().flat_map(|line| &line.values).for_each(|it| self.value(it))
                }
                Statement::Repeat(repeat) => self.block(&repeat.body),
                Statement::Graph(graph) => {
                    self.graphs.insert(graph.count, graph);
                    graph.edge.values.iter().for_each(|it| self.value(it));
                }
            }
        }
    }

    fn value(&mut self, value: &'a Value) {
        match value {
            Value::Number(_) => {}
            Value::Word { choice: slot, .. } | Value::Text { letter: slot, .. } => {
                self.spelled.insert(*slot, value);
            }
            Value::List(list) => {
                self.widths.extend(list.rectangular.then(|| list.element.slot()));
                self.value(&list.element);
            }
        }
    }
}

impl<'a> Survey<'a> {
    /// `None` for an input that is not valid.
    pub fn new(shape: &'a Shape, input: &[u8]) -> Option<Self> {
        let trace = read::trace(shape, input, false)?;
        let mut parts = Parts::default();
        parts.block(&shape.body);
        let dimensions = dimensions(shape, &trace, &parts);
        Some(Self { shape, input: input.to_vec(), trace, dimensions, parts })
    }

    /// Gives a cell another value.
    pub fn rewrite(&self, cell: &Cell, units: i128) -> Edit {
        let mut text = String::new();
        match self.parts.spelled.get(&cell.slot) {
            Some(Value::Word { words, quoted, .. }) => {
                write_word(&mut text, &words[units as usize], *quoted)
            }
            Some(Value::Text { alphabet, .. }) => {
                write_letter(&mut text, alphabet[units as usize], self.shape.json)
            }
            _ if cell.span.is_empty() => {}
            _ => text = self.shape.variables[cell.slot].number(units).to_string(),
        }
        (cell.span.clone(), text)
    }

    /// The bytes from a run's first element to its last.
    pub fn extent(&self, run: usize) -> Range<usize> {
        let elements = &self.trace.runs[run].elements;
        elements.first().zip(elements.last()).map_or(0..0, |(first, last)| first.start..last.end)
    }
}

fn dimensions<'a>(shape: &Shape, trace: &Trace, parts: &Parts<'a>) -> Vec<Dimension<'a>> {
    let variables = &shape.variables;
    let ceilings: Vec<_> =
        variables.iter().map(|variable| variable.highs[0].expr.names().first().copied()).collect();
    let (mut known, mut latest) =
        (vec![Number::default(); variables.len()], vec![None; variables.len()]);
    let mut found: BTreeMap<usize, Dimension> = BTreeMap::new();
    let mut runs = trace.runs.iter().enumerate().peekable();
    for (index, cell) in trace.cells.iter().enumerate() {
        let variable = &variables[cell.slot];
        known[cell.slot] = variable.number(cell.units);
        if !parts.widths.contains(&cell.slot) || latest[cell.slot].is_none() {
            latest[cell.slot] = Some(index);
        }
        let Some((run, _)) = runs.next_if(|(_, run)| run.length == index) else {
            let free = !variable.size && variable.places == 0 && variable.role != Role::Vertex;
            if let Some(owner) = ceilings[cell.slot].and_then(|slot| latest[slot]).filter(|_| free)
            {
                found.entry(owner).or_default().positions.push(index);
            }
            continue;
        };
        let graph = parts.graphs.get(&cell.slot);
        let vertices = graph.and_then(|graph| latest[ceilings[graph.ends[0]]?]);
        if let Some((owner, graph)) = vertices.zip(graph) {
            found.entry(owner).or_default().graphs.push((run, graph));
        }
        let Some(count) = variable.exact() else {
            found.entry(latest[cell.slot].unwrap_or(index)).or_default().runs.push((run, 1));
            continue;
        };
        let mut names = count.names();
        names.sort_unstable();
        names.dedup();
        for name in names {
            let before = count.value(&known).floor(0);
            known[name].units -= 1;
            let slope = usize::try_from(before - count.value(&known).floor(0)).unwrap_or(0);
            known[name].units += 1;
            if let Some(owner) = latest[name].filter(|&owner| slope > 0 && Some(owner) != vertices)
            {
                found.entry(owner).or_default().runs.push((run, slope));
            }
        }
    }
    let counts = found.into_iter().filter(|(_, it)| !it.runs.is_empty() || !it.graphs.is_empty());
    counts.map(|(owner, dimension)| Dimension { owner, ..dimension }).collect()
}
