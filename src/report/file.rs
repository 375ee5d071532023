//! Chooses a report's format by its file's name, and writes the file.
//!
//! The path is checked before anything is judged. An earlier file stays until the new report
//! replaces it whole, and its permissions are kept.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{csv, gradescope, html, json, junit, markdown};
use crate::cache::{Cache, Key};
use crate::model::Report;

/// A format in which results can be written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReportFormat {
    Json,
    Junit,
    Csv,
    Markdown,
    Html,
    /// Gradescope's results for one student. No file extension selects this format.
    Gradescope,
}

impl ReportFormat {
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "json" => Some(Self::Json),
            "xml" => Some(Self::Junit),
            "csv" => Some(Self::Csv),
            "md" | "markdown" => Some(Self::Markdown),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }

    /// Returns the text by which an earlier report in this format is recognised, near its start.
    /// Gradescope's results have no such text. They are never written to a `ReportFile`, so their
    /// arm is never used.
    fn marker(self) -> &'static str {
        match self {
            Self::Json | Self::Gradescope => "\"schema\": 1,\n  \"errors\"",
            Self::Junit => "<testsuites name=\"tribunal\"",
            Self::Csv => "student,problem,submission,language,status,verdict,",
            Self::Markdown => "# Tribunal report",
            Self::Html => "<meta name=\"generator\" content=\"Tribunal\">",
        }
    }

    /// Returns the whole report in this format.
    pub fn render(self, report: &Report) -> io::Result<Vec<u8>> {
        Ok(match self {
            Self::Json => json::render(report).into_bytes(),
            Self::Junit => junit::render(report)?.into_bytes(),
            Self::Csv => csv::render(report),
            Self::Markdown => markdown::render(report).into_bytes(),
            Self::Html => html::page(report).into_bytes(),
            Self::Gradescope => gradescope::render(report)?.into_bytes(),
        })
    }
}

/// Why a report cannot be written.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error(
        "cannot tell the format of the report {path}; end its name in .json, .xml (JUnit), .csv, \
         .md or .html"
    )]
    UnknownFormat { path: PathBuf },
    #[error(
        "{path} is not a report of Tribunal's, or has been edited; move it away, or give --report another name"
    )]
    OtherFile { path: PathBuf },
    #[error(
        "cannot write the report {path}: {cause}; name a file in a folder that you can write to"
    )]
    Unwritable { path: PathBuf, cause: io::Error },
}

/// A path to which a report can be written.
#[derive(Clone, Debug)]
pub struct ReportFile {
    path: PathBuf,
    pub format: ReportFormat,
}

impl ReportFile {
    /// Creates missing folders, and checks that the path is writable. An existing file is untouched.
    pub fn prepare(path: &Path) -> Result<Self, ReportError> {
        let format = ReportFormat::of_path(path)
            .ok_or_else(|| ReportError::UnknownFormat { path: path.to_owned() })?;
        let file = Self { path: path.to_owned(), format };
        file.check_writable().map_err(|cause| file.unwritable(cause))?;
        Ok(file)
    }

    /// Does what [`Self::prepare`] does, and refuses a file that is not an unedited report.
    pub fn prepare_to_replace(path: &Path, cache: &Cache) -> Result<Self, ReportError> {
        let file = Self::prepare(path)?;
        if file.would_overwrite_other_file(cache) {
            return Err(ReportError::OtherFile { path: path.to_owned() });
        }
        Ok(file)
    }

    /// Returns whether writing would replace something other than an unedited report. `cache` knows
    /// the reports that were written. Once it has forgotten one, that is known only by its start.
    pub fn would_overwrite_other_file(&self, cache: &Cache) -> bool {
        if !self.path.is_file() {
            return false;
        }
        // A file that cannot be read may be anybody's.
        let Ok(contents) = fs::read(&self.path) else { return true };
        if contents.is_empty() || cache.read_note(contents_key(&contents)).is_some() {
            return false;
        }
        let start = String::from_utf8_lossy(&contents[..contents.len().min(1024)]);
        cache.read_note(self.path_key()).is_some() || !start.contains(self.format.marker())
    }

    /// Replaces the whole file. A reader sees the earlier report or this one, never a part,
    /// wherever the folder allows a file to be renamed into place.
    pub fn write(&self, report: &Report, cache: &Cache) -> Result<(), ReportError> {
        let bytes = self.format.render(report).map_err(|cause| self.unwritable(cause))?;
        self.write_bytes(&bytes, cache)
    }

    /// Does what [`Self::write`] does, with a report that is rendered already.
    pub fn write_bytes(&self, bytes: &[u8], cache: &Cache) -> Result<(), ReportError> {
        self.replace(bytes, cache).map_err(|cause| self.unwritable(cause))
    }

    fn path_key(&self) -> Key {
        let path = fs::canonicalize(&self.path).unwrap_or_default();
        Key::of("a report's path").part(path.as_os_str().as_encoded_bytes()).finish()
    }

    fn check_writable(&self) -> io::Result<()> {
        match fs::metadata(&self.path) {
            // Opening a named pipe would wait for its reader, and closing it would end the stream.
            Ok(found) if !found.is_file() && !found.is_dir() => Ok(()),
            Ok(_) => File::options().write(true).open(&self.path).map(drop),
            Err(_) if self.path.as_os_str().as_encoded_bytes().ends_with(b"/") => {
                Err(io::ErrorKind::IsADirectory.into())
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                temporary_beside(&self.path).map(drop)
            }
            Err(error) => Err(error),
        }
    }

    fn replace(&self, bytes: &[u8], cache: &Cache) -> io::Result<()> {
        // A link is followed rather than replaced.
        let target = fs::canonicalize(&self.path).unwrap_or(self.path.clone());
        if !replace_by_renaming(&target, bytes)? {
            fs::write(target, bytes)?;
        }
        cache.store_note(contents_key(bytes), b"written");
        cache.store_note(self.path_key(), b"written");
        Ok(())
    }

    fn unwritable(&self, cause: io::Error) -> ReportError {
        ReportError::Unwritable { path: self.path.clone(), cause }
    }
}

fn contents_key(contents: &[u8]) -> Key {
    Key::of("a report's contents").part(contents).finish()
}

/// Writes a new file and renames it to `target`. Returns `false` if the target can only be written
/// in place: it is a pipe, it is mounted on its own, or its folder is read-only.
fn replace_by_renaming(target: &Path, bytes: &[u8]) -> io::Result<bool> {
    use io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};

    let earlier = fs::symlink_metadata(target);
    if earlier.as_ref().is_ok_and(|earlier| !earlier.is_file()) {
        return Ok(false);
    }
    let mut temporary = match temporary_beside(target) {
        Err(error) if matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem) => {
            return Ok(false);
        }
        // After any other error, such as a full disk, writing in place would lose the old report.
        result => result?,
    };
    if let Ok(earlier) = earlier {
        // A private report stays private. A file system without modes refuses this harmlessly.
        let _ = temporary.as_file().set_permissions(earlier.permissions());
    }
    temporary.write_all(bytes)?;
    Ok(temporary.persist(target).is_ok())
}

/// Creates an empty file in the folder of `path`. It is removed when dropped.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // The umask applies to this mode, as it does to any new file.
    let mode = Permissions::from_mode(0o666);
    tempfile::Builder::new().prefix(".tribunal-").permissions(mode).tempfile_in(folder)
}
