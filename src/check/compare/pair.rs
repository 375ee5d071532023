//! The state of one comparison: a position in the answer and a position in the output.
//!
//! Every comparison mode works by moving a [`Pair`] forward over text that it accepts. This file
//! has the moves that do not depend on the mode.
//! `compare/mod.rs` defines "batch", "run" and "item".

use std::io;

use super::batch::RunFinder;
use super::mismatch::{Cause, Mismatch};
use super::rules::Rules;
use super::scan::{ByteClass, common_prefix_len, run_len, trim_end};
use super::window::Window;

/// An answer and an output that are being compared.
pub struct Pair<'a> {
    pub rules: &'a Rules,
    pub answer: Window<'a>,
    pub output: Window<'a>,
    /// The scratch space for splitting a batch of the answer into tokens or numbers.
    pub answer_runs: RunFinder,
    /// The scratch space for splitting a batch of the output into tokens or numbers.
    pub output_runs: RunFinder,
}

impl Pair<'_> {
    /// Records a mismatch at the current positions.
    pub fn mismatch(&mut self, cause: Cause) -> io::Result<Mismatch> {
        Ok(Mismatch {
            cause,
            mode: self.rules.mode,
            answer: self.answer.snippet()?,
            output: self.output.snippet()?,
            whitespace_only: false,
        })
    }

    pub fn advance(&mut self, answer_len: usize, output_len: usize) {
        self.answer.advance(answer_len);
        self.output.advance(output_len);
    }

    /// Skips bytes that are identical on both sides, without stopping in the middle of an item.
    ///
    /// An item is a run of `in_item` bytes. If the identical bytes end in an item, that item is not
    /// skipped, because its meaning depends on the bytes that follow.
    pub fn skip_identical_items(&mut self, in_item: impl ByteClass) -> io::Result<()> {
        loop {
            let answer = self.answer.ahead()?;
            let identical = &answer[..common_prefix_len(answer, self.output.ahead()?)];
            let length = trim_end(identical, in_item).len();
            if length == 0 {
                return Ok(());
            }
            self.advance(length, length);
        }
    }

    /// Skips bytes for as long as they are identical on both sides and belong to `class`.
    pub fn skip_identical_while(&mut self, class: impl ByteClass) -> io::Result<()> {
        loop {
            let answer = self.answer.ahead()?;
            let run = &answer[..run_len(answer, class)];
            let length = common_prefix_len(run, self.output.ahead()?);
            if length == 0 {
                return Ok(());
            }
            self.advance(length, length);
        }
    }
}
