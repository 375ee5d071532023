//! `tribunal grade`

mod memory;
mod outputs;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;

use super::flags::RunFlags;
use super::nats::BatchFlags;
use super::publish::{OutputFormat, ReportFlags, announce, complete, with_progress};
use super::{Exit, console};
use crate::archive::is_zip;
use crate::class::moves::Standing;
use crate::class::policy::Policy;
use crate::class::sheets::{Gradebook, Roster};
use crate::class::{self, intake};
use crate::judge::Engine;
use crate::model::{Download, GradedStudent, Problem, ProblemError, Report};
use crate::problem;
use crate::report::{class_files, download_json, terminal};
use crate::units::parse_duration;
use memory::Memory;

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
    /// Show who and what was matched and who is late; judge nothing and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Look for a small failing input for each submission, for this long each
    #[arg(long, value_name = "TIME", num_args = 0..=1, require_equals = true, default_missing_value = "2s", value_parser = parse_duration)]
    stress: Option<Duration>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    cluster: BatchFlags,
}

pub fn main(args: Args) -> anyhow::Result<Exit> {
    ensure!(
        args.gradebook.is_none() || args.out.is_some() || args.dry_run,
        "--gradebook writes a filled copy into --out; add --out DIR"
    );
    let paths: Vec<_> = args.problems.iter().cloned().map(problem::path_or_id).collect();
    let (config, cache) = (args.run.config(&paths[0])?, args.run.cache()?);
    let (mut problems, mut report) =
        announce(problem::for_grading(problem::discover(&paths, &cache)));
    args.run.adjust(&mut problems);
    let mut engine = args.run.engine(&config, cache)?;
    let mut prepared = Vec::new();
    if !args.dry_run {
        args.cluster.delegate(&mut engine, &config)?;
        prepared = complete(&engine, problems, &mut report).problems;
        problems = prepared.iter().map(|problem| Problem::clone(problem)).collect();
    }
    if problems.is_empty() {
        // Grades from an earlier run must not be replaced by none.
        args.report.open()?.publish_to_stdout(&report, terminal::class)?;
        return Ok(Exit::Trouble);
    }

    let broken = broken_ids(&report.errors);
    let policy = Policy::new(&config, args.assignment.as_deref(), &paths[0], &problems, &broken)?;
    if let Some(name) = &policy.name {
        console::note(&format!("using [assignments.{name}]"));
    }
    let column = args.column.as_deref().or(policy.gradebook_column.as_deref());
    let gradebook = args.gradebook.as_deref();
    let gradebook =
        gradebook.map(|path| Gradebook::read(path, column, &policy.title)).transpose()?;
    let run = Run { args: &args, paths, engine, problems, policy, gradebook };
    let (download, checked) = with_progress(&mut report, |report, _| {
        let download = run.take_in(report)?;
        let checked = run.policy.check(&download, &mut report.warnings);
        anyhow::Ok((download, checked))
    })?;
    if args.dry_run {
        // The view comes first, since it shows the names by which to mend a rule that fits nobody.
        run.preview(download, &report)?;
        checked?;
    } else {
        checked?;
        run.grade(&prepared, download, &mut report)?;
    }
    Ok(Exit::Success.unless_troubled(&report))
}

fn broken_ids(errors: &[ProblemError]) -> Vec<&str> {
    errors.iter().map(|error| error.problem.as_str()).collect()
}

/// All that is settled before the download is read.
struct Run<'a> {
    args: &'a Args,
    /// Where the problems were looked for.
    paths: Vec<PathBuf>,
    engine: Engine,
    problems: Vec<Problem>,
    policy: Policy,
    gradebook: Option<Gradebook>,
}

