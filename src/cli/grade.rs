//! `tribunal grade`

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use rayon::prelude::*;

use super::flags::RunFlags;
use super::publish::{OutputFormat, ReportFlags, announce, complete, with_progress};
use super::{Exit, console};
use crate::cache::{Cache, Key};
use crate::class::moves::Standing;
use crate::class::out_folder::OutFolder;
use crate::class::policy::Policy;
use crate::class::sheets::{Gradebook, Roster};
use crate::class::{self, intake};
use crate::model::{Class, Report};
use crate::problem;
use crate::report::{Format, class_files, download_json, html, terminal};
use crate::units::parse_duration;

const GRADES: &str = "grades.csv";
const RESULTS: &str = "results.json";
const INDEX: &str = "index.html";
const FEEDBACK_ZIP: &str = "feedback.zip";
const GRADEBOOK: &str = "gradebook.csv";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The download from a course system, or a folder or zip with a folder or file per student
    #[arg(default_value = "submissions")]
    submissions: PathBuf,
    /// A problem, a folder of problems or an id under problems/; may be repeated
    #[arg(long, value_name = "PATH", default_value = "problems")]
    problems: Vec<PathBuf>,
    /// Write the grades, each student's feedback and the teacher's page into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A CSV file that lists the class
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The sheet exported from Canvas, Moodle or Blackboard; a filled copy goes into --out
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column to fill
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
    /// The table of tribunal.toml to use [default: the one named after the problems' folder]
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// Show who and what was matched, and judge nothing
    #[arg(long)]
    dry_run: bool,
    /// Look for a small failing input for each submission, for this long each
    #[arg(long, value_name = "TIME", num_args = 0..=1, require_equals = true, default_missing_value = "2s", value_parser = parse_duration)]
    stress: Option<Duration>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    report: ReportFlags,
}

pub fn main(mut args: Args) -> anyhow::Result<Exit> {
    ensure!(
        args.gradebook.is_none() || args.out.is_some() || args.dry_run,
        "--gradebook writes a filled copy into --out; add --out FOLDER"
    );
    let paths: Vec<_> = args.problems.iter().cloned().map(problem::path_or_id).collect();
    let (config, cache) = (args.run.config(&paths[0])?, args.run.cache()?);
    let (mut problems, mut report) =
        announce(problem::for_grading(problem::discover(&paths, &cache)));
    args.run.adjust(&mut problems);
    let engine = args.run.engine(&config, cache)?;
    if !args.dry_run {
        problems = complete(&engine, problems, &mut report).problems;
    }
    if problems.is_empty() {
        // Grades from an earlier run must not be replaced by none.
        args.report.open()?.publish_to_stdout(&report, terminal::class)?;
        return Ok(Exit::Trouble);
    }
    let broken: Vec<_> = report.errors.iter().map(|error| error.problem.as_str()).collect();
    let policy = Policy::new(&config, args.assignment.as_deref(), &paths[0], &problems, &broken)?;
    if let Some(name) = &policy.name {
        console::note(&format!("using [assignments.{name}]"));
    }
    let column = args.column.as_deref().or(policy.column.as_deref());
    let gradebook = args
        .gradebook
        .as_deref()
        .map(|path| Gradebook::read(path, column, &policy.title))
        .transpose()?;
    let roster = args.roster.as_deref().map(Roster::read).transpose()?;

    let private =
        [Some(&args.submissions), args.out.as_ref(), args.roster.as_ref(), args.gradebook.as_ref()];
    engine.builder.sandbox.hide(private.into_iter().flatten());
    let example = args.submissions.join("STUDENT/PROBLEM.py");
    let expected =
        format!("expected a course system's download, or files such as {}", example.display());
    ensure!(args.submissions.exists(), "{} does not exist; {expected}", args.submissions.display());
    let mut download = intake::read(&args.submissions, &problems, &broken, &engine.builder)?;
    ensure!(
        !download.hand_ins.is_empty(),
        "no students in {}; {expected}",
        args.submissions.display()
    );
    let told = report.warnings.len();
    for roster in roster.into_iter().chain(gradebook.as_ref().map(Gradebook::roster)) {
        roster.enrol(&mut download, &mut report.warnings);
    }
    gradebook.iter().for_each(|gradebook| gradebook.add_times(&mut download));
    policy.check(&download, &mut report.warnings)?;
    report.warnings[told..].iter().for_each(|warning| console::warn(warning));
    if args.dry_run {
        policy.set_aside_other_attempts(&mut download);
        match args.report.format() {
            OutputFormat::Text => console::print(&terminal::download(&download, &problems))?,
            _ => console::print_raw(download_json(&download, &problems).as_bytes())?,
        }
        return Ok(Exit::Success.unless_troubled(&report));
    }

    let publisher = args.report.open()?;
    if let Some(path) = publisher.taken_path() {
        bail!(
            "{} is not a report of Tribunal's; move it away, or give --report another name",
            path.display()
        );
    }
    let names = [GRADES, RESULTS, INDEX, FEEDBACK_ZIP, GRADEBOOK];
    let is_own =
        |path: &&Path| args.out.iter().any(|out| names.iter().any(|name| out.join(name) == *path));
    if let Some(path) = publisher.paths().find(is_own) {
        bail!("--out writes {} itself; give --report another name", path.display());
    }
    let names = &names[..names.len() - usize::from(gradebook.is_none())];
    if !report.errors.is_empty() && args.out.as_ref().is_some_and(|out| out.join(GRADES).exists()) {
        console::warn("a problem is broken, so the earlier results in --out are left as they are");
        args.out = None;
    }
    let mut out =
        args.out.as_deref().map(|path| open_out(path, &args.submissions, names)).transpose()?;
    let mut class = with_progress(&mut report, |report, observer| {
        class::grade(
            &engine,
            download,
            &problems,
            &policy,
            (args.stress, &mut report.warnings),
            observer,
        )
    });

    let (standing, memory) =
        (Standing::of(&class), Memory::new(&engine.builder.cache, &args.submissions, &paths));
    let earlier = match &out {
        Some(out) => out.standing().cloned(),
        None => memory.recall(),
    };
    class.moves = earlier.map(|earlier| standing.moves_since(&earlier)).unwrap_or_default();
    let told = report.warnings.len();
    if let (Some(_), [path], [problem]) = (&gradebook, &paths[..], &problems[..])
        && policy.name.is_some()
        && problem.path == *path
        && problem::discover(&[path.join("..")], &engine.builder.cache).len() > 1
    {
        report.warnings.push(format!(
            "the gradebook's column is filled from {} alone, not from the problems beside it",
            problem.id
        ));
    }
    let filled = gradebook.map(|sheet| {
        sheet.fill(
            &class,
            &|graded| class_files::feedback_text(&class, graded),
            &mut report.warnings,
        )
    });
    report.warnings[told..].iter().for_each(|warning| console::warn(warning));
    report.results = class
        .students
        .iter()
        .flat_map(|graded| &graded.work)
        .map(|work| work.judgement.clone())
        .collect();
    report.class = Some(class);

    if filled.is_none() && out.as_ref().is_some_and(|out| out.holds(GRADEBOOK)) {
        console::warn(
            "gradebook.csv from the earlier run is out of date, so it is removed; pass --gradebook to fill it again",
        );
    }
    // The results are shown even if the folder cannot take them.
    let saved = match (&mut out, &report.class) {
        (Some(out), Some(class)) => engine
            .in_parallel(|| files(&report, class, filled))
            .and_then(|files| Ok(out.fill(&files, standing)?)),
        _ => {
            memory.keep(&standing);
            Ok(())
        }
    };
    publisher.publish(&report, terminal::class)?;
    saved?;
    if let Some(path) = &args.out {
        console::note(&format!("wrote {}; open {}", path.display(), path.join(INDEX).display()));
    }
    Ok(Exit::Success.unless_troubled(&report))
}

