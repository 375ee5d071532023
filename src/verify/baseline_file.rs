//! Reads the JSON report of an earlier `verify`, as far as `--baseline` needs it.
//!
//! A report without `problems` has no hashes, so only its verdicts, scores and times can be compared.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::model::Verdict;
use crate::text::decode;

#[derive(Deserialize)]
pub struct Baseline {
    #[serde(skip)]
    pub name: String,
    pub results: Vec<OldResult>,
    #[serde(default)]
    pub problems: Vec<OldProblem>,
}

#[derive(Deserialize)]
pub struct OldResult {
    pub problem: String,
    pub submission: String,
    pub label: Option<String>,
    pub verdict: Option<Verdict>,
    pub score: Option<f64>,
    pub cases: Vec<OldCase>,
}

#[derive(Deserialize)]
pub struct OldCase {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
}

#[derive(Deserialize)]
pub struct OldProblem {
    pub id: String,
    pub path: PathBuf,
    pub cases: Vec<OldHashes>,
    /// The hash of each solution, by its name.
    pub solutions: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub struct OldHashes {
    pub name: String,
    pub input: String,
    pub answer: String,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot compare with {}: {cause}; make a baseline with `tribunal verify --report FILE.json`", path.display())]
pub struct BaselineError {
    path: PathBuf,
    cause: String,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, BaselineError> {
        let error = |cause: String| BaselineError { path: path.to_owned(), cause };
        let bytes = fs::read(path).map_err(|cause| error(cause.to_string()))?;
        let baseline: Self = serde_json::from_str(&decode(&bytes))
            .map_err(|cause| error(format!("it is no JSON report ({cause})")))?;
        if baseline.results.iter().all(|result| result.label.is_none()) {
            return Err(error("it holds no verified solution".to_owned()));
        }
        Ok(Self { name: path.display().to_string(), ..baseline })
    }

    pub fn problem(&self, id: &str) -> Option<&OldProblem> {
        self.problems.iter().find(|problem| problem.id == id)
    }
}
