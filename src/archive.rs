//! Unpacks zip files into the cache, once for each content.
//!
//! Only plain files and folders are written, and only inside the cache entry. Names come out as
//! composed Unicode, whatever system packed them. Nothing here knows what the files are for.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::cache::{Cache, Key};
use crate::text::guess_encoding;
use crate::units::ByteSize;

type Zip = ZipArchive<BufReader<File>>;

/// How much one archive may hold.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub entries: usize,
    /// Of all files together, unpacked.
    pub size: ByteSize,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { entries: 100_000, size: ByteSize::mib(4096) }
    }
}

/// Why an archive was not unpacked. The caller names the archive.
#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is damaged or not a zip file ({0}); download or pack it again")]
    Damaged(String),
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

/// Whether a path is named like a zip file.
pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// Whether a file or folder is one that a desktop adds of its own accord.
pub fn is_litter(name: &[u8]) -> bool {
    let known = ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"];
    known.iter().any(|litter| name.eq_ignore_ascii_case(litter.as_bytes()))
        || name.starts_with(b"._")
        || name.ends_with(b":Zone.Identifier")
}

/// The folder that holds the archive's files, less any litter.
pub fn extract(path: &Path, bounds: Bounds, cache: &Cache) -> Result<PathBuf, ArchiveError> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file").into());
    }
    let mut zip = ZipArchive::new(BufReader::new(File::open(path)?))?;
    let files = plan(&zip, bounds)?;
    cache.entry(Key::of("zip").file(path)?.finish(), |folder| {
        files.iter().try_for_each(|(index, name)| unpack(&mut zip, *index, name, folder))
    })
}

/// Checks every entry before anything is written, and lists the files to write.
fn plan(zip: &Zip, bounds: Bounds) -> Result<Vec<(usize, PathBuf)>, ArchiveError> {
    let refuse = |reason: String| Err(ArchiveError::Unsupported(reason));
    if zip.len() > bounds.entries {
        return refuse(format!("it holds more than {} entries", bounds.entries));
    }
    if zip.has_duplicate_names() {
        return refuse("it holds two files with one name".to_owned());
    }
    // One name is too short to guess from, and one system wrote them all.
    let legacy: Vec<_> = zip.file_names_raw().filter(|raw| str::from_utf8(raw).is_err()).collect();
    let encoding = guess_encoding(&legacy.join(&b'\n'));
    let mut files = Vec::new();
    let mut size = 0u64;
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index)?;
        let name = decode_name(entry.name_raw(), encoding);
        let parts: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let has_drive = name.get(1..3) == Some(":/");
        if name.starts_with('/') || has_drive || parts.contains(&"..") {
            return Err(ArchiveError::Outside(name));
        }
        let is_folder = name.ends_with('/') || parts.is_empty();
        if is_folder || parts.iter().any(|part| is_litter(part.as_bytes())) {
            continue;
        }
        size = size.saturating_add(entry.size());
        if size > bounds.size.0 {
            return refuse(format!("it unpacks to more than {}", bounds.size));
        } else if entry.encrypted() {
            return refuse("it needs a password".to_owned());
        } else if entry.is_symlink() {
            return refuse(format!("its entry `{name}` is a symbolic link"));
        }
        files.push((index, parts.iter().collect()));
    }
    Ok(files)
}

/// Backslashes are replaced after decoding, since that byte can be half of a legacy character.
fn decode_name(raw: &[u8], legacy: &'static Encoding) -> String {
    let name = str::from_utf8(raw)
        .map_or_else(|_| legacy.decode_without_bom_handling(raw).0, |name| name.into());
    name.replace('\\', "/").nfc().collect()
}

