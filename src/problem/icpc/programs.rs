//! Finds a package's programs among the litter, and tells their languages.

use std::path::Path;

use super::files::{files_under, inner, read_start};
use super::{Notes, Package};
use crate::model::{Checker, CheckerProtocol, Tool, Validator, ValidatorKind};
use crate::problem::fault::Fault;
use crate::problem::folder::{Entry, Folder, Kind};
use crate::problem::layout::{HEADERS, SOURCES};

/// Tribunal's ids for one of the format's language codes, the usual one first.
pub fn language_ids(code: &str) -> &'static [&'static str] {
    match code {
        "c" => &["c"],
        "cpp" => &["cpp"],
        "java" => &["java"],
        "kotlin" => &["kotlin"],
        "python3" | "python" => &["python", "pypy"],
        "javascript" => &["javascript"],
        "rust" => &["rust"],
        "go" => &["go"],
        _ => &[],
    }
}

pub fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

pub fn is_source(path: &Path) -> bool {
    SOURCES.contains(&extension(path))
}

pub fn is_header(path: &Path) -> bool {
    HEADERS.contains(&extension(path))
}

pub fn is_program(entry: &Entry) -> bool {
    let is_binary = || read_start(&entry.path, 512).is_ok_and(|start| start.contains(&0));
    match entry.kind {
        Kind::Folder => !entry.is_accessory(),
        _ => is_source(&entry.path) || !(entry.is_accessory() || is_binary()),
    }
}

/// What a program's files say of its language, beyond what their extensions usually mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Usual,
    /// `.C`, which differs from `.c` only in case.
    Cpp,
    Python2,
}

impl Dialect {
    pub fn of(path: &Path) -> Result<Self, Fault> {
        for file in files_under(path)? {
            match extension(&file.path) {
                "C" => return Ok(Self::Cpp),
                "py2" => return Ok(Self::Python2),
                "py" => {
                    let start = read_start(&file.path, 200)?;
                    let start = String::from_utf8_lossy(&start);
                    let line = start.lines().next().unwrap_or_default();
                    if line.starts_with("#!")
                        && (line.contains("python2") || line.contains("pypy2"))
                    {
                        return Ok(Self::Python2);
                    }
                }
                _ => {}
            }
        }
        Ok(Self::Usual)
    }

    pub fn language(self) -> Option<String> {
        (self == Self::Cpp).then(|| "cpp".to_owned())
    }
}

