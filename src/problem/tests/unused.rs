//! Checkers and files of settings that a problem holds and does not use.

use super::{Tree, assert_mentions};
use crate::problem::load_beside;

const TESTLIB: &str = "[checker]\nprogram = 'talk.c'\nprotocol = 'testlib'\n";

fn cases_with(file: &str, text: &str) -> Tree {
    Tree::of("1.in 1.out talk.c").with(file, text)
}

#[test]
fn a_checker_that_is_not_used_is_an_error() {
    for (file, named) in [
        ("checker.cpp", "checker.cpp"),
        ("Check.py", "Check.py"),
        ("special_judge.c", "special_judge.c"),
        ("tests/spj.cpp", "tests/spj.cpp"),
        ("output_validator/v.py", "output_validator"),
    ] {
        let tree = cases_with(file, "");
        assert_mentions(&tree.error(), &[&format!("{named} is not used"), "`program`"]);
        let tree = tree.with("problem.toml", "time_limit = 1\n# [checker]");
        assert_mentions(&tree.error(), &["is not used"]);
    }
}

#[test]
fn an_interactor_that_is_not_used_is_an_error_even_beside_a_checker() {
    let tree = cases_with("interactor.cpp", "").with("problem.toml", TESTLIB);
    assert_mentions(&tree.error(), &["interactor.cpp is not used", "`interactive = true`"]);
}

#[test]
fn a_checker_beside_a_testlib_interactor_must_be_its_result_checker() {
    let manifest = format!("{TESTLIB}interactive = true");
    let tree = cases_with("check.cpp", "").with("problem.toml", manifest);
    assert_mentions(&tree.error(), &["check.cpp is not used", "`result_checker`"]);
}

#[test]
fn a_problem_that_says_how_to_check_or_gives_the_file_another_part_loads() {
    for manifest in
        ["[checker]\nmode = 'lines'", TESTLIB, "validator = 'check.c'", "reference = 'check.c'"]
    {
        cases_with("check.c", "").with("problem.toml", manifest).load().unwrap();
    }
}

#[test]
fn cases_notes_and_other_programs_are_no_checkers() {
    Tree::of("check.in check.out checker.md prime_checker.py chk/notes.txt").load().unwrap();
}

#[test]
fn settings_of_another_judge_are_an_error_until_there_is_a_problem_toml() {
    for (file, text) in [
        ("metadata.yaml", "title: A\ntimeLimitMs: 500"),
        ("meta.json", r#"{"isSpecialJudge": true}"#),
        ("init.yml", "checker: floats"),
        ("testdata/config.yaml", "time: 1s"),
        ("problem.conf", "memory_limit 256"),
        ("settings.toml", "[checker]"),
    ] {
        let tree = cases_with(file, text);
        assert_mentions(&tree.error(), &[&format!("{file} holds settings"), "problem.toml"]);
        tree.with("problem.toml", "").load().unwrap();
    }
}

#[test]
fn files_that_set_nothing_about_judging_are_passed_over() {
    for (file, text) in [
        ("metadata.yaml", "title: The checker board"),
        ("tribunal.toml", "[languages.c]\nbuild_time_limit = 9\n[allowances]\nmemory_limit = 9"),
        ("results.json", r#"{"schema": 1, "time_limit_ms": 2000}"#),
    ] {
        cases_with(file, text).load().unwrap();
    }
}

#[test]
fn a_source_beside_its_cases_is_refused_for_a_checker_unless_it_is_that_file() {
    let tree = cases_with("checker.cpp", "");
    let error = load_beside(&tree.root.join("talk.c"), &tree.cache).unwrap_err();
    assert_mentions(&error.message, &["checker.cpp is not used"]);
    load_beside(&tree.root.join("checker.cpp"), &tree.cache).unwrap();
}
