//! Finds the pairs of submissions that are worth a person's time, and describes them.
//!
//! Submissions are compared within a *pool*: one problem and one language, where C and C++ count as
//! one. Each pool has its own cut and its own limits, so none can crowd out another.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use rayon::prelude::*;

use super::choice::{Choice, choose_pairs, rounded};
use super::copies::likeness;
use super::groups::{IndexedPair, PoolPairs, SharedFile};
use super::passages::{Runs, shared_passages};
use super::scores::{Profile, Scorer, StarterCode};
use crate::language::Catalog;
use crate::model::{Likeness, SimilarPair, Similarity, Source};

/// Passages are found for this many of a pool's pairs, from the top.
const MAX_PAIRS_WITH_PASSAGES: usize = 2000;

/// One student's or group's work on one problem.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub problem: &'a str,
    pub name: &'a str,
    pub sources: &'a [Source],
}

pub struct Search<'a> {
    pub catalog: &'a Catalog,
    /// The code that the class was given, which does not count.
    pub starter: &'a [Source],
    /// Earlier work and known solutions. Each file is compared with the work on every problem.
    pub archive: &'a [Source],
    /// The lowest score to list, in place of a cut that follows each pool.
    pub min_score: Option<f64>,
}

/// The class's entries in one pool, followed by the archive's files in its language.
struct Pool<'a> {
    entries: Vec<Entry<'a>>,
    profiles: Vec<&'a Profile>,
    class_size: usize,
}

impl Search<'_> {
    pub fn run(&self, entries: &[Entry]) -> Similarity {
        let starter = StarterCode::new(self.starter);
        let archived = self.archive.iter().map(|source| Entry {
            problem: "",
            name: &source.name,
            sources: std::slice::from_ref(source),
        });
        let all: Vec<_> = entries.iter().copied().chain(archived).collect();
        let profiles: Vec<_> =
            all.par_iter().map(|it| Profile::new(it.sources, &starter)).collect();
        let languages: Vec<_> = all.iter().map(|entry| self.language_of(entry)).collect();

        let mut members: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, entry) in entries.iter().enumerate() {
            if let Some(language) = languages[index] {
                members.entry((entry.problem, language)).or_default().push(index);
            }
        }
        let pool_of = |indices: &[usize]| Pool {
            entries: indices.iter().map(|&index| all[index]).collect(),
            profiles: indices.iter().map(|&index| &profiles[index]).collect(),
            class_size: indices.partition_point(|&index| index < entries.len()),
        };
        let mut found = Similarity::default();
        for ((_, language), mut indices) in members {
            indices
                .extend((entries.len()..all.len()).filter(|&at| languages[at] == Some(language)));
            pool_of(&indices).report(self.min_score, &starter, &mut found);
        }
        let with_same_file = same_file_across_pools(&all, entries.len(), &profiles, &languages);
        for pair in &with_same_file {
            pool_of(pair).report(Some(1.0), &starter, &mut found);
        }
        if self.min_score == Some(0.0) {
            found.pairs.extend(pairs_across_languages(entries, &languages, &with_same_file));
        }
        found.pairs.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        found.groups.sort_by(|a, b| {
            b.similarity.total_cmp(&a.similarity).then(a.members.len().cmp(&b.members.len()))
        });
        found
    }

    /// Returns the id of the language of an entry's largest source, or `None` if it has no source.
    fn language_of(&self, entry: &Entry) -> Option<&str> {
        let largest = entry.sources.iter().max_by_key(|source| source.text.len())?;
        // A file of no language's own extension is a header.
        match self.catalog.of_file(Path::new(&largest.name)) {
            Some(language) if language.id != "cpp" => Some(&language.id),
            _ => Some("c"),
        }
    }
}

