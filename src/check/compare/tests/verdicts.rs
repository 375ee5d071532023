//! Tests of which outputs each mode and setting accepts.

use std::io::{self, Read};

use super::*;

#[test]
fn exact_lines_and_tokens_forgive_more_and_more() {
    let endings = ["4 9 \n6", "4 9\r\n6\r\n"];
    let layout = ["4\n9\n6\n", "\n4 9\n6\n"];
    let wrong = ["4 9\n6\n0\n", ""];
    assert_verdicts(
        &plain(ComparisonMode::Exact),
        "4 9\n6\n",
        &["4 9\n6\n"],
        &[endings, layout, wrong].concat(),
    );
    assert_verdicts(&plain(ComparisonMode::Lines), "4 9\n6\n", &endings, &[layout, wrong].concat());
    assert_verdicts(
        &plain(ComparisonMode::Tokens),
        "4 9\n6\n",
        &[endings, layout].concat(),
        &wrong,
    );
}

#[test]
fn whitespace_is_six_ascii_bytes() {
    assert_verdicts(
        &plain(ComparisonMode::Tokens),
        "1 2\n",
        &["1\t\n\x0B\x0C\r 2"],
        &["1\u{A0}2", "1\x1C2", "1 2\0"],
    );
}

#[test]
fn contains_finds_lines_in_order_on_token_boundaries() {
    let accepted = ["Sum: 4  9 and then 6 !", "4 4 9\nnoise\n6"];
    let rejected = ["6\n4 9", "14 9\n6", "4 9\n-6", "4 9\n6.5", "4\n9\n6", "4 x 9\n6", "4 9"];
    assert_verdicts(&plain(ComparisonMode::Contains), "4 9\n\n6\n", &accepted, &rejected);
    assert_verdicts(&plain(ComparisonMode::Contains), "5\n5\n", &["5 5"], &["5"]);
}

#[test]
fn numbers_compares_exact_values_wherever_they_stand() {
    let numbers = plain(ComparisonMode::Numbers);
    assert_verdicts(
        &numbers,
        "2.5 -3\n",
        &["x=2.50,y=-3.", "25e-1 -03"],
        &["2.5 3", "2.5", "2.5 -3 0"],
    );
    assert_verdicts(&numbers, "3 5\n", &["3-5", "3...5", "No.3 +5"], &["3 -5", "3 .5", "3.5"]);
    assert_verdicts(&numbers, "0\n", &["-0.0", "0e5"], &["1e-400", "nan"]);
}

#[test]
fn large_integers_are_not_rounded() {
    for settings in
        MODES.map(plain).into_iter().chain([with_tolerance(ComparisonMode::Tokens, 0.5)])
    {
        assert_verdicts(
            &settings,
            "9007199254740993\n",
            &["9007199254740993\n"],
            &["9007199254740992\n"],
        );
    }
}

#[test]
fn a_tolerance_takes_only_finite_decimals() {
    let rejected = ["nan", "inf", "Infinity", "1e999", "0x1.4p1", "2,5", "2.51", "."];
    for mode in [
        ComparisonMode::Lines,
        ComparisonMode::Tokens,
        ComparisonMode::Contains,
        ComparisonMode::Numbers,
    ] {
        assert_verdicts(
            &with_tolerance(mode, 1e-6),
            "2.5\n",
            &["2.5000001", "25e-1", "+2.5"],
            &rejected,
        );
        assert_verdicts(&with_tolerance(mode, 1e-6), "0.00\n", &["-0.00", ".0", "0."], &[]);
    }
    assert_verdicts(&with_tolerance(ComparisonMode::Tokens, 1e-6), "2.5\n", &[], &["2.5x", "2.5e"]);
    assert_verdicts(
        &with_tolerance(ComparisonMode::Tokens, 1e300),
        "inf 1e999\n",
        &["inf 1e999"],
        &["INF 1e999", "inf 2e999"],
    );
}

#[test]
fn without_a_tolerance_a_number_is_compared_as_text() {
    assert_verdicts(&plain(ComparisonMode::Tokens), "2.5\n", &[], &["2.50"]);
}

#[test]
fn a_difference_of_exactly_the_tolerance_passes() {
    assert_verdicts(
        &with_tolerance(ComparisonMode::Tokens, 0.3),
        "0.1",
        &["0.4", "-0.2"],
        &["0.40000000000000000001"],
    );
    let relative = Comparison { rel_tolerance: Some(0.1), ..plain(ComparisonMode::Tokens) };
    assert_verdicts(&relative, "-1.1", &["-1.21", "-0.99"], &["-1.2100000000000000001", "-0.989"]);
    assert_verdicts(
        &Comparison { abs_tolerance: Some(1.0), ..relative },
        "1 100",
        &["2 110"],
        &["2 111"],
    );
    assert_verdicts(
        &with_tolerance(ComparisonMode::Tokens, 0.0),
        "1e308",
        &["10e307"],
        &["-1e308"],
    );
}

#[test]
fn ignoring_case_knows_unicode_and_keeps_other_bytes_apart() {
    for mode in [ComparisonMode::Lines, ComparisonMode::Tokens, ComparisonMode::Contains] {
        let settings = Comparison { ignore_case: true, ..plain(mode) };
        assert_verdicts(&settings, "Łódź οδός yes\n", &["ŁÓDŹ ΟΔΌΣ YES"], &["Lodz οδός yes"]);
        assert!(compare(&settings, b"\xFD\n", b"\xFE\n").is_some());
        assert!(compare(&plain(mode), b"\xFD\n", b"\xFE\n").is_some());
        assert_eq!(compare(&settings, b"a\xFD\n", b"A\xFD\n"), None);
    }
}

