//! Saves a problem that the Competitive Companion browser extension sends, as a problem folder.
//!
//! A folder appears whole or not at all, and nothing that exists is changed. What is sent comes
//! from a web page, so it is never trusted as a path, as TOML or as Markdown.

mod task;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::Deserialize;

use crate::locking::lock;
use crate::text::{TomlFile, fold_name, visible_line};
use task::Task;

/// The size of the largest message that is read.
pub const MAX_BYTES: usize = 16 << 20;
const MAX_SAMPLES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saved {
    pub path: PathBuf,
    /// False if the problem was there already, and nothing was written.
    pub is_new: bool,
}

/// Why nothing was saved. The messages are safe to print.
#[derive(Debug, thiserror::Error)]
pub enum CompanionError {
    #[error("the problem is larger than {} MiB or has more than {MAX_SAMPLES} samples", MAX_BYTES >> 20)]
    TooLarge,
    #[error("this is not a problem from Competitive Companion: {0}")]
    Malformed(String),
    #[error(
        "`{0}` is interactive, and the extension sends no interactor to judge it with; \
         `tribunal new ID --kind interactive` starts one"
    )]
    Interactive(String),
    #[error(
        "`{0}` came without samples, so there is nothing to judge; \
         `tribunal new ID` starts a problem for cases of your own"
    )]
    NoSamples(String),
    #[error("{} is itself a problem; serve the folder that holds your problems", shown(.0))]
    InsideProblem(PathBuf),
    #[error("cannot save the problem in {}: {}", shown(.0), .1)]
    Unwritable(PathBuf, io::Error),
}

fn shown(path: &Path) -> String {
    visible_line(path.as_os_str().as_encoded_bytes())
}

/// Saves the problem in `json` under `folder`, which is made if it is absent.
pub fn save(folder: &Path, json: &[u8]) -> Result<Saved, CompanionError> {
    /// Two requests at once must not both find a name free, or a problem missing.
    static TURN: Mutex<()> = Mutex::new(());

    let task = Task::parse(json)?;
    let is_declared = |path: &Path| path.join("problem.toml").exists();
    let cases = folder.join("cases");
    if is_declared(folder) || (cases.is_dir() && !is_declared(&cases)) {
        return Err(CompanionError::InsideProblem(folder.to_owned()));
    }
    let _turn = lock(&TURN);
    place(folder, &task).map_err(|error| CompanionError::Unwritable(folder.to_owned(), error))
}

fn place(folder: &Path, task: &Task) -> io::Result<Saved> {
    fs::create_dir_all(folder)?;
    // Ids are matched folded, and a zip's id is its stem.
    let mut taken = HashSet::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        taken.insert(fold_name(name.strip_suffix(".zip").unwrap_or(&name)));
        if !name.starts_with('.') && holds(&path, task) {
            return Ok(Saved { path, is_new: false });
        }
    }
    let slug = task.slug();
    let (mut id, mut count) = (slug.clone(), 1);
    while taken.contains(&fold_name(&id)) {
        count += 1;
        id = format!("{slug}-{count}");
    }

    // Discovery passes over a hidden folder.
    let draft = tempfile::Builder::new().prefix(".companion-").tempdir_in(folder)?;
    let inner = draft.path().join("problem");
    fs::create_dir_all(inner.join(task::SAMPLES))?;
    for (name, text) in task.files() {
        let mut file = File::create(inner.join(name))?;
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
    }
    let path = folder.join(id);
    // Should another program take the name meanwhile, this fails unless its folder is empty.
    fs::rename(inner, &path)?;
    Ok(Saved { path, is_new: true })
}

/// Whether the folder is this problem. One page may hold several, so the address is not enough.
fn holds(path: &Path, task: &Task) -> bool {
    #[derive(Deserialize)]
    struct Keys {
        source: String,
        title: Option<String>,
    }
    let keys = TomlFile::read(&path.join("problem.toml")).and_then(|file| file.parse::<Keys>());
    let has_samples = || {
        task.samples()
            .all(|(name, text)| fs::read(path.join(name)).is_ok_and(|b| b == text.as_bytes()))
    };
    keys.is_ok_and(|keys| {
        keys.source == task.url && (keys.title.as_ref() == Some(&task.name) || has_samples())
    })
}
