//! Finds an ICPC package's checker, grader and input validators, and works out their languages.
//!
//! A program is one source file or a folder of them. The format calls the checker an output
//! validator. The binaries, notes and backups that lie among real packages' programs are skipped.

use std::path::Path;

use super::leftovers::{is_leftover, is_template};
use super::{Metadata, Package};
use crate::model::{Checker, CheckerProtocol, PackageCheckerRules, Tool, Validator, ValidatorKind};
use crate::problem::{
    Entry, Folder, LoadError, Result, extension, files_under, is_header, is_source, read_start,
};

/// The file in which a Python program of several files starts.
pub const PYTHON_MAIN: &str = "__main__.py";
const CHECKER_FOLDERS: [&str; 2] = ["output_validator", "output_validators"];

/// Returns Tribunal's ids for one of the format's language codes, the usual one first.
pub fn language_ids(code: &str) -> Vec<String> {
    match code {
        "c" | "cpp" | "java" | "kotlin" | "javascript" | "rust" | "go" => vec![code.to_owned()],
        "python3" | "python" => vec!["python".to_owned(), "pypy".to_owned()],
        _ => Vec::new(),
    }
}

/// Whether an entry is a source, a script or a folder that may hold a program.
pub fn is_program(entry: &Entry) -> bool {
    // A folder cannot be read as a file, so it never counts as a binary.
    let is_binary = || read_start(&entry.path, 512).is_ok_and(|start| start.contains(&0));
    (!entry.is_folder() && is_source(&entry.path)) || (entry.may_be_program() && !is_binary())
}

/// What a program's files say about its language, beyond what their extensions usually mean.
#[derive(PartialEq)]
pub enum Dialect {
    Usual,
    /// C++ with the extension `.C`, which would otherwise be taken for `.c`.
    Cpp,
    Python2,
}

impl Dialect {
    pub fn of(program: &Path) -> Result<Self> {
        for file in files_under(program)? {
            match extension(&file.path) {
                "C" => return Ok(Self::Cpp),
                "py2" => return Ok(Self::Python2),
                "py" if has_python2_shebang(&read_start(&file.path, 200)?) => {
                    return Ok(Self::Python2);
                }
                _ => {}
            }
        }
        Ok(Self::Usual)
    }

    /// Returns the id of the language, if the extension alone would lead to the wrong one.
    pub fn language(&self) -> Option<String> {
        (*self == Self::Cpp).then(|| "cpp".to_owned())
    }
}

fn has_python2_shebang(start: &[u8]) -> bool {
    let start = String::from_utf8_lossy(start);
    let line = start.lines().next().unwrap_or_default();
    line.starts_with("#!") && (line.contains("python2") || line.contains("pypy2"))
}

