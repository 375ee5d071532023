//! Compares an answer and an output whose lines may come in any order.
//!
//! A line that the answer repeats must be repeated as often. Blank lines do not count, since one
//! could come last, where every mode ignores it.
//!
//! Each line gets a "key", which is its text without what the settings ignore. Only lines with the
//! same key can be equal. Under a tolerance a key leaves out the numbers, and the lines that share
//! it are paired by their numbers. Both sides are held in memory.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

use super::describe::QUOTE_WIDTH;
use super::rules::Rules;
use super::scan::{common_prefix_len, in_token, is_space, run_len, trim_end};
use super::snippet::{LINE_WIDTH, Snippet};
use crate::check::Difference;
use crate::check::letter_case::push_folded;
use crate::check::matching::pair_within_tolerance;
use crate::check::minus::with_plain_minus;
use crate::check::tolerance::parse_double;
use crate::model::ComparisonMode;

/// What stands for a number in a key. No line holds this byte.
const NUMBER_MARK: u8 = b'\n';
/// How many missing lines the diff shows, and how many extra ones.
const MAX_SHOWN_LINES: usize = 5;

/// Returns a difference, or `None` if both sides have the same lines.
pub fn compare_unordered(
    rules: &Rules,
    answer: &mut dyn Read,
    output: &mut dyn Read,
) -> io::Result<Option<Difference>> {
    let answer = SortedLines::read(answer, rules, usize::MAX)?;
    // This limit lets the answer, and not the submission, decide how many lines are held.
    let max_lines = 2 * answer.lines.len() + 1000;
    let output = SortedLines::read(output, rules, max_lines)?;

    let mut missing = Vec::new();
    let mut extra = Vec::new();
    let mut answer_rest = answer.lines.as_slice();
    let mut output_rest = output.lines.as_slice();
    while let Some(first) = answer_rest.first() {
        let key = answer.key(first);
        let expected = take_while(&mut answer_rest, |line| answer.key(line) == key);
        extra.extend(take_while(&mut output_rest, |line| output.key(line) < key));
        let actual = take_while(&mut output_rest, |line| output.key(line) == key);

        if let Some(tolerance) = rules.tolerance
            && key.contains(&NUMBER_MARK)
        {
            let leftovers = pair_within_tolerance(
                &answer.numbers(expected),
                &output.numbers(actual),
                tolerance,
                |numbers, axis| numbers.get(axis).map_or(0.0, |number| number.value),
                |expected, actual| numbers_equal(rules, expected, actual),
            );
            missing.extend(leftovers.missing.iter().map(|&index| &expected[index]));
            extra.extend(leftovers.extra.iter().map(|&index| &actual[index]));
        } else {
            missing.extend(expected.iter().skip(actual.len()));
            extra.extend(actual.iter().skip(expected.len()));
        }
    }
    extra.extend(output_rest);

    // The part of the output that was not read may hold the lines that seem to be missing.
    if output.lines.len() == max_lines {
        missing.clear();
    }
    Ok(describe(&answer.earliest(missing), &output.earliest(extra), rules))
}

/// Removes the lines that pass a test from the start of `lines`, and returns them.
fn take_while<'a>(lines: &mut &'a [Line], test: impl Fn(&Line) -> bool) -> &'a [Line] {
    let (taken, rest) = lines.split_at(lines.iter().take_while(|line| test(line)).count());
    *lines = rest;
    taken
}

/// The lines of one side that are not blank.
#[derive(Default)]
struct SortedLines {
    /// The texts and the keys of all the lines.
    bytes: Vec<u8>,
    /// The lines, sorted by key and then by number.
    lines: Vec<Line>,
}

struct Line {
    /// The line's number in the stream, counted from 1.
    number: u64,
    /// The line's range in [`SortedLines::bytes`], without the whitespace at its end.
    text: Range<usize>,
    key: Range<usize>,
}

/// A token to which a tolerance applies.
struct Number<'a> {
    token: &'a [u8],
    value: f64,
}

impl<'a> Number<'a> {
    fn parse(token: &'a [u8]) -> Option<Self> {
        Some(Self { token, value: parse_double(&with_plain_minus(token))? })
    }
}

fn numbers_equal(rules: &Rules, expected: &[Number], actual: &[Number]) -> bool {
    let mut pairs = expected.iter().zip(actual);
    pairs.all(|(expected, actual)| rules.tokens_equal(expected.token, actual.token))
}

