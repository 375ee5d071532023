//! Interactive problems. The interactor starts with `brief`, which sends the submission its script.

use super::*;
use crate::workspace::assert_explained;

const EXPECTS_5: &str = "brief; hear 5";

fn interactor_table(protocol: &str) -> String {
    checker_table(protocol) + "interactive = true\n"
}

fn transcript(case: &Value) -> &Value {
    &case["evidence"]["transcript"]
}

fn assert_interactions_are_judged(judge: fn(&Workspace) -> Value) {
    let interactor_script = "brief; hear ? 1; say higher; hear ! 2";
    let scripts = ["say ? 1; listen; say ! 2", "say ? 1; listen; say ! 3", "abort"];
    for protocol in PROTOCOLS {
        let row = judge(&scripted_problem(
            &interactor_table(protocol),
            &scripts.map(|script| (script, interactor_script)),
        ));
        assert_cases(&row, "AC WA RE");
        assert_contains(&row["cases"][1]["message"], "heard ! 3");
        assert_contains(transcript(&row["cases"][1]), "> ? 1\n< higher\n> ! 3");
    }
}

#[test]
fn an_interactor_decides_in_either_protocol_and_a_failure_shows_the_transcript() {
    assert_interactions_are_judged(judge);
}

#[test]
fn an_interactor_decides_under_the_fallback() {
    assert_interactions_are_judged(judge_under_the_fallback);
}

/// The number of runs in each protocol for a test in which both sides race to end first.
const RACES: usize = 10;

/// Asserts that a submission gets the same verdict and message in each of `runs` runs.
#[track_caller]
fn assert_always(runs: usize, script: &str, verdict: &str, message: &str) {
    for protocol in PROTOCOLS {
        let manifest =
            format!("time_limit = '100ms'\n{}time_limit = 1", interactor_table(protocol));
        let workspace = scripted_problem(&manifest, &vec![(script, EXPECTS_5); runs]);
        let row = judge_with(&workspace, &["-j", "9"]);
        assert_cases(&row, &vec![verdict; runs].join(" "));
        for case in cases(&row) {
            assert_contains(&case["message"], message);
        }
    }
}

#[test]
fn a_bad_query_and_then_more_writes_is_always_wa() {
    assert_always(RACES, "say 6; babble", "WA", "heard 6");
}

#[test]
fn a_bad_query_and_then_an_abort_is_always_wa() {
    assert_always(RACES, "say 6; abort", "WA", "heard 6");
}

#[test]
fn exiting_at_once_is_always_wa() {
    assert_always(RACES, "exit 0", "WA", "heard");
}

#[test]
fn aborting_at_once_is_always_re() {
    assert_always(RACES, "abort", "RE", "SIGABRT");
}

#[test]
fn never_flushing_is_always_tle() {
    // Both sides wait here, so there is no race to repeat.
    assert_always(2, "mutter 5; listen", "TLE", "flush");
}

#[test]
fn either_side_can_end_the_others_input_by_closing_its_output() {
    let scripts = [
        ("drain; say 5", "brief; say 1; close; hear 5"),
        ("echo 3000; drain; say 5", "brief; ask 3000; close; hear 5"),
        ("say 5; close; listen", "brief; hear 5; drain; say done"),
    ];
    let workspace = scripted_problem(&interactor_table("icpc"), &scripts);
    assert_cases(&judge(&workspace), "AC AC AC");
    assert_cases(&judge_under_the_fallback(&workspace), "AC AC AC");
}

#[test]
fn a_crash_after_closing_the_output_is_the_programs_even_if_the_interactor_crashes_too() {
    let scripts = [("close; burn 300; abort", "brief; drain; abort")];
    assert_cases(&judge(&scripted_problem(&interactor_table("icpc"), &scripts)), "RE");
}

#[test]
fn two_sides_that_wait_for_each_other_are_tle_and_are_told_so() {
    // In the last case the interactor is so slow that the run is repeated with a longer wall limit.
    let scripts = [
        ("babble", "brief; babble"),
        ("listen", "brief; listen"),
        ("listen", "brief; burn 2200; listen"),
    ];
    let manifest = format!("time_limit = '500ms'\n{}", interactor_table("icpc"));
    let row = judge(&scripted_problem(&manifest, &scripts));
    assert_cases(&row, "TLE TLE TLE");
    for case in cases(&row) {
        assert_contains(&case["message"], "each waits for the other");
    }
}

