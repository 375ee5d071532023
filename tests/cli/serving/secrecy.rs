//! Planted markers reach the teacher, and no student who should not see them.

use super::scene::*;
use super::server::{Client, Server};
use crate::workspace::{SUM_C, Workspace};

#[test]
fn no_route_shows_hidden_cases_others_sources_the_reference_or_an_upcoming_problem() {
    let workspace = sampled("reference = 'reference.c'");
    add_case(&workspace, "sum", "1", "zq-input", "zq-answer");
    workspace.write("problems/sum/reference.c", "#error zq-reference\n");
    add_case(&workspace, "later", "sample/1", "zq-sample", "1");
    workspace.write("problems/later/problem.toml", "title = 'zq-title'\ntags = ['zq-tag']");
    workspace.write("problems/later/statement.md", "zq-statement");
    workspace.write("tribunal.toml", contest("cup", "later", 600));
    let server = Server::start(&workspace, CLASS);
    let teacher = server.teacher();
    let student = server.student("student-a");
    student.judged("sum", ECHO_C);
    student.judged("sum", &ECHO_C.replace("return 0", "return 3"));
    server.student("student-b").judged("sum", &format!("{SUM_C}// zq-source"));
    let runs = ["", "1 2"].map(|input| student.run("sum", ECHO_C, input).0.replace("/runs/", ""));
    let parts = ["1", "2", "3", "sum", "later", "cup", &runs[0], &runs[1]];
    let files = ["reference.c", "cases/1.in", "1.out", "../later/statement.md"];
    let seen = |client: &Client| {
        let queries = ["", "?edit=3&account=3&problem=later&contest=cup&q=zq"];
        queries
            .into_iter()
            .flat_map(|query| client.crawl(&parts, &files, query))
            .collect::<Vec<_>>()
    };
    for (path, answer) in seen(&student).into_iter().chain(seen(&server.client())) {
        assert!(!answer.text.contains("zq-"), "{path}: {}", answer.text);
    }
    let all = seen(&teacher);
    for marker in ["input", "answer", "sample", "title", "tag", "statement", "source"] {
        assert!(
            all.iter().any(|(_, page)| page.text.contains(&format!("zq-{marker}"))),
            "{marker}"
        );
    }
    assert!(workspace.read("serve.log").contains("the reference of sum does not run"));
    student.post(SUBMISSIONS, &program("later", SUM_C)).assert(404, "no such problem");
    student.form("/problems/later/run", &[("language", "c"), ("source", SUM_C)]).assert(404, "");
}

/// Returns how much of its hidden case a submission shows, on its page and in the API alike.
fn shown_level(student: &Client, id: i64) -> &'static str {
    let row = student.result(id);
    let page = student.get(&format!("/submissions/{id}")).text;
    for marker in ["zq-input", "zq-answer"] {
        assert_eq!(page.contains(marker), row.to_string().contains(marker), "{marker}");
    }
    match &row["cases"][0] {
        _ if page.contains("zq-answer") => "full",
        _ if page.contains("zq-input") => "input",
        case if case.is_null() => "none",
        case if case["memory_kib"] == 0 => "verdict",
        _ => "message",
    }
}

/// Returns the TOML key that sets a level of feedback, or nothing for an empty level.
fn feedback(level: &str) -> String {
    if level.is_empty() { String::new() } else { format!("feedback = '{level}'\n") }
}

