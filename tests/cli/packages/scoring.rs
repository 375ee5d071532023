//! Scores that a package's own programs give.

use super::icpc::{double, printing};
use crate::workspace::{Workspace, assert_explained};

/// A checker that accepts any number, and gives that number as the score.
const SCORER: &str = r#"#include <stdio.h>
int main(void) { int got = 0; scanf("%d", &got); fprintf(fopen("feedback/score.txt", "w"), "%d", got); return 42; }"#;

/// Makes a legacy package that is scored by [`SCORER`], and a class of one student.
fn scored(more_yaml: &str) -> Workspace {
    let workspace = double(&format!("type: scoring\nvalidation: custom score\n{more_yaml}"));
    workspace.write("double/output_validators/score.c", SCORER);
    workspace.write("double/data/testdata.yaml", "grader_flags: ignore_sample\n");
    workspace.write("double/data/secret/testdata.yaml", "grader_flags: sum\n");
    workspace.write("double/data/sample/testdata.yaml", "grader_flags: sum\n");
    workspace.write("double/submissions/accepted/best.c", printing("2 * n"));
    workspace.write("class/student-a/double.c", printing("n"));
    workspace
}

const GRADE: [&str; 6] = ["grade", "class", "--problems", "double", "--format", "json"];

#[test]
fn without_a_bound_full_marks_are_the_best_solutions() {
    let row = scored("").run(&GRADE).row();
    assert_eq!((&row["score"], &row["max_score"]), (&52.into(), &104.into()), "{row}");
}

#[test]
fn a_problem_that_minimises_is_verified_but_not_graded() {
    let workspace = scored("grading: {objective: min}\n");
    assert_eq!(workspace.run(&["verify", "double"]).code, Some(0));
    let ran = workspace.run(&GRADE);
    assert!(ran.code == Some(2) && ran.stderr.contains("objective: min"), "{ran:?}");
}

#[test]
fn a_custom_grader_decides_and_its_failure_is_a_judge_error() {
    let workspace = double("type: scoring\n");
    workspace.write(
        "double/data/secret/b/testdata.yaml",
        "grading: custom\ngrader_flags: 7\nrange: 0 7\n",
    );
    workspace.write("mine.c", printing("2 * n"));
    let judge = |body: &str| {
        let source = format!(
            "#include <stdio.h>\nint main(int count, char **words) {{ char v[9]; scanf(\"%8s\", v); {body}; }}"
        );
        workspace.write("double/graders/grader.c", source);
        workspace.run(&["judge", "--format", "json", "double", "mine.c"]).row()
    };
    assert_eq!(judge(r#"printf("%s %s\n", v, words[1])"#)["groups"][2]["score"], 7);
    assert_explained(&judge(r#"puts("fine")"#), "JE", "grader.c printed `fine`");
}

#[test]
fn domjudge_takes_the_first_failure_and_the_format_the_worst() {
    let workspace = double("type: scoring\n");
    workspace.write("double/data/testdata.yaml", "on_reject: continue\n");
    let verdict = |tag: &str| {
        workspace.write(
            "double/submissions/mixed/both.c",
            format!("// {tag}\n{}", printing("n == 50 ? *(volatile int *)0 : 0")),
        );
        workspace.run(&["verify", "--format", "json", "double"]).row()["verdict"].take()
    };
    assert_eq!([verdict(""), verdict("@EXPECTED_SCORE@: 0")], ["RE", "WA"]);
}

#[test]
fn a_grade_is_at_most_full_marks() {
    let workspace = scored("");
    workspace.write("class/student-a/double.c", printing("100 * n"));
    assert_eq!(workspace.run(&GRADE).json()["students"][0]["total"], 104);
}

#[test]
fn the_score_follows_the_verdict_of_the_whole() {
    for (yaml, answer, verdict, score) in
        [("type: scoring", "n == 50 ? 0 : 2 * n", "WA", 0), ("", "n == 1 ? 0 : 2 * n", "AC", 100)]
    {
        let workspace = double(yaml);
        workspace.write(
            "double/data/testdata.yaml",
            "on_reject: continue\ngrader_flags: ignore_sample\n",
        );
        workspace.write("double/data/secret/testdata.yaml", "grader_flags: sum\n");
        workspace.write("mine.c", printing(answer));
        let row = workspace.run(&["judge", "--format", "json", "double", "mine.c"]).row();
        assert_eq!((&row["verdict"], &row["score"]), (&verdict.into(), &score.into()));
    }
}

/// Makes a 2025-09 package with these settings for `secret`.
fn current(kind: &str, secret: &str) -> Workspace {
    let workspace = double(&format!("problem_format_version: 2025-09\ntype: {kind}\n"));
    workspace.write("double/data/secret/test_group.yaml", secret);
    workspace.write("double/submissions/accepted/best.c", printing("2 * n"));
    workspace.write("mine.c", printing("0"));
    workspace
}

/// A checker whose own arguments are a file's name, a score to write into it, and its exit code.
/// It gives 9 to the package's own solution, since unbounded full marks come from that.
const SCRIPTED_CHECKER: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **args) {
    if (getchar() != '0') { fputs("9", fopen("feedback/score.txt", "w")); return 42; }
    fputs(args[5], fopen(args[4], "w"));
    return atoi(args[6]);
}"#;

/// Judges `mine.c` under a checker that writes `score` to a feedback file and exits with `code`.
fn validated(workspace: &Workspace, (file, score, code): (&str, &str, i32)) -> serde_json::Value {
    let args = format!("output_validator_args: [feedback/{file}.txt, {score}, {code}]");
    workspace.write("double/data/test_group.yaml", args);
    workspace.write("double/output_validator/score.c", SCRIPTED_CHECKER);
    workspace.run(&["judge", "--format", "json", "double", "mine.c"]).row()
}

#[test]
fn under_2025_09_a_needless_or_missing_score_is_a_judge_error_except_on_a_sample() {
    let (pass_fail, unbounded) = ("score_aggregation: pass-fail", "max_score: unbounded");
    for (secret, validator, message) in [
        (pass_fail, ("score", "1", 42), "score.txt in a pass-fail group"),
        (pass_fail, ("score_multiplier", "1", 42), "multiplier.txt in a pass-fail group"),
        (unbounded, ("note", "1", 42), "no score.txt"),
        (unbounded, ("score_multiplier", "1", 42), "multiplier.txt in an unbounded group"),
        (unbounded, ("score", "-1", 42), "negative"),
        ("", ("score", "1", 43), "rejected the output but wrote score.txt"),
    ] {
        let row = validated(&current("scoring", secret), validator);
        let sample = &row["cases"][0];
        let hidden = &row["cases"][1];
        assert!(row["verdict"] == "JE" && sample["verdict"] != "JE", "{row:#}");
        assert!(hidden["message"].as_str().unwrap().contains(message), "{row:#}");
    }
}

#[test]
fn under_2025_09_scores_count_where_they_are_due_and_a_pass_fail_problem_ignores_them() {
    for (kind, secret, file, score) in [
        ("scoring", "score_aggregation: pass-fail", "note", 100),
        ("scoring", "max_score: unbounded", "score", 2),
        ("scoring", "", "score", 2),
        ("pass-fail", "", "score", 100),
    ] {
        let row = validated(&current(kind, secret), (file, "1", 42));
        assert_eq!((&row["verdict"], &row["score"]), (&"AC".into(), &score.into()), "{row:#}");
    }
}

#[test]
fn an_unbounded_group_without_a_validator_is_a_broken_problem() {
    let ran = current("scoring", "max_score: unbounded").run(&["judge", "double", "mine.c"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("no output validator"), "{ran:?}");
}
