//! [`Cell`] is Tribunal's handle on one helper process, and speaks Tribunal's side of `protocol.rs`.
//!
//! A cell is an isolated helper process that starts programs. It is spawned, becomes isolated, is
//! configured once, and then runs programs one at a time. Closing its socket is the only way to end
//! it: the helper then kills what it runs and exits.

use std::io;
use std::os::unix::prelude::{AsFd, BorrowedFd, CommandExt, MetadataExt, OwnedFd};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::channel::Channel;
use super::host::OWN_BINARY;
use super::protocol::{CellConfig, Reply, Request, Wiring};
use super::stopwatch::Stopwatch;
use super::{
    CellSetup, Disturbance, During, Isolation, LapRules, Launch, PipeWait, Result, RunFacts,
    Scratch, TimeUsed, View, helper,
};

/// A cell that replied this recently is not checked for staleness, which saves tiny cases some
/// system calls.
const TRUSTED_AFTER_REPLY: Duration = Duration::from_millis(2);
const SET_UP: &str = "set up a cell";

/// A place where programs run one after another, each with an empty scratch folder.
#[derive(Debug)]
pub struct Cell {
    pub(super) channel: Channel,
    helper: Child,
    state: State,
    /// This is `None` until the cell is configured.
    pub(super) setup: Option<CellSetup>,
    /// The host's folders that the cell shows, each with the inode that it had at that time.
    mounted_inodes: Vec<(PathBuf, Option<u64>)>,
    scratch: Option<Scratch>,
    last_reply_at: Instant,
}

#[derive(Debug, PartialEq)]
enum State {
    /// The helper has not yet said whether its isolation works.
    Isolating,
    /// The helper's next message brings a fresh scratch folder. `scratch` is the last run's.
    Resetting,
    /// The helper waits for a program to start. `scratch` is that program's.
    Ready,
    /// The cell is not configured yet, or is running a program, or has failed.
    Unavailable,
}

/// Something that a run has done, and that Tribunal must act on.
pub(super) enum Event {
    WaitsForInput,
    OutputClosed,
    Stuck(Option<PipeWait>),
    LapStarted(TimeUsed),
    Ended(RunFacts),
}

