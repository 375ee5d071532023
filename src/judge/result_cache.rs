//! Keeps results from earlier runs, so that a regrade runs only what has changed. It serves this
//! machine and a cluster alike.
//!
//! A job has one note in the cache, which is a small value under a key (see `cache`). Three things
//! decide whether a case's result there is still true:
//!
//! 1. The note's key covers the submission's files, the job's options, Tribunal's version, and the
//!    digest of the whole spec except its cases and its scoring.
//! 2. Within the note, a case is found by the digest of its files and settings. So cases can be
//!    added, renamed or reweighted, and the others keep their results.
//! 3. The note has a fingerprint (an identifying hash) of each build or toolchain that gave its
//!    results, and the executor checks that it still has them all.
//!
//! The score is computed again whenever anything has changed. A judge error is never reused.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::{Executed, Job, KnownResults};
use crate::cache::{Cache, Key};
use crate::digest::Digester;
use crate::language::read_files;
use crate::model::{
    CaseResult, JobResult, JudgeSpec, Outcome, Submission, Verdict, case_to_explain,
};
use crate::record::ResultRecord;
use crate::sandbox::is_executable;

/// The result cache, as one batch of jobs uses it.
pub struct ResultCache<'a> {
    cache: &'a Cache,
    /// Workers and this machine make their fingerprints differently, so each has its own notes.
    /// Otherwise judging on one would replace the results of the other.
    is_remote: bool,
    /// The digests of each problem, by [`Job::problem_address`]. The first job that needs them
    /// computes them. There are none if one of the problem's files cannot be read.
    digests: HashMap<usize, OnceLock<Option<SpecDigests>>>,
}

/// The digests of one problem's spec, in hexadecimal.
struct SpecDigests {
    /// The digest of the parts that every run depends on.
    shared: String,
    /// The digest of each case.
    cases: Vec<String>,
    /// The digest of the full spec, with the names of the cases.
    full: String,
}

/// The contents of a job's note.
#[derive(Serialize, Deserialize)]
struct StoredJob {
    fingerprints: BTreeSet<String>,
    /// The digest of the full spec when the job ran.
    spec_digest: String,
    /// The digest of each case of `result`.
    case_digests: Vec<String>,
    result: ResultRecord,
}

/// The key of a job's note, and what the note held before the job ran.
pub struct CachedJob<'a> {
    cache: &'a Cache,
    key: Key,
    digests: &'a SpecDigests,
    fingerprints: BTreeSet<String>,
    /// Whether the note was written for the very same spec.
    is_up_to_date: bool,
    /// For each case of the problem as it is now, the earlier result. It is empty for a new job.
    cases: Vec<Option<CaseResult>>,
}

impl<'a> ResultCache<'a> {
    pub fn new(cache: &'a Cache, jobs: &[Job<'_>], is_remote: bool) -> Self {
        let digests = jobs.iter().map(|job| (job.problem_address(), OnceLock::new())).collect();
        Self { cache, is_remote, digests }
    }

    /// Reads a job's note, and returns it with the results that the executor may reuse. Returns
    /// `None` if the job does not reuse results, if its submission is not made of files, or if its
    /// files or its problem's cannot be read. Judging will report an unreadable file.
    pub fn look_up(&self, job: &Job<'_>) -> Option<(CachedJob<'_>, KnownResults)> {
        if !job.reuses_results {
            return None;
        }
        let Submission::Path(path) = &job.submission else { return None };
        let digests = self.digests[&job.problem_address()]
            .get_or_init(|| SpecDigests::of(&job.problem.spec).ok())
            .as_ref()?;

        let mut key =
            Key::of(if self.is_remote { "results from workers" } else { "results from here" });
        key.part(&job.problem.info.id).part(&digests.shared);
        key.part(serde_json::to_vec(&job.options).ok()?);
        key.part([u8::from(is_executable(path))]);
        for file in read_files(path).ok()? {
            key.part(file.name.as_os_str().as_encoded_bytes()).part(file.contents);
        }
        let mut cached = CachedJob {
            cache: self.cache,
            key: key.finish(),
            digests,
            fingerprints: BTreeSet::new(),
            is_up_to_date: false,
            cases: Vec::new(),
        };
        let known = cached.load(job).unwrap_or_default();
        Some((cached, known))
    }
}

impl SpecDigests {
    fn of(spec: &JudgeSpec) -> io::Result<Self> {
        let mut digester = Digester::default();
        let mut cases = Vec::new();
        for case in &spec.cases {
            cases.push(digester.of(&spec.case_inputs(case))?.to_string());
        }
        let shared = digester.of(&spec.without_cases())?.to_string();
        Ok(Self { shared, cases, full: digester.of(spec)?.to_string() })
    }
}

