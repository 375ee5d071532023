//! Runs a test that is a shell command, in a fresh copy of the submission and the suite's files.
//!
//! Outputs are compared as GitHub Classroom compares them: without the blanks around the whole, and with
//! CRLF as a line feed.

use std::path::Path;

use regex::Regex;

use super::protocol::Details;
use super::test_result::TestOutcome;
use crate::model::{CommandTest, Failure, OutputMatch, Verdict};
use crate::runner::case_runner::Sharing;
use crate::runner::{CaseRunner, RunError, RunOutput, file_error, tool};
use crate::sandbox::{TimeUsed, sealed_file};

impl CaseRunner<'_> {
    /// Runs a test without the suite's files that are called `left_out`.
    pub fn run_command(&self, test: &CommandTest, left_out: &[&Path]) -> TestOutcome {
        let mut runner = self.clone();
        runner.limits.time = test.time_limit.unwrap_or(self.limits.time);
        let run = runner
            .with_fair_timing(|sharing| Ok((runner.run_script(test, left_out, sharing)?, ())));
        run.and_then(|(run, ())| runner.command_outcome(test, run))
            .unwrap_or_else(|error| TestOutcome::failed(Failure::new(Verdict::JudgeError, error)))
    }

    fn run_script(
        &self,
        test: &CommandTest,
        left_out: &[&Path],
        sharing: Sharing,
    ) -> Result<RunOutput, RunError> {
        let mut script = String::new();
        for setup in &test.earlier_setups {
            script += &format!("(\n{setup}\n) </dev/null >/dev/null 2>&1\n");
        }
        if !test.setup.is_empty() {
            script += &format!("(\n{}\n) </dev/null >&2 || exit\n", test.setup);
        }
        script += &test.run;

        let stdin =
            sealed_file(test.input.as_bytes()).map_err(file_error(Path::new("a test's input")))?;
        let mut execution = self.suite_execution(&stdin, left_out, sharing);
        execution.add_arguments([script]);
        let finished = self.program.sandbox().run(&execution)?;
        Ok(self.run_output(finished.facts, finished.stdout, finished.stderr))
    }

    fn command_outcome(&self, test: &CommandTest, run: RunOutput) -> Result<TestOutcome, RunError> {
        let mut bytes = Vec::new();
        std::io::copy(&mut run.output.reader(), &mut bytes)
            .map_err(file_error(Path::new("a test's output")))?;
        let tidy = |text: &str| text.replace("\r\n", "\n").trim().to_owned();
        let got = tidy(&String::from_utf8_lossy(&bytes));
        let expected = tidy(&test.output);
        let (agrees, complaint) = match test.comparison {
            OutputMatch::Exact => (got == expected, "the output is not the expected one"),
            OutputMatch::Included => {
                (got.contains(&expected), "the output lacks the expected text")
            }
            OutputMatch::Regex => (
                Regex::new(&expected).is_ok_and(|pattern| pattern.is_match(&got)),
                "the output does not match the pattern",
            ),
        };

        let stderr = self.program.stderr_excerpt(&run.stderr);
        let mut outcome = match run.failure {
            Some(failure) => {
                let mut outcome =
                    TestOutcome::failed(self.missing_program(test, &stderr).unwrap_or(failure));
                outcome.details.output = got;
                outcome
            }
            None if agrees || expected.is_empty() => TestOutcome::passed(),
            None => {
                let mut outcome = TestOutcome::failed(
                    Failure::new(Verdict::WrongAnswer, complaint).or_judge_error(&run.facts),
                );
                outcome.details = Details { expected, got, ..outcome.details };
                outcome
            }
        };
        outcome.details.trace = stderr;
        let time = TimeUsed { cpu: run.facts.cpu, wall: run.facts.wall };
        Ok(TestOutcome { time, memory: run.facts.memory, rerun: run.rerun, ..outcome })
    }

    /// Blames the machine if it lacks a program that the test's own commands name.
    fn missing_program(&self, test: &CommandTest, stderr: &str) -> Option<Failure> {
        let words = test.setup.split_whitespace().chain(test.run.split_whitespace());
        let name = tool::missing_program(words, stderr)?;
        let solution = &self.tools.spec.build.suite.as_ref()?.solution;
        if solution.iter().any(|path| Path::new(path).file_stem() == Some(name.as_ref())) {
            return None;
        }
        let message = format!("`{name}`, which this test runs, is not installed; install it");
        Some(Failure::new(Verdict::JudgeError, message))
    }
}
