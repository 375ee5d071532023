//! The subcommands, their flags and their exit codes.

use crate::workspace::Workspace;

#[test]
fn list_shows_a_problems_title() {
    let workspace = Workspace::with_sum("title = 'Two Numbers'");
    let ran = workspace.run(&["list"]);
    assert_eq!(ran.code, Some(0));
    assert!(ran.stdout.contains("Two Numbers"), "{ran:?}");
}
