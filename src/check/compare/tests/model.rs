//! A naive implementation of every mode, which the property tests compare the real one with.
//!
//! It holds both sides in memory, and takes any tolerance in the settings to be 0.1.

use std::cell::Cell;
use std::sync::LazyLock;

use regex::bytes::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::model::{Comparison, ComparisonMode};
use crate::text::visible;

/// Returns whether the output is right, or `None` if a number is beyond the model's arithmetic.
pub fn accepts(settings: &Comparison, answer: &[u8], output: &[u8]) -> Option<bool> {
    let model = Model { settings, out_of_range: Cell::new(false) };
    let mut answer = normalized(settings, answer);
    let mut output = normalized(settings, output);
    if let Some(pattern) = &settings.extract {
        let pattern = Regex::new(pattern).unwrap();
        answer = extracted(&pattern, &answer).unwrap_or(answer);
        output = extracted(&pattern, &output).unwrap_or_default();
    }
    let answer = answer.as_slice();
    let output = output.as_slice();

    let accepted = match settings.mode {
        _ if settings.any_order => model.can_pair(&filled_lines(answer), &filled_lines(output)),
        ComparisonMode::Exact => answer == output,
        ComparisonMode::Tokens => model.all_equal(&tokens(answer), &tokens(output)),
        ComparisonMode::Numbers => {
            model.all_equal(&numbers(&plain_minus(answer)), &numbers(&plain_minus(output)))
        }
        ComparisonMode::Lines => {
            gaps(answer) == gaps(output) && model.all_equal(&tokens(answer), &tokens(output))
        }
        ComparisonMode::Contains => model.contains(answer, output),
    };
    (!model.out_of_range.get()).then_some(accepted)
}

struct Model<'a> {
    settings: &'a Comparison,
    /// Whether a comparison has met a number that [`fixed_point`] cannot hold.
    out_of_range: Cell<bool>,
}

impl Model<'_> {
    fn equal(&self, expected: &[u8], actual: &[u8]) -> bool {
        let settings = self.settings;
        let lower = |token| visible(token).to_lowercase();
        if expected == actual || (settings.ignore_case && lower(expected) == lower(actual)) {
            return true;
        }

        let by_value = settings.has_tolerance() || settings.mode == ComparisonMode::Numbers;
        let expected = plain_minus(expected);
        let actual = plain_minus(actual);
        let (true, Some(expected), Some(actual)) =
            (by_value, as_number(&expected), as_number(&actual))
        else {
            return false;
        };
        let (Some(expected), Some(actual)) = (fixed_point(expected), fixed_point(actual)) else {
            self.out_of_range.set(true);
            return false;
        };
        // Both sides are multiplied by 10, to keep a tolerance of 0.1 whole.
        let absolute = settings.abs_tolerance.map_or(0, |_| 10_i128.pow(15));
        let relative = settings.rel_tolerance.map_or(0, |_| expected.abs());
        10 * (expected - actual).abs() <= absolute.max(relative)
    }

    fn all_equal(&self, expected: &[&[u8]], actual: &[&[u8]]) -> bool {
        expected.len() == actual.len()
            && expected.iter().zip(actual).all(|(expected, actual)| self.equal(expected, actual))
    }

    /// Tries every way to give each expected line an equal line of the output.
    fn can_pair(&self, expected: &[&[u8]], actual: &[&[u8]]) -> bool {
        let Some((first, rest)) = expected.split_first() else { return actual.is_empty() };
        (0..actual.len()).any(|index| {
            let mut others = actual.to_vec();
            let partner = others.remove(index);
            (self.settings.mode == ComparisonMode::Tokens || gaps(first) == gaps(partner))
                && self.all_equal(&tokens(first), &tokens(partner))
                && self.can_pair(rest, &others)
        })
    }

    fn contains(&self, answer: &[u8], output: &[u8]) -> bool {
        let mut output_lines = lines(output).map(tokens);
        let mut unused = Vec::new();
        for expected in lines(answer).map(tokens).filter(|line| !line.is_empty()) {
            loop {
                let mut runs = unused.windows(expected.len());
                if let Some(start) = runs.position(|run| self.all_equal(&expected, run)) {
                    unused.drain(..start + expected.len());
                    break;
                }
                let Some(next_line) = output_lines.next() else { return false };
                unused = next_line;
            }
        }
        true
    }
}

