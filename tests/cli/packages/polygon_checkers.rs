//! The arguments of a Polygon package's checker, and the units of its scores.

use serde_json::Value;

use crate::workspace::{SUM_C, Workspace, assert_explained};

/// Accepts only in the group `easy` of the testset `tests`.
const WANTS_EASY: &str = r#"#include <string.h>
int main(int count, char **words) {
    return count != 8 || strcmp(words[4], "--testset") || strcmp(words[5], "tests")
        || strcmp(words[6], "--group") || strcmp(words[7], "easy");
}"#;
/// Fails on further arguments, as testlib's interactors do.
const INTERACTOR: &str = r#"#include <stdio.h>
int main(int count, char **words) { puts("2 3"); return count == 4 ? 0 : 3; }"#;

/// Judges a right program on a test of 40 points in the group `easy`, and one of 60 in `hard`.
fn judge(checker: &str, other_assets: &str) -> Value {
    let workspace = Workspace::new();
    let descriptor = format!(
        r#"<problem><judging><testset name="tests">
<time-limit>5000</time-limit><memory-limit>268435456</memory-limit>
<input-path-pattern>%d</input-path-pattern><answer-path-pattern>%d.a</answer-path-pattern>
<tests><test group="easy" points="40"/><test group="hard" points="60"/></tests></testset></judging>
<assets><checker type="testlib"><source path="check.c"/></checker>{other_assets}</assets></problem>"#
    );
    workspace.write("problems/sum/problem.xml", descriptor);
    workspace.write("problems/sum/check.c", checker);
    workspace.write("problems/sum/talk.c", INTERACTOR);
    for test in ["1", "2"] {
        workspace.write(format!("problems/sum/{test}"), "2 3\n");
        workspace.write(format!("problems/sum/{test}.a"), "5\n");
    }
    workspace.judge("sum.c", SUM_C)
}

fn checker_that_says(message: &str, code: i32) -> String {
    format!("#include <stdio.h>\nint main(void) {{ fputs({message:?}, stderr); return {code}; }}")
}

#[test]
fn the_checker_is_told_each_tests_testset_and_group() {
    assert_eq!(judge(WANTS_EASY, "")["score"], 40.0);
}

#[test]
fn the_group_reaches_the_checker_and_not_the_interactor() {
    let interactor = r#"<interactor><source path="talk.c"/></interactor>"#;
    assert_eq!(judge(WANTS_EASY, interactor)["score"], 40.0);
}

#[test]
fn partially_correct_is_a_percentage_although_other_scores_are_points() {
    assert_eq!(judge(&checker_that_says("partially correct (50) half", 50), "")["score"], 50.0);
    assert_eq!(judge(&checker_that_says("points 10", 7), "")["score"], 20.0);
}

#[test]
fn the_remedy_for_too_many_points_is_one_that_a_package_can_follow() {
    let row = judge(&checker_that_says("points 100", 7), "");
    assert_explained(&row, "JE", "treat-points-from-checker-as-percent");
}
