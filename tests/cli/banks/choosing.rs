//! The inputs that are made from a testlib validator, and `stress` with them.

use std::collections::HashSet;

use super::*;

/// Prints the size of its input, and so is right on any.
const COUNT_C: &str = "#include <stdio.h>\nint main(void) { int n = 0; while (getchar() != EOF) n++; printf(\"%d\\n\", n); }";

/// Returns the notice and the large random input of a problem with this validator and generator.
fn large_input(validator_body: &str, generator_body: &str) -> (String, String) {
    let workspace = bank();
    workspace.write(format!("{PAIRS}/metadata.yaml"), "");
    workspace.write(format!("{PAIRS}/correct.c"), COUNT_C);
    workspace.write(format!("{PAIRS}/validator.cpp"), validator(validator_body));
    workspace.write(format!("{PAIRS}/generator.c"), generator(generator_body));
    let notice = fields(&judge(&workspace, "boj-2000", COUNT_C)["generated"], "text").concat();
    (notice, workspace.run(&["generate", PAIRS, "--print", "large/random"]).exits(0).stdout.clone())
}

fn numbers(line: &str) -> Vec<usize> {
    line.split(' ').map(|word| word.parse().unwrap()).collect()
}

#[test]
#[ignore = "needs g++ and the sanitizers' libraries"]
fn a_tree_stays_a_tree_although_the_validator_does_not_ask_for_one() {
    let (_, input) = large_input(
        r#"int n = inf.readInt(2, 5000, "n"); inf.readEoln();
        for (int i = 1; i < n; i++) {
            inf.readInt(1, n, "u"); inf.readSpace();
            inf.readInt(1, n, "v"); inf.readEoln();
        }"#,
        r#"int n = 2 + rand() % 9; printf("%d\n", n);
        for (int i = 2; i <= n; i++) printf("%d %d\n", 1 + rand() % (i - 1), i);"#,
    );
    let mut reached = HashSet::from([1]);
    for edge in input.lines().skip(1).map(numbers) {
        assert!(reached.contains(&edge[0]) && reached.insert(edge[1]), "{edge:?}");
    }
    assert_eq!(reached.len(), 5000);
}

#[test]
#[ignore = "needs g++ and the sanitizers' libraries"]
fn a_grid_keeps_its_one_start_and_its_rows_follow_a_size() {
    let (notice, input) = large_input(
        r#"int n = inf.readInt(2, 300, "n"); inf.readEoln();
        for (int i = 0; i < n; i++) {
            std::string row = inf.readToken("[S.#]+", "row"); inf.readEoln();
            ensuref(int(row.size()) == n, "length");
        }"#,
        r##"int n = 2 + rand() % 5; printf("%d\n", n);
        for (int i = 0; i < n * n; i++) printf("%c%s", i == 1 ? 'S' : ".#"[rand() % 2], (i + 1) % n ? "" : "\n");"##,
    );
    assert!(notice.contains("bounds for n = 300."), "{notice}");
    assert_eq!(input.matches('S').count(), 1);
    assert!(input.contains('#') && input.contains('.'));
}

#[test]
#[ignore = "needs g++ and the sanitizers' libraries"]
fn a_bound_on_a_sum_is_met_and_a_terminator_ends_the_input() {
    let (notice, input) = large_input(
        r#"for (int n; (n = inf.readInt(0, 900, "n")) != 0;) {
            int sum = 0;
            for (int i = 0; i < n; i++) { inf.readSpace(); sum += inf.readInt(1, 5000, "a"); }
            inf.readEoln();
            ensuref(sum <= 5000, "sum");
        }
        inf.readEoln();"#,
        r#"for (int t = 1 + rand() % 3; t; t--) {
            int n = 1 + rand() % 5; printf("%d", n);
            while (n--) printf(" %d", 1 + rand() % 9);
            puts("");
        }
        puts("0");"#,
    );
    assert!(notice.contains("bounds for n = 900."), "{notice}");
    assert!(input.ends_with("\n0\n"), "{input}");
}

