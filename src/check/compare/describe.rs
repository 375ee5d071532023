//! Turns a [`Mismatch`] into the [`Difference`] that people read: a message of one line, an excerpt
//! of each side, and a diff.
//!
//! An "item" is a number in mode `numbers`, and a token in the other modes (see
//! `compare/mod.rs`). Nothing here affects the verdict, which has been decided by now.

use std::ops::Range;

use super::diff::{diff, split_rows};
use super::mismatch::{Cause, Mismatch};
use super::normalize::composed;
use super::numbers::find_number;
use super::rules::Rules;
use super::scan::{common_prefix_len, is_digit, is_space, run_len, trim_end};
use super::snippet::{LINE_WIDTH, Snippet};
use crate::check::Difference;
use crate::check::letter_case::eq_ignore_case;
use crate::check::minus::with_plain_minus;
use crate::model::ComparisonMode;

/// About how many bytes of each side a message quotes.
pub const QUOTE_WIDTH: usize = 48;
/// How many of the output's last lines are shown when a line is missing from it.
const LAST_LINES: usize = 4;

impl Mismatch {
    pub fn describe(&self, rules: &Rules) -> Difference {
        let shared_len = self.shared_len();
        let excerpt = |side: &Snippet| {
            side.line_excerpt(side.current_line(), side.position + shared_len, self.mode)
        };
        Difference {
            message: self.summary(rules) + self.hint(),
            answer: excerpt(&self.answer),
            output: match self.cause {
                // Any part of the output could have held the line, and results tend to come last.
                Cause::MissingLine => last_lines(&self.output),
                _ => excerpt(&self.output),
            },
            diff: diff(self, rules, shared_len),
        }
    }

    /// Returns the message: where the difference is, what was expected and what was found.
    fn summary(&self, rules: &Rules) -> String {
        let Self { answer, output, .. } = self;
        let answer_line = answer.line;
        let expected = self.quote_item(answer);
        let actual = self.quote_item(output);
        let expected_line = self.quote_line(answer);

        let output_is_blank =
            output.starts_stream && output.ends_stream && output.text.iter().copied().all(is_space);
        if output_is_blank && !self.item(answer).is_empty() {
            let state = if output.text.is_empty() { "is empty" } else { "holds only whitespace" };
            let caveat = if rules.ignores_text { " apart from ignored text" } else { "" };
            let expected = if self.cause == Cause::MissingLine { expected_line } else { expected };
            return format!("the output {state}{caveat}: expected {expected}");
        }

        let location =
            if rules.extracts { format!("match {}", output.line) } else { self.location() };
        match self.cause {
            Cause::MissingLine => {
                let order = if answer_line > 1 { ", after the earlier lines" } else { "" };
                format!("the output lacks line {answer_line} of the answer, {expected_line}{order}")
            }
            _ if self.is_about_lines() => {
                format!("{location}: expected {expected_line}, got {}", self.quote_line(output))
            }
            Cause::OutputTooShort if rules.extracts => {
                format!("the output has too few matches of the pattern: expected {expected}")
            }
            Cause::OutputTooLong if rules.extracts => {
                format!("{location}: expected no more matches, got {actual}")
            }
            Cause::OutputTooShort if self.mode == ComparisonMode::Numbers => format!(
                "the output has too few numbers: expected {expected} from line {answer_line} of \
                 the answer"
            ),
            Cause::OutputTooShort => {
                format!("the output ends early: expected {expected} on line {answer_line}")
            }
            Cause::OutputTooLong if self.mode == ComparisonMode::Numbers => {
                format!("{location}: expected no more numbers, got {actual}")
            }
            Cause::OutputTooLong => {
                format!("{location}: expected the end of the output, got {actual}")
            }
            _ => format!("{location}: expected {expected}, got {actual}"),
        }
    }

