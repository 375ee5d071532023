//! Reads the `PROBLEM` and `SUBMISSION` operands, and explains a beginner's mistakes in them.

use std::path::Path;

use anyhow::{Result, anyhow, bail};

use crate::language::BuildError;
use crate::model::Submission;
use crate::text::suggest;
use crate::{problem, solvers};

/// Returns the submission that an operand names, which is a path or `builtin:NAME`.
pub fn submission_at(path: &Path) -> Result<Submission> {
    if path.exists() {
        return Ok(Submission::Path(path.to_owned()));
    }
    let operand = path.to_string_lossy();
    if let Some(name) = operand.strip_prefix("builtin:") {
        if solvers::find(name).is_none() {
            bail!("no built-in solver is named `{name}`; `tribunal solve --help` lists them");
        }
        return Ok(Submission::Builtin(name.to_owned()));
    }
    if let Some(similar) = similar_file(path) {
        bail!("{operand} does not exist; did you mean `{similar}`?");
    }
    bail!("{operand} does not exist; name a source file, a folder of sources or an executable")
}

/// Returns the path of the file in the same folder whose name is most like that of `path`.
fn similar_file(path: &Path) -> Option<String> {
    let mut names = Vec::new();
    for entry in Path::new(".").join(path.parent()?).read_dir().ok()?.flatten() {
        if let Ok(name) = entry.file_name().into_string()
            && !name.starts_with('.')
            && entry.path().is_file()
        {
            names.push(name);
        }
    }
    names.sort();
    let similar = suggest(path.file_name()?.to_str()?, names.iter().map(String::as_str))?;
    Some(path.with_file_name(similar).display().to_string())
}

/// Refuses `tribunal COMMAND SUBMISSION PROBLEM`, with an error that shows the right order.
pub fn check_order(command: &str, first: &Path, second: &Path) -> Result<()> {
    if first.is_file() && problem::locate(first).is_err() && problem::locate(second).is_ok() {
        bail!("the problem comes first, as in `{}`", command_line(command, second, first));
    }
    Ok(())
}

/// If some other folder holds a problem with the same name as `source`, returns the command that
/// judges the source on it.
pub fn command_for_same_name(source: &Path) -> Option<String> {
    let id = Path::new(source.file_stem()?);
    let folder = problem::locate(id).ok()?;
    (folder != id && !source.starts_with(folder)).then(|| command_line("judge", id, source))
}

fn command_line(command: &str, problem: &Path, submission: &Path) -> String {
    let quoted = |path: &Path| {
        let text = path.to_string_lossy();
        shlex::try_quote(&text).map_or(text.to_string(), String::from)
    };
    format!("tribunal {command} {} {}", quoted(problem), quoted(submission))
}

/// Returns advice for a submission that holds nothing to run, if a common mistake would explain
/// that. `language` is the value of `--language`.
pub fn unreadable_hint(submission: &Submission, language: Option<&str>) -> Option<&'static str> {
    match submission {
        Submission::Path(path) if path.is_file() && language.is_none() => {
            Some("if it is source code, rename it or name its language with --language ID")
        }
        Submission::Command(words) if words.first()?.as_encoded_bytes().contains(&b' ') => {
            Some("after --, write the command without quotes around it")
        }
        _ => None,
    }
}

/// Turns a build error into a command's error, with the [`unreadable_hint`] if that applies.
pub fn with_hint(
    error: BuildError,
    submission: &Submission,
    language: Option<&str>,
) -> anyhow::Error {
    match (&error, unreadable_hint(submission, language)) {
        (BuildError::Unreadable(_), Some(hint)) => anyhow!("{error}\n{hint}"),
        _ => error.into(),
    }
}
