//! Plans the runs that decide a problem's cases.
//!
//! A run is not the same as a case, since one run may give the results of many cases. That happens
//! where a package puts one case into several groups by linking to its files. Those cases must all
//! get the same result, so the program is run only once for them. All unit tests are one run too.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use crate::model::{Case, CaseKind, JudgeSpec, SplitSpec};

/// One run of a program.
pub struct PlannedRun {
    /// The indices of the cases that the run decides, in rising order. There is at least one.
    pub cases: Vec<usize>,
}

/// Returns runs that decide every case once, in the order of their first cases.
pub fn plan_runs(spec: &JudgeSpec) -> Vec<PlannedRun> {
    let may_repeat = may_share_inputs(&spec.cases);
    let mut runs = Vec::<PlannedRun>::new();
    let mut run_of_tests = None;
    let mut run_by_identity = HashMap::new();
    for (index, case) in spec.cases.iter().enumerate() {
        // The case gets a new run, unless an equal case already has one.
        let mut run_index = runs.len();
        if matches!(case.kind, CaseKind::Test(_)) {
            run_index = *run_of_tests.get_or_insert(run_index);
        } else if may_repeat && let Some(identity) = identity(spec, case) {
            run_index = *run_by_identity.entry(identity).or_insert(run_index);
        }
        match runs.get_mut(run_index) {
            Some(earlier) => earlier.cases.push(index),
            None => runs.push(PlannedRun { cases: vec![index] }),
        }
    }
    runs
}

/// Whether any input is a link or is named twice. Most problems have neither, and then no path
/// needs to be resolved.
fn may_share_inputs(cases: &[Case]) -> bool {
    let distinct: HashSet<_> = cases.iter().map(|case| &case.input).collect();
    distinct.len() < cases.len() || cases.iter().any(|case| case.input.is_symlink())
}

/// Returns a value that is equal for two cases if they have the same settings and the very same
/// files. A missing file, such as an optional answer, is `None` in the list. A case whose input is
/// missing has no identity.
fn identity(spec: &JudgeSpec, case: &Case) -> Option<(String, Vec<Option<PathBuf>>)> {
    let split = SplitSpec::of(&spec.case_inputs(case)).ok()?;
    let files = split.files.iter().map(|file| file.path.canonicalize().ok()).collect();
    case.input.exists().then_some((split.settings, files))
}
