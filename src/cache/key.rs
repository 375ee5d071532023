//! The keys that name the cache's entries (folders) and notes (small values).
//!
//! A key is the hash of everything that went into the thing that it names. It includes Tribunal's
//! version, so one release never reuses what another has cached.

use std::fs::File;
use std::path::Path;
use std::{fmt, io};

/// The name of an entry or a note. It is displayed in hexadecimal, which is also its file name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(blake3::Hash);

/// A key that is being hashed from a sequence of parts.
pub struct KeyBuilder(blake3::Hasher);

impl Key {
    /// Starts a key. `kind` keeps different uses of the cache apart.
    pub fn of(kind: &str) -> KeyBuilder {
        let mut builder = KeyBuilder(blake3::Hasher::new());
        builder.part(env!("CARGO_PKG_VERSION")).part(kind);
        builder
    }

    /// Parses a key as it is displayed.
    pub(super) fn from_hex(hex: &[u8]) -> Option<Self> {
        blake3::Hash::from_hex(hex).ok().map(Self)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// This lets one key be a part of another.
impl AsRef<[u8]> for Key {
    fn as_ref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl KeyBuilder {
    /// Adds a part. Its length is hashed too, so `ab` then `c` differs from `a` then `bc`.
    pub fn part(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        let bytes = bytes.as_ref();
        self.0.update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
        self
    }

    /// Adds a file's contents as a part, without holding them in memory.
    pub fn file(&mut self, path: &Path) -> io::Result<&mut Self> {
        let hash = blake3::Hasher::new().update_reader(File::open(path)?)?.finalize();
        Ok(self.part(hash.as_bytes()))
    }

    /// Returns the key of the parts added so far.
    pub fn finish(&self) -> Key {
        Key(self.0.finalize())
    }
}
