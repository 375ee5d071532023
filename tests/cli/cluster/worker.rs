//! A `tribunal worker` that shares no folder with anybody.

use std::ops::Deref;
use std::process::Command;

use rustix::process::{Resource, Rlimit, getrlimit, prlimit};

use super::nats::Nats;
use super::process::Process;
use crate::workspace::Workspace;

pub struct Worker {
    pub process: Process,
    pub name: String,
    _home: Workspace,
}

impl Worker {
    /// Starts a worker that takes one job in C at a time.
    pub fn start(nats: &Nats, name: &str) -> Self {
        Self::with(&nats.url, name, &[])
    }

    pub fn with(url: &str, name: &str, flags: &[&str]) -> Self {
        let home = Workspace::new();
        let command = Self::command(&home, url, name, flags);
        Self::of(home, name, command)
    }

    /// Makes a worker's command. `flags` may replace the one job and the one language.
    pub fn command(home: &Workspace, url: &str, name: &str, flags: &[&str]) -> Command {
        let mut command = home.command(&["worker", "--nats", url, "--name", name]);
        let defaults = [["-j", "1"], ["--languages", "c"]];
        command.args(defaults.iter().filter(|[flag, _]| !flags.contains(flag)).flatten());
        std::fs::create_dir_all(home.path("tmp")).unwrap();
        command.args(flags).env("TRIBUNAL_CACHE", home.path("cache"));
        command.env("TMPDIR", home.path("tmp"));
        command
    }

    /// Starts a worker, and returns once it takes jobs.
    pub fn of(home: Workspace, name: &str, mut command: Command) -> Self {
        let process = Process::start(&mut command);
        process.await_output("Languages: ");
        Self { process, name: name.to_owned(), _home: home }
    }

    /// Imitates a full disk, for the worker and for the programs that it starts from now on.
    pub fn limit_file_size(&self, max_size: Option<u64>) {
        let usual = getrlimit(Resource::Fsize);
        let limit = Rlimit { current: max_size.or(usual.current), ..usual };
        prlimit(Some(self.pid()), Resource::Fsize, limit).unwrap();
    }

    /// Returns the jobs that it has begun, in order, each as `PROBLEM · SUBMISSION`.
    pub fn started_jobs(&self) -> Vec<String> {
        self.log().lines().filter_map(|line| Some(line.strip_prefix("judging ")?.into())).collect()
    }

    /// Returns the jobs that it has finished, each with `: VERDICT` after it.
    pub fn judged_jobs(&self) -> Vec<String> {
        self.log().lines().filter_map(|line| Some(line.strip_prefix("judged ")?.into())).collect()
    }
}

impl Deref for Worker {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.process
    }
}
