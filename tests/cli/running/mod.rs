//! Limits, measurements and streams.

use crate::workspace::{SUM_C, Workspace, assert_verdict};

#[test]
fn a_right_program_is_accepted() {
    assert_verdict(&Workspace::with_sum("").judge("sum.c", SUM_C), "AC");
}
