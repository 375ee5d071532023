//! The entry points for function-style problems: comparing a returned JSON value with the answer,
//! and checking that case files fit the function's signature.
//!
//! A malformed output is the submission's mistake, and gives a [`Difference`]. A malformed answer
//! is the problem's mistake, and gives an error whatever the output is.

use std::io::{self, Read};

use super::reader::Reader;
use super::token::Token;
use super::{describe, unordered};
use crate::check::Difference;
use crate::check::tolerance::Tolerance;
use crate::model::{Comparison, Signature, ValueType};

/// Compares what a function returned with the answer.
#[derive(Clone, Debug)]
pub struct ValueComparer {
    return_type: ValueType,
    /// Whether the elements of the outermost array may come in any order.
    ignore_order: bool,
    ignore_case: bool,
    /// The tolerance for floats. Integers are always compared exactly.
    tolerance: Option<Tolerance>,
}

impl ValueComparer {
    /// Creates a comparer. It uses only the tolerances and `ignore_case` from `settings`.
    pub fn new(signature: &Signature, settings: &Comparison) -> Self {
        Self {
            return_type: signature.returns,
            ignore_order: signature.ignore_order && signature.returns.depth > 0,
            ignore_case: settings.ignore_case,
            tolerance: Tolerance::from_settings(settings),
        }
    }

    /// Returns the first difference, or `None` if the output is right. An error means that there is
    /// no verdict.
    pub fn compare(&self, answer: impl Read, output: impl Read) -> io::Result<Option<Difference>> {
        self.compare_texts(&read_all(answer)?, &read_all(output)?)
    }

    fn compare_texts(&self, answer: &[u8], output: &[u8]) -> io::Result<Option<Difference>> {
        // Comparing in order is cheap, so it comes first even if any order is allowed.
        let mut answer_reader = self.reader(answer);
        let mut output_reader = self.reader(output);
        // The loop ends at the first two tokens that differ, or at an error on either side.
        let (expected, actual) = loop {
            match (answer_reader.next_token(), output_reader.next_token()) {
                (Ok(Token::End), Ok(Token::End)) => return Ok(None),
                (Ok(expected), Ok(actual)) if expected.accepts(&actual, self.tolerance) => {}
                unequal => break unequal,
            }
        };

        if let Err(error) = validate(self.return_type, answer) {
            let message = format!("the answer is not one JSON {}: {error}", self.return_type);
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        if self.ignore_order && !output.trim_ascii().is_empty() {
            let answer = self.reader(answer);
            return Ok(unordered::compare(answer, self.reader(output), self.tolerance));
        }
        let expected = expected.expect("the answer is valid");
        Ok(Some(describe::difference(answer_reader, expected, output_reader, actual)))
    }

    fn reader<'a>(&self, text: &'a [u8]) -> Reader<'a> {
        Reader::new(text, self.return_type, self.ignore_case)
    }
}

/// Checks that a case's input has one line for each parameter, with a JSON value of its type.
pub fn validate_input(signature: &Signature, input: impl Read) -> Result<(), String> {
    let input = read_all(input).map_err(|error| error.to_string())?;
    let input = input.trim_ascii_end();
    let lines = input.split(|&byte| byte == b'\n');

    let line_count = if input.is_empty() { 0 } else { lines.clone().count() };
    let param_count = signature.params.len();
    if line_count != param_count {
        return Err(format!(
            "it has {}, but {signature} needs {param_count}: one JSON value per parameter, each \
             on one line",
            describe::counted(line_count, "line")
        ));
    }

    for (number, (line, param)) in (1..).zip(lines.zip(&signature.params)) {
        validate(param.kind, line).map_err(|error| {
            format!("line {number}, for `{}: {}`: {error}", param.name, param.kind)
        })?;
    }
    Ok(())
}

/// Checks that a case's answer is one JSON value of the return type.
pub fn validate_answer(signature: &Signature, answer: impl Read) -> Result<(), String> {
    let answer = read_all(answer).map_err(|error| error.to_string())?;
    validate(signature.returns, &answer)
        .map_err(|error| format!("{} returns {}: {error}", signature.name, signature.returns))
}

/// Checks that a text is one JSON value of a type, and describes the mistake if it is not.
fn validate(value_type: ValueType, text: &[u8]) -> Result<(), String> {
    let mut reader = Reader::new(text, value_type, /* ignore_case */ false);
    match reader.read_to_end() {
        Ok(_) => Ok(()),
        Err(error) => Err(describe::read_error(&reader, error)),
    }
}

fn read_all(mut source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    Ok(bytes)
}
