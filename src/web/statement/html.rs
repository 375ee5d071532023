//! Converts a statement that is written in HTML to a draft (see `draft.rs`), by taking out its
//! formulas.

use super::delimiters::extract_formulas;
use super::draft::{Draft, Formulas, RESERVED_CHARS};
use super::html_tokens::unescape;

pub fn convert(source: &str) -> Draft {
    let mut formulas = Formulas::default();
    let mut html = String::new();
    // No formula spans a tag, since a `<` inside a formula is written `&lt;`.
    for text in source.replace(RESERVED_CHARS, "").split_inclusive('<') {
        html += &extract_formulas(text, &mut formulas);
    }
    for formula in formulas.by_index.iter_mut().flatten() {
        formula.latex = unescape(&formula.latex);
        formula.source = unescape(&formula.source);
    }
    Draft { html, formulas }
}
