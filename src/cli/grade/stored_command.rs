//! Turns the arguments of `grade` into the form that the out folder's record keeps, and back.
//!
//! Paths are kept relative to the out folder, so a course's folder may be moved or cloned. What is
//! particular to a machine is not kept: the jobs, the cache, the sandbox and the cluster.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::Args;
use crate::class::stored::StoredCommand;

/// `problems` are the paths under which the problems were found.
pub fn of(args: &Args, problems: &[PathBuf], out: &Path) -> StoredCommand {
    let config = args.run.config_file();
    let mut paths = vec![("", &args.submissions)];
    paths.extend(problems.iter().map(|path| ("--problems", path)));
    paths.extend(args.archive.iter().map(|path| ("--archive", path)));
    for (flag, path) in
        [("--roster", &args.roster), ("--gradebook", &args.gradebook), ("--config", &config)]
    {
        paths.extend(path.as_ref().map(|path| (flag, path)));
    }

    let layout = args.layout.and_then(|layout| layout.to_possible_value());
    let mut flags = args.run.limit_flags();
    flags.extend(layout.map(|layout| format!("--layout={}", layout.get_name())));
    flags.extend(args.column.as_ref().map(|name| format!("--column={name}")));
    flags.extend(args.assignment.as_ref().map(|name| format!("--assignment={name}")));
    flags.extend(args.stress.map(|time| format!("--stress={}s", time.as_secs_f64())));
    flags.extend(args.no_advice.then(|| "--no-advice".to_owned()));

    let stored = |(flag, path): (&str, &PathBuf)| {
        (flag.to_owned(), path_from(out, path).to_string_lossy().into_owned())
    };
    StoredCommand { paths: paths.into_iter().map(stored).collect(), flags }
}

/// Returns the way from a folder to a path. A link at the end of the path stays a link, since its own
/// name may be a problem's id.
fn path_from(folder: &Path, path: &Path) -> PathBuf {
    let resolved = |path: &Path| Path::new(".").join(path).canonicalize().unwrap_or(path.into());
    let folder = resolved(folder);
    let path = match path.parent().zip(path.file_name()) {
        Some((parent, name)) => resolved(parent).join(name),
        None => resolved(path),
    };
    let common = folder.iter().zip(&path).take_while(|(a, b)| a == b).count();
    let upwards = folder.iter().skip(common).map(|_| "..".as_ref());
    upwards.chain(path.iter().skip(common)).collect()
}

/// Returns the arguments with which the class in `out` was graded.
#[cfg(feature = "web")]
pub fn arguments(command: &StoredCommand, out: &Path) -> anyhow::Result<Args> {
    use clap::{Args as _, FromArgMatches};

    let folder = out.canonicalize()?;
    let mut words = vec!["grade".into(), "--out".into(), folder.clone()];
    words.extend(command.flags.iter().map(PathBuf::from));
    for (flag, relative) in &command.paths {
        let mut path = folder.clone();
        for part in Path::new(relative) {
            if part == ".." {
                path.pop();
            } else {
                path.push(part);
            }
        }
        anyhow::ensure!(
            path.exists(),
            "{} was graded with {}, which is gone; put it back, or grade again",
            out.display(),
            path.display()
        );
        words.extend((!flag.is_empty()).then(|| flag.into()));
        words.push(path);
    }
    let parser = Args::augment_args(clap::Command::new("grade"));
    Ok(Args::from_arg_matches(&parser.try_get_matches_from(words)?)?)
}
