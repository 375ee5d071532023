//! The manual's commands that run until they are stopped, such as servers and workers.

use regex::Regex;

use super::process::Process;
use crate::workspace::Ran;

#[derive(Clone, Copy, PartialEq)]
pub enum ServiceKind {
    Serve,
    Review,
    Nats,
    Worker,
    Watch,
}

impl ServiceKind {
    /// Returns the service that a command starts, or `None` if the command ends by itself.
    pub fn of(command: &str) -> Option<Self> {
        let words: Vec<_> = command.split_whitespace().collect();
        let has = |flag| words.contains(&flag);
        match words[..] {
            ["nats-server", ..] => Some(Self::Nats),
            ["tribunal", "review", ..] => Some(Self::Review),
            ["tribunal", "worker", ..] => Some(Self::Worker),
            ["tribunal", "judge", ..] if has("--watch") => Some(Self::Watch),
            ["tribunal", "serve", ..] if has("--backup") || has("--reset-password") => None,
            ["tribunal", "serve", ..] => Some(Self::Serve),
            _ => None,
        }
    }

    /// Returns a pattern for what the service prints once it is ready.
    fn ready_pattern(self) -> Regex {
        let pattern = match self {
            Self::Serve => r"Serving .* at http://(?<address>127\.0\.0\.1:\d+)\n",
            Self::Nats => {
                r"(?s)client connections on (?<address>127\.0\.0\.1:\d+)\n.*Server is ready"
            }
            Self::Review => r"Reviewing .* at http://",
            Self::Worker => r"Worker .* takes .*\nLanguages: ",
            Self::Watch => r"watching for changes",
        };
        Regex::new(pattern).unwrap()
    }
}

/// A service that has started and is ready.
pub struct Service {
    pub kind: ServiceKind,
    /// The host and port on which it listens, if it is a server.
    pub address: Option<String>,
    process: Process,
}

impl Service {
    /// Waits until the process says that it is ready.
    pub fn once_ready(kind: ServiceKind, mut process: Process) -> Self {
        let pattern = kind.ready_pattern();
        let address = process.wait_for(|process| {
            process.assert_running();
            let ran = process.snapshot();
            let output = ran.stdout + &ran.stderr;
            let captures = pattern.captures(&output)?;
            Some(captures.name("address").map(|address| address.as_str().to_owned()))
        });
        Self { kind, address, process }
    }

    pub fn output_so_far(&mut self) -> Ran {
        self.process.snapshot()
    }

    /// Stops the service with SIGTERM, on which Tribunal's server and worker must exit with 0.
    pub fn stop(mut self) {
        let ran = self.process.terminate();
        if matches!(self.kind, ServiceKind::Serve | ServiceKind::Review | ServiceKind::Worker) {
            assert_eq!(ran.code, Some(0), "`{}`: {ran:#?}", self.process.name);
        }
    }
}
