//! Tests of languages that `tribunal.toml` adds, and of toolchains that are missing, broken, or
//! behind a link or a shim.

use std::os::unix::fs::symlink;

use super::{SHELL, write_script};
use crate::workspace::{Ran, SUM_C, Workspace, assert_explained, assert_verdict};

const JUDGE_C: [&str; 5] = ["judge", "--format", "json", "sum", "sum.c"];

#[test]
fn a_language_can_be_added() {
    let sum = Workspace::with_sum("");
    sum.write("tribunal.toml", SHELL);
    let row = sum.judge("sum.sh", "read a b; echo $((a + b))");
    assert_verdict(&row, "AC");
    assert_eq!(row["language"], "shell");
}

#[test]
fn a_missing_compiler_is_je_naming_what_to_install() {
    let sum = Workspace::with_sum("");
    sum.write("sum.c", SUM_C);
    let ran = Ran::of(sum.command(&JUDGE_C).env("PATH", sum.path("empty")));
    assert_explained(&ran.row(), "JE", "install GCC");
    assert_eq!(ran.code, Some(2));
}

#[test]
fn a_compiler_that_fails_its_self_test_is_je_not_ce() {
    let sum = Workspace::with_sum("");
    sum.write("tribunal.toml", "[languages.c]\nflags = ['--no-such-flag']");
    let row = sum.judge("sum.c", SUM_C);
    assert_explained(&row, "JE", "self-test");
    assert_explained(&row, "JE", "install GCC");
}

#[test]
fn verify_skips_a_solution_whose_compiler_is_missing() {
    let sum = Workspace::with_sum("");
    sum.write("tribunal.toml", "[languages.go]\ntool = ['no-such-go']");
    sum.write("problems/sum/solutions/accepted/a.c", SUM_C);
    sum.write("problems/sum/solutions/accepted/b.go", "package main");
    let ran = sum.run(&["verify", "--format", "json"]);
    assert_explained(&ran.json()["results"][1], "SKIP", "install Go");
    assert_eq!(ran.code, Some(0), "{ran:?}");
}

#[test]
fn a_tool_behind_a_chain_of_links_works() {
    let sum = Workspace::with_sum("");
    let real = write_script(&sum, "opt/bin/real", r#"exec sh "$@""#);
    symlink(real, sum.path("alternative")).unwrap();
    symlink("alternative", sum.path("front")).unwrap();
    sum.write(
        "tribunal.toml",
        SHELL.replace("tool = ['sh']", &format!("tool = [{:?}]", sum.path("front"))),
    );
    assert_verdict(&sum.judge("sum.sh", "echo 5"), "AC");
}

#[test]
#[ignore = "needs python3"]
fn a_shim_is_run_once_not_for_each_case() {
    let sum = Workspace::with_sum("");
    for case in 2..=4 {
        sum.write(format!("problems/sum/cases/{case}.in"), format!("{case}\n"));
        sum.write(format!("problems/sum/cases/{case}.out"), "5\n");
    }
    let script = format!("echo run >> {:?}\nexec python3 \"$@\"", sum.path("log"));
    let shim = write_script(&sum, "shims/python3", &script);
    sum.write("tribunal.toml", format!("[languages.python]\ntool = [{shim:?}]"));
    assert_verdict(&sum.judge("sum.py", "print(5)"), "AC");
    assert_eq!(sum.read("log"), "run\n");
}

#[test]
#[ignore = "needs a JDK"]
fn a_jdk_finds_its_security_settings() {
    let source = r#"class Main { public static void main(String[] a) throws Exception {
        System.out.println(java.security.MessageDigest.getInstance("SHA-1").digest().length / 4); } }"#;
    assert_verdict(&Workspace::with_sum("time_limit = 10").judge("Main.java", source), "AC");
}

/// Go passes `-std` when it compiles a standard package, and these builds refuse to.
#[test]
#[ignore = "needs go"]
fn go_submissions_need_no_home_and_never_rebuild_the_standard_library() {
    let sum = Workspace::with_sum("");
    let guard = r#"-toolexec=sh -c 'case " $* " in *" -std "*) exit 1;; esac; exec "$@"' sh"#;
    sum.write("tribunal.toml", format!("[languages.go]\nflags = [{guard:?}]"));
    for student in 0..3 {
        let source = "package main\nimport \"fmt\"\nfunc main() { fmt.Println(5) }";
        sum.write(
            format!("submissions/student-{student}/sum.go"),
            format!("{source} // {student}"),
        );
    }
    let report = Ran::of(sum.command(&["grade", "--format", "json"]).env_remove("HOME")).json();
    for student in 0..3 {
        assert_verdict(&report["results"][student], "AC");
    }
}
