//! `serve --nats`: what students and monitors see as workers come and go.

use rustix::process::Signal;
use serde_json::json;

use super::*;
use crate::serving::scene::{CLASS, product, sampled};
use crate::serving::server::{Client, Server};
use crate::workspace::assert_verdict;

const WAITING: &str = "waiting for a worker";

fn serve(workspace: &Workspace, flags: &[&str]) -> Server {
    let mut command = workspace.command(&["serve", "--listen", "127.0.0.1:0"]);
    Server::of(workspace, command.args(flags).env(FAST_HEARTBEAT, "1"))
}

#[track_caller]
fn await_health(client: &Client, reasons: &[&str], workers: usize, slots: usize) {
    until(&format!("health is {reasons:?} with {workers} workers"), || {
        let health = client.get("/healthz");
        let metrics = client.get("/metrics").text;
        health.json()["reasons"] == json!(reasons)
            && (health.status == 200) == reasons.is_empty()
            && metrics.contains(&format!("\ntribunal_workers {workers}\n"))
            && metrics.contains(&format!("\ntribunal_worker_slots {slots}\n"))
    });
}

fn await_note(client: &Client, id: i64) {
    until("the page says so", || client.get(&format!("/submissions/{id}")).text.contains(WAITING));
}

#[test]
#[ignore = "needs nats-server"]
fn submissions_and_runs_are_judged_by_a_worker_whose_name_students_never_see() {
    let workspace = sampled("");
    let nats = Nats::start();
    let worker = Worker::start(&nats, "lab-unseen");
    let server = serve(&workspace, &[CLASS, &["--nats", &nats.url]].concat());
    let teacher = server.teacher();
    let student = server.student("student-a");
    let id = student.submit("sum", SUM_C);
    assert_verdict(&student.result(id), "AC");
    assert_eq!(teacher.result(id)["worker"], "lab-unseen");
    assert_verdict(&student.judged("sum", &product()), "WA");
    assert!(student.run("sum", SUM_C, "").1.contains("pill good"));
    assert!(student.run("sum", SUM_C, "4000 321").1.contains("4321"));
    assert_eq!(worker.judged_jobs().len(), 4);
    for (path, answer) in student.crawl(&["1", "2", "sum"], &["1"], "") {
        assert!(!answer.text.contains("lab-unseen"), "{path}");
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_submission_waits_with_a_note_until_a_worker_has_its_language() {
    let workspace = sampled("");
    let nats = Nats::start();
    let server = serve(&workspace, &["--nats", &nats.url]);
    let client = server.client();
    let id = client.submit("sum", SUM_C);
    await_note(&client, id);
    client.get("/metrics").assert(200, "tribunal_queue_depth{state=\"parked\"} 1");
    assert!(client.run("sum", SUM_C, "").1.contains("no worker can run it now"));

    let _unfit = Worker::with(&nats.url, "unfit", &["--languages", "made-up"]);
    until("the host is told", || workspace.read("serve.log").contains("has the language c"));
    await_note(&client, id);
    let _worker = Worker::start(&nats, "lab-1");
    assert_verdict(&client.result(id), "AC");
    client.get("/metrics").assert(200, "tribunal_verdicts_total{verdict=\"AC\"} 1");
    assert!(!client.get(&format!("/submissions/{id}")).text.contains(WAITING));
}

#[test]
#[ignore = "needs nats-server"]
fn health_and_gauges_follow_the_workers_and_the_server() {
    let workspace = sampled("");
    let mut nats = Nats::start();
    let server = serve(&workspace, &["--nats", &nats.url]);
    let client = server.client();
    await_health(&client, &["no_worker"], 0, 0);
    let one = Worker::start(&nats, "one");
    let two = Worker::with(&nats.url, "two", &["-j", "2"]);
    await_health(&client, &[], 2, 3);
    two.signal(Signal::TERM);
    await_health(&client, &[], 1, 1);

    nats.kill();
    await_health(&client, &["nats_unreachable"], 0, 0);
    let id = client.submit("sum", SUM_C);
    await_note(&client, id);
    nats.wipe();
    nats.restart();
    await_health(&client, &[], 1, 1);
    assert!(client.run("sum", SUM_C, "").1.contains("pill good"), "healthy means able to judge");
    assert_verdict(&client.result(id), "AC");
    one.signal(Signal::TERM);
    await_health(&client, &["no_worker"], 0, 0);
}

#[test]
#[ignore = "needs nats-server"]
fn a_submission_waits_while_its_worker_cannot_store_the_files() {
    let workspace = sampled("");
    let nats = Nats::start();
    let worker = Worker::start(&nats, "lab-1");
    let server = serve(&workspace, &["--nats", &nats.url]);
    let client = server.client();
    assert_verdict(&client.judged("sum", SUM_C), "AC");
    worker.limit_file_size(Some(20_000));
    let id = client.submit("sum", &format!("{SUM_C}{}", "// a long comment\n".repeat(1500)));
    await_note(&client, id);
    assert!(workspace.read("serve.log").contains("lab-1 failed: cannot store its files"));
    worker.limit_file_size(None);
    assert_verdict(&client.result(id), "AC");
}

#[test]
#[ignore = "needs nats-server"]
fn a_package_opens_only_once_workers_have_timed_all_its_solutions() {
    let workspace = untimed_package();
    let nats = Nats::start();
    let _c = Worker::start(&nats, "lab-c");
    // The shared cache would know the limit from the last time.
    let server = serve(&workspace, &["--no-cache", "--nats", &nats.url]);
    let client = server.client();
    until("the host is told", || workspace.read("serve.log").contains("b.sh cannot be judged"));
    assert_eq!(client.get("/api/v1/problems").json(), json!([]));
    let _shell = Worker::with(&nats.url, "lab-shell", &["--languages", "shell"]);
    until("it opens", || client.get("/api/v1/problems").json()[0]["id"] == "sum");
}

#[test]
#[ignore = "needs nats-server"]
fn a_server_that_answers_but_takes_no_jobs_is_unhealthy() {
    let workspace = sampled("");
    let mut nats = Nats::start();
    let _worker = Worker::start(&nats, "lab-1");
    let server = serve(&workspace, &["--nats", &nats.url]);
    let client = server.client();
    await_health(&client, &[], 1, 1);
    nats.restart_with("");
    let id = client.submit("sum", SUM_C);
    await_health(&client, &["nats_unreachable"], 1, 1);
    nats.restart_with("jetstream { store_dir: store }");
    assert_verdict(&client.result(id), "AC");
    await_health(&client, &[], 1, 1);
}

#[test]
#[ignore = "needs nats-server"]
fn the_host_is_told_of_a_submission_whose_languages_last_worker_left_long_ago() {
    let workspace = sampled("");
    let nats = Nats::start();
    let _other = Worker::with(&nats.url, "other", &["--languages", "made-up"]);
    let worker = Worker::start(&nats, "lab-1");
    let server = serve(&workspace, &["--nats", &nats.url]);
    let client = server.client();
    await_health(&client, &[], 2, 2);
    assert_verdict(&client.judged("sum", SUM_C), "AC");
    worker.signal(Signal::TERM);
    await_health(&client, &[], 1, 1);
    // This is longer than the 5 s for which the server lets a job wait, and no job waits meanwhile.
    std::thread::sleep(std::time::Duration::from_secs(6));
    await_note(&client, client.submit("sum", &product()));
    assert!(workspace.read("serve.log").contains("has the language c"));
}
