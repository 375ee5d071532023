//! Works out which of the host's files a cell (see `cell.rs`) shows to its programs.
//!
//! The result, a *layout*, is a list of [`Layer`]s in which outer paths come before inner ones. A
//! cell with namespaces mounts the layers in that order. A cell with Landlock, which cannot hide a
//! part of a readable folder, turns them into [`readable_trees`].

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::host::folder_entries;
use super::{Mount, View};

/// Programs and libraries, and the settings without which they do not load.
const SYSTEM_PATHS: [&str; 12] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/gnu/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
];
/// Places under system folders where people, and most container images, keep their own work.
const ALWAYS_HIDDEN: [&str; 2] = ["/usr/src", "/usr/local/src"];
/// The top-level folders that a cell makes itself, and never takes from the host.
const RESERVED_NAMES: [&str; 3] = ["dev", "proc", "box"];
/// The kernel follows no more links than this in one path.
const MAX_LINKS: usize = 40;

/// One step in building a cell's view. The host paths of `Show` and `Hide` hold no links.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Layer {
    Show(Mount),
    /// Covers a part of something that is shown. Later layers may show parts of it again.
    Hide(Mount),
    /// Makes a symbolic link at `inside` whose target is `host`.
    Link(Mount),
}

/// Layers by their path inside the cell. The map's order puts a folder before its contents.
type LayersByPath = BTreeMap<PathBuf, Layer>;

impl Layer {
    pub fn mount(&self) -> &Mount {
        let (Self::Show(mount) | Self::Hide(mount) | Self::Link(mount)) = self;
        mount
    }
}

/// Returns the layout for a view. The paths in `hidden` must hold no links. A view of the whole
/// host ignores `hidden`.
pub fn for_view(view: &View, hidden: &BTreeSet<PathBuf>) -> Vec<Layer> {
    let mut layers = BTreeMap::new();
    if let View::System(mounts) = view {
        for path in SYSTEM_PATHS {
            show_in_place(path.as_ref(), &mut layers);
        }
        for mount in mounts {
            show(mount.clone(), &mut layers);
        }
        hide(hidden, &mut layers);
    } else {
        for entry in folder_entries("/") {
            if !is_reserved(&entry.file_name()) {
                show_in_place(&entry.path(), &mut layers);
            }
        }
    }
    without_redundant_layers(layers)
}

fn show(mut mount: Mount, layers: &mut LayersByPath) {
    if mount.host == mount.inside {
        show_in_place(&mount.host, layers);
    } else {
        mount.host = mount.host.canonicalize().unwrap_or(mount.host);
        layers.insert(mount.inside.clone(), Layer::Show(mount));
    }
}

/// Shows what `path` leads to, and each link on the way there. A path that leads nowhere is left out.
fn show_in_place(path: &Path, layers: &mut LayersByPath) {
    let mut resolved = PathBuf::from("/");
    // This is a stack, so the next component is the last.
    let mut remaining: Vec<_> = path.iter().rev().map(OsString::from).collect();
    let mut links_followed = 0;
    while let Some(component) = remaining.pop() {
        if component == ".." {
            resolved.pop();
        } else if component != "." {
            resolved.push(component);
        }
        if let Ok(target) = fs::read_link(&resolved) {
            links_followed += 1;
            if links_followed > MAX_LINKS {
                return;
            }
            remaining.extend(target.iter().rev().map(OsString::from));
            let link = Mount { host: target, inside: resolved.clone() };
            layers.insert(resolved.clone(), Layer::Link(link));
            resolved.pop();
        }
    }

    let top_folder = resolved.iter().nth(1);
    if top_folder.is_some_and(|name| !is_reserved(name)) && resolved.exists() {
        layers.insert(resolved.clone(), Layer::Show(Mount::in_place(resolved)));
    }
}

fn is_reserved(name: &OsStr) -> bool {
    RESERVED_NAMES.iter().any(|&reserved| name == reserved)
}

/// Covers each hidden path that lies in something shown.
fn hide(hidden: &BTreeSet<PathBuf>, layers: &mut LayersByPath) {
    let mut paths = Vec::new();
    for shown in layers.keys() {
        let beneath = hidden.range(shown.clone()..).take_while(|path| path.starts_with(shown));
        paths.extend(beneath.cloned());
    }
    paths.extend(ALWAYS_HIDDEN.map(PathBuf::from));

    for path in paths {
        // A path that was asked for by name stays shown, even if it is also somebody's submission.
        if path.exists() {
            layers.entry(path.clone()).or_insert(Layer::Hide(Mount::in_place(path)));
        }
    }
}

/// Drops each layer that shows what is already shown, or hides what is already hidden.
fn without_redundant_layers(layers: LayersByPath) -> Vec<Layer> {
    let mut kept: Vec<Layer> = Vec::new();
    for (path, layer) in layers {
        let enclosing = kept.iter().rfind(|outer| path.starts_with(&outer.mount().inside));
        let is_already_shown = matches!(enclosing, Some(Layer::Show(_)));
        let hides = matches!(layer, Layer::Hide(_));
        // A hiding layer matters only inside something shown, and any other layer only outside.
        if hides == is_already_shown {
            kept.push(layer);
        }
    }
    kept
}

/// Returns the files and folders that are readable throughout. A folder with a hidden part is
/// replaced by its other entries.
pub fn readable_trees(layout: Vec<Layer>) -> Vec<PathBuf> {
    let mut candidates = Vec::new();
    let mut hidden = Vec::new();
    for layer in layout {
        match layer {
            Layer::Show(mount) => candidates.push(mount.host),
            Layer::Hide(mount) => hidden.push(mount.host),
            Layer::Link(_) => {}
        }
    }

    let mut trees = Vec::new();
    while let Some(path) = candidates.pop() {
        if !hidden.iter().any(|inner| inner.starts_with(&path)) {
            trees.push(path);
            continue;
        }
        for entry in folder_entries(path) {
            // Landlock would follow a link, which may lead to something hidden.
            let is_real = entry.file_type().is_ok_and(|kind| !kind.is_symlink());
            if is_real && !hidden.contains(&entry.path()) {
                candidates.push(entry.path());
            }
        }
    }
    trees
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hidden_folder_is_cut_out_and_a_toolchain_inside_it_shown_again() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let in_place = |name: &str| Mount::in_place(root.join(name));
        for name in ["prefix/bin", "prefix/course/cases", "prefix/course/venv", "elsewhere"] {
            fs::create_dir_all(root.join(name)).unwrap();
        }
        std::os::unix::fs::symlink("prefix/course/venv", root.join("current")).unwrap();
        let view = View::System(["prefix", "prefix/bin", "current"].map(in_place).into());
        let hidden = BTreeSet::from([root.join("prefix/course"), root.join("elsewhere")]);

        let mut layout = for_view(&view, &hidden);
        layout.retain(|layer| layer.mount().inside.starts_with(&root));
        let expected = [
            Layer::Link(Mount { host: "prefix/course/venv".into(), inside: root.join("current") }),
            Layer::Show(in_place("prefix")),
            Layer::Hide(in_place("prefix/course")),
            Layer::Show(in_place("prefix/course/venv")),
        ];
        assert_eq!(layout, expected);

        let mut trees = readable_trees(for_view(&view, &hidden));
        trees.retain(|tree| tree.starts_with(&root));
        trees.sort();
        assert_eq!(trees, [root.join("prefix/bin"), root.join("prefix/course/venv")]);
    }
}
