//! The search for failing inputs, in each command that offers it.

use serde_json::Value;

use crate::workspace::{Ran, SUM_C, Workspace};

const MANIFEST: &str = "reference = 'ref.c'\nshape = 'a: 0..1000, b: 0..1000'\n";
/// An expression that is right on the one case, `2 3`, and wrong once `a` reaches 7.
const WRONG: &str = "a >= 7 ? 0 : a + b";

/// Returns the problem `sum` with a reference, a shape and these further settings.
fn sum(more: &str) -> Workspace {
    let workspace = Workspace::with_sum(&format!("{MANIFEST}{more}"));
    workspace.write("problems/sum/ref.c", SUM_C);
    workspace
}

/// Returns a C program that reads `a` and `b`, and prints this expression.
fn source(expression: &str) -> String {
    SUM_C.replace("a + b", expression)
}

fn stress(workspace: &Workspace, expression: &str, flags: &[&str]) -> Ran {
    workspace.write("mine.c", source(expression));
    Ran::of(
        workspace
            .command(&["stress", "sum", "mine.c", "--format", "json", "--seed", "1"])
            .args(flags),
    )
}

/// Runs a search that must fail, and returns its counterexample.
fn counterexample(workspace: &Workspace, expression: &str, flags: &[&str]) -> Value {
    let ran = stress(workspace, expression, &[flags, &["--for", "60s"]].concat());
    assert_eq!(ran.code, Some(1), "{ran:?}");
    ran.json()["counterexample"].take()
}

#[test]
fn each_kind_of_failure_is_found_and_shrunk_to_the_smallest_input() {
    let workspace = sum("time_limit = '50ms'");
    let wrong = counterexample(&workspace, WRONG, &[]);
    assert_eq!(
        [&wrong["input"], &wrong["answer"], &wrong["output"], &wrong["verdict"]],
        ["7 0\n", "7\n", "0\n", "WA"]
    );
    for (expression, verdict) in [
        ("b > 4 ? *(volatile int *)0 : a + b", "RE"),
        ("({ for (volatile int c = b; c > 4;); a + b; })", "TLE"),
    ] {
        let failure = counterexample(&workspace, expression, &[]);
        assert_eq!([&failure["input"], &failure["verdict"]], ["0 5\n", verdict]);
    }
}

#[test]
fn the_result_is_the_same_for_any_number_of_jobs() {
    let workspace = sum("");
    // Shrinking runs every shorter input that it can generate, so this shape has few of them.
    workspace
        .write("problems/sum/problem.toml", "reference = 'ref.c'\nshape = 'a: 0..99, b: 0..3'");
    let [one, two] = ["1", "2"].map(|jobs| {
        counterexample(&workspace, "a % 7 == 5 && b % 3 == 2 && a > 9 ? 0 : a + b", &["-j", jobs])
    });
    assert_eq!(one, two);
}

#[test]
fn a_small_space_is_searched_to_its_end_and_counted() {
    let workspace = sum("");
    workspace.write("problems/sum/problem.toml", MANIFEST.replace("1000", "3"));
    let ran = stress(&workspace, "b + a", &["--for", "100s"]);
    assert_eq!(
        (ran.code, &ran.json()["tried"], &ran.json()["counterexample"]),
        (Some(0), &16.into(), &Value::Null)
    );
}

#[test]
fn inputs_that_the_validator_refuses_are_not_shown() {
    let workspace = sum("validator = 'check.c'");
    workspace.write(
        "problems/sum/check.c",
        "#include <stdio.h>\nint main(void) { int a; scanf(\"%d\", &a); return a == 7; }",
    );
    assert_eq!(counterexample(&workspace, WRONG, &[])["input"], "8 0\n");
}

#[test]
fn the_problems_checker_decides() {
    let workspace = sum("[checker]\nabs_tolerance = 2");
    assert_eq!(counterexample(&workspace, "a + b + a", &[])["input"], "3 0\n");
}

#[test]
fn a_generator_program_may_take_the_place_of_a_shape() {
    let workspace = sum("");
    workspace.write("problems/sum/problem.toml", "reference = 'ref.c'\ngenerator = 'make.c'\n");
    let generator = "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **w) { printf(\"%d 41\\n\", atoi(w[1]) % 9); }";
    workspace.write("problems/sum/make.c", generator);
    assert!(
        ["7 41\n", "8 41\n"]
            .contains(&counterexample(&workspace, WRONG, &[])["input"].as_str().unwrap())
    );
}

