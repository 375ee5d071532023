//! The errors that stop a whole download from being read. A fault in one student's files is not
//! among them: it is reported in that student's result.

use std::io;
use std::path::PathBuf;

use crate::archive::ArchiveError;

/// Why no student's files could be read.
#[derive(Debug, thiserror::Error)]
pub enum IntakeError {
    #[error("cannot read {path}: {cause}")]
    Unreadable { path: PathBuf, cause: ArchiveError },
    #[error("{0} is neither a folder nor a zip file; unpack it and name the folder")]
    NotFolderOrZip(PathBuf),
    #[error("cannot copy the download into the cache: {0}")]
    Cache(#[from] io::Error),
}
