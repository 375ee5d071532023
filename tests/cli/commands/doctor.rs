//! `doctor` tells what works, and how to mend what does not.

use serde_json::Value;

use crate::workspace::{Ran, Workspace};

/// Runs `doctor` with a language `toy` that has this tool and command, and with an empty PATH.
fn doctor(tool: &str, run: &str, flags: &[&str]) -> Ran {
    let workspace = Workspace::new();
    let table = format!(
        "[languages.toy]\nextensions = ['toy']\ntool = ['{tool}']\nversion = ['/bin/echo', '4.2']
        run = ['{run}']\ninstall = 'get toy'\nself_test = {{ file = 'a.toy', source = 'a' }}"
    );
    workspace.write("tribunal.toml", table);
    Ran::of(workspace.command(&["doctor"]).args(flags).env("PATH", workspace.path("empty")))
}

fn toy(ran: &Ran) -> Value {
    let languages = ran.json()["languages"].take();
    languages.as_array().unwrap().iter().find(|language| language["id"] == "toy").unwrap().clone()
}

#[test]
fn a_working_language_is_shown_with_its_path_and_version() {
    let ran = doctor("/bin/cat", "/bin/cat", &["--format", "json"]);
    let report = ran.json();
    let toy = toy(&ran);
    assert_eq!((ran.code, &report["ready"]), (Some(0), &true.into()), "{ran:?}");
    assert!(report["sandbox"] == "namespaces" || report["sandbox"] == "landlock");
    assert_eq!(report["cache"]["cap_kib"], 2 << 20);
    assert_eq!(toy["status"], "ok");
    assert!(toy["path"].as_str().unwrap().ends_with("/cat"));
    assert!(toy["toolchain"].as_str().unwrap().ends_with(" 4.2"));
}

#[test]
fn an_absent_language_is_reported_with_its_remedy_and_is_no_failure() {
    let ran = doctor("toy-compiler", "/bin/cat", &["--format", "json"]);
    assert_eq!((ran.code, &toy(&ran)["status"]), (Some(0), &"absent".into()), "{ran:?}");
    assert!(toy(&ran)["message"].as_str().unwrap().ends_with("get toy"));
}

#[test]
fn an_installed_language_that_fails_its_self_test_is_a_failure() {
    let ran = doctor("/bin/cat", "/bin/false", &[]);
    assert_eq!(ran.code, Some(1), "{ran:?}");
    assert!(ran.stdout.contains("fails its self-test; get toy"), "{ran:?}");
    let last = ran.stdout.lines().last().unwrap();
    assert!(last.starts_with("not ready") && last.ends_with("1 broken"), "{ran:?}");
}

#[test]
fn no_sandbox_is_accepted_and_its_cost_is_named() {
    let ran = doctor("/bin/cat", "/bin/cat", &["--no-sandbox"]);
    assert_eq!(ran.code, Some(0), "{ran:?}");
    assert!(ran.stdout.starts_with("sandbox  none\n"), "{ran:?}");
    assert!(ran.stdout.contains("programs can do whatever you can"), "{ran:?}");
}
