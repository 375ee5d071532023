//! Reads the programs of a Polygon package: their languages, the resource files that they are built
//! with, and the checker, interactor and validators among them.
//!
//! A package may also ship executables, but only sources are used.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;
use std::{fs, iter};

use memchr::memmem;
use regex::bytes::Regex;

use super::Element;
use crate::model::{
    BuildSpec, Checker, CheckerProtocol, JudgeSpec, Limits, PackageCheckerRules, ScoreUnit,
    SuppliedFile, Tool, Validator, ValidatorKind,
};
use crate::problem::{Notes, Result, extension, is_header};
use crate::units::ByteSize;

const CHECKER_TIME: Duration = Duration::from_secs(30);
const CHECKER_MEMORY: ByteSize = ByteSize::mib(1024);
/// The extensions of resources that only serve to typeset statements.
const TYPESETTING_EXTENSIONS: [&str; 3] = ["sty", "tex", "ftl"];
/// The include guard of `testlib.h`, which marks a copy of it under any name.
const TESTLIB_GUARD: &[u8] = b"#define _TESTLIB_H_";
/// Matches the options `--testset` and `--group`, and calls of testlib's functions that read them.
static GROUP_REQUEST: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x-u)
        --(testset|group)\b
        | \bchecker\s*\.\s*(testset|group)\s*\(
        | [^.\w]get(Testset|Group)\s*\(\s*\)";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Returns the id of the language that a source type such as `cpp.g++17` or `java21` stands for.
fn language_id(source_type: &str) -> Option<&str> {
    match source_type.split(|c: char| !c.is_ascii_alphabetic()).next()? {
        id @ ("c" | "cpp" | "java" | "kotlin" | "rust" | "go") => Some(id),
        "python" if source_type.starts_with("python.3") => Some("python"),
        "python" if source_type.starts_with("python.pypy3") => Some("pypy"),
        // V8's own shell reads and prints by functions that Node lacks.
        "js" | "javascript" | "nodejs" if !source_type.contains("v8") => Some("javascript"),
        _ => None,
    }
}

/// The `<source>` element of a checker, a solution or another program in `problem.xml`.
pub struct Source {
    pub path: PathBuf,
    pub language: Option<String>,
    /// The reason why the source cannot be built, if there is one. It continues a sentence that
    /// starts with the source's name, as "is in Python 2" does.
    pub why_unusable: Option<String>,
}

impl Source {
    pub fn of(program: Element<'_>) -> Result<Self> {
        let source = program.required("source")?;
        let mut path = source.path()?;
        // Some packages have only the second copy that Polygon makes of a checker or interactor.
        if !path.is_file()
            && let Some(copy) = program.first("copy")
            && copy.path()?.is_file()
        {
            path = copy.path()?;
        }
        let source_type = source.attribute("type");
        let language = source_type.and_then(language_id).map(String::from);
        let why_unusable = match source_type {
            _ if !path.is_file() => Some("is not in the package".to_owned()),
            Some("python.2" | "python.pypy2") => Some("is in Python 2".to_owned()),
            Some(other) if language.is_none() => {
                Some(format!("is in `{other}`, a language that is not supported"))
            }
            _ => None,
        };
        Ok(Self { path, language, why_unusable })
    }
}

/// The files under `<resources>` that the package's own programs may use, such as `testlib.h`.
pub struct Resources(Vec<SuppliedFile>);

impl Resources {
    /// Reads the resources. Those that are marked for solutions, such as graders, also go into
    /// `spec`, so that every submission is built or run with them.
    pub fn read(root: Element<'_>, spec: &mut JudgeSpec) -> Result<Self> {
        let mut files = Vec::new();
        for element in root.all("files/resources/file") {
            let path = element.path()?;
            let file = SuppliedFile { name: path.file_name().unwrap_or_default().into(), path };
            let is_listed = |list, name| element.all(list).any(|listed| listed.has("name", name));
            if is_listed("assets/asset", "solution") {
                if !file.path.is_file() {
                    return Err(
                        element.error(format!("solutions need {}; add it", file.path.display()))
                    );
                }
                if is_listed("stages/stage", "compile") {
                    add_to_build(
                        &mut spec.build,
                        &file,
                        element.attribute("for-types").unwrap_or("*"),
                    );
                }
                if is_listed("stages/stage", "run") {
                    spec.run.staging.files.push(file.clone());
                }
            }
            if file.path.is_file() && !TYPESETTING_EXTENSIONS.contains(&extension(&file.name)) {
                files.push(file);
            }
        }
        // A language's own list replaces the list for all languages, so it has to repeat those
        // files.
        for language_files in spec.build.files.by_id.values_mut() {
            language_files.dedup();
            language_files.extend_from_slice(&spec.build.files.all);
        }
        Ok(Self(files))
    }

    /// Returns the files that a generator may read while it runs.
    pub fn data_files(&self) -> Vec<SuppliedFile> {
        self.0.iter().filter(|file| !is_header(&file.name)).cloned().collect()
    }

    /// Makes a tool of a source. The error says why it cannot be built, and starts with its path.
    pub fn tool(&self, source: Source) -> Result<Tool, String> {
        let Source { path, language, why_unusable } = source;
        if let Some(cause) = why_unusable {
            return Err(format!("{} {cause}", path.display()));
        }
        let code = fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        let mentions = |name: &OsStr| memmem::find(&code, name.as_encoded_bytes()).is_some();
        // A resource that the program does not use could clash with the program's own code. So only
        // headers are added, and the resources that the program seems to include or import.
        let is_used = |file: &&SuppliedFile| match language.as_deref() {
            _ if file.path == path => false,
            Some("c" | "cpp") | None => is_header(&file.name) || mentions(file.name.as_os_str()),
            _ => {
                file.name.extension() == path.extension()
                    && file.name.file_stem().is_some_and(mentions)
            }
        };
        let headers = self.0.iter().filter(is_used).map(|file| file.path.clone()).collect();
        // A problem's own programs have time to spare, so they do not need PyPy to be installed.
        let language = language.map(|id| id.replace("pypy", "python"));
        Ok(Tool { path, headers, language })
    }
}

/// Adds a file to the builds in the languages that `source_types` lists, as in `cpp.*;java*`.
fn add_to_build(build: &mut BuildSpec, file: &SuppliedFile, source_types: &str) {
    for pattern in source_types.split([';', ',']) {
        let ids = match pattern.trim().trim_end_matches(['*', '.']) {
            "" => {
                build.files.all.push(file.clone());
                continue;
            }
            "python" => vec!["python", "pypy"],
            source_type => Vec::from_iter(language_id(source_type)),
        };
        for id in ids {
            build.files.by_id.entry(id.to_owned()).or_default().push(file.clone());
        }
    }
    if extension(&file.name) == "py" {
        // Polygon's Python graders import a submission by this name.
        build.rename = Some("solution".to_owned());
    }
}

/// Returns the checker. If there is an interactor, it takes the checker's place, and the package's
/// checker judges the result file that the interactor writes.
pub fn checker(
    root: Element<'_>,
    judging: Element<'_>,
    resources: &Resources,
) -> Result<Option<Checker>> {
    let tool = |role| {
        let Some(element) = root.first(&format!("assets/{role}")) else { return Ok(None) };
        if let Some(protocol) = element.attribute("type").filter(|protocol| *protocol != "testlib")
        {
            return Err(element.unsupported(format!("a {role} of type `{protocol}`")));
        }
        resources
            .tool(Source::of(element)?)
            .map(Some)
            .map_err(|cause| element.error(format!("the {role} {cause}, so nothing can be judged")))
    };
    let checker = tool("checker")?;
    let interactor = tool("interactor")?;
    let interactive = interactor.is_some();
    let result_checker = if interactive { checker.clone() } else { None };
    let is_percent = judging.has("treat-points-from-checker-as-percent", "true");
    Ok(interactor.or(checker).map(|program| Checker {
        program,
        protocol: CheckerProtocol::Testlib,
        interactive,
        passes: 1,
        args: Vec::new(),
        score_unit: Some(if is_percent { ScoreUnit::Percent } else { ScoreUnit::Points }),
        result_checker,
        limits: Limits { time: CHECKER_TIME, memory: CHECKER_MEMORY, ..Limits::default() },
        package_rules: Some(PackageCheckerRules {
            partial_is_percent: true,
            ..PackageCheckerRules::default()
        }),
    }))
}

/// Whether the program that judges outputs asks for its test's testset or group. Only such a
/// program is given them, because older copies of testlib fail on options that they do not know.
pub fn asks_for_group(checker: &Checker) -> bool {
    let tool =
        if checker.interactive { checker.result_checker.as_ref() } else { Some(&checker.program) };
    let Some(tool) = tool else { return false };
    let sources = iter::once(&tool.path).chain(&tool.headers).flat_map(fs::read);
    let mut own_sources = sources.filter(|source| memmem::find(source, TESTLIB_GUARD).is_none());
    own_sources.any(|source| GROUP_REQUEST.is_match(&source))
}

/// Yields the `<validator>`s. Old packages have a single one, outside `<validators>`.
pub fn validator_elements(root: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    root.all("assets/validators/validator").chain(root.all("assets/validator"))
}

/// Returns the validators. Judging does not need them, so a validator that cannot be built is left
/// out with a remark.
pub fn validators(
    root: Element<'_>,
    resources: &Resources,
    notes: &mut Notes,
) -> Result<Vec<Validator>> {
    let mut validators = Vec::new();
    for element in validator_elements(root) {
        match resources.tool(Source::of(element)?) {
            Ok(tool) => {
                let name = tool.path.file_stem().unwrap_or_default().display().to_string();
                validators.push(Validator { name, tool, kind: ValidatorKind::Testlib });
            }
            Err(cause) => notes.remarks.push(format!("the validator {cause}, so it is not run")),
        }
    }
    Ok(validators)
}
