//! Shapes, through their public interface.

use super::random::Random;
use super::*;

const ROBOT: &str = "M, N: 1..100\ngrid M by N of 0..1\nrow: 1..M, column: 1..N, direction: 1..4";
const SHAPES: [&str; 20] = [
    ROBOT,
    "N: 1..100\ngrid N by N of \"RGB\"",
    "n: 1..1000",
    "T: 1..20\nrepeat T:\n  n: 1..2*10^2\n  a: n distinct sorted of 1..1e9\nsum n <= 300",
    "N: 1..50, K: 0..N\np: permutation of 1..N\nchosen: K distinct of 1..N",
    "N: 1..60\ntree on 1..N, w: -5..5\nlabel: N of 0..9",
    "N: 2..60\ndirected tree on 1..N where u < v",
    "N: 1..30, M: 0..200\nsimple connected graph on 1..N with M edges, w: 1..10^9\ns, t: 1..N",
    "N: 1..30, M: 0..200\nsimple directed acyclic graph on 0..N-1 with M edges",
    "N: 1..30, M: 0..50\ndirected graph on 1..N with M edges",
    "N, Q: 1..40\nrepeat Q:\n  one of:\n    \"add\", i: 1..N, x: -9..9\n    \"ask\", l: 1..N, r: l..N",
    "repeat 0..20 until \"0 0\": a, b: 0..3",
    "repeat 1..20: x: -1..1 with 3 decimals, y: 0.5..2.25",
    "N: 1..40\nrepeat N distinct sorted: x, y: 1..9 where x != y",
    "N: 1..9\nrepeat N as i: row: i of 0..99",
    "N: 1..30\ns: string 0..2*N of \"a-z가-힣\"\nk: 0..len(s)",
    "title: string 1..30 of \"a-c \"\nblank\nside: \"left\" or \"right\"",
    "N, M: 1..1000 where N*M <= 500\ncells: N*M of 0..1",
    "N: 0..20\nrepeat N: k: 0..5, items: k sorted of -3..3, end: 0..1",
    "N: 1..20\nwords: N distinct of string 1..3 of \"ab\"",
];

