//! Assignments on the server, and `grade` on its data folder.

use jiff::Timestamp;
use serde_json::Value;

use super::scene::*;
use super::server::Server;
use super::uploads::PROJECT;
use crate::commands::expect::Expect;
use crate::workspace::{SUM_C, Workspace};

const DEADLINE: &str = "2020-03-06T23:59:59Z";

/// Makes the assignment `hw`, with the problems `first` and `second`. `settings` follow its deadline.
fn course(settings: &str) -> (Server, Workspace) {
    let workspace = Workspace::new();
    for problem in ["first", "second"] {
        add_case(&workspace, problem, "1", "2 2\n", "4\n");
        add_case(&workspace, problem, "2", "2 3\n", "5\n");
    }
    let rules = format!(
        "title = 'Homework'\ndeadline = {DEADLINE}\nlate = {{ per_day = 10, cutoff = '5 days' }}"
    );
    workspace.write("tribunal.toml", format!("[assignments.hw]\n{rules}\n{settings}"));
    (Server::start(&workspace, CLASS), workspace)
}

/// Moves the submissions, in their order, to so many milliseconds after the deadline.
fn set_times(workspace: &Workspace, delays: &[i64]) {
    let database = rusqlite::Connection::open(workspace.path("tribunal-data/tribunal.db")).unwrap();
    let deadline = DEADLINE.parse::<Timestamp>().unwrap().as_millisecond();
    for (id, delay) in (1..).zip(delays) {
        database
            .execute("UPDATE submissions SET at = ? WHERE id = ?", [deadline + delay, id])
            .unwrap();
    }
}

fn totals(workspace: &Workspace) -> Vec<Value> {
    let report = workspace.run(&["grade", "tribunal-data", "--format", "json"]).exits(0).json();
    report["students"].as_array().unwrap().iter().map(|student| student["total"].clone()).collect()
}

#[test]
fn students_see_their_own_deadline_and_what_a_late_submission_costs() {
    let (server, workspace) = course("extensions = { student-b = '2 days' }");
    let [usual, extended] = ["student-a", "student-b"].map(|name| server.student(name));
    for path in ["/", "/problems/first"] {
        let page = usual.get(path);
        page.assert(200, &format!("<b>Homework</b> was due <time datetime=\"{DEADLINE}\""));
        page.assert(200, "loses 10% for each day begun.");
        extended.get(path).assert(200, "datetime=\"2020-03-08T23:59:59Z\"");
    }
    usual.judged("first", SUM_C);
    extended.judged("first", SUM_C);
    set_times(&workspace, &[1000, 1000]);
    for path in ["/submissions/1", "/submissions"] {
        usual.get(path).assert(200, "1 day late: 10% off");
    }
    let on_time = extended.get("/submissions/2");
    assert!(on_time.status == 200 && !on_time.text.contains("day late"), "{on_time:?}");
    extended.form("/account/details", &[("name", "student-c")]);
    server
        .teacher()
        .get("/teacher")
        .assert(200, "An extension is for student-b, which is no account");
}

#[test]
fn each_rule_picks_its_submissions_and_the_deadline_includes_its_last_second() {
    // Before the deadline the student has 100 at best and 50 at last for `first`, and 50 for `second`.
    for (rule, total) in [
        ("", 180),
        ("attempt = 'last'", 135),
        ("attempt = 'last_on_time'", 100),
        ("attempt = 'first'", 150),
    ] {
        let (server, workspace) = course(rule);
        let student = server.student("student-a");
        server.student("student-b");
        server.teacher().judged("first", SUM_C);
        let wrong = &product();
        for (problem, source) in
            [("first", SUM_C), ("first", wrong), ("second", wrong), ("second", SUM_C)]
        {
            student.judged(problem, source);
        }
        set_times(&workspace, &[-9000, -8000, -7000, 999, 1000]);
        assert_eq!(totals(&workspace), [total, 0], "{rule}");
    }
}

