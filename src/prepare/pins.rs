//! Holds declared cases to their pins, so that a case never changes without its author's word.

use std::fs::File;
use std::io;
use std::path::Path;

use super::fault::Fault;
use crate::exam::unusable;
use crate::model::{Case, Declaration, Maker, Pin, Problem};
use crate::text::shell_word;

const MOST_LISTED: usize = 10;

/// The pin of a case that is made. An absent answer counts as an empty one.
pub fn pin_of(case: &Case) -> io::Result<Pin> {
    let start = |hash: blake3::Hash| {
        hash.as_bytes().first_chunk().copied().map(u64::from_be_bytes).unwrap_or_default()
    };
    let hash = |path: &Path| -> io::Result<_> {
        Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize())
    };
    let answer = if case.answer.exists() { hash(&case.answer)? } else { blake3::hash(b"") };
    Ok(Pin { input: start(hash(&case.input)?), answer: start(answer) })
}

/// A sentence on how the case differs from its pin, if it has one and does.
pub fn drift(declaration: &Declaration, now: Pin) -> Option<String> {
    let (pin, name) = (declaration.pin.filter(|pin| *pin != now)?, &declaration.case);
    let (file, cause) = match declaration.maker {
        _ if pin.input == now.input => ("answer", "the reference gives another"),
        Maker::Shape { .. } => ("input", "its table, the shape or the validator gives another"),
        Maker::Program(_) => ("input", "its table, the generator or the validator gives another"),
    };
    Some(format!("the {file} of case {name} has changed: {cause}"))
}

pub(super) fn check(problem: &Problem) -> Result<(), Fault> {
    let mut lines = Vec::new();
    for (declaration, at) in problem.declared().filter(|(declared, _)| declared.pin.is_some()) {
        let case = &problem.cases[at];
        lines.extend(drift(declaration, pin_of(case).map_err(unusable(&case.input))?));
    }
    if lines.is_empty() {
        return Ok(());
    }
    if let more @ 1.. = lines.len().saturating_sub(MOST_LISTED) {
        lines.splice(MOST_LISTED.., [format!("and {more} more")]);
    }
    Err(Fault::Drift(lines.join("\n  "), shell_word(&problem.path.to_string_lossy())))
}
