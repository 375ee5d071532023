//! A server goes on judging when the builds that it has used are removed from the cache.

use super::scene::{SUBMISSIONS, until};
use super::server::Server;
use crate::workspace::{Ran, Workspace, assert_verdict};

/// A language whose program is read from the build at each run, and is started by a file that is
/// made once for each toolchain.
const SHELL: &str = "[languages.shell]\nextensions = ['sh']\ntool = ['sh']\n\
    run = ['{tool}', '{support}/start', '{program}/{entry}']\n\
    support = { files = { made = '. \"$1\"' }, command = ['mv', 'made', 'start'] }";

/// Judges the same source several times, and calls `lose` to remove its build after each.
fn assert_judges_alike_after(lose: fn(&Workspace)) {
    let workspace = Workspace::with_sum("");
    workspace.write("tribunal.toml", SHELL);
    let mut command = workspace.command(&["serve", "--listen", "127.0.0.1:0", "-j", "1"]);
    let server = Server::of(&workspace, command.env("TRIBUNAL_CACHE", workspace.path("cache")));
    let client = server.client();
    let body = serde_json::json!({"problem": "sum", "language": "shell", "source": "echo 5"});
    for _ in 0..3 {
        let id = client.post(SUBMISSIONS, &body).json()["id"].as_i64().unwrap();
        assert_verdict(&client.result(id), "AC");
        lose(&workspace);
    }
}

#[test]
fn a_build_that_was_evicted_is_made_again_and_runs() {
    assert_judges_alike_after(|workspace| {
        until("the server lets go of the build", || {
            let mut clear = workspace.command(&["cache", "clear"]);
            Ran::of(clear.env("TRIBUNAL_CACHE", workspace.path("cache")));
            let mut files = walkdir::WalkDir::new(workspace.path("cache")).into_iter().flatten();
            files.all(|file| file.file_name() != "outcome.json")
        });
    });
}

#[test]
fn judging_goes_on_when_the_cache_folder_is_deleted() {
    assert_judges_alike_after(|workspace| {
        until("it is gone", || std::fs::remove_dir_all(workspace.path("cache")).is_ok());
    });
}
