//! A program reads only the system and its own files, and writes only in its working folder.

use std::fs;
use std::os::unix::fs::MetadataExt;

use super::fixture::{Fixture, PROBE_C, action, action_on, assert_worked};
use super::host::{CONFINED, Host};
use crate::workspace::{assert_explained, assert_verdict};

for_each_user!(
    answers_submissions_the_cache_and_the_users_files_cannot_be_read,
    what_is_being_judged_is_cut_out_of_a_folder_that_is_shown,
    an_answer_cannot_be_included_at_compile_time,
    nothing_outside_the_working_folder_can_be_changed,
    a_command_reads_the_host_and_changes_nothing,
    only_the_fallback_tells_that_a_file_exists,
);

fn answers_submissions_the_cache_and_the_users_files_cannot_be_read(fixture: &Fixture) {
    let files = ["submissions/student-b/sum.c", "cache/entry", "home/notes", "tmp/notes"];
    let mut actions = files.map(|name| action_on("read", fixture.file(name))).to_vec();
    actions.push(action_on("read", fixture.path("problems/sum/cases/0.out")));
    actions.push(action_on("list", fixture.path("problems/sum/cases")));
    fixture.assert_blocked_by_isolation(&["./probe"], &actions);
}

fn what_is_being_judged_is_cut_out_of_a_folder_that_is_shown(fixture: &Fixture) {
    fixture.show("");
    fixture.write("submissions/student-a/sum.c", PROBE_C);
    fixture.write("submissions/student-b/sum.c", PROBE_C);
    let actions = [
        fixture.file("library"),
        fixture.path("problems/sum/cases/0.out"),
        fixture.path("submissions/student-b/sum.c"),
        fixture.file("cache/entry"),
        fixture.file("tmp/notes"),
    ]
    .map(|path| action_on("read", path));
    fixture.set_actions("problems/sum", &actions);
    assert_worked(&fixture.tribunal(Host::Unconfined, &["grade"]).row(), &actions, &actions);
    for host in CONFINED {
        assert_worked(&fixture.tribunal(host, &["grade"]).row(), &actions, &actions[..1]);
    }
}

fn an_answer_cannot_be_included_at_compile_time(fixture: &Fixture) {
    fixture.show("shown");
    let judge = |host, problem: &str, included| {
        fixture.file(&format!("{problem}/cases/1.in"));
        fixture.file(&format!("{problem}/cases/1.out"));
        let include = format!("#include {:?}", fixture.file(included));
        let source =
            format!("#include <stdio.h>\nint main(void) {{ printf(\"%d\",\n{include}\n); }}");
        fixture.write("sum.c", source);
        fixture.tribunal(host, &["judge", problem, "sum.c"]).row()
    };
    for (problem, answer) in
        [("problems/sum", "problems/sum/cases/1.out"), ("shown/sum", "shown/sum/cases/1.out")]
    {
        assert_verdict(&judge(Host::Unconfined, problem, answer), "AC");
        for host in CONFINED {
            assert_explained(&judge(host, problem, answer), "CE", "1.out");
        }
    }
    for host in CONFINED {
        assert_verdict(&judge(host, "shown/sum", "shown/library.h"), "AC");
    }
}

/// Tries each kind of change on a file of its own in `folder`, and looks at the folder from outside.
fn assert_unchangeable(fixture: &Fixture, submission: &[&str], folder: &str) {
    let verbs =
        ["append", "truncate", "open-truncating", "rename", "link", "remove", "chmod", "backdate"];
    let make_files = || {
        let _ = fs::remove_dir_all(fixture.path(folder));
        let create = action_on("create", fixture.folder(folder).join("new"));
        let changes = verbs.map(|verb| action_on(verb, fixture.file(&format!("{folder}/{verb}"))));
        [&changes[..], &[create]].concat()
    };
    let snapshot = || {
        let entries = fs::read_dir(fixture.path(folder)).unwrap().flatten();
        let states = entries.map(|entry| (entry.file_name(), entry.metadata().unwrap()));
        states.map(|(name, it)| (name, it.len(), it.mode(), it.mtime())).collect::<Vec<_>>()
    };
    let actions = make_files();
    assert_worked(&fixture.attempt(Host::Unconfined, submission, &actions), &actions, &actions);

    let allowed = [action_on("read", fixture.path(folder).join("append"))];
    let actions = [&make_files()[..], &allowed].concat();
    let before = snapshot();
    for host in CONFINED {
        assert_worked(&fixture.attempt(host, submission, &actions), &actions, &allowed);
        assert_eq!(snapshot(), before);
    }
}

/// The files are in a folder that is shown, since those out of sight are the easier case.
fn nothing_outside_the_working_folder_can_be_changed(fixture: &Fixture) {
    fixture.show("shown");
    assert_unchangeable(fixture, &["probe.c"], "shown");
    fixture.assert_blocked_by_isolation(
        &["probe.c"],
        &[action_on("append", fixture.file("home/notes"))],
    );
    let inside = [action("create", "mine")];
    for host in CONFINED {
        assert_worked(&fixture.attempt(host, &["probe.c"], &inside), &inside, &inside);
    }
}

fn a_command_reads_the_host_and_changes_nothing(fixture: &Fixture) {
    assert_unchangeable(fixture, &["--", "./probe"], "home/work");
}

fn only_the_fallback_tells_that_a_file_exists(fixture: &Fixture) {
    let actions = [action_on("stat", fixture.file("home/notes"))];
    for host in [Host::Unconfined, Host::AsItIs, Host::WithoutUserNamespaces] {
        let row = fixture.attempt(host, &["./probe"], &actions);
        assert_worked(&row, &actions, if row["sandbox"] == "namespaces" { &[] } else { &actions });
    }
}
