//! Problems and settings that change while the server runs, and rejudging.

use serde_json::json;

use super::scene::*;
use super::server::Server;
use crate::class::zip_of;
use crate::workspace::{SUM_C, Workspace, assert_verdict};

const MANIFEST: &str = "problems/sum/problem.toml";

#[test]
fn an_edit_counts_for_new_submissions_and_for_old_ones_after_a_rejudge() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, &[]);
    let client = server.client();
    add_case(&workspace, "added", "1", "1 1", "2");
    until("it appears", || client.get("/problems/added").status == 200);
    assert_verdict(&client.judged("sum", SUM_C), "AC");
    assert_verdict(&client.judged("added", SUM_C), "AC");
    replace(&workspace, "problems/sum/cases/1.out", "6");
    assert_verdict(&client.judged("sum", &product()), "AC");
    assert_verdict(&client.result(1), "AC");
    client.get("/teacher").assert(200, "1 of sum");
    client.page_after("/teacher/rejudge", &[("problem", "sum")]).assert(200, "2 submissions");
    assert_verdict(&client.result(1), "WA");
    client.get("/submissions/1").assert(200, "before the rejudge");
    client.form("/submissions/2/rejudge", &[]).assert(303, "");
    until("none waits", || client.pending() == 0);
    assert_eq!(number(&workspace, "SELECT count(*) FROM results"), 6);
}

#[test]
fn results_are_outdated_by_the_contents_of_what_is_judged_and_across_a_restart() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, &[]);
    server.client().judged("sum", SUM_C);
    // The new title shows that the server has read the problem again.
    let is_outdated_as = |server: &Server, title: &str| {
        replace(&workspace, MANIFEST, &format!("title = '{title}'"));
        until("it is read", || server.client().get("/teacher").text.contains(title));
        server.client().get("/teacher").text.contains("id=\"outdated\">")
    };
    let set_answer = |text| {
        let answer = std::fs::File::open(workspace.write("problems/sum/cases/1.out", text));
        answer.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    };
    std::fs::remove_file(workspace.write("problems/sum/.statement.md.swp", "")).unwrap();
    assert!(!is_outdated_as(&server, "Retitled"));
    set_answer("6\n");
    until("it is counted", || server.client().get("/teacher").text.contains("1 of Retitled"));
    drop(server);
    let server = Server::start(&workspace, &[]);
    assert!(is_outdated_as(&server, "Restarted"));
    set_answer("5\n");
    assert!(!is_outdated_as(&server, "Undone"));
}

#[test]
fn a_broken_problem_is_flagged_harms_no_other_and_keeps_its_submissions_waiting() {
    let workspace = Workspace::with_sum("");
    add_case(&workspace, "other", "1", "1 1", "2");
    let server = Server::start(&workspace, CLASS);
    let teacher = server.teacher();
    let student = server.student("student-a");
    student.judged("sum", SUM_C);
    replace(&workspace, MANIFEST, "time_limt = 1");
    until("it is flagged", || teacher.get("/teacher").text.contains("time_limt"));
    student.post(SUBMISSIONS, &program("sum", SUM_C)).assert(503, "being repaired");
    teacher.form("/submissions/1/rejudge", &[]);
    assert_verdict(&student.judged("other", SUM_C), "AC");
    student.get("/submissions/1").assert(200, "waiting until its problem is repaired");
    teacher.get("/teacher/gradebook.csv").assert(200, "student-a,,100,,,incomplete");
    replace(&workspace, MANIFEST, "");
    assert_verdict(&student.result(1), "AC");
    assert!(!teacher.get("/teacher").text.contains("time_limt"));
}

#[test]
fn zipped_and_generated_cases_come_back_after_the_cache_is_emptied() {
    let declared = "reference = 'reference.c'\nshape = 'a, b: 1..9'\n[[cases]]\nname = 'made'";
    let workspace = Workspace::with_sum(declared);
    workspace.write("problems/sum/reference.c", SUM_C);
    workspace.write("problems/zipped.zip", zip_of(&[("1.in", "1 2\n"), ("1.out", "3\n")]));
    let mut command = workspace.command(&["serve", "--listen", "127.0.0.1:0"]);
    let server = Server::of(&workspace, command.env("TRIBUNAL_CACHE", workspace.path("cache")));
    let client = server.client();
    for round in 0..2 {
        if round > 0 {
            let entries = workspace.path("cache/tribunal-store-1/entries").read_dir().unwrap();
            for entry in Vec::from_iter(entries.flatten()) {
                std::fs::remove_dir_all(entry.path()).unwrap();
            }
        }
        for problem in ["sum", "zipped"] {
            assert_verdict(&client.judged(problem, &format!("{SUM_C}// {round}")), "AC");
        }
    }
    assert!(!client.get("/teacher").text.contains("id=\"outdated\""));
}

