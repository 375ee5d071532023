//! Tests of builds that fail or exceed a limit.

use serde_json::Value;

use super::SHELL;
use crate::workspace::{Workspace, assert_explained, assert_verdict};

#[test]
fn a_syntax_error_is_ce_naming_the_file_and_line() {
    assert_explained(&Workspace::with_sum("").judge("sum.c", "\nint main( {"), "CE", "sum.c:2");
}

#[test]
fn a_source_that_says_its_compiler_was_killed_is_still_ce() {
    let source = "#pragma GCC error \"fatal error: Killed signal\"\nint main(void) {}";
    assert_explained(&Workspace::with_sum("").judge("sum.c", source), "CE", "Killed signal");
}

#[test]
#[ignore = "needs python3"]
fn a_python_syntax_error_is_ce_under_the_files_own_name() {
    let row = Workspace::with_sum("").judge("sum.py", "print(5)\nif:");
    assert_explained(&row, "CE", "sum.py");
    assert!(!row.to_string().contains("Python 2"), "{row:#}");
}

#[test]
#[ignore = "needs python3"]
fn python_2_is_ce_and_is_told_so() {
    assert_explained(&Workspace::with_sum("").judge("sum.py", "print 5"), "CE", "Python 2");
}

#[test]
#[ignore = "needs node"]
fn a_javascript_syntax_error_is_ce_in_a_script_or_a_module() {
    for source in ["let = = 1;", "import fs from 'fs';\nlet = = 1;"] {
        assert_explained(&Workspace::with_sum("").judge("sum.js", source), "CE", "SyntaxError");
    }
}

/// Judges with a compiler that prints a line and then runs `script`.
fn build_with(limit: &str, script: &str) -> Value {
    let sum = Workspace::with_sum("");
    sum.write("tribunal.toml", format!("{SHELL}build = ['{{tool}}', '{{entry}}']\n{limit}"));
    let row = sum.judge("sum.sh", format!("echo the first line\n{script}"));
    assert_explained(&row, "CE", "the first line");
    row
}

#[test]
fn an_endless_build_is_ce_naming_the_limit() {
    let limit = "build_time_limit = '200ms'";
    assert_explained(&build_with(limit, "while :; do :; done"), "CE", "200 ms of CPU time");
    assert_explained(&build_with(limit, "sleep 60"), "CE", "idle");
}

#[test]
fn a_build_that_eats_memory_is_ce_naming_the_limit() {
    let row = build_with("build_memory_limit = 32", "head -c 300000000 /dev/zero | tail -n 1");
    assert_explained(&row, "CE", "32 MiB of memory");
}

#[test]
fn a_build_that_prints_megabytes_is_ce_with_a_short_log() {
    let row = build_with("", "yes an error");
    assert_explained(&row, "CE", "printed more than 64 MiB");
    assert!(row.to_string().len() < 16 << 10);
}

#[test]
#[ignore = "needs node"]
fn a_crash_in_an_es_module_names_the_file_as_its_author_did() {
    let row = Workspace::with_sum("").judge("sum.mjs", "throw new Error('no');");
    assert_explained(&row, "RE", "exit code 1");
    assert!(
        row.to_string().contains("sum.mjs:1") && !row.to_string().contains("main.mjs"),
        "{row:#}"
    );
}

#[test]
fn a_warning_is_ce_if_the_course_says_so() {
    let sum = Workspace::with_sum("");
    sum.write("tribunal.toml", "[languages.c]\nflags = ['-Wall', '-Werror']");
    assert_verdict(&sum.judge("sum.c", "int main(void) { int unused; return 0; }"), "CE");
}

#[test]
fn a_compiler_that_is_killed_is_je() {
    let sum = Workspace::with_sum("");
    // The self-test has no sum.c, so it passes.
    let build = r#"['/bin/sh', '-c', 'test -e sum.c && kill -9 $$; exec "$0" "$@"', '{tool}', '{sources}']"#;
    sum.write("tribunal.toml", format!("[languages.c]\nbuild = {build}"));
    assert_verdict(&sum.judge("sum.c", "int main(void) { return 0; }"), "JE");
}
