use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::config::Scoring;
use crate::model::Disclosure;
use crate::model::Verdict::{
    Accepted as AC, CompileError as CE, JudgeError as JE, WrongAnswer as WA,
};

const END: i64 = 600;

fn at(second: i64) -> Timestamp {
    Timestamp::from_second(second).unwrap()
}

fn contest(scoring: Scoring) -> Contest {
    Contest {
        id: "cup".into(),
        title: "Cup".into(),
        problems: vec!["a".into(), "b".into()],
        has_unknown_problem: false,
        is_on_hold: false,
        start: at(0),
        end: at(END),
        scoring,
        penalty: SignedDuration::from_mins(2),
        freeze: None,
        disclosure: Disclosure::Verdict,
    }
}

fn entry(account: i64, problem: &str, second: i64, verdict: Verdict, score: f64) -> ScoreEntry<'_> {
    ScoreEntry {
        account,
        problem,
        submitted_at: at(second),
        verdict: Some(verdict),
        score: Some(score),
    }
}

fn rows(mut scoreboard: Scoreboard, entries: &[ScoreEntry]) -> Vec<Standing> {
    for &entry in entries {
        scoreboard.add(entry);
    }
    scoreboard.into_standings()
}

fn icpc(entries: &[(i64, &str, i64, Verdict)]) -> Vec<Standing> {
    let entries: Vec<_> = entries.iter().map(|&(who, p, s, v)| entry(who, p, s, v, 0.0)).collect();
    rows(Scoreboard::for_contest(&contest(Scoring::Icpc)), &entries)
}

fn ranks(rows: &[Standing]) -> Vec<(usize, i64)> {
    rows.iter().map(|row| (row.rank, row.account)).collect()
}

#[test]
fn only_rejected_tries_before_an_acceptance_cost_time() {
    let tries =
        [("a", 1, CE), ("a", 2, JE), ("a", 3, WA), ("b", 4, WA), ("a", 239, AC), ("a", 240, WA)];
    let row = &icpc(&tries.map(|(problem, second, verdict)| (1, problem, second, verdict)))[0];
    assert_eq!((row.solved, row.penalty_minutes), (1, 3 + 2));
    assert_eq!((row.cells[0].tries, row.cells[0].pending), (2, 1));
}

#[test]
fn equal_penalties_are_parted_by_the_minute_of_the_last_acceptance() {
    let a = [(1, "a", 60, AC), (2, "a", 120, AC), (3, "a", 121, AC)];
    let b = [(2, "b", 180, AC), (3, "b", 239, AC), (1, "b", 240, AC)];
    assert_eq!(ranks(&icpc(&[a, b].concat())), [(1, 2), (1, 3), (3, 1)]);
}

#[test]
fn entries_outside_the_contest_make_no_row() {
    assert_eq!(icpc(&[(1, "a", -1, AC), (1, "other", 5, AC), (1, "a", END, AC)]), []);
}

#[test]
fn practice_totals_that_differ_by_rounding_share_a_rank() {
    let entries = [
        entry(2, "a", -5, WA, 0.1),
        entry(2, "b", 0, WA, 0.2),
        entry(1, "a", 9999, AC, 0.3),
        entry(3, "a", 9999, WA, 0.29),
        entry(3, "b", 9999, WA, f64::NAN),
    ];
    let rows = rows(Scoreboard::for_practice(&contest(Scoring::Points).problems), &entries);
    assert_eq!(ranks(&rows), [(1, 1), (1, 2), (3, 3)]);
    assert_eq!(rows[0].cells[0].solved_minute, Some(0));
}

