//! One run of a framework's adapter, in which the sandbox times each test by itself.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::Duration;

use super::protocol::{Report, ReportedTest, Request};
use crate::model::{Failure, Limits, Rerun, Verdict, file_of_test};
use crate::runner::case_runner::Sharing;
use crate::runner::{CaseRunner, RunError, file_error, tool};
use crate::sandbox::{Execution, LapRules, Laps, Retry, RunFacts, TimeUsed, sealed_file};
use crate::units::ByteSize;

/// The time that a run gets before its first test, on top of one test's limit.
const STARTUP_TIME: Duration = Duration::from_secs(3);
/// An adapter reports each test's start and end, and a little more.
const LAPS_PER_TEST: usize = 4;
const MAX_LISTED_TESTS: usize = 10_000;
/// The most that the files of a submission and its suite may take in a run's folder.
const STAGING_SPACE: ByteSize = ByteSize::mib(1024);

pub struct AdapterRun {
    pub report: Report,
    pub facts: RunFacts,
    pub stderr: Vec<u8>,
    laps: Laps,
}

impl AdapterRun {
    pub fn time_of(&self, test: &ReportedTest) -> TimeUsed {
        let start = self.laps.time_at(test.offsets.0, &self.facts);
        let end = self.laps.time_at(test.offsets.1, &self.facts);
        TimeUsed {
            cpu: end.cpu.saturating_sub(start.cpu),
            wall: end.wall.saturating_sub(start.wall),
        }
    }
}

impl CaseRunner<'_> {
    /// Runs the tests with these ids, or all if there are none. A run that the machine may have ended is
    /// repeated with the machine to itself.
    pub(super) fn run_adapter(
        &self,
        ids: &[&str],
        sharing: Sharing,
    ) -> Result<AdapterRun, RunError> {
        let run = self.run_adapter_once(ids, sharing)?;
        if Rerun::needed(&run.facts, &self.limits) == Some(Rerun::Load) {
            self.run_adapter_once(ids, Sharing::Exclusive)
        } else if run.facts.was_signalled() {
            self.run_adapter_once(ids, sharing)
        } else {
            Ok(run)
        }
    }

    fn run_adapter_once(&self, ids: &[&str], sharing: Sharing) -> Result<AdapterRun, RunError> {
        let suite = self.tools.spec.build.suite.as_ref().expect("tests come from a suite");
        let built = self.program.suite().expect("a suite's programs are built with it");
        // The keys of a `RandomState` come from the system's source of randomness.
        let token = format!("{:016x}", RandomState::new().hash_one(ids));
        let mut files = Vec::from_iter(&built.test_files);
        if !ids.is_empty() {
            files.retain(|name| ids.iter().any(|id| *name == Path::new(file_of_test(id))));
        }
        let own = self.program.staged_code();
        let request = Request {
            token: &token,
            files,
            own,
            solution: &suite.solution,
            tests: ids,
            runs_skipped: suite.runs_skipped,
        };
        let request_error = || file_error(Path::new("the request for a run of tests"));
        let stdin = sealed_file(request.text().as_bytes()).map_err(request_error())?;

        let mut execution = self.suite_execution(&stdin, &[], sharing);
        let startup = Limits { time: self.limits.time + STARTUP_TIME, ..self.limits };
        execution.launch.cpu_limit = startup.time;
        execution.launch.wall_limit = startup.wall();
        execution.lap_rules = Some(LapRules {
            marker: token.clone().into(),
            cpu_limit: self.limits.cutoff(),
            wall_limit: self.limits.wall(),
            max_laps: LAPS_PER_TEST * if ids.is_empty() { MAX_LISTED_TESTS } else { ids.len() + 1 },
        });

        let finished = self.program.sandbox().run(&execution)?;
        let report = Report::parse(&finished.stdout_bytes().map_err(request_error())?, &token);
        Ok(AdapterRun {
            report,
            facts: finished.facts,
            stderr: finished.stderr,
            laps: finished.laps,
        })
    }

    /// Describes a run among the submission's and the suite's files, except those called `left_out`.
    pub(super) fn suite_execution<'e>(
        &'e self,
        stdin: &'e File,
        left_out: &[&Path],
        sharing: Sharing,
    ) -> Execution<'e> {
        let mut execution = self.program.execution(&self.limits);
        let files = self.program.data_files().iter();
        tool::add_files(&mut execution, files.filter(|file| !left_out.contains(&&*file.name)));
        execution.setup.staging_space = STAGING_SPACE;
        execution.keeps_dev_link = false;
        execution.stdin = Some(stdin);
        execution.retry = Retry::AfterFreeze;
        execution.is_exclusive = sharing == Sharing::Exclusive;
        execution
    }

    /// Returns the reason that a run ended before its tests did.
    pub(super) fn early_end(&self, run: &AdapterRun) -> Failure {
        // The CPU time is that of all the run's tests, so only a stop shows that one took too long.
        let facts = RunFacts { cpu: Duration::ZERO, ..run.facts };
        let any_exit_code = false;
        let failure = Failure::of_run(&facts, &self.limits, any_exit_code).unwrap_or_else(|| {
            Failure::new(Verdict::RuntimeError, "the program ended before the test did")
        });
        self.program.recognise_memory_failure(failure, &facts, &self.limits, &run.stderr)
    }
}
