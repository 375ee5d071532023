//! The questions that every course system answers in its own way.

use jiff::civil::DateTime;

use crate::class::file_names::is_any_archive;
use crate::class::problem_names::ProblemNames;
use crate::class::sheets::class_list::ClassList;
use crate::class::sheets::columns::GradeColumn;
use crate::class::sheets::entries::RosterEntry;
use crate::class::sheets::layout::Layout;
use crate::class::sheets::table::Table;
use crate::language::Catalog;
use crate::language::documents::is_notebook;
use crate::model::Student;

pub trait System: Sync {
    /// Reads the name of a file or folder in the download. Returns `None` if the system would not
    /// have written it.
    fn parse_name(&self, child: &Child, context: &NameContext) -> Option<Attribution>;

    /// Makes the corrections that need the names of the whole class.
    fn correct_names(&self, _all: Vec<&mut Attribution>, _context: &NameContext) {}

    /// Returns whether the system exported this sheet. If so, it completes `layout`.
    fn recognise_sheet(&self, table: &Table, layout: &mut Layout) -> bool;

    /// Adds to the students of one of its sheets what only this system writes there, and removes the
    /// rows that are no student's.
    fn complete_entries(&self, _entries: &mut Vec<RosterEntry>, _table: &Table, _layout: &Layout) {}

    /// Describes a column of its sheet, or returns `None` if the column cannot take grades.
    fn grade_column(&self, table: &Table, layout: &Layout, index: usize) -> Option<GradeColumn>;

    /// Tells what it means that a hand-in has the same id as an entry of the system's own sheet.
    fn relation(&self, _owner: &Student, _entry: &RosterEntry) -> Relation {
        Relation::Student
    }
}

/// How a hand-in relates to the student who has its id.
#[derive(PartialEq)]
pub enum Relation {
    /// It is that student's.
    Student,
    /// It is the work of a group that the student belongs to.
    Group,
    /// The id means something else, and agrees only by chance.
    Unrelated,
}

/// A file or folder that lies directly in the folder that holds the class.
pub struct Child {
    pub name: String,
    pub is_folder: bool,
}

/// What helps to read a name.
#[derive(Clone, Copy)]
pub struct NameContext<'a> {
    pub problems: &'a ProblemNames,
    pub catalog: &'a Catalog,
    pub listed: &'a ClassList,
}

/// What the name of a [`Child`] gives: its owner, and any details of the attempt.
#[derive(Default)]
pub struct Attribution {
    /// The text that identifies the owner within the download.
    pub owner_id: String,
    pub owner_name: String,
    /// Whether reports call the owner by name and id together, and not by the id alone.
    pub has_name_in_key: bool,
    /// A student number that the name holds besides the system's own id.
    pub student_number: Option<String>,
    /// The group whose work it is, if the name says so.
    pub group: Option<String>,
    pub attempt: AttemptTime,
    /// Whether the attempt was late, if the name would say so.
    pub is_late: Option<bool>,
    /// The name that the student gave the file. It is empty for a folder with all their files.
    pub file_name: String,
    /// The name under which the course system accepts feedback on this work.
    pub feedback_name: Option<String>,
    /// Whether the course system did not name it.
    pub is_stray: bool,
}

/// The time of an attempt, which tells it apart from the owner's others.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum AttemptTime {
    #[default]
    NotGiven,
    At(DateTime),
    Unreadable(String),
}

impl Child {
    pub fn holds_files(&self) -> bool {
        self.is_folder || is_any_archive(&self.name)
    }
}

impl NameContext<'_> {
    /// Returns whether a file of this name holds code that could be judged.
    pub fn is_source(&self, name: &str) -> bool {
        self.catalog.of_file(name.as_ref()).is_some() || is_notebook(name)
    }

    /// Returns whether a child is plainly somebody's work, and not a teacher's notes or a sheet.
    pub fn is_work(&self, child: &Child) -> bool {
        child.holds_files() || self.is_source(&child.name)
    }
}

impl Attribution {
    /// Returns the owner, with the key by which reports refer to them.
    pub fn owner(&self) -> Student {
        let id = &self.owner_id;
        let name = self.owner_name.split_whitespace().collect::<Vec<_>>().join(" ");
        let key = match self.group.as_ref().unwrap_or(&name) {
            prefix if self.has_name_in_key && !prefix.is_empty() => format!("{prefix}_{id}"),
            _ => id.clone(),
        };
        let name = if name.is_empty() { key.clone() } else { name };
        let ids = [id].into_iter().chain(&self.student_number).cloned().collect();
        Student { key, name, ids, on_roster: None }
    }
}

impl AttemptTime {
    pub fn known(&self) -> Option<DateTime> {
        if let Self::At(time) = self { Some(*time) } else { None }
    }
}
