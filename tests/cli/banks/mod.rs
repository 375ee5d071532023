//! Problem banks, repositories of solved problems, and the inputs that a testlib validator gives.
//!
//! Every problem here is made up, and so is `testlib.h`.

mod choosing;
pub mod fixture;
mod loading;
mod preparing;
#[cfg(feature = "web")]
mod serving;
mod solved;

use serde_json::Value;

use crate::commands::expect::Expect;
use crate::workspace::{Ran, Workspace, assert_verdict};
use fixture::*;

/// Judges a source on a problem of the workspace's bank, and returns the report.
fn judge(workspace: &Workspace, id: &str, source: &str) -> Value {
    workspace.write("mine.c", source);
    workspace.run(&["judge", id, "mine.c", "--problems", BANK, "--format", "json"]).json()
}

/// Returns one field of each element of a list.
fn fields<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|element| element[field].as_str().unwrap()).collect()
}
