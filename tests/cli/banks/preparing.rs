//! Which inputs become the cases of a bank's problem, and what the report says of them.

use super::*;

const SLOW_PAIRS_C: &str = r#"#include <stdio.h>
volatile int values[200000];
int main(void) {
    long long pairs = 0;
    int n, value;
    scanf("%d", &n);
    for (int i = 0; i < n && scanf("%d", &value); values[i++] = value)
        for (int j = 0; j < i; j++) pairs += values[j] == value;
    printf("%lld\n", pairs);
}"#;

fn case_names(report: &Value) -> Vec<&str> {
    fields(&report["results"][0]["cases"], "name")
}

fn pairs_bank() -> Workspace {
    let workspace = bank();
    write_pairs(&workspace);
    workspace
}

#[test]
fn the_cases_are_the_fixed_inputs_and_seeded_ones_and_the_report_says_so() {
    let report = judge(&bank(), "boj-1000", SUM_C);
    assert_verdict(&report["results"][0], "AC");
    assert_eq!(case_names(&report)[..3], ["sample/1", "small/additional_1", "small/generated-1"]);
    assert_eq!(report["generated"][0]["reaches_bound"], false);
    let text = fields(&report["generated"], "text").concat();
    assert!(text.contains("not the original judge's") && text.contains("may not reach"), "{text}");
}

#[test]
fn a_generator_that_does_not_compile_is_left_out_unless_it_is_the_only_one() {
    let workspace = bank();
    workspace.write(format!("{SUM}/generator_broken.c"), "not C");
    assert_verdict(&judge(&workspace, "boj-1000", SUM_C)["results"][0], "AC");

    workspace.write(format!("{SUM}/generator_small.c"), "not C either");
    workspace.write("sum.c", SUM_C);
    let refused = workspace.run(&["judge", SUM, "sum.c"]);
    assert!(format!("{refused:?}").contains("generator_broken.c cannot be built"), "{refused:?}");
}

#[test]
fn no_weaker_cases_are_made_on_a_machine_whose_sanitizers_are_missing() {
    let workspace = bank();
    let broken = "[languages.c.diagnostic]\nflags = ['-lno-such-sanitizer']\nreport = '(never)'";
    workspace.write("tribunal.toml", broken);
    // The tests share a cache, in which the bank's usual cases may be.
    workspace.write(format!("{SUM}/additional_2.in"), "31 13\n");
    workspace.write("sum.c", SUM_C);
    let refused = workspace.run(&["judge", SUM, "sum.c"]);
    assert!(format!("{refused:?}").contains("cannot build with sanitizers"), "{refused:?}");
}

#[test]
fn a_memory_limit_that_no_runtime_meets_is_raised() {
    let workspace = bank();
    workspace.write(format!("{SUM}/metadata.yaml"), metadata(1000, "Tiny").replace("128", "1"));
    assert_verdict(&judge(&workspace, "boj-1000", SUM_C)["results"][0], "AC");
}

#[test]
fn a_sample_stays_one_although_another_file_has_its_input() {
    let workspace = bank();
    workspace.write(format!("{SUM}/additional_1.in"), "2 3\n");
    assert_eq!(case_names(&judge(&workspace, "boj-1000", SUM_C))[0], "sample/1");
}

#[test]
fn an_input_that_is_named_like_a_generated_one_keeps_its_own_answer() {
    let workspace = bank();
    workspace.write(format!("{SUM}/generated-1.in"), "900 90\n");
    let report = judge(&workspace, "boj-1000", SUM_C);
    assert_verdict(&report["results"][0], "AC");
    assert_eq!(case_names(&report)[2..4], ["small/2-generated-1", "small/generated-1"]);
}

#[test]
#[ignore = "needs g++"]
fn a_checker_gets_outputs_without_the_white_space_at_the_ends_of_lines() {
    let workspace = bank();
    let bytewise = "#include <cstdio>\nint main(int, char **files) {
        FILE *output = fopen(files[2], \"r\"), *answer = fopen(files[3], \"r\");
        for (int byte = 0; byte != EOF;) if ((byte = getc(output)) != getc(answer) || byte == 10) return 1; }";
    workspace.write(format!("{SUM}/checker.cpp"), bytewise);
    for (format, verdict) in [("%d \\n\\n", "AC"), (" %d\\n", "WA")] {
        let report = judge(&workspace, "boj-1000", &SUM_C.replace("%d\\n", format));
        assert_verdict(&report["results"][0], verdict);
    }
}

#[test]
fn one_failed_case_costs_all_points() {
    let wrong_when_large = SUM_C.replace("a + b", "(a + b) % 500");
    let report = judge(&bank(), "boj-1000", &wrong_when_large);
    assert_verdict(&report["results"][0], "WA");
    assert_eq!(report["results"][0]["score"], 0);
}

#[test]
fn a_problem_is_prepared_once_and_again_when_a_file_changes() {
    let workspace = bank();
    let cache = workspace.path("own-cache");
    let announces = || {
        let mut command = workspace.command(&["verify", SUM]);
        let ran = Ran::of(command.env("TRIBUNAL_CACHE", &cache));
        ran.exits(0);
        ran.stderr.contains("preparing the cases of boj-1000")
    };
    assert_eq!([announces(), announces()], [true, false]);
    workspace.write(format!("{SUM}/additional_1.in"), "8 8\n");
    assert!(announces());
}

#[test]
fn an_input_on_which_right_solutions_differ_is_left_out() {
    let workspace = bank();
    workspace.write(format!("{SUM}/correct_short.c"), SUM_C.replace("a + b", "(a + b) % 500"));
    let report = judge(&workspace, "boj-1000", SUM_C);
    assert_eq!(case_names(&report)[..2], ["sample/1", "small/generated-1"]);
}

