//! Turns a download (all that a class handed in, as `intake` read it) into a graded class.
//! [`grade`] lists the steps.
//!
//! The whole class is judged as one batch, so that all cores or workers stay busy. Every student
//! gets a result row for every problem, whether or not there was anything to judge.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;

use super::best_attempt::better_attempt;
use super::file_names::common_prefix;
use super::inferred_limits::withhold_near_limit;
use super::marking::Marks;
use super::policy::Policy;
use super::review::work_hash;
use super::similarity::{Entry, Search};
use super::stressing::find_counterexamples;
use super::{advice, questions};
use crate::judge::{Engine, Job, Observer};
use crate::language::{Catalog, read_files, read_sources, sources_among};
use crate::model::{
    Class, Download, GradedStudent, HandIn, JobResult, MatchedWork, Problem, Row, Similarity,
    Source, Submission, Work, Workflow,
};
use crate::runner::PreparedProblem;
use crate::text::Diagnostic;

/// What `grade` does for each submission besides judging it.
#[derive(Clone, Copy)]
pub struct Extras<'a> {
    pub marks: &'a Marks,
    /// The earlier work that the class is compared with.
    pub archive: &'a [Source],
    pub gives_advice: bool,
    /// If this is set, a failing input is looked for, for this long.
    pub stress_time: Option<Duration>,
}

/// Judges the attempts that may count, and applies the assignment's rules. The class has a student for
/// each hand-in, in the same order. The hand-ins gain the questions about their work.
pub fn grade(
    engine: &Engine,
    download: &mut Download,
    problems: &[PreparedProblem],
    policy: &Policy,
    extras: Extras,
    warnings: &mut Vec<String>,
    observer: Observer,
) -> Result<Class, Diagnostic> {
    let grader = Grader { engine, problems, policy };

    let Plan { jobs, program_files, uses } = grader.plan_jobs(download, extras);
    let mut judged = grader.judge(&jobs, &program_files, observer);
    if let Some(time) = extras.stress_time {
        warnings.extend(find_counterexamples(engine, problems, &jobs, &mut judged, time));
    }

    let mut class = Class {
        title: policy.title.clone(),
        system: download.system,
        problems: policy.problems.clone(),
        has_broken_problem: policy.has_broken_problem,
        rubric: policy.rubric.clone(),
        unowned_files: std::mem::take(&mut download.unowned_files),
        max_total: policy.max_total(),
        disclosure: policy.disclosure,
        ..Class::default()
    };
    let mut judged = hand_out(judged, &uses);
    for hand_in in &download.hand_ins {
        class.students.push(grader.grade_student(hand_in, &mut judged));
    }
    flag_namesakes(&mut class.students);
    warnings.extend(extras.marks.apply(&mut class)?);
    questions::ask_about_work(download, &mut class.students, policy, &engine.builder.catalog);

    class.similar = grader.find_similar(&class, extras.archive);
    class.advice_groups = advice::groups(engine, &class, problems, &jobs);
    class.needing_sample = advice::problems_needing_sample(&class, problems);
    Ok(class)
}

fn flag_namesakes(students: &mut [GradedStudent]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for graded in &*students {
        *counts.entry(graded.student.display_name().to_owned()).or_default() += 1;
    }
    for graded in students {
        graded.has_namesake = counts[graded.student.display_name()] > 1;
    }
}

/// Returns the job that judges the work, if a submission was found.
pub fn job_for<'a>(
    problem: &'a PreparedProblem,
    work: &MatchedWork,
    gives_advice: bool,
) -> Option<Job<'a>> {
    let MatchedWork::Found { path, shown, roles, language, .. } = work else { return None };
    let mut job = Job::new(problem, Submission::Path(path.clone()));
    job.name.clone_from(shown);
    job.options.roles.clone_from(roles);
    job.options.language.clone_from(language);
    job.options.gives_advice = gives_advice;
    job.reuses_results = true;
    Some(job)
}

/// What to judge. The members of a group share its jobs, so that they get the very same results, and so
/// do attempts that have the same submission.
#[derive(Default)]
struct Plan<'a> {
    jobs: Vec<Job<'a>>,
    /// The files of each job's program.
    program_files: Vec<Vec<PathBuf>>,
    /// The index of the job for each submission that may count, by student, attempt and problem.
    uses: Vec<usize>,
}

/// Yields the work for each of `uses`, and copies only what is used again.
fn hand_out(judged: Vec<Work>, uses: &[usize]) -> impl Iterator<Item = Work> {
    let last_uses: HashMap<_, _> =
        uses.iter().enumerate().map(|(position, &job)| (job, position)).collect();
    let mut judged: Vec<_> = judged.into_iter().map(Some).collect();
    uses.iter().enumerate().filter_map(move |(position, &job)| {
        if last_uses[&job] == position { judged[job].take() } else { judged[job].clone() }
    })
}

struct Grader<'a> {
    engine: &'a Engine,
    problems: &'a [PreparedProblem],
    policy: &'a Policy,
}

