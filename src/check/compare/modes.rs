//! Finds the first mismatch between an answer and an output, in any comparison mode.
//!
//! The modes `exact` and `lines`, in which whitespace matters, are implemented here. The other
//! three have files of their own. Each `compare_*` function moves a [`Pair`] forward and returns
//! `None` if the output is right. Otherwise it leaves the pair at the first difference, and returns
//! the cause.
//!
//! Each loop alternates between fast steps (`skip_*`) and careful steps (`consume_*`).
//! `compare/mod.rs` defines those terms, and "item", "gap" and "batch".

use std::io::{self, Read};

use memchr::memchr;

use super::batch::RunFinder;
use super::contains::compare_contains;
use super::mismatch::{Cause, Mismatch};
use super::numbers::compare_numbers;
use super::pair::Pair;
use super::rules::Rules;
use super::scan::{in_token, is_blank, is_space};
use super::tokens::{
    GAPS_CHECKED, WHOLE_BATCH, compare_tokens, consume_equal_token, skip_equal_tokens,
};
use super::window::Window;
use crate::model::ComparisonMode;

/// Returns the first mismatch, or `None` if the output is right.
pub fn first_mismatch(
    rules: &Rules,
    answer: &mut dyn Read,
    output: &mut dyn Read,
) -> io::Result<Option<Mismatch>> {
    let pair = &mut Pair {
        rules,
        answer: Window::new(answer),
        output: Window::new(output),
        answer_runs: RunFinder::default(),
        output_runs: RunFinder::default(),
    };
    if let Some(form) = rules.normal_form {
        // An identical start is equal in any form, so identical files are never rewritten.
        if rules.mode == ComparisonMode::Contains {
            pair.skip_identical_items(|byte| byte != b'\n')?;
        } else {
            pair.skip_identical_items(in_token)?;
        }
        pair.answer.normalize(form);
        pair.output.normalize(form);
    }
    let cause = match rules.mode {
        ComparisonMode::Exact if rules.is_lenient() => compare_exact_spacing(pair)?,
        ComparisonMode::Exact => compare_bytes(pair)?,
        ComparisonMode::Lines => compare_lines(pair)?,
        ComparisonMode::Tokens => compare_tokens(pair)?,
        ComparisonMode::Numbers => compare_numbers(pair)?,
        ComparisonMode::Contains => return compare_contains(pair),
    };
    let Some(cause) = cause else { return Ok(None) };

    // Reading on, token by token, shows whether whitespace is all that differs.
    let mut mismatch = pair.mismatch(cause)?;
    mismatch.whitespace_only = cause != Cause::UnequalItems && compare_tokens(pair)?.is_none();
    Ok(Some(mismatch))
}

/// Implements mode `exact`, in which every byte must be the same.
fn compare_bytes(pair: &mut Pair) -> io::Result<Option<Cause>> {
    pair.skip_identical_while(|_| true)?;
    let answer = pair.answer.peek()?;
    let output = pair.output.peek()?;

    let answer_in_token = answer.is_some_and(in_token);
    let output_in_token = output.is_some_and(in_token);
    let tokens_differ = if in_token(pair.answer.previous()) {
        // Both sides have begun a token, which differs if it continues on either side.
        answer_in_token || output_in_token
    } else {
        answer_in_token && output_in_token
    };
    Ok(match (answer, output) {
        _ if tokens_differ => Some(Cause::UnequalItems),
        (Some(_), Some(_)) => Some(Cause::Whitespace),
        _ => Cause::from_next_items(answer, output),
    })
}

/// Implements mode `exact` under the ICPC's rules. Whitespace must be the same byte for byte, but
/// tokens may differ in letter case or within a tolerance.
fn compare_exact_spacing(pair: &mut Pair) -> io::Result<Option<Cause>> {
    loop {
        pair.skip_identical_items(in_token)?;
        skip_equal_tokens::<GAPS_CHECKED>(pair, WHOLE_BATCH, |answer, output| answer == output)?;

        pair.skip_identical_while(is_space)?;
        let answer = pair.answer.peek()?;
        let output = pair.output.peek()?;
        if answer.is_none() || output.is_none() {
            return Ok(Cause::from_next_items(answer, output));
        }
        if answer.is_some_and(is_space) || output.is_some_and(is_space) {
            return Ok(Some(Cause::Whitespace));
        }
        if !consume_equal_token(pair)? {
            return Ok(Some(Cause::UnequalItems));
        }
    }
}

/// Implements mode `lines`, which ignores whitespace at the end of each line and of the stream.
fn compare_lines(pair: &mut Pair) -> io::Result<Option<Cause>> {
    loop {
        pair.skip_identical_items(in_token)?;
        skip_equal_tokens::<GAPS_CHECKED>(pair, WHOLE_BATCH, line_gaps_equal)?;

        if !consume_equal_line_gap(pair)? {
            return Ok(Some(Cause::Whitespace));
        }
        let answer = pair.answer.skip(is_space)?;
        let output = pair.output.skip(is_space)?;
        if answer.is_none() || output.is_none() {
            return Ok(Cause::from_next_items(answer, output));
        }
        if !consume_equal_token(pair)? {
            return Ok(Some(Cause::UnequalItems));
        }
    }
}

/// Moves over whitespace of any length, until both sides are at a token or either side ends.
/// Returns false if the whitespace differs in a way that mode `lines` does not ignore.
fn consume_equal_line_gap(pair: &mut Pair) -> io::Result<bool> {
    loop {
        pair.skip_identical_while(is_space)?;
        if pair.answer.peek()?.is_some_and(in_token) && pair.output.peek()?.is_some_and(in_token) {
            return Ok(true);
        }

        // The whitespace differs here, which is allowed only at the end of a line.
        match (pair.answer.skip(is_blank)?, pair.output.skip(is_blank)?) {
            (None, _) | (_, None) => return Ok(true),
            (Some(b'\n'), Some(b'\n')) => pair.advance(1, 1),
            _ => return Ok(false),
        }
    }
}

/// Returns whether mode `lines` accepts two gaps, each being all the whitespace before a token.
/// They must have the same number of line feeds, and be identical after the last one.
#[inline(always)]
fn line_gaps_equal(answer: &[u8], output: &[u8]) -> bool {
    // The most common gaps are decided without a call.
    match (answer, output) {
        ([expected], [actual]) => expected == actual,
        (b"\n", b"\r\n" | b" \n") | (b" \n", b"\n") => true,
        _ => long_line_gaps_equal(answer, output),
    }
}

/// Drops one line from both gaps for as long as each has one, and compares the remainders.
fn long_line_gaps_equal(mut answer: &[u8], mut output: &[u8]) -> bool {
    while let (Some(answer_end), Some(output_end)) = (memchr(b'\n', answer), memchr(b'\n', output))
    {
        answer = &answer[answer_end + 1..];
        output = &output[output_end + 1..];
    }
    answer == output
}
