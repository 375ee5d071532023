//! The gradebook, backups, and databases of other releases.

use rusqlite::Connection;
use rustix::process::{Pid, Signal, kill_process};

use super::scene::*;
use super::server::Server;
use crate::workspace::{SUM_C, Workspace, assert_verdict};

const DATABASE: &str = "tribunal-data/tribunal.db";

#[test]
fn the_gradebook_has_each_students_best_score_and_a_contests_penalty() {
    let workspace = Workspace::with_sum("");
    add_case(&workspace, "sum", "2", "2 2", "4");
    workspace.write("tribunal.toml", contest("cup", "sum", -10) + "penalty = 1000");
    let server = Server::start(&workspace, CLASS);
    let [a, b, _] = ["student-a", "student-b", "student-c"].map(|name| server.student(name));
    let teacher = server.teacher();
    let half = &*product();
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

#[test]
fn the_database_file_of_a_stopped_server_holds_everything() {
    let workspace = Workspace::with_sum("");
    let mut server = Server::start(&workspace, &[]);
    let row = server.client().judged("sum", SUM_C);
    kill_process(Pid::from_child(&server.child), Signal::TERM).unwrap();
    server.child.wait().unwrap();
    workspace.write("copied/tribunal.db", std::fs::read(workspace.path(DATABASE)).unwrap());
    let server = Server::start(&workspace, &["--data", "copied"]);
    assert_eq!(server.client().result(1), row);
}

/// Asserts that every use of a database with this version fails, and leaves the file as it was.
fn assert_version_is_refused(version: u32, message: &str) {
    let workspace = Workspace::with_sum("");
    drop(tribunal::web::Store::open(&workspace.path("tribunal-data")).unwrap());
    let database = workspace.path(DATABASE);
    Connection::open(&database).unwrap().pragma_update(None, "user_version", version).unwrap();
    let before = std::fs::read(&database).unwrap();
    for flag in ["--accounts", "--backup=copy.db", "--reset-password=student-a"] {
        let ran = workspace.run(&["serve", "--listen", "127.0.0.1:0", flag]);
        assert!(ran.code == Some(2) && ran.stderr.contains(message), "{ran:?}");
        assert!(std::fs::read(&database).unwrap() == before);
    }
}

#[test]
fn a_newer_database_is_refused_untouched() {
    assert_version_is_refused(9999, "version 9999");
}

#[test]
fn a_database_of_version_1_is_refused_with_the_way_to_upgrade_it() {
    assert_version_is_refused(1, "run `tribunal serve` of Tribunal 0.1.0 on it once");
}
