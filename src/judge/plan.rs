//! Plans the runs that decide a problem's cases.
//!
//! A run is not the same as a case, since one run may give the results of many cases. That happens
//! where a package puts one case into several groups by linking to its files. Those cases must all
//! get the same result, so the program is run only once for them.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use crate::model::{Case, JudgeSpec, SplitSpec};

/// One run of a program.
pub struct PlannedRun {
    /// The indices of the cases that the run decides, in rising order. There is at least one.
    pub cases: Vec<usize>,
}

/// Returns runs that decide every case once, in the order of their first cases.
pub fn plan_runs(spec: &JudgeSpec) -> Vec<PlannedRun> {
    let may_repeat = may_share_inputs(&spec.cases);
    let mut runs = Vec::<PlannedRun>::new();
    let mut run_by_identity = HashMap::new();
    for (index, case) in spec.cases.iter().enumerate() {
        let mut run = runs.len();
        if may_repeat && let Some(identity) = identity(spec, case) {
            run = *run_by_identity.entry(identity).or_insert(run);
        }
        match runs.get_mut(run) {
            Some(earlier) => earlier.cases.push(index),
            None => runs.push(PlannedRun { cases: vec![index] }),
        }
    }
    runs
}

/// Most problems have no links, and this spares them resolving every path.
fn may_share_inputs(cases: &[Case]) -> bool {
    let mut inputs = HashSet::new();
    cases.iter().any(|case| case.input.is_symlink() || !inputs.insert(&case.input))
}

/// Returns a value that is equal for two cases if they have the same settings and the very same
/// files. A missing file, such as an optional answer, is `None`.
fn identity(spec: &JudgeSpec, case: &Case) -> Option<(String, Vec<Option<PathBuf>>)> {
    let split = SplitSpec::of(&spec.case_inputs(case)).ok()?;
    let files = split.files.iter().map(|file| file.path.canonicalize().ok()).collect();
    case.input.exists().then_some((split.settings, files))
}
