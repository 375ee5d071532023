//! Groups the files of a download by student and attempt, once `layout` has found the folder that
//! holds the students.
//!
//! Every item (a file of the download; see `item`) goes to exactly one student, or is reported as
//! unowned. An item that goes to a student gets back the name that the student gave it.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::context::IntakeContext;
use super::item::{Item, ItemState};
use super::layout::child_containing;
use crate::class::file_names::has_extension;
use crate::class::review::Fact;
use crate::class::systems::{
    AttemptTime, Attribution, Child, DownloadLayout, attribute_plain, system_of,
};
use crate::model::{CourseSystem, FileUse, HandIn, StudentGroup};
use crate::text::natural_cmp;

const MIN_LOGIN_LENGTH: usize = 3;

/// Whose each file or folder directly in the class folder is, by its name. The class folder is the
/// one that holds the students.
type Attributions = BTreeMap<String, Attribution>;

/// All of one student's files.
pub struct StudentFiles {
    /// The student's identity. Its list of attempts is still empty.
    pub hand_in: HandIn,
    /// The files of each attempt, by the time at which it was handed in.
    pub uploads: BTreeMap<AttemptTime, Upload>,
}

/// The files of one attempt, before they are matched to problems.
#[derive(Default)]
pub struct Upload {
    /// Whether the attempt was late, if the course system says.
    pub is_late: Option<bool>,
    pub items: Vec<Item>,
}

impl StudentFiles {
    fn of(attribution: &Attribution) -> Self {
        let student = attribution.owner();
        let group =
            attribution.group.clone().map(|name| StudentGroup { name, is_in_course_system: true });
        let hand_in = HandIn {
            download_keys: vec![student.key.clone()],
            student,
            group,
            is_stray: attribution.is_stray,
            ..HandIn::default()
        };
        Self { hand_in, uploads: BTreeMap::new() }
    }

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
    let names = context.name_context();
    // Where students hand in one file each, a student may have handed in a document by mistake.
    let takes_any_document = system == CourseSystem::Plain
        && (context.layout == Some(DownloadLayout::Files)
            || children.iter().all(|child| !child.is_folder))
        && children.iter().any(|child| names.is_work(child));

    let mut attributions = Attributions::new();
    for child in children {
        if context.layout == Some(DownloadLayout::Folders) && !child.holds_files() {
            continue;
        }
        let attribution = system_of(system).parse_name(&child, &names).or_else(|| {
            let attribution = attribute_plain(&child, takes_any_document, &names)?;
            Some(Attribution { is_stray: system != CourseSystem::Plain, ..attribution })
        });
        if let Some(mut attribution) = attribution {
            // The file's name is later joined to a folder of the cache, and must stay inside it.
            if matches!(&*attribution.file_name, "." | "..") {
                attribution.file_name.insert(0, '_');
            }
            attributions.insert(child.name, attribution);
        }
    }
    let named_by_system = attributions.values_mut().filter(|file| !file.is_stray);
    system_of(system).correct_names(named_by_system.collect(), &names);
    attributions
}

/// Returns the students with their files, in natural order, and the files that belong to nobody.
pub fn group_by_student(
    items: Vec<Item>,
    class_folder: &Path,
    attributions: &Attributions,
    system: CourseSystem,
    context: &IntakeContext,
) -> (Vec<StudentFiles>, Vec<FileUse>) {
    let mut by_key = HashMap::new();
    // A student's name can change between two attempts, and their id cannot.
    let mut keys_by_id = HashMap::new();
    let mut unowned_files = Vec::new();
    for mut item in items {
        let child = child_containing(&item, class_folder);
        let Some(attribution) = child.and_then(|child| attributions.get(&child.name)) else {
            unowned_files.push(item.report_unused("its name and place tell no student"));
            continue;
        };
        rename_for_student(&mut item, class_folder, attribution, context);

        let id = (&attribution.owner_id, attribution.is_stray);
        let key = keys_by_id.entry(id).or_insert_with(|| attribution.owner().key);
        let files = by_key.entry(key.clone()).or_insert_with(|| StudentFiles::of(attribution));
        // Feedback as plain text is better than feedback in a zip.
        if attribution.feedback_name.is_some()
            && files.hand_in.feedback_name.as_ref().is_none_or(|name| has_extension(name, &["zip"]))
        {
            files.hand_in.feedback_name.clone_from(&attribution.feedback_name);
        }
        let upload = files.uploads.entry(attribution.attempt.clone()).or_default();
        upload.is_late = upload.is_late.max(attribution.is_late);
        upload.items.push(item);
    }
    join_parts(&mut by_key, context);

    let mut students: Vec<_> = by_key.into_values().collect();
    students.sort_by(|a, b| natural_cmp(&a.hand_in.student.key, &b.hand_in.student.key));
    if system == CourseSystem::Plain {
        add_logins(&mut students);
    }
    (students, unowned_files)
}

/// Moves each hand-in that the teacher has called a part of another into that one's last attempt.
fn join_parts(by_key: &mut HashMap<String, StudentFiles>, context: &IntakeContext) {
    let mut keys: Vec<_> = by_key.keys().cloned().collect();
    keys.sort();
    for key in keys {
        for fact in context.review.about_key(&key) {
            if let Fact::PartOf(whole) = fact
                && *whole != key
                && by_key.contains_key(whole)
                && let Some(part) = by_key.remove(&key)
                && let Some(whole) = by_key.get_mut(whole)
                && let Some(mut last) = whole.uploads.last_entry()
            {
                whole.hand_in.download_keys.extend(part.hand_in.download_keys);
                last.get_mut()
                    .items
                    .extend(part.uploads.into_values().flat_map(|upload| upload.items));
            }
        }
    }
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
