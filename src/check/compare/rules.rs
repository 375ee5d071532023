//! Decides whether two tokens, or two numbers, count as equal under a problem's settings.
//!
//! Identical bytes are always equal. The order of the arguments matters, because a relative
//! tolerance is relative to the answer. `compare/mod.rs` defines "fast step" and "item".

use super::batch::Item;
use super::fixed_point::FixedPointTolerance;
use super::normalize::NormalForm;
use crate::check::decimal::same_value;
use crate::check::letter_case::eq_ignore_case;
use crate::check::minus::with_plain_minus;
use crate::check::tolerance::Tolerance;
use crate::model::{Comparison, ComparisonMode};

/// The settings of a [`Comparison`], in the form that the comparison loops use.
#[derive(Clone, Debug)]
pub struct Rules {
    pub mode: ComparisonMode,
    pub ignore_case: bool,
    /// Whether the ICPC's rules apply: only ASCII letters have a case, and numbers are doubles.
    icpc: bool,
    /// The form in which both sides are compared, unless their bytes count as they are.
    pub normal_form: Option<NormalForm>,
    /// Whether `ignore` patterns have removed text from both sides.
    pub ignores_text: bool,
    /// Whether each line of the output stands for one match of the `extract` pattern.
    pub extracts: bool,
    pub tolerance: Option<Tolerance>,
    /// A shortcut for short numbers, which accepts nothing that the full rules would reject.
    fast_tolerance: Option<FixedPointTolerance>,
}

impl Rules {
    pub fn new(settings: &Comparison) -> Self {
        let &Comparison { mode, ignore_case, icpc, .. } = settings;
        let tolerance = Tolerance::from_settings(settings);
        let fast_tolerance = match tolerance {
            Some(tolerance) if icpc => Some(tolerance.with_rounding_margin()),
            // This mode compares numbers by value, which is the same as a tolerance of zero.
            None if mode == ComparisonMode::Numbers => Some(Tolerance::default()),
            _ => tolerance,
        };
        let fast_tolerance = fast_tolerance.map(FixedPointTolerance::new);
        let form =
            NormalForm { plain_minus: mode == ComparisonMode::Numbers, decimal_point: false };
        Self {
            mode,
            ignore_case,
            icpc,
            normal_form: (!settings.reads_raw()).then_some(form),
            ignores_text: !settings.ignore.is_empty(),
            extracts: settings.extract.is_some(),
            tolerance,
            fast_tolerance,
        }
    }

    /// Returns whether tokens with different bytes can be equal.
    pub fn is_lenient(&self) -> bool {
        self.ignore_case || self.tolerance.is_some()
    }

    /// Tests two items quickly, for the fast step. After false, they may still be equal.
    #[inline(always)]
    pub fn certainly_equal(&self, answer: Item, output: Item) -> bool {
        answer.is_short_and_identical(output)
            || self.fast_tolerance.as_ref().is_some_and(|fast| fast.allows(answer, output))
    }

    /// Returns whether two tokens are equal as text, or are numbers within the tolerance.
    pub fn tokens_equal(&self, answer: &[u8], output: &[u8]) -> bool {
        let within_tolerance = match self.tolerance {
            Some(tolerance) if self.icpc => tolerance.allows_rounded(answer, output),
            Some(tolerance) => {
                tolerance.allows(answer, output) || allows_other_minus(tolerance, answer, output)
            }
            None => false,
        };
        within_tolerance || self.texts_equal(answer, output)
    }

    /// Returns whether two texts are equal, without reading them as numbers.
    #[inline]
    pub fn texts_equal(&self, answer: &[u8], output: &[u8]) -> bool {
        if !self.ignore_case {
            answer == output
        } else if self.icpc {
            answer.eq_ignore_ascii_case(output)
        } else {
            answer == output || eq_ignore_case(answer, output)
        }
    }

    /// Returns whether two numbers are equal in mode `numbers`, where `2.5` equals `2.50` even
    /// without a tolerance.
    pub fn numbers_equal(&self, answer: &[u8], output: &[u8]) -> bool {
        self.tolerance.is_some_and(|tolerance| tolerance.allows(answer, output))
            || answer == output
            || same_value(answer, output)
    }
}

/// Returns whether two tokens are within a tolerance once a typographic minus is read as `-`.
#[inline(never)]
fn allows_other_minus(tolerance: Tolerance, answer: &[u8], output: &[u8]) -> bool {
    let is_ascii = answer.is_ascii() && output.is_ascii();
    !is_ascii
        && answer != output
        && tolerance.allows(&with_plain_minus(answer), &with_plain_minus(output))
}
