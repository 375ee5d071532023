//! Runs one program in a cell (see `cell.rs`) and collects what it writes.
//!
//! Output is read in batches, not as it comes. The kernel charges the writer for waking a reader,
//! so a program that flushes every line would otherwise pay CPU time for being observed.

use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::cell::{Cell, Event};
use super::protocol::Wiring;
use super::stdio::{MIN_PIPE_CAPACITY, PIPE_CAPACITY, output_pipe, read_available};
use super::stopwatch::Stopwatch;
use super::typing::Typist;
use super::{During, LapRules, Laps, Launch, Result, RunFacts, StopReason};
use crate::units::ByteSize;

/// How long output is left to pile up after a small read.
const BATCH_DELAY: Timespec = Timespec { tv_sec: 0, tv_nsec: 2_000_000 };
/// The longest that Tribunal waits while it serves a run, so that a longer gap reveals a pause (see
/// `stopwatch.rs`).
pub const POLL_TIMEOUT: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };
/// A lap of the loop that serves a run takes longer than this only if Tribunal was paused.
pub const MAX_LAP: Duration = Duration::from_millis(150);
const ENLARGED_PIPE_CAPACITY: usize = 1 << 20;
/// The limit for a stream whose length does not matter.
const NO_LIMIT: u64 = u64::MAX;
const STEP: &str = "collect a program's output";

/// Where a program's standard streams lead.
pub struct Streams<'a> {
    pub stdin: BorrowedFd<'a>,
    pub stdout: &'a mut dyn Write,
    /// If this is `None`, standard error joins standard output.
    pub stderr: Option<&'a mut dyn Write>,
    /// The run is stopped when its standard output exceeds this.
    pub output_limit: ByteSize,
}

/// Copies one output stream of a program from a pipe to a sink.
struct Collector<'a> {
    reader: OwnedFd,
    /// The program's end also stays open here, so that the pipe is readable only when it holds data.
    writer: OwnedFd,
    sink: &'a mut dyn Write,
    bytes_read: u64,
    /// Bytes beyond this are counted, but do not reach the sink.
    limit: u64,
    is_enlarged: bool,
}

impl<'a> Collector<'a> {
    fn new(sink: &'a mut dyn Write, limit: u64) -> Result<Self> {
        let (reader, writer) = output_pipe().during(STEP)?;
        Ok(Self { reader, writer, sink, bytes_read: 0, limit, is_enlarged: false })
    }

    /// Copies up to one buffer without blocking, and returns whether more is likely to be waiting.
    /// A typist gets a copy for its transcript.
    fn copy_available(
        &mut self,
        buffer: &mut Vec<u8>,
        typist: Option<&mut Typist<'_>>,
    ) -> Result<bool> {
        read_available(&self.reader, buffer).during(STEP)?;
        let length = buffer.len();
        let kept = self.limit.saturating_sub(self.bytes_read).min(length as u64);
        self.sink.write_all(&buffer[..kept as usize]).during(STEP)?;
        if let Some(typist) = typist {
            typist.transcript.write_all(&buffer[..kept as usize]).during(STEP)?;
        }
        self.bytes_read += length as u64;

        if length >= PIPE_CAPACITY / 2 && !self.is_enlarged {
            self.is_enlarged = true;
            // The kernel refuses if the user's pipes are over their allowance, which only costs speed.
            let _ = rustix::pipe::fcntl_setpipe_size(&self.reader, ENLARGED_PIPE_CAPACITY);
        }
        Ok(length >= MIN_PIPE_CAPACITY)
    }
}

impl Cell {
    /// Runs a program to its end, and copies its output to `streams` meanwhile.
    pub fn run(&mut self, launch: &Launch, streams: Streams<'_>) -> Result<RunFacts> {
        self.run_attended(launch, streams, None, None)
    }

