//! The names of entries and notes: the hash of everything that went into them.

use std::fs::File;
use std::io;
use std::path::Path;

/// The name of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(blake3::Hash);

/// Hashes a sequence of parts, so that moving a boundary between two changes the key.
pub struct KeyBuilder(blake3::Hasher);

impl Key {
    /// Starts a key. `kind` keeps different uses of the cache apart.
    pub fn of(kind: &str) -> KeyBuilder {
        let mut builder = KeyBuilder(blake3::Hasher::new());
        builder.part(env!("CARGO_PKG_VERSION")).part(kind);
        builder
    }

    pub(super) fn file_name(self) -> String {
        self.0.to_hex().to_string()
    }

    pub(super) fn from_file_name(name: &[u8]) -> Option<Self> {
        blake3::Hash::from_hex(name).ok().map(Self)
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl AsRef<[u8]> for Key {
    fn as_ref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl KeyBuilder {
    pub fn part(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        let bytes = bytes.as_ref();
        self.0.update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
        self
    }

    /// Adds a file's contents, without holding them in memory.
    pub fn file(&mut self, path: &Path) -> io::Result<&mut Self> {
        let hash = blake3::Hasher::new().update_reader(File::open(path)?)?.finalize();
        Ok(self.part(hash.as_bytes()))
    }

    pub fn finish(&self) -> Key {
        Key(self.0.finalize())
    }
}
