//! Implements mode `contains`, in which the output may have extra text around the answer's lines.
//!
//! Each line of the answer must appear as consecutive tokens within one line of the output, after
//! the place where the previous line was found. Taking the earliest match never spoils a later
//! line, so the search goes back only over the tokens of a failed attempt.
//!
//! An "attempt" matches one line of the answer from one token of the output on. `compare/mod.rs`
//! defines "item", "gap" and "batch".

use std::io;

use memchr::memchr;

use super::mismatch::{Cause, Mismatch};
use super::pair::Pair;
use super::scan::{common_prefix_len, in_token, is_blank, is_space, trim_end};
use super::tokens::{
    GAPS_CHECKED, compare_tokens, consume_equal_token, first_token, skip_equal_tokens,
};
use crate::check::letter_case::eq_ignore_case;

/// How many bytes all failed attempts may cover before the comparison gives up. Without a limit,
/// long and repetitive lines would take quadratic time.
const MAX_RETRIED_BYTES: u64 = 1 << 30;
/// Until an attempt has matched this many bytes, tokens are faster one by one than in batches.
const BATCH_THRESHOLD: u64 = 128;

/// Returns the first mismatch, or `None` if the output contains every line of the answer.
pub fn compare_contains(pair: &mut Pair) -> io::Result<Option<Mismatch>> {
    let mut retried_bytes = 0;
    loop {
        // Whole lines that are identical need no search.
        pair.skip_identical_items(|byte| byte != b'\n')?;
        if pair.answer.skip(is_space)?.is_none() {
            return Ok(None);
        }

        let mismatch = find_line(pair, &mut retried_bytes)?;
        pair.answer.unmark();
        pair.output.unmark();
        let Some(mut mismatch) = mismatch else { continue };

        // Seeing whether only whitespace differs takes a second reading, which is possible only
        // while the start of both streams is still in memory.
        if pair.answer.can_rewind(0) && pair.output.can_rewind(0) {
            pair.answer.rewind(0);
            pair.output.rewind(0);
            mismatch.whitespace_only = compare_tokens(pair)?.is_none();
        }
        return Ok(Some(mismatch));
    }
}

/// Searches the output for the answer's next line. If it is found, both sides move past it and the
/// result is `None`. The caller must clear the marks that this leaves on both windows.
fn find_line(pair: &mut Pair, retried_bytes: &mut u64) -> io::Result<Option<Mismatch>> {
    let line_start = pair.answer.mark();
    // An attempt that failed only on letter case explains more than "the line is missing" does.
    let mut case_mismatch = None;

    while pair.output.skip(is_space)?.is_some() {
        let attempt_start = pair.output.mark();
        let Some(cause) = match_line(pair, attempt_start)? else { return Ok(None) };
        if !pair.answer.can_rewind(line_start) || !pair.output.can_rewind(attempt_start) {
            // The attempt matched too much to go back, so its failure is final.
            return pair.mismatch(cause).map(Some);
        }

        // After unequal tokens, the next attempt starts one token later. If the output's line was
        // too short, a later start in it would be too, so the search goes on from its end.
        if cause == Cause::UnequalItems {
            let expected = first_token(pair.answer.ahead()?);
            let actual = first_token(pair.output.ahead()?);
            if case_mismatch.is_none() && eq_ignore_case(expected, actual) {
                case_mismatch = Some(pair.mismatch(cause)?);
            }
            *retried_bytes += pair.output.offset() - attempt_start;
            pair.output.rewind(attempt_start);
            pair.output.skip(in_token)?;
        }
        if *retried_bytes > MAX_RETRIED_BYTES {
            return Err(io::Error::other(
                "the lines are too long and repetitive for mode `contains`; use mode `tokens`",
            ));
        }
        pair.answer.rewind(line_start);
    }

    if case_mismatch.is_some() {
        return Ok(case_mismatch);
    }
    pair.mismatch(Cause::MissingLine).map(Some)
}

/// Makes one attempt to match the answer's line against the output, which is at the offset
/// `attempt_start`.
///
/// Returns `None` for a match, [`Cause::UnequalItems`] if two tokens differ, and
/// [`Cause::Whitespace`] if the output's line ends too soon.
fn match_line(pair: &mut Pair, attempt_start: u64) -> io::Result<Option<Cause>> {
    while consume_equal_token(pair)? {
        if pair.answer.peek()? != Some(b'\n') {
            skip_equal_tokens_in_line(pair, attempt_start)?;
        }
        match (pair.answer.skip(is_blank)?, pair.output.skip(is_blank)?) {
            (None | Some(b'\n'), _) => return Ok(None),
            (_, None | Some(b'\n')) => return Ok(Some(Cause::Whitespace)),
            _ => {}
        }
    }
    Ok(Some(Cause::UnequalItems))
}

/// Speeds up an attempt by skipping some equal tokens, without leaving the line on either side.
fn skip_equal_tokens_in_line(pair: &mut Pair, attempt_start: u64) -> io::Result<()> {
    let answer = pair.answer.ahead()?;
    let identical = &answer[..common_prefix_len(answer, pair.output.ahead()?)];
    let in_line = &identical[..memchr(b'\n', identical).unwrap_or(identical.len())];
    let length = trim_end(in_line, in_token).len();
    pair.advance(length, length);

    // Looking no further ahead than has matched so far keeps a short attempt cheap.
    let matched = pair.output.offset() - attempt_start;
    if matched > BATCH_THRESHOLD {
        skip_equal_tokens::<GAPS_CHECKED>(pair, matched as usize, |answer_gap, output_gap| {
            !answer_gap.iter().chain(output_gap).any(|&byte| byte == b'\n')
        })?;
    }
    Ok(())
}
