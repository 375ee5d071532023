//! What the runs of a problem's own programs have in common: checkers, validators, generators and
//! graders.
//!
//! Unlike a submission, a tool is not being timed. So it is run again only when something outside
//! has disturbed it, which is the default of an [`Execution`].

use std::time::Duration;

use crate::language::Program;
use crate::model::{Failure, Limits, SuppliedFile, Verdict};
use crate::sandbox::{Contents, Disturbance, Execution, RunFacts};
use crate::units::ByteSize;

/// The limits of a tool for which the problem sets none.
pub const LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory: ByteSize::mib(2048),
    output: ByteSize::mib(64),
};

/// The most that a tool's working folder may hold. Only the space that is really used costs
/// anything.
pub(super) const STAGING_SPACE: ByteSize = ByteSize::mib(16 << 10);

/// The message for a tool whose run was disturbed by a signal, even on the retry.
pub(super) const SIGNALLED: &str =
    "a signal that Tribunal did not send reached it, also when it was run again";

/// Describes a run of a tool, with its own data files in its working folder.
pub fn execution<'a>(program: &'a Program<'_>, limits: &Limits) -> Execution<'a> {
    let mut execution = program.execution(limits);
    execution.setup.staging_space = STAGING_SPACE;
    add_files(&mut execution, program.data_files());
    execution
}

/// Adds a problem's files to the working folder of a run.
pub fn add_files<'a>(
    execution: &mut Execution<'a>,
    files: impl IntoIterator<Item = &'a SuppliedFile>,
) {
    for file in files {
        execution.add_file(&file.name, Contents::Path(file.path.as_path().into()));
    }
}

/// Returns the failure of a tool's run, if it failed. With `any_exit_code`, an exit code other than
/// zero is no failure. A tool that caught a signal from outside may exit with any code, so such a
/// run is not believed.
pub fn failure(facts: &RunFacts, limits: &Limits, any_exit_code: bool) -> Option<Failure> {
    match Failure::of_run(facts, limits, any_exit_code) {
        None if facts.disturbance == Some(Disturbance::Signal) => {
            Some(Failure::new(Verdict::JudgeError, SIGNALLED))
        }
        failure => failure,
    }
}

/// Returns the one of a command's `words` that the shell, or Python, says that it cannot find.
pub fn missing_program<'a>(mut words: impl Iterator<Item = &'a str>, log: &str) -> Option<&'a str> {
    let pattern = regex::regex!(
        r"(?m): (?:line )?\d+: ([\w+.-]+): (?:command )?not found$|: No module named ([\w.]+)$"
    );
    let complaint = pattern.captures(log)?;
    let name = complaint.get(1).or(complaint.get(2))?.as_str();
    words.find(|word| *word == name)
}