impl CachedJob<'_> {
    /// Fills in `self` from the note, if there is one, and returns the results that may be reused.
    fn load(&mut self, job: &Job<'_>) -> Option<KnownResults> {
        let stored: StoredJob = serde_json::from_slice(&self.cache.read_note(self.key)?).ok()?;
        let mut earlier = JobResult::from(stored.result);
        self.fingerprints = stored.fingerprints;
        self.is_up_to_date = stored.spec_digest == self.digests.full;

        // Two cases may have one digest and different results, as a flaky program can give them. So
        // a case that has not moved takes its own result, and only others are found by digest.
        let mut by_digest = HashMap::new();
        let mut by_index_and_digest = HashMap::new();
        for (index, (digest, result)) in stored.case_digests.iter().zip(earlier.cases()).enumerate()
        {
            if !matches!(result.verdict, Verdict::Skipped | Verdict::JudgeError) {
                by_digest.insert(digest, result);
                by_index_and_digest.insert((index, digest), result);
            }
        }
        for (index, case) in job.problem.spec.cases.iter().enumerate() {
            let digest = &self.digests.cases[index];
            let result = by_index_and_digest.get(&(index, digest)).or(by_digest.get(digest));
            self.cases.push(result.map(|result| result.copied_to(case)));
        }

        if !self.is_up_to_date {
            self.forget_unexplained_case(job);
        }

        // A message may name the submission, so the job's result is reused only under the same name.
        let can_reuse_job_result = self.is_up_to_date
            && earlier.submission == job.name
            && earlier.verdict().is_some_and(|verdict| verdict != Verdict::JudgeError);
        if let Outcome::Judged(judgement) = &mut earlier.outcome {
            for case in &mut judgement.cases {
                case.reused = case.verdict != Verdict::Skipped;
            }
        }
        Some(KnownResults {
            fingerprints: self.fingerprints.clone(),
            cases: self.cases.iter().map(|case| case.as_ref().map(CaseResult::outcome)).collect(),
            job_result: can_reuse_job_result.then_some(earlier),
        })
    }

    /// Has the case that advice will come from run again, if no experiments were made on it. That
    /// happens when it has become a sample, or when the case that had them is gone.
    fn forget_unexplained_case(&mut self, job: &Job<'_>) {
        let cases = self.cases.iter().zip(&job.problem.spec.cases);
        let results: Vec<_> = cases
            .map(|(known, case)| known.clone().unwrap_or_else(|| CaseResult::skipped(case)))
            .collect();
        if job.options.gives_advice
            && let Some(index) = case_to_explain(&results)
            && !results[index].explanation.is_complete
        {
            self.cases[index] = None;
        }
    }

    /// Restores the details of the reused cases from the cache, stores the result if it has
    /// changed, and returns it.
    pub fn complete(&self, executed: Executed) -> JobResult {
        let mut result = executed.result;
        let Outcome::Judged(judgement) = &mut result.outcome else { return result };
        for (case, earlier) in judgement.cases.iter_mut().zip(&self.cases) {
            if case.reused
                && let Some(earlier) = earlier
            {
                *case = CaseResult { score: case.score, reused: true, ..earlier.clone() };
            }
        }
        if let Some(fingerprint) = executed.fingerprint {
            self.store(&result, fingerprint);
        }
        result
    }

    fn store(&self, result: &JobResult, fingerprint: String) {
        // If judging failed before any case ran, the old note stays, since it may serve later.
        if result.verdict() == Some(Verdict::JudgeError) && result.cases().is_empty() {
            return;
        }
        // Reused cases still depend on the builds or toolchains that gave them.
        let mut fingerprints = BTreeSet::from([fingerprint]);
        if result.cases().iter().any(|case| case.reused) {
            fingerprints.extend(self.fingerprints.iter().cloned());
        }
        let has_run = |case: &CaseResult| !case.reused && case.verdict != Verdict::Skipped;
        if self.is_up_to_date
            && fingerprints == self.fingerprints
            && !result.cases().iter().any(has_run)
        {
            return;
        }
        let stored = StoredJob {
            fingerprints,
            spec_digest: self.digests.full.clone(),
            case_digests: self.digests.cases.clone(),
            result: result.into(),
        };
        let json = serde_json::to_vec(&stored).expect("an entry is plain data");
        self.cache.store_note(self.key, &json);
    }
}

#[cfg(test)]
mod tests;
