//! Converts a statement that is written in LaTeX to a draft (see `statement/draft.rs`).
//!
//! It knows the subset of LaTeX that the ICPC package format and Polygon's `olymp.sty` use. Only
//! layout and samples are dropped: an unknown command leaves its arguments or else its name, and
//! what cannot be shown leaves a notice.
//!
//! `lexer` makes tokens, and `input` expands the author's macros in them. The loop in `document`
//! hands each command to `commands`, which write HTML through `writer`. Nothing recurses: a command
//! that means other LaTeX pushes that LaTeX back onto the input.

mod commands;
mod converter;
mod document;
mod environments;
mod files;
mod formula;
mod input;
mod lexer;
mod table;
mod vocabulary;
mod writer;

pub use document::convert;
