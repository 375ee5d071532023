//! Other web sites, unsafe flags, and input past the limits are refused.

use super::scene::*;
use super::server::{PASSWORD, Server};
use crate::workspace::{SUM_C, Workspace};

#[test]
fn another_site_can_neither_submit_nor_read_through_the_browser() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, &[]);
    let with = |name, value| server.client().with(name, value).with("sec-fetch-mode", "cors");
    for (name, value) in [
        ("host", "other.example"),
        ("host", "localhost.other.example"),
        ("origin", "https://other.example"),
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
    ] {
        let client = with(name, value);
        client.get("/api/v1/problems").assert(403, "");
        client.post(SUBMISSIONS, &program("sum", SUM_C)).assert(403, "");
        client
            .form("/problems/sum/submit", &[("language", "c"), ("source", SUM_C)])
            .assert(403, "");
    }
    let body = program("sum", SUM_C).to_string();
    server.client().send("POST", SUBMISSIONS, "text/plain", &body).unwrap().assert(415, "JSON");
    assert_eq!(with("origin", &server.url).submit("sum", SUM_C), 1);
    with("host", "localhost:8080").get("/").assert(200, "");
    let link =
        server.client().with("sec-fetch-site", "cross-site").with("sec-fetch-mode", "navigate");
    link.get("/").assert(200, "");
}

#[test]
fn an_open_address_without_accounts_is_refused_before_binding() {
    let workspace = Workspace::with_sum("");
    // The port is the test's own and taken, so binding first would give another error.
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("0.0.0.0:{}", taken.local_addr().unwrap().port());
    let ran = workspace.run(&["serve", "--listen", &address]);
    assert!(ran.code == Some(2) && ran.stderr.contains("add --accounts"), "{ran:?}");
    assert!(!workspace.path("tribunal-data").exists());
}

#[test]
fn a_classs_data_is_not_served_without_accounts() {
    let workspace = Workspace::with_sum("");
    Server::start(&workspace, CLASS).teacher();
    let ran = workspace.run(&["serve", "--listen", "127.0.0.1:0"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("holds a class's accounts"), "{ran:?}");
}

#[test]
fn logging_in_leads_only_to_a_page_of_this_server() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, CLASS);
    server.student("student-a");
    assert_eq!(server.client().get("/?q=a").header("location"), "/login?next=%2F%3Fq%3Da");
    let foreign =
        ["//a.example", "/\\a.example", "/\t/a.example", "https://a.example", "/\r\nx: y"];
    for (next, target) in foreign.map(|next| (next, "/")).into_iter().chain([("/?q=a", "/?q=a")]) {
        let fields = [("name", "student-a"), ("password", PASSWORD), ("next", next)];
        assert_eq!(server.client().form("/login", &fields).header("location"), target, "{next}");
    }
}

#[test]
fn behind_tls_the_cookie_is_secure_and_the_public_origin_is_the_servers_own() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, &["--accounts", "--url", "https://judge.example"]);
    let student = server.student("student-a");
    let login = server.log_in("student-a", PASSWORD);
    let cookie = login.header("set-cookie");
    for part in ["__Host-tribunal", "; Secure", "; HttpOnly", "; SameSite=Lax"] {
        assert!(cookie.contains(part), "{cookie}");
    }
    let unprefixed = cookie.split(';').next().unwrap().replace("__Host-", "");
    assert!(!server.client().with("cookie", &unprefixed).is_admitted());
    assert!(student.clone().with("origin", "https://judge.example").is_admitted());
    assert!(!student.with("origin", "http://judge.example").is_admitted());
}

#[test]
fn sizes_are_taken_up_to_their_limits_and_refused_past_them() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, &[]);
    let client = server.client();
    let padded = |size: usize| SUM_C.to_owned() + &" ".repeat(size - SUM_C.len());
    let submit = |size| client.post(SUBMISSIONS, &program("sum", &padded(size)));
    submit(256 << 10).assert(201, "");
    submit((256 << 10) + 1).assert(413, "256 KiB");
    let huge = " ".repeat(9 << 20);
    client.send("POST", SUBMISSIONS, "application/json", &huge).unwrap().assert(413, "8 MiB");
    for (size, status) in [(1 << 20, 303), ((1 << 20) + 1, 413)] {
        let fields = [("language", "c"), ("source", SUM_C), ("input", &padded(size))];
        client.form("/problems/sum/run", &fields).assert(status, "");
    }
    client.form("/teacher/rejudge", &[("problem", &padded(17 << 10))]).assert(413, "16 KiB");
    for (size, status) in [(256 << 10, 200), ((256 << 10) + 1, 413)] {
        client
            .send("POST", "/editor/decode", "text/plain", &padded(size))
            .unwrap()
            .assert(status, "");
    }
    client.post(SUBMISSIONS, &program("sum", " \n")).assert(400, "empty");
}

#[test]
fn guessing_is_slowed_for_that_name_alone() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, CLASS);
    server.student("student-b");
    let mut guesses = (0..100).map(|_| server.log_in("student-a", "wrong")).enumerate();
    let (allowed, refusal) = guesses.find(|(_, answer)| answer.status != 401).unwrap();
    refusal.assert(429, "Too many wrong passwords");
    assert!(allowed >= 10);
    server.log_in("student-b", PASSWORD).assert(303, "");
}

#[test]
fn a_classmates_guesses_do_not_lock_out_a_known_browser() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, CLASS);
    server.teacher();
    let first = server.log_in("teacher-a", PASSWORD);
    let mark = first.headers.get_all("set-cookie").iter().next_back().unwrap().to_str().unwrap();
    until("guessing is refused", || server.log_in("teacher-a", "wrong").status == 429);
    let known = server.client().with("cookie", mark.split(';').next().unwrap());
    known.form("/login", &[("name", "teacher-a"), ("password", PASSWORD)]).assert(303, "");
}

#[test]
fn two_hundred_requests_of_a_class_from_one_address_are_not_refused() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, CLASS);
    // A mistyped code counts against the address as a join does, and costs no hash.
    let stranger = server.client();
    for _ in 0..200 {
        stranger.form("/join", &[("code", "x")]).assert(403, "not right");
    }
    let students = ["a", "b", "c", "d"].map(|name| server.student(&format!("student-{name}")));
    for student in students.iter().cycle().take(200) {
        student.post(SUBMISSIONS, &program("sum", &sleeper(999))).assert(201, "");
    }
}
