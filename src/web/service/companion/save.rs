//! Writes a problem from the browser extension into a folder of problems.
//!
//! The problem's folder appears whole or not at all, and nothing that exists is changed. The folder
//! is named after the title, with `-2` and so on added if that name is taken.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::Deserialize;

use super::error::CompanionError;
use super::message::{Message, SAMPLE_FOLDER};
use crate::locking::lock;
use crate::text::{TomlFile, fold_name, visible_line};

/// One problem is saved at a time, so that two requests cannot both find the same name free.
static SAVING: Mutex<()> = Mutex::new(());

#[derive(Debug, PartialEq)]
pub struct Saved {
    pub path: PathBuf,
    /// This is false if the problem was there already, and nothing was written.
    pub is_new: bool,
}

/// Saves the problem in `json` under `folder`, which is made if it is absent.
pub fn save_problem(folder: &Path, json: &[u8]) -> Result<Saved, CompanionError> {
    let message = Message::parse(json)?;
    let folder_name = visible_line(folder.as_os_str().as_encoded_bytes());

    // A folder named `cases` marks a problem, unless it is a problem of that name itself.
    let has_manifest = |path: &Path| path.join("problem.toml").exists();
    let cases = folder.join("cases");
    if has_manifest(folder) || (cases.is_dir() && !has_manifest(&cases)) {
        return Err(CompanionError::InsideProblem(folder_name));
    }

    let _guard = lock(&SAVING);
    save_unless_present(folder, &message)
        .map_err(|error| CompanionError::Unwritable(folder_name, error))
}

fn save_unless_present(folder: &Path, message: &Message) -> io::Result<Saved> {
    fs::create_dir_all(folder)?;
    // Ids are compared without case and separators, and a zip's id is its name without `.zip`.
    let mut taken_ids = HashSet::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if !name.starts_with('.') && is_same_problem(&entry.path(), message) {
            return Ok(Saved { path: entry.path(), is_new: false });
        }
        taken_ids.insert(fold_name(name.strip_suffix(".zip").unwrap_or(&name)));
    }

    let slug = message.slug();
    let mut id = slug.clone();
    let mut number = 1;
    while taken_ids.contains(&fold_name(&id)) {
        number += 1;
        id = format!("{slug}-{number}");
    }

    // The draft is in a hidden folder, where the server does not look for problems.
    let hidden = tempfile::Builder::new().prefix(".companion-").tempdir_in(folder)?;
    let draft = hidden.path().join("problem");
    fs::create_dir_all(draft.join(SAMPLE_FOLDER))?;
    let write = |name: &str, text: &str| {
        let mut file = File::create(draft.join(name))?;
        file.write_all(text.as_bytes())?;
        file.sync_all()
    };
    write("problem.toml", &message.manifest())?;
    write("statement.md", &message.statement())?;
    for (name, text) in message.sample_files() {
        write(&name, text)?;
    }

    // If another program has taken the name meanwhile, this fails unless that folder is empty.
    let path = folder.join(id);
    fs::rename(draft, &path)?;
    Ok(Saved { path, is_new: true })
}

/// Whether the folder at `path` holds the problem in `message`. One web page may show several
/// problems, so the title or the samples must match as well as the address.
fn is_same_problem(path: &Path, message: &Message) -> bool {
    #[derive(Deserialize)]
    struct Manifest {
        source: String,
        title: Option<String>,
    }

    let file = TomlFile::read(&path.join("problem.toml"));
    let Ok(Manifest { source, title }) = file.and_then(|file| file.parse()) else { return false };
    let has_file = |(name, text): (String, &str)| {
        fs::read(path.join(name)).is_ok_and(|bytes| bytes == text.as_bytes())
    };
    source == message.url
        && (title.as_ref() == Some(&message.name)
            || message.sample_files().into_iter().all(has_file))
}
