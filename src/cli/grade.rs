//! `tribunal grade` grades a class. It reads the download (all that the class handed in), has
//! [`crate::class`] grade it, and publishes the results.
//!
//! Whatever can be wrong with the command is checked before students' programs are judged. A dry
//! run stops after matching files to students and problems: it prepares no problem, judges nothing
//! and writes nothing.

mod args;
mod out_files;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::loading::{self, LoadedProblems};
use super::publish::ResultFormat;
use super::{Exit, console};
use crate::archive::is_zip;
use crate::cache::Key;
use crate::class::policy::Policy;
use crate::class::sheets::{Gradebook, Roster};
use crate::class::stored::StoredClass;
use crate::class::{self, intake};
use crate::judge::Engine;
use crate::model::{Download, Problem, ProblemError, Report};
use crate::problem;
use crate::report::{class_files, download_json, terminal};
use crate::runner::PreparedProblem;
pub use args::Args;

/// Everything that is settled before the download is read.
struct Grading {
    args: Args,
    /// The paths under which the problems were found.
    paths: Vec<PathBuf>,
    engine: Engine,
    problems: Vec<Problem>,
    policy: Policy,
    gradebook: Option<Gradebook>,
}

pub fn main(args: Args) -> Result<Exit> {
    ensure!(
        args.gradebook.is_none() || args.out.is_some() || args.dry_run,
        "--gradebook writes a filled copy into --out; add --out DIR"
    );
    let paths = loading::resolve_ids(&args.problems);
    let LoadedProblems { config, mut engine, mut problems, mut report } =
        loading::load_all(&args.run, &paths, problem::for_grading)?;
    let mut prepared = Vec::new();
    if !args.dry_run {
        args.cluster.delegate(&mut engine, &config)?;
        prepared = loading::prepare(&engine, problems, &mut report).problems;
        prepared = loading::with_progress(&mut report, |report, observer| {
            class::keep_sound_problems(&engine, prepared, report, observer)
        });
        problems = prepared.iter().map(|problem| Problem::clone(problem)).collect();
    }
    if problems.is_empty() {
        // No report file is written, so that grades from an earlier run are not replaced by none.
        args.report.open()?.print(&report, terminal::class)?;
        return Ok(Exit::Error);
    }

    let broken = broken_ids(&report.errors);
    let policy = Policy::new(&config, args.assignment.as_deref(), &paths[0], &problems, &broken)?;
    if let Some(name) = &policy.name {
        console::note(&format!("using [assignments.{name}]"));
    }
    let mut gradebook = None;
    if let Some(path) = &args.gradebook {
        let column = args.column.as_deref().or(policy.gradebook_column.as_deref());
        gradebook = Some(Gradebook::read(path, column, &policy.title)?);
    }

    let grading = Grading { args, paths, engine, problems, policy, gradebook };
    let (download, policy_check) = loading::with_progress(&mut report, |report, _| {
        let download = grading.read_download(report)?;
        let policy_check = grading.policy.check(&download, &mut report.warnings);
        anyhow::Ok((download, policy_check))
    })?;
    if grading.args.dry_run {
        // The preview comes first, since it shows the names by which to mend a rule that fits nobody.
        grading.preview(download, &report)?;
        policy_check?;
    } else {
        policy_check?;
        grading.grade(&prepared, download, &mut report)?;
    }
    Ok(Exit::Success.unless_errors_in(&report))
}

fn broken_ids(errors: &[ProblemError]) -> Vec<&str> {
    errors.iter().map(|error| error.problem.as_str()).collect()
}

