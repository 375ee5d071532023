//! Finds what a source file imports, declares and uses, so that `matching` can tell which of a
//! student's files belong together.
//!
//! One set of rules over tokens serves every language, so the result is an estimate and not a
//! parse. Comments are ignored, and a string names another source only where it is imported.

mod declarations;
mod references;
mod symbols;
mod tokens;

use crate::language::Language;
pub use symbols::Outline;

/// Reads the outline of a source.
pub fn read_outline(text: &str, language: &Language) -> Outline {
    let tokens = tokens::code_tokens(text, language);
    let mut outline = declarations::read_declarations(&tokens, language);
    references::add_uses(&mut outline, &tokens);
    references::add_imports(&mut outline, &tokens, language);
    outline.has_main = language.has_main(text);
    outline
}
