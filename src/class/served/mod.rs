//! Makes a download of what a class has submitted to `serve`.
//!
//! There, each submission is to one problem, while an assignment's rules are about attempts at all of
//! them. So at any moment one submission *stands* for each problem: the best, the last or the first so far,
//! as the assignment says. Whenever that changes, all that stand make an attempt, at that moment's time.

mod accounts;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{mem, slice};

use rayon::prelude::*;

use super::grading::job_for;
use super::intake::{IntakeContext, IntakeError, read_attempt};
use super::policy::Policy;
use super::problem_names::ProblemNames;
use super::review::Fact;
use crate::config::AttemptRule;
use crate::judge::{Engine, Observer};
use crate::model::{Attempt, Download, HandIn, MatchedWork};
use crate::runner::PreparedProblem;
pub use accounts::{ServedStudent, ServedSubmission};
use accounts::{duplicate_question, join_parts, open_duplicates};

/// Scores programs, each of which comes with the index of its problem.
pub type Scorer<'a> = &'a dyn Fn(&[(usize, &MatchedWork)]) -> Vec<Option<f64>>;

/// A submission, with its files matched as an attempt at its problem alone.
struct Matched {
    submission: ServedSubmission,
    attempt: Attempt,
    /// Whether the teacher has named another submission as the problem's program.
    is_overruled: bool,
}

impl Matched {
    fn has_program(&self) -> bool {
        matches!(self.attempt.work[0], MatchedWork::Found { .. })
    }
}

/// The problems may have changed since the server judged them. So where the best submission counts,
/// `scorer` decides which that is. Without one, the server's scores do.
pub fn download(
    mut students: Vec<ServedStudent>,
    context: &IntakeContext,
    policy: &Policy,
    scorer: Option<Scorer>,
) -> Result<Download, IntakeError> {
    let names = context.problems.iter().map(|it| ProblemNames::new(slice::from_ref(it), &[]));
    let names = Vec::from_iter(names);
    join_parts(&mut students, context);
    let duplicates = open_duplicates(&students, context);
    let match_student = |mut served: ServedStudent| {
        let submissions = mem::take(&mut served.submissions);
        let matched = match_all(&served, submissions, &names, context)?;
        Ok::<_, IntakeError>((served, matched))
    };
    let mut class: Vec<_> =
        students.into_par_iter().map(match_student).collect::<Result<_, _>>()?;

    if policy.attempt_rule == AttemptRule::Best
        && let Some(scorer) = scorer
    {
        let mut all = Vec::from_iter(class.iter_mut().flat_map(|(_, matched)| matched));
        let programs = all.iter().map(|it| (it.submission.problem, &it.attempt.work[0]));
        let scores = scorer(&Vec::from_iter(programs));
        for (matched, score) in all.iter_mut().zip(scores) {
            matched.submission.score = score;
        }
    }
    let hand_ins =
        class.into_iter().map(|(student, matched)| hand_in(student, &matched, context, policy));
    let mut hand_ins = Vec::from_iter(hand_ins);
    for keys in duplicates {
        let question = Arc::new(duplicate_question(&keys));
        for hand_in in hand_ins.iter_mut().filter(|it| keys.contains(&it.student.key)) {
            hand_in.hold_for(question.clone());
        }
    }
    Ok(Download { is_from_server: true, hand_ins, ..Download::default() })
}

/// A [`Scorer`] that judges. The results are cached, so grading those that count runs nothing again.
pub fn scores(
    engine: &Engine,
    problems: &[PreparedProblem],
    programs: &[(usize, &MatchedWork)],
    observer: Observer,
) -> Vec<Option<f64>> {
    let gives_advice = false;
    let jobs = programs
        .iter()
        .filter_map(|&(problem, work)| job_for(&problems[problem], work, gives_advice));
    let mut results = engine.judge(&Vec::from_iter(jobs), observer).into_iter();
    let score_of = |&(_, work): &(usize, &MatchedWork)| match work {
        MatchedWork::Found { .. } => results.next()?.score(),
        MatchedWork::Missing(_) => Some(0.0),
        MatchedWork::Ambiguous(_) | MatchedWork::Unreadable(_) => None,
    };
    programs.iter().map(score_of).collect()
}

