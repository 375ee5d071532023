//! The problem and the submission as a learner names them, and what to say when that goes wrong.

use std::path::Path;

use anyhow::{anyhow, bail};

use crate::cli::console;
use crate::language::BuildError;
use crate::model::Submission;
use crate::text::suggest;
use crate::{problem, solvers};

const NAME_THE_LANGUAGE: &str =
    "if it is source code, rename it or name its language with --language ID";

/// The submission that a command-line argument names: a path, or `builtin:NAME`.
pub fn submission_at(path: &Path) -> anyhow::Result<Submission> {
    match path.to_str().and_then(|text| text.strip_prefix("builtin:")) {
        _ if path.exists() => Ok(Submission::Path(path.to_owned())),
        Some(name) if solvers::find(name).is_some() => Ok(Submission::Builtin(name.to_owned())),
        Some(name) => {
            bail!("no built-in solver is named `{name}`; `tribunal solve --help` lists them")
        }
        None => match neighbour_like(path) {
            Some(near) => bail!("{} does not exist; did you mean `{near}`?", path.display()),
            None => bail!(
                "{} does not exist; name a source file, a folder of sources or an executable",
                path.display()
            ),
        },
    }
}

/// The file in the same folder whose name is nearest.
fn neighbour_like(path: &Path) -> Option<String> {
    let entries = Path::new(".").join(path.parent()?).read_dir().ok()?.flatten();
    let files = entries.filter(|entry| entry.path().is_file());
    let mut names: Vec<_> = files.filter_map(|file| file.file_name().into_string().ok()).collect();
    names.sort();
    let own = path.file_name()?.to_str()?;
    let others = names.iter().map(String::as_str).filter(|name| !name.starts_with('.'));
    Some(path.with_file_name(suggest(own, others)?).display().to_string())
}

/// Refuses `tribunal COMMAND SUBMISSION PROBLEM`, and shows it the right way round.
pub fn check_order(command: &str, first: &Path, second: &Path) -> anyhow::Result<()> {
    if first.is_file() && problem::locate(first).is_err() && problem::locate(second).is_ok() {
        bail!("the problem comes first, as in `{}`", command_line(command, second, first));
    }
    Ok(())
}

/// For a source with no cases beside it: the command that judges it on the problem of its name.
pub fn namesake_hint(source: &Path) -> Option<String> {
    let id = Path::new(source.file_stem()?);
    let found = problem::locate(id).ok().filter(|found| found != id && !source.starts_with(found));
    found.map(|_| format!("did you mean `{}`?", command_line("judge", id, source)))
}

fn command_line(command: &str, problem: &Path, submission: &Path) -> String {
    let quoted = |path: &Path| {
        let text = path.to_string_lossy();
        shlex::try_quote(&text).map_or_else(|_| text.to_string(), String::from)
    };
    format!("tribunal {command} {} {}", quoted(problem), quoted(submission))
}

/// The remedy for a submission in which nothing was found to run, if a slip explains that.
fn remedy(submission: &Submission, language: Option<&str>) -> Option<&'static str> {
    match submission {
        Submission::Path(path) if path.is_file() && language.is_none() => Some(NAME_THE_LANGUAGE),
        Submission::Command(words) if words.first()?.as_encoded_bytes().contains(&b' ') => {
            Some("after --, write the command without quotes around it")
        }
        _ => None,
    }
}

pub fn tell_remedy(submission: &Submission, language: Option<&str>) {
    remedy(submission, language).into_iter().for_each(console::note);
}

/// The error for a submission that could not be built, through no fault of its code.
pub fn unbuilt(
    error: BuildError,
    submission: &Submission,
    language: Option<&str>,
) -> anyhow::Error {
    match (&error, remedy(submission, language)) {
        (BuildError::Unreadable(_), Some(remedy)) => anyhow!("{error}\n{remedy}"),
        _ => anyhow!(error),
    }
}
