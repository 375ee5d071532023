//! Tests of texts that are equal although their characters differ: other normal forms, and
//! typographic minus signs.

use super::*;

#[test]
fn another_normal_form_is_equal_except_in_mode_exact() {
    let composed = "café 한 ậ Ω\n";
    let others = [
        "cafe\u{301} \u{1112}\u{1161}\u{11AB} a\u{323}\u{302} Ω\n",
        "café \u{D558}\u{11AB} a\u{302}\u{323} \u{2126}\n",
    ];
    let wrong = ["cafe 한 ậ Ω\n", "cafe\u{300} 한 ậ Ω\n", "café\u{301} 한 ậ Ω\n"];
    for mode in [ComparisonMode::Lines, ComparisonMode::Tokens, ComparisonMode::Contains] {
        assert_verdicts(&plain(mode), composed, &others, &wrong);
        assert_verdicts(&plain(mode), others[0], &[composed], &wrong);
    }
    assert_verdicts(&plain(ComparisonMode::Exact), composed, &[], &others);
}

#[test]
fn mode_exact_points_out_another_normal_form() {
    let message = compare(&plain(ComparisonMode::Exact), "café", "cafe\u{301}").unwrap().message;
    assert!(message.ends_with("(only the Unicode normal form differs here)"), "{message}");
}

#[test]
fn characters_that_only_look_alike_differ() {
    assert_verdicts(&plain(ComparisonMode::Lines), "fi x2", &[], &["\u{FB01} x2", "fi x²"]);
}

#[test]
fn case_is_ignored_across_normal_forms() {
    let settings = Comparison { ignore_case: true, ..plain(ComparisonMode::Lines) };
    assert_verdicts(&settings, "café", &["CAFE\u{301}"], &["CAFE"]);
}

#[test]
fn invalid_bytes_among_other_normal_forms_are_compared_as_bytes() {
    let lines = plain(ComparisonMode::Lines);
    assert_eq!(compare(&lines, b"\xFE\xC3\xA9\xCC", b"\xFEe\xCC\x81\xCC"), None);
    assert!(compare(&lines, b"\xFE\xC3\xA9", b"\xFDe\xCC\x81").is_some());
    assert!(compare(&lines, b"\xC3\xA9\xCC", b"e\xCC\x81").is_some());
}

#[test]
fn a_token_of_any_length_may_be_in_another_normal_form() {
    let decomposed = "xe\u{301}".repeat(40_000);
    let wrong = format!("{decomposed}\u{301}");
    assert_verdicts(&plain(ComparisonMode::Lines), &"xé".repeat(40_000), &[&decomposed], &[&wrong]);
}

#[test]
fn an_endless_run_of_accents_equals_itself_wherever_it_starts() {
    let token = format!("a{}", "\u{301}\u{323}".repeat(40_000));
    assert_verdicts(&plain(ComparisonMode::Tokens), &token, &[&format!("   {token}")], &[]);
}

#[test]
fn a_pattern_matches_text_in_any_normal_form() {
    for pattern in ["Número: ", "Nu\u{301}mero: "] {
        let settings = Comparison { ignore: vec![pattern.into()], ..plain(ComparisonMode::Lines) };
        assert_verdicts(&settings, "5", &["Número: 5", "Nu\u{301}mero: 5"], &["Numero: 5"]);
    }
}

#[test]
fn a_typographic_minus_is_a_sign_wherever_numbers_count_by_value() {
    let tolerant = MODES[1..].iter().map(|&mode| with_tolerance(mode, 1e-9));
    for settings in tolerant.chain([plain(ComparisonMode::Numbers)]) {
        for answer in ["\u{2212}5", "\u{2013}5", "\u{2212}50e\u{2212}1"] {
            assert_verdicts(&settings, answer, &["-5", "-5.0", "\u{2212}5"], &["5"]);
        }
        assert_verdicts(&settings, "5", &[], &["\u{2212}5"]);
    }
}

#[test]
fn a_dash_that_is_punctuation_is_no_sign() {
    let accepted = ["3\u{2013}5", "3 \u{2013} 5", "3 total\u{2014}5"];
    assert_verdicts(&plain(ComparisonMode::Numbers), "3 5", &accepted, &[]);
}

#[test]
fn another_dash_in_text_is_wrong_and_pointed_out() {
    for (settings, answer, output) in [
        (plain(ComparisonMode::Lines), "\u{2212}5", "-5"),
        (with_tolerance(ComparisonMode::Tokens, 1.0), "a\u{2013}b", "a-b"),
    ] {
        let message = compare(&settings, answer, output).unwrap().message;
        assert!(message.ends_with("(only the kind of dash differs here)"), "{message}");
    }
}

#[test]
fn the_diff_shows_the_sign_of_a_number_that_matched() {
    let difference = compare(&plain(ComparisonMode::Numbers), "\u{2212}1\n2\n", "\u{2212}1\n3\n");
    assert_eq!(difference.unwrap().diff, " -1\n-2\n+3");
}