#[test]
fn a_solution_that_fails_the_samples_gives_no_answers() {
    let workspace = bank();
    let wrong = SUM_C.replace("a + b", "a * b");
    workspace.write(format!("{SUM}/correct_first.c"), &wrong);
    assert_verdict(&judge(&workspace, "boj-1000", SUM_C)["results"][0], "AC");

    workspace.write(format!("{SUM}/correct_plain.c"), &wrong);
    let message = fields(&judge(&workspace, "boj-1000", SUM_C)["errors"], "message").concat();
    assert!(message.contains("no right solution passes its samples"), "{message}");
}

#[test]
fn a_problem_without_input_has_one_empty_case() {
    let workspace = bank();
    let hello = "#include <stdio.h>\nint main(void) { puts(\"hello\"); }";
    workspace.write(format!("{BANK}/testcase/boj/7/metadata.yaml"), "outputOnly: true\n");
    workspace.write(format!("{BANK}/testcase/boj/7/correct.c"), hello);
    assert_verdict(&judge(&workspace, "boj-7", hello)["results"][0], "AC");
    assert_verdict(&judge(&workspace, "boj-7", &hello.replace("hello", "bye"))["results"][0], "WA");
}

#[test]
#[ignore = "needs g++ and the sanitizers' libraries"]
fn the_validator_gives_cases_at_the_bounds_which_a_slow_program_fails() {
    let workspace = pairs_bank();
    let report = judge(&workspace, "boj-2000", SLOW_PAIRS_C);
    assert_verdict(&report["results"][0], "TLE");
    assert_eq!(report["generated"][0]["reaches_bound"], true);
    assert!(fields(&report["generated"], "text")[0].contains("N = 200000"), "{report}");
    assert_eq!(case_names(&report)[0], "sample/generated");

    let narrow = PAIRS_C.replace("long long", "int").replace("%lld", "%d");
    let report = judge(&workspace, "boj-2000", &narrow);
    let cases = report["results"][0]["cases"].as_array().unwrap();
    assert_eq!(cases.iter().find(|case| case["verdict"] == "WA").unwrap()["name"], "large/highest");
}

#[test]
#[ignore = "needs g++ and the sanitizers' libraries"]
fn an_input_that_overflows_the_reference_is_left_out() {
    let workspace = pairs_bank();
    let narrow = PAIRS_C.replace("long long", "int").replace("%lld", "%d");
    workspace.write(format!("{PAIRS}/correct_counting.c"), narrow);
    let report = judge(&workspace, "boj-2000", PAIRS_C);
    assert_verdict(&report["results"][0], "AC");
    let names = case_names(&report);
    assert!(names.contains(&"large/random") && !names.contains(&"large/highest"), "{names:?}");
}

#[test]
#[ignore = "needs the sanitizers' libraries"]
fn a_small_input_on_which_the_only_solution_overflows_is_left_out() {
    let workspace = bank();
    workspace.write(format!("{SUM}/additional_1.in"), "2000000000 2000000000\n");
    let wide = SUM_C.replace("int a", "long long a").replace("%d", "%lld");
    assert_verdict(&judge(&workspace, "boj-1000", &wide)["results"][0], "AC");
}

#[test]
#[ignore = "needs g++ and the sanitizers' libraries"]
fn an_input_that_the_reference_reads_differently_since_cpp_20_is_left_out() {
    let workspace = bank();
    let reference = "#include <cstring>\n#include <iostream>\nchar rows[2][4];
        int main() { std::cin >> rows[0]; std::cout << strlen((char *) rows); }";
    for (name, text) in [("metadata.yaml", ""), ("correct.cpp", reference), ("4.in", "abcd\n")] {
        workspace.write(format!("{PAIRS}/{name}"), text);
    }
    for length in 1..4 {
        workspace.write(format!("{PAIRS}/{length}.in"), "a".repeat(length));
    }
    let right = r#"#include <stdio.h>
        int main(void) { int n; scanf("%*s%n", &n); printf("%d", n); }"#;
    assert_verdict(&judge(&workspace, "boj-2000", right)["results"][0], "AC");
}

#[test]
#[ignore = "needs g++ and the sanitizers' libraries"]
fn a_slow_reference_gets_smaller_cases_and_the_report_admits_it() {
    let workspace = pairs_bank();
    workspace.write(format!("{PAIRS}/metadata.yaml"), "timeLimitMs: 100\n");
    workspace.write(format!("{PAIRS}/correct_counting.c"), SLOW_PAIRS_C);
    let report = judge(&workspace, "boj-2000", PAIRS_C);
    assert!(case_names(&report).contains(&"large/random"), "{report}");
    assert_eq!(report["generated"][0]["reaches_bound"], false);
    assert!(fields(&report["generated"], "text")[0].contains("(of 200000)"), "{report}");
}

#[test]
#[ignore = "needs g++ and the sanitizers' libraries"]
fn a_missing_testlib_is_explained_and_may_be_named() {
    let workspace = pairs_bank();
    std::fs::rename(workspace.path(format!("{BANK}/third_party/testlib")), workspace.path("lib"))
        .unwrap();
    let refused = workspace.run(&["verify", PAIRS]);
    refused.exits(2);
    assert!(refused.stderr.contains("TRIBUNAL_TESTLIB"), "{refused:?}");

    let mut command = workspace.command(&["verify", PAIRS]);
    Ran::of(command.env("TRIBUNAL_TESTLIB", workspace.path("lib"))).exits(0);
}
