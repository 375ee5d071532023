//! Groups the files of a download by student and attempt, once `layout` has found the folder that
//! holds the students.
//!
//! Every item (a file of the download; see `item`) goes to exactly one student, or is reported as
//! unowned. An item that goes to a student gets back the name that the student gave it.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use jiff::civil::DateTime;

use super::context::IntakeContext;
use super::file_names::{has_extension, is_archive, stem};
use super::item::{Item, ItemState};
use super::layout::Child;
use super::systems::{self, Attribution};
use crate::model::{CourseSystem, FileUse, HandIn};
use crate::text::{fold_name, natural_cmp};

const DOCUMENT_EXTENSIONS: [&str; 7] = ["pdf", "doc", "docx", "hwp", "ipynb", "rtf", "txt"];
/// The stems of documents that a teacher keeps beside the students' files.
const TEACHER_DOCUMENTS: [&str; 3] = ["readme", "roster", "notes"];
const MIN_LOGIN_LENGTH: usize = 3;

/// Whose each file or folder directly in the class folder is, by its name. The class folder is the
/// one that holds the students.
type Attributions = BTreeMap<String, Attribution>;

/// All of one student's files.
pub struct StudentFiles {
    /// The student's identity. Its list of attempts is still empty.
    pub hand_in: HandIn,
    /// The files of each attempt, by the time at which it was handed in.
    pub uploads: BTreeMap<Option<DateTime>, Upload>,
}

/// The files of one attempt, before they are matched to problems.
#[derive(Default)]
pub struct Upload {
    pub is_late: bool,
    pub items: Vec<Item>,
}

impl StudentFiles {
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.uploads.values().flat_map(|upload| &upload.items)
    }

    pub fn items_mut(&mut self) -> impl Iterator<Item = &mut Item> {
        self.uploads.values_mut().flat_map(|upload| &mut upload.items)
    }
}

/// Finds the student of each child of the class folder. A child that names no student is left out.
pub fn attribute(
    children: Vec<Child>,
    system: CourseSystem,
    context: &IntakeContext,
) -> Attributions {
    // Where students hand in one file each, a student may have handed in a document by mistake.
    let folder_count = children.iter().filter(|child| child.is_folder).count();
    let documents_are_work = folder_count * 4 < children.len()
        && children.iter().any(|child| is_archive(&child.name) || context.is_source(&child.name));

    let mut attributions = Attributions::new();
    for child in children {
        let attribution = match system {
            CourseSystem::Plain => attribute_plain(&child, documents_are_work, context),
            _ => Attribution::parse(system, &child.name),
        };
        if let Some(attribution) = attribution {
            attributions.insert(child.name, attribution);
        }
    }

    // Each of these corrections needs the names of the whole class.
    let all = attributions.values_mut().collect();
    match system {
        CourseSystem::Blackboard => systems::strip_assignment_title(all),
        CourseSystem::Canvas => strip_upload_numbers(all, context),
        CourseSystem::Plain => unify_letter_case(all),
        CourseSystem::Moodle => {}
    }
    attributions
}

/// Finds the student of a child that no course system named. A folder is named after its student,
/// and a file after its student and perhaps a problem.
fn attribute_plain(
    child: &Child,
    documents_are_work: bool,
    context: &IntakeContext,
) -> Option<Attribution> {
    let mut attribution = Attribution::default();
    if child.is_folder {
        attribution.student_id = child.name.clone();
    } else {
        let file = context.without_txt(child.name.as_ref());
        let stem = stem(&file);
        let is_students_document = documents_are_work
            && has_extension(&file, &DOCUMENT_EXTENSIONS)
            && !TEACHER_DOCUMENTS.contains(&&*fold_name(&stem));
        let is_work = is_archive(&child.name) || context.is_source(&file) || is_students_document;
        if !is_work || context.names.is_exact(&stem) {
            return None;
        }
        let stem = stem.strip_suffix(".tar").unwrap_or(&stem);
        attribution.student_id = context.names.without_problem(stem).to_owned();
        attribution.file_name = child.name.clone();
    }
    attribution.student_name = attribution.student_id.clone();
    Some(attribution)
}

/// Gives `Sam_sum.c` and `sam_max.c` to one student, spelled as in the first file. A folder, or a
/// file that names no problem, is all of a student's work, so it is never merged with another.
fn unify_letter_case(attributions: Vec<&mut Attribution>) {
    let mut spellings = HashMap::new();
    for Attribution { student_id, student_name, file_name, .. } in attributions {
        if !file_name.is_empty() && stem(&file_name) != *student_id {
            let first = spellings.entry(student_id.to_lowercase()).or_insert(student_id.clone());
            student_id.clone_from(first);
            student_name.clone_from(first);
        }
    }
}

