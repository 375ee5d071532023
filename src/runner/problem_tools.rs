//! A problem's means of checking and scoring, built once on this machine for all submissions.

use std::io::{self, Write};

use super::case_files::open_answer;
use super::checker::CheckerProgram;
use super::{CaseInput, CheckResult, PreparedProblem, RunError, file_error, grader};
use crate::check::Comparer;
use crate::check::protocol::FeedbackFiles;
use crate::check::values::ValueComparer;
use crate::language::{BuildError, Builder, Checks, Program};
use crate::model::{Case, JudgeSpec, Verdict};
use crate::sandbox::Spool;

/// The comparison, the checker and the grader of one problem, ready to be used.
pub struct ProblemTools<'a> {
    pub spec: &'a JudgeSpec,
    comparer: Comparer,
    /// This replaces `comparer` in a function-style problem.
    value_comparer: Option<ValueComparer>,
    /// The program that talks with the running submission.
    pub(super) interactor: Option<CheckerProgram<'a>>,
    /// The program that checks an output. In an interactive problem, that output is the result file
    /// which the interactor wrote.
    pub(super) checker: Option<CheckerProgram<'a>>,
    grader: Option<Program<'a>>,
}

impl<'a> ProblemTools<'a> {
    pub fn build(builder: &'a Builder, problem: &'a PreparedProblem) -> Result<Self, BuildError> {
        Self::build_with(builder, problem, Checks::None)
    }

    /// Does what [`Self::build`] does, with these checks in the checker and the interactor.
    pub fn build_with(
        builder: &'a Builder,
        problem: &'a PreparedProblem,
        checks: Checks,
    ) -> Result<Self, BuildError> {
        check_allowances(builder, problem)?;
        let spec = &problem.spec;
        let comparison = &spec.check.comparison;
        let function = spec.build.function.as_ref();
        let mut tools = Self {
            spec,
            comparer: Comparer::new(comparison)
                .map_err(|error| BuildError::Internal(error.to_string()))?,
            value_comparer: function.map(|function| ValueComparer::new(function, comparison)),
            interactor: None,
            checker: None,
            grader: None,
        };
        if let Some(grader) = &spec.scoring.grader {
            tools.grader = Some(builder.build_tool(grader, "grader")?);
        }
        if let Some(settings) = &spec.check.checker {
            let build = |tool| CheckerProgram::build(builder, spec, settings, tool, checks);
            if settings.interactive {
                tools.interactor = Some(build(&settings.program)?);
                tools.checker = settings.result_checker.as_ref().map(build).transpose()?;
            } else {
                tools.checker = Some(build(&settings.program)?);
            }
        }
        Ok(tools)
    }

    /// Yields the [`Program::identity`] of each checker or interactor. The grader is left out, since
    /// no case's result depends on it.
    pub fn identities(&self) -> impl Iterator<Item = Option<String>> {
        self.checker_programs().map(Program::identity)
    }

    /// Yields the interactor and the checker, where the problem has them.
    pub fn checker_programs(&self) -> impl Iterator<Item = &Program<'a>> {
        self.interactor.iter().chain(&self.checker).map(|checker| &checker.program)
    }

    /// Checks an output that is held in memory. `author` is the program that it is said to come from.
    pub fn check_bytes(
        &self,
        case: &Case,
        output: &[u8],
        author: Option<&Program>,
    ) -> Result<CheckResult, RunError> {
        let mut spool = Spool::default();
        spool.write_all(output).map_err(file_error(&case.input))?;
        let mut input = CaseInput::of(self.spec, case)?;
        input.submission = author;
        self.check(&input, &spool, &mut FeedbackFiles::new())
    }

    /// Checks an output with the checker program, or else by comparing it with the answer.
    pub fn check(
        &self,
        input: &CaseInput<'_>,
        output: &Spool,
        feedback: &mut FeedbackFiles,
    ) -> Result<CheckResult, RunError> {
        if let Some(checker) = &self.checker {
            return checker.check(input, output, feedback);
        }
        let case = input.case;
        let answer = open_answer(self.spec, case)?;
        let compared = if let Some(value_comparer) = &self.value_comparer {
            value_comparer.compare(answer, output.reader())
        } else if let Some(comparison) = &case.comparison {
            let comparer = Comparer::new(comparison).map_err(io::Error::other);
            comparer.and_then(|comparer| comparer.compare(answer, output.reader()))
        } else {
            self.comparer.compare(answer, output.reader())
        };
        Ok(match compared.map_err(file_error(&case.answer))? {
            Some(difference) => CheckResult { difference, ..CheckResult::default() },
            None => CheckResult { accepted: true, fraction: 1.0, ..CheckResult::default() },
        })
    }

    /// Runs the problem's grader, which combines the `results` of a group's members into one
    /// verdict and score.
    pub fn grade(
        &self,
        arguments: &[String],
        results: &[(Verdict, f64)],
    ) -> Result<(Verdict, f64), String> {
        let (Some(program), Some(tool)) = (&self.grader, &self.spec.scoring.grader) else {
            return Err("a group asks for a grader, but the problem has none".to_owned());
        };
        grader::grade(program, arguments, results)
            .map_err(|cause| format!("the grader {} {cause}", tool.path.display()))
    }
}

/// Fails if an allowance (extra time or memory for a language) names no language. A misspelt id
/// would otherwise silently give that language too little time.
fn check_allowances(builder: &Builder, problem: &PreparedProblem) -> Result<(), BuildError> {
    for id in problem.spec.run.allowances.keys() {
        if builder.catalog.all().iter().all(|language| language.id != *id) {
            return Err(BuildError::Internal(format!(
                "[allowances.{id}] in {} names no language; `tribunal doctor` lists them",
                problem.info.path.display()
            )));
        }
    }
    Ok(())
}
