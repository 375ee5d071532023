//! A failure that one of the user's hard limits may have caused is JE, and any other keeps its
//! verdict.

use std::process::{Command, Stdio};

use serde_json::Value;

use super::c;
use super::recursion::{DEEP_C, DEEP_JAVA, DEEP_JAVASCRIPT, DEEP_RUST};
use crate::isolation::host::{CONFINED, Host};
use crate::workspace::{BINARY, Ran, SUM_C, Workspace, assert_explained, assert_verdict};

const LOW_STACK: &str = "-s 8192";

/// Runs Tribunal from a shell that has passed `limit` to `ulimit`, and returns the first row.
fn run_under(limit: &str, host: Host, sum: &Workspace, arguments: &[&str]) -> Value {
    let tribunal = sum.command(&[]);
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#"ulimit {limit} && exec "$0" "$@" --format json"#), BINARY]);
    shell.args(arguments).current_dir(sum.path(""));
    shell.envs(tribunal.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let child = host.spawn(shell.stdout(Stdio::piped()).stderr(Stdio::piped()));
    Ran::from_output(child.wait_with_output().unwrap()).row()
}

fn judge_under(limit: &str, host: Host, name: &str, source: &str) -> Value {
    let sum = Workspace::with_sum("time_limit = 10");
    sum.write(name, source);
    run_under(limit, host, &sum, &["judge", "sum", name])
}

#[test]
fn deep_recursion_on_a_low_stack_is_je_and_that_is_not_reused() {
    let sum = Workspace::with_sum("time_limit = 10");
    // The folder's name keeps an earlier run of this test from answering through the shared cache.
    sum.write("submissions/student/sum.c", format!("{DEEP_C}\n// {}\n", sum.path("").display()));
    for host in CONFINED {
        assert_explained(&run_under(LOW_STACK, host, &sum, &["grade"]), "JE", "ulimit -Hs");
    }
    assert_verdict(&sum.run(&["grade", "--format", "json"]).row(), "AC");
}

#[test]
fn every_kind_of_overflow_of_a_low_stack_is_je() {
    let large_array = c(r#"volatile char a[50 * MIB]; a[0] = '5'; putchar(a[0]);"#);
    let in_a_thread =
        c(r#"void *work(void *x) { volatile char a[20 * MIB]; touch(a, 20); return x; }
        pthread_t t; pthread_create(&t, 0, work, 0); pthread_join(t, 0); puts("5");"#);
    for (name, source) in [("a.c", &*large_array), ("a.c", &in_a_thread), ("a.rs", DEEP_RUST)] {
        assert_explained(&judge_under(LOW_STACK, Host::AsItIs, name, source), "JE", "ulimit -Hs");
    }
}

#[test]
fn other_verdicts_stand_on_a_low_stack() {
    let programs = [
        (SUM_C.to_owned(), "AC"),
        (c(r#"puts("6");"#), "WA"),
        (c("*(volatile int *) 8 = 1;"), "RE"),
        (c("abort();"), "RE"),
        ("not C".to_owned(), "CE"),
    ];
    for host in CONFINED {
        for (source, verdict) in &programs {
            assert_verdict(&judge_under(LOW_STACK, host, "sum.c", source), verdict);
        }
    }
}

#[test]
#[ignore = "needs a JDK"]
fn java_recurses_deeply_on_a_low_stack() {
    assert_verdict(&judge_under(LOW_STACK, Host::AsItIs, "Main.java", DEEP_JAVA), "AC");
}

#[test]
#[ignore = "needs node"]
fn deep_recursion_in_javascript_on_a_low_stack_is_je() {
    let row = judge_under("-s 2048", Host::AsItIs, "deep.js", DEEP_JAVASCRIPT);
    assert_explained(&row, "JE", "ulimit -Hs");
}

#[test]
fn a_program_that_meets_a_hard_limit_is_je() {
    let programs = [
        ("-t 2", r#"burn((void *) 3000); puts("5");"#, "ulimit -Ht"),
        (
            "-v 2500000",
            r#"void *volatile p = malloc(3000 * MIB); puts(p ? "5" : "6");"#,
            "ulimit -Hv",
        ),
        ("-d 2500000", r#"*(volatile char *) malloc(3000 * MIB) = 1; puts("5");"#, "ulimit -Hd"),
        ("-f 20000", r#"fprintf(fopen("big", "w"), "%30000000d", 0); puts("5");"#, "ulimit -Hf"),
    ];
    for (limit, body, remedy) in programs {
        assert_explained(&judge_under(limit, Host::AsItIs, "sum.c", &c(body)), "JE", remedy);
    }
}

#[test]
fn a_crash_far_from_the_hard_limits_on_time_and_files_is_re() {
    for limit in ["-t 100", "-f 20000"] {
        assert_verdict(&judge_under(limit, Host::AsItIs, "sum.c", &c("abort();")), "RE");
    }
}
