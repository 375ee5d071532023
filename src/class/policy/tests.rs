//! Tests of assignments as teachers write them, applied to one student's attempts.

use super::*;
use crate::config::Config;
use crate::model::{
    Attempt, Download, FileUse, GradedStudent, Group, HandIn, JobResult, Judgement, Outcome,
    Problem, Row, Student, Verdict, Work, Workflow,
};
use crate::sandbox::Isolation;

/// Clocks in New York go forward on the night after this deadline.
const DUE: &str = "deadline = 2026-03-07T23:00:00\ntime_zone = 'America/New_York'\n";

fn problems() -> [Problem; 2] {
    let root = Group { points: 100.0, cases: vec![0], ..Group::default() };
    ["robot", "snail"].map(|id| {
        let mut problem = Problem::default();
        problem.info.id = id.to_owned();
        problem.spec.scoring.root = root.clone();
        problem
    })
}

fn load(text: &str, name: Option<&str>, folder: &str, broken: &[&str]) -> Result<Policy, String> {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("tribunal.toml");
    std::fs::write(&path, text).unwrap();
    let config = Config::read(&path).map_err(|error| error.to_string())?;
    Policy::new(&config, name, &home.path().join(folder), &problems(), broken)
        .map_err(|error| error.to_string())
}

fn policy(keys: &str) -> Result<Policy, String> {
    load(&format!("[assignments.hw3]\n{keys}"), None, "hw3", &[])
}

/// Builds a hand-in. Each attempt is a time, or `flag` for one that is only marked late, or empty.
fn hand_in(attempts: &[&str]) -> HandIn {
    let attempt = |text: &&str| Attempt {
        time: text.parse().ok(),
        marked_late: *text == "flag",
        files: vec![FileUse {
            path: format!("{text}/a.c").into(),
            used_for: vec!["robot".into()],
            ignored: None,
        }],
        ..Attempt::default()
    };
    let ids = vec!["00417".to_owned()];
    let student =
        Student { key: "student-a".into(), name: "Sam Alpha".into(), ids, on_roster: None };
    HandIn { student, attempts: attempts.iter().map(attempt).collect(), ..HandIn::default() }
}

fn grade(policy: &Policy, attempts: &[&str], score: Option<f64>) -> GradedStudent {
    let outcome = match score {
        Some(earned) => Outcome::Judged(Judgement {
            verdict: Verdict::Accepted,
            earned,
            message: String::new(),
            warnings: String::new(),
            advice: Vec::new(),
            groups: Vec::new(),
            cases: Vec::new(),
        }),
        None => Outcome::Unreadable(String::new()),
    };
    let work = problems().map(|problem| {
        let result = JobResult::new(&problem, String::new(), Isolation::None, outcome.clone());
        Work::new(Row::new(result, Workflow::Judge), Vec::new())
    });
    let hand_in = hand_in(attempts);
    policy.grade(&hand_in, policy.attempts_to_judge(&hand_in).pop(), work.into())
}

/// Returns the total of work that earns 100 before any change, handed in at `time`.
fn total(keys: &str, time: &str) -> f64 {
    grade(&policy(keys).unwrap(), &[time], Some(50.0)).total.unwrap()
}

/// Checks the rules against the hand-ins, and returns the warnings or the error.
fn check(keys: &str, hand_ins: Vec<HandIn>) -> Result<String, String> {
    let mut warnings = Vec::new();
    let download = Download { hand_ins, ..Download::default() };
    policy(keys)?.check(&download, &mut warnings).map_err(|error| error.to_string())?;
    Ok(warnings.join("\n"))
}

#[test]
fn weights_default_to_each_problems_maximum() {
    assert_eq!(policy("weights = { robot = 30 }").unwrap().max_total(), 130.0);
    assert_eq!(total("weights.robot = 30", ""), 65.0);
}

#[test]
fn an_unknown_score_or_a_broken_problem_leaves_the_total_unknown() {
    assert_eq!(grade(&policy("").unwrap(), &[""], None).total, None);
    let policy = load("[assignments.hw3]\nweights.maze = 1", None, "hw3", &["maze"]).unwrap();
    assert_eq!(grade(&policy, &[""], Some(1.0)).total, None);
}

#[test]
fn the_assignment_is_chosen_by_name_by_folder_or_as_the_only_one() {
    let one = "[assignments.hw2]";
    let two = "[assignments.hw2]\n[assignments.hw3]\ntitle = 'Three'";
    let title = |text, name, folder| load(text, name, folder, &[]).map(|policy| policy.title);
    assert_eq!(title(two, Some("hw2"), "hw3").unwrap(), "hw2");
    assert_eq!(title(two, None, "HW-3/problems").unwrap(), "Three");
    assert_eq!(title(one, None, "tasks").unwrap(), "hw2");
    assert!(title(one, None, "hw3").unwrap_err().contains("--assignment"));
    assert!(title(two, Some("hw4"), "hw3").unwrap_err().contains("`hw2`, `hw3`"));
}

#[test]
fn days_follow_the_calendar_and_hours_the_elapsed_time_across_daylight_saving() {
    let daily = format!("{DUE}late.per_day = 10");
    for (time, left) in [
        ("03-07T23:00:00", 100.0),
        ("03-07T23:00:01", 90.0),
        ("03-08T23:00", 90.0),
        ("03-08T23:30", 80.0),
    ] {
        assert_eq!(total(&daily, &format!("2026-{time}")), left, "{time}");
    }
    assert_eq!(total(&format!("{DUE}late.per_hour = '1%'"), "2026-03-08T04:00"), 96.0);
}

