//! Counts the store and removes what was used least recently. Only this module scans all of it.

use std::fs;
use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use super::store::{Ledger, Store, keyed, on_disk};
use super::{Cleared, Key, entry, session};

struct Item {
    path: PathBuf,
    used: SystemTime,
    size: u64,
    /// `None` for a note, which is read at once and so is never in use.
    entry: Option<Key>,
}

/// Corrects the running total, and returns it.
pub fn recount(store: &Store, ledger: &Ledger) -> io::Result<u64> {
    let total = total(&inventory(store));
    ledger.set_total(total).map(|()| total)
}

/// Removes things until at most `goal` bytes are left, or all that is left is in use.
pub fn shrink(store: &Store, ledger: &Ledger, goal: u64) -> io::Result<Cleared> {
    let in_use = session::keys_in_use(store, ledger)?;
    let mut items = inventory(store);
    items.sort_by_key(|item| item.used);
    let before = total(&items);
    let mut kept = before;
    for item in items {
        if kept <= goal {
            break;
        }
        let removed = match item.entry {
            Some(key) if in_use.contains(&key) => continue,
            Some(_) => entry::remove(&item.path),
            None => fs::remove_file(&item.path),
        };
        if removed.is_ok() {
            kept = kept.saturating_sub(item.size);
        }
    }
    ledger.set_total(kept)?;
    Ok(Cleared { freed: before - kept, kept })
}

fn total(items: &[Item]) -> u64 {
    items.iter().map(|item| item.size).fold(0, u64::saturating_add)
}

fn inventory(store: &Store) -> Vec<Item> {
    let entries = keyed(&store.entries()).map(|(key, path)| {
        let (used, size) = entry::describe(&path);
        Item { path, used, size, entry: Some(key) }
    });
    let notes = keyed(&store.notes()).filter_map(|(_, path)| {
        let file = path.metadata().ok()?;
        Some(Item { path, used: file.modified().ok()?, size: on_disk(file.len()), entry: None })
    });
    entries.chain(notes).collect()
}
