//! Records what a problem was verified with, so that a later run can tell what has changed.

use std::io;
use std::path::Path;

use rayon::prelude::*;

use super::solutions::JudgedProblem;
use super::time_gap;
use crate::digest::Digester;
use crate::language::read_files;
use crate::model::{CaseHashes, JudgeSpec, Row, Solution, Submission, VerifiedProblem};
use crate::runner::open_case_file;
use crate::sandbox::host;

/// Runs on the current rayon pool.
pub fn record(judged: &JudgedProblem) -> VerifiedProblem {
    let problem = judged.problem;
    let spec = &problem.spec;
    let cases = spec.cases.par_iter().map(|case| CaseHashes {
        name: case.name.clone(),
        input: hash_of_file(spec, &case.input),
        answer: hash_of_file(spec, &case.answer),
    });
    let hashes = judged.solutions.iter().filter_map(|(solution, row)| {
        Some((row.submission.clone(), hash_of_solution(spec, solution, row)?))
    });
    VerifiedProblem {
        id: problem.info.id.clone(),
        path: problem.info.path.clone(),
        cases: cases.collect(),
        solution_hashes: hashes.collect(),
        time_gap: time_gap::measure(judged),
    }
}

/// Hashes a case's file as programs get it, so that other line ends change nothing.
fn hash_of_file(spec: &JudgeSpec, path: &Path) -> String {
    let mut hasher = blake3::Hasher::new();
    let file = open_case_file(spec, path).ok();
    file.and_then(|mut file| io::copy(&mut file, &mut hasher).ok())
        .map(|_| short(&hasher))
        .unwrap_or_default()
}

/// Hashes all that the speed of a solution depends on, apart from the input and the machine.
fn hash_of_solution(spec: &JudgeSpec, solution: &Solution, row: &Row) -> Option<String> {
    let mut hasher = blake3::Hasher::new();
    let build = Digester::default().of(&spec.build).ok()?;
    hasher.update(format!("{build} {:?}", row.toolchain).as_bytes());
    match &solution.submission {
        Submission::Path(path) => {
            for file in read_files(path).ok()? {
                hasher.update(blake3::hash(&file.contents).as_bytes());
            }
        }
        _ => _ = hasher.update(host::own_binary_id().ok()?.as_bytes()),
    }
    Some(short(&hasher))
}

fn short(hasher: &blake3::Hasher) -> String {
    hasher.finalize().to_hex()[..16].to_owned()
}
