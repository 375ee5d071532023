//! The desk's first page: the open questions with their candidates, and then the teacher's overview.

use askama::Template;

use super::view::{DeskView, Progress, address_of, in_desk_frame};
use crate::model::{Answer, OpenQuestion, Source};
use crate::report::html::listing::Listing;
use crate::report::html::overview::{Details, OVERVIEW_SCRIPT, Overview, class_title};
use crate::report::wording::{counted, escape_block, escape_line};

/// The most questions that are shown at once.
pub const MAX_QUESTIONS: usize = 40;
const MAX_BYTES_PER_CANDIDATE: usize = 24 << 10;

#[derive(Template)]
#[template(path = "desk_top.html")]
struct DeskTop<'a> {
    view: &'a DeskView<'a>,
    progress: Progress,
    /// The address of the first student who is not marked, or else of the first.
    first_to_mark: Option<String>,
}

pub fn desk_page(view: DeskView) -> String {
    let class = view.class;
    let unmarked = class.students.iter().find(|graded| !graded.marking.is_complete());
    let first_to_mark = unmarked.or(class.students.first()).map(address_of);
    let top = DeskTop { view: &view, progress: Progress::of(class), first_to_mark }.to_string();

    let title = class_title(class);
    let addresses = class.students.iter().map(address_of).collect();
    let overview =
        Overview::new(&title, class, &[], view.warnings, Details::OnDesk { top, addresses });
    in_desk_frame(&title, overview.to_string(), OVERVIEW_SCRIPT)
}

impl DeskTop<'_> {
    fn candidate(&self, answer: &Answer) -> Vec<Listing> {
        listings(self.view.candidates.of_answers.get(&answer.lines).map_or(&[], Vec::as_slice))
    }

    /// Returns the name and the files of each hand-in that a question is about.
    fn hand_ins(&self, open: &OpenQuestion) -> Vec<(String, Vec<Listing>)> {
        let with_files = |key: &String| {
            let sources = self.view.candidates.of_students.get(key).filter(|it| !it.is_empty())?;
            Some((escape_line(key), listings(sources)))
        };
        open.students.iter().filter_map(with_files).collect()
    }
}

fn listings(sources: &[Source]) -> Vec<Listing> {
    let mut budget = MAX_BYTES_PER_CANDIDATE;
    sources.iter().map(|source| Listing::new(source, &[], &mut budget)).collect()
}