fn normalized(settings: &Comparison, text: &[u8]) -> Vec<u8> {
    if settings.reads_raw() {
        return text.to_vec();
    }
    let mut result = Vec::new();
    for chunk in text.utf8_chunks() {
        result.extend(chunk.valid().nfc().collect::<String>().bytes());
        result.extend(chunk.invalid());
    }
    for index in 1..result.len() {
        if settings.decimal_comma
            && let [b'0'..=b'9', comma @ b',', b'0'..=b'9', ..] = &mut result[index - 1..]
        {
            *comma = b'.';
        }
    }
    result
}

fn plain_minus(text: &[u8]) -> Vec<u8> {
    static MINUS: LazyLock<Regex> = LazyLock::new(|| Regex::new("\u{2212}").unwrap());
    MINUS.replace_all(text, b"-").into_owned()
}

/// Returns a line for each match of a pattern with two groups, or `None` if there is no match.
fn extracted(pattern: &Regex, text: &[u8]) -> Option<Vec<u8>> {
    let matches = lines(text).flat_map(|line| pattern.captures_iter(line));
    let values: Vec<_> = matches.map(|found| found.extract::<2>().1.join(&b' ')).collect();
    (!values.is_empty()).then(|| values.join(&b'\n'))
}

fn filled_lines(text: &[u8]) -> Vec<&[u8]> {
    lines(text).filter(|line| !tokens(line).is_empty()).collect()
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n')
}

fn tokens(text: &[u8]) -> Vec<&[u8]> {
    text.split(|byte| b" \t\n\x0B\x0C\r".contains(byte)).filter(|token| !token.is_empty()).collect()
}

/// Returns the whitespace before each token of each line, without the blank lines at the end.
fn gaps(text: &[u8]) -> Vec<Vec<&[u8]>> {
    static GAP: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)(\s*)\S+").unwrap());
    let line_gaps = |line| GAP.captures_iter(line).map(|found| found.extract::<1>().1[0]).collect();
    let mut gaps: Vec<Vec<_>> = lines(text).map(line_gaps).collect();
    while gaps.pop_if(|line| line.is_empty()).is_some() {}
    gaps
}

fn numbers(text: &[u8]) -> Vec<&[u8]> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)^-?(\d+(\.\d+)?|\.\d+)([eE][-+]?\d+)?").unwrap());
    let mut numbers = Vec::new();
    let mut index = 0;
    while index < text.len() {
        let before = if index == 0 { b' ' } else { text[index - 1] };
        let is_punctuation = (text[index] == b'-' && before.is_ascii_digit())
            || (text[index] == b'.' && (before.is_ascii_alphanumeric() || before == b'.'));
        if !is_punctuation && let Some(number) = NUMBER.find(&text[index..]) {
            numbers.push(number.as_bytes());
            index += number.len();
        } else {
            index += 1;
        }
    }
    numbers
}

/// Returns a token as text if it is a decimal number.
fn as_number(token: &[u8]) -> Option<&str> {
    let text = str::from_utf8(token).ok()?;
    (token.iter().any(u8::is_ascii_digit) && text.parse::<f64>().is_ok()).then_some(text)
}

/// Returns a number in units of 10^-15, or `None` if it is too large or too precise for that.
fn fixed_point(number: &str) -> Option<i128> {
    let (mantissa, exponent) = number.split_once('e').unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let power = 15 + i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let value = digits.checked_mul(10_i128.checked_pow(power.try_into().ok()?)?)?;
    (value.abs() < i128::MAX / 100).then_some(value)
}
