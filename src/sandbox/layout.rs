//! Works out which of the host's files a cell shows. Both kinds of isolation enforce the result.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::request::{Mount, View};

/// Programs and libraries, and the settings without which they do not load.
const SYSTEM: [&str; 12] = [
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
const USERS_OWN: [&str; 2] = ["/usr/src", "/usr/local/src"];
/// What a cell provides by itself.
const PROVIDED: [&str; 3] = ["dev", "proc", "box"];
const MAX_LINKS: usize = 40;

/// The steps that build a cell's view, outer paths first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout(pub Vec<Layer>);

/// One step. Host paths hold no links.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layer {
    Show(Mount),
    /// Covers a part of something shown. Later steps may show parts of it again.
    Hide(Mount),
    /// A link at `inside` that says `host`.
    Link(Mount),
}

impl Layout {
    /// `hidden` holds paths without links. A view of the host ignores them.
    pub fn of(view: &View, hidden: &BTreeSet<PathBuf>) -> Self {
        let mut layers = BTreeMap::new();
        let View::System(mounts) = view else {
            let entries = fs::read_dir("/").into_iter().flatten().flatten();
            for entry in
                entries.filter(|entry| PROVIDED.iter().all(|name| entry.file_name() != *name))
            {
                show_in_place(&entry.path(), &mut layers);
            }
            return Self::without_repeats(layers);
        };
        for mount in SYSTEM.map(|path| Mount::in_place(path.into())).iter().chain(mounts) {
            if mount.host == mount.inside {
                show_in_place(&mount.host, &mut layers);
            } else {
                let host = mount.host.canonicalize().unwrap_or_else(|_| mount.host.clone());
                layers.insert(mount.inside.clone(), Layer::Show(Mount { host, ..mount.clone() }));
            }
        }
        let roots: Vec<_> = layers.keys().cloned().collect();
        let beneath = roots.iter().flat_map(|root| {
            hidden.range(root.clone()..).take_while(move |path| path.starts_with(root)).cloned()
        });
        for path in beneath.chain(USERS_OWN.map(PathBuf::from)).filter(|path| path.exists()) {
            // What is asked for by name is shown, even if it is also somebody's submission.
            layers.entry(path.clone()).or_insert(Layer::Hide(Mount::in_place(path)));
        }
        Self::without_repeats(layers)
    }

    /// Drops the steps that the enclosing one already achieves.
    fn without_repeats(layers: BTreeMap<PathBuf, Layer>) -> Self {
        let mut kept: Vec<Layer> = Vec::new();
        for (path, layer) in layers {
            let around = kept.iter().rfind(|outer| path.starts_with(&outer.mount().inside));
            if matches!(around, Some(Layer::Show(_))) == matches!(layer, Layer::Hide(_)) {
                kept.push(layer);
            }
        }
        Self(kept)
    }

    /// The view as a list of trees that are wholly readable, for a mechanism that cannot hide.
    pub fn readable_trees(&self) -> Vec<PathBuf> {
        let hidden: Vec<_> = self
            .0
            .iter()
            .filter(|layer| matches!(layer, Layer::Hide(_)))
            .map(|l| &l.mount().host)
            .collect();
        let shown = self.0.iter().filter(|layer| matches!(layer, Layer::Show(_)));
        let mut pending: Vec<_> = shown.map(|layer| layer.mount().host.clone()).collect();
        let mut trees = Vec::new();
        while let Some(path) = pending.pop() {
            if hidden.iter().any(|inner| inner.starts_with(&path)) {
                let entries = fs::read_dir(&path).into_iter().flatten().flatten();
                let real =
                    entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
                pending.extend(
                    real.map(|entry| entry.path()).filter(|inner| !hidden.contains(&inner)),
                );
            } else {
                trees.push(path);
            }
        }
        trees
    }
}

impl Layer {
    pub fn mount(&self) -> &Mount {
        let (Self::Show(mount) | Self::Hide(mount) | Self::Link(mount)) = self;
        mount
    }
}

/// Shows what `path` leads to, and each link on the way there. A path that leads nowhere is left out.
fn show_in_place(path: &Path, layers: &mut BTreeMap<PathBuf, Layer>) {
    let parts = |path: &Path| {
        path.components().rev().map(|part| PathBuf::from(part.as_os_str())).collect::<Vec<_>>()
    };
    let (mut real, mut pending, mut links) = (PathBuf::from("/"), parts(path), 0);
    while let Some(part) = pending.pop() {
        match part.components().next() {
            Some(Component::ParentDir) => drop(real.pop()),
            Some(Component::CurDir) => {}
            _ => real.push(part),
        }
        if let Ok(target) = fs::read_link(&real) {
            links += 1;
            if links > MAX_LINKS {
                return;
            }
            pending.extend(parts(&target));
            layers.insert(real.clone(), Layer::Link(Mount { host: target, inside: real.clone() }));
            real.pop();
        }
    }
    let top = real.iter().nth(1);
    if top.is_some_and(|top| PROVIDED.iter().all(|name| top != *name)) && real.exists() {
        layers.insert(real.clone(), Layer::Show(Mount::in_place(real)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hidden_folder_is_cut_out_and_a_toolchain_inside_it_shown_again() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().canonicalize().unwrap().join(name);
        for name in ["prefix/bin", "prefix/course/cases", "prefix/course/venv", "elsewhere"] {
            fs::create_dir_all(at(name)).unwrap();
        }
        std::os::unix::fs::symlink("prefix/course/venv", at("current")).unwrap();
        let view = View::System(
            ["prefix", "prefix/bin", "current"].map(|name| Mount::in_place(at(name))).into(),
        );
        let layout = Layout::of(&view, &[at("prefix/course"), at("elsewhere")].into());

        let ours: Vec<_> = layout
            .0
            .iter()
            .filter(|layer| layer.mount().inside.starts_with(at("")))
            .cloned()
            .collect();
        let link = Mount { host: "prefix/course/venv".into(), inside: at("current") };
        let [prefix, course, venv] =
            ["prefix", "prefix/course", "prefix/course/venv"].map(|name| Mount::in_place(at(name)));
        assert_eq!(
            ours,
            [Layer::Link(link), Layer::Show(prefix), Layer::Hide(course), Layer::Show(venv)]
        );

        let mut trees = layout.readable_trees();
        trees.retain(|tree| tree.starts_with(at("")));
        trees.sort();
        assert_eq!(trees, [at("prefix/bin"), at("prefix/course/venv")]);
    }
}
