//! Limits that rest on the isolation. They hold under `--no-sandbox` too, so the probe is shown to
//! work without Tribunal, or with a smaller demand.

use std::fs::File;

use serde_json::Value;

use super::fixture::{Fixture, action, assert_worked};
use super::host::{CONFINED, Host};
use crate::workspace::{Ran, Workspace, assert_explained, assert_verdict};

for_each_user!(the_number_of_processes_is_capped, files_in_the_working_folder_count_as_memory);

/// More than the cap of 256, and too few to keep other tests from starting processes.
const TOO_MANY: u32 = 300;

fn the_number_of_processes_is_capped(fixture: &Fixture) {
    let actions = [action("fork", TOO_MANY)];
    let input = File::open(fixture.write("action", &actions[0])).unwrap();
    assert_eq!(Ran::of(fixture.program(fixture.path("probe")).stdin(input)).stdout, "yes\n");
    for host in CONFINED {
        let row = fixture.attempt(host, &["./probe"], &actions);
        if row["sandbox"] == "namespaces" {
            assert_worked(&row, &actions, &[]);
        } else {
            assert_explained(&row, "RE", "processes");
        }
    }
}

fn files_in_the_working_folder_count_as_memory(fixture: &Fixture) {
    fixture.write("problems/sum/problem.toml", "time_limit = 30\nmemory_limit = 32");
    let verbs = ["fill", "fill-unlistable", "fill-masked"];
    let modest = verbs.map(|verb| action(verb, 2));
    assert_worked(&fixture.attempt(Host::Unconfined, &["./probe"], &modest), &modest, &modest);
    let actions = [&modest[..1], &verbs.map(|verb| action(verb, 40))].concat();
    for host in CONFINED {
        let row = fixture.attempt(host, &["./probe"], &actions);
        let verdicts = [0, 1, 2, 3].map(|case| &row["cases"][case]["verdict"]);
        // The fallback cannot measure a folder that it cannot list, so it lets none be made.
        let unlistable = if row["sandbox"] == "namespaces" { "MLE" } else { "WA" };
        assert_eq!(verdicts, ["AC", "MLE", unlistable, "MLE"], "{row:#}");
    }
}

#[test]
fn a_run_near_its_time_limit_is_run_again_and_the_report_says_so() {
    let sum = Workspace::with_sum("time_limit = '400ms'");
    sum.write("problems/sum/cases/2.in", "370\n");
    sum.write("problems/sum/cases/2.out", "5\n");
    let source = r#"#include <stdio.h>
        #include <time.h>
        int main(void) { long ms; scanf("%ld", &ms); while (clock() < ms * 1000); puts("5"); }"#;
    sum.write("sum.c", source);
    let ran = sum.run(&["judge", "--report", "report.json", "sum", "sum.c"]);

    let report: Value = serde_json::from_str(&sum.read("report.json")).unwrap();
    let row = &report["results"][0];
    assert_verdict(row, "AC");
    assert!(row["cases"][0]["rerun"].is_null(), "{row:#}");
    assert_eq!(row["cases"][1]["rerun"], "near_limit", "{row:#}");
    assert!(ran.stdout.contains("was run again"), "{ran:?}");
}
