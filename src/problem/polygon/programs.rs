//! A package's sources: their languages, the resources that they are built with, and the checker
//! and validators among them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::descriptor::{Element, Outcome};
use crate::model::{
    Checker, CheckerProtocol, Limits, Problem, ScoreUnit, SuppliedFile, Tool, Validator,
    ValidatorKind,
};
use crate::problem::layout::HEADERS;
use crate::units::ByteSize;

const CHECKER_TIME: Duration = Duration::from_secs(30);
const CHECKER_MEMORY: ByteSize = ByteSize::mib(1024);
const TYPESETTING: [&str; 3] = ["sty", "tex", "ftl"];

/// The id of the language that a source type such as `cpp.g++17` or `java21` stands for.
pub fn language(kind: &str) -> Option<&'static str> {
    let family = kind.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    Some(match family {
        "c" => "c",
        "cpp" => "cpp",
        "java" => "java",
        "kotlin" => "kotlin",
        "rust" => "rust",
        "go" => "go",
        "python" if kind.starts_with("python.3") => "python",
        "python" if kind.starts_with("python.pypy3") => "pypy",
        // V8's own shell reads and prints by functions that Node lacks.
        "js" | "javascript" | "nodejs" if !kind.contains("v8") => "javascript",
        _ => return None,
    })
}

/// The `<source>` of a checker, solution or other program.
pub struct Source {
    pub path: PathBuf,
    pub language: Option<&'static str>,
    /// Why it cannot be built, in words that follow its name.
    pub obstacle: Option<String>,
}

impl Source {
    pub fn of(program: Element<'_>) -> Outcome<Self> {
        let source = program.required("source")?;
        let mut path = source.path()?;
        if let Some(copy) = program.first("copy").filter(|_| !path.is_file()) {
            path = Some(copy.path()?).filter(|copy| copy.is_file()).unwrap_or(path);
        }
        let kind = source.get("type");
        let language = kind.and_then(language);
        let obstacle = match kind.filter(|_| language.is_none()) {
            _ if !path.is_file() => Some("is not in the package".to_owned()),
            Some("python.2" | "python.pypy2") => Some("is in Python 2".to_owned()),
            Some(kind) => Some(format!("is in `{kind}`, a language that is not supported")),
            None => None,
        };
        Ok(Self { path, language, obstacle })
    }
}

/// The files under `<resources>`.
#[derive(Default)]
pub struct Resources<'a> {
    for_tools: Vec<SuppliedFile>,
    /// Graders and their headers, each with the source types that it is for.
    for_builds: Vec<(SuppliedFile, &'a str)>,
    for_runs: Vec<SuppliedFile>,
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|known| path.extension().is_some_and(|own| own == *known))
}

impl<'a> Resources<'a> {
    pub fn read(root: Element<'a>) -> Outcome<Self> {
        let mut resources = Self::default();
        for element in root.all("files/resources/file") {
            let path = element.path()?;
            let file = SuppliedFile { name: path.file_name().unwrap_or_default().into(), path };
            let lists = |list, name| element.all(list).any(|item| item.get("name") == Some(name));
            let is_for_solutions = lists("assets/asset", "solution");
            if !file.path.is_file() {
                if is_for_solutions {
                    let path = file.path.display();
                    return Err(element.fault(&format!("solutions need {path}; add it")));
                }
                continue;
            }
            if is_for_solutions && lists("stages/stage", "compile") {
                resources.for_builds.push((file.clone(), element.get("for-types").unwrap_or("*")));
            }
            if is_for_solutions && lists("stages/stage", "run") {
                resources.for_runs.push(file.clone());
            }
            if !has_extension(&file.name, &TYPESETTING) {
                resources.for_tools.push(file);
            }
        }
        Ok(resources)
    }

