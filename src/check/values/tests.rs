//! Tests of comparing JSON values, and of checking case files against a signature.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::model::{Comparison, Param, Scalar, Signature, ValueType};

fn signature(returns: &str, ignore_order: bool) -> Signature {
    let param = |name: &str, kind: &str| Param { name: name.into(), kind: kind.parse().unwrap() };
    let params = vec![param("n", "int"), param("words", "string[]")];
    Signature { name: "solution".into(), params, returns: returns.parse().unwrap(), ignore_order }
}

fn comparer(returns: &str, ignore_order: bool, settings: Comparison) -> ValueComparer {
    ValueComparer::new(&signature(returns, ignore_order), &settings)
}

fn plain(returns: &str) -> ValueComparer {
    comparer(returns, false, Comparison::default())
}

fn with_tolerance(tolerance: f64) -> Comparison {
    Comparison { abs_tolerance: Some(tolerance), ..Comparison::default() }
}

/// Returns `AC` for a right output, and the message for a wrong one.
fn verdict(comparer: &ValueComparer, answer: &str, output: &str) -> String {
    let found = comparer.compare(answer.as_bytes(), output.as_bytes()).unwrap();
    found.map_or_else(|| "AC".to_owned(), |difference| difference.message)
}

#[test]
fn one_value_may_be_written_in_many_ways() {
    for (kind, answer, output) in [
        ("int[]", "[3,0,30,3]", " [ 3.0 ,\r\n-0,3e1,\t300E-2 ]\n"),
        ("long", "-9223372036854775808", "-9.223372036854775808e18"),
        ("float[]", "[0.1,0,2]", "[0.10000000000000001,-0.0,2.0]"),
        ("string", r#""é😀/\n""#, r#""\u00e9\ud83d\ude00\/\u000A""#),
    ] {
        assert_eq!(verdict(&plain(kind), answer, output), "AC");
    }
}

#[test]
fn a_string_may_be_in_another_normal_form() {
    assert_eq!(verdict(&plain("string"), r#""café""#, r#""cafe\u0301""#), "AC");
    assert_ne!(verdict(&plain("string"), r#""café""#, r#""cafe\u0300""#), "AC");
    let loose = comparer("string[]", true, Comparison { ignore_case: true, ..Default::default() });
    assert_eq!(verdict(&loose, r#"["é","f"]"#, r#"["F","E\u0301"]"#), "AC");
}

#[test]
fn a_wrong_value_names_the_first_place_that_differs() {
    for (output, message) in [
        ("[[1,2],[7]]", "at [1][0], expected 3, got 7"),
        ("[[1],[3]]", "at [0], expected 2 elements, got 1"),
        ("[[1,2],[3],[],[4]]", "expected 2 elements, got 4"),
        ("[[1,null]]", "at [0][1], expected 2, got null, which is not an int"),
        ("[[1,2,]]", "at [0][2], expected an int, got `]`"),
        ("[[1,2],3]", "at [1], expected an array (int[]), got 3"),
        ("[[1 2]]", "after [0][0], expected `,` or `]`, got 2"),
        ("[[1,2],[3]", "after [1], expected `,` or `]`, got nothing"),
        ("[[1,2],[3]] done", "expected nothing after the value, got done"),
        ("\n", "expected [[1,2],[3]], but the output is empty"),
        (&"[".repeat(100_000), "at [0][0], expected 1, got an array, which is not an int"),
    ] {
        assert_eq!(verdict(&plain("int[][]"), "[[1,2],[3]]", output), message);
    }
}

#[test]
fn integers_are_exact_even_under_a_tolerance() {
    let comparer = comparer("long", false, with_tolerance(5.0));
    for output in ["9007199254740993", "9007199254740992.5", "1e9999", "09007199254740992"] {
        assert_ne!(verdict(&comparer, "9007199254740992", output), "AC");
    }
}

#[test]
fn a_tolerance_includes_its_edge_and_only_json_numbers() {
    let comparer = comparer("float", false, with_tolerance(0.3));
    assert_eq!(verdict(&comparer, "0.1", "0.40000000000000002"), "AC");
    for output in ["0.4000001", "NaN", "Infinity", "1e999", ".1", "0.", "+0.1", "\"0.1\""] {
        assert_ne!(verdict(&comparer, "0.1", output), "AC");
    }
}

#[test]
fn letter_case_matters_unless_it_is_ignored() {
    let answer = r#"["Łódź","b"]"#;
    let output = r#"["B","łÓDŹ"]"#;
    let settings = Comparison { ignore_case: true, ..Comparison::default() };
    assert_eq!(verdict(&comparer("string[]", true, settings), answer, output), "AC");
    assert_ne!(verdict(&comparer("string[]", true, Comparison::default()), answer, output), "AC");
}

#[test]
fn ignoring_order_still_counts_repeats() {
    assert_eq!(
        verdict(&comparer("int[]", true, Comparison::default()), "[1,2,2]", "[2,1,1]"),
        "in any order, 2 is missing, and 1 at [2] is extra"
    );
}

#[test]
fn excerpts_show_a_late_difference() {
    let answer = json!(vec![5; 9000]);
    let mut output = answer.clone();
    output[7000] = json!(8);
    let word = |last| json!("x".repeat(9000) + last);
    for (kind, answer, output) in [("int[]", answer, output), ("string", word("5"), word("8"))] {
        let answer = answer.to_string();
        let output = output.to_string();
        let found = plain(kind).compare(answer.as_bytes(), output.as_bytes()).unwrap().unwrap();
        assert!(found.output.contains('8') && found.output.len() < 80, "{found:?}");
        assert_eq!(found.output.replace('8', "5"), found.answer);
    }
}

#[test]
fn a_broken_answer_is_an_error_whatever_the_output() {
    for output in ["[1,x]", "[2]", ""] {
        assert!(plain("int[]").compare(&b"[1,x]"[..], output.as_bytes()).is_err());
    }
}

#[test]
fn an_input_must_fit_the_parameters() {
    let signature = signature("bool", false);
    let error = |input: &str| validate_input(&signature, input.as_bytes()).unwrap_err();
    assert_eq!(validate_input(&signature, &b"4\r\n[\"a\"]\n\n"[..]), Ok(()));
    assert!(error("4\n").starts_with("it has 1 line, but"));
    assert!(error("2147483648\n[]").contains("32 bits"));
    assert!(error("4\n['a']").starts_with("line 2, for `words: string[]`: at [0]"));
}

#[test]
fn an_answer_must_fit_the_return_type() {
    let signature = signature("bool", false);
    assert_eq!(validate_answer(&signature, &b"true\n"[..]), Ok(()));
    assert!(validate_answer(&signature, &b"True\n"[..]).is_err());
}

#[test]
fn a_call_is_shown_with_long_arguments_cut() {
    let signature = signature("bool", false);
    assert_eq!(format_call(&signature, b"4\n[\"abcdef\"]\n", 5), "solution(4, [\"abc…)");
}

/// Generates small JSON values of a type.
fn values(kind: ValueType) -> BoxedStrategy<Value> {
    match (kind.element(), kind.scalar) {
        (Some(element), _) => prop::collection::vec(values(element), 0..3).prop_map_into().boxed(),
        (_, Scalar::Int) => prop_oneof![0..2, any::<i32>()].prop_map_into().boxed(),
        (_, Scalar::Long) => prop_oneof![Just(i64::MIN), any::<i64>()].prop_map_into().boxed(),
        (_, Scalar::Float) => prop::num::f64::NORMAL.prop_map_into().boxed(),
        (_, Scalar::Bool) => any::<bool>().prop_map_into().boxed(),
        (_, Scalar::String) => "[a\"\\\\\n,\\]é😀]{0,3}".prop_map_into().boxed(),
    }
}

/// Generates the name of a type, and two values of that type.
fn pairs() -> impl Strategy<Value = (String, Value, Value)> {
    let names = prop::sample::select(vec!["int", "long", "float", "bool", "string"]);
    (names, 0..4usize).prop_flat_map(|(name, depth)| {
        let name = name.to_owned() + &"[]".repeat(depth);
        let kind = name.parse().unwrap();
        (Just(name), values(kind), values(kind))
    })
}

/// Tries every order of the output, and returns whether one of them fits the answer.
fn some_order_fits<T: Clone>(answer: &[T], output: &[T], fits: &impl Fn(&T, &T) -> bool) -> bool {
    let Some((first, rest)) = answer.split_first() else { return output.is_empty() };
    (0..output.len()).any(|index| {
        fits(first, &output[index])
            && some_order_fits(rest, &[&output[..index], &output[index + 1..]].concat(), fits)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn values_agree_exactly_when_their_trees_do((kind, a, b) in pairs()) {
        let answer = a.to_string();
        let output = format!("{b:#}");
        prop_assert_eq!(verdict(&plain(&kind), &answer, &format!("{a:#}")), "AC");
        prop_assert_eq!(verdict(&plain(&kind), &answer, &output) == "AC", a == b);
        if let (Some(a), Some(b)) = (a.as_array(), b.as_array()) {
            let found = verdict(&comparer(&kind, true, Comparison::default()), &answer, &output);
            prop_assert_eq!(found == "AC", some_order_fits(a, b, &|a, b| a == b));
        }
    }

    #[test]
    fn damaged_text_is_accepted_only_if_it_is_still_json(
        (kind, value, _) in pairs(),
        index: prop::sample::Index,
        bytes in prop::collection::vec(prop::sample::select(&b"[],\"\\ 0.e-\xFF"[..]), 0..3),
        any_order: bool,
    ) {
        let answer = value.to_string().into_bytes();
        let index = index.index(answer.len());
        let output = [&answer[..index], &bytes, &answer[index + 1..]].concat();
        let comparer = comparer(&kind, any_order, Comparison::default());
        let accepted = comparer.compare(&answer[..], &output[..]).unwrap().is_none();
        prop_assert!(!accepted || serde_json::from_slice::<Value>(&output).is_ok());
    }

    #[test]
    fn floats_in_any_order_agree_when_some_pairing_does(
        points in prop::collection::vec(any::<[u8; 4]>(), 0..7),
        relative in prop::sample::select(vec![0.0, 0.5, 2.0]),
    ) {
        // Each entry holds a point of the answer and then a point of the output.
        let side = |from: usize| -> Vec<_> {
            let point = |p: &[u8; 4]| [p[from], p[from + 1]].map(|x| f64::from(x % 4) - 1.0);
            points.iter().map(point).collect()
        };
        let a = side(0);
        let b = side(2);
        let settings = Comparison { rel_tolerance: Some(relative), ..with_tolerance(1.0) };
        let accepts = |kind, a: Value, b: Value| {
            verdict(&comparer(kind, true, settings.clone()), &a.to_string(), &b.to_string()) == "AC"
        };
        let close = |a: &f64, b: &f64| (a - b).abs() <= (relative * a.abs()).max(1.0);
        let fits = some_order_fits(&a, &b, &|a, b| close(&a[0], &b[0]) && close(&a[1], &b[1]));
        prop_assert_eq!(accepts("float[][]", json!(a), json!(b)), fits);

        let a: Vec<_> = a.iter().map(|point| point[0]).collect();
        let b: Vec<_> = b.iter().map(|point| point[0]).collect();
        prop_assert_eq!(accepts("float[]", json!(a), json!(b)), some_order_fits(&a, &b, &close));
    }
}
