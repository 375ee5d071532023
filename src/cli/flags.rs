//! The flags of every command that runs programs, and the settings, cache, sandbox and engine that
//! those flags ask for.

use std::num::NonZeroUsize;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::{cache, console};
use crate::cache::Cache;
use crate::config::Config;
use crate::judge::Engine;
use crate::language::{Builder, Catalog};
use crate::model::{Limits, Problem, RunSpec};
use crate::sandbox::{NoIsolation, Sandbox, has_memory_limit};
use crate::units::{ByteSize, MAX_DURATION, parse_duration};

/// The flags that say how this machine runs programs.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Running")]
pub struct MachineFlags {
    /// How many programs to run at once, at most one per usable core [default: all cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// Run programs unconfined
    #[arg(long)]
    no_sandbox: bool,
}

/// The [`MachineFlags`], and the flags that change the limits and settings of problems.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Running")]
pub struct RunFlags {
    #[command(flatten)]
    pub machine: MachineFlags,
    /// Replace the time limit, as in 2s or 500ms
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Replace the memory limit, as in 256MiB
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<ByteSize>,
    /// Multiply the time limit, for a slower or faster machine
    #[arg(long, value_name = "FACTOR", value_parser = parse_scale)]
    time_scale: Option<f64>,
    /// The settings file [default: the nearest tribunal.toml at or above the problems]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Deref for RunFlags {
    type Target = MachineFlags;

    fn deref(&self) -> &MachineFlags {
        &self.machine
    }
}

impl MachineFlags {
    /// Opens the user's cache, or a temporary one under `--no-cache`.
    pub fn cache(&self) -> Result<Cache> {
        if self.no_cache { cache::open_temporary() } else { cache::open() }
    }

    /// Returns how many programs to run at once. That is never more than there are cores, since
    /// programs that share a core only slow each other down.
    pub fn jobs(&self) -> usize {
        let cores = usable_cores();
        self.jobs.map_or(cores, |jobs| jobs.get().min(cores))
    }

    pub fn sandbox(&self) -> Result<Sandbox, NoIsolation> {
        let (sandbox, ()) = self.sandbox_while(|| ());
        sandbox
    }

    /// Makes the sandbox, and does `other_work` while it starts.
    fn sandbox_while<T>(
        &self,
        other_work: impl FnOnce() -> T,
    ) -> (Result<Sandbox, NoIsolation>, T) {
        if self.no_sandbox {
            (Ok(Sandbox::without_isolation(self.jobs())), other_work())
        } else {
            Sandbox::isolated_while(self.jobs(), other_work)
        }
    }

    /// Makes an engine that judges on this machine, in the languages of `config`.
    pub fn engine(&self, config: &Config, cache: Cache) -> Result<Engine> {
        let (sandbox, catalog) = self.sandbox_while(|| Catalog::new(config));
        let sandbox = sandbox?;
        if has_memory_limit() {
            console::warn(
                "a hard limit on memory is in force (see `ulimit -Hv` and `ulimit -Hd`), so every crash and wrong answer is JE",
            );
        }
        let builder = Builder::new(catalog?, cache, sandbox);
        Engine::new(builder, self.jobs()).context("cannot start threads")
    }
}

impl RunFlags {
    /// Reads the settings for the problem or source at `path`, and prints which file they come
    /// from.
    pub fn config(&self, path: &Path) -> Result<Config> {
        read_config(self.config.as_deref(), path)
    }

    /// Returns the file that `--config` names.
    pub fn config_file(&self) -> Option<PathBuf> {
        self.config.clone()
    }

    /// Reads the settings for `path`, opens the cache and makes the engine.
    pub fn engine_for(&self, path: &Path) -> Result<Engine> {
        self.engine(&self.config(path)?, self.cache()?)
    }

    /// Returns the limit flags as words of a command line.
    pub fn limit_flags(&self) -> Vec<String> {
        let time = self.time_limit.map(|time| format!("--time-limit={}s", time.as_secs_f64()));
        let memory = self.memory_limit.map(|size| format!("--memory-limit={}KiB", size.as_kib()));
        let scale = self.time_scale.map(|scale| format!("--time-scale={scale}"));
        [time, memory, scale].into_iter().flatten().collect()
    }

    /// Applies the limit flags.
    pub fn apply_limit_flags<'a>(&self, problems: impl IntoIterator<Item = &'a mut Problem>) {
        for problem in problems {
            self.apply_limits(problem);
        }
    }

    /// Returns `limits` as the flags change them, for a command that loads no problem.
    pub fn adjusted(&self, limits: Limits) -> Limits {
        let mut problem = Problem::default();
        problem.spec.run.limits = limits;
        self.apply_limit_flags([&mut problem]);
        problem.spec.run.limits
    }

    /// Applies the limit flags to one problem. A limit that a flag gives is meant exactly, so it is
    /// not inferred, and no language gets its allowance of extra time or memory.
    fn apply_limits(&self, problem: &mut Problem) {
        let scale = self.time_scale.unwrap_or(1.0);
        if let Some(rules) = &mut problem.authoring.time_limit_rules {
            rules.scale = scale;
            if self.time_limit.is_some() {
                rules.step = None;
            }
        }

        let RunSpec { limits, allowances, .. } = &mut problem.spec.run;
        for allowance in allowances.values_mut() {
            if self.time_limit.is_some() {
                allowance.time_factor = 1.0;
                allowance.extra_time = Duration::ZERO;
            }
            if self.memory_limit.is_some() {
                allowance.memory_factor = 1.0;
                allowance.extra_memory = ByteSize(0);
            }
            allowance.extra_time = allowance.extra_time.mul_f64(scale);
        }
        let time = self.time_limit.unwrap_or(limits.time).mul_f64(scale);
        limits.time = time.clamp(Duration::from_millis(1), MAX_DURATION);
        limits.memory = self.memory_limit.unwrap_or(limits.memory);
    }
}

/// Reads the settings from `file`, or else from the nearest `tribunal.toml` at or above `path`, and
/// prints which file that is.
pub fn read_config(file: Option<&Path>, path: &Path) -> Result<Config> {
    let config = file.map_or_else(|| Config::find(path), Config::read)?;
    if let Some(file) = &config.path {
        console::note(&format!("using {}", file.display()));
    }
    Ok(config)
}

/// Counts the cores that this process may use, under its affinity mask and any container's quota.
pub fn usable_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn parse_scale(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(scale @ 0.01..=1000.0) => Ok(scale),
        _ => Err("expected a number from 0.01 to 1000"),
    }
}
