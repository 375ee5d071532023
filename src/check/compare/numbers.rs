//! Implements mode `numbers`, which finds the decimal numbers in any text and compares only them.
//!
//! A number is digits with an optional fraction and exponent. Two bytes may come before the digits:
//!
//! - A minus is the number's sign, unless it follows a digit. So `3-5` holds 3 and 5.
//! - A point is the number's decimal point, as in `.5`, unless it follows a letter, a digit or
//!   another point. So `No.5` and `...5` both hold 5.
//!
//! A typographic minus has become `-` before the text gets here (see `normalize.rs`).
//!
//! Since the byte before a text can decide what its first number is, the functions here take that
//! byte as `previous`. `compare/mod.rs` defines "fast step", "batch", "run" and "item".

use std::io;
use std::ops::Range;

use super::batch::{Batch, Run, range};
use super::mismatch::Cause;
use super::pair::Pair;
use super::scan::{is_digit, leading_digits, run_len};
use super::window::{LOOKAHEAD, Window};
use crate::check::decimal::MAX_NUMBER_LEN;

/// Returns `None` if both streams have equal numbers. Otherwise it leaves the pair at the first
/// difference, and returns the cause.
pub fn compare_numbers(pair: &mut Pair) -> io::Result<Option<Cause>> {
    // No fast step is tried before the answer has reached this offset.
    let mut next_fast_step = 0;
    loop {
        let offset = pair.answer.offset();
        if offset >= next_fast_step {
            pair.skip_identical_items(may_be_in_number)?;
            skip_equal_numbers(pair)?;
            // Text such as 1+2+3+… is one endless run, which every fast step would scan in vain.
            if pair.answer.offset() == offset {
                next_fast_step = offset + LOOKAHEAD as u64;
            }
        }

        let answer = seek_number(&mut pair.answer)?;
        let output = seek_number(&mut pair.output)?;
        let (Some(answer_len), Some(output_len)) = (answer, output) else {
            return Ok(Cause::from_next_items(answer, output));
        };
        if !consume_equal_number(pair, answer_len, output_len)? {
            return Ok(Some(Cause::UnequalItems));
        }
    }
}

#[inline]
fn may_be_in_number(byte: u8) -> bool {
    // Setting the bit 0x20 turns `E` into `e`. The operators avoid branches, to allow vectorising.
    is_digit(byte) | (byte == b'.') | (byte == b'-') | (byte == b'+') | (byte | 0x20 == b'e')
}

/// Returns the first number that starts at or after the index `from`.
#[inline]
pub fn find_number(text: &[u8], from: usize, previous: u8) -> Option<Range<usize>> {
    let first_digit = from + text[from..].iter().position(|&byte| is_digit(byte))?;
    Some(number_around(text, from, first_digit, previous))
}

