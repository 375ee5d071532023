//! Unpacks a zipped download, and the archives and notebooks that students handed in, into the cache.
//!
//! Each student has one set of limits for all of their files together. Sizes and counts are
//! checked from an archive's directory, before any of it is written. An archive that is damaged or
//! over the limits affects only its own student.
//!
//! Each `Item` is one file of the download (see `item`).

use std::path::Path;
use std::{fs, io};

use super::context::IntakeContext;
use super::error::IntakeError;
use super::grouping::StudentFiles;
use super::item::{IN_TARGET, Item, ItemState};
use super::listing::{DOWNLOAD_LIMITS, list_zip};
use crate::archive::{Archive, ArchiveError, ArchiveLimits, is_archive};
use crate::cache::{Cache, Key};
use crate::class::file_names::is_any_archive;
use crate::class::review::Fact;
use crate::language::documents::{is_notebook, notebook_script, notebook_script_name};
use crate::units::ByteSize;

pub const MAX_FILES_PER_STUDENT: usize = 5000;
const MAX_SIZE_PER_STUDENT: ByteSize = ByteSize::mib(256);
const MAX_ARCHIVES_PER_STUDENT: usize = 50;
/// The most levels of zips inside zips that are opened for a student.
pub const MAX_NESTING: usize = 3;
/// The most entries in a student's zip, including those that are never unpacked, as in `.git`.
const MAX_ARCHIVE_ENTRIES: usize = 100_000;
const MAX_DOWNLOAD_SIZE: ByteSize = DOWNLOAD_LIMITS.max_size;

/// How much has been unpacked for one student.
#[derive(Clone, Copy, Default)]
pub struct UnpackedTotals {
    files: usize,
    bytes: u64,
    archives: usize,
}

impl UnpackedTotals {
    /// Returns the totals with `items` added. Only the items that come from a zip count.
    pub fn plus<'a>(mut self, items: impl IntoIterator<Item = &'a Item>) -> Self {
        for entry in items.into_iter().filter_map(|item| item.zip_entry) {
            self.files += 1;
            self.bytes = self.bytes.saturating_add(entry.size);
        }
        self
    }

    /// Returns the totals if they are within the limits, or else a message for the student.
    fn within_limits(self) -> Result<Self, String> {
        let limit = if self.files > MAX_FILES_PER_STUDENT {
            format!("{MAX_FILES_PER_STUDENT} files")
        } else if self.bytes > MAX_SIZE_PER_STUDENT.0 {
            MAX_SIZE_PER_STUDENT.to_string()
        } else if self.archives > MAX_ARCHIVES_PER_STUDENT {
            format!("{MAX_ARCHIVES_PER_STUDENT} archives")
        } else {
            return Ok(self);
        };
        Err(format!("this student's files unpack to more than {limit}; hand in only the sources"))
    }
}

/// Unpacks from the download, which is `zip` at `path`, the files of every student who is within
/// the limits. The files of the other students are marked as refused.
pub fn unpack_download(
    zip: &mut Archive,
    path: &Path,
    students: &mut [StudentFiles],
    cache: &Cache,
) -> Result<(), IntakeError> {
    let mut total_bytes = 0;
    for student in students.iter_mut() {
        match UnpackedTotals::default().plus(student.items()).within_limits() {
            Ok(totals) => total_bytes += totals.bytes,
            Err(reason) => {
                for item in student.items_mut().filter(|item| item.zip_entry.is_some()) {
                    item.zip_entry = None;
                    item.state = ItemState::Refused(reason.clone());
                }
            }
        }
    }
    if total_bytes > MAX_DOWNLOAD_SIZE.0 {
        let cause =
            ArchiveError::Unsupported(format!("it unpacks to more than {MAX_DOWNLOAD_SIZE}"));
        return Err(IntakeError::Unreadable { path: path.to_owned(), cause });
    }

    extract(zip, students.iter_mut().flat_map(StudentFiles::items_mut).collect(), cache)?;
    Ok(())
}

/// Writes the items to the cache and sets their paths on disk. An item that cannot be unpacked is
/// marked as refused, and the cause for the first such entry of the zip is returned.
fn extract(zip: &mut Archive, items: Vec<&mut Item>, cache: &Cache) -> io::Result<Option<String>> {
    let indices: Vec<_> = items.iter().filter_map(|item| Some(item.zip_entry?.index)).collect();
    let (folder, failures) = zip.extract_entries(&indices, cache)?;
    for item in items {
        let Some(entry) = item.zip_entry else { continue };
        match failures.get(&entry.index) {
            Some(cause) => item.state = ItemState::refused(cause),
            None => item.disk_path = folder.join(&zip.entries[entry.index].path),
        }
    }
    Ok(failures.into_values().next())
}

