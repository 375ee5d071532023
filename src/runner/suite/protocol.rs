//! The lines that Tribunal and an adapter exchange. docs/frameworks.md lists them.
//!
//! The adapter reads its request from standard input, and reports on descriptor 3, apart from all that
//! the submission prints. Each of its lines starts with the request's random token. So text in between
//! needs no escaping, and a submission that merely writes to that descriptor reports nothing.

use std::fmt::Write;
use std::path::PathBuf;

/// What one run of an adapter is to do.
pub struct Request<'a> {
    pub token: &'a str,
    /// The files whose tests are wanted.
    pub files: Vec<&'a PathBuf>,
    /// The submission's own sources.
    pub own: &'a [PathBuf],
    /// The paths at which the tests expect those.
    pub solution: &'a [String],
    /// The ids of the tests to run. If there are none, all are run.
    pub tests: &'a [&'a str],
    pub runs_skipped: bool,
}

/// How a test ended, by its adapter's word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Pass,
    /// An assertion failed.
    Fail,
    /// Something else was thrown.
    Error,
    Skip,
}

/// The texts that explain a failure. Any may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    pub message: String,
    pub expected: String,
    pub got: String,
    /// The calls within the submission's own sources.
    pub trace: String,
    /// What the test printed.
    pub output: String,
}

/// A test that has started, or a file whose tests cannot run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReportedTest {
    pub id: String,
    /// It is `None` if the test never ended.
    pub status: Option<Status>,
    pub details: Details,
    pub points: Option<f64>,
    /// The part of `points` that the test gave by itself.
    pub score: Option<f64>,
    pub is_public: Option<bool>,
    /// The first and the last line of its code.
    pub lines: Option<(usize, usize)>,
    /// Where its first and its last line lie in the report.
    pub(super) offsets: (u64, u64),
}

/// All that one run reported.
#[derive(Debug, Default, PartialEq)]
pub struct Report {
    pub tests: Vec<ReportedTest>,
    /// The files that could not be loaded or set up. The `id` of each is its name.
    pub broken_files: Vec<ReportedTest>,
    /// Whether a test that must fail did not, or the framework was changed.
    pub is_tampered: bool,
    /// A failure that is the machine's.
    pub fault: Option<String>,
}

impl Request<'_> {
    pub fn text(&self) -> String {
        let mut text = format!("{}\n", self.token);
        let mut add = |word: &str, value: &dyn std::fmt::Display| {
            let _ = writeln!(text, "{word} {}", value.to_string().replace('\n', " "));
        };
        self.files.iter().for_each(|name| add("file", &name.display()));
        self.own.iter().for_each(|name| add("own", &name.display()));
        self.solution.iter().for_each(|name| add("solution", name));
        self.tests.iter().for_each(|id| add("test", id));
        if self.runs_skipped {
            add("run", &"skipped");
        }
        text
    }
}

impl Report {
    pub fn parse(output: &[u8], token: &str) -> Self {
        let mut report = Self::default();
        let mut current: Option<ReportedTest> = None;
        let mut is_file = false;
        let mut section = String::new();
        let mut next_offset = 0;
        for line in output.split_inclusive(|&byte| byte == b'\n') {
            let offset = next_offset;
            next_offset += line.len() as u64;
            let line = String::from_utf8_lossy(line);
            // Whatever the submission wrote may lack its line feed.
            let Some((_, command)) = line.split_once(token) else {
                if let Some(text) = current.as_mut().and_then(|test| test.details.section(&section))
                {
                    *text += &line;
                }
                continue;
            };
            let command = command.trim_start().trim_end_matches('\n');
            let (word, value) = command.split_once(' ').unwrap_or((command, ""));
            word.clone_into(&mut section);
            match word {
                "start" | "broken" => {
                    if !is_file {
                        report.tests.extend(current.take());
                    }
                    is_file = word == "broken";
                    current = Some(ReportedTest {
                        id: value.to_owned(),
                        offsets: (offset, u64::MAX),
                        ..ReportedTest::default()
                    });
                }
                "tampered" => report.is_tampered = true,
                "fault" => report.fault = Some(value.to_owned()),
                _ => {
                    let Some(test) = &mut current else { continue };
                    test.take_line(word, value);
                    if test.status.is_some() {
                        test.offsets.1 = offset;
                        let list =
                            if is_file { &mut report.broken_files } else { &mut report.tests };
                        list.extend(current.take());
                    }
                }
            }
        }
        if !is_file {
            report.tests.extend(current);
        }
        report
    }
}

impl ReportedTest {
    fn take_line(&mut self, word: &str, value: &str) {
        let number = value.parse().ok().filter(|number: &f64| number.is_finite());
        match word {
            "pass" => self.status = Some(Status::Pass),
            "fail" => self.status = Some(Status::Fail),
            "error" => self.status = Some(Status::Error),
            "skip" => self.status = Some(Status::Skip),
            "points" => self.points = number.filter(|&points| points >= 0.0),
            "score" => self.score = number,
            "public" | "hidden" => self.is_public = Some(word == "public"),
            "lines" => {
                self.lines = value
                    .split_once(' ')
                    .and_then(|(first, last)| first.parse().ok().zip(last.parse().ok()));
            }
            _ => {}
        }
    }
}

impl Details {
    fn section(&mut self, name: &str) -> Option<&mut String> {
        match name {
            "message" => Some(&mut self.message),
            "expected" => Some(&mut self.expected),
            "got" => Some(&mut self.got),
            "trace" => Some(&mut self.trace),
            "output" => Some(&mut self.output),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_with_the_token_report_anything() {
        let text =
            "KEY start a\npass\nX pass\nKEY message\n1 != 2\npass\nKEY fail\njunkKEY start b\n";
        let report = Report::parse(text.as_bytes(), "KEY");
        let [first, second] = &report.tests[..] else { panic!("{report:?}") };
        assert_eq!((first.status, &*first.details.message), (Some(Status::Fail), "1 != 2\npass\n"));
        assert_eq!((&*second.id, second.status), ("b", None));
    }
}
