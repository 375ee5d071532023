//! Tests of lines in any order, of extracting by a pattern, and of decimal commas.

use super::*;

fn any_order(settings: Comparison) -> Comparison {
    Comparison { any_order: true, ..settings }
}

fn extracting(pattern: &str) -> Comparison {
    Comparison { extract: Some(pattern.to_owned()), ..Comparison::default() }.with_mode(None)
}

fn with_commas(settings: Comparison) -> Comparison {
    Comparison { decimal_comma: true, ..settings }
}

fn message(settings: &Comparison, answer: &str, output: &str) -> String {
    compare(settings, answer, output).unwrap().message
}

#[test]
fn in_any_order_each_line_must_come_as_often_as_in_the_answer() {
    let accepted = ["b c\na\na", "a \r\n\r\nb c\r\na\r\n"];
    let rejected = ["a\nb c\n", "a\nb c\nb c\n", "a\na\na\nb c\n", "a\na\nc b\n", "a a\nb c\n", ""];
    for mode in [ComparisonMode::Lines, ComparisonMode::Tokens] {
        assert_verdicts(&any_order(plain(mode)), "a\na\nb c\n", &accepted, &rejected);
    }
}

#[test]
fn in_any_order_the_mode_decides_about_spacing_within_a_line() {
    let spaced = ["b  c\na", "b c\n a"];
    assert_verdicts(&any_order(plain(ComparisonMode::Lines)), "a\nb c", &[], &spaced);
    assert_verdicts(&any_order(plain(ComparisonMode::Tokens)), "a\nb c", &spaced, &[]);
}

#[test]
fn in_any_order_case_and_patterns_can_be_ignored() {
    let ignore = vec!["^Enter.*".to_owned()];
    let settings = any_order(Comparison { ignore_case: true, ignore, ..Comparison::default() });
    assert_verdicts(&settings, "é\nb\n", &["Enter n:\nB\nE\u{301}\n"], &["B\nE\n"]);
}

#[test]
fn in_any_order_a_tolerance_finds_the_one_pairing_that_works() {
    let settings = any_order(with_tolerance(ComparisonMode::Tokens, 0.1));
    let accepted = ["p 1.1 5.1\np 1.0 4.9\nq 0", "q \u{2212}0.0\np 1.0 5.1\np 1.1 4.9"];
    let rejected = ["p 1.0 5.1\np 1.1 5.1\nq 0", "p 1.0 5.0\nq 1.1 4.8\np 0"];
    assert_verdicts(&settings, "p 1.0 5.0\np 1.1 4.8\nq 0", &accepted, &rejected);
    assert_verdicts(&settings, "9007199254740993", &[], &["9007199254740992"]);
}

#[test]
fn in_any_order_a_missing_and_an_extra_line_are_named() {
    let settings = any_order(plain(ComparisonMode::Lines));
    let expected = Difference {
        message: r#"in any order, the output lacks "b" (line 2 of the answer) and has an extra "y" (line 1)"#.into(),
        answer: "b".into(),
        output: "y".into(),
        diff: "-b\n+y\n+x".into(),
    };
    assert_eq!(compare(&settings, "a\nb\n", "y\na\nx\n"), Some(expected));
}

#[test]
fn in_any_order_a_line_after_a_flood_of_others_is_not_called_missing() {
    let flood = "x\n".repeat(5000) + "a\n";
    let message = message(&any_order(plain(ComparisonMode::Lines)), "a\n", &flood);
    assert_eq!(message, r#"in any order, the output has an extra "x" (line 1)"#);
}

#[test]
fn the_answer_to_extract_from_may_be_a_sentence_or_the_bare_value() {
    let accepted = ["Enter 2 numbers: the sum is 5.", "a?\nb?\nsum is 5\r\nbye\n"];
    let rejected = ["sum is 55", "5", "", "sum is 5, or sum is 6", "sum is\n5"];
    for answer in ["5\n", "Type 2 numbers\nThe sum is 5\n"] {
        assert_verdicts(&extracting(r"sum is (\d+)"), answer, &accepted, &rejected);
    }
}

#[test]
fn every_group_of_every_match_is_compared_in_order() {
    let settings = extracting(r"x=(\d+)(?:, y=(\d+))?");
    let accepted = ["x=1, y=2; x=3", "x=1\nx=2\nx=3"];
    assert_verdicts(&settings, "1 2\n3\n", &accepted, &["x=3; x=1, y=2", "x=12, y=3"]);
}

#[test]
fn a_pattern_without_groups_extracts_its_whole_match() {
    assert_verdicts(&extracting(r"\d*$"), "5", &["2 + 3 = 5 \r\ndone\n"], &["5 = 2 + 3"]);
}

#[test]
fn a_match_far_into_a_line_counts() {
    let output = format!("is 5{}is 6", " ".repeat(1_100_000));
    assert_verdicts(&extracting(r"is (\d)"), "5 6", &[&output], &[]);
}

#[test]
fn extracted_values_follow_the_other_settings() {
    let settings = Comparison { abs_tolerance: Some(0.1), ..extracting(r"root ([\d.]+)") };
    let settings = any_order(with_commas(settings));
    assert_verdicts(&settings, "1.5\n2\n", &["root 2,05 and root 1,5"], &["root 2 and root 1,7"]);
}

#[test]
fn a_difference_in_extracted_values_names_the_match() {
    for (output, expected) in [
        ("hello\nis 5 is 7", "match 2: expected 6, got 7"),
        ("is 5", "the output has too few matches of the pattern: expected 6"),
        ("is 5 is 6 is 7", "match 3: expected no more matches, got 7"),
        ("5 6", r"no line of the output matches `is (\d)`: expected 5"),
    ] {
        assert_eq!(message(&extracting(r"is (\d)"), "5\n6\n", output), expected);
    }
}

#[test]
fn an_output_without_a_match_is_shown() {
    assert_eq!(compare(&extracting(r"is (\d)"), "5", "Sum: 5\n").unwrap().output, "Sum: 5");
}

#[test]
fn a_comma_between_digits_is_a_decimal_point_on_both_sides() {
    for mode in &MODES[1..] {
        let settings = with_commas(plain(*mode));
        assert_verdicts(&settings, "2,5 3.5", &["2.5 3,5"], &["2, 5 3.5", "25 3.5"]);
        assert_verdicts(&plain(*mode), "2.5", &[], &["2,5"]);
    }
    let tolerant = with_commas(with_tolerance(ComparisonMode::Tokens, 0.1));
    assert_verdicts(&tolerant, "2,5 a,1 1,", &["2,55 a,1 1,"], &["2,5 a.1 1,", "2,5 a,1 1."]);
}

#[test]
fn settings_that_cannot_work_together_are_refused() {
    let exact = plain(ComparisonMode::Exact);
    let icpc = Comparison { icpc: true, ..plain(ComparisonMode::Tokens) };
    for (settings, cause) in [
        (any_order(exact.clone()), "`exact` compares bytes and cannot take lines in any order"),
        (with_commas(exact.clone()), "cannot take a comma"),
        (Comparison { extract: Some("a".into()), ..exact }, "cannot extract"),
        (any_order(plain(ComparisonMode::Contains)), "mode `contains` cannot"),
        (any_order(plain(ComparisonMode::Numbers)), "mode `numbers` cannot"),
        (with_commas(icpc), "the ICPC's comparison cannot"),
        (extracting(""), "is empty"),
        (extracting("(a"), "unclosed group"),
    ] {
        let refusal = Comparer::new(&settings).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
