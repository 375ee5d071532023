//! Reads a download (the folder or zip with all that a class handed in), in any layout, and finds
//! who handed in what.
//!
//! The steps are, in order:
//! 1. `listing` lists the files of the folder or zip.
//! 2. `layout` finds the folder that holds the students. `class::systems` reads their names.
//! 3. `grouping` groups the files by student and attempt.
//! 4. `unpacking` writes zipped files to the cache.
//! 5. `matching` decides which of an attempt's files are the submission for each problem.
//!
//! Every file is reported as used or as ignored, with a reason. A fault in one student's files does
//! not affect another student, and work that may be there never counts as missing.

mod context;
mod error;
mod grouping;
mod item;
mod layout;
mod listing;
mod matching;
#[cfg(test)]
mod tests;
mod unpacking;

use std::io;
use std::path::Path;

use rayon::prelude::*;

use super::review::Fact;
use super::systems::{DownloadLayout, RECEIPT_NAME, detect_download, name_on_receipt};
use crate::model::{Attempt, CourseSystem, Download, HandIn};
pub use context::IntakeContext;
pub use error::IntakeError;
use grouping::StudentFiles;
use item::Item;
use unpacking::UnpackedTotals;

/// Reads the download at `path`, which is a folder or an archive.
pub fn read(path: &Path, context: &IntakeContext) -> Result<Download, IntakeError> {
    let mut listing = listing::list_download(path, context.names)?;
    // A folder that holds only an archive is either the downloaded class or a class of one student.
    if let Some(archive) = listing.lone_archive()
        && let Ok(inner) = listing::list_download(archive, context.names)
    {
        let sources_are_students = false;
        if layout::find_class_folder(&inner.items, sources_are_students, context).is_some() {
            listing = inner;
        }
    }

    let class_folder = layout::find_class_folder(&listing.items, listing.zip.is_some(), context)
        .unwrap_or_default();
    let children = layout::children_of(&class_folder, &listing.items);
    let system = match context.layout {
        Some(DownloadLayout::System(system)) => system,
        Some(_) => CourseSystem::Plain,
        None => detect_download(&children, &context.name_context())
            .map_err(IntakeError::UnclearLayout)?,
    };

    let attributions = grouping::attribute(children, system, context);
    if system != CourseSystem::Plain && attributions.values().all(|file| file.is_stray) {
        return Err(IntakeError::OtherLayout(path.to_owned()));
    }
    let (mut students, unowned_files) =
        grouping::group_by_student(listing.items, &class_folder, &attributions, system, context);
    if let Some(zip) = &mut listing.zip {
        unpacking::unpack_download(zip, path, &mut students, context.cache)?;
    }

    let hand_ins = students.into_par_iter().map(|files| read_hand_in(files, context));
    let hand_ins = hand_ins.collect::<io::Result<_>>()?;
    Ok(Download { system, is_from_server: false, hand_ins, unowned_files })
}

/// Matches the files in `folder` as one attempt. Reports show them as if they lay in `shown_folder`.
pub fn read_attempt(
    folder: &Path,
    shown_folder: &Path,
    facts: &[&Fact],
    context: &IntakeContext,
) -> Result<Attempt, IntakeError> {
    let mut items = Vec::new();
    let mut unpacked = UnpackedTotals::default();
    for item in listing::list_download(folder, context.names)?.items {
        let item = Item { shown_path: shown_folder.join(&item.name), ..item };
        unpacking::add_unpacked(item, 0, &mut items, &mut unpacked, facts, context)?;
    }
    Ok(matching::match_attempt(&items, facts, context)?)
}

/// Opens one student's archives, and matches the files of each attempt to the problems.
fn read_hand_in(files: StudentFiles, context: &IntakeContext) -> io::Result<HandIn> {
    let mut unpacked = UnpackedTotals::default().plus(files.items());
    let readable = files.items().filter(|item| item.is_readable());
    let disk_paths = readable.map(|item| item.disk_path.clone()).collect();
    let mut hand_in = HandIn { disk_paths, ..files.hand_in };
    let facts: Vec<_> =
        hand_in.download_keys.iter().flat_map(|key| context.review.about_key(key)).collect();

    // The newest attempt is the likeliest to count, so it is unpacked before the limits are hit.
    let mut uploads = Vec::new();
    for (time, mut upload) in files.uploads.into_iter().rev() {
        let receipt = upload.items.iter().find(|item| item.name == *RECEIPT_NAME);
        if let Some(name) = receipt.and_then(|receipt| name_on_receipt(&receipt.read_text())) {
            hand_in.student.name = name;
        }
        for item in std::mem::take(&mut upload.items) {
            unpacking::add_unpacked(item, 0, &mut upload.items, &mut unpacked, &facts, context)?;
        }
        uploads.insert(0, (time.known(), upload));
    }

    let chosen = facts.iter().find_map(|fact| {
        if let Fact::Attempts(numbers) = fact { Some(&numbers[..]) } else { None }
    });
    let chosen = chosen.unwrap_or_default();
    let mut chosen_items = Vec::new();
    for (number, (time, upload)) in (1..).zip(uploads) {
        let mut items = &upload.items;
        if chosen.contains(&number) {
            add_replacing(&upload.items, &mut chosen_items);
            items = &chosen_items;
        }
        let mut attempt = matching::match_attempt(items, &facts, context)?;
        attempt.time = time;
        attempt.marked_late = upload.is_late == Some(true);
        attempt.marked_on_time = upload.is_late == Some(false);
        attempt.is_chosen = chosen.last() == Some(&number);
        hand_in.attempts.push(attempt);
    }
    Ok(hand_in)
}

/// Adds a later attempt's files to earlier ones. A file takes the place of the one with its path. One that
/// is in no folder also replaces the only one with its name, since it may have come without its archive.
fn add_replacing(later: &[Item], items: &mut Vec<Item>) {
    let earlier_count = items.len();
    for item in later {
        let earlier = || items[..earlier_count].iter().enumerate();
        let namesakes: Vec<_> =
            earlier().filter(|(_, old)| old.name.file_name() == item.name.file_name()).collect();
        let same_path = namesakes.iter().find(|(_, old)| old.name == item.name);
        let has_no_folder = item.name.iter().count() == 1;
        let replaced =
            if has_no_folder && namesakes.len() == 1 { namesakes.first() } else { same_path };
        match replaced {
            Some(&(index, old)) => items[index] = Item { name: old.name.clone(), ..item.clone() },
            None => items.push(item.clone()),
        }
    }
}
