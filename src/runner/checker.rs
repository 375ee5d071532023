//! Runs a problem's checker program or interactor, in the sandbox and apart from the submission,
//! and reads its decision.
//!
//! What the exit codes and files of each protocol mean is in `check::protocol`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::case_files::open_answer;
use super::{CaseInput, RunError, file_error, tool};
use crate::check::Difference;
use crate::check::protocol::{
    self, ANSWER_FILE, CheckerReport, FEEDBACK_FOLDER, FeedbackFiles, INPUT_FILE, OUTPUT_FILE,
    one_line,
};
use crate::language::{BuildError, Builder, Checks, Program};
use crate::model::{Case, Checker, CheckerProtocol, JudgeSpec, SuppliedFile, Tool};
use crate::sandbox::{Capture, Contents, Ending, Execution, RunFacts, Scratch, Spool, sealed_file};

/// The result of checking an output, by a checker program or by the built-in comparison.
#[derive(Clone, Debug, Default)]
pub struct CheckResult {
    pub accepted: bool,
    /// The part of the case's worth that was earned, from 0 to 1.
    pub fraction: f64,
    /// The checker's score, in a group whose scores have no bound.
    pub points: Option<f64>,
    /// What is wrong with the output. Its message may give the answer away, so it is for staff.
    pub difference: Difference,
    /// What a checker program wrote for the student.
    pub student_message: Option<String>,
}

/// A checker or an interactor that has been built.
pub(super) struct CheckerProgram<'a> {
    spec: &'a JudgeSpec,
    pub settings: &'a Checker,
    /// The path of its source, which errors name.
    path: &'a Path,
    pub program: Program<'a>,
}

impl<'a> CheckerProgram<'a> {
    pub fn build(
        builder: &'a Builder,
        spec: &'a JudgeSpec,
        settings: &'a Checker,
        tool: &'a Tool,
        checks: Checks,
    ) -> Result<Self, BuildError> {
        let program = builder.build_tool_with(tool, "checker", checks)?;
        Ok(Self { spec, settings, path: &tool.path, program })
    }

    /// Checks an output. `feedback` holds the files of an ICPC checker's feedback folder, which it
    /// keeps from one pass to the next.
    pub fn check(
        &self,
        input: &CaseInput<'_>,
        output: &Spool,
        feedback: &mut FeedbackFiles,
    ) -> Result<CheckResult, RunError> {
        let stdin;
        let mut execution = self.execution(input, feedback)?;
        execution.capture = Capture::JoinedEnds;
        match self.settings.protocol {
            CheckerProtocol::Testlib => {
                // These are added only here, since a testlib interactor refuses further arguments.
                execution.add_arguments(&input.case.checker_args);
                let mut contents = Contents::Output(output);
                if self.settings.trims_outputs() {
                    contents = Contents::Stream(Box::new(|| trimmed(output.reader())));
                }
                execution.add_file(OUTPUT_FILE, contents);
            }
            CheckerProtocol::Icpc => {
                stdin = sealed_file(output.reader()).map_err(file_error(self.path))?;
                execution.stdin = Some(&stdin);
            }
        }
        let finished = self.program.sandbox().run(&execution)?;
        // The execution borrows `feedback`, which the decision replaces.
        drop(execution);
        self.decision(input.case, &finished.facts, &finished.stderr, finished.scratch()?, feedback)
    }

