//! Builds every program of a recipe, side by side.

use rayon::prelude::*;

use crate::language::{BuildError, Builder, Checks, Program};
use crate::model::{CaseRecipe, GivenSource, Solution, Tool};
use crate::prepare::chooser::Chooser;
use crate::prepare::error::PrepareError;
use crate::runner::validation::Validators;
use crate::runner::{PreparedProblem, ProblemTools};

pub struct Programs<'a> {
    pub vetting_programs: VettingPrograms<'a>,
    /// The generators, and the programs that print one input. One that cannot be built is left out.
    pub generators: Vec<(&'a Tool, Program<'a>)>,
    pub chooser: Option<Chooser<'a>>,
}

/// The programs that decide whether an input is sound.
pub struct VettingPrograms<'a> {
    pub validators: Validators<'a>,
    pub tools: ProblemTools<'a>,
    /// The right solutions that can be built. There is at least one.
    pub solutions: Vec<RightSolution<'a>>,
}

pub struct RightSolution<'a> {
    pub name: String,
    pub program: Program<'a>,
    builder: &'a Builder,
    problem: &'a PreparedProblem,
    solution: &'a Solution,
}

impl<'a> RightSolution<'a> {
    /// Returns its build with sanitizers, unless its language has none.
    pub fn sanitized(&self) -> Option<Result<Program<'a>, BuildError>> {
        self.program
            .can_be_diagnosed()
            .then(|| self.builder.build_second_opinion(self.problem, self.solution))
    }
}

impl<'a> Programs<'a> {
    pub fn build(
        builder: &'a Builder,
        problem: &'a PreparedProblem,
        recipe: &'a CaseRecipe,
    ) -> Result<Self, PrepareError> {
        let ((solutions, generators), ((validators, tools), chooser)) = rayon::join(
            || rayon::join(|| solutions(builder, problem, recipe), || generators(builder, recipe)),
            || {
                let validators = || Validators::build(builder, problem);
                let tools = || ProblemTools::build(builder, problem);
                rayon::join(
                    || rayon::join(validators, tools),
                    || Chooser::build(builder, &problem.authoring),
                )
            },
        );
        let validators = validators?;
        if let Some((_, reason)) = validators.absent.first() {
            return Err(BuildError::NoToolchain(reason.clone()).into());
        }
        let vetting_programs = VettingPrograms { validators, tools: tools?, solutions: solutions? };
        Ok(Self { vetting_programs, generators: generators?, chooser: chooser? })
    }
}

fn solutions<'a>(
    builder: &'a Builder,
    problem: &'a PreparedProblem,
    recipe: &'a CaseRecipe,
) -> Result<Vec<RightSolution<'a>>, PrepareError> {
    let build = |solution| builder.build_solution(problem, solution).program;
    let builds: Vec<_> = recipe.solutions.par_iter().with_max_len(1).map(build).collect();
    let mut built = Vec::new();
    let mut first_error = None;
    for (solution, build) in recipe.solutions.iter().zip(builds) {
        let name = solution.display_name();
        match build {
            Ok(program) => built.push(RightSolution { name, program, builder, problem, solution }),
            // The machine is at fault, so what is made without this solution must not be cached.
            Err(error @ BuildError::Internal(_)) => {
                return Err(PrepareError::Solution(name, error));
            }
            Err(error) => _ = first_error.get_or_insert(PrepareError::Solution(name, error)),
        }
    }
    if built.is_empty() { Err(first_error.unwrap_or(PrepareError::NoSolution)) } else { Ok(built) }
}

/// Fails if there are generators and none can be built, or if the machine is at fault.
fn generators<'a>(
    builder: &'a Builder,
    recipe: &'a CaseRecipe,
) -> Result<Vec<(&'a Tool, Program<'a>)>, BuildError> {
    let mut tools = Vec::from_iter(&recipe.generators);
    for given in &recipe.given {
        if let GivenSource::Program(tool) = &given.source {
            tools.push(tool);
        }
    }
    let build = |tool: &&Tool| builder.try_tool(tool, Checks::None);
    let builds: Vec<_> = tools.par_iter().with_max_len(1).map(build).collect();
    let has_generator = builds[..recipe.generators.len()].iter().any(Result::is_ok);
    let lacks_generator = !recipe.generators.is_empty() && !has_generator;

    let mut built = Vec::new();
    for (tool, build) in tools.into_iter().zip(builds) {
        match build {
            Ok(program) => built.push((tool, program)),
            Err(error) if lacks_generator || matches!(error, BuildError::Internal(_)) => {
                return Err(error.of_tool(tool, "generator"));
            }
            Err(_) => {}
        }
    }
    Ok(built)
}
