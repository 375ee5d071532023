//! The state of the validator, and its steps through the text of an input. Sibling files add the
//! walk over the shape.
//!
//! The reader has one line open at a time, and ignores the spaces, tabs and carriage return at its
//! end. All offsets are in bytes from the start of the input.

use super::error::{ReadResult, describe_start, mismatch, without_bom};
use super::trace::{Mode, Trace};
use crate::shape::model::{FormulaSum, Number, Shape, Variable};

#[derive(Default)]
pub struct Reader<'a> {
    pub variables: &'a [Variable],
    /// Whether each line is one JSON value.
    pub formula_sums: &'a [FormulaSum],
    pub json: bool,
    pub mode: Mode,
    pub text: &'a str,

    /// The offset of the next byte to read, within the open line.
    pub offset: usize,
    pub line_start: usize,
    /// The end of the open line, without its trailing whitespace.
    pub line_end: usize,
    /// The start of the line after the open one, or the end of the input.
    pub next_line: usize,
    /// Whether the empty line that is taken to follow the input has been opened.
    past_end: bool,

    /// The latest value of each variable.
    pub bindings: Vec<Number>,
    /// The sums so far, in units and in the order of `Shape::empty_sums`.
    pub sums: Vec<i128>,
    /// How many more iterations all repeats together may make. An iteration can consume no input,
    /// so without this limit a huge count could keep the reader busy for ever.
    pub iterations_left: usize,
    pub trace: Trace,
}

impl<'a> Reader<'a> {
    pub fn new(shape: &'a Shape, text: &'a str, mode: Mode) -> Self {
        let variables = &shape.variables;
        Self {
            variables,
            json: shape.json,
            mode,
            text,
            next_line: text.len() - without_bom(text).len(),
            bindings: vec![Number::ZERO; variables.len()],
            sums: shape.empty_sums(),
            formula_sums: &shape.formula_sums,
            iterations_left: 16 * text.len() + 100_000,
            ..Self::default()
        }
    }

    pub fn is_tracing(&self) -> bool {
        self.mode != Mode::Check
    }

    /// Returns the text after the open line.
    pub fn later_lines(&self) -> &'a str {
        &self.text[self.next_line..]
    }

    pub fn rest_of_line(&self) -> &'a str {
        &self.text[self.offset..self.line_end]
    }

    /// Moves to the next line. One empty line is taken to follow the input, since an input whose
    /// last line is empty need not end with a newline.
    pub fn open_line(&mut self) -> ReadResult {
        if self.past_end {
            return mismatch(self.text.len(), "the input ends too soon");
        }
        let rest = self.later_lines();
        let line = rest.split_inclusive('\n').next().unwrap_or("");
        self.past_end = rest.is_empty();
        self.line_start = self.next_line;
        self.offset = self.line_start;
        self.line_end = self.line_start + line.trim_end_matches([' ', '\t', '\r', '\n']).len();
        self.next_line += line.len();
        Ok(())
    }

    /// Returns the offset at which the next value starts. One space separates plain values, and
    /// any spaces and tabs may come before a JSON value.
    pub fn next_value_offset(&self) -> usize {
        let rest = self.rest_of_line();
        if self.json {
            self.line_end - rest.trim_start_matches([' ', '\t']).len()
        } else if self.offset > self.line_start && rest.starts_with(' ') {
            self.offset + 1
        } else {
            self.offset
        }
    }

    /// Moves to the start of the next value, and returns that offset.
    pub fn skip_separator(&mut self) -> usize {
        self.offset = self.next_value_offset();
        self.offset
    }

    /// Consumes the text up to the next separator. The result is empty if a separator comes first.
    pub fn token(&mut self) -> &'a str {
        let rest = self.rest_of_line();
        let is_separator = |byte| byte == b' ' || (self.json && b",]\t".contains(&byte));
        let length = rest.bytes().position(is_separator).unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    /// Consumes a piece of JSON punctuation if it comes next, and returns whether it did.
    pub fn eat(&mut self, punctuation: char) -> bool {
        self.skip_separator();
        let found = self.rest_of_line().starts_with(punctuation);
        if found {
            self.offset += 1;
        }
        found
    }

    /// Fails at an offset in the open line, saying that `what` should be there.
    pub fn expected<T>(&self, offset: usize, what: &str) -> ReadResult<T> {
        let found = if self.past_end {
            "the end of the input"
        } else {
            &describe_start(&self.text[offset..self.line_end])
        };
        mismatch(offset, format!("expected {what}, found {found}"))
    }
}
