//! The state of one pass over a LaTeX statement, and the steps that several commands share.
//!
//! `document`, `commands`, `environments` and `files` each add their own methods to [`Converter`].

use std::collections::{HashMap, VecDeque};

use super::formula::read_formula;
use super::input::Input;
use super::lexer::Token;
use super::writer::HtmlWriter;
use crate::web::statement::draft::Formulas;
use crate::web::statement::mathml::Formula;

/// The environment of a formula that needs none around it.
pub const NO_ENVIRONMENT: &str = "";

#[derive(Default)]
pub struct Converter {
    pub input: Input,
    pub writer: HtmlWriter,
    pub formulas: Formulas,
    /// How many commands have named a file so far.
    pub file_count: usize,
    /// The footnotes that are yet to be written, each with its number.
    pub pending_footnotes: VecDeque<(usize, Vec<Token>)>,
    pub footnote_count: usize,
    /// The word that starts a caption here: "Figure" inside a figure, and "Table" inside a table.
    pub float_name: Option<&'static str>,
    /// How many captions there have been, by the name of their float.
    pub caption_counts: HashMap<&'static str, usize>,
    /// The number of the current float's caption, which a `\label` here stands for.
    pub caption_number: Option<usize>,
    /// The number that each label stands for.
    pub labels: HashMap<String, usize>,
    /// Whether the statement has used `\ref` or one of its kin.
    pub has_references: bool,
}

impl Converter {
    /// Reads a formula up to `end` and writes its placeholder (see `statement/draft.rs`). The
    /// formula is wrapped in `environment`, unless that is [`NO_ENVIRONMENT`].
    pub fn write_formula(&mut self, end: &Token, is_display: bool, environment: &str) {
        let mut latex = read_formula(&mut self.input, end);
        if !environment.is_empty() {
            latex = format!("\\begin{{{environment}}}{latex}\\end{{{environment}}}");
        }
        let source = format!("${latex}$");
        let mut html = self.formulas.add(Formula { source, latex, is_display });
        // Inside `<code>` a formula would be shown as its source, so the element is closed around
        // it.
        if self.writer.is_in_code() {
            html = format!("</code>{html}<code>");
        }
        self.writer.inline(&html);
    }
}
