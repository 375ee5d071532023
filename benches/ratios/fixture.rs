//! A row's temporary folder, with its problems, programs and a cache that starts empty.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::measure::succeed;

pub const SUM_C: &str = r#"#include <stdio.h>
int main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b); }
"#;

pub struct Bench {
    pub rounds: usize,
    smoke: bool,
    binary: PathBuf,
    folder: TempDir,
}

impl Bench {
    pub fn new(rounds: usize, smoke: bool) -> Result<Self> {
        let binary = std::env::var_os("TRIBUNAL_BINARY");
        let binary = std::path::absolute(binary.unwrap_or(env!("CARGO_BIN_EXE_tribunal").into()))?;
        Ok(Self { rounds, smoke, binary, folder: TempDir::new()? })
    }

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

    /// Writes cases that ask for a sum, as `N.in` and `N.{answer}`.
    pub fn sums(&self, folder: &str, answer: &str, count: usize) -> Result<()> {
        (0..count).try_for_each(|case| {
            self.write(format!("{folder}/{case}.in"), format!("{case} 7\n"))?;
            self.write(format!("{folder}/{case}.{answer}"), format!("{}\n", case + 7))
        })
    }

    pub fn sum_problem(&self, id: &str, cases: usize) -> Result<()> {
        self.write(format!("problems/{id}/problem.toml"), "")?;
        self.sums(&format!("problems/{id}/cases"), "out", cases)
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

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.folder.path());
        command
    }

    pub fn tribunal(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(&self.binary);
        command.args(arguments).env("TRIBUNAL_CACHE", self.path("cache"));
        command
    }

    /// The seconds that Tribunal takes to accept exactly `runs` runs.
    pub fn accept(&self, arguments: &[&str], runs: usize) -> Result<f64> {
        let finished = succeed(self.tribunal(arguments).args(["--format", "json"]))?;
        let accepted = count_cases(&finished.stdout, "AC")?;
        ensure!(accepted == runs, "Tribunal accepted {accepted} of {runs} runs");
        Ok(finished.seconds)
    }
}

/// How many cases of a JSON report have this verdict. All must have run in the sandbox.
pub fn count_cases(report: &str, verdict: &str) -> Result<usize> {
    let report: Value = serde_json::from_str(report).context("Tribunal printed no report")?;
    let rows = report["results"].as_array().context("the report has no results")?;
    ensure!(rows.iter().all(|row| row["sandbox"] != "none"), "the sandbox is off");
    let cases = rows.iter().filter_map(|row| row["cases"].as_array()).flatten();
    Ok(cases.filter(|case| case["verdict"] == verdict).count())
}
