//! Runs a submission against an interactor, each in its own cell (an isolated process of the
//! sandbox).
//!
//! Their messages are recorded for the report, which means passing them through Tribunal. That is
//! slow, so an exchange that turns out to be long starts over on plain pipes. It is recorded again,
//! in full, only if it fails.

use std::io;
use std::path::Path;

use super::case_runner::Sharing;
use super::checker::CheckerProgram;
use super::transcript::Transcript;
use super::{CaseInput, CaseRunner, CheckResult, RunError, RunOutput, file_error};
use crate::check::protocol::{FeedbackFiles, OUTPUT_FILE, may_accept};
use crate::model::{CheckerProtocol, Failure, Verdict};
use crate::sandbox::{
    Ending, InteractiveOutcome, InteractiveRun, Lease, PipeWait, RunFacts, Spool, StopReason,
    retry_if_disturbed,
};

/// An exchange of more messages than this is long.
const MAX_RECORDED_MESSAGES: usize = 1000;
/// Under load, passing on more messages than this can use up the wall limit of a waiting program.
const MAX_HARMLESS_MESSAGES: usize = 20;
const FLUSH_QUESTION: &str = "does it flush its output after each message?";

/// What the interactor decided, and its feedback folder as it left it.
pub struct Decision {
    pub check: CheckResult,
    pub feedback: FeedbackFiles,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Recording {
    /// Record the messages, and stop both programs if the exchange turns out to be long.
    WhileShort,
    Off,
    Whole,
}

/// The parties to an interactive run on one input.
struct Interaction<'a> {
    runner: &'a CaseRunner<'a>,
    interactor: &'a CheckerProgram<'a>,
    input: &'a CaseInput<'a>,
    feedback: &'a FeedbackFiles,
}

/// One run of the two programs, before it is judged.
struct Exchange<'a> {
    outcome: InteractiveOutcome,
    transcript: String,
    /// Whether recording stopped the exchange or may have made it time out, so that no verdict may
    /// be drawn from it.
    is_incomplete: bool,
    interactor_cell: Lease<'a>,
}

/// Runs one pass of an interactive case.
pub fn interact(
    runner: &CaseRunner<'_>,
    interactor: &CheckerProgram<'_>,
    input: &CaseInput<'_>,
    feedback: &FeedbackFiles,
    sharing: Sharing,
) -> Result<(RunOutput, Decision), RunError> {
    let interaction = Interaction { runner, interactor, input, feedback };
    runner
        .program
        .sandbox()
        .with_exclusivity(sharing == Sharing::Exclusive, || interaction.run(sharing))
}

