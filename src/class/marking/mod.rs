//! What the teacher gives by hand: the rubric's marks, overrides, comments and notes. They are the
//! table `[marks]` of review.toml.
//!
//! Each *entry* is one line, under a key of its own. The desk only ever adds lines, and takes an entry
//! back with a line that `removes` it. So the order of the lines has no meaning, a request that is sent
//! twice adds nothing, and git can merge two copies of the file by keeping the lines of both.
//!
//! `entries` reads and writes the lines, `applying` gives them to a class, and `changes` decides which
//! lines an action on the desk adds.

mod applying;
mod changes;
mod entries;

pub use changes::Change;
pub use entries::Marks;
