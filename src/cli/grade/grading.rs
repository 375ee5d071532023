//! The steps of grading a class, which `grade` and `review` share.
//!
//! [`Grading::read`] reads everything, [`Grading::judge`] judges it, and [`Grading::complete`] and
//! [`Grading::save`] make the results. The last two may be repeated whenever the marks have changed.

use std::mem;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::{Args, out_files, stored_command};
use crate::archive::is_archive;
use crate::cache::Key;
use crate::class::intake::IntakeContext;
use crate::class::marking::Marks;
use crate::class::out_folder::OutFolder;
use crate::class::policy::Policy;
use crate::class::problem_names::ProblemNames;
use crate::class::review::{self, Review};
use crate::class::served::Scorer;
use crate::class::sheets::class_list::ClassList;
use crate::class::sheets::{ColumnChoice, Filling, Gradebook, Roster, quoted_list};
use crate::class::similarity::read_archive;
use crate::class::stored::{StoredClass, StoredMemory};
use crate::class::{self, enrolment, questions};
use crate::cli::loading::{self, LoadedProblems};
use crate::cli::{console, download};
use crate::judge::{Engine, Observer};
use crate::model::{Class, Download, OpenQuestion, Problem, ProblemError, Report};
use crate::problem;
use crate::report::class_files;
use crate::runner::PreparedProblem;
use crate::text::TomlFile;

/// All that a class is graded from.
pub struct Grading {
    pub args: Args,
    /// The paths under which the problems were found.
    paths: Vec<PathBuf>,
    /// The path of tribunal.toml.
    #[cfg_attr(not(feature = "web"), expect(dead_code, reason = "only `review` needs it"))]
    pub settings_file: Option<PathBuf>,
    pub engine: Engine,
    pub problems: Vec<Problem>,
    /// The same problems, except in a dry run.
    prepared: Vec<PreparedProblem>,
    pub policy: Policy,
    gradebook: Option<Gradebook>,
    /// The students of the gradebook and the roster.
    listed: ClassList,
    review: Review,
    marks: Marks,
    /// What the out folder's record has, and is to have next.
    memory: StoredMemory,
    pub download: Download,
}

/// What is saved besides the report.
pub struct Completion {
    filled_gradebook: Option<Vec<u8>>,
    grades: StoredClass,
}

impl Grading {
    /// Loads the problems, and reads the sheets and the download. There is nothing to grade if all the
    /// problems are broken, as the report then says.
    pub fn read(args: Args) -> Result<(Option<Self>, Report)> {
        let paths = loading::resolve_ids(&args.problems);
        let LoadedProblems { config, mut engine, mut problems, mut report } =
            loading::load_for_grading(&args.run, &paths)?;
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
            return Ok((None, report));
        }

