//! Reads the solutions of a Polygon package, and turns their tags into labels.
//!
//! A solution's tag, such as `wrong-answer`, names the verdicts that the solution should get. An
//! extra tag replaces that tag on one testset or one group. The solution that is tagged `main` is
//! the problem's reference, which makes missing answers.

use std::collections::BTreeSet;

use super::{Element, Source, TESTSET};
use crate::model::Verdict::{Accepted, MemoryLimit, TimeLimit, WrongAnswer};
use crate::model::{Case, CaseExpectation, Group, Label, Problem, Solution, Submission};
use crate::problem::{Location, Notes, Result};

/// Adds the solutions to `problem`, which must have its cases and groups already.
pub fn add(
    root: Element<'_>,
    location: &Location,
    problem: &mut Problem,
    notes: &mut Notes,
) -> Result<()> {
    let Problem { spec, authoring, .. } = problem;
    for element in root.all("assets/solutions/solution") {
        let source = Source::of(element)?;
        let mut extra_tags: Vec<_> = element.all("extra-tags/extra-tag").collect();
        extra_tags.retain(|extra| extra.attribute("testset").is_none_or(|name| name == TESTSET));
        let testset_tag = extra_tags.iter().find(|extra| extra.attribute("group").is_none());
        let tag = testset_tag.unwrap_or(&element).required_attribute("tag")?;
        let mut solution = tagged_solution(source, tag, location);
        if solution.label.is_accepted() {
            solution.timed_cases.extend(0..spec.cases.len());
        }

        let mut group_labels = Vec::new();
        for extra in extra_tags {
            let Some(name) = extra.attribute("group") else { continue };
            if let Some(label) = label(extra.required_attribute("tag")?)
                && let Some(group) = spec.scoring.root.find(name)
            {
                group_labels.push((group, label));
            } else {
                extra.remark(notes, "this tag or its group is unknown");
            }
        }
        apply_group_labels(&mut solution, group_labels, &spec.cases);

        if element.has("tag", "main") && solution.skip.is_none() {
            authoring.reference.get_or_insert(solution.submission.clone());
        }
        authoring.solutions.push(solution);
    }
    Ok(())
}

/// Makes a solution with the label for `tag`. A solution that cannot be run is marked as skipped.
fn tagged_solution(source: Source, tag: &str, location: &Location) -> Solution {
    let Source { path, language, why_unusable } = source;
    let label = label(tag);
    let skip = if tag == "do-not-run" {
        Some("it is tagged do-not-run".to_owned())
    } else if label.is_none() {
        Some(format!("its tag `{tag}` is unknown"))
    } else {
        why_unusable.map(|cause| format!("it {cause}"))
    };
    let label = label.unwrap_or(Label::anything(tag));
    let name = path.strip_prefix(&location.folder).unwrap_or(&path);
    Solution {
        name: Some(location.printable(&name.to_string_lossy())),
        language,
        skip,
        must_exceed_time: label.required == [TimeLimit],
        may_be_unsupported: true,
        ..Solution::new(Submission::Path(path), label)
    }
}

/// Returns the label for a known tag. Most tags name a verdict that some test must get, and every
/// other test must then get that verdict or pass.
fn label(tag: &str) -> Option<Label> {
    let anything = Label::anything(tag);
    let required = match tag {
        "do-not-run" => return Some(anything),
        "main" | "accepted" => return Some(Label::expecting(tag, Accepted)),
        "time-limit-exceeded-or-accepted" => {
            return Some(Label { permitted: vec![Accepted, TimeLimit], ..anything });
        }
        "wrong-answer" | "presentation-error" => vec![WrongAnswer],
        "time-limit-exceeded" => vec![TimeLimit],
        "memory-limit-exceeded" => vec![MemoryLimit],
        "time-limit-exceeded-or-memory-limit-exceeded" => vec![TimeLimit, MemoryLimit],
        "rejected" | "failed" => {
            anything.permitted.into_iter().filter(|verdict| verdict.is_failure()).collect()
        }
        _ => return None,
    };
    Some(Label { permitted: [&[Accepted], &required[..]].concat(), required, ..anything })
}

/// Makes each group's label replace the solution's own on the cases of that group.
fn apply_group_labels(solution: &mut Solution, group_labels: Vec<(&Group, Label)>, cases: &[Case]) {
    let expectation = |scope, indices: BTreeSet<usize>, permitted, required| CaseExpectation {
        scope,
        cases: indices.iter().map(|&index| cases[index].name.clone()).collect(),
        permitted,
        required,
        scores: Vec::new(),
        message: None,
    };
    let Solution { label: own_label, timed_cases, .. } = solution;
    let own_permitted = own_label.permitted.clone();
    let mut other_cases: BTreeSet<_> = (0..cases.len()).collect();

    for (group, label) in group_labels {
        let parts = group.groups.iter().chain([group]);
        let indices: BTreeSet<_> = parts.flat_map(|part| &part.cases).copied().collect();
        other_cases.retain(|index| !indices.contains(index));
        timed_cases.retain(|index| !indices.contains(index));
        if label.is_accepted() {
            timed_cases.extend(&indices);
        }
        // The solution's label covers every case, so it has to permit every group's verdicts.
        for verdict in &label.permitted {
            if !own_label.permitted.contains(verdict) {
                own_label.permitted.push(*verdict);
            }
        }
        // A group with dependencies may be skipped, and then shows no failure of its own.
        let required = if group.requires.is_empty() { label.required } else { Vec::new() };
        let scope = format!("group {}", group.name);
        own_label.case_expectations.push(expectation(scope, indices, label.permitted, required));
    }
    timed_cases.sort_unstable();

    // If the label was widened, the other cases still have to keep the solution's own tag.
    if own_label.permitted != own_permitted {
        let on_others = expectation(String::new(), other_cases, own_permitted, Vec::new());
        own_label.case_expectations.push(on_others);
    }
}
