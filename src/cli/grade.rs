//! `tribunal grade` grades a class. It reads the download (all that the class handed in), has
//! [`crate::class`] grade it, and publishes the results.
//!
//! Whatever can be wrong with the command is checked before students' programs are judged. A dry
//! run stops after matching files to students and problems: it prepares no problem, judges nothing
//! and writes nothing.

mod args;
mod out_files;

use std::mem;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::loading::{self, LoadedProblems};
use super::publish::ResultFormat;
use super::{Exit, console};
use crate::archive::is_archive;
use crate::cache::Key;
use crate::class::intake::{self, IntakeContext};
use crate::class::out_folder::OutFolder;
use crate::class::policy::Policy;
use crate::class::problem_names::ProblemNames;
use crate::class::review::{self, Review};
use crate::class::sheets::class_list::ClassList;
use crate::class::sheets::{ColumnChoice, Filling, Gradebook, Roster, quoted_list};
use crate::class::stored::{StoredClass, StoredMemory, WrittenCells};
use crate::class::{self, enrolment, questions};
use crate::judge::Engine;
use crate::model::{Class, Download, Problem, ProblemError, Report};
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
    /// The students of the gradebook and the roster.
    listed: ClassList,
    review: Review,
    /// The grades that earlier runs put into the gradebook.
    written: WrittenCells,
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
    let StoredMemory { written, decided_on } =
        args.out.as_deref().map(OutFolder::memory).transpose()?.unwrap_or_default();
    let mut review = Review::default();
    if let Some(out) = &args.out {
        let ids: Vec<_> = problems.iter().map(|problem| &*problem.info.id).chain(broken).collect();
        review = Review::read(&out.join(review::FILE_NAME), &ids, decided_on)?;
    }

    let listed = ClassList::default();
    let mut grading =
        Grading { args, paths, engine, problems, policy, gradebook: None, listed, review, written };
    let (download, policy_check) = loading::with_progress(&mut report, |report, _| {
        grading.read_sheets(&mut report.warnings)?;
        let download = grading.read_download(report)?;
        let policy_check = grading.policy.check(&download, &mut report.warnings);
        anyhow::Ok((download, policy_check))
    })?;
    if let Some(gradebook) = &grading.gradebook {
        console::note(&format!("using the column {}", quoted_list([gradebook.heading()])));
    }
    if grading.args.dry_run {
        // The preview comes first, since it shows the names by which to mend a rule that fits nobody.
        grading.preview(download, &report)?;
        policy_check?;
    } else {
        policy_check?;
        grading.grade(&prepared, download, &mut report)?;
    }
    Ok(Exit::success_if(report.class.as_ref().is_none_or(Class::is_settled))
        .unless_errors_in(&report))
}

fn broken_ids(errors: &[ProblemError]) -> Vec<&str> {
    errors.iter().map(|error| error.problem.as_str()).collect()
}

impl Grading {
    fn read_sheets(&mut self, warnings: &mut Vec<String>) -> Result<()> {
        let Self { args, policy, .. } = &*self;
        if let Some(path) = &args.gradebook {
            ensure!(
                args.column.is_some()
                    || args.assignment.is_some()
                    || !self.is_one_problem_of_several(),
                "the assignment has problems beside {}, so its column would get a part of the grade; grade \
                 them all, or name a column for this one with --column",
                self.problems[0].info.id
            );
            let choice = ColumnChoice {
                requested: args.column.as_deref().or(policy.gradebook_column.as_deref()),
                title: &policy.title,
                out_of: policy.out_of,
                written: &self.written,
            };
            let mut gradebook = Gradebook::read(path, &choice)?;
            warnings.extend(gradebook.roster.warning.take());
            self.listed =
                ClassList::new(gradebook.roster.system, mem::take(&mut gradebook.roster.entries));
            self.gradebook = Some(gradebook);
        }
        if let Some(path) = &self.args.roster {
            let Roster { system, entries, warning, .. } = Roster::read(path)?;
            warnings.extend(warning);
            self.listed = mem::take(&mut self.listed).with_roster(system, entries);
        }
        Ok(())
    }

