//! The cache stays under its cap, and survives concurrent use, kills and damage.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::workspace::{Ran, SUM_C, Workspace, assert_verdict};

/// Returns a command for Tribunal with a cache and a temporary folder of this test's own.
fn tribunal(sum: &Workspace, cap: &str, arguments: &[&str]) -> Command {
    fs::create_dir_all(sum.path("tmp")).unwrap();
    let mut command = sum.command(arguments);
    command.env("TRIBUNAL_CACHE", sum.path("cache")).env("TMPDIR", sum.path("tmp"));
    command.env("TRIBUNAL_CACHE_SIZE", cap);
    command
}

fn succeed(sum: &Workspace, cap: &str, arguments: &[&str]) -> String {
    let ran = Ran::of(&mut tribunal(sum, cap, arguments));
    assert_eq!(ran.code, Some(0), "{ran:?}");
    ran.stdout
}

fn accept(sum: &Workspace, cap: &str, name: &str) {
    let ran = Ran::of(&mut tribunal(sum, cap, &["judge", "--format", "json", "sum", name]));
    assert_verdict(&ran.row(), "AC");
}

/// Writes a right program of 100 kB that differs from every other.
fn write_script(sum: &Workspace, number: usize) -> String {
    let name = format!("program{number}");
    let path = sum.write(&name, format!("#!/bin/sh\necho 5\n#{number}{}\n", "x".repeat(100_000)));
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    name
}

fn files(folder: PathBuf) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(folder).into_iter().flatten();
    walk.filter(|item| item.file_type().is_file()).map(|item| item.into_path()).collect()
}

fn cache_size(sum: &Workspace) -> u64 {
    files(sum.path("cache")).iter().map(|file| file.metadata().unwrap().len()).sum()
}

#[test]
fn the_cache_stays_under_its_cap() {
    let sum = Workspace::with_sum("");
    for number in 0..5 {
        accept(&sum, "400KiB", &write_script(&sum, number));
        assert!((100_000..400 << 10).contains(&cache_size(&sum)));
    }
    let path = sum.path("cache").canonicalize().unwrap();
    let expected = format!("path  {}\nsize  336 KiB\ncap   400 KiB\n", path.display());
    assert_eq!(succeed(&sum, "400KiB", &["cache"]), expected);
}

#[test]
fn a_cap_that_is_not_a_size_is_refused() {
    let sum = Workspace::with_sum("");
    for command in ["cache", "list"] {
        let ran = Ran::of(&mut tribunal(&sum, "lots", &[command]));
        assert_eq!(ran.code, Some(2));
        assert!(ran.stderr.contains("TRIBUNAL_CACHE_SIZE is `lots`: expected a size"), "{ran:?}");
    }
}

#[test]
fn clearing_removes_only_what_tribunal_made() {
    let sum = Workspace::with_sum("");
    let users_files =
        ["cache/entries/a", "cache/tribunal-store-1/notes/b", "tmp/tribunal-cache-mine/c"];
    for name in users_files {
        sum.write(name, "mine");
    }
    accept(&sum, "", &write_script(&sum, 0));
    assert_eq!(succeed(&sum, "", &["cache", "clear"]), "freed 112 KiB\n");
    assert!(cache_size(&sum) < 1000);
    assert_eq!(users_files.map(|name| sum.read(name)), ["mine"; 3]);
}

#[test]
fn concurrent_tribunals_are_all_right_despite_a_tiny_cap_and_clearing() {
    let sum = &Workspace::with_sum("");
    sum.write("sum.c", SUM_C);
    let names = &[write_script(sum, 0), write_script(sum, 1), "sum.c".to_owned()];
    std::thread::scope(|scope| {
        let judge = |start| {
            let names = names.iter().cycle().skip(start).take(names.len());
            scope.spawn(move || names.for_each(|name| accept(sum, "1B", name)))
        };
        let judges = [0, 0, 1, 2].map(judge);
        while !judges.iter().all(|judge| judge.is_finished()) {
            succeed(sum, "1B", &["cache", "clear"]);
        }
    });
    assert!(cache_size(sum) < 1000);
}

#[test]
fn a_build_cut_short_by_kill_9_is_swept_and_made_again() {
    let sum = Workspace::with_sum("");
    let table = "[languages.slow]\nextensions = ['slow']\ntool = ['cat']\nversion = ['echo', '1.0']
        build = ['sleep', '1']\nrun = ['echo', '5']";
    sum.write("tribunal.toml", table);
    sum.write("sum.slow", "text");
    let drafts = |place: &str| -> Vec<_> {
        let walk = walkdir::WalkDir::new(sum.path(place)).into_iter().flatten();
        let in_session = |path: &PathBuf| path.iter().any(|part| part == "sessions");
        let paths = walk.map(|item| item.into_path());
        paths.filter(|path| path.ends_with("data") && in_session(path)).collect()
    };
    for (place, flags) in [("cache", &[][..]), ("tmp", &["--no-cache"])] {
        let judge = [&["judge", "sum", "sum.slow"], flags].concat();
        let mut victim = tribunal(&sum, "", &judge).stderr(Stdio::null()).spawn().unwrap();
        let start = Instant::now();
        while drafts(place).is_empty() && start.elapsed() < Duration::from_secs(60) {
            std::thread::sleep(Duration::from_millis(5));
        }
        victim.kill().unwrap();
        victim.wait().unwrap();
        assert_eq!(drafts(place).len(), 1, "the kill leaves a draft");
        succeed(&sum, "", &judge);
        assert_eq!(drafts(place), [] as [PathBuf; 0]);
    }
}

#[test]
fn a_damaged_entry_is_built_again() {
    let sum = Workspace::with_sum("");
    sum.write("sum.c", SUM_C);
    accept(&sum, "", "sum.c");
    let damages: [fn(&PathBuf) -> std::io::Result<()>; 2] =
        [|file| fs::write(file, ""), |file| fs::remove_file(file)];
    for damage in damages {
        let mut programs = files(sum.path("cache"));
        programs.retain(|file| fs::read(file).unwrap().starts_with(b"\x7fELF"));
        assert!(!programs.is_empty());
        programs.iter().try_for_each(damage).unwrap();
        accept(&sum, "", "sum.c");
    }
    files(sum.path("cache")).iter().try_for_each(damages[0]).unwrap();
    accept(&sum, "", "sum.c");
}
