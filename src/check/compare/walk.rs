//! Walks an answer and an output in step: the modes `exact`, `lines` and `tokens`.
//!
//! A fast pass moves over what plainly agrees, and a careful step takes whatever it leaves: a
//! difference, the edge of a buffer, a token of any length. Only the careful step finds fault.
//! Between steps, neither window is inside a token.

use std::io;

use memchr::memchr;

use super::batch::{self, Run, Runs, View, range};
use super::decimal::MAX_NUMBER;
use super::mismatch::{Cause, Mismatch};
use super::rules::{Rules, same_letter};
use super::scan::{self, in_token, is_blank, is_space};
use super::window::{LOOKAHEAD, Window};

pub struct Pair<'a> {
    pub rules: &'a Rules,
    pub answer: Window<'a>,
    pub output: Window<'a>,
    /// Scratch space for the answer and the output.
    pub runs: (Runs, Runs),
}

impl Pair<'_> {
    pub fn exact(&mut self) -> io::Result<Option<Mismatch>> {
        self.skip_identical_run(|_| true)?;
        let (answer, output) = (self.answer.peek()?, self.output.peek()?);
        let inside = in_token(self.answer.previous());
        let tokens = (answer.is_some_and(in_token), output.is_some_and(in_token));
        let cause = match (answer, output) {
            (None, None) => return Ok(None),
            _ if tokens == (true, true) || (inside && tokens != (false, false)) => Cause::Item,
            (None, _) | (_, None) => Cause::of_end(answer.is_none()),
            _ => Cause::Spacing,
        };
        self.mismatch_or_whitespace(cause).map(Some)
    }

    /// Whitespace must be the same byte for byte, and tokens must agree.
    pub fn exact_spacing(&mut self) -> io::Result<Option<Mismatch>> {
        loop {
            self.skip_identical(in_token)?;
            self.skip_agreeing_tokens::<true>(usize::MAX, |answer, output| answer == output)?;
            self.skip_identical_run(is_space)?;
            let cause = match (self.answer.peek()?, self.output.peek()?) {
                (None, None) => return Ok(None),
                (Some(left), Some(right)) if is_space(left) || is_space(right) => Cause::Spacing,
                (Some(_), Some(_)) if self.pass_token()? => continue,
                (Some(_), Some(_)) => Cause::Item,
                (answer, _) => Cause::of_end(answer.is_none()),
            };
            return self.mismatch_or_whitespace(cause).map(Some);
        }
    }

    pub fn lines(&mut self) -> io::Result<Option<Mismatch>> {
        loop {
            self.skip_identical(in_token)?;
            self.skip_agreeing_tokens::<true>(usize::MAX, same_line_gap)?;
            if !self.pass_line_gap()? {
                return self.mismatch_or_whitespace(Cause::Spacing).map(Some);
            }
            let cause = match (self.answer.skip(is_space)?, self.output.skip(is_space)?) {
                (None, None) => return Ok(None),
                (Some(_), Some(_)) if self.pass_token()? => continue,
                (Some(_), Some(_)) => Cause::Item,
                (answer, _) => Cause::of_end(answer.is_none()),
            };
            return self.mismatch(cause).map(Some);
        }
    }

    pub fn tokens(&mut self) -> io::Result<Option<Mismatch>> {
        self.first_unequal_token()?.map(|cause| self.mismatch(cause)).transpose()
    }

    pub fn first_unequal_token(&mut self) -> io::Result<Option<Cause>> {
        loop {
            self.skip_identical(in_token)?;
            self.skip_agreeing_tokens::<false>(usize::MAX, |_, _| true)?;
            return Ok(match (self.answer.skip(is_space)?, self.output.skip(is_space)?) {
                (None, None) => None,
                (Some(_), Some(_)) if self.pass_token()? => continue,
                (Some(_), Some(_)) => Some(Cause::Item),
                (answer, _) => Some(Cause::of_end(answer.is_none())),
            });
        }
    }

    pub fn mismatch(&mut self, cause: Cause) -> io::Result<Mismatch> {
        let (answer, output) = (self.answer.spot()?, self.output.spot()?);
        Ok(Mismatch { cause, answer, output, whitespace_only: false })
    }

    /// Reads on to learn whether whitespace is all that differs.
    fn mismatch_or_whitespace(&mut self, cause: Cause) -> io::Result<Mismatch> {
        let mut mismatch = self.mismatch(cause)?;
        mismatch.whitespace_only = cause != Cause::Item && self.first_unequal_token()?.is_none();
        Ok(mismatch)
    }

    pub fn advance(&mut self, in_answer: usize, in_output: usize) {
        self.answer.advance(in_answer);
        self.output.advance(in_output);
    }

    /// Passes identical bytes, but stops before a last run of `unfinished` ones, whose meaning
    /// depends on what follows.
    pub fn skip_identical(&mut self, unfinished: impl Fn(u8) -> bool + Copy) -> io::Result<()> {
        loop {
            let (answer, output) = (self.answer.ahead()?, self.output.ahead()?);
            let same = &answer[..scan::common_prefix(answer, output)];
            let length = scan::trim_end(same, unfinished).len();
            if length == 0 {
                return Ok(());
            }
            self.advance(length, length);
        }
    }

    /// Passes identical bytes of one kind.
    pub fn skip_identical_run(&mut self, kind: impl Fn(u8) -> bool + Copy) -> io::Result<()> {
        loop {
            let (answer, output) = (self.answer.ahead()?, self.output.ahead()?);
            let length = scan::common_prefix(&answer[..scan::run(answer, kind)], output);
            if length == 0 {
                return Ok(());
            }
            self.advance(length, length);
        }
    }

    /// Passes a batch of tokens that agree, within `reach` bytes. With `SPACED`, the whitespace
    /// before each must agree too.
    #[inline(never)]
    pub fn skip_agreeing_tokens<const SPACED: bool>(
        &mut self,
        reach: usize,
        same_gap: impl Fn(&[u8], &[u8]) -> bool,
    ) -> io::Result<()> {
        let (answer, output) = (self.answer.ahead()?, self.output.ahead()?);
        let (Some(answer_view), Some(output_view)) = (View::new(answer), View::new(output)) else {
            return Ok(());
        };
        let expected = self.runs.0.find(&answer[..answer.len().min(reach)], in_token);
        let actual = self.runs.1.find(&output[..output.len().min(reach)], in_token);
        let mut pairs = expected.iter().copied().zip(actual.iter().copied());
        let mut ends = (0, 0);
        while let Some((left, right)) =
            first_unlike::<SPACED>(answer_view, output_view, &mut pairs, &mut ends)
        {
            let gaps = (range([ends.0, left[0]]), range([ends.1, right[0]]));
            let agree = (!SPACED || same_gap(&answer[gaps.0], &output[gaps.1]))
                && (self.rules.plainly_same(answer_view, left, output_view, right)
                    || self.rules.same_token(&answer[range(left)], &output[range(right)]));
            if !agree {
                break;
            }
            ends = (left[1], right[1]);
        }
        self.advance(ends.0.into(), ends.1.into());
        Ok(())
    }

    /// Passes the token that both windows are at, if it agrees. If not, they stay at its start,
    /// or in a long token at the first difference.
    pub fn pass_token(&mut self) -> io::Result<bool> {
        let (answer, output) =
            (first_token(self.answer.ahead()?), first_token(self.output.ahead()?));
        if answer.len() > MAX_NUMBER || output.len() > MAX_NUMBER {
            return self.pass_long_token();
        }
        let (in_answer, in_output) = (answer.len(), output.len());
        let same = self.rules.same_token(answer, output);
        if same {
            self.advance(in_answer, in_output);
        }
        Ok(same)
    }

    fn pass_long_token(&mut self) -> io::Result<bool> {
        loop {
            let (answer, output) = (self.answer.ahead()?, self.output.ahead()?);
            // A step back from the end of a buffer keeps a character that is cut there whole.
            let same = scan::common_prefix(answer, output).min(answer.len().saturating_sub(1));
            let same = scan::run(&answer[..same], in_token);
            let same = scan::char_start(answer, same).min(scan::char_start(output, same));
            let (mut left, mut right) = (same, same);
            let reach = if self.rules.ignore_case { MAX_NUMBER } else { 1 };
            while same == 0
                && left.max(right) < reach
                && answer.get(left).copied().is_some_and(in_token)
                && let Some((first, second)) = same_letter(&answer[left..], &output[right..])
                && self.rules.same_text(&answer[left..][..first], &output[right..][..second])
            {
                (left, right) = (left + first, right + second);
            }
            if left == 0 {
                return Ok(first_token(answer).is_empty() && first_token(output).is_empty());
            }
            self.advance(left, right);
        }
    }

    /// Passes whitespace that agrees line by line, up to a token or the end of either side.
    fn pass_line_gap(&mut self) -> io::Result<bool> {
        loop {
            self.skip_identical_run(is_space)?;
            let is_token = |next: Option<u8>| next.is_some_and(in_token);
            if is_token(self.answer.peek()?) && is_token(self.output.peek()?) {
                return Ok(true);
            }
            match (self.answer.skip(is_blank)?, self.output.skip(is_blank)?) {
                (None, _) | (_, None) => return Ok(true),
                (Some(b'\n'), Some(b'\n')) => self.advance(1, 1),
                _ => return Ok(false),
            }
        }
    }
}

