//! A course with a download and a gradebook, and the sheets that the course systems export.

use std::io::Read;
use std::ops::Deref;

use serde_json::Value;

use super::{RIGHT, assignment};
use crate::workspace::{Ran, Workspace};

/// The students are numbered from 1. Each sheet's column is out of 10.
pub const NAMES: [&str; 4] = ["Alpha", "Beta", "Gamma", "Delta"];
pub const LATE_RULES: &str =
    "[assignments.hw]\ndeadline = 2026-03-06T23:59:00Z\nlate.per_day = 25\n";

pub struct Course {
    workspace: Workspace,
    /// The grade column's heading.
    heading: &'static str,
}

impl Deref for Course {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.workspace
    }
}

fn rows(cells: &[&str], row: impl Fn(usize, &str, &str) -> String) -> String {
    (1..)
        .zip(NAMES)
        .zip(cells)
        .map(|((number, name), cell)| row(number, name, cell) + "\n")
        .collect()
}

impl Course {
    pub fn new(heading: &'static str, sheet: impl AsRef<[u8]>) -> Self {
        let workspace = assignment();
        workspace.write("book.csv", sheet);
        Self { workspace, heading }
    }

    /// Makes a course whose gradebook has a student for each of `cells`.
    pub fn canvas(cells: &[&str]) -> Self {
        let rows =
            rows(cells, |number, name, cell| format!("\"{name}, Student\",10{number},S1,{cell}"));
        Self::new("hw (55)", format!("Student,ID,Section,hw (55)\nPoints Possible,,,10.00\n{rows}"))
    }

    pub fn blackboard(cells: &[&str]) -> Self {
        let heading = "hw [Total Pts: 10 Score] |77";
        let rows = rows(cells, |number, name, cell| format!("{name},Student,s{number},{cell}"));
        Self::new(heading, format!("Last Name,First Name,Username,{heading}\n{rows}"))
    }

    pub fn brightspace(cells: &[&str]) -> Self {
        let heading = "hw Points Grade <Numeric MaxPoints:10 Weight:5>";
        let rows = rows(cells, |number, name, cell| {
            format!("#100{number},#s{number},{name},Student,{cell},#")
        });
        Self::new(
            heading,
            format!(
                "OrgDefinedId,Username,Last Name,First Name,{heading},End-of-Line Indicator\n{rows}"
            ),
        )
    }

    /// `headings` are those between the name and the grade, and `cells` has each student's for them. All
    /// submitted at `time`.
    pub fn moodle(headings: &str, cells: &[&str], time: &str) -> Self {
        let rows = rows(cells, |number, name, cells| {
            format!("Participant 1{number},Student {name},{cells},,10.00,Yes,\"{time}\",-,")
        });
        let header = format!(
            "Identifier,Full name,{headings},Grade,Maximum grade,Grade can be changed,\
             Last modified (submission),Last modified (grade),Feedback comments"
        );
        Self::new("Grade", format!("{header}\n{rows}"))
    }

    pub fn plain(cells: &[&str]) -> Self {
        let rows = rows(cells, |number, name, cell| format!("Student {name},s{number},{cell}"));
        Self::new("Points", format!("Name,Login,Points\n{rows}"))
    }

    pub fn hand_in(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(format!("submissions/{name}"), contents);
        self
    }

    /// Hands in a right program under each name.
    pub fn with_right(self, names: &[&str]) -> Self {
        names.iter().fold(self, |course, name| course.hand_in(name, RIGHT))
    }

    pub fn with_file(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    /// Adds a problem with the cases of `sum`.
    pub fn with_problem(self, id: &str, manifest: &str) -> Self {
        self.write(format!("problems/{id}/problem.toml"), manifest);
        self.write(format!("problems/{id}/cases/1.in"), "2 3");
        self.write(format!("problems/{id}/cases/1.out"), "5");
        self
    }

    pub fn grade_with(&self, flags: &[&str]) -> Ran {
        let mut arguments =
            vec!["grade", "--gradebook", "book.csv", "--out", "out", "--format", "json"];
        if self.path("roster.csv").exists() {
            arguments.extend(["--roster", "roster.csv"]);
        }
        self.run(&[&arguments, flags].concat())
    }

    /// Grades the class, and checks the students' cells and the kinds of the questions. The exit code must
    /// say whether there are any.
    #[track_caller]
    pub fn expect(&self, cells: &[&str], kinds: &[&str]) -> Value {
        let ran = self.grade_with(&[]);
        assert_eq!(
            ran.code,
            Some(i32::from(!kinds.is_empty())),
            "{}\n{:#}",
            ran.stderr,
            ran.json()["questions"]
        );
        let report = ran.json();
        let questions = report["questions"].as_array().unwrap();
        assert_eq!(
            Vec::from_iter(questions.iter().map(|question| &question["kind"])),
            kinds,
            "{questions:#?}"
        );
        let column = super::column(self, "out/gradebook.csv", self.heading);
        assert_eq!(column[column.len() - cells.len()..], *cells, "{}", ran.stderr);
        report
    }

    #[track_caller]
    pub fn expect_error(&self, text: &str) {
        let ran = self.grade_with(&[]);
        assert!(ran.code == Some(2) && ran.stderr.contains(text), "{ran:?}");
    }

    /// Adds lines to review.toml.
    pub fn decide(&self, lines: &str) {
        let earlier = std::fs::read_to_string(self.path("out/review.toml")).unwrap_or_default();
        self.write("out/review.toml", format!("{earlier}\n{lines}\n"));
    }

    /// Gives the first answer, to any of a report's questions, whose meaning holds `meaning`.
    #[track_caller]
    pub fn answer(&self, report: &Value, meaning: &str) {
        let questions = report["questions"].as_array().unwrap();
        let mut answers =
            questions.iter().flat_map(|question| question["answers"].as_array().unwrap());
        let answer = answers.find(|answer| answer["meaning"].as_str().unwrap().contains(meaning));
        self.decide(answer.unwrap_or_else(|| panic!("{questions:#?}"))["lines"].as_str().unwrap());
    }

    /// Uploads the filled gradebook, and exports it again.
    pub fn upload(&self) {
        self.write("book.csv", self.read("out/gradebook.csv"));
    }

    /// Returns the name and the contents of each file in the zip of feedback.
    pub fn feedback(&self) -> Vec<(String, Vec<u8>)> {
        let mut zip =
            zip::ZipArchive::new(std::fs::File::open(self.path("out/feedback.zip")).unwrap())
                .unwrap();
        let indices = 0..zip.len();
        let read = |index| {
            let mut file = zip.by_index(index).unwrap();
            let mut contents = Vec::new();
            file.read_to_end(&mut contents).unwrap();
            (file.name().unwrap().into_owned(), contents)
        };
        indices.map(read).collect()
    }
}
