//! A submission in talk with an interactor, which first sends it its orders.

use super::*;
use crate::workspace::assert_explained;

const ASKS: &str = "brief; hear 5";

fn interactor(protocol: &str) -> String {
    checker(protocol) + "interactive = true\n"
}

fn transcript(case: &Value) -> &Value {
    &case["evidence"]["transcript"]
}

fn assert_talks_are_judged(judge: fn(&Workspace) -> Value) {
    let referee = "brief; hear ? 1; say higher; hear ! 2";
    let orders = ["say ? 1; listen; say ! 2", "say ? 1; listen; say ! 3", "abort"];
    for protocol in PROTOCOLS {
        let row = judge(&refereed(&interactor(protocol), &orders.map(|order| (order, referee))));
        assert_cases(&row, "AC WA RE");
        assert_holds(&row["cases"][1]["message"], "heard ! 3");
        assert_holds(transcript(&row["cases"][1]), "> ? 1\n< higher\n> ! 3");
    }
}

#[test]
fn an_interactor_decides_in_either_protocol_and_a_failure_shows_the_transcript() {
    assert_talks_are_judged(judge);
}

#[test]
fn an_interactor_decides_under_the_fallback() {
    assert_talks_are_judged(judge_under_the_fallback);
}

/// The protocols take 25 runs each.
#[track_caller]
fn assert_fifty_times(orders: &str, verdict: &str, words: &str) {
    for protocol in PROTOCOLS {
        let manifest = format!("time_limit = '100ms'\n{}time_limit = 1", interactor(protocol));
        let row = judge_with(&refereed(&manifest, &[(orders, ASKS); 25]), &["-j", "9"]);
        assert_cases(&row, &[verdict; 25].join(" "));
        cases(&row).iter().for_each(|case| assert_holds(&case["message"], words));
    }
}

#[test]
fn a_bad_query_and_then_more_writes_is_always_wa() {
    assert_fifty_times("say 6; babble", "WA", "heard 6");
}

#[test]
fn a_bad_query_and_then_an_abort_is_always_wa() {
    assert_fifty_times("say 6; abort", "WA", "heard 6");
}

#[test]
fn exiting_at_once_is_always_wa() {
    assert_fifty_times("exit 0", "WA", "heard");
}

#[test]
fn aborting_at_once_is_always_re() {
    assert_fifty_times("abort", "RE", "SIGABRT");
}

#[test]
fn never_flushing_is_always_tle() {
    assert_fifty_times("mutter 5; listen", "TLE", "flush");
}

#[test]
fn limits_and_crashes_count_after_the_right_reply() {
    let orders = ["say 5; abort", "say 5; burn 9000", "say 5; hog 100", "say 5; babble"];
    let manifest = format!("time_limit = '300ms'\nmemory_limit = 32\n{}", interactor("icpc"));
    let row = judge(&refereed(&manifest, &orders.map(|order| (order, ASKS))));
    assert_cases(&row, "RE TLE MLE TLE");
    assert_scores(&row, &[0.0; 4]);
}

#[test]
fn partial_points_go_only_to_a_program_that_ends_well() {
    let referee = "brief; hear 5; log points 0.5; exit 7";
    let orders = [("say 5", referee), ("say 5; listen; abort", referee)];
    let row = judge(&refereed(&interactor("testlib"), &orders));
    assert_cases(&row, "WA RE");
    assert_scores(&row, &[25.0, 0.0]);
}

#[test]
fn the_interactors_time_is_not_the_programs() {
    let manifest = format!("time_limit = '100ms'\n{}", interactor("icpc"));
    let orders = [("listen; say 5", "brief; burn 1400; say now; hear 5")];
    assert_cases(&judge(&refereed(&manifest, &orders)), "AC");
}

#[test]
fn an_interactor_that_crashes_hangs_or_reports_its_own_failure_is_je() {
    let faults = ["brief; abort", "brief; burn 9000", "brief; sleep", "brief; exit 3"];
    let manifest = format!("time_limit = '100ms'\n{}time_limit = '100ms'", interactor("testlib"));
    let row = judge(&refereed(&manifest, &faults.map(|fault| ("listen", fault))));
    assert_cases(&row, "JE JE JE JE");
    cases(&row).iter().for_each(|case| assert_holds(&case["message"], "check.c"));
}

#[test]
fn a_long_talk_is_judged_whole_and_its_transcript_keeps_both_ends() {
    let referee = "brief; ask 3000; hear done";
    let orders = [("echo 3000; say done", referee), ("echo 3000; say oops", referee)];
    let row = judge(&refereed(&interactor("icpc"), &orders));
    assert_cases(&row, "AC WA");
    let transcript = transcript(&row["cases"][1]);
    for part in ["< 2999\n> 2999", "more lines", "< 0\n> 0\n> oops"] {
        assert_holds(transcript, part);
    }
    assert!(transcript.as_str().unwrap().lines().count() < 30, "{transcript}");
}

#[test]
fn forgetting_to_flush_late_in_a_talk_is_tle_with_its_transcript() {
    let manifest = format!("time_limit = '100ms'\n{}time_limit = 1", interactor("icpc"));
    let row =
        judge(&refereed(&manifest, &[("echo 30; mutter 5; listen", "brief; ask 30; hear 5")]));
    assert_explained(&row, "TLE", "flush");
    assert_holds(transcript(&row["cases"][0]), "< 0\n> 0");
}

#[test]
fn a_result_file_is_compared_with_the_answer() {
    let workspace = problem(&interactor("testlib"));
    add_case(&workspace, "1", "\nbrief; write output 5", "5");
    add_case(&workspace, "2", "\nbrief; write output 6", "5");
    assert_cases(&judge(&workspace), "AC WA");
}

#[test]
fn a_result_checker_judges_the_result_file() {
    let manifest = interactor("testlib") + "result_checker = 'odd.c'";
    let orders = ["brief; write output 5", "brief; write output 6", "write output 5; exit 1"];
    let workspace = refereed(&manifest, &orders.map(|order| ("", order)));
    let odd = "#include <stdio.h>
int main(int argc, char **argv) { return getc(fopen(argv[2], \"r\")) % 2 == 0; }";
    workspace.write("problems/sum/odd.c", odd);
    assert_cases(&judge(&workspace), "AC WA WA");
}

#[test]
fn the_program_is_not_given_the_interactors_input() {
    let row = judge(&refereed(&interactor("icpc"), &[("show input", "brief; need input")]));
    assert_explained(&row, "RE", "exit code 1");
}
