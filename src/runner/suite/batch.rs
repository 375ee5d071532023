//! Decides unit tests in as few runs as it takes. Usually one run decides them all.
//!
//! When a run ends early, the next starts with the tests that are left. A hang or a crash is blamed on a
//! test only if that test was the first of its run, so it never costs a test what another has done.

use std::collections::HashMap;

use super::protocol::{Details, ReportedTest, Status};
use super::run::AdapterRun;
use super::test_result::TestOutcome;
use crate::model::{Failure, Rerun, Verdict, file_of_test, without_parameters};
use crate::runner::case_runner::Sharing;
use crate::runner::{CaseRunner, RunError};
use crate::sandbox::Ending;

const TAMPERED: &str = "a test that must fail did not, or the framework's assertions were changed; read the submission, and mark it by hand";

/// The state of the tests that one submission is run on.
struct Batch<'a> {
    runner: &'a CaseRunner<'a>,
    outcomes: HashMap<String, TestOutcome>,
    /// The error output of all runs so far.
    stderr: Vec<u8>,
    /// A failure that leaves no test's outcome to be trusted.
    judge_error: Option<String>,
}

impl CaseRunner<'_> {
    /// Returns the outcome of each test, in the same order, and the error output of all their runs.
    pub fn run_tests(&self, ids: &[&str]) -> (Vec<TestOutcome>, Vec<u8>) {
        let mut batch =
            Batch { runner: self, outcomes: HashMap::new(), stderr: Vec::new(), judge_error: None };
        for (id, error) in self.program.suite().into_iter().flat_map(|suite| &suite.unbuilt) {
            batch.outcomes.insert(id.clone(), TestOutcome::not_compiled(error));
        }
        if let Err(error) = batch.decide(ids.to_vec()) {
            batch.judge_error = Some(error.to_string());
        }
        let outcome_of = |id: &&str| match &batch.judge_error {
            Some(message) => TestOutcome::failed(Failure::new(Verdict::JudgeError, message)),
            None => batch.outcomes[*id].clone(),
        };
        (ids.iter().map(outcome_of).collect(), batch.stderr)
    }

    /// Runs every test, in order to learn which there are. The error says what kept one from ending.
    pub fn list_tests(&self) -> Result<Vec<ReportedTest>, String> {
        let run = self.run_adapter(&[], Sharing::Shared).map_err(|error| error.to_string())?;
        if let Some(fault) = run.report.fault {
            return Err(fault);
        }
        if let Some(ReportedTest { id, details: Details { message, trace, .. }, .. }) =
            run.report.broken_files.first()
        {
            let text = self.program.stderr_excerpt(format!("{message}{trace}").as_bytes());
            return Err(format!("{id} cannot be loaded:\n{text}"));
        }
        let unfinished = run.report.tests.iter().find(|test| test.status.is_none());
        let has_ended_well = run.facts.stop.is_none() && run.facts.ending == Ending::Exit(0);
        if unfinished.is_some() || !has_ended_well {
            let place = unfinished.map_or("the run of the tests", |test| &test.id);
            let stderr = self.program.stderr_excerpt(&run.stderr);
            return Err(format!("{place} failed: {}\n{stderr}", self.early_end(&run).message));
        }
        Ok(run.report.tests)
    }
}

impl Batch<'_> {
    fn decide(&mut self, mut pending: Vec<&str>) -> Result<(), RunError> {
        loop {
            pending.retain(|id| !self.outcomes.contains_key(*id));
            if pending.is_empty() || self.judge_error.is_some() {
                return Ok(());
            }
            let decided_before = self.outcomes.len();
            let run = self.run(&pending, Sharing::Shared)?;
            self.take_results(&run, &pending)?;
            if self.outcomes.len() == decided_before && self.judge_error.is_none() {
                return self.decide_after_no_start(&run, &pending);
            }
        }
    }

    fn run(&mut self, ids: &[&str], sharing: Sharing) -> Result<AdapterRun, RunError> {
        let run = self.runner.run_adapter(ids, sharing)?;
        self.stderr.extend_from_slice(&run.stderr);
        if run.report.is_tampered {
            self.judge_error = Some(TAMPERED.to_owned());
        } else if let Some(fault) = &run.report.fault {
            self.judge_error = Some(fault.clone());
        }
        Ok(run)
    }

    fn take_results(&mut self, run: &AdapterRun, pending: &[&str]) -> Result<(), RunError> {
        let wanted = run.report.tests.iter().filter(|test| pending.contains(&&*test.id));
        for (position, test) in wanted.enumerate() {
            let outcome = match test.status {
                Some(_) if run.time_of(test).cpu > self.runner.limits.time => {
                    self.rerun_alone(&test.id)?
                }
                Some(status) => self.runner.reported_outcome(test, status, run),
                None if position == 0 => self.runner.unfinished_outcome(Some(test), run),
                None => continue,
            };
            self.outcomes.entry(test.id.clone()).or_insert(outcome);
        }
        Ok(())
    }

    /// Runs a test that ended just past its time limit again, with the machine to itself.
    fn rerun_alone(&mut self, id: &str) -> Result<TestOutcome, RunError> {
        let run = self.run(&[id], Sharing::Exclusive)?;
        let test = run.report.tests.iter().find(|test| test.id == id);
        let outcome = match test.and_then(|test| Some((test, test.status?))) {
            Some((test, status)) => self.runner.reported_outcome(test, status, &run),
            None => self.runner.unfinished_outcome(test, &run),
        };
        Ok(TestOutcome { rerun: Some(Rerun::NearLimit), ..outcome })
    }

    /// Handles a run in which no test started. The set-up of one file or class may be to blame, so each
    /// is tried alone.
    fn decide_after_no_start(
        &mut self,
        run: &AdapterRun,
        pending: &[&str],
    ) -> Result<(), RunError> {
        for owner_of in [file_of_test, parent_of_test] {
            let parts: Vec<_> = pending.chunk_by(|a, b| owner_of(a) == owner_of(b)).collect();
            if parts.len() > 1 {
                return parts.into_iter().try_for_each(|part| self.decide(part.to_vec()));
            }
        }
        let outcome = match run.report.broken_files.first() {
            Some(file) => self.runner.reported_outcome(file, Status::Error, run),
            None => self.runner.unfinished_outcome(None, run),
        };
        self.outcomes.extend(pending.iter().map(|&id| (id.to_owned(), outcome.clone())));
        Ok(())
    }
}

/// Returns the id of a test's class or suite, or else its file.
fn parent_of_test(id: &str) -> &str {
    without_parameters(id).rsplit_once("::").map_or(id, |(parent, _)| parent)
}
