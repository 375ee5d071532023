//! Checks that what release 0.1.0 stored can still be read: a server's database, an out folder of
//! `grade`, and pins. `0.1.0/README.md` describes the files.
//!
//! Each test works on a copy, through the command line and HTTP alone. So the same tests also pass
//! with the binary of 0.1.0 in `TRIBUNAL_BINARY`.

#[cfg(feature = "web")]
mod database;
mod out_folder;
mod pins;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::workspace::Workspace;

fn fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/upgrading/0.1.0").join(name)
}

/// Returns a workspace that holds a copy of the course's problems, settings and out folder.
fn copy_of_course() -> Workspace {
    let workspace = Workspace::new();
    for (name, contents) in files_under(&fixture_path("course")) {
        workspace.write(name, contents);
    }
    workspace
}

/// Returns the contents of every file under `folder`, by its path from there.
fn files_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(folder) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let name = path.strip_prefix(folder).unwrap();
            files.insert(name.to_owned(), fs::read(&path).unwrap());
        }
    }
    files
}
