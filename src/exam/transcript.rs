//! The first and last lines of a talk between a program and an interactor.

use std::collections::VecDeque;

use crate::text::clip;

const FIRST_LINES: usize = 10;
const LAST_LINES: usize = 14;
const WIDTH: usize = 100;
/// What the program says, and what it is told.
const MARKS: [char; 2] = ['>', '<'];

#[derive(Default)]
pub struct Transcript {
    first: Vec<String>,
    last: VecDeque<String>,
    left_out: usize,
    /// The start of each side's unfinished line.
    open: [Vec<u8>; 2],
    messages: usize,
}

impl Transcript {
    /// Adds what a side said, and returns how many messages there have been.
    pub fn hear(&mut self, side: usize, bytes: &[u8]) -> usize {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let room = (4 * WIDTH + 4).saturating_sub(self.open[side].len());
            self.open[side].extend_from_slice(&piece[..piece.len().min(room)]);
            if piece.ends_with(b"\n") {
                self.close_line(side, "");
            }
        }
        self.messages += 1;
        self.messages
    }

    fn close_line(&mut self, side: usize, remark: &str) {
        let line = format!(
            "{} {}{remark}",
            MARKS[side],
            clip(&std::mem::take(&mut self.open[side]), 1, WIDTH)
        );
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

    pub fn into_text(mut self) -> String {
        for side in [1, 0] {
            if !self.open[side].is_empty() {
                self.close_line(side, "  (no end of line)");
            }
        }
        let gap = (self.left_out > 0).then(|| format!("… {} more lines", self.left_out));
        self.first.into_iter().chain(gap).chain(self.last).collect::<Vec<_>>().join("\n")
    }
}
