//! The input that is being shrunk, and the edits that the shrinker proposes to its text.
//!
//! An edit's span always refers to the unedited text, so the edits of one proposal can come in any
//! order. `validate/trace.rs` defines the trace, with its occurrences and sequences.

use std::cmp::Reverse;
use std::iter;
use std::ops::Range;

use crate::shape::model::{Role, Shape, Variable, escape_json, quote};
use crate::shape::validate::{Mode, Occurrence, Sequence, Trace};

/// An input together with the validator's trace of it.
pub struct TracedInput<'a> {
    pub shape: &'a Shape,
    pub bytes: Vec<u8>,
    pub occurrences: Vec<Occurrence>,
    pub sequences: Vec<Sequence>,
}

/// A replacement for some bytes of an input.
pub struct Edit {
    span: Range<usize>,
    text: String,
}

/// A lazy series of proposals, each of which is the edits that make one candidate.
pub type Proposals<'a> = Box<dyn Iterator<Item = Vec<Edit>> + Send + 'a>;

impl Edit {
    pub fn delete(span: Range<usize>) -> Self {
        Self { span, text: String::new() }
    }
}

impl<'a> TracedInput<'a> {
    /// Traces an input, or returns `None` if it does not fit the shape in that mode.
    pub fn new(shape: &'a Shape, bytes: &[u8], mode: Mode) -> Option<Self> {
        let Trace { occurrences, sequences } = shape.trace(bytes, mode)?;
        Some(Self { shape, bytes: bytes.to_vec(), occurrences, sequences })
    }

    pub fn variable_of(&self, occurrence: &Occurrence) -> &'a Variable {
        &self.shape.variables[occurrence.variable]
    }

    /// Returns the edit that gives an occurrence another value. For a length it changes nothing.
    pub fn set(&self, occurrence: &Occurrence, units: i128) -> Edit {
        let variable = self.variable_of(occurrence);
        let text = match variable.role {
            Role::Length => String::new(),
            Role::Word => quote(&variable.words[units as usize], variable.quoted),
            Role::Letter => {
                let letter = variable.alphabet[units as usize].to_string();
                if self.shape.json { escape_json(&letter) } else { letter }
            }
            _ => variable.number(units).to_string(),
        };
        Edit { span: occurrence.span.clone(), text }
    }

    /// Returns the bytes of the input after the edits. Of edits that overlap, the one that starts
    /// first applies, then the longer, and then a deletion.
    pub fn apply(&self, mut edits: Vec<Edit>) -> Vec<u8> {
        edits.sort_by_key(|Edit { span, text }| (span.start, Reverse(span.end), !text.is_empty()));
        let mut output = Vec::with_capacity(self.bytes.len());
        let mut consumed = 0;
        for Edit { span, text } in edits {
            if span.start >= consumed {
                output.extend(&self.bytes[consumed..span.start]);
                output.extend(text.as_bytes());
            }
            consumed = consumed.max(span.end);
        }
        output.extend(&self.bytes[consumed..]);
        output
    }
}

/// Returns the widths of the stretches to edit at once: `max`, half of it, and so on down to 1.
pub fn halvings(max: usize) -> impl Iterator<Item = usize> {
    let first = (max > 0).then_some(max);
    iter::successors(first, |&width| (width > 1).then(|| width.div_ceil(2)))
}
