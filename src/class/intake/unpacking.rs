//! Unpacks the download and the zips inside it, within one allowance for each student.
//!
//! Sizes and counts are checked from an archive's directory, before any of it is written.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use super::layout::Pile;
use super::listing::{self, Item, State};
use super::{Course, IntakeError};
use crate::archive::{self, Archive, ArchiveError};
use crate::cache::Cache;
use crate::units::ByteSize;

pub const MOST_FILES: usize = 5000;
pub const MOST_DEPTH: usize = 3;
const MOST_BYTES: ByteSize = ByteSize::mib(256);
const MOST_ARCHIVES: usize = 50;
/// Counts what is never unpacked too, such as the inside of `.git`.
const MOST_ENTRIES: usize = 100_000;
const MOST_IN_DOWNLOAD: ByteSize = ByteSize::mib(16 * 1024);

/// What has been unpacked for one student.
#[derive(Clone, Copy, Default)]
pub struct Allowance {
    files: usize,
    bytes: u64,
    archives: usize,
}

impl Allowance {
    pub fn after<'a>(items: impl IntoIterator<Item = &'a Item>) -> Self {
        Self::default().with(items)
    }

    fn with<'a>(mut self, items: impl IntoIterator<Item = &'a Item>) -> Self {
        for (_, size) in items.into_iter().filter_map(|item| item.entry) {
            (self.files, self.bytes) = (self.files + 1, self.bytes.saturating_add(size));
        }
        self
    }

    fn check(self) -> Result<Self, String> {
        let excess = if self.files > MOST_FILES {
            format!("{MOST_FILES} files")
        } else if self.bytes > MOST_BYTES.0 {
            MOST_BYTES.to_string()
        } else if self.archives > MOST_ARCHIVES {
            format!("{MOST_ARCHIVES} archives")
        } else {
            return Ok(self);
        };
        Err(format!("this student's files unpack to more than {excess}; hand in only the sources"))
    }
}

fn items_of(pile: &mut Pile) -> impl Iterator<Item = &mut Item> {
    pile.batches.values_mut().flat_map(|batch| &mut batch.items)
}

/// Writes the files of every student who is within the allowance.
pub fn unpack_download(
    zip: &mut Archive,
    path: &Path,
    piles: &mut [Pile],
    cache: &Cache,
) -> Result<(), IntakeError> {
    let mut total = 0;
    for pile in piles.iter_mut() {
        match Allowance::after(items_of(pile).map(|item| &*item)).check() {
            Ok(used) => total += used.bytes,
            Err(reason) => items_of(pile).filter(|item| item.entry.is_some()).for_each(|item| {
                (item.entry, item.state) = (None, State::Refused(reason.clone()));
            }),
        }
    }
    if total > MOST_IN_DOWNLOAD.0 {
        let cause =
            ArchiveError::Unsupported(format!("it unpacks to more than {MOST_IN_DOWNLOAD}"));
        return Err(IntakeError::Unreadable { path: path.to_owned(), cause });
    }
    write(zip, piles.iter_mut().flat_map(items_of).collect(), cache)?;
    Ok(())
}

/// Gives each item its place on disk, and returns the faults of those that have none.
fn write(
    zip: &mut Archive,
    items: Vec<&mut Item>,
    cache: &Cache,
) -> io::Result<BTreeMap<usize, String>> {
    let wanted: Vec<_> = items.iter().filter_map(|item| Some(item.entry?.0)).collect();
    let (folder, faults) = zip.extract_some(&wanted, cache)?;
    for item in items {
        let Some((index, _)) = item.entry else { continue };
        match faults.get(&index) {
            Some(fault) => item.state = State::Refused(format!("the archive is refused: {fault}")),
            None => item.disk = folder.join(&zip.entries[index].path),
        }
    }
    Ok(faults)
}

/// Puts the contents of each zip in its place, as if it were a folder.
pub fn open_archives(
    items: Vec<Item>,
    allowance: &mut Allowance,
    course: &Course,
) -> io::Result<Vec<Item>> {
    let mut waiting: Vec<_> = items.into_iter().rev().map(|item| (item, 0)).collect();
    let mut done = Vec::new();
    while let Some((mut item, depth)) = waiting.pop() {
        if item.state == State::Readable && listing::is_other_archive(&item.name) {
            let reason =
                "only zip archives are opened; unpack it in its place, or pack it as a zip";
            item.state = State::Unreadable(reason.to_owned());
        } else if item.state == State::Readable && archive::is_zip(&item.name) {
            match open(&item, depth, allowance, course)? {
                Ok(inside) if inside.is_empty() => {
                    item.state = State::Unreadable("the archive is empty".to_owned());
                }
                Ok(inside) => {
                    waiting.extend(inside.into_iter().rev().map(|item| (item, depth + 1)));
                    continue;
                }
                Err(reason) => item.state = State::Unreadable(reason),
            }
        }
        done.push(item);
    }
    Ok(done)
}

/// The outer error is the machine's, and the inner one the archive's.
fn open(
    packed: &Item,
    depth: usize,
    allowance: &mut Allowance,
    course: &Course,
) -> io::Result<Result<Vec<Item>, String>> {
    let mut survey = || {
        if depth >= MOST_DEPTH {
            return Err(format!(
                "zips are nested more than {MOST_DEPTH} deep; pack the sources once"
            ));
        }
        allowance.archives += 1;
        allowance.check()?;
        let zip = Archive::open(&packed.disk, MOST_ENTRIES).map_err(|error| error.to_string())?;
        let items = listing::of_zip(&zip, &course.names);
        for item in &items {
            if let State::Refused(reason) = &item.state {
                return Err(reason.clone());
            }
        }
        *allowance = allowance.with(&items).check()?;
        Ok((zip, items))
    };
    let (mut zip, mut items) = match survey() {
        Ok(found) => found,
        Err(reason) => return Ok(Err(reason)),
    };
    if let Some((_, fault)) = write(&mut zip, items.iter_mut().collect(), course.cache)?.pop_first()
    {
        return Ok(Err(fault));
    }
    for item in &mut items {
        item.shown = packed.shown.join(&item.shown);
        item.name = packed.name.join(course.without_txt(&item.name));
    }
    Ok(Ok(items))
}
