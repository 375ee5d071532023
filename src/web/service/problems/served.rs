//! [`ServedProblem`] is a prepared problem, with what the server remembers about it.
//!
//! It is replaced whole when its files change. So its statements and samples need to be read only
//! once, which happens when they are first asked for.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

use super::file_stamp::FileStamp;
use super::samples::{Sample, read_samples};
use super::spec_digests::SpecDigests;
use crate::model::Statement;
use crate::runner::PreparedProblem;
use crate::text::visible_line;
use crate::web::links;
use crate::web::statement::{Rendered, render};

pub struct ServedProblem {
    pub(super) prepared: PreparedProblem,
    /// The stamp of the problem's own folder or archive, from before it was prepared.
    pub(super) own_stamp: FileStamp,
    /// The files that judging reads from the cache, because they were unpacked or generated.
    pub(super) cached_files: Vec<PathBuf>,
    pub(super) cached_stamp: FileStamp,
    pub(super) spec_digests: Mutex<Option<SpecDigests>>,
    pub(super) statements: OnceLock<Vec<Result<Rendered, String>>>,
    pub(super) samples: OnceLock<Vec<Sample>>,
}

impl ServedProblem {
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
    type Target = PreparedProblem;

    fn deref(&self) -> &PreparedProblem {
        &self.prepared
    }
}
