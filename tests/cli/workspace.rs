//! A temporary folder in which a test lays out files and runs Tribunal, and assertions on the rows
//! of its JSON report. A *row* is the result of one submission on one problem.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use rustix::process::Pid;
use serde_json::Value;
use tempfile::TempDir;

/// The binary that Cargo built for these tests.
pub const BINARY: &str = env!("CARGO_BIN_EXE_tribunal");

/// A right solution to the problem of [`Workspace::with_sum`].
pub const SUM_C: &str = r#"#include <stdio.h>
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }
"#;

/// A temporary folder, which is removed when this is dropped.
pub struct Workspace(TempDir);

/// The exit code and output of a command.
#[derive(Debug)]
pub struct Ran {
    /// The exit code, or `None` if a signal ended the command.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Workspace {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Returns a workspace with the problem `sum`, whose `problem.toml` is `manifest`. Its one case
    /// has the input `2 3` and the answer `5`.
    pub fn with_sum(manifest: &str) -> Self {
        let workspace = Self::new();
        workspace.write("problems/sum/problem.toml", manifest);
        workspace.write("problems/sum/cases/1.in", "2 3\n");
        workspace.write("problems/sum/cases/1.out", "5\n");
        workspace
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file and any folders above it, and returns its full path.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Returns a command that runs Tribunal in this folder. All tests share one cache, so that each
    /// toolchain is prepared only once.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let binary = std::env::var_os("TRIBUNAL_BINARY").unwrap_or(BINARY.into());
        let mut command = Command::new(binary);
        command.args(arguments).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("TRIBUNAL_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// Saves a source, judges it on the problem `sum`, and returns its row.
    pub fn judge(&self, name: &str, source: impl AsRef<[u8]>) -> Value {
        self.write(name, source);
        self.run(&["judge", "--format", "json", "sum", &format!("./{name}")]).row()
    }
}

impl Ran {
    /// Runs a command to its end.
    pub fn of(command: &mut Command) -> Self {
        Self::from_output(command.output().unwrap())
    }

    /// Fails the test if Tribunal panicked, whatever else the test expects.
    pub fn from_output(Output { status, stdout, stderr }: Output) -> Self {
        let stdout = String::from_utf8_lossy(&stdout).into_owned();
        let stderr = String::from_utf8_lossy(&stderr).into_owned();
        assert!(!stderr.contains("panicked at src/"), "{stderr}");
        Self { code: status.code(), stdout, stderr }
    }

    /// Parses standard output as JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// Returns the first row of the JSON report.
    pub fn row(&self) -> Value {
        let row = self.json()["results"][0].take();
        assert!(row.is_object(), "{self:?}");
        row
    }
}

/// Returns the children of every thread of a process. A process that has ended has none.
pub fn children(pid: Pid) -> Vec<Pid> {
    let Ok(threads) = fs::read_dir(format!("/proc/{pid}/task")) else { return Vec::new() };
    let mut children = Vec::new();
    for thread in threads.flatten() {
        let list = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        children.extend(list.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)));
    }
    children
}

#[track_caller]
pub fn assert_verdict(row: &Value, verdict: &str) {
    assert_eq!(row["verdict"], verdict, "{row:#}");
}

/// Asserts the verdict, and that the row's message, its advice or its first case's message holds `text`.
#[track_caller]
pub fn assert_explained(row: &Value, verdict: &str, text: &str) {
    assert_verdict(row, verdict);
    let messages = [&row["message"], &row["advice"][0]["text"], &row["cases"][0]["message"]];
    let found = messages
        .iter()
        .filter_map(|message| message.as_str())
        .any(|message| message.contains(text));
    assert!(found, "no message holds {text:?}: {row:#}");
}
