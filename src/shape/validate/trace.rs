//! The validator's record of where each value and each sequence lies in an input. The shrinker
//! edits inputs by it, and the coverage check reads the values from it.

use std::ops::Range;

use crate::shape::model::{Graph, Interval, VariableId};

/// What the validator checks and records.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    /// It checks everything, and leaves the trace empty.
    #[default]
    Check,
    /// It checks everything, and records a trace.
    Trace,
    /// It records a trace of an input that is nearly valid. A number that is out of range is
    /// recorded as the nearest one in range, and `distinct` and `sorted` are not checked.
    Repair,
}

/// The values and the sequences of one input. Both lists are in the order of reading, in which a
/// length comes after the items that it counts.
#[derive(Default)]
pub struct Trace {
    pub occurrences: Vec<Occurrence>,
    pub sequences: Vec<Sequence>,
}

/// One value that a variable takes in an input.
pub struct Occurrence {
    pub variable: VariableId,
    /// The value, as a count of the variable's last decimal place.
    pub units: i128,
    /// The units that the variable's bounds allowed at this point.
    pub range: Interval,
    /// The bytes of the value. The span is empty for a length, which is not written.
    pub span: Range<usize>,
}

/// The elements of a list, the letters of a string, the iterations of a repeat, or the edges of a
/// graph.
#[derive(Default)]
pub struct Sequence {
    /// The index of the occurrence that holds its length.
    pub length_index: usize,
    /// The number of items. It is counted even when no trace is made and `items` stays empty.
    pub count: i128,
    /// The bytes of each item.
    pub items: Vec<Range<usize>>,
    /// The graph, if the items are edges.
    pub graph: Option<Graph>,
}

impl Sequence {
    /// Returns the bytes from the first item to the last.
    pub fn span(&self) -> Range<usize> {
        match (self.items.first(), self.items.last()) {
            (Some(first), Some(last)) => first.start..last.end,
            _ => 0..0,
        }
    }
}
