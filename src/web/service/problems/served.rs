//! [`ServedProblem`] is a problem, with what the server remembers about it.
//!
//! Most are prepared as they are loaded. A bank's problem is only *listed* then, and `preparer` later
//! gives it a prepared successor.
//!
//! It is replaced whole when its files change. So its statements and samples need to be read only
//! once, which happens when they are first asked for.

use std::borrow::Cow;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::file_stamp::FileStamp;
use super::samples::{Sample, read_samples};
use super::spec_digests::SpecDigests;
use crate::locking::lock;
use crate::model::{Problem, ProblemError, Statement};
use crate::runner::PreparedProblem;
use crate::sandbox::Sandbox;
use crate::text::{fold_name, visible_line};
use crate::web::links;
use crate::web::statement::{Rendered, render};

const FAILURE_MEMORY: Duration = Duration::from_secs(300);

pub struct ServedProblem {
    form: Form,
    /// What has come of preparing a listed problem.
    pub(super) successor: OnceLock<Arc<ServedProblem>>,
    pub(super) failure: Mutex<Option<FailedPreparation>>,
    /// The stamp of the problem's own folder or archive, from before it was prepared.
    pub(super) own_stamp: FileStamp,
    /// The files that judging reads from the cache, because they were unpacked or generated.
    pub(super) cached_files: Vec<PathBuf>,
    pub(super) cached_stamp: FileStamp,
    pub(super) spec_digests: Mutex<Option<SpecDigests>>,
    statements: OnceLock<Vec<Result<Rendered, String>>>,
    samples: OnceLock<Vec<Sample>>,
    search_text: OnceLock<String>,
}

enum Form {
    Listed(Problem),
    Prepared(PreparedProblem),
}

pub(super) struct FailedPreparation {
    pub error: ProblemError,
    pub at: Instant,
}

impl ServedProblem {
    /// Its files are not looked at, so that a bank is listed quickly.
    pub(super) fn listed(problem: Problem) -> Self {
        let unknown = FileStamp::from_bytes([0; blake3::OUT_LEN]);
        Self::new(Form::Listed(problem), unknown, Vec::new(), unknown)
    }

    pub(super) fn of_prepared(
        prepared: PreparedProblem,
        own_stamp: FileStamp,
        cached_files: Vec<PathBuf>,
        cached_stamp: FileStamp,
    ) -> Self {
        Self::new(Form::Prepared(prepared), own_stamp, cached_files, cached_stamp)
    }

    fn new(
        form: Form,
        own_stamp: FileStamp,
        cached_files: Vec<PathBuf>,
        cached_stamp: FileStamp,
    ) -> Self {
        Self {
            form,
            successor: OnceLock::new(),
            failure: Mutex::default(),
            own_stamp,
            cached_files,
            cached_stamp,
            spec_digests: Mutex::default(),
            statements: OnceLock::new(),
            samples: OnceLock::new(),
            search_text: OnceLock::new(),
        }
    }

    /// Returns the problem with all its cases, unless it is only listed.
    pub fn prepared(&self) -> Option<&PreparedProblem> {
        match &self.form {
            Form::Listed(_) => None,
            Form::Prepared(prepared) => Some(prepared),
        }
    }

    /// Returns the problem for a run, which needs no hidden case and so does not wait for them.
    pub fn for_run(&self, sandbox: &Sandbox) -> Cow<'_, PreparedProblem> {
        match &self.form {
            Form::Listed(problem) => Cow::Owned(PreparedProblem::new(problem.clone(), sandbox)),
            Form::Prepared(prepared) => Cow::Borrowed(prepared),
        }
    }

    /// Returns why the problem could not be prepared. The cause may pass, so it is soon forgotten.
    pub fn recent_failure(&self) -> Option<ProblemError> {
        let failure = lock(&self.failure);
        failure.as_ref().filter(|it| it.at.elapsed() < FAILURE_MEMORY).map(|it| it.error.clone())
    }

    pub fn awaits_preparation(&self) -> bool {
        self.prepared().is_none() && self.recent_failure().is_none()
    }

    /// Returns the id, titles, tags and source, each folded as names are, on lines of their own.
    pub fn search_text(&self) -> &str {
        self.search_text.get_or_init(|| {
            let info = &self.info;
            let texts = [&info.id, &info.title].into_iter().chain(&info.tags).chain(&info.source);
            // Rendering a statement is slow, so it is done only where there are translations.
            let is_translated = info.statements.iter().any(|it| it.language.is_some());
            let statements = if is_translated { self.statements() } else { &[] };
            let titles = statements.iter().flatten().flat_map(|rendered| &rendered.title);
            texts.chain(titles).map(|text| fold_name(text) + "\n").collect()
        })
    }

    pub fn samples(&self) -> &[Sample] {
        self.samples.get_or_init(|| read_samples(self))
    }

    /// Returns the message that tells staff how to publish the README, if one is held back.
    pub fn readme_notice(&self) -> Option<String> {
        let name = self.info.unpublished_readme.as_deref()?;
        Some(format!(
            "{} has no statement, and its {name} is not shown, since it may hold notes for staff; \
             to publish it, add `statement = {}` at the top of problem.toml",
            visible_line(self.info.path.as_os_str().as_encoded_bytes()),
            toml::Value::from(name)
        ))
    }

    /// Returns each of `info.statements` as HTML, or the message for staff if it cannot be shown.
    pub fn statements(&self) -> &[Result<Rendered, String>] {
        self.statements.get_or_init(|| {
            let files_url = links::problem(&self.info.id) + "/files";
            let render_one = |statement: &Statement| {
                render(self, statement, &files_url).map_err(|error| format!("cannot show {error}"))
            };
            self.info.statements.iter().map(render_one).collect()
        })
    }
}

impl Deref for ServedProblem {
    type Target = Problem;

    fn deref(&self) -> &Problem {
        match &self.form {
            Form::Listed(problem) => problem,
            Form::Prepared(prepared) => prepared,
        }
    }
}
