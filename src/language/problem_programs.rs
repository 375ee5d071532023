//! Builds the programs that come with a problem: its solutions, and its tools, which are checkers,
//! validators, generators and graders.
//!
//! These build like submissions, but their errors are reported differently. A solution that is to
//! be skipped fails with [`BuildError::NoToolchain`]. A tool never fails with an error that would
//! blame a submission.

use super::scripts::has_scripts;
use super::testlib::supplied_headers;
use super::{Build, BuildError, BuildRequest, Builder, Program, looks_like_python_2};
use crate::model::{BuildSpec, Problem, Solution, Submission, Tool};

/// What a program is built to check as it runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Checks {
    None,
    /// It gets its language's `diagnostic` settings, if there are any.
    Sanitizers,
}

impl Builder {
    /// Builds one of a problem's own solutions.
    pub fn build_solution(&self, problem: &Problem, solution: &Solution) -> Build<'_> {
        self.build_solution_with(problem, solution, Checks::None)
    }

    pub fn build_solution_with(
        &self,
        problem: &Problem,
        solution: &Solution,
        checks: Checks,
    ) -> Build<'_> {
        if let Some(reason) = &solution.skip {
            return Build::failed(BuildError::NoToolchain(reason.clone()));
        }
        let build = self.build(BuildRequest {
            language: solution.language.as_deref(),
            entry: solution.entry.as_deref(),
            is_diagnostic: checks == Checks::Sanitizers,
            ..BuildRequest::for_problem(&solution.submission, problem)
        });
        if solution.is_skipped_if_unsupported() { build.skipped_if_unsupported() } else { build }
    }

    /// Builds a solution so that it shows whether its answers are luck: with sanitizers, and under its
    /// original flags if it builds with those.
    pub fn build_second_opinion(
        &self,
        problem: &Problem,
        solution: &Solution,
    ) -> Result<Program<'_>, BuildError> {
        let build =
            |problem| self.build_solution_with(problem, solution, Checks::Sanitizers).program;
        let Some(flags) = &problem.authoring.original_flags else { return build(problem) };
        let mut original = problem.clone();
        original.spec.build.flags = flags.clone();
        match build(&original) {
            Err(BuildError::Rejected(_)) => build(problem),
            result => result,
        }
    }

    /// Builds one of a problem's tools. `role` names it in errors, as in `checker`.
    pub fn build_tool(&self, tool: &Tool, role: &str) -> Result<Program<'_>, BuildError> {
        self.build_tool_with(tool, role, Checks::None)
    }

    pub fn build_tool_with(
        &self,
        tool: &Tool,
        role: &str,
        checks: Checks,
    ) -> Result<Program<'_>, BuildError> {
        self.try_tool(tool, checks).map_err(|error| error.of_tool(tool, role))
    }

    /// Builds a tool that the problem can do without. The error still tells a fault of the source from one
    /// of the machine.
    pub fn try_tool(&self, tool: &Tool, checks: Checks) -> Result<Program<'_>, BuildError> {
        let mut spec = BuildSpec::default();
        spec.files.all = supplied_headers(tool);
        let submission = Submission::Path(tool.path.clone());
        let problem_id = "";
        let mut request = BuildRequest::new(&submission, problem_id, &spec);
        request.language = tool.language.as_deref();
        request.is_diagnostic = checks == Checks::Sanitizers;

        if has_scripts(&tool.path) {
            self.build_with_scripts(&tool.path, request)
        } else if checks == Checks::None
            && let Some(program) = self.build_with_testlib(tool)
        {
            program
        } else {
            self.build(request).program
        }
    }
}

impl BuildError {
    /// Names the tool in the message, and blames the problem unless a toolchain is missing.
    pub fn of_tool(self, tool: &Tool, role: &str) -> Self {
        let summary = format!("the {role} {} cannot be built", tool.path.display());
        match self {
            Self::NoToolchain(cause) => Self::NoToolchain(format!("{summary}: {cause}")),
            error => Self::Internal(format!("{summary}\n{error}")),
        }
    }
}

impl Build<'_> {
    /// Turns the failure of a source in an unknown language, or in Python 2, into a missing
    /// toolchain, so that the solution is skipped.
    pub fn skipped_if_unsupported(self) -> Self {
        let reason = match &self.program {
            Err(BuildError::Unreadable(_)) if self.language.is_none() => {
                "its language is not one that Tribunal knows; tribunal.toml can add it"
            }
            Err(BuildError::Rejected(log)) if looks_like_python_2(log) => "it is Python 2",
            _ => return self,
        };
        Self { program: Err(BuildError::NoToolchain(reason.into())), ..self }
    }
}
