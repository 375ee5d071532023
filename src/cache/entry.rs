//! The folder of one cache entry, which holds a `data` folder and a *record* of its size.
//!
//! Nothing is synced to disk, so a power cut can leave files short, and a cleaner of old files can
//! remove some. An entry is therefore used only while its files add up to its record. The record's
//! modification time is the time at which the entry was last used.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::disk_space::{BLOCK_BYTES, size_on_disk};

const RECORD_FILE: &str = "size";

/// The facts that eviction needs about an entry, or about a note (a small cached value).
pub struct Usage {
    pub last_used: SystemTime,
    /// The bytes that it takes on disk.
    pub size: u64,
}

/// Returns the folder that holds the files of the entry at `entry`.
pub fn data_folder(entry: &Path) -> PathBuf {
    entry.join("data")
}

/// Creates the data folder of a *draft*, which is an entry that is not in its place yet.
pub fn create_data_folder(draft: &Path) -> io::Result<PathBuf> {
    let data = data_folder(draft);
    fs::create_dir(&data)?;
    // Programs under another user id read it through a bind mount.
    fs::set_permissions(&data, Permissions::from_mode(0o755))?;
    Ok(data)
}

/// Writes the record of a draft that has been filled, and returns the bytes that the draft takes.
pub fn write_record(draft: &Path) -> io::Result<u64> {
    let Measurement { size, record } = measure(draft)?;
    fs::write(draft.join(RECORD_FILE), record)?;
    mark_used(draft);
    Ok(size)
}

/// Returns whether the entry exists and is whole. If so, it is marked as used now.
pub fn try_reuse(entry: &Path) -> bool {
    let Ok(recorded) = fs::read_to_string(entry.join(RECORD_FILE)) else { return false };
    let is_whole = measure(entry).is_ok_and(|measured| measured.record == recorded);
    if is_whole {
        mark_used(entry);
    }
    is_whole
}

/// Returns the entry's usage. An entry without a readable record counts as the oldest of all.
pub fn usage(entry: &Path) -> Usage {
    recorded_usage(entry).unwrap_or_else(|| Usage {
        last_used: SystemTime::UNIX_EPOCH,
        size: measure(entry).map_or(BLOCK_BYTES, |measured| measured.size),
    })
}

fn recorded_usage(entry: &Path) -> Option<Usage> {
    let file = File::open(entry.join(RECORD_FILE)).ok()?;
    let record = io::read_to_string(&file).ok()?;
    let (size, _) = record.split_once(' ')?;
    Some(Usage { last_used: file.metadata().ok()?.modified().ok()?, size: size.parse().ok()? })
}

/// Removes the entry, if it exists.
pub fn remove(entry: &Path) -> io::Result<()> {
    match fs::remove_dir_all(entry) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

fn mark_used(entry: &Path) {
    if let Ok(record) = File::open(entry.join(RECORD_FILE)) {
        let _ = record.set_modified(SystemTime::now());
    }
}

/// The result of walking through an entry's files.
struct Measurement {
    /// The bytes that the entry takes on disk.
    size: u64,
    /// The text that the entry's record should have: `size`, the number of its files and folders,
    /// and the total length of its files.
    record: String,
}

fn measure(entry: &Path) -> io::Result<Measurement> {
    // The entry's own folder and its record take a block each.
    let mut size = 2 * BLOCK_BYTES;
    let mut item_count = 0_u64;
    let mut total_length = 0_u64;
    for item in WalkDir::new(data_folder(entry)) {
        let item = item?;
        let length = if item.file_type().is_file() { item.metadata()?.len() } else { 0 };
        size = size.saturating_add(size_on_disk(length));
        item_count += 1;
        total_length = total_length.saturating_add(length);
    }
    Ok(Measurement { size, record: format!("{size} {item_count} {total_length}\n") })
}
