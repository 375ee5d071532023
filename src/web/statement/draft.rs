//! What every converter makes of a statement: unsanitised HTML, with its formulas kept apart.
//!
//! In the HTML a formula is only a *placeholder*, which is its index between two reserved
//! characters. That keeps the formula from being read as Markdown or HTML. A converter must remove
//! [`RESERVED_CHARS`] from its source first.

use std::io;

use super::mathml::Formula;

// These are noncharacters, which Unicode leaves to programs, and which Markdown takes for letters.
const PLACEHOLDER_START: char = '\u{fdd0}';
const PLACEHOLDER_END: char = '\u{fdd1}';
/// A letter that steers the Markdown parser, and is removed when placeholders are filled.
pub const INVISIBLE_LETTER: char = '\u{fdd2}';
pub const RESERVED_CHARS: [char; 3] = [PLACEHOLDER_START, PLACEHOLDER_END, INVISIBLE_LETTER];

const MAX_TAGS: usize = 100_000;
const MAX_FORMULAS: usize = 10_000;

/// A statement as untrusted HTML, and the formulas that its placeholders stand for.
pub struct Draft {
    pub html: String,
    pub formulas: Formulas,
}

impl Draft {
    /// Refuses a draft that would take too long to render.
    pub fn check_size(&self) -> io::Result<()> {
        if self.html.matches('<').count() > MAX_TAGS || self.formulas.by_index.len() > MAX_FORMULAS
        {
            return Err(io::Error::other(format!(
                "a statement may have at most {MAX_TAGS} tags and {MAX_FORMULAS} formulas; shorten it"
            )));
        }
        Ok(())
    }
}

/// The formulas of one statement.
#[derive(Default)]
pub struct Formulas {
    /// A formula becomes `None` once its placeholder has been filled.
    pub by_index: Vec<Option<Formula>>,
}

impl Formulas {
    /// Stores a formula and returns its placeholder.
    pub fn add(&mut self, formula: Formula) -> String {
        let index = self.by_index.len();
        self.by_index.push(Some(formula));
        format!("{PLACEHOLDER_START}{index}{PLACEHOLDER_END}")
    }

    /// Replaces each placeholder in `text` with what `show` makes of its formula. A formula is
    /// shown only once, so that repeated or forged placeholders cannot multiply the work.
    pub fn fill(&mut self, text: &str, show: impl Fn(Formula) -> String) -> String {
        let mut parts = text.split(PLACEHOLDER_START);
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (index, rest) = part.split_once(PLACEHOLDER_END).unwrap_or(("", part));
            if let Ok(index) = index.parse::<usize>()
                && let Some(formula) = self.by_index.get_mut(index).and_then(Option::take)
            {
                filled += &show(formula);
            }
            filled += rest;
        }
        filled.replace(INVISIBLE_LETTER, "")
    }
}
