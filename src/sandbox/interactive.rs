//! Runs a program and its interactor, each in its own cell (see `cell.rs`), with each one's output
//! as the other's input.
//!
//! Tribunal keeps every end of every pipe open until its owner has been reaped. So neither side
//! meets a broken pipe, and which of them ended by its own choice is never a race. A side that
//! closes its output and goes on is reported by its cell, and the other side's input is then ended.
//!
//! Every array here has the program at index 0 and the interactor at index 1. Each of the two is a
//! *side*, and `1 - index` is the other side.

use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd, RawFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;

use super::capture::{MAX_LAP, POLL_TIMEOUT};
use super::cell::{Cell, Event};
use super::connection::Connection;
use super::protocol::Wiring;
use super::stdio::{PIPE_CAPACITY, output_pipe, read_available};
use super::stopwatch::{MIN_FREEZE, Stopwatch};
use super::{Disturbance, During, HeadAndTail, Launch, PipeWait, Result, RunFacts, StopReason};

const PROGRAM: usize = 0;
const INTERACTOR: usize = 1;
const BOTH: [usize; 2] = [PROGRAM, INTERACTOR];
/// Two sides are in a deadlock only if both have been stuck for this long, since the news from
/// either cell may be a little old.
const MIN_DEADLOCK: Duration = Duration::from_millis(200);
const STEP: &str = "connect two programs";

/// A callback that gets the index of a side, and bytes that the side has sent. Returning `false`
/// stops both sides.
type Listener<'a> = &'a mut dyn FnMut(usize, &[u8]) -> bool;

