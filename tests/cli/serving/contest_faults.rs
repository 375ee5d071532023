//! A contest that cannot be read keeps its problems hidden, and the teacher is told why.

use jiff::{SignedDuration, Timestamp};

use super::scene::*;
use super::server::{Client, Server};
use crate::workspace::{SUM_C, Workspace, assert_verdict};

/// Returns a workspace with the problems `sum` and `final`, and these settings.
fn course(settings: &str) -> Workspace {
    let workspace = Workspace::with_sum("");
    add_case(&workspace, "final", "sample/1", "zq-sample", "1");
    workspace.write("problems/final/problem.toml", "title = 'zq-title'");
    workspace.write("problems/final/statement.md", "zq-statement");
    workspace.write("tribunal.toml", settings);
    workspace
}

/// Returns settings that are meant to hide `final`, each with a word of the error that it causes.
fn broken_settings() -> [(String, &'static str); 5] {
    let cup = contest("cup", "final", 600);
    [
        (cup.replace("problems", "problmes"), "problmes"),
        (cup.replace("contests", "contset"), "contset"),
        (cup.replace("start = ", "start = 'next Fryday' # "), "Fryday"),
        (cup.replace("'2h'", "'2 huors'"), "huors"),
        (cup.replace("cup]", "unclosed"), "unclosed"),
    ]
}

#[track_caller]
fn assert_final_is_hidden(student: &Client) {
    for (path, answer) in student.crawl(&["final", "Final", "cup"], &["x"], "") {
        assert!(!answer.text.contains("zq-"), "{path}: {}", answer.text);
    }
    student.post(SUBMISSIONS, &program("final", SUM_C)).assert(404, "no such problem");
}

#[test]
fn an_id_in_another_letter_case_hides_its_problem_alone_until_the_start() {
    let workspace = course(&contest("cup", "Final", 600));
    let server = Server::start(&workspace, CLASS);
    let student = server.student("student-a");
    assert_final_is_hidden(&student);
    student.get("/problems/sum").assert(200, "");

    replace(&workspace, "tribunal.toml", &contest("cup", "Final", -1));
    until("it starts", || student.get("/problems/final").status == 200);
    student.get("/contests/cup").assert(200, "zq-title");
}

#[test]
fn an_unknown_id_hides_every_problem_until_it_is_mended() {
    let workspace = course(&contest("cup", "finl", 600));
    let server = Server::start(&workspace, CLASS);
    let student = server.student("student-a");
    assert_final_is_hidden(&student);
    student.get("/").assert(200, "Tell your teacher");
    let page = server.teacher().get("/teacher");
    for text in ["1 broken", "did you mean `final`?", "students see only"] {
        page.assert(200, text);
    }

    replace(&workspace, "tribunal.toml", &contest("cup", "final", 600));
    until("the others open", || student.get("/problems/sum").status == 200);
    assert_final_is_hidden(&student);
}

#[test]
fn an_unknown_id_in_a_contest_that_is_over_hides_nothing() {
    let workspace = course(&contest("cup", "removed", -600));
    let server = Server::start(&workspace, CLASS);
    server.student("student-a").get("/problems/final").assert(200, "zq-statement");
}

#[test]
fn renaming_the_folder_of_a_contests_problem_does_not_publish_it() {
    let workspace = course(&contest("cup", "final", 600));
    let server = Server::start(&workspace, CLASS);
    let teacher = server.teacher();
    std::fs::rename(workspace.path("problems/final"), workspace.path("problems/exam")).unwrap();
    until("it is read", || teacher.get("/problems/exam").status == 200);
    server.student("student-a").get("/problems/exam").assert(404, "");
}

#[test]
fn the_server_does_not_start_with_broken_settings() {
    for (settings, word) in broken_settings() {
        let ran = course(&settings).run(&["serve", "--accounts", "--listen", "127.0.0.1:0"]);
        assert!(ran.code == Some(2) && ran.stderr.contains(word), "{ran:?}");
    }
}

#[test]
fn the_server_does_not_start_if_its_settings_are_a_link_to_nothing() {
    let workspace = Workspace::with_sum("");
    std::os::unix::fs::symlink("moved.toml", workspace.path("tribunal.toml")).unwrap();
    let ran = workspace.run(&["serve", "--accounts", "--listen", "127.0.0.1:0"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("tribunal.toml"), "{ran:?}");
}

#[test]
fn a_contest_that_is_added_with_a_mistake_keeps_its_problem_hidden() {
    let workspace = course("");
    let server = Server::start(&workspace, CLASS);
    let teacher = server.teacher();
    let student = server.student("student-a");
    for (settings, word) in broken_settings() {
        replace(&workspace, "tribunal.toml", &settings);
        until("it is flagged", || teacher.get("/teacher").text.contains(word));
        teacher.get("/teacher").assert(200, "students see only");
        assert_final_is_hidden(&student);
    }
}

#[test]
fn a_running_contest_goes_on_while_another_cannot_be_read() {
    let running = contest("open", "sum", -10);
    let workspace = course(&format!("{running}{}", contest("cup", "finl", 600)));
    let server = Server::start(&workspace, CLASS);
    let teacher = server.teacher();
    let student = server.student("student-a");
    assert_verdict(&student.judged("sum", SUM_C), "AC");

    replace(&workspace, "tribunal.toml", &format!("{running}[contests.unclosed"));
    until("it is flagged", || teacher.get("/teacher").text.contains("unclosed"));
    assert_verdict(&student.judged("sum", SUM_C), "AC");
    assert_final_is_hidden(&student);
}

#[test]
fn a_contest_does_not_start_at_its_old_time_after_a_broken_edit() {
    let workspace = course("");
    let server = Server::start(&workspace, CLASS);
    let teacher = server.teacher();
    let student = server.student("student-a");

    // On a busy machine the contest may begin before the edit is read, and then a longer lead is tried.
    for lead in [3, 10, 60] {
        let start = Timestamp::now() + SignedDuration::from_secs(lead);
        let cup = format!("[contests.cup]\ntitle = 'lead-{lead}'\nproblems = ['final']\n");
        let times = format!("start = {}\nduration = '2h'", start.strftime("%FT%TZ"));
        replace(&workspace, "tribunal.toml", &format!("{cup}{times}"));
        until("it is read", || teacher.get("/contests").text.contains(&format!("lead-{lead}")));
        replace(&workspace, "tribunal.toml", &format!("{cup}start = 'next Fryday'"));
        until("it is flagged", || teacher.get("/teacher").text.contains("Fryday"));
        if Timestamp::now() + SignedDuration::from_secs(1) < start {
            until("the old start has passed", || Timestamp::now() > start);
            break;
        }
    }
    student.get("/contests/cup").assert(200, "on hold");
    assert_final_is_hidden(&student);
}

#[test]
fn earlier_results_show_only_verdicts_while_a_contest_cannot_be_read() {
    let workspace = course("[serve]\nfeedback = 'full'");
    let server = Server::start(&workspace, CLASS);
    let student = server.student("student-a");
    assert_eq!(student.judged("sum", &product())["cases"][0]["evidence"]["input"], "2 3");

    replace(&workspace, "tribunal.toml", "[serve]\nfeedback = 'full'\n[contests.unclosed");
    until("it is closed", || student.get("/problems/sum").status == 404);
    let case = &student.result(1)["cases"][0];
    assert!(case["verdict"] == "WA" && case["evidence"].is_null(), "{case}");
}
