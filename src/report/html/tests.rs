//! What the pages say. tests/cli/pages checks how they behave in a browser.

use super::listing::Listing;
use super::statistics::Distribution;
use super::{feedback, page};
use crate::model::*;
use crate::report::assessment::Assessment;
use crate::report::tests::fixture::{self, AWKWARD};

fn source(text: &str, tokens: &[(u32, u32, TokenKind)]) -> Source {
    let tokens = tokens.iter().map(|&(start, end, kind)| Token { start, end, kind }).collect();
    Source { name: "robot.py".to_owned(), text: text.to_owned(), tokens }
}

fn graded(name: &str, row: Row) -> GradedStudent {
    GradedStudent {
        student: Student { key: name.to_owned(), name: name.to_owned(), ..Student::default() },
        total: row.score(),
        work: vec![Work::new(row, vec![source("a = 1\nb = 2\nc = 3\n", &[])])],
        ..GradedStudent::default()
    }
}

fn class(students: Vec<GradedStudent>) -> Class {
    let problem = AssignedProblem {
        id: "robot".to_owned(),
        title: "Robot".to_owned(),
        weight: 100.0,
        disclosure: None,
    };
    Class { problems: vec![problem], students, max_total: 100.0, ..Class::default() }
}

fn overview(class: Class) -> String {
    page(&Report { class: Some(class), ..Report::default() })
}

fn section<'a>(page: &'a str, id: &str) -> &'a str {
    let (_, rest) = page.split_once(&format!("<section id=\"{id}\">")).unwrap();
    rest.split_once("</section>").unwrap().0
}

fn listing(source: &Source, mut budget: usize) -> String {
    Listing::new(source, &[], &mut budget).to_string()
}

#[test]
fn a_token_over_several_lines_is_highlighted_on_each() {
    let tokens = [(0, 2, TokenKind::Keyword), (3, 13, TokenKind::Comment)];
    let shown = listing(&source("if /* a\r\nb */ x\r\n\r\ny", &tokens), 1000);
    assert!(shown.contains("<li><b>if</b> <i>/* a</i><li><i>b */</i> x<li><li>y</ol>"), "{shown}");
}

#[test]
fn tokens_that_do_not_fit_the_text_lose_none_of_it() {
    let tokens = [(1, 2, TokenKind::Text), (4, 3, TokenKind::Text), (3, 99, TokenKind::Text)];
    assert!(listing(&source("로봇", &tokens), 1000).contains("<li>로봇</ol>"));
}

#[test]
fn a_long_source_is_cut_and_says_so() {
    for text in ["로".repeat(100_000), "\n".repeat(100_000)] {
        let shown = listing(&source(&text, &[]), 1000);
        assert!(shown.len() < 1300 && shown.contains("left out"), "{shown}");
    }
}

#[test]
fn an_unknown_total_counts_in_no_statistic() {
    let totals = [Some(100.0), None, Some(30.0), Some(110.0), Some(0.0)];
    let students = totals.map(|total| GradedStudent { total, ..GradedStudent::default() });
    let found = Distribution::new(&class(students.to_vec()));
    assert_eq!((found.known_count, found.mean, found.median), (4, Some(60.0), Some(65.0)));
    let counts: Vec<_> = found.bins.iter().map(|bin| bin.count).collect();
    assert_eq!(counts, [1, 0, 0, 1, 0, 0, 0, 0, 0, 2]);
}

#[test]
fn a_shared_mistake_needs_the_same_wrong_output() {
    let mut other = fixture::wrong_answer();
    fixture::judgement_of(&mut other).cases[2].evidence.as_mut().unwrap().output = "8".to_owned();
    let same = ["student-a", "student-b"].map(|name| graded(name, fixture::wrong_answer()));
    let page = overview(class([&same[..], &[graded("student-c", other)]].concat()));
    let mistakes = section(&page, "mistakes");
    assert!(mistakes.contains("2 students on robot") && mistakes.contains("small/2, large/1"));
    assert!(mistakes.contains("student-b") && !mistakes.contains("student-c"), "{mistakes}");
}

#[test]
fn work_without_a_score_needs_attention_and_a_failure_does_not() {
    let rows = fixture::class().rows.into_iter().enumerate();
    let mut class = class(rows.map(|(n, row)| graded(&format!("student-{n}"), row)).collect());
    let text = "the zip is cut short".to_owned();
    let question = Question { kind: QuestionKind::Program, text, answers: Vec::new() }.into();
    class.questions.push(OpenQuestion { question, students: vec!["student-5".to_owned()] });
    let page = overview(class);
    let attention = section(&page, "attention");
    for expected in ["student-4", "cannot read the answer", "student-5", "the zip is cut short"] {
        assert!(attention.contains(expected), "{expected}: {attention}");
    }
    assert_eq!(attention.matches("<button").count(), 2);
}