    /// Returns a remark on a cause that is easy to overlook, or an empty string.
    fn hint(&self) -> &str {
        let Self { answer, output, .. } = self;
        let expected = self.item(answer);
        let actual = self.item(output);
        let quoted = if self.is_about_lines() { answer.current_line() } else { expected.clone() };
        let are_whole_tokens = self.cause == Cause::UnequalItems
            && self.mode != ComparisonMode::Numbers
            && answer.is_complete(&expected)
            && output.is_complete(&actual);
        let expected = &answer.text[expected];
        let actual = &output.text[actual];

        if self.whitespace_only {
            " (only whitespace differs)"
        } else if str::from_utf8(&answer.text[quoted]).is_err() {
            " (the answer is not UTF-8 here; if it is text, save it as UTF-8)"
        } else if !are_whole_tokens {
            ""
        } else if eq_ignore_case(expected, actual) {
            " (only letter case differs here)"
        } else if with_plain_minus(expected) == with_plain_minus(actual) {
            " (only the kind of dash differs here)"
        } else if composed(expected) == composed(actual) {
            " (only the Unicode normal form differs here)"
        } else {
            ""
        }
    }

    /// Returns whether the message must quote whole lines, because no item shows the difference.
    fn is_about_lines(&self) -> bool {
        match self.cause {
            _ if self.whitespace_only => true,
            Cause::Whitespace | Cause::MissingLine => true,
            Cause::OutputTooShort => self.item(&self.answer).is_empty(),
            Cause::OutputTooLong => self.item(&self.output).is_empty(),
            Cause::UnequalItems => false,
        }
    }

    /// Returns the output's line number as text, and the answer's too if the two numbers differ.
    fn location(&self) -> String {
        let Self { answer, output, .. } = self;
        let mut location = format!("line {}", output.line);
        if output.column > LINE_WIDTH as u64 {
            location += &format!(", byte {}", output.column);
        }
        if self.cause == Cause::UnequalItems && answer.line != output.line {
            location += &format!(" (line {} of the answer)", answer.line);
        }
        location
    }

    /// Returns the item at which one side stopped, or its next token if it stopped in whitespace.
    /// The range is empty if there is no such item.
    fn item(&self, side: &Snippet) -> Range<usize> {
        let position = side.position;
        if self.mode == ComparisonMode::Numbers {
            // The comparison of a very long number stops among its digits.
            let digits_start = trim_end(&side.text[..position], is_digit).len();
            match find_number(&side.text, digits_start, b'\n') {
                Some(number) if number.start <= position => number,
                _ => position..position,
            }
        } else if self.cause == Cause::UnequalItems {
            side.token_around(position)
        } else {
            side.token_around(position + run_len(&side.text[position..], is_space))
        }
    }

    /// Returns how many bytes two unequal items still share after the points at which the sides
    /// stopped. Excerpts are centred that far on, at the first byte that differs.
    fn shared_len(&self) -> usize {
        if self.cause != Cause::UnequalItems {
            return 0;
        }
        let rest = |side: &Snippet| side.position..self.item(side).end.max(side.position);
        let Self { answer, output, .. } = self;
        common_prefix_len(&answer.text[rest(answer)], &output.text[rest(output)])
    }

    fn quote_item(&self, side: &Snippet) -> String {
        side.excerpt(self.item(side), side.position + self.shared_len(), QUOTE_WIDTH)
    }

    /// Shows the line at which one side stopped, in quotation marks so that its whitespace shows.
    fn quote_line(&self, side: &Snippet) -> String {
        let line = side.current_line();
        let trimmed = side.trim_line(line.clone(), self.mode);
        if line.is_empty() {
            "the end of the output".to_owned()
        } else if trimmed.is_empty() {
            "a blank line".to_owned()
        } else {
            let shown = if self.mode == ComparisonMode::Exact { line } else { trimmed };
            format!("\"{}\"", side.excerpt(shown, side.position, QUOTE_WIDTH))
        }
    }
}

/// Shows the last few lines before the snippet's position. Of a long line, only the end is shown.
fn last_lines(output: &Snippet) -> String {
    let lines =
        split_rows(trim_end(&output.text[..output.position], is_space), ComparisonMode::Lines);
    let omitted = lines.len().saturating_sub(LAST_LINES);

    let mut shown = Vec::new();
    if omitted > 0 {
        shown.push("…".to_owned());
    }
    for line in &lines[omitted..] {
        shown.push(output.line_excerpt(line.clone(), line.end, ComparisonMode::Lines));
    }
    shown.join("\n")
}
