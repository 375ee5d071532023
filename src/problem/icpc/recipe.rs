//! How submissions are built: the allowed languages, and the files under `include/`.

use std::fs;

use super::Package;
use super::files::{files_under, inner};
use super::programs::{is_header, is_source, language_ids};
use crate::model::{BuildSpec, Staging, SuppliedFile};
use crate::problem::fault::Fault;

/// Where a Python program of several files starts.
pub const PYTHON_MAIN: &str = "__main__.py";

impl Package<'_> {
    pub fn recipe(&self) -> Result<(BuildSpec, Staging), Fault> {
        let mut recipe = BuildSpec {
            prefers: [("python".to_owned(), "pypy".to_owned())].into(),
            build_time: Some(self.metadata.bounds.build_time),
            max_source_size: self.metadata.bounds.code,
            ..BuildSpec::default()
        };
        if let Some(codes) = &self.metadata.languages {
            let ids = codes.iter().flat_map(|code| language_ids(code));
            recipe.languages = ids.map(|&id| id.to_owned()).collect();
            if recipe.languages.is_empty() {
                let feature = format!("a problem that allows only {}", codes.join(", "));
                return Err(Fault::Unsupported(self.folder.path.clone(), feature));
            }
        }
        let mut staging = Staging::default();
        for home in inner(&self.folder, &["include"])? {
            for entry in home.folders() {
                let ids = language_ids(&entry.key);
                if ids.is_empty() && entry.key != "default" {
                    continue;
                }
                let files = files_under(&self.usable(&entry.path)?)?;
                for file in files.iter().filter(|f| !is_source(&f.name) && !is_header(&f.name)) {
                    stage(file, &mut staging)?;
                }
                let has_main = files.iter().any(|file| file.name.as_os_str() == PYTHON_MAIN);
                for &id in ids {
                    recipe.files.by_id.insert(id.to_owned(), files.clone());
                    recipe.entry.by_id.extend(has_main.then(|| (id.into(), PYTHON_MAIN.into())));
                }
                if ids.is_empty() {
                    recipe.files.all = files;
                }
            }
        }
        Ok((recipe, staging))
    }
}

/// What a run finds in its folder is the same in every language.
fn stage(file: &SuppliedFile, staging: &mut Staging) -> Result<(), Fault> {
    match staging.files.iter().find(|known| known.name == file.name) {
        None => staging.files.push(file.clone()),
        Some(known) if fs::read(&known.path).ok() == fs::read(&file.path).ok() => {}
        Some(_) => {
            let feature = "an included data file that differs between languages".to_owned();
            return Err(Fault::Unsupported(file.path.clone(), feature));
        }
    }
    Ok(())
}
