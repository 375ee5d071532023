//! Keeps results from earlier runs, so that a regrade runs only what has changed. It serves this
//! machine and a cluster alike.
//!
//! A job has one entry in the cache. Three things decide whether a case's result there still holds:
//!
//! 1. The entry's key covers the submission's files, the job's options, Tribunal's version, and the
//!    digest of the whole spec except its cases and its scoring.
//! 2. Within the entry, a case is found by the digest of its files and settings. So cases can be
//!    added, renamed or reweighted, and the others keep their results.
//! 3. The executor checks that it still has the builds or toolchains that gave the results.
//!
//! The score is computed again whenever anything has changed. A judge error is never reused.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::ptr;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Executed, Job, KnownResults};
use crate::cache::{Cache, Key};
use crate::digest::Digester;
use crate::language::read_files;
use crate::model::{CaseResult, JobResult, JudgeSpec, Outcome, Submission, Verdict};
use crate::record::ResultRecord;

/// The digests of one problem's spec, in hexadecimal.
struct SpecDigests {
    /// The digest of what all runs depend on.
    shared: String,
    /// The digest of each case.
    cases: Vec<String>,
    /// The digest of everything, the names of the cases included.
    whole: String,
}

/// What is written to the cache for a job.
#[derive(Serialize, Deserialize)]
struct Stored {
    fingerprints: BTreeSet<String>,
    /// The spec's digests when the job ran. `case_digests` goes with the cases of `result`.
    whole_digest: String,
    case_digests: Vec<String>,
    result: ResultRecord,
}

/// A job's entry in the cache, as it was before the job ran.
pub struct Entry {
    key: Key,
    digests: Arc<SpecDigests>,
    fingerprints: BTreeSet<String>,
    /// Whether the entry was written for the very same spec.
    is_up_to_date: bool,
    /// For each case of the problem as it is now, the earlier result. It is empty for a new job.
    cases: Vec<Option<CaseResult>>,
}

/// Tells each job that reuses results what is known of it, and returns its entry. A job has none if
/// its files or its problem's cannot be read. Judging will report that.
///
/// What workers found says nothing of this machine, so `is_remote` keeps the two apart.
pub fn look_up(cache: &Cache, jobs: &mut [Job<'_>], is_remote: bool) -> Vec<Option<Entry>> {
    // Problems are told apart by their addresses, since two may have one id.
    let address = |job: &Job<'_>| ptr::from_ref(job.problem).addr();
    let specs: HashMap<_, _> = jobs.iter().map(|job| (address(job), &job.problem.spec)).collect();
    let digests: HashMap<_, _> = specs
        .into_par_iter()
        .filter_map(|(address, spec)| Some((address, Arc::new(SpecDigests::of(spec).ok()?))))
        .collect();

    let open_entry = |job: &mut Job<'_>| {
        let digests = digests.get(&address(job))?.clone();
        let key = key(job, &digests, is_remote)?;
        Some(Entry::open(cache, key, digests, job))
    };
    jobs.par_iter_mut().map(open_entry).collect()
}

/// Returns the key of a job's entry. Only a submission that consists of files has one.
fn key(job: &Job<'_>, digests: &SpecDigests, is_remote: bool) -> Option<Key> {
    let (true, Submission::Path(path)) = (job.reuses_results, &job.submission) else { return None };
    let mut key = Key::of(if is_remote { "results from workers" } else { "results from here" });
    key.part(&job.problem.info.id).part(&digests.shared);
    key.part(serde_json::to_vec(&job.options).ok()?);
    for file in read_files(path).ok()? {
        key.part(file.name.as_os_str().as_encoded_bytes()).part(file.contents);
    }
    Some(key.finish())
}

impl SpecDigests {
    fn of(spec: &JudgeSpec) -> io::Result<Self> {
        let mut digester = Digester::default();
        let mut cases = Vec::new();
        for case in &spec.cases {
            cases.push(digester.of(&spec.case_inputs(case))?.to_string());
        }
        let shared = digester.of(&spec.without_cases())?.to_string();
        Ok(Self { shared, cases, whole: digester.of(spec)?.to_string() })
    }
}

impl Entry {
    /// Reads the entry, and puts what it knows into `job`.
    fn open(cache: &Cache, key: Key, digests: Arc<SpecDigests>, job: &mut Job<'_>) -> Self {
        let mut entry = Self {
            key,
            digests,
            fingerprints: BTreeSet::new(),
            is_up_to_date: false,
            cases: vec![],
        };
        let stored =
            cache.read_note(key).and_then(|note| serde_json::from_slice::<Stored>(&note).ok());
        let Some(stored) = stored else { return entry };
        let mut earlier = JobResult::from(stored.result);

        let mut by_digest = HashMap::new();
        for (digest, case) in stored.case_digests.iter().zip(earlier.cases()) {
            if !matches!(case.verdict, Verdict::Skipped | Verdict::JudgeError) {
                by_digest.insert(digest, case);
            }
        }
        for (digest, case) in entry.digests.cases.iter().zip(&job.problem.spec.cases) {
            entry.cases.push(by_digest.get(digest).map(|result| result.copied_to(case)));
        }
        entry.fingerprints = stored.fingerprints;
        entry.is_up_to_date = stored.whole_digest == entry.digests.whole;

        // A message may name the submission, so the whole result holds only under the same name.
        let is_whole = entry.is_up_to_date
            && earlier.submission == job.name
            && earlier.verdict().is_some_and(|verdict| verdict != Verdict::JudgeError);
        if let Outcome::Judged(judgement) = &mut earlier.outcome {
            for case in &mut judgement.cases {
                case.reused = case.verdict != Verdict::Skipped;
            }
        }
        job.known = KnownResults {
            fingerprints: entry.fingerprints.clone(),
            cases: entry.cases.iter().map(|case| case.as_ref().map(CaseResult::outcome)).collect(),
            whole: is_whole.then_some(earlier),
        };
        entry
    }

    /// Gives the cases that the executor reused their details back, stores the result if there is
    /// anything new in it, and returns it.
    pub fn complete(&self, cache: &Cache, executed: Executed) -> JobResult {
        let mut result = executed.result;
        let Outcome::Judged(judgement) = &mut result.outcome else { return result };
        for (case, earlier) in judgement.cases.iter_mut().zip(&self.cases) {
            if case.reused
                && let Some(earlier) = earlier
            {
                *case = CaseResult { score: case.score, reused: true, ..earlier.clone() };
            }
        }

        let Some(fingerprint) = executed.fingerprint else { return result };
        let mut fingerprints = BTreeSet::from([fingerprint]);
        if result.cases().iter().any(|case| case.reused) {
            fingerprints.extend(self.fingerprints.iter().cloned());
        }
        let has_run = |case: &CaseResult| !case.reused && case.verdict != Verdict::Skipped;
        let is_unchanged = self.is_up_to_date
            && fingerprints == self.fingerprints
            && !result.cases().iter().any(has_run);
        // A judge error before any case would only replace results that may hold again later.
        let is_useless = result.verdict() == Some(Verdict::JudgeError) && result.cases().is_empty();
        if !is_unchanged && !is_useless {
            let stored = Stored {
                fingerprints,
                whole_digest: self.digests.whole.clone(),
                case_digests: self.digests.cases.clone(),
                result: ResultRecord::from(&result),
            };
            cache.store_note(
                self.key,
                &serde_json::to_vec(&stored).expect("a record is plain data"),
            );
        }
        result
    }
}

#[cfg(test)]
mod tests;
