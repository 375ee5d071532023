//! Chooses the files of one attempt that the builder gets for one problem.
//!
//! The builder works out what a program needs, as it does for any folder. So it gets all that the
//! program could need, and this file only keeps back the work for other problems.

use super::attempt_file::{AttemptFile, DOCUMENT_EXTENSIONS, Files, files_where};
use super::start::{Start, find_start, stated_start};
use crate::class::file_names::{file_name, has_extension};
use crate::class::intake::context::IntakeContext;
use crate::class::intake::item::ItemState;
use crate::class::systems::RECEIPT_NAME;
use crate::config::EntryKind;
use crate::language::{Language, Outline, keep_data_files, named_files};
use crate::model::MatchedWork;

/// The files for one problem. Each list is in the attempt's order.
pub struct Selection<'a> {
    /// The source where the program starts, unless the problem's settings decide that.
    pub start: Option<&'a AttemptFile<'a>>,
    /// The files that the builder gets.
    pub offered: Files<'a>,
    /// Those that are surely the program's: its folder, and all that its sources name.
    pub named: Files<'a>,
    /// The libraries that nothing names, and that are compiled with the program all the same.
    pub libraries: Files<'a>,
    /// The sources that are named after other problems, or lie outside the problem's folder.
    pub foreign: Files<'a>,
}

/// Chooses the files for the problem at index `problem`, if it has a submission. `stated_path` is
/// the source that the teacher has chosen. The error is the
/// result to report if the submission is ambiguous or unreadable.
pub fn select<'a>(
    problem: usize,
    files: &'a [AttemptFile<'a>],
    stated_path: Option<&str>,
    context: &IntakeContext,
) -> Result<Option<Selection<'a>>, MatchedWork> {
    if let Some(file) = files.iter().find(|file| matches!(file.item.state, ItemState::Refused(_))) {
        return Err(file.unreadable_result());
    }
    let files: Files =
        files.iter().filter(|file| file.item.may_be_work() && file.name != RECEIPT_NAME).collect();
    let start = match stated_path {
        Some(path) => Some(stated_start(path, &files)?),
        None => find_start(problem, &files, context)?,
    };
    let Some(Start { sources, folder }) = start else { return Ok(None) };
    let language = sources[0].language.expect("a program starts in a source");
    let is_own = |file: &AttemptFile| match &folder {
        Some(folder) => folder.iter().any(|own| own.index == file.index),
        None => {
            file.may_belong_to(problem) || sources.iter().any(|source| source.index == file.index)
        }
    };
    let own = files_where(&files, |file| is_own(file) && file.item.is_readable());
    let code = files_where(&files, |file| !file.item.is_folder && language.is_code(file.name));
    let mut named = named_code(&sources, &code, language);
    if let Some(file) = named.iter().find(|file| !file.item.is_readable()) {
        return Err(file.unreadable_result());
    }

    // A problem's own build command may use any file.
    let has_command = !context.problems[problem].spec.build.command.is_empty();
    let mut data = files_where(&own, |file| !language.is_code(file.name));
    if !has_command {
        data.retain(|file| !file.is_source());
        keep_data_files(&mut data, |file| (file.name, file.item.size()));
    }
    let named_data = named_data(&named, &data);
    named.extend(named_data);
    if folder.is_some() {
        named.extend(&own);
    } else if has_command {
        let is_document = |file: &AttemptFile| has_extension(file.name, &DOCUMENT_EXTENSIONS);
        named.extend(own.iter().filter(|file| !is_document(file)));
    }

    // Where sources are compiled together, one can use another without naming it.
    let is_compiled_in = |file: &AttemptFile| {
        file.is_source() && file.item.is_readable() && language.entry_kind() != EntryKind::File
    };
    let is_library = |file: &AttemptFile| {
        is_compiled_in(file) && !Outline::of(file.contents(), language).has_main
    };
    let unnamed = files_where(&code, |file| named.iter().all(|other| other.index != file.index));
    let libraries = files_where(&unnamed, |file| {
        is_own(file) && !file.is_test_or_backup(problem) && is_library(file)
    });
    let usable_code = files_where(&unnamed, |file| {
        let is_usable = || {
            is_library(file) || (is_compiled_in(file) && language.entry_kind() == EntryKind::Class)
        };
        (is_own(file) && file.item.is_readable())
            || (folder.is_none() && !file.is_in_named_folder() && is_usable())
    });

    let mut offered = in_order(named.clone());
    // Two uploads can have one name, which is a doubt only if the program names that file.
    for file in usable_code.into_iter().chain(data) {
        if offered.iter().all(|other| other.name != file.name) {
            offered.push(file);
        }
    }
    Ok(Some(Selection {
        start: if let [start] = sources[..] { Some(start) } else { None },
        foreign: files_where(&offered, |file| file.is_source() && !is_own(file)),
        offered: in_order(offered),
        named: in_order(named),
        libraries,
    }))
}

/// Returns `sources`, and the files among `code` that they name, directly or through others.
fn named_code<'a>(sources: &Files<'a>, code: &Files<'a>, language: &Language) -> Files<'a> {
    if code.len() == 1 {
        return sources.clone();
    }
    let outlines: Vec<_> = code.iter().map(|file| Outline::of(file.contents(), language)).collect();
    let roots: Vec<_> = (0..code.len()).filter(|&index| sources.contains(&code[index])).collect();
    let is_named = named_files(&outlines, &roots);
    code.iter().zip(is_named).filter(|(_, is_named)| *is_named).map(|(&file, _)| file).collect()
}

/// Returns the files among `data` whose names occur in `code`, in any letter case.
fn named_data<'a>(code: &Files<'a>, data: &Files<'a>) -> Files<'a> {
    if data.is_empty() {
        return Vec::new();
    }
    let text: String = code.iter().map(|file| file.contents().text().to_lowercase()).collect();
    files_where(data, |file| {
        file.name.extension().is_some() && text.contains(&file_name(file.name).to_lowercase())
    })
}

pub fn in_order(mut files: Files) -> Files {
    files.sort_by_key(|file| file.index);
    files.dedup();
    files
}
