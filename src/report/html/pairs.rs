//! Shows the groups of similar submissions, and their pairs side by side with the shared passages marked.

use std::collections::{HashMap, HashSet};

use askama::Template;

use super::listing::Listing;
use super::widgets::{Bar, StudentLink};
use crate::model::{Class, Likeness, SimilarGroup, SimilarPair, Similarity};
use crate::report::wording::{counted, escape_line, likeness_words};

const MAX_BYTES_PER_SIDE: usize = 48 << 10;
/// The most pairs of one problem that can be opened, apart from the closest pair of each group.
const MAX_MORE_PAIRS: usize = 40;
/// The most groups of one problem that have any pair to open.
const MAX_GROUPS_WITH_PAIRS: usize = 100;
const MAX_PAIRS_PER_GROUP: usize = 10;

/// The section that lists the groups.
#[derive(Template)]
#[template(path = "similar.html")]
pub struct SimilarSection<'a> {
    groups: Vec<GroupView<'a>>,
    links: HashMap<&'a str, StudentLink<'a>>,
}

struct GroupView<'a> {
    group: &'a SimilarGroup,
    pairs: Vec<PairView<'a>>,
}

#[derive(Template)]
#[template(path = "pair.html")]
struct PairView<'a> {
    /// The pair's index among all pairs.
    index: usize,
    pair: &'a SimilarPair,
    sides: [Side; 2],
}

/// One of the two submissions.
struct Side {
    name: String,
    /// The sources that hold a shared passage, or all of them if the pair has no passages.
    listings: Vec<Listing>,
}

impl<'a> SimilarSection<'a> {
    /// With a class, students have their names, and those open their details.
    pub fn new(similar: &'a Similarity, class: Option<&'a Class>) -> Self {
        let links = class.into_iter().flat_map(StudentLink::all);
        let links = links.map(|link| (&*link.graded.student.key, link)).collect();
        let mut section = Self { groups: Vec::new(), links };

        let mut pairs_by_first: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, pair) in similar.pairs.iter().enumerate() {
            pairs_by_first.entry((&pair.problem, &pair.students[0])).or_default().push(index);
        }
        // How many groups and further pairs each problem has had.
        let mut used: HashMap<_, (usize, usize)> = HashMap::new();
        for group in &similar.groups {
            let of_members =
                group.members.iter().filter_map(|it| pairs_by_first.get(&(&group.problem, it)));
            let mut indices: Vec<_> = of_members.flatten().copied().collect();
            indices.sort_unstable();
            let (group_count, pair_count) = used.entry(&group.problem).or_default();
            let wanted = if *group_count >= MAX_GROUPS_WITH_PAIRS {
                0
            } else if group.likeness == Likeness::Identical {
                1
            } else {
                MAX_PAIRS_PER_GROUP.min(1 + MAX_MORE_PAIRS - *pair_count)
            };
            let members: HashSet<_> = group.members.iter().collect();
            // Copies have their own group, and would crowd out the pairs that make this one larger.
            let is_within = |&index: &usize| {
                let pair = &similar.pairs[index];
                members.contains(&pair.students[1])
                    && pair.likeness.is_whole() == group.likeness.is_whole()
            };
            let shown = indices.into_iter().filter(is_within).take(wanted);
            let pairs: Vec<_> = shown.map(|index| section.pair_view(similar, index)).collect();
            *group_count += 1;
            *pair_count += pairs.len().saturating_sub(1);
            section.groups.push(GroupView { group, pairs });
        }
        section
    }

    fn pair_view(&self, similar: &'a Similarity, index: usize) -> PairView<'a> {
        let pair = &similar.pairs[index];
        let side_of = |side: usize| {
            let member = &pair.students[side];
            let mut budget = MAX_BYTES_PER_SIDE;
            let mut listings = Vec::new();
            for (index, source) in similar.sources_of(&pair.problem, member).iter().enumerate() {
                let numbered = (1..).zip(pair.passages.iter().map(|sides| sides[side]));
                let shared: Vec<_> =
                    numbered.filter(|(_, passage)| passage.source == index).collect();
                if !shared.is_empty() || pair.passages.is_empty() {
                    listings.push(Listing::new(source, &shared, &mut budget));
                }
            }
            let link = self.links.get(&**member);
            let name =
                escape_line(&link.map_or(member.clone(), |link| link.graded.distinct_name()));
            Side { name, listings }
        };
        PairView { index, pair, sides: [side_of(0), side_of(1)] }
    }
}

/// Returns a similarity in whole percent. It is rounded down, so 100 means exactly that.
fn percent(similarity: &f64) -> f64 {
    (100.0 * similarity + 1e-9).floor()
}
