//! Workers that leave, die or fail, and a server that stays away.

use rustix::process::Signal;

use super::*;
use crate::workspace::{assert_explained, assert_verdict};

/// Starts a coordinator with two jobs, and a worker that holds the first.
fn at_the_gate(nats: &Nats, max_wait: &str) -> (Workspace, Process, Worker) {
    let workspace = Workspace::new();
    let worker = Worker::start(nats, "lab-1");
    gate::hand_in(&workspace, &["student-a", "student-b"]);
    let coordinator = start(&workspace, &["grade", "--nats", &nats.url, "--nats-wait", max_wait]);
    worker.await_gate();
    (workspace, coordinator, worker)
}

fn assert_stops_after_its_job(send_signal: fn(&Process)) {
    let nats = Nats::start();
    let (_workspace, coordinator, worker) = at_the_gate(&nats, "10m");
    send_signal(&worker);
    worker.await_output("stopping once the jobs in hand are done");
    assert_exits_with(&worker.process.finish_through_gates(&[]), 0, "student-a/gate.c: AC");
    let successor = Worker::start(&nats, "lab-2");
    let ran = coordinator.finish_through_gates(&[&successor]);
    assert_eq!([column(&ran, "verdict"), column(&ran, "worker")], ["AC AC", "lab-1 lab-2"]);
}

#[test]
#[ignore = "needs nats-server"]
fn on_sigterm_a_worker_finishes_its_job_and_takes_no_other() {
    assert_stops_after_its_job(|worker| worker.signal(Signal::TERM));
}

#[test]
#[ignore = "needs nats-server"]
fn a_sigterm_that_ends_the_program_too_is_not_the_students_fault() {
    assert_stops_after_its_job(|worker| worker.signal_tree(Signal::TERM));
}

