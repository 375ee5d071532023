//! Checks the cases that problem.toml declares against their pins, so that a case never changes
//! without its setter's consent.
//!
//! A pin is the start of the hashes of a case's input and answer. It is written in problem.toml, so
//! the way in which it is computed must never change.

use std::fs::File;
use std::io;
use std::path::Path;

use super::error::PrepareError;
use crate::model::{Case, Declaration, InputSource, Pin, Problem};
use crate::runner::file_error;
use crate::text::shell_word;

/// An error lists at most this many changed cases.
const MAX_LISTED: usize = 10;

/// Returns the pin of a case that has been made. A missing answer counts as an empty one.
pub fn pin_of(case: &Case) -> io::Result<Pin> {
    let answer = if case.answer.exists() { hash_file(&case.answer)? } else { blake3::hash(b"") };
    Ok(Pin { input: short_hash(hash_file(&case.input)?), answer: short_hash(answer) })
}

fn hash_file(path: &Path) -> io::Result<blake3::Hash> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize())
}

pub fn short_hash(hash: blake3::Hash) -> u64 {
    u64::from_be_bytes(*hash.as_bytes().first_chunk().expect("a hash has 32 bytes"))
}

/// Describes how a declared case has changed, if its recorded pin differs from `current`, which is
/// the pin of its files as they are now.
pub fn describe_drift(declaration: &Declaration, current: Pin) -> Option<String> {
    let pinned = declaration.pin.filter(|&pin| pin != current)?;
    let (file, cause) = match declaration.source {
        _ if pinned.input == current.input => ("answer", "the reference gives another"),
        InputSource::Shape { .. } => {
            ("input", "its table, the shape or the validator gives another")
        }
        InputSource::Program(_) => {
            ("input", "its table, the generator or the validator gives another")
        }
    };
    Some(format!("the {file} of case {} has changed: {cause}", declaration.case))
}

/// Fails if any declared case differs from its pin.
pub fn check(problem: &Problem) -> Result<(), PrepareError> {
    let mut changes = Vec::new();
    for (declaration, index) in problem.declared().filter(|(declared, _)| declared.pin.is_some()) {
        let case = &problem.spec.cases[index];
        let current = pin_of(case).map_err(file_error(&case.input))?;
        if let Some(change) = describe_drift(declaration, current) {
            changes.push(change);
        }
    }
    if changes.is_empty() {
        return Ok(());
    }
    if changes.len() > MAX_LISTED {
        let unlisted = changes.split_off(MAX_LISTED);
        changes.push(format!("and {} more", unlisted.len()));
    }
    Err(PrepareError::Drift {
        changes: changes.join("\n  "),
        problem: shell_word(&problem.info.path.to_string_lossy()),
    })
}