#[test]
fn a_similar_pair_marks_each_sides_own_lines_for_the_teacher_alone() {
    let names = ["student-a", "student-b"];
    let mut class = class(names.map(|name| graded(name, fixture::wrong_answer())).to_vec());
    let passage = |first_line| Passage { source: 0, first_line, last_line: first_line + 1 };
    let problem = "robot".to_owned();
    let members = names.map(str::to_owned);
    for graded in &class.students {
        let key = (problem.clone(), graded.student.key.clone());
        class.similar.sources.insert(key, graded.work[0].sources.clone());
    }
    class.similar.groups.push(SimilarGroup {
        problem: problem.clone(),
        members: members.to_vec(),
        likeness: Likeness::Similar,
        similarity: 0.9,
        file: None,
    });
    class.similar.pairs.push(SimilarPair {
        problem,
        students: members,
        is_with_archive: false,
        likeness: Likeness::Similar,
        similarity: 0.9,
        passages: vec![[passage(1), passage(2)], [passage(2), passage(2)]],
    });
    let own = feedback(&class, &class.students[0]);
    assert!(!own.contains("student-b") && !own.contains("similar") && !own.contains("<script"));
    let page = overview(class);
    assert!(page.contains(r#"data-passage="1">a = 1<li class="shared" data-passage="2">b = 2"#));
    assert!(page.contains(r#"<li>a = 1<li class="shared" data-passage="1 2">b = 2"#));
}

#[test]
fn feedback_shows_of_a_hidden_case_only_what_is_disclosed() {
    let mut class = class(vec![graded("student-a", fixture::wrong_answer())]);
    for (disclosure, expected) in [
        (Disclosure::None, [false, false, false, false]),
        (Disclosure::Verdict, [true, false, false, false]),
        (Disclosure::Message, [true, true, false, false]),
        (Disclosure::Input, [true, true, true, false]),
        (Disclosure::Full, [true, true, true, true]),
    ] {
        class.disclosure = Some(disclosure);
        let page = feedback(&class, &class.students[0]);
        let found = ["2 WA", "slowest", "2 2\n0 0", "turning"].map(|words| page.contains(words));
        assert_eq!(found, expected, "{disclosure:?}");
        assert!(!page.contains(" 0 ms") && !page.contains("student-a/robot.py"));
    }
}

#[test]
fn users_text_stays_text_on_every_page() {
    let text = format!("</script><!--<u>\"{AWKWARD}");
    let mut row = fixture::wrong_answer();
    fixture::judgement_of(&mut row).message = text.clone();
    fixture::judgement_of(&mut row).cases[2].evidence.as_mut().unwrap().diff = format!("+{text}");
    let mut student = graded(&text, row.clone());
    student.work[0].sources = vec![source(&text, &[(0, 12, TokenKind::Text)])];
    let class = Class { title: text.clone(), ..class(vec![student]) };
    let run = Report { rows: vec![row], warnings: vec![text], ..Report::default() };
    for page in [feedback(&class, &class.students[0]), page(&run), overview(class)] {
        assert!(page.contains("\\x1B[31m"));
        assert!(!page.contains("<u>") && !page.contains("<!--") && !page.contains(['\0', '\x1b']));
        assert_eq!(page.matches("</script").count(), page.matches("<script").count());
    }
}

#[test]
fn the_page_of_verify_shows_labels_and_broken_problems() {
    let page = page(&fixture::verification());
    for expected in ["<td>reference</td>", "pill bad\">no<", "sum: broken problem", "install Go"] {
        assert!(page.contains(expected), "{expected}");
    }
}

#[test]
fn a_solution_that_missed_its_label_needs_attention_and_one_that_met_it_does_not() {
    let report = fixture::verification();
    let page = page(&report);
    let attention = section(&page, "attention");
    let missed = report.rows.iter().filter(|row| Assessment::of(row) == Assessment::Failed);
    let titles: Vec<_> = missed.map(|row| format!("{}: not as expected", row.submission)).collect();
    assert!(
        !titles.is_empty() && titles.iter().all(|title| attention.contains(title)),
        "{attention}"
    );
    assert_eq!(attention.matches("not as expected").count(), titles.len());
}
