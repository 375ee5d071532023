//! Tests of how sources, as people hand them in, become programs.

mod caching;
mod encodings;
mod entry_point;
mod errors;
mod kotlin;
mod pypy;
mod scripts;
mod sources;
mod supplied_files;
mod support;
mod toolchains;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::Value;

use crate::workspace::{Ran, Workspace};

/// A `tribunal.toml` that adds shell scripts as a language. A test may append keys to it.
const SHELL: &str = "[languages.shell]\nname = 'Shell'\nextensions = ['sh']\ntool = ['sh']
run = ['{tool}', '{program}/{entry}']\n";

/// Does what [`Workspace::judge`] does, with Tribunal in a locale that knows only ASCII.
fn judge_in_c_locale(workspace: &Workspace, name: &str, source: impl AsRef<[u8]>) -> Value {
    workspace.write(name, source);
    let mut tribunal = workspace.command(&["judge", "--format", "json", "sum", name]);
    Ran::of(tribunal.env("LC_ALL", "C")).row()
}

/// Judges a folder of these files, given by name and text, on the problem `sum`.
fn judge_folder(files: &[(&str, &str)]) -> Value {
    let sum = Workspace::with_sum("time_limit = 10");
    for (name, text) in files {
        sum.write(format!("my work/{name}"), text);
    }
    sum.run(&["judge", "--format", "json", "sum", "my work"]).row()
}

/// Writes an executable shell script, and returns its path.
fn write_script(workspace: &Workspace, name: &str, body: &str) -> PathBuf {
    let path = workspace.write(name, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(&path, Permissions::from_mode(0o755)).unwrap();
    path
}
