//! A small class and a verification run that hold every kind of row.

use std::time::Duration;

use crate::model::Verdict::*;
use crate::model::*;
use crate::sandbox::Isolation;
use crate::units::ByteSize;

/// Text that means something to a terminal, XML, Markdown or a spreadsheet.
pub const AWKWARD: &str = "=<b>|`x`\0\x1b[31m\u{9B}\t]]>\n```\n# y";

pub fn problem(id: &str, title: &str) -> Problem {
    let case = |name: &str| Case {
        name: name.to_owned(),
        group: name[..name.len() - 2].to_owned(),
        sample: name.starts_with("sample"),
        input: format!("{name}.in").into(),
        answer: format!("{name}.out").into(),
        ..Case::default()
    };
    let group = |name: &str, cases: &[usize], points| Group {
        name: name.to_owned(),
        cases: cases.to_vec(),
        points,
        ..Group::default()
    };
    let groups =
        vec![group("sample", &[0], 0.0), group("small", &[1, 2], 25.0), group("large", &[3], 75.0)];
    Problem {
        id: id.to_owned(),
        path: format!("problems/{id}").into(),
        title: title.to_owned(),
        source: None,
        tags: vec!["simulation".to_owned()],
        statements: Vec::new(),
        limits: Limits::default(),
        any_exit_code: false,
        comparison: Comparison::default(),
        cases: ["sample/1", "small/1", "small/2", "large/1"].map(case).to_vec(),
        root: Group { groups, ..Group::default() },
        reference: Some(Submission::Builtin(id.to_owned())),
        solutions: Vec::new(),
        ..Problem::default()
    }
}

pub fn evidence() -> Evidence {
    Evidence {
        input: "2 2\n0 0\n…".to_owned(),
        answer: "5".to_owned(),
        output: "7".to_owned(),
        diff: "-5\n+7\n 9".to_owned(),
        stderr: "turning\tleft".to_owned(),
        transcript: String::new(),
    }
}

fn judged(id: &str, submission: &str, verdicts: [Verdict; 4]) -> Judgement {
    let problem = problem(id, id);
    let tally =
        problem.root.tally(&verdicts.map(crate::model::Mark::of), &|_, _| Err(String::new()));
    let result = |(index, case): (usize, &Case)| {
        let verdict = verdicts[index];
        let (message, micros) = match verdict {
            WrongAnswer => ("line 1: expected 5, got 7", 41_200),
            TimeLimit => ("used more than 2 s", 2_004_000),
            JudgeError => ("cannot read the answer", 0),
            Skipped => ("", 0),
            _ => ("", 12_500),
        };
        CaseResult {
            name: case.name.clone(),
            group: case.group.clone(),
            sample: case.sample,
            verdict,
            score: tally.case_scores[index].unwrap(),
            cpu: Duration::from_micros(micros),
            wall: Duration::from_micros(micros * 11 / 10),
            memory: ByteSize::kib(if micros == 0 { 0 } else { 9120 }),
            message: message.to_owned(),
            student_message: None,
            fraction: f64::from(verdict == Accepted),
            points: None,
            rerun: None,
            reused: false,
            evidence: (verdict == WrongAnswer).then(|| Box::new(evidence())),
        }
    };
    Judgement {
        language: Some("python".to_owned()),
        toolchain: Some("Python 3.11".to_owned()),
        verdict: Some(tally.verdict),
        score: (tally.verdict != JudgeError).then_some(tally.score),
        cases: problem.cases.iter().enumerate().map(result).collect(),
        groups: tally.groups.clone(),
        ..Judgement::blank(&problem, submission.to_owned(), Isolation::None)
    }
}

fn unrun(
    id: &str,
    submission: &str,
    status: Status,
    verdict: Option<Verdict>,
    message: &str,
) -> Judgement {
    Judgement {
        status,
        verdict,
        score: (status == Status::Missing || verdict == Some(CompileError)).then_some(0.0),
        message: message.to_owned(),
        ..Judgement::blank(&problem(id, id), submission.to_owned(), Isolation::None)
    }
}

pub fn wrong_answer() -> Judgement {
    judged("robot", "student-a/robot.py", [Accepted, Accepted, WrongAnswer, TimeLimit])
}

