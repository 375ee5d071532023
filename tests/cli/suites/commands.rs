//! Tests that are shell commands, from problem.toml or from GitHub Classroom.

use serde_json::json;

use super::{assert_cases, of_cases, problem};
use crate::workspace::SUM_C;

pub const COMMANDS: &str = r#"time_limit = "5s"
[tests]
solution = ["sum.c"]
public = ["builds"]
[[tests.commands]]
name = "builds"
setup = "cc -o sum sum.c"
run = "test -x sum"
[[tests.commands]]
name = "adds"
run = "./sum"
input = "2 3"
output = "5"
points = 60
[[tests.commands]]
name = "ends"
run = "echo 7 7 MARKER | ./sum"
output = "^1\\d$"
comparison = "regex"
"#;

#[test]
fn a_command_passes_by_its_exit_code_and_its_output() {
    let workspace = problem(&[("problem.toml", COMMANDS)]);
    assert_eq!(of_cases(&workspace.judge("mine.c", SUM_C), "score"), "0 60 40");
    let row = workspace.judge("mine.c", SUM_C.replace("a + b", "a + a"));
    assert_cases(&row, "AC WA AC");
    assert_eq!(
        (&row["cases"][1]["evidence"]["answer"], &row["cases"][1]["evidence"]["output"]),
        (&json!("5"), &json!("4"))
    );
    assert_cases(&workspace.judge("mine.c", "broken"), "RE RE RE");
}

#[test]
fn a_program_that_the_machine_lacks_is_no_students_fault() {
    let workspace = problem(&[
        ("problem.toml", "[[tests.commands]]\nname = 'a'\nrun = 'absent sum.c'"),
        ("solutions/accepted/absentee.c", SUM_C),
    ]);
    assert_cases(&workspace.judge("sum.c", SUM_C), "JE");
}

#[test]
fn a_classroom_repository_is_a_problem_and_its_own_solution_fills_in_for_nobody() {
    let test = |name, run, output, comparison, timeout, points| {
        json!({"name": name, "setup": "sudo apt-get install gcc && cc -o sum *.c", "run": run, "input": "2 3",
               "output": output, "comparison": comparison, "timeout": timeout, "points": points})
    };
    let config = json!({"tests": [
        test("included", "./sum; echo done", "5", "included", 1.0, json!(3)),
        test("exact", "sh test.sh", "sum: 5\r\n", "exact", 1.0, json!(4)),
        test("slow", "./sum; while :; do :; done", "", "included", 0.01, json!(null)),
    ]});
    let workspace = problem(&[
        (".github/classroom/autograding.json", &config.to_string()),
        ("sum.c", SUM_C),
        ("test.sh", "echo sum: $(./sum)"),
    ]);
    let row = workspace.judge("mine.c", SUM_C);
    assert_cases(&row, "AC AC TLE");
    assert_eq!((&row["score"], &row["max_score"]), (&json!(7), &json!(7)));

    workspace.write("work/other.c", "int main(void) { return 0; }");
    workspace.write("work/test.sh", "echo sum: 5");
    assert_cases(&workspace.run(&["judge", "sum", "work", "--format", "json"]).row(), "WA WA TLE");
}

#[test]
fn a_public_command_shows_nothing_of_the_hidden_files() {
    let manifest = "[tests]\npublic = 'shown'\n[[tests.commands]]\nname = 'shown'\nrun = 'cc a.c && ./a.out'\n\
                    output = '5'\n[[tests.commands]]\nname = 'other'\nrun = 'true'";
    let workspace = problem(&[("problem.toml", manifest), ("tests/1.txt", "MARKER")]);
    let source =
        r#"int system(const char *); int main(void) { system("echo mine; cat tests/*"); }"#;
    let row = workspace.judge("a.c", source);
    assert_cases(&row, "WA AC");
    assert_eq!(row["cases"][0]["evidence"]["output"], "mine");
}
