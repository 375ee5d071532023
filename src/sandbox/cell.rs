//! Tribunal's handle on one helper process.

use std::collections::BTreeSet;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::channel::Channel;
use super::host::OWN_BINARY;
use super::layout::Layout;
use super::request::{Furnishing, Reply, Request};
use super::stopwatch::Stopwatch;
use super::{
    CellSetup, Disturbance, During, Isolation, Launch, RunFacts, SandboxError, Scratch, View,
    helper,
};

/// A cell that answered this recently is taken to be sound, which spares tiny cases some system calls.
const JUST_NOW: Duration = Duration::from_millis(2);

/// A place where programs run one after another, each with an empty scratch folder.
#[derive(Debug)]
pub struct Cell {
    channel: Channel,
    process: Child,
    setup: CellSetup,
    /// The cache and the folders that `setup` names, each with the inode that the cell holds.
    held: Vec<(PathBuf, Option<u64>)>,
    state: State,
    scratch: Option<Scratch>,
    heard_at: Instant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    /// The helper's next message brings a fresh scratch folder.
    Resetting,
    Ready,
    Running,
    Broken,
}

/// A cell whose walls are going up, and that shows no files yet.
#[derive(Debug)]
pub(super) struct BareCell {
    channel: Channel,
    process: Child,
    isolation: Isolation,
    is_walled: bool,
}

impl BareCell {
    pub fn spawn(isolation: Isolation) -> Result<Self, SandboxError> {
        let (mut channel, theirs) = Channel::pair().during("make a socket for a cell")?;
        channel.send(&isolation, &[]).during("set up a cell")?;
        let process = Command::new(OWN_BINARY)
            .arg0("tribunal")
            .arg(helper::ARGUMENT)
            .env_clear()
            .env("TMPDIR", std::env::temp_dir())
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| missing_mount().map_or(error, std::io::Error::other))
            .during(format_args!("start a cell from {OWN_BINARY}"))?;
        Ok(Self { channel, process, isolation, is_walled: false })
    }

    /// Waits for the walls, and tells whether the host allowed them.
    pub fn walled(mut self) -> Result<Self, SandboxError> {
        if !self.is_walled
            && let Err(error) = receive(&mut self.channel)
        {
            let _ = self.dismiss().wait();
            return Err(error);
        }
        Ok(Self { is_walled: true, ..self })
    }

    pub fn furnish(
        self,
        setup: &CellSetup,
        hidden: &BTreeSet<PathBuf>,
        store: Option<&PathBuf>,
    ) -> Result<Cell, SandboxError> {
        let layout = match self.isolation {
            Isolation::None => Layout::default(),
            _ => Layout::of(&setup.view, hidden),
        };
        let mounts = match &setup.view {
            View::System(mounts) => &mounts[..],
            View::Host => &[],
        };
        let paths = mounts.iter().map(|mount| &mount.host).chain(store);
        let held = paths.map(|path| (path.clone(), inode(path))).collect();
        let Self { mut channel, process, .. } = self.walled()?;
        channel
            .send(&Furnishing { setup: setup.clone(), layout, store: store.map(Into::into) }, &[])
            .during("set up a cell")?;
        Ok(Cell {
            channel,
            process,
            setup: setup.clone(),
            held,
            state: State::Resetting,
            scratch: None,
            heard_at: Instant::now(),
        })
    }

    pub fn dismiss(self) -> Child {
        self.process
    }
}

/// What no cell can start without and a bare chroot lacks, with the remedy.
pub(super) fn missing_mount() -> Option<&'static str> {
    let needs = [
        (OWN_BINARY, "/proc is not mounted; mount it, as with `mount -t proc proc /proc`"),
        ("/dev/null", "/dev/null is missing; mount /dev, as with `mount -t devtmpfs dev /dev`"),
    ];
    needs.into_iter().find(|(path, _)| !Path::new(path).exists()).map(|(_, lack)| lack)
}

fn inode(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|metadata| metadata.ino())
}

