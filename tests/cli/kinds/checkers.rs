//! Checker programs: their verdicts, scores and messages, and their own failures.

use std::collections::BTreeSet;

use super::*;
use crate::workspace::{SUM_C, assert_explained, assert_verdict};

const RIGHT_WRONG_CRASHED: [(&str, &str); 3] =
    [("say 5", "hear 5"), ("say 6", "hear 5"), ("say 5; abort", "hear 5")];

#[test]
fn a_checker_decides_in_either_protocol_and_needs_no_answers() {
    for protocol in PROTOCOLS {
        let row = judge(&scripted_problem(&checker_table(protocol), &RIGHT_WRONG_CRASHED));
        assert_cases(&row, "AC WA RE");
        assert_contains(&row["cases"][1]["message"], "heard 6");
    }
}

#[test]
fn a_checker_decides_under_the_fallback() {
    for protocol in PROTOCOLS {
        let workspace = scripted_problem(&checker_table(protocol), &RIGHT_WRONG_CRASHED);
        assert_cases(&judge_under_the_fallback(&workspace), "AC WA RE");
    }
}

#[test]
fn a_checker_is_given_the_answer() {
    for protocol in PROTOCOLS {
        let workspace = puppet_problem(&checker_table(protocol));
        add_case(&workspace, "1", "say 5\ncompare", "5");
        add_case(&workspace, "2", "say 5\ncompare", "6");
        assert_cases(&judge(&workspace), "AC WA");
    }
}

