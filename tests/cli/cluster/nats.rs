//! A nats-server of the test's own, on a loopback port that stays the test's while it is down.

use std::net::{Ipv4Addr, SocketAddrV4};
use std::os::fd::OwnedFd;
use std::process::Command;

use async_nats::Client;
use rustix::net::{self, AddressFamily, SocketFlags, SocketType};

use super::process::{Process, until};
use crate::workspace::Workspace;

/// A port that is bound but not listening. It refuses connections and is given to nobody else, yet
/// a server can listen on it.
pub struct Port {
    _socket: OwnedFd,
    number: u16,
}

pub struct Nats {
    process: Option<Process>,
    folder: Workspace,
    port: Port,
    pub url: String,
}

impl Port {
    pub fn hold() -> Self {
        let family = AddressFamily::INET;
        let kind = SocketType::STREAM;
        let socket = net::socket_with(family, kind, SocketFlags::CLOEXEC, None).unwrap();
        net::sockopt::set_socket_reuseaddr(&socket, true).unwrap();
        net::bind(&socket, &SocketAddrV4::new(Ipv4Addr::LOCALHOST, 0)).unwrap();
        let address = SocketAddrV4::try_from(net::getsockname(&socket).unwrap()).unwrap();
        Self { _socket: socket, number: address.port() }
    }

    pub fn host(&self) -> String {
        format!("127.0.0.1:{}", self.number)
    }
}

impl Nats {
    pub fn start() -> Self {
        Self::with("")
    }

    /// Starts a server with JetStream, and these lines of configuration.
    pub fn with(configuration: &str) -> Self {
        Self::bare(&format!("jetstream {{ store_dir: store }}\n{configuration}"))
    }

    /// Starts servers that form one NATS cluster, and returns once they have chosen a leader.
    pub fn several<const N: usize>() -> ([Self; N], [Port; N]) {
        let ports = [(); N].map(|()| Port::hold());
        let routes = ports.each_ref().map(|port| format!("nats://{}", port.host()));
        let servers = ports.each_ref().map(|port| {
            Self::with(&format!(
                "server_name: s{}\ncluster {{ name: lab, listen: '{}', routes: {routes:?} }}",
                port.number,
                port.host()
            ))
        });
        for server in &servers {
            until("they have a leader", || {
                let reply = server.api_request("STREAM.NAMES");
                reply.contains("streams") && !reply.contains("error")
            });
        }
        (servers, ports)
    }

    /// Returns the reply of JetStream's API, or nothing while there is no leader to give one.
    fn api_request(&self, request: &str) -> String {
        let subject = format!("$JS.API.{request}");
        let reply = self.with_client(async |client| client.request(subject, "".into()).await);
        reply.map(|reply| String::from_utf8_lossy(&reply.payload).into_owned()).unwrap_or_default()
    }

    /// Waits until both followers of a stream have caught up with its leader.
    pub fn await_replicas(&self, stream: &str) {
        until("it has three replicas", || {
            self.api_request(&format!("STREAM.INFO.{stream}")).matches("\"current\":true").count()
                == 2
        });
    }

    /// Whether this server of a NATS cluster is the leader of a stream.
    pub fn leads(&self, stream: &str) -> bool {
        let leader = self.with_client(async |client| client.server_info().server_name);
        self.api_request(&format!("STREAM.INFO.{stream}"))
            .contains(&format!("\"leader\":\"{leader}\""))
    }

    /// Whether this server has been elected to manage the streams of its NATS cluster.
    pub fn has_led_the_cluster(&self) -> bool {
        self.process
            .as_ref()
            .unwrap()
            .log()
            .contains("Self is new JetStream cluster metadata leader")
    }

    /// Starts a server with no other configuration than this.
    pub fn bare(configuration: &str) -> Self {
        let folder = Workspace::new();
        let port = Port::hold();
        folder.write("nats.conf", configuration);
        let mut nats = Self { process: None, folder, url: format!("nats://{}", port.host()), port };
        nats.restart();
        nats
    }

    pub fn host(&self) -> String {
        self.port.host()
    }

    pub fn kill(&mut self) {
        self.process = None;
    }

    pub fn restart_with(&mut self, configuration: &str) {
        self.kill();
        self.folder.write("nats.conf", configuration);
        self.restart();
    }

    pub fn wipe(&self) {
        std::fs::remove_dir_all(self.folder.path("store")).unwrap();
    }

    pub fn restart(&mut self) {
        // Debian installs it where only root's PATH leads.
        let path = format!("{}:/usr/sbin", std::env::var("PATH").unwrap());
        let mut command = Command::new("nats-server");
        command.args(["-c", "nats.conf", "-a", "127.0.0.1", "-p", &self.port.number.to_string()]);
        let process = Process::start(command.env("PATH", path).current_dir(self.folder.path("")));
        process.await_output("Server is ready");
        self.process = Some(process);
    }

    /// Talks to the server as one more client.
    pub fn with_client<T>(&self, action: impl AsyncFnOnce(Client) -> T) -> T {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async { action(async_nats::connect(&self.url).await.unwrap()).await })
    }

    /// Returns how many messages a stream holds, and how many it has ever been given.
    pub fn messages(&self, stream: &str) -> (u64, u64) {
        self.with_client(async |client| {
            let stream = async_nats::jetstream::new(client).get_stream(stream).await.unwrap();
            let state = &stream.cached_info().state;
            (state.messages, state.last_sequence)
        })
    }
}