impl Run<'_> {
    /// Reads the download, and matches it to the roster and the gradebook.
    fn take_in(&self, Report { errors, warnings, .. }: &mut Report) -> anyhow::Result<Download> {
        let Args { submissions, out, roster, gradebook, .. } = self.args;
        let builder = &self.engine.builder;
        let given = [out, roster, gradebook].into_iter().flatten().chain([submissions]);
        self.engine.hide(given.chain(self.problems.iter().map(|problem| &problem.info.path)));
        let roster = roster.as_deref().map(Roster::read).transpose()?;

        let (name, example) = (submissions.display(), submissions.join("STUDENT/PROBLEM.py"));
        let expected = if is_zip(submissions) {
            "expected a course system's download, or a zip with a folder or file per student".into()
        } else {
            format!("expected a course system's download, or files such as {}", example.display())
        };
        ensure!(submissions.exists(), "{name} does not exist; {expected}");
        let mut download =
            intake::read(submissions, &self.problems, &broken_ids(errors), builder, warnings)?;
        ensure!(!download.hand_ins.is_empty(), "no students in {name}; {expected}");
        for roster in roster.into_iter().chain(self.gradebook.as_ref().map(Gradebook::roster)) {
            roster.enrol(&mut download, warnings);
        }
        if let Some(gradebook) = &self.gradebook {
            gradebook.add_times_and_extensions(&mut download);
            gradebook.add_undownloaded_submissions(&mut download, self.problems.len(), warnings);
            warnings.extend(self.lone_problem().map(|id| {
                format!("the gradebook's column is filled from {id} alone, not from the problems beside it")
            }));
        }
        Ok(download)
    }

    /// The id of the one problem that is graded, where its assignment seems to have more.
    fn lone_problem(&self) -> Option<&str> {
        let ([path], [problem]) = (&self.paths[..], &self.problems[..]) else { return None };
        let has_others =
            || problem::discover(&[path.join("..")], &self.engine.builder.cache).len() > 1;
        (self.policy.name.is_some() && problem.info.path == *path && has_others())
            .then_some(&problem.info.id)
    }

    fn preview(&self, mut download: Download, report: &Report) -> anyhow::Result<()> {
        self.policy.preview(&mut download);
        match self.args.report.format() {
            OutputFormat::Text => console::print(&terminal::download(&download, &self.problems))?,
            OutputFormat::Json => {
                console::print_raw(download_json(&download, &self.problems, report).as_bytes())?;
            }
        }
        Ok(())
    }

    fn grade(
        &self,
        problems: &[crate::runner::PreparedProblem],
        download: Download,
        report: &mut Report,
    ) -> anyhow::Result<()> {
        let Self { args, paths, engine, policy, gradebook, .. } = self;
        let publisher = args.report.open()?;
        let mut out = outputs::open(args, &publisher, report)?;
        let (mut class, filled) = with_progress(report, |Report { warnings, .. }, observer| {
            let class =
                class::grade(engine, download, problems, policy, (args.stress, warnings), observer);
            let feedback = |graded: &GradedStudent| class_files::feedback_text(&class, graded);
            let filled = gradebook
                .as_ref()
                .filter(|_| out.is_some())
                .map(|sheet| sheet.fill(&class, &feedback, warnings));
            (class, filled)
        });

        let standing = Standing::of(&class);
        let memory = Memory::new(&engine.builder.cache, &args.submissions, paths);
        let earlier = out.as_ref().map_or_else(|| memory.recall(), |out| out.standing().cloned());
        class.grade_changes =
            earlier.map(|earlier| standing.moves_since(&earlier)).unwrap_or_default();
        let work = class.students.iter().flat_map(|graded| &graded.work);
        report.results = work.map(|work| work.row.clone()).collect();
        report.class = Some(class);

        // The results are shown even if the folder cannot take them.
        let saved = match (&mut out, &report.class) {
            (Some(out), Some(class)) => {
                engine.in_parallel(|| outputs::save(out, report, class, filled, standing))
            }
            _ => {
                memory.keep(&standing);
                Ok(())
            }
        };
        publisher.publish(report, terminal::class)?;
        saved?;
        if let Some(path) = args.out.as_ref().filter(|_| out.is_some()) {
            let page = path.join(outputs::INDEX);
            console::note(&format!("wrote {}; open {}", path.display(), page.display()));
        }
        Ok(())
    }
}
