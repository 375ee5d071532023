//! Translations, missing pictures and clocks on a problem's page.

use super::scene::*;
use super::server::Server;

#[test]
fn a_translated_title_is_found_and_the_chosen_language_is_remembered() {
    let workspace = sampled("");
    workspace.write("problems/sum/statement.md", "Add the numbers.");
    workspace.write("problems/sum/statement.de.md", "# Addieren\n\nZwei Zahlen.");
    let server = Server::start(&workspace, &[]);
    server.client().get("/?q=addier").assert(200, "/problems/sum");

    let choosing = |tag| server.session(&server.client().get(&format!("/problems/sum?lang={tag}")));
    choosing("de").get("/problems/sum").assert(200, "Zwei Zahlen");
    let german_browser = choosing("default").with("accept-language", "de-DE");
    german_browser.get("/problems/sum").assert(200, "Add the numbers");
}

#[test]
fn a_missing_picture_is_named_to_the_teacher_and_admitted_to_students() {
    let workspace = sampled("");
    workspace.write("problems/sum/statement.md", "![The grid](grid.png)");
    let server = Server::start(&workspace, CLASS);
    server.teacher().get("/problems/sum").assert(200, "folder: grid.png");
    server
        .student("student-a")
        .get("/problems/sum")
        .assert(200, "A picture of this statement is missing");
}

#[test]
fn a_page_has_the_clocks_of_the_contests_that_it_is_about() {
    let workspace = sampled("");
    add_case(&workspace, "echo", "1", "a", "a");
    workspace
        .write("tribunal.toml", contest("first", "echo", -20) + &contest("second", "sum", -10));
    let server = Server::start(&workspace, &[]);
    server.client().judged("sum", &product());
    let clocks = |path| {
        let page = server.client().get(path).text;
        ["first", "second"]
            .map(|id| page.contains(&format!("class=\"clock\"><a href=\"/contests/{id}\"")))
    };
    assert_eq!(clocks("/"), [true, true]);
    for path in ["/problems/sum", "/contests/second", "/submissions/1"] {
        assert_eq!(clocks(path), [false, true], "{path}");
    }
}
