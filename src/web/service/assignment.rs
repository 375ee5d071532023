//! Reads the assignments of `tribunal.toml`, so that students can be told their deadlines.
//!
//! The server only shows these rules. `tribunal grade` applies them.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::class::policy::{LateRules, assignment_named_like, choose_assignment};
use crate::config::{AttemptRule, Config};
use crate::model::{Disclosure, ProblemInfo};

pub struct Assignment {
    pub title: String,
    /// The ids of its problems. There is at least one.
    pub problems: Vec<String>,
    /// These are absent while they cannot be read.
    pub late_rules: Option<LateRules>,
    pub attempt_rule: AttemptRule,
    pub disclosure: Option<Disclosure>,
}

/// Returns the assignments in the order of their deadlines. One has the problems that its `weights`
/// name, those anywhere in a folder of its name, and those right in a folder for which `grade` would choose
/// it. A faulty one is only a warning.
pub fn read_assignments<'a>(
    config: &Config,
    problems: impl Iterator<Item = &'a ProblemInfo> + Clone,
    warnings: &mut Vec<String>,
) -> Vec<Arc<Assignment>> {
    let Some(file) = &config.file else { return Vec::new() };
    let mut names_by_folder = HashMap::new();
    let mut named_like = HashMap::new();
    let mut assignments = Vec::new();
    for (name, table) in &config.assignments {
        let mut own = Vec::new();
        for ProblemInfo { id, path, .. } in problems.clone() {
            let folder = path.parent().unwrap_or(path);
            let choose =
                || choose_assignment(config, None, &Path::new(".").join(folder)).ok().flatten();
            let chosen = *names_by_folder.entry(folder).or_insert_with(choose);
            let is_in_own_folder = path.ancestors().any(|folder| {
                let find = || assignment_named_like(config, folder);
                *named_like.entry(folder).or_insert_with(find) == Some(name)
            });
            if is_in_own_folder || chosen == Some(name) || table.weights.contains_key(id.as_str()) {
                own.push(id.clone());
            }
        }
        if own.is_empty() {
            continue;
        }
        // The assignment still limits what students see of hidden cases.
        let late_rules = LateRules::new(table, file).inspect_err(|error| {
            warnings.push(format!("{error}\nUntil this is mended, students see no deadline."));
        });
        assignments.push(Arc::new(Assignment {
            title: table.title.as_ref().unwrap_or(name).clone(),
            problems: own,
            late_rules: late_rules.ok(),
            attempt_rule: table.attempt.unwrap_or(AttemptRule::FOR_SERVER),
            disclosure: table.feedback,
        }));
    }
    assignments.sort_by_key(|assignment| assignment.late_rules.as_ref()?.deadline);
    assignments
}
