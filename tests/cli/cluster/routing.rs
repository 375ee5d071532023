//! Which worker gets a job, and what is said when none can take it.

use std::os::unix::fs::PermissionsExt;

use futures_util::StreamExt;

use super::*;
use crate::workspace::{assert_explained, assert_verdict};

/// How any Tribunal of the future starts its messages.
const FUTURE_MESSAGE: &str =
    "{\"protocol\":900,\"version\":\"9.0.0\",\"id\":7,\"name\":\"lab-9\"}\n?";
const REFUSED: &str = "lab-9: it is Tribunal 9.0.0 with protocol 900";

fn two_languages() -> Workspace {
    let workspace = one_student();
    workspace.write("tribunal.toml", SHELL);
    workspace.write("submissions/student-b/sum.sh", SUM_SH);
    workspace
}

#[test]
#[ignore = "needs nats-server"]
fn a_job_goes_to_a_worker_with_its_language_and_the_row_names_both() {
    let workspace = two_languages();
    let nats = Nats::start();
    let _c = Worker::start(&nats, "lab-c");
    let _shell = Worker::with(&nats.url, "lab-shell", &["--languages", "shell"]);
    let ran = grade(&workspace, &nats);
    assert_eq!([column(&ran, "verdict"), column(&ran, "worker")], ["AC AC", "lab-c lab-shell"]);
    let toolchains = column(&ran, "toolchain");
    assert!(toolchains.starts_with("C ") && toolchains.ends_with(" Shell"), "{toolchains}");
}

