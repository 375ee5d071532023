//! [`PreparedProblem`], the only form of a problem that programs are run on.

use std::collections::BTreeSet;
use std::ops::Deref;

use crate::model::{Case, Group, Limits, Problem};
use crate::sandbox::Sandbox;

/// A problem whose spec is final, and whose files no program can read.
///
/// The only constructor hides the problem's files, so no caller can forget to. Commands get their
/// prepared problems from `judge::prepare_problems`, which first makes missing cases and infers
/// missing limits. The problem's tools are built later, as [`ProblemTools`](super::ProblemTools),
/// because in a cluster only the worker has the toolchains.
#[derive(Clone, Debug)]
pub struct PreparedProblem(Problem);

impl PreparedProblem {
    /// Takes the problem's spec as it stands, and hides its files.
    pub fn new(problem: Problem, sandbox: &Sandbox) -> Self {
        hide_files(&problem, sandbox);
        Self(problem)
    }

    /// Returns this problem under other limits.
    pub fn with_limits(&self, limits: Limits) -> Self {
        let mut problem = self.0.clone();
        problem.spec.run.limits = limits;
        Self(problem)
    }

    /// Returns this problem with `typed` turned on.
    pub fn with_typed_input(&self) -> Self {
        let mut problem = self.0.clone();
        problem.spec.run.typed = true;
        Self(problem)
    }

    /// Returns this problem with only these public cases, which are worth no points.
    pub fn with_samples(&self, mut cases: Vec<Case>) -> Self {
        for case in &mut cases {
            case.group.clear();
        }
        let mut problem = self.0.clone();
        problem.spec.scoring.root = Group { cases: (0..cases.len()).collect(), ..Group::default() };
        problem.spec.cases = cases;
        Self(problem)
    }
}

impl Deref for PreparedProblem {
    type Target = Problem;

    fn deref(&self) -> &Problem {
        &self.0
    }
}

/// Hides a problem's files from every program that `sandbox` runs from now on. That matters where
/// they lie under a folder that programs can see, such as `/opt`.
pub fn hide_files(problem: &Problem, sandbox: &Sandbox) {
    let mut hidden = BTreeSet::from([problem.info.path.as_path()]);
    for file in problem.spec.cases.iter().flat_map(|case| [&case.input, &case.answer]) {
        // A link's target may lie outside the link's folder.
        if file.is_symlink() {
            hidden.insert(file);
        } else if let Some(folder) = file.parent() {
            hidden.insert(folder);
        }
    }
    sandbox.hide(hidden);
}
