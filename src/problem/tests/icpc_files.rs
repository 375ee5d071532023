//! ICPC packages: the files that are ignored, and the case files that are refused.

use super::icpc::{CURRENT, package};
use super::{Tree, assert_mentions, names};
use crate::model::{Problem, Submission, ToolExpectation};

fn with_odd_cases(yaml: &str) -> Tree {
    package(yaml, "secret/1 secret/-draft secret/1(old) secret/né/2 secret/_a.b-c")
}

/// Returns the outputs that the checker must accept, separated by spaces.
fn accepted_outputs(tree: &Tree) -> String {
    let mut outputs = Vec::new();
    for test in tree.load().unwrap().authoring.tool_tests {
        if let ToolExpectation::AcceptedOutput(path) = test.expectation {
            outputs.push(tree.relative(path.display()));
        }
    }
    outputs.join(" ")
}

fn checker_name(problem: &Problem) -> &str {
    let checker = problem.spec.check.checker.as_ref().unwrap();
    checker.program.path.file_name().unwrap().to_str().unwrap()
}

#[test]
fn cases_with_names_that_2025_09_forbids_are_ignored_with_a_remark() {
    let problem = with_odd_cases(CURRENT).with("data/secret/no answer.in", "").load().unwrap();
    assert_eq!(names(&problem), "secret/1 secret/_a.b-c");
    let remarks = problem.authoring.remarks.concat();
    assert_mentions(&remarks, &["-draft.in is ignored", "1(old).ans is ignored", "né is ignored"]);
}

#[test]
fn a_legacy_package_keeps_cases_of_any_name() {
    assert_eq!(with_odd_cases("").load().unwrap().spec.cases.len(), 5);
}

#[test]
fn forbidden_names_are_ignored_among_programs_and_supplied_files() {
    let mut tree = package(CURRENT, "secret/1");
    for file in [
        "submissions/accepted/a (copy).c",
        "submissions/old ones/a.c",
        "submissions/accepted/b/main.c",
        "submissions/accepted/b/main (1).c",
        "input_validators/-v.c",
        "output_validator/validate copy.c",
        "include/c/-lib.c",
        "data/secret/1.files/a b.txt",
        "attachments/-notes.txt",
    ] {
        tree = tree.with(file, "");
    }
    let Problem { info, spec, authoring } = tree.load().unwrap();
    let [solution] = &authoring.solutions[..] else { panic!("{:?}", authoring.solutions) };
    let Submission::Path(folder) = &solution.submission else { panic!() };
    assert!(folder.join("main.c").exists() && !folder.join("main (1).c").exists());
    assert!(authoring.validators.is_empty() && spec.check.checker.is_none());
    assert!(spec.build.files.of("c").is_empty() && spec.cases[0].files.is_empty());
    assert_eq!(info.handouts, []);
}

#[test]
fn a_case_file_with_a_byte_order_mark_breaks_the_package() {
    for yaml in ["", CURRENT] {
        for (file, bytes) in [("1.ans", &b"\xEF\xBB\xBF5\n"[..]), ("1.in", b"\xFF\xFE5\0")] {
            let tree = package(yaml, "secret/1").with(&format!("data/secret/{file}"), bytes);
            assert_mentions(&tree.error(), &[&format!("{file} starts with a byte-order mark")]);
        }
    }
}

fn with_answer_of(size: usize) -> Tree {
    package(&format!("{CURRENT}limits: {{output: 1}}"), "secret/1")
        .with("data/secret/1.ans", "x".repeat(size))
}

#[test]
fn an_answer_over_the_output_limit_breaks_the_package() {
    assert!(with_answer_of(1 << 20).load().is_ok());
    assert_mentions(&with_answer_of((1 << 20) + 1).error(), &["1.ans is larger", "limits.output"]);
}

#[test]
fn an_output_validator_may_have_an_answer_over_the_output_limit() {
    let problem = with_answer_of(2 << 20).with("output_validator/v.c", "").load().unwrap();
    assert_mentions(&problem.info.warnings.concat(), &["1.ans is larger"]);
}

#[test]
fn a_leftover_beside_the_output_validator_gets_a_warning() {
    for leftover in ["validate.ctd.template", "validate.py.old", "a.ctd", "scratch", "old/a.txt"] {
        let problem = package("validation: custom", "secret/1")
            .with("output_validators/real/real.c", "")
            .with(&format!("output_validators/{leftover}"), "text")
            .load()
            .unwrap();
        assert_eq!(checker_name(&problem), "real");
        assert_mentions(&problem.info.warnings.concat(), &["is not used"]);
    }
}

#[test]
fn a_second_output_validator_in_another_language_is_no_leftover() {
    for (second, text) in [("b.hs", ""), ("b/main.rb", ""), ("b", "#!/bin/sh")] {
        let tree = package("validation: custom", "secret/1")
            .with("output_validators/a.c", "")
            .with(&format!("output_validators/{second}"), text);
        assert_mentions(&tree.error(), &["more than one"]);
    }
}

#[test]
fn a_template_alone_is_no_validator() {
    let problem = package(CURRENT, "secret/1")
        .with("output_validator/validate.cpp.template", "")
        .with("input_validators/validate.ctd.template", "")
        .load()
        .unwrap();
    assert!(problem.spec.check.checker.is_none() && problem.authoring.validators.is_empty());
}

#[test]
fn the_outputs_that_students_are_shown_must_be_accepted() {
    let tree = package(CURRENT, "sample/1 sample/2 sample/3 secret/1")
        .with("data/sample/1.out", "")
        .with("data/sample/2.ans.statement", "");
    assert_eq!(accepted_outputs(&tree), "data/sample/1.out");
    let tree = tree.with("output_validator/v.c", "");
    assert_eq!(accepted_outputs(&tree), "data/sample/1.out data/sample/3.ans");
    let tree = tree.with("problem.yaml", format!("{CURRENT}type: interactive"));
    assert_eq!(accepted_outputs(&tree), "");
}
