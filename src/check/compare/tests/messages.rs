//! Tests of the message, the excerpts and the diff that describe a difference.

use super::*;

fn message(mode: ComparisonMode, answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> String {
    compare(&plain(mode), answer, output).unwrap().message
}

fn diff(settings: &Comparison, answer: &str, output: &str) -> String {
    compare(settings, answer, output).unwrap().diff
}

#[test]
fn a_short_difference_needs_no_diff() {
    let expected = Difference {
        message: "line 1: expected 5, got 7".into(),
        answer: "5".into(),
        output: "7".into(),
        diff: String::new(),
    };
    assert_eq!(compare(&plain(ComparisonMode::Lines), "5\n", "7\n"), Some(expected));
}

#[test]
fn messages_name_the_place_and_both_sides() {
    use ComparisonMode::*;
    let rows = [
        (Lines, "", "the output is empty: expected 4"),
        (Lines, " \n", "the output holds only whitespace: expected 4"),
        (Lines, "4 9\n", "the output ends early: expected 6 on line 2"),
        (Lines, "4 9\n6\n0\n", "line 3: expected the end of the output, got 0"),
        (Lines, "4 9 1\n6\n", r#"line 1: expected "4 9", got "4 9 1""#),
        (Exact, "4 91\n6\n", "line 1: expected 9, got 91"),
        (Tokens, "4\n9\n7\n", "line 3 (line 2 of the answer): expected 6, got 7"),
        (Numbers, "a=4, b=-9.5.", "line 1: expected 9, got -9.5"),
        (Numbers, "4 9 6 (2 ms)", "line 1: expected no more numbers, got 2"),
        (Numbers, "4 9", "the output has too few numbers: expected 6 from line 2 of the answer"),
        (Contains, "4 8 6", r#"the output lacks line 1 of the answer, "4 9""#),
    ];
    for (mode, output, expected) in rows {
        assert_eq!(message(mode, "4 9\n6\n", output), expected);
    }
}

#[test]
fn whitespace_is_blamed_only_when_nothing_else_differs() {
    let note = " (only whitespace differs)";
    let spaced = r#"line 1: expected "4 9", got "4  9""#;
    assert_eq!(message(ComparisonMode::Lines, "4 9\n6\n", "4  9\n6\n"), format!("{spaced}{note}"));
    assert_eq!(message(ComparisonMode::Lines, "4 9\n6\n", "4  9\n7\n"), spaced);
    let ending = r#"line 1: expected "5\n", got "5·\r\n""#;
    assert_eq!(message(ComparisonMode::Exact, "5\n", "5 \r\n"), format!("{ending}{note}"));
    assert!(message(ComparisonMode::Contains, "4 9\n", "4\n9\n").ends_with(note));
}

#[test]
fn a_difference_in_letter_case_is_pointed_out() {
    let case = "line 1: expected Łódź, got łódź (only letter case differs here)";
    assert_eq!(message(ComparisonMode::Lines, "Łódź\n", "łódź\n"), case);
    assert_eq!(message(ComparisonMode::Contains, "Łódź\n", "city: łódź\n"), case);
}

#[test]
fn an_answer_that_is_not_utf8_is_pointed_out() {
    let encoding = message(ComparisonMode::Lines, b"caf\xE9\n", "café\n");
    assert!(encoding.starts_with(r"line 1: expected caf\xE9, got café (the answer is not UTF-8"));
}

#[test]
fn invisible_bytes_are_shown() {
    let difference =
        compare(&plain(ComparisonMode::Exact), "a\nb\n", b"a\n<b>\0\xFE\x1B[1m\t \r\n").unwrap();
    assert_eq!(difference.output, r"<b>\x00\xFE\x1B[1m\t·\r");
    assert_eq!(difference.diff, format!(" a\n-b\n+{}", difference.output));
}

#[test]
fn the_diff_points_out_a_missing_line_ending() {
    assert_eq!(diff(&plain(ComparisonMode::Exact), "5\n", "5"), "-5\n+5 (no line ending)");
}

#[test]
fn the_diff_marks_only_what_the_mode_rejects() {
    let lines = with_tolerance(ComparisonMode::Lines, 0.1);
    assert_eq!(diff(&lines, "1\n2\n3\n4\n", "1 \r\n7\r\n3.01\r\n4\n\n"), " 1\n-2\n+7\n 3\n 4");
    assert_eq!(diff(&lines, "1\n2\n", "1"), " 1\n-2");
    assert_eq!(diff(&lines, "1\n", "1\n2\n"), " 1\n+2");
    assert_eq!(
        diff(&plain(ComparisonMode::Tokens), "1 2\n3 4\n", "1\n2 7 4"),
        " 1\n 2\n-3\n+7\n 4"
    );
    assert_eq!(
        diff(&plain(ComparisonMode::Numbers), "1\n2\n3\n", "a=1 b=7 c=3.0"),
        " 1\n-2\n+7\n 3"
    );
}

#[test]
fn a_missing_line_deep_in_a_file_is_one_row() {
    let lines = |missing| -> String {
        (1..=50_000).filter(|&line| line != missing).map(|line| format!("{line}\n")).collect()
    };
    let difference = compare(&plain(ComparisonMode::Lines), lines(0), lines(40_000)).unwrap();
    assert_eq!(difference.message, "line 40000: expected 40000, got 40001");
    assert_eq!(difference.diff, " 39998\n 39999\n-40000\n 40001\n 40002\n …");
}
