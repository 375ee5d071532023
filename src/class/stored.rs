//! The stored format of `.tribunal.json`, the record that `grade --out` keeps in its folder.
//!
//! Users have had these files since 0.1.0, so no field here may be renamed or change its meaning.
//! A new field needs `#[serde(default)]`, and any other change needs a new [`VERSION`]. These types
//! hold no type of the model, which is therefore free to change.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::model::{Class, GradeChange, GradedStudent, TotalChange, TotalChangeKind, Work};

pub const VERSION: u32 = 1;

/// The whole record.
#[derive(Default, Serialize, Deserialize)]
pub struct StoredFolder {
    pub version: u32,
    /// The hashes of what Tribunal wrote to each file, by the file's path in the folder. A file has
    /// several only while it is being replaced.
    pub files: BTreeMap<String, BTreeSet<String>>,
    /// The grades in those files, or `None` until the folder is first filled. The field's name is
    /// part of the format.
    pub standing: Option<StoredClass>,
    #[serde(default, flatten)]
    pub memory: StoredMemory,
}

/// What a later run needs in order to tell Tribunal's own doing from the teacher's and the students'.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredMemory {
    pub written: WrittenCells,
    /// The hash of the work that each decision of review.toml first applied to.
    pub decided_on: BTreeMap<String, String>,
    /// How the class was graded, so that `review` can grade it again.
    pub command: Option<StoredCommand>,
    /// The grades that moved in the last run in which any did.
    pub moves: Vec<StoredMove>,
}

/// The arguments of `grade` that decide the results. The name of the download's is empty.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct StoredCommand {
    /// Each flag that names a file, with the path to that from the out folder.
    pub paths: Vec<(String, String)>,
    /// The other flags, as in `--layout=canvas`.
    pub flags: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredMove {
    student: String,
    before: Option<f64>,
    after: Option<f64>,
    reasons: Vec<String>,
}

impl From<GradeChange> for StoredMove {
    fn from(GradeChange { student, before, after, reasons }: GradeChange) -> Self {
        Self { student, before, after, reasons }
    }
}

impl From<StoredMove> for GradeChange {
    fn from(StoredMove { student, before, after, reasons }: StoredMove) -> Self {
        Self { student, before, after, reasons }
    }
}

/// The grades of Tribunal's that a gradebook may hold, by the column's heading and the student's id. Each
/// list has the oldest first, and starts at the last one that an export has shown.
pub type WrittenCells = BTreeMap<String, BTreeMap<String, Vec<String>>>;

/// What is remembered of a graded class, so that the next run can tell whose grade moved and why.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct StoredClass {
    /// Each problem's weight, by its id.
    pub(super) weights: BTreeMap<String, f64>,
    /// Each student's result, by the student's key.
    pub(super) students: BTreeMap<String, StoredStudent>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredStudent {
    pub total: Option<f64>,
    pub changes: Vec<StoredChange>,
    /// The work on each problem, by the problem's id.
    pub work: BTreeMap<String, StoredWork>,
    /// The points on each criterion of the rubric, by its id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub rubric: BTreeMap<String, Option<f64>>,
    /// The student's own deadline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extension: Option<String>,
    /// Why there is no total, if the reason is not among the scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub no_total: Option<String>,
}

/// A late penalty or an adjustment to a total.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredChange {
    /// Either `late` or `adjustment`.
    pub kind: String,
    pub points: f64,
    pub reason: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredWork {
    pub score: Option<f64>,
    /// The teacher's reason, if the score is theirs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overridden: Option<String>,
    /// A hash of the sources. It is empty if there were none.
    pub sources: String,
    pub toolchain: Option<String>,
    /// The time limit in milliseconds, and the memory limit in KiB.
    pub limits: (u64, u64),
    /// The code of each case's verdict, such as `WA`, by the case's name.
    pub cases: BTreeMap<String, String>,
}

impl StoredClass {
    /// Takes from a class what the next run will compare its own grades with. It works on the
    /// current rayon pool.
    pub fn of(class: &Class) -> Self {
        let mut stored = Self::default();
        for problem in &class.problems {
            stored.weights.insert(problem.id.clone(), problem.weight);
        }
        stored.students = (class.students.par_iter())
            .map(|graded| (graded.student.key.clone(), store_student(graded, class)))
            .collect();
        stored
    }
}

fn store_student(graded: &GradedStudent, class: &Class) -> StoredStudent {
    let criteria = class.rubric.iter().zip(&graded.marking.criteria);
    let doubt = graded.marking.doubts.first().map(|doubt| doubt.description());
    StoredStudent {
        rubric: criteria.map(|(criterion, result)| (criterion.id.clone(), result.points)).collect(),
        extension: graded.timing.extension.clone(),
        no_total: graded.no_total.or(doubt).map(str::to_owned),
        total: graded.total,
        changes: graded.changes.iter().map(store_change).collect(),
        work: graded.work.iter().map(|work| (work.row.problem.clone(), store_work(work))).collect(),
    }
}

fn store_change(change: &TotalChange) -> StoredChange {
    let kind = match change.kind {
        TotalChangeKind::Late => "late",
        TotalChangeKind::Adjustment => "adjustment",
    };
    StoredChange { kind: kind.to_owned(), points: change.points, reason: change.reason.clone() }
}

fn store_work(work @ Work { row, sources, .. }: &Work) -> StoredWork {
    let mut hasher = blake3::Hasher::new();
    for source in sources {
        hasher.update(&(source.text.len() as u64).to_le_bytes());
        hasher.update(source.text.as_bytes());
    }
    let hash = if sources.is_empty() { "" } else { &hasher.finalize().to_hex()[..16] };
    let cases = row.cases().iter().map(|case| (case.name.clone(), case.verdict.to_string()));

    StoredWork {
        score: work.score(),
        overridden: work.overridden.as_ref().map(|it| it.reason.clone()),
        sources: hash.to_owned(),
        toolchain: row.toolchain.clone(),
        limits: (row.limits.time.as_millis() as u64, row.limits.memory.as_kib()),
        cases: cases.collect(),
    }
}
