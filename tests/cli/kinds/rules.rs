//! Limited languages, groups that require others, and allowances.

use super::*;
use crate::workspace::{SUM_C, assert_explained, assert_verdict};

#[test]
fn a_language_that_the_problem_does_not_take_is_ce_naming_those_it_does() {
    let workspace = Workspace::with_sum("languages = ['c', 'java']");
    assert_verdict(&workspace.judge("sum.c", SUM_C), "AC");
    assert_explained(&workspace.judge("sum.py", "print(5)"), "CE", "C or Java");
}

#[test]
fn a_group_is_skipped_when_one_that_it_requires_fails_for_any_number_of_jobs() {
    let workspace = puppet_problem(
        "[groups.a]\npoints = 10
[groups.b]\npoints = 20\nrequires = ['a']
[groups.c]\npoints = 30\nrequires = ['b']
[groups.d]\npoints = 40",
    );
    for name in ["a/1", "b/1", "c/1", "d/1"] {
        add_case(&workspace, name, "say 5", "5");
    }
    // The failure is slow, so a second job gets to the groups that depend on it.
    for (last, verdicts, score) in
        [("burn 200; say 6", "AC WA SKIP SKIP AC", 45), ("say 5", "AC AC AC AC AC", 100)]
    {
        add_case(&workspace, "a/2", last, "5");
        for jobs in ["1", "2"] {
            let row = judge_with(&workspace, &["-j", jobs]);
            assert_cases(&row, verdicts);
            assert_eq!(row["score"], score);
        }
    }
}

#[test]
fn an_allowance_widens_the_limits_of_its_language_alone() {
    let judge = |allowances: &str| {
        let workspace =
            puppet_problem(&format!("time_limit = '200ms'\nmemory_limit = 16\n{allowances}"));
        add_case(&workspace, "1", "burn 400; say 5", "5");
        add_case(&workspace, "2", "hog 24; say 5", "5");
        judge(&workspace)
    };
    let table = "time_factor = 3\nextra_time = '1s'\nmemory_factor = 2\nextra_memory = '8MiB'";
    let row = judge(&format!("[allowances.c]\n{table}"));
    assert_cases(&row, "AC AC");
    assert_eq!([&row["time_limit_ms"], &row["memory_limit_kib"]], [1600, 40 << 10]);
    assert_cases(&judge(&format!("[allowances.python]\n{table}")), "TLE MLE");
    assert_cases(&judge("allowances = true"), "TLE MLE");
}

#[test]
#[ignore = "needs Python"]
fn the_usual_allowances_are_off_unless_asked_for() {
    for (allowances, limits) in [("", [1000, 64 << 10]), ("allowances = true", [5000, 128 << 10])] {
        let workspace =
            Workspace::with_sum(&format!("time_limit = 1\nmemory_limit = 64\n{allowances}"));
        let row = workspace.judge("sum.py", "print(5)");
        assert_eq!([&row["time_limit_ms"], &row["memory_limit_kib"]], limits);
    }
}
