//! One entry: its data, and a record of their size.
//!
//! Nothing is synced to disk, so a power cut can leave files short, and a cleaner of old files can
//! take some away. An entry is believed only while its files add up to its record.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::store::on_disk;

const RECORD: &str = "size";

pub fn data(entry: &Path) -> PathBuf {
    entry.join("data")
}

/// Makes the data folder of a draft.
pub fn begin(draft: &Path) -> io::Result<PathBuf> {
    let data = data(draft);
    fs::create_dir(&data)?;
    // Programs under another user id read it through a bind mount.
    fs::set_permissions(&data, Permissions::from_mode(0o755))?;
    Ok(data)
}

/// Writes the record of a filled draft, and returns the bytes that it takes.
pub fn seal(draft: &Path) -> io::Result<u64> {
    let (size, record) = measure(draft)?;
    fs::write(draft.join(RECORD), record)?;
    touch(draft);
    Ok(size)
}

/// Whether the entry is there and whole. If so, it counts as used now.
pub fn reuse(entry: &Path) -> bool {
    let is_whole = fs::read_to_string(entry.join(RECORD))
        .is_ok_and(|recorded| measure(entry).is_ok_and(|(_, found)| found == recorded));
    if is_whole {
        touch(entry);
    }
    is_whole
}

/// When the entry was last used, and the bytes that it takes.
pub fn describe(entry: &Path) -> (SystemTime, u64) {
    let recorded = || {
        let file = File::open(entry.join(RECORD)).ok()?;
        let size = io::read_to_string(&file).ok()?.split_once(' ')?.0.parse().ok()?;
        Some((file.metadata().ok()?.modified().ok()?, size))
    };
    recorded().unwrap_or_else(|| {
        (SystemTime::UNIX_EPOCH, measure(entry).map_or(on_disk(0), |(size, _)| size))
    })
}

pub fn remove(entry: &Path) -> io::Result<()> {
    match fs::remove_dir_all(entry) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

fn touch(entry: &Path) {
    let _ = File::open(entry.join(RECORD)).and_then(|file| file.set_modified(SystemTime::now()));
}

/// The bytes on disk, and the record: those bytes, the count of names and the files' total length.
fn measure(entry: &Path) -> io::Result<(u64, String)> {
    let own_folder_and_record = 2 * on_disk(0);
    let (mut size, mut names, mut lengths) = (own_folder_and_record, 0_u64, 0_u64);
    for item in WalkDir::new(data(entry)) {
        let item = item?;
        let length = if item.file_type().is_file() { item.metadata()?.len() } else { 0 };
        size = size.saturating_add(on_disk(length));
        names += 1;
        lengths = lengths.saturating_add(length);
    }
    Ok((size, format!("{size} {names} {lengths}\n")))
}
