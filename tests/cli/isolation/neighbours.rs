//! A program reaches no socket, no other process and none of the user's environment.

use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::process::Stdio;

use super::host::{CONFINED, Host};
use super::scene::{SECRET, Scene, assert_worked, order, order_on};

for_each_user!(
    no_socket_can_be_reached_even_by_a_command,
    another_process_cannot_be_signalled_or_looked_into,
    the_environment_reaches_a_command_but_no_submission,
);

fn no_socket_can_be_reached_even_by_a_command(scene: &Scene) {
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let path = scene.path("socket");
    let name = SocketAddr::from_abstract_name(path.as_os_str().as_encoded_bytes()).unwrap();
    let _listeners = [UnixListener::bind(&path).unwrap(), UnixListener::bind_addr(&name).unwrap()];
    let orders = [
        order("tcp", tcp.local_addr().unwrap().port()),
        order("udp", udp.local_addr().unwrap().port()),
        order_on("abstract", &path),
        order_on("unix", scene.give_away(path, 0o777)),
    ];
    scene.assert_walled_off(&["./probe"], &orders);
    scene.assert_walled_off(&["--", "./probe"], &orders);
}

fn another_process_cannot_be_signalled_or_looked_into(scene: &Scene) {
    scene.file("notes");
    // It ends when its input is closed, so also when the test fails.
    let mut neighbour = scene.program("cat").stdin(Stdio::piped()).spawn().unwrap();
    let pid = neighbour.id();
    let read = |name: &str| order("read", format!("/proc/{pid}/{name}"));
    let through_root = format!("root{}", scene.path("notes").display());
    let private = ["environ", "maps", "cwd/notes", &through_root].map(read);
    scene.assert_walled_off(&["./probe"], &[&private[..], &[order("signal", pid)]].concat());

    let listing = [read("cmdline")];
    for host in [Host::Unconfined, Host::AsItIs, Host::WithoutUserNamespaces] {
        let row = scene.attempt(host, &["./probe"], &listing);
        assert_worked(&row, &listing, if row["sandbox"] == "namespaces" { &[] } else { &listing });
    }
    assert!(neighbour.wait().unwrap().success());
}

/// `--no-sandbox` also keeps the environment back, so a command shows that the probe works.
fn the_environment_reaches_a_command_but_no_submission(scene: &Scene) {
    let orders = [order("getenv", SECRET)];
    for host in CONFINED {
        assert_worked(&scene.attempt(host, &["--", "./probe"], &orders), &orders, &orders);
        assert_worked(&scene.attempt(host, &["./probe"], &orders), &orders, &[]);
    }
}
