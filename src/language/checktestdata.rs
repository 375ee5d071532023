//! Finds an installed interpreter of Checktestdata, a language in which packages write validators.
//!
//! There are two interpreters, which take the same arguments and give the same exit codes: the C++
//! program `checktestdata`, and a Python package whose command is `pyctd`. The first is preferred.
//! Either is looked up like a language's toolchain, to learn which folders the sandbox must show.

use std::path::Path;

use super::installation::which;
use super::placeholders::Placeholders;
use super::program::{Origin, Program};
use super::sources::read_start;
use super::{Builder, Language, Toolchain};
use crate::cache::Key;
use crate::config::LanguageTable;
use crate::model::Limits;
use crate::sandbox::Execution;

/// A script that prints where a Python is installed, and fails if that Python lacks the package.
const LOCATE_PYTHON: &str =
    "import sys, checktestdata; print(sys.executable, sys.base_prefix, sys.prefix, sep='\\n')";

/// An interpreter of Checktestdata scripts.
#[derive(Debug)]
pub struct Checktestdata<'a> {
    program: Program<'a>,
    fingerprint: Key,
}

impl Builder {
    /// Finds an interpreter. The error says what to install.
    pub fn checktestdata(&self) -> Result<Checktestdata<'_>, String> {
        let pyctd = if which("checktestdata").is_none() { which("pyctd") } else { None };
        let mut table = LanguageTable {
            install: Some("install it with `pip install checktestdata`".into()),
            tool: Some(vec!["checktestdata".into()]),
            ..LanguageTable::default()
        };
        if let Some(pyctd) = &pyctd {
            table.tool = Some(possible_pythons(pyctd));
            table.locate = Some(["{tool}", "-E", "-c", LOCATE_PYTHON].map(String::from).into());
            table.needs = Some(vec!["pyctd".into()]);
        }
        let language = Language::new("Checktestdata".into(), table);
        let toolchain =
            Toolchain::find(language, &self.cache).map_err(|error| error.to_string())?;

        let mut invocation = toolchain.invocation(&[], &Placeholders::default(), None);
        invocation.command.push(toolchain.tool.into());
        if let Some(pyctd) = &pyctd {
            invocation.command.extend(["-m".into(), "checktestdata".into()]);
            // The sandbox has a home of its own, where `pip install --user` has put nothing. So
            // Python is pointed at the `PREFIX` of `PREFIX/bin/pyctd`.
            if let Some(prefix) = pyctd.ancestors().nth(2) {
                invocation.env.insert("PYTHONUSERBASE".into(), prefix.into());
            }
        }
        let program = self.program(Origin::Prebuilt(invocation));
        Ok(Checktestdata { program, fingerprint: toolchain.fingerprint })
    }
}

/// Lists the Pythons that may have the package, likeliest first. The `#!` line of `pyctd` names the
/// right one, unless `pyctd` is a version manager's shim.
fn possible_pythons(pyctd: &Path) -> Vec<String> {
    let start = read_start(pyctd, 512).unwrap_or_default();
    let start = String::from_utf8_lossy(&start);
    let interpreter = start.strip_prefix("#!").and_then(|line| line.split_whitespace().next());
    let sibling = pyctd.with_file_name("python3");
    let pythons =
        [interpreter.filter(|path| path.contains("/py")), sibling.to_str(), Some("python3")];
    pythons.into_iter().flatten().map(String::from).collect()
}

impl Checktestdata<'_> {
    /// Describes a run of the interpreter, to which the caller adds a script as an argument.
    pub fn execution<'e>(&self, limits: &Limits) -> Execution<'e> {
        self.program.execution(limits)
    }

    /// Returns a key that changes whenever the interpreter does.
    pub fn fingerprint(&self) -> Key {
        self.fingerprint
    }
}