#[test]
#[ignore = "needs g++ and the sanitizers' libraries"]
fn a_matrix_gets_a_zero_diagonal_and_a_width_that_is_a_power_of_two() {
    let (notice, input) = large_input(
        r#"int n = inf.readInt(2, 64, "n"); inf.readEoln();
        ensuref((n & (n - 1)) == 0, "power");
        for (int i = 0; i < n * n; i++) {
            ensuref((inf.readInt(0, 1000000, "cost") == 0) == (i / n == i % n), "diagonal");
            inf.readEoln();
        }"#,
        r#"printf("2\n0\n%d\n%d\n0\n", 1 + rand() % 90, 1 + rand() % 90);"#,
    );
    assert!(notice.contains("bounds for n = 64."), "{notice}");
    assert_eq!(input.lines().filter(|line| *line == "0").count(), 64);
}

/// A problem in Tribunal's own format, with a validator and nothing else that makes inputs.
fn pairs_with_validator_only() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("testlib.h", include_str!("testlib.h"));
    workspace
        .write("problems/pairs/problem.toml", "reference = 'right.c'\nvalidator = 'validator.cpp'");
    workspace.write("problems/pairs/right.c", PAIRS_C);
    workspace.write("problems/pairs/validator.cpp", validator(PAIRS_VALIDATOR));
    workspace.write("problems/pairs/cases/1.in", "3\n4\n9\n4\n");
    workspace.write("problems/pairs/cases/1.out", "1\n");
    workspace
}

#[test]
#[ignore = "needs g++"]
fn stress_finds_and_shrinks_an_input_with_only_a_validator() {
    let workspace = pairs_with_validator_only();
    workspace
        .write("mine.c", PAIRS_C.replace("pairs += seen[value]++", "pairs += seen[value]++ > 0"));
    let arguments = ["stress", "pairs", "mine.c", "--seed", "1", "--for", "60s", "--save"];
    workspace.run(&arguments).exits(1);
    let input = workspace.read("problems/pairs/cases/stress-1.in");
    assert_eq!(input.lines().count(), 4, "{input}");
}

#[test]
#[ignore = "needs g++"]
fn strengthen_proposes_cases_with_only_a_validator() {
    let arguments = ["strengthen", "pairs", "--for", "10s", "--format", "json"];
    let proposed = pairs_with_validator_only().run(&arguments).exits(1).json();
    assert!(!fields(&proposed["cases"], "input").is_empty(), "{proposed}");
}

#[test]
#[ignore = "needs g++ and the sanitizers' libraries"]
fn stress_blames_no_program_for_an_input_that_overflows_the_reference() {
    let workspace = bank();
    let wide = SUM_C.replace("int a", "long long a").replace("%d", "%lld");
    let body = r#"inf.readInt(1, 2000000000, "a"); inf.readSpace();
        inf.readInt(1, 2000000000, "b"); inf.readEoln();"#;
    workspace.write(format!("{SUM}/validator.cpp"), validator(body));
    workspace.write("mine.c", wide);
    workspace.run(&["stress", SUM, "mine.c", "--seed", "1", "--for", "3s"]).exits(0);
}

#[test]
#[ignore = "needs g++ and the sanitizers' libraries"]
fn a_bound_that_follows_from_a_size_that_stops_short_is_not_called_reached() {
    let (notice, _) = large_input(
        r#"int n = inf.readInt(1, 100000, "n"); inf.readEoln();
        ensuref(n <= 500, "checked later");
        int m = inf.readInt(1, n, "m"); inf.readEoln();
        for (int i = 0; i < m; i++) { inf.readInt(1, 9, "a"); inf.readEoln(); }"#,
        r#"printf("3\n1\n%d\n", 1 + rand() % 9);"#,
    );
    assert!(notice.contains("m = 500 (its bound is unknown)"), "{notice}");
}
