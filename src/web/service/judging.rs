//! Has the engine judge one source, and publishes its progress. Submissions share this code with
//! *runs*, which try a program without submitting it. A [`Row`] is the result as pages show it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{io, slice};

use jiff::Timestamp;
use tempfile::TempDir;

use super::{Code, ProgressKey, ProgressRemark, Service, Stage};
use crate::judge::{Job, Unserved};
use crate::model::{
    CaseResult, Disclosure, Event, JobResult, Judgement, Outcome, Problem, Row, Submission,
    Verdict, Workflow,
};
use crate::runner::{EvidenceMode, PreparedProblem};

/// The message of the judge error that a panic becomes.
pub const PANIC_MESSAGE: &str = "Tribunal itself failed; its log has the details";

/// Code in a temporary folder, which is removed when this is dropped.
pub struct WrittenCode<'a> {
    pub folder: TempDir,
    pub submission: Submission,
    /// What results call it.
    name: String,
    /// The language's id, unless the files tell it.
    pub language: Option<&'a str>,
}

impl<'a> WrittenCode<'a> {
    pub fn write(service: &Service, language: &'a str, code: &Code) -> io::Result<Self> {
        let folder = TempDir::with_prefix("tribunal-source-")?;
        let path = code.write(folder.path(), service.language(language))?;
        Ok(Self {
            folder,
            name: path.file_name().unwrap_or_default().display().to_string(),
            submission: Submission::Path(path),
            language: code.stated_language(language),
        })
    }
}

/// Judges `source` on all cases of `problem`, and updates the progress of `key` as cases end.
/// The row always has a verdict, which is a judge error if nothing better is known.
pub fn judge_with_progress(
    service: &Service,
    problem: &PreparedProblem,
    source: &WrittenCode,
    evidence: EvidenceMode,
    key: ProgressKey,
) -> Result<Row, Unserved> {
    let mut job = Job::new(problem, source.submission.clone());
    job.name.clone_from(&source.name);
    job.options.language = source.language.map(str::to_owned);
    job.options.evidence = evidence;

    // The moment at which a case's verdict appears gives away the case's time, which a program can
    // choose from its input. So hidden cases change no progress unless students may see their times.
    let level = service.library.current().student_disclosure(&problem.info.id, Timestamp::now());
    let are_times_public = !service.has_accounts() || level >= Disclosure::Message;

    let observer = |event: Event| match event {
        Event::Started { .. } => service.progress.update(key, |progress| {
            let cases = problem.spec.cases.iter().map(CaseResult::skipped).collect();
            progress.stage = Stage::Running;
            progress.started = Some(Timestamp::now());
            progress.row = Some(row_of_cases(service, problem, cases));
            progress.note = ProgressRemark::None;
        }),
        Event::CaseJudged { case, .. } if !case.sample && !are_times_public => {}
        Event::CaseJudged { case, .. } => service.progress.update(key, |progress| {
            if let Some(row) = &mut progress.row
                && let Outcome::Judged(judgement) = &mut row.result.outcome
                && let Some(shown) =
                    judgement.cases.iter_mut().find(|shown| shown.name == case.name)
            {
                shown.verdict = case.verdict;
            }
        }),
        Event::Preparing { .. } | Event::Planned { .. } | Event::Finished { .. } => {}
    };
    let judge = || service.engine.try_judge(slice::from_ref(&job), &observer).remove(0);

    // A result without a verdict, and a panic, each become a judge error.
    let message = match catch_unwind(AssertUnwindSafe(judge)) {
        // Files without one clear program get CE, so that the user can upload again.
        Ok(Ok(mut result)) if source.language.is_none() && result.verdict().is_none() => {
            let message = result.message().replace(&source.submission.to_string(), &source.name);
            result.outcome = Outcome::without_cases(Verdict::CompileError, message);
            return Ok(Row::new(result, Workflow::Judge));
        }
        Ok(Ok(result)) if result.verdict().is_none() => result.message().to_owned(),
        Ok(result) => return Ok(Row::new(result?, Workflow::Judge)),
        Err(_panic) => PANIC_MESSAGE.to_owned(),
    };
    let mut row = judge_error(service, problem, message);
    row.result.submission = job.name;
    Ok(row)
}

pub fn judge_error(service: &Service, problem: &Problem, message: String) -> Row {
    new_row(service, problem, Outcome::without_cases(Verdict::JudgeError, message))
}

/// Makes a row that only carries cases, so that they reach a student through `StudentView`, as a
/// result does. Its verdict is `SKIP` and it has no score. Neither is ever shown or stored.
pub fn row_of_cases(service: &Service, problem: &Problem, cases: Vec<CaseResult>) -> Row {
    let judgement = Judgement { cases, ..Judgement::new(Verdict::Skipped) };
    new_row(service, problem, Outcome::Judged(judgement))
}

fn new_row(service: &Service, problem: &Problem, outcome: Outcome) -> Row {
    let isolation = service.engine.builder.sandbox.isolation();
    Row::new(JobResult::new(problem, String::new(), isolation, outcome), Workflow::Judge)
}
