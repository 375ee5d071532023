//! Time is the CPU time of everything that a program starts, whatever else the machine does.

use std::thread;

use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};
use serde_json::Value;

use super::c;
use crate::workspace::{Workspace, assert_explained, assert_verdict};

fn judge_in_200_ms(body: &str) -> Value {
    Workspace::with_sum("time_limit = '200ms'").judge("sum.c", c(&format!(r#"{body} puts("5");"#)))
}

#[test]
fn a_right_answer_a_little_late_is_tle() {
    assert_explained(&judge_in_200_ms("burn((void *) 230);"), "TLE", "CPU time");
}

#[test]
fn a_right_answer_in_time_is_accepted_with_its_cpu_time() {
    let row = judge_in_200_ms("burn((void *) 140);");
    assert_verdict(&row, "AC");
    assert!(row["cases"][0]["cpu_ms"].as_f64().unwrap() >= 139.0, "{row:#}");
}

#[test]
fn the_time_of_two_threads_adds_up() {
    let body = "pthread_t t; pthread_create(&t, 0, burn, (void *) 140);
        burn((void *) 140); pthread_join(t, 0);";
    assert_explained(&judge_in_200_ms(body), "TLE", "CPU time");
}

#[test]
fn the_time_of_two_processes_adds_up_even_with_sigchld_ignored() {
    for start in ["", "signal(SIGCHLD, SIG_IGN);"] {
        let body = "if (!fork()) { burn((void *) 140); _exit(0); } wait(0); burn((void *) 140);";
        assert_explained(&judge_in_200_ms(&format!("{start} {body}")), "TLE", "CPU time");
    }
}

#[test]
fn a_sleeper_is_tle_for_being_idle_and_not_waited_for() {
    let row = judge_in_200_ms("sleep(60);");
    assert_explained(&row, "TLE", "idle");
    assert!(row["cases"][0]["wall_ms"].as_f64().unwrap() < 30_000.0, "{row:#}");
}

#[test]
fn more_jobs_than_cores_change_no_verdict() {
    let sum = Workspace::with_sum("time_limit = '100ms'");
    for case in 1..=32 {
        sum.write(format!("problems/sum/cases/{case}.in"), format!("{case}\n"));
        sum.write(format!("problems/sum/cases/{case}.out"), "5\n");
    }
    sum.write("sum.c", c(r#"burn((void *) 40); puts("5");"#));
    let row = sum.run(&["judge", "--format", "json", "-j", "16", "sum", "sum.c"]).row();
    assert_verdict(&row, "AC");
    assert_eq!(row["cases"].as_array().unwrap().len(), 32);
}

/// The work is done by one child after another, as a compiler's is.
#[test]
fn waiting_for_a_crowded_processor_is_not_idleness() {
    let sum = Workspace::with_sum("time_limit = '200ms'");
    let body = r#"for (int i = 0; i < 5; i++) { if (!fork()) { burn((void *) 25); _exit(0); } wait(0); }
        puts("5");"#;
    assert_verdict(&sum.judge("sum.c", c(body)), "AC");
    let mut one_core = CpuSet::new();
    one_core.set(sched_getcpu());
    thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| {
                sched_setaffinity(None, &one_core).unwrap();
                assert_verdict(
                    &sum.run(&["judge", "--format", "json", "sum", "sum.c"]).row(),
                    "AC",
                );
            });
        }
    });
}

#[test]
fn a_shells_soft_limits_do_not_reach_programs() {
    let workspace = Workspace::with_sum("");
    let body = r#"void *volatile p = malloc(3000u << 20); puts(p ? "5" : "refused");"#;
    workspace.write("sum.c", c(body));
    let script = r#"ulimit -Sv 2500000 && exec "$0" judge --no-cache --format json sum sum.c"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, crate::workspace::BINARY]).current_dir(workspace.path(""));
    assert_verdict(&crate::workspace::Ran::of(&mut shell).row(), "AC");
}
