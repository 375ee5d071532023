//! `serve` with a bank: its list, and submissions to problems that are not prepared yet.

use super::*;
use crate::serving::scene::until;
use crate::serving::server::Server;

#[test]
fn a_first_submission_waits_for_its_cases_and_gets_its_verdict() {
    let workspace = bank();
    let server = Server::start(&workspace, &[BANK]);
    assert!(server.banner.starts_with("Serving 1 problem"), "{}", server.banner);
    let client = server.client();
    let result = client.result(client.submit("boj-1000", &SUM_C.replace("a + b", "(a + b) % 500")));
    assert_verdict(&result, "WA");
    assert_verdict(&client.result(client.submit("boj-1000", SUM_C)), "AC");

    let page = client.get("/problems/boj-1000").text;
    assert!(page.contains("may not reach the problem"), "{page}");
    assert!(page.contains("href=\"https://www.acmicpc.net/problem/1000\""), "{page}");
}

#[test]
fn a_problem_that_is_being_prepared_holds_up_no_other_verdict() {
    let workspace = bank();
    workspace.write("problems/sum/cases/1.in", "2 3\n");
    workspace.write("problems/sum/cases/1.out", "5\n");
    let sleeper = "#include <unistd.h>\nint main(void) { sleep(100); }";
    workspace.write(format!("{SUM}/singlegen_endless.c"), sleeper);
    let server = Server::start(&workspace, &[BANK, "problems"]);
    let client = server.client();

    let waiting = client.submit("boj-1000", SUM_C);
    let is_being_made =
        || client.get(&format!("/submissions/{waiting}")).text.contains("making small cases");
    until("the cases are being made", is_being_made);
    assert_verdict(&client.result(client.submit("sum", SUM_C)), "AC");
    assert!(is_being_made());
}

#[test]
fn a_problem_that_cannot_be_prepared_gives_no_score() {
    let workspace = bank();
    workspace.write(format!("{SUM}/correct_plain.c"), SUM_C.replace("a + b", "a * b"));
    let server = Server::start(&workspace, &[BANK]);
    let client = server.client();
    let result = client.result(client.submit("boj-1000", SUM_C));
    assert_verdict(&result, "JE");
    assert!(client.get("/problems/boj-1000").text.contains("cannot be made"));
}

#[test]
fn the_list_has_pages_and_filters_and_says_what_is_not_offered() {
    let workspace = bank();
    write_solved_sum(&workspace);
    for number in 10001..=10150 {
        for name in ["metadata.yaml", "correct.c", "sample_1.in"] {
            workspace.write(format!("{BANK}/testcase/boj/{number}/{name}"), "");
        }
    }
    let server = Server::start(&workspace, &[BANK, REPOSITORY]);
    let client = server.client();
    let ids = |query: &str| -> Vec<String> {
        let page = client.get(&format!("/?{query}")).text;
        let links = page.split("href=\"/problems/").skip(1);
        links.map(|link| link.split('"').next().unwrap().to_owned()).collect()
    };
    assert_eq!([ids("").len(), ids("page=2").len(), ids("page=9").len()], [100, 51, 51]);
    assert_eq!(ids("q=1000")[..2], ["boj-1000", "boj-10001"]);
    for query in ["q=%ED%95%A9", "tag=%EC%88%98%ED%95%99", "difficulty=Bronze"] {
        assert_eq!(ids(query), ["boj-1000"], "{query}");
    }
    assert!(ids("status=solved").is_empty());
    client.result(client.submit("boj-1000", SUM_C));
    assert_eq!(ids("status=solved"), ["boj-1000"]);

    assert!(client.get("/?q=3000").text.contains("no right solution"));
    let refused = client.get("/problems/boj-3000");
    assert!(refused.status == 404 && refused.text.contains("no right solution"), "{refused:?}");
    let gradebook = client.get("/teacher/gradebook.csv").text;
    assert!(gradebook.contains("student,id,boj-1000,total"), "{gradebook}");
}

#[test]
fn a_link_that_is_no_web_address_is_not_shown() {
    let workspace = bank();
    workspace.write(format!("{SUM}/metadata.yaml"), "externalLink: 'javascript:alert(1)'\n");
    let server = Server::start(&workspace, &[BANK]);
    let page = server.client().get("/problems/boj-1000");
    page.assert(200, "This problem has no statement");
    assert!(!page.text.contains("javascript:"));
}

#[test]
fn a_limit_that_is_edited_before_the_first_use_applies() {
    let workspace = bank();
    let server = Server::start(&workspace, &[BANK]);
    workspace.write(format!("{SUM}/metadata.yaml"), "timeLimitMs: 7000\n");
    server.client().judged("boj-1000", SUM_C);
    assert_eq!(server.client().get("/api/v1/problems/boj-1000").json()["time_limit_ms"], 7000);
}

#[test]
#[ignore = "needs g++"]
fn a_students_search_repeats_no_word_of_a_hidden_case() {
    let workspace = Workspace::new();
    let body =
        r#"for (int i = 0; i < 12; i++) { inf.readToken("[a-z]+", "word"); inf.readEoln(); }"#;
    let program = |test| {
        format!(
            "#include <stdio.h>\n#include <string.h>\nint main(void) {{ char w[99]; int n = 0;
            while (scanf(\"%98s\", w) == 1) n += {test}; printf(\"%d\\n\", n); }}"
        )
    };
    workspace.write("testlib.h", include_str!("testlib.h"));
    for (name, text) in [
        ("problem.toml", "reference = 'right.c'\nvalidator = 'validator.cpp'"),
        ("right.c", &program("1")),
        ("validator.cpp", &validator(body)),
        ("cases/sample/1.in", &"open\n".repeat(12)),
        ("cases/sample/1.out", "12\n"),
        ("cases/1.in", &"secret\n".repeat(12)),
        ("cases/1.out", "12\n"),
    ] {
        workspace.write(format!("problems/words/{name}"), text);
    }
    let server = Server::start(&workspace, &["--accounts"]);
    let student = server.student("student-a");
    assert_verdict(&student.judged("words", &program("strcmp(w, \"secret\") != 0")), "WA");
    let search = student.form("/submissions/1/stress", &[]);
    student.finished_panel(search.header("location")).assert(200, "no failing input found");
}

#[test]
fn a_formula_that_a_browser_drew_is_shown_once_as_maths() {
    let workspace = bank();
    let readme = format!("{}/README.md", write_solved_sum(&workspace));
    let drawn = r#"<mjx-container jax="CHTML"><mjx-math>drawn</mjx-math><span class="no-mathjax mjx-copytext">$ a &lt; b$</span></mjx-container>"#;
    workspace.write(&readme, workspace.read(&readme).replace("numbers", drawn));
    let server = Server::start(&workspace, &[BANK, REPOSITORY]);
    let page = server.client().get("/problems/boj-1000");
    page.assert(200, "<mo>&lt;</mo>");
    assert!(!page.text.contains("mjx") && !page.text.contains("drawn"), "{page:?}");
}
