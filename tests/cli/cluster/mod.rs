//! Judging through NATS. Each test has a server and workers of its own, and waits only for events.

mod access;
mod blobs;
mod class;
mod failures;
mod gate;
mod keys;
mod kinds;
mod nats;
mod process;
mod regrading;
mod routing;
#[cfg(feature = "web")]
mod serving;
mod sharing;
mod worker;

use std::process::Command;

use serde_json::Value;

use crate::workspace::{Ran, SUM_C, Workspace};
use nats::Nats;
use process::{Process, until};
use worker::Worker;

/// Makes a debug build send four heartbeats a second, which shortens its timeouts to match.
const FAST_HEARTBEAT: &str = "TRIBUNAL_FAST_HEARTBEAT";

/// Makes a coordinator wait so long for workers that a busy machine never makes it give up.
const LONG_WAIT: [&str; 2] = ["--nats-wait", "10m"];

/// A language that needs only a shell, as a course would add it.
const SHELL: &str = "[languages.shell]\nname = 'Shell'\nextensions = ['sh']\ntool = ['sh']\n\
    run = ['{tool}', '{program}/{entry}']\n";
const SUM_SH: &str = "read a b; echo $((a + b))\n";

/// Makes the problem `sum`, and one student who has solved it.
fn one_student() -> Workspace {
    let workspace = Workspace::with_sum("");
    workspace.write("submissions/student-a/sum.c", SUM_C);
    workspace
}

/// Makes `sum` as an ICPC package without a time limit, with solutions in C and for the shell.
fn untimed_package() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("tribunal.toml", SHELL);
    workspace.write("problems/sum/problem.yaml", "name: Sum\n");
    workspace.write("problems/sum/data/secret/1.in", "2 3\n");
    workspace.write("problems/sum/data/secret/1.ans", "5\n");
    workspace.write("problems/sum/submissions/accepted/a.c", SUM_C);
    workspace.write("problems/sum/submissions/accepted/b.sh", SUM_SH);
    workspace.write("submissions/student-a/sum.c", SUM_C);
    workspace
}

/// Makes a command that reports in JSON, with the workspace's own cache and the usual heartbeat.
fn json_command(workspace: &Workspace, arguments: &[&str]) -> Command {
    let mut command = workspace.command(arguments);
    command.args(["--format", "json"]).env("TRIBUNAL_CACHE", workspace.path("cache"));
    command
}

/// Starts a [`json_command`] with the fast heartbeat.
fn start(workspace: &Workspace, arguments: &[&str]) -> Process {
    Process::start(json_command(workspace, arguments).env(FAST_HEARTBEAT, "1"))
}

/// Starts a command as a coordinator that never gives up on a job.
fn coordinate(workspace: &Workspace, nats: &Nats, arguments: &[&str]) -> Process {
    start(workspace, &[arguments, &["--nats", &nats.url], &LONG_WAIT].concat())
}

/// Works like [`coordinate`], but keeps the timeouts that users get.
fn coordinate_with_usual_heartbeat(
    workspace: &Workspace,
    url: &str,
    arguments: &[&str],
) -> Process {
    Process::start(json_command(workspace, arguments).args(["--nats", url]).args(LONG_WAIT))
}

fn grade(workspace: &Workspace, nats: &Nats) -> Ran {
    coordinate(workspace, nats, &["grade"]).finish()
}

fn rows(ran: &Ran) -> Vec<Value> {
    ran.json()["results"].as_array().unwrap().clone()
}

/// Returns one field of each row, with spaces between them.
fn column(ran: &Ran, field: &str) -> String {
    let rows = rows(ran);
    rows.iter().map(|row| row[field].as_str().unwrap_or("-")).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_exits_with(ran: &Ran, code: i32, text: &str) {
    assert!(ran.code == Some(code) && ran.stderr.contains(text), "{code} {text:?}: {ran:#?}");
}

/// Asserts that two reports differ only in measurements and in who judged.
#[track_caller]
fn assert_same(here: &Ran, there: &Ran) {
    let without_measurements = |mut row: Value| {
        row.as_object_mut().unwrap().remove("worker");
        for case in row["cases"].as_array_mut().unwrap() {
            let measured = ["cpu_ms", "wall_ms", "memory_kib", "rerun"];
            case.as_object_mut().unwrap().retain(|key, _| !measured.contains(&key.as_str()));
        }
        row
    };
    let ours = rows(here);
    let theirs = rows(there);
    assert_eq!(ours.len(), theirs.len(), "{}\n{}", here.stderr, there.stderr);
    for (our, their) in
        ours.into_iter().map(without_measurements).zip(theirs.into_iter().map(without_measurements))
    {
        assert!(our == their, "here: {our:#}\nthere: {their:#}\n{}", there.stderr);
    }
    assert_eq!(here.json()["errors"], there.json()["errors"]);
    assert_eq!(here.code, there.code, "{}", there.stderr);
}
