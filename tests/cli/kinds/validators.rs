//! Input validators, under `verify`.

use std::path::Path;

use crate::workspace::{Ran, SUM_C, Workspace};

/// Accepts two numbers and a line feed, with the exit code `OK`. The first number may not exceed the
/// validator's last argument, or 9 if it has none.
const VALIDATOR_C: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    int a, b, max = argc > 1 ? atoi(argv[argc - 1]) : 9;
    if (scanf("%d %d", &a, &b) != 2) abort();
    if (a > max) { printf("\033[31m%d is too large\n", a); return 3; }
    if (getchar() != '\n') { fputs("no line feed", stderr); return 3; }
    return OK;
}
"#;

/// Returns the problem `sum` with a `validate.c` that accepts with this exit code.
fn validated(settings: &str, accept_code: &str) -> Workspace {
    let workspace = Workspace::with_sum(&format!("reference = 'sum.c'\n{settings}"));
    workspace.write("problems/sum/sum.c", SUM_C);
    workspace.write("problems/sum/validate.c", VALIDATOR_C.replace("OK", accept_code));
    workspace
}

fn add_case(workspace: &Workspace, name: &str, input: &str, answer: &str) {
    workspace.write(format!("problems/sum/cases/{name}.in"), input);
    workspace.write(format!("problems/sum/cases/{name}.out"), answer);
}

#[track_caller]
fn assert_stderr(ran: &Ran, code: i32, text: &str) {
    assert!(ran.code == Some(code) && ran.stderr.contains(text), "no {text:?} in {ran:#?}");
}

#[track_caller]
fn assert_passes(workspace: &Workspace) {
    let ran = workspace.run(&["verify", "--strict"]);
    assert_eq!(ran.code, Some(0), "{ran:#?}");
}

#[test]
fn an_invalid_input_is_named_with_the_validators_words_under_either_protocol() {
    for accept_code in ["0", "42"] {
        let workspace = validated("validator = 'validate.c'", accept_code);
        assert_passes(&workspace);
        add_case(&workspace, "1", "12 3\n", "15\n");
        let ran = workspace.run(&["verify"]);
        assert_stderr(&ran, 2, "cases/1.in is invalid, says validate.c: ");
        assert_stderr(&ran, 2, "12 is too large (exit code 3)");
        assert!(!ran.stderr.contains('\x1B'));
    }
}

#[test]
fn a_pass_is_not_remembered_for_other_arguments() {
    assert_passes(&validated("[validator]\nprogram = 'validate.c'\nargs = '2'", "0"));
    let stricter = validated("[validator]\nprogram = 'validate.c'\nargs = ['1']", "0");
    assert_stderr(&stricter.run(&["verify"]), 2, "2 is too large");
}

#[test]
fn a_failed_assertion_is_a_rejection_and_ten_files_are_listed() {
    let workspace = validated("validator = 'validate.c'", "0");
    for number in 2..15 {
        add_case(&workspace, &number.to_string(), "x\n", "0\n");
    }
    let ran = workspace.run(&["verify"]);
    assert_stderr(&ran, 2, "and 3 more");
    assert_eq!(ran.stderr.matches("SIGABRT").count(), 10, "{ran:#?}");
}

#[test]
fn only_a_testlib_validator_is_spared_crlf() {
    let testlib = validated("validator = 'validate.c'", "0");
    add_case(&testlib, "1", "2 3\r\n", "5\r\n");
    assert_passes(&testlib);

    let icpc = validated("validator = 'validate.c'", "42");
    add_case(&icpc, "1", "2 3\r\n", "5\r\n");
    assert_stderr(&icpc.run(&["verify"]), 2, "no line feed");
}

#[test]
fn the_wrong_protocol_is_explained() {
    let workspace = validated("[validator]\nprogram = 'validate.c'\nprotocol = 'icpc'", "0");
    assert_stderr(&workspace.run(&["verify"]), 2, "valid is 42");
}

#[test]
fn a_validator_that_does_not_compile_is_an_error() {
    let workspace = validated("validator = 'validate.c'", "oops");
    assert_stderr(&workspace.run(&["verify"]), 2, "validate.c cannot be built");
}

#[test]
fn bad_settings_are_refused() {
    for (settings, text) in [
        ("validator = 'validat.c'", "did you mean `validate.c`?"),
        ("validator = ['validate.c']", "expected text"),
        ("[validator]\nargs = '1'", "has no program"),
        ("[validator]\nprogam = 'validate.c'", "did you mean `program`?"),
        ("validator.program = 'validate.c'\nvalidator.protocol = 'cms'", "unknown protocol"),
    ] {
        assert_stderr(&validated(settings, "0").run(&["verify"]), 2, text);
    }
}

/// Returns the problem `sum` with a Checktestdata script as its validator.
fn with_checktestdata(script: &str) -> Workspace {
    let workspace = validated("validator = 'sum.ctd'", "0");
    workspace.write("problems/sum/sum.ctd", script);
    workspace
}

#[test]
fn without_checktestdata_inputs_are_said_not_to_be_validated() {
    let workspace = with_checktestdata("EOF");
    workspace.write("problems/sum/problem.toml", "reference='builtin:robot'\nvalidator='sum.ctd'");
    let ran = Ran::of(workspace.command(&["verify"]).env("PATH", Path::new("/nowhere")));
    assert!(ran.stderr.contains("inputs were not validated by sum.ctd"), "{ran:#?}");
    assert!(ran.stderr.contains("pip install checktestdata"), "{ran:#?}");
}

#[test]
#[ignore = "needs checktestdata or pyctd"]
fn a_checktestdata_script_accepts_rejects_and_can_be_at_fault() {
    assert_passes(&with_checktestdata("INT(1,9) SPACE INT(1,9) NEWLINE"));
    let strict = with_checktestdata("INT(1,9) SPACE INT(1,2) NEWLINE");
    assert_stderr(&strict.run(&["verify"]), 2, "1.in is invalid, says sum.ctd");
    assert_stderr(&with_checktestdata("INT(1,").run(&["verify"]), 2, "sum.ctd has a fault");
}
