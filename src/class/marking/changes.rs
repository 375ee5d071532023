//! Decides which lines an action on the desk adds to review.toml.

use std::collections::BTreeSet;

use super::applying::{Subject, doubt_about, line_starts};
use super::entries::{Entry, Given, Marks};
use crate::class::review::quote;
use crate::model::{Class, MarkDoubt, Override};
use crate::text::Diagnostic;

/// What the teacher does to a student's marks. Criteria and problems are named by their indices.
pub enum Change {
    GiveMark {
        criterion: usize,
        mark: String,
    },
    TakeMark {
        criterion: usize,
        mark: String,
    },
    /// Says that a criterion has been looked at, and that no mark applies.
    GiveNoMark {
        criterion: usize,
    },
    Unmark {
        criterion: usize,
    },
    /// Sets a problem's override, or with `None` removes it.
    Override {
        problem: usize,
        new: Option<Override>,
    },
    /// Adds a comment, in place of the one with the id `replaced` if that is on the same line.
    Comment {
        problem: usize,
        file: String,
        line: u32,
        text: String,
        replaced: String,
    },
    Note(String),
    /// Removes the entry with this id.
    Remove(String),
    /// Says that the marks hold for the work and the rubric as they are now.
    Confirm,
}

/// What a change does to one student's entries.
#[derive(Default)]
struct Edit<'a> {
    added: Vec<(Given, Subject)>,
    removed: Vec<&'a str>,
}

impl Marks {
    /// Returns the file's text with a change to some students' marks, or `None` if nothing changes. The
    /// keys of the new lines are made from `token`, so the same change with the same token counts once.
    ///
    /// The teacher sees only the marks of the student `shown`, so the change leaves out anybody from whom
    /// it would take another.
    pub fn text_after(
        &self,
        change: &Change,
        shown: usize,
        students: &[usize],
        class: &Class,
        token: &str,
    ) -> Result<Option<String>, Diagnostic> {
        let by_student = self.by_student(class, &mut Vec::new())?;
        let mut values = Vec::new();
        let mut removed = BTreeSet::new();
        for &index in students {
            let graded = &class.students[index];
            let edit = change.edit(&by_student[index], index, class);
            let is_unseen = |(entry, _): &(&Entry, Subject)| {
                edit.removed.contains(&&*entry.id)
                    && !matches!(entry.given, Given::Mark { mark: None, .. })
                    && by_student[shown].iter().all(|(seen, _)| seen.given != entry.given)
            };
            if by_student[index].iter().any(is_unseen) {
                continue;
            }
            removed.extend(edit.removed.into_iter().map(quote));
            for (given, subject) in edit.added {
                let version = subject.version(graded, class);
                let value = given.inline_table(graded.work_key(), &version);
                // The members of a group share their entries.
                if !values.contains(&value) {
                    values.push(value);
                }
            }
        }
        if !removed.is_empty() {
            values.push(format!("{{ removes = [{}] }}", Vec::from_iter(removed).join(", ")));
        }

        let mut lines = String::new();
        for value in values {
            let id = &blake3::hash(format!("{token} {value}").as_bytes()).to_hex()[..10];
            if self.has_id(id) {
                return Ok(None);
            }
            lines += &format!("{id} = {value}\n");
        }
        Ok((!lines.is_empty()).then(|| self.text_with(&lines)))
    }
}

impl Change {
    fn edit<'a>(
        &self,
        entries: &[(&'a Entry, Subject)],
        student: usize,
        class: &Class,
    ) -> Edit<'a> {
        let ids_where = |is_chosen: &dyn Fn(&Given) -> bool| {
            let chosen = entries.iter().filter(|(entry, _)| is_chosen(&entry.given));
            Vec::from_iter(chosen.map(|(entry, _)| entry.id.as_str()))
        };
        let with_id = |id: &str| {
            let mut ids = ids_where(&|_| true);
            ids.retain(|other| *other == id);
            ids
        };
        let mark_on = |index: usize, mark: Option<&String>| Given::Mark {
            criterion: class.rubric[index].id.clone(),
            mark: mark.cloned(),
        };
        let all_on = |index: usize| {
            let id = &class.rubric[index].id;
            ids_where(&|given| matches!(given, Given::Mark { criterion, .. } if criterion == id))
        };

        let mut edit = Edit::default();
        match *self {
            Self::GiveMark { criterion, ref mark } => {
                let new = mark_on(criterion, Some(mark));
                if ids_where(&|given| *given == new).is_empty() {
                    edit.added.push((new, Subject::Criterion(criterion)));
                }
            }
            Self::TakeMark { criterion, ref mark } => {
                edit.removed = ids_where(&|given| *given == mark_on(criterion, Some(mark)));
            }
            Self::GiveNoMark { criterion } => {
                edit.removed = all_on(criterion);
                edit.added.push((mark_on(criterion, None), Subject::Criterion(criterion)));
            }
            Self::Unmark { criterion } => edit.removed = all_on(criterion),
            Self::Override { problem: index, ref new } => {
                let id = &class.problems[index].id;
                edit.removed =
                    ids_where(&|it| matches!(it, Given::Override { problem, .. } if problem == id));
                if let Some(Override { score, reason }) = new.clone() {
                    let of = Some(class.students[student].work[index].row.max_score);
                    let given = Given::Override { problem: id.clone(), score, of, reason };
                    edit.added.push((given, Subject::Problem(index)));
                }
            }
            Self::Comment { problem: index, ref file, line, ref text, ref replaced } => {
                let problem = class.problems[index].id.clone();
                let work = &class.students[student].work[index];
                let code = line_starts(work, file).into_iter().nth(line as usize - 1);
                let given =
                    Given::Comment { problem, file: file.clone(), line, code, text: text.clone() };
                let mut on_line =
                    work.comments.iter().filter(|it| it.file == *file && it.line == Some(line));
                if on_line.any(|comment| comment.id == *replaced) {
                    edit.removed = with_id(replaced);
                }
                edit.added.push((given, Subject::Problem(index)));
            }
            Self::Note(ref text) => edit.added.push((Given::Note(text.clone()), Subject::Student)),
            Self::Remove(ref id) => edit.removed = with_id(id),
            Self::Confirm => edit = confirmation(entries, student, class),
        }
        edit
    }
}

/// Gives each entry that is in doubt anew. One for a mark that is gone keeps its criterion marked, and a
/// stray override is dropped.
fn confirmation<'a>(entries: &[(&'a Entry, Subject)], student: usize, class: &Class) -> Edit<'a> {
    let mut edit = Edit::default();
    for &(entry, subject) in entries {
        let Some(doubt) = doubt_about(entry, subject, &class.students[student], class) else {
            continue;
        };
        let mut given = entry.given.clone();
        edit.removed.push(&entry.id);
        match (&mut given, subject) {
            (_, Subject::Stray) => continue,
            (Given::Mark { mark, .. }, _) if doubt == MarkDoubt::RemovedMark => *mark = None,
            (Given::Override { of, .. }, Subject::Problem(index)) => {
                *of = Some(class.students[student].work[index].row.max_score);
            }
            _ => {}
        }
        edit.added.push((given, subject));
    }
    edit
}
