//! Report files: the format that a name asks for, and writing that never loses an earlier report.

use std::fs::{self, OpenOptions, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{csv, gradescope, json, junit, markdown};
use crate::model::Report;

/// A kind of report file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Junit,
    Csv,
    Markdown,
    Html,
    /// For one student. No extension asks for it.
    Gradescope,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "json" => Some(Self::Json),
            "xml" => Some(Self::Junit),
            "csv" => Some(Self::Csv),
            "md" | "markdown" => Some(Self::Markdown),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }

    /// What every report in this format says near its start.
    fn signature(self) -> &'static str {
        match self {
            Self::Json | Self::Gradescope => "\"schema\": 1,\n  \"errors\"",
            Self::Junit => "<testsuites name=\"tribunal\"",
            Self::Csv => "student,problem,submission,language,status,verdict,",
            Self::Markdown => "# Tribunal report",
            Self::Html => "<meta name=\"generator\" content=\"Tribunal\">",
        }
    }

    pub fn write(self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        // Rendering first lets a closed pipe reach the caller as the plain error that it is.
        let bytes = match self {
            Self::Json => json::render(report).into_bytes(),
            Self::Junit => junit::render(report)?.into_bytes(),
            Self::Csv => csv::render(report)?,
            Self::Markdown => markdown::render(report).into_bytes(),
            Self::Html => super::html::page(report).into_bytes(),
            Self::Gradescope => gradescope::render(report)?.into_bytes(),
        };
        out.write_all(&bytes)
    }
}

/// Why a report cannot be written.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error(
        "cannot tell the format of the report {}; end its name in .json, .xml (JUnit), .csv, .md or .html",
        .path.display()
    )]
    UnknownFormat { path: PathBuf },
    #[error(
        "cannot write the report {}: {cause}; name a file in a folder that you can write to",
        .path.display()
    )]
    Unwritable { path: PathBuf, cause: io::Error },
}

/// A place that is known to take a report.
#[derive(Clone, Debug)]
pub struct ReportFile {
    path: PathBuf,
    format: Format,
}

impl ReportFile {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Creates missing folders and proves the path writable. A file already there is untouched.
    pub fn open(path: &Path) -> Result<Self, ReportError> {
        let format =
            Format::of(path).ok_or_else(|| ReportError::UnknownFormat { path: path.to_owned() })?;
        let file = Self { path: path.to_owned(), format };
        file.probe().map_err(|cause| file.unwritable(cause))?;
        Ok(file)
    }

    /// Whether writing would replace something other than an earlier report.
    pub fn is_taken(&self) -> bool {
        let mut start = Vec::new();
        let read = |file: fs::File| file.take(1024).read_to_end(&mut start);
        self.path.is_file()
            && fs::File::open(&self.path).and_then(read).is_ok_and(|length| length > 0)
            && !String::from_utf8_lossy(&start).contains(self.format.signature())
    }

    /// Replaces the whole file. A reader sees the earlier report or this one, never a part,
    /// wherever the folder allows a file to be renamed into place.
    pub fn write(&self, report: &Report) -> Result<(), ReportError> {
        self.replace(report).map_err(|cause| self.unwritable(cause))
    }

    fn probe(&self) -> io::Result<()> {
        match fs::metadata(&self.path) {
            // Opening a named pipe would wait for its reader, and closing it would end the stream.
            Ok(found) if !found.is_file() && !found.is_dir() => Ok(()),
            Ok(_) => OpenOptions::new().write(true).open(&self.path).map(drop),
            Err(_) if self.path.as_os_str().as_encoded_bytes().ends_with(b"/") => {
                Err(io::ErrorKind::IsADirectory.into())
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => draft(&self.path).map(drop),
            Err(error) => Err(error),
        }
    }

    fn replace(&self, report: &Report) -> io::Result<()> {
        let mut bytes = Vec::new();
        self.format.write(report, &mut bytes)?;
        // A link is followed rather than replaced.
        let target = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let earlier = fs::symlink_metadata(&target).ok();
        if earlier.as_ref().is_none_or(|found| found.is_file())
            && let Some(mut draft) = draft(&target).map(Some).or_else(unless_refused)?
        {
            if let Some(earlier) = earlier {
                // A gradebook made private stays so. File systems without modes refuse, harmlessly.
                let _ = draft.as_file().set_permissions(earlier.permissions());
            }
            draft.write_all(&bytes)?;
            if draft.persist(&target).is_ok() {
                return Ok(());
            }
        }
        // Pipes, files mounted on their own and files in read-only folders are written in place.
        fs::write(&target, bytes)
    }

    fn unwritable(&self, cause: io::Error) -> ReportError {
        ReportError::Unwritable { path: self.path.clone(), cause }
    }
}

/// An empty file beside `path`, removed when dropped.
fn draft(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // The umask applies to this mode, as it does to any new file.
    let mode = Permissions::from_mode(0o666);
    tempfile::Builder::new().prefix(".tribunal-").permissions(mode).tempfile_in(folder)
}

/// Lets only a folder's refusal pass. On a full disk, writing in place would lose the old report.
fn unless_refused<T>(error: io::Error) -> io::Result<Option<T>> {
    match error.kind() {
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => Ok(None),
        _ => Err(error),
    }
}
