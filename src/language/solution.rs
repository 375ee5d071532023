//! Builds a problem's own solutions. One that cannot be run here has no toolchain, and is skipped.

use super::{Build, BuildError, BuildRequest, Builder};
use crate::model::{Format, PerLanguage, Problem, Recipe, Solution, Verdict};

impl Builder {
    pub fn build_solution(&self, problem: &Problem, solution: &Solution) -> Build<'_> {
        let skipped = |reason: &str| Err(BuildError::NoToolchain(reason.to_owned()));
        if let Some(reason) = &solution.skip {
            return Build { language: None, toolchain: None, program: skipped(reason) };
        }
        let with_entry = |entry: &String| Recipe {
            entry: PerLanguage::same(entry.clone()),
            ..problem.recipe.clone()
        };
        let own = solution.entry.as_ref().map(with_entry);
        let request = BuildRequest::new(
            &solution.submission,
            &problem.id,
            own.as_ref().unwrap_or(&problem.recipe),
        );
        let mut build =
            self.build(BuildRequest { language: solution.language.as_deref(), ..request });
        // A package's authors may have had any language, where a native problem's have ours.
        let label = &solution.label;
        if problem.format != Format::Native
            && !label.required.iter().chain(&label.overall).any(|v| *v == Verdict::CompileError)
        {
            build.program = match build.program {
                Err(BuildError::Unreadable(_)) if build.language.is_none() => {
                    skipped("its language is not one that Tribunal knows; tribunal.toml can add it")
                }
                Err(BuildError::Rejected(log)) if super::looks_like_python_2(&log) => {
                    skipped("it is Python 2")
                }
                built => built,
            };
        }
        build
    }
}

/// Whether error output shows a name that only Python 2 has.
pub fn ran_like_python_2(stderr: &str) -> bool {
    let is_missed =
        |name: &&str| stderr.contains(&format!("NameError: name '{name}' is not defined"));
    ["raw_input", "xrange", "long", "unicode", "reduce", "cmp"].iter().any(is_missed)
}
