//! A `tribunal serve` of the test's own, on a free loopback port, and clients for it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{HeaderMap, Request};

use crate::workspace::Workspace;

pub const PASSWORD: &str = "made-up password";

/// The process is killed when this is dropped. Its standard error is the workspace's `serve.log`.
pub struct Server {
    pub child: Child,
    /// The address, such as `http://127.0.0.1:4321`.
    pub url: String,
    pub banner: String,
}

#[derive(Clone)]
pub struct Client {
    agent: Agent,
    url: String,
    /// These are sent with every request.
    pub headers: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Server {
    pub fn start(workspace: &Workspace, flags: &[&str]) -> Self {
        Self::of(workspace, workspace.command(&["serve", "--listen", "127.0.0.1:0"]).args(flags))
    }

    /// Starts a server with a command of the test's own, and waits for its banner.
    pub fn of(workspace: &Workspace, command: &mut Command) -> Self {
        let log = File::create(workspace.path("serve.log")).unwrap();
        let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        // The banner is written at once, and a pipe delivers so small a write whole.
        let mut stdout = BufReader::new(child.stdout.as_mut().unwrap());
        let banner = String::from_utf8_lossy(stdout.fill_buf().unwrap()).into_owned();
        let url = banner.split_whitespace().find(|word| word.starts_with("http://"));
        let url = url.unwrap_or_else(|| panic!("{}", workspace.read("serve.log"))).to_owned();
        Self { child, url, banner }
    }

    /// Returns a client that follows no redirect and has no session.
    pub fn client(&self) -> Client {
        let config =
            Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        Client { agent: config.build().into(), url: self.url.clone(), headers: Vec::new() }
    }

    /// Returns the join code on the banner's line that holds `who`.
    pub fn code(&self, who: &str) -> &str {
        let line = self.banner.lines().find(|line| line.contains(who)).unwrap();
        line.split_once("code=").unwrap().1
    }

    pub fn teacher(&self) -> Client {
        self.join("teacher-a", self.code("teacher"))
    }

    pub fn student(&self, name: &str) -> Client {
        self.join(name, self.code("Students"))
    }

    fn join(&self, name: &str, code: &str) -> Client {
        let joined =
            self.client().form("/join", &[("code", code), ("name", name), ("password", PASSWORD)]);
        assert_eq!(joined.status, 303, "{joined:?}");
        self.client().with("cookie", joined.header("set-cookie").split(';').next().unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Client {
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Sends a request. It has no body if `media_type` is empty.
    pub fn send(
        &self,
        method: &str,
        path: &str,
        media_type: &str,
        body: &str,
    ) -> Result<Answer, ureq::Error> {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        let response = match media_type {
            "" => self.agent.run(request.body(())?)?,
            _ => self.agent.run(request.header("content-type", media_type).body(body)?)?,
        };
        let (head, mut body) = response.into_parts();
        let text = String::from_utf8_lossy(&body.read_to_vec()?).into_owned();
        Ok(Answer { status: head.status.as_u16(), headers: head.headers, text })
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send("GET", path, "", "").unwrap()
    }

    pub fn form(&self, path: &str, fields: &[(&str, &str)]) -> Answer {
        let body = serde_urlencoded::to_string(fields).unwrap();
        self.send("POST", path, "application/x-www-form-urlencoded", &body).unwrap()
    }

    pub fn post(&self, path: &str, body: &Value) -> Answer {
        self.send("POST", path, "application/json", &body.to_string()).unwrap()
    }

    /// Submits a program in C, and returns the submission's id.
    pub fn submit(&self, problem: &str, source: &str) -> i64 {
        let body = json!({ "problem": problem, "language": "c", "source": source });
        let answer = self.post("/api/v1/submissions", &body);
        answer.json()["id"].as_i64().unwrap_or_else(|| panic!("{answer:?}"))
    }

    /// Waits for a submission's row.
    pub fn result(&self, id: i64) -> Value {
        let mut replies =
            (0..10).map(|_| self.get(&format!("/api/v1/submissions/{id}?wait=30")).json());
        replies.find(|reply| reply["status"] == "done").expect("it should be judged")["result"]
            .take()
    }
}

impl Answer {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}
