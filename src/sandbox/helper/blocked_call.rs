//! Finds out whether a sleeping thread waits for a certain pipe, from the system call that
//! `/proc/TID/syscall` shows.
//!
//! A pipe is recognised by its inode and not by a descriptor's number, because programs duplicate
//! and reopen their standard streams.

use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::Duration;

use libc::{POLLIN, c_long};
use rustix::process::Pid;

/// A list of descriptors is read only this far, since a program can open no more files.
const MAX_DESCRIPTORS: u64 = 1024;

/// Tells one pipe from all other files.
#[derive(Clone, Copy, PartialEq)]
pub struct PipeId {
    device: u64,
    inode: u64,
}

impl PipeId {
    pub fn of(pipe: &OwnedFd) -> io::Result<Self> {
        let stat = rustix::fs::fstat(pipe)?;
        Ok(Self { device: stat.st_dev, inode: stat.st_ino })
    }

    /// Whether `path`, which is a link in /proc, leads to this pipe.
    pub fn is_at(self, path: impl AsRef<Path>) -> bool {
        rustix::fs::stat(path.as_ref())
            .is_ok_and(|stat| stat.st_dev == self.device && stat.st_ino == self.inode)
    }
}

/// How a thread waits for input.
#[derive(Clone, Copy, PartialEq)]
pub enum InputWait {
    /// It reads the pipe, or has named it to `poll` or `select`.
    Direct,
    /// An event loop watches the pipe, and wakes up by itself after this time.
    EventLoop(Duration),
}

/// The system call in which a thread sleeps.
pub struct BlockedCall {
    thread: Pid,
    number: c_long,
    arguments: [u64; 6],
}

impl BlockedCall {
    /// Returns `None` if the thread is running or is not in a system call.
    pub fn of(thread: Pid) -> io::Result<Option<Self>> {
        let text = fs::read_to_string(format!("/proc/{thread}/syscall"))?;
        Ok(Self::parse(thread, &text))
    }

    /// The text has the call's number in decimal, and then its arguments in hexadecimal.
    fn parse(thread: Pid, text: &str) -> Option<Self> {
        let mut words = text.split_whitespace();
        let number = words.next()?.parse().ok()?;
        let mut arguments = [0; 6];
        for argument in &mut arguments {
            *argument = u64::from_str_radix(words.next()?.strip_prefix("0x")?, 16).ok()?;
        }
        Some(Self { thread, number, arguments })
    }

    /// Returns how the call waits for something to read in `pipe`, if it does.
    pub fn input_wait(&self, pipe: PipeId) -> Option<InputWait> {
        let is_waiting = match self.number {
            libc::SYS_read | libc::SYS_readv | libc::SYS_preadv2 | libc::SYS_splice => {
                self.is_pipe(self.arguments[0], pipe)
            }
            libc::SYS_ppoll => self.polls(pipe),
            libc::SYS_pselect6 => self.selects(pipe),
            libc::SYS_epoll_pwait => return self.event_loop_wait(pipe, self.timeout_in_ms()),
            libc::SYS_epoll_pwait2 => return self.event_loop_wait(pipe, self.timeout_in_memory()),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => self.polls(pipe),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => self.selects(pipe),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => return self.event_loop_wait(pipe, self.timeout_in_ms()),
            _ => false,
        };
        is_waiting.then_some(InputWait::Direct)
    }

    pub fn writes_to(&self, pipe: PipeId) -> bool {
        matches!(self.number, libc::SYS_write | libc::SYS_writev)
            && self.is_pipe(self.arguments[0], pipe)
    }

    fn is_pipe(&self, descriptor: u64, pipe: PipeId) -> bool {
        pipe.is_at(format!("/proc/{}/fd/{}", self.thread, descriptor as i32))
    }

    /// The arguments of `poll` are an array and its length. Each entry has a descriptor in four
    /// bytes, the wanted events in two, and the events that came in two more.
    fn polls(&self, pipe: PipeId) -> bool {
        let entries = self.memory(self.arguments[0], 8 * self.arguments[1].min(MAX_DESCRIPTORS));
        entries.as_chunks().0.iter().any(|&[a, b, c, d, low, high, _, _]| {
            let descriptor = u32::from_le_bytes([a, b, c, d]);
            i16::from_le_bytes([low, high]) & POLLIN != 0 && self.is_pipe(descriptor.into(), pipe)
        })
    }

    /// The arguments of `select` are a number of bits, and the set of descriptors to be read.
    fn selects(&self, pipe: PipeId) -> bool {
        let count = self.arguments[0].min(MAX_DESCRIPTORS);
        let set = self.memory(self.arguments[1], count.div_ceil(8));
        (0..count).any(|descriptor| {
            let byte = set.get(descriptor as usize / 8).unwrap_or(&0);
            byte & (1 << (descriptor % 8)) != 0 && self.is_pipe(descriptor, pipe)
        })
    }

    /// The `fdinfo` of an epoll descriptor has a line for each file that it watches, such as
    /// `tfd: 0 events: 19 data: 0 pos:0 ino:61af sdev:7`.
    fn event_loop_wait(&self, pipe: PipeId, timeout: Duration) -> Option<InputWait> {
        let path = format!("/proc/{}/fdinfo/{}", self.thread, self.arguments[0] as i32);
        let watched = fs::read_to_string(path).ok()?;
        let is_watched = watched.lines().any(|line| {
            let events = hexadecimal_after(line, "events:").unwrap_or(0);
            hexadecimal_after(line, " ino:") == Some(pipe.inode)
                && events & libc::EPOLLIN as u64 != 0
        });
        is_watched.then_some(InputWait::EventLoop(timeout))
    }

    /// A negative timeout means none.
    fn timeout_in_ms(&self) -> Duration {
        u64::try_from(self.arguments[3] as i32).map_or(Duration::MAX, Duration::from_millis)
    }

    /// A null pointer means no timeout. Any other points to seconds and nanoseconds.
    fn timeout_in_memory(&self) -> Duration {
        match self.memory(self.arguments[3], 16).as_chunks().0 {
            &[seconds, nanoseconds] => Duration::from_secs(u64::from_le_bytes(seconds))
                .saturating_add(Duration::from_nanos(u64::from_le_bytes(nanoseconds))),
            _ => Duration::MAX,
        }
    }

    /// Returns a part of the thread's memory, or nothing if it cannot be read.
    fn memory(&self, address: u64, length: u64) -> Vec<u8> {
        let mut bytes = vec![0; length as usize];
        let result = File::open(format!("/proc/{}/mem", self.thread))
            .and_then(|memory| memory.read_exact_at(&mut bytes, address));
        if result.is_ok() { bytes } else { Vec::new() }
    }
}

fn hexadecimal_after(line: &str, label: &str) -> Option<u64> {
    let word = line.split_once(label)?.1.split_whitespace().next()?;
    u64::from_str_radix(word, 16).ok()
}