impl SortedLines {
    /// Reads a stream to its end, or until `max_lines` have been kept.
    fn read(source: &mut dyn Read, rules: &Rules, max_lines: usize) -> io::Result<Self> {
        let mut source = BufReader::new(source);
        let mut side = Self::default();
        let mut line = Vec::new();
        let mut key = Vec::new();
        let mut number = 0;
        while side.lines.len() < max_lines && source.read_until(b'\n', &mut line)? > 0 {
            number += 1;
            let text = trim_end(&line, is_space);
            if !text.is_empty() {
                write_key(text, rules, &mut key);
                let text_range = side.store(text);
                let key_range = if key == text { text_range.clone() } else { side.store(&key) };
                side.lines.push(Line { number, text: text_range, key: key_range });
            }
            line.clear();
        }
        side.lines.sort_by_key(|line| &side.bytes[line.key.clone()]);
        Ok(side)
    }

    fn store(&mut self, bytes: &[u8]) -> Range<usize> {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        start..self.bytes.len()
    }

    fn text(&self, line: &Line) -> &[u8] {
        &self.bytes[line.text.clone()]
    }

    fn key(&self, line: &Line) -> &[u8] {
        &self.bytes[line.key.clone()]
    }

    /// Returns the numbers of each line.
    fn numbers(&self, lines: &[Line]) -> Vec<Vec<Number<'_>>> {
        let tokens = |line| self.text(line).split(|&byte| is_space(byte));
        lines.iter().map(|line| tokens(line).filter_map(Number::parse).collect()).collect()
    }

    /// Returns a copy of each of the few `lines` that come first in the stream. There is one more
    /// than the diff shows, so that it can tell whether it leaves any out.
    fn earliest(&self, mut lines: Vec<&Line>) -> Vec<Snippet> {
        lines.sort_unstable_by_key(|line| line.number);
        lines.truncate(MAX_SHOWN_LINES + 1);
        lines.iter().map(|line| Snippet::of_line(self.text(line), line.number)).collect()
    }
}

/// Replaces `key` with the key of a line, which must not end in whitespace.
fn write_key(mut line: &[u8], rules: &Rules, key: &mut Vec<u8>) {
    key.clear();
    while !line.is_empty() {
        let (gap, rest) = line.split_at(run_len(line, is_space));
        let (token, rest) = rest.split_at(run_len(rest, in_token));
        line = rest;

        if rules.mode == ComparisonMode::Lines {
            key.extend_from_slice(gap);
        } else if !key.is_empty() {
            key.push(b' ');
        }
        if rules.tolerance.is_some() && Number::parse(token).is_some() {
            key.push(NUMBER_MARK);
        } else if rules.ignore_case {
            push_folded(token, key);
        } else {
            key.extend_from_slice(token);
        }
    }
}

/// Names the first missing line and the first extra one. Returns `None` if there is neither.
fn describe(missing: &[Snippet], extra: &[Snippet], rules: &Rules) -> Option<Difference> {
    // Two long lines may be nearly the same, so both are shown from where they differ.
    let focus = match (missing.first(), extra.first()) {
        (None, None) => return None,
        (Some(missing), Some(extra)) => common_prefix_len(&missing.text, &extra.text),
        _ => 0,
    };
    let show = |line: &Snippet, focus, width| line.excerpt(0..line.text.len(), focus, width);

    let mut difference = Difference::default();
    let mut faults = Vec::new();
    if let Some(first) = missing.first() {
        let quote = show(first, focus, QUOTE_WIDTH);
        faults.push(format!("lacks \"{quote}\" (line {} of the answer)", first.line));
        difference.answer = show(first, focus, LINE_WIDTH);
    }
    if let Some(first) = extra.first() {
        let quote = show(first, focus, QUOTE_WIDTH);
        let unit = if rules.extracts { "match" } else { "line" };
        faults.push(format!("has an extra \"{quote}\" ({unit} {})", first.line));
        difference.output = show(first, focus, LINE_WIDTH);
    }
    difference.message = format!("in any order, the output {}", faults.join(" and "));

    let mut rows = Vec::new();
    for (sign, lines) in [('-', missing), ('+', extra)] {
        for (index, line) in lines.iter().enumerate() {
            rows.push(match index {
                0 => format!("{sign}{}", show(line, focus, LINE_WIDTH)),
                MAX_SHOWN_LINES => " …".to_owned(),
                _ => format!("{sign}{}", show(line, 0, LINE_WIDTH)),
            });
        }
    }
    difference.diff = rows.join("\n");
    Some(difference)
}
