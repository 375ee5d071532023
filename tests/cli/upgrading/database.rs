//! The database that the server of 0.1.0 wrote opens whole, and its results are still current.
//!
//! Its sessions are not tried, because they expired 30 days after it was written.

use std::collections::BTreeMap;
use std::fs;
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;

use super::{copy_of_course, fixture_path};
use crate::serving::server::{Client, Server};
use crate::workspace::{SUM_C, Workspace};

/// Every problem of the course.
const PROBLEMS: [StoredProblem; 10] = [
    StoredProblem { title: "Copy", results: 1, input: "copy/data/secret/b/1.in" },
    StoredProblem { title: "Double", results: 1, input: "double/data/sample/1.in" },
    StoredProblem { title: "factor", results: 2, input: "factor/cases/1.in" },
    StoredProblem { title: "guess", results: 2, input: "guess/cases/1.in" },
    StoredProblem { title: "halves", results: 1, input: "halves/cases/1.in" },
    StoredProblem { title: "longest", results: 1, input: "longest/cases/1.in" },
    StoredProblem { title: "mean", results: 1, input: "mean/cases/1.in" },
    StoredProblem { title: "scale", results: 1, input: "scale/cases/1.in" },
    StoredProblem { title: "square", results: 1, input: "square/cases/1.in" },
    StoredProblem { title: "Sum", results: 7, input: "sum/cases/large/1.in" },
];

struct StoredProblem {
    title: &'static str,
    /// The number of its submissions in the database.
    results: usize,
    /// One of its inputs, as a path under `problems/`.
    input: &'static str,
}

/// The contents of `logins.json`.
#[derive(Deserialize)]
struct Logins {
    password: String,
    token_of_student_a: String,
    join_code: String,
}

/// A line of `replies.jsonl`.
#[derive(Deserialize)]
struct RecordedReply {
    account: String,
    path: String,
    /// The JSON of a reply from the API, or else the reply's text as a string.
    body: Value,
}

fn logins() -> Logins {
    serde_json::from_slice(&fs::read(fixture_path("logins.json")).unwrap()).unwrap()
}

fn course_with_database() -> Workspace {
    let workspace = copy_of_course();
    workspace.write("tribunal-data/tribunal.db", fs::read(fixture_path("tribunal.db")).unwrap());
    workspace
}

/// Starts the server, and waits until it has prepared every problem.
fn start_server(workspace: &Workspace) -> Server {
    let server = Server::start(workspace, &["--accounts"]);
    let client = with_old_token(&server);
    let start = Instant::now();
    loop {
        let reply = client.get("/api/v1/problems");
        assert_eq!(reply.status, 200, "{reply:?}");
        if reply.json().as_array().unwrap().len() == PROBLEMS.len() {
            return server;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "{}", workspace.read("serve.log"));
        thread::sleep(Duration::from_millis(20));
    }
}

fn with_old_token(server: &Server) -> Client {
    server.client().with("authorization", &format!("Bearer {}", logins().token_of_student_a))
}

fn with_old_password(server: &Server, name: &str) -> Client {
    let reply = server.client().form("/login", &[("name", name), ("password", &logins().password)]);
    assert_eq!(reply.status, 303, "{reply:?}");
    server.client().with("cookie", reply.header("set-cookie").split(';').next().unwrap())
}

/// Returns the paragraph of the teacher's page that counts outdated results, if it has one.
fn outdated_notice(server: &Server) -> Option<String> {
    let page = with_old_password(server, "teacher-a").get("/teacher");
    assert_eq!(page.status, 200, "{page:?}");
    let (_, rest) = page.text.split_once("id=\"outdated\">")?;
    Some(rest.split("</p>").next().unwrap().to_owned())
}

#[test]
fn every_source_and_result_comes_back_as_it_was() {
    let workspace = course_with_database();
    let server = start_server(&workspace);

    let mut clients = BTreeMap::new();
    for line in fs::read_to_string(fixture_path("replies.jsonl")).unwrap().lines() {
        let RecordedReply { account, path, body } = serde_json::from_str(line).unwrap();
        let client =
            clients.entry(account.clone()).or_insert_with(|| with_old_password(&server, &account));

        let reply = client.get(&path);
        assert_eq!(reply.status, 200, "{path} for {account}: {reply:?}");
        let mut found = if path.starts_with("/api/") { reply.json() } else { reply.text.into() };
        // A result has gained these fields since.
        if let Some(Value::Object(result)) = found.get_mut("result") {
            assert_eq!(result.remove("advice"), Some(Value::Array(Vec::new())));
            assert_eq!(result.remove("compiler_warnings"), Some("".into()));
        }
        assert_eq!(found, body, "{path} for {account}");
    }
    assert_eq!(clients.len(), 3);
}

#[test]
fn the_old_token_submits_and_ids_carry_on() {
    let workspace = course_with_database();
    let server = start_server(&workspace);
    let student = with_old_token(&server);

    let id = student.submit("sum", SUM_C);
    assert_eq!(id, 19);
    let result = student.result(id);
    assert_eq!(result["student"], "student-a");
    assert_eq!(result["verdict"], "AC");
}

#[test]
fn the_join_code_and_a_suspension_are_kept() {
    let workspace = course_with_database();
    let server = start_server(&workspace);
    let Logins { password, join_code, .. } = logins();

    let joined = server
        .client()
        .form("/join", &[("code", &join_code), ("name", "student-d"), ("password", &password)]);
    assert_eq!(joined.status, 303, "{joined:?}");

    let refused = server.client().form("/login", &[("name", "student-c"), ("password", &password)]);
    assert_eq!(refused.status, 403, "{refused:?}");
}

#[test]
fn a_rejudged_submission_still_shows_its_earlier_verdict() {
    let workspace = course_with_database();
    let server = start_server(&workspace);
    let student = with_old_password(&server, "student-a");

    let page = student.get("/submissions/1");
    assert!(page.text.contains("before the rejudge: wrong answer, 0/100"), "{page:?}");
}

#[test]
fn no_result_is_outdated() {
    let workspace = course_with_database();
    assert_eq!(outdated_notice(&start_server(&workspace)), None);
}

#[test]
fn every_result_is_outdated_once_a_case_of_its_problem_is_edited() {
    let workspace = course_with_database();
    for problem in PROBLEMS {
        let input = format!("problems/{}", problem.input);
        workspace.write(&input, format!(" {}", workspace.read(&input)));
    }

    let notice = outdated_notice(&start_server(&workspace)).expect("results should be outdated");
    for StoredProblem { title, results, .. } in PROBLEMS {
        assert!(notice.contains(&format!("{results} of {title}")), "{title}: {notice}");
    }
}
