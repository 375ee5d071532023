//! The flags shared by every command that runs programs, and the engine that they describe.

use std::num::NonZeroUsize;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;

use super::console;
use crate::cache::Cache;
use crate::config::Config;
use crate::judge::Engine;
use crate::language::{Builder, Catalog};
use crate::model::Problem;
use crate::sandbox::{NoIsolation, Sandbox, has_inherited_limits, stack_limit};
use crate::units::{ByteSize, MAX_DURATION, parse_duration};

/// How this machine runs programs.
#[derive(Debug, clap::Args)]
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

/// The same, with the limits and settings of the problems.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Running")]
pub struct RunFlags {
    #[command(flatten)]
    machine: MachineFlags,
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
    pub fn cache(&self) -> anyhow::Result<Cache> {
        open_cache(self.no_cache)
    }

    pub fn jobs(&self) -> usize {
        // Programs that share a core slow each other down, and CPU-bound work gains nothing by it.
        // This count heeds both the affinity mask and a container's CPU quota.
        let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        self.jobs.map_or(cores, |jobs| jobs.min(cores)).get()
    }

    pub fn sandbox(&self) -> Result<Sandbox, NoIsolation> {
        if self.no_sandbox {
            Ok(Sandbox::unconfined(self.jobs()))
        } else {
            Sandbox::confined(self.jobs())
        }
    }

    pub fn engine(&self, config: &Config, cache: Cache) -> anyhow::Result<Engine> {
        let sandbox = self.sandbox()?;
        if has_inherited_limits() {
            console::warn(
                "a hard limit on CPU time or memory is in force (see `ulimit -Ha`); a program that meets it gets RE",
            );
        }
        let builder = Builder::new(Catalog::new(config)?, cache, sandbox);
        Engine::new(builder, self.jobs()).context("cannot start threads")
    }
}

impl RunFlags {
    /// Reads the settings that apply to the problems at `near`.
    pub fn config(&self, near: &Path) -> anyhow::Result<Config> {
        let config = self.config.as_deref().map_or_else(|| Config::find(near), Config::read)?;
        if let Some(path) = &config.path {
            console::note(&format!("using {}", path.display()));
        }
        Ok(config)
    }

    #[cfg(feature = "web")]
    pub fn config_file(&self) -> Option<PathBuf> {
        self.config.clone()
    }

    /// Applies the limit flags, and warns once if the stack cannot follow the memory limit.
    pub fn adjust<'a>(&self, all: impl IntoIterator<Item = &'a mut Problem>) {
        let mut short_stack = None;
        for problem in all {
            let crate::model::RunSpec { limits, allowances, .. } = &mut problem.spec.run;
            if let Some(timing) = &mut problem.authoring.time_limit_rules {
                timing.resolution.take_if(|_| self.time_limit.is_some());
                timing.scale = self.time_scale.unwrap_or(1.0);
            }
            // A limit given by a flag is meant exactly.
            for allowance in allowances.values_mut() {
                if self.time_limit.is_some() {
                    (allowance.time_factor, allowance.extra_time) = (1.0, Duration::ZERO);
                }
                if self.memory_limit.is_some() {
                    (allowance.memory_factor, allowance.extra_memory) = (1.0, ByteSize(0));
                }
                allowance.extra_time = allowance.extra_time.mul_f64(self.time_scale.unwrap_or(1.0));
            }
            let time =
                self.time_limit.unwrap_or(limits.time).mul_f64(self.time_scale.unwrap_or(1.0));
            limits.time = time.clamp(Duration::from_millis(1), MAX_DURATION);
            limits.memory = self.memory_limit.unwrap_or(limits.memory);
            if let (stack, true) = stack_limit(limits.memory) {
                short_stack = Some(stack);
            }
        }
        if let Some(stack) = short_stack {
            console::warn(&format!(
                "the hard stack limit is {stack}, so deep recursion may crash; raise it with `ulimit -Hs` in a new login"
            ));
        }
    }
}

/// The user's cache, or a temporary one if that is not wanted or cannot be had.
pub fn open_cache(bypass: bool) -> anyhow::Result<Cache> {
    let cap = super::cache::cap()?;
    if let Some(root) = Cache::default_root().filter(|_| !bypass) {
        match Cache::open(&root) {
            Ok(cache) => return Ok(cache.with_cap(cap)),
            Err(error) => console::warn(&format!(
                "cannot use {} as the cache: {error}; set TRIBUNAL_CACHE to a writable folder to keep builds",
                root.display()
            )),
        }
    }
    Cache::temporary().context("cannot make a temporary folder; set TMPDIR to a writable one")
}

fn parse_scale(text: &str) -> Result<f64, &'static str> {
    let scale = text.parse().ok().filter(|scale| (0.01..=1000.0).contains(scale));
    scale.ok_or("expected a number from 0.01 to 1000")
}
