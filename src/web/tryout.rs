//! A run on the samples, on the learner's own input, or in search of one that fails. It touches no
//! hidden case and is not stored.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use super::app::App;
use super::failure::{PANICKED, failed};
use super::library::Offered;
use super::own_input::validated;
use super::progress::{Note, Stage, Subject};
use crate::judge::Job;
use crate::language::BuildRequest;
use crate::model::{Case, Problem, Row, Submission};
use crate::prepare::{DraftKind, draft_answer};
use crate::report::effort;
use crate::runner::{CaseRunner, EvidenceMode, PreparedProblem, ProblemTools};
use crate::stress::{Pace, Plan, Target};

pub struct Tryout {
    pub subject: Subject,
    pub offered: Arc<Offered>,
    pub language: String,
    pub source: String,
    pub input: Input,
    /// False in a contest, where the reference must not answer questions.
    pub may_ask_reference: bool,
    pub is_staff: bool,
}

pub enum Input {
    Samples,
    Own(String),
    /// Generated ones, until one fails.
    Search,
}

const SEARCH_TIME: Duration = Duration::from_secs(5);

pub fn perform(app: &App, tryout: &Tryout) {
    let failure =
        |message| (failed(app.blank(&tryout.offered.problem, "", Vec::new()), message), Note::None);
    let (row, note) = match catch_unwind(AssertUnwindSafe(|| attempt(app, tryout))) {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(error)) => failure(format!("cannot write a temporary file: {error}")),
        Err(_) => failure(PANICKED.to_owned()),
    };
    app.board.post(tryout.subject, |progress| {
        (progress.stage, progress.row, progress.note) = (Stage::Done, Some(row), note);
    });
}

fn attempt(app: &App, tryout: &Tryout) -> io::Result<(Row, Note)> {
    let (folder, source) = app.stage(&tryout.language, &tryout.source)?;
    let whole = &tryout.offered.problem;
    let cases = match &tryout.input {
        Input::Search => return Ok(search(app, tryout, source)),
        Input::Own(input) => vec![own_case(whole, folder.path(), input)?],
        Input::Samples => whole.spec.cases.iter().filter(|case| case.sample).cloned().collect(),
    };
    let problem = whole.with_samples(cases);
    let unchecked = match &tryout.input {
        Input::Own(_) if !tryout.may_ask_reference => {
            Some("The reference gives no answers during a contest.".to_owned())
        }
        Input::Own(typed) => app.engine.in_turn(|| prepare(app, tryout, &problem, typed))?.err(),
        _ => None,
    };
    let mut job = Job::new(&problem, Submission::Path(source));
    job.options.language = Some(tryout.language.clone());
    job.options.evidence =
        if unchecked.is_some() { EvidenceMode::StreamsUnchecked } else { EvidenceMode::Streams };
    Ok(match app.judge_aloud(job, tryout.subject) {
        Ok(row) => (row, unchecked.map_or(Note::None, Note::Unchecked)),
        Err(why) => (failed(app.blank(&problem, "", Vec::new()), why.to_string()), Note::NoWorker),
    })
}

fn search(app: &App, tryout: &Tryout, source: PathBuf) -> (Row, Note) {
    let (problem, builder) = (&tryout.offered.problem, &app.engine.builder);
    app.board.post(tryout.subject, |progress| progress.stage = Stage::Running);
    let source = Submission::Path(source);
    let request = BuildRequest {
        language: Some(&tryout.language),
        ..BuildRequest::for_problem(&source, &problem)
    };
    let ready = || {
        Ok((
            Target::new(&app.engine, problem, None, app.has_accounts())?,
            builder.build(request).program?,
        ))
    };
    // Asking again tries other inputs.
    let seed = Timestamp::now().as_millisecond().unsigned_abs();
    let plan = Plan { seed, time: SEARCH_TIME, pace: Pace::InTurn };
    let blank = app.blank(problem, "", Vec::new());
    match app.engine.in_turn(ready).and_then(|(target, program)| target.attack(program, plan)) {
        Ok(search) => {
            let note = Note::Searched(effort(&search));
            let cases = Vec::from_iter(search.counterexample.map(|found| found.result));
            (app.blank(problem, "", cases), note)
        }
        Err(error) => {
            (app.warn)(&format!(
                "a search for a failing input of {} failed: {error}",
                problem.info.id
            ));
            (failed(blank, error.to_string()), Note::None)
        }
    }
}

fn own_case(problem: &Problem, folder: &Path, input: &str) -> io::Result<Case> {
    let case = problem.spec.new_sample("your input", folder.join("input"), folder.join("answer"));
    std::fs::write(&case.input, input)?;
    Ok(case)
}

/// Gives the problem's one case a valid input and its answer, or says why it has none.
fn prepare(
    app: &App,
    tryout: &Tryout,
    problem: &PreparedProblem,
    typed: &str,
) -> io::Result<Result<(), String>> {
    let case = &problem.spec.cases[0];
    Ok(match validated(app, &tryout.offered.problem, (typed, case), tryout.is_staff) {
        Ok(input) => {
            std::fs::write(&case.input, input)?;
            answer(app, problem)
        }
        // A built-in reference may tell a student more of what is wrong.
        Err(why) if matches!(problem.authoring.reference, Some(Submission::Builtin(_))) => {
            answer(app, problem).and(Err(why))
        }
        Err(why) => Err(why),
    })
}

/// Has the reference answer the problem's one case, or says why it did not. What a reference of
/// the teacher's prints could show its source, so only a built-in one is quoted.
fn answer(app: &App, problem: &PreparedProblem) -> Result<(), String> {
    if problem.spec.is_interactive() && problem.spec.check.answers_optional {
        return Ok(());
    }
    let reference = problem
        .authoring
        .model_solution()
        .ok_or("This problem has no reference solution to compare with.")?;
    let builder = &app.engine.builder;
    let broken = |error: &dyn std::fmt::Display| {
        (app.warn)(&format!("the reference of {} does not run: {error}", problem.info.id));
        "The reference solution could not be run.".to_owned()
    };
    let panel = ProblemTools::build(builder, problem).map_err(|error| broken(&error))?;
    let build = builder.build_solution(problem, &reference);
    let exam = CaseRunner::new(&panel, build.program.map_err(|error| broken(&error))?);
    let draft = draft_answer(&exam, &problem.spec.cases[0]).map_err(|error| broken(&error))?;
    match (&draft.kind, reference.submission) {
        (DraftKind::Failed(_, reason), Submission::Builtin(_)) if !reason.is_empty() => Err(
            format!("The reference refused this input: {}", reason.trim_start_matches("error: ")),
        ),
        (DraftKind::Failed(..), _) => {
            Err("The reference gave no answer for this input. Check it against the statement."
                .to_owned())
        }
        _ => draft.save().map_err(|error| broken(&error)),
    }
}
