//! Reads text however people saved it, and makes untrusted text safe to show.
//!
//! [`decode`] turns the bytes of a source, a statement or a settings file into text. Test data is
//! not decoded: [`open_case`] streams it and only tidies how it was saved. This module knows
//! nothing about judging, so every layer may use it.

mod case_file;
mod encoding;
mod file_end;
mod names;
mod rewriting;
mod toml_file;
mod toml_hints;
mod visible;

pub use case_file::{open_case, read_case};
pub use encoding::{decode, guess_encoding, legacy_encoding};
pub use file_end::WithFinalNewline;
pub use names::{fold_name, natural_cmp, split_words, suggest};
pub use rewriting::EditedFile;
pub use toml_file::{Diagnostic, TomlFile};
pub use visible::{clip, is_invisible, shell_word, visible, visible_line};
