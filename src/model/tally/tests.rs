use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use Verdict::*;

fn tally(root: &Group, verdicts: &[Verdict]) -> Tally {
    let marks: Vec<_> = verdicts.iter().copied().map(CaseOutcome::of).collect();
    root.tally(&marks, &|_, results| Ok((Accepted, results.len() as f64)))
}

fn shared(score_rule: ScoreRule) -> Group {
    let group = |cases: &[usize], points| Group {
        cases: cases.to_vec(),
        points,
        score_rule,
        ..Group::default()
    };
    Group { groups: vec![group(&[0], 10.0), group(&[1, 2, 3], 90.0)], ..Group::default() }
}

fn graded(combine: Combine, accepted_score: f64, cases: &[usize]) -> Group {
    let grading = Some(PackageScoring { combine, accepted_score, ..PackageScoring::default() });
    Group { cases: cases.to_vec(), points: 100.0, package_scoring: grading, ..Group::default() }
}

#[test]
fn each_shares_points_and_all_needs_every_case() {
    let verdicts = [Accepted, Accepted, WrongAnswer, TimeLimit];
    let each = tally(&shared(ScoreRule::Each), &verdicts);
    assert_eq!((each.verdict, each.score), (WrongAnswer, 40.0));
    assert_eq!(each.case_scores, [10.0, 30.0, 0.0, 0.0].map(Some));
    assert_eq!(
        tally(&shared(ScoreRule::All), &verdicts).case_scores,
        [10.0, 0.0, 0.0, 0.0].map(Some)
    );
}

#[test]
fn a_judge_error_outranks_an_earlier_failure() {
    assert_eq!(
        tally(&shared(ScoreRule::Each), &[WrongAnswer, Accepted, Skipped, JudgeError]).verdict,
        JudgeError
    );
}

#[test]
fn each_verdict_rule_has_its_own_answer() {
    let verdict = |verdict_rule, accepts_any, verdicts: [Verdict; 3]| {
        tally(
            &Group { verdict_rule, accepts_any, ..graded(Combine::Sum, 1.0, &[0, 1, 2]) },
            &verdicts,
        )
        .verdict
    };
    let mixed = [WrongAnswer, Accepted, TimeLimit];
    assert_eq!(verdict(VerdictRule::FirstFailure, false, mixed), WrongAnswer);
    assert_eq!(verdict(VerdictRule::WorstFailure, false, mixed), TimeLimit);
    assert_eq!(verdict(VerdictRule::WorstFailure, true, mixed), Accepted);
    assert_eq!(
        verdict(VerdictRule::FirstFailure, true, [WrongAnswer, TimeLimit, TimeLimit]),
        WrongAnswer
    );
    assert_eq!(verdict(VerdictRule::AlwaysAccepted, false, [WrongAnswer; 3]), Accepted);
}

#[test]
fn each_way_to_combine_has_its_own_score() {
    let score = |combine| {
        tally(&graded(combine, 6.0, &[0, 1, 2]), &[Accepted, WrongAnswer, Accepted]).score
    };
    let ways = [
        Combine::Sum,
        Combine::Average,
        Combine::Min,
        Combine::Max,
        Combine::AllOrNothing,
        Combine::Program(Vec::new()),
    ];
    assert_eq!(ways.map(score), [12.0, 4.0, 0.0, 6.0, 0.0, 3.0]);
    let whole = graded(Combine::AllOrNothing, 0.0, &[0, 1]);
    assert_eq!(
        [[Accepted, Accepted], [Accepted, Skipped]].map(|all| tally(&whole, &all).score),
        [100.0, 0.0]
    );
}

#[test]
fn subtasks_stop_on_their_own_and_samples_can_be_left_out() {
    let subtask =
        |score, cases| Group { stops_at_failure: true, ..graded(Combine::Min, score, cases) };
    let groups = vec![subtask(30.0, &[1, 2]), subtask(70.0, &[3, 4])];
    let secret = Group { groups, accepts_any: true, ..graded(Combine::Sum, 0.0, &[]) };
    let grading = Some(PackageScoring { counts_last_only: true, ..PackageScoring::default() });
    let root = Group {
        groups: vec![graded(Combine::Sum, 0.0, &[0]), secret],
        package_scoring: grading,
        ..Group::default()
    };
    let found = tally(&root, &[WrongAnswer, TimeLimit, JudgeError, Accepted, Accepted]);
    assert_eq!((found.verdict, found.score, found.case_scores[2]), (Accepted, 70.0, None));
}

#[test]
fn a_score_outside_its_range_is_a_judge_error() {
    let mut group = graded(Combine::Sum, 6.0, &[0, 1]);
    group.package_scoring.as_mut().unwrap().range = Some(0.0..=10.0);
    let found = tally(&group, &[Accepted, Accepted]);
    assert_eq!((found.verdict, found.error.unwrap().contains("scores 12")), (JudgeError, true));
}

fn trees() -> impl Strategy<Value = Group> {
    let node = |groups| {
        let rules =
            prop::sample::select(&[VerdictRule::FirstFailure, VerdictRule::AlwaysAccepted][..]);
        (groups, 1..3_usize, rules, any::<[bool; 3]>()).prop_map(
            |(groups, cases, verdict_rule, [stops, any, last])| Group {
                groups,
                cases: vec![0; cases],
                verdict_rule,
                stops_at_failure: stops,
                accepts_any: any,
                package_scoring: Some(PackageScoring {
                    accepted_score: 1.0,
                    counts_last_only: last,
                    ..PackageScoring::default()
                }),
                ..Group::default()
            },
        )
    };
    node(Just(Vec::new()).boxed())
        .prop_recursive(3, 12, 3, move |inner| node(prop::collection::vec(inner, 0..3).boxed()))
}

/// Puts a group's first case before its smaller groups, and the rest after.
fn number(group: &mut Group, next: &mut std::ops::RangeFrom<usize>) {
    group.cases[0] = next.next().unwrap();
    group.groups.iter_mut().for_each(|inner| number(inner, next));
    group.cases[1..].fill_with(|| next.next().unwrap());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_case_that_is_cut_off_would_not_have_counted(mut root in trees(), failed: u64, known: u64) {
        let mut next = 0..;
        number(&mut root, &mut next);
        let bit = |bits: u64, case: usize| bits >> (case % 64) & 1 == 1;
        let verdicts: Vec<_> = (0..next.start).map(|case| if bit(failed, case) { WrongAnswer } else { Accepted }).collect();
        for (case, score) in tally(&root, &verdicts).case_scores.iter().enumerate() {
            prop_assert!(score.is_none() || !root.is_cut_off(case, &|other| bit(failed & known, other)));
        }
    }
}

#[test]
fn a_group_is_blocked_if_a_part_of_one_that_it_requires_is() {
    let group = |name: &str, case, requires: &[&str]| Group {
        name: name.to_owned(),
        cases: vec![case],
        requires: requires.iter().map(|&name| name.to_owned()).collect(),
        ..Group::default()
    };
    let parts = vec![group("part", 1, &["first"])];
    let parent = Group { name: "parent".to_owned(), groups: parts, ..Group::default() };
    let groups = vec![group("first", 0, &[]), parent, group("last", 2, &["parent"])];
    let root = Group { groups, ..Group::default() };
    // The case of `part` may or may not have run before the failure in `first` was known.
    assert!(root.is_blocked("last", &|case| case == 0));
    assert!(root.is_blocked("last", &|case| case <= 1));
    assert!(!root.is_blocked("last", &|_| false));
}
