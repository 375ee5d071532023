//! Reads an assignment's table in tribunal.toml into a `Policy`.
//!
//! Every setting that does not depend on who handed in what is checked here, and an error points at
//! its line. The settings that name students or need submission times are checked in `checks.rs`,
//! once the class's files have been read.

use std::path::{Path, PathBuf};

use super::choice::{choose_assignment, folder_name};
use super::error::PolicyError;
use super::lateness::LateRules;
use super::rubric::read_rubric;
use crate::class::sheets::quoted_list;
use crate::config::{AdjustmentTable, AssignmentTable, AttemptRule, Config};
use crate::model::{AssignedProblem, Criterion, Disclosure, Problem};
use crate::text::{Diagnostic, TomlFile, suggest};

/// The largest weight or adjustment.
const MAX_POINTS: f64 = 1e9;

/// The rules by which one assignment is graded.
pub struct Policy {
    /// The name of the assignment's table in tribunal.toml. Without a table, the defaults apply.
    pub name: Option<String>,
    pub title: String,
    /// The weight and title of each problem that could be loaded, in order.
    pub problems: Vec<AssignedProblem>,
    pub rubric: Vec<Criterion>,
    /// The assignment's limit on what students see of hidden cases. Its key in tribunal.toml is
    /// `feedback`.
    pub disclosure: Option<Disclosure>,
    /// The code that the class was given, which does not count towards similarity.
    pub starter_paths: Vec<PathBuf>,
    /// The name of the gradebook's column for this assignment.
    pub gradebook_column: Option<String>,
    /// The grade that full marks earn in that column, if the teacher has stated it.
    pub out_of: Option<f64>,
    pub allows_above_maximum: bool,
    pub attempt_rule: AttemptRule,
    /// Whether that rule is the teacher's, and not the default.
    is_attempt_rule_stated: bool,
    /// Whether each attempt adds one submission to the attempt before it; see `class::served`.
    pub(super) is_for_server: bool,
    pub late_rules: LateRules,
    pub(super) adjustments: Vec<AdjustmentTable>,
    /// Whether any problem could not be loaded, which makes every total unknown.
    pub has_broken_problem: bool,
    /// The text of tribunal.toml, for errors to quote.
    pub(super) file: TomlFile,
}

impl Policy {
    /// Reads the assignment called `name`, or else the assignment that `choice` picks for
    /// `problems_path`. `broken_ids` names the problems that could not be loaded.
    pub fn new(
        config: &Config,
        name: Option<&str>,
        problems_path: &Path,
        problems: &[Problem],
        broken_ids: &[&str],
    ) -> Result<Self, PolicyError> {
        let name = choose_assignment(config, name, problems_path)?;
        let table = match name {
            Some(name) => &config.assignments[name],
            None => &AssignmentTable::default(),
        };
        let file = config.file.clone().unwrap_or(TomlFile::new("", ""));

        check_adjustments(table, &file)?;
        if let Some(points) = &table.out_of
            && !(0.01..=MAX_POINTS).contains(points.get_ref())
        {
            return Err(file
                .error(points.span(), "this is out of range", "write the column's points")
                .into());
        }
        let mut problem_ids: Vec<_> = problems.iter().map(|problem| &*problem.info.id).collect();
        problem_ids.extend(broken_ids);
        check_weights(table, &problem_ids, &file)?;
        let mut rubric = read_rubric(table, &problem_ids, &file)?;
        // A broken problem has no work to mark, and leaves no total anyway.
        rubric.retain(|criterion| criterion.problem.is_none_or(|index| index < problems.len()));

        Ok(Self {
            name: name.cloned(),
            title: table.title.as_ref().or(name).cloned().unwrap_or(folder_name(problems_path)),
            problems: problems.iter().map(|problem| assigned_problem(problem, table)).collect(),
            rubric,
            disclosure: table.feedback,
            starter_paths: starter_paths(table, config, &file)?,
            gradebook_column: table.column.clone(),
            out_of: table.out_of.as_ref().map(|points| *points.get_ref()),
            allows_above_maximum: table.above_maximum,
            attempt_rule: table.attempt.unwrap_or_default(),
            is_attempt_rule_stated: table.attempt.is_some(),
            is_for_server: false,
            late_rules: LateRules::new(table, &file)?,
            adjustments: table.adjustments.clone(),
            has_broken_problem: !broken_ids.is_empty(),
            file,
        })
    }

    pub fn apply_to_server_data(&mut self) {
        self.is_for_server = true;
        if !self.is_attempt_rule_stated {
            self.attempt_rule = AttemptRule::FOR_SERVER;
        }
    }

    /// Returns the total that full marks on every problem and criterion earn.
    pub fn max_total(&self) -> f64 {
        self.max_judged() + self.rubric.iter().map(|criterion| criterion.points).sum::<f64>()
    }

    /// Returns the part of that which needs no marking by hand.
    pub fn max_judged(&self) -> f64 {
        self.problems.iter().map(|problem| problem.weight).sum()
    }
}

fn check_adjustments(table: &AssignmentTable, file: &TomlFile) -> Result<(), Diagnostic> {
    for AdjustmentTable { points, reason, .. } in &table.adjustments {
        if !(-MAX_POINTS..=MAX_POINTS).contains(points.get_ref()) {
            let hint = "write the points to add, such as 5 or -2.5";
            return Err(file.error(points.span(), "this is out of range", hint));
        }
        if reason.get_ref().trim().is_empty() {
            let hint = "say why; the student reads it";
            return Err(file.error(reason.span(), "an adjustment needs a reason", hint));
        }
    }
    Ok(())
}

fn check_weights(
    table: &AssignmentTable,
    problem_ids: &[&str],
    file: &TomlFile,
) -> Result<(), Diagnostic> {
    for (key, weight) in &table.weights {
        let id = key.get_ref().as_str();
        if !problem_ids.contains(&id) {
            let hint = match suggest(id, problem_ids.iter().copied()) {
                Some(suggestion) => format!("did you mean `{suggestion}`?"),
                None => format!("the problems are {}", quoted_list(problem_ids)),
            };
            return Err(file.error(key.span(), format!("unknown problem `{id}`"), hint));
        }
        if !(0.0..=MAX_POINTS).contains(weight.get_ref()) {
            let hint = "write the problem's points, 0 or more";
            return Err(file.error(weight.span(), "this weight is out of range", hint));
        }
    }
    Ok(())
}

/// Returns a problem's part in the assignment. By default it weighs its own maximum score.
fn assigned_problem(
    Problem { info, spec, .. }: &Problem,
    table: &AssignmentTable,
) -> AssignedProblem {
    let weight = table.weights.get(info.id.as_str());
    AssignedProblem {
        id: info.id.clone(),
        title: info.title.clone(),
        weight: weight.map_or(spec.max_score(), |weight| *weight.get_ref()),
        disclosure: info.disclosure,
    }
}

/// Resolves the paths of the starter code, which are relative to tribunal.toml and must exist.
fn starter_paths(
    table: &AssignmentTable,
    config: &Config,
    file: &TomlFile,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let folder = config.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let mut paths = Vec::new();
    for relative in &table.starter {
        let path = folder.join(relative.get_ref());
        if !path.exists() {
            let hint = "paths start at this file's folder";
            return Err(file.error(relative.span(), "this starter code does not exist", hint));
        }
        paths.push(path);
    }
    Ok(paths)
}
