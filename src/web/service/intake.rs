//! Takes in a program as a submission, or as a *run* that only tries the program, from a page and
//! from the API alike.
//!
//! Everything that can be refused is refused here, before anything is stored or queued.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use jiff::SignedDuration;

use super::limits::{
    MAX_INPUT_BYTES, MAX_SOURCE_BYTES, MAX_WAITING_RUNS, MAX_WAITING_SUBMISSIONS,
    SUBMISSIONS_PER_DAY,
};
use super::queue::LaneId;
use super::{
    Code, Filter, ProgressKey, RunInput, RunRequest, ServedProblem, ServiceError, ServiceResult,
    SubmittedCode, Task, Viewer,
};
use crate::check::values::validate_input;
use crate::model::Problem;

/// Stores and queues a submission, and returns its id. The submission is on disk by then.
pub fn submit(viewer: &Viewer, mut program: SubmittedCode) -> ServiceResult<i64> {
    let service = &viewer.service;
    let account = viewer.account()?.id;
    check_program(viewer, &mut program)?;

    let lane = LaneId::Submissions(account);
    if !viewer.is_staff() {
        check_rate(viewer, lane, MAX_WAITING_SUBMISSIONS, "submissions")?;
        let since = Some(viewer.now - SignedDuration::from_hours(24));
        let recent = Filter { account: Some(account), since, ..Filter::default() };
        if service.store.count(recent)? >= SUBMISSIONS_PER_DAY {
            let reason = format!("The limit is {SUBMISSIONS_PER_DAY} submissions in 24 hours.");
            return Err(ServiceError::TooFrequent { reason, wait_seconds: 3600 });
        }
    }

    let SubmittedCode { problem, language, code } = &program;
    let id = service.store.add_submission(account, problem, language, code, viewer.now)?;
    service.enqueue(lane, Task::Submission(id));
    Ok(id)
}

/// Queues a run, and returns its id.
pub fn start_run(
    viewer: &Viewer,
    mut program: SubmittedCode,
    mut input: RunInput,
) -> ServiceResult<i64> {
    let service = &viewer.service;
    let account = viewer.account()?.id;
    let problem = check_program(viewer, &mut program)?.clone();
    if let RunInput::Own(text) = &mut input
        && let Some(signature) = &problem.spec.build.function
        && let Some(arguments) = arguments_of_call(text, &signature.name)
    {
        *text = arguments;
    }
    check_input(viewer, &problem, &input)?;
    let lane = LaneId::Runs(account);
    check_rate(viewer, lane, MAX_WAITING_RUNS, "runs")?;

    let id = service.next_run_id.fetch_add(1, Ordering::Relaxed);
    let key = ProgressKey::Run { id, account };
    service.progress.forget_old_runs(account);
    // This makes the run's entry, so that it can be watched while it waits.
    service
        .progress
        .update(key, |progress| progress.is_search = matches!(input, RunInput::Search(_)));

    let request = RunRequest {
        key,
        problem,
        may_use_reference: viewer.may_use_reference(&program.problem),
        is_for_staff: viewer.is_staff(),
        program,
        input,
    };
    service.enqueue(lane, Task::Run(request.into()));
    Ok(id)
}

/// Checks the program and returns its problem. A user may also give the language by its name or its
/// extension, so this replaces it by the language's id.
fn check_program<'a>(
    viewer: &'a Viewer,
    program: &mut SubmittedCode,
) -> ServiceResult<&'a Arc<ServedProblem>> {
    let problem = viewer.problem(&program.problem)?;
    let usable_ids = viewer.service.language_ids_for(problem);
    match viewer.service.language(&program.language) {
        Some(language) if usable_ids.contains(&language.id) => {
            program.language = language.id.clone()
        }
        _ => {
            let choices = usable_ids.join(", ");
            let message = format!("That language cannot be used here. Choose from: {choices}.");
            return Err(ServiceError::Invalid(message));
        }
    }
    if let Code::Source(source) = &program.code {
        if source.len() > MAX_SOURCE_BYTES {
            return Err(ServiceError::TooLarge { what: "source", max_bytes: MAX_SOURCE_BYTES });
        }
        if source.trim().is_empty() {
            return Err(ServiceError::Invalid("The source is empty.".into()));
        }
    }
    Ok(problem)
}

/// Turns a call such as `solution([1, 2], 3)`, which is how results show an input, into a line for each
/// argument.
fn arguments_of_call(text: &str, function: &str) -> Option<String> {
    let list =
        text.trim().strip_prefix(function)?.trim_start().strip_prefix('(')?.strip_suffix(')')?;
    let arguments: Vec<serde_json::Value> = serde_json::from_str(&format!("[{list}]")).ok()?;
    Some(arguments.iter().map(|argument| format!("{argument}\n")).collect())
}

fn check_input(viewer: &Viewer, problem: &Problem, input: &RunInput) -> ServiceResult<()> {
    match input {
        RunInput::Search(_) if !viewer.may_search(&problem.info.id) => {
            Err(ServiceError::Forbidden(
                "This problem offers no search for a failing input now.".into(),
            ))
        }
        RunInput::Own(_) if problem.spec.build.suite.is_some() => Err(ServiceError::Invalid(
            "This problem is judged by unit tests, and takes no input.".into(),
        )),
        RunInput::Samples if problem.spec.samples().next().is_none() => Err(ServiceError::Invalid(
            "This problem has no samples. Give an input of your own.".into(),
        )),
        RunInput::Own(text) if text.len() > MAX_INPUT_BYTES => {
            Err(ServiceError::TooLarge { what: "input", max_bytes: MAX_INPUT_BYTES })
        }
        // A function cannot even be called with arguments that do not fit its signature.
        RunInput::Own(text) if let Some(signature) = &problem.spec.build.function => {
            validate_input(signature, text.as_bytes()).map_err(|error| {
                ServiceError::Invalid(format!("Your input is not valid for this problem: {error}."))
            })
        }
        _ => Ok(()),
    }
}

/// Fails if the queue's `lane` already holds `max_waiting` tasks, or if a student has used up this
/// minute's allowance. `what` names the lane's tasks in the message.
fn check_rate(viewer: &Viewer, lane: LaneId, max_waiting: usize, what: &str) -> ServiceResult<()> {
    if viewer.service.queue.len(lane) >= max_waiting {
        let reason = format!("You have {max_waiting} {what} waiting, which is the limit.");
        return Err(ServiceError::TooFrequent { reason, wait_seconds: 5 });
    }
    if viewer.is_staff() {
        return Ok(());
    }
    viewer.service.program_rate.count(viewer.account()?.id, Instant::now())
}
