//! A problem's README reaches students only when the problem names it as its statement.

use super::scene::*;
use super::server::{Client, Server};
use crate::workspace::Workspace;

fn with_readmes(manifest: &str) -> Workspace {
    let workspace = Workspace::with_sum(manifest);
    workspace.write("problems/sum/README.md", "zq-readme ![figure](figure.png)");
    workspace.write("problems/sum/README.ko.md", "zq-korean");
    workspace.write("problems/sum/README.staff.md", "zq-staff");
    workspace.write("problems/sum/figure.png", "zq-figure");
    workspace
}

/// Returns the text of everything that `client` can fetch, in every language.
fn everything(client: &Client, figure: &str) -> String {
    let names = [figure, "figure.png", "README.md"];
    let queries = ["", "?lang=ko", "?lang=staff"];
    let answers = queries.into_iter().flat_map(|query| client.crawl(&["sum"], &names, query));
    answers.map(|(_, answer)| answer.text).collect()
}

/// Returns the name under which the figure is served while the README is published.
fn figure_name(client: &Client) -> String {
    client.get("/problems/sum").between("/problems/sum/files/", "\"").to_owned()
}

#[test]
fn a_named_readme_is_published_with_its_translations_and_pictures() {
    let workspace = with_readmes("statement = 'README.md'");
    let server = Server::start(&workspace, CLASS);
    let student = server.student("student-a");

    let seen = everything(&student, &figure_name(&student));
    let markers = ["zq-readme", "zq-korean", "zq-figure", "zq-staff"];
    assert_eq!(markers.map(|marker| seen.contains(marker)), [true, true, true, false]);
    assert!(!workspace.read("serve.log").contains("README"));
}

#[test]
fn students_get_nothing_of_a_readme_that_is_not_named() {
    let workspace = with_readmes("statement = 'README.md'");
    let server = Server::start(&workspace, CLASS);
    let student = server.student("student-a");
    let figure = figure_name(&student);
    replace(&workspace, "problems/sum/problem.toml", "");
    until("it is read", || student.get("/problems/sum").text.contains("has no statement"));

    let seen = everything(&student, &figure);
    assert!(!seen.contains("zq-") && !seen.contains("README"), "{seen}");
}

#[test]
fn the_teacher_is_given_the_line_that_publishes_a_readme() {
    let workspace = with_readmes("");
    let server = Server::start(&workspace, CLASS);
    let teacher = server.teacher();

    assert!(workspace.read("serve.log").contains("add `statement = \"README.md\"`"));
    for path in ["/teacher", "/problems/sum"] {
        teacher.get(path).assert(200, "add `statement = ");
    }
}
