//! Tests of how the text of a shape is understood, and how its mistakes are reported.

use super::*;

#[test]
fn a_mistake_is_named_and_pointed_at() {
    for (text, title, span) in [
        ("N: 1..100\na: n of 1..5", "unknown name `n`", "n"),
        ("N: 5..1", "no value fits N", "5..1"),
        ("N: 1..10^30", "the range of N is too wide", "1..10^30"),
        ("N: 1..5\n  M: 1..5", "unexpected indentation", "M"),
        ("repeat 2: x: 1..5\ny: 1..x", "unknown name `x`", "x"),
        ("a: 1..5 of 0..1, b: 0..1", "nothing shows where this value ends", "1..5"),
        ("a: 10^9 of 0..1", "even the smallest input is too large", "a: 10^9 of 0..1"),
        ("a: 5 distinct of 1..4", "no input was found that fits", "a: 5 distinct of 1..4"),
        ("a: 1..3 where a > 5", "no input was found that fits", "a: 1..3 where a > 5"),
    ] {
        let error = Shape::parse(text).unwrap_err();
        assert_eq!((error.title.as_str(), &text[error.span]), (title, span));
    }
}

#[test]
fn arithmetic_is_read_as_in_a_statement() {
    for (written, value) in [
        ("2*10^5", "200000"),
        ("-10^2", "-100"),
        ("1e9+7", "1000000007"),
        ("7-2-1", "4"),
        ("10^-3", "0.001"),
        ("max(7/2, abs(-2))", "3"),
    ] {
        assert_eq!(text(&shape(&format!("x: {written}")).generate(0, 0).unwrap()).trim(), value);
    }
}

#[test]
fn bounds_must_fit_a_functions_parameters() {
    let title = |text: &str| function(text).unwrap_err().title;
    assert_eq!(title(&FUNCTION_BOUNDS.replace("rate: 0..1", "")), "`rate` has no bounds");
    assert_eq!(
        title(&FUNCTION_BOUNDS.replace("1..9 by ", "")),
        "this does not fit the type of `xs`"
    );
    assert_eq!(
        title(&FUNCTION_BOUNDS.replace("..50", "..1e10")),
        "1e10 does not fit the type of `xs`"
    );
    assert_eq!(title("z: 1..2"), "`z` is not a parameter");
}

#[test]
fn tighter_bounds_narrow_and_never_widen() {
    let small = shape(ROBOT).with_bounds("M <= 2, 2 < N < 500, row = 2").unwrap();
    for seed in 0..50 {
        let values = numbers(&small.generate(seed, seed as u8 * 2).unwrap());
        let [rows, columns, .., row, _, _] = values[..] else { panic!("{values:?}") };
        assert_eq!(rows, 2);
        assert!((3..=100).contains(&columns));
        assert_eq!(row, 2);
    }
    assert_eq!(shape(ROBOT).with_bounds("M = 101").unwrap_err().title, "no value fits M");
}

#[test]
fn any_text_gives_a_shape_or_an_error_within_it() {
    let pieces = [
        "", "\n", " ", "..", "é", "\"", "(", "-", "^", "/0", "%", "0", ".5", "N", ":", ",", " of ",
        "^-99", "e99",
    ];
    let mut random = Random::new(1);
    let robot = shape(ROBOT);
    for round in 0..1500 {
        let base = match round % 5 {
            0 => FUNCTION_BOUNDS,
            1 => "M <= 10, N: 2..M",
            _ => random.pick(&SHAPES),
        };
        let text =
            String::from_utf8_lossy(&mangled(&mut random, base.as_bytes(), &pieces)).into_owned();
        let parsed = match round % 5 {
            0 => function(&text),
            1 => robot.with_bounds(&text),
            _ => Shape::parse(&text),
        };
        match parsed {
            Ok(shape) => {
                // Generating and shrinking must not panic, whatever they give.
                if let Ok(input) = shape.generate(round, 5) {
                    shape.shrink_candidates(&input).take(3).for_each(drop);
                }
            }
            Err(error) => assert!(text.get(error.span).is_some(), "{text}"),
        }
    }
}

#[test]
fn deep_nesting_is_refused() {
    let text = format!("x: {}", "(".repeat(200));
    assert_eq!(Shape::parse(&text).unwrap_err().title, "nested too deeply");
}
