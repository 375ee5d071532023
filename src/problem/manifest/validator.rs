//! `validator`: a program's path, or a table that also has its protocol and arguments.

use std::fs;
use std::path::Path;

use regex::bytes::Regex;
use toml::Spanned;

use super::Manifest;
use crate::model::{Validator, ValidatorKind};
use crate::problem::folder::Folder;
use crate::text::Diagnostic;

const KEYS: [&str; 3] = ["program", "protocol", "args"];
/// 42 as an exit code, a function's result or a constant, and not as a bound.
const EXITS_42: &str = r"(?i)(exit\s*\(|exit\s|return\s*\(?|[^<>=!]=|#define\s+\w+\s)\s*42\b";

impl Manifest {
    /// The validator, and the arguments that every case gives it.
    pub fn validator(&self, folder: &Path) -> Result<Option<(Validator, Vec<String>)>, Diagnostic> {
        let Some(value) = &self.keys.validator else { return Ok(None) };
        let [program, protocol, args] = self.program_keys(value, "validator", KEYS)?;
        let Some(program) = program else {
            return self.refuse(value, "the validator has no program", "add `program = ...`");
        };
        let tool = self.tool(folder, &self.text(program)?, "the validator")?;
        let is_script = tool.path.extension().is_some_and(|end| end.eq_ignore_ascii_case("ctd"));
        let kind = match protocol {
            _ if is_script => {
                let title = "a Checktestdata script has no protocol and takes no arguments";
                self.forbid(protocol.or(args).map(Spanned::span), title, "remove this")?;
                ValidatorKind::Checktestdata
            }
            None => guess_protocol(&tool.path),
            Some(protocol) => match self.text(protocol)?.get_ref().as_str() {
                "testlib" => ValidatorKind::Testlib,
                "icpc" => ValidatorKind::Icpc,
                _ => {
                    let label = "expected \"testlib\" or \"icpc\"";
                    return self.refuse(protocol, "unknown protocol", label);
                }
            },
        };
        let name = tool.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Some((Validator { name, tool, kind }, self.words(args)?)))
    }
}

/// A wrong guess cannot pass unseen: it makes every input invalid, with the exit code's meaning.
fn guess_protocol(path: &Path) -> ValidatorKind {
    let sources: Vec<_> = match Folder::read(path) {
        Ok(folder) => folder
            .files()
            .filter(|file| file.path.is_file())
            .flat_map(|file| fs::read(&file.path))
            .collect(),
        Err(_) => fs::read(path).into_iter().collect(),
    };
    let mentions = |pattern| {
        Regex::new(pattern).is_ok_and(|found| sources.iter().any(|source| found.is_match(source)))
    };
    if !mentions(r"testlib\.h") && mentions(EXITS_42) {
        ValidatorKind::Icpc
    } else {
        ValidatorKind::Testlib
    }
}