fn receive(channel: &mut Channel) -> Result<(Reply, Vec<OwnedFd>), SandboxError> {
    match channel.receive().during("hear from a cell")? {
        (Reply::Failed(error), _) => Err(error),
        message => Ok(message),
    }
}

impl Cell {
    pub(super) fn setup(&self) -> &CellSetup {
        &self.setup
    }

    pub(super) fn is_reusable(&self) -> bool {
        matches!(self.state, State::Resetting | State::Ready)
    }

    /// Whether its helper has been killed, as by the kernel when memory runs out, or it shows a
    /// folder that has been replaced, as when somebody deletes the cache.
    pub(super) fn is_spoilt(&self) -> bool {
        let is_outdated = || self.held.iter().any(|(path, held)| inode(path) != *held);
        self.heard_at.elapsed() > JUST_NOW && (self.channel.is_closed() || is_outdated())
    }

    /// Closes the socket, upon which the helper ends what it runs and exits.
    pub(super) fn dismiss(self) -> Child {
        self.process
    }

    /// The scratch folder of the next run, to put files in.
    pub fn next_scratch(&mut self) -> Result<&Scratch, SandboxError> {
        if self.state == State::Resetting {
            let (Reply::Ready, mut fds) = self.receive()? else { return Err(out_of_turn()) };
            self.scratch = fds.pop().map(Scratch);
            self.state = State::Ready;
        }
        self.scratch.as_ref().filter(|_| self.state == State::Ready).ok_or_else(out_of_turn)
    }

    /// The scratch folder as the last run left it. It lasts until the next run starts.
    pub fn last_scratch(&self) -> Result<&Scratch, SandboxError> {
        self.scratch.as_ref().filter(|_| self.state == State::Resetting).ok_or_else(out_of_turn)
    }

    /// Starts a program on the given standard input, output and error.
    pub fn start(
        &mut self,
        launch: &Launch,
        stdio: [BorrowedFd<'_>; 3],
    ) -> Result<(), SandboxError> {
        self.next_scratch()?;
        self.state = State::Running;
        self.channel.send(&Request::Start(launch.clone()), &stdio).during("reach a cell")
    }

    /// Asks for the current run to end now.
    pub fn cancel(&mut self) -> Result<(), SandboxError> {
        self.channel.send(&Request::Cancel, &[]).during("reach a cell")
    }

    /// Closes `fd` as soon as the current run is waiting and doing nothing else.
    pub fn close_when_idle(&mut self, fd: OwnedFd) -> Result<(), SandboxError> {
        self.channel.send(&Request::CloseWhenIdle, &[fd.as_fd()]).during("reach a cell")
    }

    /// Takes the next message about the current run: its facts, if all its processes are gone.
    /// `attendance` times the loop that serves the run's pipes.
    pub(super) fn hear(
        &mut self,
        attendance: &mut Stopwatch,
    ) -> Result<Option<RunFacts>, SandboxError> {
        let (reply, _) = self.receive()?;
        attendance.lap();
        match reply {
            Reply::Overdue => {
                self.state = State::Running;
                let excuse = Request::Excuse(attendance.missed);
                self.channel.send(&excuse, &[]).during("reach a cell").map(|()| None)
            }
            Reply::Done(facts) => {
                (self.state, self.heard_at) = (State::Resetting, Instant::now());
                let freeze = attendance.was_frozen.then_some(Disturbance::Freeze);
                Ok(Some(RunFacts { disturbance: facts.disturbance.max(freeze), ..facts }))
            }
            _ => Err(out_of_turn()),
        }
    }

    fn receive(&mut self) -> Result<(Reply, Vec<OwnedFd>), SandboxError> {
        self.state = State::Broken;
        receive(&mut self.channel)
    }
}

/// Readable once there is something to hear.
impl AsFd for Cell {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.channel.as_fd()
    }
}

fn out_of_turn() -> SandboxError {
    SandboxError { step: "use a cell".to_owned(), cause: "it answered out of turn".to_owned() }
}
