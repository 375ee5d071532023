//! Keeps the first and last lines of an exchange between a submission and an interactor.

use std::collections::VecDeque;

use crate::text::clip;

const FIRST_LINES: usize = 10;
const LAST_LINES: usize = 14;
/// The most characters that are shown of one line.
const WIDTH: usize = 100;
/// This many bytes hold more than [`WIDTH`] characters of any UTF-8, so a longer line is seen as cut.
const MAX_LINE_BYTES: usize = 4 * (WIDTH + 1);
/// The indices of the two sides, as `sandbox::InteractiveRun` gives them to its listener.
const SUBMISSION: usize = 0;
const INTERACTOR: usize = 1;
/// The character that starts each line of a side.
const PREFIXES: [char; 2] = ['>', '<'];

/// A record of an exchange, of bounded size.
#[derive(Default)]
pub struct Transcript {
    first: Vec<String>,
    last: VecDeque<String>,
    /// How many lines between `first` and `last` have been dropped.
    left_out: usize,
    /// The start of the line that each side has not yet ended.
    unfinished: [Vec<u8>; 2],
}

impl Transcript {
    /// Adds bytes that one side wrote.
    pub fn add(&mut self, side: usize, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let line = &mut self.unfinished[side];
            line.extend(piece.iter().take(MAX_LINE_BYTES - line.len()));
            if piece.ends_with(b"\n") {
                self.finish_line(side, "");
            }
        }
    }

    /// Returns the record as text, with unprintable characters escaped.
    pub fn into_text(mut self) -> String {
        for side in [INTERACTOR, SUBMISSION] {
            if !self.unfinished[side].is_empty() {
                self.finish_line(side, "  (no end of line)");
            }
        }
        let mut lines = self.first;
        if self.left_out > 0 {
            lines.push(format!("… {} more lines", self.left_out));
        }
        lines.extend(self.last);
        lines.join("\n")
    }

    fn finish_line(&mut self, side: usize, remark: &str) {
        let text = clip(&std::mem::take(&mut self.unfinished[side]), 1, WIDTH);
        let line = format!("{} {text}{remark}", PREFIXES[side]);
        if self.first.len() < FIRST_LINES {
            self.first.push(line);
            return;
        }
        self.last.push_back(line);
        if self.last.len() > LAST_LINES {
            self.last.pop_front();
            self.left_out += 1;
        }
    }
}
