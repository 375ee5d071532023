//! A problem as it was loaded, whatever its format.
//!
//! A loaded problem may still lack generated cases, its time limit or its highest score. Judging
//! takes a `PreparedProblem`, in which all of those are settled.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::{
    Case, CaseOrigin, CaseRecipe, Declaration, Disclosure, Example, GeneratorCall, JudgeSpec,
    Label, PerLanguage, ProblemFormat, Solution, Submission, SuppliedFile, TestRules,
    TimeLimitRules, Tool, ToolTest, Validator, ValidatorKind, Verdict,
};
use crate::shape::Shape;

const USUAL_TIME_MARGIN: f64 = 1.5;

/// A problem, in three parts by who uses them.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub info: ProblemInfo,
    pub spec: JudgeSpec,
    pub authoring: Authoring,
}

/// A problem's names, and the texts and files that are shown to people.
#[derive(Clone, Debug, Default)]
pub struct ProblemInfo {
    pub id: String,
    /// The folder or archive, as the user named it.
    pub path: PathBuf,
    pub format: ProblemFormat,
    pub title: String,
    /// Where the problem comes from, such as a contest.
    pub source: Option<String>,
    /// The web address of the original statement.
    pub link: Option<String>,
    /// How hard the original judge rates the problem, such as `Gold IV` or `level 2`.
    pub difficulty: Option<String>,
    /// This is set if the cases are not the original judge's.
    pub case_origin: Option<CaseOrigin>,
    pub tags: Vec<String>,
    /// Other names, or patterns with `*`, by which students' files are matched to the problem.
    pub aliases: Vec<String>,
    pub statements: Vec<Statement>,
    /// The line of a statement's file after which the statement begins, if other text comes first.
    pub statement_heading: Option<&'static str>,
    /// The name of the problem's README, if it has one and no statement.
    pub unpublished_readme: Option<String>,
    /// What statements show in place of the sample cases.
    pub examples: Option<Vec<Example>>,
    /// Files that anyone who may see the problem may download.
    pub handouts: Vec<SuppliedFile>,
    /// The source that the browser's editor starts with.
    pub templates: PerLanguage<Option<PathBuf>>,
    /// The most that students may see of hidden cases, if the problem sets that.
    pub disclosure: Option<Disclosure>,
    /// Oddities that do not stop judging. Each is a sentence that names its file.
    pub warnings: Vec<String>,
}

/// What a problem's setter uses to make its cases and limits, and to test it.
#[derive(Clone, Debug, Default)]
pub struct Authoring {
    /// The package format's rules for the time limit.
    pub time_limit_rules: Option<TimeLimitRules>,
    /// Whether the time limit was inferred from measurements, and so may differ another time.
    pub has_inferred_time_limit: bool,
    /// Whether the highest score is still to be taken from the best accepted solution.
    pub infers_max_score: bool,
    /// The rules for a suite whose tests are still to be listed. Until then the problem has no cases.
    pub pending_tests: Option<TestRules>,
    /// How to make a bank problem's cases. Until that is done, the problem has only its samples.
    pub pending_cases: Option<Box<CaseRecipe>>,
    /// Whether the labels of the solutions state the scores that the setter expects. If they do not,
    /// a right solution should get full marks.
    pub labels_state_scores: bool,
    /// Whether the problem cannot be judged without its solutions, since they make its answers.
    pub judging_needs_solutions: bool,
    /// Whether a lower score is the better one.
    pub minimises: bool,
    /// The description of a valid input, in the notation of the module `shape`.
    pub shape: Option<Shape>,
    /// The shape narrowed by a group's own bounds, for each group that has any.
    pub group_shapes: BTreeMap<String, Shape>,
    /// A program that prints an input, given a seed as its last argument.
    pub generator: Option<GeneratorCall>,
    /// More such programs, which a bank's problem may have.
    pub further_generators: Vec<GeneratorCall>,
    /// The runs of a package's generators that have made its inputs.
    pub generator_runs: Vec<GeneratorCall>,
    /// The cases that problem.toml describes in place of shipping their files.
    pub declarations: Vec<Declaration>,
    pub validators: Vec<Validator>,
    /// The arguments with which the validators check an input that is in no group yet.
    pub validator_args: Vec<String>,
    /// The further arguments for the inputs of each group that has any.
    pub group_validator_args: BTreeMap<String, Vec<String>>,
    pub tool_tests: Vec<ToolTest>,
    /// The solution that the setter names as the source of answers.
    pub reference: Option<Submission>,
    pub solutions: Vec<Solution>,
    /// The flags under which the solutions were most likely accepted, if those are not the problem's.
    pub original_flags: Option<PerLanguage<Vec<String>>>,
    /// Warnings that matter only to the setter. Only `verify` shows them.
    pub remarks: Vec<String>,
    /// Mistakes that matter only to the setter, for which `verify` fails.
    pub mistakes: Vec<String>,
}