    /// Like [`Self::run`]. If there is a typist, standard input must be its pipe. If there are rules
    /// for laps, the laps are recorded.
    pub(super) fn run_attended(
        &mut self,
        launch: &Launch,
        streams: Streams<'_>,
        mut typist: Option<&mut Typist<'_>>,
        mut laps: Option<(&LapRules, &mut Laps)>,
    ) -> Result<RunFacts> {
        let is_joined = streams.stderr.is_none();
        let stderr_sink: &mut dyn Write = match streams.stderr {
            Some(sink) => sink,
            None => &mut io::sink(),
        };
        let mut stdout = Collector::new(streams.stdout, streams.output_limit.0)?;
        let mut stderr = Collector::new(stderr_sink, NO_LIMIT)?;
        let stderr_writer = if is_joined { &stdout.writer } else { &stderr.writer };

        // Waiting for the cell to be ready must not count as a pause in the run.
        self.next_scratch()?;
        let mut stopwatch = Stopwatch::new(Instant::now(), MAX_LAP);
        let wiring = if typist.is_some() { Wiring::Typed } else { Wiring::Plain };
        self.start(launch, wiring, [streams.stdin, stdout.writer.as_fd(), stderr_writer.as_fd()])?;

        let mut buffer = Vec::with_capacity(PIPE_CAPACITY);
        let mut is_batching = true;
        let mut is_cancelled = false;
        let mut facts = loop {
            let has_reply = self.wait_for_run(&stdout.reader, &stderr.reader, is_batching)?;
            let event = if has_reply { self.handle_reply(&mut stopwatch)? } else { None };
            if let Some(Event::Ended(facts)) = event {
                break facts;
            }

            let read_before = stdout.bytes_read + stderr.bytes_read;
            let mut has_more = stdout.copy_available(&mut buffer, typist.as_deref_mut())?;
            if let Some((rules, laps)) = &mut laps {
                if let Some(Event::LapStarted(time)) = event {
                    laps.times.push(time);
                }
                if laps.start_if_marked(rules, &buffer, stdout.bytes_read) {
                    self.start_lap(rules)?;
                }
            }
            has_more |= stderr.copy_available(&mut buffer, None)?;
            is_batching = !has_more && stdout.bytes_read + stderr.bytes_read > read_before;
            stopwatch.lap();

            if stdout.bytes_read > stdout.limit && !is_cancelled {
                is_cancelled = true;
                self.cancel()?;
            }
            if let Some(Event::WaitsForInput) = event
                && let Some(typist) = typist.as_deref_mut()
            {
                // All that the program printed before it began to wait comes before the line.
                while stdout.bytes_read <= stdout.limit
                    && stdout.copy_available(&mut buffer, Some(typist))?
                {}
                typist.type_line().during("type a program's input")?;
                self.report_typed(typist.has_ended())?;
            }
        };

        while stdout.copy_available(&mut buffer, typist.as_deref_mut())? {}
        while stderr.copy_available(&mut buffer, None)? {}
        if stdout.bytes_read > stdout.limit {
            facts.stop = Some(StopReason::Output);
        }
        Ok(facts)
    }

    /// Waits a while for a reply from the helper, and returns whether one has come. Output also ends
    /// the wait, unless a batch is being left to pile up.
    fn wait_for_run(&self, stdout: &OwnedFd, stderr: &OwnedFd, is_batching: bool) -> Result<bool> {
        let mut fds =
            [&self.channel.socket, stdout, stderr].map(|fd| PollFd::new(fd, PollFlags::IN));
        let polled = if is_batching {
            // Only the helper's socket, which comes first, can end this wait.
            poll(&mut fds[..1], Some(&BATCH_DELAY))
        } else {
            poll(&mut fds, Some(&POLL_TIMEOUT))
        };
        if polled != Err(Errno::INTR) {
            polled.during(STEP)?;
        }
        Ok(!fds[0].revents().is_empty())
    }
}

/// Keeps the start and the end of a stream of any length. Those parts of a program's error output
/// are the ones that explain a failure.
#[derive(Default)]
pub struct HeadAndTail {
    head: Vec<u8>,
    tail: Vec<u8>,
    is_cut: bool,
    /// How many bytes were written, whether or not they were kept.
    pub(super) size: u64,
}

/// The most bytes that [`HeadAndTail`] keeps at each end.
const MAX_KEPT: usize = 16 << 10;

impl HeadAndTail {
    /// Returns what was kept, with a line of `…` where something is missing.
    pub fn into_bytes(self) -> Vec<u8> {
        let gap = if self.is_cut { "\n…\n" } else { "" };
        [&self.head, gap.as_bytes(), &self.tail].concat()
    }
}

impl Write for HeadAndTail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (head, tail) = bytes.split_at(bytes.len().min(MAX_KEPT - self.head.len()));
        self.size += bytes.len() as u64;
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(tail);
        if self.tail.len() > MAX_KEPT {
            self.tail.drain(..self.tail.len() - MAX_KEPT);
            self.is_cut = true;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
