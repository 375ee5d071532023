//! Performs a run: a try of a program on the samples, on the user's own input, or on generated
//! inputs in search of one that fails.
//!
//! A run touches no hidden case. Its result goes to the progress tracker, and is never stored.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tracing::warn;

use super::judging::{PANIC_MESSAGE, WrittenCode, judge_error, judge_with_progress, row_of_cases};
use super::limits::MAX_INPUT_BYTES;
use super::own_input::prepare_case;
use super::{ProgressRemark, RunInput, RunRequest, Service, Stage};
use crate::language::BuildRequest;
use crate::model::Row;
use crate::report::search_summary;
use crate::runner::{EvidenceMode, PreparedProblem};
use crate::stress::{SearchOptions, StressProblem, Threading};

const SEARCH_TIME: Duration = Duration::from_secs(5);

/// Performs the run, and marks it as done whatever goes wrong.
pub fn perform_run(service: &Service, request: &RunRequest) {
    let failure = |message| (judge_error(service, &request.problem, message), ProgressRemark::None);
    let (row, note) = match catch_unwind(AssertUnwindSafe(|| run(service, request))) {
        Ok(Ok(result)) => result,
        Ok(Err(error)) => failure(format!("cannot write a temporary file: {error}")),
        Err(_panic) => failure(PANIC_MESSAGE.to_owned()),
    };
    service.progress.update(request.key, |progress| {
        progress.stage = Stage::Done;
        progress.row = Some(row);
        progress.note = note;
    });
}

fn run(service: &Service, request: &RunRequest) -> io::Result<(Row, ProgressRemark)> {
    let source = WrittenCode::write(service, &request.program.language, &request.program.code)?;
    let whole = request.problem.for_run(&service.engine.builder.sandbox);
    let spec = &whole.spec;
    let mut evidence = EvidenceMode::Streams;
    let mut note = ProgressRemark::None;

    let problem = match &request.input {
        &RunInput::Search(submission) => {
            return Ok(search(service, request, &whole, &source, submission));
        }
        RunInput::Samples => whole.with_samples(spec.samples().cloned().collect()),
        RunInput::Own(typed) => {
            let folder = source.folder.path();
            let case = spec.new_sample("your input", folder.join("input"), folder.join("answer"));
            let problem = whole.with_samples(vec![case]);
            if let Some(reason) = prepare_case(service, request, &problem, typed)? {
                evidence = EvidenceMode::StreamsUnchecked;
                note = ProgressRemark::Unchecked(reason);
            }
            problem
        }
    };

    Ok(match judge_with_progress(service, &problem, &source, evidence, request.key) {
        Ok(row) => (row, note),
        Err(unserved) => {
            (judge_error(service, &problem, unserved.to_string()), ProgressRemark::NoWorker)
        }
    })
}

/// Looks for an input on which the program fails. If there is one, it is the row's only case.
fn search(
    service: &Service,
    request: &RunRequest,
    problem: &PreparedProblem,
    source: &WrittenCode,
    submission: i64,
) -> (Row, ProgressRemark) {
    service.progress.update(request.key, |progress| progress.stage = Stage::Running);
    let engine = &service.engine;

    let built = engine.in_turn(|| {
        let avoids_hidden_cases = service.has_accounts();
        let against = None;
        let stress_problem = StressProblem::new(engine, problem, against, avoids_hidden_cases)?;
        let mut build = BuildRequest::for_problem(&source.submission, problem);
        build.language = source.language;
        Ok((stress_problem, engine.builder.build(build).program?))
    });
    // The seed is the time, so that asking again tries other inputs.
    let seed = Timestamp::now().as_millisecond().unsigned_abs();
    let options = SearchOptions {
        seed,
        time: SEARCH_TIME,
        threading: Threading::Scheduled,
        tries_cases: !service.has_accounts(),
    };

    match built.and_then(|(stress_problem, program)| stress_problem.search(program, options)) {
        Ok(search) => {
            let input = search.counterexample.as_ref().map(|found| found.input.as_slice());
            let note = ProgressRemark::Searched {
                summary: search_summary(&search),
                submission,
                input: input.filter(|input| input.len() <= MAX_INPUT_BYTES).map(Arc::from),
            };
            let cases = Vec::from_iter(search.counterexample.map(|found| found.result));
            (row_of_cases(service, problem, cases), note)
        }
        Err(error) => {
            warn!("a search for a failing input of {} failed: {error}", problem.info.id);
            (judge_error(service, problem, error.to_string()), ProgressRemark::None)
        }
    }
}
