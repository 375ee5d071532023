//! [`Cache`], through which a process reads and fills the on-disk cache.
//!
//! An *entry* is a folder and a *note* is a small value. Both are written as drafts in this
//! process's session folder, and renamed into the store under the ledger's lock. Their size is
//! added to the ledger first, so a crash leaves its total too high and never too low.
//! `store.rs` describes the store and its ledger, and `session.rs` sessions and their pins.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Instant, SystemTime};

use tempfile::{NamedTempFile, TempDir};

use super::claim::Claim;
use super::disk_space::{is_disk_full, size_on_disk};
use super::entry;
use super::eviction::{Cleared, recount, shrink};
use super::key::Key;
use super::session::{PinDuration, Session};
use super::store::{Ledger, Store, create_private_folder, create_private_temp_folder};
use super::temporary::{TemporaryRoot, remove_abandoned_roots};
use crate::locking::lock;

/// The size in bytes above which the cache evicts, unless [`Cache::with_cap`] sets another.
pub const DEFAULT_CAP: u64 = 2 << 30;

/// An open cache. The entries that it returns are safe from eviction until it is dropped.
#[derive(Debug)]
pub struct Cache {
    root: PathBuf,
    store: Store,
    cap: u64,
    /// A size that replaces `cap` if it is greater. It is set when an eviction finds too much in
    /// use to reach its target, so that the store is not scanned in vain on every insert.
    raised_cap: AtomicU64,
    /// The session is started on first use, since many commands store nothing.
    session: Mutex<Option<Arc<Session>>>,
    /// The folder of a cache that serves one command. Dropping it removes the cache.
    temporary_root: Option<TemporaryRoot>,
}

impl Cache {
    /// Opens the cache in the folder `root`, which is created if it is missing.
    pub fn open(root: &Path) -> io::Result<Self> {
        create_private_folder(root)?;
        let root = root.canonicalize()?;
        Ok(Self {
            store: Store::open(&root)?,
            root,
            cap: DEFAULT_CAP,
            raised_cap: AtomicU64::new(0),
            session: Mutex::default(),
            temporary_root: None,
        })
    }

    /// Creates an empty cache that is removed when it is dropped.
    pub fn temporary() -> io::Result<Self> {
        let temporary = TemporaryRoot::create()?;
        let mut cache = Self::open(&temporary.folder.path().join("cache"))?;
        cache.temporary_root = Some(temporary);
        Ok(cache)
    }

    /// Sets the size in bytes above which the cache evicts.
    pub fn with_cap(mut self, bytes: u64) -> Self {
        self.cap = bytes;
        self
    }

    /// Returns `$TRIBUNAL_CACHE`, or else the folder `tribunal` in the user's XDG cache folder.
    pub fn default_root() -> Option<PathBuf> {
        if let Some(root) = env::var_os("TRIBUNAL_CACHE")
            && !root.is_empty()
        {
            return Some(root.into());
        }
        let user_cache = match env::var_os("XDG_CACHE_HOME").map(PathBuf::from) {
            Some(folder) if folder.is_absolute() => folder,
            _ => env::home_dir()?.join(".cache"),
        };
        Some(user_cache.join("tribunal"))
    }

    /// Returns the canonical path of the cache's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the size in bytes above which the cache evicts.
    pub fn cap(&self) -> u64 {
        self.cap
    }

    /// Returns the cache's folder or the system's temporary folder, if its disk is full. Judging
    /// writes nowhere else.
    pub fn folder_on_full_disk(&self) -> Option<PathBuf> {
        [self.root.clone(), env::temp_dir()].into_iter().find(|folder| is_disk_full(folder))
    }

    /// Counts the bytes that all entries and notes take.
    pub fn size(&self) -> io::Result<u64> {
        recount(&self.store, &self.store.lock_ledger()?)
    }

    /// Removes everything that no running process is using.
    pub fn clear(&self) -> io::Result<Cleared> {
        remove_abandoned_roots();
        shrink(&self.store, &self.store.lock_ledger()?, 0)
    }

    /// Returns the value of the note named `key`, unless the note is absent or damaged.
    pub fn read_note(&self, key: Key) -> Option<Vec<u8>> {
        let mut file = File::open(self.store.notes.join(key.to_string())).ok()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        // Eviction takes the modification time for the time of the last use.
        let _ = file.set_modified(SystemTime::now());
        let (checksum, value) = bytes.split_first_chunk::<{ blake3::OUT_LEN }>()?;
        (blake3::hash(value) == *checksum).then(|| value.to_vec())
    }

    /// Stores or replaces a note. A failure is ignored, since the value can be computed again.
    pub fn store_note(&self, key: Key, value: &[u8]) {
        let _ = self.write_note(key, value);
    }

