//! Checks that a build for any system but Linux stops with one sentence from `build.rs`.

use std::process::Command;

const LINUX: &str = r#"cfg(target_os = "linux")"#;

/// The targets need not be installed, because Cargo stops before it needs their standard library.
#[test]
#[ignore = "needs the crate registry, since Cargo fetches crates for each target"]
fn a_build_for_another_system_stops_with_one_sentence() {
    for target in ["aarch64-apple-darwin", "x86_64-pc-windows-msvc", "x86_64-unknown-freebsd"] {
        let built = Command::new(env!("CARGO"))
            .args(["build", "--locked", "--quiet", "--color=never", "--target", target])
            .env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/platforms"))
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .output()
            .unwrap();
        let stderr = String::from_utf8(built.stderr).unwrap();
        let errors: Vec<_> = stderr.lines().filter(|line| line.starts_with("error")).collect();
        // The second error is Cargo's own, and says that the build script failed.
        let [sentence, _] = errors[..] else { panic!("{stderr}") };
        assert!(sentence.contains("Tribunal runs only on Linux: use WSL2"), "{stderr}");
        assert!(!built.status.success());
    }
}

#[test]
fn another_system_has_no_dependency_that_could_fail_first() {
    let manifest: toml::Table = include_str!("../Cargo.toml").parse().unwrap();
    let unconditional: Vec<_> =
        manifest.keys().filter(|key| key.ends_with("dependencies")).collect();
    assert!(unconditional.is_empty(), "move {unconditional:?} under [target.'{LINUX}']");
    assert_eq!(manifest["target"].as_table().unwrap().keys().collect::<Vec<_>>(), [LINUX]);
}
