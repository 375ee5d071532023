//! Finds the formulas in Markdown or HTML by their delimiters, and replaces them with placeholders
//! (see `draft.rs`).
//!
//! It knows the delimiters of TeX, MathJax and Polygon. No formula spans a blank line, and a
//! delimiter that starts no formula stays as it is. The time taken is linear in the text's length.

use super::draft::Formulas;
use super::mathml::Formula;

/// Each opener with its closer, and whether the formula has a line to itself. Longer openers come
/// first, since the first that matches is taken.
const DELIMITERS: [(&str, &str, bool); 6] = [
    ("$$$$$$", "$$$$$$", true),
    ("$$$", "$$$", false),
    ("$$", "$$", true),
    ("$", "$", false),
    ("\\(", "\\)", false),
    ("\\[", "\\]", true),
];

/// Moves the formulas of `text` into `formulas`, and returns the text with their placeholders.
pub fn extract_formulas(text: &str, formulas: &mut Formulas) -> String {
    text.split_inclusive("\n\n")
        .map(|paragraph| extract_from_paragraph(paragraph, formulas))
        .collect()
}

fn extract_from_paragraph(paragraph: &str, formulas: &mut Formulas) -> String {
    let is_block_quote = paragraph.trim_start().starts_with('>');
    // A closer that is missing is not looked for again, which keeps the time linear.
    let mut missing_closers = Vec::new();
    let mut output = String::new();
    let mut rest = paragraph;
    while let Some(start) = rest.find(['$', '\\']) {
        output += &rest[..start];
        rest = &rest[start..];
        let delimiters = DELIMITERS.into_iter().find(|(opener, ..)| rest.starts_with(opener));
        let Some((opener, closer, is_display)) = delimiters else {
            // This is a backslash, and a dollar sign or backslash after it is escaped.
            let length = if rest[1..].starts_with(['$', '\\']) { 2 } else { 1 };
            output += &rest[..length];
            rest = &rest[length..];
            continue;
        };
        rest = &rest[opener.len()..];

        // In Markdown, `a\[i\]` is an index with escaped brackets.
        let is_index =
            opener == "\\[" && output.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ']');
        if !is_index && !missing_closers.contains(&closer) {
            match split_at_closer(rest, closer) {
                Some((latex, after)) if opener != "$" || is_formula_not_prices(latex, after) => {
                    let source = format!("{opener}{latex}{closer}");
                    let latex =
                        if is_block_quote { latex.replace("\n>", "\n") } else { latex.to_owned() };
                    output += &formulas.add(Formula { source, latex, is_display });
                    rest = after;
                    continue;
                }
                Some(_) => {}
                None => missing_closers.push(closer),
            }
        }
        output += opener;
    }
    output + rest
}

/// Returns the text before and after the first `closer` that no backslash escapes.
fn split_at_closer<'a>(text: &'a str, closer: &str) -> Option<(&'a str, &'a str)> {
    for (index, _) in text.match_indices(closer) {
        let before = &text[..index];
        let backslashes = before.len() - before.trim_end_matches('\\').len();
        if backslashes.is_multiple_of(2) {
            return Some((before, &text[index + closer.len()..]));
        }
    }
    None
}

/// Whether the text `between` two single dollar signs is a formula. In `$5 and $10` it is
/// not. `after` is the text that follows the second sign.
fn is_formula_not_prices(between: &str, after: &str) -> bool {
    let touches_both_signs = !between.is_empty() && between.trim() == between;
    let is_padded_latex =
        between.starts_with(' ') && between.ends_with(' ') && between.contains(['\\', '^', '_']);
    (touches_both_signs || is_padded_latex) && !after.starts_with(|c: char| c.is_ascii_digit())
}
