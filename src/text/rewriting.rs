//! Changes a text file that belongs to the user. The file is either wholly changed or not at all, and
//! it keeps its encoding and its permissions.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::encoding::guess_encoding;

/// A file as it was read.
pub struct EditedFile {
    path: PathBuf,
    original: Vec<u8>,
    pub text: String,
}

impl EditedFile {
    /// Reads a file, unless writing it back would lose some of its characters.
    pub fn read(path: &Path) -> io::Result<Self> {
        // If the file is a link, its target is replaced.
        let path = path.canonicalize()?;
        let original = fs::read(&path)?;
        let encoding = guess_encoding(&original);
        let (text, _, is_malformed) = encoding.decode(&original);
        let is_utf16 = encoding == UTF_16LE || encoding == UTF_16BE;
        if is_malformed || (!is_utf16 && encode_like(&original, &text) != original) {
            return Err(io::Error::other("some of its characters would be lost; save it as UTF-8"));
        }
        Ok(Self { text: text.into_owned(), path, original })
    }

    /// Replaces the file, and returns once that is on the disk.
    pub fn write(&self, text: &str) -> io::Result<()> {
        let folder = self.path.parent().unwrap_or(&self.path);
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.as_file_mut().write_all(&encode_like(&self.original, text))?;
        file.as_file().set_permissions(self.path.metadata()?.permissions())?;
        file.as_file().sync_all()?;
        if fs::read(&self.path)? != self.original {
            return Err(io::Error::other("it has changed meanwhile; try again"));
        }
        file.persist(&self.path)?;
        // Some file systems cannot sync a folder, and the file has its name all the same.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// Does what [`Self::write`] does with a text that has plain line feeds, and gives it the file's own.
    pub fn write_lines(&self, text: &str) -> io::Result<()> {
        if self.text.contains("\r\n") {
            self.write(&text.replace('\n', "\r\n"))
        } else {
            self.write(text)
        }
    }
}

/// Encodes `text` as `original` was encoded. A file with a byte-order mark keeps one. UTF-16 becomes
/// UTF-8, since encoding_rs cannot write it, and so does an encoding that lacks a new character.
fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    if Encoding::for_bom(original).is_some() {
        return format!("\u{FEFF}{text}").into();
    }
    let (bytes, _, lacks_character) = guess_encoding(original).encode(text);
    if lacks_character { text.into() } else { bytes.into() }
}
