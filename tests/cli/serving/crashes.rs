//! However the server ends, what it acknowledged stays and gets one true verdict.

use std::os::unix::process::CommandExt;
use std::sync::Mutex;

use rustix::process::{Pid, Signal, kill_process_group};

use super::scene::*;
use super::server::Server;
use crate::workspace::{Workspace, assert_verdict};

#[test]
fn after_kills_under_load_each_acknowledged_submission_has_one_result() {
    let workspace = Workspace::with_sum("");
    let programs = [(sleeper(20), "AC"), (product(), "WA")];
    let acknowledged = Mutex::new(Vec::new());
    for round in 1..=3 {
        let mut server = Server::start(&workspace, &[]);
        server.client().judged("sum", &programs[round % 2].0);
        let enough = acknowledged.lock().unwrap().len() + 5 * round;
        std::thread::scope(|scope| {
            for (source, verdict) in programs.iter().cycle().take(4) {
                let client = server.client();
                let acknowledged = &acknowledged;
                let body = program("sum", source).to_string();
                scope.spawn(move || {
                    let send = || client.send("POST", SUBMISSIONS, "application/json", &body).ok();
                    for answer in std::iter::from_fn(send).take(10) {
                        let id = answer.json()["id"].as_i64().unwrap();
                        acknowledged.lock().unwrap().push((id, source, *verdict));
                    }
                });
            }
            until("enough are in", || acknowledged.lock().unwrap().len() >= enough);
            server.child.kill().unwrap();
        });
    }
    assert!(number(&workspace, "SELECT sum(pending) FROM submissions") > 0);
    let server = Server::start(&workspace, &[]);
    for (id, source, verdict) in acknowledged.into_inner().unwrap() {
        assert_verdict(&server.client().result(id), verdict);
        assert_eq!(&server.client().get(&format!("/submissions/{id}/source")).text, source);
    }
    until("none waits", || number(&workspace, "SELECT sum(pending) FROM submissions") == 0);
    let odd = "SELECT count(*) FROM submissions
        WHERE (SELECT count(*) FROM results WHERE submission = id) != 1";
    assert_eq!(number(&workspace, odd), 0);
    assert_eq!(number(&workspace, "SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
}

#[test]
fn a_signal_to_the_whole_group_while_judging_gives_no_false_verdict() {
    for signal in [Signal::TERM, Signal::INT] {
        let workspace = Workspace::with_sum("");
        for name in 2..6 {
            add_case(&workspace, "sum", &name.to_string(), &format!("{name} 0"), &name.to_string());
        }
        let mut command = workspace.command(&["serve", "--listen", "127.0.0.1:0"]);
        let mut server = Server::of(&workspace, command.process_group(0));
        let client = server.client();
        let mut ids = vec![client.submit("sum", &sleeper(150))];
        until("a case is done", || client.get("/submissions/1/panel").text.contains('✓'));
        // These are new to the cache, so that the signal meets a compiler too.
        let fresh = |n| format!("{}// {n} {:?}", sleeper(1), workspace.path(""));
        ids.extend((0..2).map(|n| client.submit("sum", &fresh(n))));
        kill_process_group(Pid::from_child(&server.child), signal).unwrap();
        assert_eq!(server.child.wait().unwrap().code(), Some(0), "{signal:?}");
        let server = Server::start(&workspace, &[]);
        for id in ids {
            assert_verdict(&server.client().result(id), "AC");
        }
        assert_eq!(number(&workspace, "SELECT count(*) FROM results"), 3);
    }
}
