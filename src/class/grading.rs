//! Turns a download (all that a class handed in, as `intake` read it) into a graded class.
//! [`grade`] lists the steps.
//!
//! The whole class is judged as one batch, so that all cores or workers stay busy. Every student
//! gets a result row for every problem, whether or not there was anything to judge.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;

use super::intake::common_prefix;
use super::policy::Policy;
use super::stressing::find_counterexamples;
use super::{advice, similarity};
use crate::judge::{Engine, Job, Observer};
use crate::language::{Catalog, read_files, read_sources, sources_among};
use crate::model::{
    Class, Download, GradedStudent, HandIn, JobResult, MatchedWork, Row, Source, Submission,
    TotalChangeKind, Work, Workflow,
};
use crate::runner::PreparedProblem;

/// What `grade` does for each submission besides judging it.
#[derive(Clone, Copy)]
pub struct Extras {
    pub gives_advice: bool,
    /// If this is set, a failing input is looked for, for this long.
    pub stress_time: Option<Duration>,
}

/// Judges the attempts that may count, and applies the assignment's rules.
pub fn grade(
    engine: &Engine,
    download: Download,
    problems: &[PreparedProblem],
    policy: &Policy,
    extras: Extras,
    warnings: &mut Vec<String>,
    observer: Observer,
) -> Class {
    let grader = Grader { engine, problems, policy };

    let (jobs, program_files) = grader.plan_jobs(&download, extras);
    let mut judged = grader.judge(&jobs, &program_files, observer);
    if let Some(time) = extras.stress_time {
        warnings.extend(find_counterexamples(engine, problems, &jobs, &mut judged, time));
    }

    let mut class = Class {
        title: policy.title.clone(),
        system: download.system,
        problems: policy.problems.clone(),
        unowned_files: download.unowned_files,
        max_total: policy.max_total(),
        disclosure: policy.disclosure,
        ..Class::default()
    };
    let mut judged = judged.into_iter();
    for hand_in in &download.hand_ins {
        class.students.push(grader.grade_student(hand_in, &mut judged));
    }

    grader.find_similar_pairs(&mut class);
    class.advice_groups = advice::groups(engine, &class, problems, &jobs);
    class.needing_sample = advice::problems_needing_sample(&class, problems);
    class
}

struct Grader<'a> {
    engine: &'a Engine,
    problems: &'a [PreparedProblem],
    policy: &'a Policy,
}

impl Grader<'_> {
    /// Makes a job for each submission that may count, ordered by student, attempt and problem.
    /// Returns the jobs, and the files of each job's program.
    fn plan_jobs(&self, download: &Download, extras: Extras) -> (Vec<Job<'_>>, Vec<Vec<PathBuf>>) {
        let mut jobs = Vec::new();
        for hand_in in &download.hand_ins {
            for index in self.policy.attempts_to_judge(hand_in) {
                for (problem, matched) in self.problems.iter().zip(&hand_in.attempts[index].work) {
                    if let MatchedWork::Found { path, shown, roles, program_files } =
                        matched.clone()
                    {
                        let mut job = Job::new(problem, Submission::Path(path));
                        job.name = shown;
                        job.options.roles = roles;
                        job.options.gives_advice = extras.gives_advice;
                        job.reuses_results = true;
                        jobs.push((job, program_files));
                    }
                }
            }
        }
        jobs.into_iter().unzip()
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

        let results = engine.judge(jobs, observer).into_iter().zip(sources);
        results
            .map(|(result, sources)| Work { row: Row::new(result, Workflow::Judge), sources })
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
                        Work { row: Row::new(result, Workflow::Judge), sources: Vec::new() }
                    }
                };
                work.row.workflow = Workflow::Grade { student: hand_in.student.key.clone() };
                all_work.push(work);
            }
            self.policy.grade(hand_in, index, all_work)
        };

        let indices = self.policy.attempts_to_judge(hand_in).into_iter();
        let best = indices
            .map(|index| grade_attempt(Some(index), &hand_in.attempts[index].work))
            .reduce(better_attempt);
        best.unwrap_or_else(|| {
            let nothing = MatchedWork::Missing("nothing was handed in".to_owned());
            grade_attempt(None, &vec![nothing; self.problems.len()])
        })
    }

    fn find_similar_pairs(&self, class: &mut Class) {
        let mut starter_code = Vec::new();
        for path in &self.policy.starter_paths {
            starter_code.extend(read_sources(path, &self.engine.builder.catalog));
        }
        class.similar = self.engine.in_parallel(|| similarity::rank(class, &starter_code));
    }
}

/// Reads the sources among `names` from the submission at `path`, or all if there are no names. They
/// are named from the deepest folder that holds all of `names`, so that a student's other files do
/// not affect them.
fn program_sources(path: &Path, names: &[PathBuf], catalog: &Catalog) -> Vec<Source> {
    let mut files = read_files(path).unwrap_or_default();
    files.retain(|file| names.is_empty() || names.contains(&file.name));
    let root = common_prefix(names.iter().filter_map(|name| name.parent()));
    for file in &mut files {
        file.name = file.name.strip_prefix(root).unwrap_or(&file.name).to_owned();
    }
    sources_among(files, catalog)
}

/// Returns the attempt with the higher total, or the later of equals. An attempt whose total is
/// unknown may be the best, so that attempt is returned, unless the other has lost no points.
fn better_attempt(earlier: GradedStudent, later: GradedStudent) -> GradedStudent {
    let is_flawless = |graded: &GradedStudent| {
        graded.rows().all(|row| row.score() == Some(row.max_score))
            && !graded.has_change(TotalChangeKind::Late)
    };
    let keeps_earlier = match (earlier.total, later.total) {
        (Some(first), Some(second)) => first > second,
        (Some(_), None) => is_flawless(&earlier),
        (None, Some(_)) => !is_flawless(&later),
        (None, None) => false,
    };
    if keeps_earlier { earlier } else { later }
}
