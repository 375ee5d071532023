//! Compares tokens, which are runs of bytes other than whitespace.
//!
//! This file implements mode `tokens`, and has the two steps that the other modes use for tokens:
//!
//! - [`skip_equal_tokens`] is the fast step. It skips a batch of tokens and may stop anywhere.
//! - [`consume_equal_token`] is the careful step. It decides on one token of any length.
//!
//! Neither step may start in the middle of a token. Only a careful step that finds a difference can
//! end in the middle of a token. `compare/mod.rs` defines both steps, and "gap", "batch", "run" and
//! "item".

use std::io;

use super::batch::{Batch, Run, range};
use super::mismatch::Cause;
use super::pair::Pair;
use super::scan::{char_start, common_prefix_len, in_token, is_space, run_len};
use super::window::LOOKAHEAD;
use crate::check::decimal::MAX_NUMBER_LEN;
use crate::check::letter_case::match_first_letter;

/// The `CHECK_GAPS` of [`skip_equal_tokens`] for a mode in which whitespace matters.
pub const GAPS_CHECKED: bool = true;
/// The `CHECK_GAPS` of [`skip_equal_tokens`] for a mode in which any two gaps are equal.
const GAPS_IGNORED: bool = false;
/// The `max_len` with which [`skip_equal_tokens`] looks at all of a batch.
pub const WHOLE_BATCH: usize = usize::MAX;

/// Compares the rest of both streams, ignoring all whitespace. Returns `None` if they are equal.
/// Otherwise it leaves the pair at the first difference, and returns the cause.
pub fn compare_tokens(pair: &mut Pair) -> io::Result<Option<Cause>> {
    loop {
        pair.skip_identical_items(in_token)?;
        skip_equal_tokens::<GAPS_IGNORED>(pair, WHOLE_BATCH, |_, _| true)?;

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

/// How many bytes at the start of each side's batch have been found equal.
struct Matched {
    answer: u16,
    output: u16,
}

/// Skips the equal tokens at the start of the next batch, looking at no more than `max_len` bytes.
///
/// With `CHECK_GAPS`, the gaps before two tokens must be identical or satisfy `gaps_equal`. Without
/// it, `gaps_equal` is never called.
#[inline(never)]
pub fn skip_equal_tokens<const CHECK_GAPS: bool>(
    pair: &mut Pair,
    max_len: usize,
    gaps_equal: impl Fn(&[u8], &[u8]) -> bool,
) -> io::Result<()> {
    let answer = pair.answer.ahead()?;
    let output = pair.output.ahead()?;
    let (Some(answer_batch), Some(output_batch)) = (Batch::new(answer), Batch::new(output)) else {
        return Ok(());
    };
    let answer_tokens = pair.answer_runs.find(&answer[..answer.len().min(max_len)], in_token);
    let output_tokens = pair.output_runs.find(&output[..output.len().min(max_len)], in_token);

    let mut tokens = answer_tokens.iter().copied().zip(output_tokens.iter().copied());
    let mut matched = Matched { answer: 0, output: 0 };
    while let Some((expected, actual)) =
        next_non_identical::<CHECK_GAPS>(answer_batch, output_batch, &mut tokens, &mut matched)
    {
        // Each token is a `Run`, so `[0]` is its start and `[1]` its end.
        let answer_gap = range([matched.answer, expected[0]]);
        let output_gap = range([matched.output, actual[0]]);
        if CHECK_GAPS && !gaps_equal(&answer[answer_gap], &output[output_gap]) {
            break;
        }
        if !pair.rules.certainly_equal(answer_batch.item(expected), output_batch.item(actual))
            && !pair.rules.tokens_equal(&answer[range(expected)], &output[range(actual)])
        {
            break;
        }
        matched = Matched { answer: expected[1], output: actual[1] };
    }

    pair.advance(matched.answer.into(), matched.output.into());
    Ok(())
}

/// Extends `matched` over tokens that are short and identical, and returns the first two that are
/// not. Most tokens of a large case pass through this loop, so it must make no calls.
#[inline(always)]
fn next_non_identical<const CHECK_GAPS: bool>(
    answer: Batch,
    output: Batch,
    tokens: &mut impl Iterator<Item = (Run, Run)>,
    matched: &mut Matched,
) -> Option<(Run, Run)> {
    for (expected, actual) in tokens {
        // Starting where the previous token ended compares the gap and the token in one go.
        let answer_start = if CHECK_GAPS { matched.answer } else { expected[0] };
        let output_start = if CHECK_GAPS { matched.output } else { actual[0] };
        let answer_item = answer.item([answer_start, expected[1]]);
        if !answer_item.is_short_and_identical(output.item([output_start, actual[1]])) {
            return Some((expected, actual));
        }
        *matched = Matched { answer: expected[1], output: actual[1] };
    }
    None
}

/// Moves over the token that each side is at, and returns true, if the two are equal.
///
/// If they differ, both sides stay at the token's start. A token that is too long to be a number
/// cannot be kept in view, so in that case they stay at the first difference within it.
pub fn consume_equal_token(pair: &mut Pair) -> io::Result<bool> {
    let answer = first_token(pair.answer.ahead()?);
    let output = first_token(pair.output.ahead()?);
    let answer_len = answer.len();
    let output_len = output.len();
    if answer_len > MAX_NUMBER_LEN || output_len > MAX_NUMBER_LEN {
        return consume_equal_long_token(pair);
    }

    let equal = pair.rules.tokens_equal(answer, output);
    if equal {
        pair.advance(answer_len, output_len);
    }
    Ok(equal)
}

/// Compares two tokens as text, piece by piece, and stops at their end or their first difference.
fn consume_equal_long_token(pair: &mut Pair) -> io::Result<bool> {
    // After one letter that differs in case, more are likely, so a whole stretch is compared letter
    // by letter. If case matters, only the first character needs that treatment.
    let max_stretch = if pair.rules.ignore_case { MAX_NUMBER_LEN } else { 1 };
    loop {
        let answer = pair.answer.ahead()?;
        let output = pair.output.ahead()?;

        // Identical characters are skipped in bulk. The last byte in view is left out, so that a
        // character that is cut there stays whole.
        let identical = common_prefix_len(answer, output).min(answer.len().saturating_sub(1));
        let identical = run_len(&answer[..identical], in_token);
        let identical = char_start(answer, identical).min(char_start(output, identical));
        if identical > 0 {
            pair.advance(identical, identical);
            continue;
        }

        let mut answer_len = 0;
        let mut output_len = 0;
        while answer_len.max(output_len) < max_stretch
            && let expected = &answer[answer_len..]
            && let actual = &output[output_len..]
            && expected.first().copied().is_some_and(in_token)
            && let Some((expected_len, actual_len)) = match_first_letter(expected, actual)
            && pair.rules.texts_equal(&expected[..expected_len], &actual[..actual_len])
        {
            answer_len += expected_len;
            output_len += actual_len;
        }
        if answer_len == 0 {
            // Nothing more matches, so the tokens are equal only if both have ended.
            return Ok(first_token(answer).is_empty() && first_token(output).is_empty());
        }
        pair.advance(answer_len, output_len);
    }
}

/// Returns the token at the start of `text`. A very long one is cut at [`LOOKAHEAD`] bytes, which
/// is enough to see that it is too long to be a number.
pub fn first_token(text: &[u8]) -> &[u8] {
    &text[..run_len(&text[..text.len().min(LOOKAHEAD)], in_token)]
}
