//! The names that course systems give to files in a download, and expect in a zip of feedback.

use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::Regex;

use super::listing::{Item, State};
use super::needs::read_text;
use crate::model::{Student, System};

/// The real name given to the text file that Blackboard adds to each attempt.
pub const RECEIPT: &str = "Blackboard receipt.txt";

static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?<name>.*?)(?<late>_LATE|_late)?_(?:(?<id>[0-9]+)|anon_(?<anon>[0-9A-Za-z]+))_(?:(?<attachment>[0-9]+)_(?<file>.+)|(?<page>(?:text|link)\.html))$",
    )
});
static MOODLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?<name>.*?)_(?<id>[0-9]+)_assignsubmission_[a-z]+(?:_(?<file>.*))?$")
});
static BLACKBOARD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?<who>.+?_.+?)_attempt_(?<time>[0-9]{4}(?:-[0-9]{2}){5})(?:_(?<file>.+)|\.txt)$")
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are tested")
}

/// What the name of a file or folder at the top of a download tells.
#[derive(Clone, Debug, Default)]
pub struct Tag {
    /// Tells students apart.
    pub id: String,
    pub name: String,
    pub time: Option<DateTime>,
    pub is_late: bool,
    /// The name that the student gave it; empty for a folder that is the student's whole.
    pub file: String,
    pub feedback_name: Option<String>,
}

impl Tag {
    pub fn student(&self, system: System) -> Student {
        let name = self.name.split_whitespace().collect::<Vec<_>>().join(" ");
        let key = match system {
            System::Canvas | System::Moodle if !name.is_empty() => format!("{name}_{}", self.id),
            _ => self.id.clone(),
        };
        let name = if name.is_empty() { key.clone() } else { name };
        Student { key, name, ids: vec![self.id.clone()], on_roster: None }
    }
}

/// For Blackboard the id still starts with the assignment, which only the whole class reveals.
pub fn parse(system: System, top: &str) -> Option<Tag> {
    // Canvas leaves the name out when grading is anonymous.
    let is_anonymous = top.starts_with("anon_") || top.starts_with("LATE_anon_");
    let padded = format!("{}{top}", if is_anonymous { "_" } else { "" });
    let found = match system {
        System::Canvas => CANVAS.captures(&padded),
        System::Moodle => MOODLE.captures(top),
        System::Blackboard => BLACKBOARD.captures(top),
        System::Plain => None,
    }?;
    let part = |name| found.name(name).map(|part| part.as_str().to_owned());
    let mut tag = Tag {
        id: part("id").or_else(|| part("anon")).or_else(|| part("who"))?,
        name: part("name").unwrap_or_default(),
        is_late: part("late").is_some(),
        file: part("file").or_else(|| part("page")).unwrap_or_default(),
        ..Tag::default()
    };
    if system == System::Blackboard {
        tag.time = Some(DateTime::strptime("%Y-%m-%d-%H-%M-%S", part("time")?).ok()?);
        tag.file = part("file").unwrap_or_else(|| RECEIPT.to_owned());
    } else if system == System::Moodle {
        // Moodle splits the name at its first four underscores.
        let name = tag.name.replace('_', " ");
        tag.feedback_name = Some(format!("{name}_{}_assignsubmission_file_feedback.txt", tag.id));
    } else if part("attachment").is_some() {
        // Canvas finds the submission by the ids of the user and of one attachment.
        tag.feedback_name = top.strip_suffix(&tag.file).map(|ids| format!("{ids}feedback.txt"));
    }
    // Staging joins this name to a folder of the cache.
    if matches!(&*tag.file, "." | "..") {
        tag.file.insert(0, '_');
    }
    Some(tag)
}

/// Takes the assignment's title off Blackboard's ids. Both may hold underscores, so the title is
/// the longest start that more than half of the students share.
pub fn drop_assignment(tags: &mut [Option<Tag>]) {
    let mut ids: Vec<_> = tags.iter().flatten().map(|tag| tag.id.clone()).collect();
    ids.sort();
    ids.dedup();
    let Some(middle) = ids.get(ids.len() / 2) else { return };
    let mut starts = middle.rmatch_indices('_').map(|(at, _)| &middle[..=at]);
    let title =
        starts.find(|&start| ids.iter().filter(|id| id.starts_with(start)).count() * 2 > ids.len());
    for tag in tags.iter_mut().flatten() {
        if let Some(id) = title.and_then(|title| tag.id.strip_prefix(title)) {
            tag.id = id.to_owned();
        }
    }
}

/// Reads `Name: Student A (login)`, the first line of a receipt in any language.
pub fn name_on_receipt(item: &Item) -> Option<String> {
    if item.name.as_os_str() != RECEIPT || item.state != State::Readable {
        return None;
    }
    let text = read_text(&item.disk);
    let (name, _) = text.lines().next()?.split_once(':')?.1.rsplit_once('(')?;
    Some(name.trim().to_owned()).filter(|name| !name.is_empty())
}

/// `Adder-2.java` as `Adder.java`: Canvas numbers a name that the student has uploaded before.
pub fn without_upload_number(file: &str) -> Option<String> {
    let (stem, rest) = file.rsplit_once('-')?;
    let extension = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_count = (1..=2).contains(&(rest.len() - extension.len())) && !rest.starts_with('0');
    let is_last = extension.is_empty() || extension.starts_with('.');
    (is_count && is_last && !stem.trim_matches('.').is_empty())
        .then(|| format!("{stem}{extension}"))
}
