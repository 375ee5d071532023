//! What `grade` tells the teacher and the students about why programs fail.

use serde_json::{Value, json};

use super::{c_reading_two, with_case};
use crate::workspace::{SUM_C, Workspace};

fn grade(workspace: &Workspace) -> Value {
    workspace.run(&["grade", "--format=json", "--out", "graded"]).json()
}

fn scores(report: &Value) -> Vec<&Value> {
    report["results"].as_array().unwrap().iter().map(|row| &row["score"]).collect()
}

/// A class in which `a` and `b` prompt, `c` prints several guesses, and `d` is right.
fn prompting_class() -> Workspace {
    let workspace = Workspace::with_sum("");
    workspace.write("submissions/a/sum.c", c_reading_two("printf(\"Numbers: %d\", a + b);"));
    workspace.write("submissions/b/sum.c", c_reading_two("printf(\"Sum is %d\", a + b);"));
    workspace.write("submissions/c/sum.c", c_reading_two("puts(\"4 5 6\");"));
    workspace.write("submissions/d/sum.c", SUM_C);
    workspace
}

#[test]
fn the_teacher_is_told_which_scores_a_setting_would_move() {
    let workspace = prompting_class();
    let report = grade(&workspace);
    assert_eq!(scores(&report), [0, 0, 0, 100]);
    let group = &report["advice"][0];
    assert_eq!(group["students"], json!(["a", "b"]));
    let text = group["text"].as_str().unwrap();
    assert!(text.starts_with("2 students fail only because of their prompts"), "{text}");
    assert!(workspace.read("graded/index.html").contains("2 students fail only because"));
    let moved = |student| json!({"student": student, "before": 0, "after": 100});
    assert_eq!(group["moves"], json!([moved("a"), moved("b"), moved("c")]));

    workspace.write("problems/sum/problem.toml", "checker.mode = 'contains'");
    assert_eq!(scores(&grade(&workspace)), [100, 100, 100, 100]);
}

#[test]
fn typed_input_is_suggested_with_the_scores_that_it_gives() {
    let workspace = with_case("", "2\n3\n", "5\n");
    workspace.write(
        "submissions/a/sum.c",
        SUM_C.replace("\"%d %d\", &a,", "\"%d\", &a); rewind(stdin); scanf(\"%d\","),
    );
    workspace.write("submissions/b/sum.c", SUM_C);
    let group = &grade(&workspace)["advice"][0];
    assert_eq!(group["setting"], "`typed = true` under [run]");
    assert_eq!(group["moves"], json!([{"student": "a", "before": 0, "after": 100}]));
}

#[test]
fn a_regrade_keeps_the_advice_without_running_anything() {
    let workspace = prompting_class();
    workspace.write("submissions/e/sum.c", c_reading_two("printf(\"%d\", a / (b - 3));"));
    let first = grade(&workspace);
    let second = grade(&workspace);
    assert_eq!(second["results"][4]["cases"][0]["reused"], true);
    assert_eq!(second["results"][4]["advice"][0]["line"], 4);
    assert_eq!(first["advice"], second["advice"]);
}

#[test]
fn advice_from_a_hidden_case_reaches_a_student_only_as_far_as_feedback_allows() {
    let feedback = |level: &str| {
        let workspace = Workspace::with_sum(&format!("feedback = '{level}'"));
        workspace.write(
            "submissions/a/sum.c",
            c_reading_two("int v[2]; v[a * 111] = 1; return v[1] + 77;"),
        );
        workspace.write("submissions/b/sum.c", c_reading_two("return 77;"));
        grade(&workspace);
        workspace.read("graded/feedback/a.html") + &workspace.read("graded/feedback/b.html")
    };
    for (level, shown) in [
        ("verdict", [false, false, false]),
        ("message", [true, false, false]),
        ("input", [true, true, false]),
        ("full", [true, true, true]),
    ] {
        let text = feedback(level);
        assert_eq!(
            ["line 4 of sum.c", "exit code 77", "index 222"].map(|part| text.contains(part)),
            shown,
            "{level}"
        );
    }
}

#[test]
fn a_problem_that_shows_no_case_needs_a_sample() {
    let workspace = prompting_class();
    workspace.write("submissions/e/sum.c", c_reading_two("printf(\"%d\", a / (b - 3));"));
    workspace.write("problems/sum/cases/2.in", "4 3\n");
    workspace.write("problems/sum/cases/2.out", "7\n");
    assert_eq!(grade(&workspace)["needs_sample"], json!(["sum"]));
    assert!(workspace.run(&["grade"]).stdout.contains("sum needs a sample"));
    assert!(!workspace.read("graded/feedback/a.html").contains("prompts"));

    // The case keeps its result in the cache, and must now be the one that advice comes from.
    std::fs::create_dir(workspace.path("problems/sum/cases/sample")).unwrap();
    for name in ["2.in", "2.out"] {
        let cases = workspace.path("problems/sum/cases");
        std::fs::rename(cases.join(name), cases.join("sample").join(name)).unwrap();
    }
    assert_eq!(grade(&workspace)["needs_sample"], json!([]));
    assert!(workspace.read("graded/feedback/a.html").contains("prompts"));
    assert!(workspace.read("graded/feedback/e.html").contains("line 4 of sum.c: division by zero"));
}

#[test]
fn nobody_is_scored_on_a_problem_whose_reference_fails() {
    for manifest in ["reference = 'solutions/accepted/sum.c'", ""] {
        let workspace = with_case(manifest, "2 3\n", "6\n");
        workspace.write("problems/sum/solutions/accepted/sum.c", SUM_C);
        workspace.write("submissions/a/sum.c", SUM_C);
        let ran = workspace.run(&["grade", "--format=json"]);
        assert_eq!(ran.code, Some(2), "{ran:?}");
        assert!(ran.stderr.contains("sum.c gets WA on case 1"), "{ran:?}");
        assert_eq!(ran.json()["results"], json!([]));
    }
}
