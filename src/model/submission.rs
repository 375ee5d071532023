//! A [`Submission`] names a program to judge, before it is built.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// A program to judge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Submission {
    /// A source file, a folder of sources or an executable.
    Path(PathBuf),
    /// A built-in solver, by name.
    Builtin(String),
    /// A command of the user's own: the program, then its arguments.
    Command(Vec<OsString>),
}

/// What is known beforehand about the sources of a submission that is a folder. A student may hand
/// in the sources of several problems together, and only `class::intake` knows all their names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceRoles {
    /// The source in which the submission's own program starts.
    pub start: Option<String>,
    /// The sources that are named after other problems. This program may still use them.
    pub for_other_problems: Vec<String>,
}

impl SourceRoles {
    pub fn is_start(&self, name: &Path) -> bool {
        self.start.as_ref().is_some_and(|start| name == start)
    }

    pub fn is_for_other_problem(&self, name: &Path) -> bool {
        self.for_other_problems.iter().any(|other| name == other)
    }
}

impl fmt::Display for Submission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => write!(f, "{}", path.display()),
            Self::Builtin(name) => write!(f, "builtin:{name}"),
            Self::Command(words) => {
                let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
                f.write_str(&words.join(" "))
            }
        }
    }
}
