//! Gives out the whole input of a case that a submission has failed, of which its result has only an
//! excerpt.

use std::io::Read;

use super::{ServiceError, ServiceResult, Viewer};
use crate::model::{Case, Disclosure, Row};
use crate::runner::open_case_file;

/// The input is read into memory, so a larger one is not offered.
const MAX_BYTES: u64 = 32 << 20;

pub struct FailingInput<'a> {
    pub case: &'a Case,
    pub size: u64,
}

/// Finds the first failed case whose input the viewer may see. `row` is what they may see of the result.
pub fn find<'a>(viewer: &'a Viewer, row: &Row) -> Option<FailingInput<'a>> {
    let failed = row.cases().iter().find(|case| {
        case.verdict.is_failure() && case.evidence.as_ref().is_some_and(|it| !it.input.is_empty())
    })?;
    let problem = viewer.problem(&row.problem).ok()?;
    let case = problem.spec.input_cases().find(|case| case.name == failed.name)?;
    // The case may have been hidden since it was judged.
    let level = viewer.problem_set.student_disclosure(&row.problem, viewer.now);
    let is_visible = case.sample || viewer.is_staff() || level >= Disclosure::Input;
    let size = case.input.metadata().ok()?.len();
    (is_visible && size <= MAX_BYTES).then_some(FailingInput { case, size })
}

pub fn read(viewer: &Viewer, submission_id: i64) -> ServiceResult<Vec<u8>> {
    let (submission, visible) = viewer.watch_submission(submission_id)?;
    let found = visible.progress.result().and_then(|row| find(viewer, row));
    let case = found.ok_or(ServiceError::NotFound("input"))?.case;
    let spec = &viewer.problem(&submission.problem)?.spec;
    let mut bytes = Vec::new();
    open_case_file(spec, &case.input).map_err(std::io::Error::other)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}