/// Returns the submissions, the oldest first.
fn match_all(
    served: &ServedStudent,
    mut submissions: Vec<ServedSubmission>,
    names: &[ProblemNames],
    context: &IntakeContext,
) -> Result<Vec<Matched>, IntakeError> {
    let keys = served.other_keys.iter().chain([&served.student.key]);
    let facts = Vec::from_iter(keys.flat_map(|key| context.review.about_key(key)));
    submissions.sort_by_key(|submission| (submission.time, submission.id));
    let mut all = Vec::new();
    for submission in submissions {
        let problem = &context.problems[submission.problem];
        let shown_folder = PathBuf::from(format!("#{}", submission.id));
        let names_another = |fact: &&Fact| match fact {
            Fact::Program { problem: id, path: Some(path) } => {
                *id == problem.info.id && !Path::new(path).starts_with(&shown_folder)
            }
            _ => false,
        };
        let is_overruled = facts.iter().any(names_another);
        let own_context = IntakeContext {
            problems: slice::from_ref(problem),
            names: &names[submission.problem],
            ..*context
        };
        let mut attempt = read_attempt(&submission.folder, &shown_folder, &facts, &own_context)?;
        if let MatchedWork::Found { language, .. } = &mut attempt.work[0] {
            language.clone_from(&submission.language);
        }
        all.push(Matched { submission, attempt, is_overruled });
    }
    Ok(all)
}

fn hand_in(
    served: ServedStudent,
    matched: &[Matched],
    context: &IntakeContext,
    policy: &Policy,
) -> HandIn {
    let ServedStudent { student, other_keys, .. } = served;
    let mut candidates = Vec::from_iter(matched.iter().filter(|it| !it.is_overruled));
    // An upload without a clear program counts only if the student submitted no program to that problem.
    let with_program: HashSet<_> =
        candidates.iter().filter(|it| it.has_program()).map(|it| it.submission.problem).collect();
    candidates.retain(|it| it.has_program() || !with_program.contains(&it.submission.problem));

    let mut standing: Vec<Option<&Matched>> = vec![None; context.problems.len()];
    let mut attempts = Vec::new();
    for new in candidates {
        let problem = new.submission.problem;
        let max_score = context.problems[problem].spec.max_score();
        // A submission without a score may be the best, unless another has full marks.
        let rank = |it: &Matched| it.submission.score.unwrap_or(max_score.next_down());
        let takes_place = standing[problem].is_none_or(|old| match policy.attempt_rule {
            AttemptRule::First => false,
            AttemptRule::Best => rank(new) >= rank(old),
            AttemptRule::Last | AttemptRule::LastOnTime => true,
        });
        if !takes_place {
            continue;
        }
        standing[problem] = Some(new);
        attempts.push(combine(&standing, policy.late_rules.attempt_at(new.submission.time)));
    }
    for fact in context.review.about_key(&student.key) {
        if let Fact::Attempts(numbers) = fact {
            for (number, attempt) in (1..).zip(&mut attempts) {
                attempt.is_chosen = numbers.last() == Some(&number);
            }
        }
    }

    let files = matched.iter().flat_map(|it| &it.attempt.readable_files);
    HandIn {
        download_keys: if attempts.is_empty() {
            Vec::new()
        } else {
            [vec![student.key.clone()], other_keys].concat()
        },
        disk_paths: files.map(|file| file.path.clone()).collect(),
        student,
        attempts,
        ..HandIn::default()
    }
}

/// Gives an empty attempt the work that stands for each problem.
fn combine(standing: &[Option<&Matched>], mut combined: Attempt) -> Attempt {
    for matched in standing {
        let Some(Matched { attempt, .. }) = matched else {
            combined.work.push(MatchedWork::Missing("nothing was submitted to it".to_owned()));
            continue;
        };
        combined.work.extend_from_slice(&attempt.work);
        combined.files.extend_from_slice(&attempt.files);
        combined.readable_files.extend_from_slice(&attempt.readable_files);
    }
    combined
}
