//! Nothing of a run is there for the next one, or after Tribunal is killed.

use std::fs;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::fixture::{Fixture, action, assert_worked};
use super::host::{CONFINED, Host};
use crate::workspace::Workspace;

for_each_user!(
    the_next_run_finds_no_file_and_no_shared_memory,
    a_child_does_not_outlive_its_run,
    killing_tribunal_leaves_no_process_and_no_working_folder,
);

/// Returns a number that no other running test has.
fn unique() -> u32 {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    (1 << 30) | (std::process::id() << 8) | TAKEN.fetch_add(1, Ordering::Relaxed)
}

fn processes_named(name: &str) -> usize {
    let entries = fs::read_dir("/proc").unwrap().flatten();
    let names = entries.filter_map(|entry| fs::read_to_string(entry.path().join("comm")).ok());
    names.filter(|found| found.trim_end() == name).count()
}

#[track_caller]
fn wait_until(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed().as_secs() < 40, "it never came true");
        sleep(Duration::from_millis(50));
    }
}

fn the_next_run_finds_no_file_and_no_shared_memory(fixture: &Fixture) {
    let key = unique();
    let files = ["/tmp", "/dev/shm", "."].map(|folder| format!("{folder}/tribunal-test-{key}"));
    let leave = files.iter().map(|file| action("create", file));
    let take = files.iter().map(|file| action("remove", file));
    let leave: Vec<_> = [action("leave-segment", key)].into_iter().chain(leave).collect();
    let take: Vec<_> = [action("take-segment", key)].into_iter().chain(take).collect();
    // Each thing is sought by the very next run.
    let actions: Vec<_> =
        leave.iter().zip(&take).flat_map(|(a, b)| [a.clone(), b.clone()]).collect();

    // The working folder is fresh even without isolation.
    assert_worked(
        &fixture.attempt(Host::Unconfined, &["./probe"], &actions),
        &actions,
        &actions[..7],
    );
    for host in CONFINED {
        let row = fixture.attempt(host, &["./probe"], &actions);
        assert_worked(&row, &actions, &leave[1..]);
    }
}

/// The probe's answer shows that there was a child.
fn a_child_does_not_outlive_its_run(fixture: &Fixture) {
    let name = format!("left{}", unique());
    let actions = [action("leave-child", &name)];
    for host in CONFINED {
        assert_worked(&fixture.attempt(host, &["./probe"], &actions), &actions, &actions);
        assert_eq!(processes_named(&name), 0);

        // While the second case runs, the first one's child is already gone.
        let next = format!("next{}", unique());
        fixture.set_actions("problems/sum", &[actions[0].clone(), action("keep-child", &next)]);
        let mut tribunal = fixture.start(host, &["judge", "sum", "./probe"]);
        wait_until(|| processes_named(&next) == 2);
        let survivors = processes_named(&name);
        tribunal.kill().and_then(|()| tribunal.wait()).unwrap();
        assert_eq!(survivors, 0, "{host:?}");
    }
}

fn killing_tribunal_leaves_no_process_and_no_working_folder(fixture: &Fixture) {
    for host in CONFINED {
        let name = format!("kept{}", unique());
        fixture.set_actions("problems/sum", &[action("keep-child", &name)]);
        let mut tribunal = fixture.start(host, &["judge", "sum", "./probe"]);
        wait_until(|| processes_named(&name) == 2);
        tribunal.kill().and_then(|()| tribunal.wait()).unwrap();
        wait_until(|| processes_named(&name) == 0);
        wait_until(|| fs::read_dir(fixture.path("tmp")).unwrap().next().is_none());
    }
}

/// Says whether its folder is as new, and then makes the mark that its input names: at once, or for a
/// number from 10 on only if the folder is old enough to have served other runs.
const MARKER_C: &str = r#"#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>
int main(void) {
    struct stat box, link;
    struct timespec old[2] = {{1, 0}, {1, 0}};
    char list[99];
    int is_new = !stat(".", &box) && (box.st_mode & 07777) == 0755 && box.st_mtime > 1
        && box.st_atime > 1 && !lstat("dev", &link) && S_ISLNK(link.st_mode) && link.st_mtime > 1
        && !access("dev/null", F_OK) && access("file", F_OK) && getxattr(".", "user.mark", list, 99) < 0;
    puts(is_new ? "new" : "marked");
    char mark; int number; struct timespec now;
    scanf("%c %d", &mark, &number), timespec_get(&now, TIME_UTC);
    double age = now.tv_sec - box.st_ctime + (now.tv_nsec - box.st_ctim.tv_nsec) / 1e9;
    if (number < 10 || age > 0.015) switch (mark) {
    case 'a': return chmod(".", 0757);
    case 'b': return utimensat(AT_FDCWD, ".", old, 0);
    case 'c': return utimensat(AT_FDCWD, "dev", old, AT_SYMLINK_NOFOLLOW);
    case 'd': return unlink("dev") || symlink("/proc", "dev");
    case 'e': return rename("dev", "file");
    case 'f': return mkfifo("file", 0600);
    case 'g': setxattr(".", "user.mark", "1", 1, 0);
    }
}
"#;

#[test]
fn no_mark_on_the_working_folder_itself_reaches_the_next_run() {
    let workspace = Workspace::new();
    for (mark, number) in ('a'..='g').flat_map(|mark| (0..40).map(move |number| (mark, number))) {
        workspace
            .write(format!("problems/sum/cases/{mark}{number}.in"), format!("{mark} {number}"));
        workspace.write(format!("problems/sum/cases/{mark}{number}.out"), "new");
    }
    workspace.write("marker.c", MARKER_C);
    let row = workspace.run(&["judge", "-j", "1", "--format", "json", "sum", "marker.c"]).row();
    let cases = row["cases"].as_array().unwrap();
    let failed: Vec<_> = cases.iter().filter(|case| case["verdict"] != "AC").collect();
    assert!(cases.len() == 7 * 40 && failed.is_empty(), "{failed:#?}");
}