#[test]
fn practice_after_the_deadline_costs_nothing_and_the_best_is_found_on_todays_cases() {
    let (server, workspace) = course("");
    let student = server.student("student-a");
    for source in [&product(), SUM_C, &product()] {
        student.judged("first", source);
    }
    set_times(&workspace, &[-2000, -1000, 1000]);
    assert_eq!(totals(&workspace), [100]);
    add_case(&workspace, "first", "2", "2 3\n", "6\n");
    assert_eq!(totals(&workspace), [100]);
}

#[test]
fn several_files_are_graded_and_a_doubt_about_them_is_the_teachers_to_settle() {
    let (server, workspace) = course("");
    let student = server.student("student-a");
    student.upload("/problems/first/upload", &PROJECT);
    student.upload("/problems/second/upload", &[("one.c", SUM_C), ("two.c", &product())]);
    student.upload("/problems/second/upload", &[("one.c", SUM_C), ("three.c", &product())]);
    student.result(3);
    set_times(&workspace, &[-3000, -2000, -1000]);
    let grade = || workspace.run(&["grade", "tribunal-data", "--out", "graded"]);
    grade().exits(1);

    let questions = workspace.read("graded/questions.txt");
    let answer = questions
        .split("\n\n")
        .find(|part| part.contains("[[decision]]") && part.contains("one.c"));
    workspace.write("graded/review.toml", answer.unwrap_or_else(|| panic!("{questions}")));
    assert!(grade().exits(0).stdout.contains("200/200"));
}

#[test]
fn similarity_takes_the_data_folder() {
    let (server, workspace) = course("");
    for name in ["student-a", "student-b"] {
        server.student(name).judged("first", SUM_C);
    }
    let arguments = ["similarity", "tribunal-data", "--problems", "problems", "--min-score", "0"];
    let listed = workspace.run(&arguments).stdout;
    assert!(listed.contains("student-a") && listed.contains("student-b"), "{listed}");
}

#[test]
fn the_servers_gradebook_notes_an_outdated_score() {
    let (server, workspace) = course("");
    server.student("student-a").judged("first", SUM_C);
    add_case(&workspace, "first", "3", "1 1\n", "2\n");
    let teacher = server.teacher();
    let note = "100,0,100,outdated: judged before a change to first";
    until("the note is there", || teacher.get("/teacher/gradebook.csv").text.contains(note));
}

#[test]
fn under_every_rule_all_of_a_late_students_work_counts_and_none_after_the_cutoff() {
    const DAY: i64 = 86_400_000;
    for rule in ["best", "last", "last_on_time", "first"] {
        let (server, workspace) = course(&format!("attempt = '{rule}'"));
        for name in ["student-a", "student-b"] {
            let student = server.student(name);
            student.judged("first", SUM_C);
            student.judged("second", SUM_C);
        }
        set_times(&workspace, &[1000, 2000, -1000, 30 * DAY]);
        assert_eq!(totals(&workspace), [180, 100], "{rule}");
    }
}

#[test]
fn an_unclear_upload_that_the_student_has_replaced_raises_no_question() {
    let (server, workspace) = course("");
    let student = server.student("student-a");
    student.upload("/problems/first/upload", &[("one.c", SUM_C), ("two.c", &product())]);
    student.judged("first", &product());
    set_times(&workspace, &[-2000, -1000]);
    assert_eq!(totals(&workspace), [50]);
}

#[test]
fn the_teacher_can_join_two_accounts_and_a_suspended_ones_work_counts() {
    let (server, workspace) = course("");
    for (name, problem) in
        [("student-a", "first"), ("student-a2", "second"), ("student-b", "first")]
    {
        server.student(name).judged(problem, SUM_C);
    }
    server.teacher().form("/teacher/accounts/3/role", &[("role", "suspended")]);
    set_times(&workspace, &[-3000, -2000, -1000]);
    let asked = workspace.run(&["grade", "tribunal-data", "--out", "graded"]);
    assert_eq!(asked.exits(1).stdout.matches("100/200").count(), 1, "{asked:?}");
    let questions = workspace.read("graded/questions.txt");
    let choose = |meaning| {
        let answer = questions.split("\n\n").find(|part| part.contains(meaning)).unwrap();
        workspace.write("graded/review.toml", answer);
    };
    choose("two students");
    let apart = workspace.run(&["grade", "tribunal-data", "--out", "graded"]);
    assert_eq!(apart.exits(0).stdout.matches("100/200").count(), 3, "{apart:?}");
    choose("one student, called");
    let graded = workspace.run(&["grade", "tribunal-data", "--out", "graded"]);
    assert!(graded.exits(0).stdout.contains("200/200"), "{graded:?}");
    assert!(
        graded.stderr.contains("suspended") && graded.stderr.contains("student-b"),
        "{graded:?}"
    );

    let decisions = workspace.read("graded/review.toml");
    workspace.write(
        "graded/review.toml",
        decisions + "\n[[decision]]\nabout = 'student-b'\nowners = []\n",
    );
    let without = workspace.run(&["grade", "tribunal-data", "--out", "graded"]);
    assert!(!without.exits(0).stdout.contains("100/200"), "{without:?}");
}

