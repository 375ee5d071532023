//! Refuses an ICPC package whose case files would fail right submissions.
//!
//! The format has inputs and answers used byte for byte, so nothing here can be mended in passing.

use std::path::Path;

use crate::model::JudgeSpec;
use crate::problem::{LoadError, Notes, Result, read_start};

/// The byte-order marks of UTF-8 and of both kinds of UTF-16.
const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];

/// Checks the files of every judged case. `data` is the folder that an error names.
pub fn check(spec: &JudgeSpec, data: &Path, notes: &mut Notes) -> Result<()> {
    let limit = spec.run.limits.output;
    let mut errors = Vec::new();
    for case in &spec.cases {
        for path in [&case.input, &case.answer] {
            if has_byte_order_mark(path) {
                errors.push(format!(
                    "{} starts with a byte-order mark, which the format forbids; save it as UTF-8 \
                     without one",
                    path.display()
                ));
            }
        }

        let is_too_large = case.answer.metadata().is_ok_and(|answer| answer.len() > limit.0);
        if is_too_large && !spec.check.answers_optional {
            let text = format!(
                "is larger than the output limit of {limit}; raise `limits.output` in problem.yaml"
            );
            // A checker's answer need not be an output, so only the setter can tell.
            if spec.check.checker.is_some() {
                notes.warn(&case.answer, text + " if a right output is as large");
            } else {
                errors.push(format!("{} {text}", case.answer.display()));
            }
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(LoadError::BrokenCases(data.to_owned(), errors)) }
}

/// A file that cannot be read has no mark. Judging reports it.
fn has_byte_order_mark(path: &Path) -> bool {
    read_start(path, 3)
        .is_ok_and(|start| BYTE_ORDER_MARKS.iter().any(|mark| start.starts_with(mark)))
}