    /// Gives submissions what is meant for solutions.
    pub fn supply(&self, problem: &mut Problem) {
        problem.spec.run.staging.files.clone_from(&self.for_runs);
        let files = &mut problem.spec.build.files;
        for (file, types) in &self.for_builds {
            for kind in types.split([';', ',']).map(|kind| kind.trim().trim_end_matches(['*', '.']))
            {
                let ids = match kind {
                    "" => {
                        files.all.push(file.clone());
                        continue;
                    }
                    "python" => vec!["python", "pypy"],
                    kind => language(kind).into_iter().collect(),
                };
                for id in ids {
                    files.by_id.entry(id.to_owned()).or_default().push(file.clone());
                }
            }
            if has_extension(&file.name, &["py"]) {
                // The name by which Polygon's graders import a solution.
                problem.spec.build.rename = Some("solution".to_owned());
            }
        }
        for own in files.by_id.values_mut() {
            own.dedup();
            own.extend_from_slice(&files.all);
        }
    }

    /// What a generator may read while it runs.
    pub fn data(&self) -> Vec<SuppliedFile> {
        self.for_tools.iter().filter(|file| !has_extension(&file.name, &HEADERS)).cloned().collect()
    }

    /// The error says why the program cannot be built, and starts with its path.
    pub fn tool(&self, source: Source) -> Result<Tool, String> {
        let Source { path, language, obstacle } = source;
        if let Some(obstacle) = obstacle {
            return Err(format!("{} {obstacle}", path.display()));
        }
        let text = fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        let mentions =
            |name: &std::ffi::OsStr| memchr::memmem::find(&text, name.as_encoded_bytes()).is_some();
        // A source that the program does not use could clash with it.
        let is_used = |file: &&SuppliedFile| match language {
            _ if file.path == path => false,
            Some("c" | "cpp") | None => {
                has_extension(&file.name, &HEADERS) || mentions(file.name.as_os_str())
            }
            _ => {
                file.name.extension() == path.extension()
                    && file.name.file_stem().is_some_and(mentions)
            }
        };
        let headers = self.for_tools.iter().filter(is_used).map(|file| file.path.clone()).collect();
        // A problem's own programs have time to spare, so they need not wait for PyPy to be installed.
        let language = language.map(|id| if id == "pypy" { "python" } else { id }.to_owned());
        Ok(Tool { path, headers, language })
    }
}

/// The checker, or the interactor with the checker to judge what it leaves.
pub fn checker(
    root: Element<'_>,
    judging: Element<'_>,
    resources: &Resources<'_>,
) -> Outcome<Option<Checker>> {
    let tool = |role: &str| {
        let Some(element) = root.first(&format!("assets/{role}")) else { return Ok(None) };
        if let Some(kind) = element.get("type").filter(|kind| *kind != "testlib") {
            return Err(element.unsupported(&format!("a {role} of type `{kind}`")));
        }
        let tool = resources.tool(Source::of(element)?);
        tool.map(Some).map_err(|cause| {
            element.fault(&format!("the {role} {cause}, so nothing can be judged"))
        })
    };
    let (checker, interactor) = (tool("checker")?, tool("interactor")?);
    let interactive = interactor.is_some();
    let (program, result_checker) =
        if interactive { (interactor, checker) } else { (checker, None) };
    let is_percent = judging.is("treat-points-from-checker-as-percent");
    Ok(program.map(|program| Checker {
        program,
        protocol: CheckerProtocol::Testlib,
        interactive,
        passes: 1,
        args: Vec::new(),
        score_unit: Some(if is_percent { ScoreUnit::Percent } else { ScoreUnit::Points }),
        result_checker,
        limits: Limits { time: CHECKER_TIME, memory: CHECKER_MEMORY, ..Limits::default() },
    }))
}

/// Old packages have one, outside `<validators>`.
pub fn validators(root: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    root.all("assets/validators/validator").chain(root.all("assets/validator"))
}

pub fn add_validators(
    root: Element<'_>,
    resources: &Resources<'_>,
    problem: &mut Problem,
) -> Outcome<()> {
    for element in validators(root) {
        match resources.tool(Source::of(element)?) {
            Ok(tool) => {
                let name = tool.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                problem.authoring.validators.push(Validator {
                    name,
                    tool,
                    kind: ValidatorKind::Testlib,
                });
            }
            Err(cause) => {
                problem.authoring.remarks.push(format!("the validator {cause}, so it is not run"))
            }
        }
    }
    Ok(())
}