impl Pool<'_> {
    fn report(&self, min_score: Option<f64>, starter: &StarterCode, found: &mut Similarity) {
        let shared_files = self.shared_files();
        let scorer = Scorer::new(&self.profiles, self.class_size);
        let Choice { cut, pairs: chosen } = choose_pairs(&scorer, min_score, &shared_files);

        let mut pairs: Vec<_> =
            chosen.into_iter().map(|(sides, score)| (sides, self.pair(sides, score))).collect();
        pairs.sort_by(|(_, a), (_, b)| b.similarity.total_cmp(&a.similarity));
        let count = pairs.len().min(MAX_PAIRS_WITH_PASSAGES);
        self.add_passages(&mut pairs[..count], starter);
        for &(sides, _) in &pairs {
            for entry in sides.map(|index| self.entries[index]) {
                let key = (self.entries[0].problem.to_owned(), entry.name.to_owned());
                found.sources.entry(key).or_insert_with(|| entry.sources.to_vec());
            }
        }
        let names = self.entries.iter().map(|entry| entry.name).collect();
        let listed = PoolPairs { problem: self.entries[0].problem, names, pairs: &pairs };
        found.groups.extend(listed.groups(cut, &shared_files));
        found.pairs.extend(pairs.into_iter().map(|(_, pair)| pair));
    }

    /// Returns each file that a student shares with anybody.
    fn shared_files(&self) -> Vec<SharedFile<'_>> {
        let mut by_hash = BTreeMap::new();
        for (index, profile) in self.profiles.iter().enumerate() {
            for file in &profile.files {
                let name = &self.entries[index].sources[file.source].name;
                let shared =
                    by_hash.entry(file.renamed).or_insert(SharedFile { name, holders: Vec::new() });
                if shared.holders.last() != Some(&index) {
                    shared.holders.push(index);
                }
            }
        }
        let is_shared = |it: &SharedFile| it.holders.len() > 1 && it.holders[0] < self.class_size;
        by_hash.into_values().filter(is_shared).collect()
    }

    fn pair(&self, [first, second]: [usize; 2], score: f64) -> SimilarPair {
        let likeness = likeness(&self.profiles[first].files, &self.profiles[second].files);
        SimilarPair {
            problem: self.entries[first].problem.to_owned(),
            students: [first, second].map(|index| self.entries[index].name.to_owned()),
            is_with_archive: second >= self.class_size,
            likeness,
            similarity: if likeness.is_whole() { 1.0 } else { rounded(score) },
            passages: Vec::new(),
        }
    }

    fn add_passages(&self, pairs: &mut [IndexedPair], starter: &StarterCode) {
        let mut indices: Vec<_> = pairs.iter().flat_map(|&(sides, _)| sides).collect();
        indices.sort_unstable();
        indices.dedup();
        let runs_of = |index: usize| (index, Runs::new(self.entries[index].sources, starter));
        let runs: HashMap<_, _> = indices.into_par_iter().map(runs_of).collect();
        pairs.par_iter_mut().for_each(|(sides, pair)| {
            pair.passages = shared_passages(sides.map(|index| &runs[&index]));
        });
    }
}

/// Returns pairs that share a file, but lie in different pools because of their other files. The holders
/// of a file in one pool are paired anyway, so each pool's first stands for them.
fn same_file_across_pools(
    all: &[Entry],
    class_size: usize,
    profiles: &[Profile],
    languages: &[Option<&str>],
) -> BTreeSet<[usize; 2]> {
    let mut first_holders: HashMap<u64, Vec<usize>> = HashMap::new();
    let mut pairs = BTreeSet::new();
    for (index, profile) in profiles.iter().enumerate() {
        let is_archived = index >= class_size;
        for file in &profile.files {
            let firsts = first_holders.entry(file.renamed).or_default();
            let mut compared = firsts.clone();
            compared.retain(|&first| is_archived || all[first].problem == all[index].problem);
            if compared.iter().all(|&first| languages[first] != languages[index]) {
                pairs.extend(compared.into_iter().map(|first| [first, index]));
                firsts.extend((!is_archived).then_some(index));
            }
        }
    }
    pairs
}

/// Returns the pairs that are not compared, with a score of 0.
fn pairs_across_languages(
    entries: &[Entry],
    languages: &[Option<&str>],
    compared: &BTreeSet<[usize; 2]>,
) -> Vec<SimilarPair> {
    let mut pairs = Vec::new();
    for (index, first) in entries.iter().enumerate() {
        for (later, second) in entries.iter().enumerate().skip(index + 1) {
            let is_compared =
                languages[later] == languages[index] || compared.contains(&[index, later]);
            if first.problem == second.problem && !is_compared {
                pairs.push(SimilarPair {
                    problem: first.problem.to_owned(),
                    students: [first.name.to_owned(), second.name.to_owned()],
                    is_with_archive: false,
                    likeness: Likeness::Similar,
                    similarity: 0.0,
                    passages: Vec::new(),
                });
            }
        }
    }
    pairs
}