#[test]
#[ignore = "needs nats-server"]
fn a_job_waits_for_one_worker_with_the_languages_of_submission_and_checker() {
    let workspace = one_student();
    let nats = Nats::start();
    workspace.write("tribunal.toml", SHELL);
    workspace.write("problems/sum/problem.toml", "[checker]\nprogram = 'c.sh'\nprotocol = 'icpc'");
    workspace.write("problems/sum/c.sh", "exit 42");
    let _halves = ["c", "shell"].map(|id| Worker::with(&nats.url, id, &["--languages", id]));
    let coordinator = coordinate(&workspace, &nats, &["grade"]);
    coordinator.await_output("has the language c and the language shell");
    let _whole = Worker::with(&nats.url, "both", &["--languages", "c,shell"]);
    let ran = coordinator.finish();
    assert_eq!([column(&ran, "verdict"), column(&ran, "worker")], ["AC", "both"]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_language_that_no_worker_has_is_je_in_grade_and_skip_in_verify() {
    let workspace = two_languages();
    let nats = Nats::start();
    workspace.write("problems/sum/solutions/accepted/a.c", SUM_C);
    workspace.write("problems/sum/solutions/accepted/b.sh", SUM_SH);
    let _worker = Worker::start(&nats, "lab-c");
    let [graded, verified] = ["grade", "verify"]
        .map(|command| start(&workspace, &[command, "--nats", &nats.url, "--nats-wait", "2s"]))
        .map(Process::finish);
    let why = "no worker has the language shell";
    for (ran, code, verdict) in [(graded, 2, "JE"), (verified, 0, "SKIP")] {
        assert_exits_with(&ran, code, why);
        assert_verdict(&rows(&ran)[0], "AC");
        assert_explained(&rows(&ran)[1], verdict, why);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_toolchain_that_failed_its_self_test_is_offered_again_once_it_passes() {
    let workspace = one_student();
    let nats = Nats::start();
    let home = Workspace::new();
    let mut command = Worker::command(&home, &nats.url, "lab-1", &[]);
    command.env(FAST_HEARTBEAT, "1");
    let worker = Worker::of(home, "lab-1", command);
    worker.limit_file_size(Some(100));
    let coordinator = coordinate(&workspace, &nats, &["grade"]);
    coordinator.await_output("no worker has the language c");
    worker.limit_file_size(None);
    assert_verdict(&coordinator.finish().row(), "AC");
}

#[test]
#[ignore = "needs nats-server"]
fn a_toolchain_that_fails_its_self_test_gets_no_job() {
    let workspace = one_student();
    let nats = Nats::start();
    workspace.write("tribunal.toml", "[languages.c]\nflags = ['--made-up']");
    let worker = Worker::start(&nats, "lab-1");
    coordinate(&workspace, &nats, &["grade"]).await_output("no worker has the language c");
    worker.await_output("fails its self-test");
    assert!(worker.started_jobs().is_empty());
}

#[test]
#[ignore = "needs nats-server"]
fn without_any_worker_jobs_are_je_in_grade_and_in_verify() {
    let workspace = one_student();
    let nats = Nats::start();
    workspace.write("problems/sum/solutions/accepted/a.c", SUM_C);
    for command in ["grade", "verify"] {
        let ran = start(&workspace, &[command, "--nats", &nats.url, "--nats-wait", "1s"]).finish();
        let remedy = format!("tribunal worker --nats {}", nats.url);
        assert_exits_with(&ran, 2, &remedy);
        assert_explained(&ran.row(), "JE", &remedy);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_that_joins_late_takes_the_waiting_jobs() {
    let workspace = one_student();
    let nats = Nats::start();
    let coordinator = coordinate(&workspace, &nats, &["grade"]);
    coordinator.await_output("no worker is there");
    let _worker = Worker::with(&nats.url, "lab-1", &["--no-sandbox"]);
    let ran = coordinator.finish();
    assert_exits_with(&ran, 0, "the worker lab-1 runs programs without a sandbox");
    assert_eq!([column(&ran, "verdict"), column(&ran, "sandbox")], ["AC", "none"]);
}

#[test]
#[ignore = "needs nats-server"]
fn toolchains_that_differ_are_told_of_and_a_result_lasts_as_long_as_its_own() {
    let workspace = Workspace::with_sum("");
    let nats = Nats::start();
    let table = SHELL.replace("['sh']\nrun", "['made-up-sh']\nrun");
    workspace.write("tribunal.toml", table + "version = ['{tool}', '--version']");
    workspace.write("submissions/student-a/sum.sh", SUM_SH);
    let with_version = |version: &str| {
        let home = Workspace::new();
        let script = format!("#!/bin/sh\n[ $1 = --version ] && echo {version} || exec sh $1\n");
        let tool = home.write("shell/bin/made-up-sh", script);
        std::fs::set_permissions(tool, PermissionsExt::from_mode(0o755)).unwrap();
        let mut command = Worker::command(&home, &nats.url, version, &["--languages", "shell"]);
        command.env("PATH", format!("{}:/usr/bin:/bin", home.path("shell/bin").display()));
        Worker::of(home, version, command)
    };
    let judged_by = || column(&grade(&workspace, &nats), "toolchain");
    let old = with_version("1.0");
    assert_eq!(judged_by(), "Shell 1.0");
    drop(old);
    let _new = with_version("2.0");
    assert_eq!(judged_by(), "Shell 2.0");

    // Nobody takes the job in C, so the coordinator stays.
    let _old = with_version("1.0");
    workspace.write("submissions/student-a/sum.sh", format!("{SUM_SH}# edited"));
    workspace.write("submissions/student-b/sum.c", SUM_C);
    coordinate(&workspace, &nats, &["grade"]).await_output("1.0 has Shell 1.0, 2.0 has Shell 2.0");
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_of_another_protocol_is_refused_by_name() {
    let workspace = one_student();
    let nats = Nats::start();
    let coordinator = coordinate(&workspace, &nats, &["grade"]);
    nats.with_client(async |client| {
        let mut calls = client.subscribe("tribunal.calls").await.unwrap();
        while !coordinator.log().contains("no worker of this version is there") {
            let call = calls.next().await.unwrap().payload;
            let greeting = call.split(|&byte| byte == b'\n').next().unwrap();
            let id = serde_json::from_slice::<Value>(greeting).unwrap()["id"].as_u64().unwrap();
            let subject = format!("tribunal.to.{id:016x}.presence");
            client.publish(subject, FUTURE_MESSAGE.into()).await.unwrap();
        }
    });
    let _worker = Worker::start(&nats, "lab-1");
    assert_exits_with(&coordinator.finish(), 0, &format!("refusing the worker {REFUSED}"));
}

#[test]
#[ignore = "needs nats-server"]
fn a_coordinator_of_another_protocol_is_refused_and_learns_by_whom() {
    let nats = Nats::start();
    let worker = Worker::start(&nats, "lab-1");
    let answer = nats.with_client(async |client| {
        let mut answers = client.subscribe("tribunal.to.0000000000000007.presence").await.unwrap();
        client.publish("tribunal.calls", FUTURE_MESSAGE.into()).await.unwrap();
        answers.next().await.unwrap().payload
    });
    let greeting: Value =
        serde_json::from_slice(answer.split(|&byte| byte == b'\n').next().unwrap()).unwrap();
    assert_eq!([&greeting["name"], &greeting["version"]], ["lab-1", env!("CARGO_PKG_VERSION")]);
    worker.await_output(&format!("refusing the coordinator {REFUSED}"));
    assert_verdict(&grade(&one_student(), &nats).row(), "AC");
}

#[test]
#[ignore = "needs nats-server"]
fn no_time_limit_is_inferred_while_a_solution_lacks_a_worker() {
    let workspace = untimed_package();
    let nats = Nats::start();
    let _c = Worker::start(&nats, "lab-c");
    let ran = start(&workspace, &["grade", "--nats", &nats.url, "--nats-wait", "2s"]).finish();
    assert_exits_with(&ran, 2, "b.sh cannot be judged: no worker has the language shell");
    assert!(rows(&ran).is_empty());
    let _shell = Worker::with(&nats.url, "lab-shell", &["--languages", "shell"]);
    assert_exits_with(&grade(&workspace, &nats), 0, "inferred from");
}

#[test]
#[ignore = "needs nats-server, python3 and pypy3"]
fn a_class_gets_the_interpreter_that_a_package_prefers_or_else_a_warning() {
    let workspace = untimed_package();
    let nats = Nats::start();
    workspace.write("problems/sum/.timelimit", "10");
    for student in ["b", "c"] {
        workspace.write(format!("class/{student}/sum.py"), format!("print(5) # {student}"));
    }
    let grade = || coordinate(&workspace, &nats, &["grade", "class"]).finish();
    let _python = Worker::with(&nats.url, "lab-1", &["--languages", "python"]);
    let ran = grade();
    assert_exits_with(&ran, 0, "no worker has PyPy");
    assert_eq!(column(&ran, "language"), "python python");
    let _pypy = Worker::with(&nats.url, "lab-2", &["--languages", "pypy"]);
    assert_eq!(column(&grade(), "language"), "pypy pypy");
}