impl Package<'_> {
    /// Makes the tool at `path`. A lone source is built with the headers beside it in `folder`.
    fn tool(&self, path: &Path, folder: &Folder) -> Result<Tool> {
        let mut headers = Vec::new();
        for file in folder.files() {
            if path.is_file() && file.is_file() && is_header(&file.path) {
                headers.push(self.usable_path(&file.path)?);
            }
        }
        let path = self.usable_path(path)?;
        Ok(Tool { language: Dialect::of(&path)?.language(), path, headers })
    }

    /// Returns the one program in the folders with these names. `role` names it in an error.
    fn only_tool(&mut self, folder_names: &[&str], role: &str) -> Result<Option<Tool>> {
        let folders = self.subfolders(folder_names)?;
        // Each pair is a program's path and the folder in which its headers are looked for.
        let mut found = Vec::new();
        for folder in &folders {
            // `output_validators/` holds programs, whereas `output_validator/` is itself a program.
            let is_singular = !folder.path.to_string_lossy().ends_with('s');
            let has_script = folder.named(&["build", "run"]).any(|entry| !entry.is_folder());
            let has_source =
                folder.files().any(|file| is_program(file) && !is_template(&file.path));
            if has_script || (is_singular && has_source) {
                found.push((&folder.path, folder));
            } else {
                let programs = folder.entries.iter().filter(|entry| is_program(entry));
                found.extend(programs.map(|program| (&program.path, folder)));
            }
        }
        // One name may be a link to the other, for the sake of older tools.
        found.dedup_by_key(|(path, _)| path.canonicalize().unwrap_or(path.clone()));

        let paths: Vec<_> = found.iter().map(|(path, _)| path.as_path()).collect();
        let (leftovers, found): (Vec<_>, Vec<_>) =
            found.iter().copied().partition(|(path, _)| is_leftover(path, &paths));
        for (path, _) in leftovers {
            self.notes.warn(path, format!("is not used: it is no {role} that can be run"));
        }

        let Some((path, folder)) = found.first() else { return Ok(None) };
        if found.len() > 1 {
            return Err(LoadError::unsupported(&folder.path, format!("more than one {role}")));
        }
        let tool = self.tool(path, folder)?;
        if Dialect::of(&tool.path)? == Dialect::Python2 {
            self.notes.warn(path, "is in Python 2, but is run by Python 3");
        }
        Ok(Some(tool))
    }

    /// Returns the program that combines the results of a legacy package's groups, if there is one.
    pub fn grader(&mut self) -> Result<Option<Tool>> {
        self.only_tool(&["graders", "grader"], "grader")
    }

    /// Returns the checker, or `None` if outputs go to the built-in comparison.
    pub fn checker(&mut self, is_legacy: bool) -> Result<Option<Checker>> {
        let Metadata { kind, limits, domjudge_checker, validator_flags, .. } = self.metadata;
        let is_needed = kind.has_checker == Some(true) || kind.has_dialogue();
        if kind.has_checker == Some(false) && !is_needed && domjudge_checker.is_none() {
            for folder in self.subfolders(&CHECKER_FOLDERS)? {
                if folder.entries.iter().any(is_program) {
                    let text = "is not used, since problem.yaml lacks `validation: custom`";
                    self.notes.warn(&folder.path, text);
                }
            }
            return Ok(None);
        }

        let program = self.only_tool(&CHECKER_FOLDERS, "output validator")?;
        // The package's own program can stand in for DOMjudge's. For `special_run`, which changes
        // how submissions are run, problem.yaml has to ask for it as well.
        if let Some(setting) = domjudge_checker
            && (program.is_none() || (setting.starts_with("special_run") && !is_needed))
        {
            let feature = format!("a program that only DOMjudge has (`{setting}`)");
            return Err(LoadError::unsupported(&self.folder.path, feature));
        }
        if is_needed && program.is_none() {
            let cause = "problem.yaml calls for an output validator; put one in output_validator/";
            return Err(LoadError::invalid(&self.folder.path, cause));
        }
        Ok(program.map(|program| Checker {
            program,
            protocol: CheckerProtocol::Icpc,
            interactive: kind.is_interactive,
            passes: if kind.is_multi_pass { limits.passes } else { 1 },
            args: validator_flags.clone(),
            score_unit: None,
            result_checker: None,
            limits: limits.checker,
            package_rules: Some(PackageCheckerRules {
                sees_submission: !is_legacy,
                ..PackageCheckerRules::default()
            }),
        }))
    }

    /// Returns the input validators. Judging does not need them, so an unusable one is left out
    /// with a remark.
    pub fn validators(&mut self) -> Result<Vec<Validator>> {
        let mut validators = Vec::new();
        for folder in self.subfolders(&["input_validators", "input_format_validators"])? {
            let programs = folder.entries.iter().filter(|entry| is_program(entry));
            let paths: Vec<_> = programs.map(|entry| entry.path.as_path()).collect();
            for candidate in &paths {
                let mut path = candidate.to_path_buf();
                // A script may lie alone in a folder.
                if let Ok(inner) = self.metadata.names.read_folder(&path)
                    && let [script] = &inner.entries[..]
                    && validator_kind(&script.path) != ValidatorKind::Icpc
                {
                    path = script.path.clone();
                }
                if validator_kind(&path) == ValidatorKind::Icpc && is_leftover(&path, &paths) {
                    self.notes
                        .remark(&path, "validates no input: it is no program that can be run");
                    continue;
                }
                match self.tool(&path, &folder) {
                    Err(error) => self.notes.remark(&path, format!("validates no input: {error}")),
                    Ok(tool) if Dialect::of(&tool.path)? == Dialect::Python2 => {
                        self.notes.remark(&path, "validates no input: it is in Python 2");
                    }
                    Ok(tool) => {
                        let name = path.file_stem().unwrap_or_default().display().to_string();
                        validators.push(Validator { name, tool, kind: validator_kind(&path) });
                    }
                }
            }
        }
        for folder in self.subfolders(&["answer_validators"])? {
            self.notes.remark(&folder.path, "is not used");
        }
        Ok(validators)
    }
}

fn validator_kind(path: &Path) -> ValidatorKind {
    match extension(path) {
        "ctd" => ValidatorKind::Checktestdata,
        "viva" => ValidatorKind::Viva,
        _ => ValidatorKind::Icpc,
    }
}
