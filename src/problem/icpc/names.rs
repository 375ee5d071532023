//! Which file names count in an ICPC package.
//!
//! Version 2025-09 allows only letters, digits, `_`, `.` and `-` in a name, with neither of the
//! last two first. A judge must act as if every other file and folder were absent. Legacy packages
//! were made for judges that take any name, so all of their files count.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::model::SuppliedFile;
use crate::problem::files::{files_under_named, is_hidden};
use crate::problem::{Folder, Notes, Result};

/// The folders in which an ignored file may have been meant to take part in judging.
const JUDGING_FOLDERS: [&str; 6] =
    ["data", "submissions", "include", "input_validators", "output_validator", "output_validators"];

/// The rule for names, through which the loader lists the folders inside a package.
#[derive(Clone, Copy, PartialEq)]
pub enum NameRule {
    Any,
    Restricted,
}

impl NameRule {
    fn allows(self, name: &[u8]) -> bool {
        let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
        self == Self::Any || (!name.starts_with(b"-") && name.iter().all(is_allowed))
    }

    pub fn read_folder(self, path: &Path) -> Result<Folder> {
        Folder::read(path).map(|folder| self.filtered(folder))
    }

    pub fn read_subfolders(self, folder: &Folder, names: &[&str]) -> Result<Vec<Folder>> {
        let subfolders = folder.read_subfolders(names)?;
        Ok(subfolders.into_iter().map(|subfolder| self.filtered(subfolder)).collect())
    }

    pub fn files_under(self, root: &Path) -> Result<Vec<SuppliedFile>> {
        files_under_named(root, |name| self.allows(name))
    }

    /// Whether a file or folder under `root` is ignored.
    pub fn ignores_any(self, root: &Path) -> bool {
        !self.ignored_under(root).is_empty()
    }

    /// Tells the setter of each file and folder that this rule keeps out of judging.
    pub fn remark_on_ignored(self, package: &Folder, notes: &mut Notes) {
        let text = "is ignored for its name; to use it, name it with only letters, digits, `_`, \
                    `.` and `-`, and no `-` first";
        for folder in package.named(&JUDGING_FOLDERS) {
            for path in self.ignored_under(&folder.path) {
                notes.remark(&path, text);
            }
        }
    }

    /// Lists what this rule ignores under `root`, without the contents of ignored folders.
    fn ignored_under(self, root: &Path) -> Vec<PathBuf> {
        let mut ignored = Vec::new();
        if self == Self::Any {
            return ignored;
        }
        let mut entries = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            // Reading the package reports what cannot be read.
            let Ok(entry) = entry else { continue };
            let name = entry.file_name().as_encoded_bytes();
            let is_ignored = !is_hidden(name) && !self.allows(name);
            if entry.file_type().is_dir() && (is_hidden(name) || is_ignored) {
                entries.skip_current_dir();
            }
            if is_ignored {
                ignored.push(entry.into_path());
            }
        }
        ignored
    }

    fn filtered(self, mut folder: Folder) -> Folder {
        folder.entries.retain(|entry| self.allows(entry.name()));
        folder
    }
}
