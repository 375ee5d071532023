//! Tests of the shrinker: its candidates are valid, and lead to the smallest failing input.

use super::*;

struct Shrunk {
    text: String,
    candidates_tried: usize,
}

/// Shrinks an input for as long as some candidate still `fails`.
fn shrink(shape: &Shape, input: &[u8], mut fails: impl FnMut(&[u8]) -> bool) -> Shrunk {
    let mut input = input.to_vec();
    let mut candidates_tried = 0;
    'steps: loop {
        for candidate in shape.shrink_candidates(&input) {
            candidates_tried += 1;
            assert!(candidates_tried < 20_000, "shrinking does not end");
            if fails(&candidate) {
                input = candidate;
                continue 'steps;
            }
        }
        return Shrunk { text: text(&input).to_owned(), candidates_tried };
    }
}

#[test]
fn every_candidate_is_valid_and_any_chain_of_them_ends() {
    let mut random = Random::new(3);
    for shape in all_shapes() {
        for seed in 0..4 {
            shrink(&shape, &shape.generate(seed, 45).unwrap(), |candidate| {
                assert_eq!(shape.validate(candidate), Ok(()));
                assert!(candidate.ends_with(b"\n"), "{}", text(candidate));
                random.one_in(4)
            });
        }
    }
}

#[test]
fn an_input_that_always_fails_becomes_the_smallest() {
    for (shape, smallest) in [
        (shape(ROBOT), "1 1\n0\n1 1 1\n"),
        (shape(SORTED_LISTS), "1\n1\n1\n"),
        (shape(PERMUTATION), "1 0\n1\n\n"),
        (shape(WEIGHTED_TREE), "1\n0\n"),
        (shape(ROOTED_TREE), "2\n1 2\n"),
        (shape(CONNECTED_GRAPH), "1 0\n1 1\n"),
        (shape(ACYCLIC_GRAPH), "1 0\n"),
        (shape(CLOSING_LINE), "0 0\n"),
        (shape(TRIANGLE), "1\n0\n"),
        (shape(LIMITED_AREA), "1 1\n0\n"),
        (function(FUNCTION_BOUNDS).unwrap(), "[[0]]\n1\n[]\n0.0\nfalse\n"),
    ] {
        for seed in 0..5 {
            let input = shape.generate(seed, 70).unwrap();
            assert_eq!(shrink(&shape, &input, |_| true).text, smallest);
        }
    }
}

#[test]
fn a_position_follows_its_cell_as_rows_and_columns_go() {
    let mut grid = [["0"; 100]; 100];
    grid[36][60] = "1";
    let rows = grid.map(|row| row.join(" ")).join("\n");
    let input = format!("100 100\n{rows}\n37 61 3\n");
    let stands_on_a_one = |input: &[u8]| {
        let values = numbers(input);
        let [_, columns, cells @ .., row, column, _] = &values[..] else { panic!("{values:?}") };
        cells[((row - 1) * columns + column - 1) as usize] == 1
    };

    let shrunk = shrink(&shape(ROBOT), input.as_bytes(), stands_on_a_one);
    assert_eq!(shrunk.text, "1 1\n1\n1 1 1\n");
    assert!(shrunk.candidates_tried < 100, "{}", shrunk.candidates_tried);
}

#[test]
fn equal_values_fall_together_to_a_threshold() {
    let has_large_equal_pair = |input: &[u8]| {
        numbers(input)[1..].windows(2).any(|pair| pair[0] == pair[1] && pair[0] >= 777)
    };
    let list = shape("N: 1..9\na: N of 1..10^9");
    let shrunk = shrink(&list, b"4\n5 123456 123456 9\n", has_large_equal_pair);
    assert_eq!(shrunk.text, "2\n777 777\n");
}

#[test]
fn a_permutation_stays_a_permutation() {
    let falls_twice = |input: &[u8]| {
        numbers(input)[1..].windows(3).any(|three| three[0] > three[1] && three[1] > three[2])
    };
    let permutation = shape("N: 1..9\np: permutation of 1..N");
    assert_eq!(shrink(&permutation, b"6\n2 6 4 1 5 3\n", falls_twice).text, "3\n3 2 1\n");
}

#[test]
fn a_tree_stays_a_tree() {
    let has_heavy_edge = |input: &[u8]| numbers(input)[1..].chunks(3).any(|edge| edge[2] == 9);
    let tree = shape("N: 1..9\ntree on 1..N, w: 1..9");
    let path = b"5\n1 2 1\n2 3 1\n3 4 9\n4 5 1\n";
    assert_eq!(shrink(&tree, path, has_heavy_edge).text, "2\n1 2 9\n");
}
