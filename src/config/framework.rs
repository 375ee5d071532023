//! The keys of a `[languages.ID.frameworks.NAME]` table, which describes how to build and run one
//! kind of unit tests. docs/frameworks.md has the protocol that its *adapter* speaks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::pattern::Pattern;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FrameworkTable {
    /// The advice that is given when the framework is missing.
    pub install: String,
    /// A pattern for a file which shows that a suite is for this framework.
    pub detect: Option<Pattern>,
    /// Of several frameworks that are detected, the one with the highest is taken.
    pub priority: u8,
    /// A pattern for a file that may hold tests. The default is `detect`.
    pub test_file: Option<Pattern>,
    /// The extensions that such a file may have, besides those of the language's sources.
    pub extensions: Vec<String>,
    /// A pattern for the paths of files that steer the framework. A submission's are left out.
    pub reserved: Option<Pattern>,
    /// A pattern for the paths of a suite's files that tests need without naming them.
    pub project_files: Option<Pattern>,
    /// The adapter: the text of each of its files, by name.
    pub files: BTreeMap<String, String>,
    /// A pattern for the paths of a suite's files that go to `prepare`, and not to each build.
    pub libraries: Option<Pattern>,
    /// Files of the system that `prepare` uses. A name may end in `*`.
    pub paths: Vec<String>,
    /// A quick command for `doctor`, which prints the version last, and fails if the framework is missing.
    pub version: Vec<String>,
    /// A command that is run once among the adapter's files, and that fails if the framework is missing.
    /// Builds and runs see what it leaves as `{adapter}`.
    pub prepare: Vec<String>,
    /// The command that builds a submission with the tests. The default is the language's.
    pub build: Option<Vec<String>>,
    /// The command that starts the adapter.
    pub run: Vec<String>,
    /// A regular expression that ends where the body of the test `{name}` in `{parent}` starts. The
    /// body ends at the first bracket that it has not opened.
    pub declaration: Option<String>,
    /// The code that stands in for a body that is removed.
    pub filler: String,
    /// A pattern for an error in a build log. Its groups capture a file and a line.
    pub error: Option<Pattern>,
    /// A pattern for a line that imports something, and that may be removed if it has an error.
    pub import: Option<Pattern>,
    /// The name of the adapter's file that is added to the end of each file of tests. It holds a test
    /// that must fail. The word `Unique` in it becomes another word each time.
    pub canary: Option<String>,
}
