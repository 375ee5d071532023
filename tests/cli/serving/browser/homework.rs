//! Homework, from the students' browser to the course system's gradebook.

use std::io::Write;

use jiff::{SignedDuration, Timestamp};
use zip::write::SimpleFileOptions;

use super::*;
use crate::commands::expect::Expect;
use crate::serving::scene::{replace, until};
use crate::serving::uploads::PROJECT;

fn set_deadline(workspace: &Workspace, deadline: Timestamp) {
    let rules = format!("deadline = {}\nlate = {{ per_day = 10 }}", deadline.strftime("%FT%TZ"));
    replace(
        workspace,
        "tribunal.toml",
        &format!("[assignments.hw]\ntitle = 'Homework 1'\n{rules}"),
    );
}

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn two_students_submit_one_of_them_a_late_zip_and_the_gradebook_is_filled() {
    let workspace = course();
    std::fs::remove_dir_all(workspace.path("problems/echo")).unwrap();
    set_deadline(&workspace, Timestamp::now() + SignedDuration::from_hours(1));
    let server = Server::start(&workspace, &["--accounts"]);
    let mut browser = Browser::new(DESKTOP);
    browser.join(&server, "Students", "Student A");
    assert!(browser.texts(".deadline")[0].starts_with("Homework 1 is due"));
    browser.open_link(".deadline a");
    assert_eq!(browser.submit(SUM_C), "Submission #1: accepted, 100/100");

    let deadline = Timestamp::now();
    set_deadline(&workspace, deadline);
    until("the deadline's last second is over", || {
        Timestamp::now().as_second() > deadline.as_second()
    });
    let mut zip = zip::ZipWriter::new(std::fs::File::create(workspace.path("work.zip")).unwrap());
    for (name, text) in PROJECT {
        zip.start_file(format!("work/{name}"), SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    browser.join(&server, "Students", "Student B");
    browser.go(&server, "/problems/sum");
    browser.choose_file("#upload", &workspace.path("work.zip"));
    let verdict = browser.judge_after(|browser| browser.activate("#submit-files"));
    assert_eq!(verdict, "Submission #2: accepted, 100/100");

    workspace.write("export.csv", "Name,Homework 1\nStudent A,\nStudent B,\nStudent C,\n");
    workspace
        .run(&["grade", "tribunal-data", "--gradebook", "export.csv", "--out", "graded"])
        .exits(0);
    let filled = workspace.read("graded/gradebook.csv");
    assert_eq!(filled, "Name,Homework 1\nStudent A,100\nStudent B,90\nStudent C,0\n");
}
