//! *Screening* runs a program on many inputs in one sandboxed run, where its language starts slowly.
//!
//! It only imitates real runs, so it decides nothing. A caller may pass over an input whose screened
//! output is right. Any other input needs an ordinary run.

use std::io::{BufRead, Read};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::CaseRunner;
use crate::language::{Builder, Program};
use crate::model::{Limits, Staging};
use crate::sandbox::sealed_file;
use crate::units::ByteSize;

/// On an input or an output that is larger, or a run that is longer, a slow start hardly matters.
const MAX_INPUT_BYTES: usize = 32 << 10;
const MAX_OUTPUT_BYTES: usize = 256 << 10;
const MAX_TIME_EACH: Duration = Duration::from_millis(250);
/// One run takes no further input after this long, so that its caller can keep to a deadline.
const MAX_TIME_IN_ALL: Duration = Duration::from_millis(800);
const MIN_TIME_IN_ALL: Duration = Duration::from_millis(20);
const START_TIME: Duration = Duration::from_secs(2);
/// Screening is given up once it has been of no use this many times more than it has been of use.
const MAX_EXCESS_MISSES: usize = 8;

/// A program under its language's screen.
pub struct Screen<'a> {
    program: Program<'a>,
    limits: Limits,
    arguments: Vec<String>,
    /// How many inputs it has been run on, and how many of those were run in the ordinary way too.
    screened: AtomicUsize,
    missed: AtomicUsize,
}

/// One run that is to be imitated.
#[derive(Clone, Copy)]
pub struct ScreenRequest<'a> {
    pub input: &'a [u8],
    /// A generator's last argument.
    pub seed: Option<u64>,
}

/// Some requests, which are screened when their outputs are first asked for.
pub struct Batch<'a> {
    screen: Option<&'a Screen<'a>>,
    requests: Vec<ScreenRequest<'a>>,
    /// The outputs of the first requests.
    outputs: Vec<Reply>,
    deadline: Option<Instant>,
}

/// What a screen gives for one request. There is no output if the program failed, was slow, or printed
/// much.
#[derive(Clone, Default)]
struct Reply {
    output: Option<Vec<u8>>,
}

impl<'a> Screen<'a> {
    /// Returns `None` unless the program's language has a screen, and its runs use only standard input
    /// and standard output.
    pub fn of_runner(builder: &Builder, runner: &CaseRunner<'a>) -> Option<Self> {
        let spec = runner.tools.spec;
        let has_passes = spec.check.checker.as_ref().is_some_and(|checker| checker.passes > 1);
        if spec.is_interactive()
            || has_passes
            || spec.run.typed
            || spec.run.staging != Staging::default()
        {
            return None;
        }
        Self::new(builder, &runner.program, runner.limits, Vec::new())
    }

    pub fn new(
        builder: &Builder,
        program: &Program<'a>,
        limits: Limits,
        arguments: Vec<String>,
    ) -> Option<Self> {
        let program = builder.under_screen(program)?;
        Some(Self { program, limits, arguments, screened: 0.into(), missed: 0.into() })
    }

    /// Records that a screened input needed an ordinary run as well.
    pub fn count_miss(&self) {
        self.missed.fetch_add(1, Relaxed);
    }

    pub fn is_of_use(&self) -> bool {
        2 * self.missed.load(Relaxed) < self.screened.load(Relaxed) + MAX_EXCESS_MISSES
    }

    /// Returns the replies to as many of the first requests as one run gets to in `time_in_all`.
    fn run(&self, requests: &[ScreenRequest], time_in_all: Duration) -> Option<Vec<Reply>> {
        let time_each = MAX_TIME_EACH.min(self.limits.time / 2).max(Duration::from_millis(1));
        let descriptor = if self.program.has_driver() { 3 } else { 1 };
        let max_bytes = self.limits.output.0.min(MAX_OUTPUT_BYTES as u64);
        let times = format!("{} {}", time_each.as_millis(), time_in_all.as_millis());
        let mut text = format!("{descriptor} {max_bytes} {times}\n").into_bytes();
        for ScreenRequest { input, seed } in requests {
            let seed = seed.map(|seed| format!(" {seed}")).unwrap_or_default();
            text.extend(format!("{}{seed}\n", input.len()).as_bytes());
            text.extend(*input);
        }

        let time = 2 * (MAX_TIME_IN_ALL + time_each) + START_TIME;
        let limits = Limits { time, output: ByteSize::mib(16), ..self.limits };
        let stdin = sealed_file(text.as_slice()).ok()?;
        let mut execution = self.program.execution(&limits);
        execution.add_arguments(&self.arguments);
        execution.launch.diverts_stdout = false;
        execution.stdin = Some(&stdin);
        let replies = self.program.sandbox().run(&execution).ok()?.stdout_bytes().ok()?;

        let mut rest = replies.as_slice();
        Some(std::iter::from_fn(|| read_reply(&mut rest)).take(requests.len()).collect())
    }
}

/// Reads one reply, unless the replies end before it does.
fn read_reply(replies: &mut &[u8]) -> Option<Reply> {
    let mut header = String::new();
    replies.read_line(&mut header).ok()?;
    if header == "-\n" {
        return Some(Reply::default());
    }
    let length =
        header.strip_suffix('\n')?.parse().ok().filter(|&length| length <= replies.len())?;
    let mut output = vec![0; length];
    replies.read_exact(&mut output).ok()?;
    Some(Reply { output: Some(output) })
}

impl<'a> Batch<'a> {
    pub fn new(screen: Option<&'a Screen<'a>>, requests: Vec<ScreenRequest<'a>>) -> Self {
        Self { screen, requests, outputs: Vec::new(), deadline: None }
    }

    /// Has the screen take no further request after a deadline.
    pub fn until(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    pub fn of_inputs(
        screen: Option<&'a Screen<'a>>,
        inputs: impl IntoIterator<Item = &'a [u8]>,
    ) -> Self {
        Self::new(
            screen,
            inputs.into_iter().map(|input| ScreenRequest { input, seed: None }).collect(),
        )
    }

    /// Whether a run of the screen has got as far as the request at `index`.
    pub fn has_reached(&self, index: usize) -> bool {
        index < self.outputs.len()
    }

    /// Takes the screened output of the request at `index`, if there is one. Indices must rise.
    pub fn take_output(&mut self, index: usize) -> Option<Vec<u8>> {
        let is_small = |request: &ScreenRequest| request.input.len() <= MAX_INPUT_BYTES;
        let screen = self.screen.filter(|screen| screen.is_of_use())?;
        if !is_small(&self.requests[index]) {
            return None;
        }
        if index >= self.outputs.len() {
            let small = Vec::from_iter(
                (index..self.requests.len()).filter(|&at| is_small(&self.requests[at])),
            );
            let requests = Vec::from_iter(small.iter().map(|&at| self.requests[at]));
            let time_left =
                self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            let time = time_left.unwrap_or(MAX_TIME_IN_ALL).clamp(MIN_TIME_IN_ALL, MAX_TIME_IN_ALL);
            let outputs = screen.run(&requests, time).unwrap_or_default();
            screen.screened.fetch_add(outputs.len().max(1), Relaxed);
            self.outputs.resize(index + 1, Reply::default());
            for (at, output) in small.into_iter().zip(outputs) {
                self.outputs.resize(at + 1, Reply::default());
                self.outputs[at] = output;
            }
        }
        let output = self.outputs[index].output.take();
        if output.is_none() {
            screen.count_miss();
        }
        output
    }
}