#[test]
fn two_accounts_that_resemble_an_unused_one_raise_a_question() {
    let (server, workspace) = course("");
    server.student("student-a");
    server.student("student-a2").judged("first", SUM_C);
    server.student("student-a3").judged("second", SUM_C);
    set_times(&workspace, &[-2000, -1000]);
    workspace.run(&["grade", "tribunal-data", "--out", "graded"]).exits(1);
    let questions = workspace.read("graded/questions.txt");
    assert!(questions.contains("student-a2 and student-a3"), "{questions}");
}

#[test]
fn a_submission_without_a_score_does_not_matter_once_its_problem_is_solved() {
    let (server, workspace) = course("");
    let student = server.student("student-a");
    for (problem, source) in [("first", SUM_C), ("second", &product()), ("first", SUM_C)] {
        student.judged(problem, source);
    }
    set_times(&workspace, &[-3000, -2000, -1000]);
    let database = rusqlite::Connection::open(workspace.path("tribunal-data/tribunal.db")).unwrap();
    database.execute("UPDATE submissions SET language = 'removed' WHERE id = 1", []).unwrap();
    assert_eq!(totals(&workspace), [150]);
}

#[test]
fn of_two_attempts_with_one_total_the_one_on_time_counts() {
    let (server, workspace) = course("");
    let student = server.student("student-a");
    student.judged("first", "int main(void) { return 0; }");
    student.judged("first", "int main(void) { return 1; }");
    set_times(&workspace, &[-1000, 1000]);
    let report = workspace.run(&["grade", "tribunal-data", "--format", "json"]).exits(0).json();
    assert_eq!(report["students"][0]["attempt"]["number"], 1, "{report}");
}

#[test]
fn an_assignment_has_every_problem_in_a_folder_of_its_name() {
    let workspace = Workspace::new();
    for folder in ["hw/part-one/nested", "quiz", "practice/free"] {
        workspace.write(format!("problems/{folder}/problem.toml"), "");
        add_case(&workspace, folder, "1", "2 2\n", "4\n");
    }
    let tables =
        ["hw", "quiz"].map(|name| format!("[assignments.{name}]\ndeadline = {DEADLINE}\n"));
    workspace.write("tribunal.toml", tables.concat());
    let server = Server::start(&workspace, CLASS);
    let student = server.student("student-a");
    student.get("/problems/nested").assert(200, "<b>hw</b> was due");
    student.get("/problems/quiz").assert(200, "<b>quiz</b> was due");
    let free = student.get("/problems/free");
    assert!(free.status == 200 && !free.text.contains("was due"), "{free:?}");
}

#[test]
fn a_deadline_that_cannot_be_read_does_not_lift_the_assignments_limit_on_feedback() {
    let workspace = Workspace::new();
    workspace.write("problems/sum/problem.toml", "feedback = 'full'");
    add_case(&workspace, "sum", "1", "4000 321\n", "4321\n");
    workspace.write("tribunal.toml", "[assignments.hw]\ndeadline = 'soon'\nfeedback = 'verdict'");
    let server = Server::start(&workspace, CLASS);
    let row = server.student("student-a").judged("sum", &product());
    assert!(row["verdict"] == "WA" && !row.to_string().contains("4000 321"), "{row}");
}
