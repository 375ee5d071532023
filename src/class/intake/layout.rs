//! Finds the class folder, which is the folder of a download that holds the students, and the
//! course system that named its children. The download's files come from `listing`, as `Item`s.
//!
//! Both are inferred from names alone. Where the names could also be read in another way, a
//! warning tells the teacher which reading was chosen.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::context::IntakeContext;
use super::file_names::{is_archive, stem};
use super::item::{EMPTY_FOLDER, Item};
use super::systems::Attribution;
use crate::class::sheets::quoted_list;
use crate::model::{CourseSystem, Download, MatchedWork};
use crate::text::{fold_name, split_words};

/// The most folders that may be nested around the class, each holding only the next. Such a folder
/// is called a wrapper.
const MAX_WRAPPERS: usize = 8;
/// Names that occur inside one student's project.
const PROJECT_PARTS: [&str; 7] = ["src", "main", "lib", "include", "test", "tests", "app"];
/// Names that students give to their own folders, perhaps with a number, and that no student has.
const GENERIC_NAMES: [&str; 24] = [
    "attempt", "backup", "bin", "build", "code", "data", "doc", "docs", "draft", "ex", "exercise",
    "final", "new", "old", "out", "part", "problem", "q", "question", "report", "source", "task",
    "v", "version",
];

/// A file or folder that lies directly in a given folder.
pub struct Child {
    pub name: String,
    pub is_folder: bool,
}

impl Child {
    /// Returns the child of `folder` that is the item or holds it. Returns `None` if the item lies
    /// elsewhere, or is itself an ignored child such as `.git`.
    pub fn containing(item: &Item, folder: &Path) -> Option<Self> {
        let mut parts = item.name.strip_prefix(folder).ok()?.iter();
        let name = parts.next()?.to_string_lossy().into_owned();
        let is_nested = parts.next().is_some();
        let counts = is_nested || item.may_be_work() || item.state == EMPTY_FOLDER;
        counts.then_some(Self { name, is_folder: is_nested || item.is_folder })
    }

    fn holds_files(&self) -> bool {
        self.is_folder || is_archive(&self.name)
    }
}

/// Returns the children of `folder`, sorted by name.
pub fn children_of(folder: &Path, items: &[Item]) -> Vec<Child> {
    let mut by_name = BTreeMap::new();
    for item in items {
        if !item.starts_outside
            && let Some(child) = Child::containing(item, folder)
        {
            by_name.insert(child.name.clone(), child);
        }
    }
    by_name.into_values().collect()
}

/// Returns the course system that named the children, or `Plain` if none did.
pub fn detect_system(children: &[Child]) -> CourseSystem {
    // These two write names so distinctive that a quarter of the children is proof enough.
    for system in [CourseSystem::Moodle, CourseSystem::Blackboard] {
        let parsed = children.iter().filter_map(|child| Attribution::parse(system, &child.name));
        // Counting stops early, once more than enough names have parsed.
        if parsed.take(children.len() / 2 + 1).count() * 4 >= children.len().max(1) {
            return system;
        }
    }
    if looks_like_canvas(children) && canvas_id_conflict(children).is_none() {
        return CourseSystem::Canvas;
    }
    CourseSystem::Plain
}

/// Returns the files whose names have Canvas's form, each with its name parsed as Canvas's.
fn canvas_files(children: &[Child]) -> impl Iterator<Item = (&str, Attribution)> {
    let files = children.iter().filter(|child| !child.is_folder);
    files.filter_map(|file| {
        Some((&*file.name, Attribution::parse(CourseSystem::Canvas, &file.name)?))
    })
}

/// Returns whether at least half of the children are named as Canvas would name them, with the
/// student in lower case. Fewer would not do, since other files have that form by chance.
fn looks_like_canvas(children: &[Child]) -> bool {
    let in_lower_case = canvas_files(children)
        .filter(|(_, file)| !file.student_name.contains(|c: char| c.is_ascii_uppercase()));
    in_lower_case.count() * 2 >= children.len().max(1)
}

/// Returns two files with the same student id and different student names, which Canvas never
/// writes.
fn canvas_id_conflict(children: &[Child]) -> Option<[&str; 2]> {
    let mut seen = HashMap::new();
    for (file, Attribution { student_id, student_name, .. }) in canvas_files(children) {
        let (first_file, first_name) =
            seen.entry(student_id).or_insert((file, student_name.clone()));
        if *first_name != student_name {
            return Some([first_file, file]);
        }
    }
    None
}

