//! `tribunal similarity` compares a class's submissions with each other and with an archive. It builds
//! and runs nothing.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::grade::Layout;
use super::{Exit, OutputFormat, cache, console, download, flags, loading};
use crate::class::intake::IntakeContext;
use crate::class::policy::Policy;
use crate::class::problem_names::ProblemNames;
use crate::class::review::Review;
use crate::class::sheets::class_list::ClassList;
use crate::class::sheets::messages::warn_about;
use crate::class::similarity::{Entry, Search, read_archive};
use crate::class::{program_sources, starter_code};
use crate::config::Config;
use crate::language::{Catalog, SourceFile, read_files, sources_among};
use crate::model::{HandIn, MatchedWork, Report, Source};
use crate::problem;
use crate::report::{ReportFile, ReportFormat, html, similarity_csv, similarity_json, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// The download from a course system, or a folder or archive with a folder or file per student
    submissions: PathBuf,
    /// How the download is laid out [default: as its names show]
    #[arg(long)]
    layout: Option<Layout>,
    /// Compare the work on each of these problems apart [default: all of a student's sources as one]
    #[arg(long, value_name = "PATH")]
    problems: Vec<PathBuf>,
    /// The table of tribunal.toml to use [default: the one named after the problems' folder]
    #[arg(long, value_name = "NAME", requires = "problems")]
    assignment: Option<String>,
    /// Earlier work or known solutions to compare the class with; may be repeated
    #[arg(long, value_name = "PATH")]
    archive: Vec<PathBuf>,
    /// Code that the class was given, which does not count; may be repeated
    #[arg(long, value_name = "PATH")]
    starter: Vec<PathBuf>,
    /// List every pair with at least this score, from 0 to 1 [default: a cut that follows the class]
    #[arg(long, value_name = "S", value_parser = parse_score)]
    min_score: Option<f64>,
    /// What to print
    #[arg(long, default_value = "text")]
    format: OutputFormat,
    /// Also write a report: .json, .csv or .html; may be repeated
    #[arg(long = "report", value_name = "FILE")]
    reports: Vec<PathBuf>,
    /// The settings file [default: the nearest tribunal.toml at or above the problems or the download]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

/// One hand-in's sources for one problem.
struct Work<'a> {
    problem: &'a str,
    student: &'a str,
    sources: Vec<Source>,
}

pub fn main(mut args: Args) -> Result<Exit> {
    for path in args.starter.iter().chain([&args.submissions]) {
        ensure!(path.exists(), "{} does not exist; name a folder or a file", path.display());
    }
    let cache = cache::open()?;
    let mut files = Vec::new();
    for path in &args.reports {
        let format = ReportFormat::of_path(path);
        ensure!(
            matches!(format, Some(ReportFormat::Json | ReportFormat::Csv | ReportFormat::Html)),
            "cannot write the report {}; end its name in .json, .csv or .html",
            path.display()
        );
        files.push(ReportFile::prepare_to_replace(path, &cache)?);
    }
    let paths = loading::resolve_ids(&args.problems);
    let config =
        flags::read_config(args.config.as_deref(), paths.first().unwrap_or(&args.submissions))?;
    let catalog = &Catalog::new(&config)?;
    let (problems, mut report) =
        loading::start_report(problem::for_grading(problem::discover(&paths, &cache)));
    ensure!(report.errors.is_empty(), "nothing was compared; mend the broken problems first");
    let mut policy = match paths.first() {
        Some(path) => Policy::new(&config, args.assignment.as_deref(), path, &problems, &[])?,
        None => Policy::new(&Config::default(), None, &args.submissions, &[], &[])?,
    };
    args.starter.extend_from_slice(&policy.starter_paths);

    let context = IntakeContext {
        problems: &problems,
        names: &ProblemNames::new(&problems, &[]),
        catalog,
        cache: &cache,
        layout: args.layout.map(Into::into),
        listed: &ClassList::default(),
        review: &Review::default(),
    };
    let download = loading::with_progress(&mut report, |report, _| {
        download::read(&args.submissions, &context, &mut policy, None, &mut report.warnings)
    })?;
    let ids: Vec<_> = problems.iter().map(|problem| &*problem.info.id).collect();
    let all_work: Vec<_> =
        download.hand_ins.par_iter().flat_map(|it| work_of(it, &ids, catalog)).collect();
    let (entries, left_out) = entries_of(&all_work);
    ensure!(!entries.is_empty(), "{} holds no student's source", args.submissions.display());

    let archive = loading::with_progress(&mut report, |Report { warnings, .. }, _| {
        warn_about(
            warnings,
            "it is not clear which files are the program of these, so they are not compared:",
            &left_out,
        );
        read_archive(&args.archive, &args.submissions, catalog, &cache, warnings)
    })?;
    let starter = &starter_code(&args.starter, problems.iter(), catalog);
    let found =
        Search { catalog, starter, archive: &archive, min_score: args.min_score }.run(&entries);

    for file in files {
        let bytes = match file.format {
            ReportFormat::Json => similarity_json(&found, &report.warnings).into_bytes(),
            ReportFormat::Csv => similarity_csv(&found),
            _ => html::similarity_page(&found).into_bytes(),
        };
        file.write_bytes(&bytes, &cache)?;
    }
    match args.format {
        OutputFormat::Text => {
            console::print(&terminal::similarity(&found, entries.len(), archive.len()))?
        }
        OutputFormat::Json => console::print_raw(similarity_json(&found, &report.warnings))?,
    }
    Ok(Exit::Success)
}

/// Reads the last attempt. Work without sources is ambiguous or unreadable. Missing work is left out.
fn work_of<'a>(hand_in: &'a HandIn, problem_ids: &[&'a str], catalog: &Catalog) -> Vec<Work<'a>> {
    let Some(attempt) = hand_in.attempts.last() else { return Vec::new() };
    let student = &hand_in.student.key;
    if problem_ids.is_empty() {
        let mut files = Vec::new();
        for file in &attempt.readable_files {
            for SourceFile { name, contents } in read_files(&file.path).unwrap_or_default() {
                // A notebook has become a script.
                let extension = name.extension().unwrap_or_default();
                files.push(SourceFile::new(file.name.with_extension(extension), contents));
            }
        }
        return vec![Work { problem: "", student, sources: sources_among(files, catalog) }];
    }
    let mut all = Vec::new();
    for (problem, matched) in problem_ids.iter().zip(&attempt.work) {
        let sources = match matched {
            MatchedWork::Found { path, program_files, .. } => {
                program_sources(path, program_files, catalog)
            }
            MatchedWork::Ambiguous(_) | MatchedWork::Unreadable(_) => Vec::new(),
            MatchedWork::Missing(_) => continue,
        };
        all.push(Work { problem, student, sources });
    }
    all
}

/// Returns the work that has sources, and a name for each piece that has none.
fn entries_of<'a>(all_work: &'a [Work]) -> (Vec<Entry<'a>>, Vec<String>) {
    let mut entries = Vec::new();
    let mut left_out = Vec::new();
    for Work { problem, student, sources } in all_work {
        if sources.is_empty() {
            left_out.push(format!("{student} {problem}").trim_end().to_owned());
        } else {
            entries.push(Entry { problem, name: student, sources });
        }
    }
    (entries, left_out)
}

fn parse_score(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(score @ 0.0..=1.0) => Ok(score),
        _ => Err("expected a number from 0 to 1, as in 0.5"),
    }
}
