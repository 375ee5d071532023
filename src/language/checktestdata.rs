//! Finds an installed interpreter of Checktestdata scripts, and what it needs in a cell.
//!
//! The C++ program `checktestdata` and the Python package, whose command is `pyctd`, take the same
//! arguments and give the same exit codes.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::program::Kind;
use super::{Builder, Language, Program, Toolchain, locate};
use crate::cache::Key;
use crate::config::LanguageTable;
use crate::model::Limits;
use crate::sandbox::{Execution, View};

const LOCATE: &str =
    "import sys, checktestdata; print(sys.executable, sys.base_prefix, sys.prefix, sep='\\n')";

/// An interpreter, whose command lacks only the script.
#[derive(Debug)]
pub struct Checktestdata<'a> {
    program: Program<'a>,
    toolchain: Toolchain,
    env: Vec<(OsString, OsString)>,
}

impl Builder {
    /// The error says what to install.
    pub fn checktestdata(&self) -> Result<Checktestdata<'_>, String> {
        let mut table = LanguageTable {
            install: Some("install it with `pip install checktestdata`".into()),
            tool: Some(vec!["checktestdata".into()]),
            ..LanguageTable::default()
        };
        let script = locate::which("pyctd").filter(|_| locate::which("checktestdata").is_none());
        if let Some(script) = &script {
            table.tool = Some(pythons(script));
            table.locate = Some(["{tool}", "-E", "-c", LOCATE].map(String::from).into());
            table.needs = Some(vec!["pyctd".into()]);
        }
        let language = Language { id: "checktestdata".into(), name: "Checktestdata".into(), table };
        let toolchain = Toolchain::find(&language, &self.cache).map_err(|e| e.to_string())?;
        let mut env = toolchain.environment(&language, &Default::default());
        let mut command = vec![toolchain.tool.clone().into()];
        if let Some(script) = &script {
            command.extend(["-m".into(), "checktestdata".into()]);
            // A cell has a home of its own, where `pip install --user` has put nothing.
            env.extend(
                script.ancestors().nth(2).map(|base| ("PYTHONUSERBASE".into(), base.into())),
            );
        }
        Ok(Checktestdata { program: self.program(Kind::Command(command)), toolchain, env })
    }
}

/// Where the package's Python may be. A version manager's shim does not name it.
fn pythons(script: &Path) -> Vec<String> {
    let mut start = Vec::new();
    let _ = File::open(script).and_then(|file| file.take(512).read_to_end(&mut start));
    let start = String::from_utf8_lossy(&start);
    let named = start.strip_prefix("#!").and_then(|line| line.split_whitespace().next());
    let beside = script.with_file_name("python3");
    let candidates = [named.filter(|name| name.contains("/py")), beside.to_str(), Some("python3")];
    candidates.into_iter().flatten().map(String::from).collect()
}

impl Checktestdata<'_> {
    /// Unlike a command of the user's own, it sees only the system and its installation.
    pub fn execution<'e>(&self, limits: &Limits) -> Execution<'e> {
        let mut execution = self.program.execution(limits);
        execution.setup.view = View::System(self.toolchain.mounts.clone());
        execution.launch.env = self.env.clone();
        execution.launch.folder = None;
        execution
    }

    pub fn fingerprint(&self) -> Key {
        self.toolchain.fingerprint
    }
}
