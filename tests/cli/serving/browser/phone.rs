//! Every page at the width of a phone.

use super::*;

#[track_caller]
fn assert_fits(browser: &mut Browser) {
    let excess = "document.documentElement.scrollWidth - document.documentElement.clientWidth";
    let too_wide = "[location.pathname, ...[...document.querySelectorAll('body *')]
        .filter((it) => it.getBoundingClientRect().right > document.documentElement.clientWidth)
        .map((it) => `${it.tagName}.${it.className}`)]";
    assert_eq!(browser.eval(excess), 0, "{}", browser.eval(too_wide));
}

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn no_page_overflows_sideways_whatever_the_length_of_names_and_lines() {
    let workspace = course();
    let long = "w".repeat(60);
    let contests =
        [contest("past", "sum", -600), contest(&long, "sum", -10), contest("next", "echo", 600)];
    workspace.write("tribunal.toml", format!("[serve]\ntitle = '{long}'\n{}", contests.concat()));
    let manifest = format!("title = '{long}'\ntags = ['{long}']\nsource = '{long}'\n");
    workspace.write("problems/sum/problem.toml", manifest);
    let formula = "a + ".repeat(40);
    let statement =
        format!("{long} ${formula}b$\n\n$${formula}b$$\n\n    {long}\n\n|{long}|\n|-|\n");
    workspace.write("problems/sum/statement.md", statement);
    workspace.write("problems/broken/problem.toml", format!("{long} = 1\n"));
    let server = Server::start(&workspace, &["--accounts"]);
    let student = server.student(&long);
    student.result(student.submit("sum", SUM_C));

    let mut browser = Browser::new(375);
    for path in ["/login", "/join"] {
        browser.go(&server, path);
        assert_fits(&mut browser);
    }
    browser.join(&server, "teacher", &"t".repeat(60));
    browser.go(&server, "/problems/sum");
    browser.paste(&SUM_C.replace("%d\\n", &format!("{long}%d")));
    for key in ['\'', ENTER] {
        assert!(browser.judge_by(&[CONTROL, key]).contains("wrong answer"));
        assert_fits(&mut browser);
    }
    let running = format!("/contests/{long}");
    let contests = ["/contests", "/contests/past", &running, "/contests/next", "/scoreboard"];
    let others = ["/", "/submissions", "/submissions/1", "/submissions/2", "/teacher", "/account"];
    for path in contests.into_iter().chain(others) {
        browser.go(&server, path);
        assert_fits(&mut browser);
    }
    browser.open_link("[action^='/account/tokens?'] button");
    assert_eq!(browser.texts("#secret").len(), 1);
    assert_fits(&mut browser);
    browser.go(&server, &format!("/problems/{long}"));
    assert_fits(&mut browser);
    assert!(browser.errors().iter().all(|error| error.contains("404")));
    assert_foreign_style_is_blocked(&mut browser, &server);
}

/// The policy blocks a style that is not the site's own, and the console says so. That also shows
/// that a breach of the policy on any page above would have been noticed.
fn assert_foreign_style_is_blocked(browser: &mut Browser, server: &Server) {
    browser.go(server, "/");
    browser.eval("document.body.setAttribute('style', 'display: none')");
    assert_eq!(browser.texts("h1"), ["Problems"]);
    assert!(browser.errors().concat().contains("Content Security Policy"));
}