#[test]
fn a_broken_problem_stays_on_the_scoreboard_unless_a_contest_hides_it() {
    let workspace = Workspace::with_sum("");
    add_case(&workspace, "secret", "1", "1 1", "2");
    workspace.write("tribunal.toml", contest("cup", "secret", 600));
    let server = Server::start(&workspace, CLASS);
    let teacher = server.teacher();
    let student = server.student("student-a");
    student.judged("sum", SUM_C);
    teacher.judged("secret", SUM_C);
    for problem in ["sum", "secret"] {
        std::fs::remove_file(workspace.path(format!("problems/{problem}/cases/1.out"))).unwrap();
    }
    until("they are flagged", || teacher.get("/teacher").text.contains("2 broken"));
    let board = student.get("/scoreboard");
    board.assert(200, "<b>100</b>");
    assert!(board.text.contains("/problems/sum") && !board.text.contains("secret"), "{board:?}");
}

#[test]
fn the_teachers_page_tells_problems_apart_and_counts_no_judge_error_that_is_being_rejudged() {
    let workspace =
        Workspace::with_sum("title = 'Sum'\n[checker]\nprogram = 'check.c'\nprotocol = 'icpc'");
    workspace.write("problems/sum/check.c", "int main(void) { return 1; }");
    add_case(&workspace, "other", "1", "1 1", "2");
    workspace.write("problems/other/problem.toml", "title = 'Sum'");
    let server = Server::start(&workspace, &[]);
    let client = server.client();
    for page in ["/teacher", "/submissions"].map(|path| client.get(path)) {
        page.assert(200, ">Sum</option>");
        page.assert(200, ">Sum (other)</option>");
    }
    assert_verdict(&client.judged("sum", SUM_C), "JE");
    // While its problem is broken, it goes on waiting.
    replace(&workspace, MANIFEST, "time_limt = 1");
    until("it is flagged", || client.get("/teacher").text.contains("time_limt"));
    client.get("/teacher").assert(200, "Judge errors: 1");
    client
        .page_after("/teacher/rejudge", &[("problem", ""), ("verdict", "JE")])
        .assert(200, "1 submission");
    assert!(!client.get("/teacher").text.contains("Judge errors"));
}

#[test]
fn a_removed_problem_keeps_its_results_and_its_column() {
    let workspace = Workspace::with_sum("");
    add_case(&workspace, "other", "1", "1 1", "2");
    let server = Server::start(&workspace, CLASS);
    let teacher = server.teacher();
    let student = server.student("student-a");
    student.judged("sum", SUM_C);
    std::fs::remove_dir_all(workspace.path("problems/sum")).unwrap();
    until("it is gone", || teacher.get("/problems/sum").status == 404);
    teacher.page_after("/teacher/rejudge", &[("problem", "")]).assert(200, "0 submissions");
    teacher.form("/submissions/1/rejudge", &[]).assert(400, "keeps its result");
    teacher.get("/teacher/gradebook.csv").assert(200, "student-a,,0,100,100,");
}

#[test]
fn broken_settings_keep_the_contests_and_so_their_secrets() {
    let workspace = Workspace::with_sum("");
    workspace.write("tribunal.toml", contest("cup", "sum", 600));
    let server = Server::start(&workspace, CLASS);
    let teacher = server.teacher();
    let student = server.student("student-a");
    replace(&workspace, "tribunal.toml", "[contests.cup");
    until("it is flagged", || teacher.get("/teacher").text.contains("1 broken"));
    student.get("/contests/cup").assert(200, "upcoming");
    student.get("/problems/sum").assert(404, "");
    replace(&workspace, "tribunal.toml", "");
    until("it is missed", || teacher.get("/teacher").text.contains("gone or empty"));
    student.get("/problems/sum").assert(404, "");
    replace(&workspace, "tribunal.toml", &contest("cup", "sum", -1));
    until("it starts", || student.get("/problems/sum").status == 200);
}

#[test]
fn companion_saves_a_problem_from_the_extension_and_none_from_a_web_page() {
    let workspace = Workspace::new();
    let mut server = Server::start(&workspace, &["--companion=0"]);
    let client = server.client();
    server.url = format!("http://127.0.0.1:{}", server.banner.split_whitespace().last().unwrap());
    let task = json!({
        "name": "Sum", "group": "Round 1", "url": "https://judge.example/1", "memoryLimit": 128,
        "timeLimit": 1500, "tests": [{ "input": "1 2\n", "output": "3\n" }],
    });
    let from = |origin| server.client().with("origin", origin);
    from("https://other.example").post("/", &task).assert(403, "");
    from("null").send("POST", "/", "text/plain", &task.to_string()).unwrap().assert(403, "");
    assert_eq!(workspace.path("problems").read_dir().unwrap().count(), 0);
    for _ in 0..2 {
        from("chrome-extension://made-up").post("/", &task).assert(200, "");
    }
    let listed = client.get("/api/v1/problems").json();
    assert_eq!(listed.as_array().unwrap().len(), 1);
    assert_verdict(&client.judged(listed[0]["id"].as_str().unwrap(), SUM_C), "AC");
}
