//! The files that are generated for a Gradescope export: its two scripts, which are filled in from
//! the templates beside this file, and the `tribunal.toml` that the autograder grades with.

use anyhow::Result;
use walkdir::WalkDir;

use super::contents::tools;
use crate::class::policy::Policy;
use crate::cli::console;
use crate::config::Config;
use crate::language::{Catalog, Language};
use crate::model::{Problem, Submission};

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
            lines.extend(install_line("need", language));
        } else if allows_any {
            lines.extend(install_line("try", language));
        }
    }
    include_str!("setup.sh").replace("@INSTALLS@", &lines.join("\n"))
}

/// Returns a call of the shell function `function` with the language's name and its packages. The
/// packages are taken from the language's `install` advice. If the advice names none, this prints a
/// warning and returns `None`.
fn install_line(function: &str, language: &Language) -> Option<String> {
    let advice = language.table.install.as_deref().unwrap_or_default();
    let Some((_, rest)) = advice.split_once("apt install ") else {
        console::warn(&format!(
            "setup.sh does not install {}; put `apt install PACKAGE` in its `install` key in tribunal.toml",
            language.name
        ));
        return None;
    };
    // The command ends at a closing backtick, if it is quoted within a sentence.
    let mut packages: Vec<_> = rest.split('`').next()?.split_whitespace().collect();
    // A C compiler only recommends the C library's headers, and Rust links with that library.
    if packages.contains(&"gcc") || packages.contains(&"rustc") {
        packages.push("libc6-dev");
    }
    shlex::try_join([function, &language.name].into_iter().chain(packages)).ok()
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
