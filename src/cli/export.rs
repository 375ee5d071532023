//! `tribunal export`: an assignment, packed for another system to run.

mod contents;

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use super::publish::announce;
use super::{Exit, console, flags};
use crate::class::policy::Policy;
use crate::config::Config;
use crate::language::{Builder, Catalog};
use crate::model::{Problem, Submission};
use crate::prepare::make_cases;
use crate::problem;
use crate::sandbox::Sandbox;
use contents::Contents;

/// The zip's comment, by which a later export knows that it may replace the file.
const MARK: &str = "Written by tribunal export gradescope";
const ASSIGNMENT: &str = "gradescope";

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    target: Target,
}

#[derive(Debug, clap::Subcommand)]
enum Target {
    /// Write an autograder zip that holds the problems and this program
    Gradescope(Gradescope),
}

#[derive(Debug, clap::Args)]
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

pub fn main(Args { target: Target::Gradescope(args) }: Args) -> anyhow::Result<Exit> {
    let out = args.out.display();
    ensure!(
        is_replaceable(&args.out),
        "{out} exists, and is not a zip that Tribunal exported; move it, or give --out another name"
    );
    let paths: Vec<_> = args.problems.iter().cloned().map(problem::path_or_id).collect();
    let config = args.config.as_deref().map_or_else(|| Config::find(&paths[0]), Config::read)?;
    config.path.iter().for_each(|path| console::note(&format!("using {}", path.display())));
    let cache = flags::open_cache(false)?;
    let (problems, report) = announce(problem::for_grading(problem::discover(&paths, &cache)));
    ensure!(report.errors.is_empty(), "nothing was exported; mend the broken problems first");
    let policy = Policy::new(&config, args.assignment.as_deref(), &paths[0], &problems, &[])?;
    policy.disclosure_warning().iter().for_each(|warning| console::warn(warning));
    ensure!(
        policy.name.is_some() || config.assignments.is_empty(),
        "no assignment in tribunal.toml is named after these problems; choose one with --assignment NAME"
    );
    check_declared(&problems, &config)?;
    let contents = Contents::gather(&problems, &args.out, &cache)?;

    let mut flags: Vec<_> =
        args.no_sandbox.then(|| "--no-sandbox".to_owned()).into_iter().collect();
    for place in &contents.problems {
        flags.push(format!("--problems {}", shlex::try_quote(place)?));
    }
    let installs = installs(&Catalog::new(&config)?, &problems);
    let texts = [
        ("setup.sh", include_str!("export/setup.sh").replace("@INSTALLS@", &installs), 0o755),
        (
            "run_autograder",
            include_str!("export/run_autograder.sh").replace("@FLAGS@", &flags.join(" ")),
            0o755,
        ),
        ("tribunal.toml", settings(&config, &policy)?, 0o644),
    ];
    pack(&args.out, &texts, &contents).with_context(|| format!("cannot write {out}"))?;
    let ids: Vec<_> = problems.iter().map(|problem| problem.info.id.as_str()).collect();
    let points = crate::units::show_score(policy.max_total());
    console::note(&format!(
        "wrote {out} with {}; set the autograder's points in Gradescope to {points}",
        ids.join(", ")
    ));
    Ok(Exit::Success)
}

/// The autograder makes declared cases for itself, and would fail every student on a stale pin.
fn check_declared(problems: &[Problem], config: &Config) -> anyhow::Result<()> {
    for problem in problems.iter().filter(|problem| !problem.authoring.declarations.is_empty()) {
        let Ok(sandbox) = Sandbox::confined(1) else {
            let name = problem.info.path.display();
            console::warn(&format!(
                "the declared cases of {name} were not checked, since programs cannot be isolated here"
            ));
            continue;
        };
        let builder = Builder::new(Catalog::new(config)?, flags::open_cache(false)?, sandbox);
        make_cases(&builder, &mut problem.clone())?;
    }
    Ok(())
}