#[test]
fn a_deadline_may_be_a_day_or_carry_an_offset() {
    let day = "deadline = '2026-03-07'\ntime_zone = 'Asia/Seoul'\nlate.flat = 50";
    let utc = "deadline = 2026-03-07T14:59:59Z\ntime_zone = 'Asia/Seoul'\nlate.flat = 50";
    for keys in [day, utc, "deadline = '2026-03-07 23:59:59+09:00'\nlate.flat = 50"] {
        assert_eq!(
            [total(keys, "2026-03-07T23:59:59"), total(keys, "2026-03-08T00:00")],
            [100.0, 50.0]
        );
    }
}

#[test]
fn grace_cap_cutoff_and_extensions_shape_the_penalty() {
    let keys =
        format!("{DUE}late = {{ per_day = 20, grace = '15 min', cap = 30, cutoff = '3 days' }}\n");
    for (time, left) in
        [("07T23:15", 100.0), ("07T23:16", 80.0), ("10T23:00", 70.0), ("10T23:01", 0.0)]
    {
        assert_eq!(total(&keys, &format!("2026-03-{time}")), left, "{time}");
    }
    for extension in ["417 = '3d'", "'Alpha, Sam' = 2026-03-10"] {
        assert_eq!(total(&format!("{keys}extensions.{extension}"), "2026-03-11T09:00"), 80.0);
    }
}

#[test]
fn lateness_costs_nothing_by_default() {
    for time in ["2027-01-01T00:00", "flag", ""] {
        assert_eq!(total(DUE, time), 100.0);
    }
}

#[test]
fn a_penalty_that_depends_on_an_unknown_time_leaves_no_total() {
    for (keys, time) in [
        ("late.per_day = 10", "flag"),
        ("late.per_day = 10", ""),
        ("late = { flat = 10, grace = '1h' }", "flag"),
        ("late = { flat = 10, cutoff = '1d' }", "flag"),
        ("late.flat = 10\nextensions.student-a = '1h'", "flag"),
    ] {
        let policy = policy(&format!("{DUE}{keys}")).unwrap();
        assert_eq!(grade(&policy, &[time], Some(50.0)).total, None, "{keys}");
        assert_eq!(grade(&policy, &[time], Some(0.0)).total, Some(0.0), "{keys}");
    }
    assert_eq!(total("late = { per_day = 10, cap = 10 }", "flag"), 90.0);
}

#[test]
fn a_penalty_without_a_deadline_is_an_error_where_there_are_times() {
    assert!(
        check("late.flat = 10", vec![hand_in(&["2026-03-01T10:00"])])
            .unwrap_err()
            .contains("`deadline`")
    );
}

#[test]
fn the_attempt_rule_picks_the_attempts_to_judge() {
    let times = ["2026-03-01T10:00", "2026-03-02T10:00", "2026-03-09T10:00", "2026-04-01T10:00"];
    for (rule, expected) in
        [("first", &[0][..]), ("last_on_time", &[1]), ("last", &[2]), ("best", &[0, 1, 2])]
    {
        let policy = policy(&format!("{DUE}late.cutoff = '1 week'\nattempt = '{rule}'")).unwrap();
        assert_eq!(policy.attempts_to_judge(&hand_in(&times)), expected);
    }
}

#[test]
fn the_files_of_an_attempt_that_does_not_count_are_unused() {
    let graded = grade(&policy("").unwrap(), &["2026-03-01T10:00", "2026-03-02T10:00"], Some(1.0));
    assert_eq!(graded.attempt.unwrap().to_string(), "2 of 2, 2026-03-02 10:00:00");
    assert!(graded.files[0].used_for.is_empty() && graded.files[1].ignored.is_none());
}

#[test]
fn adjustments_follow_the_penalty_and_never_make_a_total_negative() {
    let keys = |points| {
        format!(
            "late.flat = 50\nadjustments = [{{ student = 'student-a', points = {points}, reason = 'r' }}]"
        )
    };
    assert_eq!([total(&keys(10), "flag"), total(&keys(-80), "flag")], [60.0, 0.0]);
}

#[test]
fn an_error_points_at_the_wrong_setting() {
    for (keys, message) in [
        ("weights.robt = 1", "did you mean `robot`?"),
        ("weights.robot = nan", "out of range"),
        ("deadline = 2026-03-07T23:00:00", "no time zone"),
        ("deadline = '3/7/26'", "not a date"),
        ("time_zone = 'Nowhere'", "IANA"),
        ("late.per_day = 110", "0 to 100"),
        ("late.grace = 15", "15 min"),
        ("late.cutoff = '1d'", "needs a deadline"),
        ("feedback = 'inputs'", "did you mean `input`?"),
        ("starter = ['nothing.c']", "does not exist"),
        ("adjustments = [{ student = 'student-a', points = 1 }]", "`reason`"),
        ("adjustments = [{ student = 'student-a', points = 1, reason = ' ' }]", "needs a reason"),
        ("extensions.studnt-a = '1d'", "did you mean `student-a`?"),
        ("extensions.'Sam Alpha' = '1d'", "several students"),
        ("extensions = { student-a = '1d', 417 = '2d' }", "two extensions"),
    ] {
        let mut namesake = hand_in(&[]);
        namesake.student.key = "other".to_owned();
        namesake.student.ids.clear();
        let error = check(keys, vec![hand_in(&[]), namesake]).unwrap_err();
        assert!(error.contains(message) && error.contains("tribunal.toml:2:"), "{error}");
    }
}
