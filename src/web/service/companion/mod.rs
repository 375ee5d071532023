//! Saves a problem that the Competitive Companion browser extension sends, as a problem folder.
//!
//! `message` checks the extension's JSON and turns it into files, and `save` writes those files.
//! The JSON comes from a web page, so it is never trusted as a path, as TOML or as Markdown.

mod error;
mod message;
mod save;
#[cfg(test)]
mod tests;

pub use error::MAX_MESSAGE_BYTES;
pub use save::save_problem;
