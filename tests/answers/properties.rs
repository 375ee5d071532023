//! Tests that the solvers agree with the naive methods on random inputs, and survive any text.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tribunal::solvers;

use crate::{naive, solve};

/// Generates a grid whose start and goal are free, though the goal may be walled off.
fn robot_input() -> impl Strategy<Value = String> {
    let grid = (1..=9usize, 1..=9usize, 0.0..0.5).prop_flat_map(|(rows, columns, walls)| {
        (Just(columns), vec(prop::bool::weighted(walls), rows * columns))
    });
    let pose = || (any::<Index>(), 1..=4);
    (grid, [pose(), pose()]).prop_map(|((columns, mut blocked), poses)| {
        let poses = poses.map(|(cell, direction)| {
            let cell = cell.index(blocked.len());
            blocked[cell] = false;
            format!("{} {} {direction}\n", cell / columns + 1, cell % columns + 1)
        });
        let cells: Vec<_> = blocked.iter().map(|&wall| if wall { "1" } else { "0" }).collect();
        let rows: Vec<_> = cells.chunks(columns).map(|row| row.join(" ")).collect();
        format!("{} {columns}\n{}\n{}", rows.len(), rows.join("\n"), poses.concat())
    })
}

fn picture_input() -> impl Strategy<Value = String> {
    let palettes = vec!["RGB", "RG", "GB", "RRRRGB", "RGBBB"];
    (1..=12usize, select(palettes)).prop_flat_map(|(side, palette)| {
        let row =
            vec(select(palette.chars().collect::<Vec<_>>()), side).prop_map(String::from_iter);
        vec(row, side).prop_map(move |rows| format!("{side}\n{}\n", rows.join("\n")))
    })
}

fn well_formed_input() -> impl Strategy<Value = String> {
    prop_oneof![robot_input(), picture_input(), (1..=9).prop_map(|n| format!("{n}\n"))]
}

fn arbitrary_text() -> impl Strategy<Value = String> {
    let likely = select("0123459 \n\r-RGB\u{feff}\u{1b}".chars().collect::<Vec<_>>());
    vec(prop_oneof![4 => likely, 1 => any::<char>()], 0..12).prop_map(String::from_iter)
}

/// Asserts that each solver either gives the naive answer or a message that is safe to print.
fn assert_answered_or_refused(text: &str) {
    for solver in solvers::ALL {
        match (solver.solve)(text) {
            Ok(output) => {
                let text = text.trim_start_matches('\u{feff}');
                assert_eq!(output, naive::answer(solver.name, text));
            }
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn robot_agrees_on_the_answer_and_on_reachability(input in robot_input()) {
        prop_assert_eq!(solve("robot", &input).ok(), naive::robot(&input));
    }

    #[test]
    fn color_regions_agrees(input in picture_input()) {
        let answer = naive::answer("color-regions", &input);
        prop_assert_eq!(solve("color-regions", &input), Ok(answer));
    }

    #[test]
    fn a_bom_crlf_and_spacing_change_no_answer(input in well_formed_input()) {
        let untidy = input.trim_end().replace(' ', " \t").replace('\n', " \r\n\r\n ");
        let untidy = format!("\u{feff}{untidy}");
        for solver in solvers::ALL {
            prop_assert_eq!((solver.solve)(&untidy).ok(), (solver.solve)(&input).ok());
        }
    }

    #[test]
    fn arbitrary_text_is_answered_or_refused(text in arbitrary_text()) {
        assert_answered_or_refused(&text);
    }

    #[test]
    fn a_damaged_input_is_answered_or_refused(
        mut input in well_formed_input(),
        index in any::<Index>(),
        damage in arbitrary_text(),
        kept in 0..3usize,
    ) {
        let index = index.index(input.len());
        input.replace_range(index..=index, &damage.chars().take(kept).collect::<String>());
        assert_answered_or_refused(&input);
    }
}

#[test]
fn snails_agree_on_every_small_size_and_on_the_largest() {
    for name in ["square-snail", "triangle-snail"] {
        for n in (1..=60).chain([1000]) {
            let input = format!("{n}\n");
            assert!(solve(name, &input) == Ok(naive::answer(name, &input)), "{name}, n = {n}");
        }
    }
}
