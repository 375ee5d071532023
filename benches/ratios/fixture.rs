//! A row's temporary folder, with its problems, programs and a cache that starts empty.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::measure::succeed;

/// A right solution to the problem of [`Bench::sum_problem`].
pub const SUM_C: &str = r#"#include <stdio.h>
int main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b); }
"#;

/// The settings and the folder of one row.
pub struct Bench {
    /// How many times each contender is measured.
    pub rounds: usize,
    smoke: bool,
    /// The Tribunal that is measured.
    binary: PathBuf,
    folder: TempDir,
}

impl Bench {
    pub fn new(rounds: usize, smoke: bool) -> Result<Self> {
        let binary = std::env::var_os("TRIBUNAL_BINARY");
        let binary = std::path::absolute(binary.unwrap_or(env!("CARGO_BIN_EXE_tribunal").into()))?;
        Ok(Self { rounds, smoke, binary, folder: TempDir::new()? })
    }

    /// Chooses between a size for a real measurement and one for `--smoke`.
    pub fn size(&self, full: usize, smoke: usize) -> usize {
        if self.smoke { smoke } else { full }
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().context("a file has a folder")?)?;
        Ok(fs::write(path, contents)?)
    }

    /// Writes cases that ask for a sum, as `N.in` and an answer with this extension.
    pub fn write_sum_cases(&self, folder: &str, extension: &str, count: usize) -> Result<()> {
        for case in 0..count {
            self.write(format!("{folder}/{case}.in"), format!("{case} 7\n"))?;
            self.write(format!("{folder}/{case}.{extension}"), format!("{}\n", case + 7))?;
        }
        Ok(())
    }

    /// Writes a problem that asks for the sum of two numbers.
    pub fn sum_problem(&self, id: &str, cases: usize) -> Result<()> {
        self.write(format!("problems/{id}/problem.toml"), "")?;
        self.write_sum_cases(&format!("problems/{id}/cases"), "out", cases)
    }

    /// Builds a dynamically linked executable, `./program`.
    pub fn executable(&self, source: &str) -> Result<PathBuf> {
        self.compile("program", source)
    }

    /// Saves a source as `NAME.c`, and builds `NAME` from it.
    pub fn compile(&self, name: &str, source: &str) -> Result<PathBuf> {
        let file = format!("{name}.c");
        self.write(&file, source)?;
        succeed(self.command("cc").args(["-O2", "-w", "-o", name, &file]))?;
        Ok(self.path(name))
    }

    /// Returns a command that runs in this row's folder.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.folder.path());
        command
    }

    /// Returns a command that runs Tribunal with this row's own cache.
    pub fn tribunal(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(&self.binary);
        command.args(arguments).env("TRIBUNAL_CACHE", self.path("cache"));
        command
    }

    /// Runs Tribunal, checks that it accepted exactly `runs` cases, and returns the seconds it took.
    pub fn accept(&self, arguments: &[&str], runs: usize) -> Result<f64> {
        let finished = succeed(self.tribunal(arguments).args(["--format", "json"]))?;
        let accepted = count_cases(&finished.stdout, "AC")?;
        ensure!(accepted == runs, "Tribunal accepted {accepted} of {runs} runs");
        Ok(finished.seconds)
    }
}

/// Counts the cases of a JSON report that have this verdict. All must have run in the sandbox.
pub fn count_cases(report: &str, verdict: &str) -> Result<usize> {
    let report: Value = serde_json::from_str(report).context("Tribunal printed no report")?;
    let rows = report["results"].as_array().context("the report has no results")?;
    ensure!(rows.iter().all(|row| row["sandbox"] != "none"), "the sandbox is off");
    let cases = rows.iter().filter_map(|row| row["cases"].as_array()).flatten();
    Ok(cases.filter(|case| case["verdict"] == verdict).count())
}
