//! When two tokens or two numbers count as the same.

use super::batch::{self, Run, View};
use super::decimal::{self, Tolerance};
use super::fixed::FixedTolerance;
use crate::model::{Comparison, Mode};

#[derive(Clone, Debug)]
pub struct Rules {
    pub mode: Mode,
    pub ignore_case: bool,
    icpc: bool,
    tolerance: Option<Tolerance>,
    fixed: Option<FixedTolerance>,
}

impl Rules {
    pub fn new(settings: &Comparison) -> Self {
        let &Comparison { mode, ignore_case, icpc, .. } = settings;
        let tolerance = Tolerance::of(settings);
        // Numbers of equal value agree even without a tolerance.
        let by_value =
            (mode == Mode::Numbers).then_some(Tolerance { absolute: 0.0, relative: 0.0 });
        let sure = tolerance.map(|whole| if icpc { whole.clear_of_rounding() } else { whole });
        let fixed = sure.or(by_value).map(FixedTolerance::new);
        Self { mode, ignore_case, icpc, tolerance, fixed }
    }

    /// Whether tokens with different bytes can agree.
    pub fn is_lenient(&self) -> bool {
        self.ignore_case || self.tolerance.is_some()
    }

    /// A quick test that settles most items. False means only that it cannot tell.
    #[inline(always)]
    pub fn plainly_same(&self, answer: View, left: Run, output: View, right: Run) -> bool {
        batch::identical(answer, left, output, right)
            || self.fixed.as_ref().is_some_and(|fixed| fixed.allows(answer, left, output, right))
    }

    pub fn same_token(&self, answer: &[u8], output: &[u8]) -> bool {
        let allows = |tolerance: Tolerance| match self.icpc {
            true => tolerance.allows_rounded(answer, output),
            false => tolerance.allows(answer, output),
        };
        self.tolerance.is_some_and(allows) || self.same_text(answer, output)
    }

    #[inline]
    pub fn same_text(&self, answer: &[u8], output: &[u8]) -> bool {
        match (self.ignore_case, self.icpc) {
            (false, _) => answer == output,
            (true, true) => answer.eq_ignore_ascii_case(output),
            (true, false) => answer == output || same_but_for_case(answer, output),
        }
    }

    pub fn same_number(&self, answer: &[u8], output: &[u8]) -> bool {
        self.tolerance.is_some_and(|tolerance| tolerance.allows(answer, output))
            || answer == output
            || decimal::same_value(answer, output)
    }
}

pub fn same_but_for_case(mut left: &[u8], mut right: &[u8]) -> bool {
    if left.eq_ignore_ascii_case(right) {
        return true;
    }
    while let Some((in_left, in_right)) = same_letter(left, right) {
        (left, right) = (&left[in_left..], &right[in_right..]);
    }
    left.is_empty() && right.is_empty()
}

/// The lengths of the first characters, if they differ at most in case. A byte that is not UTF-8
/// equals only itself.
pub fn same_letter(left: &[u8], right: &[u8]) -> Option<(usize, usize)> {
    let (first, second) = (left.first()?, right.first()?);
    if first.is_ascii() && second.is_ascii() {
        return first.eq_ignore_ascii_case(second).then_some((1, 1));
    }
    match (first_char(left), first_char(right)) {
        (Some(left), Some(right)) if fold(left) == fold(right) => {
            Some((left.len_utf8(), right.len_utf8()))
        }
        (None, None) if first == second => Some((1, 1)),
        _ => None,
    }
}

fn first_char(bytes: &[u8]) -> Option<char> {
    bytes[..bytes.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// Going through the upper case joins letters with two lower cases, such as σ and ς.
pub fn fold(letter: char) -> char {
    fn single(mut letters: impl ExactSizeIterator<Item = char>) -> Option<char> {
        if letters.len() == 1 { letters.next() } else { None }
    }
    // The dotless ı is a letter of its own, although its upper case is I.
    let upper = single(letter.to_uppercase()).filter(|_| letter != 'ı').unwrap_or(letter);
    single(upper.to_lowercase()).unwrap_or(upper)
}