#[test]
fn a_reference_that_crashes_is_blamed_and_another_can_be_named() {
    let workspace = sum("");
    workspace.write("problems/sum/ref.c", source("a == 2 ? a + b : *(volatile int *)0"));
    let ran = stress(&workspace, "a + b", &[]);
    assert!(
        ran.code == Some(2) && ran.stderr.contains("ref.c fails on a generated input"),
        "{ran:?}"
    );
    workspace.write("brute.c", SUM_C);
    assert_eq!(counterexample(&workspace, WRONG, &["--against", "brute.c"])["input"], "7 0\n");
}

#[test]
fn a_problem_that_cannot_make_inputs_is_told_how_to() {
    assert!(
        stress(&Workspace::with_sum(""), WRONG, &[]).stderr.contains("a `shape`, a `generator` or")
    );
}

#[test]
fn a_saved_case_joins_the_group_whose_bounds_it_keeps_and_only_once() {
    let workspace =
        sum("[groups.main]\npoints = 50\nbounds = 'a <= 5'\n[groups.wide]\npoints = 50\n");
    workspace.write("problems/sum/cases/wide/1.in", "6 900\n");
    workspace.write("problems/sum/cases/wide/1.out", "906\n");
    counterexample(&workspace, WRONG, &["--save"]);
    assert_eq!(
        ["in", "out"].map(|end| workspace.read(format!("problems/sum/cases/wide/stress-1.{end}"))),
        ["7 0\n", "7\n"]
    );
    assert!(stress(&workspace, WRONG, &["--save"]).stderr.contains("already"));
    assert_eq!(workspace.run(&["judge", "sum", "mine.c"]).code, Some(1));
}

#[test]
fn verify_fails_an_accepted_solution_that_stress_breaks() {
    let workspace = sum("");
    // The reference is searched too, so its search must run out of inputs.
    workspace.write("problems/sum/problem.toml", "reference = 'ref.c'\nshape = 'a: 0..9, b: 0..3'");
    workspace.write("problems/sum/solutions/accepted/lucky.c", source(WRONG));
    assert_eq!(workspace.run(&["verify"]).code, Some(0));
    let ran = workspace.run(&["verify", "--stress=60s"]);
    assert!(
        ran.code == Some(1)
            && ran.stdout.contains("generated input got WA")
            && ran.stderr.contains("lucky.c: found in ")
            && ran.stdout.contains("7 0"),
        "{ran:?}"
    );
}

#[test]
fn grade_shows_failing_students_an_input_that_is_no_hidden_case_and_changes_no_grade() {
    let workspace = sum("");
    workspace.write(
        "submissions/student-a/sum.c",
        source("a >= 2 && b >= 3 && a + b < 900 ? 0 : a + b"),
    );
    workspace.write("submissions/student-b/sum.c", source(WRONG));
    let ran = workspace.run(&["grade", "--stress=60s", "--out", "out", "--format", "json"]);
    let rows = ran.json()["results"].take();
    assert_eq!([&rows[0]["score"], &rows[1]["score"]], [0, 100], "{ran:?}");
    let input = rows[0]["counterexample"]["evidence"]["input"].as_str().unwrap();
    assert_ne!(input, "2 3");
    assert!(
        workspace.read("out/feedback/student-a.html").contains(&format!("<code>{input}</code>"))
    );
    assert!(!workspace.read("out/feedback/student-b.html").contains("failing input"));
    assert!(ran.stderr.contains("student-b/sum.c is accepted, and keeps its grade"), "{ran:?}");
}

#[test]
#[cfg(feature = "web")]
fn serve_finds_a_failing_input_except_in_a_contest() {
    use crate::serving::scene::{CLASS, contest, replace, until};

    let workspace = sum("");
    let server = crate::serving::server::Server::start(&workspace, CLASS);
    let student = server.student("student-a");
    student.judged("sum", &source("a >= 1 ? -1 : a + b"));
    let is_offered = || student.get("/submissions/1").text.contains("Find a failing input");
    assert!(is_offered());
    let panel = format!("{}/panel", student.form("/submissions/1/stress", &[]).header("location"));
    until("the search ends", || student.get(&panel).text.contains(" data-done"));
    student.get(&panel).assert(200, "<code>1 0</code>");
    replace(&workspace, "tribunal.toml", &contest("cup", "sum", -1));
    until("the contest begins", || !is_offered());
    student.form("/submissions/1/stress", &[]).assert(403, "");
}

#[test]
fn cases_with_arguments_of_their_own_are_not_imitated() {
    let workspace = sum("");
    workspace.write("problems/sum/cases/1.args", "--fast");
    let ran = stress(&workspace, WRONG, &[]);
    assert!(
        ran.code == Some(2) && ran.stderr.contains("arguments or files of their own"),
        "{ran:?}"
    );
}

