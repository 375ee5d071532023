//! Where /proc or /dev is missing, Tribunal tells the user what to mount.

use std::process::Command;

use crate::workspace::{BINARY, Ran, Workspace};

/// Judges in a mount namespace of the test's own, where `folder` is empty.
fn judge_without(folder: &str, flags: &[&str]) -> Ran {
    let workspace = Workspace::with_sum("");
    let mut unshare = Command::new("unshare");
    unshare.args(["-rm", "sh", "-c", r#"mount -t tmpfs empty "$0" && exec "$@""#, folder, BINARY]);
    unshare.args(["judge", "--no-cache"]).args(flags).args(["sum", "--", "true"]);
    Ran::of(unshare.current_dir(workspace.path("")))
}

#[test]
#[ignore = "needs user namespaces"]
fn a_missing_mount_is_named_and_the_kernel_is_not_blamed() {
    for (folder, message) in [("/proc", "/proc is not mounted"), ("/dev", "/dev/null is missing")] {
        for flags in [&[][..], &["--no-sandbox"]] {
            let ran = judge_without(folder, flags);
            let all = format!("{}{}", ran.stdout, ran.stderr);
            assert_eq!(ran.code, Some(2), "{ran:?}");
            assert!(all.contains(message) && !all.contains("Landlock"), "{ran:?}");
        }
    }
}
