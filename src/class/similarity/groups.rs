//! Joins the pairs of one pool into groups.
//!
//! Students are in one group if a chain of pairs leads from one to the other. Copies of one program are
//! a group of their own too, so that they are called so. So are those who share only a file, since a
//! file that everybody has would otherwise join the whole class.

use std::collections::BTreeMap;

use crate::model::{Likeness, SimilarGroup, SimilarPair};

/// A pair, with the indices of its two members in their pool.
pub type IndexedPair = ([usize; 2], SimilarPair);

/// The pairs of one pool, the most similar first.
pub struct PoolPairs<'a> {
    pub problem: &'a str,
    pub names: Vec<&'a str>,
    pub pairs: &'a [IndexedPair],
}

/// A file that several submissions have.
pub struct SharedFile<'a> {
    /// What its first holder calls it.
    pub name: &'a str,
    /// The indices of those who have it, in order.
    pub holders: Vec<usize>,
}

/// Tells which members a chain of pairs joins. Following the leaders ends at a group's first member.
struct Chains {
    leaders: Vec<usize>,
}

impl PoolPairs<'_> {
    pub fn groups(&self, cut: f64, shared_files: &[SharedFile]) -> Vec<SimilarGroup> {
        let (mut groups, _) = self.joined_by(|pair| pair.likeness.is_whole());
        let (similar, mut chains) = self.joined_by(|pair| pair.similarity >= cut);
        groups.extend(similar.into_iter().filter(|group| !group.likeness.is_whole()));

        for SharedFile { name, holders } in shared_files {
            let first = chains.first_member(holders[0]);
            if holders.iter().all(|&holder| chains.first_member(holder) == first) {
                continue;
            }
            let is_among =
                |sides: &[usize; 2]| sides.iter().all(|it| holders.binary_search(it).is_ok());
            let best =
                self.pairs.iter().find(|(sides, pair)| pair.similarity < cut && is_among(sides));
            groups.push(SimilarGroup {
                problem: self.problem.to_owned(),
                members: holders.iter().map(|&index| self.names[index].to_owned()).collect(),
                likeness: Likeness::SameFile,
                similarity: best.map_or(0.0, |(_, pair)| pair.similarity),
                file: Some((*name).to_owned()),
            });
        }
        groups
    }

    fn joined_by(&self, joins: impl Fn(&SimilarPair) -> bool) -> (Vec<SimilarGroup>, Chains) {
        let joining = || self.pairs.iter().filter(|(_, pair)| joins(pair));
        let mut chains = Chains { leaders: (0..self.names.len()).collect() };
        for (sides, _) in joining() {
            let [one, other] = sides.map(|index| chains.first_member(index));
            chains.leaders[one.max(other)] = one.min(other);
        }

        let mut by_first_member = BTreeMap::new();
        for ([first, _], pair) in joining() {
            let group =
                by_first_member.entry(chains.first_member(*first)).or_insert(SimilarGroup {
                    problem: self.problem.to_owned(),
                    members: Vec::new(),
                    likeness: Likeness::Identical,
                    similarity: pair.similarity,
                    file: None,
                });
            let likeness = if pair.likeness.is_whole() { pair.likeness } else { Likeness::Similar };
            group.likeness = group.likeness.max(likeness);
        }
        for (index, &name) in self.names.iter().enumerate() {
            if let Some(group) = by_first_member.get_mut(&chains.first_member(index)) {
                group.members.push(name.to_owned());
            }
        }
        (by_first_member.into_values().collect(), chains)
    }
}

impl Chains {
    fn first_member(&mut self, mut index: usize) -> usize {
        while self.leaders[index] != index {
            self.leaders[index] = self.leaders[self.leaders[index]];
            index = self.leaders[index];
        }
        index
    }
}