/// Adds one of an attempt's items to `output`, or its contents if it is a zip, as if that were a
/// folder. `nesting` is the number of the student's zips around the item. An archive that cannot be
/// opened is added itself, marked as unreadable. Only a failure of the cache is an error.
pub fn add_unpacked(
    mut item: Item,
    nesting: usize,
    output: &mut Vec<Item>,
    totals: &mut UnpackedTotals,
    facts: &[&Fact],
    context: &IntakeContext,
) -> io::Result<()> {
    correct_name(&mut item, facts);
    if item.is_readable() && is_notebook(&item.name) {
        replace_by_script(&mut item, context.cache)?;
    }
    if !item.is_readable() || !is_any_archive(&item.name) {
        output.push(item);
        return Ok(());
    }

    let (mut zip, mut contents) = match list_within_limits(&item, nesting, totals, context) {
        Ok(listed) => listed,
        Err(reason) => {
            output.push(Item { state: ItemState::Unreadable(reason), ..item });
            return Ok(());
        }
    };
    if let Some(reason) = extract(&mut zip, contents.iter_mut().collect(), context.cache)? {
        output.push(Item { state: ItemState::Unreadable(reason), ..item });
        return Ok(());
    }
    for mut inner in contents {
        inner.shown_path = item.shown_path.join(inner.shown_path);
        inner.name = item.name.join(context.without_txt(&inner.name));
        add_unpacked(inner, nesting + 1, output, totals, facts, context)?;
    }
    Ok(())
}

/// Gives an item the name that the teacher has stated, and takes it out of `target` if it is chosen.
fn correct_name(item: &mut Item, facts: &[&Fact]) {
    for fact in facts {
        match fact {
            Fact::Rename { path, name } if item.is_called(path) => item.name.set_file_name(name),
            Fact::Program { path: Some(path), .. }
                if item.state == IN_TARGET && item.is_called(path) =>
            {
                item.name = item.name.iter().filter(|&part| part != "target").collect();
                item.state = ItemState::Readable;
            }
            _ => {}
        }
    }
}

fn replace_by_script(notebook: &mut Item, cache: &Cache) -> io::Result<()> {
    // Pictures can make a notebook far larger than any source.
    let contents = if notebook.size() <= MAX_SIZE_PER_STUDENT.0 {
        fs::read(&notebook.disk_path).ok()
    } else {
        None
    };
    match notebook_script(&contents.unwrap_or_default()) {
        Ok(script) => {
            let key = Key::of("a notebook's script").part(&script).finish();
            notebook.disk_path = cache
                .entry(key, |folder| fs::write(folder.join("script"), &script))?
                .join("script");
            notebook.name = notebook_script_name(&notebook.name);
        }
        Err(reason) => notebook.state = ItemState::Unreadable(reason),
    }
    Ok(())
}

/// Opens and lists an archive, and adds it to the totals. The error is a message for the student.
fn list_within_limits(
    archive: &Item,
    nesting: usize,
    totals: &mut UnpackedTotals,
    context: &IntakeContext,
) -> Result<(Archive, Vec<Item>), String> {
    if !is_archive(&archive.name) {
        let reason =
            "only zip, tar and 7z archives are opened; unpack it in its place, or pack it as a zip";
        return Err(reason.to_owned());
    }
    if nesting >= MAX_NESTING {
        return Err(format!(
            "archives are nested more than {MAX_NESTING} deep; pack the sources once"
        ));
    }
    totals.archives += 1;
    totals.within_limits()?;

    let limits = ArchiveLimits { max_entries: MAX_ARCHIVE_ENTRIES, max_size: MAX_SIZE_PER_STUDENT };
    let zip = Archive::open(&archive.disk_path, limits).map_err(|error| error.to_string())?;
    let contents = list_zip(&zip, context.names);
    if contents.is_empty() {
        return Err("the archive is empty".to_owned());
    }
    for item in &contents {
        if let ItemState::Refused(reason) = &item.state {
            return Err(reason.clone());
        }
    }
    *totals = totals.plus(&contents).within_limits()?;
    Ok((zip, contents))
}