impl Interaction<'_> {
    fn run(&self, sharing: Sharing) -> Result<(RunOutput, Decision), RunError> {
        let start = self.exchange(sharing, Recording::WhileShort)?;
        if !start.is_incomplete {
            return self.judge(start);
        }
        drop(start.interactor_cell);
        let (mut run, decision) = self.judge(self.exchange(sharing, Recording::Off)?)?;
        run.transcript = start.transcript + "\n…";

        // The end of the exchange explains these verdicts. The replay gets the lenient wall limit,
        // since passing every message on is slow and its time does not count.
        let verdict = verdict_of(&run, &decision);
        if matches!(verdict, Verdict::RuntimeError | Verdict::WrongAnswer)
            && let Ok(exchange) = self.exchange(Sharing::Exclusive, Recording::Whole)
            && let Ok((replay, replay_decision)) = self.judge(exchange)
            && verdict_of(&replay, &replay_decision) == verdict
        {
            run.transcript = replay.transcript;
        }
        Ok((run, decision))
    }

    /// Runs the two programs, and runs them again if something outside disturbed them.
    fn exchange(&self, sharing: Sharing, recording: Recording) -> Result<Exchange<'_>, RunError> {
        retry_if_disturbed(|| {
            let exchange = self.exchange_once(sharing, recording)?;
            let [program, interactor] = exchange.outcome.facts;
            Ok((exchange, program.freeze().max(interactor.disturbance)))
        })
    }

    fn exchange_once(
        &self,
        sharing: Sharing,
        recording: Recording,
    ) -> Result<Exchange<'_>, RunError> {
        let sandbox = self.runner.program.sandbox();
        let mut program = self.runner.execution(self.input, sharing)?;
        let mut interactor = self.interactor.execution(self.input, self.feedback)?;
        let deadlock_limit = program.launch.wall_limit;
        if sharing == Sharing::Exclusive {
            program.launch.wall_limit += self.interactor.settings.limits.wall();
        }
        interactor.launch.wall_limit += program.launch.wall_limit;
        let mut program_cell = sandbox.stage(&program)?;
        let mut interactor_cell = sandbox.stage(&interactor)?;

        // The two take turns, so one core serves both, and a message is far cheaper within one
        // core.
        let core = sandbox.claim_core();
        program.launch.core = core.number();
        interactor.launch.core = core.number();

        let mut transcript = Transcript::default();
        let mut messages = 0;
        // The listener returns whether the exchange may go on.
        let mut listener = |side, bytes: &[u8]| {
            transcript.add(side, bytes);
            messages += 1;
            messages <= MAX_RECORDED_MESSAGES || recording == Recording::Whole
        };
        let interactive_run = InteractiveRun {
            cells: [&mut program_cell, &mut interactor_cell],
            launches: [&program.launch, &interactor.launch],
            listener: if recording == Recording::Off { None } else { Some(&mut listener) },
            has_failed: [&|facts| self.program_failed(facts), &|facts| self.is_rejection(facts)],
            deadlock_limit,
        };
        let mut outcome = interactive_run.run()?;
        let printed = outcome.program_stderr_size;
        let scratch = program_cell.last_scratch().ok();
        self.runner.limit_total_output(&mut outcome.facts[0], printed, &program, scratch);

        // The program was not idle by its own fault if the interactor was busy for much of the
        // time, and never had to wait long for the program.
        let [program_facts, interactor_facts] = &mut outcome.facts;
        let is_stuck = outcome.deadlock.is_some();
        if program_facts.stop == Some(StopReason::Idle)
            && !is_stuck
            && sharing == Sharing::Shared
            && interactor_facts.runnable > program.launch.wall_limit / 10
            && interactor_facts.longest_sleep < program.launch.wall_limit / 2
        {
            program_facts.stop = Some(StopReason::Starved);
        }
        let was_slowed = recording == Recording::WhileShort
            && !is_stuck
            && messages > MAX_HARMLESS_MESSAGES
            && program_facts.stop == Some(StopReason::Idle);
        Ok(Exchange {
            is_incomplete: outcome.was_stopped_by_listener || was_slowed,
            outcome,
            transcript: transcript.into_text(),
            interactor_cell,
        })
    }

    /// Decides which of the two programs is to blame, if either is.
    fn judge(&self, exchange: Exchange<'_>) -> Result<(RunOutput, Decision), RunError> {
        let [program_facts, interactor_facts] = exchange.outcome.facts;
        let [program_stderr, interactor_stderr] = exchange.outcome.stderr;
        let interactor_ended_first = exchange.outcome.interactor_ended_first;
        let mut run = self.runner.run_output(program_facts, Spool::default(), program_stderr);
        run.transcript = exchange.transcript;

        if let Some(wait) = exchange.outcome.deadlock {
            if let Some(failure) = &mut run.failure
                && failure.verdict == Verdict::TimeLimit
            {
                failure.message = deadlock_message(wait);
            }
            let feedback = self.feedback.clone();
            return Ok((run, Decision { check: CheckResult::default(), feedback }));
        }

        let scratch = exchange.interactor_cell.last_scratch()?;
        let mut feedback = self.feedback.clone();
        let decision = self.interactor.decision(
            self.input.case,
            &interactor_facts,
            &interactor_stderr,
            scratch,
            &mut feedback,
        );
        // Once the interactor has rejected the program, a later crash of the program is only a
        // consequence. A partial score counts as such a rejection only if the interactor's exit
        // code got the program stopped.
        if let Ok(check) = &decision
            && !check.accepted
            && interactor_ended_first
            && (check.fraction == 0.0 || self.is_rejection(&interactor_facts))
        {
            run.failure = None;
        }

        let Some(failure) = &mut run.failure else {
            let check = decision?;
            let settings = self.interactor.settings;
            if settings.protocol == CheckerProtocol::Testlib
                && let Some(mut result_file) = scratch.open(Path::new(OUTPUT_FILE))
            {
                io::copy(&mut result_file, &mut run.output)
                    .map_err(file_error(&settings.program.path))?;
            }
            return Ok((run, Decision { check, feedback }));
        };
        // Many interactors crash on the end of input that a failed program leaves them with. So an
        // interactor's error counts only if it came first, or if the interactor exceeded a limit.
        if interactor_ended_first || interactor_facts.stop.is_some() {
            decision?;
        }
        if program_facts.stop == Some(StopReason::Idle) && failure.verdict == Verdict::TimeLimit {
            failure.message += &format!("; {FLUSH_QUESTION}");
        }
        Ok((run, Decision { check: CheckResult::default(), feedback }))
    }

    fn program_failed(&self, facts: &RunFacts) -> bool {
        Failure::of_run(facts, &self.runner.limits, self.runner.ignores_exit_code(facts)).is_some()
    }

    /// Whether the interactor ended in a way that rules out accepting the program.
    fn is_rejection(&self, facts: &RunFacts) -> bool {
        match facts.ending {
            Ending::Exit(code) => !may_accept(self.interactor.settings.protocol, code),
            Ending::Signal(_) => true,
        }
    }
}

/// Explains a deadlock in which the program was stuck on `wait`.
fn deadlock_message(wait: PipeWait) -> String {
    let question = match wait {
        PipeWait::Reading => FLUSH_QUESTION,
        PipeWait::Writing => "does it read each reply before it writes more?",
    };
    format!("the program and the interactor are idle, and each waits for the other; {question}")
}

fn verdict_of(run: &RunOutput, decision: &Decision) -> Verdict {
    match &run.failure {
        Some(failure) => failure.verdict,
        None if decision.check.accepted => Verdict::Accepted,
        None => Verdict::WrongAnswer,
    }
}