/// A file that holds a problem's statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// The language tag in the file's name, such as `ko`. The default statement has none.
    pub language: Option<String>,
    pub path: PathBuf,
}

/// The reason why a problem cannot be judged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ProblemError {
    pub problem: String,
    pub path: PathBuf,
    /// Names the file, the cause and the remedy. It is plain text without a leading `error:`, and
    /// may have several lines.
    pub message: String,
    /// This is set for a problem that is not broken, but lacks what a true verdict needs. It is the
    /// reason, which names no file, so anyone may read it.
    pub why_not_offered: Option<&'static str>,
}

impl Problem {
    /// Returns the time limit, unless that is still to be inferred.
    pub fn known_time_limit(&self) -> Option<Duration> {
        self.authoring.time_limit_step().is_none().then_some(self.spec.run.limits.time)
    }

    /// Returns the highest score, unless that is known only once the problem is prepared.
    pub fn known_max_score(&self) -> Option<f64> {
        let is_open = self.authoring.infers_max_score || self.authoring.pending_tests.is_some();
        (!is_open).then(|| self.spec.max_score())
    }

    /// Yields each declaration with the index of its case.
    pub fn declared(&self) -> impl Iterator<Item = (&Declaration, usize)> {
        self.authoring.declarations.iter().filter_map(|declaration| {
            let index = self.spec.cases.iter().position(|case| case.name == declaration.case)?;
            Some((declaration, index))
        })
    }

    /// Makes an error about this problem.
    pub fn error(&self, message: String) -> ProblemError {
        ProblemError {
            problem: self.info.id.clone(),
            path: self.info.path.clone(),
            message,
            why_not_offered: None,
        }
    }
}

impl Authoring {
    /// If the time limit is still to be inferred, returns the step that it will be a multiple of.
    pub fn time_limit_step(&self) -> Option<Duration> {
        self.time_limit_rules?.step
    }

    /// Returns how many times the time limit a solution must take, if it is meant to be too slow.
    pub fn time_margin(&self) -> f64 {
        self.time_limit_rules.map_or(USUAL_TIME_MARGIN, |rules| rules.margin)
    }

    /// Returns the shape of a group's inputs: the group's own, or else the problem's.
    pub fn shape_of(&self, group: &str) -> Option<&Shape> {
        self.group_shapes.get(group).or(self.shape.as_ref())
    }

    /// Returns a case whose only settings are the validators' arguments for a new input of a group.
    pub fn validator_case(&self, group: &str) -> Case {
        let own = self.group_validator_args.get(group).into_iter().flatten();
        let mut case = Case::default();
        case.validator_args.all = self.validator_args.iter().chain(own).cloned().collect();
        case
    }

    /// Whether new inputs can be made for the problem.
    pub fn makes_inputs(&self) -> bool {
        self.shape.is_some()
            || self.generator.is_some()
            || !self.declarations.is_empty()
            || self.generating_validator().is_some()
    }

    /// Returns the validator from which inputs can be made in place of a shape. It must use testlib.
    pub fn generating_validator(&self) -> Option<&Tool> {
        let uses_testlib = |validator: &&Validator| {
            validator.kind == ValidatorKind::Testlib && validator.tool.testlib().is_some()
        };
        let validator = self.validators.iter().find(uses_testlib)?;
        self.shape.is_none().then_some(&validator.tool)
    }

    /// Returns the solutions that answers may come from: the reference, or else all that are labelled as
    /// right and can be run.
    pub fn answering_solutions(&self) -> Vec<Solution> {
        if self.reference.is_some() {
            return Vec::from_iter(self.model_solution());
        }
        let is_usable =
            |solution: &&Solution| solution.label.is_accepted() && solution.skip.is_none();
        self.solutions.iter().filter(is_usable).cloned().collect()
    }

    /// Returns the solution that answers come from: the reference, or else the first solution that
    /// is labelled as right and can be run.
    pub fn model_solution(&self) -> Option<Solution> {
        let mut solutions = self.solutions.iter();
        let Some(reference) = &self.reference else {
            return solutions
                .find(|solution| solution.label.is_accepted() && solution.skip.is_none())
                .cloned();
        };
        let listed = solutions.find(|solution| solution.submission == *reference).cloned();
        let label = Label::expecting("reference", Verdict::Accepted);
        Some(listed.unwrap_or_else(|| Solution::new(reference.clone(), label)))
    }
}
