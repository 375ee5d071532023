//! Compares the values of function-style problems as JSON, by the type in the signature.
//!
//! Both texts are read side by side as tokens, so no tree is built and nothing recurses. A fault
//! in the output is a [`Difference`]; a fault anywhere in the answer is an error.

mod describe;
mod matching;
mod reader;
#[cfg(test)]
mod tests;
mod unordered;

use std::io::{self, Read};

pub use self::describe::call;
use self::reader::{Reader, Token};
use super::Difference;
use super::compare::Tolerance;
use crate::model::{Comparison, Signature, Type};

/// Compares what a function returned with the answer.
#[derive(Clone, Debug)]
pub struct ValueComparer {
    kind: Type,
    ignore_order: bool,
    ignore_case: bool,
    tolerance: Option<Tolerance>,
}

impl ValueComparer {
    /// Of `settings`, only the tolerances and `ignore_case` apply.
    pub fn new(signature: &Signature, settings: &Comparison) -> Self {
        Self {
            kind: signature.returns,
            ignore_order: signature.ignore_order && signature.returns.depth > 0,
            ignore_case: settings.ignore_case,
            tolerance: Tolerance::of(settings),
        }
    }

    /// The first difference, or `None` if the output is right. An error means that there is no
    /// verdict.
    pub fn compare(&self, answer: impl Read, output: impl Read) -> io::Result<Option<Difference>> {
        let (answer, output) = (read_all(answer)?, read_all(output)?);
        let Some(difference) = self.in_order(&answer, &output) else { return Ok(None) };
        validate(self.kind, &answer).map_err(|fault| {
            let message = format!("the answer is not one JSON {}: {fault}", self.kind);
            io::Error::new(io::ErrorKind::InvalidData, message)
        })?;
        if self.ignore_order && !output.trim_ascii().is_empty() {
            return Ok(unordered::compare(self, &answer, &output));
        }
        Ok(Some(difference))
    }

    fn reader<'a>(&self, text: &'a [u8]) -> Reader<'a> {
        Reader::new(text, self.kind, self.ignore_case)
    }

    fn in_order(&self, answer: &[u8], output: &[u8]) -> Option<Difference> {
        let (mut answer, mut output) = (self.reader(answer), self.reader(output));
        loop {
            match (answer.token(), output.token()) {
                (Ok(Token::End), Ok(Token::End)) => return None,
                (Ok(expected), Ok(got)) if self.same(&expected, &got) => {}
                (Err(_), _) => return Some(Difference::default()),
                (Ok(expected), got) => {
                    return Some(describe::difference(answer, expected, output, got));
                }
            }
        }
    }

    #[inline]
    fn same(&self, expected: &Token<'_>, got: &Token<'_>) -> bool {
        match (expected, got, self.tolerance) {
            (Token::Float(expected), Token::Float(got), Some(tolerance)) => {
                tolerance.allows_doubles(expected.0, got.0)
            }
            _ => expected == got,
        }
    }
}

/// Checks that a case's input has one JSON value per line, one for each parameter, of its type.
pub fn validate_input(signature: &Signature, input: impl Read) -> Result<(), String> {
    let input = read_all(input).map_err(|error| error.to_string())?;
    let input = input.trim_ascii_end();
    let lines = || input.split(|&byte| byte == b'\n').filter(|_| !input.is_empty());
    let (found, wanted) = (lines().count(), signature.params.len());
    if found != wanted {
        return Err(format!(
            "it has {}, but {signature} needs {wanted}: one JSON value per parameter, each on \
             one line",
            describe::counted(found, "line")
        ));
    }
    for (number, (line, param)) in (1..).zip(lines().zip(&signature.params)) {
        validate(param.kind, line).map_err(|fault| {
            format!("line {number}, for `{}: {}`: {fault}", param.name, param.kind)
        })?;
    }
    Ok(())
}

/// Checks that a case's answer is one JSON value of the return type.
pub fn validate_answer(signature: &Signature, answer: impl Read) -> Result<(), String> {
    let answer = read_all(answer).map_err(|error| error.to_string())?;
    validate(signature.returns, &answer)
        .map_err(|fault| format!("{} returns {}: {fault}", signature.name, signature.returns))
}

fn validate(kind: Type, text: &[u8]) -> Result<(), String> {
    let mut reader = Reader::new(text, kind, false);
    reader.finish().map(drop).map_err(|fault| describe::fault(&reader, fault))
}

fn read_all(mut source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    Ok(bytes)
}
