//! The gradebook, backups, and databases of other releases.

use rusqlite::Connection;

use super::scene::*;
use super::server::{PASSWORD, Server};
use crate::workspace::{SUM_C, Workspace, assert_verdict};

const DATABASE: &str = "tribunal-data/tribunal.db";

#[test]
fn the_gradebook_has_each_students_best_score_and_a_contests_penalty() {
    let workspace = Workspace::with_sum("");
    add_case(&workspace, "sum", "2", "2 2", "4");
    workspace.write("tribunal.toml", contest("cup", "sum", -10) + "penalty = 1000");
    let server = Server::start(&workspace, CLASS);
    let [a, b, _] = ["student-a", "student-b", "student-c"].map(|name| server.student(name));
    let (teacher, half) = (server.teacher(), &*product());
    for (who, source) in [(&a, half), (&a, SUM_C), (&a, half), (&b, half), (&teacher, SUM_C)] {
        who.judged("sum", source);
    }
    let sheet = |query| {
        teacher.get(&format!("/teacher/gradebook.csv{query}")).text.replace(['\u{feff}', '\r'], "")
    };
    assert_eq!(
        sheet(""),
        "student,id,sum,total,note\nstudent-a,,100,100,\nstudent-b,,50,50,\nstudent-c,,0,0,nothing submitted\n"
    );
    let cup = sheet("?contest=cup");
    assert!(cup.contains("student-a,,1,1,101") && cup.contains("student-b,,0,0,0,\n"), "{cup}");
}

#[test]
fn a_backup_taken_while_judging_restores_accounts_results_and_what_was_waiting() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, CLASS);
    let student = server.student("student-a");
    let row = student.judged("sum", &product());
    let last = (0..4).map(|_| student.submit("sum", &sleeper(200))).max().unwrap();
    let back_up = || workspace.run(&["serve", "--backup", "copy.db"]);
    assert_eq!(back_up().code, Some(0));
    assert!(back_up().stderr.contains("copy.db exists"));
    drop(server);
    workspace.write("restored/tribunal.db", std::fs::read(workspace.path("copy.db")).unwrap());
    let server = Server::start(&workspace, &["--accounts", "--data", "restored"]);
    let student = server.token("student-a");
    assert_eq!(student.result(1), row);
    assert_verdict(&student.result(last), "AC");
}

/// The dump stands for what the first release wrote, so it never changes.
fn with_version_1() -> Workspace {
    let workspace = sampled("");
    workspace.write(DATABASE, "");
    let database = Connection::open(workspace.path(DATABASE)).unwrap();
    database.execute_batch(include_str!("version-1.sql")).unwrap();
    workspace
}

#[test]
fn a_version_1_database_is_served_with_its_accounts_token_and_results() {
    let workspace = with_version_1();
    let server = Server::start(&workspace, CLASS);
    let teacher = server.session(&server.log_in("teacher-a", PASSWORD));
    let student = server.bearer("vt59dmxg5bqcw24rtfqx8yvj2t5js8acg5anbw24");
    for (id, verdict) in (1..).zip(["AC", "WA", "CE", "RE", "TLE", "AC"]) {
        assert_verdict(&student.result(id), verdict);
        teacher.get(&format!("/submissions/{id}")).assert(200, "data-done");
    }
    assert_eq!(teacher.result(2)["cases"][1]["evidence"]["input"], "2 3");
    assert!(student.result(2)["cases"][1]["evidence"].is_null());
    teacher.get("/submissions/1").assert(200, "before the rejudge");
    teacher.get("/teacher/gradebook.csv").assert(200, "student-a,1001,100,100,");
    assert_eq!(student.submit("sum", SUM_C), 7);
}

#[test]
fn a_newer_database_is_refused_untouched() {
    let workspace = with_version_1();
    let newer = "PRAGMA journal_mode = WAL; PRAGMA user_version = 9999";
    Connection::open(workspace.path(DATABASE)).unwrap().execute_batch(newer).unwrap();
    let before = std::fs::read(workspace.path(DATABASE)).unwrap();
    for flag in ["--accounts", "--backup=copy.db", "--reset-password=student-a"] {
        let ran = workspace.run(&["serve", "--listen", "127.0.0.1:0", flag]);
        assert!(ran.code == Some(2) && ran.stderr.contains("version 9999"), "{ran:?}");
        assert!(std::fs::read(workspace.path(DATABASE)).unwrap() == before);
    }
}