fn open_out(path: &Path, submissions: &Path, names: &[&str]) -> anyhow::Result<OutFolder> {
    let real = |path: &Path| {
        path.ancestors().find_map(|above| Path::new(".").join(above).canonicalize().ok())
    };
    let is_inside = real(path)
        .zip(submissions.canonicalize().ok())
        .is_some_and(|(out, class)| out.starts_with(class));
    ensure!(
        !is_inside,
        "{} lies among the submissions, where it would pass for a student; give --out another folder",
        path.display()
    );
    Ok(OutFolder::open(path, names)?)
}

fn files(
    report: &Report,
    class: &Class,
    gradebook: Option<Vec<u8>>,
) -> anyhow::Result<Vec<(String, Vec<u8>)>> {
    let render = |format: Format| {
        let mut bytes = Vec::new();
        format.write(report, &mut bytes).map(|()| bytes)
    };
    let pages = class_files::feedback_file_names(class).into_par_iter().zip(&class.students);
    let pages = pages.map(|(name, graded)| {
        (format!("feedback/{name}.html"), html::feedback(class, graded).into_bytes())
    });
    let ((mut files, zip), (index, results)): ((Vec<_>, _), _) = rayon::join(
        || (pages.collect(), class_files::feedback_zip(class)),
        || rayon::join(|| render(Format::Html), || render(Format::Json)),
    );
    let zip = zip.context("cannot pack the feedback")?;
    let whole = [
        (GRADES, class_files::grades_csv(class)),
        (RESULTS, results?),
        (INDEX, index?),
        (FEEDBACK_ZIP, zip),
    ];
    files.extend(
        whole
            .into_iter()
            .chain(gradebook.map(|filled| (GRADEBOOK, filled)))
            .map(|(name, bytes)| (name.to_owned(), bytes)),
    );
    Ok(files)
}

/// Where the last standing is kept when there is no output folder to hold it.
struct Memory<'a> {
    cache: &'a Cache,
    key: Key,
}

impl<'a> Memory<'a> {
    fn new(cache: &'a Cache, submissions: &Path, problems: &[PathBuf]) -> Self {
        let paths: Vec<_> = problems
            .iter()
            .map(PathBuf::as_path)
            .chain([submissions])
            .map(|path| path.canonicalize().ok())
            .collect();
        Self { cache, key: Key::of("standing").part(format!("{paths:?}")).finish() }
    }

    fn recall(&self) -> Option<Standing> {
        serde_json::from_slice(&self.cache.note(self.key)?).ok()
    }

    fn keep(&self, standing: &Standing) {
        serde_json::to_vec(standing).iter().for_each(|note| self.cache.keep_note(self.key, note));
    }
}
