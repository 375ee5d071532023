//! Pages for a browser: the teacher's overview, the `desk`, a student's feedback, and the report of
//! `judge` or `verify`. The server's pages share the style and some of the parts.
//!
//! Each page is one file that loads nothing. The templates read the model directly. Users' text
//! always goes through `wording::escape_line` or `wording::escape_block`, which escape control characters, and is
//! then escaped as HTML, so it never holds `<`. That lets the overview keep finished markup inside
//! inert `script` elements, which cost the browser almost nothing until the teacher opens that part
//! of the page.

mod attention;
mod desk;
mod frame;
mod listing;
mod mistakes;
mod overview;
mod pages;
mod pairs;
mod run;
mod statistics;
mod student;
#[cfg(test)]
mod tests;
mod widgets;
mod work;

pub use desk::{Candidates, DeskStatus, DeskView, MAX_QUESTIONS, MarkingPage, desk_page, sharers};
pub use frame::STYLE;
pub use listing::Listing;
pub use pages::{feedback, index, page, similarity_page};
pub use widgets::Badge;
pub use work::{AdviceBox, Excerpt, WorkPanel, is_measured};
