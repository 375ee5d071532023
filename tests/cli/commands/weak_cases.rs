//! `verify` holds inputs to the shape, and warns of cases that test less than they seem to.

use std::os::unix::fs::symlink;

use super::expect::Expect;
use super::fixtures::utf16;
use crate::workspace::{SUM_C, Workspace};

const SHAPED: &str = "shape = 'a, b: 1..9'\n[groups.small]\nbounds = 'a <= 3'\n[groups.large]";

/// A problem with these two-number cases, rightly answered.
fn sums(manifest: &str, cases: &[(&str, u32, u32)]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/sum/problem.toml", format!("reference = 'sum.c'\n{manifest}"));
    workspace.write("problems/sum/sum.c", SUM_C);
    for (name, a, b) in cases {
        workspace.write(format!("problems/sum/cases/{name}.in"), format!("{a} {b}\n"));
        workspace.write(format!("problems/sum/cases/{name}.out"), format!("{}\n", a + b));
    }
    workspace
}

#[test]
fn an_input_outside_the_shape_or_its_groups_bounds_is_an_error() {
    let ran = sums(SHAPED, &[("small/1", 4, 1), ("large/1", 4, 10)]).run(&["verify"]);
    ran.exits(2).prints_stderr("small/1.in is outside the bounds of group small: line 1, column 1");
    ran.prints_stderr("large/1.in does not fit the shape: line 1, column 3");
}

#[test]
fn cases_that_reach_every_bound_pass_however_they_are_saved() {
    let workspace = sums(SHAPED, &[("small/1", 1, 1), ("small/2", 3, 9), ("large/1", 9, 5)]);
    workspace.write("problems/sum/cases/small/2.in", utf16("3 9\n"));
    workspace.run(&["verify", "--strict"]).exits(0);
}

#[test]
fn a_bound_that_no_case_reaches_is_reported_once() {
    let workspace = sums(SHAPED, &[("small/1", 1, 1), ("large/1", 9, 5)]);
    let ran = workspace.run(&["verify"]);
    ran.exits(0).prints_stderr("b = 9").prints_stderr("a = 3, its upper bound in group small");
    assert_eq!(ran.stderr.matches("b = 9").count(), 1, "{ran:?}");
    workspace.run(&["verify", "--strict"]).exits(1);
}

#[test]
fn a_repeated_input_is_reported_unless_it_is_a_sample_or_a_link_between_groups() {
    let workspace = sums("", &[("sample/1", 1, 2), ("a/1", 1, 2), ("b/1", 3, 4), ("b/4", 0, 0)]);
    for end in ["in", "out"] {
        let link = workspace.path(format!("problems/sum/cases/b/2.{end}"));
        symlink(format!("../a/1.{end}"), link).unwrap();
    }
    workspace.run(&["verify", "--strict"]).exits(0);
    workspace.write("problems/sum/cases/b/3.in", "3 4\r\n");
    workspace.write("problems/sum/cases/b/3.out", "7\n");
    workspace.run(&["verify"]).exits(0).prints_stderr("b/1.in and problems/sum/cases/b/3.in");
}
