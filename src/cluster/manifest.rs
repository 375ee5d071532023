//! A problem as it travels to a worker: the settings of its [`JudgeSpec`], and the location of each
//! of its files in a blob (see `blob.rs`).
//!
//! The manifest names no field of the spec, so a new field reaches workers with no edit here. The
//! coordinator makes it in `coordinator::packed_problem`, and sends it as a blob of its own.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::blob::BlobId;
use crate::model::{JobResult, JudgeSpec, Outcome, Problem, SplitSpec};
use crate::runner::PreparedProblem;
use crate::sandbox::Sandbox;

/// The name of the manifest's file in its blob.
pub const MANIFEST_FILE: &str = "manifest";

/// All that a worker needs to know of a problem.
#[derive(Serialize, Deserialize)]
pub struct ProblemManifest {
    pub id: String,
    /// The problem's path as the user gave it, for messages.
    pub display_path: String,
    /// The problem's absolute path, which a worker that shares the coordinator's files must hide.
    pub absolute_path: OsString,
    /// The spec without its files, as in [`SplitSpec::settings`].
    pub settings: String,
    /// The location of each file of the spec, in the order of [`SplitSpec::files`].
    pub files: Vec<FileLocation>,
    pub blobs: Vec<BlobId>,
}

/// Where a worker finds one of a problem's files.
#[derive(Clone, Serialize, Deserialize)]
pub struct FileLocation {
    /// An index into the manifest's `blobs`. It is `None` for a file that does not exist on the
    /// coordinator, such as an optional answer.
    pub blob: Option<usize>,
    /// The file's name in that blob.
    pub name: OsString,
    /// The file's path on the coordinator, for messages.
    pub display_path: String,
}

/// A worker's copy of a problem.
pub struct ProblemCopy {
    pub problem: PreparedProblem,
    /// Each path in `problem`, paired with the coordinator's path for it.
    display_paths: Vec<(String, String)>,
}

impl ProblemManifest {
    /// Puts the problem together from the folders into which `blobs` have been unpacked. It returns
    /// `None` if the spec has a setting that this build of Tribunal does not know.
    pub fn into_problem(
        self,
        blob_folders: &[PathBuf],
        manifest_folder: &Path,
        sandbox: &Sandbox,
    ) -> Option<ProblemCopy> {
        // The manifest is alone in its folder, so any other path there does not exist.
        let mut paths = Vec::new();
        let mut display_paths = Vec::new();
        for (index, file) in self.files.into_iter().enumerate() {
            let path = match file.blob {
                Some(blob) => blob_folders[blob].join(file.name),
                None => manifest_folder.join(format!("absent-{index}")),
            };
            display_paths.push((path.display().to_string(), file.display_path));
            paths.push(path);
        }

        // Serde skips a field that it does not know, which is then missing from a second split.
        let spec: JudgeSpec = SplitSpec::join(&self.settings, paths).ok()?;
        if SplitSpec::of(&spec).ok()?.settings != self.settings {
            return None;
        }

        // Preparing a problem hides its path, and the user's relative path would name some other
        // folder here. So the copy gets a placeholder, which messages translate like any path.
        let mut problem = Problem { spec, ..Problem::default() };
        problem.info.id = self.id;
        problem.info.path = manifest_folder.join("problem");
        display_paths.push((problem.info.path.display().to_string(), self.display_path));
        sandbox.hide([self.absolute_path]);

        // The path of the file `1` is a prefix of that of `10`, so longer paths are replaced first.
        display_paths.sort_by_key(|(local, _)| Reverse(local.len()));
        Some(ProblemCopy { problem: PreparedProblem::new(problem, sandbox), display_paths })
    }
}

impl ProblemCopy {
    /// Makes the messages of `result` name the coordinator's files instead of their copies, all of
    /// which lie under `cache_root`.
    pub fn translate_paths(&self, result: &mut JobResult, cache_root: &str) {
        let translate = |message: &mut String| {
            if message.contains(cache_root) {
                for (local, original) in &self.display_paths {
                    *message = message.replace(local, original);
                }
            }
        };
        match &mut result.outcome {
            Outcome::Judged(judgement) => {
                translate(&mut judgement.message);
                for case in &mut judgement.cases {
                    translate(&mut case.message);
                }
            }
            Outcome::Missing(message)
            | Outcome::Unreadable(message)
            | Outcome::Ambiguous(message) => {
                translate(message);
            }
        }
    }
}
