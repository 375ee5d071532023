//! Tests that load problems as people lay them out. Each builds a [`Tree`] in a temporary folder.

mod attachments;
mod cases;
mod declared;
mod finding;
mod icpc;
mod icpc_files;
mod kinds;
mod pins;
mod polygon;
mod settings;
mod solutions;
mod statements;
mod unused;

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::cache::Cache;
use crate::model::{Problem, ProblemError};

/// A temporary folder of files, with a cache of its own.
struct Tree {
    root: PathBuf,
    cache: Cache,
    _temporary: TempDir,
}

impl Tree {
    /// Makes an empty file for each word of `files`.
    fn of(files: &str) -> Self {
        let home = TempDir::new().unwrap();
        let cache = Cache::open(&home.path().join("cache")).unwrap();
        let tree = Self { root: home.path().join("p"), cache, _temporary: home };
        fs::create_dir(&tree.root).unwrap();
        files.split_whitespace().fold(tree, |tree, file| tree.with(file, ""))
    }

    fn with(self, file: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.root.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    fn link(self, name: &str, target: &str) -> Self {
        std::os::unix::fs::symlink(target, self.root.join(name)).unwrap();
        self
    }

    fn load(&self) -> Result<Problem, ProblemError> {
        super::load(&self.root, &self.cache)
    }

    /// Returns the text with its paths made relative to the tree.
    fn relative(&self, text: impl ToString) -> String {
        text.to_string().replace(&format!("{}/", self.root.display()), "")
    }

    /// Returns the message with which loading fails.
    fn error(&self) -> String {
        self.relative(self.load().unwrap_err())
    }
}

/// Returns the names of the cases, in order and separated by spaces.
fn names(problem: &Problem) -> String {
    problem.spec.cases.iter().map(|case| case.name.as_str()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
