//! Builds a problem's own solutions. One that cannot be run here has no toolchain, and is skipped.

use super::{Build, BuildError, BuildRequest, Builder, looks_like_python_2};
use crate::model::{Problem, Solution};

impl Builder {
    pub fn build_solution(&self, problem: &Problem, solution: &Solution) -> Build<'_> {
        if let Some(reason) = &solution.skip {
            return Build::failed(BuildError::NoToolchain(reason.clone()));
        }
        let build = self.build(BuildRequest {
            language: solution.language.as_deref(),
            entry: solution.entry.as_deref(),
            ..BuildRequest::for_problem(&solution.submission, problem)
        });
        if solution.is_skipped_if_foreign() { build.skipped_if_foreign() } else { build }
    }
}

impl Build<'_> {
    /// Turns a failure that comes from an unknown language, or from Python 2, into a missing toolchain.
    pub fn skipped_if_foreign(self) -> Self {
        let reason = match &self.program {
            Err(BuildError::Unreadable(_)) if self.language.is_none() => {
                "its language is not one that Tribunal knows; tribunal.toml can add it"
            }
            Err(BuildError::Rejected(log)) if looks_like_python_2(log) => "it is Python 2",
            _ => return self,
        };
        Self { program: Err(BuildError::NoToolchain(reason.to_owned())), ..self }
    }
}

/// Whether error output shows a name that only Python 2 has.
pub fn ran_like_python_2(stderr: &str) -> bool {
    let is_missed =
        |name: &&str| stderr.contains(&format!("NameError: name '{name}' is not defined"));
    ["raw_input", "xrange", "long", "unicode", "reduce", "cmp"].iter().any(is_missed)
}
