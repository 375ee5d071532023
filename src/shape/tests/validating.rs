//! Tests of which inputs fit a shape, how a mismatch is reported, and which bounds inputs reach.

use super::*;

#[test]
fn line_endings_and_trailing_space_do_not_matter() {
    for input in ["1 2\n0 1\n1 2 4", "\u{feff}1 2 \r\n0 1\r\n1 2 4\r\n\r\n"] {
        assert_eq!(shape(ROBOT).validate(input.as_bytes()), Ok(()));
    }
}

#[test]
fn a_mismatch_has_a_line_a_column_and_a_cause() {
    for (shape_text, input, expected) in [
        (ROBOT, "1 101\n", "1, column 3: N is 101, but must be at most 100"),
        (ROBOT, "1 1\n0\n2 1 1\n", "3, column 1: row is 2, but must be M, which is 1"),
        (ROBOT, "1 1 0\n1 1 1\n", "1, column 5: expected the end of the line, found `0`"),
        (ROBOT, "1  1\n", "1, column 3: expected an integer for N, found an extra space"),
        (ROBOT, "1 1\n0\n", "3, column 1: expected an integer for row, found the end of the input"),
        (PICTURE, "2\nRG\nRX\n", "3, column 2: `X` is not among the letters of grid"),
        (ONE_NUMBER, "07", "1, column 1: expected an integer for n, found `07`"),
        (ONE_NUMBER, "7\n8", "2, column 1: expected the end of the input, found `8`"),
        (
            SORTED_LISTS,
            "1\n2\n5 4\n",
            "3, column 3: the elements must be sorted, but this is less than the one before",
        ),
        (
            PERMUTATION,
            "2 0\n1 1\n",
            "2, column 3: the elements must be distinct, but this came before",
        ),
        (WEIGHTED_TREE, "4\n1 2 0\n2 3 0\n3 1 0\n", "4, column 1: this edge closes a cycle"),
        (CONNECTED_GRAPH, "3 1\n1 2 1\n", "2, column 1: the graph is not connected"),
        (CONNECTED_GRAPH, "2 2\n1 2 1\n2 1 1\n", "3, column 1: this edge came before"),
        (ACYCLIC_GRAPH, "2 2\n0 1\n1 0\n", "2, column 1: the graph has a cycle"),
        (QUERIES, "3 1\nask 2 1\n", "2, column 7: r is 1, but must be at least l, which is 2"),
        (
            CLOSING_LINE,
            "1 1\n",
            "2, column 1: expected the closing line `0 0`, found the end of the input",
        ),
        (
            DECIMALS,
            "0.1234 1",
            "1, column 1: expected a number with at most 3 decimals for x, found `0.1234`",
        ),
        (DISTINCT_PAIRS, "1\n2 2\n", "2, column 4: `x != y` does not hold: x is 2, y is 2"),
    ] {
        assert_eq!(
            shape(shape_text).validate(input.as_bytes()).unwrap_err().to_string(),
            format!("line {expected}")
        );
    }
}

#[test]
fn a_sum_over_its_limit_is_a_mismatch() {
    let summed = shape("repeat 2: n: 1..9\nsum n <= 10").validate(b"9\n2\n").unwrap_err();
    assert_eq!(summed.message, "the sum of n reaches 11, but must be at most 10");
}

#[test]
fn arguments_are_json_with_any_spacing() {
    let shape = function(FUNCTION_BOUNDS).unwrap();
    assert_eq!(
        shape.validate(b"[ [1,2] , [3, 4]]\n2\n[\"\\u00e9\\\"\"]\n1.23456789e-3\ntrue"),
        Ok(())
    );
    assert_eq!(shape.validate(b"[[1,2],[3]]\n").unwrap_err().column, 8);
    assert_eq!(shape.validate(b"[[1]]\n1\n[]\n1.00000001\ntrue").unwrap_err().line, 4);
}

#[test]
fn any_bytes_fit_or_are_blamed_on_a_line_that_exists() {
    let pieces = [
        "",
        "\n",
        " ",
        "\r",
        "-",
        "é",
        "9".repeat(50).leak(),
        "e",
        ".",
        "\"",
        "\\",
        "\\ud83d",
        "[",
        "]",
        ",",
        "0",
    ];
    let mut random = Random::new(2);
    for shape in all_shapes() {
        for seed in 0..200 {
            let input = mangled(&mut random, &shape.generate(seed, 20).unwrap(), &pieces);
            match shape.validate(&input) {
                Ok(()) => {
                    assert!(
                        shape
                            .shrink_candidates(&input)
                            .take(2)
                            .all(|next| shape.validate(&next).is_ok())
                    )
                }
                Err(mismatch) => {
                    assert!(mismatch.line <= input.split(|&byte| byte == b'\n').count())
                }
            }
        }
    }
}

#[test]
fn bounds_that_no_input_reaches_are_listed() {
    let shape = shape("N: 1..3\na: N of 0..10^9\nk: 1..N");
    let unreached = |inputs: &[&str]| {
        shape.unreached_bounds(&mut inputs.iter().map(|input| input.as_bytes().to_vec()))
    };
    assert_eq!(unreached(&["1\n0\n1"]), ["N = 3, its upper bound", "a = 10^9, its upper bound"]);
    assert!(unreached(&["1\n0\n1", "3\n5 999999937 5\n2"]).is_empty());
}