fn is_replaceable(path: &Path) -> bool {
    let Ok(found) = fs::symlink_metadata(path) else { return true };
    let zip = || ZipArchive::new(File::open(path).ok()?).ok();
    found.is_file() && zip().is_some_and(|zip| zip.comment() == MARK.as_bytes())
}

/// A line of setup.sh for each language: `need` for those that the problems name or are written
/// in, and `try` for those that they merely allow.
fn installs(catalog: &Catalog, problems: &[Problem]) -> String {
    let tools = problems.iter().flat_map(contents::tools);
    let answering = problems.iter().filter(|problem| !problem.authoring.declarations.is_empty());
    let references = answering.filter_map(|problem| match &problem.authoring.reference {
        Some(Submission::Path(path)) => Some(path),
        _ => None,
    });
    let paths = tools.map(|tool| &tool.path).chain(references);
    let files = paths.flat_map(walkdir::WalkDir::new).flatten();
    let of_tools: Vec<_> = files.filter_map(|file| catalog.of_file(file.path())).collect();
    let allows_any = problems.iter().any(|problem| problem.spec.build.languages.is_empty());
    let mut lines = Vec::new();
    for language in catalog.all() {
        let is_needed = of_tools.iter().any(|used| used.id == language.id)
            || problems.iter().any(|problem| problem.spec.build.languages.contains(&language.id));
        if !is_needed && !allows_any {
            continue;
        }
        let hint = language.table.install.as_deref();
        let Some((_, rest)) = hint.and_then(|hint| hint.split_once("apt install ")) else {
            console::warn(&format!(
                "setup.sh does not install {}; put `apt install PACKAGE` in its `install` key in tribunal.toml",
                language.name
            ));
            continue;
        };
        let mut packages: Vec<_> =
            rest.split('`').take(1).flat_map(str::split_whitespace).collect();
        // A C compiler only recommends the library's headers, and Rust links with it.
        if packages.contains(&"gcc") || packages.contains(&"rustc") {
            packages.push("libc6-dev");
        }
        let words =
            [if is_needed { "need" } else { "try" }, &language.name].into_iter().chain(packages);
        lines.extend(shlex::try_join(words));
    }
    lines.join("\n")
}

/// The course's languages and one assignment, which keeps only what holds for every student.
fn settings(config: &Config, policy: &Policy) -> anyhow::Result<String> {
    let mut settings = config.languages_document();
    let weights: toml::Table =
        policy.tasks.iter().map(|task| (task.id.clone(), task.weight.into())).collect();
    let mut assignment = toml::Table::from_iter([
        ("title".to_owned(), policy.title.as_str().into()),
        ("weights".to_owned(), weights.into()),
    ]);
    if let Some(level) = policy.disclosure {
        assignment.insert("feedback".to_owned(), toml::Value::try_from(level)?);
    }
    let assignments = toml::Table::from_iter([(ASSIGNMENT.to_owned(), assignment.into())]);
    settings.insert("assignments".to_owned(), assignments.into());
    Ok(toml::to_string(&settings)?)
}

/// An earlier zip lasts until this one is whole.
fn pack(out: &Path, texts: &[(&str, String, u32)], contents: &Contents) -> anyhow::Result<()> {
    let folder = out.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    let mut zip = ZipWriter::new(draft.as_file_mut());
    zip.set_comment(MARK)?;
    let options = |mode| {
        SimpleFileOptions::default().last_modified_time(DateTime::default()).unix_permissions(mode)
    };
    for (name, text, mode) in texts {
        zip.start_file(name, options(*mode))?;
        zip.write_all(text.as_bytes())?;
    }
    zip.start_file("tribunal", options(0o755).compression_method(CompressionMethod::Stored))?;
    io::copy(&mut File::open(std::env::current_exe()?)?, &mut zip)?;
    for (name, path) in &contents.files {
        let mut file = File::open(path)?;
        let is_executable = file.metadata()?.permissions().mode() & 0o100 != 0;
        zip.start_file(name, options(if is_executable { 0o755 } else { 0o644 }))?;
        io::copy(&mut file, &mut zip)?;
    }
    zip.finish()?;
    draft.persist(out)?;
    Ok(())
}
