//! Each of the nine verdicts, and what an exit status means.

use super::{c, compile};
use crate::workspace::{SUM_C, Workspace, assert_explained, assert_verdict};

#[test]
fn each_kind_of_program_gets_its_verdict_and_exit_code() {
    let sum = Workspace::with_sum("time_limit = '300ms'\nmemory_limit = 16\noutput_limit = '1MiB'");
    for (verdict, code, body) in [
        ("AC", 0, r#"puts("5");"#),
        ("WA", 1, r#"puts("6");"#),
        ("TLE", 1, "for (;;);"),
        ("MLE", 1, "hog((void *) 32);"),
        ("OLE", 1, r#"for (;;) printf("%999d", 5);"#),
        ("RE", 1, "return 1;"),
        ("CE", 1, "not C"),
    ] {
        sum.write("sum.c", c(body));
        let ran = sum.run(&["judge", "--format", "json", "sum", "sum.c"]);
        assert_verdict(&ran.row(), verdict);
        assert_eq!(ran.code, Some(code), "{ran:?}");
    }
}

#[test]
fn a_program_that_cannot_be_started_is_je_with_no_score() {
    let sum = Workspace::with_sum("");
    sum.write(
        "tribunal.toml",
        "[languages.x]\nextensions = ['x']\ntool = ['sh']\nrun = ['/no/such']",
    );
    sum.write("sum.x", "");
    let ran = sum.run(&["judge", "--format", "json", "sum", "sum.x"]);
    assert_explained(&ran.row(), "JE", "/no/such");
    assert!(ran.row()["score"].is_null() && ran.code == Some(2), "{ran:?}");
}

#[test]
fn cases_after_the_first_failure_are_skip_under_fail_fast() {
    let sum = Workspace::with_sum("");
    sum.write("problems/sum/cases/2.in", "1 1\n");
    sum.write("problems/sum/cases/2.out", "2\n");
    sum.write("sum.c", c(r#"puts("6");"#));
    let row = sum.run(&["judge", "--format", "json", "--fail-fast", "sum", "sum.c"]).row();
    assert_verdict(&row, "WA");
    assert_verdict(&row["cases"][1], "SKIP");
}

#[test]
fn a_crash_is_re_naming_the_signal_or_code() {
    let sum = Workspace::with_sum("");
    for (body, cause) in [
        ("abort();", "SIGABRT"),
        ("raise(SIGKILL);", "SIGKILL"),
        ("exit(137);", "exit code 137"),
        (r#"puts("5"); exit(3);"#, "exit code 3"),
    ] {
        assert_explained(&sum.judge("sum.c", c(body)), "RE", cause);
    }
}

#[test]
fn any_exit_code_forgives_a_code_but_not_a_signal_or_a_wrong_answer() {
    let sum = Workspace::with_sum("any_exit_code = true");
    assert_verdict(&sum.judge("sum.c", c(r#"puts("5"); exit(3);"#)), "AC");
    assert_verdict(&sum.judge("sum.c", c("exit(137);")), "WA");
    assert_verdict(&sum.judge("sum.c", c(r#"puts("5"); fflush(stdout); abort();"#)), "RE");
}

#[test]
fn a_ready_executable_is_judged_even_without_permission_to_execute() {
    let sum = Workspace::with_sum("");
    let program = compile(&sum, "ready", SUM_C, &[]);
    assert_verdict(&sum.run(&["judge", "--format", "json", "sum", "./ready"]).row(), "AC");
    assert_verdict(&sum.judge("unzipped", std::fs::read(program).unwrap()), "AC");
}

#[test]
fn a_command_runs_in_the_users_folder_with_its_words_intact() {
    let sum = Workspace::with_sum("");
    sum.write("my sum.sh", r#"read a b; [ "$1" = '--x $y' ] && echo $((a + b))"#);
    let judge =
        |word| sum.run(&["judge", "--format", "json", "sum", "--", "sh", "my sum.sh", word]);
    assert_verdict(&judge("--x $y").row(), "AC");
    assert_verdict(&judge("other").row(), "RE");
}

#[test]
fn a_system_call_that_the_kernel_lacks_fails_without_killing() {
    let source = c(r#"if (syscall(1000) == -1) puts("5");"#);
    assert_verdict(&Workspace::with_sum("").judge("sum.c", source), "AC");
}
