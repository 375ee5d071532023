//! A right solution that waits until the test lets it through, so a fault can strike while a
//! worker is known to hold its job.

use rustix::process::{Pid, Signal};

use super::process::{Process, send, until};
use crate::workspace::{Ran, Workspace};

const GATE_C: &str = r#"#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
int main(void) {
    sigset_t key; int got;
    sigemptyset(&key); sigaddset(&key, SIGUSR1); sigprocmask(SIG_BLOCK, &key, 0);
    prctl(PR_SET_NAME, "at the gate");
    sigwait(&key, &got);
    prctl(PR_SET_NAME, "through");
    puts("through");
}
"#;

/// Adds the problem `gate`, which these students have solved.
pub fn hand_in(workspace: &Workspace, students: &[&str]) {
    workspace.write("problems/gate/problem.toml", "time_limit = '10m'");
    workspace.write("problems/gate/cases/1.in", "\n");
    workspace.write("problems/gate/cases/1.out", "through\n");
    for student in students {
        workspace.write(format!("submissions/{student}/gate.c"), format!("{GATE_C}// {student}\n"));
    }
}

impl Process {
    pub fn at_gates(&self) -> Vec<Pid> {
        self.programs("at the gate")
    }

    #[track_caller]
    pub fn await_gate(&self) {
        until("a program is at the gate", || {
            assert!(!self.has_ended(), "it ended first");
            !self.at_gates().is_empty()
        });
    }

    pub fn open_gates(&self) {
        open(self.at_gates());
    }

    /// Waits for its end, and lets all programs through that it or its `workers` run.
    #[track_caller]
    pub fn finish_through_gates(self, workers: &[&Process]) -> Ran {
        until("it ends", || {
            self.open_gates();
            for worker in workers {
                worker.open_gates();
            }
            self.has_ended()
        });
        self.finish()
    }
}

pub fn open(programs: Vec<Pid>) {
    for pid in programs {
        send(pid, Signal::USR1);
    }
}
