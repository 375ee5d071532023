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
    let mut problem = Problem::default();
    problem.info.id = id.to_owned();
    problem.info.path = format!("problems/{id}").into();
    problem.info.title = title.to_owned();
    problem.info.tags = vec!["simulation".to_owned()];
    problem.spec.cases = ["sample/1", "small/1", "small/2", "large/1"].map(case).to_vec();
    problem.spec.scoring.root.groups = groups;
    problem.authoring.reference = Some(Submission::Builtin(id.to_owned()));
    problem
}

pub fn evidence() -> Evidence {
    Evidence {
        input: "2 2\n0 0\n…".to_owned(),
        answer: "5".to_owned(),
        output: "7".to_owned(),
        diff: "-5\n+7\n 9".to_owned(),
        stderr: "turning\tleft".to_owned(),
        transcript: String::new(),
        details: String::new(),
    }
}

fn judged(id: &str, submission: &str, verdicts: [Verdict; 4]) -> Row {
    let problem = problem(id, id);
    let tally =
        problem.spec.scoring.root.tally(&verdicts.map(CaseOutcome::of), &|_, _| Err(String::new()));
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
            explanation: Default::default(),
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
    let judgement = Judgement {
        verdict: tally.verdict,
        earned: tally.score,
        message: String::new(),
        cases: problem.spec.cases.iter().enumerate().map(result).collect(),
        warnings: String::new(),
        advice: Vec::new(),
        groups: tally.groups.clone(),
    };
    let mut row = row(id, submission, Outcome::Judged(judgement));
    row.result.language = Some("python".to_owned());
    row.result.toolchain = Some("Python 3.11".to_owned());
    row
}

fn row(id: &str, submission: &str, outcome: Outcome) -> Row {
    let result = JobResult::new(&problem(id, id), submission.to_owned(), Isolation::None, outcome);
    Row::new(result, Workflow::Judge)
}

/// Returns the judgement of a row that has one, for a test to change it.
pub fn judgement_of(row: &mut Row) -> &mut Judgement {
    let Outcome::Judged(judgement) = &mut row.result.outcome else { panic!("it was not judged") };
    judgement
}

pub fn wrong_answer() -> Row {
    judged("robot", "student-a/robot.py", [Accepted, Accepted, WrongAnswer, TimeLimit])
}

/// A folder judged by an interactor: praised, partly right, and rejected with and without words.
pub fn checked() -> Row {
    let mut row =
        judged("guess", "student-a/guess", [Accepted, Accepted, WrongAnswer, WrongAnswer]);
    row.result.entry = Some("main.py".to_owned());
    let judgement = judgement_of(&mut row);
    let messages =
        [("ok 3 queries", ""), ("9 queries", "Use fewer"), ("", ""), ("it was 4", "Too low")];
    for (case, (for_staff, for_student)) in judgement.cases.iter_mut().zip(messages) {
        case.message = for_staff.to_owned();
        case.student_message = Some(for_student.to_owned());
        if let Some(evidence) = &mut case.evidence {
            let input = "4".to_owned();
            let transcript = "> ? 2\n< higher\n> ! 3".to_owned();
            **evidence = Evidence { input, transcript, ..Evidence::default() };
        }
    }
    judgement.cases[1].fraction = 0.4;
    judgement.cases[1].score = 5.0;
    judgement.earned = 5.0;
    judgement.groups.iter_mut().find(|group| group.name == "small").unwrap().score = 5.0;
    row
}

/// Returns the rows of three students on two problems, with every kind of outcome.
pub fn class() -> Report {
    let log =
        "robot.c: In function 'main':\nrobot.c:2:1: error: expected ';'\n    2 | }\n      | ^\n";
    let of = |student: &str, row| Row {
        workflow: Workflow::Grade { student: student.to_owned() },
        ..row
    };
    let results = vec![
        of("student-a", wrong_answer()),
        of("student-a", judged("snail", "student-a/snail.py", [Accepted; 4])),
        of(
            "학생-나",
            row("robot", "학생-나/robot.c", Outcome::without_cases(CompileError, log.into())),
        ),
        of("학생-나", row("snail", "", Outcome::Missing(String::new()))),
        of(
            "00417",
            judged("robot", "00417/robot.py", [Accepted, WrongAnswer, JudgeError, Skipped]),
        ),
        of(
            "00417",
            row("snail", "00417/snail.zip", Outcome::Unreadable("the zip is cut short".into())),
        ),
    ];
    Report { rows: results, ..Report::default() }
}

