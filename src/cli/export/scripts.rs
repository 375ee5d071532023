//! The files that are generated for a Gradescope export: its two scripts, which are filled in from
//! the templates beside this file, and the `tribunal.toml` that the autograder grades with.

use std::fs;

use anyhow::Result;
use walkdir::WalkDir;

use super::contents::tools;
use crate::class::policy::Policy;
use crate::cli::console;
use crate::config::Config;
use crate::language::{Catalog, Language};
use crate::model::{CaseKind, Check, Problem, Submission};
use crate::text::decode;

const APT_INSTALL: &str = "apt install ";

/// Returns the script that Gradescope runs once, to install the languages.
///
/// A language that a problem names, or that its own programs are written in, is installed with the
/// script's `need`, which stops on failure. A language that is merely allowed is installed with
/// `try`.
pub fn setup(catalog: &Catalog, problems: &[Problem]) -> String {
    let mut needed_ids = Vec::new();
    for problem in problems {
        needed_ids.extend(&problem.spec.build.languages);
        let mut programs: Vec<_> = tools(problem).iter().map(|tool| &tool.path).collect();
        // The autograder runs the reference only to answer the cases that `problem.toml` declares.
        if let Some(Submission::Path(path)) = &problem.authoring.reference
            && !problem.authoring.declarations.is_empty()
        {
            programs.push(path);
        }
        let files = programs.into_iter().flat_map(WalkDir::new).flatten();
        needed_ids.extend(files.filter_map(|file| Some(&catalog.of_file(file.path())?.id)));
    }
    let allows_any = problems.iter().any(|problem| problem.spec.build.languages.is_empty());

    let mut lines = Vec::new();
    for language in catalog.all() {
        if needed_ids.contains(&&language.id) {
            lines.extend(language_line("need", language));
        } else if allows_any {
            lines.extend(language_line("try", language));
        }
    }
    for problem in problems {
        lines.extend(lines_for_tests(catalog, problem));
    }
    include_str!("setup.sh").replace("@INSTALLS@", &lines.join("\n"))
}

/// Returns the lines that install a problem's framework, and the packages in its `requirements.txt`.
fn lines_for_tests(catalog: &Catalog, Problem { info, spec, .. }: &Problem) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(suite) = &spec.build.suite
        && let Ok(framework) = catalog.framework(&suite.framework, &spec.build, None)
        && framework.table.install.contains(APT_INSTALL)
    {
        lines.extend(install_line("need", framework.name, &framework.table.install));
    }
    let Ok(requirements) = fs::read(info.path.join("requirements.txt")) else {
        for case in &spec.cases {
            if let CaseKind::Check(Check::Command { words, .. }) = &case.kind {
                console::warn(&format!(
                    "setup.sh does not install `{}`; name it in the problem's requirements.txt, or add a line",
                    words[0]
                ));
            }
        }
        return lines;
    };
    let text = decode(&requirements);
    let packages = text
        .lines()
        .map(|line| line.split('#').next().unwrap_or(line).trim())
        .filter(|line| !line.is_empty());
    lines.extend(shlex::try_join(["need_from_pip"].into_iter().chain(packages)));
    lines
}

fn language_line(function: &str, language: &Language) -> Option<String> {
    install_line(function, &language.name, language.table.install.as_deref().unwrap_or_default())
}

/// Returns a call of the shell function `function` with a name, and with the packages that `advice`
/// says to install. If the advice names none, this prints a warning and returns `None`.
fn install_line(function: &str, name: &str, advice: &str) -> Option<String> {
    let Some((_, rest)) = advice.split_once(APT_INSTALL) else {
        console::warn(&format!(
            "setup.sh does not install {name}; put `apt install PACKAGE` in its `install` key in tribunal.toml"
        ));
        return None;
    };
    // The command ends at a closing backtick, if it is quoted within a sentence.
    let mut packages: Vec<_> = rest.split('`').next()?.split_whitespace().collect();
    // A C compiler only recommends the C library's headers, and Rust links with that library.
    if packages.contains(&"gcc") || packages.contains(&"rustc") {
        packages.push("libc6-dev");
    }
    shlex::try_join([function, name].into_iter().chain(packages)).ok()
}

/// Returns the script that Gradescope runs for each submission. `problem_paths` are within the zip.
pub fn run_autograder(problem_paths: &[String], no_sandbox: bool) -> Result<String> {
    let mut flags = Vec::new();
    if no_sandbox {
        flags.push("--no-sandbox");
    }
    for path in problem_paths {
        flags.extend(["--problems", path]);
    }
    Ok(include_str!("run_autograder.sh").replace("@FLAGS@", &shlex::try_join(flags)?))
}

/// Returns the course's languages and one assignment, under the name that `run_autograder` asks
/// for. The assignment keeps only the settings that apply to every student, so it has no deadline
/// or extension.
pub fn settings(config: &Config, policy: &Policy) -> Result<String> {
    let weights: toml::Table =
        policy.problems.iter().map(|problem| (problem.id.clone(), problem.weight.into())).collect();
    let mut assignment = toml::toml! {
        title = (policy.title.as_str())
        weights = (weights)
    };
    if let Some(disclosure) = policy.disclosure {
        assignment.insert("feedback".to_owned(), toml::Value::try_from(disclosure)?);
    }
    let mut settings = config.languages_document();
    settings.extend(toml::toml! { assignments = { gradescope = (assignment) } });
    Ok(toml::to_string(&settings)?)
}
