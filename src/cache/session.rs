//! One process's use of the cache: a folder for its drafts, and a list of the entries that it uses.
//!
//! An entry on the list is *pinned*, which means that eviction leaves it alone. The list's file is
//! locked for as long as the process lives, and the kernel unlocks it however the process ends. So
//! one file descriptor protects any number of entries, and a dead process protects none.
//!
//! An *entry* is a cached folder, and a *draft* is something that is not yet in its place in the
//! cache. `store.rs` describes the store, its ledger and its claims.

use std::collections::{HashMap, HashSet};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;
use std::{fs, io};

use super::file_lock::{LockedFile, lock_if_abandoned, open_or_create};
use super::key::Key;
use super::store::{Ledger, Store, create_private_temp_folder, list_by_key};
use crate::locking::lock;

const FOLDER_PREFIX: &str = "session-";
/// The file that lists the pinned keys, in hexadecimal and with nothing between them.
const KEY_LIST_FILE: &str = "keys";
const HEX_KEY_LENGTH: usize = 2 * blake3::OUT_LEN;

/// How long an entry stays pinned. Of two pins, the greater lasts longer.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum PinDuration {
    /// The entry was last asked for at this instant, and a release with a later cutoff unpins it.
    Releasable(Instant),
    /// The entry is pinned until the session ends.
    Permanent,
}

#[derive(Debug)]
pub struct Session {
    /// The folder for this process's drafts and scratch folders.
    pub folder: PathBuf,
    key_list: LockedFile,
    /// The keys that are in `key_list`.
    pins: Mutex<HashMap<Key, PinDuration>>,
}

impl Session {
    /// Starts a session, after removing those of dead processes.
    pub fn start(store: &Store) -> io::Result<Self> {
        store.create_folders()?;
        // Holding the ledger keeps others from removing the new folder before its list is locked.
        let ledger = store.lock_ledger()?;
        remove_abandoned(store, &ledger)?;

        let folder = create_private_temp_folder(&store.sessions, FOLDER_PREFIX)?;
        let key_list = open_or_create(&folder.path().join(KEY_LIST_FILE))?;
        key_list.try_lock()?;
        Ok(Self { folder: folder.keep(), key_list: LockedFile(key_list), pins: Mutex::default() })
    }

    /// Returns whether the session's files still exist. The user may have deleted the cache.
    pub fn is_intact(&self) -> bool {
        self.folder.join(KEY_LIST_FILE).exists()
    }

    /// Protects the entry named `key` from eviction, whether or not it exists yet. A pin that the
    /// entry already has is never shortened.
    pub fn pin(&self, store: &Store, key: Key, pin: PinDuration) -> io::Result<()> {
        let mut pins = lock(&self.pins);
        match pins.get(&key) {
            Some(&existing) if existing >= pin => return Ok(()),
            Some(_) => {}
            None => {
                // This waits for any eviction in progress. That may have read the lists without this
                // key, and could delete the entry after the caller has found it.
                let _no_eviction = store.lock_shared()?;
                let list_end = (pins.len() * HEX_KEY_LENGTH) as u64;
                self.key_list.0.write_all_at(key.to_string().as_bytes(), list_end)?;
            }
        }
        pins.insert(key, pin);
        Ok(())
    }

    /// Unpins the releasable entries that nobody has asked for since `cutoff`.
    pub fn release(&self, store: &Store, cutoff: Instant) -> io::Result<()> {
        let mut pins = lock(&self.pins);
        let mut kept = pins.clone();
        kept.retain(|_, pin| *pin >= PinDuration::Releasable(cutoff));
        let list: String = kept.keys().map(Key::to_string).collect();

        // No eviction may read the list while it is half written.
        let _no_eviction = store.lock_shared()?;
        self.key_list.0.write_all_at(list.as_bytes(), 0)?;
        *pins = kept;
        self.key_list.0.set_len(list.len() as u64)
    }
}

/// Returns the keys that living processes have pinned. The files of dead ones are removed.
pub fn keys_in_use(store: &Store, ledger: &Ledger) -> io::Result<HashSet<Key>> {
    let mut keys = HashSet::new();
    for key_list in remove_abandoned(store, ledger)? {
        keys.extend(fs::read(key_list)?.chunks_exact(HEX_KEY_LENGTH).filter_map(Key::from_hex));
    }
    Ok(keys)
}

/// Removes the claims and sessions of dead processes, and returns the key lists of the living. The
/// ledger is a parameter only as proof that no session is starting meanwhile.
fn remove_abandoned(store: &Store, _ledger: &Ledger) -> io::Result<Vec<PathBuf>> {
    store.create_folders()?;
    for (_, claim) in list_by_key(&store.claims) {
        if let Some(_lock) = lock_if_abandoned(&claim) {
            let _ = fs::remove_file(claim);
        }
    }

    let mut living_key_lists = Vec::new();
    for item in fs::read_dir(&store.sessions)? {
        let item = item?;
        if !item.file_name().to_string_lossy().starts_with(FOLDER_PREFIX) {
            continue;
        }
        let key_list = item.path().join(KEY_LIST_FILE);
        if key_list.exists() && lock_if_abandoned(&key_list).is_none() {
            living_key_lists.push(key_list);
        } else {
            let _ = fs::remove_dir_all(item.path());
        }
    }
    Ok(living_key_lists)
}
