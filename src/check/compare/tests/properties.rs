//! Property tests, which check every mode on random texts against a naive model.

use std::io::{self, Read};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::model::accepts;
use super::*;
use crate::text::visible;

/// The whitespace that follows a word. Repeats make the common gaps more likely.
const GAPS: &[&str] =
    &[" ", " ", " ", "\n", "\n", "  ", "\t", "\r\n", " \n", "\n\n", "\n \x0B", ""];
/// The words of a family are equal under some settings.
const FAMILIES: &[&[&[u8]]] = &[
    &[b"1", b"1.0", b"01", b"1.1", b"1.11", b"10e-1", b"1,0", b"1,"],
    &[b"0", b"-0", b".1", b"-.1", b"0.", b"-", "\u{2212}.1".as_bytes()],
    &[b"12345678901234567", b"12345678901234568"],
    &[b"yes", b"YES", b"e", b"nan"],
    &["é".as_bytes(), "É".as_bytes(), b"\xC3", b"\xFE\0\x1B"],
    &["é".as_bytes(), "e\u{301}".as_bytes(), "E\u{301}".as_bytes(), "\u{301}".as_bytes()],
];

/// A reader that returns its text in pieces of the given sizes, in rotation.
struct Chunked<'a> {
    text: &'a [u8],
    sizes: std::iter::Cycle<std::slice::Iter<'a, usize>>,
}

impl Read for Chunked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(*self.sizes.next().unwrap());
        self.text.read(&mut buffer[..length])
    }
}

fn settings() -> impl Strategy<Value = Comparison> {
    (select(&MODES[..]), any::<[bool; 4]>()).prop_map(
        |(mode, [case, absolute, relative, comma])| {
            let loose = mode != ComparisonMode::Exact;
            Comparison {
                ignore_case: case && loose,
                abs_tolerance: (absolute && loose).then_some(0.1),
                rel_tolerance: (relative && loose).then_some(0.1),
                decimal_comma: comma && loose,
                ..plain(mode)
            }
        },
    )
}

/// One of the spellings of a family, and the whitespace after it.
#[derive(Clone, Debug)]
struct Word {
    family: &'static [&'static [u8]],
    spelling: Index,
    gap: &'static str,
}

fn join(words: &[Word]) -> Vec<u8> {
    let bytes = |word: &Word| [*word.spelling.get(word.family), word.gap.as_bytes()].concat();
    words.iter().flat_map(bytes).collect()
}

/// Generates an answer, and an output that is a few edits away from it.
fn similar_texts() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let word = (select(FAMILIES), any::<Index>(), select(GAPS))
        .prop_map(|(family, spelling, gap)| Word { family, spelling, gap });
    let edits = prop::collection::vec((any::<Index>(), word.clone(), 0..6), 0..3);
    (prop::collection::vec(word, 0..40), edits).prop_map(|(answer, edits)| {
        let mut output = answer.clone();
        for (index, new_word, edit_kind) in edits {
            let index = index.index(output.len() + 1);
            match (edit_kind, output.get_mut(index)) {
                (0 | 1, Some(word)) => word.spelling = new_word.spelling,
                (2 | 3, Some(word)) => word.gap = new_word.gap,
                (4, Some(_)) => drop(output.remove(index)),
                _ => output.insert(index, new_word),
            }
        }
        (join(&answer), join(&output))
    })
}

/// Generates a few short lines, and as many in another order with some numbers changed.
fn shuffled_lines() -> impl Strategy<Value = (String, String)> {
    let number = || select(&["1", "1.1", "1.2", "1,1", "0.9"][..]);
    let line = (select(&["a", "A", " a", ""][..]), number(), number(), number(), any::<u8>());
    prop::collection::vec(line, 0..6).prop_map(|mut lines| {
        let answer = lines.iter().map(|(word, x, y, ..)| format!("{word} {x} {y}\n")).collect();
        lines.sort_by_key(|&(.., place)| place);
        let output = lines.iter().map(|&(word, x, y, other, place)| match place % 8 {
            0 => format!("a {x} {y}\n\n"),
            1 | 2 => format!("{word} {other} {y}\n"),
            3 => format!("{word} {x} {other}\n"),
            _ => format!("{word} {x} {y}\n"),
        });
        (answer, output.collect())
    })
}

