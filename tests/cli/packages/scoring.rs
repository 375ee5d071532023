//! Scores that a package's own programs give.

use super::icpc::{double, printing};
use crate::workspace::{Workspace, assert_explained};

/// Accepts any number, and scores it as itself.
const SCORER: &str = r#"#include <stdio.h>
int main(void) { int got = 0; scanf("%d", &got); fprintf(fopen("feedback/score.txt", "w"), "%d", got); return 42; }"#;

fn scored(more: &str) -> Workspace {
    let workspace = double(&format!("type: scoring\nvalidation: custom score\n{more}"));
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