impl Grader<'_> {
    fn plan_jobs(&self, download: &Download, extras: Extras) -> Plan<'_> {
        let mut plan = Plan::default();
        let mut numbers = HashMap::new();
        for hand_in in &download.hand_ins {
            for index in self.policy.attempts_to_judge(hand_in) {
                for (problem, matched) in self.problems.iter().zip(&hand_in.attempts[index].work) {
                    let MatchedWork::Found { shown, path, program_files, .. } = matched else {
                        continue;
                    };
                    let key = (&hand_in.download_keys, &problem.info.id, shown, path);
                    let number = *numbers.entry(key).or_insert(plan.jobs.len());
                    plan.uses.push(number);
                    if number == plan.jobs.len() {
                        plan.jobs.extend(job_for(problem, matched, extras.gives_advice));
                        plan.program_files.push(program_files.clone());
                    }
                }
            }
        }
        plan
    }

    /// Returns each job's result, with the sources that pages show and similarity compares.
    fn judge(&self, jobs: &[Job], program_files: &[Vec<PathBuf>], observer: Observer) -> Vec<Work> {
        let engine = self.engine;
        let sources_of = |(job, names): (&Job, &Vec<PathBuf>)| match &job.submission {
            Submission::Path(path) => program_sources(path, names, &engine.builder.catalog),
            _ => Vec::new(),
        };
        let sources: Vec<_> =
            engine.in_parallel(|| jobs.par_iter().zip(program_files).map(sources_of).collect());

        let mut results = engine.judge(jobs, observer);
        withhold_near_limit(engine, self.problems, jobs, &mut results, observer);
        (results.into_iter().zip(sources))
            .map(|(result, sources)| Work::new(Row::new(result, Workflow::Judge), sources))
            .collect()
    }

    /// Computes the total of each attempt that may count, and returns the best. `judged` yields the
    /// work in the order of `plan_jobs`, and this student's work is taken from its front.
    fn grade_student(
        &self,
        hand_in: &HandIn,
        judged: &mut impl Iterator<Item = Work>,
    ) -> GradedStudent {
        let mut grade_attempt = |index, matches: &[MatchedWork]| {
            let mut all_work = Vec::new();
            for (problem, matched) in self.problems.iter().zip(matches) {
                let mut work = match matched.unjudged_outcome() {
                    None => judged.next().expect("every submission has a job"),
                    Some(outcome) => {
                        let sandbox = self.engine.builder.sandbox.isolation();
                        let result = JobResult::new(problem, String::new(), sandbox, outcome);
                        Work::new(Row::new(result, Workflow::Judge), Vec::new())
                    }
                };
                work.row.workflow = Workflow::Grade { student: hand_in.student.key.clone() };
                if work.sources.is_empty() && work.is_handed_in() {
                    work.version = work_hash(hand_in);
                }
                all_work.push(work);
            }
            self.policy.grade(hand_in, index, all_work)
        };

        let indices = self.policy.attempts_to_judge(hand_in).into_iter();
        let best = indices
            .map(|index| grade_attempt(Some(index), &hand_in.attempts[index].work))
            .reduce(better_attempt);
        best.unwrap_or_else(|| {
            let nothing = match hand_in.no_total {
                Some(reason) => MatchedWork::Unreadable(reason.to_owned()),
                None => MatchedWork::Missing("nothing was handed in".to_owned()),
            };
            grade_attempt(None, &vec![nothing; self.problems.len()])
        })
    }

    fn find_similar(&self, class: &Class, archive: &[Source]) -> Similarity {
        let mut entries = Vec::new();
        // A group's work is compared once, under the name of its first member.
        let mut seen = HashSet::new();
        for graded in class.students.iter().filter(|graded| seen.insert(graded.work_key())) {
            entries.extend(graded.work.iter().map(|work| Entry {
                problem: &work.row.problem,
                name: &graded.student.key,
                sources: &work.sources,
            }));
        }
        let catalog = &self.engine.builder.catalog;
        let problems = self.problems.iter().map(|problem| &**problem);
        let starter = &starter_code(&self.policy.starter_paths, problems, catalog);
        let search = Search { catalog, starter, archive, min_score: None };
        self.engine.in_parallel(|| search.run(&entries))
    }
}

/// Reads the code that the class was given: that at `paths`, and what the problems hand out or supply.
pub fn starter_code<'a>(
    paths: &'a [PathBuf],
    problems: impl Iterator<Item = &'a Problem>,
    catalog: &Catalog,
) -> Vec<Source> {
    let mut all = Vec::from_iter(paths);
    for Problem { info, spec, .. } in problems {
        let templates = &info.templates;
        all.extend(templates.by_id.values().chain([&templates.all]).flatten());
        let supplied = &spec.build.files;
        let mut lists = vec![&info.handouts, &supplied.all];
        lists.extend(supplied.by_id.values());
        lists.extend(spec.build.suite.as_ref().map(|suite| &suite.files));
        all.extend(lists.into_iter().flatten().map(|file| &file.path));
    }
    all.into_iter().flat_map(|path| read_sources(path, catalog)).collect()
}

/// Reads the sources among `names` from the submission at `path`, or all if there are no names. They
/// are named from the deepest folder that holds all of `names`, so that a student's other files do
/// not affect them.
pub fn program_sources(path: &Path, names: &[PathBuf], catalog: &Catalog) -> Vec<Source> {
    let mut files = read_files(path).unwrap_or_default();
    files.retain(|file| names.is_empty() || names.contains(&file.name));
    let root = common_prefix(names.iter().filter_map(|name| name.parent()));
    for file in &mut files {
        file.name = file.name.strip_prefix(root).unwrap_or(&file.name).to_owned();
    }
    sources_among(files, catalog)
}
