//! Where new inputs and their answers come from.

use super::*;
use crate::commands::expect::Expect;
use crate::workspace::Ran;

fn stress(workspace: &Workspace, expression: &str, flags: &[&str]) -> Ran {
    workspace.write("mine.c", printing(expression));
    let arguments = ["stress", "sum", "mine.c", "--seed", "1", "--for", "20s", "--format", "json"];
    workspace.run(&[&arguments, flags].concat())
}

#[test]
fn a_generator_does_not_hide_the_shape() {
    let workspace = sum_with("shape = 'a, b: 1..9'\ngenerator = 'max.c'");
    remove_case(&workspace, "1");
    workspace.write("problems/sum/max.c", "int puts(const char *);\nint main() { puts(\"9 9\"); }");
    assert_eq!(stress(&workspace, "a + a", &[]).exits(1).json()["counterexample"]["verdict"], "WA");
}

#[test]
fn a_failed_case_is_shrunk_although_no_generated_input_fails() {
    let workspace = sum_with("shape = 'a, b: 0..10^9'");
    add_case(&workspace, "2", "123456789 55555", "123512344");
    let found = stress(&workspace, "a == 123456789 ? 0 : a + b", &[]).exits(1).json();
    assert_eq!(found["counterexample"]["input"], "123456789 0\n");
}

#[test]
fn answers_come_only_from_a_solution_that_passes_the_cases() {
    let workspace = Workspace::with_sum("shape = 'a, b: 1..3'");
    workspace.write("problems/sum/solutions/accepted/a.c", printing("a - b"));
    stress(&workspace, "a + b", &[]).exits(2).prints_stderr("no answers can come from");

    workspace.write("problems/sum/solutions/accepted/b.c", SUM_C);
    assert_eq!(
        stress(&workspace, "a + b", &[]).exits(0).json()["reference"],
        "problems/sum/solutions/accepted/b.c"
    );
    workspace.write("problems/sum/cases/2.in", "1 1\n");
    workspace.run(&["generate", "sum"]).exits(0);
    assert_eq!(workspace.read("problems/sum/cases/2.out"), "2\n");
}

#[test]
fn a_problem_without_cases_gets_its_first_one() {
    let workspace = Workspace::new();
    workspace.write("problems/sum/problem.toml", "reference = 'ref.c'\nshape = 'a, b: 0..9'");
    workspace.write("problems/sum/ref.c", SUM_C);
    stress(&workspace, "a - b", &["--save"]).exits(1);
    assert_eq!(workspace.read("problems/sum/cases/stress-1.in"), "0 1\n");
}

#[test]
fn a_groups_validator_arguments_decide_what_it_may_hold() {
    let groups = "[groups.small]\nvalidator_args = '5'\n[groups.large]";
    let workspace = sum_with(&format!("shape = 'a, b: 0..9'\nvalidator = 'valid.c'\n{groups}"));
    let validator = "#include <stdio.h>\nint main(int c, char **v) { int a; scanf(\"%d\", &a); return c > 1 && a > *v[1] - '0'; }";
    workspace.write("problems/sum/valid.c", validator);
    remove_case(&workspace, "1");
    add_case(&workspace, "large/1", "1 1", "2");
    add_case(&workspace, "small/1", "6 1", "7");
    workspace.run(&["verify"]).exits(2).prints_stderr("small/1.in is invalid");

    add_case(&workspace, "small/1", "5 1", "6");
    stress(&workspace, "a > 7 ? 0 : a + b", &["--save"])
        .exits(1)
        .prints_stderr("large/stress-1.in");
    stress(&workspace, "b > 7 ? 0 : a + b", &["--save"])
        .exits(1)
        .prints_stderr("small/stress-1.in");
}

const SHARED_SUM: &str = "shape = \"\"\"\nT: 1..50\nrepeat T: n: 2..100\nsum n <= 100\n\"\"\"\n[[cases]]\nname = 'big'\n";

#[test]
fn a_largest_case_may_be_one_large_test_and_keeps_its_bytes_once_pinned() {
    let workspace = sum_with(SHARED_SUM);
    let printed =
        |name| workspace.run(&["generate", "sum", "--print", name]).exits(0).stdout.clone();
    assert_eq!([printed("big"), printed("big.out")], ["1\n100\n", "101\n"]);
    workspace.run(&["generate", "sum"]).exits(0);
    assert_eq!(printed("big.in"), "1\n100\n");

    // This is the pin of the input with 50 tests, which the plain generator gives.
    workspace.write(
        "problems/sum/problem.toml",
        format!("reference = 'ref.c'\n{SHARED_SUM}pin = '85b779c200c60f79-b030cc98eed5f48c'"),
    );
    assert_eq!(printed("big").lines().count(), 51);
    workspace
        .run(&["generate", "sum", "--print", "bug"])
        .exits(2)
        .prints_stderr("did you mean `big`?");
}

#[test]
fn generate_warns_of_declared_cases_that_have_one_input() {
    let workspace = sum_with("shape = 'a, b: 7..7'\n[[cases]]\nname = 'same'\ncount = 2");
    workspace.run(&["generate", "sum"]).exits(0).prints_stderr("same-2 repeats same-1");
}

#[test]
fn a_case_that_differs_from_its_pin_can_be_printed() {
    let workspace = sum_with(
        "shape = 'a, b: 7..7'\n[[cases]]\nname = 'old'\npin = '0000000000000001-0000000000000002'",
    );
    let printed = workspace.run(&["generate", "sum", "--print", "old.out"]);
    assert_eq!(printed.exits(0).prints_stderr("has changed").stdout, "14\n");
}
