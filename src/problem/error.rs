//! The messages that loading has for the user: errors, which stop a problem from loading, and
//! [`Notes`], which do not. These notes have nothing to do with those of the cache.
//!
//! Each message names its file. A message may hold control characters from file names, and paths in
//! the cache, so it goes through `Location::printable` before it leaves the `problem` module.

use std::ffi::OsStr;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use crate::archive::ArchiveError;
use crate::text::{Diagnostic, suggest};

/// The most items of a list that a message shows.
const MAX_LISTED: usize = 50;

pub type Result<T, E = LoadError> = std::result::Result<T, E>;

/// The reason why a problem cannot be found or loaded.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("cannot read {0}: it is not a regular file, nor a link to one")]
    NotRegularFile(PathBuf),
    #[error("cannot write pins into {0}: {1}")]
    PinsNotWritten(PathBuf, io::Error),
    #[error("cannot unpack {0}: {1}")]
    BadArchive(PathBuf, ArchiveError),
    #[error("{0} is a zip inside a zip; unpack the outer one and use the folder")]
    NestedArchive(PathBuf),
    #[error("answers cannot be written into the zip {0}; unpack it and use the folder")]
    ReadOnlyArchive(PathBuf),
    #[error("{0} is a problem package, which is never written to; make answers with its own tools")]
    ReadOnlyPackage(PathBuf),
    #[error(
        "{0} has `objective: min`, which grades and scoreboards do not support, since they take a \
         higher score as better; `judge` and `verify` take it"
    )]
    Minimises(PathBuf),
    /// The second field is the reason why no verdict could be true.
    #[error("{0} is not offered: {1}")]
    NotOffered(PathBuf, &'static str),
    #[error("{0} is not a problem; name a problem's folder, its problem.toml or a zip")]
    NotProblem(PathBuf),
    #[error(
        "{0} holds no problem; a problem is a folder with a problem.toml, or with cases such as \
         1.in and 1.out, and `tribunal new ID` makes one"
    )]
    NoProblem(PathBuf),
    #[error(
        "there is no folder {0}/ here; name the path of your problems, such as `.`, or make one \
         with `tribunal new ID`"
    )]
    NoProblemsFolder(PathBuf),
    #[error(
        "{0} holds several problems:{paths}\nname one of them; if they are the groups of one \
         problem, move them into a folder named cases",
        paths = list(.1)
    )]
    SeveralProblems(PathBuf, Vec<PathBuf>),
    #[error("`{id}` is neither a path nor a problem under {folder}/; {advice}")]
    UnknownId { id: String, folder: PathBuf, advice: String },
    #[error("these problems share an id, which is a folder's name:{}\nrename all but one", list(.0))]
    SharedId(Vec<PathBuf>),
    #[error(transparent)]
    Manifest(#[from] Diagnostic),
    #[error("{0} is not read, so its settings would be lost; put them in a file named {1}")]
    Misnamed(PathBuf, &'static str),
    #[error("{0} has files without which its verdicts could be wrong:{files}", files = list(.1))]
    UnusedFiles(PathBuf, Vec<String>),
    #[error("only one of these can be used:{}\nremove or rename the others", list(.0))]
    ConflictingFiles(Vec<PathBuf>),
    #[error("{0} has no cases; add an input and its answer, such as cases/1.in and cases/1.out")]
    NoCases(PathBuf),
    #[error(
        "no cases for {0} lie beside it; add files such as 1.in and 1.out, or name the problem: \
         `tribunal judge PROBLEM SUBMISSION`"
    )]
    NoCasesBeside(PathBuf),
    #[error("{0} leads back to a folder that holds it; remove the link")]
    LinkLoop(PathBuf),
    #[error(
        "{0} is a folder among inputs or answers; give each group its own in/ and out/ instead"
    )]
    FolderAmongInputs(PathBuf),
    #[error("cannot take arguments from {0}: {1}")]
    BadArguments(PathBuf, &'static str),
    #[error("{0} has broken cases:{errors}", errors = list(.1))]
    BrokenCases(PathBuf, Vec<String>),
    /// Broken cases of which some only lack their answer. The last field is the command that makes
    /// the missing answers.
    #[error(
        "{0} has broken cases:{errors}\nto make the missing answers, run: {2}",
        errors = list(.1)
    )]
    UnansweredCases(PathBuf, Vec<String>, String),
    /// A package breaks one of its format's many rules. The text is the whole message.
    #[error("{0}")]
    Package(String),
}

impl LoadError {
    /// Makes the error for a file or folder that breaks a rule of its package format.
    pub fn invalid(path: &Path, cause: impl Display) -> Self {
        Self::Package(format!("{}: {cause}", path.display()))
    }

    /// Makes the error for a feature of a package format that Tribunal lacks.
    pub fn unsupported(path: &Path, feature: impl Display) -> Self {
        let cause = format!("{feature} is not supported, and verdicts could be wrong without it");
        Self::invalid(path, cause)
    }
}

/// Puts each path or sentence on an indented line of its own.
fn list(items: &[impl AsRef<OsStr>]) -> String {
    let mut text = String::new();
    for item in items.iter().take(MAX_LISTED) {
        text += &format!("\n  {}", item.as_ref().display());
    }
    if items.len() > MAX_LISTED {
        text += &format!("\n  and {} more", items.len() - MAX_LISTED);
    }
    text
}

/// Returns "did you mean ...?" if one of the `known` words is close to `word`, or else `advice`.
pub fn suggestion_or<'a>(
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
    advice: &str,
) -> String {
    suggest(word, known).map_or(advice.to_owned(), |nearest| format!("did you mean `{nearest}`?"))
}

/// The oddities that were noticed while one problem was loaded.
#[derive(Default)]
pub struct Notes {
    /// Sentences that every command shows.
    pub warnings: Vec<String>,
    /// Sentences that matter only to the problem's setter, which `verify` shows.
    pub remarks: Vec<String>,
}

impl Notes {
    /// Adds a warning. Its sentence starts with `path` and goes on with `text`.
    pub fn warn(&mut self, path: &Path, text: impl Display) {
        self.warnings.push(format!("{} {text}", path.display()));
    }

    /// Adds a remark. Its sentence starts with `path` and goes on with `text`.
    pub fn remark(&mut self, path: &Path, text: impl Display) {
        self.remarks.push(format!("{} {text}", path.display()));
    }
}