/// Works out each cell and each rank on its own, from the whole list.
fn naive(entries: &[ScoreEntry], scoring: Scoring) -> Vec<Standing> {
    let is_icpc = scoring == Scoring::Icpc;
    let inside =
        |e: &&ScoreEntry| (0..END).contains(&e.submitted_at.as_second()) && e.problem != "other";
    let entries: Vec<_> = entries.iter().filter(inside).collect();
    let cell = |account, problem| {
        let all = entries.iter().filter(|e| e.problem == problem);
        let own: Vec<_> = all.clone().filter(|e| e.account == account).collect();
        let accepted = own.iter().position(|e| e.verdict == Some(AC));
        let until = &own[..accepted.map_or(own.len(), |index| index + 1)];
        let heeded = if is_icpc { until } else { &own };
        let counts = |e: &&&&ScoreEntry| matches!(e.verdict, Some(AC | WA));
        ScoreCell {
            tries: until.iter().filter(counts).count() as u32,
            pending: heeded.iter().filter(|e| matches!(e.verdict, None | Some(JE))).count() as u32,
            solved_minute: accepted.map(|index| own[index].submitted_at.as_second() / 60),
            best_score: heeded.iter().filter(counts).filter_map(|e| e.score).reduce(f64::max),
            is_first: all
                .clone()
                .find(|e| e.verdict == Some(AC))
                .is_some_and(|e| e.account == account),
        }
    };
    let row = |account| {
        let cells = vec![cell(account, "a"), cell(account, "b")];
        let solved: Vec<_> = cells.iter().filter(|c| c.solved_minute.is_some()).collect();
        let costs = solved.iter().map(|c| c.solved_minute.unwrap() + 2 * i64::from(c.tries - 1));
        let penalty_minutes = if is_icpc { costs.sum() } else { 0 };
        let score = cells.iter().filter_map(|c| c.best_score).sum();
        Standing { rank: 0, account, solved: solved.len(), score, penalty_minutes, cells }
    };
    let all: Vec<_> =
        (0..5).filter(|&id| entries.iter().any(|e| e.account == id)).map(row).collect();
    let last = |row: &Standing| row.cells.iter().map(|c| c.solved_minute).max();
    let beats = |a: &Standing, b: &Standing| match scoring {
        Scoring::Icpc => {
            (b.solved, a.penalty_minutes, last(a)) < (a.solved, b.penalty_minutes, last(b))
        }
        Scoring::Points => a.score > b.score,
    };
    let rank = |row: &Standing| 1 + all.iter().filter(|other| beats(other, row)).count();
    let mut ranked: Vec<_> =
        all.iter().map(|row| Standing { rank: rank(row), ..row.clone() }).collect();
    ranked.sort_by_key(|row| row.rank);
    ranked
}

fn any_entry() -> impl Strategy<Value = ScoreEntry<'static>> {
    let problem = prop::sample::select(vec!["a", "b", "other"]);
    let verdict =
        prop::sample::select(vec![None, Some(AC), Some(AC), Some(WA), Some(CE), Some(JE)]);
    (0..5i64, problem, -2..32i64, verdict, 0..4u8).prop_map(
        |(account, problem, step, verdict, s)| ScoreEntry {
            account,
            problem,
            submitted_at: at(step * 20),
            verdict,
            score: Some(f64::from(s) * 12.5),
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_scoreboard_matches_a_naive_model(
        mut entries in prop::collection::vec(any_entry(), 0..50),
    ) {
        entries.sort_by_key(|entry| entry.submitted_at);
        for scoring in [Scoring::Icpc, Scoring::Points] {
            let actual = rows(Scoreboard::for_contest(&contest(scoring)), &entries);
            prop_assert_eq!(actual, naive(&entries, scoring));
        }
    }
}

#[test]
fn nothing_is_pending_after_full_score() {
    let problems = ["a".to_owned()];
    let mut scoreboard = Scoreboard::for_practice(&problems);
    for (account, score) in [(1, 100.0), (2, 99.0)] {
        let judged = entry(account, "a", 0, AC, score);
        scoreboard.add(judged);
        scoreboard.add(ScoreEntry { verdict: None, ..judged });
    }
    scoreboard.clear_pending_after_full_score("a", 100.0);
    let standings = scoreboard.into_standings();
    assert_eq!([standings[0].cells[0].pending, standings[1].cells[0].pending], [0, 1]);
}
