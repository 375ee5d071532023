//! What `verify` finds besides missed labels.

use super::*;
use crate::commands::expect::Expect;

const RANDOM_C: &str =
    "({ unsigned r; long getrandom(void *, long, int); getrandom(&r, 4, 0); r; })";
const OVERFLOW: &str =
    "({ void *malloc(unsigned long); volatile int *v = malloc(12); v[3] = 0; 0; })";

fn subtasks() -> Workspace {
    let workspace = sum_with("[groups.small]\npoints = 30\n[groups.large]\npoints = 70");
    remove_case(&workspace, "1");
    add_case(&workspace, "small/1", "1 2", "3");
    add_case(&workspace, "large/1", "500 500", "1000");
    workspace
}

#[test]
fn a_solution_must_earn_the_score_that_it_states() {
    let workspace = subtasks();
    let verify_with = |folder: &str, expression| {
        let path = format!("problems/sum/solutions/{folder}/a.c");
        let file =
            workspace.write(path, format!("// @EXPECTED_SCORE@: 30\n{}", printing(expression)));
        let ran = workspace.run(&["verify"]);
        std::fs::remove_file(file).unwrap();
        ran
    };
    verify_with("wrong_answer", "a - b").exits(1).prints("expected a score of 30, but got 0");
    verify_with("partially_accepted", "(a + b) % 100").exits(0);
    verify_with("partially_accepted", "a + b").exits(1).prints("but got all");
}

#[test]
fn an_expected_score_that_is_no_number_is_an_error() {
    let workspace = sum_with("");
    workspace
        .write("problems/sum/solutions/accepted/a.c", format!("// @EXPECTED_SCORE@: all\n{SUM_C}"));
    workspace.run(&["verify"]).exits(2).prints_stderr("expects `all`");
}

#[test]
fn a_misspelt_label_is_an_error_only_to_verify() {
    let workspace = sum_with("");
    workspace.write("problems/sum/solutions/acepted/a.c", SUM_C);
    workspace.run(&["verify"]).exits(2).prints_stderr("did you mean `accepted`?");
    workspace.run(&["judge", "sum", "problems/sum/ref.c"]).exits(0);
}

#[test]
fn a_constant_output_must_not_earn_most_of_the_points() {
    let workspace = sum_with("");
    add_case(&workspace, "2", "1 4", "5");
    add_case(&workspace, "3", "1 1", "2");
    workspace
        .run(&["verify", "--strict"])
        .exits(1)
        .prints_stderr("printing `5` earns 66.67 of 100");
    workspace
        .write("problems/sum/problem.toml", "reference = 'ref.c'\n[groups.main]\nscoring = 'all'");
    workspace.run(&["verify", "--strict"]).exits(0);
}

#[test]
fn a_checker_must_reject_damaged_output_without_crashing() {
    let workspace = sum_with("[checker]\nprogram = 'check.c'\nprotocol = 'testlib'");
    let verify_with = |body: &str| {
        let head = "#include <stdio.h>\nint main(int c, char **v) { long x = 0, n = fscanf(fopen(v[2], \"r\"), \"%ld\", &x);";
        workspace.write("problems/sum/check.c", format!("{head} {body} }}"));
        workspace.run(&["verify", "--strict"])
    };
    verify_with("return 0;").exits(1).prints_stderr("it accepts an empty output");
    verify_with("static volatile char ok[9] = {[5] = 1}; return !ok[x];")
        .exits(1)
        .prints_stderr("it fails on the answer with huge numbers");
    verify_with("return n != 1 || x != 5;").exits(0);
}

#[test]
fn a_slow_solution_must_miss_the_limit_clearly() {
    let workspace = sum_with("time_limit = '200ms'");
    let verify_with = |milliseconds: u32| {
        let burn = format!("({{ long clock(void); while (clock() < {milliseconds}000); a + b; }})");
        workspace.write("problems/sum/solutions/time_limit_exceeded/slow.c", printing(&burn));
        workspace.run(&["verify", "--strict"])
    };
    verify_with(210)
        .exits(1)
        .prints_stderr("would pass with 300 ms")
        .prints("suggested time limit: 100 ms");
    verify_with(5000).exits(0).prints("fastest too slow: over").prints("200 ms, as it is");
}

#[test]
#[ignore = "needs the sanitizers' libraries"]
fn sanitizers_find_errors_in_solutions_generators_and_checkers() {
    let workspace =
        sum_with("generator = 'gen.c'\n[checker]\nprogram = 'check.c'\nprotocol = 'testlib'");
    workspace
        .write("problems/sum/solutions/accepted/past.c", printing(&format!("a + b + {OVERFLOW}")));
    workspace.write(
        "problems/sum/gen.c",
        format!("int puts(const char *);\nint main() {{ puts(\"1 1\"); return {OVERFLOW}; }}"),
    );
    workspace.write("problems/sum/check.c", format!("int main() {{ return {OVERFLOW}; }}"));
    workspace.run(&["verify"]).exits(0);

    let report = workspace.run(&["verify", "--sanitize", "--format", "json"]).exits(1).json();
    let faults = report["faults"].as_array().unwrap();
    assert_eq!(faults.len(), 3, "{faults:?}");
    for (fault, place) in
        faults.iter().zip(["line 2 of past.c", "line 1 of check.c", "line 2 of gen.c"])
    {
        assert!(fault["text"].as_str().unwrap().contains(place), "{fault}");
    }
}

#[test]
fn repeating_finds_a_result_that_varies() {
    let workspace = sum_with("");
    workspace.run(&["verify", "--repeat", "3"]).exits(0);
    workspace.write(
        "problems/sum/solutions/accepted/flaky.c",
        printing(&format!("a + b + {RANDOM_C} % 2")),
    );
    workspace.run(&["verify", "--repeat", "40"]).exits(1).prints("flaky.c differ: case 1 gets");
}

#[test]
fn the_answers_of_a_reference_that_varies_are_not_pinned() {
    let settings = "reference = 'ref.c'\nshape = 'a, b: 1..9'\n[[cases]]\nname = 'g'\n";
    let workspace = Workspace::with_sum(settings);
    workspace.write("problems/sum/ref.c", printing(RANDOM_C));
    workspace.run(&["generate", "sum"]).exits(2).prints_stderr("two runs of the reference");
    assert_eq!(workspace.read("problems/sum/problem.toml"), settings);

    workspace
        .write("problems/sum/problem.toml", format!("{settings}pin = '{0}-{0}'", "0".repeat(16)));
    workspace.run(&["verify"]).exits(2).prints_stderr("two runs of the reference");
}
