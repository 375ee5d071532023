//! No mark is lost, whatever happens to the desk, its disk or its file.

use std::process::Command;

use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process, prlimit};

use super::*;
use crate::commands::expect::Expect;

#[test]
fn a_form_that_is_sent_twice_counts_once() {
    let workspace = graded_class();
    let desk = Desk::open(&workspace, "graded");
    for fields in [
        &[("action", "give"), ("criterion", "style"), ("mark", "magic")][..],
        &[("action", "give-none"), ("criterion", "proof")],
        &[("action", "override"), ("problem", "sum"), ("points", "50"), ("text", "Half")],
        &[("action", "override"), ("problem", "sum"), ("points", "25"), ("text", "Less")],
        &[("action", "comment"), ("problem", "sum"), ("line", "1"), ("text", "Good")],
        &[("action", "note"), ("text", "Ask")],
    ] {
        let page = desk.page(0);
        page.send(fields);
        let once = workspace.read("graded/review.toml");
        page.send(fields);
        assert_eq!(workspace.read("graded/review.toml"), once);
    }
    desk.expect_cells(&workspace, "33,,,,0");
}

#[test]
fn two_desks_on_one_folder_keep_each_others_marks() {
    let workspace = graded_class();
    let desks = [Desk::open(&workspace, "graded"), Desk::open(&workspace, "graded")];
    std::thread::scope(|scope| {
        for (desk, mark) in desks.iter().zip(["style magic", "proof sound"]) {
            let page = desk.page(0);
            scope.spawn(move || {
                page.give(mark);
                for number in 0..20 {
                    page.send(&[("action", "note"), ("text", &format!("{mark} {number}"))]);
                }
            });
        }
    });
    assert_eq!(desks[0].page(0).text.matches(r#"class="note""#).count(), 40);
    desks[1].expect_cells(&workspace, "98,,,,0");
}

#[test]
fn what_was_acknowledged_outlasts_a_kill_and_an_interrupt_leaves_all_files_current() {
    let workspace = graded_class();
    Desk::open(&workspace, "graded").give(0, &["style magic"]);
    let mut desk = Desk::open(&workspace, "graded");
    desk.give(0, &["proof"]);
    kill_process(Pid::from_child(&desk.server.child), Signal::INT).unwrap();
    assert!(desk.server.child.wait().unwrap().success());
    assert_eq!(cells(&workspace, "graded"), "93,,,,0");
}

#[test]
fn a_full_disk_refuses_the_mark_and_keeps_the_file() {
    let workspace = graded_class();
    let desk = Desk::open(&workspace, "graded");
    desk.give(0, &["style magic"]);
    desk.settle();
    let before = workspace.read("graded/review.toml");
    let limit_files_to = |current| {
        let pid = Pid::from_child(&desk.server.child);
        prlimit(Some(pid), Resource::Fsize, Rlimit { current, maximum: None }).unwrap();
    };

    limit_files_to(Some(before.len() as u64));
    let page = desk.page(0);
    let refused = page.try_send(&[("action", "give-none"), ("criterion", "proof")]);
    assert_eq!((refused.status, workspace.read("graded/review.toml")), (507, before.clone()));

    // Now there is room for the mark, but not for the pages.
    limit_files_to(Some(before.len() as u64 + 500));
    page.give("proof");
    assert!(desk.settle()["trouble"].as_str().unwrap().contains("cannot write"));
    assert_eq!(cells(&workspace, "graded"), ",,,,0");
    limit_files_to(None);
    desk.expect_cells(&workspace, "93,,,,0");
}

#[test]
fn an_edit_by_hand_counts_at_once_and_keeps_its_comments_order_and_line_ends() {
    let workspace = graded_class();
    let desk = Desk::open(&workspace, "graded");
    desk.give(1, &["style"]);
    let page = desk.page(1);
    let edited =
        workspace.read("graded/review.toml").replace("'1 day'", "'2 days'  # says the log");
    let edited = format!("\u{FEFF}{}", edited.replace('\n', "\r\n"));

    workspace.write("graded/review.toml", format!("{edited}oops"));
    assert_eq!(page.try_send(&[("action", "note"), ("text", "x")]).status, 409);
    assert!(desk.settle()["trouble"].as_str().unwrap().contains("oops"));

    workspace.write("graded/review.toml", &edited);
    page.give("proof sound");
    desk.expect_cells(&workspace, ",16,,,0");
    let text = workspace.read("graded/review.toml");
    let others: String =
        text.split_inclusive('\n').filter(|line| !line.contains("\"sound\"")).collect();
    assert_eq!(others, edited);
}

#[test]
fn a_grade_from_another_terminal_is_not_undone() {
    let workspace = class_without_deadline();
    let desk = Desk::open(&workspace, "graded");
    desk.settle();
    workspace.write("submissions/c/sum.c", SUM_C);
    grade(&workspace);
    let start = Instant::now();
    while desk.page(2).text.contains("puts") {
        assert!(start.elapsed() < Duration::from_secs(60));
    }
    desk.give(2, &["style", "proof"]);
    desk.expect_cells(&workspace, ",,95,,0");
}

/// Sends these lines as the answer to the first question, and returns the status.
fn answer(desk: &Desk, lines: &str) -> u16 {
    let id = capture(r#"name="id" value="(\w+)""#, &desk.client.get("").text);
    desk.client.form("act", &[("action", "answer"), ("id", &id), ("text", lines)]).status
}

#[test]
fn an_answer_or_a_new_mark_that_is_sent_twice_counts_once() {
    let workspace = graded_class();
    let desk = Desk::open(&workspace, "graded");
    let id = capture(r#"name="id" value="(\w+)""#, &desk.client.get("").text);
    let lines = "[[decision]]\nabout = 'a'\nlate = false";
    for fields in [
        &[("action", "answer"), ("id", &id), ("text", lines)][..],
        &[("action", "save-mark"), ("criterion", "style"), ("text", "Long"), ("points", "-1")],
    ] {
        let send = || {
            assert_eq!(desk.client.form("act", fields).status, 204, "{fields:?}");
            workspace.read("graded/review.toml")
        };
        assert_eq!(send(), send());
    }
}

#[test]
fn an_answer_that_cannot_be_graded_with_is_not_kept() {
    let workspace = graded_class();
    let desk = Desk::open(&workspace, "graded");
    for lines in ["[[decision]]\nabout = 'nobody'\nlate = false", "[[decision]", "[marks]"] {
        assert_eq!(answer(&desk, lines), 400);
        assert_eq!(workspace.read("graded/review.toml"), DECISIONS);
    }
    assert_eq!(desk.settle()["is_current"], true);
}

#[test]
#[ignore = "needs git"]
fn git_merges_two_copies_with_the_marks_and_answers_of_both() {
    let workspace = graded_class();
    let git = |arguments: &str| {
        let mut command = Command::new("git");
        command.args(["-c", "user.name=assistant", "-c", "user.email=assistant@example.edu"]);
        Ran::of(command.args(arguments.split(' ')).current_dir(workspace.path("graded"))).exits(0);
    };
    Desk::open(&workspace, "graded").give(0, &["style names"]);
    git("init -b one");
    git("add review.toml .gitattributes");
    git("commit -m start");
    git("branch two");

    let desk = Desk::open(&workspace, "graded");
    desk.page(0).send(&[("action", "take"), ("criterion", "style"), ("mark", "names")]);
    desk.give(0, &["style magic"]);
    desk.give(3, &["style"]);
    assert_eq!(answer(&desk, "[[decision]]\nabout = 'c'\nlate = '1 day'"), 204);
    drop(desk);
    git("commit -am one");
    git("checkout two");

    let desk = Desk::open(&workspace, "graded");
    desk.give(0, &["proof sound"]);
    desk.give(2, &["style", "proof"]);
    assert_eq!(answer(&desk, "[[decision]]\nabout = 'a'\nlate = '1 day'"), 204);
    git("commit -am two");
    git("merge one -m both");
    desk.expect_cells(&workspace, "88.2,,13.5,,0");
}