impl Package<'_> {
    /// A lone source is built with the headers that lie beside it in `home`.
    fn tool(&self, path: &Path, home: &Folder) -> Result<(Tool, Dialect), Fault> {
        let dialect = Dialect::of(path)?;
        let is_wanted =
            |file: &&Entry| file.kind == Kind::File && is_header(&file.path) && path.is_file();
        let headers = home.files().filter(is_wanted).map(|file| self.usable(&file.path));
        let headers = headers.collect::<Result<_, _>>()?;
        Ok((Tool { path: self.usable(path)?, headers, language: dialect.language() }, dialect))
    }

    /// The one program in a folder of these names. A name in the plural holds programs, and one
    /// in the singular is a program.
    fn only_tool(
        &self,
        keys: &[&str],
        what: &str,
        notes: &mut Notes,
    ) -> Result<Option<Tool>, Fault> {
        let mut found = Vec::new();
        let homes = inner(&self.folder, keys)?;
        for home in &homes {
            let programs: Vec<_> = home.entries.iter().filter(|entry| is_program(entry)).collect();
            let has_files = programs.iter().any(|entry| entry.kind != Kind::Folder);
            let has_script = home.files().any(|file| file.key == "build" || file.key == "run");
            let is_singular = !home.path.to_string_lossy().ends_with('s');
            if has_script || (is_singular && has_files) {
                found.push((&home.path, home));
            } else {
                found.extend(programs.iter().map(|entry| (&entry.path, home)));
            }
        }
        // One name may be a link to the other, for the sake of older tools.
        found.dedup_by_key(|(path, _)| path.canonicalize().unwrap_or(path.to_path_buf()));
        let (path, home) = match found[..] {
            [] => return Ok(None),
            [only] => only,
            [(_, home), ..] => {
                return Err(Fault::Unsupported(home.path.clone(), format!("more than one {what}")));
            }
        };
        let (tool, dialect) = self.tool(path, home)?;
        if dialect == Dialect::Python2 {
            notes
                .warnings
                .push(format!("{} is in Python 2, but is run by Python 3", path.display()));
        }
        Ok(Some(tool))
    }

    pub fn grader(&self, notes: &mut Notes) -> Result<Option<Tool>, Fault> {
        self.only_tool(&["graders", "grader"], "grader", notes)
    }

    pub fn checker(&self, notes: &mut Notes) -> Result<Option<Checker>, Fault> {
        let keys = ["output_validator", "output_validators"];
        let (kind, bounds) = (&self.metadata.kind, &self.metadata.bounds);
        let is_needed = kind.is_custom == Some(true) || kind.is_interactive || kind.is_multi_pass;
        let special = self.metadata.special.as_ref();
        if kind.is_custom == Some(false) && !is_needed && special.is_none() {
            let homes = inner(&self.folder, &keys)?;
            let unused = homes.iter().filter(|home| home.entries.iter().any(is_program));
            notes.warnings.extend(unused.map(|home| {
                let path = home.path.display();
                format!("{path} is not used, since problem.yaml lacks `validation: custom`")
            }));
            return Ok(None);
        }
        let program = self.only_tool(&keys, "output validator", notes)?;
        let is_named_run = special.is_some_and(|special| special.starts_with("special_run"));
        if let Some(special) = special.filter(|_| program.is_none() || (is_named_run && !is_needed))
        {
            let feature = format!("a program that only DOMjudge has (`{special}`)");
            return Err(Fault::Unsupported(self.folder.path.clone(), feature));
        }
        if is_needed && program.is_none() {
            let cause = "problem.yaml calls for an output validator; put one in output_validator/";
            return Err(Fault::Package(self.folder.path.clone(), cause.to_owned()));
        }
        Ok(program.map(|program| Checker {
            program,
            protocol: CheckerProtocol::Icpc,
            interactive: kind.is_interactive,
            passes: if kind.is_multi_pass { bounds.passes } else { 1 },
            args: self.metadata.validator_flags.clone(),
            score_unit: None,
            result_checker: None,
            limits: bounds.checker,
        }))
    }

    /// One that cannot be used is a remark, since judging does not need it.
    pub fn validators(&self, notes: &mut Notes) -> Result<Vec<Validator>, Fault> {
        let mut validators = Vec::new();
        for home in inner(&self.folder, &["input_validators", "input_format_validators"])? {
            for entry in home.entries.iter().filter(|entry| is_program(entry)) {
                let inside = Folder::read(&entry.path).ok();
                let is_script = |file: &Entry| ["ctd", "viva"].contains(&extension(&file.path));
                let entry = match inside.as_ref().map(|folder| &folder.entries[..]) {
                    Some([only]) if is_script(only) => only,
                    _ => entry,
                };
                let kind = match extension(&entry.path) {
                    "ctd" => ValidatorKind::Checktestdata,
                    "viva" => ValidatorKind::Viva,
                    _ => ValidatorKind::Icpc,
                };
                let name =
                    entry.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                let cause = match self.tool(&entry.path, &home) {
                    Ok((_, Dialect::Python2)) => "it is in Python 2".to_owned(),
                    Ok((tool, _)) => {
                        validators.push(Validator { name, tool, kind });
                        continue;
                    }
                    Err(fault) => fault.to_string(),
                };
                notes.remarks.push(format!("{} validates no input: {cause}", entry.path.display()));
            }
        }
        for home in inner(&self.folder, &["answer_validators"])? {
            notes.remarks.push(format!("{} is not used", home.path.display()));
        }
        Ok(validators)
    }
}
