//! Runs the manual's commands as a reader would, in a temporary folder and a temporary home.
//!
//! A command runs as it is shown, with three changes. `cargo run` becomes the binary under test.
//! Servers listen on free loopback ports, and clients are pointed at those. A stress search gets
//! more time, so that a busy machine still finds the same input.

use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use regex::{Captures, Regex};

use super::process::Process;
use super::service::{Service, ServiceKind};
use crate::workspace::{Ran, Workspace};

/// A command must start with one of these, so that a page's new `sudo` line is refused and not run.
const ALLOWED_FIRST_WORDS: &[&str] = &[
    "AUTOGRADER_ROOT=trial",
    "cat",
    "cp",
    "curl",
    "echo",
    "mkdir",
    "nats-server",
    "openssl",
    "sha256sum",
    "tar",
    "tribunal",
    "unzip",
];

pub struct Shell {
    /// The running services, oldest first. This field comes first so that they are killed before
    /// their folders are removed.
    services: Vec<Service>,
    pub folder: Workspace,
    pub home: Workspace,
}

impl Shell {
    pub fn new() -> Self {
        let folder = Workspace::new();
        let home = Workspace::new();
        fs::create_dir(home.path("bin")).unwrap();
        symlink(folder.command(&[]).get_program(), home.path("bin/tribunal")).unwrap();
        Self { services: Vec::new(), folder, home }
    }

    /// Runs a command to its end. A service runs only until it is ready, so it has no exit code.
    pub fn run(&mut self, shown: &str) -> Ran {
        let command = shown.replace("cargo run --release -- ", "tribunal ");
        let first_word = command.split_whitespace().next().unwrap();
        assert!(
            ALLOWED_FIRST_WORDS.contains(&first_word),
            "add `{first_word}` to `ALLOWED_FIRST_WORDS`, or `{shown}` to `EXEMPTIONS`"
        );

        let mut command = self.with_own_servers(command.trim_end_matches([' ', '&']));
        if let Some(kind) = ServiceKind::of(&command) {
            return self.start_service(kind, &command);
        }

        assert!(!shown.ends_with('&'), "nothing would end `{shown}`; make it a `ServiceKind`");
        if command.starts_with("tribunal stress ") && !command.contains(" --for ") {
            command += " --for 300s";
        }
        let ran = self.spawn(&command).wait_for_end();
        assert!(ran.code.is_some(), "a signal ended `{shown}`: {ran:#?}");
        ran
    }

    /// Stops the services, newest first, so that a worker stops before its NATS server.
    pub fn stop_services(&mut self) {
        while let Some(service) = self.services.pop() {
            service.stop();
        }
    }

    fn start_service(&mut self, kind: ServiceKind, command: &str) -> Ran {
        // A reader would have to stop the earlier service of this kind, to free its port.
        if let Some(index) = self.services.iter().position(|service| service.kind == kind) {
            self.services.remove(index).stop();
        }

        // With `exec`, signals reach the service and not a shell above it.
        let process = self.spawn(&format!("exec {}", with_free_ports(kind, command)));
        let mut service = Service::once_ready(kind, process);
        let ran = service.output_so_far();
        self.services.push(service);
        ran
    }

    /// Points each URL in a command at a server that this shell started, and refuses any other.
    fn with_own_servers(&self, command: &str) -> String {
        static URL: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?<public>--url )?\b(?<scheme>[a-z]+)://(?<host>[^/\s']+)").unwrap()
        });

        let redirected = URL.replace_all(command, |url: &Captures| {
            // The server only shows its public address to visitors, and never connects to it.
            if url.name("public").is_some() {
                return url[0].to_owned();
            }
            let kind = match (&url["scheme"], &url["host"]) {
                ("http", "127.0.0.1:8080") => ServiceKind::Serve,
                ("nats", "localhost:4222") => ServiceKind::Nats,
                _ => panic!("`{command}` is aimed at a server that no test starts"),
            };
            let Some(server) = self.services.iter().find(|service| service.kind == kind) else {
                panic!("nothing serves `{command}`");
            };
            format!("{}://{}", &url["scheme"], server.address.as_ref().unwrap())
        });

        let is_client = command.starts_with("curl ") || command.contains("--nats ");
        assert!(!is_client || redirected != command, "`{command}` needs a whole URL");
        redirected.into_owned()
    }

    fn spawn(&self, command: &str) -> Process {
        let mut path = vec![self.home.path("bin")];
        path.extend(env::split_paths(&env::var_os("PATH").unwrap()));
        // Debian keeps nats-server here.
        path.push("/usr/sbin".into());

        let mut shell = Command::new("sh");
        shell.args(["-c", command]).current_dir(self.folder.path("")).env_clear();
        shell.env("PATH", env::join_paths(path).unwrap()).env("HOME", self.home.path(""));
        // Rustup would otherwise look for its toolchains in the temporary home.
        if let Some(rustup_home) = rustup_home() {
            shell.env("RUSTUP_HOME", rustup_home);
        }
        for name in ["RUSTUP_TOOLCHAIN", "TMPDIR"] {
            if let Some(value) = env::var_os(name) {
                shell.env(name, value);
            }
        }
        Process::spawn(command, &mut shell)
    }
}

/// Makes a server listen on free loopback ports, in place of those that the page shows.
fn with_free_ports(kind: ServiceKind, command: &str) -> String {
    match kind {
        ServiceKind::Serve => {
            let listen = Regex::new(r" --listen[ =]\S+").unwrap();
            let companion = Regex::new(r"--companion(=\d+)?").unwrap();
            let command = listen.replace(command, "");
            let command = companion.replace(&command, "--companion=0");
            format!("{command} --listen 127.0.0.1:0")
        }
        ServiceKind::Review => format!("{command} --listen 0"),
        ServiceKind::Nats => format!("{command} -a 127.0.0.1 -p -1 -sd \"$HOME/nats\""),
        ServiceKind::Worker | ServiceKind::Watch => command.to_owned(),
    }
}

fn rustup_home() -> Option<PathBuf> {
    match env::var_os("RUSTUP_HOME") {
        Some(folder) => Some(folder.into()),
        None => env::home_dir().map(|home| home.join(".rustup")),
    }
}
