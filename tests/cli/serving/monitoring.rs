//! `/healthz` and `/metrics` tell the truth, to those who may know it.

use std::collections::BTreeSet;
use std::fs::File;
use std::process::Command;

use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
use serde_json::json;

use super::scene::*;
use super::server::{Client, Server};
use crate::workspace::{SUM_C, Workspace};

const MANUAL: &str = include_str!("../../../docs/serving.md");

#[track_caller]
fn metric(client: &Client, series: &str) -> f64 {
    client.get("/metrics").between(&format!("\ntribunal_{series} "), "\n").parse().unwrap()
}

fn depth(client: &Client) -> [f64; 3] {
    ["waiting", "running", "parked"]
        .map(|state| metric(client, &format!("queue_depth{{state=\"{state}\"}}")))
}

fn verdicts(client: &Client, code: &str) -> f64 {
    metric(client, &format!("verdicts_total{{verdict=\"{code}\"}}"))
}

#[track_caller]
fn assert_health(client: &Client, reasons: &[&str]) {
    let answer = client.get("/healthz");
    assert_eq!(answer.json(), json!({ "healthy": reasons.is_empty(), "reasons": reasons }));
    assert_eq!(answer.status, if reasons.is_empty() { 200 } else { 503 });
    assert_eq!(metric(client, "healthy"), f64::from(reasons.is_empty()));
}

#[test]
fn health_is_open_under_any_host_name_and_metrics_are_not() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, &[]);
    let balancer = server.client().with("host", "balancer.example");
    balancer.get("/healthz").assert(200, "healthy");
    balancer.get("/metrics").assert(403, "localhost");
    for path in ["/healthz", "/metrics"] {
        let head = server.client().send("HEAD", path, "", "").unwrap();
        assert_eq!((head.status, head.header("cache-control")), (200, "no-store"), "{path}");
    }
}

#[test]
fn with_accounts_metrics_need_a_teachers_token_even_from_loopback() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, CLASS);
    server.teacher();
    server.student("student-a");
    let refused = server.client().get("/metrics");
    assert_eq!((refused.status, refused.header("www-authenticate")), (401, "Bearer"));
    server.bearer("made-up").get("/metrics").assert(401, "token");
    server.token("student-a").get("/metrics").assert(403, "teacher");
    assert_health(&server.token("teacher-a"), &[]);
}

#[test]
fn a_disk_that_takes_no_writes_is_unhealthy_until_it_does_again() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, &[]);
    let client = server.client();
    let usual = getrlimit(Resource::Fsize);
    let pid = Some(Pid::from_child(&server.child));
    prlimit(pid, Resource::Fsize, Rlimit { current: Some(0), ..usual }).unwrap();
    client.post(SUBMISSIONS, &program("sum", SUM_C)).assert(507, "");
    assert_health(&client, &["disk_full"]);
    // Nobody submits to a server that its balancer has set aside.
    prlimit(pid, Resource::Fsize, usual).unwrap();
    assert_health(&client, &[]);
}

#[test]
fn a_removed_database_is_unhealthy() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, &[]);
    assert_health(&server.client(), &[]);
    std::fs::remove_dir_all(workspace.path("tribunal-data")).unwrap();
    assert_health(&server.client(), &["database_unusable"]);
}

#[test]
fn a_submission_that_is_held_up_shows_in_health_and_in_its_waiting_time() {
    let workspace = Workspace::with_sum("");
    let folder = workspace.path("temporary");
    std::fs::create_dir(&folder).unwrap();
    let mut command = workspace.command(&["serve", "--listen", "127.0.0.1:0"]);
    let server = Server::of(&workspace, command.env("TMPDIR", &folder));
    let client = server.client();
    std::fs::rename(&folder, workspace.path("elsewhere")).unwrap();
    let id = client.submit("sum", SUM_C);
    until("it is held up", || client.get("/healthz").status == 503);
    assert_health(&client, &["disk_full"]);
    assert_eq!(depth(&client), [1.0, 0.0, 0.0]);
    let age = metric(&client, "oldest_waiting_seconds");
    std::fs::rename(workspace.path("elsewhere"), &folder).unwrap();
    client.result(id);
    until("it is healthy", || client.get("/healthz").status == 200);
    assert!(age > 0.0 && metric(&client, "waiting_seconds_sum") >= age);
    assert_eq!(metric(&client, "oldest_waiting_seconds"), 0.0);
}

