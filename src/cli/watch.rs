//! Repeats work whenever files are saved.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Context;
use notify::{Event, RecursiveMode, Watcher};

use super::{Exit, console};

/// Editors save in several steps, so work starts only after this much quiet.
const SETTLE: Duration = Duration::from_millis(80);

/// Runs `work` now and after each change to `paths`, until interrupted. `outputs` are the files
/// that `work` itself writes.
pub fn repeat<'a>(
    paths: &[PathBuf],
    outputs: impl Iterator<Item = &'a Path>,
    work: impl Fn(),
) -> anyhow::Result<Exit> {
    let paths: Vec<_> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let outputs: Vec<_> = outputs.filter_map(real_path).collect();
    let (sender, events) = mpsc::channel::<notify::Result<Event>>();
    let mut watcher = notify::recommended_watcher(sender).context("cannot watch for changes")?;
    // Many editors save by replacing the file, which only a watch on its folder survives. Those
    // watches come first, so that none of them replaces a recursive one.
    let parents = paths.iter().filter(|path| !path.is_dir()).filter_map(|path| path.parent());
    let folders = paths
        .iter()
        .filter(|path| path.is_dir())
        .map(|path| (path.as_path(), RecursiveMode::Recursive));
    for (folder, mode) in parents.map(|parent| (parent, RecursiveMode::NonRecursive)).chain(folders)
    {
        watcher
            .watch(folder, mode)
            .with_context(|| format!("cannot watch {}", folder.display()))?;
    }

    let matters = |changed: &PathBuf| {
        let is_hidden = |part: &std::ffi::OsStr| part.as_encoded_bytes().starts_with(b".");
        let inside = |path: &PathBuf| {
            changed.strip_prefix(path).is_ok_and(|rest| !rest.iter().any(is_hidden))
        };
        paths.iter().any(inside) && !outputs.iter().any(|output| output == changed)
    };
    loop {
        work();
        console::note("\nwatching for changes; Ctrl-C stops");
        let is_save = |event: &Event| !event.kind.is_access() && event.paths.iter().any(matters);
        events.iter().flatten().find(is_save).context("the watch on the files ended")?;
        let settled = std::time::Instant::now() + 10 * SETTLE;
        while events.recv_timeout(SETTLE).is_ok() && std::time::Instant::now() < settled {}
        if io::stdout().is_terminal() {
            console::print_raw(b"\x1b[2J\x1b[H")?;
        }
    }
}

/// The full path of a file that need not exist yet.
fn real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
