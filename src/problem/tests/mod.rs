//! Problems as people lay them out, built in temporary folders.

mod attachments;
mod cases;
mod declared;
mod finding;
mod icpc;
mod kinds;
mod polygon;
mod settings;
mod solutions;

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::cache::Cache;
use crate::model::{Problem, ProblemError};

struct Tree {
    root: PathBuf,
    cache: Cache,
    _home: TempDir,
}

impl Tree {
    /// Makes a file for each word of `files`.
    fn of(files: &str) -> Self {
        let home = TempDir::new().unwrap();
        let cache = Cache::open(&home.path().join("cache")).unwrap();
        let tree = Self { root: home.path().join("p"), cache, _home: home };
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

    /// The text with paths made relative to the tree.
    fn short(&self, text: impl ToString) -> String {
        text.to_string().replace(&format!("{}/", self.root.display()), "")
    }

    fn fault(&self) -> String {
        self.short(self.load().unwrap_err())
    }
}

fn names(problem: &Problem) -> String {
    problem.spec.cases.iter().map(|case| case.name.as_str()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
