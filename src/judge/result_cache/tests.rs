use std::fs;

use tempfile::TempDir;

use super::*;
use crate::digest::tests::{Effect, changes, full_spec};
use crate::model::{Judgement, Problem};
use crate::runner::PreparedProblem;
use crate::sandbox::{Isolation, Sandbox};

/// A cache, and one submission to a problem that the test may change.
struct Regrade {
    cache: Cache,
    spec: JudgeSpec,
    folder: TempDir,
}

impl Regrade {
    fn new() -> Self {
        let (spec, folder) = full_spec();
        fs::write(folder.path().join("submission.c"), "first").unwrap();
        Self { cache: Cache::temporary().unwrap(), spec, folder }
    }

    /// Plays an executor that gives `verdict` to each case that is not known. Returns what was
    /// known, and the result.
    fn judge(&self, verdict: Verdict) -> (KnownResults, JobResult) {
        self.judge_each([verdict; 2])
    }

    fn judge_each(&self, verdicts: [Verdict; 2]) -> (KnownResults, JobResult) {
        let problem = Problem { spec: self.spec.clone(), ..Problem::default() };
        let problem = PreparedProblem::new(problem, &Sandbox::without_isolation(1));
        let mut job = Job::new(&problem, Submission::Path(self.folder.path().join("submission.c")));
        job.reuses_results = true;
        job.options.gives_advice = false;
        let cache = ResultCache::new(&self.cache, std::slice::from_ref(&job), false);
        let (cached_job, known) = cache.look_up(&job).unwrap();

        let mut cases = Vec::new();
        for (index, case) in self.spec.cases.iter().enumerate() {
            let skipped = CaseResult::skipped(case);
            let verdict = verdicts[index];
            cases.push(match known.cases.get(index) {
                Some(Some(known)) => CaseResult { verdict: known.verdict, reused: true, ..skipped },
                _ => CaseResult { verdict, message: format!("ran {}", case.name), ..skipped },
            });
        }
        let judgement = Judgement {
            verdict: verdicts[0],
            earned: 0.0,
            message: String::new(),
            warnings: String::new(),
            advice: Vec::new(),
            groups: Vec::new(),
            cases,
        };
        let outcome = Outcome::Judged(judgement);
        let result = JobResult::new(&problem, job.name.clone(), Isolation::None, outcome);
        let executed = Executed { result, fingerprint: Some("gcc".to_owned()) };
        (known, cached_job.complete(executed))
    }

    /// Judges again, and returns for each case whether its result was reused.
    fn reused(&self) -> Vec<bool> {
        self.judge(Verdict::Accepted).1.cases().iter().map(|case| case.reused).collect()
    }
}

#[test]
fn an_unchanged_job_is_known_whole() {
    let regrade = Regrade::new();
    regrade.judge(Verdict::WrongAnswer);
    let (known, _) = regrade.judge(Verdict::Accepted);
    assert_eq!(known.job_result.unwrap().verdict(), Some(Verdict::WrongAnswer));
    assert_eq!(known.fingerprints, ["gcc".to_owned()].into());
}

#[test]
fn a_change_to_any_part_of_the_spec_invalidates_the_results_that_depend_on_it() {
    for change in changes() {
        let mut regrade = Regrade::new();
        regrade.judge(Verdict::Accepted);
        (change.apply)(&mut regrade.spec);

        let (known, result) = regrade.judge(Verdict::Accepted);
        let reused: Vec<_> = result.cases().iter().map(|case| case.reused).collect();
        let expected = match change.effect {
            Effect::AllCases => [false, false],
            Effect::FirstCase => [false, true],
            Effect::ScoreOnly => [true, true],
        };
        assert_eq!(reused, expected, "{}", change.part);
        assert_eq!(known.job_result, None, "{}", change.part);
    }
}

#[test]
fn a_changed_submission_is_run_again() {
    let regrade = Regrade::new();
    regrade.judge(Verdict::Accepted);
    fs::write(regrade.folder.path().join("submission.c"), "second").unwrap();
    assert_eq!(regrade.reused(), [false, false]);
}

#[test]
fn a_renamed_and_moved_case_keeps_its_details() {
    let mut regrade = Regrade::new();
    regrade.judge(Verdict::WrongAnswer);
    regrade.spec.cases.swap(0, 1);
    regrade.spec.cases[0].name = "renamed".to_owned();
    let (_, result) = regrade.judge(Verdict::Accepted);
    let case = &result.cases()[0];
    assert_eq!(
        (&*case.name, case.verdict, &*case.message),
        ("renamed", Verdict::WrongAnswer, "ran 2")
    );
}

#[test]
fn a_judge_error_is_never_reused() {
    let regrade = Regrade::new();
    regrade.judge(Verdict::JudgeError);
    let (known, _) = regrade.judge(Verdict::JudgeError);
    assert_eq!((known.job_result, known.cases), (None, vec![None, None]));
}

#[test]
fn two_equal_cases_each_keep_their_own_result() {
    let mut regrade = Regrade::new();
    regrade.spec.cases[1] = regrade.spec.cases[0].clone();
    regrade.judge_each([Verdict::TimeLimit, Verdict::Accepted]);
    let (_, result) = regrade.judge(Verdict::WrongAnswer);
    let verdicts: Vec<_> = result.cases().iter().map(|case| case.verdict).collect();
    assert_eq!(verdicts, [Verdict::TimeLimit, Verdict::Accepted]);
}