/// Writes `units` × 10^-`places` as a decimal.
fn decimal(units: i128, places: u32) -> String {
    let sign = if units < 0 { "-" } else { "" };
    let one = 10_i128.pow(places);
    format!("{sign}{}.{:02$}", units.abs() / one, units.abs() % one, places as usize)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 800,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_edge_of_a_tolerance_is_exact_for_numbers_of_every_length(
        // The shift makes every number of digits about equally likely.
        units in any::<i64>().prop_map(|bits| i128::from(bits >> (bits & 63))),
        places in 0..19_u32,
        allowed in 0..1000_i128,
        excess in -1..=1_i128,
        mode in select(&MODES[1..]),
    ) {
        let settings = with_tolerance(mode, decimal(allowed, places).parse()?);
        let distance = allowed + excess;
        // The padding makes the text long enough for the fast step.
        let text = |units| format!("{} ", decimal(units, places)).repeat(2) + &" ".repeat(5000);
        let found = compare(&settings, text(units), text(units + distance));
        prop_assert_eq!(found.is_none(), distance.abs() <= allowed);
    }

    #[test]
    fn lines_in_any_order_agree_with_the_model(
        settings in settings(),
        mode in select(&MODES[1..3]),
        (answer, output) in shuffled_lines(),
    ) {
        let settings = Comparison { mode, any_order: true, ..settings };
        let found = compare(&settings, &answer, &output);
        let is_right = accepts(&settings, answer.as_bytes(), output.as_bytes());
        prop_assert_eq!(Some(found.is_none()), is_right, "{:?}", found);
    }

    #[test]
    fn extracting_agrees_with_the_model(
        settings in settings(),
        mode in select(&MODES[1..]),
        (answer, output) in similar_texts(),
    ) {
        let extract = Some(r"(1[.,0-9]*) +([0-9a-zA-Z]+)".to_owned());
        let settings = Comparison { mode, extract, ..settings };
        let Some(is_right) = accepts(&settings, &answer, &output) else { return Ok(()) };
        let found = compare(&settings, &answer, &output);
        prop_assert_eq!(found.is_none(), is_right, "{:?}", found);
    }

    #[test]
    fn every_mode_agrees_with_the_model_however_the_bytes_arrive(
        settings in settings(),
        (answer, output) in similar_texts(),
        // The longer lead puts the text across the place where a window first slides.
        lead in prop_oneof![12 => Just(0), 1 => 61_000..65_600_usize],
        // A tail makes the text long enough for the fast step.
        tail in select(&[0, 5000][..]),
        sizes in prop::collection::vec(1..300_usize, 1..4),
    ) {
        let Some(is_right) = accepts(&settings, &answer, &output) else { return Ok(()) };
        // Under the ICPC's rules tokens are compared as bytes, as they are in mode `exact`.
        let icpc = settings.mode == ComparisonMode::Exact;
        let by_tokens = Comparison { mode: ComparisonMode::Tokens, icpc, ..settings.clone() };
        let has_right_tokens = accepts(&by_tokens, &answer, &output);

        let tail = if settings.mode == ComparisonMode::Exact { 0 } else { tail };
        let pad = |text| [vec![b'\n'; lead], text, vec![b'\n'; tail]].concat();
        let answer = pad(answer);
        let output = pad(output);
        let chunked = |text| Chunked { text, sizes: sizes.iter().cycle() };
        let found = Comparer::new(&settings).unwrap().compare(chunked(&answer), chunked(&output))?;
        prop_assert_eq!(found.is_none(), is_right, "{:?}", found);
        prop_assert_eq!(&found, &compare(&settings, &answer, &output));

        let Some(Difference { message, answer, output, diff }) = found else { return Ok(()) };
        if lead == 0 && settings.mode != ComparisonMode::Numbers && let Some(expected) = has_right_tokens {
            prop_assert_eq!(message.contains("only whitespace differs"), expected);
        }
        prop_assert!(!message.contains('\n'));
        prop_assert!(diff.is_empty() || diff.lines().any(|row| row.starts_with(['-', '+'])));
        let all = [message, answer, output, diff].concat();
        prop_assert!(all.len() < 2048 && all == visible(all.as_bytes()));
    }
}
