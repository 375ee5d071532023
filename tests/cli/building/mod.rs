//! From sources as people hand them in to programs.

use crate::workspace::{Workspace, assert_verdict};

#[test]
fn a_syntax_error_is_ce() {
    assert_verdict(&Workspace::with_sum("").judge("sum.c", "int main( {"), "CE");
}
