//! The helper process inside a cell.
//!
//! It has one thread and holds almost no memory. It outlives each run, so when Tribunal dies in
//! any way, the closed socket tells it to kill what is left and clean up.

mod family;
mod inheritance;
mod scratch;
mod spawn;
mod watch;

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::process::ExitCode;

use super::channel::Channel;
use super::request::{Greeting, Reply, Request};
use super::{During, Launch, SandboxError};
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
    let (Greeting { setup, .. }, _) = channel.receive().during(TALK)?;
    inheritance::settle(&setup)?;
    let mut scratches = Scratches::in_temporary_folder().during("make a temporary folder")?;
    let mut spawner = Spawner::new();
    loop {
        let folder = scratches.renew().during("make a scratch folder")?;
        channel.send(&Reply::Ready, &[folder.as_fd()]).during(TALK)?;
        let (launch, stdio) = next_launch(channel).during(TALK)?;
        let scratch = scratches.occupy(folder);
        let program = spawner.spawn(&launch, stdio, scratch.path())?;
        let facts = watch::watch(program, &launch, setup.memory, &scratch, channel)?;
        channel.send(&Reply::Done(facts), &[]).during(TALK)?;
    }
}

fn next_launch(channel: &mut Channel) -> io::Result<(Launch, [OwnedFd; 3])> {
    loop {
        if let (Request::Start(launch), fds) = channel.receive()? {
            let stdio = fds.try_into().map_err(|_| io::Error::other("too many open files"))?;
            return Ok((launch, stdio));
        }
    }
}
