//! Turns a problem's statement file into HTML that is safe to put in a page.
//!
//! `render` takes a statement through three steps:
//!
//! 1. `markdown`, `html` or `latex` converts the source to a `draft`, which is untrusted HTML with
//!    a placeholder for each formula.
//! 2. `embedding` fits the draft to the page. It resolves links through `attachments`, and fills
//!    the placeholders with the output of `mathml`.
//! 3. `sanitise` removes whatever is not on its lists.
//!
//! The result has no script, no `style` attribute and no `h1`. It loads nothing from another site,
//! and its ids and classes cannot be those of the page around it.

mod attachments;
mod delimiters;
mod draft;
mod embedding;
mod html;
mod html_tokens;
mod languages;
mod latex;
mod markdown;
mod mathml;
mod render;
mod sanitise;
mod secrets;
mod source;
#[cfg(test)]
mod tests;
mod title;

pub use languages::language_name;
pub use render::{Rendered, render};
