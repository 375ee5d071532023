//! Every mode against a naive model that holds both sides in memory.

use std::io::{self, Read};
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use regex::bytes::Regex;

use super::*;
use crate::text::visible;

const GAPS: &[&str] =
    &[" ", " ", " ", "\n", "\n", "  ", "\t", "\r\n", " \n", "\n\n", "\n \x0B", ""];
/// The words of a family are equal under some settings.
const FAMILIES: &[&[&[u8]]] = &[
    &[b"1", b"1.0", b"01", b"1.1", b"1.11", b"10e-1"],
    &[b"0", b"-0", b".1", b"-.1", b"0.", b"-"],
    &[b"12345678901234567", b"12345678901234568"],
    &[b"yes", b"YES", b"e", b"nan"],
    &["é".as_bytes(), "É".as_bytes(), b"\xC3", b"\xFE\0\x1B"],
];

fn tokens(text: &[u8]) -> Vec<&[u8]> {
    text.split(|byte| b" \t\n\x0B\x0C\r".contains(byte)).filter(|it| !it.is_empty()).collect()
}

/// Each line as its tokens, with the whitespace before each.
fn lines(text: &[u8]) -> Vec<Vec<(&[u8], &[u8])>> {
    static SPACED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)(\s*)(\S+)").unwrap());
    let pairs = |line| SPACED.captures_iter(line).map(|it| it.extract::<2>().1.into()).collect();
    let mut lines: Vec<Vec<_>> = text.split(|&byte| byte == b'\n').map(pairs).collect();
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines
}

fn numbers(text: &[u8]) -> Vec<&[u8]> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)^-?(\d+(\.\d+)?|\.\d+)([eE][-+]?\d+)?").unwrap());
    let (mut found, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let before = if at == 0 { b' ' } else { text[at - 1] };
        let punctuation = (text[at] == b'-' && before.is_ascii_digit())
            || (text[at] == b'.' && (before.is_ascii_alphanumeric() || before == b'.'));
        let number = NUMBER.find(&text[at..]).filter(|_| !punctuation);
        found.extend(number.map(|it| it.as_bytes()));
        at += number.map_or(1, |it| it.len());
    }
    found
}

/// In units of 1e-15. The outer `None` is for text; the inner one for values out of range.
fn value(token: &[u8]) -> Option<Option<i128>> {
    let text = str::from_utf8(token).ok().filter(|it| it.bytes().any(|b| b.is_ascii_digit()))?;
    text.parse::<f64>().ok()?;
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let scaled = || {
        let power = 15 + i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
        let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
        digits.checked_mul(10_i128.checked_pow(power.try_into().ok()?)?)
    };
    Some(scaled().filter(|it| it.abs() < i128::MAX / 100))
}

/// `None` where a number is beyond the model's arithmetic.
fn accepts(settings: &Comparison, answer: &[u8], output: &[u8]) -> Option<bool> {
    let beyond = std::cell::Cell::new(false);
    let lower = |token: &[u8]| visible(token).to_lowercase();
    let same = |left: &&[u8], right: &&[u8]| {
        let by_value = settings.has_tolerance() || settings.mode == Mode::Numbers;
        left == right
            || (settings.ignore_case && lower(left) == lower(right))
            || match (value(left), value(right)) {
                (Some(Some(left)), Some(Some(right))) if by_value => {
                    let absolute = settings.abs_tolerance.map_or(0, |_| 10_i128.pow(15));
                    let relative = settings.rel_tolerance.map_or(0, |_| left.abs());
                    10 * (left - right).abs() <= absolute.max(relative)
                }
                (Some(_), Some(_)) if by_value => beyond.replace(true),
                _ => false,
            }
    };
    let all = |left: &[&[u8]], right: &[&[u8]]| {
        left.len() == right.len() && left.iter().zip(right).all(|(left, right)| same(left, right))
    };
    let verdict = match settings.mode {
        Mode::Exact => answer == output,
        Mode::Tokens => all(&tokens(answer), &tokens(output)),
        Mode::Numbers => all(&numbers(answer), &numbers(output)),
        Mode::Lines => {
            let gaps = |text| -> Vec<Vec<_>> {
                lines(text).iter().map(|line| line.iter().map(|it| it.0).collect()).collect()
            };
            gaps(answer) == gaps(output) && all(&tokens(answer), &tokens(output))
        }
        Mode::Contains => {
            let mut unused = output.split(|&byte| byte == b'\n').map(tokens);
            let mut line = Vec::new();
            let wanted = answer.split(|&byte| byte == b'\n').map(tokens);
            wanted.filter(|it| !it.is_empty()).all(|wanted| {
                loop {
                    if let Some(at) = line.windows(wanted.len()).position(|it| all(&wanted, it)) {
                        line.drain(..at + wanted.len());
                        return true;
                    }
                    let Some(next) = unused.next() else { return false };
                    line = next;
                }
            })
        }
    };
    (!beyond.get()).then_some(verdict)
}