/// A program and its interactor, in that order, ready to run.
pub struct InteractiveRun<'a> {
    pub cells: [&'a mut Cell; 2],
    pub launches: [&'a Launch; 2],
    /// With a listener, everything passes through Tribunal, which doubles the cost of a message.
    pub listener: Option<Listener<'a>>,
    /// For each side, a function that returns whether the side has failed if it ended with these
    /// facts.
    pub has_failed: [&'a dyn Fn(&RunFacts) -> bool; 2],
    /// Both sides are stopped when they have waited for each other for this long, even if the
    /// program's wall limit is longer.
    pub deadlock_limit: Duration,
}

/// How the program and the interactor ended, in that order.
pub struct InteractiveOutcome {
    pub facts: [RunFacts; 2],
    /// The start and the end of each side's standard error.
    pub stderr: [Vec<u8>; 2],
    /// The size of all that the program wrote to standard error.
    pub program_stderr_size: u64,
    /// Whether the interactor ended because of what it had read, before its input was closed.
    pub interactor_ended_first: bool,
    /// Whether the listener had both sides stopped.
    pub was_stopped_by_listener: bool,
    /// What the program was trying to do, if the two were stopped while each waited for the other.
    pub deadlock: Option<PipeWait>,
}

/// The state of the program or of the interactor while the two run.
struct Side {
    /// Carries this side's standard output to the other side.
    stdout: Connection,
    stderr_reader: OwnedFd,
    stderr_writer: OwnedFd,
    stderr: HeadAndTail,
    /// This is `None` until the side has ended.
    facts: Option<RunFacts>,
    /// Whether its cell was frozen before it started, so that the other side waited in vain.
    started_late: bool,
    /// Whether Tribunal has closed this side's standard input.
    is_input_closed: bool,
    /// Whether the side has closed its standard output without ending.
    has_closed_output: bool,
    stuck_on: Option<PipeWait>,
}

impl Side {
    fn pair(is_relayed: bool) -> io::Result<[Self; 2]> {
        let to_interactor = Connection::new(is_relayed)?;
        let to_program = Connection::new(is_relayed)?;
        Ok([Self::new(to_interactor)?, Self::new(to_program)?])
    }

    fn new(stdout: Connection) -> io::Result<Self> {
        let (stderr_reader, stderr_writer) = output_pipe()?;
        Ok(Self {
            stdout,
            stderr_reader,
            stderr_writer,
            stderr: HeadAndTail::default(),
            facts: None,
            started_late: false,
            is_input_closed: false,
            has_closed_output: false,
            stuck_on: None,
        })
    }

    /// Reads one buffer of error output, or all that is left if the side has ended.
    fn collect_stderr(&mut self, buffer: &mut Vec<u8>) -> io::Result<()> {
        loop {
            read_available(&self.stderr_reader, buffer)?;
            self.stderr.write_all(buffer)?;
            if buffer.is_empty() || self.facts.is_none() {
                return Ok(());
            }
        }
    }
}

impl InteractiveRun<'_> {
    /// Runs both sides until both have ended.
    pub fn run(mut self) -> Result<InteractiveOutcome> {
        let mut sides = Side::pair(self.listener.is_some()).during(STEP)?;
        // Waiting for the cells to be ready must not count as a pause in the run.
        for cell in &mut self.cells {
            cell.next_scratch()?;
        }
        let mut stopwatch = Stopwatch::new(Instant::now(), MAX_LAP);
        for index in [INTERACTOR, PROGRAM] {
            let stdin = sides[1 - index].stdout.reader.as_fd();
            let stdout = sides[index].stdout.sender_stdout().as_fd();
            let stderr = sides[index].stderr_writer.as_fd();
            self.cells[index].start(
                self.launches[index],
                Wiring::Connected,
                [stdin, stdout, stderr],
            )?;
        }

        let mut buffer = Vec::with_capacity(PIPE_CAPACITY);
        let mut was_stopped_by_listener = false;
        let mut deadlock = None;
        let mut last_progress_at = Duration::ZERO;
        loop {
            let ready = self.wait(&sides).during(STEP)?;
            stopwatch.lap();
            for index in BOTH {
                let has_reply = ready.contains(&self.cells[index].channel.socket.as_raw_fd());
                if has_reply {
                    self.handle_reply(index, &mut sides, &mut stopwatch)?;
                }
                if has_reply || ready.contains(&sides[index].stderr_reader.as_raw_fd()) {
                    sides[index].collect_stderr(&mut buffer).during(STEP)?;
                }
            }

            if deadlock.is_none() && self.is_deadlock(&sides, stopwatch.elapsed - last_progress_at)
            {
                deadlock = sides[PROGRAM].stuck_on;
                for cell in &mut self.cells {
                    cell.cancel()?;
                }
            }

            for index in BOTH {
                sides[index].stdout.transfer(&mut buffer).during(STEP)?;
                if !buffer.is_empty() || sides[index].stuck_on.is_none() {
                    last_progress_at = stopwatch.elapsed;
                }
                if let Some(listener) = &mut self.listener
                    && !buffer.is_empty()
                {
                    let may_go_on = listener(index, &buffer);
                    if !may_go_on && !was_stopped_by_listener {
                        was_stopped_by_listener = true;
                        for cell in &mut self.cells {
                            cell.cancel()?;
                        }
                    }
                }
                self.close_output_if_ended(index, &mut sides)?;
            }

            if let Some(program) = sides[PROGRAM].facts
                && let Some(interactor) = sides[INTERACTOR].facts
            {
                return Ok(outcome(
                    [program, interactor],
                    sides,
                    was_stopped_by_listener,
                    deadlock,
                ));
            }
        }
    }

    /// Whether to stop the two sides, when nothing has happened for this long.
    fn is_deadlock(&self, sides: &[Side; 2], stuck_for: Duration) -> bool {
        if sides.iter().any(|side| side.stuck_on.is_none()) {
            return false;
        }
        match [sides[PROGRAM].facts, sides[INTERACTOR].facts] {
            [None, None] => stuck_for >= self.deadlock_limit,
            [Some(program), None] => {
                program.stop == Some(StopReason::Idle) && stuck_for >= MIN_DEADLOCK
            }
            [_, Some(_)] => false,
        }
    }

    /// Waits a while for anything to happen, and returns the descriptors that are ready.
    fn wait(&self, sides: &[Side; 2]) -> io::Result<Vec<RawFd>> {
        let mut fds = Vec::new();
        for index in BOTH {
            if sides[index].facts.is_none() {
                fds.push(PollFd::new(&self.cells[index].channel.socket, PollFlags::IN));
            }
        }
        fds.extend(sides.iter().map(|side| PollFd::new(&side.stderr_reader, PollFlags::IN)));
        fds.extend(sides.iter().filter_map(|side| side.stdout.poll_fd()));

        retry_on_intr(|| poll(&mut fds, Some(&POLL_TIMEOUT)))?;
        let ready = fds.iter().filter(|fd| !fd.revents().is_empty());
        Ok(ready.map(|fd| fd.as_fd().as_raw_fd()).collect())
    }

    /// Handles a message from one side's cell. An interactor that fails gets the program stopped.
    fn handle_reply(
        &mut self,
        index: usize,
        sides: &mut [Side; 2],
        stopwatch: &mut Stopwatch,
    ) -> Result<()> {
        let facts = match self.cells[index].handle_reply(stopwatch)? {
            Some(Event::Ended(facts)) => facts,
            Some(Event::OutputClosed) => {
                sides[index].has_closed_output = true;
                return Ok(());
            }
            Some(Event::Stuck(wait)) => {
                sides[index].stuck_on = wait;
                return Ok(());
            }
            Some(Event::WaitsForInput | Event::LapStarted(_)) | None => return Ok(()),
        };
        sides[index].facts = Some(facts);
        sides[index].started_late = stopwatch.elapsed > facts.wall + MIN_FREEZE;
        sides[1 - index].stdout.has_receiver_ended = true;

        if index == INTERACTOR && sides[PROGRAM].facts.is_none() && self.has_failed[index](&facts) {
            self.cells[PROGRAM].cancel()?;
        }
        Ok(())
    }

    /// Ends the other side's input, if this side has ended or closed its output, and all that it
    /// sent has been passed on.
    fn close_output_if_ended(&mut self, index: usize, sides: &mut [Side; 2]) -> Result<()> {
        // A side that closes its output ends the other side's input.
        if sides[index].has_closed_output
            && sides[index].facts.is_none()
            && sides[1 - index].facts.is_none()
            && let Some(writer) = sides[index].stdout.take_writer()
        {
            drop(writer);
            sides[1 - index].is_input_closed = true;
        }
        if let Some(facts) = sides[index].facts
            && sides[1 - index].facts.is_none()
            && let Some(writer) = sides[index].stdout.take_writer()
        {
            if index == PROGRAM && self.has_failed[index](&facts) {
                // The interactor first gets to judge what the failed program did send.
                return self.cells[INTERACTOR].close_when_idle(writer);
            }
            drop(writer);
            sides[1 - index].is_input_closed = true;
        }
        Ok(())
    }
}

fn outcome(
    mut facts: [RunFacts; 2],
    sides: [Side; 2],
    was_stopped_by_listener: bool,
    deadlock: Option<PipeWait>,
) -> InteractiveOutcome {
    if deadlock.is_some() {
        facts[PROGRAM].stop = Some(StopReason::Idle);
    }
    // A cell that is frozen before its program starts cannot know that the other side is waiting,
    // so neither cell has reported this freeze.
    for index in BOTH {
        if facts[index].stop == Some(StopReason::Idle) && sides[1 - index].started_late {
            facts[index].disturbance = Some(Disturbance::Freeze);
        }
    }
    let saw_end_of_input = sides[INTERACTOR].is_input_closed || facts[INTERACTOR].closed_when_idle;
    InteractiveOutcome {
        facts,
        program_stderr_size: sides[PROGRAM].stderr.size,
        stderr: sides.map(|side| side.stderr.into_bytes()),
        interactor_ended_first: !saw_end_of_input,
        was_stopped_by_listener,
        deadlock,
    }
}
