//! Marking by hand: an assignment's rubric, and what the teacher has given one student.

/// One part of the rubric. Its points are `start` plus those of the marks given, from 0 to `points`.
#[derive(Clone, Debug, PartialEq)]
pub struct Criterion {
    pub id: String,
    pub title: String,
    pub points: f64,
    pub start: f64,
    /// The index of the problem that it is about, unless it is about all of a student's work.
    pub problem: Option<usize>,
    pub marks: Vec<Mark>,
}

/// A remark with points, which any number of students may be given.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub id: String,
    pub text: String,
    pub points: f64,
}

/// What one student has on one criterion.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CriterionResult {
    /// Whether the teacher has marked it, perhaps with no mark at all.
    pub is_marked: bool,
    /// The marks given, in the rubric's order.
    pub marks: Vec<Mark>,
    /// It is `None` until it is marked, unless there is no work to mark.
    pub points: Option<f64>,
}

/// A score for a problem that stands in place of the one from judging.
#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    pub score: f64,
    /// The explanation that the student reads.
    pub reason: String,
}

/// A remark on one line of a source, which the student reads.
#[derive(Clone, Debug, PartialEq)]
pub struct LineComment {
    /// The key of its line in review.toml.
    pub id: String,
    pub file: String,
    /// There is none if the line is gone from a source that was handed in again.
    pub line: Option<u32>,
    pub text: String,
}

/// A remark that only staff see.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// The key of its line in review.toml.
    pub id: String,
    pub text: String,
}

/// All that the teacher has given one student, apart from the overrides and comments in their `Work`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marking {
    /// A result for each criterion of the rubric, in its order.
    pub criteria: Vec<CriterionResult>,
    pub notes: Vec<Note>,
    /// Why the marks may not hold. Each doubt leaves the student without a total.
    pub doubts: Vec<MarkDoubt>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MarkDoubt {
    ChangedSource,
    /// The student has a mark that the rubric no longer has.
    RemovedMark,
    TwoOverrides,
    /// An override was given under the name of a problem or a student that is not graded now.
    StrayOverride,
    /// A problem's maximum is not the one that its override was given out of.
    ChangedMaximum,
    OverrideAboveMaximum,
}

impl Criterion {
    pub fn has_mark(&self, id: &str) -> bool {
        self.marks.iter().any(|mark| mark.id == id)
    }

    pub fn points_with(&self, marks: &[Mark]) -> f64 {
        let sum = marks.iter().fold(self.start, |sum, mark| sum + mark.points);
        sum.clamp(0.0, self.points)
    }
}

impl Marking {
    pub fn is_complete(&self) -> bool {
        self.doubts.is_empty() && self.criteria.iter().all(|result| result.points.is_some())
    }
}

impl LineComment {
    /// Says where the comment belongs, as in `sum.c, line 3`.
    pub fn place(&self) -> String {
        match self.line {
            Some(line) => format!("{}, line {line}", self.file),
            None => format!("{}, a line of an earlier version", self.file),
        }
    }
}

impl MarkDoubt {
    /// Returns whether the teacher can end the doubt by saying that the marks still hold.
    pub fn can_be_confirmed(self) -> bool {
        !matches!(self, Self::TwoOverrides | Self::OverrideAboveMaximum)
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::ChangedSource => "the source has changed after it was marked",
            Self::RemovedMark => "a mark that was given is no longer in the rubric",
            Self::TwoOverrides => "a problem has two different overrides",
            Self::StrayOverride => {
                "an override names a problem or student that is no longer graded"
            }
            Self::ChangedMaximum => {
                "a problem's maximum has changed after its score was overridden"
            }
            Self::OverrideAboveMaximum => "an override is above its problem's maximum",
        }
    }
}
