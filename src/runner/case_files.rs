//! Opens a case's input and answer in the form that programs and checkers get them.
//!
//! `text::open_case` tidies how a file was saved, such as its line endings, unless every byte
//! counts in the comparison.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{RunError, file_error};
use crate::language::Program;
use crate::model::{Case, JudgeSpec};
use crate::sandbox::{Contents, sealed_file};
use crate::text::open_case;

/// The input of one run: the case's own, or the one that the checker of a multi-pass problem made
/// for a later pass.
pub struct CaseInput<'a> {
    pub(super) case: &'a Case,
    /// A copy in memory, which gives a program no way back to the problem's folder.
    pub(super) file: File,
    /// The program that is judged on this input, for a checker that may read its files.
    pub(super) submission: Option<&'a Program<'a>>,
}

impl<'a> CaseInput<'a> {
    /// Reads the case's own input.
    pub fn of(spec: &JudgeSpec, case: &'a Case) -> Result<Self, RunError> {
        Self::new(case, open_case_file(spec, &case.input)?)
    }

    pub(super) fn new(case: &'a Case, contents: impl Read) -> Result<Self, RunError> {
        let file = sealed_file(contents).map_err(file_error(&case.input))?;
        Ok(Self { case, file, submission: None })
    }

    pub fn given_to(self, submission: &'a Program<'a>) -> Self {
        Self { submission: Some(submission), ..self }
    }

    /// Returns the input as the contents of a file in a working folder.
    pub(super) fn contents(&self) -> Result<Contents<'static>, RunError> {
        self.file.try_clone().map(Contents::File).map_err(file_error(&self.case.input))
    }
}

/// Opens an input or an answer under the problem's comparison.
pub fn open_case_file(spec: &JudgeSpec, path: &Path) -> Result<impl Read + use<>, RunError> {
    open_case(path, spec.check.comparison.reads_raw()).map_err(file_error(path))
}

/// Reads up to `max_bytes` of a case's answer, and one byte more if it goes on. A missing answer is empty.
pub fn start_of_answer(
    spec: &JudgeSpec,
    case: &Case,
    max_bytes: usize,
) -> Result<Vec<u8>, RunError> {
    let mut start = Vec::new();
    if case.answer.exists() {
        let mut file = open_case_file(spec, &case.answer)?.take(max_bytes as u64 + 1);
        file.read_to_end(&mut start).map_err(file_error(&case.answer))?;
    }
    Ok(start)
}

/// Opens a case's answer under the case's own comparison. If answers are optional, a missing one
/// reads as empty.
pub(super) fn open_answer(spec: &JudgeSpec, case: &Case) -> Result<Box<dyn Read>, RunError> {
    let comparison = case.comparison.as_ref().unwrap_or(&spec.check.comparison);
    match open_case(&case.answer, comparison.reads_raw()) {
        Ok(answer) => Ok(answer),
        Err(error) if error.kind() == io::ErrorKind::NotFound && spec.check.answers_optional => {
            Ok(Box::new(io::empty()))
        }
        Err(error) => Err(file_error(&case.answer)(error)),
    }
}