/// Makes the report of `grade` from rows that are ordered by student and then by problem.
pub fn graded(results: Vec<Row>) -> Report {
    let mut class = Class::default();
    for rows in results.chunk_by(|a, b| a.student() == b.student()) {
        class.problems = rows.iter().map(|row| assigned(&row.problem, row.max_score)).collect();
        class.max_total = rows.iter().map(|row| row.max_score).sum();
        class.students.push(GradedStudent {
            student: Student { key: rows[0].student().unwrap().to_owned(), ..Student::default() },
            work: rows.iter().map(|row| Work::new(row.clone(), Vec::new())).collect(),
            total: rows.iter().map(|row| row.score()).sum(),
            ..GradedStudent::default()
        });
    }
    Report { rows: results, class: Some(class), ..Report::default() }
}

pub fn assigned(id: &str, weight: f64) -> AssignedProblem {
    AssignedProblem { id: id.to_owned(), title: id.to_owned(), weight, disclosure: None }
}

/// Returns the report of `verify`, with solutions that meet, miss and skip their labels.
pub fn verification() -> Report {
    let labelled = |name: &str, verdict, row: Row| Row {
        workflow: Workflow::Verify(Box::new(Label::expecting(name, verdict))),
        ..row
    };
    let solution = |name: &str, verdict, file: &str, verdicts| {
        let path = format!("problems/robot/solutions/{name}/{file}");
        labelled(name, verdict, judged("robot", &path, verdicts))
    };
    let wrong = [Accepted, WrongAnswer, Accepted, Skipped];
    let mut reference = judged("robot", "builtin:robot", [Accepted; 4]);
    reference.result.language = None;
    reference.result.toolchain = None;
    let go = "problems/robot/solutions/accepted/a.go";
    let go =
        row("robot", go, Outcome::without_cases(Skipped, "go was not found; install Go".into()));
    Report {
        errors: vec![ProblemError {
            why_not_offered: None,
            problem: "sum".to_owned(),
            path: "problems/sum".into(),
            message: "unknown key `time_limt`\n --> problems/sum/problem.toml:2:1".to_owned(),
        }],
        warnings: vec!["problems/robot has no statement".to_owned()],
        rows: vec![
            labelled("reference", Accepted, reference),
            labelled("accepted", Accepted, go),
            solution("accepted", Accepted, "로봇.py", wrong),
            solution("wrong_answer", WrongAnswer, "about_turn.py", wrong),
            solution("time_limit_exceeded", TimeLimit, "slow.py", [Accepted; 4]),
        ],
        ..Report::default()
    }
}

/// A report with [`AWKWARD`] wherever users' text can be.
pub fn awkward() -> Report {
    let text = || AWKWARD.to_owned();
    let mut row = wrong_answer();
    row.result.problem = text();
    row.result.submission = text();
    row.result.language = Some(text());
    row.result.toolchain = Some(text());
    row.workflow = Workflow::Grade { student: text() };
    let judgement = judgement_of(&mut row);
    judgement.message = text();
    judgement.cases = vec![CaseResult {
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
            details: String::new(),
        })),
        ..judgement.cases[2].clone()
    }];
    let label = Box::new(Label::expecting(AWKWARD, Accepted));
    let labelled = Row { workflow: Workflow::Verify(label), ..row.clone() };
    let error = ProblemError {
        problem: text(),
        path: text().into(),
        message: text(),
        why_not_offered: None,
    };
    Report {
        errors: vec![error],
        warnings: vec![text()],
        rows: vec![row, labelled],
        ..Report::default()
    }
}