/// A folder judged by an interactor: praised, partly right, and rejected with and without words.
pub fn checked() -> Judgement {
    let mut row =
        judged("guess", "student-a/guess", [Accepted, Accepted, WrongAnswer, WrongAnswer]);
    row.entry = Some("main.py".to_owned());
    let said =
        [("ok 3 queries", ""), ("9 queries", "Use fewer"), ("", ""), ("it was 4", "Too low")];
    for (case, (for_staff, for_student)) in row.cases.iter_mut().zip(said) {
        (case.message, case.student_message) = (for_staff.to_owned(), Some(for_student.to_owned()));
        if let Some(evidence) = &mut case.evidence {
            let (input, transcript) = ("4".to_owned(), "> ? 2\n< higher\n> ! 3".to_owned());
            **evidence = Evidence { input, transcript, ..Evidence::default() };
        }
    }
    (row.cases[1].fraction, row.cases[1].score, row.score) = (0.4, 5.0, Some(5.0));
    row.groups.iter_mut().filter(|group| group.name == "small").for_each(|group| group.score = 5.0);
    row
}

pub fn class() -> Report {
    let log =
        "robot.c: In function 'main':\nrobot.c:2:1: error: expected ';'\n    2 | }\n      | ^\n";
    let of = |student: &str, row| Judgement { student: Some(student.to_owned()), ..row };
    let results = vec![
        of("student-a", wrong_answer()),
        of("student-a", judged("snail", "student-a/snail.py", [Accepted; 4])),
        of("학생-나", unrun("robot", "학생-나/robot.c", Status::Judged, Some(CompileError), log)),
        of("학생-나", unrun("snail", "", Status::Missing, None, "")),
        of(
            "00417",
            judged("robot", "00417/robot.py", [Accepted, WrongAnswer, JudgeError, Skipped]),
        ),
        of(
            "00417",
            unrun("snail", "00417/snail.zip", Status::Unreadable, None, "the zip is cut short"),
        ),
    ];
    Report { results, ..Report::default() }
}

pub fn verification() -> Report {
    let labelled = |name: &str, verdict, row: Judgement| {
        let label = Label::expecting(name, verdict);
        let as_expected = (row.verdict != Some(Skipped)).then(|| label.mismatch(&row).is_none());
        Judgement { label: Some(label), as_expected, ..row }
    };
    let solution = |name: &str, verdict, file: &str, verdicts| {
        let path = format!("problems/robot/solutions/{name}/{file}");
        labelled(name, verdict, judged("robot", &path, verdicts))
    };
    let wrong = [Accepted, WrongAnswer, Accepted, Skipped];
    let reference = judged("robot", "builtin:robot", [Accepted; 4]);
    let go = "problems/robot/solutions/accepted/a.go";
    let go = unrun("robot", go, Status::Judged, Some(Skipped), "go was not found; install Go");
    Report {
        class: None,
        errors: vec![ProblemError {
            problem: "sum".to_owned(),
            path: "problems/sum".into(),
            message: "unknown key `time_limt`\n --> problems/sum/problem.toml:2:1".to_owned(),
        }],
        warnings: vec!["problems/robot has no statement".to_owned()],
        results: vec![
            labelled(
                "reference",
                Accepted,
                Judgement { language: None, toolchain: None, ..reference },
            ),
            labelled("accepted", Accepted, go),
            solution("accepted", Accepted, "로봇.py", wrong),
            solution("wrong_answer", WrongAnswer, "about_turn.py", wrong),
            solution("time_limit_exceeded", TimeLimit, "slow.py", [Accepted; 4]),
        ],
    }
}

/// A report with [`AWKWARD`] wherever users' text can be.
pub fn awkward() -> Report {
    let text = || AWKWARD.to_owned();
    let mut row = wrong_answer();
    (row.problem, row.submission, row.message) = (text(), text(), text());
    (row.student, row.language, row.toolchain) = (Some(text()), Some(text()), Some(text()));
    row.label = Some(Label::expecting(AWKWARD, Accepted));
    row.cases = vec![CaseResult {
        name: text(),
        group: text(),
        message: text(),
        evidence: Some(Box::new(Evidence {
            input: text(),
            answer: text(),
            output: text(),
            diff: text(),
            stderr: text(),
            transcript: String::new(),
        })),
        ..row.cases[2].clone()
    }];
    let error = ProblemError { problem: text(), path: text().into(), message: text() };
    Report { errors: vec![error], warnings: vec![text()], results: vec![row], class: None }
}
