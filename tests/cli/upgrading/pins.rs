//! The pins that 0.1.0 wrote still match the cases that shapes and generators make today.

use super::{copy_of_course, files_under, fixture_path};
use crate::workspace::{Ran, Workspace};

/// The cases of the first problem come from its shape, and those of the second from a generator.
const PINNED_PROBLEMS: [&str; 2] = ["longest", "square"];

/// Runs Tribunal with the workspace's own cache, which cannot hold cases that another build made.
fn run(workspace: &Workspace, arguments: &[&str]) -> Ran {
    Ran::of(workspace.command(arguments).env("TRIBUNAL_CACHE", workspace.path("cache")))
}

#[track_caller]
fn assert_problems_are_unchanged(workspace: &Workspace) {
    let original = files_under(&fixture_path("course/problems"));
    assert!(files_under(&workspace.path("problems")) == original, "a problem's files changed");
}

#[test]
fn verify_accepts_the_pins() {
    let workspace = copy_of_course();
    let ran = run(&workspace, &["verify", "--strict", "problems/longest", "problems/square"]);
    assert_eq!(ran.code, Some(0), "{ran:#?}");
    assert_problems_are_unchanged(&workspace);
}

#[test]
fn generate_changes_no_byte_even_when_it_may_update() {
    let workspace = copy_of_course();
    for problem in PINNED_PROBLEMS {
        for flags in [&[][..], &["--update", "--yes"]] {
            let ran = run(&workspace, &[&["generate", problem], flags].concat());
            assert_eq!(ran.code, Some(0), "{ran:#?}");
            assert!(ran.stdout.contains("pins: 0 added"), "{ran:#?}");
        }
    }
    assert_problems_are_unchanged(&workspace);
}

#[test]
fn the_pins_notice_another_seed() {
    let workspace = copy_of_course();
    for problem in PINNED_PROBLEMS {
        let manifest = format!("problems/{problem}/problem.toml");
        workspace.write(&manifest, workspace.read(&manifest).replace("seed = ", "seed = 1"));

        let ran = run(&workspace, &["verify", &format!("problems/{problem}")]);
        assert_eq!(ran.code, Some(2), "{ran:#?}");
        assert!(ran.stderr.contains("pin"), "{ran:#?}");
    }
}
