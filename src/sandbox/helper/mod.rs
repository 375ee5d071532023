//! The helper process inside a cell.
//!
//! It has one thread and holds almost no memory. It outlives each run, so when Tribunal dies in
//! any way, the closed socket tells it to kill what is left and clean up.

mod fallback;
mod family;
mod filters;
mod identity;
mod inheritance;
mod namespaces;
mod root;
mod scratch;
mod spawn;
mod watch;

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::process::ExitCode;

use rustix::io::Errno;
use rustix::process::Resource;

use super::channel::Channel;
use super::request::{Greeting, Reply, Request};
use super::{During, Isolation, Launch, SandboxError};
use fallback::Fallback;
pub(super) use fallback::{SIGNAL_SCOPE_SINCE, landlock_version};
use scratch::Scratches;
use spawn::Spawner;

/// The first argument that makes the binary a helper. Its standard input is the socket.
pub const ARGUMENT: &str = "__cell";

const TALK: &str = "talk to Tribunal";

pub fn main() -> ExitCode {
    let Ok(socket) = io::stdin().as_fd().try_clone_to_owned() else { return ExitCode::FAILURE };
    let mut channel = Channel::new(socket);
    let Err(error) = serve(&mut channel);
    // The usual error is that Tribunal has hung up, and then nobody hears this.
    let _ = channel.send(&Reply::Failed(error), &[]);
    ExitCode::SUCCESS
}

fn serve(channel: &mut Channel) -> Result<std::convert::Infallible, SandboxError> {
    let (Greeting { isolation, setup, layout }, _) = channel.receive().during(TALK)?;
    inheritance::detach()?;
    let mut fallback = None;
    let scratches = match isolation {
        Isolation::Namespaces => {
            namespaces::enter(&setup.view, &layout)?;
            // Set inside, this counts the cell's processes alone. Two of them are helpers.
            inheritance::lower(Resource::Nproc, u64::from(setup.processes) + 2)?;
            Scratches::mounted(&setup)
        }
        Isolation::Landlock => {
            fallback = Some(Fallback::new(&layout, setup.processes)?);
            Scratches::in_temporary_folder()
        }
        Isolation::None => Scratches::in_temporary_folder(),
    };
    let mut scratches = scratches.during("make a folder in TMPDIR")?;
    inheritance::settle(&setup)?;
    if isolation != Isolation::None {
        filters::install_for_cell()?;
    }

    let mut spawner = Spawner::new();
    loop {
        let mut scratch = scratches.renew().during("make a scratch folder")?;
        let walls = fallback.as_ref().map(|fallback| fallback.walls(scratch.path())).transpose()?;
        channel.send(&Reply::Ready, &[scratch.as_fd()]).during(TALK)?;
        let (launch, stdio) = next_launch(channel).during(TALK)?;
        scratches.occupy(&mut scratch);
        let program = spawner.spawn(&launch, stdio, scratch.path(), walls)?;
        let facts = watch::watch(program, &launch, &setup, &scratch, channel)?;
        channel.send(&Reply::Done(facts), &[]).during(TALK)?;
    }
}

/// The error of the C library call that has just failed.
fn last_errno() -> Errno {
    Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::INVAL)
}

fn next_launch(channel: &mut Channel) -> io::Result<(Launch, [OwnedFd; 3])> {
    loop {
        if let (Request::Start(launch), fds) = channel.receive()? {
            let stdio = fds.try_into().map_err(|_| io::Error::other("too many open files"))?;
            return Ok((launch, stdio));
        }
    }
}
