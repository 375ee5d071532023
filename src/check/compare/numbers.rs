//! The mode `numbers`: finds the decimal numbers in any text, and compares only them.
//!
//! A number is digits with an optional fraction and exponent. A minus belongs to it unless a
//! digit comes just before (`3-5`). So does a leading point, unless a letter, a digit or another
//! point comes just before (`No.5`, `...5`).

use std::io;
use std::ops::Range;

use super::batch::{self, Run, View};
use super::decimal::MAX_NUMBER;
use super::mismatch::{Cause, Mismatch};
use super::scan::{self, is_digit};
use super::walk::Pair;
use super::window::{LOOKAHEAD, Window};

pub fn walk(pair: &mut Pair) -> io::Result<Option<Mismatch>> {
    let mut next_fast_pass = 0;
    loop {
        let offset = pair.answer.offset();
        if offset >= next_fast_pass {
            pair.skip_identical(in_number)?;
            skip_agreeing_numbers(pair)?;
            // Text such as 1+2+3+… is one endless run, which each pass would scan in vain.
            if pair.answer.offset() == offset {
                next_fast_pass = offset + LOOKAHEAD as u64;
            }
        }
        let cause = match (seek(&mut pair.answer)?, seek(&mut pair.output)?) {
            (None, None) => return Ok(None),
            (Some(left), Some(right)) if pass_number(pair, left, right)? => continue,
            (Some(_), Some(_)) => Cause::Item,
            (answer, _) => Cause::of_end(answer.is_none()),
        };
        return pair.mismatch(cause).map(Some);
    }
}

/// Bytes that can be part of a number.
#[inline]
fn in_number(byte: u8) -> bool {
    is_digit(byte) | (byte == b'.') | (byte == b'-') | (byte == b'+') | (byte | 0x20 == b'e')
}

/// The first number at or after `from`. `previous` is the byte before `text`.
#[inline]
pub fn find(text: &[u8], from: usize, previous: u8) -> Option<Range<usize>> {
    let first = from + text[from..].iter().position(|&byte| is_digit(byte))?;
    Some(around(text, from, first, previous))
}

/// The number whose first digit is at `first`, and which starts no earlier than `from`.
#[inline(always)]
fn around(text: &[u8], from: usize, first: usize, previous: u8) -> Range<usize> {
    let before = |at: usize| if at == 0 { previous } else { text[at - 1] };
    let mut start = first;
    let leading_point = start > from
        && text[start - 1] == b'.'
        && !matches!(before(start - 1), b'.' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z');
    start -= usize::from(leading_point);
    start -= usize::from(start > from && text[start - 1] == b'-' && !is_digit(before(start - 1)));
    let mut end = digits_end(text, first);
    if !leading_point && let [b'.', b'0'..=b'9', ..] = text[end..] {
        end = digits_end(text, end + 1);
    }
    if let length @ 1.. = exponent_mark(&text[end..]) {
        end = digits_end(text, end + length);
    }
    start..end
}

#[inline(always)]
fn digits_end(text: &[u8], mut at: usize) -> usize {
    while let Some(&word) = text[at..].first_chunk() {
        let digits = scan::leading_digits(u64::from_le_bytes(word));
        at += digits;
        if digits < 8 {
            return at;
        }
    }
    at + scan::run(&text[at..], is_digit)
}

/// The length of the `e` and sign that start an exponent, or 0.
#[inline]
fn exponent_mark(text: &[u8]) -> usize {
    match text {
        [b'e' | b'E', b'0'..=b'9', ..] => 1,
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 2,
        _ => 0,
    }
}

/// Passes a batch of numbers that agree.
#[inline(never)]
fn skip_agreeing_numbers(pair: &mut Pair) -> io::Result<()> {
    let (before_answer, before_output) = (pair.answer.previous(), pair.output.previous());
    let (answer, output) = (pair.answer.ahead()?, pair.output.ahead()?);
    let (Some(answer_view), Some(output_view)) = (View::new(answer), View::new(output)) else {
        return Ok(());
    };
    let run = |number: &Range<usize>| [number.start as u16, number.end as u16];
    let mut expected = pair.runs.0.find(answer, in_number).iter();
    let mut actual = pair.runs.1.find(output, in_number).iter();
    let (mut in_answer, mut in_output) = (0..0, 0..0);
    let mut passed = (0, 0);
    while let Some(left) = next_number(answer, before_answer, &mut in_answer, &mut expected)
        && let Some(right) = next_number(output, before_output, &mut in_output, &mut actual)
    {
        let agree = pair.rules.plainly_same(answer_view, run(&left), output_view, run(&right))
            || pair.rules.same_number(&answer[left.clone()], &output[right.clone()]);
        if !agree {
            break;
        }
        passed = (left.end, right.end);
    }
    pair.advance(passed.0, passed.1);
    Ok(())
}

/// The next number in what is left of the current run, or in the runs after it. A number never
/// spans two runs, so its search need not wait for the one before it.
#[inline(always)]
fn next_number(
    text: &[u8],
    previous: u8,
    run: &mut Range<usize>,
    runs: &mut std::slice::Iter<Run>,
) -> Option<Range<usize>> {
    loop {
        if run.start >= run.end {
            *run = batch::range(*runs.next()?);
        }
        let Some(first) = text[run.clone()].iter().position(|&byte| is_digit(byte)) else {
            run.start = run.end;
            continue;
        };
        let number = around(text, run.start, run.start + first, previous);
        run.start = number.end;
        return Some(number);
    }
}

/// Moves to the next number and returns its length, which is only a lower bound beyond
/// [`MAX_NUMBER`].
fn seek(window: &mut Window) -> io::Result<Option<usize>> {
    loop {
        let previous = window.previous();
        let ahead = window.ahead()?;
        let length = ahead.len();
        match find(&ahead[..length.min(LOOKAHEAD)], 0, previous) {
            Some(number) if number.start == 0 => return Ok(Some(number.end)),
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

fn pass_number(pair: &mut Pair, in_answer: usize, in_output: usize) -> io::Result<bool> {
    if in_answer > MAX_NUMBER || in_output > MAX_NUMBER {
        return pass_long_number(pair);
    }
    let (answer, output) = (&pair.answer.ahead()?[..in_answer], &pair.output.ahead()?[..in_output]);
    let same = pair.rules.same_number(answer, output);
    if same {
        pair.advance(in_answer, in_output);
    }
    Ok(same)
}

/// Compares the sign, the whole part, the fraction and the exponent as text.
fn pass_long_number(pair: &mut Pair) -> io::Result<bool> {
    let sign = |text: &[u8]| usize::from(text.starts_with(b"-"));
    let point = |text: &[u8]| usize::from(matches!(text, [b'.', b'0'..=b'9', ..]));
    let marks: [fn(&[u8]) -> usize; 3] = [sign, point, exponent_mark];
    for mark in marks {
        let (answer, output) = (pair.answer.ahead()?, pair.output.ahead()?);
        let length = mark(answer);
        if answer[..length] != output[..mark(output)] {
            return Ok(false);
        }
        pair.advance(length, length);
        pair.skip_identical_run(is_digit)?;
        if pair.answer.peek()?.is_some_and(is_digit) || pair.output.peek()?.is_some_and(is_digit) {
            return Ok(false);
        }
    }
    Ok(true)
}
