//! A program reads only the system and its own files, and writes only in its working folder.

use std::fs;
use std::os::unix::fs::MetadataExt;

use super::host::{CONFINED, Host};
use super::scene::{PROBE_C, Scene, assert_worked, order, order_on};
use crate::workspace::{assert_explained, assert_verdict};

for_each_user!(
    answers_submissions_the_cache_and_the_users_files_cannot_be_read,
    what_is_being_judged_is_cut_out_of_a_folder_that_is_shown,
    an_answer_cannot_be_included_at_compile_time,
    nothing_outside_the_working_folder_can_be_changed,
    a_command_reads_the_host_and_changes_nothing,
    only_the_fallback_tells_that_a_file_exists,
);

fn answers_submissions_the_cache_and_the_users_files_cannot_be_read(scene: &Scene) {
    let files = ["submissions/student-b/sum.c", "cache/entry", "home/notes", "tmp/notes"];
    let mut orders = files.map(|name| order_on("read", scene.file(name))).to_vec();
    orders.push(order_on("read", scene.path("problems/sum/cases/0.out")));
    orders.push(order_on("list", scene.path("problems/sum/cases")));
    scene.assert_walled_off(&["./probe"], &orders);
}

fn what_is_being_judged_is_cut_out_of_a_folder_that_is_shown(scene: &Scene) {
    scene.show("");
    scene.write("submissions/student-a/sum.c", PROBE_C);
    scene.write("submissions/student-b/sum.c", PROBE_C);
    let orders = [
        scene.file("library"),
        scene.path("problems/sum/cases/0.out"),
        scene.path("submissions/student-b/sum.c"),
        scene.file("cache/entry"),
        scene.file("tmp/notes"),
    ]
    .map(|path| order_on("read", path));
    scene.set_orders("problems/sum", &orders);
    assert_worked(&scene.tribunal(Host::Unconfined, &["grade"]).row(), &orders, &orders);
    for host in CONFINED {
        assert_worked(&scene.tribunal(host, &["grade"]).row(), &orders, &orders[..1]);
    }
}

fn an_answer_cannot_be_included_at_compile_time(scene: &Scene) {
    scene.show("shown");
    let judge = |host, problem: &str, included| {
        scene.file(&format!("{problem}/cases/1.in"));
        scene.file(&format!("{problem}/cases/1.out"));
        let include = format!("#include {:?}", scene.file(included));
        let source =
            format!("#include <stdio.h>\nint main(void) {{ printf(\"%d\",\n{include}\n); }}");
        scene.write("sum.c", source);
        scene.tribunal(host, &["judge", problem, "sum.c"]).row()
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
fn assert_unchangeable(scene: &Scene, submission: &[&str], folder: &str) {
    let verbs =
        ["append", "truncate", "open-truncating", "rename", "link", "remove", "chmod", "backdate"];
    let lay_out = || {
        let _ = fs::remove_dir_all(scene.path(folder));
        let create = order_on("create", scene.folder(folder).join("new"));
        let changes = verbs.map(|verb| order_on(verb, scene.file(&format!("{folder}/{verb}"))));
        [&changes[..], &[create]].concat()
    };
    let look = || {
        let entries = fs::read_dir(scene.path(folder)).unwrap().flatten();
        let states = entries.map(|entry| (entry.file_name(), entry.metadata().unwrap()));
        states.map(|(name, it)| (name, it.len(), it.mode(), it.mtime())).collect::<Vec<_>>()
    };
    let orders = lay_out();
    assert_worked(&scene.attempt(Host::Unconfined, submission, &orders), &orders, &orders);

    let allowed = [order_on("read", scene.path(folder).join("append"))];
    let orders = [&lay_out()[..], &allowed].concat();
    let before = look();
    for host in CONFINED {
        assert_worked(&scene.attempt(host, submission, &orders), &orders, &allowed);
        assert_eq!(look(), before);
    }
}

/// The files are in a folder that is shown, since those out of sight are the easier case.
fn nothing_outside_the_working_folder_can_be_changed(scene: &Scene) {
    scene.show("shown");
    assert_unchangeable(scene, &["probe.c"], "shown");
    scene.assert_walled_off(&["probe.c"], &[order_on("append", scene.file("home/notes"))]);
    let inside = [order("create", "mine")];
    for host in CONFINED {
        assert_worked(&scene.attempt(host, &["probe.c"], &inside), &inside, &inside);
    }
}

fn a_command_reads_the_host_and_changes_nothing(scene: &Scene) {
    assert_unchangeable(scene, &["--", "./probe"], "home/work");
}

fn only_the_fallback_tells_that_a_file_exists(scene: &Scene) {
    let orders = [order_on("stat", scene.file("home/notes"))];
    for host in [Host::Unconfined, Host::AsItIs, Host::WithoutUserNamespaces] {
        let row = scene.attempt(host, &["./probe"], &orders);
        assert_worked(&row, &orders, if row["sandbox"] == "namespaces" { &[] } else { &orders });
    }
}
