//! Tests of what subtasks need: sums of formulas, and graphs with further properties.

use super::*;

const GRIDS: &str = "T: 1..20\nrepeat T:\n  n, m: 1..100\n  grid n by m of 0..1\nsum n*m <= 300";

#[test]
fn a_sum_of_products_is_checked_and_can_be_reached() {
    let grids = shape("T: 1..20\nrepeat T: n, m: 1..100\nsum n*m <= 300");
    assert_eq!(grids.validate(b"2\n10 20\n10 10\n"), Ok(()));
    assert!(
        grids
            .validate(b"2\n10 20\n11 10\n")
            .unwrap_err()
            .message
            .contains("sum of n*m reaches 310")
    );

    let inputs =
        Vec::from_iter((0..30).map(|seed| shape(GRIDS).generate_varied(seed, 100).unwrap()));
    assert!(inputs.iter().any(|input| input.starts_with(b"1\n100 3\n")));
    assert!(inputs.iter().any(|input| input.starts_with(b"20\n")));
    assert!(shape(GRIDS).with_bounds("sum (n + m) <= 1").is_err());
}

#[test]
fn a_graphs_properties_narrow_what_is_valid_and_what_is_generated() {
    let graph = shape("N: 1..40, M: 0..80\ngraph on 1..N with M edges");
    let path = "4 3\n1 2\n2 3\n3 4\n";
    let star = "4 3\n1 2\n1 3\n1 4\n";
    let cycle = "4 3\n1 2\n2 3\n3 1\n";
    for (bounds, valid) in [
        ("path", [true, false, false]),
        ("star", [false, true, false]),
        ("tree", [true, true, false]),
        ("connected", [true, true, false]),
        ("degree <= 2", [true, false, true]),
        ("simple, connected, degree <= 3", [true, true, false]),
    ] {
        let narrowed = graph.with_bounds(bounds).unwrap();
        assert_eq!(
            [path, star, cycle].map(|it| narrowed.validate(it.as_bytes()).is_ok()),
            valid,
            "{bounds}"
        );
        let sizes = (0..20).map(|seed| numbers(&narrowed.generate(seed, 100).unwrap())[0]);
        assert_eq!(sizes.max(), Some(40), "{bounds}");
    }
    assert!(shape(ROBOT).with_bounds("tree").is_err());
    assert_eq!((graph.worst_forms().len(), shape(ROBOT).worst_forms().len()), (2, 0));
}

#[test]
fn a_bound_that_a_sum_puts_out_of_reach_is_not_asked_for() {
    let tests = shape("T: 1..10\nrepeat T: n: 2..3\nsum n <= 30");
    let unreached = |shape: &Shape| {
        shape.unreached_bounds(&mut [b"1\n3\n".to_vec(), b"1\n2\n".to_vec()].into_iter())
    };
    assert_eq!(unreached(&tests), ["T = 10, its upper bound"]);
    assert_eq!(unreached(&tests.with_bounds("sum n <= 4").unwrap()), [""; 0]);
}

#[test]
fn features_name_ties_bounds_and_forms() {
    let features = |text, input: &str| {
        Vec::from_iter(shape(text).features(input.as_bytes()).into_iter().map(|it| it.text))
    };
    assert_eq!(
        features("a, b, c: -9..9", "2 9 2"),
        ["a = c < b", "b > a, c", "b at its upper bound"]
    );
    assert_eq!(
        features("a: 3 of 1..9", "4 3 2"),
        ["all elements of a different", "the elements of a falling"]
    );
    assert!(
        features("N: 1..4\ntree on 1..N", "4\n1 2\n1 3\n1 4").contains(&"a large star".to_owned())
    );
}