impl Grading {
    /// Reads the download, and matches its students to the roster and the gradebook.
    fn read_download(&self, Report { errors, warnings, .. }: &mut Report) -> Result<Download> {
        let Self { args, engine, problems, .. } = self;
        let Args { submissions, out, roster, gradebook, .. } = args;
        // No student's program may read the class's files or the problems.
        let class_paths = [out, roster, gradebook].into_iter().flatten().chain([submissions]);
        engine.hide(class_paths.chain(problems.iter().map(|problem| &problem.info.path)));
        let roster = roster.as_deref().map(Roster::read).transpose()?;

        let name = submissions.display();
        let layout = if is_zip(submissions) {
            "a zip with a folder or file per student"
        } else {
            &format!("files such as {}", submissions.join("STUDENT/PROBLEM.py").display())
        };
        let expected = format!("expected a course system's download, or {layout}");
        ensure!(submissions.exists(), "{name} does not exist; {expected}");
        let mut download =
            intake::read(submissions, problems, &broken_ids(errors), &engine.builder, warnings)?;
        ensure!(!download.hand_ins.is_empty(), "no students in {name}; {expected}");

        if let Some(roster) = roster {
            roster.enrol(&mut download, warnings);
        }
        if let Some(gradebook) = &self.gradebook {
            gradebook.roster().enrol(&mut download, warnings);
            gradebook.add_times_and_extensions(&mut download);
            gradebook.add_undownloaded_submissions(&mut download, problems.len(), warnings);
            if self.is_one_problem_of_several() {
                warnings.push(format!(
                    "the gradebook's column is filled from {} alone, not from the problems beside it",
                    problems[0].info.id
                ));
            }
        }
        Ok(download)
    }

    /// Returns whether one problem is graded alone, although its assignment seems to have more.
    fn is_one_problem_of_several(&self) -> bool {
        let [path] = &self.paths[..] else { return false };
        let [problem] = &self.problems[..] else { return false };
        self.policy.name.is_some()
            && problem.info.path == *path
            && problem::discover(&[path.join("..")], &self.engine.builder.cache).len() > 1
    }

    /// Prints what a dry run found.
    fn preview(&self, mut download: Download, report: &Report) -> Result<()> {
        self.policy.preview(&mut download);
        if self.args.report.format == ResultFormat::Text {
            console::print(&terminal::download(&download, &self.problems))
        } else {
            console::print_raw(download_json(&download, &self.problems, report))
        }
    }

    /// Judges the class, compares its grades with those of the previous run, and publishes them.
    fn grade(
        &self,
        problems: &[PreparedProblem],
        download: Download,
        report: &mut Report,
    ) -> Result<()> {
        let Self { args, engine, policy, .. } = self;
        let publisher = args.report.open()?;
        let mut out = out_files::open(args, &publisher.files, report)?;

        let mut filled_gradebook = None;
        let mut class = loading::with_progress(report, |Report { warnings, .. }, observer| {
            let extras = class::Extras { gives_advice: !args.no_advice, stress_time: args.stress };
            let class =
                class::grade(engine, download, problems, policy, extras, warnings, observer);
            if out.is_some()
                && let Some(gradebook) = &self.gradebook
            {
                let feedback = |graded: &_| class_files::feedback_text(&class, graded);
                filled_gradebook = Some(gradebook.fill(&class, &feedback, warnings));
            }
            class
        });

        let grades = StoredClass::of(&class);
        let previous = match &out {
            Some(out) => out.stored_class().cloned(),
            None => self.replace_cached_grades(&grades),
        };
        if let Some(previous) = previous {
            class.grade_changes = grades.moves_since(&previous);
        }
        let work = class.students.iter().flat_map(|student| &student.work);
        report.rows = work.map(|work| work.row.clone()).collect();
        report.class = Some(class);

        // The results are shown even if the out folder cannot be written.
        let mut saved = Ok(());
        if let Some(out) = &mut out {
            saved = engine.in_parallel(|| out_files::save(out, report, filled_gradebook, grades));
        }
        publisher.publish(report, terminal::class)?;
        saved?;
        if out.is_some()
            && let Some(path) = &args.out
        {
            let index = path.join(out_files::INDEX);
            console::note(&format!("wrote {}; open {}", path.display(), index.display()));
        }
        Ok(())
    }

    /// Stores `grades` in the cache, as a small file keyed by the paths of the problems and the
    /// submissions, and returns the grades of the previous run. It serves runs without `--out`.
    fn replace_cached_grades(&self, grades: &StoredClass) -> Option<StoredClass> {
        let paths = self.paths.iter().chain([&self.args.submissions]);
        let paths: Vec<_> = paths.map(|path| path.canonicalize().ok()).collect();
        let key = Key::of("standing").part(format!("{paths:?}")).finish();

        let cache = &self.engine.builder.cache;
        let previous = cache.read_note(key);
        cache.store_note(key, &serde_json::to_vec(grades).ok()?);
        serde_json::from_slice(&previous?).ok()
    }
}