impl Cell {
    /// Starts a helper, which sets up its isolation in the background.
    pub(super) fn spawn(isolation: Isolation) -> Result<Self> {
        let (mut channel, helper_socket) = Channel::pair().during("make a socket for a cell")?;
        channel.send(&isolation, &[]).during(SET_UP)?;
        let helper = Command::new(OWN_BINARY)
            .arg0("tribunal")
            .arg(helper::ARGUMENT)
            .env_clear()
            .env("TMPDIR", std::env::temp_dir())
            .stdin(helper_socket)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| missing_mount().map_or(error, io::Error::other))
            .during(format_args!("start a cell from {OWN_BINARY}"))?;
        Ok(Self {
            channel,
            helper,
            state: State::Isolating,
            setup: None,
            mounted_inodes: Vec::new(),
            scratch: None,
            last_reply_at: Instant::now(),
        })
    }

    /// Waits for the helper to set up its isolation, and fails if the kernel refuses that.
    pub(super) fn wait_until_isolated(mut self) -> Result<Self> {
        if self.state == State::Isolating
            && let Err(error) = self.receive()
        {
            let _ = self.close().wait();
            return Err(error);
        }
        Ok(self)
    }

    /// Gives a new cell its files and limits, after which it can run programs.
    pub(super) fn configure(mut self, config: CellConfig) -> Result<Self> {
        if let View::System(mounts) = &config.setup.view {
            for mount in mounts {
                self.remember_inode(&mount.host);
            }
        }
        if let Some(folder) = &config.builds_folder {
            self.remember_inode(folder.as_ref());
        }

        self = self.wait_until_isolated()?;
        self.channel.send(&config, &[]).during(SET_UP)?;
        self.setup = Some(config.setup);
        self.state = State::Resetting;
        self.last_reply_at = Instant::now();
        Ok(self)
    }

    fn remember_inode(&mut self, path: &Path) {
        self.mounted_inodes.push((path.to_owned(), inode(path)));
    }

    pub(super) fn is_reusable(&self) -> bool {
        matches!(self.state, State::Resetting | State::Ready)
    }

    /// Whether the helper has been killed, as by the kernel when memory runs out, or shows a folder
    /// that has since been replaced, as when somebody deletes the cache.
    pub(super) fn is_stale(&self) -> bool {
        self.last_reply_at.elapsed() > TRUSTED_AFTER_REPLY
            && (self.channel.is_closed()
                || self.mounted_inodes.iter().any(|(path, mounted)| inode(path) != *mounted))
    }

    /// Closes the socket, which makes the helper exit. Returns the helper for the caller to reap.
    pub(super) fn close(self) -> Child {
        self.helper
    }

    /// Waits until the helper is ready for the next run, and returns that run's scratch folder.
    pub(super) fn next_scratch(&mut self) -> Result<&Scratch> {
        if self.state == State::Resetting
            && let (Reply::Ready, mut fds) = self.receive()?
        {
            self.scratch = fds.pop().map(Scratch);
            self.state = State::Ready;
        }
        self.scratch_in_state(State::Ready)
    }

    /// Returns the scratch folder as the last run left it. It lasts until the next run starts.
    pub fn last_scratch(&self) -> Result<&Scratch> {
        self.scratch_in_state(State::Resetting)
    }

    fn scratch_in_state(&self, expected: State) -> Result<&Scratch> {
        match &self.scratch {
            Some(scratch) if self.state == expected => Ok(scratch),
            _ => protocol_error(),
        }
    }

    /// Starts a program on the given standard input, output and error.
    pub(super) fn start(
        &mut self,
        launch: &Launch,
        wiring: Wiring,
        stdio: [BorrowedFd<'_>; 3],
    ) -> Result<()> {
        self.next_scratch()?;
        self.state = State::Unavailable;
        self.send(Request::Start(launch.clone(), wiring), &stdio)
    }

    /// Asks the helper to stop the current run now.
    pub(super) fn cancel(&mut self) -> Result<()> {
        self.send(Request::Cancel, &[])
    }

    /// Tells the helper that a line has been typed, or that the input has been ended.
    pub(super) fn report_typed(&mut self, has_ended: bool) -> Result<()> {
        self.send(Request::Typed { has_ended }, &[])
    }

    pub(super) fn start_lap(&mut self, rules: &LapRules) -> Result<()> {
        self.send(Request::StartLap { cpu: rules.cpu_limit, wall: rules.wall_limit }, &[])
    }

    /// Hands `fd` to the helper, which closes it once the current run does nothing but wait.
    pub(super) fn close_when_idle(&mut self, fd: OwnedFd) -> Result<()> {
        self.send(Request::CloseWhenIdle, &[fd.as_fd()])
    }

    /// Handles the helper's next message about the current run, and returns what is left for the
    /// caller to act on. `stopwatch` times the loop in which Tribunal serves the run's pipes.
    pub(super) fn handle_reply(&mut self, stopwatch: &mut Stopwatch) -> Result<Option<Event>> {
        let (reply, _) = self.receive()?;
        stopwatch.lap();
        match reply {
            Reply::WallLimitReached => {
                self.send(Request::PausedFor(stopwatch.paused), &[])?;
                Ok(None)
            }
            Reply::WaitsForInput => Ok(Some(Event::WaitsForInput)),
            Reply::OutputClosed => Ok(Some(Event::OutputClosed)),
            Reply::Stuck(wait) => Ok(Some(Event::Stuck(wait))),
            Reply::LapStarted { cpu, wall } => Ok(Some(Event::LapStarted(TimeUsed { cpu, wall }))),
            Reply::Done(mut facts) => {
                self.state = State::Resetting;
                self.last_reply_at = Instant::now();
                if stopwatch.was_frozen {
                    facts.disturbance = Some(Disturbance::Freeze);
                }
                Ok(Some(Event::Ended(facts)))
            }
            _ => protocol_error(),
        }
    }

    fn send(&mut self, request: Request, fds: &[BorrowedFd<'_>]) -> Result<()> {
        self.channel.send(&request, fds).during("reach a cell")
    }

    /// Waits for the helper's next message. The cell stays unavailable unless the caller finds the
    /// message in order and sets another state.
    fn receive(&mut self) -> Result<(Reply, Vec<OwnedFd>)> {
        self.state = State::Unavailable;
        match self.channel.receive().during("hear from a cell")? {
            (Reply::Failed(error), _) => Err(error),
            message => Ok(message),
        }
    }
}

/// Returns a message with a remedy if /proc or /dev is missing, as in a bare chroot. No cell can
/// start without them.
pub fn missing_mount() -> Option<&'static str> {
    if !Path::new(OWN_BINARY).exists() {
        Some("/proc is not mounted; mount it, as with `mount -t proc proc /proc`")
    } else if !Path::new("/dev/null").exists() {
        Some("/dev/null is missing; mount /dev, as with `mount -t devtmpfs dev /dev`")
    } else {
        None
    }
}

fn inode(path: &Path) -> Option<u64> {
    Some(path.metadata().ok()?.ino())
}

fn protocol_error<T>() -> Result<T> {
    Err(io::Error::other("it answered out of turn")).during("use a cell")
}
