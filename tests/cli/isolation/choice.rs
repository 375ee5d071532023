//! Tribunal takes the best isolation that works, names it, and runs nothing without one.

use super::fixture::{Fixture, User, action, action_on, assert_worked};
use super::host::Host;

for_each_user!(the_report_names_the_isolation, without_any_isolation_nothing_is_run);

fn assert_named(fixture: &Fixture, host: Host, name: &str) {
    let actions = [action("create", "mine")];
    let row = fixture.attempt(host, &["./probe"], &actions);
    assert_worked(&row, &actions, &actions);
    assert_eq!(row["sandbox"], name);
}

fn the_report_names_the_isolation(fixture: &Fixture) {
    assert_named(fixture, Host::Unconfined, "none");
    assert_named(fixture, Host::WithoutUserNamespaces, "landlock");
    assert_named(fixture, Host::WithoutMounts, "landlock");
}

/// The other tests accept the fallback from the host as it is. This one shows that they met namespaces.
#[test]
#[ignore = "needs root and user namespaces"]
fn namespaces_come_first_for_root_and_for_an_ordinary_user() {
    for user in [User::Ordinary, User::Current] {
        assert_named(&Fixture::new(user), Host::AsItIs, "namespaces");
    }
}

fn without_any_isolation_nothing_is_run(fixture: &Fixture) {
    let host = Host::WithoutNamespacesOrLandlock;
    let trace = fixture.path("trace");
    fixture.set_actions("problems/sum", &[action_on("create", &trace)]);
    let ran = fixture.tribunal(host, &["judge", "sum", "./probe"]);
    assert_eq!((ran.code, ran.stdout.as_str(), trace.exists()), (Some(2), "", false), "{ran:?}");
    for remedy in ["allow user namespaces", "Landlock", "--no-sandbox"] {
        assert!(ran.stderr.contains(remedy), "{ran:?}");
    }

    let ran = fixture.tribunal(host, &["judge", "--no-sandbox", "sum", "./probe"]);
    assert_eq!(ran.row()["sandbox"], "none");
    assert!(trace.exists());
}
