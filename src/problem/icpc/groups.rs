//! The tree of an ICPC package's groups, before and after they get their points and scoring rules.
//!
//! `cases.rs` builds the unscored tree. Either `legacy_scoring.rs` or `current_scoring.rs` then
//! turns it into the model's groups.

use super::Settings;
use crate::model::{Combine, Group};

/// What a pass-fail problem is worth.
const FULL_MARKS: f64 = 100.0;
/// The keys with which a group is scored in the format of 2025-09.
pub const CURRENT_SCORING_KEYS: [&str; 3] = ["max_score", "score_aggregation", "require_pass"];

/// A folder under `data/` that has cases in or under it.
pub struct UnscoredGroup {
    pub name: String,
    /// The indices of the cases that lie directly in the folder.
    pub cases: Vec<usize>,
    pub subgroups: Vec<UnscoredGroup>,
    /// The folder's settings, without the keys for programs' arguments, which `cases.rs` has taken.
    pub settings: Settings,
}

/// A group that has its points and its scoring rule.
pub struct ScoredGroup {
    pub group: Group,
    /// Whether the package does not say how high the group's score can be.
    pub is_unbounded: bool,
}

impl ScoredGroup {
    pub fn bounded(group: Group) -> Self {
        Self { group, is_unbounded: false }
    }

    /// Makes a tree without points the root of a pass-fail problem.
    pub fn pass_fail(mut root: Group) -> Self {
        root.points = FULL_MARKS;
        root.package_scoring.get_or_insert_default().combine = Combine::AllOrNothing;
        Self::bounded(root)
    }
}
