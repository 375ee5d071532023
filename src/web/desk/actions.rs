//! What the teacher can do on the desk. Each action is one form, and may be sent twice.

use serde::Deserialize;

use super::error::ActionError;
use super::state::Desk;
use crate::class::marking::Change;
use crate::class::policy::rubric::{flaw_of, write_mark};
use crate::class::review::{with_answer, without_answer};
use crate::locking::lock;
use crate::model::{Class, GradedStudent, Mark, Override};
use crate::report::html::sharers;
use crate::text::split_words;
use crate::units::show_score;

const MAX_TEXT_BYTES: usize = 10_000;
const OUT_OF_DATE: &str = "the class has changed since this page was shown; look at it again";

type Result<T = ()> = std::result::Result<T, ActionError>;

/// The fields of a form. Each kind of action uses only some.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Action {
    action: Option<Kind>,
    /// A random word that is new each time a page is shown.
    token: String,
    /// The student's `anonymous_id`.
    student: String,
    /// The version of their work that the page shows.
    version: String,
    /// The id of the `Sharers` who get the same.
    share: String,
    criterion: String,
    mark: String,
    problem: String,
    /// The index of a source in the work, and a line of it.
    source: usize,
    line: u32,
    text: String,
    points: String,
    /// The id of an entry, an answer or a question.
    id: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    SaveMark,
    Answer,
    TakeBack,
    Regrade,
    #[serde(untagged)]
    OnStudent(StudentAction),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum StudentAction {
    Give,
    Take,
    GiveNone,
    Unmark,
    Override,
    RemoveOverride,
    Comment,
    Note,
    Remove,
    Confirm,
}

impl Desk {
    pub fn act(&self, action: &Action) -> Result {
        match action.action.ok_or(ActionError::invalid("the form names no action"))? {
            Kind::SaveMark => self.save_mark(action),
            Kind::Answer => self.answer(action),
            Kind::TakeBack => self.take_back(&action.id),
            Kind::Regrade => self.regrade_and_wait().map_err(ActionError::Invalid),
            Kind::OnStudent(kind) => self.edit(|state| {
                let class = &state.graded.class;
                let student = action.student_in(class)?;
                let change = action.change(kind, class, &class.students[student])?;
                let students = action.students(&change, student, class)?;
                Ok(state.marks.text_after(&change, student, &students, class, &action.token)?)
            }),
        }
    }

    /// Adds an answer's lines, and keeps them only if the class can be graded with them.
    fn answer(&self, action: &Action) -> Result {
        let _answering = lock(&self.answering);
        let lines = action.text.replace("\r\n", "\n");
        let id = &blake3::hash(format!("{} {lines}", action.id).as_bytes()).to_hex()[..8];
        let mut is_new = false;
        self.edit(|state| {
            let text = state.marks.file.text();
            if without_answer(text, id) != text {
                return Ok(None);
            }
            if state.graded.class.questions.iter().all(|open| open.question.id() != action.id) {
                return Err(ActionError::invalid(
                    "this question is no longer open; reload the page",
                ));
            }
            is_new = true;
            with_answer(text, &lines, id).map(Some).map_err(ActionError::Invalid)
        })?;
        if is_new && let Err(cause) = self.regrade_and_wait() {
            self.take_back(id)?;
            return Err(ActionError::Invalid(cause));
        }
        Ok(())
    }

    fn take_back(&self, id: &str) -> Result {
        self.edit(|state| {
            let text = state.marks.file.text();
            Ok(Some(without_answer(text, id)).filter(|rest| rest != text))
        })?;
        // The page shows the error of a regrade that still fails.
        let _ = self.regrade_and_wait();
        Ok(())
    }

    /// Adds a mark to the rubric, or changes one for everybody who has it.
    fn save_mark(&self, action: &Action) -> Result {
        let _answering = lock(&self.answering);
        let state = self.current();
        let class = &state.graded.class;
        let criterion = &class.rubric[action.criterion_in(class)?];
        let text = action.required_text()?;
        let same_text = criterion.marks.iter().find(|mark| mark.text == text);
        let id = match same_text {
            _ if !action.mark.is_empty() => action.mark.clone(),
            Some(mark) => mark.id.clone(),
            None => new_mark_id(&text),
        };
        let mark = Mark { id, text, points: action.points()? };
        if let Some(remedy) = flaw_of(&mark, criterion) {
            return Err(ActionError::invalid(remedy));
        }
        let (path, assignment) = state.graded.rubric_place.clone().expect("a rubric has a file");
        let criterion = criterion.id.clone();
        drop(state);

        let written =
            self.lock_files().and_then(|_lock| write_mark(&path, &assignment, &criterion, &mark));
        written.map_err(|cause| ActionError::Unwritten(path, cause))?;
        let _ = self.regrade_and_wait();
        Ok(())
    }
}

