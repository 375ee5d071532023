//! Turns a [`Job`] into the request that a worker gets, and works out which toolchains that worker
//! must have.
//!
//! The submission's language is chosen here, so it does not depend on which worker takes the job.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::packed_problem::{PackedProblem, capability_for};
use crate::cluster::blob::{self, Blob, BlobId, Entry};
use crate::cluster::protocol::{CapabilitySet, JobRequest, MAX_INLINE_SIZE, PackedSubmission};
use crate::judge::Job;
use crate::language::{BuildError, Builder, Language, Requirement};
use crate::model::Submission;

/// A job that is ready to be sent, with every blob that a worker may ask for.
pub struct PackedJob {
    pub request: JobRequest,
    /// What a worker needs for the submission and for the problem's tools.
    pub required: CapabilitySet,
    problem: Arc<PackedProblem>,
    /// This is `None` for a built-in solver, which has no files.
    submission_blob: Option<Blob>,
}

impl PackedJob {
    /// Packs a job, and leaves the request's `known_cases` empty. If its problem prefers a
    /// language, such as PyPy to Python, `uses_preferred` decides whether to use that language,
    /// given what the job would then require.
    pub fn new(
        builder: &Builder,
        job: &Job,
        problem: Arc<PackedProblem>,
        uses_preferred: impl Fn(&Language, CapabilitySet) -> bool,
    ) -> Result<Self, BuildError> {
        let required_with = |requirement: Requirement| -> CapabilitySet {
            problem.required.iter().cloned().chain(capability_for(requirement)).collect()
        };
        let requirement = builder.requirement(job.build_request()?, &|language| {
            uses_preferred(language, required_with(Requirement::Toolchain(language)))
        })?;
        let mut options = job.options.clone();
        if let Requirement::Toolchain(language) = requirement {
            options.language = Some(language.id.clone());
        }

        let (submission, submission_blob) = match &job.submission {
            Submission::Builtin(name) => (PackedSubmission::Builtin(name.clone()), None),
            Submission::Path(path) => {
                pack_files(path).map_err(|error| BuildError::Internal(error.to_string()))?
            }
            Submission::Command(_) => {
                return Err(BuildError::Internal("a worker cannot run a command".to_owned()));
            }
        };
        let request = JobRequest {
            problem_id: job.problem.info.id.clone(),
            manifest: problem.manifest,
            submission,
            name: job.name.clone(),
            options,
            known_cases: Vec::new(),
        };
        Ok(Self { request, required: required_with(requirement), problem, submission_blob })
    }

    /// Finds a blob of the problem or of the submission.
    pub fn blob(&self, id: BlobId) -> Option<&Blob> {
        self.problem.blobs.iter().chain(&self.submission_blob).find(|blob| blob.id == id)
    }
}

/// Packs a submission's file or folder, and returns its part of the request and its blob.
fn pack_files(path: &Path) -> io::Result<(PackedSubmission, Option<Blob>)> {
    let entries = vec![Entry::of_program(path)];
    let archive = blob::pack(&entries, Vec::new())?;
    let id = BlobId::of_bytes(&archive);
    let submission = PackedSubmission::Files {
        blob: id,
        name: entries[0].name.clone().into(),
        inline_archive: (archive.len() <= MAX_INLINE_SIZE).then_some(archive),
    };
    Ok((submission, Some(Blob { id, entries })))
}