#[test]
#[ignore = "needs nats-server"]
fn a_second_signal_ends_a_worker_at_once_and_its_job_goes_to_another() {
    let nats = Nats::start();
    let (_workspace, coordinator, worker) = at_the_gate(&nats, "10m");
    worker.signal(Signal::INT);
    worker.await_output("stopping once");
    worker.signal(Signal::INT);
    assert_exits_with(&worker.process.finish(), 0, "stopping at once");
    let successor = Worker::start(&nats, "lab-2");
    let ran = coordinator.finish_through_gates(&[&successor]);
    assert_eq!([column(&ran, "verdict"), column(&ran, "worker")], ["AC AC", "lab-2 lab-2"]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_job_that_keeps_killing_workers_is_je_and_its_neighbour_is_not() {
    let workspace = Workspace::new();
    let nats = Nats::start();
    gate::hand_in(&workspace, &["harmless", "killer"]);
    let start_worker = |number| Worker::with(&nats.url, &format!("lab-{number}"), &["-j", "2"]);
    let coordinator = coordinate(&workspace, &nats, &["grade"]);
    let first = start_worker(1);
    until("it holds both", || first.started_jobs().len() == 2);
    drop(first);
    for number in [2, 3] {
        let worker = start_worker(number);
        until("it takes the killer", || {
            let programs = worker.at_gates();
            let is_doomed = worker.started_jobs().iter().any(|job| job.contains("killer"));
            if !is_doomed {
                gate::open(programs);
            }
            is_doomed
        });
        worker.await_gate();
        assert_eq!(
            worker.started_jobs().len(),
            worker.judged_jobs().len() + 1,
            "the job runs alone"
        );
    }
    let last = start_worker(4);
    let ran = coordinator.finish_through_gates(&[&last]);
    let [harmless, killer] = &rows(&ran)[..] else { panic!("{ran:?}") };
    assert_verdict(harmless, "AC");
    assert_explained(killer, "JE", "(lab-1, lab-2, lab-3)");
    assert!(killer["score"].is_null() && ran.code == Some(2), "{ran:?}");
}

#[test]
#[ignore = "needs nats-server"]
fn a_judge_error_is_tried_on_three_workers_and_names_the_coordinators_file() {
    let workspace = one_student();
    let nats = Nats::start();
    workspace.write("problems/sum/problem.toml", "[checker]\nprogram = 'c.c'\nprotocol = 'icpc'");
    workspace.write("problems/sum/c.c", "int main(void) { return 3; }");
    let workers = ["lab-1", "lab-2", "lab-3", "lab-4"].map(|name| Worker::start(&nats, name));
    let ran = grade(&workspace, &nats);
    assert_explained(&ran.row(), "JE", "problems/sum/c.c");
    let mut tries = workers.map(|worker| worker.judged_jobs().len());
    tries.sort();
    assert_eq!(tries, [0, 1, 1, 1]);
}

#[test]
#[ignore = "needs nats-server"]
fn when_the_server_stays_away_open_jobs_are_je_and_the_rest_are_reported() {
    let mut nats = Nats::start();
    let (_workspace, coordinator, worker) = at_the_gate(&nats, "3s");
    worker.open_gates();
    until("it holds the second", || worker.started_jobs().len() == 2);
    // The coordinator has heard the first result, which was sent before that claim.
    nats.kill();
    let ran = coordinator.finish();
    assert_exits_with(&ran, 2, "does not answer");
    assert_eq!(column(&ran, "verdict"), "AC JE");
    assert_explained(&rows(&ran)[1], "JE", &nats.url);

    worker.await_output("trying again");
    nats.restart();
    worker.await_output("back at");
    worker.open_gates();
    assert_verdict(&grade(&one_student(), &nats).row(), "AC");
}

/// Starts three servers, and asserts that grading goes on once the one that `is_victim` is killed.
fn assert_survives_the_loss_of(is_victim: fn(&Nats) -> bool) {
    let (mut servers, _routes) = Nats::several::<3>();
    let url = servers.each_ref().map(|server| server.url.as_str()).join(",");
    let workspace = one_student();
    let assert_grades = |round: usize| {
        // A new case makes a new blob, so the store is needed as well as the queue.
        workspace.write("problems/sum/cases/more.in", format!("{round} 0"));
        workspace.write("problems/sum/cases/more.out", round.to_string());
        let ran = coordinate_with_usual_heartbeat(&workspace, &url, &["grade"]).finish();
        assert_verdict(&ran.row(), "AC");
    };
    let first_worker = Worker::with(&url, "lab-1", &[]);
    assert_grades(0);
    drop(first_worker);

    servers[0].await_replicas("TRIBUNAL_JOBS");
    servers[0].await_replicas("OBJ_tribunal");
    let mut victim = None;
    until("a server is the leader", || {
        victim = servers.iter().position(is_victim);
        victim.is_some()
    });
    let victim = &mut servers[victim.unwrap()];
    // This worker loses its own server too, and must turn to another.
    let worker = Worker::with(&victim.url, "lab-2", &[]);
    victim.kill();
    assert_grades(1);
    assert!(!worker.judged_jobs().is_empty(), "a result was reused");
}

#[test]
#[ignore = "needs nats-server"]
fn jobs_go_on_without_any_one_of_three_servers() {
    // Most of the time goes into waiting for elections, so each leader is lost in a cluster of its own.
    std::thread::scope(|scope| {
        scope.spawn(|| assert_survives_the_loss_of(Nats::has_led_the_cluster));
        scope.spawn(|| assert_survives_the_loss_of(|server| server.leads("TRIBUNAL_JOBS")));
        scope.spawn(|| assert_survives_the_loss_of(|server| server.leads("OBJ_tribunal")));
    });
}

#[test]
#[ignore = "needs nats-server"]
fn a_coordinator_that_is_killed_and_run_again_reuses_what_was_finished() {
    let nats = Nats::start();
    let (workspace, coordinator, worker) = at_the_gate(&nats, "10m");
    worker.open_gates();
    until("it holds the second", || worker.started_jobs().len() == 2);
    worker.await_gate();
    drop(coordinator);
    let ran = coordinate(&workspace, &nats, &["grade"]).finish_through_gates(&[&worker]);
    assert_eq!(column(&ran, "verdict"), "AC AC");
    let reused = rows(&ran).into_iter().map(|row| row["cases"][0]["reused"] == true);
    assert_eq!(reused.collect::<Vec<_>>(), [true, false]);
}
