//! How problems are found: under a folder, by id and beside a source.

use super::{Tree, assert_mentions, names};
use crate::archive::tests::pack;
use crate::problem::lookup::locate_under;
use crate::problem::{discover, for_grading, load_beside};

/// Returns the ids found under `paths`, with `!` before those that are errors.
fn found(tree: &Tree, paths: &[&str]) -> String {
    let paths: Vec<_> = paths.iter().map(|path| tree.root.join(path)).collect();
    let ids = discover(&paths, &tree.cache).into_iter().map(|problem| match problem {
        Ok(problem) => problem.info.id,
        Err(error) => format!("!{}", error.problem),
    });
    ids.collect::<Vec<_>>().join(" ")
}

#[test]
fn problems_are_found_at_any_depth_in_natural_order() {
    let tree = Tree::of(
        "w10/c/1.in w10/c/1.out w2/b/tests/1.in w2/b/tests/1.out w2/b/sample/1.in w2/b/sample/1.out
         w2/a/Problem.toml w2/a/cases/x/1.in w2/a/cases/x/1.out .git/1.in notes/README.md",
    );
    let tree = tree.with("w2/z.zip", pack(&["1.in", "1.out"])).link("w2/loop", "..");
    assert_eq!(found(&tree, &[""]), "a b z c");
}

#[test]
fn broken_problems_are_errors_in_their_place() {
    let tree = Tree::of(
        "a/1.in b/1.in b/1.out c/statement.md d/solutions/accepted/x.py e/problem.tml e/1.in e/1.out
         f.zip g/problem.yaml",
    );
    assert_eq!(found(&tree.link("h", "gone"), &[""]), "!a b !c !d !e !f !g !h");
}

#[test]
fn a_path_may_be_a_manifest_and_a_problem_named_twice_loads_once() {
    let tree = Tree::of("a/problem.toml a/1.in a/1.out empty/README.md");
    let paths = ["a/problem.toml", "gone", "a", "empty", "a/1.in"];
    assert_eq!(found(&tree, &paths), "a !gone !empty !1.in");
}

#[test]
fn a_problem_named_like_a_case_folder_does_not_swallow_its_neighbours() {
    let tree = Tree::of("test/1.in test/1.out sum/1.in sum/1.out");
    assert_eq!(found(&tree, &[""]), "sum test");
    assert_mentions(&tree.error(), &["several problems", "sum", "test"]);
}

#[test]
fn a_folder_named_data_far_above_problems_does_not_make_them_groups() {
    let tree = Tree::of("data/w1/a/1.in data/w1/a/1.out data/w1/b/1.in data/w1/b/1.out");
    assert_eq!(found(&tree, &[""]), "a b");
}

#[test]
fn a_zip_may_hold_several_problems() {
    let tree = Tree::of("").with("all.zip", pack(&["a/1.in", "a/1.out", "b/1.in"]));
    assert_eq!(found(&tree, &["all.zip"]), "a !b");
}

#[test]
fn problems_that_share_an_id_all_become_errors() {
    let tree = Tree::of("a/sum/1.in a/sum/1.out b/Sum/1.in b/Sum/1.out c/1.in c/1.out");
    let problems = for_grading(discover(std::slice::from_ref(&tree.root), &tree.cache));
    assert_eq!(problems.iter().map(Result::is_ok).collect::<Vec<_>>(), [false, false, true]);
    assert_mentions(&problems[0].as_ref().unwrap_err().message, &["a/sum", "b/Sum"]);
}

#[test]
fn an_id_is_located_or_corrected() {
    let tree = Tree::of("w1/square-snail/1.in w1/sum/1.in w2/sum/1.in");
    let locate = |name: &str| locate_under(&tree.root, name.as_ref());
    assert_eq!(locate("Square_Snail").unwrap(), tree.root.join("w1/square-snail"));
    assert_eq!(locate("w2/sum").unwrap(), tree.root.join("w2/sum"));
    assert_mentions(&locate("squre-snail").unwrap_err().message, &["did you mean `square-snail`?"]);
    assert_mentions(&locate("sum").unwrap_err().message, &["w1/sum", "w2/sum"]);
}

#[test]
fn a_source_takes_only_its_own_cases() {
    for (files, source, cases) in [
        ("sum.py 1.in 1.out big.in big.out", "sum.py", "1 big"),
        ("sum.py sum.in sum.out 1.in 1.out", "sum.py", "1 sum"),
        ("sum.py test.py tests/test1.in tests/test1.out", "sum.py", "test1"),
        ("a.py a1.in a1.out ab.py ab1.in b.py b1.in", "a.py", "a1"),
        ("p1.c p1-1.in p1-1.out p10.c p10-1.in", "p1.c", "p1-1"),
        ("gift.cpp gift.in gift.out ride.in ride.out", "gift.cpp", "gift"),
        ("a.py b.py tests/a/1.in tests/a/1.out tests/b/1.in", "a.py", "a/1"),
        ("a.py a_slow.py a1.in a1.out b.py b1.in", "a_slow.py", "a1"),
        ("sum.py sum/problem.toml sum/cases/1.in sum/cases/1.out", "sum.py", "1"),
        ("sum/main.c sum/1.in sum/1.out", "sum", "1"),
        (
            "problem.toml cases/1.in cases/1.out solutions/accepted/x.py",
            "solutions/accepted/x.py",
            "1",
        ),
    ] {
        let tree = Tree::of(files);
        assert_eq!(
            names(&load_beside(&tree.root.join(source), &tree.cache).unwrap()),
            cases,
            "{files}"
        );
    }
}

#[test]
fn a_source_is_not_judged_on_the_cases_of_another() {
    let tree = Tree::of("a.py a1.in a1.out b.py");
    let error = load_beside(&tree.root.join("b.py"), &tree.cache).unwrap_err();
    assert_mentions(&tree.relative(error), &["no cases for b.py"]);
}
