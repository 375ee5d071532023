//! What people and programs write stays text, in pages and in the gradebook.

use super::scene::*;
use super::server::{PASSWORD, Server};
use crate::workspace::Workspace;

/// Returns markup that would end an attribute in either kind of quotes, and open an element.
fn mark(origin: &str) -> String {
    format!("\"'><zq>{origin}")
}

#[test]
fn planted_markup_stays_text_on_every_page() {
    let workspace = Workspace::new();
    let id = mark("id");
    let case = format!("sample/{}", mark("case"));
    add_case(&workspace, &id, &case, &mark("input"), &mark("answer"));
    add_case(&workspace, &id, &format!("{}/1", mark("group")), "1", "2");
    let [title, tag, origin, site, cup] = ["title", "tag", "origin", "site", "cup"].map(mark);
    let manifest = format!("title = {title:?}\ntags = [{tag:?}]\nsource = {origin:?}");
    workspace.write(format!("problems/{id}/problem.toml"), manifest);
    let statement = "<zq>a</zq> <script>zq()</script> <img src=x onerror=zq()> [a](javascript:zq())\n\n\
        `<zq>statement` $\\text{<zq>}$";
    workspace.write(format!("problems/{id}/statement.md"), statement);
    add_case(&workspace, "broken", "1", "1", "1");
    workspace.write("problems/broken/problem.toml", mark("fault"));
    let contest = contest("cup", &id, -10);
    workspace
        .write("tribunal.toml", format!("[serve]\ntitle = {site:?}\n{contest}title = {cup:?}"));

    let server = Server::start(&workspace, CLASS);
    let (name, number, code) = (mark("name"), mark("number"), server.code("Students"));
    let fields = [("code", code), ("name", &name), ("number", &number), ("password", PASSWORD)];
    let student = server.session(&server.client().form("/join", &fields));
    let teacher = server.teacher();
    let printer = format!(
        "#include <stdio.h>\nint main(void) {{ puts({:?}); fputs({:?}, stderr); }}\n// {}\n",
        mark("output"),
        mark("stderr"),
        mark("source")
    );
    student.judged(&id, &printer);
    student.judged(&id, &format!("#error {}\n", mark("log")));
    let runs =
        ["", &mark("own")].map(|input| student.run(&id, &printer, input).0.replace("/runs/", ""));
    let mut pages = vec![
        student.form("/account/tokens", &[("label", &mark("label"))]),
        server.client().form("/join", &fields),
        server.log_in(&mark("guess"), "wrong"),
    ];
    let value = encoded(&mark("query"));
    let texts = ["q", "tag", "problem", "lang", "next", "code", "name", "number"];
    let texts: String = texts.map(|key| format!("&{key}={value}")).concat();
    for query in ["?edit=1&account=1".to_owned(), format!("?{texts}"), format!("?verdict={value}")]
    {
        for client in [&student, &teacher] {
            let parts = [&id, "broken", "cup", "1", "2", &runs[0], &runs[1]];
            pages.extend(client.crawl(&parts, &[&id], &query).into_iter().map(|(_, page)| page));
        }
    }
    pages.push(teacher.page_after("/teacher/rejudge", &[("problem", &id)]));
    pages.push(teacher.form("/teacher/accounts/1/password", &[]));
    pages.retain(|page| page.header("content-type").starts_with("text/html"));
    let live = regex::Regex::new(r#"<zq|"'>|<script>zq|<[^<>]*(onerror|javascript:)"#).unwrap();
    for page in &pages {
        assert!(!live.is_match(&page.text), "{}", page.text);
    }
    let all: String = pages.iter().map(|page| page.text.replace("&#62;", "&gt;")).collect();
    let origins = "id case input answer group title tag origin site cup statement fault name number \
        output stderr source log own label guess query";
    for origin in origins.split(' ') {
        assert!(all.contains(&format!("zq&gt;{origin}")), "no page shows the {origin}");
    }
}

#[test]
fn the_gradebook_holds_no_formula() {
    let workspace = Workspace::new();
    add_case(&workspace, "=sum", "1", "1", "1");
    let server = Server::start(&workspace, CLASS);
    for (name, number) in [("=a()", "+1"), ("@b;=c()", "-2")] {
        let code = server.code("Students");
        let fields = [("code", code), ("name", name), ("number", number), ("password", PASSWORD)];
        server.client().form("/join", &fields).assert(303, "");
    }
    let sheet = server.teacher().get("/teacher/gradebook.csv").text;
    assert!(
        ["'=sum", "'=a(),'+1", "'@b;'=c(),'-2"].iter().all(|part| sheet.contains(part)),
        "{sheet}"
    );
}