#[test]
fn an_answer_that_the_reference_disputes_is_not_saved() {
    let workspace = sum("");
    workspace.write("brute.c", source(WRONG));
    let ran = stress(&workspace, "a + b", &["--against", "brute.c", "--save", "--for", "60s"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("nothing was saved"), "{ran:?}");
    assert!(!workspace.path("problems/sum/cases/stress-1.in").exists());
}

#[test]
fn a_case_is_saved_into_a_group_that_has_only_declared_ones() {
    let workspace = sum(
        "[groups.main]\npoints = 50\nbounds = 'a <= 5'\n[groups.wide]\npoints = 50\n[[cases]]\nname = 'wide/max'\nbounds = 'a = 1000'\n",
    );
    counterexample(&workspace, WRONG, &["--save"]);
    assert_eq!(workspace.read("problems/sum/cases/wide/stress-1.in"), "7 0\n");
}

/// The checker accepts the sum, fails itself on 77, and rejects all else. The case has no answer.
fn with_checker() -> Workspace {
    let workspace = sum("[checker]\nprogram = 'check.c'\nprotocol = 'icpc'\n");
    std::fs::remove_file(workspace.path("problems/sum/cases/1.out")).unwrap();
    let checker = r#"#include <stdio.h>
int main(int n, char **w) { int a, b, c; fscanf(fopen(w[1], "r"), "%d %d", &a, &b); scanf("%d", &c); return c == a + b ? 42 : c == 77 ? 1 : 43; }"#;
    workspace.write("problems/sum/check.c", checker);
    workspace
}

#[test]
fn a_saved_case_has_no_answer_where_the_others_have_none() {
    let workspace = with_checker();
    counterexample(&workspace, WRONG, &["--save"]);
    assert_eq!(
        ["in", "out"]
            .map(|end| workspace.path(format!("problems/sum/cases/stress-1.{end}")).exists()),
        [true, false]
    );
}

#[test]
fn one_submission_that_upsets_the_checker_costs_the_others_nothing() {
    let workspace = with_checker();
    workspace.write("submissions/student-a/sum.c", source("a >= 7 ? 77 : a + b"));
    workspace.write("submissions/student-b/sum.c", source(WRONG));
    let ran = workspace.run(&["grade", "--stress=60s", "--format", "json"]);
    assert_eq!(ran.json()["results"][1]["counterexample"]["verdict"], "WA", "{ran:?}");
    assert!(ran.stderr.contains("first on student-a/sum.c"), "{ran:?}");
}

#[test]
fn verify_stress_tests_a_reference_that_stands_alone() {
    let workspace = sum("");
    workspace.write("problems/sum/ref.c", source("a >= 7 ? *(volatile int *)0 : a + b"));
    let ran = workspace.run(&["verify", "--stress=60s"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("fails on a generated input"), "{ran:?}");
}

#[test]
fn an_interactors_result_file_is_not_compared_where_no_case_has_an_answer() {
    let workspace = sum("[checker]\nprogram = 'talk.c'\nprotocol = 'testlib'\ninteractive = true");
    std::fs::remove_file(workspace.path("problems/sum/cases/1.out")).unwrap();
    // It takes any number from the sum up, and notes which it heard.
    workspace.write(
        "problems/sum/talk.c",
        r#"#include <stdio.h>
        int main(int argc, char **argv) {
            int a, b, heard = -1;
            fscanf(fopen(argv[1], "r"), "%d %d", &a, &b);
            printf("%d %d\n", a, b), fflush(stdout), scanf("%d", &heard);
            fprintf(fopen(argv[2], "w"), "%d\n", heard);
            return heard < a + b;
        }"#,
    );
    let ran = stress(&workspace, "a + b + 1", &["--for", "500ms"]);
    assert!(ran.code == Some(0) && ran.json()["tried"] != 0, "{ran:?}");
    assert_eq!(counterexample(&workspace, WRONG, &["--save"])["input"], "7 0\n");
    workspace.write("mine.c", source("a + b + 1"));
    let row = workspace.run(&["judge", "--format", "json", "sum", "mine.c"]).row();
    assert!(row["verdict"] == "AC" && row["cases"][1]["name"] == "stress-1", "{row:#}");
}

#[test]
fn a_checker_that_scores_in_points_is_refused_since_any_score_would_pass() {
    let workspace =
        sum("[checker]\nprogram = 'ref.c'\nprotocol = 'testlib'\nscore_unit = 'points'");
    let ran = stress(&workspace, WRONG, &[]);
    assert!(ran.code == Some(2) && ran.stderr.contains("scores in points"), "{ran:?}");
}