#[test]
fn limits_and_crashes_count_after_the_right_reply() {
    let scripts = ["say 5; abort", "say 5; burn 9000", "say 5; hog 100", "say 5; babble"];
    let manifest = format!("time_limit = '300ms'\nmemory_limit = 32\n{}", interactor_table("icpc"));
    let row = judge(&scripted_problem(&manifest, &scripts.map(|script| (script, EXPECTS_5))));
    assert_cases(&row, "RE TLE MLE TLE");
    assert_scores(&row, &[0.0; 4]);
}

#[test]
fn partial_points_go_only_to_a_program_that_ends_well() {
    let interactor_script = "brief; hear 5; log points 0.5; exit 7";
    let scripts = [("say 5", interactor_script), ("say 5; listen; abort", interactor_script)];
    let row = judge(&scripted_problem(&interactor_table("testlib"), &scripts));
    assert_cases(&row, "WA RE");
    assert_scores(&row, &[25.0, 0.0]);
}

#[test]
fn the_interactors_time_is_not_the_programs() {
    let manifest = format!("time_limit = '100ms'\n{}", interactor_table("icpc"));
    let scripts = [("listen; say 5", "brief; burn 1400; say now; hear 5")];
    assert_cases(&judge(&scripted_problem(&manifest, &scripts)), "AC");
}

#[test]
fn an_interactor_that_crashes_hangs_or_reports_its_own_failure_is_je() {
    let failures = ["brief; abort", "brief; burn 9000", "brief; sleep", "brief; exit 3"];
    let manifest =
        format!("time_limit = '100ms'\n{}time_limit = '100ms'", interactor_table("testlib"));
    let row = judge(&scripted_problem(&manifest, &failures.map(|failure| ("listen", failure))));
    assert_cases(&row, "JE JE JE JE");
    for case in cases(&row) {
        assert_contains(&case["message"], "check.c");
    }
}

#[test]
fn a_long_exchange_is_judged_whole_and_its_transcript_keeps_both_ends() {
    let interactor_script = "brief; ask 3000; hear done";
    let scripts =
        [("echo 3000; say done", interactor_script), ("echo 3000; say oops", interactor_script)];
    let row = judge(&scripted_problem(&interactor_table("icpc"), &scripts));
    assert_cases(&row, "AC WA");
    let transcript = transcript(&row["cases"][1]);
    for part in ["< 2999\n> 2999", "more lines", "< 0\n> 0\n> oops"] {
        assert_contains(transcript, part);
    }
    assert!(transcript.as_str().unwrap().lines().count() < 30, "{transcript}");
}

#[test]
fn forgetting_to_flush_late_in_an_exchange_is_tle_with_its_transcript() {
    let manifest = format!("time_limit = '100ms'\n{}time_limit = 1", interactor_table("icpc"));
    let row = judge(&scripted_problem(
        &manifest,
        &[("echo 30; mutter 5; listen", "brief; ask 30; hear 5")],
    ));
    assert_explained(&row, "TLE", "flush");
    assert_contains(transcript(&row["cases"][0]), "< 0\n> 0");
}

#[test]
fn a_result_file_is_compared_with_the_answer() {
    let workspace = puppet_problem(&interactor_table("testlib"));
    add_case(&workspace, "1", "\nbrief; write output 5", "5");
    add_case(&workspace, "2", "\nbrief; write output 6", "5");
    assert_cases(&judge(&workspace), "AC WA");
}

#[test]
fn a_result_checker_judges_the_result_file() {
    let manifest = interactor_table("testlib") + "result_checker = 'odd.c'";
    let scripts = ["brief; write output 5", "brief; write output 6", "write output 5; exit 1"];
    let workspace = scripted_problem(&manifest, &scripts.map(|script| ("", script)));
    let odd = "#include <stdio.h>
int main(int argc, char **argv) { return getc(fopen(argv[2], \"r\")) % 2 == 0; }";
    workspace.write("problems/sum/odd.c", odd);
    assert_cases(&judge(&workspace), "AC WA WA");
}

#[test]
fn the_program_is_not_given_the_interactors_input() {
    let row =
        judge(&scripted_problem(&interactor_table("icpc"), &[("show input", "brief; need input")]));
    assert_explained(&row, "RE", "exit code 1");
}
