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
    let made = student.page_after("/account/tokens", &[("label", "laptop")]);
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
                let page = teacher.page_after("/teacher/accounts/3/password", &[]);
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
    program.get(SUBMISSIONS).assert(403, "suspended");
    student.get("/").assert(403, "suspended");
    student.get("/login").assert(200, "Log in");
    assert!(!teacher.get("/scoreboard").text.contains("student-a"));
    set(2, "student").assert(303, "");
    assert!(!student.is_admitted() && !program.is_admitted());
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
    join(&server, "", "student-a").assert(403, "Joining is closed");
    assert!(!server.client().get("/join").text.contains("<form"));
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

#[test]
fn a_number_joins_once_and_its_owner_or_a_teacher_can_correct_it_and_the_name() {
    let (server, _workspace) = class();
    let teacher = server.teacher();
    let join = |name, number| {
        let code = server.code("Students");
        let fields = [("code", code), ("name", name), ("number", number), ("password", PASSWORD)];
        server.client().form("/join", &fields)
    };
    let student = server.session(&join("studnet-a", "00417"));
    join("student-b", "417").assert(409, "that student number");
    join("student-b", "418").assert(303, "");

    let correct =
        |name, number| student.form("/account/details", &[("name", name), ("number", number)]);
    correct("Student B", "417").assert(409, "name is taken");
    correct("student-a", "418").assert(409, "that student number");
    correct("student-a", "419").assert(303, "");
    assert!(server.session(&server.log_in("Student A", PASSWORD)).is_admitted());
    teacher.form("/teacher/accounts/3/details", &[("name", "student-c"), ("number", "420")]);
    let gradebook = teacher.get("/teacher/gradebook.csv");
    gradebook.assert(200, "student-a,419,");
    gradebook.assert(200, "student-c,420,");
}

#[test]
fn accounts_that_may_be_one_persons_are_flagged_until_one_is_suspended() {
    let (server, _workspace) = class();
    let teacher = server.teacher();
    for name in
        ["Student A", "Student A2", "Student B", "B, Student", "Pupil 1", "Pupil 12", "Pupil 3"]
    {
        server.student(name);
    }
    for (id, name) in [(6, "Pupil 1"), (8, "Pupil 3")] {
        teacher
            .form(&format!("/teacher/accounts/{id}/details"), &[("name", name), ("number", "7")]);
    }
    teacher.get("/teacher").assert(200, "may be duplicates: 6");
    teacher
        .get("/teacher/gradebook.csv")
        .assert(200, "Pupil 1,7,0,0,nothing submitted; may also be Pupil 3");
    teacher.form("/teacher/accounts/3/role", &[("role", "suspended")]);
    teacher.get("/teacher").assert(200, "may be duplicates: 4");
}

#[test]
fn two_judges_on_one_host_have_cookies_of_their_own() {
    let judges = [class(), class()];
    let cookies =
        judges.each_ref().map(|(server, _)| server.student("student-a").headers.remove(0).1);
    for (server, _) in &judges {
        assert!(server.client().with("cookie", &cookies.join("; ")).is_admitted());
    }
    assert_ne!(cookies[0].split('=').next(), cookies[1].split('=').next());
}
