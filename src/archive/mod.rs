//! Lists zip files, and unpacks them into the cache so that each is unpacked only once. Tar and 7z
//! archives are first turned into zips (see `repacking`).
//!
//! [`extract`] takes a whole archive or refuses it, which suits a problem package. [`Archive`]
//! lists the entries and unpacks those that the caller picks, which suits a class's submissions,
//! where one bad entry must not cost the others.
//!
//! Nothing is written outside the archive's folder in the cache, and no link leads out of it. Names
//! come out as composed Unicode, whatever system packed them. Nothing here knows what the files are
//! for.

mod error;
mod file_names;
mod listing;
mod repacking;
#[cfg(test)]
pub(crate) mod tests;
mod unpacking;

pub use error::ArchiveError;
pub use file_names::{archive_stem, is_archive, is_os_metadata, is_zip};
pub use listing::{Archive, Entry, EntryDefect};
pub use repacking::ArchiveLimits;
pub use unpacking::extract;
