//! Keys that name files. No written path leaves the problem or a working folder.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use toml::Spanned;

use super::Manifest;
use crate::model::{Submission, SuppliedFile};
use crate::problem::attachments;
use crate::problem::folder::Folder;
use crate::solvers;
use crate::text::{Diagnostic, suggest};

/// The path without its `.` parts, if it is relative, not empty and free of `..`.
fn relative(written: &str) -> Option<PathBuf> {
    let written = written.replace('\\', "/");
    let parts = Path::new(&written).components().filter(|part| *part != Component::CurDir);
    let is_plain = parts.clone().all(|part| matches!(part, Component::Normal(_)));
    (is_plain && parts.clone().next().is_some() && !written.contains('\0')).then(|| parts.collect())
}

impl Manifest {
    /// A file's name in the folder where a program is built or run.
    pub(super) fn working_name(&self, value: &Spanned<String>) -> Result<PathBuf, Diagnostic> {
        relative(value.get_ref()).ok_or_else(|| {
            let title = "the name must lie inside the program's folder";
            self.file.error(value.span(), title, "write a relative path, without `..`")
        })
    }

    /// A file or folder of the problem's. `what` names it in an error.
    pub(super) fn own_path(
        &self,
        folder: &Path,
        value: &Spanned<String>,
        what: &str,
    ) -> Result<PathBuf, Diagnostic> {
        let Some(path) = relative(value.get_ref()).map(|name| folder.join(name)) else {
            let label = "write a path from the problem's folder, without `..`";
            return self.refuse(value, format!("{what} must lie inside the problem"), label);
        };
        if path.is_file() || path.is_dir() {
            return Ok(path);
        }
        let entries = Folder::read(path.parent().unwrap_or(folder)).map(|folder| folder.entries);
        let entries = entries.unwrap_or_default();
        let names = entries.iter().filter(|entry| entry.path != path);
        let names = names.filter_map(|entry| entry.path.file_name()?.to_str());
        let guess = suggest(&path.file_name().unwrap_or_default().to_string_lossy(), names);
        let guess = guess.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
        let label = format!("there is no file {}{guess}", path.display());
        self.refuse(value, format!("{what} is missing"), label)
    }

    /// Each file under its own name, and each folder's contents under their relative paths.
    pub(super) fn supplied(
        &self,
        folder: &Path,
        items: &[Spanned<String>],
    ) -> Result<Vec<SuppliedFile>, Diagnostic> {
        let (mut supplied, mut names) = (Vec::new(), HashSet::new());
        for item in items {
            let path = self.own_path(folder, item, "a supplied file")?;
            let files = if path.is_dir() {
                attachments::contents(&path)
                    .or_else(|fault| self.refuse(item, fault.to_string(), "supplied here"))?
            } else {
                vec![SuppliedFile { name: path.file_name().unwrap_or_default().into(), path }]
            };
            if let Some(twin) = files.iter().find(|file| !names.insert(file.name.clone())) {
                let title = format!("two supplied files are named {}", twin.name.display());
                return self.refuse(item, title, "rename one, or supply the folder above both");
            }
            supplied.extend(files);
        }
        Ok(supplied)
    }

    pub fn reference(&self, folder: &Path) -> Result<Option<Submission>, Diagnostic> {
        let Some(value) = &self.keys.reference else { return Ok(None) };
        let written = value.get_ref();
        if let Some(name) = written.strip_prefix("builtin:").map(str::trim) {
            if solvers::find(name).is_some() {
                return Ok(Some(Submission::Builtin(name.to_owned())));
            }
            let names: Vec<_> = solvers::ALL.iter().map(|solver| solver.name).collect();
            let label = match suggest(name, names.iter().copied()) {
                Some(known) => format!("did you mean `builtin:{known}`?"),
                None => format!("the built-in solvers are {}", names.join(", ")),
            };
            return self.refuse(value, "unknown built-in solver", label);
        }
        match self.own_path(folder, value, "the reference") {
            Err(_) if solvers::find(written).is_some() => {
                let label = format!("did you mean `builtin:{written}`?");
                self.refuse(value, "the reference is missing", label)
            }
            path => Ok(Some(Submission::Path(path?))),
        }
    }
}