fn unpack(zip: &mut Zip, index: usize, name: &Path, folder: &Path) -> Result<(), ArchiveError> {
    let entry = zip.by_index(index)?;
    let (size, mode) = (entry.size(), 0o644 | (entry.unix_mode().unwrap_or(0) & 0o111));
    let path = folder.join(name);
    let fault = |error: io::Error| {
        let message = format!("entry `{}`: {error}", name.display());
        match error.kind() {
            io::ErrorKind::InvalidData
            | io::ErrorKind::InvalidInput
            | io::ErrorKind::UnexpectedEof => ArchiveError::Damaged(message),
            kind => io::Error::new(kind, message).into(),
        }
    };
    fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(fault)?;
    let mut file =
        File::options().write(true).create_new(true).mode(mode).open(&path).map_err(fault)?;
    // The bounds were checked against declared sizes, so an entry is held to its own.
    if io::copy(&mut entry.take(size.saturating_add(1)), &mut file).map_err(fault)? != size {
        return Err(ArchiveError::Damaged(format!("entry `{}` has a wrong size", name.display())));
    }
    Ok(())
}

#[cfg(test)]
pub(crate) mod tests {
    use std::io::{Cursor, Write};

    use tempfile::TempDir;
    use zip::write::SimpleFileOptions;

    use super::*;

    /// A zip of files that each hold `content`.
    pub(crate) fn pack(names: &[&str]) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let stored =
            SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        for name in names {
            zip.start_file(*name, stored).unwrap();
            zip.write_all(b"content").unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    fn overwrite(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
        while let Some(at) = memchr::memmem::find(&bytes, old) {
            bytes[at..at + old.len()].copy_from_slice(new);
        }
        bytes
    }

    fn names(bytes: &[u8], bounds: Bounds) -> Result<Vec<String>, String> {
        let home = TempDir::new().unwrap();
        let (path, cache) = (home.path().join("a.zip"), home.path().join("cache"));
        fs::write(&path, bytes).unwrap();
        let folder = extract(&path, bounds, &Cache::open(&cache).unwrap()).map_err(|error| {
            let mut left = walkdir::WalkDir::new(&cache).into_iter().flatten();
            assert!(left.all(|item| item.file_name() != "data"), "a refusal leaves nothing");
            error.to_string()
        })?;
        let walk = walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter().flatten();
        let files = walk.filter(|entry| entry.file_type().is_file());
        Ok(files
            .map(|file| file.path().strip_prefix(&folder).unwrap().display().to_string())
            .collect())
    }

    #[test]
    fn names_from_any_system_come_out_composed_and_without_litter() {
        let decomposed: String = "로봇/1.in".nfd().collect();
        let zip = pack(&[&decomposed, "a\\2.in", "__MACOSX/a/._2.in", "a/.DS_Store"]);
        assert_eq!(names(&zip, Bounds::default()).unwrap(), ["a/2.in", "로봇/1.in"]);
        let korean = encoding_rs::EUC_KR.encode("달팽이문제").0;
        let zip = overwrite(pack(&["XXXXXXXXXX/1.in"]), b"XXXXXXXXXX", &korean);
        assert_eq!(names(&zip, Bounds::default()).unwrap(), ["달팽이문제/1.in"]);
    }

    #[test]
    fn entries_that_point_outside_are_refused() {
        for name in ["../1.in", "a/../../1.in", "..\\1.in", "C:\\1.in"] {
            let fault = names(&pack(&[name]), Bounds::default()).unwrap_err();
            assert!(fault.contains("points outside"), "{fault}");
        }
    }

    #[test]
    fn archives_past_a_bound_are_refused() {
        let zip = pack(&["a", "b"]);
        let bounds = |entries, size| Bounds { entries, size: ByteSize(size) };
        assert_eq!(names(&zip, bounds(2, 14)).unwrap(), ["a", "b"]);
        assert!(names(&zip, bounds(1, 14)).unwrap_err().contains("more than 1 entries"));
        assert!(names(&zip, bounds(2, 13)).unwrap_err().contains("more than 13 B"));
    }

    #[test]
    fn truncated_and_corrupted_archives_are_damaged() {
        let zip = pack(&["a"]);
        for bytes in [zip[..zip.len() / 2].to_vec(), overwrite(zip.clone(), b"content", b"CONTENT")]
        {
            assert!(names(&bytes, Bounds::default()).unwrap_err().contains("damaged"));
        }
    }
}