    fn write_note(&self, key: Key, value: &[u8]) -> io::Result<()> {
        let bytes = [blake3::hash(value).as_bytes(), value].concat();
        let mut draft = NamedTempFile::new_in(&self.session()?.folder)?;
        draft.write_all(&bytes)?;
        // The file system's own clock is too coarse to order uses that are close together.
        draft.as_file().set_modified(SystemTime::now())?;

        let path = self.store.notes.join(key.to_string());
        let ledger = self.store.lock_ledger()?;
        let old_size = path.metadata().map_or(0, |old| size_on_disk(old.len()));
        self.reserve(&ledger, size_on_disk(bytes.len() as u64).saturating_sub(old_size))?;
        draft.persist(path)?;
        Ok(())
    }

    /// Returns the folder of the entry named `key`. If the entry is absent or damaged, `fill` first
    /// writes its files into an empty folder. Nothing is cached if `fill` fails.
    pub fn entry<E: From<io::Error>>(
        &self,
        key: Key,
        fill: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<PathBuf, E> {
        self.pinned_entry(key, PinDuration::Permanent, fill)
    }

    /// Does what [`Self::entry`] does, but [`Self::release`] can end this entry's protection early.
    pub fn releasable_entry<E: From<io::Error>>(
        &self,
        key: Key,
        fill: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<PathBuf, E> {
        self.pinned_entry(key, PinDuration::Releasable(Instant::now()), fill)
    }

    fn pinned_entry<E: From<io::Error>>(
        &self,
        key: Key,
        pin: PinDuration,
        fill: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<PathBuf, E> {
        self.session()?.pin(&self.store, key, pin)?;
        let path = self.store.entries.join(key.to_string());
        let data_folder = entry::data_folder(&path);
        if entry::try_reuse(&path) {
            return Ok(data_folder);
        }

        // Whoever holds the claim may be filling this very entry.
        let _claim = Claim::wait_for(self.store.claims.join(key.to_string()));
        if entry::try_reuse(&path) {
            return Ok(data_folder);
        }

        let draft = self.scratch()?;
        fill(&entry::create_data_folder(draft.path())?)?;
        let size = entry::write_record(draft.path())?;

        let ledger = self.store.lock_ledger()?;
        // Someone who gave up waiting for the claim may have finished first.
        if !entry::try_reuse(&path) {
            self.reserve(&ledger, size)?;
            entry::remove(&path)?;
            fs::rename(&draft, &path)?;
        }
        Ok(data_folder)
    }

    /// Allows the eviction of every [`Self::releasable_entry`] that was last asked for before
    /// `cutoff`. A server or a worker calls this, since it would otherwise protect ever more
    /// entries.
    pub fn release(&self, cutoff: Instant) {
        if self.session().and_then(|session| session.release(&self.store, cutoff)).is_ok() {
            self.raised_cap.store(0, Relaxed);
        }
    }

    /// Creates a private folder that does not count towards the cap. If this process dies, another
    /// removes the folder.
    pub fn scratch(&self) -> io::Result<TempDir> {
        create_private_temp_folder(&self.session()?.folder, ".tmp")
    }

    /// Adds `bytes` that are about to arrive to the ledger, and first evicts if they would not fit.
    fn reserve(&self, ledger: &Ledger, bytes: u64) -> io::Result<()> {
        let mut total = match ledger.total() {
            Some(total) => total,
            None => recount(&self.store, ledger)?,
        };
        let cap = self.cap.max(self.raised_cap.load(Relaxed));
        if total.saturating_add(bytes) > cap {
            let target_size = self.size_after_eviction().saturating_sub(bytes);
            total = shrink(&self.store, ledger, target_size)?.kept;
            let raised_cap = if total > target_size { total + total / 4 } else { 0 };
            self.raised_cap.store(raised_cap, Relaxed);
        }
        ledger.set_total(total.saturating_add(bytes))
    }

    /// Returns the size that an eviction aims for. It is a tenth below the cap, so that a full
    /// cache is not scanned on every insert.
    fn size_after_eviction(&self) -> u64 {
        self.cap - self.cap / 10
    }

    /// Returns this process's session, which is started if there is none or its files are gone.
    fn session(&self) -> io::Result<Arc<Session>> {
        let mut current = lock(&self.session);
        if let Some(session) = &*current
            && session.is_intact()
        {
            return Ok(session.clone());
        }
        let session = Arc::new(Session::start(&self.store)?);
        *current = Some(session.clone());
        Ok(session)
    }
}

/// Ends the session, and evicts whatever only its pins had kept above the cap.
impl Drop for Cache {
    fn drop(&mut self) {
        let Some(session) = lock(&self.session).take() else { return };
        let Ok(ledger) = self.store.lock_ledger() else { return };
        let _ = fs::remove_dir_all(&session.folder);
        if ledger.total().is_some_and(|total| total > self.cap) {
            let _ = shrink(&self.store, &ledger, self.size_after_eviction());
        }
    }
}
