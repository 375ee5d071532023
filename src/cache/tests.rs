//! Tests of the cache. Each `Cache` here stands for one process, since its locks are its own.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use tempfile::TempDir;

use super::eviction::Cleared;
use super::store::Store;
use super::{Cache, Key};

const KIB: u64 = 1024;

fn key(number: u32) -> Key {
    Key::of("test").part(number.to_le_bytes()).finish()
}

/// Asks for an entry of 100 KiB, and tells whether it had to be filled.
fn had_to_fill(cache: &Cache, number: u32) -> bool {
    let mut filled = false;
    let fill = |folder: &Path| {
        filled = true;
        fs::write(folder.join("file"), [7; 100 << 10])
    };
    let folder = cache.entry(key(number), fill).unwrap();
    assert_eq!(folder.join("file").metadata().unwrap().len(), 100 * KIB);
    filled
}

#[test]
fn the_least_recently_used_entry_goes_first() {
    let home = TempDir::new().unwrap();
    let ask = |number| had_to_fill(&Cache::open(home.path()).unwrap().with_cap(400 * KIB), number);
    assert_eq!([1, 2, 3, 1, 4].map(ask), [true, true, true, false, true]);
    assert_eq!([1, 3, 4, 2].map(ask), [false, false, false, true]);
}

#[test]
fn entries_in_use_outlive_eviction_and_clearing_until_their_user_ends() {
    let home = TempDir::new().unwrap();
    let open = || Cache::open(home.path()).unwrap().with_cap(1);
    let user = open();
    assert!(had_to_fill(&user, 1) && had_to_fill(&user, 2) && had_to_fill(&open(), 3));
    assert_eq!(open().clear().unwrap(), Cleared { freed: 0, kept: 224 * KIB });
    assert!(!had_to_fill(&user, 1) && !had_to_fill(&user, 2));
    drop(user);
    assert_eq!(open().size().unwrap(), 0);
}

#[test]
fn an_entry_that_many_want_at_once_is_filled_once() {
    let home = TempDir::new().unwrap();
    let count = AtomicU64::new(0);
    let caches = [(); 2].map(|()| Cache::open(home.path()).unwrap());
    let fill = |_: &Path| {
        count.fetch_add(1, Relaxed);
        std::thread::sleep(std::time::Duration::from_millis(50));
        io::Result::Ok(())
    };
    std::thread::scope(|scope| {
        for cache in caches.iter().cycle().take(6) {
            scope.spawn(move || cache.entry(key(1), fill).unwrap());
        }
    });
    assert_eq!(count.into_inner(), 1);
}

#[test]
fn a_failed_fill_leaves_nothing() {
    let cache = Cache::temporary().unwrap();
    let fill = |folder: &Path| fs::write(folder.join("half"), "x").and(Err(io::Error::other("no")));
    assert!(cache.entry(key(1), fill).is_err());
    assert!(
        !walkdir::WalkDir::new(cache.root()).into_iter().flatten().any(|f| f.file_name() == "half")
    );
    assert!(had_to_fill(&cache, 1));
}

#[test]
fn old_notes_are_evicted_at_the_cap() {
    let cache = Cache::temporary().unwrap().with_cap(40 * KIB);
    for number in 0..50 {
        cache.store_note(key(number), b"old");
        assert!(cache.size().unwrap() <= 40 * KIB);
    }
    assert_eq!(cache.read_note(key(0)), None);
}

#[test]
fn a_note_can_be_replaced() {
    let cache = Cache::temporary().unwrap();
    cache.store_note(key(1), b"old");
    cache.store_note(key(1), b"newer");
    assert_eq!(cache.read_note(key(1)).unwrap(), b"newer");
}

#[test]
fn a_note_that_was_cut_short_is_absent() {
    let cache = Cache::temporary().unwrap();
    cache.store_note(key(1), b"value");
    let path = Store::open(cache.root()).unwrap().notes.join(key(1).to_string());
    File::options().write(true).open(path).unwrap().set_len(35).unwrap();
    assert_eq!(cache.read_note(key(1)), None);
}

#[test]
fn a_cache_deleted_by_hand_is_made_again() {
    let cache = Cache::temporary().unwrap();
    assert!(had_to_fill(&cache, 1));
    fs::remove_dir_all(cache.root()).unwrap();
    assert!(had_to_fill(&cache, 1) && !had_to_fill(&cache, 1));
}

#[test]
fn only_an_entrys_data_is_open_to_other_users() {
    let cache = Cache::temporary().unwrap();
    let data = cache.entry(key(1), |_| io::Result::Ok(())).unwrap();
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    let modes: Vec<_> = data.ancestors().take(5).map(mode).collect();
    assert_eq!(modes, [0o755, 0o700, 0o700, 0o700, 0o700]);
}

#[test]
fn a_release_frees_passing_entries_and_keeps_lasting_ones() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::open(folder.path()).unwrap();
    let fill = |folder: &Path| fs::write(folder.join("file"), "text");
    let start = Instant::now();
    let passing = cache.releasable_entry(Key::of("passing").finish(), fill).unwrap();
    let lasting = cache.entry(Key::of("lasting").finish(), fill).unwrap();
    cache.release(start);
    cache.clear().unwrap();
    assert!(passing.exists() && lasting.exists());
    cache.release(Instant::now());
    cache.clear().unwrap();
    assert!(!passing.exists() && lasting.exists());
}

#[test]
fn a_lasting_entry_stays_so_when_it_is_also_asked_for_as_a_passing_one() {
    let cache = Cache::temporary().unwrap();
    let fill = |folder: &Path| fs::write(folder.join("file"), "text");
    cache.releasable_entry(key(1), fill).unwrap();
    let folder = cache.entry(key(1), fill).unwrap();
    cache.releasable_entry(key(1), fill).unwrap();
    cache.release(Instant::now());
    cache.clear().unwrap();
    assert!(folder.exists());
}