/// Makes a key of a mark's first words and a hash, so that two assistants' new marks never share one.
fn new_mark_id(text: &str) -> String {
    let mut words = split_words(text);
    words.retain(|word| word.is_ascii() && word.len() <= 20);
    words.truncate(2);
    words.push(blake3::hash(text.as_bytes()).to_hex()[..4].to_owned());
    words.join("-")
}

impl Action {
    fn student_in(&self, class: &Class) -> Result<usize> {
        let is_shown = |graded: &GradedStudent| {
            graded.anonymous_id() == self.student && graded.version(None) == self.version
        };
        class.students.iter().position(is_shown).ok_or(ActionError::invalid(OUT_OF_DATE))
    }

    fn criterion_in(&self, class: &Class) -> Result<usize> {
        let index = class.rubric.iter().position(|criterion| criterion.id == self.criterion);
        index.ok_or(ActionError::invalid(OUT_OF_DATE))
    }

    fn problem_in(&self, class: &Class) -> Result<usize> {
        let index = class.problems.iter().position(|problem| problem.id == self.problem);
        index.ok_or(ActionError::invalid(OUT_OF_DATE))
    }

    fn required_text(&self) -> Result<String> {
        match self.text.trim() {
            "" => Err(ActionError::invalid("write a text first")),
            text if text.len() > MAX_TEXT_BYTES => Err(ActionError::invalid(format!(
                "a text may hold at most {MAX_TEXT_BYTES} bytes; split it"
            ))),
            text => Ok(text.replace("\r\n", "\n")),
        }
    }

    fn points(&self) -> Result<f64> {
        let points = self.points.trim().parse().ok().filter(|points: &f64| points.is_finite());
        points.ok_or(ActionError::invalid("write the points as a number, such as 2.5"))
    }

    fn change(&self, kind: StudentAction, class: &Class, graded: &GradedStudent) -> Result<Change> {
        let criterion = || self.criterion_in(class);
        let mark = self.mark.clone();
        Ok(match kind {
            StudentAction::Give if !class.rubric[criterion()?].has_mark(&mark) => {
                return Err(ActionError::invalid(OUT_OF_DATE));
            }
            StudentAction::Give => Change::GiveMark { criterion: criterion()?, mark },
            StudentAction::Take => Change::TakeMark { criterion: criterion()?, mark },
            StudentAction::GiveNone => Change::GiveNoMark { criterion: criterion()? },
            StudentAction::Unmark => Change::Unmark { criterion: criterion()? },
            StudentAction::Override => self.new_override(class, graded)?,
            StudentAction::RemoveOverride => {
                Change::Override { problem: self.problem_in(class)?, new: None }
            }
            StudentAction::Comment => self.comment(class, graded)?,
            StudentAction::Note => Change::Note(self.required_text()?),
            StudentAction::Remove => Change::Remove(self.id.clone()),
            StudentAction::Confirm => Change::Confirm,
        })
    }

    fn new_override(&self, class: &Class, graded: &GradedStudent) -> Result<Change> {
        let problem = self.problem_in(class)?;
        let score = self.points()?;
        let max_score = graded.work[problem].row.max_score;
        if !(0.0..=max_score).contains(&score) {
            return Err(ActionError::invalid(format!(
                "write a score from 0 to {}",
                show_score(max_score)
            )));
        }
        Ok(Change::Override {
            problem,
            new: Some(Override { score, reason: self.required_text()? }),
        })
    }

    fn comment(&self, class: &Class, graded: &GradedStudent) -> Result<Change> {
        let problem = self.problem_in(class)?;
        let source = graded.work[problem].sources.get(self.source);
        let source = source.ok_or(ActionError::invalid(OUT_OF_DATE))?;
        let line_count = source.text.lines().count();
        if !(1..=line_count).contains(&(self.line as usize)) {
            return Err(ActionError::invalid(format!("choose a line from 1 to {line_count}")));
        }
        let file = source.name.clone();
        Ok(Change::Comment {
            problem,
            file,
            line: self.line,
            text: self.required_text()?,
            replaced: self.id.clone(),
        })
    }

    /// Returns the students that a change is for. Comments and notes are never shared.
    fn students(&self, change: &Change, student: usize, class: &Class) -> Result<Vec<usize>> {
        let is_personal = matches!(
            change,
            Change::Comment { .. } | Change::Note(_) | Change::Remove(_) | Change::Confirm
        );
        if is_personal || self.share.is_empty() {
            return Ok(vec![student]);
        }
        let found = sharers(class, student).into_iter().find(|sharers| sharers.id == self.share);
        let sharers = found.ok_or(ActionError::invalid(OUT_OF_DATE))?;
        let problem = match *change {
            Change::Override { problem, .. } => Some(problem),
            _ => class.rubric[self.criterion_in(class)?].problem,
        };
        if problem.is_some_and(|problem| problem != sharers.problem) {
            return Err(ActionError::invalid(
                "the students chosen above the rubric are alike on another problem; choose again who gets this",
            ));
        }
        Ok(sharers.students)
    }
}
