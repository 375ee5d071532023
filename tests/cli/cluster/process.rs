//! A child that runs beside the test, with its log and its descendants.

use std::fs;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::NamedTempFile;

use crate::workspace::{Ran, children};

/// Only a test that would never end reaches this.
const MAX_WAIT: Duration = Duration::from_secs(15 * 60);

/// A child that is killed when dropped. If the test is failing, that prints the end of its log.
pub struct Process {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < MAX_WAIT, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

/// Sends a signal, unless the process has ended meanwhile.
pub fn send(pid: Pid, signal: Signal) {
    let _ = kill_process(pid, signal);
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        command.stdin(Stdio::null());
        command.stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap());
        Self { child: command.spawn().unwrap(), stdout, stderr }
    }

    pub fn printed(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stdout).unwrap()).into_owned()
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stderr).unwrap()).into_owned()
    }

    pub fn has_ended(&self) -> bool {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.child.id())).unwrap();
        stat.rsplit_once(") ").unwrap().1.starts_with('Z')
    }

    /// Waits until its log or its output holds `text`.
    #[track_caller]
    pub fn await_output(&self, text: &str) {
        until(text, || {
            let has_ended = self.has_ended();
            let is_found = self.log().contains(text) || self.printed().contains(text);
            assert!(is_found || !has_ended, "it ended without saying {text:?}");
            is_found
        });
    }

    #[track_caller]
    pub fn finish(mut self) -> Ran {
        until("it ends", || self.has_ended());
        let stdout = self.printed().into();
        let stderr = self.log().into();
        Ran::from_output(Output { status: self.child.wait().unwrap(), stdout, stderr })
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub fn signal(&self, signal: Signal) {
        send(self.pid(), signal);
    }

    /// Visits the process and its descendants. Each is visited before its children are listed, so
    /// one that the visit stops cannot start a child that would be missed.
    fn walk(&self, mut visit: impl FnMut(Pid)) {
        let mut open = vec![self.pid()];
        while let Some(pid) = open.pop() {
            visit(pid);
            open.extend(children(pid));
        }
    }

    pub fn signal_tree(&self, signal: Signal) {
        self.walk(|pid| send(pid, signal));
    }

    /// Returns the descendants that have given themselves this name.
    pub fn programs(&self, name: &str) -> Vec<Pid> {
        let mut found = Vec::new();
        self.walk(|pid| {
            let own = fs::read_to_string(format!("/proc/{pid}/comm")).unwrap_or_default();
            if own.trim_end() == name {
                found.push(pid);
            }
        });
        found
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = self.log();
            let lines: Vec<_> = log.lines().collect();
            let end = lines[lines.len().saturating_sub(10)..].join("\n");
            eprintln!("--- {}\n{end}", self.printed().lines().next().unwrap_or_default());
        }
        // Once it has been waited for, its id may be another's.
        if let Ok(None) = self.child.try_wait() {
            self.signal_tree(Signal::CONT);
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}