struct Chunked<'a>(&'a [u8], std::iter::Cycle<std::slice::Iter<'a, usize>>);

impl Read for Chunked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(*self.1.next().unwrap());
        self.0.read(&mut buffer[..length])
    }
}

fn settings() -> impl Strategy<Value = Comparison> {
    (select(&MODES[..]), any::<[bool; 3]>()).prop_map(|(mode, [case, absolute, relative])| {
        let loose = mode != Mode::Exact;
        Comparison {
            ignore_case: case && loose,
            abs_tolerance: (absolute && loose).then_some(0.1),
            rel_tolerance: (relative && loose).then_some(0.1),
            ..plain(mode)
        }
    })
}

/// An answer, and an output that is a few edits away from it.
fn near_texts() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let word = (select(FAMILIES), any::<Index>(), select(GAPS));
    let edits = prop::collection::vec((any::<[Index; 2]>(), 0..6), 0..3);
    (prop::collection::vec(word, 0..40), edits).prop_map(|(answer, edits)| {
        let mut output = answer.clone();
        for ([place, choice], kind) in edits {
            let at = place.index(output.len() + 1);
            match (kind, output.get_mut(at)) {
                (0 | 1, Some(word)) => word.1 = choice,
                (2 | 3, Some(word)) => word.2 = *choice.get(GAPS),
                (4, Some(_)) => drop(output.remove(at)),
                _ => output.insert(at, (*choice.get(FAMILIES), choice, *place.get(GAPS))),
            }
        }
        let join = |words: Vec<(&[&[u8]], Index, &str)>| {
            words.iter().flat_map(|it| [*it.1.get(it.0), it.2.as_bytes()].concat()).collect()
        };
        (join(answer), join(output))
    })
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
        (digits, places) in (any::<i64>(), 0..19_u32).prop_map(|(it, places)| (it >> (it & 63), places)),
        (allowed, step) in (0..1000_i128, -1..=1_i128),
        mode in select(&MODES[1..]),
    ) {
        let write = |digits: i128| {
            let (sign, one) = (if digits < 0 { "-" } else { "" }, 10_i128.pow(places));
            format!("{sign}{}.{:02$}", digits.abs() / one, digits.abs() % one, places as usize)
        };
        let settings = within(mode, write(allowed).parse()?);
        // The tail lets the batched pass see the numbers.
        let [answer, output] = [0, allowed + step].map(|it| format!("{} ", write(i128::from(digits) + it)).repeat(2) + &" ".repeat(5000));
        prop_assert_eq!(compare(&settings, answer, output).is_none(), (allowed + step).abs() <= allowed);
    }

    #[test]
    fn every_mode_agrees_with_the_model_however_the_bytes_arrive(
        settings in settings(),
        (answer, output) in near_texts(),
        // The longer lead puts the text across the place where a window first slides.
        lead in prop_oneof![12 => Just(0), 1 => 61_000..65_600_usize],
        // A tail makes the text long enough for the batched pass.
        tail in select(&[0, 5000][..]),
        sizes in prop::collection::vec(1..300_usize, 1..4),
    ) {
        let tail = if settings.mode == Mode::Exact { 0 } else { tail };
        let Some(expected) = accepts(&settings, &answer, &output) else { return Ok(()) };
        let whitespace_only = accepts(&Comparison { mode: Mode::Tokens, ..settings.clone() }, &answer, &output);
        let [answer, output] = [answer, output].map(|text| [vec![b'\n'; lead], text, vec![b'\n'; tail]].concat());
        let chunked = |text| Chunked(text, sizes.iter().cycle());
        let found = Comparer::new(&settings).unwrap().compare(chunked(&answer), chunked(&output))?;
        prop_assert_eq!(found.is_none(), expected, "{:?}", found);
        prop_assert_eq!(&found, &compare(&settings, &answer, &output));
        if let Some(Difference { message, answer, output, diff }) = found {
            if lead == 0 && settings.mode != Mode::Numbers && let Some(only) = whitespace_only {
                prop_assert_eq!(message.contains("only whitespace differs"), only);
            }
            prop_assert!(!message.contains('\n'));
            prop_assert!(diff.is_empty() || diff.lines().any(|row| row.starts_with(['-', '+'])));
            let all = [message, answer, output, diff].concat();
            prop_assert!(all.len() < 2048 && all == visible(all.as_bytes()));
        }
    }
}
