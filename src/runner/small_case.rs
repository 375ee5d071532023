//! [`SmallCase`] holds a case's input and answer in memory, so that they can be examined, or changed
//! for another run. A larger case gets neither.

use std::fs;
use std::io::Read;

use tempfile::TempDir;

use super::case_files::open_answer;
use super::{RunError, file_error, open_case_file};
use crate::model::{Case, JudgeSpec};

const MAX_BYTES: usize = 256 << 10;

/// A case's files, as programs and checkers get them.
pub struct SmallCase {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
}

impl SmallCase {
    /// Returns `None` if a file is too large or cannot be read.
    pub fn read(spec: &JudgeSpec, case: &Case) -> Option<Self> {
        Some(Self {
            input: Self::read_small(open_case_file(spec, &case.input).ok()?)?,
            answer: Self::read_small(open_answer(spec, case).ok()?)?,
        })
    }

    /// Reads a whole stream, unless it is too large.
    pub fn read_small(stream: impl Read) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        stream.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).ok()?;
        (bytes.len() <= MAX_BYTES).then_some(bytes)
    }

    /// Returns `case` with these files in place of its own. They last as long as the folder.
    pub fn in_place_of(&self, case: &Case) -> Result<(Case, TempDir), RunError> {
        let folder = TempDir::new().map_err(file_error(&case.input))?;
        let input = folder.path().join("input");
        let answer = folder.path().join("answer");
        fs::write(&input, &self.input).map_err(file_error(&input))?;
        if case.answer.exists() {
            fs::write(&answer, &self.answer).map_err(file_error(&answer))?;
        }
        Ok((Case { input, answer, ..case.clone() }, folder))
    }
}
