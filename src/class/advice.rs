//! Groups a graded class by its advice, and works out which scores a setting would move.
//!
//! A looser comparison needs no new run, since each failed case has recorded which ones would accept
//! it. For typed input, the students who got that advice are judged again.

use crate::judge::{Engine, Job};
use crate::model::{
    AdviceGroup, AdviceKind, CaseOutcome, Class, ComparisonMode, Disclosure, JobResult, JudgeSpec,
    ProblemFormat, SCORE_TOLERANCE, ScoreMove, Verdict,
};
use crate::runner::PreparedProblem;

/// One student's judged work on one problem.
struct Submitted<'a> {
    student: &'a str,
    result: &'a JobResult,
}

/// Returns the groups of all problems, with the largest group of each problem first. `jobs` are the
/// jobs that judged the class.
pub fn groups(
    engine: &Engine,
    class: &Class,
    problems: &[PreparedProblem],
    jobs: &[Job],
) -> Vec<AdviceGroup> {
    let mut groups = Vec::new();
    for (index, problem) in problems.iter().enumerate() {
        let work: Vec<_> = (class.students.iter())
            .map(|graded| Submitted {
                student: &graded.student.key,
                result: &graded.work[index].row,
            })
            .collect();
        let mut own_groups = group_students(problem, &work);
        for group in &mut own_groups {
            group.setting = setting_for(group.advice.kind, problem);
            if group.setting.is_some() {
                group.moves = moves(engine, problem, &work, group, jobs);
            }
        }
        own_groups.sort_by_key(|group| std::cmp::Reverse(group.students.len()));
        groups.extend(own_groups);
    }
    groups
}

/// Puts each student into the group of their first piece of advice. Hints are grouped by their text.
fn group_students(problem: &PreparedProblem, work: &[Submitted]) -> Vec<AdviceGroup> {
    let mut groups = Vec::<AdviceGroup>::new();
    for Submitted { student, result } in work {
        let Some(mut advice) = result.advice().next().cloned() else { continue };
        advice.line = None;
        if advice.kind != AdviceKind::Hint {
            advice.detail.clear();
        }
        match groups.iter_mut().find(|group| group.advice == advice) {
            Some(group) => group.students.push(student.to_string()),
            None => groups.push(AdviceGroup {
                problem: problem.info.id.clone(),
                advice,
                students: vec![student.to_string()],
                setting: None,
                moves: Vec::new(),
            }),
        }
    }
    groups
}

/// Returns the setting to suggest. A package has no problem.toml to put it in.
fn setting_for(kind: AdviceKind, problem: &PreparedProblem) -> Option<&'static str> {
    // Mode `contains` minds line breaks, so it could fail an output that mode `tokens` accepts.
    let could_fail_others =
        kind == AdviceKind::Prompts && problem.spec.check.comparison.mode == ComparisonMode::Tokens;
    if problem.info.format != ProblemFormat::Native || could_fail_others {
        return None;
    }
    kind.setting()
}

/// Returns the scores that the group's setting would raise. They may include students outside it.
fn moves(
    engine: &Engine,
    problem: &PreparedProblem,
    work: &[Submitted],
    group: &AdviceGroup,
    jobs: &[Job],
) -> Vec<ScoreMove> {
    let kind = group.advice.kind;
    let scores: Vec<_> = if matches!(kind, AdviceKind::TypedInput | AdviceKind::EchoedInput) {
        let members = work.iter().filter(|one| group.students.iter().any(|key| key == one.student));
        scores_when_typed(engine, problem, members.collect(), jobs)
    } else {
        work.iter().map(|one| (one, score_tolerating(kind, &problem.spec, one.result))).collect()
    };
    let as_move = |(one, after): (&Submitted, Option<f64>)| {
        let before = one.result.score()?;
        let after = after.filter(|&after| after > before + SCORE_TOLERANCE)?;
        let is_full = after >= one.result.max_score - SCORE_TOLERANCE;
        Some(ScoreMove { student: one.student.to_owned(), before, after, is_full })
    };
    scores.into_iter().filter_map(as_move).collect()
}

/// Returns the score that a result would have if the cases that only just missed had passed.
fn score_tolerating(kind: AdviceKind, spec: &JudgeSpec, result: &JobResult) -> Option<f64> {
    let passed = CaseOutcome { verdict: Verdict::Accepted, fraction: 1.0, points: None };
    let outcomes: Vec<_> = (result.cases().iter())
        .map(
            |case| {
                if case.explanation.near_misses.contains(&kind) { passed } else { case.outcome() }
            },
        )
        .collect();
    if outcomes.len() != spec.cases.len() {
        return None;
    }
    let no_grader = |_: &_, _: &_| Err("only packages have graders".to_owned());
    Some(spec.scoring.root.tally(&outcomes, &no_grader).score)
}

/// Judges each of `work` again, with typed input.
fn scores_when_typed<'w>(
    engine: &Engine,
    problem: &PreparedProblem,
    work: Vec<&'w Submitted<'w>>,
    jobs: &[Job],
) -> Vec<(&'w Submitted<'w>, Option<f64>)> {
    let typed = problem.with_typed_input();
    let job_of = |one: &Submitted| {
        let is_same =
            |job: &&Job| std::ptr::eq(job.problem, problem) && job.name == one.result.submission;
        let job = jobs.iter().find(is_same)?;
        let mut again = Job::new(&typed, job.submission.clone());
        again.options = job.options.clone();
        again.options.gives_advice = false;
        again.reuses_results = true;
        Some(again)
    };
    let (work, jobs): (Vec<_>, Vec<_>) =
        work.into_iter().filter_map(|one| Some((one, job_of(one)?))).unzip();
    work.into_iter().zip(engine.judge(&jobs, &|_| {}).iter().map(JobResult::score)).collect()
}

/// Returns the ids of the problems on which students fail, and are shown no case that says why.
pub fn problems_needing_sample(class: &Class, problems: &[PreparedProblem]) -> Vec<String> {
    let mut ids = Vec::new();
    for (index, (assigned, problem)) in class.problems.iter().zip(problems).enumerate() {
        let shows_a_case = class.disclosure_of(assigned) >= Disclosure::Input
            || problem.spec.samples().next().is_some();
        let mut rows = class.students.iter().map(|graded| &graded.work[index].row);
        if !shows_a_case && rows.any(|row| row.deciding_case().is_some()) {
            ids.push(assigned.id.clone());
        }
    }
    ids
}
