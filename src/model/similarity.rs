//! What submissions have in common. All of it is a lead for a person, and never a penalty.

use std::collections::BTreeMap;

use super::Source;

/// What a search for copies has found. A *member* is a student's key, or the path of an archived file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Similarity {
    /// The pairs, the most similar first.
    pub pairs: Vec<SimilarPair>,
    /// The groups that those pairs make, the most similar first.
    pub groups: Vec<SimilarGroup>,
    /// The sources of everybody who is in a pair, by the problem's id and the member.
    pub sources: BTreeMap<(String, String), Vec<Source>>,
}

/// How alike submissions are, from most to least. Starter code has no part in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Identical,
    /// They differ only in comments, layout and names.
    TriviallyChanged,
    /// Some of their files are identical or trivially changed, but not all.
    SameFile,
    Similar,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SimilarPair {
    /// It is empty if each student's sources count as one submission.
    pub problem: String,
    /// The two members.
    pub students: [String; 2],
    /// Whether the second is an archived file.
    pub is_with_archive: bool,
    pub likeness: Likeness,
    /// A value from 0 to 1.
    pub similarity: f64,
    /// Each shared passage, as it lies in the first and in the second submission.
    pub passages: Vec<[Passage; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SimilarGroup {
    pub problem: String,
    pub members: Vec<String>,
    /// What holds for all its pairs.
    pub likeness: Likeness,
    /// The score of its closest pair.
    pub similarity: f64,
    /// The name of the file that they share, if that is all that joins them.
    pub file: Option<String>,
}

/// Some lines of a submission. They are counted from 1, and both ends are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Passage {
    /// An index into the submission's sources.
    pub source: usize,
    pub first_line: u32,
    pub last_line: u32,
}

impl Likeness {
    /// Returns whether the whole submissions are the same program.
    pub fn is_whole(self) -> bool {
        self <= Self::TriviallyChanged
    }
}

impl Similarity {
    pub fn sources_of(&self, problem: &str, member: &str) -> &[Source] {
        self.sources.get(&(problem.to_owned(), member.to_owned())).map_or(&[], Vec::as_slice)
    }
}