    /// Describes a run whose working folder holds the checker's own data files, and the case's
    /// input and answer. Some formats add the submission's files.
    pub fn execution<'e>(
        &'e self,
        input: &CaseInput<'e>,
        feedback: &'e FeedbackFiles,
    ) -> Result<Execution<'e>, RunError> {
        let case = input.case;
        let mut execution = tool::execution(&self.program, &self.settings.limits);
        execution.add_arguments(protocol::arguments(self.settings.protocol));
        execution.add_arguments(&self.settings.args);
        if self.settings.sees_submission()
            && let Some(submission) = input.submission
        {
            add_submission(&mut execution, submission);
        }

        // The submission's files, or those left over from the setter's own tests of the checker,
        // must not pass for this run's.
        let reserved = [INPUT_FILE, ANSWER_FILE, OUTPUT_FILE, FEEDBACK_FOLDER];
        execution.files.retain(|(name, _)| !reserved.iter().any(|prefix| name.starts_with(prefix)));

        let answer_reader = || {
            let answer = open_answer(self.spec, case).map_err(io::Error::other)?;
            if self.settings.trims_outputs() { trimmed(answer) } else { Ok(answer) }
        };
        execution.add_file(INPUT_FILE, input.contents()?);
        execution.add_file(ANSWER_FILE, Contents::Stream(Box::new(answer_reader)));
        if self.settings.protocol == CheckerProtocol::Icpc {
            execution.add_arguments(&case.checker_args);
            execution.add_file(FEEDBACK_FOLDER, Contents::Folder);
            for (name, bytes) in feedback {
                execution.add_file(Path::new(FEEDBACK_FOLDER).join(name), Contents::Bytes(bytes));
            }
        }
        Ok(execution)
    }

    /// Reads the checker's decision from how it ended and from the files that it left.
    pub fn decision(
        &self,
        case: &Case,
        facts: &RunFacts,
        stderr: &[u8],
        scratch: &Scratch,
        feedback: &mut FeedbackFiles,
    ) -> Result<CheckResult, RunError> {
        let checker_error = |cause| RunError::Checker(self.path.to_owned(), cause);
        let exit_code = self.exit_code(facts, stderr).map_err(checker_error)?;
        if self.settings.protocol == CheckerProtocol::Icpc {
            *feedback = self.read_feedback(scratch)?;
        }
        let report = CheckerReport { exit_code, stderr, feedback };
        let decision = protocol::interpret(self.settings, &report, self.spec.worth(case))
            .map_err(checker_error)?;
        Ok(CheckResult {
            accepted: decision.accepted,
            fraction: decision.fraction,
            points: decision.points,
            difference: Difference { message: decision.staff_message, ..Difference::default() },
            student_message: Some(decision.student_message),
        })
    }

    /// Returns the exit code of a checker that came to a decision, or else says how it failed.
    fn exit_code(&self, facts: &RunFacts, stderr: &[u8]) -> Result<i32, String> {
        let excerpt = || one_line(self.program.stderr_excerpt(stderr).as_bytes());
        let failed = |cause: &str| format!("failed: {cause}. {}", excerpt()).trim_end().to_owned();
        let any_exit_code = true;
        if let Some(failure) = tool::failure(facts, &self.settings.limits, any_exit_code) {
            return Err(failed(&failure.message));
        }
        let Ending::Exit(code) = facts.ending else { return Err(failed("")) };

        // A runtime's exit code for an uncaught exception is also testlib's for a wrong answer. But
        // a checker may quote an output that holds a traceback, so a clear decision is believed:
        // testlib's 0, the ICPC's 42 or 43, or a message that starts with "wrong".
        let says_wrong = stderr.get(..5).is_some_and(|start| start.eq_ignore_ascii_case(b"wrong"));
        let is_clear = matches!(code, 0 | 42 | 43) || says_wrong;
        if !is_clear && self.program.reports_uncaught_exception(stderr) {
            return Err(format!("crashed: {}", excerpt()));
        }
        Ok(code)
    }

    fn read_feedback(&self, scratch: &Scratch) -> Result<FeedbackFiles, RunError> {
        let folder = Path::new(FEEDBACK_FOLDER);
        let mut feedback = FeedbackFiles::new();
        for name in scratch.list(folder) {
            let Some(file) = scratch.open(&folder.join(&name)) else { continue };
            let mut contents = Vec::new();
            file.take(self.settings.limits.memory.0)
                .read_to_end(&mut contents)
                .map_err(file_error(self.path))?;
            feedback.insert(name, contents);
        }
        Ok(feedback)
    }
}

/// Removes the white space at the end of each line, and at the end of the whole.
fn trimmed<'a>(mut text: impl Read) -> io::Result<Box<dyn Read + 'a>> {
    let mut bytes = Vec::new();
    text.read_to_end(&mut bytes)?;
    let mut kept = Vec::with_capacity(bytes.len());
    for line in bytes.split(|&byte| byte == b'\n') {
        kept.extend_from_slice(line.trim_ascii_end());
        kept.push(b'\n');
    }
    kept.truncate(kept.trim_ascii_end().len());
    Ok(Box::new(io::Cursor::new(kept)))
}

/// Adds a submission's files to a checker's working folder, except those that would take the place
/// of the checker's own.
fn add_submission(execution: &mut Execution<'_>, submission: &Program<'_>) {
    let mut files = submission.files();
    files.retain(|file| {
        let clashes = |own: &Path| own.starts_with(&file.name) || file.name.starts_with(own);
        !execution.files.iter().any(|(own, _)| clashes(own))
    });
    for SuppliedFile { name, path } in files {
        let open = move || File::open(&path).map(|file| Box::new(file) as Box<dyn Read>);
        execution.add_file(name, Contents::Stream(Box::new(open)));
    }
}
