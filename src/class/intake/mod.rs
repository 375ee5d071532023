//! Reads a download (the folder or zip with all that a class handed in), in any layout, and finds
//! who handed in what.
//!
//! The steps are, in order:
//! 1. `listing` lists the files of the folder or zip.
//! 2. `layout` finds the folder that holds the students, and the course system that named them.
//! 3. `grouping` groups the files by student and attempt.
//! 4. `unpacking` writes zipped files to the cache.
//! 5. `matching` decides which of an attempt's files are the submission for each problem.
//!
//! Every file is reported as used or as ignored, with a reason. A fault in one student's files does
//! not affect another student, and work that may be there never counts as missing.

mod context;
mod error;
mod file_names;
mod grouping;
mod item;
mod layout;
mod listing;
mod matching;
mod naming;
mod systems;
#[cfg(test)]
mod tests;
mod unpacking;

use std::io;
use std::path::Path;

use rayon::prelude::*;

use crate::language::Builder;
use crate::model::{Download, HandIn, Problem};
use context::IntakeContext;
pub use error::IntakeError;
pub use file_names::common_prefix;
use grouping::StudentFiles;
use naming::ProblemNames;
use unpacking::UnpackedTotals;

/// Reads the download at `path`, which is a folder or a zip. `broken_ids` names the problems that
/// could not be loaded, so that their files are not taken for another problem's.
pub fn read(
    path: &Path,
    problems: &[Problem],
    broken_ids: &[&str],
    builder: &Builder,
    warnings: &mut Vec<String>,
) -> Result<Download, IntakeError> {
    let context = IntakeContext {
        problems,
        names: ProblemNames::new(problems, broken_ids),
        catalog: &builder.catalog,
        cache: &builder.cache,
    };
    read_download(path, &context, warnings)
}

fn read_download(
    path: &Path,
    context: &IntakeContext,
    warnings: &mut Vec<String>,
) -> Result<Download, IntakeError> {
    let mut listing = listing::list_download(path, &context.names)?;
    // A folder that holds only a zip is either the downloaded class or a class of one student.
    if let Some(zip) = listing.lone_zip()
        && let Ok(inner) = listing::list_download(zip, &context.names)
    {
        let sources_are_students = false;
        if layout::find_class_folder(&inner.items, sources_are_students, context).is_some() {
            listing = inner;
        }
    }

    let sources_are_students = listing.zip.is_some();
    let class_folder = layout::find_class_folder(&listing.items, sources_are_students, context)
        .unwrap_or_default();
    let children = layout::children_of(&class_folder, &listing.items);
    let system = layout::detect_system(&children);
    warnings.extend(layout::canvas_warning(&children, system));

    let attributions = grouping::attribute(children, system, context);
    let (mut students, unowned_files) =
        grouping::group_by_student(listing.items, &class_folder, &attributions, system, context);
    if let Some(zip) = &mut listing.zip {
        unpacking::unpack_download(zip, path, &mut students, context.cache)?;
    }

    let hand_ins = students.into_par_iter().map(|files| read_hand_in(files, context));
    let download =
        Download { system, hand_ins: hand_ins.collect::<io::Result<_>>()?, unowned_files };
    warnings.extend(layout::wrapper_warning(&class_folder, &download));
    Ok(download)
}

/// Opens one student's archives, and matches the files of each attempt to the problems.
fn read_hand_in(files: StudentFiles, context: &IntakeContext) -> io::Result<HandIn> {
    let mut unpacked = UnpackedTotals::default().plus(files.items());
    let mut hand_in = files.hand_in;

    // The newest attempt is the likeliest to count, so it is unpacked before the limits are hit.
    for (time, upload) in files.uploads.into_iter().rev() {
        if let Some(name) = upload.items.iter().find_map(systems::name_on_receipt) {
            hand_in.student.name = name;
        }
        let mut items = Vec::new();
        for item in upload.items {
            unpacking::add_unpacked(item, 0, &mut items, &mut unpacked, context)?;
        }
        let mut attempt = matching::match_attempt(&items, context)?;
        attempt.time = time;
        attempt.marked_late = upload.is_late;
        hand_in.attempts.insert(0, attempt);
    }
    Ok(hand_in)
}
