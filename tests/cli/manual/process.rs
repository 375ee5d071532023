//! A child process whose output can be read while it runs, and which is killed when dropped.

use std::fs::{self, File};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::workspace::{Ran, Workspace};

/// This is generous, because it serves only to turn a hang into a failure.
const TIMEOUT: Duration = Duration::from_secs(600);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub struct Process {
    /// What failure messages call the process.
    pub name: String,
    child: Child,
    /// The folder whose files `stdout` and `stderr` receive the output.
    logs: Workspace,
}

impl Process {
    pub fn spawn(name: &str, command: &mut Command) -> Self {
        let logs = Workspace::new();
        command.stdin(Stdio::null());
        command.stdout(File::create(logs.path("stdout")).unwrap());
        command.stderr(File::create(logs.path("stderr")).unwrap());
        Self { name: name.to_owned(), child: command.spawn().unwrap(), logs }
    }

    /// Returns the output so far, and the exit code if the process has exited.
    pub fn snapshot(&mut self) -> Ran {
        let code = self.child.try_wait().unwrap().and_then(|status| status.code());
        Ran { code, stdout: self.read_log("stdout"), stderr: self.read_log("stderr") }
    }

    #[track_caller]
    pub fn assert_running(&mut self) {
        if self.has_ended() {
            let ran = self.snapshot();
            panic!("`{}` ended by itself: {ran:#?}", self.name);
        }
    }

    /// Calls `poll` until it returns a value.
    pub fn wait_for<T>(&mut self, mut poll: impl FnMut(&mut Self) -> Option<T>) -> T {
        let start = Instant::now();
        while start.elapsed() < TIMEOUT {
            if let Some(value) = poll(self) {
                return value;
            }
            thread::sleep(POLL_INTERVAL);
        }
        let ran = self.snapshot();
        panic!("`{}` hangs: {ran:#?}", self.name);
    }

    pub fn wait_for_end(&mut self) -> Ran {
        self.wait_for(|process| process.has_ended().then(|| process.snapshot()))
    }

    /// Sends SIGTERM to the process, which must still be running, and waits for its end.
    pub fn terminate(&mut self) -> Ran {
        self.assert_running();
        kill_process(Pid::from_child(&self.child), Signal::TERM).unwrap();
        self.wait_for_end()
    }

    fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    fn read_log(&self, name: &str) -> String {
        // The log may end in the middle of a character.
        String::from_utf8_lossy(&fs::read(self.logs.path(name)).unwrap()).into_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
