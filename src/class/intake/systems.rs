//! Reads the names that Canvas, Moodle and Blackboard give to the files in a download, and builds
//! the names that they expect in a zip of feedback.

use jiff::civil::DateTime;
use regex::regex;

use super::item::Item;
use crate::model::{CourseSystem, Student};

/// The name that stands in for the text file that Blackboard adds to each attempt.
pub const RECEIPT_NAME: &str = "Blackboard receipt.txt";

/// What the name of a file or folder in the class folder gives: its student, and any details of the
/// attempt.
#[derive(Default)]
pub struct Attribution {
    /// The text that identifies the student within the download.
    pub student_id: String,
    pub student_name: String,
    /// When the attempt was handed in. Only Blackboard's names give the time.
    pub time: Option<DateTime>,
    /// Whether the attempt is marked late. Only Canvas's names have such a mark.
    pub is_late: bool,
    /// The name that the student gave the file. It is empty for a folder with all their files.
    pub file_name: String,
    /// The name under which the course system accepts feedback for this student.
    pub feedback_name: Option<String>,
}

impl Attribution {
    /// Reads a name as `system` writes it. Returns `None` if it does not have that form.
    pub fn parse(system: CourseSystem, name: &str) -> Option<Self> {
        let mut attribution = match system {
            CourseSystem::Canvas => parse_canvas(name),
            CourseSystem::Moodle => parse_moodle(name),
            CourseSystem::Blackboard => parse_blackboard(name),
            CourseSystem::Plain => None,
        }?;
        // The file's name is later joined to a folder of the cache, and must stay inside it.
        if matches!(&*attribution.file_name, "." | "..") {
            attribution.file_name.insert(0, '_');
        }
        Some(attribution)
    }

    /// Returns the student, with the key by which reports refer to them.
    pub fn student(&self, system: CourseSystem) -> Student {
        let id = &self.student_id;
        let name = self.student_name.split_whitespace().collect::<Vec<_>>().join(" ");
        let key = match system {
            CourseSystem::Canvas | CourseSystem::Moodle if !name.is_empty() => {
                format!("{name}_{id}")
            }
            _ => id.clone(),
        };
        let name = if name.is_empty() { key.clone() } else { name };
        Student { key, name, ids: vec![id.clone()], on_roster: None }
    }
}

/// Reads `NAME[_LATE]_ID_ATTACHMENT_FILE`, or `NAME[_LATE]_ID_text.html` for typed text.
fn parse_canvas(name: &str) -> Option<Attribution> {
    // Anonymous grading leaves out the student's name and the underscore after it.
    let is_anonymous = name.starts_with("anon_") || name.starts_with("LATE_anon_");
    let padded = if is_anonymous { &format!("_{name}") } else { name };
    let parts = regex!(
        r"^(?<name>.*?)(?<late>_LATE|_late)?_(?:(?<id>[0-9]+)|anon_(?<anon>[0-9A-Za-z]+))_(?:[0-9]+_(?<file>.+)|(?<page>(?:text|link)\.html))$"
    )
    .captures(padded)?;

    // Canvas matches feedback by the student's and an attachment's ids, which precede the file.
    let attachment = parts.name("file");
    let ids = attachment.and_then(|file| name.strip_suffix(file.as_str()));
    Some(Attribution {
        student_id: parts.name("id").or(parts.name("anon"))?.as_str().to_owned(),
        student_name: parts["name"].to_owned(),
        time: None,
        is_late: parts.name("late").is_some(),
        file_name: attachment.or(parts.name("page"))?.as_str().to_owned(),
        feedback_name: ids.map(|ids| format!("{ids}feedback.txt")),
    })
}

/// Reads `NAME_ID_assignsubmission_KIND[_FILE]`.
fn parse_moodle(name: &str) -> Option<Attribution> {
    let pattern = regex!(r"^(.*?)_([0-9]+)_assignsubmission_[a-z]+(?:_|$)(.*)$");
    let (_, [student, id, file]) = pattern.captures(name)?.extract();
    // Moodle splits a feedback file's name at underscores, so the student's name may hold none.
    let spaced = student.replace('_', " ");
    Some(Attribution {
        student_id: id.to_owned(),
        student_name: student.to_owned(),
        file_name: file.to_owned(),
        feedback_name: Some(format!("{spaced}_{id}_assignsubmission_file_feedback.txt")),
        ..Attribution::default()
    })
}

/// Reads `ASSIGNMENT_LOGIN_attempt_TIME_FILE`, or `ASSIGNMENT_LOGIN_attempt_TIME.txt` for the
/// receipt. The id still starts with the assignment, until `strip_assignment_title` removes it.
fn parse_blackboard(name: &str) -> Option<Attribution> {
    let parts =
        regex!(r"^(?<id>.+?_.+?)_attempt_(?<time>[0-9]{4}(?:-[0-9]{2}){5})(?:_(?<file>.+)|\.txt)$")
            .captures(name)?;
    Some(Attribution {
        student_id: parts["id"].to_owned(),
        time: Some(DateTime::strptime("%Y-%m-%d-%H-%M-%S", &parts["time"]).ok()?),
        file_name: parts.name("file").map_or(RECEIPT_NAME, |file| file.as_str()).to_owned(),
        ..Attribution::default()
    })
}

/// Removes the assignment's title from the start of Blackboard's ids. The title and the login may
/// both hold underscores, so the title is taken to be the longest prefix that more than half of
/// the students share.
pub fn strip_assignment_title(attributions: Vec<&mut Attribution>) {
    let mut ids: Vec<_> = attributions.iter().map(|file| file.student_id.clone()).collect();
    ids.sort();
    ids.dedup();

    // A prefix that most of a sorted list shares is a prefix of its middle element.
    let Some(middle) = ids.get(ids.len() / 2) else { return };
    let mut prefixes = middle.rmatch_indices('_').map(|(index, _)| &middle[..=index]);
    let is_shared =
        |prefix: &&str| ids.iter().filter(|id| id.starts_with(prefix)).count() * 2 > ids.len();
    let Some(title) = prefixes.find(is_shared) else { return };

    for attribution in attributions {
        if let Some(login) = attribution.student_id.strip_prefix(title) {
            attribution.student_id = login.to_owned();
        }
    }
}

/// If the item is a Blackboard receipt, returns the student's name from its first line, which has
/// the form `Name: Student A (login)` in any language.
pub fn name_on_receipt(item: &Item) -> Option<String> {
    if item.name.as_os_str() != RECEIPT_NAME || !item.is_readable() {
        return None;
    }
    let text = item.read_text();
    let (_, name_and_login) = text.lines().next()?.split_once(':')?;
    let name = name_and_login.rsplit_once('(')?.0.trim();
    (!name.is_empty()).then(|| name.to_owned())
}

/// Removes the number that Canvas adds to a name that the student has uploaded before:
/// `Adder-2.java` becomes `Adder.java`. Returns `None` if there is no such number.
pub fn without_upload_number(file_name: &str) -> Option<String> {
    // The stem must be more than dots, so that the result is never `.` or `..`.
    let pattern = regex!(r"^(.*[^.].*)-[1-9][0-9]?(\.[^-]*|)$");
    let (_, [stem, extension]) = pattern.captures(file_name)?.extract();
    Some(format!("{stem}{extension}"))
}
