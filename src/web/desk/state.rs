//! The class as the desk shows it, and the tasks that bring the out folder up to date.
//!
//! Requests change the state and return at once. One other thread takes each [`Task`] and reports back.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::error::ActionError;
use crate::class::marking::Marks;
use crate::class::out_folder::OutFolder;
use crate::class::review::{self, FILE_NAME, MAX_BYTES};
use crate::locking::lock;
use crate::model::{Class, Report};
use crate::report::html::{Candidates, DeskStatus, DeskView};
use crate::text::{Diagnostic, EditedFile, TomlFile};

/// How often the files that others may change are looked at.
const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// The out folder is written once the marks have been still for this long.
const SAVE_DELAY: Duration = Duration::from_millis(400);
const RETRY_DELAY: Duration = Duration::from_secs(2);
/// Every desk on a folder holds this file's lock while it changes a file of the teacher's.
const LOCK_NAME: &str = ".review.lock";
/// With this, git keeps the lines that each side has added.
const GIT_ATTRIBUTES: &str = "review.toml merge=union\n";

/// What a regrade gives the desk.
pub struct GradedClass {
    pub class: Class,
    pub warnings: Vec<String>,
    pub candidates: Candidates,
    /// The path of tribunal.toml, and the name of the assignment in it.
    pub rubric_place: Option<(PathBuf, String)>,
}

pub enum Task {
    Wait,
    /// Grade the class again, and call [`Desk::finish_regrade`].
    Regrade,
    /// Write the out folder's files with these marks, and call [`Desk::finish_save`].
    Save(Arc<Marks>),
    /// End the process. The text says why the out folder is behind, if it is.
    Stop(Option<String>),
}

pub struct Desk {
    folder: PathBuf,
    state: Mutex<State>,
    changed: Condvar,
    /// This is held from when a question is answered until the regrade shows what is still open.
    pub(super) answering: Mutex<()>,
}

pub(super) struct State {
    pub graded: GradedClass,
    pub marks: Arc<Marks>,
    /// A number that grows whenever a page would look different.
    revision: u64,
    needs_regrade: bool,
    /// When the out folder is to be written, if it is behind.
    save_due: Option<Instant>,
    /// The revision at which the task in hand was taken.
    task_revision: Option<u64>,
    /// The last revision that the out folder has caught up with, or has failed to.
    settled_revision: u64,
    file_error: Option<String>,
    pub regrade_error: Option<String>,
    save_error: Option<String>,
    is_stopping: bool,
}

impl Desk {
    pub fn open(folder: &Path, graded: GradedClass) -> anyhow::Result<Self> {
        OutFolder::offer(folder, FILE_NAME, &review::new_file_text())?;
        OutFolder::offer(folder, ".gitattributes", GIT_ATTRIBUTES)?;
        let state = State {
            graded,
            marks: Arc::new(Marks::new(review::read_file(folder)?)?),
            revision: 1,
            needs_regrade: false,
            save_due: Some(Instant::now()),
            task_revision: None,
            settled_revision: 0,
            file_error: None,
            regrade_error: None,
            save_error: None,
            is_stopping: false,
        };
        let state = Mutex::new(state);
        Ok(Self {
            folder: folder.to_owned(),
            state,
            changed: Condvar::new(),
            answering: Mutex::new(()),
        })
    }

    /// Calls `render` with the class as review.toml has it now.
    pub fn show<T>(&self, render: impl FnOnce(DeskView) -> T) -> T {
        let state = self.current();
        let errors = [&state.file_error, &state.regrade_error, &state.save_error];
        let is_busy =
            state.needs_regrade || state.save_due.is_some() || state.task_revision.is_some();
        render(DeskView {
            class: &state.graded.class,
            warnings: &state.graded.warnings,
            candidates: &state.graded.candidates,
            answers: &review::given_answers(state.marks.file.text()),
            status: DeskStatus {
                revision: state.revision,
                is_current: !is_busy,
                trouble: errors.into_iter().flatten().next().cloned(),
            },
        })
    }

    /// Has the out folder written, after any regrade that is asked for.
    pub fn request_save(&self) {
        lock(&self.state).save_due = Some(Instant::now());
    }

    pub fn request_regrade(&self) {
        let mut state = lock(&self.state);
        state.needs_regrade = true;
        state.revision += 1;
        state.task_revision = None;
        self.changed.notify_all();
    }

    pub fn stop(&self) {
        let mut state = lock(&self.state);
        state.is_stopping = true;
        state.save_error = None;
        self.changed.notify_all();
    }

    /// Returns what is to be done. If nothing is, it first waits a little.
    pub fn next_task(&self) -> Task {
        let mut state = self.current();
        let is_due = |due| {
            if state.is_stopping { state.save_error.is_none() } else { due <= Instant::now() }
        };
        let task = if state.needs_regrade {
            state.needs_regrade = false;
            Task::Regrade
        } else if state.regrade_error.is_none() && state.save_due.is_some_and(is_due) {
            state.save_due = None;
            Task::Save(state.marks.clone())
        } else if state.is_stopping {
            let cause = state.regrade_error.clone().or(state.save_error.clone());
            return Task::Stop(state.file_error.clone().or(state.save_due.and(cause)));
        } else {
            drop(self.changed.wait_timeout(state, POLL_INTERVAL));
            return Task::Wait;
        };
        state.task_revision = Some(state.revision);
        task
    }

