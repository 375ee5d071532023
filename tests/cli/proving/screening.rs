//! Screening finds what ordinary runs find, and reports nothing that they do not confirm.

use serde_json::Value;

use super::*;

/// Stresses a source on all inputs of a small shape, and returns the JSON.
fn stress(workspace: &Workspace, name: &str, source: &str) -> Value {
    workspace.write(name, source);
    workspace
        .run(&["stress", "sum", name, "--seed", "1", "--for", "100s", "--format", "json"])
        .json()
}

fn problem() -> Workspace {
    sum_with("shape = 'a, b: 0..11'")
}

fn failing_input(report: &Value) -> &str {
    report["counterexample"]["input"].as_str().unwrap_or("none")
}

/// Returns a Python source that fails on one input, unless `condition` holds.
fn python_wrong_unless(condition: &str) -> String {
    format!(
        "import os\na, b = map(int, input().split())\nprint(a + b + ((a, b) == (9, 4) and not ({condition})))"
    )
}

#[test]
#[ignore = "needs python3"]
fn python_is_screened_and_a_failure_that_only_the_screen_sees_is_not_reported() {
    let workspace = problem();
    let is_screened = "os.path.exists('.screen-input')";
    assert_eq!(failing_input(&stress(&workspace, "a.py", &python_wrong_unless("False"))), "9 4\n");
    assert_eq!(
        failing_input(&stress(
            &workspace,
            "b.py",
            &python_wrong_unless(&format!("not {is_screened}"))
        )),
        "none"
    );
    // Only a search that screens can miss this one.
    assert_eq!(
        failing_input(&stress(&workspace, "c.py", &python_wrong_unless(is_screened))),
        "none"
    );
}

#[test]
#[ignore = "needs python3"]
fn a_python_program_may_use_threads_descriptors_and_exit() {
    let source = "import sys, threading
def main():
    a, b = map(int, open(0).read().split())
    print(a + b if a < 11 else 0)
threading.Thread(target=main).start()
sys.exit(0)";
    assert_eq!(failing_input(&stress(&problem(), "a.py", source)), "11 0\n");
}

#[test]
#[ignore = "needs a JDK"]
fn java_is_screened_with_new_static_fields_and_may_exit() {
    let source = |wrong: &str| {
        format!(
            "import java.io.*;
class Main {{
    static long total = 0;
    public static void main(String[] args) {{
        var in = new java.util.Scanner(new FileInputStream(FileDescriptor.in));
        int a = in.nextInt(), b = in.nextInt();
        total += a + b;
        System.out.println(total);
        System.exit(a == 9 && b == 4 && {wrong} ? 1 : 0);
    }}
}}"
        )
    };
    let workspace = problem();
    let found = stress(&workspace, "a.java", &source("true"));
    assert_eq!(
        [failing_input(&found), found["counterexample"]["verdict"].as_str().unwrap()],
        ["9 4\n", "RE"]
    );
    // Only a search that screens can miss this one.
    let missed = stress(&workspace, "b.java", &source("!new File(\".screen-input\").exists()"));
    assert_eq!((failing_input(&missed), missed["tried"].as_u64()), ("none", Some(144)));
}

#[test]
#[ignore = "needs python3"]
fn a_screened_reference_and_generator_give_true_answers() {
    let workspace = Workspace::with_sum("reference = 'ref.py'\ngenerator = 'gen.py'");
    workspace.write("problems/sum/gen.py", "import sys\nprint(int(sys.argv[1]) % 3, 1)");
    // Under the screen, this reference is wrong on every input.
    let reference =
        "import os\nprint(sum(map(int, input().split())) + os.path.exists('.screen-input'))";
    workspace.write("problems/sum/ref.py", reference);
    workspace.write("mine.c", printing("a == 2 && b == 1 ? 0 : a + b"));
    let found = workspace
        .run(&["stress", "sum", "mine.c", "--seed", "1", "--for", "2s", "--format", "json"])
        .json();
    assert_eq!(
        [failing_input(&found), found["counterexample"]["answer"].as_str().unwrap()],
        ["2 1\n", "3\n"]
    );
}
