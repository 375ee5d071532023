//! Tests of listing and unpacking, on zip files that are built in memory.

use std::fs;
use std::io::{Cursor, Write};

use tempfile::TempDir;
use unicode_normalization::UnicodeNormalization;
use zip::write::SimpleFileOptions;

use super::{Archive, ArchiveLimits, extract};
use crate::cache::Cache;
use crate::units::ByteSize;

/// Returns a zip of files that each hold the word `content`.
pub(crate) fn pack(names: &[&str]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for name in names {
        zip.start_file(*name, stored).unwrap();
        zip.write_all(b"content").unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn overwrite(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(start) = memchr::memmem::find(&bytes, old) {
        bytes[start..start + old.len()].copy_from_slice(new);
    }
    bytes
}

/// Unpacks a zip and returns the paths of its files, or the error.
fn extracted_names(bytes: &[u8], bounds: ArchiveLimits) -> Result<Vec<String>, String> {
    let home = TempDir::new().unwrap();
    let path = home.path().join("a.zip");
    let cache = home.path().join("cache");
    fs::write(&path, bytes).unwrap();
    let folder = extract(&path, bounds, &Cache::open(&cache).unwrap()).map_err(|error| {
        let mut left = walkdir::WalkDir::new(&cache).into_iter().flatten();
        assert!(left.all(|item| item.file_name() != "data"), "a refusal leaves nothing");
        error.to_string()
    })?;
    let walk = walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter().flatten();
    let files = walk.filter(|entry| entry.file_type().is_file());
    Ok(files.map(|file| file.path().strip_prefix(&folder).unwrap().display().to_string()).collect())
}

#[test]
fn names_from_any_system_come_out_composed_and_without_litter() {
    let decomposed: String = "로봇/1.in".nfd().collect();
    let zip = pack(&[&decomposed, "a\\2.in", "__MACOSX/a/._2.in", "a/.DS_Store"]);
    assert_eq!(extracted_names(&zip, ArchiveLimits::default()).unwrap(), ["a/2.in", "로봇/1.in"]);
}

#[test]
fn names_in_a_legacy_encoding_are_decoded() {
    let korean = encoding_rs::EUC_KR.encode("달팽이문제").0;
    let zip = overwrite(pack(&["XXXXXXXXXX/1.in"]), b"XXXXXXXXXX", &korean);
    assert_eq!(extracted_names(&zip, ArchiveLimits::default()).unwrap(), ["달팽이문제/1.in"]);
}

#[test]
fn entries_that_point_outside_are_refused() {
    for name in ["../1.in", "a/../../1.in", "..\\1.in", "C:\\1.in"] {
        let error = extracted_names(&pack(&[name]), ArchiveLimits::default()).unwrap_err();
        assert!(error.contains("points outside"), "{error}");
    }
}

#[test]
fn the_very_same_name_twice_is_refused_also_beside_names_that_only_come_out_alike() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for others in [["a/x", "b/x"], ["a/x", "a\\x"]] {
        let zip = pack(&[["first.c", "other.c"], others].concat());
        fs::write(&file, &zip).unwrap();
        assert_eq!(Archive::open(file.path(), ArchiveLimits::default()).unwrap().entries.len(), 4);
        fs::write(&file, overwrite(zip, b"other.c", b"first.c")).unwrap();
        let refusal =
            Archive::open(file.path(), ArchiveLimits::default()).err().unwrap().to_string();
        assert!(refusal.contains("two files with one name"), "{refusal}");
    }
}

#[test]
fn archives_past_a_bound_are_refused() {
    let zip = pack(&["a", "b"]);
    let bounds = |entries, size| ArchiveLimits { max_entries: entries, max_size: ByteSize(size) };
    assert_eq!(extracted_names(&zip, bounds(2, 14)).unwrap(), ["a", "b"]);
    assert!(extracted_names(&zip, bounds(1, 14)).unwrap_err().contains("more than 1 entries"));
    assert!(extracted_names(&zip, bounds(2, 13)).unwrap_err().contains("more than 13 B"));
}

#[test]
fn truncated_and_corrupted_archives_are_damaged() {
    let zip = pack(&["a"]);
    for bytes in [zip[..zip.len() / 2].to_vec(), overwrite(zip.clone(), b"content", b"CONTENT")] {
        assert!(extracted_names(&bytes, ArchiveLimits::default()).unwrap_err().contains("damaged"));
    }
}
