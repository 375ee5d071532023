//! Reads rosters and gradebooks, as course systems export them and spreadsheets save them, and
//! fills a gradebook with a class's totals. Either kind of file is called a sheet.
//!
//! `table` splits a file into cells, `layout` finds what its columns mean, and `entries` reads the
//! students in its rows. `matching` links those students to the ones who handed in work, for
//! `roster`, `gradebook` and `fill`.
//!
//! Moodle's comments are written as escaped HTML, which no spreadsheet takes for a formula.
//!
//! A hand-in is never given to one of two rows by guess, and filling a gradebook changes no byte
//! outside the cells that it fills, except to lengthen a row that is too short.

mod columns;
mod dates;
mod entries;
mod fill;
mod gradebook;
mod headings;
mod identity;
mod layout;
mod matching;
mod messages;
mod roster;
mod table;
#[cfg(test)]
mod tests;

pub use gradebook::Gradebook;
pub use identity::refers_to;
pub use messages::{SheetError, quoted_list, warn_about};
pub use roster::Roster;
