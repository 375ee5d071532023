//! A full disk gives a clear refusal, loses nothing and causes no verdict.

use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

use super::scene::*;
use super::server::Server;
use crate::workspace::{BINARY, SUM_C, Workspace, assert_verdict};

/// Starts a server that has a small disk of its own at `small`, with each of `variables` pointing
/// into that disk. Also returns a path by which the test can fill the disk.
fn on_small_disk(workspace: &Workspace, data: &str, variables: &[&str]) -> (Server, PathBuf) {
    let small = workspace.path("small");
    std::fs::create_dir(&small).unwrap();
    let mut command = Command::new("unshare");
    let script = "mount -t tmpfs -o size=48m tmpfs small && mkdir small/own && exec \"$@\"";
    command.args(["-Urm", "sh", "-c", script, "sh", BINARY, "serve", "--listen", "127.0.0.1:0"]);
    command.args(["--data", data]).current_dir(workspace.path(""));
    command.env("TRIBUNAL_CACHE", workspace.path("cache"));
    command.envs(variables.iter().map(|name| (name, small.join("own"))));
    let server = Server::of(workspace, &mut command);
    let filler = format!("/proc/{}/root{}/filler", server.child.id(), small.display());
    (server, filler.into())
}

fn fill(filler: &Path) {
    let error = std::fs::write(filler, vec![1; 49 << 20]).unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::StorageFull);
}

fn assert_nothing_is_lost(server: &Server, fill: impl FnOnce(), free: impl FnOnce()) {
    let client = server.client();
    assert_verdict(&client.judged("sum", SUM_C), "AC");
    let mut ids: Vec<_> = (0..4).map(|_| client.submit("sum", &sleeper(200))).collect();
    fill();
    let large = program("sum", &format!("{SUM_C}// {}", "x".repeat(200_000)));
    let mut answers = (0..50).map(|_| client.post(SUBMISSIONS, &large));
    let refusal = answers.find(|answer| {
        ids.extend(answer.json()["id"].as_i64());
        answer.status != 201
    });
    refusal.unwrap().assert(507, "disk is full");
    assert_verdict(&client.result(1), "AC");
    for page in ["/", "/problems/sum", "/submissions", "/submissions/2", "/teacher"] {
        client.get(page).assert(200, "");
    }
    free();
    ids.push(client.submit("sum", SUM_C));
    for &id in &ids {
        assert_verdict(&client.result(id), "AC");
    }
    assert_eq!(client.get(SUBMISSIONS).json().as_array().unwrap().len(), ids.len() + 1);
}

#[test]
fn a_limit_on_file_size_refuses_clearly_and_loses_nothing() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, &[]);
    let usual = getrlimit(Resource::Fsize);
    let limit = |current| {
        let pid = Some(Pid::from_child(&server.child));
        prlimit(pid, Resource::Fsize, Rlimit { current, ..usual }).unwrap();
    };
    assert_nothing_is_lost(&server, || limit(Some(1 << 20)), || limit(usual.current));
}

#[test]
#[ignore = "needs user namespaces"]
fn a_full_disk_under_the_database_refuses_clearly_and_loses_nothing() {
    let workspace = Workspace::with_sum("");
    let (server, filler) = on_small_disk(&workspace, "small/data", &[]);
    assert_nothing_is_lost(&server, || fill(&filler), || std::fs::remove_file(&filler).unwrap());
}

#[test]
#[ignore = "needs user namespaces"]
fn a_submission_waits_while_the_cache_or_the_temporary_folder_is_full() {
    for variable in ["TRIBUNAL_CACHE", "TMPDIR"] {
        let workspace = Workspace::with_sum("");
        let (server, filler) = on_small_disk(&workspace, "data", &[variable]);
        let client = server.client();
        assert_verdict(&client.judged("sum", &product()), "WA");
        let stall_count = || workspace.read("serve.log").matches("submissions wait").count();

        // With a little room, the write that fails is a later one, such as the linker's.
        for free_kib in [0, 4, 8, 16] {
            fill(&filler);
            let file = std::fs::File::options().write(true).open(&filler).unwrap();
            file.set_len(file.metadata().unwrap().len() - (free_kib << 10)).unwrap();
            drop(file);

            let earlier_stalls = stall_count();
            let id = client.submit("sum", &format!("{SUM_C}// {free_kib}"));
            let has_stalled = || stall_count() > earlier_stalls;
            until("it stalls or is judged", || has_stalled() || client.pending() == 0);
            assert!(has_stalled() || free_kib > 0, "{variable}: {:#}", client.result(id));
            client.get("/healthz").assert(503, "disk_full");

            std::fs::remove_file(&filler).unwrap();
            let row = client.result(id);
            assert_eq!(row["verdict"], "AC", "{variable} with {free_kib} KiB: {row:#}");
        }
    }
}