    /// Reads the download, and gives each hand-in to its students.
    fn read_download(&mut self, Report { errors, warnings, .. }: &mut Report) -> Result<Download> {
        let Self { args, engine, problems, listed, review, policy, .. } = self;
        let Args { submissions, out, roster, gradebook, .. } = &*args;
        // No student's program may read the class's files or the problems.
        let class_paths = [out, roster, gradebook].into_iter().flatten().chain([submissions]);
        engine.hide(class_paths.chain(problems.iter().map(|problem| &problem.info.path)));

        let name = submissions.display();
        let layout = if is_archive(submissions) {
            "an archive with a folder or file per student"
        } else {
            &format!("files such as {}", submissions.join("STUDENT/PROBLEM.py").display())
        };
        let expected = format!("expected a course system's download, or {layout}");
        ensure!(submissions.exists(), "{name} does not exist; {expected}");
        let context = IntakeContext {
            problems,
            names: &ProblemNames::new(problems, &broken_ids(errors)),
            catalog: &engine.builder.catalog,
            cache: &engine.builder.cache,
            layout: args.layout.map(Into::into),
            listed,
            review,
        };
        let mut download = intake::read(submissions, &context)?;
        ensure!(!download.hand_ins.is_empty(), "no students in {name}; {expected}");
        enrolment::enrol(&mut download, listed, review, policy, warnings)?;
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
        questions::ask_about_work(
            &mut download,
            &mut [],
            &self.policy,
            &self.engine.builder.catalog,
        );
        let open = questions::gather(&download);
        self.policy.preview(&mut download);
        if self.args.report.format == ResultFormat::Text {
            console::print(&terminal::download(&download, &self.problems, &open))
        } else {
            console::print_raw(download_json(&download, &self.problems, &open, report))
        }
    }

    /// Judges the class, compares its grades with those of the previous run, and publishes them.
    fn grade(
        &self,
        problems: &[PreparedProblem],
        mut download: Download,
        report: &mut Report,
    ) -> Result<()> {
        let Self { args, engine, policy, .. } = self;
        let publisher = args.report.open()?;
        let mut out = out_files::open(args, report)?;

        let mut filled_gradebook = None;
        let mut memory = StoredMemory {
            written: self.written.clone(),
            decided_on: self.review.decided_on.clone(),
        };
        let mut class = loading::with_progress(report, |Report { warnings, .. }, observer| {
            let extras = class::Extras { gives_advice: !args.no_advice, stress_time: args.stress };
            let class =
                class::grade(engine, &mut download, problems, policy, extras, warnings, observer);
            if out.is_some() {
                filled_gradebook =
                    self.fill_gradebook(&class, &mut download, &mut memory.written, warnings);
            }
            class
        });
        class.questions = questions::gather(&download);
        let has_questions = !class.questions.is_empty();
        drop(download);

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
            saved = engine
                .in_parallel(|| out_files::save(out, report, filled_gradebook, grades, memory));
        }
        publisher.publish(report, terminal::class)?;
        saved?;
        if out.is_some()
            && let Some(path) = &args.out
        {
            let index = path.join(out_files::INDEX);
            console::note(&format!("wrote {}; open {}", path.display(), index.display()));
        }
        if has_questions {
            console::note(&match &args.out {
                Some(out) => format!(
                    "to settle the questions in {}, add their lines to {} and grade again",
                    out.join(out_files::QUESTIONS).display(),
                    out.join(review::FILE_NAME).display()
                ),
                None => {
                    "to settle the questions, add --out DIR, and put their lines in DIR/review.toml"
                        .to_owned()
                }
            });
        }
        Ok(())
    }

    /// Returns the filled copy of the gradebook, if one was given. Adds to `written` what was put into it,
    /// and to the hand-ins the questions about their cells.
    fn fill_gradebook(
        &self,
        class: &Class,
        download: &mut Download,
        written: &mut WrittenCells,
        warnings: &mut Vec<String>,
    ) -> Option<Vec<u8>> {
        let filling = Filling {
            class,
            download,
            listed: &self.listed,
            review: &self.review,
            allows_above_maximum: self.policy.allows_above_maximum,
            feedback: &|graded| class_files::feedback_text(class, graded),
        };
        let filled = self.gradebook.as_ref()?.fill(&filling, mem::take(written), warnings);
        *written = filled.written;
        for (student, question) in filled.questions {
            download.hand_ins[student].questions.push(Arc::new(question));
        }
        Some(filled.bytes)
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