#[test]
fn each_stored_result_is_counted_once_from_zero_and_a_run_never() {
    let workspace = sampled("");
    let server = Server::start(&workspace, &[]);
    let client = server.client();
    for code in ["AC", "WA", "TLE", "MLE", "OLE", "RE", "CE", "JE"] {
        assert_eq!(verdicts(&client, code), 0.0);
    }
    let cores = std::thread::available_parallelism().unwrap().get() as f64;
    assert_eq!(["workers", "worker_slots"].map(|name| metric(&client, name)), [1.0, cores]);
    client.run("sum", SUM_C, "");
    for source in [&sleeper(100), &product(), "no program"] {
        client.judged("sum", source);
    }
    client.form("/submissions/2/rejudge", &[]);
    let counts = || ["AC", "WA", "CE"].map(|code| verdicts(&client, code));
    until("all are counted", || counts() == [1.0, 2.0, 1.0]);
    assert_eq!(metric(&client, "waiting_seconds_count"), 3.0);
    assert_eq!(metric(&client, "judging_seconds_count"), 4.0);
    assert!(metric(&client, "judging_seconds_sum") >= 0.1);
    assert_eq!(depth(&client), [0.0; 3]);
}

#[test]
fn the_depth_tells_waiting_from_running_and_parked() {
    let workspace = Workspace::with_sum("time_limit = '5s'");
    let server = Server::start(&workspace, &["-j", "1"]);
    let client = server.client();
    for _ in 0..3 {
        client.submit("sum", &sleeper(999));
    }
    until("one runs", || matches!(depth(&client), [(1.0..), 1.0, 0.0]));
    replace(&workspace, "problems/sum/problem.toml", "time_limit = 'long'");
    let problems = |state| metric(&client, &format!("problems{{state=\"{state}\"}}"));
    until("the problem is broken", || ["served", "broken"].map(problems) == [0.0, 1.0]);
    until("the rest are parked", || matches!(depth(&client), [0.0, 0.0, (1.0..)]));
    assert_eq!(metric(&client, "oldest_waiting_seconds"), 0.0);
}

#[test]
fn the_manual_names_the_metrics_that_there_are() {
    let workspace = Workspace::with_sum("");
    let served = Server::start(&workspace, &[]).client().get("/metrics").text;
    let names = |text| {
        let name = regex::Regex::new(r"tribunal_\w+").unwrap();
        let stem =
            |name: &str| name.replace("_bucket", "").replace("_sum", "").replace("_count", "");
        name.find_iter(text).map(|found| stem(found.as_str())).collect::<BTreeSet<_>>()
    };
    assert_eq!(names(MANUAL), names(&served));
}

#[test]
#[ignore = "needs promtool"]
fn prometheus_accepts_the_metrics_and_the_manuals_settings() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, &[]);
    server.client().judged("sum", SUM_C);
    let scraped = workspace.write("scraped", server.client().get("/metrics").text);
    for block in MANUAL.split("```yaml\n# ").skip(1) {
        let (name, rest) = block.split_once('\n').unwrap();
        workspace.write(name, rest.split_once("```").unwrap().0);
    }
    workspace.write("tribunal.token", "made-up");
    for arguments in
        [&["metrics"][..], &["config", "prometheus.yml"], &["rules", "tribunal.rules.yml"]]
    {
        let mut promtool = Command::new("promtool");
        promtool.arg("check").args(arguments).current_dir(workspace.path(""));
        let checked = promtool.stdin(File::open(&scraped).unwrap()).output().unwrap();
        assert!(checked.status.success(), "{checked:?}");
    }
}
