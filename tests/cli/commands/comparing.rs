//! `compare` and `judge` agree on which differences matter.

use std::fs::File;

use super::expect::{Expect, column};
use super::fixtures::ECHO_C;
use crate::workspace::{Ran, Workspace};

/// The verdicts of `outputs`, which `compare` with `flags` and `judge` with `checker` both give.
#[track_caller]
fn verdicts(flags: &[&str], checker: &str, answer: &[u8], outputs: &[&[u8]]) -> String {
    let workspace = Workspace::new();
    workspace.write("problems/sum/problem.toml", format!("[checker]\n{checker}"));
    let mut compared = Vec::new();
    for (number, output) in outputs.iter().enumerate() {
        let files = ["out", "in"].map(|end| format!("problems/sum/cases/{number}.{end}"));
        workspace.write(&files[0], answer);
        workspace.write(&files[1], output);
        let ran = workspace.run(&[&["compare", &files[0], &files[1]], flags].concat());
        compared.push(["AC", "WA", "trouble"][ran.code.unwrap() as usize]);
    }
    let judged = column(&workspace.judge("echo.c", ECHO_C)["cases"], "verdict");
    assert_eq!(compared.join(" "), judged);
    judged
}

#[test]
fn each_mode_forgives_its_own_kind_of_whitespace() {
    let outputs: [&[u8]; 7] = [
        b"4 9\n6\n",
        b"4 9 \n6",
        b"4 9\r\n6\r\n",
        b"4\n9\n6\n",
        b"\n4 9\n6\n",
        b"4 9\n6\n0\n",
        b"",
    ];
    for (mode, expected) in [
        ("exact", "AC WA WA WA WA WA WA"),
        ("lines", "AC AC AC WA WA WA WA"),
        ("tokens", "AC AC AC AC AC WA WA"),
    ] {
        let checker = format!("mode = '{mode}'");
        assert_eq!(
            verdicts(&["--mode", mode], &checker, b"4 9\n6\n", &outputs),
            expected,
            "{mode}"
        );
    }
}

#[test]
fn a_tolerance_accepts_only_finite_numbers_that_are_close() {
    let within = |answer, outputs| {
        verdicts(&["--abs-tolerance", "1e-6"], "abs_tolerance = 1e-6", answer, outputs)
    };
    let wrong: [&[u8]; 6] = [b"nan", b"inf", b"Infinity", b"1e999", b"2.5x", b"2.50001"];
    assert_eq!(within(b"2.5", &wrong), "WA WA WA WA WA WA");
    assert_eq!(within(b"2.5", &[b"2.5000001", b"25e-1"]), "AC AC");
    assert_eq!(within(b"0.00", &[b"-0.00"]), "AC");
}

#[test]
fn large_integers_are_not_rounded() {
    let outputs: [&[u8]; 2] = [b"9007199254740993", b"9007199254740992"];
    for mode in ["lines", "tokens", "numbers"] {
        let checker = format!("mode = '{mode}'");
        assert_eq!(verdicts(&["--mode", mode], &checker, outputs[1], &outputs), "WA AC", "{mode}");
    }
}

#[test]
fn different_invalid_bytes_are_different() {
    assert_eq!(verdicts(&[], "", b"\xFD\n", &[b"\xFE\n", b"\xFD\n"]), "WA AC");
}

#[test]
fn prompts_and_case_can_be_ignored() {
    let flags = ["--ignore-case", "--ignore", "Enter .*?: "];
    let checker = "ignore_case = true\nignore = ['Enter .*?: ']";
    assert_eq!(
        verdicts(&flags, checker, b"Yes\n", &[b"Enter n: YES\n", b"Enter n: no\n"]),
        "AC WA"
    );
}

#[test]
fn another_unicode_form_passes_except_in_mode_exact() {
    let answer = "café\n".as_bytes();
    let outputs = ["cafe\u{301}\n".as_bytes(), b"cafe\n"];
    assert_eq!(verdicts(&[], "", answer, &outputs), "AC WA");
    assert_eq!(verdicts(&["--mode", "exact"], "mode = 'exact'", answer, &outputs), "WA WA");
}

#[test]
fn a_typographic_minus_makes_a_number_negative() {
    let answer = "\u{2212}5\n".as_bytes();
    assert_eq!(
        verdicts(&["--mode", "numbers"], "mode = 'numbers'", answer, &[b"-5", b"5"]),
        "AC WA"
    );
}

#[test]
fn lines_may_come_in_any_order() {
    let outputs: [&[u8]; 2] = [b"b\na\n", b"b\nb\n"];
    assert_eq!(verdicts(&["--ignore-order"], "ignore_order = true", b"a\nb\n", &outputs), "AC WA");
}

#[test]
fn a_pattern_picks_the_answer_out_of_a_sentence() {
    let flags = ["--extract", r"sum is (\d+)"];
    let outputs: [&[u8]; 2] = [b"2 and 3: the sum is 5!\n", b"5 and 1: the sum is 6!\n"];
    assert_eq!(verdicts(&flags, r"extract = 'sum is (\d+)'", b"5\n", &outputs), "AC WA");
}

#[test]
fn a_comma_may_count_as_a_decimal_point() {
    let outputs: [&[u8]; 2] = [b"2,5\n", b"2,6\n"];
    assert_eq!(verdicts(&["--decimal-comma"], "decimal_comma = true", b"2.5\n", &outputs), "AC WA");
}

#[test]
fn one_wrong_token_in_a_huge_line_gives_a_short_excerpt() {
    let workspace = Workspace::new();
    let half = "123456789 ".repeat(500_000);
    workspace.write("answer", [&half, "right ", &half].concat());
    workspace.write("output", [&half, "wrong ", &half].concat());
    let ran = workspace.run(&["compare", "answer", "output"]);
    ran.exits(1).prints("expected right, got wrong");
    assert!(ran.stdout.len() < 2000, "{} bytes", ran.stdout.len());
}

#[test]
fn compare_reads_standard_input_and_names_what_it_cannot_use() {
    let workspace = Workspace::new();
    let answer = File::open(workspace.write("answer", "5\n")).unwrap();
    Ran::of(workspace.command(&["compare", "answer", "-"]).stdin(answer)).exits(0).prints("AC");
    workspace.run(&["compare", "-", "-"]).exits(2).prints_stderr("standard input");
    workspace.run(&["compare", "answer", "gone"]).exits(2).prints_stderr("gone");
    workspace
        .run(&["compare", "answer", "answer", "--abs-tolerance", "-1"])
        .exits(2)
        .prints_stderr("tolerance");
}
