//! The package's solutions, with their tags as labels.

use std::collections::BTreeSet;

use super::TESTSET;
use super::descriptor::{Element, Outcome};
use super::programs::Source;
use crate::model::Verdict::{self, Accepted, MemoryLimit, TimeLimit, WrongAnswer};
use crate::model::{CaseExpectation, Group, Label, Problem, Solution, Submission};
use crate::problem::discovery::Site;

pub fn add(root: Element<'_>, site: &Site, problem: &mut Problem) -> Outcome<()> {
    for element in root.all("assets/solutions/solution") {
        let Source { path, language, obstacle } = Source::of(element)?;
        let extras = || element.all("extra-tags/extra-tag");
        let is_ours = |extra: &Element<'_>| extra.get("testset").is_none_or(|name| name == TESTSET);
        let whole = extras().filter(is_ours).find(|extra| extra.get("group").is_none());
        let tag = whole.unwrap_or(element).need("tag")?;
        let label = label(tag);
        let skip = match (tag, &label) {
            ("do-not-run", _) => Some("it is tagged do-not-run".to_owned()),
            (_, None) => Some(format!("its tag `{tag}` is unknown")),
            _ => obstacle.map(|obstacle| format!("it {obstacle}")),
        };
        let label = label.unwrap_or_else(|| Label::anything(tag));
        let inner = path.strip_prefix(&site.folder).unwrap_or(&path);
        let mut solution = Solution {
            name: Some(site.present(&inner.to_string_lossy())),
            language: language.map(String::from),
            skip,
            timed_cases: (0..problem.spec.cases.len()).filter(|_| label.is_accepted()).collect(),
            must_exceed_time: label.required == [TimeLimit],
            may_be_foreign: true,
            ..Solution::new(Submission::Path(path.clone()), label)
        };
        let mut scoped = Vec::new();
        for extra in extras().filter(is_ours) {
            let Some(name) = extra.get("group") else { continue };
            match problem.spec.scoring.root.find(name).zip(self::label(extra.need("tag")?)) {
                Some(pair) => scoped.push(pair),
                None => {
                    problem.authoring.remarks.push(extra.fault("this tag or its group is unknown"))
                }
            }
        }
        narrow(&mut solution, &scoped, problem);
        if element.get("tag") == Some("main") && solution.skip.is_none() {
            problem.authoring.reference.get_or_insert(solution.submission.clone());
        }
        problem.authoring.solutions.push(solution);
    }
    Ok(())
}

/// A tag names what some test must get. Any other test must get the same, or pass.
fn label(tag: &str) -> Option<Label> {
    let failing = |required: Vec<Verdict>| Label {
        permitted: [&[Accepted], &required[..]].concat(),
        required,
        ..Label::anything(tag)
    };
    Some(match tag {
        "main" | "accepted" => Label::expecting(tag, Accepted),
        "wrong-answer" | "presentation-error" => failing(vec![WrongAnswer]),
        "time-limit-exceeded" => failing(vec![TimeLimit]),
        "memory-limit-exceeded" => failing(vec![MemoryLimit]),
        "time-limit-exceeded-or-memory-limit-exceeded" => failing(vec![TimeLimit, MemoryLimit]),
        "time-limit-exceeded-or-accepted" => {
            Label { required: Vec::new(), ..failing(vec![TimeLimit]) }
        }
        "rejected" | "failed" => {
            failing(Label::anything(tag).permitted.into_iter().filter(|v| v.is_failure()).collect())
        }
        "do-not-run" => Label::anything(tag),
        _ => return None,
    })
}

/// On its group, an extra tag takes the place of the solution's own.
fn narrow(solution: &mut Solution, scoped: &[(&Group, Label)], problem: &Problem) {
    let demand = |scope: &str, cases: &BTreeSet<usize>, permitted: &[Verdict]| CaseExpectation {
        scope: scope.to_owned(),
        cases: cases.iter().map(|&case| problem.spec.cases[case].name.clone()).collect(),
        permitted: permitted.to_vec(),
        required: Vec::new(),
        scores: Vec::new(),
        message: None,
    };
    let own = solution.label.permitted.clone();
    let mut others: BTreeSet<_> = (0..problem.spec.cases.len()).collect();
    for (group, label) in scoped {
        let parts = group.groups.iter().chain([*group]);
        let cases: BTreeSet<_> = parts.flat_map(|part| &part.cases).copied().collect();
        others.retain(|case| !cases.contains(case));
        solution.timed_cases.retain(|case| !cases.contains(case));
        solution.timed_cases.extend(cases.iter().filter(|_| label.is_accepted()));
        // A group with dependencies may be skipped, and then shows no failure of its own.
        let required = label.required.iter().filter(|_| group.requires.is_empty());
        solution.label.case_expectations.push(CaseExpectation {
            required: required.copied().collect(),
            ..demand(&format!("group {}", group.name), &cases, &label.permitted)
        });
        for verdict in &label.permitted {
            if !solution.label.permitted.contains(verdict) {
                solution.label.permitted.push(*verdict);
            }
        }
    }
    solution.timed_cases.sort_unstable();
    if solution.label.permitted != own {
        solution.label.case_expectations.push(demand("", &others, &own));
    }
}