fn ignoring_prompts_and_times() -> Comparison {
    let ignore = vec!["Enter .*?: ".to_owned(), r"\s*\d+ ms$".to_owned()];
    Comparison { ignore, ..plain(ComparisonMode::Lines) }
}

#[test]
fn patterns_are_removed_from_each_line_of_both_sides() {
    let settings = ignoring_prompts_and_times();
    let accepted = ["Enter a: Enter b: 5\r\n6 17 ms\r\n"];
    assert_verdicts(&settings, "5 3 ms\n6\n", &accepted, &["Enter\nb: 5\n6\n", "Enter a: 7\n6\n"]);
}

#[test]
fn patterns_see_only_the_first_mebibyte_of_a_line() {
    let settings = ignoring_prompts_and_times();
    let long = "7 ".repeat(530_000);
    assert_verdicts(
        &settings,
        &long,
        &[&format!("Enter n: {long}")],
        &[&format!("{long}Enter n: ")],
    );
}

#[test]
fn tokens_and_numbers_of_any_length_are_compared_to_their_end() {
    let long = "1234567890".repeat(20_000);
    for mode in MODES {
        let rejected = [format!("{long}.5 1\n"), format!("{long}0.05 1\n"), format!("{long} 1\n")];
        let answer = format!("{long}.05 1\n");
        assert_verdicts(
            &plain(mode),
            &answer,
            &[&answer],
            &rejected.each_ref().map(String::as_str),
        );
    }
}

#[test]
fn case_is_ignored_in_a_token_of_any_length() {
    let settings = Comparison { ignore_case: true, ..plain(ComparisonMode::Tokens) };
    let upper = "Ⱥ한Z".repeat(20_000);
    assert_verdicts(
        &settings,
        &"ⱥ한z".repeat(20_000),
        &[&upper],
        &[&format!("{upper}Z"), &upper[2..]],
    );
}

#[test]
fn one_wrong_token_among_many_is_found() {
    let text = |gap: &str, wrong: Option<usize>| -> String {
        let token = |index| index + usize::from(Some(index) == wrong);
        (0..3000).map(|index| format!("{}{gap}", token(index))).collect()
    };
    for (mode, answer_gap, output_gap) in [
        (ComparisonMode::Lines, "\n", "\r\n"),
        (ComparisonMode::Tokens, " ", "\n"),
        (ComparisonMode::Contains, " ", "  "),
        (ComparisonMode::Numbers, " ", ", "),
    ] {
        let answer = text(answer_gap, None);
        assert_verdicts(&plain(mode), &answer, &[&text(output_gap, None)], &[]);
        // The tokens from 1030 to 1050 lie around the end of the answer's first batch.
        for wrong in (0..3000).step_by(97).chain(1030..1050) {
            assert_verdicts(&plain(mode), &answer, &[], &[&text(output_gap, Some(wrong))]);
        }
    }
}

#[test]
fn one_wrong_byte_in_a_huge_line_gives_a_short_excerpt() {
    // The wrong byte lies further into the line than mode `contains` can rewind.
    let line = |wrong: &'static [u8]| {
        io::repeat(b'a').take(1_200_000).chain(wrong).chain(io::repeat(b'a').take(100_000))
    };
    for mode in [
        ComparisonMode::Exact,
        ComparisonMode::Lines,
        ComparisonMode::Tokens,
        ComparisonMode::Contains,
    ] {
        let comparer = Comparer::new(&plain(mode)).unwrap();
        let difference = comparer.compare(line(b"X"), line(b"Y")).unwrap().unwrap();
        assert!(difference.message.starts_with("line 1, byte 1200001: "), "{difference:?}");
        assert_eq!(difference.output, format!("…{}Y{}…", "a".repeat(40), "a".repeat(39)));
    }
}

#[test]
fn unusable_settings_are_refused_with_their_cause() {
    let refusal = |settings: Comparison| Comparer::new(&settings).unwrap_err().to_string();
    for value in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(
            refusal(with_tolerance(ComparisonMode::Tokens, value))
                .starts_with("the absolute tolerance is")
        );
    }
    let pattern = |mode| Comparison { ignore: vec!["(a".to_owned()], ..plain(mode) };
    assert!(
        refusal(pattern(ComparisonMode::Lines)).contains("regular expression: unclosed group;")
    );
    assert!(refusal(pattern(ComparisonMode::Exact)).contains("cannot ignore patterns"));
    assert!(
        refusal(with_tolerance(ComparisonMode::Exact, 0.1)).contains("cannot allow a tolerance")
    );
    assert!(
        refusal(Comparison { ignore_case: true, ..plain(ComparisonMode::Exact) })
            .contains("letter case")
    );
}

#[test]
fn a_failed_read_is_an_error_and_not_a_verdict() {
    let folder = tempfile::tempdir().unwrap();
    let unreadable = std::fs::File::open(folder.path()).unwrap();
    assert!(
        Comparer::new(&plain(ComparisonMode::Lines))
            .unwrap()
            .compare(&b"5\n"[..], unreadable)
            .is_err()
    );
}
