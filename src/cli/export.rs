//! `tribunal export gradescope` packs an assignment as a zip that Gradescope runs as an autograder.
//!
//! The zip holds this very binary, the problems' files (`contents`), and two scripts and a settings
//! file (`scripts`). It holds nothing about any student. It replaces only an earlier export, and
//! only once it is complete.

mod contents;
mod scripts;

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use super::{Exit, cache, console, flags, loading};
use crate::class::policy::Policy;
use crate::config::Config;
use crate::language::{Builder, Catalog};
use crate::model::Problem;
use crate::prepare::make_cases;
use crate::problem;
use crate::sandbox::Sandbox;
use crate::units::{ByteSize, show_score};
use contents::Contents;

/// The zip's comment, by which a later export knows that it may replace the file.
const SIGNATURE: &str = "Written by tribunal export gradescope";

/// Gradescope's default limits on an autograder.
const CONTAINER_MEMORY: ByteSize = ByteSize::mib(768);
const CONTAINER_MINUTES: u64 = 10;
/// The memory that Tribunal needs beside a program's.
const OWN_MEMORY: ByteSize = ByteSize::mib(128);
/// A program is stopped at 1.25 times its limit, and Gradescope gives it half a core.
const WALL_TIME_PER_LIMIT: f64 = 2.5;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    system: System,
}

#[derive(clap::Subcommand)]
enum System {
    /// Write an autograder zip that holds the problems and this program
    Gradescope(Gradescope),
}

#[derive(clap::Args)]
struct Gradescope {
    /// A problem, a folder of problems or an id under problems/; may be repeated
    #[arg(long, value_name = "PATH", default_value = "problems")]
    problems: Vec<PathBuf>,
    /// The table of tribunal.toml to use [default: the one named after the problems' folder]
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// The zip to write
    #[arg(long, value_name = "FILE", default_value = "autograder.zip")]
    out: PathBuf,
    /// Have the autograder run programs unconfined: they can then read answers and alter results
    #[arg(long)]
    no_sandbox: bool,
    /// The settings file [default: the nearest tribunal.toml at or above the problems]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn main(Args { system: System::Gradescope(args) }: Args) -> Result<Exit> {
    let out = args.out.display();
    ensure!(
        is_replaceable(&args.out),
        "{out} exists, and is not a zip that Tribunal exported; move it, or give --out another name"
    );
    let paths = loading::resolve_ids(&args.problems);
    let config = flags::read_config(args.config.as_deref(), &paths[0])?;
    let cache = cache::open()?;
    let (problems, report) =
        loading::start_report(problem::for_grading(problem::discover(&paths, &cache)));
    ensure!(report.errors.is_empty(), "nothing was exported; mend the broken problems first");

    let broken_ids = &[];
    let policy =
        Policy::new(&config, args.assignment.as_deref(), &paths[0], &problems, broken_ids)?;
    if let Some(warning) = policy.disclosure_warning() {
        console::warn(&warning);
    }
    warn_of_container_limits(&problems);
    for problem in &problems {
        check_declared_cases(problem, &config)?;
    }

    let contents = Contents::gather(&problems, &args.out, &cache)?;
    let generated = [
        ("setup.sh", scripts::setup(&Catalog::new(&config)?, &problems)),
        ("run_autograder", scripts::run_autograder(&contents.problem_paths, args.no_sandbox)?),
        ("tribunal.toml", scripts::settings(&config, &policy)?),
    ];
    write_zip(&args.out, &generated, &contents).with_context(|| format!("cannot write {out}"))?;

    let ids: Vec<_> = problems.into_iter().map(|problem| problem.info.id).collect();
    console::note(&format!(
        "wrote {out} with {}; set the autograder's points in Gradescope to {}",
        ids.join(", "),
        show_score(policy.max_total())
    ));
    Ok(Exit::Success)
}

/// Warns if a slow or greedy submission would meet one of Gradescope's default limits before the
/// problems' own. Gradescope then ends the whole autograder, and gives 0.
fn warn_of_container_limits(problems: &[Problem]) {
    let memory = problems.iter().map(|problem| problem.spec.run.limits.memory).max();
    let memory = ByteSize(memory.unwrap_or_default().0 + OWN_MEMORY.0);
    if memory > CONTAINER_MEMORY {
        console::warn(&format!(
            "judging may need {memory}, and Gradescope gives {CONTAINER_MEMORY} by default; raise that in its Autograder Settings"
        ));
    }
    let longest_time = |Problem { spec, .. }: &Problem| {
        spec.run.limits.time.mul_f64(WALL_TIME_PER_LIMIT * spec.cases.len() as f64)
    };
    let minutes = problems.iter().map(longest_time).sum::<Duration>().as_secs().div_ceil(60);
    if minutes >= CONTAINER_MINUTES {
        console::warn(&format!(
            "a slow submission may take {minutes} minutes, and Gradescope gives it 0 after {CONTAINER_MINUTES} by default; \
             raise the timeout in its Autograder Settings, or lower the time limits"
        ));
    }
}

/// Returns whether `path` is free, or holds an earlier export.
fn is_replaceable(path: &Path) -> bool {
    let Ok(metadata) = fs::symlink_metadata(path) else { return true };
    if metadata.is_file()
        && let Ok(file) = File::open(path)
        && let Ok(zip) = ZipArchive::new(file)
    {
        return zip.comment() == SIGNATURE.as_bytes();
    }
    false
}

/// Generates the cases that `problem.toml` declares, and so checks them against their pins (the
/// hashes recorded there). The autograder makes those cases for itself, and would fail every
/// student on a stale pin.
fn check_declared_cases(problem: &Problem, config: &Config) -> Result<()> {
    if problem.authoring.declarations.is_empty() {
        return Ok(());
    }
    if let Ok(sandbox) = Sandbox::isolated(1) {
        let builder = Builder::new(Catalog::new(config)?, cache::open()?, sandbox);
        make_cases(&builder, &mut problem.clone())?;
    } else {
        console::warn(&format!(
            "the declared cases of {} were not checked, since programs cannot be isolated here",
            problem.info.path.display()
        ));
    }
    Ok(())
}

/// Writes the zip under a temporary name, and then renames it to `out`. `generated` holds the name
/// and the text of each file that is made for the export.
fn write_zip(out: &Path, generated: &[(&str, String)], contents: &Contents) -> Result<()> {
    let folder = Path::new(".").join(out.parent().unwrap_or(out));
    fs::create_dir_all(&folder)?;
    let mut temporary =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    let mut zip = ZipWriter::new(temporary.as_file_mut());
    zip.set_comment(SIGNATURE)?;
    // Every entry has the same time, so that equal contents give equal zips.
    let options = |is_executable| {
        let mode = if is_executable { 0o755 } else { 0o644 };
        SimpleFileOptions::default().last_modified_time(DateTime::default()).unix_permissions(mode)
    };

    for (name, text) in generated {
        zip.start_file(name, options(text.starts_with("#!")))?;
        zip.write_all(text.as_bytes())?;
    }
    let is_executable = true;
    zip.start_file(
        "tribunal",
        options(is_executable).compression_method(CompressionMethod::Stored),
    )?;
    io::copy(&mut File::open(std::env::current_exe()?)?, &mut zip)?;
    for (name, path) in &contents.files {
        let mut file = File::open(path)?;
        let is_executable = file.metadata()?.permissions().mode() & 0o100 != 0;
        zip.start_file(name, options(is_executable))?;
        io::copy(&mut file, &mut zip)?;
    }
    zip.finish()?;
    temporary.persist(out)?;
    Ok(())
}
