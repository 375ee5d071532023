//! Turns the files that a user has chosen, or their one archive, into a program.
//!
//! They are read as `judge` reads a folder or an archive, so what that ignores is not stored.

use std::collections::HashSet;
use std::path::Path;

use tempfile::TempDir;

use super::limits::{MAX_FILES, MAX_FILES_BYTES};
use super::{Code, ServiceError, ServiceResult, SubmittedCode, Viewer};
use crate::archive::is_archive;
use crate::language::{SourceFile, read_files};
use crate::text::visible_line;

const MAX_NAME_BYTES: usize = 255;
const MAX_PATH_BYTES: usize = 1024;

pub fn program_of(
    viewer: &Viewer,
    problem: String,
    chosen: Vec<SourceFile>,
) -> ServiceResult<SubmittedCode> {
    let usable_ids = viewer.service.language_ids_for(viewer.problem(&problem)?);
    check_names(&chosen)?;
    let temporary = TempDir::with_prefix("tribunal-upload-")?;
    let folder = Code::Files(chosen).write(temporary.path(), None)?;
    let files = read_files(&folder).map_err(|error| {
        ServiceError::Invalid(error.to_string().replace(&format!("{}/", folder.display()), ""))
    })?;
    check_unpacked(&files)?;

    let catalog = &viewer.service.engine.builder.catalog;
    let mut languages = files.iter().filter_map(|file| catalog.of_file(&file.name));
    let Some(language) = languages.find(|language| usable_ids.contains(&language.id)) else {
        let choices = usable_ids.join(", ");
        return invalid(format!("None of these files is a source in one of: {choices}."));
    };
    Ok(SubmittedCode { problem, language: language.id.clone(), code: Code::Files(files) })
}

fn check_names(chosen: &[SourceFile]) -> ServiceResult<()> {
    if chosen.is_empty() {
        return invalid("Choose your files first.".to_owned());
    }
    check_count(chosen)?;
    let mut seen = HashSet::new();
    for SourceFile { name, .. } in chosen {
        if name.file_name() != Some(name.as_os_str()) || !is_storable(name) {
            return invalid(format!("{} cannot be a file's name. Rename it.", shown(name)));
        }
        if !seen.insert(name) {
            return invalid(format!(
                "Two files are named {}. Hand in a zip of their folders.",
                shown(name)
            ));
        }
        if is_archive(name) && chosen.len() > 1 {
            return invalid(format!("{} is an archive. Put the other files into it.", shown(name)));
        }
    }
    Ok(())
}

/// A submission that could not be written to a folder would never get its verdict.
fn check_unpacked(files: &[SourceFile]) -> ServiceResult<()> {
    check_count(files)?;
    if files.iter().map(|file| file.contents.len()).sum::<usize>() > MAX_FILES_BYTES {
        return Err(ServiceError::TooLarge {
            what: "upload, unpacked,",
            max_bytes: MAX_FILES_BYTES,
        });
    }
    for file in files {
        let clashes = files.iter().filter(|other| other.name.starts_with(&file.name)).count() > 1;
        if clashes || !is_storable(&file.name) {
            return invalid(format!(
                "{} cannot be unpacked under that name. Rename it.",
                shown(&file.name)
            ));
        }
    }
    Ok(())
}

fn check_count(files: &[SourceFile]) -> ServiceResult<()> {
    if files.len() > MAX_FILES {
        return invalid(format!("The limit is {MAX_FILES} files. Hand in only your sources."));
    }
    Ok(())
}

fn is_storable(path: &Path) -> bool {
    path.to_str().is_some_and(|text| text.len() <= MAX_PATH_BYTES && !text.contains('\0'))
        && path.iter().all(|part| part.len() <= MAX_NAME_BYTES)
}

fn shown(name: &Path) -> String {
    visible_line(name.as_os_str().as_encoded_bytes())
}

fn invalid<T>(message: String) -> ServiceResult<T> {
    Err(ServiceError::Invalid(message))
}
