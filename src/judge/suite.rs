//! Decides the cases that are unit tests.
//!
//! Verdicts come from runs that have all the tests. But a submission could copy a hidden test into the
//! message of a public one. So the public tests that failed are run again in a build without the hidden
//! ones, and their texts come from there.

use crate::language::{BuildError, BuildRequest, Builder, public_files_of_commands};
use crate::model::{Case, CaseKind, CaseResult, CommandTest, Verdict, file_of_test};
use crate::runner::{CaseRunner, Details, TestOutcome};

const NO_DETAILS: &str = "it fails only when the hidden tests are there too";

/// Returns a result for each of `cases`, which must be unit tests. `request` built the runner's program.
pub fn judge_tests(
    builder: &Builder,
    request: BuildRequest,
    runner: &CaseRunner<'_>,
    cases: &[&Case],
) -> Vec<CaseResult> {
    let ids = test_ids(cases.iter().copied());
    let (mut outcomes, _) = runner.run_tests(&ids);

    if request.spec.suite.as_ref().is_some_and(|suite| suite.has_hidden_tests()) {
        // The messages of the other verdicts are Tribunal's own.
        let has_own_text = |&index: &usize| {
            cases[index].sample
                && matches!(
                    outcomes[index].verdict,
                    Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::CompileError
                )
        };
        let shown: Vec<_> = (0..cases.len()).filter(has_own_text).collect();
        if !shown.is_empty() {
            let shown_ids: Vec<_> = shown.iter().map(|&index| ids[index]).collect();
            for (index, details) in
                shown.into_iter().zip(public_details(builder, request, runner, &shown_ids))
            {
                outcomes[index].details = details;
            }
        }
    }
    cases.iter().zip(&outcomes).map(|(case, outcome)| runner.test_result(case, outcome)).collect()
}

/// Decides a test that is a command. A public one's texts come from a run with only the public files.
pub fn judge_command(runner: &CaseRunner<'_>, case: &Case, test: &CommandTest) -> CaseResult {
    let spec = &runner.tools.spec;
    let mut outcome = runner.run_command(test, &[]);
    if let Some(suite) = &spec.build.suite
        && case.sample
        && outcome.verdict != Verdict::Accepted
    {
        let public = public_files_of_commands(suite, spec).unwrap_or_default();
        let mut hidden: Vec<_> = suite.files.iter().map(|file| &*file.name).collect();
        hidden.retain(|name| public.iter().all(|file| file.name != *name));
        if !hidden.is_empty() {
            let again = runner.run_command(test, &hidden);
            let is_alike = again.verdict == outcome.verdict;
            outcome.details = if is_alike { again.details } else { only(NO_DETAILS) };
        }
    }
    runner.test_result(case, &outcome)
}

fn only(message: &str) -> Details {
    Details { message: message.to_owned(), ..Details::default() }
}

pub fn test_ids<'a>(cases: impl Iterator<Item = &'a Case>) -> Vec<&'a str> {
    cases
        .filter_map(
            |case| if let CaseKind::Test(id) = &case.kind { Some(id.as_str()) } else { None },
        )
        .collect()
}

/// Returns the texts that these public tests give without the hidden ones.
fn public_details(
    builder: &Builder,
    request: BuildRequest,
    runner: &CaseRunner<'_>,
    ids: &[&str],
) -> Vec<Details> {
    let program = match builder.build(BuildRequest { is_public_only: true, ..request }).program {
        Ok(program) => program,
        Err(BuildError::Rejected(log)) => {
            return vec![TestOutcome::not_compiled(&log).details; ids.len()];
        }
        Err(_) => return vec![only(""); ids.len()],
    };
    let suite = program.suite().cloned().unwrap_or_default();
    let is_built = |id: &&str| {
        suite.unbuilt.contains_key(*id)
            || suite.test_files.iter().any(|name| name == file_of_test(id))
    };
    let built_ids: Vec<_> = ids.iter().copied().filter(is_built).collect();
    let (outcomes, _) = CaseRunner { program, ..runner.clone() }.run_tests(&built_ids);
    let details_of = |id: &&str| match built_ids
        .iter()
        .position(|built| built == id)
        .map(|index| &outcomes[index])
    {
        Some(outcome) if outcome.verdict == Verdict::Accepted => only(NO_DETAILS),
        Some(outcome) if outcome.verdict != Verdict::JudgeError => outcome.details.clone(),
        _ => only(""),
    };
    ids.iter().map(details_of).collect()
}
