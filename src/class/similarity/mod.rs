//! Finds submissions that have much in common, as leads for a person to read. Nothing here
//! affects a grade, and the same class always gives the same list.

mod fingerprints;
mod outline;
mod passages;
mod scores;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use rayon::prelude::*;

use crate::model::{Class, SimilarPair, Source, Work};
pub use scores::{Profile, Score, Starter, scores};

const FLOOR: f64 = 0.3;
const MAX_PAIRS: usize = 200;
/// Of those, the places kept for submissions that no earlier pair shows, so that one large group
/// of copies cannot hide all others.
const RESERVED: usize = 50;

/// The submissions for one problem in one family of languages.
struct Pool<'a> {
    problem: &'a str,
    students: Vec<&'a str>,
    profiles: Vec<Profile>,
}

/// The most similar pairs of the class, highest first.
pub fn rank(class: &Class, starter: &[Source]) -> Vec<SimilarPair> {
    let pools = pools(class, &Starter::new(starter));
    let mut ranked: Vec<_> = (pools.iter().enumerate())
        .flat_map(|(index, pool)| {
            scores(&pool.profiles, FLOOR).into_iter().map(move |s| (index, s))
        })
        .collect();
    ranked.sort_by(|a, b| b.1.similarity.total_cmp(&a.1.similarity));

    let pairs = shortlist(&ranked).into_par_iter().map(|place| {
        let (pool, Score { pair, similarity }) = ranked[place];
        let pool = &pools[pool];
        SimilarPair {
            problem: pool.problem.to_owned(),
            students: pair.map(|index| pool.students[index].to_owned()),
            similarity: (similarity * 1000.0).round() / 1000.0,
            passages: passages::between(pair.map(|index| &pool.profiles[index])),
        }
    });
    pairs.collect()
}

/// The places in `ranked` to report, in order.
fn shortlist(ranked: &[(usize, Score)]) -> Vec<usize> {
    let mut shown = HashSet::new();
    let (mut chosen, spare): (Vec<_>, Vec<_>) = (0..ranked.len()).partition(|&place| {
        let (pool, score) = ranked[place];
        let is_new = score.pair.map(|index| shown.insert((pool, index)));
        place < MAX_PAIRS - RESERVED || is_new.contains(&true)
    });
    chosen.extend(spare);
    chosen.truncate(MAX_PAIRS);
    chosen.sort_unstable();
    chosen
}

fn pools<'a>(class: &'a Class, starter: &Starter) -> Vec<Pool<'a>> {
    let handed = || {
        let students = class.students.iter();
        students
            .flat_map(|graded| graded.work.iter().map(|work| (graded.student.key.as_str(), work)))
            .filter(|(_, work)| !work.sources.is_empty())
    };
    // Work that was never built has no language, and joins the work that has its extension.
    let known: HashMap<_, _> = handed()
        .filter_map(|(_, work)| Some((extension(work), work.judgement.language.clone()?)))
        .collect();
    let mut members = BTreeMap::<_, Vec<_>>::new();
    for (student, work) in handed() {
        let language = work.judgement.language.as_ref().or_else(|| known.get(&extension(work)));
        let language = language.map_or_else(|| extension(work), |name| name.to_lowercase());
        let family = if matches!(&*language, "cpp" | "c++") { "c".to_owned() } else { language };
        members.entry((work.judgement.problem.as_str(), family)).or_default().push((student, work));
    }
    let pools = members.into_iter().map(|((problem, _), members)| Pool {
        problem,
        students: members.iter().map(|(student, _)| *student).collect(),
        profiles: members
            .par_iter()
            .map(|(_, work)| Profile::new(&work.sources, starter))
            .collect(),
    });
    pools.collect()
}

/// That of the largest source.
fn extension(work: &Work) -> String {
    let largest = work.sources.iter().max_by_key(|source| source.text.len());
    let extension = largest.and_then(|source| Path::new(&source.name).extension());
    extension.unwrap_or_default().to_string_lossy().to_lowercase()
}