fn shape(text: &str) -> Shape {
    Shape::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn function(text: &str) -> Result<Shape, ShapeError> {
    let parameters = [
        ("xs", Leaf::Int, 2),
        ("k", Leaf::Long, 0),
        ("names", Leaf::Text, 1),
        ("rate", Leaf::Float, 0),
        ("on", Leaf::Bool, 0),
    ];
    Shape::of_function(
        &parameters.map(|(name, leaf, depth)| Parameter { name: name.into(), leaf, depth }),
        text,
    )
}

const BOUNDS: &str = "k: 1..len(xs), xs: 1..9 by 1..9 of -50..50\nnames: 0..5 of string 0..4 of 'a\"\\é'\nrate: 0..1";

fn all_shapes() -> Vec<Shape> {
    SHAPES.iter().map(|text| shape(text)).chain([function(BOUNDS).unwrap()]).collect()
}

fn text(input: &[u8]) -> &str {
    str::from_utf8(input).unwrap()
}

fn numbers(input: &[u8]) -> Vec<i64> {
    text(input).split_whitespace().map(|word| word.parse().unwrap()).collect()
}

/// Shrinks while `fails` holds, and counts the candidates that it tries.
fn shrunk(
    shape: &Shape,
    mut input: Vec<u8>,
    mut fails: impl FnMut(&[u8]) -> bool,
) -> (String, usize) {
    let mut tried = 0;
    while let Some(next) =
        shape.smaller(&input).inspect(|_| tried += 1).find(|candidate| fails(candidate))
    {
        input = next;
        assert!(tried < 20_000, "shrinking does not end");
    }
    (text(&input).to_owned(), tried)
}

fn mangled(random: &mut Random, text: &[u8], pieces: &[&str]) -> Vec<u8> {
    let mut text = text.to_vec();
    for _ in 0..=random.below(2) {
        let start = random.below(text.len() + 1);
        let end = (start + random.below(3)).min(text.len());
        text.splice(start..end, random.pick(pieces).bytes());
    }
    text
}

mod parsing {
    use super::*;

    #[test]
    fn a_fault_is_named_and_pointed_at() {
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
            assert_eq!(
                text(&shape(&format!("x: {written}")).generate(0, 0).unwrap()).trim(),
                value
            );
        }
    }

    #[test]
    fn bounds_must_fit_a_functions_parameters() {
        let title = |text: &str| function(text).unwrap_err().title;
        assert_eq!(title(&BOUNDS.replace("rate: 0..1", "")), "`rate` has no bounds");
        assert_eq!(title(&BOUNDS.replace("1..9 by ", "")), "this does not fit the type of `xs`");
        assert_eq!(title(&BOUNDS.replace("..50", "..1e10")), "1e10 does not fit the type of `xs`");
        assert_eq!(title("z: 1..2"), "`z` is not a parameter");
    }

    #[test]
    fn tighter_bounds_narrow_and_never_widen() {
        let small = shape(ROBOT).bounded("M <= 2, 2 < N < 500, row = 2").unwrap();
        for seed in 0..50 {
            let values = numbers(&small.generate(seed, seed as u8 * 2).unwrap());
            assert!(
                values[0] == 2 && (3..=100).contains(&values[1]) && values[values.len() - 3] == 2
            );
        }
        assert_eq!(shape(ROBOT).bounded("M = 101").unwrap_err().title, "no value fits M");
    }

    #[test]
    fn any_text_gives_a_shape_or_an_error_within_it() {
        let pieces = [
            "", "\n", " ", "..", "é", "\"", "(", "-", "^", "/0", "%", "0", ".5", "N", ":", ",",
            " of ", "^-99", "e99",
        ];
        let (mut random, robot) = (Random::new(1), shape(ROBOT));
        for round in 0..1500 {
            let base = match round % 5 {
                0 => BOUNDS,
                1 => "M <= 10, N: 2..M",
                _ => random.pick(&SHAPES),
            };
            let text = String::from_utf8_lossy(&mangled(&mut random, base.as_bytes(), &pieces))
                .into_owned();
            let parsed = match round % 5 {
                0 => function(&text),
                1 => robot.bounded(&text),
                _ => Shape::parse(&text),
            };
            match parsed {
                Ok(shape) => drop(
                    shape.generate(round, 5).map(|input| shape.smaller(&input).take(3).count()),
                ),
                Err(error) => assert!(text.get(error.span).is_some(), "{text}"),
            }
        }
        assert_eq!(
            Shape::parse(&format!("x: {}", "(".repeat(200))).unwrap_err().title,
            "nested too deeply"
        );
    }
}

mod validating {
    use super::*;

    #[test]
    fn line_endings_and_trailing_space_do_not_matter() {
        for input in ["1 2\n0 1\n1 2 4", "\u{feff}1 2 \r\n0 1\r\n1 2 4\r\n\r\n"] {
            assert_eq!(shape(ROBOT).validate(input.as_bytes()), Ok(()));
        }
    }

