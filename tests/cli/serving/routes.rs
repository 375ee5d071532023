//! Who may use each route.

use std::collections::BTreeSet;

use serde_json::json;
use tribunal::web::all_routes;

use super::scene::*;
use super::server::{PASSWORD, Server};
use crate::workspace::SUM_C;

const PUBLIC: [u16; 4] = [200; 4];
const PAGE: [u16; 4] = [303, 200, 200, 200];
const OWN_PAGE: [u16; 4] = [303, 404, 200, 200];
const API: [u16; 4] = [401, 200, 200, 200];
const FORM: [u16; 4] = [401, 303, 303, 303];

/// Each route with the statuses that a stranger, another student, the owner and the teacher get.
/// The routes are visited in this order, so those that end a session come last.
const EXPECTED: &[(&str, [u16; 4])] = &[
    ("GET /assets/{name}", PUBLIC),
    ("GET /login", PUBLIC),
    ("POST /login", [303; 4]),
    ("GET /join", PUBLIC),
    ("POST /join", [303; 4]),
    ("GET /account", PAGE),
    ("POST /account/tokens", FORM),
    ("POST /account/details", [401, 409, 303, 409]),
    ("GET /notices/{id}", [303, 404, 404, 404]),
    ("POST /account/tokens/{id}/revoke", FORM),
    ("GET /", PAGE),
    ("GET /problems/{problem}", PAGE),
    ("GET /problems/{problem}/files/{name}", PAGE),
    ("GET /problems/{problem}/handouts/{name}", [303, 404, 404, 404]),
    ("GET /runs/{id}", [303, 404, 200, 404]),
    ("GET /runs/{id}/panel", [303, 404, 200, 404]),
    ("GET /runs/{id}/input", [303, 404, 404, 404]),
    ("POST /problems/{problem}/upload", [401, 400, 400, 400]),
    ("POST /problems/{problem}/submit", FORM),
    ("POST /problems/{problem}/run", FORM),
    ("POST /editor/decode", API),
    ("GET /submissions", PAGE),
    ("GET /submissions/{id}", OWN_PAGE),
    ("GET /submissions/{id}/panel", OWN_PAGE),
    ("GET /submissions/{id}/source", OWN_PAGE),
    ("GET /submissions/{id}/input", [303, 404, 404, 404]),
    ("POST /submissions/{id}/stress", [401, 404, 403, 403]),
    ("POST /submissions/{id}/rejudge", [401, 403, 403, 303]),
    ("GET /scoreboard", PAGE),
    ("GET /contests", PAGE),
    ("GET /contests/{contest}", PAGE),
    ("GET /teacher", [303, 403, 403, 200]),
    ("GET /teacher/gradebook.csv", [303, 403, 403, 200]),
    ("POST /teacher/rejudge", [401, 403, 403, 303]),
    ("POST /teacher/join-code", [401, 403, 403, 303]),
    ("POST /teacher/accounts/{id}/password", [401, 403, 403, 303]),
    ("POST /teacher/accounts/{id}/details", [401, 403, 403, 409]),
    ("POST /teacher/accounts/{id}/role", [401, 403, 403, 303]),
    ("GET /healthz", PUBLIC),
    ("GET /metrics", [401, 403, 403, 200]),
    ("GET /api/v1/openapi.json", PUBLIC),
    ("POST /api/v1/tokens", [201; 4]),
    ("GET /api/v1/languages", API),
    ("GET /api/v1/problems", API),
    ("GET /api/v1/problems/{problem}", API),
    ("GET /api/v1/submissions", API),
    ("POST /api/v1/submissions", [401, 201, 201, 201]),
    ("GET /api/v1/submissions/{id}", [401, 404, 200, 200]),
    ("POST /account/password", FORM),
    ("POST /logout", [303; 4]),
];

#[test]
fn the_table_has_every_route() {
    let routes = all_routes().into_iter().map(|route| format!("{} {}", route.method, route.path));
    let listed = EXPECTED.iter().map(|(route, _)| route.to_string());
    assert_eq!(routes.collect::<BTreeSet<_>>(), listed.collect());
}

