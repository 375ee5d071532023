//! Tells which course system a download or a sheet comes from.
//!
//! Three systems write names that nothing else would, so one such name settles it. Canvas's names
//! also arise by chance. Where nothing shows which it is, the teacher must state the layout.

use std::collections::{HashMap, HashSet};

use super::blackboard::Blackboard;
use super::brightspace::Brightspace;
use super::canvas::{Canvas, CanvasName};
use super::moodle::Moodle;
use super::plain::Plain;
use super::system::{Child, NameContext, System};
use crate::class::sheets::layout::Layout;
use crate::class::sheets::table::Table;
use crate::model::CourseSystem;

const DISTINCTIVE: [CourseSystem; 3] =
    [CourseSystem::Moodle, CourseSystem::Blackboard, CourseSystem::Brightspace];

/// How a download is laid out, as the teacher can state it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DownloadLayout {
    System(CourseSystem),
    /// Each student has a folder or an archive.
    Folders,
    /// Each student has files that are named after them.
    Files,
}

pub fn system_of(id: CourseSystem) -> &'static dyn System {
    match id {
        CourseSystem::Canvas => &Canvas,
        CourseSystem::Moodle => &Moodle,
        CourseSystem::Blackboard => &Blackboard,
        CourseSystem::Brightspace => &Brightspace,
        CourseSystem::Plain => &Plain,
    }
}

/// Finds what the rows and columns of a sheet mean, and the system that exported it.
pub fn detect_sheet(table: &Table) -> Layout<'_> {
    use CourseSystem::{Blackboard, Brightspace, Canvas, Moodle, Plain};
    let mut layout = Layout::by_headings(table);
    let mut systems = [Blackboard, Brightspace, Canvas, Moodle, Plain].into_iter();
    layout.system =
        systems.find(|&id| system_of(id).recognise_sheet(table, &mut layout)).unwrap_or_default();
    layout.add_unlabelled_email_column(table);
    layout
}

/// Returns whether any of the children may have been named by a course system.
pub fn has_system_names(children: &[Child], context: &NameContext) -> bool {
    detect_download(children, context) != Ok(CourseSystem::Plain)
}

/// Returns the system that named the children. The error has a name that may or may not be Canvas's.
pub fn detect_download(children: &[Child], context: &NameContext) -> Result<CourseSystem, String> {
    let has_name_of = |&id: &CourseSystem| {
        children.iter().any(|child| system_of(id).parse_name(child, context).is_some())
    };
    if let Some(system) = DISTINCTIVE.into_iter().find(has_name_of) {
        return Ok(system);
    }

    let mut names = Vec::new();
    let mut example = None;
    let mut has_other_work = false;
    for child in children {
        match CanvasName::parse(&child.name, context) {
            Some(name) if !child.is_folder => {
                names.push(name);
                example.get_or_insert(&child.name);
            }
            _ => has_other_work |= context.is_work(child),
        }
    }
    let Some(example) = example else { return Ok(CourseSystem::Plain) };
    let is_in_canvas_sheet = |name: &CanvasName| context.listed.with_system_id(name.user).is_some();
    if context.listed.system == CourseSystem::Canvas && names.iter().any(is_in_canvas_sheet) {
        return Ok(CourseSystem::Canvas);
    }
    if contradicts_canvas(&names, context) {
        return Ok(CourseSystem::Plain);
    }
    // Files such as `cs_101_7001_sum.c` and `cs_101_7002_max.c` may be by one student or by two.
    let may_share_prefix = names.len() > 1 && names.iter().all(|name| name.user == names[0].user);
    if has_other_work || may_share_prefix { Err(example.clone()) } else { Ok(CourseSystem::Canvas) }
}

/// Returns whether the names have something that Canvas never writes: a name with capitals, an id with
/// two names, one student's file twice, or a student's id in place of an attachment's.
fn contradicts_canvas(names: &[CanvasName], context: &NameContext) -> bool {
    let mut owners = HashMap::new();
    let mut files = HashSet::new();
    names.iter().any(|name| {
        name.owner.contains(|c: char| c.is_ascii_uppercase())
            || *owners.entry(name.user).or_insert(name.owner) != name.owner
            || !files.insert((name.user, name.file))
            || (name.attachment.is_some_and(|id| context.listed.has(id))
                && !context.listed.has(name.user)
                && !context.listed.has(name.owner))
    })
}