    #[test]
    fn a_misfit_has_a_line_a_column_and_a_cause() {
        for (index, input, expected) in [
            (0, "1 101\n", "1, column 3: N is 101, but must be at most 100"),
            (0, "1 1\n0\n2 1 1\n", "3, column 1: row is 2, but must be M, which is 1"),
            (0, "1 1 0\n1 1 1\n", "1, column 5: expected the end of the line, found `0`"),
            (0, "1  1\n", "1, column 3: expected an integer for N, found an extra space"),
            (0, "1 1\n0\n", "3, column 1: expected an integer for row, found the end of the input"),
            (1, "2\nRG\nRX\n", "3, column 2: `X` is not among the letters of grid"),
            (2, "07", "1, column 1: expected an integer for n, found `07`"),
            (2, "7\n8", "2, column 1: expected the end of the input, found `8`"),
            (
                3,
                "1\n2\n5 4\n",
                "3, column 3: the elements must be sorted, but this is less than the one before",
            ),
            (4, "2 0\n1 1\n", "2, column 3: the elements must be distinct, but this came before"),
            (5, "4\n1 2 0\n2 3 0\n3 1 0\n", "4, column 1: this edge closes a cycle"),
            (7, "3 1\n1 2 1\n", "2, column 1: the graph is not connected"),
            (7, "2 2\n1 2 1\n2 1 1\n", "3, column 1: this edge came before"),
            (8, "2 2\n0 1\n1 0\n", "2, column 1: the graph has a cycle"),
            (10, "3 1\nask 2 1\n", "2, column 7: r is 1, but must be at least l, which is 2"),
            (
                11,
                "1 1\n",
                "2, column 1: expected the closing line `0 0`, found the end of the input",
            ),
            (
                12,
                "0.1234 1",
                "1, column 1: expected a number with at most 3 decimals for x, found `0.1234`",
            ),
            (13, "1\n2 2\n", "2, column 4: `x != y` does not hold: x is 2, y is 2"),
        ] {
            assert_eq!(
                shape(SHAPES[index]).validate(input.as_bytes()).unwrap_err().to_string(),
                format!("line {expected}")
            );
        }
        let summed = shape("repeat 2: n: 1..9\nsum n <= 10").validate(b"9\n2\n").unwrap_err();
        assert_eq!(summed.message, "the sum of n reaches 11, but must be at most 10");
    }

    #[test]
    fn arguments_are_json_with_any_spacing() {
        let shape = function(BOUNDS).unwrap();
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
                    Ok(()) => assert!(
                        shape.smaller(&input).take(2).all(|next| shape.validate(&next).is_ok())
                    ),
                    Err(misfit) => {
                        assert!(misfit.line <= input.split(|&byte| byte == b'\n').count())
                    }
                }
            }
        }
    }

    #[test]
    fn bounds_that_no_input_reaches_are_listed() {
        let shape = shape("N: 1..3\na: N of 0..10^9\nk: 1..N");
        let unreached = |inputs: &[&str]| {
            shape.unreached(&mut inputs.iter().map(|input| input.as_bytes().to_vec()))
        };
        assert_eq!(
            unreached(&["1\n0\n1"]),
            ["N = 3, its upper bound", "a = 10^9, its upper bound"]
        );
        assert!(unreached(&["1\n0\n1", "3\n5 999999937 5\n2"]).is_empty());
    }
}

mod generating {
    use super::*;

    #[test]
    fn every_seed_and_scale_gives_a_valid_input() {
        for (index, shape) in all_shapes().iter().enumerate() {
            for seed in 0..=100 {
                let input = shape
                    .generate(seed, seed as u8)
                    .unwrap_or_else(|reason| panic!("{index}, {seed}: {reason}"));
                assert_eq!(shape.validate(&input), Ok(()));
            }
        }
    }

    #[test]
    fn sizes_run_from_their_least_to_their_bounds() {
        let sides =
            |seed, scale| numbers(&shape(ROBOT).generate(seed, scale).unwrap())[..2].to_vec();
        assert!((0..20).all(|seed| sides(seed, 0) == [1, 1]));
        assert!((0..20).all(|seed| sides(seed, 50).iter().all(|&side| side <= 11)));
        assert!((0..20).filter(|&seed| sides(seed, 100) == [100, 100]).count() >= 5);
    }

