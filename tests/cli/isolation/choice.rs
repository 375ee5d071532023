//! Tribunal takes the best isolation that works, names it, and runs nothing without one.

use super::host::Host;
use super::scene::{Scene, User, assert_worked, order, order_on};

for_each_user!(the_report_names_the_isolation, without_any_isolation_nothing_is_run);

fn assert_named(scene: &Scene, host: Host, name: &str) {
    let orders = [order("create", "mine")];
    let row = scene.attempt(host, &["./probe"], &orders);
    assert_worked(&row, &orders, &orders);
    assert_eq!(row["sandbox"], name);
}

fn the_report_names_the_isolation(scene: &Scene) {
    assert_named(scene, Host::Unconfined, "none");
    assert_named(scene, Host::WithoutUserNamespaces, "landlock");
    assert_named(scene, Host::WithoutMounts, "landlock");
}

/// The other tests accept the fallback from the host as it is. This one shows that they met namespaces.
#[test]
#[ignore = "needs root and user namespaces"]
fn namespaces_come_first_for_root_and_for_an_ordinary_user() {
    for user in [User::Ordinary, User::Current] {
        assert_named(&Scene::new(user), Host::AsItIs, "namespaces");
    }
}

fn without_any_isolation_nothing_is_run(scene: &Scene) {
    let (host, trace) = (Host::WithoutNamespacesOrLandlock, scene.path("trace"));
    scene.set_orders("problems/sum", &[order_on("create", &trace)]);
    let ran = scene.tribunal(host, &["judge", "sum", "./probe"]);
    assert_eq!((ran.code, ran.stdout.as_str(), trace.exists()), (Some(2), "", false), "{ran:?}");
    for remedy in ["allow user namespaces", "Landlock", "--no-sandbox"] {
        assert!(ran.stderr.contains(remedy), "{ran:?}");
    }

    let ran = scene.tribunal(host, &["judge", "--no-sandbox", "sum", "./probe"]);
    assert_eq!(ran.row()["sandbox"], "none");
    assert!(trace.exists());
}