    pub fn finish_regrade(&self, graded: Result<GradedClass, String>) {
        let mut state = lock(&self.state);
        let taken = graded.and_then(|graded| {
            // The file may have changed meanwhile, and may fit only the new class.
            let marks = review::read_file(&self.folder).and_then(Marks::new);
            marks.and_then(|marks| state.take_class(graded, marks)).map_err(|it| it.to_string())
        });
        state.regrade_error = taken.err();
        state.revision += 1;
        let is_settled = state.regrade_error.is_some() || state.save_due.is_none();
        self.end_task(&mut state, is_settled);
    }

    pub fn finish_save(&self, saved: Result<&Report, String>) {
        let mut state = lock(&self.state);
        state.save_error = None;
        match saved {
            Ok(Report { class: Some(saved), warnings, .. }) => {
                let GradedClass { class, warnings: shown_warnings, .. } = &mut state.graded;
                let has_new_questions = class.questions != saved.questions;
                class.questions.clone_from(&saved.questions);
                class.grade_changes.clone_from(&saved.grade_changes);
                class.earlier_grade_changes.clone_from(&saved.earlier_grade_changes);
                shown_warnings.clone_from(warnings);
                state.revision += u64::from(has_new_questions);
            }
            Ok(_) => {}
            Err(cause) => {
                state.save_error = Some(cause);
                state.save_due = Some(Instant::now() + RETRY_DELAY);
            }
        }
        self.end_task(&mut state, true);
    }

    fn end_task(&self, state: &mut State, is_settled: bool) {
        if let Some(revision) = state.task_revision.take()
            && is_settled
        {
            state.settled_revision = revision;
        }
        self.changed.notify_all();
    }

    /// Grades the class again, and waits until the out folder has caught up.
    pub(super) fn regrade_and_wait(&self) -> Result<(), String> {
        let mut state = self.current();
        state.needs_regrade = true;
        state.save_due = Some(Instant::now());
        state.revision += 1;
        self.changed.notify_all();
        let revision = state.revision;
        let settled = self.changed.wait_while(state, |state| state.settled_revision < revision);
        settled.unwrap_or_else(PoisonError::into_inner).regrade_error.clone().map_or(Ok(()), Err)
    }

    /// Locks the state, after taking any change to review.toml into it.
    pub(super) fn current(&self) -> MutexGuard<'_, State> {
        let mut state = lock(&self.state);
        let taken = review::read_file(&self.folder).and_then(|file| state.take(file));
        state.file_error = taken.err().map(|error| error.to_string());
        state
    }

    /// Changes review.toml. `edit` gets the state as the file has it, and returns the file's new text or
    /// `None` to leave it.
    pub(super) fn edit(
        &self,
        edit: impl FnOnce(&State) -> Result<Option<String>, ActionError>,
    ) -> Result<(), ActionError> {
        let path = self.folder.join(FILE_NAME);
        let unwritten = |cause| ActionError::Unwritten(path.clone(), cause);
        let _lock = self.lock_files().map_err(unwritten)?;
        OutFolder::offer(&self.folder, FILE_NAME, &review::new_file_text())
            .map_err(|error| unwritten(io::Error::other(error)))?;
        let file = EditedFile::read(&path).map_err(unwritten)?;
        let as_toml = |text| TomlFile::new(&path.to_string_lossy(), text);

        let mut state = lock(&self.state);
        state.take(as_toml(&file.text))?;
        let Some(text) = edit(&state)? else { return Ok(()) };
        if text.len() > MAX_BYTES / 2 {
            return Err(ActionError::invalid(
                "review.toml is full; remove the lines that are taken back",
            ));
        }
        let marks = Marks::new(as_toml(&text))?;
        file.write_lines(&text).map_err(unwritten)?;
        state.take_marks(marks)?;
        self.changed.notify_all();
        Ok(())
    }

    pub(super) fn lock_files(&self) -> io::Result<File> {
        let file = File::options().create(true).append(true).open(self.folder.join(LOCK_NAME))?;
        // Some network file systems have no locks. A change by somebody else is still noticed.
        let _ = file.lock();
        Ok(file)
    }
}

impl State {
    fn take(&mut self, file: TomlFile) -> Result<(), Diagnostic> {
        if file.text() == self.marks.file.text() {
            Ok(())
        } else {
            self.take_marks(Marks::new(file)?)
        }
    }

    fn take_class(&mut self, mut graded: GradedClass, marks: Marks) -> Result<(), Diagnostic> {
        marks.apply(&mut graded.class)?;
        self.graded = graded;
        self.take(marks.file)
    }

    fn take_marks(&mut self, marks: Marks) -> Result<(), Diagnostic> {
        marks.apply(&mut self.graded.class)?;
        self.needs_regrade |= !marks.settles_the_same_as(&self.marks);
        self.marks = Arc::new(marks);
        self.save_due = Some(Instant::now() + SAVE_DELAY);
        self.revision += 1;
        Ok(())
    }
}
