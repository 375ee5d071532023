//! Finds problems on disk and loads them into [`Problem`](crate::model::Problem)s.
//!
//! `load` is the entry point. It asks `discovery` which folders are problems, and hands each to the
//! loader of its format:
//!
//! - `native` loads Tribunal's own format, which is a folder of cases with or without a
//!   `problem.toml`. `manifest` reads that file, and `pairing` matches inputs with answers.
//! - `suite` loads such a problem if it is judged by unit tests.
//! - `icpc` and `polygon` load other judges' packages.
//! - `bank` loads a problem of testcase-ac, and `solved` one of a learner's repository.
//!
//! A *package* is a problem in any format but Tribunal's own. A *loader* turns a folder into a problem.
//! Besides errors, it collects `Notes`: warnings for every user, and remarks for the setter.
//!
//! These invariants hold for every format:
//!
//! - Loading runs no program and writes only to the cache. Only [`add_case()`] and [`write_pins`]
//!   change a problem's folder.
//! - A problem loads whole or is an error. No broken case is left out to make the rest load.
//! - The same files always give the same `JudgeSpec`, in the same order. Servers store its digest,
//!   so a change to what a loader produces marks their results as outdated.

mod add_case;
mod attachments;
mod bank;
mod beside;
mod candidates;
mod discovery;
mod error;
mod file_names;
mod files;
mod folder;
mod groups;
mod icpc;
mod layout;
mod load;
mod location;
mod lookup;
mod manifest;
mod native;
mod pairing;
mod pins;
mod points;
mod polygon;
mod solutions;
mod solved;
mod statements;
mod suite;
mod suite_source;
mod testlib;
#[cfg(test)]
mod tests;
mod unused;

pub use add_case::{add_case, group_for};
pub use bank::is_collection as is_bank_collection;
pub use beside::load_beside;
pub use load::{
    check_writable, discover, discover_with_bank, for_grading, load, load_unanswered,
    load_unfinished,
};
pub use lookup::{is_solved_folder, locate, locate_under, path_or_id};
pub use pins::write_pins;
pub use suite::add_tests;
pub use testlib::gives_own_points;

// The loaders share these names.
use error::{LoadError, Notes, Result, suggestion_or};
use files::{extension, files_under, is_header, is_source, read_start, read_text};
use folder::{Entry, EntryKind, Folder, display_name};
use location::Location;