#[test]
fn feedback_is_the_stricter_of_the_problems_and_the_servers_and_a_contest_only_tightens_it() {
    const LEVELS: [&str; 5] = ["none", "verdict", "message", "input", "full"];
    // Each problem is named after its own level, and the last sets none. Each gets one submission.
    let problems = ["p-none", "p-verdict", "p-message", "p-input", "p-full", "p-"];
    let workspace = Workspace::new();
    for id in problems {
        add_case(&workspace, id, "1", "zq-input", "zq-answer");
        workspace.write(format!("problems/{id}/problem.toml"), feedback(&id[2..]));
    }
    let server = Server::start(&workspace, CLASS);
    let student = server.student("student-a");
    let submissions = problems.map(|id| student.submit(id, "int main(void) { return 0; }"));
    let shown = || submissions.map(|id| shown_level(&student, id));
    assert_eq!(shown(), ["none", "verdict", "message", "input", "full", "verdict"]);

    let mut version = 0;
    let mut shown_with = |settings: String| {
        version += 1;
        let title = format!("version-{version}.");
        replace(&workspace, "tribunal.toml", &format!("[serve]\ntitle = '{title}'\n{settings}"));
        until("the settings are read", || student.get("/").text.contains(&title));
        shown()
    };
    for (index, level) in LEVELS.into_iter().enumerate() {
        let stricter = [0, 1, 2, 3, 4].map(|own_index| LEVELS[index.min(own_index)]);
        let by_server = shown_with(feedback(level));
        assert_eq!((&by_server[..5], by_server[5]), (&stricter[..], level));

        let running = contest("a", "p-full", -10) + &feedback(level) + &contest("b", "p-none", -10);
        let by_contest = shown_with(running + &feedback("full"));
        assert_eq!([by_contest[4], by_contest[0]], [level, "none"]);
    }
    assert_eq!(shown_with(contest("running", "p-full", -10))[4], "verdict");
    assert_eq!(shown_with(contest("over", "p-full", -600))[4], "full");
}

#[test]
fn feedback_in_grade_is_the_stricter_of_the_settings_that_are_made() {
    for (own, shared, is_shown) in [
        ("full", "full", true),
        ("verdict", "full", false),
        ("full", "verdict", false),
        ("full", "", true),
        ("", "full", true),
        ("", "", false),
    ] {
        let workspace = Workspace::with_sum(&feedback(own));
        add_case(&workspace, "sum", "1", "zq-input", "zq-answer");
        workspace.write("submissions/student-a/sum.c", ECHO_C);
        workspace.write("tribunal.toml", format!("[assignments.problems]\n{}", feedback(shared)));
        assert_eq!(workspace.run(&["grade", "--out", "out"]).code, Some(0));
        let page = workspace.read("out/feedback/student-a.html");
        assert_eq!(page.contains("zq-input"), is_shown, "{own} {shared}");
    }
}

/// Has student-a submit `source` during a freeze. Returns every page that student-b can then read,
/// with the times removed, and the teacher's view of the standings.
fn during_a_freeze(source: &str, other_contests: &str) -> (Vec<(String, String)>, String) {
    let workspace = Workspace::with_sum("");
    let cup = contest("cup", "sum", -90) + "freeze = '1h'\n";
    workspace.write("tribunal.toml", cup + other_contests);
    let server = Server::start(&workspace, CLASS);
    server.student("student-a").judged("sum", source);
    let pages = server.student("student-b").crawl(&["1", "sum", "cup", "open"], &["x"], "");
    let times = regex::Regex::new(r"\d{4}-\d\d-\d\d[T ][\d:.]+|\d-\d{10}/|once=\w+").unwrap();
    let timeless =
        pages.into_iter().map(|(path, page)| (path, times.replace_all(&page.text, "").into()));
    (timeless.collect(), server.teacher().get("/contests/cup").text)
}

#[test]
fn during_a_freeze_no_route_tells_an_accepted_submission_from_a_rejected_one() {
    // It shares the problem and has no freeze of its own.
    let open = contest("open", "sum", -30);
    let [right, wrong] = [SUM_C, &product()].map(|source| during_a_freeze(source, &open));
    for (right_page, wrong_page) in right.0.iter().zip(&wrong.0) {
        assert_eq!(right_page, wrong_page);
    }
    assert!(right.0.iter().any(|(_, page)| page.contains("1 pending")));
    assert!(right.1.contains('✓') && wrong.1.contains('✗'));
}
