//! Joining, sessions, tokens, passwords and suspension.

use super::scene::*;
use super::server::{PASSWORD, Server};
use crate::workspace::{SUM_C, Workspace};

fn class() -> (Server, Workspace) {
    let workspace = Workspace::with_sum("");
    (Server::start(&workspace, CLASS), workspace)
}

#[test]
fn a_token_serves_the_api_alone_until_its_owner_revokes_it() {
    let (server, _workspace) = class();
    let student = server.student("student-a");
    let made = student.form("/account/tokens", &[("label", "laptop")]);
    let program = server.bearer(made.between("id=\"secret\">", "<"));
    program.get("/account").assert(303, "");
    let id = student.get("/account").between("/account/tokens/", "/").to_owned();
    let revoke = format!("/account/tokens/{id}/revoke");
    server.student("student-b").form(&revoke, &[]);
    // That is the id of the student's session, which is no token.
    student.form("/account/tokens/1/revoke", &[]);
    assert!(program.is_admitted() && student.is_admitted());
    student.form(&revoke, &[]);
    assert!(!program.is_admitted() && student.is_admitted());
}

#[test]
fn logging_out_ends_that_session_alone() {
    let (server, _workspace) = class();
    let first = server.student("student-a");
    let second = server.session(&server.log_in("Student A", PASSWORD));
    assert!(first.form("/logout", &[]).header("set-cookie").contains("Max-Age=0"));
    assert!(!first.is_admitted() && second.is_admitted());
}

#[test]
fn each_way_to_a_new_password_ends_the_old_one_with_its_sessions_and_tokens() {
    let (server, workspace) = class();
    let teacher = server.teacher();
    for name in ["changed", "reset-on-the-page", "reset-by-the-flag"] {
        let student = server.student(name);
        let program = server.token(name);
        let new = match name {
            "changed" => {
                let change = |current, new| {
                    student.form("/account/password", &[("current", current), ("new", new)])
                };
                change("wrong", "another password").assert(403, "not right");
                change(PASSWORD, "short").assert(400, "8 to 256");
                assert!(server.session(&change(PASSWORD, "another password")).is_admitted());
                "another password".to_owned()
            }
            "reset-on-the-page" => {
                let page = teacher.form("/teacher/accounts/3/password", &[]);
                page.between("id=\"secret\">", "<").to_owned()
            }
            _ => workspace.run(&["serve", "--reset-password", name]).stdout.trim().to_owned(),
        };
        assert!(!student.is_admitted() && !program.is_admitted(), "{name}");
        server.log_in(name, PASSWORD).assert(401, "not right");
        assert!(server.session(&server.log_in(name, &new)).is_admitted(), "{name}");
    }
}

#[test]
fn a_suspended_student_is_shut_out_and_unranked_but_loses_nothing() {
    let (server, _workspace) = class();
    let teacher = server.teacher();
    let student = server.student("student-a");
    let program = server.token("student-a");
    let row = student.judged("sum", SUM_C);
    let set = |id, role| teacher.form(&format!("/teacher/accounts/{id}/role"), &[("role", role)]);
    set(1, "suspended").assert(400, "your own account");
    set(2, "local").assert(400, "");
    set(2, "suspended").assert(303, "");
    assert!(!student.is_admitted() && !program.is_admitted());
    server.log_in("student-a", PASSWORD).assert(403, "suspended");
    assert!(!teacher.get("/scoreboard").text.contains("student-a"));
    set(2, "student").assert(303, "");
    assert_eq!(server.session(&server.log_in("student-a", PASSWORD)).result(1), row);
    teacher.get("/scoreboard").assert(200, "student-a");
}

#[test]
fn the_teachers_code_works_once_and_closed_joining_outlasts_a_restart() {
    let (server, workspace) = class();
    let join = |server: &Server, code: &str, name| {
        server.client().form("/join", &[("code", code), ("name", name), ("password", PASSWORD)])
    };
    let teacher = server.teacher();
    let old = server.code("Students").to_owned();
    join(&server, server.code("teacher"), "teacher-b").assert(403, "not right");
    join(&server, &old, "Teacher A").assert(409, "taken");
    teacher.form("/teacher/join-code", &[("open", "false")]).assert(303, "");
    drop(server);
    let server = Server::start(&workspace, CLASS);
    assert!(!server.banner.contains("code="), "{}", server.banner);
    join(&server, "", "student-a").assert(403, "not right");
    let teacher = server.session(&server.log_in("teacher-a", PASSWORD));
    teacher.form("/teacher/join-code", &[("open", "true")]);
    join(&server, &old, "student-a").assert(403, "not right");
    join(&server, teacher.get("/teacher").between("id=\"join-code\">", "<"), "student-a")
        .assert(303, "");
}

#[test]
fn a_name_may_hold_the_joiners_of_its_spelling_and_nothing_else_invisible() {
    let (server, _workspace) = class();
    let teacher = server.teacher();
    // Both mean "student": in Persian, and in Sinhala.
    for name in ["دانش\u{200C}آموز", "ශිෂ්\u{200D}ය"] {
        let student = server.student(name);
        student.judged("sum", SUM_C);
        for path in ["/scoreboard", "/submissions", "/teacher/gradebook.csv"] {
            teacher.get(path).assert(200, name);
        }
    }
    for (name, status, message) in [
        ("دانشآموز", 409, "taken"),
        ("student\u{200C}a", 400, "invisible"),
        ("دانش\u{200C}\u{200C}جو", 400, "invisible"),
        ("دانش\u{202E}\u{200C}جو", 400, "invisible"),
    ] {
        let fields = [("code", server.code("Students")), ("name", name), ("password", PASSWORD)];
        server.client().form("/join", &fields).assert(status, message);
    }
}