/// Removes the numbers that Canvas adds to repeated uploads. A number stays if it is part of a
/// problem's name, or if two of the student's files would have the same name without it.
fn strip_upload_numbers(attributions: Vec<&mut Attribution>, context: &IntakeContext) {
    let mut by_original_name: HashMap<_, Vec<_>> = HashMap::new();
    for attribution in attributions {
        let name = &attribution.file_name;
        let original = match systems::without_upload_number(name) {
            Some(original) if !context.names.ends_with_problem(&stem(name)) => original,
            _ => name.clone(),
        };
        let key = (attribution.student_id.clone(), original);
        by_original_name.entry(key).or_default().push(attribution);
    }

    for ((_, original), mut attributions) in by_original_name {
        if let [only] = &mut attributions[..] {
            only.file_name = original;
        }
    }
}

/// Returns the students with their files, in natural order, and the files that belong to nobody.
pub fn group_by_student(
    items: Vec<Item>,
    class_folder: &Path,
    attributions: &Attributions,
    system: CourseSystem,
    context: &IntakeContext,
) -> (Vec<StudentFiles>, Vec<FileUse>) {
    let mut by_id = HashMap::new();
    let mut unowned_files = Vec::new();
    for mut item in items {
        let child = Child::containing(&item, class_folder);
        let Some(attribution) = child.and_then(|child| attributions.get(&child.name)) else {
            unowned_files.push(item.report_unused("its name and place tell no student"));
            continue;
        };
        rename_for_student(&mut item, class_folder, attribution, context);

        let files = by_id.entry(&attribution.student_id).or_insert_with(|| StudentFiles {
            hand_in: HandIn { student: attribution.student(system), ..HandIn::default() },
            uploads: BTreeMap::new(),
        });
        if files.hand_in.feedback_name.is_none() {
            files.hand_in.feedback_name = attribution.feedback_name.clone();
        }
        let upload = files.uploads.entry(attribution.time).or_default();
        upload.is_late |= attribution.is_late;
        upload.items.push(item);
    }

    let mut students: Vec<_> = by_id.into_values().collect();
    students.sort_by(|a, b| natural_cmp(&a.hand_in.student.key, &b.hand_in.student.key));
    if system == CourseSystem::Plain {
        add_logins(&mut students);
    }
    (students, unowned_files)
}

/// Replaces the item's path in the download with the name that its student gave it, and marks it
/// unreadable if it is a link to anything but the student's own file.
fn rename_for_student(
    item: &mut Item,
    class_folder: &Path,
    attribution: &Attribution,
    context: &IntakeContext,
) {
    let below_child: PathBuf = item.name.iter().skip(class_folder.iter().count() + 1).collect();
    let depth = below_child.iter().count();
    item.is_loose = depth == 0;

    if item.is_link
        && item.is_readable()
        && (item.is_loose || link_stays_inside(&item.disk_path, depth) != Some(true))
    {
        let reason = "it is a link that leads nowhere or leaves the student's folder";
        item.state = ItemState::Unreadable(reason.to_owned());
    }

    let mut name: PathBuf = Path::new(&attribution.file_name).iter().chain(&below_child).collect();
    if name.as_os_str().is_empty() {
        name.extend(item.name.file_name());
    }
    item.name = context.without_txt(&name);
}

/// Returns whether a link leads to a file in the folder `depth` levels above it, or `None` if it
/// cannot be followed.
fn link_stays_inside(link: &Path, depth: usize) -> Option<bool> {
    let student_folder = link.ancestors().nth(depth)?.canonicalize().ok()?;
    let target = link.canonicalize().ok()?;
    Some(target.starts_with(student_folder) && target.is_file())
}

/// Adds possible logins to the ids of students whose folders are named `ASSIGNMENT-LOGIN`, as
/// GitHub Classroom names them. Both halves may hold hyphens, so whatever follows a prefix that
/// most of the class shares may be the login.
fn add_logins(students: &mut [StudentFiles]) {
    let mut prefix_counts: HashMap<String, usize> = HashMap::new();
    for files in &*students {
        for (prefix, _) in splits_after_separators(&files.hand_in.student.key) {
            *prefix_counts.entry(prefix.to_owned()).or_default() += 1;
        }
    }

    let class_size = students.len();
    for files in students {
        // A lone student shares every prefix with the class, so only a checkout is trusted.
        if class_size == 1 && !files.items().any(|item| item.name.ends_with(".git")) {
            continue;
        }
        let student = &mut files.hand_in.student;
        for (prefix, login) in splits_after_separators(&student.key) {
            if login.len() >= MIN_LOGIN_LENGTH && prefix_counts[prefix] * 2 > class_size {
                student.ids.push(login.to_owned());
            }
        }
    }
}

/// Yields each way to split `key` in two just after a `-` or `_`.
fn splits_after_separators(key: &str) -> impl Iterator<Item = (&str, &str)> {
    key.match_indices(['-', '_']).map(|(index, _)| key.split_at(index + 1))
}
