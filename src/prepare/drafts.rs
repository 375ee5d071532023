//! Makes the answers that `tribunal generate` saves in a problem's own folder, by running a
//! solution that is known to be right (the model solution).
//!
//! An answer is drafted first and saved in a second step, so that the caller can show what would
//! change and ask before any answer is replaced.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::{NamedTempFile, TempPath};

use crate::check::Difference;
use crate::check::protocol::FeedbackFiles;
use crate::model::{Case, Failure, Verdict};
use crate::runner::{CaseInput, CaseRunner, ProblemTools, RunError, file_error, open_case_file};
use crate::sandbox::Spool;

/// The model solution's output on one case, and how it compares with the present answer.
#[derive(Debug)]
pub struct Draft<'a> {
    pub case: &'a Case,
    pub kind: DraftKind,
    /// A new or changed answer waits on disk, so that many large answers need no memory.
    output: Option<TempPath>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum DraftKind {
    /// The case has no answer yet. `empty` says that the solution printed nothing.
    New { empty: bool },
    /// The solution's output is accepted against the present answer.
    Same,
    /// The solution's output is rejected against the present answer, with this difference.
    Changed(Difference),
    /// The solution failed. The string is an excerpt of its error output.
    Failed(Failure, String),
}

/// Runs the model solution on a case, and compares its output with the answer that the case has.
pub fn draft_answer<'a>(runner: &CaseRunner<'_>, case: &'a Case) -> Result<Draft<'a>, RunError> {
    let mut feedback = FeedbackFiles::new();
    let run = runner.solve(case, &mut feedback)?;
    let failed = |failure| DraftKind::Failed(failure, runner.program.stderr_excerpt(&run.stderr));
    let kind = if let Some(failure) = run.failure {
        failed(failure)
    } else if runner.tools.spec.is_interactive() && run.output.is_blank() {
        // The interactor has judged the solution, and left no result to keep.
        DraftKind::Same
    } else if !case.answer.exists() {
        DraftKind::New { empty: run.output.is_blank() }
    } else {
        match answer_mismatch(runner.tools, case, &run.output, &feedback)? {
            None => DraftKind::Same,
            Some(_) if run.output.is_blank() => failed(Failure::new(
                Verdict::WrongAnswer,
                "the solution printed nothing; delete the answer to have it made empty",
            )),
            Some(difference) => DraftKind::Changed(difference),
        }
    };
    let output = match kind {
        DraftKind::New { .. } | DraftKind::Changed(_) => Some(to_temporary_file(&run.output)?),
        DraftKind::Same | DraftKind::Failed(..) => None,
    };
    Ok(Draft { case, kind, output })
}

/// Says what is wrong with a case's answer, given an `output` that is known to be right.
fn answer_mismatch(
    tools: &ProblemTools<'_>,
    case: &Case,
    output: &Spool,
    feedback: &FeedbackFiles,
) -> Result<Option<Difference>, RunError> {
    // Checks an output, and returns the difference if the output is rejected.
    let rejection = |case: &Case, output: &Spool| {
        let input = CaseInput::of(tools.spec, case)?;
        let check = tools.check(&input, output, &mut feedback.clone())?;
        Ok((!check.accepted).then_some(check.difference))
    };
    // A rejection or an error here may be the answer's fault, or else the checker's.
    let suspicion = match rejection(case, output) {
        // A checker that reads the answer first fails if the answer is wrong.
        Err(error @ RunError::Checker(..)) => Err(error),
        // A checker that never reads the answer would not notice a wrong one, but students see a
        // sample's answer. So a sample's answer is checked as if it were an output.
        Ok(None) if case.sample && tools.spec.check.checker.is_some() => {
            let mut answer = Spool::default();
            io::copy(&mut open_case_file(tools.spec, &case.answer)?, &mut answer)
                .map_err(file_error(&case.answer))?;
            rejection(case, &answer)
        }
        settled => return settled,
    };
    if let Ok(None) = suspicion {
        return Ok(None);
    }

    // The answer is to blame only if the check passes with the output as the answer.
    let replacement = to_temporary_file(output)?;
    let replaced_case = Case { answer: replacement.to_path_buf(), ..case.clone() };
    let is_to_blame = matches!(rejection(&replaced_case, output), Ok(None));
    match suspicion {
        Ok(difference) if is_to_blame => Ok(difference),
        Ok(_) => Ok(None),
        Err(error) if is_to_blame => {
            Ok(Some(Difference { message: error.to_string(), ..Difference::default() }))
        }
        Err(error) => Err(error),
    }
}

fn to_temporary_file(output: &Spool) -> Result<TempPath, RunError> {
    let write = || {
        let mut file = NamedTempFile::with_prefix("tribunal-answer-")?;
        io::copy(&mut output.reader(), &mut file)?;
        Ok(file.into_temp_path())
    };
    write().map_err(file_error(&std::env::temp_dir()))
}

impl Draft<'_> {
    /// Puts a new or changed answer in place, whole or not at all.
    pub fn save(&self) -> io::Result<()> {
        let Some(output) = &self.output else { return Ok(()) };
        let replace = matches!(self.kind, DraftKind::Changed(_));
        copy_whole(output, &self.case.answer, replace)
    }
}

/// Copies a file whole or not at all. It is an error if `to` exists, unless `replace` is set. A
/// file that is replaced keeps its permissions, and a link to it stays a link.
pub fn copy_whole(from: &Path, to: &Path, replace: bool) -> io::Result<()> {
    let to = to.canonicalize().unwrap_or_else(|_| to.to_owned());
    let folder = Path::new(".").join(to.parent().unwrap_or(Path::new("")));
    fs::create_dir_all(&folder)?;
    let permissions = to.metadata().map_or(Permissions::from_mode(0o666), |old| old.permissions());
    let mut file = tempfile::Builder::new().permissions(permissions).tempfile_in(folder)?;
    io::copy(&mut File::open(from)?, &mut file)?;
    if replace {
        file.persist(&to)?;
    } else {
        file.persist_noclobber(&to)?;
    }
    Ok(())
}
