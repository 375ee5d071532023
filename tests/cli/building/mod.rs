//! From sources as people hand them in to programs.

mod caching;
mod encodings;
mod entry_point;
mod errors;
mod included;
mod kotlin;
mod pypy;
mod scripts;
mod sources;
mod speedups;
mod toolchains;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::Value;

use crate::workspace::{Ran, Workspace};

/// Shell scripts as a language, to which a test may add keys.
const SHELL: &str = "[languages.shell]\nname = 'Shell'\nextensions = ['sh']\ntool = ['sh']
run = ['{tool}', '{program}/{entry}']\n";

/// Like [`Workspace::judge`], with Tribunal in a locale that knows only ASCII.
fn judge_in_c_locale(workspace: &Workspace, name: &str, source: impl AsRef<[u8]>) -> Value {
    workspace.write(name, source);
    let mut tribunal = workspace.command(&["judge", "--format", "json", "sum", name]);
    Ran::of(tribunal.env("LC_ALL", "C")).row()
}

fn write_script(workspace: &Workspace, name: &str, body: &str) -> PathBuf {
    let path = workspace.write(name, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(&path, Permissions::from_mode(0o755)).unwrap();
    path
}
