//! No process outlives its run, or Tribunal.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use super::{c, compile};
use crate::workspace::{BINARY, Workspace, assert_verdict};

/// The program takes the name in its input, and leaves a child in a session of its own.
const LEAVE_A_CHILD: &str = r#"char name[16]; scanf("%15s", name); prctl(PR_SET_NAME, name);
    if (!fork()) { setsid(); sleep(60); _exit(0); }"#;

/// Returns a problem, and its input, which is a name that no other process has.
fn problem(tag: &str) -> (Workspace, String) {
    let sum = Workspace::with_sum("time_limit = 60");
    let name = format!("{tag}-{}", std::process::id());
    sum.write("problems/sum/cases/1.in", &name);
    (sum, name)
}

fn processes_named(name: &str) -> usize {
    let entries = fs::read_dir("/proc").unwrap().flatten();
    let names = entries.filter_map(|entry| fs::read_to_string(entry.path().join("comm")).ok());
    names.filter(|found| found.trim_end() == name).count()
}

#[track_caller]
fn await_processes(name: &str, count: usize) {
    let start = Instant::now();
    while processes_named(name) != count {
        assert!(start.elapsed().as_secs() < 40, "there never were {count} processes named {name}");
        sleep(Duration::from_millis(50));
    }
}

#[test]
fn a_sleeping_child_that_holds_the_output_is_ended_and_not_waited_for() {
    let (sum, name) = problem("child");
    let start = Instant::now();
    assert_verdict(&sum.judge("sum.c", c(&format!(r#"{LEAVE_A_CHILD} puts("5");"#))), "AC");
    assert!(start.elapsed().as_secs() < 50);
    assert_eq!(processes_named(&name), 0);
}

fn assert_nothing_survives(tag: &str, signal: Signal) {
    let (sum, name) = problem(tag);
    sum.write("sum.c", c(&format!("{LEAVE_A_CHILD} sleep(60);")));
    // Tests that run in the background inherit an ignored SIGINT, unlike a job at a terminal.
    let launcher =
        compile(&sum, "job", &c("signal(SIGINT, SIG_DFL); execv(argv[1], argv + 1);"), &[]);
    let mut job = Command::new(launcher);
    job.args([BINARY, "judge", "sum", "sum.c"]).current_dir(sum.path(""));
    job.env("TRIBUNAL_CACHE", sum.path("cache")).stdout(Stdio::null()).stderr(Stdio::null());
    let mut tribunal = job.process_group(0).spawn().unwrap();
    await_processes(&name, 2);
    kill_process_group(Pid::from_child(&tribunal), signal).unwrap();
    await_processes(&name, 0);
    assert!(!tribunal.wait().unwrap().success());
}

#[test]
fn ctrl_c_leaves_no_process() {
    assert_nothing_survives("int", Signal::INT);
}

#[test]
fn killing_tribunal_leaves_no_process() {
    assert_nothing_survives("kill", Signal::KILL);
}
