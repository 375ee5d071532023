//! Writes the files of a build into its folder in the cache.
//!
//! Everything that is written may be read and executed by any user, because programs may run under
//! another user id. The permissions of the cache's own folder keep the machine's other users out.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use walkdir::WalkDir;

use super::BuildError;
use super::sources::SourceFile;
use crate::units::ByteSize;

/// Writes files from memory into the folder `destination`.
pub fn write_files(files: &[SourceFile], destination: &Path) -> io::Result<()> {
    create_folder(destination)?;
    for file in files {
        for folder in file.name.ancestors().skip(1) {
            create_folder(&destination.join(folder))?;
        }
        let path = destination.join(&file.name);
        fs::write(&path, &file.contents)?;
        open_to_all(&path)?;
    }
    Ok(())
}

/// Copies the files that a build left in its working folder, `scratch`, into the folder
/// `destination`.
///
/// Links are left out, since they would later be followed with Tribunal's own rights. So are hidden
/// files, which are a toolchain's temporary ones.
pub fn copy_build(
    scratch: &Path,
    destination: &Path,
    max_size: ByteSize,
) -> Result<(), BuildError> {
    let entries = WalkDir::new(scratch).into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    });
    let mut total_size = 0_u64;
    for entry in entries {
        let entry = entry.map_err(|error| {
            BuildError::Rejected(format!("the build left a file that cannot be read: {error}"))
        })?;
        let path = entry.path();
        let copy = destination.join(path.strip_prefix(scratch).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            create_folder(&copy)?;
        } else if entry.file_type().is_file() {
            // Sparse files and hard links cost the build nothing, but would fill the cache.
            total_size = total_size.saturating_add(path.metadata()?.len());
            if total_size > max_size.0 {
                let message = format!("the build left more than {max_size} of files");
                return Err(BuildError::Rejected(message));
            }
            copy_file(path, &copy)?;
        }
    }
    Ok(())
}

pub fn copy_file(path: &Path, copy: &Path) -> io::Result<()> {
    fs::copy(path, copy)?;
    open_to_all(copy)
}

fn create_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)?;
    open_to_all(path)
}

fn open_to_all(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}
