//! Similar submissions side by side, with the passages that they share marked.

use askama::Template;

use super::listing::{Listing, Marked};
use super::marks::{Bar, Opener};
use crate::model::{Class, SimilarPair, Source};
use crate::report::wording::{counted, line};

/// In bytes.
const ROOM_PER_SIDE: usize = 48 << 10;

#[derive(Template)]
#[template(path = "pair.html")]
pub(super) struct Pair {
    pub problem: String,
    pub percent: String,
    pub bar: Bar,
    pub passages: String,
    pub sides: [Side; 2],
    numbers: Vec<usize>,
}

pub(super) struct Side {
    pub student: Opener,
    listings: Vec<Listing>,
}

impl Pair {
    /// Nothing if the class lacks one of the two submissions.
    pub fn new(pair: &SimilarPair, class: &Class, openers: &[Opener]) -> Option<Self> {
        Some(Self {
            problem: line(&pair.problem),
            percent: format!("{:.0}%", (100.0 * pair.similarity + 1e-9).floor()),
            bar: Bar::new(pair.similarity, 1.0),
            passages: counted(pair.passages.len(), "passage"),
            sides: [Side::new(pair, 0, class, openers)?, Side::new(pair, 1, class, openers)?],
            numbers: (1..=pair.passages.len()).collect(),
        })
    }
}

impl Side {
    fn new(pair: &SimilarPair, side: usize, class: &Class, openers: &[Opener]) -> Option<Self> {
        let mut students = class.students.iter().zip(openers);
        let (graded, opener) =
            students.find(|(graded, _)| graded.student.key == pair.students[side])?;
        let work = graded.work.iter().find(|work| work.row.problem == pair.problem)?;
        let mut room = ROOM_PER_SIDE;
        let listing = |(place, source): (usize, &Source)| {
            let passages = (1..).zip(pair.passages.iter().map(|both| both[side]));
            let marked: Vec<Marked> = passages
                .filter(|(_, passage)| passage.source == place)
                .map(|(number, passage)| (number, passage.first_line..=passage.last_line))
                .collect();
            let is_shown = !marked.is_empty() || pair.passages.is_empty();
            is_shown.then(|| Listing::new(source, &marked, &mut room))
        };
        let listings = work.sources.iter().enumerate().filter_map(listing).collect();
        Some(Self { student: opener.clone(), listings })
    }
}
