//! A problem's unit tests. A *suite* is the files that hold them, and each *test* in it is one case.
//!
//! A test's id is `FILE::NAME`, where `NAME` may have more parts, as in `t.py::TestStack::test_pop`.
//! Which tests there are is learnt from a run of the reference (see `prepare::suite`).

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{CheckRule, ScoreRule, SuppliedFile};

/// The framework whose tests are commands that the problem spells out.
pub const COMMAND_FRAMEWORK: &str = "command";

/// The tests that a submission is built with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Suite {
    /// The framework's key in a language's table. It is empty until it has been found.
    pub framework: String,
    /// The tests and all that they need. They replace a submission's files of the same names.
    pub files: Vec<SuppliedFile>,
    /// The names of the files that the problem states to be fit for students.
    pub public_files: Vec<String>,
    /// The paths at which the tests expect the submission's sources.
    pub solution: Vec<String>,
    /// Whether the tests that are marked to be left out run too.
    pub runs_skipped: bool,
    /// It is empty until the tests have been listed, and where they are commands.
    pub tests: Vec<Test>,
}

/// What a build needs to know of one test.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub id: String,
    pub is_public: bool,
    /// The bytes of its file that are this test's own code. It is empty if they are not known.
    pub bodies: Vec<Range<usize>>,
}

/// A test as its framework describes it, before the problem's settings apply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ListedTest {
    pub id: String,
    pub points: Option<f64>,
    pub is_public: Option<bool>,
    pub bodies: Vec<Range<usize>>,
    /// Whether its name is put together as the suite runs, and so may hold its data.
    pub has_generated_name: bool,
    pub command: Option<CommandTest>,
}

/// A test that is a shell command, and that passes by its exit code and its output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CommandTest {
    /// The set-up commands of earlier tests, which run first and may fail.
    pub earlier_setups: Vec<String>,
    /// A command that must succeed before `run`. It may be empty.
    pub setup: String,
    pub run: String,
    pub input: String,
    /// If this is empty, any output will do.
    pub output: String,
    pub comparison: OutputMatch,
    /// A limit that replaces the problem's.
    pub time_limit: Option<Duration>,
}

/// How a command's output must agree with the expected one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OutputMatch {
    #[default]
    Exact,
    Included,
    Regex,
}

/// The settings that turn listed tests into cases. Tests are chosen by patterns with `*`.
#[derive(Clone, Debug, Default)]
pub struct TestRules {
    /// The tests, if the problem states them in place of a run of its reference.
    pub stated_tests: Vec<ListedTest>,
    pub public: Vec<String>,
    /// Whether a test is public if neither a pattern nor the test itself says so.
    pub is_public_by_default: bool,
    /// The points that the tests of each pattern share, in the order that they were written.
    pub points: Vec<(String, f64)>,
    pub groups: Vec<TestGroup>,
    pub checks: Vec<CheckRule>,
}

/// A `[groups.NAME]` table that has tests.
#[derive(Clone, Debug)]
pub struct TestGroup {
    pub name: String,
    pub patterns: Vec<String>,
    pub points: Option<f64>,
    pub score_rule: ScoreRule,
    pub requires: Vec<String>,
}

impl Suite {
    pub fn has_hidden_tests(&self) -> bool {
        self.tests.iter().any(|test| !test.is_public)
    }
}

impl Test {
    pub fn file(&self) -> &str {
        file_of_test(&self.id)
    }

    pub fn is_in(&self, file: &Path) -> bool {
        file == Path::new(self.file())
    }
}

/// Returns the file that holds the test with this id.
pub fn file_of_test(id: &str) -> &str {
    id.split_once("::").map_or(id, |(file, _)| file)
}

/// Returns an id without the parameters in brackets that may end it.
pub fn without_parameters(id: &str) -> &str {
    let name_start = file_of_test(id).len();
    match id[name_start..].find('[') {
        Some(bracket) if id.ends_with(']') => &id[..name_start + bracket],
        _ => id,
    }
}
