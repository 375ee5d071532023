//! The settings by which an output is compared with an answer. The module `check` applies them.

use serde::{Deserialize, Serialize};

/// Which differences between output and answer matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum ComparisonMode {
    /// Byte for byte
    Exact,
    /// Ignore line-ending style, whitespace at line ends and blank lines at the end
    #[default]
    Lines,
    /// Ignore all differences in whitespace
    Tokens,
    /// The answer's lines must appear in the output, in order, on token boundaries
    Contains,
    /// Compare only the numbers
    Numbers,
}

/// The settings of the built-in checker.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub mode: ComparisonMode,
    pub ignore_case: bool,
    pub abs_tolerance: Option<f64>,
    /// A tolerance relative to the answer. A number passes if it meets either tolerance.
    pub rel_tolerance: Option<f64>,
    /// Regular expressions whose matches are removed from each line of answer and output.
    pub ignore: Vec<String>,
    /// Whether to follow the ICPC's default output validator. Only ASCII letters then have a case,
    /// and numbers are doubles. Mode `exact` then applies to whitespace alone, so it can be combined
    /// with a tolerance or with `ignore_case`.
    pub icpc: bool,
    /// Whether the output's lines may come in any order.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub any_order: bool,
    /// Whether a comma between digits counts as a decimal point.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub decimal_comma: bool,
    /// A regular expression that picks the answer out of the text around it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extract: Option<String>,
}

impl Comparison {
    pub fn has_tolerance(&self) -> bool {
        self.abs_tolerance.is_some() || self.rel_tolerance.is_some()
    }

    /// Whether case files are read byte for byte. Otherwise `text::open_case` tidies how they were
    /// saved, such as their line endings.
    pub fn reads_raw(&self) -> bool {
        self.icpc || self.mode == ComparisonMode::Exact
    }

    /// Sets the mode that was asked for, or else `Tokens` if there is a tolerance or a pattern to
    /// extract by, and `Lines` if there is neither.
    pub fn with_mode(mut self, mode: Option<ComparisonMode>) -> Self {
        let compares_values = self.has_tolerance() || self.extract.is_some();
        let implied = if compares_values { ComparisonMode::Tokens } else { ComparisonMode::Lines };
        self.mode = mode.unwrap_or(implied);
        self
    }
}