#[test]
fn an_answer_that_only_some_cases_lack_is_an_error() {
    let workspace = scripted_problem(&checker_table("testlib"), &[("say 5", "compare")]);
    add_case(&workspace, "1", "say 5\ncompare", "5");
    let ran = workspace.run(&["judge", "sum", "./puppet.c"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("0.in"), "{ran:?}");
}

#[test]
fn the_arguments_of_a_checker_follow_those_of_its_protocol() {
    let row = judge(&scripted_problem(
        &(checker_table("testlib") + "args = ['a b']"),
        &[("", "args; exit 1")],
    ));
    assert_explained(&row, "WA", "[input][output][answer][a b]");
}

#[test]
fn each_of_testlibs_rejections_is_wa() {
    let scripts = ["exit 1", "exit 2", "exit 4", "exit 8"].map(|script| ("", script));
    assert_cases(&judge(&scripted_problem(&checker_table("testlib"), &scripts)), "WA WA WA WA");
}

#[test]
fn testlib_points_count_in_each_unit() {
    for (unit, part, full) in [
        ("", "0.25", "1"),
        ("score_unit = 'percent'", "25", "100"),
        ("score_unit = 'points'", "12.5", "50"),
    ] {
        let part = format!("log points {part} well; exit 7");
        let full = format!("log points {full} well; exit 7");
        let row = judge(&scripted_problem(
            &(checker_table("testlib") + unit),
            &[("", &part), ("", &full)],
        ));
        assert_cases(&row, "WA AC");
        assert_scores(&row, &[12.5, 50.0]);
    }
}

#[test]
fn icpc_scores_count_in_each_unit() {
    for (unit, score) in
        [("", "12.5"), ("score_unit = 'percent'", "25"), ("score_unit = 'fraction'", "0.25")]
    {
        let score = format!("write feedback/score.txt {score}");
        let scripts = [("", score.as_str()), ("", "write feedback/score_multiplier.txt 0.5")];
        assert_scores(
            &judge(&scripted_problem(&(checker_table("icpc") + unit), &scripts)),
            &[12.5, 25.0],
        );
    }
}

#[test]
fn partially_correct_is_a_percentage_whatever_its_exit_code_usually_means() {
    let scripts = [
        "log partially correct (50) half; exit 50",
        "log partially correct (0) none; exit 0",
        "log partially correct (3) little; exit 3",
        "log a note first; log partially correct (0) none; exit 0",
        "log wrong answer, found:; log partially correct (100); exit 1",
    ];
    let row =
        judge(&scripted_problem(&checker_table("testlib"), &scripts.map(|script| ("", script))));
    assert_cases(&row, "WA WA WA WA WA");
    assert_scores(&row, &[10.0, 0.0, 0.6, 0.0, 0.0]);
}

#[test]
fn no_points_fail_a_sample_although_it_is_worth_none() {
    let workspace = puppet_problem(&(checker_table("testlib") + "score_unit = 'points'"));
    add_case(&workspace, "sample/1", "\nlog points 0; exit 7", "");
    add_case(&workspace, "sample/2", "\nlog points 100; exit 7", "");
    add_case(&workspace, "secret/1", "\nlog points 100; exit 7", "");
    assert_cases(&judge(&workspace), "WA AC AC");
}

#[test]
fn the_message_for_staff_is_kept_apart_from_the_students() {
    let script =
        "write feedback/judgemessage.txt it is 5; write feedback/teammessage.txt too big; exit 43";
    let case = &judge(&scripted_problem(&checker_table("icpc"), &[("", script)]))["cases"][0];
    assert_eq!([&case["message"], &case["student_message"]], ["it is 5", "too big"]);

    let case = &judge(&scripted_problem(&checker_table("testlib"), &[("", "log it is 5; exit 1")]))
        ["cases"][0];
    assert_eq!([&case["message"], &case["student_message"]], ["it is 5", ""]);
}

/// Asserts that each of these checker scripts gives `JE`, with a message that names its cause.
#[track_caller]
fn assert_judge_errors(protocol: &str, failures: &[(&str, &str)]) {
    let scripts: Vec<_> = failures.iter().map(|&(script, _)| ("", script)).collect();
    let manifest = checker_table(protocol) + "time_limit = '200ms'\nmemory_limit = 32";
    let ran = scripted_problem(&manifest, &scripts).run(&JUDGE);
    let row = ran.row();
    assert_cases(&row, &vec!["JE"; failures.len()].join(" "));
    assert!(ran.code == Some(2) && row["score"].is_null(), "{ran:?}");
    for (case, (_, cause)) in cases(&row).iter().zip(failures) {
        assert_contains(&case["message"], "check.c");
        assert_contains(&case["message"], cause);
    }
}

#[test]
fn a_checker_that_crashes_hangs_or_reports_its_own_failure_is_je() {
    let failures = [
        ("abort", "SIGABRT"),
        ("burn 9000", "CPU time"),
        ("sleep", "idle"),
        ("hog 100", "memory"),
        ("log FAIL no jury; exit 3", "its own failure: FAIL no jury"),
        ("exit 42", "code 42"),
    ];
    assert_judge_errors("testlib", &failures);
    assert_judge_errors("icpc", &[("abort", "SIGABRT"), ("exit 0", "42 or 43")]);
}

#[test]
fn a_score_that_makes_no_sense_is_je() {
    let failures = [
        ("exit 7", "no `points X`"),
        ("log points nan; exit 7", "`nan`"),
        ("log points -1; exit 7", "`-1`"),
        ("log points 2; exit 7", "score_unit"),
    ];
    assert_judge_errors("testlib", &failures);
    let both = "write feedback/score.txt 1; write feedback/score_multiplier.txt 1";
    assert_judge_errors("icpc", &[(both, "both"), ("write feedback/score.txt lots", "`lots`")]);
}

#[test]
fn a_checker_that_does_not_build_is_je_not_ce() {
    let workspace = scripted_problem(&checker_table("testlib"), &[("", "")]);
    workspace.write("problems/sum/check.c", "int main(void) { return undeclared; }");
    let row = judge(&workspace);
    assert_explained(&row, "JE", "check.c cannot be built");
    assert_contains(&row["message"], "undeclared");
}

#[test]
#[ignore = "needs Python"]
fn an_uncaught_exception_in_a_python_checker_is_je_not_wa() {
    let workspace = scripted_problem(
        &checker_table("testlib").replace("check.c", "check.py"),
        &[("say 5", ""), ("say 6", ""), ("say five", "")],
    );
    let source = "import sys\nsys.exit(int(open(sys.argv[2]).read()) != 5)\n";
    workspace.write("problems/sum/check.py", source);
    let row = judge(&workspace);
    assert_cases(&row, "AC WA JE");
    assert_contains(&row["cases"][2]["message"], "check.py crashed");
    assert_contains(&row["cases"][2]["message"], "ValueError");
}

#[test]
fn a_checker_is_confined() {
    let workspace = puppet_problem(&checker_table("testlib"));
    let private = workspace.write("private", "");
    add_case(&workspace, "1", &format!("\nneed {}", private.display()), "");
    assert_verdict(&judge_with(&workspace, &["--no-sandbox"]), "AC");
    assert_explained(&judge(&workspace), "WA", "cannot open");
    assert_explained(&judge_under_the_fallback(&workspace), "WA", "cannot open");
}

#[test]
fn a_checker_is_built_once_for_all_cases_and_submissions() {
    let workspace = scripted_problem(&checker_table("testlib"), &[("", ""); 2]);
    // Each build gets another `STAMP`, which the checker prints as its message.
    let stamping = r#"[languages.c]
build = ["/bin/sh", "-c", '"$0" -DSTAMP=$(date +1%N) -o a.out "$@"', "{tool}", "{sources}"]"#;
    workspace.write("tribunal.toml", stamping);
    let source = "#include <stdio.h>\nint main(void) { fprintf(stderr, \"%d\", STAMP); }";
    workspace.write("problems/sum/check.c", source);
    for name in ["a", "b"] {
        workspace.write(format!("problems/sum/solutions/accepted/{name}.c"), "int main(void) {}");
    }
    let stamps = || {
        let report = workspace.run(&["verify", "--format", "json", "--no-cache", "-j", "2"]).json();
        let all: Vec<_> = report["results"].as_array().unwrap().iter().flat_map(cases).collect();
        assert_eq!(all.len(), 4, "{report:#}");
        all.iter().map(|case| case["message"].to_string()).collect::<BTreeSet<_>>()
    };
    let first = stamps();
    let second = stamps();
    assert!(first.len() == 1 && first != second, "{first:?} {second:?}");
}

#[test]
fn a_checker_finds_its_data_files_but_not_the_feedback_left_in_its_folder() {
    let workspace = Workspace::with_sum("[checker]\nprogram = 'check'\nprotocol = 'icpc'");
    let source =
        "#include <stdio.h>\nint main(void) { return fopen(\"words.txt\", \"r\") ? 42 : 43; }";
    workspace.write("problems/sum/check/check.c", source);
    workspace.write("problems/sum/check/words.txt", "five");
    workspace.write("problems/sum/check/feedback/score.txt", "1");
    let row = workspace.judge("sum.c", SUM_C);
    assert_cases(&row, "AC");
    assert_scores(&row, &[100.0]);
}

#[test]
fn a_checker_finds_headers_of_every_extension_also_through_a_link_in_its_folder() {
    let workspace = scripted_problem("[checker]\nprogram = 'own'\nprotocol = 'icpc'", &[("", "")]);
    let source = "#include \"a.hh\"\n#include \"b.h\"\nint main(void) { return A + B; }";
    workspace.write("problems/sum/own/check.c", source);
    workspace.write("problems/sum/a.hh", "#define A 40");
    workspace.write("problems/sum/b.h", "#define B 2");
    std::os::unix::fs::symlink("../b.h", workspace.path("problems/sum/own/b.h")).unwrap();
    assert_cases(&judge(&workspace), "AC");
}

#[test]
fn verify_warns_where_the_accepted_solutions_fall_short_of_full_marks() {
    for (part, falls_short) in [("1", false), ("0.25", true)] {
        let script = format!("write feedback/score_multiplier.txt {part}");
        let workspace = scripted_problem(&checker_table("icpc"), &[("", &script)]);
        // A source counts as a solution even if it is named like a note.
        workspace.write("problems/sum/solutions/accepted/notes.c", PUPPET_C);
        let ran = workspace.run(&["verify"]);
        let warns = ran.stderr.contains("earns more than 25 of 100 points");
        assert_eq!((ran.code, warns), (Some(0), falls_short), "{ran:?}");
    }
}