/// Returns the number whose first digit is at `first_digit`. It starts no earlier than `from`.
#[inline(always)]
fn number_around(text: &[u8], from: usize, first_digit: usize, previous: u8) -> Range<usize> {
    let byte_before = |index| if index == 0 { previous } else { text[index - 1] };
    let mut start = first_digit;
    let has_leading_point = start > from
        && text[start - 1] == b'.'
        && !matches!(byte_before(start - 1), b'.' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z');
    start -= usize::from(has_leading_point);
    let has_minus = start > from && text[start - 1] == b'-' && !is_digit(byte_before(start - 1));
    start -= usize::from(has_minus);

    let mut end = digits_end(text, first_digit);
    if !has_leading_point && let [b'.', b'0'..=b'9', ..] = text[end..] {
        end = digits_end(text, end + 1);
    }
    let prefix_len = exponent_prefix_len(&text[end..]);
    if prefix_len > 0 {
        end = digits_end(text, end + prefix_len);
    }
    start..end
}

/// Returns where the digits that start at `index` end. It tests eight bytes at a time.
#[inline(always)]
fn digits_end(text: &[u8], mut index: usize) -> usize {
    while let Some(&word) = text[index..].first_chunk() {
        let digits = leading_digits(u64::from_le_bytes(word));
        index += digits;
        if digits < 8 {
            return index;
        }
    }
    index + run_len(&text[index..], is_digit)
}

/// Returns the length of the `e` and the sign if `text` starts with an exponent, and otherwise 0.
#[inline]
fn exponent_prefix_len(text: &[u8]) -> usize {
    match text {
        [b'e' | b'E', b'0'..=b'9', ..] => 1,
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 2,
        _ => 0,
    }
}

/// Skips the equal numbers at the start of the next batch. This is the fast step: it may stop
/// before any number, and leave the decision to [`consume_equal_number`].
#[inline(never)]
fn skip_equal_numbers(pair: &mut Pair) -> io::Result<()> {
    let answer_previous = pair.answer.previous();
    let output_previous = pair.output.previous();
    let answer = pair.answer.ahead()?;
    let output = pair.output.ahead()?;
    let (Some(answer_batch), Some(output_batch)) = (Batch::new(answer), Batch::new(output)) else {
        return Ok(());
    };
    let mut answer_runs = pair.answer_runs.find(answer, may_be_in_number).iter();
    let mut output_runs = pair.output_runs.find(output, may_be_in_number).iter();

    let mut answer_run = 0..0;
    let mut output_run = 0..0;
    let mut answer_matched = 0;
    let mut output_matched = 0;
    while let Some(expected) =
        next_number(answer, answer_previous, &mut answer_run, &mut answer_runs)
        && let Some(actual) =
            next_number(output, output_previous, &mut output_run, &mut output_runs)
    {
        // A number lies within a run, and so within the 4 KiB of a batch. Its indices fit a `u16`.
        let answer_item = answer_batch.item([expected.start as u16, expected.end as u16]);
        let output_item = output_batch.item([actual.start as u16, actual.end as u16]);
        if !pair.rules.certainly_equal(answer_item, output_item)
            && !pair.rules.numbers_equal(&answer[expected.clone()], &output[actual.clone()])
        {
            break;
        }
        answer_matched = expected.end;
        output_matched = actual.end;
    }

    pair.advance(answer_matched, output_matched);
    Ok(())
}

/// Takes the next number from `current_run`, or else from `later_runs`.
///
/// A run of bytes that may be in a number can hold no number (`e`) or several (`3-5`). A number
/// never spans two runs, so the processor can start on a run before it has finished the last one.
#[inline(always)]
fn next_number(
    text: &[u8],
    previous: u8,
    current_run: &mut Range<usize>,
    later_runs: &mut std::slice::Iter<Run>,
) -> Option<Range<usize>> {
    loop {
        if current_run.start >= current_run.end {
            *current_run = range(*later_runs.next()?);
        }
        let from = current_run.start;
        if let Some(skipped) = text[current_run.clone()].iter().position(|&byte| is_digit(byte)) {
            let number = number_around(text, from, from + skipped, previous);
            current_run.start = number.end;
            return Some(number);
        }
        current_run.start = current_run.end;
    }
}

/// Moves to the next number and returns its length, or `None` if the stream ends first. A length
/// above [`MAX_NUMBER_LEN`] is only a lower bound.
fn seek_number(window: &mut Window) -> io::Result<Option<usize>> {
    loop {
        let previous = window.previous();
        let ahead = window.ahead()?;
        let length = ahead.len();
        match find_number(&ahead[..length.min(LOOKAHEAD)], 0, previous) {
            Some(number) if number.start == 0 => return Ok(Some(number.end)),
            // The number may run out of view, so the next turn measures it from its start.
            Some(number) => window.advance(number.start),
            // The last two bytes may be the `-.` of a number.
            None if length >= LOOKAHEAD => window.advance(LOOKAHEAD - 2),
            None => {
                window.advance(length);
                return Ok(None);
            }
        }
    }
}

/// Moves over the number that each side is at, and returns true, if the two are equal.
fn consume_equal_number(pair: &mut Pair, answer_len: usize, output_len: usize) -> io::Result<bool> {
    if answer_len > MAX_NUMBER_LEN || output_len > MAX_NUMBER_LEN {
        return consume_identical_long_number(pair);
    }

    let answer = &pair.answer.ahead()?[..answer_len];
    let output = &pair.output.ahead()?[..output_len];
    let equal = pair.rules.numbers_equal(answer, output);
    if equal {
        pair.advance(answer_len, output_len);
    }
    Ok(equal)
}

/// Compares two numbers as text, because one is too long to parse. Stops at their end or at their
/// first difference.
fn consume_identical_long_number(pair: &mut Pair) -> io::Result<bool> {
    // A number has three parts: the whole part, the fraction and the exponent. Each is a prefix
    // followed by digits, and may be absent.
    let minus_len = |text: &[u8]| usize::from(text.starts_with(b"-"));
    let point_len = |text: &[u8]| usize::from(matches!(text, [b'.', b'0'..=b'9', ..]));
    for prefix_len in [minus_len, point_len, exponent_prefix_len] {
        let answer = pair.answer.ahead()?;
        let output = pair.output.ahead()?;
        let length = prefix_len(answer);
        if answer[..length] != output[..prefix_len(output)] {
            return Ok(false);
        }
        pair.advance(length, length);

        pair.skip_identical_while(is_digit)?;
        if pair.answer.peek()?.is_some_and(is_digit) || pair.output.peek()?.is_some_and(is_digit) {
            return Ok(false);
        }
    }
    Ok(true)
}
