//! Picks the pairs of a class's submissions that are worth a person's time.
//!
//! Submissions are compared only within one problem and one language, where C and C++ count as one.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use rayon::prelude::*;

use super::passages::shared_passages;
use super::scores::{Profile, Score, StarterCode, score_pairs};
use crate::model::{Class, GradedStudent, SimilarPair, Source, Work};

const MIN_SIMILARITY: f64 = 0.3;
const MAX_PAIRS: usize = 200;
/// The last places in the list prefer pairs with a submission that is not listed yet, so that one
/// large group of copies cannot hide all others. This is the number of those places.
const RESERVED_PAIRS: usize = 50;

/// The submissions that are compared with each other. The two lists are in the same order.
#[derive(Default)]
struct Pool<'a> {
    student_keys: Vec<&'a str>,
    sources: Vec<&'a [Source]>,
}

/// Two submissions that are similar enough to be reported, if they are among the `MAX_PAIRS`
/// chosen.
struct Candidate<'a> {
    problem: &'a str,
    student_keys: [&'a str; 2],
    profiles: [&'a Profile; 2],
    similarity: f64,
}

/// Returns the most similar pairs of the class, highest first. What submissions share with the
/// `starter` code does not count.
pub fn rank(class: &Class, starter: &[Source]) -> Vec<SimilarPair> {
    let starter = StarterCode::new(starter);
    let pools = group_into_pools(class);
    let profiles_by_pool: Vec<Vec<_>> = pools
        .values()
        .map(|pool| pool.sources.par_iter().map(|files| Profile::new(files, &starter)).collect())
        .collect();

    let mut candidates = Vec::new();
    for (((problem, _), pool), profiles) in pools.iter().zip(&profiles_by_pool) {
        for Score { pair, similarity } in score_pairs(profiles, MIN_SIMILARITY) {
            candidates.push(Candidate {
                problem,
                student_keys: pair.map(|index| pool.student_keys[index]),
                profiles: pair.map(|index| &profiles[index]),
                similarity,
            });
        }
    }
    candidates.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));

    let pairs = shortlist(&candidates).into_par_iter().map(|index| {
        let candidate = &candidates[index];
        SimilarPair {
            problem: candidate.problem.to_owned(),
            students: candidate.student_keys.map(str::to_owned),
            similarity: (candidate.similarity * 1000.0).round() / 1000.0,
            passages: shared_passages(candidate.profiles),
        }
    });
    pairs.collect()
}

/// Returns the indices of the candidates to report, in order. `candidates` must be sorted with the
/// most similar first.
fn shortlist(candidates: &[Candidate]) -> Vec<usize> {
    let mut shown_submissions = HashSet::new();
    let mut chosen = Vec::new();
    let mut spare = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        let mut shows_new_submission = false;
        for student in candidate.student_keys {
            shows_new_submission |= shown_submissions.insert((candidate.problem, student));
        }
        if index < MAX_PAIRS - RESERVED_PAIRS || shows_new_submission {
            chosen.push(index);
        } else {
            spare.push(index);
        }
    }

    chosen.extend(spare);
    chosen.truncate(MAX_PAIRS);
    chosen.sort_unstable();
    chosen
}

/// Groups the submissions that have sources by their problem's id and their language.
fn group_into_pools(class: &Class) -> BTreeMap<(&str, String), Pool<'_>> {
    // Work that was never built has no language, and takes the language of other work with the same
    // extension.
    let mut language_by_extension = HashMap::new();
    for work in class.students.iter().flat_map(|graded| &graded.work) {
        if let Some(extension) = main_extension(work)
            && let Some(language) = &work.row.language
        {
            language_by_extension.insert(extension, language);
        }
    }

    let mut pools: BTreeMap<_, Pool> = BTreeMap::new();
    let mut groups = HashSet::new();
    // A group's work is compared once, under the name of its first member.
    let is_first = |graded: &&GradedStudent| {
        graded.group.as_ref().is_none_or(|group| groups.insert(group.key.clone()))
    };
    for graded in class.students.iter().filter(is_first) {
        for work in &graded.work {
            let Some(extension) = main_extension(work) else { continue };
            let inferred = language_by_extension.get(&extension).copied().unwrap_or(&extension);
            let mut language = work.row.language.as_ref().unwrap_or(inferred).to_lowercase();
            if language == "cpp" || language == "c++" {
                language = "c".to_owned();
            }

            let pool = pools.entry((&*work.row.problem, language)).or_default();
            pool.student_keys.push(&graded.student.key);
            pool.sources.push(&work.sources);
        }
    }
    pools
}

/// Returns the lower-case extension of the work's largest source, or `None` if it has no source.
fn main_extension(work: &Work) -> Option<String> {
    let largest = work.sources.iter().max_by_key(|source| source.text.len())?;
    let extension = Path::new(&largest.name).extension().unwrap_or_default();
    Some(extension.to_string_lossy().to_lowercase())
}