/// Moves `ends` over identical pairs, and returns the first other pair. Most tokens of a large
/// case pass through this loop, so it makes no calls.
#[inline(always)]
fn first_unlike<const SPACED: bool>(
    answer: View,
    output: View,
    pairs: &mut impl Iterator<Item = (Run, Run)>,
    ends: &mut (u16, u16),
) -> Option<(Run, Run)> {
    for (left, right) in pairs {
        let starts = if SPACED { *ends } else { (left[0], right[0]) };
        if !batch::identical(answer, [starts.0, left[1]], output, [starts.1, right[1]]) {
            return Some((left, right));
        }
        *ends = (left[1], right[1]);
    }
    None
}

/// The token at the start, cut where it is known to be too long for a number.
pub fn first_token(text: &[u8]) -> &[u8] {
    &text[..scan::run(&text[..text.len().min(LOOKAHEAD)], in_token)]
}

/// Whether two runs of whitespace have as many line feeds, and are the same after the last.
#[inline(always)]
fn same_line_gap(answer: &[u8], output: &[u8]) -> bool {
    match (answer, output) {
        ([left], [right]) => left == right,
        ([b'\n'], [b'\r' | b' ', b'\n']) | ([b' ', b'\n'], [b'\n']) => true,
        _ => same_long_line_gap(answer, output),
    }
}

fn same_long_line_gap(mut answer: &[u8], mut output: &[u8]) -> bool {
    while let (Some(left), Some(right)) = (memchr(b'\n', answer), memchr(b'\n', output)) {
        (answer, output) = (&answer[left + 1..], &output[right + 1..]);
    }
    answer == output
}