        let broken = broken_ids(&report.errors);
        let policy =
            Policy::new(&config, args.assignment.as_deref(), &paths[0], &problems, &broken)?;
        if let Some(name) = &policy.name {
            console::note(&format!("using [assignments.{name}]"));
        }
        let mut memory = StoredMemory::default();
        let mut file = TomlFile::new("", "");
        if let Some(out) = &args.out {
            memory = OutFolder::memory(out)?;
            file = review::read_file(out)?;
        }
        let ids: Vec<_> = problems.iter().map(|problem| &*problem.info.id).chain(broken).collect();
        let mut grading = Self {
            review: Review::new(file.clone(), &ids, mem::take(&mut memory.decided_on))?,
            marks: Marks::new(file)?,
            settings_file: config.path,
            gradebook: None,
            listed: ClassList::default(),
            download: Download::default(),
            args,
            paths,
            engine,
            problems,
            prepared,
            policy,
            memory,
        };
        loading::with_progress(&mut report, |report, observer| {
            grading.read_sheets(&mut report.warnings)?;
            grading.download = grading.read_download(report, observer)?;
            anyhow::Ok(())
        })?;
        if let Some(gradebook) = &grading.gradebook {
            console::note(&format!("using the column {}", quoted_list([gradebook.heading()])));
        }
        Ok((Some(grading), report))
    }

    /// Checks the assignment's rules against the download.
    pub fn check_policy(&self, report: &mut Report) -> Result<()> {
        loading::with_progress(report, |report, _| {
            Ok(self.policy.check(&self.download, &mut report.warnings)?)
        })
    }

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
                written: &self.memory.written,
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
    fn read_download(
        &mut self,
        Report { errors, warnings, .. }: &mut Report,
        observer: Observer,
    ) -> Result<Download> {
        let Self { args, engine, problems, prepared, listed, review, policy, .. } = self;
        let Args { submissions, out, roster, gradebook, .. } = &*args;
        // No student's program may read the class's files or the problems.
        let class_paths = [out, roster, gradebook]
            .into_iter()
            .flatten()
            .chain([submissions])
            .chain(&args.archive);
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
        let scorer: Scorer =
            &|programs| class::served::scores(engine, prepared, programs, observer);
        let scorer = (!args.dry_run).then_some(scorer);
        let mut download = download::read(submissions, &context, policy, scorer, warnings)?;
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

    /// Judges the class, and puts it into the report.
    pub fn judge(&mut self, report: &mut Report) -> Result<()> {
        let Self { args, engine, prepared, policy, marks, download, .. } = self;
        let class = loading::with_progress(report, |Report { warnings, .. }, observer| {
            let catalog = &engine.builder.catalog;
            let cache = &engine.builder.cache;
            let archive = engine.in_parallel(|| {
                read_archive(&args.archive, &args.submissions, catalog, cache, warnings)
            })?;
            let extras = class::Extras {
                marks,
                archive: &archive,
                gives_advice: !args.no_advice,
                stress_time: args.stress,
            };
            anyhow::Ok(class::grade(
                engine, download, prepared, policy, extras, warnings, observer,
            )?)
        })?;
        let work = class.students.par_iter().flat_map_iter(|student| &student.work);
        report.rows = engine.in_parallel(|| work.map(|work| work.row.clone()).collect());
        report.class = Some(class);
        Ok(())
    }

    /// Fills the gradebook if there is an out folder, and gives the class all its questions.
    pub fn complete(&mut self, report: &mut Report, has_out_folder: bool) -> Completion {
        let class = report.class.as_mut().expect("the class has been judged");
        class.questions = questions::gather(&self.download);
        let mut filled_gradebook = None;
        if has_out_folder {
            filled_gradebook = self.fill_gradebook(class, &mut report.warnings);
        }
        Completion { filled_gradebook, grades: self.engine.in_parallel(|| StoredClass::of(class)) }
    }

    /// Gives the class all its questions, without counting the gradebook's cells as written.
    #[cfg_attr(not(feature = "web"), expect(dead_code, reason = "only `review` needs it"))]
    pub fn add_questions(&mut self, report: &mut Report) {
        let written = self.memory.written.clone();
        let has_out_folder = true;
        self.complete(report, has_out_folder);
        self.memory.written = written;
    }

    /// Tells the class whose grades have moved since the last run.
    pub fn find_moves(&mut self, report: &mut Report, now: &Completion, out: Option<&OutFolder>) {
        let class = report.class.as_mut().expect("the class has been judged");
        let previous = match out {
            Some(out) => out.stored_class().cloned(),
            None => self.replace_cached_grades(&now.grades),
        };
        if let Some(previous) = previous {
            class.grade_changes = now.grades.moves_since(&previous);
        }
        if class.grade_changes.is_empty() {
            class.earlier_grade_changes =
                self.memory.moves.iter().cloned().map(Into::into).collect();
        } else {
            self.memory.moves = class.grade_changes.iter().cloned().map(Into::into).collect();
        }
    }

    pub fn save(&self, report: &Report, completion: Completion, out: &mut OutFolder) -> Result<()> {
        let Completion { filled_gradebook, grades } = completion;
        let memory = StoredMemory {
            decided_on: self.review.decided_on.clone(),
            command: Some(stored_command::of(&self.args, &self.paths, out.path())),
            ..self.memory.clone()
        };
        self.engine.in_parallel(|| out_files::save(out, report, filled_gradebook, grades, memory))
    }

    /// Returns the filled copy of the gradebook, if one was given. Remembers what was put into it, and
    /// adds the questions about its cells to the class.
    fn fill_gradebook(&mut self, class: &mut Class, warnings: &mut Vec<String>) -> Option<Vec<u8>> {
        let filling = Filling {
            class,
            download: &self.download,
            listed: &self.listed,
            review: &self.review,
            allows_above_maximum: self.policy.allows_above_maximum,
            feedback: &|graded| class_files::feedback_text(class, graded),
        };
        let gradebook = self.gradebook.as_ref()?;
        let mut filled = gradebook.fill(&filling, mem::take(&mut self.memory.written), warnings);
        self.memory.written = filled.written;
        filled.questions.sort_by_key(|&(student, _)| student);
        for (student, question) in filled.questions {
            let students = vec![class.students[student].student.key.clone()];
            class.questions.push(OpenQuestion { question: Arc::new(question), students });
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

fn broken_ids(errors: &[ProblemError]) -> Vec<&str> {
    errors.iter().map(|error| error.problem.as_str()).collect()
}
