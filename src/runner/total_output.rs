//! Applies an output limit that covers more than standard output (see [`CountedOutput`]).
//!
//! The sandbox stops a run only for its standard output, so the sum is taken once the run is over.
//! Until then the limits on time and memory bound it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use walkdir::WalkDir;

use super::CaseRunner;
use crate::model::{CountedOutput, Failure, Verdict};
use crate::sandbox::{Contents, Execution, RunFacts, Scratch, StopReason};

impl CaseRunner<'_> {
    /// Marks a run as over the output limit if all that counts exceeds it. `printed` is the size of
    /// its streams, and `scratch` is the working folder as the run left it.
    pub(super) fn limit_total_output(
        &self,
        facts: &mut RunFacts,
        printed: u64,
        execution: &Execution<'_>,
        scratch: Option<&Scratch>,
    ) {
        let limit = self.limits.output.0;
        let written = match self.tools.spec.run.counted_output {
            CountedOutput::Stdout => return,
            CountedOutput::Streams => 0,
            CountedOutput::StreamsAndFiles => {
                scratch.map_or(0, |scratch| written_size(execution, scratch))
            }
        };
        if printed.saturating_add(written) > limit {
            facts.stop = Some(StopReason::Output);
            // The sandbox also counts files as memory, but the verdict must be OLE and not MLE.
            facts.memory.0 = facts.memory.0.saturating_sub(written);
        }
    }

    /// Adds to the message of an OLE what was counted, if that is more than standard output.
    pub(super) fn explain_total_output(&self, mut failure: Failure) -> Failure {
        if failure.verdict == Verdict::OutputLimit {
            failure.message += match self.tools.spec.run.counted_output {
                CountedOutput::Stdout => "",
                CountedOutput::Streams => ", counting standard error",
                CountedOutput::StreamsAndFiles => ", counting standard error and written files",
            };
        }
        failure
    }
}

/// Returns the total size of the files that a run made or changed.
fn written_size(execution: &Execution<'_>, scratch: &Scratch) -> u64 {
    let root = scratch.path();
    let mut total = 0_u64;
    for entry in WalkDir::new(&root).into_iter().flatten() {
        if let Ok(name) = entry.path().strip_prefix(&root)
            && let Ok(metadata) = entry.metadata()
            && metadata.is_file()
            && !is_as_supplied(execution, scratch, name, metadata.len())
        {
            total = total.saturating_add(metadata.len());
        }
    }
    total
}

/// Whether the run was given a file of this name, and left its contents as they were.
fn is_as_supplied(execution: &Execution<'_>, scratch: &Scratch, name: &Path, size: u64) -> bool {
    let supplied = execution.files.iter().rfind(|(supplied, _)| supplied == name);
    let Some((_, Contents::Path(source))) = supplied else { return false };
    let Some(left) = scratch.open(name) else { return false };
    let is_same = || {
        let source = File::open(source)?;
        io::Result::Ok(source.metadata()?.len() == size && hash(source)? == hash(left)?)
    };
    is_same().unwrap_or(false)
}

fn hash(contents: impl Read) -> io::Result<blake3::Hash> {
    Ok(blake3::Hasher::new().update_reader(contents)?.finalize())
}
