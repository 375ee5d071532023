//! Advice for a submission that seems to fail because its author misread how it is run.
//!
//! Advice is only a message. It never changes a verdict or a score.

use crate::model::{CaseResult, Verdict};
use crate::runner::CaseRunner;

/// Returns advice, if there is any, for the program of `runner`, whose results are `cases`.
pub fn for_results(runner: &CaseRunner<'_>, cases: &[CaseResult]) -> Option<String> {
    let failed = cases.iter().filter(|case| case.verdict.is_failure()).count();
    let passed = cases.iter().filter(|case| case.verdict == Verdict::Accepted).count();
    if failed > passed
        && let Some(advice) = about_input_file(runner)
    {
        return Some(advice);
    }
    if passed == 0 { about_missing_function(runner) } else { None }
}

/// Advises a program whose source names an input file that the problem does not give it.
fn about_input_file(runner: &CaseRunner<'_>) -> Option<String> {
    let staging = &runner.tools.spec.run.staging;
    let is_given = |name: &str| {
        staging.input_names.iter().any(|given| given == name)
            || staging.files.iter().any(|file| file.name == *name)
    };
    let name = runner.program.mentioned_input_names().iter().find(|name| !is_given(name))?;
    Some(match staging.input_names.first() {
        Some(given) => format!(
            "The source names the file {name}, but this problem's input is in {}.",
            given.display()
        ),
        None => format!(
            "The source names the file {name}, which this problem does not provide. Read standard \
             input instead, or add `input = \"{name}\"` under [run] in problem.toml."
        ),
    })
}

/// Advises a source that was meant to define the problem's function, but ran as a whole program.
fn about_missing_function(runner: &CaseRunner<'_>) -> Option<String> {
    let signature = runner.tools.spec.build.function.as_ref()?;
    runner.program.is_built_without_driver().then(|| {
        format!(
            "No function `{signature}` was found, and the source reads standard input, so it was \
             run as a whole program."
        )
    })
}
