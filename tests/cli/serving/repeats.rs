//! Every route that changes something is safe to send twice.

use std::collections::BTreeSet;

use rusqlite::types::Value;
use serde_json::json;
use tribunal::web::all_routes;

use super::scene::*;
use super::server::{Answer, Client, PASSWORD, Server};
use crate::workspace::{SUM_C, Workspace};

/// Each route, with the page that has its form. They are sent in this order, by the teacher.
const FORMS: &[(&str, &str)] = &[
    ("/join", "/join"),
    ("/login", "/login"),
    ("/account/details", "/account"),
    ("/account/tokens", "/account"),
    ("/account/tokens/{id}/revoke", "/account"),
    ("/problems/{problem}/submit", "/problems/sum"),
    ("/problems/{problem}/run", "/problems/sum"),
    ("/problems/{problem}/upload", "/problems/sum"),
    ("/submissions/{id}/stress", "/submissions/1"),
    ("/submissions/{id}/rejudge", "/submissions/1"),
    ("/teacher/rejudge", "/teacher"),
    ("/teacher/join-code", "/teacher"),
    ("/teacher/accounts/{id}/password", "/teacher"),
    ("/teacher/accounts/{id}/role", "/teacher"),
    ("/teacher/accounts/{id}/details", "/teacher"),
    ("/account/password", "/account"),
    ("/logout", "/account"),
];
const API: [&str; 2] = ["/api/v1/tokens", SUBMISSIONS];
/// This takes a body, and changes nothing.
const DECODING: &str = "/editor/decode";

/// Returns all that the routes can change in the database.
fn stored(workspace: &Workspace) -> Vec<Vec<Value>> {
    let database = rusqlite::Connection::open(workspace.path("tribunal-data/tribunal.db")).unwrap();
    let mut rows = Vec::new();
    for part in
        ["* FROM accounts", "* FROM credentials", "* FROM settings", "id, round FROM submissions"]
    {
        let mut query = database.prepare(&format!("SELECT {part}")).unwrap();
        let width = query.column_count();
        let found = query.query_map([], |row| (0..width).map(|column| row.get(column)).collect());
        rows.extend(found.unwrap().map(Result::unwrap));
    }
    rows
}

/// Sends a request twice at once, as a double click does, and then again. Returns the one answer.
#[track_caller]
fn assert_counts_once(
    workspace: &Workspace,
    what: &str,
    send: impl Fn() -> Answer + Sync,
) -> Answer {
    let before = stored(workspace);
    let [first, second] = std::thread::scope(|scope| {
        [scope.spawn(&send), scope.spawn(&send)].map(|it| it.join().unwrap())
    });
    assert!(first.status < 400, "{what}: {first:?}");
    let after = stored(workspace);
    let starts_run = first.header("location").starts_with("/runs/");
    assert!(starts_run || after != before, "{what} did nothing");

    let essence = |answer: &Answer| {
        json!([answer.status, answer.header("location"), answer.header("set-cookie"), answer.text])
    };
    for repeat in [second, send()] {
        assert_eq!(essence(&repeat), essence(&first), "{what}");
    }
    assert_eq!(stored(workspace), after, "{what}");
    first
}

/// Returns the address that a page's form for this route is sent to.
fn action_of(client: &Client, page: &str, route: &str) -> String {
    let path = route.replace("{id}", r"\d+").replace("{problem}", "sum");
    let pattern = regex::Regex::new(&format!(r#"action="({path}(\?[^"]*)?)""#)).unwrap();
    let page = client.get(page).text;
    pattern.captures(&page).unwrap_or_else(|| panic!("no form for {route} in {page}"))[1].to_owned()
}

#[test]
fn the_lists_have_every_route_that_takes_a_body() {
    let routes = all_routes().into_iter().filter(|route| route.method != "GET");
    let listed = FORMS.iter().map(|(route, _)| *route).chain(API).chain([DECODING]);
    assert_eq!(BTreeSet::from_iter(routes.map(|route| route.path)), listed.collect());
}

#[test]
fn every_form_that_is_sent_twice_counts_once_and_leads_to_a_page_that_may_be_reloaded() {
    let workspace = sampled("reference = 'right.c'\nshape = 'a, b: 1..99'");
    workspace.write("problems/sum/right.c", SUM_C);
    let server = Server::start(&workspace, CLASS);
    let mut teacher = server.teacher();
    teacher.judged("sum", &product());
    for (route, page) in FORMS {
        let name = match *route {
            "/join" | "/login" => "student-a",
            "/account/details" => "teacher-b",
            _ => "student-b",
        };
        let fields = [
            ("name", name),
            ("code", server.code("Students")),
            ("password", PASSWORD),
            ("current", PASSWORD),
            ("new", "another password"),
            ("problem", "sum"),
            ("language", "c"),
            ("source", SUM_C),
            ("open", "true"),
            ("role", "suspended"),
        ];
        let action = action_of(&teacher, page, route);
        let answer = assert_counts_once(&workspace, route, || match route.ends_with("/upload") {
            true => teacher.upload(&action, &[("sum.c", SUM_C), ("sum.h", "")]),
            false => teacher.form(&action, &fields),
        });
        assert_eq!(answer.status, 303, "{route}");
        if *route == "/account/password" {
            teacher = server.session(&answer);
        }
        let after = stored(&workspace);
        teacher.get(answer.header("location")).assert(200, "");
        assert_eq!(stored(&workspace), after, "{route}");
    }
}

#[test]
fn a_programs_request_counts_once_for_each_key_and_account() {
    let workspace = sampled("");
    let server = Server::start(&workspace, CLASS);
    let [first, second] =
        ["student-a", "student-b"].map(|name| server.student(name).with("idempotency-key", "1"));
    let mut body = program("sum", SUM_C);
    body["name"] = "student-a".into();
    body["password"] = PASSWORD.into();
    for path in API {
        assert_counts_once(&workspace, path, || first.post(path, &body));
    }
    assert_eq!(second.post(SUBMISSIONS, &body).json()["id"], 2);
    assert_eq!(first.post(SUBMISSIONS, &program("sum", &product())).json()["id"], 3);
}

#[test]
fn a_refused_form_can_be_sent_again_and_a_notice_is_only_its_owners() {
    let workspace = sampled("");
    let server = Server::start(&workspace, CLASS);
    let [owner, other] = ["student-a", "student-b"].map(|name| server.student(name));
    let fields = [("language", "c"), ("source", SUM_C)];
    owner.form("/problems/new/submit?once=1", &fields).assert(404, "");
    add_case(&workspace, "new", "1", "1 1", "2");
    until("it is taken", || owner.form("/problems/new/submit?once=1", &fields).status == 303);

    let made = owner.form("/account/tokens", &[]);
    owner.get(made.header("location")).assert(200, "id=\"secret\"");
    other.get(made.header("location")).assert(404, "no longer kept");
}
