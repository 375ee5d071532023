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
    #[error("{0} is neither a folder nor a zip, tar or 7z archive; unpack it and name the folder")]
    NotFolderOrZip(PathBuf),
    #[error(
        "it is not plain whether Canvas named files such as {0:?}; say so with --layout canvas, or else \
         pass --layout files"
    )]
    UnclearLayout(String),
    #[error("nothing in {0} is named as that course system names it; check --layout")]
    OtherLayout(PathBuf),
    #[error("cannot copy the download into the cache: {0}")]
    Cache(#[from] io::Error),
}
