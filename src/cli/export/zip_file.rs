//! Writes an export's zip, which replaces nothing but an earlier export of the same kind.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

/// The contents of one file in the zip.
pub enum Entry {
    /// It is executable if it starts with `#!`.
    Bytes(Vec<u8>),
    File(PathBuf),
    /// A large executable, which is not compressed.
    Binary(PathBuf),
}

/// A zip that may be written.
pub struct ZipFile<'a> {
    path: &'a Path,
    /// The zip's comment, by which a later export knows that it may replace the file.
    signature: &'static str,
}

impl<'a> ZipFile<'a> {
    pub fn at(path: &'a Path, signature: &'static str) -> Result<Self> {
        let is_earlier_export = || {
            let zip = File::open(path).ok().and_then(|file| ZipArchive::new(file).ok());
            zip.is_some_and(|zip| zip.comment() == signature.as_bytes())
        };
        ensure!(
            fs::symlink_metadata(path)
                .ok()
                .is_none_or(|file| file.is_file() && is_earlier_export()),
            "{} exists, and is not a zip that Tribunal exported; move it, or give --out another name",
            path.display()
        );
        Ok(Self { path, signature })
    }

    /// Writes the zip under a temporary name, and then renames it.
    pub fn write(&self, entries: &[(String, Entry)]) -> Result<()> {
        let folder = Path::new(".").join(self.path.parent().unwrap_or(self.path));
        fs::create_dir_all(&folder)?;
        let mut temporary = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        let mut zip = ZipWriter::new(temporary.as_file_mut());
        zip.set_comment(self.signature)?;
        // Every entry has the same time, so that equal contents give equal zips.
        let options = |is_executable| {
            let mode = if is_executable { 0o755 } else { 0o644 };
            SimpleFileOptions::default()
                .last_modified_time(DateTime::default())
                .unix_permissions(mode)
        };

        for (name, entry) in entries {
            match entry {
                Entry::Bytes(bytes) => {
                    zip.start_file(name, options(bytes.starts_with(b"#!")))?;
                    zip.write_all(bytes)?;
                }
                Entry::File(path) => {
                    let mut file = File::open(path)?;
                    let is_executable = file.metadata()?.permissions().mode() & 0o100 != 0;
                    zip.start_file(name, options(is_executable))?;
                    io::copy(&mut file, &mut zip)?;
                }
                Entry::Binary(path) => {
                    zip.start_file(
                        name,
                        options(true).compression_method(CompressionMethod::Stored),
                    )?;
                    io::copy(&mut File::open(path)?, &mut zip)?;
                }
            }
        }
        zip.finish()?;
        temporary.persist(self.path)?;
        Ok(())
    }
}