    /// Cases are pinned by hash, so a change here breaks problems that exist.
    #[test]
    fn a_seed_gives_the_same_bytes_in_every_release() {
        let mut hash = 0u64;
        for shape in all_shapes() {
            for byte in (0..20).flat_map(|seed| shape.generate(seed, 4 * seed as u8).unwrap()) {
                hash = hash.wrapping_mul(1_000_003).wrapping_add(byte.into());
            }
        }
        assert_eq!(
            (hash, text(&shape(ROBOT).generate(1, 25).unwrap())),
            (9588609271966921960, "4 4\n0 0 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0\n2 4 3\n")
        );
    }
}

mod shrinking {
    use super::*;

    #[test]
    fn every_candidate_is_valid_and_any_chain_of_them_ends() {
        let mut random = Random::new(3);
        for shape in all_shapes() {
            for seed in 0..4 {
                shrunk(&shape, shape.generate(seed, 45).unwrap(), |candidate| {
                    assert_eq!(shape.validate(candidate), Ok(()));
                    random.one_in(4)
                });
            }
        }
    }

    #[test]
    fn an_input_that_always_fails_becomes_the_least() {
        let least = [
            (0, "1 1\n0\n1 1 1\n"),
            (3, "1\n1\n1\n"),
            (4, "1 0\n1\n\n"),
            (5, "1\n0\n"),
            (6, "2\n1 2\n"),
            (7, "1 0\n1 1\n"),
            (8, "1 0\n"),
            (11, "0 0\n"),
            (14, "1\n0\n"),
            (17, "1 1\n0\n"),
            (20, "[[0]]\n1\n[]\n0.0\nfalse\n"),
        ];
        let shapes = all_shapes();
        for (index, expected) in least {
            for seed in 0..5 {
                assert_eq!(
                    shrunk(&shapes[index], shapes[index].generate(seed, 70).unwrap(), |_| true).0,
                    expected
                );
            }
        }
    }

    #[test]
    fn a_position_follows_its_cell_as_rows_and_columns_go() {
        let cell = |row, column| if (row, column) == (37, 61) { "1" } else { "0" };
        let rows: String = (1..=100)
            .map(|row| {
                (1..=100).map(|column| cell(row, column)).collect::<Vec<_>>().join(" ") + "\n"
            })
            .collect();
        let (least, tried) =
            shrunk(&shape(ROBOT), format!("100 100\n{rows}37 61 3\n").into_bytes(), |input| {
                let values = numbers(input);
                values[(2 + (values[values.len() - 3] - 1) * values[1] + values[values.len() - 2]
                    - 1) as usize]
                    == 1
            });
        assert_eq!(least, "1 1\n1\n1 1 1\n");
        assert!(tried < 100, "{tried}");
    }

    #[test]
    fn equal_values_fall_together_to_a_threshold() {
        let twins = |input: &[u8]| {
            numbers(input)[1..].windows(2).any(|pair| pair[0] == pair[1] && pair[0] >= 777)
        };
        assert_eq!(
            shrunk(&shape("N: 1..9\na: N of 1..10^9"), b"4\n5 123456 123456 9\n".to_vec(), twins).0,
            "2\n777 777\n"
        );
    }

    #[test]
    fn a_permutation_and_a_tree_stay_what_they_are() {
        let falls_twice =
            |input: &[u8]| numbers(input)[1..].windows(3).any(|it| it[0] > it[1] && it[1] > it[2]);
        assert_eq!(
            shrunk(
                &shape("N: 1..9\np: permutation of 1..N"),
                b"6\n2 6 4 1 5 3\n".to_vec(),
                falls_twice
            )
            .0,
            "3\n3 2 1\n"
        );
        let heavy = |input: &[u8]| numbers(input)[1..].chunks(3).any(|edge| edge[2] == 9);
        let path = b"5\n1 2 1\n2 3 1\n3 4 9\n4 5 1\n".to_vec();
        assert_eq!(shrunk(&shape("N: 1..9\ntree on 1..N, w: 1..9"), path, heavy).0, "2\n1 2 9\n");
    }
}
