//! Runs a submission on a case, with the files that it is given and with fair timing.
//!
//! A verdict must not depend on what else the machine is doing. So a run that other work may have
//! changed is repeated, if need be with the machine to itself.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

use super::{CaseInput, ProblemTools, RunError, file_error, working_folder};
use crate::language::Program;
use crate::model::{Failure, Limits, Rerun, Verdict};
use crate::sandbox::{Ending, Execution, Retry, RunFacts, Spool, StopReason};
use crate::units::ByteSize;

/// Under sanitizers, the limits are multiplied by the first of these, and then raised by the others.
const SANITIZER_COST: u32 = 3;
const SANITIZER_MEMORY: ByteSize = ByteSize::mib(512);
const SANITIZER_TIME: Duration = Duration::from_secs(1);

/// One built program, ready to be run on the cases of one problem.
#[derive(Clone)]
pub struct CaseRunner<'a> {
    pub tools: &'a ProblemTools<'a>,
    pub program: Program<'a>,
    /// The problem's limits, with the allowance for the program's language.
    pub limits: Limits,
    /// A run may go on to this many times the time limit, to show by how much it exceeds it.
    pub headroom: f64,
    /// Whether the input's lines arrive one at a time, as if they were typed.
    pub is_typed: bool,
    /// Whether a failed case gets an explanation (see `explanation.rs`).
    pub explains: bool,
}

/// What a program did in one run, before its output is checked.
#[derive(Debug)]
pub struct RunOutput {
    pub facts: RunFacts,
    pub failure: Option<Failure>,
    pub output: Spool,
    /// If the input was typed, the output with the input in it, as a terminal would show the two.
    pub output_with_echo: Option<Spool>,
    /// The start and the end of standard error.
    pub stderr: Vec<u8>,
    /// The exchange with the interactor, with unprintable characters escaped.
    pub transcript: String,
    pub rerun: Option<Rerun>,
}

/// Whether a run shares the machine with other programs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    Shared,
    /// No other program of Tribunal's runs meanwhile, and time spent waiting for a processor does
    /// not count towards the wall limit.
    Exclusive,
}

impl<'a> CaseRunner<'a> {
    pub fn new(tools: &'a ProblemTools<'a>, program: Program<'a>) -> Self {
        let limits = program.limits_in(&tools.spec.run);
        let is_typed = tools.spec.run.typed;
        Self { tools, program, limits, headroom: 1.0, is_typed, explains: false }
    }

    /// Returns a runner for a build of this program with sanitizers, which needs more time and memory.
    pub fn for_sanitized(&self, program: Program<'a>) -> Self {
        let mut limits = self.limits;
        limits.memory = ByteSize(limits.memory.0 * u64::from(SANITIZER_COST) + SANITIZER_MEMORY.0);
        limits.time = limits.time * SANITIZER_COST + SANITIZER_TIME;
        Self { program, limits, headroom: 1.0, explains: false, ..self.clone() }
    }

    /// Calls `run`, and calls it again if a signal or other work may have changed the verdict. `T`
    /// is whatever else the caller gets from a run.
    pub(super) fn with_fair_timing<T>(
        &self,
        run: impl Fn(Sharing) -> Result<(RunOutput, T), RunError>,
    ) -> Result<(RunOutput, T), RunError> {
        let (mut output, mut extra) = run(Sharing::Shared)?;
        if let Some(rerun) = Rerun::for_signal(&output.facts) {
            (output, extra) = run(Sharing::Shared)?;
            output.rerun = Some(rerun);
        }
        if let Some(rerun) = Rerun::needed(&output.facts, &self.limits) {
            let (second, second_extra) = run(Sharing::Exclusive)?;
            // Interference only ever adds time, so the faster of two whole runs is the truer one.
            let keeps_first = rerun == Rerun::NearLimit
                && output.facts.cpu <= self.limits.time
                && (second.facts.cpu > output.facts.cpu || second.facts.stop.is_some());
            if !keeps_first {
                output = second;
                extra = second_extra;
            }
            output.rerun = Some(rerun);
        }
        Ok((output, extra))
    }

