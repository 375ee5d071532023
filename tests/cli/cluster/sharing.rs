//! Coordinators that share workers, and queues that hold many jobs.

use super::*;

#[test]
#[ignore = "needs nats-server"]
fn two_coordinators_are_served_in_turn_each_with_its_own_problem_of_one_id() {
    let nats = Nats::start();
    let worker = Worker::start(&nats, "lab-1");
    let busy = Workspace::new();
    gate::hand_in(&busy, &["student-x"]);
    let holder = coordinate(&busy, &nats, &["grade"]);
    worker.await_gate();

    let courses = [("sums", "5"), ("products", "6")].map(|(course, answer)| {
        let workspace = Workspace::with_sum("");
        workspace.write("problems/sum/cases/1.out", answer);
        for (number, formula) in ["a + b", "a * b", "a - b"].iter().enumerate() {
            workspace.write(
                format!("submissions/{course}-{number}/sum.c"),
                SUM_C.replace("a + b", formula),
            );
        }
        (coordinate(&workspace, &nats, &["grade"]), workspace)
    });
    until("all jobs are in the queue", || nats.messages("TRIBUNAL_JOBS").0 == 6);
    holder.finish_through_gates(&[&worker]);
    let verdicts =
        courses.map(|(coordinator, _workspace)| column(&coordinator.finish(), "verdict"));
    assert_eq!(verdicts, ["AC WA WA", "WA AC WA"]);
    let order = worker.started_jobs();
    let is_begun_early = |course| order[1..4].iter().any(|job| job.contains(course));
    assert!(is_begun_early("sums-") && is_begun_early("products-"), "{order:?}");
}

#[test]
#[ignore = "needs nats-server"]
fn more_jobs_than_are_published_at_once_all_reach_the_queue() {
    let workspace = Workspace::with_sum("");
    for number in 0..300 {
        workspace.write(format!("submissions/student-{number}/sum.c"), SUM_C);
    }
    let nats = Nats::start();
    let _unfit = Worker::with(&nats.url, "unfit", &["--languages", "made-up"]);
    let coordinator = coordinate(&workspace, &nats, &["grade"]);
    coordinator.await_output("no worker has the language c");
    until("all jobs are in the queue", || nats.messages("TRIBUNAL_JOBS").0 == 300);
}

#[test]
#[ignore = "needs nats-server"]
fn a_class_is_graded_within_a_limit_on_unacknowledged_jobs() {
    let of_the_server = "jetstream { store_dir: store, limits { max_ack_pending: 1 } }";
    let of_the_account = "jetstream { store_dir: store }
        accounts { lab { jetstream { max_ack_pending: 2 }, users: [{ user: lab, password: x }] } }
        no_auth_user: lab";
    for configuration in [of_the_server, of_the_account] {
        let nats = Nats::bare(configuration);
        let _workers = ["lab-1", "lab-2"].map(|name| Worker::start(&nats, name));
        let workspace = one_student();
        for student in ["b", "c", "d"] {
            workspace.write(format!("submissions/student-{student}/sum.c"), SUM_C);
        }
        assert_eq!(column(&grade(&workspace, &nats), "verdict"), "AC AC AC AC");
    }
}
