//! Reads the keys of `problem.toml` that name files and programs.
//!
//! A written path is relative and has no `..`, so by itself it never leads out of the problem's
//! folder or a program's working folder. Links that the setter made are followed.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use toml::Spanned;

use super::{Manifest, Value, misplaced};
use crate::model::{Submission, SuppliedFile, Tool};
use crate::problem::files::only_files_under;
use crate::problem::{Folder, Result, layout, suggestion_or};
use crate::solvers;
use crate::text::suggest;

/// Returns a path without its `.` parts, if it is relative, not empty and free of `..`.
fn relative_path(written: &str) -> Option<PathBuf> {
    let mut path = PathBuf::new();
    for part in Path::new(&written.replace('\\', "/")).components() {
        match part {
            Component::Normal(name) => path.push(name),
            Component::CurDir => {}
            _ => return None,
        }
    }
    (path.file_name().is_some() && !written.contains('\0')).then_some(path)
}

impl Manifest<'_> {
    /// Reads the name of a file in the folder where a program is built or run.
    pub fn working_name(&self, value: &Spanned<String>) -> Result<PathBuf> {
        let Some(name) = relative_path(value.get_ref()) else {
            let title = "the name must lie inside the program's folder";
            return self.refuse(value, title, "write a relative path, without `..`");
        };
        Ok(name)
    }

    /// Reads the path of a file or folder of the problem's. `role` names it in an error.
    pub(super) fn existing_path(&self, value: &Spanned<String>, role: &str) -> Result<PathBuf> {
        let Some(relative) = relative_path(value.get_ref()) else {
            let advice = "write a path from the problem's folder, without `..`";
            return self.refuse(value, format!("{role} must lie inside the problem"), advice);
        };
        let path = self.folder.path.join(relative);
        if path.is_file() || path.is_dir() {
            return Ok(path);
        }

        let mut advice = format!("there is no file {}", path.display());
        if let Ok(parent) = Folder::read(layout::parent(&path)) {
            let others = parent.entries.iter().filter(|entry| entry.path != path);
            let names = others.filter_map(|entry| entry.path.file_name()?.to_str());
            if let Some(nearest) = suggest(&layout::lower_name(&path), names) {
                advice += &format!("; did you mean `{nearest}`?");
            }
        }
        self.refuse(value, format!("{role} is missing"), advice)
    }

    /// Reads a list of files for a working folder. A file goes there under its own name, and a
    /// folder's contents under their paths from that folder.
    pub fn supplied_files(&self, items: Vec<Spanned<String>>) -> Result<Vec<SuppliedFile>> {
        let mut supplied = Vec::new();
        let mut names = HashSet::new();
        for item in &items {
            let path = self.existing_path(item, "a supplied file")?;
            let files = if path.is_dir() {
                only_files_under(&path)
                    .or_else(|error| self.refuse(item, error.to_string(), "supplied here"))?
            } else {
                vec![SuppliedFile { name: path.file_name().unwrap_or_default().into(), path }]
            };
            for file in files {
                if !names.insert(file.name.clone()) {
                    let title = format!("two supplied files are named {}", file.name.display());
                    return self.refuse(item, title, "rename one, or supply the folder above both");
                }
                supplied.push(file);
            }
        }
        Ok(supplied)
    }

    /// Reads the path of a checker, validator or generator. `role` names it in an error.
    ///
    /// The program is built with the headers in the problem's folder and those in its own folder.
    /// Of two headers with one name, the one in its own folder is used.
    pub fn tool(&self, value: &Spanned<String>, role: &str) -> Result<Tool> {
        let path = self.existing_path(value, role)?;
        let own_folder = if path.is_dir() { &path } else { layout::parent(&path) };
        let own_listing = Folder::read(own_folder).or_else(|error| {
            self.refuse(value, error.to_string(), "its headers are looked for there")
        })?;

        let is_shadowed =
            |header: &Path| header.file_name().is_some_and(|name| own_folder.join(name).exists());
        let shared = headers_in(self.folder).filter(|header| !is_shadowed(header));
        // The build of a folder takes in the folder's files, but follows no link out of it. So such
        // a program needs only its linked headers to be added.
        let own = headers_in(&own_listing).filter(|header| !path.is_dir() || header.is_symlink());
        Ok(Tool { headers: shared.chain(own).collect(), path, language: None })
    }

    /// Reads the program of `validator` or `generator`, whichever `name` is. The value is the
    /// program's path, or a table that has `program` and may have the other `known_keys`.
    pub fn tool_of_table(
        &self,
        value: &Spanned<Value>,
        name: &str,
        known_keys: &[&str],
    ) -> Result<Tool> {
        let role = format!("the {name}");
        let Value::Table(table) = value.get_ref() else {
            return self.tool(&self.string(value)?, &role);
        };
        if let Some(key) = table.keys().find(|key| !known_keys.contains(&key.as_str())) {
            let advice = if misplaced::is_known(misplaced::TOP_LEVEL, key) {
                misplaced::MOVE_TO_TOP.to_owned()
            } else {
                let advice = format!("the keys of [{name}] are {}", known_keys.join(", "));
                suggestion_or(key, known_keys.to_vec(), &advice)
            };
            return self.refuse(&table[key], format!("unknown key `{key}`"), advice);
        }
        match table.get("program") {
            Some(program) => self.tool(&self.string(program)?, &role),
            None => self.refuse(value, role + " has no program", "add `program = ...`"),
        }
    }

    /// Reads `statement`, which is the path of a file with one of these `endings`.
    pub fn statement(&self, endings: &[&str]) -> Result<Option<PathBuf>> {
        let Some(value) = &self.keys.statement else { return Ok(None) };
        let path = self.existing_path(value, "the statement")?;
        let name = layout::lower_name(&path);
        if !path.is_file() || !endings.iter().any(|ending| name.ends_with(ending)) {
            let advice = format!("name a file that ends in one of {}", endings.join(", "));
            return self.refuse(value, "this cannot be shown as a statement", advice);
        }
        Ok(Some(path))
    }

    /// Reads `reference`, which is a path, or `builtin:` and the name of a built-in solver.
    pub fn reference(&self) -> Result<Option<Submission>> {
        let Some(value) = &self.keys.reference else { return Ok(None) };
        let written = value.get_ref();
        let Some(name) = written.strip_prefix("builtin:").map(str::trim) else {
            let path = self.existing_path(value, "the reference");
            if path.is_err() && solvers::find(written).is_some() {
                let advice = format!("did you mean `builtin:{written}`?");
                return self.refuse(value, "the reference is missing", advice);
            }
            return Ok(Some(Submission::Path(path?)));
        };
        if solvers::find(name).is_some() {
            return Ok(Some(Submission::Builtin(name.to_owned())));
        }
        let names: Vec<_> = solvers::ALL.iter().map(|solver| solver.name).collect();
        let advice = match suggest(name, names.clone()) {
            Some(nearest) => format!("did you mean `builtin:{nearest}`?"),
            None => format!("the built-in solvers are {}", names.join(", ")),
        };
        self.refuse(value, "unknown built-in solver", advice)
    }
}

fn headers_in(folder: &Folder) -> impl Iterator<Item = PathBuf> {
    let headers = folder.files().filter(|entry| entry.is_file() && entry.is_header());
    headers.map(|header| header.path.clone())
}
