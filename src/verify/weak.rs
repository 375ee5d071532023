//! Finds what makes a problem's cases weaker than they look: bounds that none reaches, inputs that
//! repeat, and declared cases that could change unseen.

use std::collections::HashMap;

use super::inputs::{list, name_of, read};
use crate::cache::Key;
use crate::digest::Digester;
use crate::model::{Case, Problem};
use crate::shape::Shape;
use crate::text::{open_case, shell_word};

pub fn warnings(problem: &Problem) -> Vec<String> {
    let path = problem.info.path.to_string_lossy();
    let unpinned = problem.authoring.declarations.iter().filter(|declared| declared.pin.is_none());
    let findings = [
        (
            "bounds that no case reaches; add cases, or tighten the bounds".into(),
            unreached(problem),
        ),
        ("cases with the same input; change or remove one of each pair".into(), repeats(problem)),
        (
            format!("declared cases without a pin; run `tribunal generate {}`", shell_word(&path)),
            unpinned.map(|declared| declared.case.clone()).collect(),
        ),
    ];
    let found = findings.into_iter().filter(|(_, lines): &(String, Vec<_>)| !lines.is_empty());
    found.map(|(what, lines)| format!("{path} has {what}:{}", list(&lines))).collect()
}

/// The problem's own, then those of each group with bounds that are not among them.
fn unreached(problem: &Problem) -> Vec<String> {
    let among = |shape: &Shape, group: Option<&String>| {
        let cases =
            problem.spec.cases.iter().filter(|case| group.is_none_or(|name| case.group == *name));
        shape.unreached_bounds(&mut cases.filter_map(|case| read(problem, case).ok()))
    };
    let Some(shape) = &problem.authoring.shape else { return Vec::new() };
    let overall = among(shape, None);
    let in_groups = problem.authoring.group_shapes.iter().flat_map(|(name, shape)| {
        let own = among(shape, Some(name)).into_iter().filter(|line| !overall.contains(line));
        own.map(move |line| format!("{line} in group {name}"))
    });
    overall.iter().cloned().chain(in_groups).collect()
}

fn repeats(problem: &Problem) -> Vec<String> {
    let key = |case: &Case| {
        let mut key = Key::of("repeated input");
        // Hidden cases may repeat a sample, so that it earns points.
        let settings = (case.sample, &case.args, &case.comparison, &case.checker_args);
        let input = open_case(&case.input, problem.spec.check.comparison.reads_raw()).ok()?;
        let input = blake3::Hasher::new().update_reader(input).ok()?.finalize();
        key.part(input.as_bytes()).part(format!("{settings:?}"));
        key.part(Digester::default().of(&case.files).ok()?.as_bytes());
        // An interactor may take its part from the answer file.
        if problem.spec.is_interactive() && case.answer.exists() {
            key.file(&case.answer).ok()?;
        }
        Some(key.finish())
    };
    let mut seen = HashMap::<_, Vec<&Case>>::new();
    let mut lines = Vec::new();
    for (case, key) in problem.spec.cases.iter().filter_map(|case| Some((case, key(case)?))) {
        let earlier = seen.entry(key).or_default();
        // A link puts one case in a second group.
        let is_shared = |first: &Case| {
            first.group != case.group && (first.input.is_symlink() || case.input.is_symlink())
        };
        if let Some(first) = earlier.iter().find(|first| !is_shared(first)) {
            let [first, second] = [first, case].map(|case| name_of(problem, case, &case.input));
            lines.push(format!("{first} and {second}"));
        }
        earlier.push(case);
    }
    lines
}
