//! The teacher's desk: `tribunal review` on a graded class, through HTTP and in a real browser.

mod browsing;
mod guards;
mod keeping;
mod marking;

use std::time::{Duration, Instant};

use regex::Regex;
use serde_json::Value;

use crate::serving::server::{Answer, Client, Server};
use crate::workspace::{Ran, SUM_C, Workspace};

const SETTINGS: &str = r#"[assignments.hw]
weights = { sum = 80 }
deadline = 2020-01-01T12:00:00Z
late = { per_day = 10 }

[assignments.hw.rubric.style]
title = "Style"
points = 15
marks.magic = { text = "Magic numbers", points = -2 }  # the usual one
marks.names = { text = "Unclear <names>", points = -4 }

[assignments.hw.rubric.proof]
points = 5
start = 0
problem = "sum"
marks.sound = { text = "A sound argument", points = 5 }
"#;
/// Student b is a day late, and the others are on time.
const DECISIONS: &str = "# My own words stay.
[[decision]]
about = ['a', 'c', 'd']
late = false

[[decision]]
about = 'b'
late = '1 day'
";
const SHEET: &str =
    "Name,ID,hw\nStudent A,a,\nStudent B,b,\nStudent C,c,\nStudent D,d,\nStudent E,e,\n";
const GRADE: [&str; 5] = ["grade", "--out", "graded", "--gradebook", "sheet.csv"];

fn wrong_sum() -> String {
    SUM_C.replace("a + b", "a - b")
}

/// Grades a class. Student a is right, b and c make one mistake, d has two programs, and e is absent.
fn graded_class() -> Workspace {
    let workspace = Workspace::with_sum("");
    workspace.write("tribunal.toml", SETTINGS);
    workspace.write("sheet.csv", SHEET);
    workspace.write("graded/review.toml", DECISIONS);
    workspace.write("submissions/a/sum.c", SUM_C);
    workspace.write("submissions/b/sum.c", wrong_sum());
    workspace.write(
        "submissions/c/sum.c",
        "int puts(const char *);\nint main(void) {\n  puts(\"-1\");\n}\n",
    );
    workspace.write("submissions/d/sum.c", wrong_sum());
    workspace.write("submissions/d/sum (1).c", format!("// second\n{SUM_C}"));
    assert_eq!(grade(&workspace).code, Some(1));
    workspace
}

/// Does what [`graded_class`] does without late rules, so that no decision is about anybody's work.
fn class_without_deadline() -> Workspace {
    let workspace = graded_class();
    workspace.write("tribunal.toml", SETTINGS.replace("late = { per_day = 10 }", ""));
    workspace.write("graded/review.toml", "");
    workspace
}

fn grade(workspace: &Workspace) -> Ran {
    workspace.run(&GRADE)
}

/// Returns the gradebook's cells, with commas between them.
fn cells(workspace: &Workspace, out: &str) -> String {
    let sheet = workspace.read(format!("{out}/gradebook.csv"));
    let cells: Vec<_> =
        sheet.lines().skip(1).map(|line| line.rsplit(',').next().unwrap()).collect();
    cells.join(",")
}

fn capture(pattern: &str, text: &str) -> String {
    Regex::new(pattern).unwrap().captures(text).unwrap_or_else(|| panic!("no {pattern}: {text}"))[1]
        .to_owned()
}

/// A running `tribunal review`.
struct Desk {
    server: Server,
    client: Client,
}

/// A student's page as it was shown once, from which forms can be sent.
struct Page {
    client: Client,
    address: String,
    text: String,
}

impl Desk {
    fn open(workspace: &Workspace, out: &str) -> Self {
        let server =
            Server::of(workspace, &mut workspace.command(&["review", out, "--listen", "0"]));
        Self { client: server.client(), server }
    }

    /// Shows the page of the student at this index.
    fn page(&self, index: usize) -> Page {
        let address =
            capture(&format!(r#"id="student-{index}" href="([^"]+)""#), &self.client.get("").text);
        Page { text: self.client.get(&address).text, client: self.client.clone(), address }
    }

    /// Gives marks to a student, each written as `CRITERION MARK`, or as `CRITERION` for no mark.
    fn give(&self, index: usize, marks: &[&str]) {
        for mark in marks {
            self.page(index).give(mark);
        }
    }

    /// Waits until the out folder is up to date or cannot be, and returns the status.
    fn settle(&self) -> Value {
        let start = Instant::now();
        loop {
            let status = self.client.get("status").json();
            if status["is_current"] == true || status["trouble"].is_string() {
                return status;
            }
            assert!(start.elapsed() < Duration::from_secs(120), "{status}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Waits until the gradebook has these cells.
    #[track_caller]
    fn expect_cells(&self, workspace: &Workspace, expected: &str) {
        let start = Instant::now();
        while cells(workspace, "graded") != expected && start.elapsed() < Duration::from_secs(60) {
            std::thread::sleep(Duration::from_millis(50));
        }
        let status = self.settle();
        assert_eq!(cells(workspace, "graded"), expected, "{status}");
    }
}

impl Page {
    fn try_send(&self, fields: &[(&str, &str)]) -> Answer {
        let names = ["student", "version", "token"];
        let values = names.map(|name| capture(&format!(r#"data-{name}="(\w*)""#), &self.text));
        let mut all: Vec<_> = names.into_iter().zip(values.iter().map(String::as_str)).collect();
        all.extend(fields);
        self.client.form(&self.address, &all)
    }

    #[track_caller]
    fn send(&self, fields: &[(&str, &str)]) {
        let answer = self.try_send(fields);
        assert_eq!(answer.status, 200, "{answer:?}");
    }

    #[track_caller]
    fn give(&self, mark: &str) {
        match mark.split_once(' ') {
            Some((criterion, mark)) => {
                self.send(&[("action", "give"), ("criterion", criterion), ("mark", mark)])
            }
            None => self.send(&[("action", "give-none"), ("criterion", mark)]),
        }
    }
}
