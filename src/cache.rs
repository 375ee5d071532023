//! A store of folders named by the hash of everything that went into them.
//!
//! An entry is filled under another name and renamed into place, so it is whole or absent.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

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

/// The cache folder.
#[derive(Debug)]
pub struct Cache {
    root: PathBuf,
    /// Removes a cache that serves one command only.
    _temporary: Option<TempDir>,
}

impl Cache {
    pub fn open(root: &Path) -> io::Result<Self> {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(root)?;
        rustix::fs::access(root, rustix::fs::Access::WRITE_OK)?;
        Ok(Self { root: root.canonicalize()?, _temporary: None })
    }

    /// An empty cache that is removed when dropped.
    pub fn temporary() -> io::Result<Self> {
        let folder = TempDir::with_prefix("tribunal-cache-")?;
        let cache = Self::open(&folder.path().join("cache"))?;
        Ok(Self { _temporary: Some(folder), ..cache })
    }

    /// `$TRIBUNAL_CACHE`, else `tribunal` in the XDG cache folder.
    pub fn default_root() -> Option<PathBuf> {
        let variable =
            |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        variable("TRIBUNAL_CACHE").or_else(|| {
            let xdg = variable("XDG_CACHE_HOME").filter(|path| path.is_absolute());
            Some(xdg.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("tribunal"))
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A small value that was kept under `key`.
    pub fn note(&self, key: Key) -> Option<Vec<u8>> {
        fs::read(self.root.join(key.0.to_hex().as_str()).join("note")).ok()
    }

    /// Keeps a small value that can be found again at some cost, so a failure is ignored.
    pub fn keep_note(&self, key: Key, value: &[u8]) {
        let _ = self.entry(key, |folder| fs::write(folder.join("note"), value));
    }

    /// The folder of the entry named `key`, which `fill` makes first if it is absent.
    pub fn entry<E: From<io::Error>>(
        &self,
        key: Key,
        fill: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<PathBuf, E> {
        let path = self.root.join(key.0.to_hex().as_str());
        if !path.is_dir() {
            let draft = TempDir::new_in(&self.root)?;
            fill(draft.path())?;
            fs::rename(draft.path(), &path)
                .or_else(|error| if path.is_dir() { Ok(()) } else { Err(error) })?;
        }
        Ok(path)
    }
}
