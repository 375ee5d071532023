//! The errors of listing and unpacking a zip file.

use std::io;

use zip::result::ZipError;

/// The reason why an archive, or one of its entries, was not unpacked. A message calls the archive
/// "it", so the caller must name the file.
#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is damaged or not an archive ({0}); download or pack it again")]
    Damaged(String),
    /// The archive may be sound, but it is too large or uses a feature that Tribunal refuses.
    #[error("{0}; unpack it yourself and use the folder")]
    Unsupported(String),
    #[error("its entry `{0}` points outside the archive; pack it again with relative names")]
    Outside(String),
}

impl From<ZipError> for ArchiveError {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                Self::Unsupported(error.to_string())
            }
            _ => Self::Damaged(error.to_string()),
        }
    }
}
