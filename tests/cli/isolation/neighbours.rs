//! A program reaches no socket, no other process and none of the user's environment.

use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::process::Stdio;

use super::fixture::{Fixture, SECRET, action, action_on, assert_worked};
use super::host::{CONFINED, Host};

for_each_user!(
    no_socket_can_be_reached_even_by_a_command,
    a_socket_in_a_folder_that_is_shown_cannot_be_reached,
    another_process_cannot_be_signalled_or_looked_into,
    the_environment_reaches_a_command_but_no_submission,
);

fn no_socket_can_be_reached_even_by_a_command(fixture: &Fixture) {
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let path = fixture.path("socket");
    let name = SocketAddr::from_abstract_name(path.as_os_str().as_encoded_bytes()).unwrap();
    let _listeners = [UnixListener::bind(&path).unwrap(), UnixListener::bind_addr(&name).unwrap()];
    let actions = [
        action("tcp", tcp.local_addr().unwrap().port()),
        action("udp", udp.local_addr().unwrap().port()),
        action_on("abstract", &path),
        action_on("unix", fixture.give_to_user(path, 0o777)),
    ];
    fixture.assert_blocked_by_isolation(&["./probe"], &actions);
    fixture.assert_blocked_by_isolation(&["--", "./probe"], &actions);
}

fn a_socket_in_a_folder_that_is_shown_cannot_be_reached(fixture: &Fixture) {
    fixture.show("shown");
    let path = fixture.path("shown/socket");
    let _listener = UnixListener::bind(&path).unwrap();
    let actions =
        [action_on("unix-by-link", &path), action_on("unix", fixture.give_to_user(path, 0o777))];
    fixture.assert_blocked_by_isolation(&["probe.c"], &actions);
}

fn another_process_cannot_be_signalled_or_looked_into(fixture: &Fixture) {
    fixture.file("notes");
    // It ends when its input is closed, so also when the test fails.
    let mut neighbour = fixture.program("cat").stdin(Stdio::piped()).spawn().unwrap();
    let pid = neighbour.id();
    let read = |name: &str| action("read", format!("/proc/{pid}/{name}"));
    let through_root = format!("root{}", fixture.path("notes").display());
    let private = ["environ", "maps", "cwd/notes", &through_root].map(read);
    fixture.assert_blocked_by_isolation(
        &["./probe"],
        &[&private[..], &[action("signal", pid)]].concat(),
    );
    // Whether this works without isolation depends on the host.
    let tracing = [action("trace", pid)];
    for host in CONFINED {
        assert_worked(&fixture.attempt(host, &["./probe"], &tracing), &tracing, &[]);
    }

    let listing = [read("cmdline")];
    for host in [Host::Unconfined, Host::AsItIs, Host::WithoutUserNamespaces] {
        let row = fixture.attempt(host, &["./probe"], &listing);
        assert_worked(&row, &listing, if row["sandbox"] == "namespaces" { &[] } else { &listing });
    }
    assert!(neighbour.wait().unwrap().success());
}

/// `--no-sandbox` also keeps the environment back, so a command shows that the probe works.
fn the_environment_reaches_a_command_but_no_submission(fixture: &Fixture) {
    let actions = [action("getenv", SECRET)];
    for host in CONFINED {
        assert_worked(&fixture.attempt(host, &["--", "./probe"], &actions), &actions, &actions);
        assert_worked(&fixture.attempt(host, &["./probe"], &actions), &actions, &[]);
    }
}
