//! Runs a program in a cell and collects what it writes.
//!
//! Output is read in batches, not as it comes. Waking a reader is charged to the writer, so a
//! program that flushes every line would otherwise pay CPU time for how it is observed.

use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::Errno;
use rustix::pipe::fcntl_setpipe_size;

use super::stopwatch::Stopwatch;
use super::{Cell, During, Launch, RunFacts, SandboxError, StopReason, pipe};
use crate::units::ByteSize;

const BATCH_PAUSE: Timespec = Timespec { tv_sec: 0, tv_nsec: 2_000_000 };
/// The longest that Tribunal waits while it serves a run, so that it can tell when it was frozen.
pub(super) const HEARTBEAT: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };
pub(super) const LONGEST_TURN: Duration = Duration::from_millis(150);
/// The default capacity of a pipe.
const CHUNK: usize = 64 << 10;
const SMALLEST_PIPE: usize = 4 << 10;
const LARGE_PIPE: usize = 1 << 20;

/// Where a program's standard streams lead.
pub struct Streams<'a> {
    pub stdin: BorrowedFd<'a>,
    pub stdout: &'a mut dyn Write,
    /// Without one, standard error joins standard output.
    pub stderr: Option<&'a mut dyn Write>,
    /// The run is stopped when standard output passes this.
    pub output_limit: ByteSize,
}

struct Drain<'a> {
    pipe: OwnedFd,
    sink: &'a mut dyn Write,
    total: u64,
    limit: u64,
    enlarged: bool,
}

impl<'a> Drain<'a> {
    fn new(sink: &'a mut dyn Write, limit: u64) -> io::Result<(Self, OwnedFd)> {
        let (pipe, writer) = pipe()?;
        fcntl_setfl(&pipe, OFlags::NONBLOCK)?;
        Ok((Self { pipe, sink, total: 0, limit, enlarged: false }, writer))
    }

    /// Moves one chunk, and tells whether more is likely to be waiting.
    fn pump(&mut self, buffer: &mut Vec<u8>) -> io::Result<bool> {
        buffer.clear();
        match rustix::io::read(&self.pipe, spare_capacity(buffer)) {
            Ok(_) | Err(Errno::AGAIN) => {}
            Err(error) => return Err(error.into()),
        }
        let wanted = self.limit.saturating_sub(self.total).min(buffer.len() as u64);
        self.sink.write_all(&buffer[..wanted as usize])?;
        if buffer.len() >= CHUNK / 2 && !self.enlarged {
            self.enlarged = true;
            // Refused when the user's pipes are over their allowance, which only costs speed.
            let _ = fcntl_setpipe_size(&self.pipe, LARGE_PIPE);
        }
        self.total += buffer.len() as u64;
        Ok(buffer.len() >= SMALLEST_PIPE)
    }

    fn overflowed(&self) -> bool {
        self.total > self.limit
    }
}

impl Cell {
    /// Runs a program to its end.
    pub fn run(&mut self, launch: &Launch, streams: Streams<'_>) -> Result<RunFacts, SandboxError> {
        const STEP: &str = "collect a program's output";
        let (mut stdout, out) = Drain::new(streams.stdout, streams.output_limit.0).during(STEP)?;
        let (joined, mut nowhere) = (streams.stderr.is_none(), io::sink());
        let sink: &mut dyn Write = match streams.stderr {
            Some(sink) => sink,
            None => &mut nowhere,
        };
        let (mut stderr, err) = Drain::new(sink, u64::MAX).during(STEP)?;
        self.next_scratch()?;
        let mut attendance = Stopwatch::new(Instant::now(), LONGEST_TURN);
        // The writing ends stay open here, so the pipes are readable only when they hold data.
        self.start(launch, [streams.stdin, out.as_fd(), if joined { &out } else { &err }.as_fd()])?;

        let mut buffer = Vec::with_capacity(CHUNK);
        let (mut pause, mut cancelled) = (true, false);
        let mut facts = loop {
            let mut fds = [self.as_fd(), stdout.pipe.as_fd(), stderr.pipe.as_fd()]
                .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            let (watched, timeout) = if pause { (1, BATCH_PAUSE) } else { (3, HEARTBEAT) };
            match poll(&mut fds[..watched], Some(&timeout)) {
                Ok(_) | Err(Errno::INTR) => {}
                Err(error) => return Err(error).during(STEP),
            }
            if !fds[0].revents().is_empty()
                && let Some(facts) = self.hear(&mut attendance)?
            {
                break facts;
            }
            let before = stdout.total + stderr.total;
            let busy =
                stdout.pump(&mut buffer).during(STEP)? | stderr.pump(&mut buffer).during(STEP)?;
            pause = !busy && stdout.total + stderr.total > before;
            attendance.lap();
            if stdout.overflowed() && !cancelled {
                cancelled = true;
                self.cancel()?;
            }
        };

        while stdout.pump(&mut buffer).during(STEP)? {}
        while stderr.pump(&mut buffer).during(STEP)? {}
        if stdout.overflowed() {
            facts.stop = Some(StopReason::Output);
        }
        Ok(facts)
    }
}

/// Keeps the start and the end of a stream of any length, which is where its causes are told.
#[derive(Clone, Debug, Default)]
pub struct HeadAndTail {
    head: Vec<u8>,
    tail: Vec<u8>,
    cut: bool,
}

impl HeadAndTail {
    const SIZE: usize = 16 << 10;

    /// What was kept, with a line of `…` where something is missing.
    pub fn into_bytes(self) -> Vec<u8> {
        let gap: &[u8] = if self.cut { "\n…\n".as_bytes() } else { b"" };
        [&self.head, gap, &self.tail].concat()
    }
}

impl Write for HeadAndTail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (head, tail) = bytes.split_at(bytes.len().min(Self::SIZE - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(tail);
        if self.tail.len() > Self::SIZE {
            self.tail.drain(..self.tail.len() - Self::SIZE);
            self.cut = true;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
