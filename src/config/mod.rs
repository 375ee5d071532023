//! The format of `tribunal.toml`, which holds a course's assignments, contests and languages.
//!
//! The types here mirror the file: a field's name is its key, and an unknown key is an error. What
//! the values mean is checked where they are used: in `class` for assignments, in `web` for
//! contests, and in `language` for languages. Values that may fail such a check are `Spanned`, so
//! that the error can point at them.

mod assignment;
mod contest;
mod file;
mod framework;
mod function;
mod language;
mod pattern;
mod syntax;
pub mod times;

pub use assignment::{AdjustmentTable, AssignmentTable, AttemptRule, CriterionTable};
pub use contest::{ContestTable, Scoring, ServeTable};
pub use file::Config;
pub use framework::FrameworkTable;
pub use function::{FunctionTable, PerType};
pub use language::{
    EntryKind, HintSubject, LanguageTable, ScreenTable, SelfTest, Support, TestlibTable,
};
pub use pattern::Pattern;
pub use syntax::{Syntax, SyntaxFeature};
