//! Reads how an ICPC package's submissions are built: the allowed languages, and `include/`.
//!
//! The files in `include/LANGUAGE/` are added to each submission in that language, and those in
//! `include/default/` to all other submissions. Included files that are not code are also put in
//! the working folder of each run.

use std::fs;

use super::Package;
use super::programs::{PYTHON_MAIN, language_ids};
use crate::model::{JudgeSpec, Staging, SuppliedFile};
use crate::problem::{LoadError, Result, files_under, is_header, is_source};

impl Package<'_> {
    pub fn add_build_settings(&self, spec: &mut JudgeSpec) -> Result<()> {
        let build = &mut spec.build;
        // The judges that packages are made for run Python with PyPy.
        build.prefers.insert("python".to_owned(), "pypy".to_owned());
        build.build_time = Some(self.metadata.limits.build_time);
        build.max_source_size = self.metadata.limits.max_source_size;
        if let Some(codes) = &self.metadata.languages {
            build.languages = codes.iter().flat_map(|code| language_ids(code)).collect();
            if build.languages.is_empty() {
                let feature = format!("a problem that allows only {}", codes.join(", "));
                return Err(LoadError::unsupported(&self.folder.path, feature));
            }
        }

        for include in self.subfolders(&["include"])? {
            for entry in include.folders() {
                let ids = language_ids(&entry.lower_name);
                let is_default = entry.lower_name == "default";
                if ids.is_empty() && !is_default {
                    continue;
                }
                let files = files_under(&self.usable_path(&entry.path)?)?;
                stage_data_files(&files, &mut spec.run.staging)?;
                for id in ids {
                    if files.iter().any(|file| file.name.as_os_str() == PYTHON_MAIN) {
                        build.entry.by_id.insert(id.clone(), PYTHON_MAIN.to_owned());
                    }
                    build.files.by_id.insert(id, files.clone());
                }
                if is_default {
                    build.files.all = files;
                }
            }
        }
        Ok(())
    }
}

/// Adds included data files to the working folder of runs. That folder is the same for every
/// language, so two languages cannot include different files under one name.
fn stage_data_files(files: &[SuppliedFile], staging: &mut Staging) -> Result<()> {
    for file in files.iter().filter(|file| !is_source(&file.name) && !is_header(&file.name)) {
        match staging.files.iter().find(|staged| staged.name == file.name) {
            None => staging.files.push(file.clone()),
            Some(staged) if fs::read(&staged.path).ok() == fs::read(&file.path).ok() => {}
            Some(_) => {
                let feature = "an included data file that differs between languages";
                return Err(LoadError::unsupported(&file.path, feature));
            }
        }
    }
    Ok(())
}
