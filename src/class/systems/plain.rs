//! No course system: each student has a folder, a checkout, an archive, or files that are named after
//! them. A sheet is the teacher's own.

use std::collections::{HashMap, HashSet};

use regex::regex;

use super::system::{Attribution, Child, NameContext, System};
use crate::class::file_names::{has_extension, is_any_archive, stem};
use crate::class::sheets::columns::{GradeColumn, parse_number};
use crate::class::sheets::headings::Heading;
use crate::class::sheets::layout::Layout;
use crate::class::sheets::table::Table;
use crate::text::fold_name;

const DOCUMENT_EXTENSIONS: [&str; 6] = ["pdf", "doc", "docx", "hwp", "rtf", "txt"];
/// The stems of documents that a teacher keeps beside the students' files.
const TEACHER_DOCUMENTS: [&str; 3] = ["readme", "roster", "notes"];

pub struct Plain;

/// Finds the student of a child that no course system named. A folder is named after its student, and
/// a file after its student and perhaps a problem. A file that is neither a source nor an archive counts
/// if a sheet lists the student, or if it is a document and `takes_any_document`.
pub fn attribute_plain(
    child: &Child,
    takes_any_document: bool,
    context: &NameContext,
) -> Option<Attribution> {
    let mut attribution = Attribution { owner_id: child.name.clone(), ..Attribution::default() };
    if !child.is_folder {
        let shortened = stem(&child.name);
        let is_source_as_text =
            has_extension(&child.name, &["txt"]) && context.is_source(&shortened);
        let name = if is_source_as_text { &shortened } else { &child.name };
        let stem = stem(name);
        let stem = stem.strip_suffix(".tar").unwrap_or(&stem);
        let student = context.problems.without_problem(stem);

        let is_document = has_extension(name, &DOCUMENT_EXTENSIONS)
            && !TEACHER_DOCUMENTS.contains(&&*fold_name(stem));
        let is_work = is_any_archive(name)
            || context.is_source(name)
            || context.listed.has(student)
            || (is_document && takes_any_document);
        // A file with only a problem's name matters if it may be the work of a listed student.
        let names_nobody = context.problems.is_exact(stem);
        if !is_work || (names_nobody && context.listed.is_empty()) {
            return None;
        }
        if !names_nobody {
            attribution.owner_id = student.to_owned();
        }
        attribution.file_name = child.name.clone();
    }
    attribution.owner_name = attribution.owner_id.clone();
    Some(attribution)
}

impl System for Plain {
    /// `attribute_plain` reads these names, since they may lie in any system's download.
    fn parse_name(&self, _: &Child, _: &NameContext) -> Option<Attribution> {
        None
    }

    /// Gives `Sam_sum.c` and `sam_max.c` to one student, spelt as in the first file, and with several
    /// problems also `sam_mxa.c`. A folder is all of a student's work, so it is never merged.
    fn correct_names(&self, all: Vec<&mut Attribution>, context: &NameContext) {
        // A file may have two extensions, as `sam.tar.gz` and `sam.py.txt` do.
        let names_problem =
            |file: &&mut Attribution| stem(stem(&file.file_name)) != stem(&file.owner_id);
        let files = all.into_iter().filter(|file| !file.file_name.is_empty());
        let (named, others): (Vec<_>, Vec<_>) = files.partition(names_problem);
        let mut spellings = HashMap::new();
        for file in named {
            let first =
                spellings.entry(file.owner_id.to_lowercase()).or_insert(file.owner_id.clone());
            file.owner_id.clone_from(first);
            file.owner_name.clone_from(first);
        }
        if context.problems.graded_count() == 1 {
            return;
        }
        for file in others.into_iter().filter(|file| !context.listed.has(&file.owner_id)) {
            let id = file.owner_id.to_lowercase();
            let mut prefixes = id.rmatch_indices(['_', '-', ' ']).map(|(index, _)| &id[..index]);
            if let Some(student) = prefixes.find_map(|prefix| spellings.get(prefix)) {
                file.owner_id.clone_from(student);
                file.owner_name.clone_from(student);
            }
        }
    }

    fn recognise_sheet(&self, _: &Table, _: &mut Layout) -> bool {
        true
    }

    /// Any column takes grades, unless it has another known meaning. A column of maximum grades with
    /// one number gives the scale.
    fn grade_column(&self, table: &Table, layout: &Layout, index: usize) -> Option<GradeColumn> {
        let heading = layout.headings[index];
        if heading.is_empty()
            || Heading::parse(heading).is_some()
            || layout.id_columns.contains(&index)
        {
            return None;
        }
        let max_points = layout.column_of(Heading::MaxGrade).and_then(|column| {
            let mut values: HashSet<_> =
                layout.body.clone().map(|row| table.text(row, column)).collect();
            values.remove("");
            let [value] = Vec::from_iter(values)[..] else { return None };
            // `1,000` may be one or a thousand.
            if regex!(r"^[0-9]+[.,][0-9]{3}$").is_match(value) { None } else { parse_number(value) }
        });
        Some(GradeColumn::new(index, heading, heading, "", max_points))
    }
}
