//! A [`Submission`] names a program to judge, before it is built.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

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