    /// Runs a program that talks to no interactor.
    pub(super) fn run_plain(
        &self,
        input: &CaseInput<'_>,
        sharing: Sharing,
    ) -> Result<RunOutput, RunError> {
        let mut execution = self.execution(input, sharing)?;
        execution.stdin = Some(&input.file);
        if self.is_typed {
            execution.is_typed = true;
            self.program.turn_off_buffering(&mut execution);
        }
        let mut finished = self.program.sandbox().run(&execution)?;
        let mut facts = finished.facts;
        self.limit_total_output(&mut facts, finished.printed, &execution, finished.scratch().ok());
        finished.facts = facts;

        let Some(name) = &self.tools.spec.run.staging.output_name else {
            let run = self.run_output(finished.facts, finished.stdout, finished.stderr);
            return Ok(RunOutput { output_with_echo: finished.transcript, ..run });
        };
        let scratch = finished.scratch()?;
        let names = working_folder::output_names(name, &self.program);
        let file = names.iter().find_map(|name| scratch.open(name));
        let mut run = self.run_output(finished.facts, finished.stdout, finished.stderr);
        self.take_output_file(&mut run, name, file)?;
        Ok(run)
    }

    /// Describes a run of the program, with the arguments and files that the case gives it.
    pub(super) fn execution<'e>(
        &'e self,
        input: &CaseInput<'e>,
        sharing: Sharing,
    ) -> Result<Execution<'e>, RunError> {
        let staging = &self.tools.spec.run.staging;
        let mut execution = self.program.execution(&self.limits);
        execution.add_arguments(staging.args.iter().chain(&input.case.args));
        // The sandbox retries only if the run was paused from outside. Signals are left to
        // `with_fair_timing`, or a program could get itself several more tries.
        execution.retry = Retry::AfterFreeze;
        execution.is_exclusive = sharing == Sharing::Exclusive;

        let launch = &mut execution.launch;
        launch.excludes_cpu_waits = sharing == Sharing::Exclusive;
        launch.cpu_limit = launch.cpu_limit.max(self.limits.time.mul_f64(self.headroom));
        launch.wall_limit = launch.wall_limit.max(launch.cpu_limit + Duration::from_secs(1));

        // In an interactive problem, the input is the interactor's secret.
        let is_secret = self.tools.interactor.is_some();
        working_folder::add_files(&mut execution, &self.program, staging, input, is_secret)?;
        Ok(execution)
    }

    /// Decides from a run's facts whether it failed, whatever its output.
    pub(super) fn run_output(&self, facts: RunFacts, output: Spool, stderr: Vec<u8>) -> RunOutput {
        let mut counted = facts;
        // Without its headroom the run would have been stopped, so what it did later does not count.
        if self.headroom > 1.0 && facts.cpu > self.limits.cutoff() {
            counted.stop = Some(StopReason::Cpu);
            counted.memory = ByteSize(0);
        }
        let failure = Failure::of_run(&counted, &self.limits, self.ignores_exit_code(&facts)).map(
            |failure| self.program.recognise_memory_failure(failure, &facts, &self.limits, &stderr),
        );
        let failure = failure.map(|failure| self.explain_total_output(failure));
        let transcript = String::new();
        RunOutput {
            facts,
            failure,
            output,
            output_with_echo: None,
            stderr,
            transcript,
            rerun: None,
        }
    }

    /// Whether a run with these facts is excused from ending with exit code 0.
    pub(super) fn ignores_exit_code(&self, facts: &RunFacts) -> bool {
        self.tools.spec.run.any_exit_code
            || (facts.ending != Ending::Exit(0) && self.program.lacks_exit_code())
    }

    /// Replaces what the program printed with the file that it was asked to write.
    fn take_output_file(
        &self,
        run: &mut RunOutput,
        name: &Path,
        file: Option<File>,
    ) -> Result<(), RunError> {
        let printed = std::mem::take(&mut run.output);
        let Some(mut file) = file else {
            let mut message = format!("wrote no file named {}", name.display());
            if !printed.is_blank() {
                message += "; what it printed to standard output does not count";
            }
            run.failure.get_or_insert(Failure::new(Verdict::WrongAnswer, message));
            return Ok(());
        };
        if file.metadata().map_err(file_error(name))?.len() > self.limits.output.0 {
            // The sandbox also counts the file as memory, but the verdict must be OLE and not MLE.
            let facts =
                RunFacts { stop: Some(StopReason::Output), memory: ByteSize(0), ..run.facts };
            let any_exit_code = false;
            run.failure = Failure::of_run(&facts, &self.limits, any_exit_code);
        } else {
            io::copy(&mut file, &mut run.output).map_err(file_error(name))?;
        }
        Ok(())
    }
}
