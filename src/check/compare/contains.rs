//! The mode `contains`: finds each line of the answer, as a run of tokens within one line of the
//! output, after the place where the line before it was found.
//!
//! Taking the earliest place never spoils a later line, so nothing is searched twice except the
//! tokens of a failed attempt.

use std::io;

use memchr::memchr;

use super::mismatch::{Cause, Mismatch};
use super::rules::same_but_for_case;
use super::scan::{self, in_token, is_blank, is_space};
use super::walk::{Pair, first_token};

/// How many bytes failed attempts may cover in all. Repetitive lines take quadratic time.
const MAX_RETRIED: u64 = 1 << 30;
/// Up to this many bytes, tokens are faster one by one than in batches.
const SHORT_LINE: u64 = 128;

enum Attempt {
    Found,
    /// No later start in this line of the output has enough tokens either.
    LineTooShort,
    Differs,
}

pub fn search(pair: &mut Pair) -> io::Result<Option<Mismatch>> {
    let mut retried = 0;
    loop {
        pair.skip_identical(|byte| byte != b'\n')?;
        if pair.answer.skip(is_space)?.is_none() {
            return Ok(None);
        }
        if let Some(mut mismatch) = find_line(pair, &mut retried)? {
            // Streams that are no longer wholly in view cannot be read a second time.
            if pair.answer.can_rewind(0) && pair.output.can_rewind(0) {
                pair.answer.rewind(0);
                pair.output.rewind(0);
                mismatch.whitespace_only = pair.first_unequal_token()?.is_none();
            }
            return Ok(Some(mismatch));
        }
    }
}

/// Passes the answer's next line and the first place where the output has it.
fn find_line(pair: &mut Pair, retried: &mut u64) -> io::Result<Option<Mismatch>> {
    let line = pair.answer.mark();
    let mut wrong_case = None;
    let mismatch = loop {
        if pair.output.skip(is_space)?.is_none() {
            break Some(wrong_case.map_or_else(|| pair.mismatch(Cause::Missing), Ok)?);
        }
        let start = pair.output.mark();
        let attempt = attempt(pair, start)?;
        match attempt {
            Attempt::Found => break None,
            _ if !pair.answer.can_rewind(line) || !pair.output.can_rewind(start) => {
                let short = matches!(attempt, Attempt::LineTooShort);
                break Some(pair.mismatch(if short { Cause::Spacing } else { Cause::Item })?);
            }
            Attempt::LineTooShort => {}
            Attempt::Differs => {
                let (answer, output) = (pair.answer.ahead()?, pair.output.ahead()?);
                let (answer, output) = (first_token(answer), first_token(output));
                if wrong_case.is_none() && same_but_for_case(answer, output) {
                    wrong_case = Some(pair.mismatch(Cause::Item)?);
                }
                *retried += pair.output.offset() - start;
                pair.output.rewind(start);
                pair.output.skip(in_token)?;
            }
        }
        if *retried > MAX_RETRIED {
            return Err(io::Error::other(
                "the lines are too long and repetitive for mode `contains`; use mode `tokens`",
            ));
        }
        pair.answer.rewind(line);
    };
    pair.answer.unmark();
    pair.output.unmark();
    Ok(mismatch)
}

/// Matches the rest of the answer's line against the output, which is at the offset `start`.
fn attempt(pair: &mut Pair, start: u64) -> io::Result<Attempt> {
    let within_line = |left: &[u8], right: &[u8]| !left.iter().chain(right).any(|&b| b == b'\n');
    loop {
        if !pair.pass_token()? {
            return Ok(Attempt::Differs);
        }
        if pair.answer.peek()? != Some(b'\n') {
            let (answer, output) = (pair.answer.ahead()?, pair.output.ahead()?);
            let same = &answer[..scan::common_prefix(answer, output)];
            let same = &same[..memchr(b'\n', same).unwrap_or(same.len())];
            let length = scan::trim_end(same, in_token).len();
            pair.advance(length, length);
            // Looking no further than has matched so far keeps a short attempt cheap.
            let matched = pair.output.offset() - start;
            if matched > SHORT_LINE {
                pair.skip_agreeing_tokens::<true>(
                    usize::try_from(matched).unwrap_or(usize::MAX),
                    within_line,
                )?;
            }
        }
        match (pair.answer.skip(is_blank)?, pair.output.skip(is_blank)?) {
            (None | Some(b'\n'), _) => return Ok(Attempt::Found),
            (_, None | Some(b'\n')) => return Ok(Attempt::LineTooShort),
            _ => {}
        }
    }
}
