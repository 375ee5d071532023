//! Reads a problem's `metadata.yaml`, and adds the limits and allowances that follow from it.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;

use crate::model::{Allowance, Limits, RunSpec};
use crate::problem::{Folder, LoadError, Result, read_text};
use crate::units::{ByteSize, MAX_DURATION, MAX_SIZE};

pub const METADATA: &str = "metadata.yaml";

/// What the bank allows slower languages in its collection `boj`. Each row is a language's id, a factor
/// on the time, extra seconds, a factor on the memory, and extra MiB.
const ALLOWANCES: [(&str, f64, u64, f64, u64); 7] = [
    ("python", 3.0, 2, 2.0, 32),
    ("pypy", 3.0, 2, 2.0, 128),
    ("java", 2.0, 1, 2.0, 16),
    ("kotlin", 2.0, 1, 2.0, 16),
    ("javascript", 3.0, 2, 2.0, 0),
    ("go", 1.0, 2, 1.0, 512),
    ("rust", 1.0, 0, 1.0, 16),
];

/// Some of the original judge's limits are as low as 2 MiB, which an empty C++ program exceeds here.
const MIN_MEMORY: ByteSize = ByteSize::mib(12);
/// The runtimes of the languages in [`ALLOWANCES`] need much of this by themselves.
const MIN_MEMORY_WITH_ALLOWANCE: ByteSize = ByteSize::mib(96);

/// The keys that Tribunal uses. The bank has others, such as `authors`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Metadata {
    pub title: Option<String>,
    pub external_link: Option<String>,
    /// The bank has 0 where the original judge gives no limit.
    time_limit_ms: u64,
    memory_limit_mb: u64,
    pub is_special_judge: bool,
    pub output_only: bool,
    /// The bank's name for the language of each file whose extension does not tell it.
    pub codes: BTreeMap<String, String>,
}

impl Metadata {
    pub fn read(folder: &Folder) -> Result<Self> {
        let Some(file) = folder.only(&[METADATA])? else { return Ok(Self::default()) };
        let parsed = serde_saphyr::from_str::<Option<Self>>(&read_text(&file.path)?);
        parsed.map(Option::unwrap_or_default).map_err(|error| {
            let cause = format!("it is not valid: {error}\nmend it, or restore it with git");
            LoadError::invalid(&file.path, cause)
        })
    }

    /// `id` is the problem's id.
    pub fn run_spec(&self, id: &str) -> RunSpec {
        let mut run = RunSpec::default();
        let Limits { time, memory, .. } = &mut run.limits;
        if self.time_limit_ms > 0 {
            *time = Duration::from_millis(self.time_limit_ms).min(MAX_DURATION);
        }
        if self.memory_limit_mb > 0 {
            let stated = ByteSize(self.memory_limit_mb.saturating_mul(1 << 20));
            *memory = stated.clamp(MIN_MEMORY, MAX_SIZE);
        }
        let is_boj = id.starts_with("boj-")
            || self.external_link.as_ref().is_some_and(|link| link.contains("acmicpc.net"));
        if !is_boj {
            return run;
        }
        for (language, time_factor, seconds, memory_factor, mib) in ALLOWANCES {
            let scaled_memory = (memory.0 as f64 * memory_factor) as u64;
            let shortfall = ByteSize(MIN_MEMORY_WITH_ALLOWANCE.0.saturating_sub(scaled_memory));
            let extra_memory = ByteSize::mib(mib).max(shortfall);
            let extra_time = Duration::from_secs(seconds);
            let allowance = Allowance { time_factor, extra_time, memory_factor, extra_memory };
            run.allowances.insert(language.to_owned(), allowance);
        }
        run
    }
}
