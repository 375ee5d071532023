//! What the desk's pages are made from, and the frame that they share.

use std::collections::HashMap;

use askama::Template;
use serde::Serialize;

use crate::model::{Class, GivenAnswer, GradedStudent, Source};
use crate::report::html::frame::Frame;
use crate::report::html::widgets::Bar;
use crate::report::wording::escape_block;

pub struct DeskView<'a> {
    pub class: &'a Class,
    pub warnings: &'a [String],
    pub candidates: &'a Candidates,
    pub answers: &'a [GivenAnswer],
    pub status: DeskStatus,
}

/// The files that the open questions are about.
#[derive(Default)]
pub struct Candidates {
    /// What would count under an answer, by the answer's lines.
    pub of_answers: HashMap<String, Vec<Source>>,
    /// The last attempt of a hand-in that is asked about, by its student's key.
    pub of_students: HashMap<String, Vec<Source>>,
}

/// How far the out folder has followed review.toml. desk.js asks for this as JSON too.
#[derive(Serialize, Template)]
#[template(path = "desk_status.html")]
pub struct DeskStatus {
    pub revision: u64,
    /// Whether the gradebook and the feedback have every mark.
    pub is_current: bool,
    /// Why they cannot be brought up to date.
    pub trouble: Option<String>,
}

/// How many of the students who have work to mark are done.
pub struct Progress {
    pub marked: usize,
    pub total: usize,
}

impl Progress {
    pub fn of(class: &Class) -> Self {
        let with_work = || class.students.iter().filter(|graded| graded.has_handed_in());
        let marked = with_work().filter(|graded| graded.marking.is_complete()).count();
        Self { marked, total: with_work().count() }
    }

    pub fn bar(&self) -> Bar {
        Bar::new(self.marked as f64, self.total as f64)
    }
}

pub fn address_of(graded: &GradedStudent) -> String {
    format!("student?id={}", graded.anonymous_id())
}

/// Makes a whole page, whose script is desk.js after `other_script`.
pub fn in_desk_frame(title: &str, body: String, other_script: &str) -> String {
    let script = format!("{other_script}\n{}", include_str!("desk.js"));
    let frame = Frame {
        script: Some(&script),
        more_style: include_str!("desk.css"),
        may_connect: true,
        ..Frame::new(title, format!(r#"<div id="desk">{body}</div>"#))
    };
    frame.page()
}
