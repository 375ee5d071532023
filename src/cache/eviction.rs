//! Counts the bytes in the cache, and removes the entries and notes that were used least recently.
//!
//! Only this module scans the whole store. Its functions take the [`Ledger`] as proof that nobody
//! else is changing the store, and they leave the ledger's total exact. An entry that a living
//! process uses is never removed.
//!
//! An *entry* is a cached folder and a *note* is a small cached value. `store.rs` describes the
//! store and its ledger.

use std::path::PathBuf;
use std::{fs, io};

use super::disk_space::size_on_disk;
use super::entry::{self, Usage};
use super::key::Key;
use super::session::keys_in_use;
use super::store::{Ledger, Store, list_by_key};

/// The bytes that an eviction removed, and the bytes that are left.
#[derive(Debug, PartialEq)]
pub struct Cleared {
    pub freed: u64,
    pub kept: u64,
}

/// An entry or a note.
struct Item {
    path: PathBuf,
    usage: Usage,
    /// The key of an entry. A note needs none, since it is read at once and so is never in use.
    entry_key: Option<Key>,
}

/// Counts the bytes in the store, corrects the ledger's total, and returns it.
pub fn recount(store: &Store, ledger: &Ledger) -> io::Result<u64> {
    let total = total_size(&list_items(store));
    ledger.set_total(total)?;
    Ok(total)
}

/// Removes items, oldest first, until at most `target_size` bytes are left or the rest is in use.
pub fn shrink(store: &Store, ledger: &Ledger, target_size: u64) -> io::Result<Cleared> {
    let in_use = keys_in_use(store, ledger)?;
    let mut items = list_items(store);
    items.sort_by_key(|item| item.usage.last_used);

    let size_before = total_size(&items);
    let mut kept = size_before;
    for item in items {
        if kept <= target_size {
            break;
        }
        let removal = match item.entry_key {
            Some(key) if in_use.contains(&key) => continue,
            Some(_) => entry::remove(&item.path),
            None => fs::remove_file(&item.path),
        };
        if removal.is_ok() {
            kept = kept.saturating_sub(item.usage.size);
        }
    }
    ledger.set_total(kept)?;
    Ok(Cleared { freed: size_before - kept, kept })
}

fn total_size(items: &[Item]) -> u64 {
    items.iter().map(|item| item.usage.size).fold(0, u64::saturating_add)
}

fn list_items(store: &Store) -> Vec<Item> {
    let mut items = Vec::new();
    for (key, path) in list_by_key(&store.entries) {
        items.push(Item { usage: entry::usage(&path), path, entry_key: Some(key) });
    }
    for (_, path) in list_by_key(&store.notes) {
        if let Ok(metadata) = path.metadata()
            && let Ok(last_used) = metadata.modified()
        {
            let usage = Usage { last_used, size: size_on_disk(metadata.len()) };
            items.push(Item { path, usage, entry_key: None });
        }
    }
    items
}
