//! Finds what makes a problem's cases weaker than they look: bounds that no case reaches, inputs
//! that repeat, and cases that problem.toml declares without a pin (a recorded hash), which could
//! change unnoticed.
//!
//! A case whose files cannot be read is passed over here. Validation and judging report it.

use std::collections::HashMap;

use super::messages::{indented_list, input_name};
use super::validation::read_input;
use crate::cache::Key;
use crate::digest::Digester;
use crate::model::{Case, JudgeSpec, Problem};
use crate::runner::open_case_file;
use crate::text::shell_word;

/// Returns one warning for each kind of weakness that the problem has.
pub fn warnings(problem: &Problem) -> Vec<String> {
    let path = problem.info.path.to_string_lossy();
    let mut warnings = Vec::new();
    let mut warn_of = |weakness: &str, items: Vec<String>| {
        if !items.is_empty() {
            warnings.push(format!("{path} has {weakness}:{}", indented_list(&items)));
        }
    };

    warn_of(
        "bounds that no case reaches; add cases, or tighten the bounds",
        unreached_bounds(problem),
    );
    warn_of(
        "cases with the same input; change or remove one of each pair, or give a declared one another `seed`",
        repeated_inputs(problem),
    );
    let unpinned = problem.authoring.declarations.iter().filter(|declared| declared.pin.is_none());
    warn_of(
        &format!("declared cases without a pin; run `tribunal generate {}`", shell_word(&path)),
        unpinned.map(|declared| declared.case.clone()).collect(),
    );
    warnings
}

/// Lists the bounds in the problem's shape that no case reaches, and then each group's further
/// unreached bounds.
fn unreached_bounds(Problem { spec, authoring, .. }: &Problem) -> Vec<String> {
    let Some(shape) = &authoring.shape else { return Vec::new() };
    let input_of = |case| read_input(spec, case).ok();
    let mut bounds = shape.unreached_bounds(&mut spec.cases.iter().filter_map(input_of));
    for (group, shape) in &authoring.group_shapes {
        let cases = spec.cases.iter().filter(|case| case.group == *group);
        for bound in shape.unreached_bounds(&mut cases.filter_map(input_of)) {
            if !bounds.contains(&bound) {
                bounds.push(format!("{bound} in group {group}"));
            }
        }
    }
    bounds
}

/// Lists each case that repeats an earlier one, as a pair of names.
fn repeated_inputs(problem: &Problem) -> Vec<String> {
    let mut cases_by_key = HashMap::<_, Vec<&Case>>::new();
    let mut pairs = Vec::new();
    for case in &problem.spec.cases {
        let Some(key) = repeat_key(&problem.spec, case) else { continue };
        let earlier = cases_by_key.entry(key).or_default();
        if let Some(first) = earlier.iter().find(|first| !is_linked_across_groups(first, case)) {
            pairs.push(format!("{} and {}", input_name(problem, first), input_name(problem, case)));
        }
        earlier.push(case);
    }
    pairs
}

/// A link is how a setter puts one case into a second group, so it is no accidental repeat.
fn is_linked_across_groups(first: &Case, second: &Case) -> bool {
    first.group != second.group && (first.input.is_symlink() || second.input.is_symlink())
}

/// Returns a key that two cases share if they test the same thing.
fn repeat_key(spec: &JudgeSpec, case: &Case) -> Option<Key> {
    let input = open_case_file(spec, &case.input).ok()?;
    let mut key = Key::of("repeated input");
    key.part(blake3::Hasher::new().update_reader(input).ok()?.finalize().as_bytes());
    // `sample` counts because a hidden case may repeat a sample, so that it earns points.
    let settings = (case.sample, &case.args, &case.comparison, &case.checker_args, &case.files);
    key.part(Digester::default().of(&settings).ok()?.as_bytes());
    // An interactor may read its part of the test from the answer file.
    if spec.is_interactive() && case.answer.exists() {
        key.file(&case.answer).ok()?;
    }
    Some(key.finish())
}
