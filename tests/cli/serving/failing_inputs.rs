//! The whole input on which a program has failed.

use super::scene::*;
use super::server::Server;
use crate::workspace::{SUM_C, Workspace};

#[test]
fn a_hidden_input_is_given_out_whole_only_where_feedback_allows() {
    let input = format!("4000 321\n{}", "0\n".repeat(5000));
    for (level, status) in [("message", 404), ("input", 200)] {
        let workspace = Workspace::new();
        workspace.write("problems/sum/problem.toml", format!("feedback = '{level}'"));
        add_case(&workspace, "sum", "1", &input, "4321\n");
        let server = Server::start(&workspace, CLASS);
        let student = server.student("student-a");
        student.judged("sum", &product());
        let given = student.get("/submissions/1/input");
        assert_eq!((given.status, given.text == input), (status, status == 200));
        assert_eq!(
            student.get("/submissions/1").text.contains("/submissions/1/input"),
            status == 200
        );
        assert_eq!(server.teacher().get("/submissions/1/input").text, input);
    }
}

#[test]
fn a_search_gives_out_its_input_and_offers_another_try() {
    let workspace = sampled("reference = 'right.c'\nshape = 'a, b: 1..99'");
    workspace.write("problems/sum/right.c", SUM_C);
    let server = Server::start(&workspace, &[]);
    let client = server.client();
    client.judged("sum", &product());
    let search = client.form("/submissions/1/stress", &[]);
    client.finished_panel(search.header("location")).assert(200, "Search again");
    client.get(&format!("{}/input", search.header("location"))).assert(200, "1 1\n");
}

#[test]
fn a_call_is_taken_as_a_functions_input() {
    let workspace = Workspace::new();
    let manifest = "[function]\nname = 'solution'\nparams = ['n: int']\nreturns = 'int'";
    workspace.write("problems/sum/problem.toml", manifest);
    add_case(&workspace, "sum", "1", "1\n", "2\n");
    let server = Server::start(&workspace, &[]);
    let doubling = SUM_C.replace("%d %d", "%d").replace(", &b", "").replace("a + b", "2 * a");
    let (_, panel) = server.client().run("sum", &doubling, " solution(101)\n");
    assert!(panel.contains("202"), "{panel}");
}
