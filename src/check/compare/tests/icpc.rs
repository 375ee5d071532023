//! Tests that the built-in checker can stand in for the ICPC default output validator.

use super::{assert_verdicts, compare};
use crate::check::icpc_comparison;
use crate::model::Comparison;

fn parse_flags(flags: &str) -> Result<Comparison, String> {
    icpc_comparison(&flags.split_whitespace().map(String::from).collect::<Vec<_>>())
}

/// Checks each output alone, and again amid enough text for the fast step to handle it.
#[track_caller]
fn assert_icpc_verdicts(flags: &str, answer: &str, accepted: &[&str], rejected: &[&str]) {
    let settings = parse_flags(flags).unwrap();
    assert_verdicts(&settings, answer, accepted, rejected);
    let amid = |text: &str, word: &str| format!("{0}{text}\n{0}", word.repeat(3000));
    let word = if settings.ignore_case { "X " } else { "x " };
    for output in accepted.iter().chain(rejected) {
        let found = compare(&settings, amid(answer, "x "), amid(output, word));
        assert_eq!(found.is_none(), accepted.contains(output), "{flags} {output:.80}");
    }
}

#[test]
fn without_flags_whitespace_and_ascii_case_are_ignored() {
    assert_icpc_verdicts(
        "",
        "Yes 1\n",
        &["yES\x0B1", " yes\x0C\r\n1"],
        &["yes1", "yes 1.0", "\u{FEFF}Yes 1"],
    );
}

#[test]
fn case_sensitive_makes_case_matter() {
    assert_icpc_verdicts("case_sensitive", "Yes", &["Yes\n"], &["yes"]);
}

#[test]
fn only_ascii_letters_have_a_case() {
    assert_icpc_verdicts("", "ék", &["éK"], &["Ék", "é\u{212A}"]);
    let long = |end: &str| format!("{}{end}", "a".repeat(9000));
    assert_icpc_verdicts("", &long("é"), &[&long("é").to_ascii_uppercase()], &[&long("É")]);
}

#[test]
fn bytes_after_a_nul_count() {
    assert_icpc_verdicts("float_tolerance 1", "1\0a", &["1\0A"], &["1\0b", "1"]);
}

#[test]
fn exact_whitespace_goes_with_case_and_tolerances() {
    let rejected = ["a  1\n", "a\t1\n", "a 1", " a 1\n", "a 1\r\n", "a 1\n\n", "a 1.2\n", "a1\n"];
    assert_icpc_verdicts(
        "space_change_sensitive float_tolerance .1",
        "a 1\n",
        &["A 1.05\n"],
        &rejected,
    );
    assert_icpc_verdicts(
        "space_change_sensitive case_sensitive",
        "a 1",
        &["a 1"],
        &["A 1", "a 1\n"],
    );
}

#[test]
fn whitespace_is_blamed_even_if_case_differs_too() {
    let found =
        compare(&parse_flags("space_change_sensitive").unwrap(), "a b\n", "A  b\n").unwrap();
    assert!(found.message.ends_with("(only whitespace differs)"), "{}", found.message);
}

#[test]
fn numbers_are_decimal() {
    let rejected = ["0x10", "16e", "16e+", "1_6", "16f", "inf", "nan", "."];
    assert_icpc_verdicts("float_tolerance 0", "16", &["+16.", ".16E2", "016", "160e-1"], &rejected);
    assert_icpc_verdicts("float_tolerance 1", "inf", &["INF"], &["infinity", "1e999"]);
}

#[test]
fn numbers_are_rounded_to_doubles() {
    assert_icpc_verdicts(
        "float_tolerance 0",
        "0.1",
        &["0.10000000000000001"],
        &["0.1000000000000001"],
    );
    assert_icpc_verdicts("float_absolute_tolerance 0.3", "0.1", &["0.39999"], &["0.4"]);
    assert_icpc_verdicts("float_absolute_tolerance 1e-8", "99999999", &[], &["99999999.000000009"]);
}

#[test]
fn a_number_too_small_for_a_double_is_not_zero() {
    let tiny = ["1e-300", "1e-4000", "-1e-4000", "1e-99999"];
    assert_icpc_verdicts("float_tolerance 0", "0", &["-0.0", "0e-4000"], &tiny);
    assert_icpc_verdicts("float_relative_tolerance 1e-6", "0", &["0.0"], &tiny);
    assert_icpc_verdicts("float_relative_tolerance 1e-6", "1e-4000", &["10e-4001"], &["0"]);
    assert_icpc_verdicts("float_tolerance 1e-6", "0", &tiny, &[]);
}

#[test]
fn other_normal_forms_and_minus_signs_are_other_bytes() {
    assert_icpc_verdicts("float_tolerance 1", "é -5", &["é -5.5"], &["e\u{301} -5", "é \u{2212}5"]);
}

#[test]
fn a_relative_tolerance_is_relative_to_the_answer() {
    assert_icpc_verdicts("float_relative_tolerance 0.5", "2", &["1", "3"], &["4"]);
}

#[test]
fn the_last_tolerance_counts() {
    let settings = parse_flags("float_tolerance 1 float_absolute_tolerance 2").unwrap();
    assert_eq!((settings.abs_tolerance, settings.rel_tolerance), (Some(2.0), Some(1.0)));
}

#[test]
fn a_bad_flag_is_named() {
    assert!(parse_flags("case_sensitve").unwrap_err().contains("`case_sensitve`; did you mean"));
    assert!(parse_flags("float_tolerance").unwrap_err().contains("followed by nothing"));
    for value in ["-1", "nan", "1e999", "0x1", "case_sensitive"] {
        assert!(parse_flags(&format!("float_tolerance {value}")).unwrap_err().contains(value));
    }
}
