//! Shows two similar submissions side by side in the overview, with their shared passages marked.

use askama::Template;

use super::listing::Listing;
use super::widgets::StudentLink;
use crate::model::{Class, SimilarPair};
use crate::report::wording::escape_line;

const MAX_BYTES_PER_SIDE: usize = 48 << 10;

#[derive(Template)]
#[template(path = "pair.html")]
pub struct PairView<'a> {
    pub pair: &'a SimilarPair,
    pub sides: [Side<'a>; 2],
}

/// One of the two submissions.
pub struct Side<'a> {
    pub link: StudentLink<'a>,
    /// The sources that hold a shared passage, or all of them if the pair has no passages.
    listings: Vec<Listing>,
}

impl<'a> PairView<'a> {
    /// Returns `None` if the class lacks one of the two submissions.
    pub fn new(pair: &'a SimilarPair, class: &'a Class) -> Option<Self> {
        Some(Self { pair, sides: [side_of(pair, 0, class)?, side_of(pair, 1, class)?] })
    }

    /// Returns the similarity in whole percent. It is rounded down, so 100 means exactly that.
    pub fn percent(&self) -> f64 {
        (100.0 * self.pair.similarity + 1e-9).floor()
    }
}

/// Returns the pair's first submission if `side` is 0, and its second if `side` is 1.
fn side_of<'a>(pair: &SimilarPair, side: usize, class: &'a Class) -> Option<Side<'a>> {
    let link = StudentLink::find(class, &pair.students[side])?;
    let work = link.graded.work.iter().find(|work| work.row.problem == pair.problem)?;

    let mut budget = MAX_BYTES_PER_SIDE;
    let mut listings = Vec::new();
    for (index, source) in work.sources.iter().enumerate() {
        let numbered = (1..).zip(pair.passages.iter().map(|sides| sides[side]));
        let shared: Vec<_> = numbered.filter(|(_, passage)| passage.source == index).collect();
        if !shared.is_empty() || pair.passages.is_empty() {
            listings.push(Listing::new(source, &shared, &mut budget));
        }
    }
    Some(Side { link, listings })
}