#[test]
fn every_route_answers_each_kind_of_visitor_as_listed_and_under_the_policy() {
    let workspace = sampled("");
    workspace.write("problems/sum/statement.md", "![figure](figure.svg)");
    workspace.write("problems/sum/figure.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>");
    workspace.write("tribunal.toml", contest("cup", "sum", -10));
    let server = Server::start(&workspace, CLASS);
    let [other, owner] = ["student-b", "student-a"].map(|name| server.student(name));
    owner.judged("sum", SUM_C);
    let (run, _) = owner.run("sum", SUM_C, "");
    let figure = format!("/files/{}", owner.get("/problems/sum").between("/files/", "\""));
    let mut visitors = [server.client(), other, owner, server.teacher()];
    for (route, statuses) in EXPECTED {
        let (method, path) = route.split_once(' ').unwrap();
        let parts = [
            ("/runs/{id}", run.as_str()),
            ("/files/{name}", &figure),
            ("/accounts/{id}", "/accounts/4"),
            ("{id}", "1"),
            ("{name}", "site.css"),
            ("{problem}", "sum"),
            ("{contest}", "cup"),
        ];
        let path = parts.iter().fold(path.to_owned(), |path, (from, to)| path.replace(from, to));
        for (index, (visitor, status)) in visitors.iter_mut().zip(statuses).enumerate() {
            let name = if path == "/join" { format!("new-{index}") } else { "student-a".into() };
            let fields = json!({
                "name": name, "password": PASSWORD, "current": PASSWORD, "new": PASSWORD,
                "code": server.code("Students"), "problem": "sum", "language": "c",
                "source": SUM_C, "open": "true", "role": "student",
            });
            let form = serde_urlencoded::to_string(&fields).unwrap();
            let answer = match method {
                "GET" => visitor.get(&path),
                _ if path.starts_with("/api/") => visitor.post(&path, &fields),
                _ => {
                    visitor.send(method, &path, "application/x-www-form-urlencoded", &form).unwrap()
                }
            };
            assert_eq!(answer.status, *status, "{route} as visitor {index}: {answer:?}");
            let policy = answer.header("content-security-policy");
            assert!(policy.starts_with("default-src 'none'"), "{route}");
            assert!(!policy.contains("unsafe") || policy.ends_with("sandbox"), "{route}");
            assert_eq!(answer.header("x-content-type-options"), "nosniff", "{route}");
            if path == "/account/password" && answer.status == 303 {
                *visitor = server.session(&answer);
            }
        }
    }
}

#[test]
fn odd_addresses_are_refused_under_the_policy_and_never_fail_the_server() {
    let workspace = sampled("");
    let server = Server::start(&workspace, &[]);
    let client = server.client();
    let parts = ["-1", "99999999999999999999", "\0", "../..", "합", "sum"];
    let mut answers = client.crawl(&parts, &["../problem.toml"], "");
    answers.extend(client.crawl(&["sum"], &["x"], "?page=-1&before=x&edit=0&wait=1e9&%ff=%ff"));
    for path in ["/nowhere", "/problems/%ff", "/login", "/teacher/rejudge"] {
        answers.push((path.to_owned(), client.get(path)));
        assert!(matches!(answers.last().unwrap().1.status, 404 | 405), "{path}");
    }
    for (path, answer) in answers {
        assert!(answer.status < 500, "{path}: {answer:?}");
        assert!(answer.header("content-security-policy").contains("default-src 'none'"), "{path}");
    }
}

#[test]
fn a_request_that_cannot_be_parsed_is_refused_in_the_sites_own_words() {
    let workspace = sampled("");
    let server = Server::start(&workspace, &[]);
    let client = server.client().with("accept", "application/json");
    let not_json = client.send("POST", SUBMISSIONS, "application/json", "{").unwrap();
    for (answer, status, message) in [
        (client.get("/submissions/x/panel"), 404, "There is no such submission."),
        (client.get("/runs/x"), 404, "There is no such run."),
        (client.get("/problems/%ff"), 404, "There is no such problem."),
        (client.get("/nowhere"), 404, "There is no such page."),
        (client.get("/teacher/rejudge"), 405, "This address does not take that kind of request."),
        (
            client.get("/submissions?before=x"),
            400,
            "The address is malformed: before: invalid digit found in string.",
        ),
        (
            client.form("/teacher/rejudge", &[]),
            400,
            "The form is malformed: missing field `problem`.",
        ),
        (not_json, 400, "The JSON is malformed: EOF while parsing an object at line 1 column 1."),
    ] {
        assert_eq!((answer.status, answer.json()), (status, json!({ "error": message })));
    }
}

#[test]
fn an_empty_field_of_a_query_counts_as_absent() {
    let workspace = sampled("");
    let server = Server::start(&workspace, &[]);
    server.client().get("/submissions?problem=&verdict=&before=").assert(200, "No submissions.");
}
