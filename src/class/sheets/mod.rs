//! Reads rosters and gradebooks, as course systems export them and spreadsheets save them, and
//! fills a gradebook with a class's totals. Either kind of file is called a sheet.
//!
//! `table` splits a file into cells, `layout` finds what its columns mean, and `entries` reads the
//! students in its rows. What only one course system writes is in `class::systems`. `listed` joins the
//! students of two sheets, and `matching` finds a student among them.
//!
//! Filling a gradebook changes no byte outside the cells that it fills, except to lengthen a row that
//! is too short.

pub mod class_list;
pub mod columns;
mod comments;
pub mod dates;
pub mod entries;
mod fill;
mod gradebook;
pub mod headings;
pub mod identity;
pub mod layout;
pub mod matching;
pub mod messages;
mod roster;
pub mod table;
#[cfg(test)]
mod tests;
mod workbook;

pub use fill::{FilledSheet, Filling};
pub use gradebook::{ColumnChoice, Gradebook};
pub use identity::refers_to;
pub use messages::{SheetError, quoted_list, warn_about};
pub use roster::Roster;
