//! What the tests of the server set up and look for: problems, programs, contests and pages.

use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use tribunal::web::all_routes;

use super::server::{Answer, Client, PASSWORD, Server};
use crate::workspace::{SUM_C, Workspace};

pub const CLASS: &[&str] = &["--accounts"];
pub const SUBMISSIONS: &str = "/api/v1/submissions";
/// Copies its input to both of its outputs.
pub const ECHO_C: &str = "#include <stdio.h>\nint main(void) { char s[99] = {0}; \
    fread(s, 1, 98, stdin); puts(s); fputs(s, stderr); return 0; }\n";

/// Returns a program that multiplies, and so is right only for inputs such as `2 2`.
pub fn product() -> String {
    SUM_C.replace("a + b", "a * b")
}

/// Returns a right solution that sleeps first, and so keeps the judge busy without using a core.
pub fn sleeper(milliseconds: u32) -> String {
    let sleep = format!("usleep({milliseconds}000); int a");
    format!("#include <unistd.h>\n{}", SUM_C.replace("int a", &sleep))
}

pub fn add_case(workspace: &Workspace, problem: &str, name: &str, input: &str, answer: &str) {
    workspace.write(format!("problems/{problem}/cases/{name}.in"), input);
    workspace.write(format!("problems/{problem}/cases/{name}.out"), answer);
}

/// Makes a workspace with the problem `sum`, which has a sample besides its hidden case.
pub fn sampled(manifest: &str) -> Workspace {
    let workspace = Workspace::with_sum(manifest);
    add_case(&workspace, "sum", "sample/1", "10 20\n", "30\n");
    workspace
}

/// Returns the TOML table of a two-hour contest that starts in `minutes`. More keys may be added.
pub fn contest(name: &str, problem: &str, minutes: i64) -> String {
    let start = (Timestamp::now() + SignedDuration::from_mins(minutes)).strftime("%FT%TZ");
    format!("[contests.{name}]\nproblems = [{problem:?}]\nstart = {start}\nduration = '2h'\n")
}

/// Replaces a file at once, so that the server never reads half of it.
pub fn replace(workspace: &Workspace, name: &str, text: &str) {
    std::fs::rename(workspace.write("draft", text), workspace.path(name)).unwrap();
}

/// Waits until `holds` returns true. `what` describes the condition, in case it never does.
#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Returns the API's JSON for a submission in C.
pub fn program(problem: &str, source: &str) -> Value {
    json!({ "problem": problem, "language": "c", "source": source })
}

pub fn encoded(text: &str) -> String {
    percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC).to_string()
}

/// Returns the one number that a query of the server's database gives.
pub fn number(workspace: &Workspace, query: &str) -> i64 {
    let path = workspace.path("tribunal-data/tribunal.db");
    let flags = rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY;
    let database = rusqlite::Connection::open_with_flags(path, flags).unwrap();
    database.query_one(query, [], |row| row.get(0)).unwrap()
}

impl Server {
    pub fn log_in(&self, name: &str, password: &str) -> Answer {
        self.client().form("/login", &[("name", name), ("password", password)])
    }

    /// Returns a client with the session that `answer` began.
    pub fn session(&self, answer: &Answer) -> Client {
        assert!(answer.status < 400, "{answer:?}");
        self.client().with("cookie", answer.header("set-cookie").split(';').next().unwrap())
    }

    pub fn bearer(&self, token: &str) -> Client {
        self.client().with("authorization", &format!("Bearer {token}"))
    }

    pub fn token(&self, name: &str) -> Client {
        let login = json!({ "name": name, "password": PASSWORD });
        self.bearer(self.client().post("/api/v1/tokens", &login).json()["token"].as_str().unwrap())
    }
}

impl Client {
    /// Submits a program in C, and waits for its row.
    pub fn judged(&self, problem: &str, source: &str) -> Value {
        self.result(self.submit(problem, source))
    }

    /// Sends a form, and returns the page that it leads to.
    #[track_caller]
    pub fn page_after(&self, path: &str, fields: &[(&str, &str)]) -> Answer {
        let sent = self.form(path, fields);
        sent.assert(303, "");
        self.get(sent.header("location"))
    }

    /// Sends files as a browser does. Each call separates them by another line.
    pub fn upload(&self, path: &str, files: &[(&str, &str)]) -> Answer {
        let boundary = format!("boundary{}", Timestamp::now().as_nanosecond());
        let mut body = String::new();
        for (name, text) in files {
            let heading =
                format!("Content-Disposition: form-data; name=\"files\"; filename=\"{name}\"");
            body += &format!("--{boundary}\r\n{heading}\r\n\r\n{text}\r\n");
        }
        let media_type = format!("multipart/form-data; boundary={boundary}");
        self.send("POST", path, &media_type, &format!("{body}--{boundary}--\r\n")).unwrap()
    }

    /// Waits for the run at `path` to end, and returns its panel.
    pub fn finished_panel(&self, path: &str) -> Answer {
        let panel = || self.get(&format!("{path}/panel"));
        until("the run ends", || panel().text.contains(" data-done"));
        panel()
    }

    pub fn is_admitted(&self) -> bool {
        self.get("/api/v1/problems").status == 200
    }

    /// Counts the client's submissions that have no result yet.
    pub fn pending(&self) -> usize {
        let all = self.get(SUBMISSIONS).json();
        all.as_array().unwrap().iter().filter(|one| one["status"] != "done").count()
    }

    /// Performs a run, and returns its path and its finished panel. An empty input means the samples.
    pub fn run(&self, problem: &str, source: &str, input: &str) -> (String, String) {
        let fields = [("language", "c"), ("source", source), ("input", input)];
        let started = self.form(&format!("/problems/{}/run", encoded(problem)), &fields);
        assert_eq!(started.status, 303, "{started:?}");
        let path = started.header("location");
        (path.to_owned(), self.finished_panel(path).text)
    }

    /// Gets every route that reads, and returns each path with its answer. Each of `parts` is tried
    /// as the id in the path, and each of `names` as a file's name.
    pub fn crawl(&self, parts: &[&str], names: &[&str], query: &str) -> Vec<(String, Answer)> {
        let mut paths = std::collections::BTreeSet::new();
        for route in all_routes().iter().filter(|route| route.method == "GET") {
            for part in parts {
                let kinds = ["{id}", "{problem}", "{contest}"].iter();
                let path = kinds.fold(route.path.to_owned(), |p, k| p.replace(k, &encoded(part)));
                paths.extend(names.iter().map(|name| path.replace("{name}", &encoded(name))));
            }
        }
        paths.into_iter().map(|path| (path.clone(), self.get(&format!("{path}{query}")))).collect()
    }
}

impl Answer {
    /// Returns the text between the first `start` and the next `end`.
    #[track_caller]
    pub fn between(&self, start: &str, end: &str) -> &str {
        let found = self.text.split_once(start).and_then(|(_, rest)| rest.split_once(end));
        found.unwrap_or_else(|| panic!("no {start:?} in {self:?}")).0
    }

    /// Asserts that the answer has this status, and that its body contains `text`.
    #[track_caller]
    pub fn assert(&self, status: u16, text: &str) {
        assert!(self.status == status && self.text.contains(text), "{status} {text:?}: {self:?}");
    }
}
