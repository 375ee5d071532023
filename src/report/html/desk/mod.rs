//! The pages of the teacher's desk: the overview with its `questions`, and a page for `marking` each
//! student. They are functions of a [`DeskView`], and their forms are sent by desk.js.

mod marking;
mod questions;
mod sharing;
mod view;

pub use marking::MarkingPage;
pub use questions::{MAX_QUESTIONS, desk_page};
pub use sharing::sharers;
pub use view::{Candidates, DeskStatus, DeskView};