/// Returns a warning if `system`, as detected from the children, may be wrong about Canvas.
pub fn canvas_warning(children: &[Child], system: CourseSystem) -> Option<String> {
    match system {
        CourseSystem::Plain if looks_like_canvas(children) => Some(format!(
            "the files are not read as a Canvas download, since {} would be two students with \
             one id; if it is one, rename or remove the file that Canvas did not name",
            quoted_list(canvas_id_conflict(children)?)
        )),
        CourseSystem::Canvas => {
            let names: Vec<_> = canvas_files(children).map(|(_, file)| file.student_name).collect();
            let [first, _, ..] = &names[..] else { return None };
            if first.is_empty() || names.iter().any(|name| name != first) {
                return None;
            }
            Some(format!(
                "the files are read as a Canvas download in which all are by {}; if they are \
                 different students', give each student a folder",
                quoted_list([first])
            ))
        }
        _ => None,
    }
}

/// Returns the folder that holds the students, looking inside any folders that only wrap it.
/// Returns `None` if no folder clearly does. With `sources_are_students`, a single source file
/// counts as a student, as a folder or an archive always does.
pub fn find_class_folder(
    items: &[Item],
    sources_are_students: bool,
    context: &IntakeContext,
) -> Option<PathBuf> {
    let mut folder = PathBuf::new();
    let mut children = children_of(&folder, items);
    let mut named_for_class = None;
    for _ in 0..MAX_WRAPPERS {
        let Some(wrapper) = wrapper_among(&children, context) else { break };
        folder.push(wrapper);
        if is_named_for_class(wrapper) {
            named_for_class = Some(folder.clone());
        }
        children = children_of(&folder, items);
    }

    if lists_students(&children, sources_are_students, context) {
        return Some(folder);
    }
    named_for_class
}

/// Returns the name of the only folder among the children, if no other child could be work and no
/// course system named the children.
fn wrapper_among<'a>(children: &'a [Child], context: &IntakeContext) -> Option<&'a str> {
    let work: Vec<_> = children
        .iter()
        .filter(|child| child.holds_files() || context.is_source(&child.name))
        .collect();
    let [only] = work[..] else { return None };
    (only.is_folder && detect_system(children) == CourseSystem::Plain).then_some(&only.name)
}

/// Returns whether the children are students, as opposed to the contents of one student's folder.
fn lists_students(children: &[Child], sources_are_students: bool, context: &IntakeContext) -> bool {
    // Two children that may be students suffice, unless others look like parts of a project.
    let mut required = 2;
    let mut project_parts = 0;
    let mut students = 0;
    for child in children {
        let name = &child.name;
        let stem = stem(name);
        let may_be_student =
            child.holds_files() || (sources_are_students && context.is_source(name));
        let is_project_part = context.names.is_exact(name)
            || context.names.is_exact(&stem)
            || PROJECT_PARTS.contains(&&*fold_name(&stem));
        if is_project_part {
            required = 5;
            project_parts += usize::from(may_be_student);
        } else if may_be_student && !is_generic_name(&stem) {
            students += 1;
        }
    }
    detect_system(children) != CourseSystem::Plain || students >= required + project_parts
}

/// Returns whether a name is like `docs` or `Part 2`. With a longer number, as in `q1234567`, it
/// may be a student's id.
fn is_generic_name(stem: &str) -> bool {
    match &split_words(stem)[..] {
        [word] => GENERIC_NAMES.contains(&word.as_str()),
        [word, number] => {
            let is_small_number = number.len() <= 2 && number.parse::<u8>().is_ok();
            GENERIC_NAMES.contains(&word.as_str()) && is_small_number
        }
        _ => false,
    }
}

fn is_named_for_class(folder: &str) -> bool {
    fold_name(folder).ends_with("submissions")
}

/// Returns a warning if `class_folder`, which was taken to hold the students, may be one student's
/// own folder. In a real class, some two students hand in the same problem.
pub fn wrapper_warning(class_folder: &Path, download: &Download) -> Option<String> {
    let wrapper = class_folder.file_name()?.to_string_lossy();
    if download.system != CourseSystem::Plain || is_named_for_class(&wrapper) {
        return None;
    }

    let mut problems_handed_in = HashSet::new();
    for attempt in download.hand_ins.iter().flat_map(|hand_in| &hand_in.attempts) {
        for (problem, matched) in attempt.work.iter().enumerate() {
            if let MatchedWork::Found { .. } = matched {
                let is_first = problems_handed_in.insert(problem);
                if !is_first {
                    return None;
                }
            }
        }
    }
    Some(format!(
        "{} is taken to hold the students {}; if it is one student's own folder, name what \
         it holds after the problems",
        quoted_list([wrapper]),
        quoted_list(download.hand_ins.iter().map(|hand_in| &hand_in.student.key))
    ))
}
