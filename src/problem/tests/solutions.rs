//! What counts as a labelled solution.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{Tree, assert_mentions};
use crate::model::Verdict::{Accepted, MemoryLimit, WrongAnswer};

fn with_solutions(files: &str) -> Tree {
    let add = |tree: Tree, file| tree.with(&format!("solutions/{file}"), "");
    files.split(' ').fold(Tree::of("1.in 1.out"), add)
}

#[test]
fn what_a_build_leaves_is_no_solution_but_a_lone_executable_is() {
    let mut tree = with_solutions("accepted/a.c accepted/a.o accepted/A.class accepted/lib.h");
    for name in ["a", "a.out", "lone"].map(|name| format!("solutions/accepted/{name}")) {
        tree = tree.with(&name, b"\x7FELF");
        fs::set_permissions(tree.root.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let solutions = tree.load().unwrap().authoring.solutions;
    let names = Vec::from_iter(solutions.iter().map(|it| tree.relative(&it.submission)));
    assert_eq!(names, ["solutions/accepted/a.c", "solutions/accepted/lone"]);
}

#[test]
fn rejected_asks_for_a_failure_of_any_kind() {
    let problem = with_solutions("rejected/a.c").load().unwrap();
    let required = &problem.authoring.solutions[0].label.required;
    assert_eq!(
        [WrongAnswer, MemoryLimit, Accepted].map(|it| required.contains(&it)),
        [true, true, false]
    );
}

#[test]
fn an_unknown_label_gets_no_misleading_guess() {
    for (folder, advice) in [
        ("TLE", "did you mean `time_limit_exceeded`?"),
        ("wrong", "did you mean `wrong_answer`?"),
        ("acepted", "did you mean `accepted`?"),
        ("not_yet_accepted", "the labels are"),
    ] {
        let problem = with_solutions(&format!("{folder}/a.c")).load().unwrap();
        assert_mentions(&problem.authoring.mistakes.concat(), &[advice]);
    }
}
