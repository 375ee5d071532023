//! `verify --sanitize` builds a problem's programs with sanitizers, and runs them again.
//!
//! A program with undefined behaviour may pass here and fail with another compiler. Only languages with
//! `diagnostic` settings are checked, which are C and C++ unless a course adds more.

use rayon::prelude::*;

use super::solutions::JudgedProblem;
use crate::judge::test_ids;
use crate::language::{BuildError, Builder, Checks, Program, Remark};
use crate::model::{Fault, FaultKind, GeneratorCall, InputSource, Problem, Solution};
use crate::prepare::generator_error_output;
use crate::runner::{CaseRunner, ProblemTools};

/// A generator that makes no declared case is run with this many seeds.
const GENERATOR_SEEDS: u64 = 20;

/// What checking one program gave. The error says why it could not be checked.
type Outcome = Result<Option<String>, String>;

struct Sanitizing<'a> {
    builder: &'a Builder,
    judged: &'a JudgedProblem<'a>,
}

/// Checks the right solutions, the checker and the generators, on the current rayon pool.
pub fn check(builder: &Builder, judged: &JudgedProblem, warnings: &mut Vec<String>) -> Vec<Fault> {
    let sanitizing = Sanitizing { builder, judged };
    let problem = judged.problem;
    let right = judged.as_expected().filter(|(solution, _)| solution.label.is_accepted());
    let solutions = Vec::from_iter(right.map(|(solution, _)| solution));

    let mut outcomes: Vec<_> =
        solutions.par_iter().with_max_len(1).map(|it| sanitizing.solution(it)).collect();
    outcomes.extend(solutions.first().map(|solution| sanitizing.checker(solution)));
    outcomes
        .par_extend(generator_calls(problem).par_iter().map(|calls| sanitizing.generator(calls)));

    let mut faults = Vec::new();
    for outcome in outcomes {
        match outcome {
            Ok(text) => faults.extend(text.map(|text| Fault {
                problem: problem.info.id.clone(),
                kind: FaultKind::Sanitizer,
                text,
            })),
            Err(reason) => warnings
                .push(format!("--sanitize passed over a program of {}: {reason}", problem.info.id)),
        }
    }
    faults
}

/// Returns the calls of each generator that make the problem's cases, or some calls if it makes none.
fn generator_calls(Problem { authoring, .. }: &Problem) -> Vec<Vec<GeneratorCall>> {
    let seeded = |call: &GeneratorCall, seed: u64| {
        let mut call = call.clone();
        call.args.push(seed.to_string());
        call
    };
    let mut calls = authoring.generator_runs.clone();
    for declaration in &authoring.declarations {
        if let InputSource::Program(call) = &declaration.source {
            calls.push(seeded(call, declaration.seed));
        }
    }
    if let Some(call) = &authoring.generator {
        calls.extend((1..=GENERATOR_SEEDS).map(|seed| seeded(call, seed)));
    }
    calls.sort_by(|a, b| a.generator.path.cmp(&b.generator.path));
    calls.chunk_by(|a, b| a.generator == b.generator).map(<[_]>::to_vec).collect()
}

impl Sanitizing<'_> {
    fn solution(&self, solution: &Solution) -> Outcome {
        let problem = self.judged.problem;
        let plain = self.builder.build_solution(problem, solution).program.map_err(reason)?;
        if !plain.can_be_diagnosed() {
            return Ok(None);
        }
        let name = solution.display_name();
        // A problem's own build command takes no flags.
        if !problem.spec.build.command.is_empty() {
            return Err(format!("{name} is built by the problem's own command"));
        }
        let program = self
            .builder
            .build_solution_with(problem, solution, Checks::Sanitizers)
            .program
            .map_err(reason)?;
        let tools = ProblemTools::build(self.builder, problem).map_err(reason)?;
        let runner = CaseRunner::new(&tools, plain).for_sanitized(program);
        if runner.program.suite().is_some() {
            let (_, stderr) = runner.run_tests(&test_ids(problem.spec.cases.iter()));
            return Ok(report_in(&runner.program, &stderr)
                .map(|report| format!("{name}, in its tests: {report}")));
        }
        for case in problem.spec.input_cases() {
            let checked = runner.run_and_check(case).map_err(|error| error.to_string())?;
            if let Some(report) = report_in(&runner.program, &checked.run.stderr) {
                return Ok(Some(format!("{name}, on case {}: {report}", case.name)));
            }
        }
        Ok(None)
    }

    /// Has the checker or the interactor judge a right solution.
    fn checker(&self, solution: &Solution) -> Outcome {
        let problem = self.judged.problem;
        let Some(checker) = &problem.spec.check.checker else { return Ok(None) };
        let tools =
            ProblemTools::build_with(self.builder, problem, Checks::Sanitizers).map_err(reason)?;
        let Some(sanitized) = tools.checker_programs().find(|it| it.can_be_diagnosed()) else {
            return Ok(None);
        };
        let runner = CaseRunner::new(
            &tools,
            self.builder.build_solution(problem, solution).program.map_err(reason)?,
        );
        for case in problem.spec.input_cases() {
            // The start of what a checker prints is its message, whichever way it ends.
            let message = match runner.run_and_check(case) {
                Ok(checked) => checked.check.difference.message,
                Err(error) => error.to_string(),
            };
            if let Some(report) = report_in(sanitized, message.replace(" / ", "\n").as_bytes()) {
                return Ok(Some(format!(
                    "the checker {}, on case {}: {report}",
                    checker.program.path.display(),
                    case.name
                )));
            }
        }
        Ok(None)
    }

    /// `calls` are all of one generator.
    fn generator(&self, calls: &[GeneratorCall]) -> Outcome {
        let tool = &calls[0].generator;
        let program =
            self.builder.build_tool_with(tool, "generator", Checks::Sanitizers).map_err(reason)?;
        if !program.can_be_diagnosed() {
            return Ok(None);
        }
        for call in calls {
            let stderr =
                generator_error_output(&program, call).map_err(|error| error.to_string())?;
            if let Some(report) = report_in(&program, &stderr) {
                return Ok(Some(format!(
                    "the generator {}, with `{}`: {report}",
                    tool.path.display(),
                    call.args.join(" ")
                )));
            }
        }
        Ok(None)
    }
}

fn reason(error: BuildError) -> String {
    error.to_string()
}

/// Returns words such as "heap-buffer-overflow, at line 3 of a.c".
fn report_in(program: &Program, stderr: &[u8]) -> Option<String> {
    let Remark { line, message } = program.sanitizer_report(&program.readable_stderr(stderr))?;
    Some(match line {
        Some(line) => format!("{message}, at line {} of {}", line.number, line.file),
        None => message,
    })
}
