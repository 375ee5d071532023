//! The helper's entry point and main loop. It speaks the helper's side of `sandbox/protocol.rs`.
//!
//! The order of the steps matters, because a step may give up a privilege that an earlier step
//! needs.

use std::convert::Infallible;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::process::ExitCode;

use super::affinity::Affinity;
use super::broker::Broker;
use super::build_mount::BuildMount;
use super::fallback::Fallback;
use super::inherited_state::HardLimits;
use super::monitor::Run;
use super::peak_rss::PeakRss;
use super::redirect::Redirect;
use super::scratch::ScratchSource;
use super::spawn::Spawner;
use super::{inherited_state, monitor, namespaces, rootfs, seccomp, signals};
use crate::sandbox::channel::Channel;
use crate::sandbox::protocol::{CellConfig, Reply, Request, TALK_TO_TRIBUNAL, Wiring};
use crate::sandbox::{During, Isolation, Launch, Result, View};

/// The first argument that makes Tribunal's binary a helper. Its standard input is then the socket.
pub const ARGUMENT: &str = "__cell";

/// Serves Tribunal until it closes the socket or something fails.
pub fn main() -> ExitCode {
    let Ok(socket) = io::stdin().as_fd().try_clone_to_owned() else { return ExitCode::FAILURE };
    let mut channel = Channel::new(socket);
    let Err(error) = serve(&mut channel);
    // The usual error is that Tribunal has closed the socket, and then this reply goes nowhere.
    let _ = channel.send(&Reply::Failed(error), &[]);
    ExitCode::SUCCESS
}

fn serve(channel: &mut Channel) -> Result<Infallible> {
    // First, set up the isolation. This needs no knowledge of what will run.
    let (isolation, _fds) = channel.receive::<Isolation>().during(TALK_TO_TRIBUNAL)?;
    inherited_state::detach_from_tribunal()?;
    signals::install_handlers();
    let namespaces =
        if isolation == Isolation::Namespaces { Some(namespaces::enter()?) } else { None };
    let peak_rss = PeakRss::open();
    if namespaces.is_some() {
        // This process is now PID 1, which needs other flags on its handlers.
        signals::install_handlers();
        rootfs::pivot_to_empty_root()?;
    }
    let mut fallback = if isolation == Isolation::Landlock { Some(Fallback::new()?) } else { None };
    let socket_listener = match isolation {
        Isolation::None => None,
        _ => seccomp::install_cell_filters(isolation)?,
    };
    channel.send(&Reply::Isolated, &[]).during(TALK_TO_TRIBUNAL)?;

    // Second, show the files and set the limits that all runs of this cell share.
    let (CellConfig { setup, layout, builds_folder }, _fds) =
        channel.receive().during(TALK_TO_TRIBUNAL)?;
    let mut build_mount = None;
    let mut scratch_source = if let Some(namespaces) = namespaces {
        if let Some(folder) = builds_folder
            && setup.view != View::Host
        {
            build_mount = Some(BuildMount::new(folder.into()).during("mount the cache")?);
        }
        namespaces.configure(&setup, &layout)?;
        ScratchSource::tmpfs(&setup)
    } else {
        if let Some(fallback) = &mut fallback {
            fallback.allow_reading(layout);
        }
        ScratchSource::in_temporary_folder().during("make a folder in TMPDIR")?
    };
    inherited_state::set_for_programs(&setup)?;
    let hard_limits = HardLimits::current(&setup);
    let stack_limit = inherited_state::stack_limit(setup.memory);
    if stack_limit.cap.is_some() {
        signals::wake_for_children();
    }
    let mut spawner = Spawner::new(peak_rss, stack_limit);
    let affinity = Affinity::current();

    // Third, run programs one after another.
    let mut previous_scratch = None;
    loop {
        let mut scratch = scratch_source.next(previous_scratch).during("make a scratch folder")?;
        channel.send(&Reply::Ready, &[scratch.fd.as_fd()]).during(TALK_TO_TRIBUNAL)?;
        let (launch, wiring, stdio) = receive_launch(channel).during(TALK_TO_TRIBUNAL)?;

        let build = launch.build.as_ref().map(AsRef::as_ref);
        if let Some(build_mount) = &mut build_mount {
            build_mount.show(build).during("mount a build")?;
        }
        let restrictions = match &mut fallback {
            Some(fallback) => {
                Some(fallback.restrictions(&scratch.path, build, setup.max_processes)?)
            }
            None => None,
        };
        scratch_source.begin_run(&mut scratch);
        affinity.pin(launch.core);
        // A signal that came between runs has disturbed none of them.
        signals::take_received();

        let program = spawner.spawn(&launch, &stdio, &scratch.path, restrictions)?;
        let broker = match &mut fallback {
            Some(fallback) => fallback.take_listener()?.map(|listener| Broker::Files {
                listener,
                redirect: Redirect::new(&scratch, &fallback.readable),
            }),
            None => socket_listener.as_ref().map(|listener| Broker::Sockets {
                listener,
                scratch: &scratch.fd,
                waiting: Vec::new(),
            }),
        };
        let run = Run {
            launch: &launch,
            setup: &setup,
            scratch: &scratch,
            affinity: &affinity,
            hard_limits: &hard_limits,
            broker,
        };
        let facts = monitor::run_to_end(program, run, wiring, stdio, channel)?;
        affinity.unpin(None);
        channel.send(&Reply::Done(facts), &[]).during(TALK_TO_TRIBUNAL)?;
        previous_scratch = Some(scratch);
    }
}

/// Waits for the next program and its standard streams. Any other request is about a run that has
/// already ended, and is skipped.
fn receive_launch(channel: &mut Channel) -> io::Result<(Launch, Wiring, [OwnedFd; 3])> {
    loop {
        if let (Request::Start(launch, wiring), fds) = channel.receive()? {
            // The kernel drops the descriptors that this process has no room for.
            let stdio = fds.try_into().map_err(|_| io::Error::other("too many open files"))?;
            return Ok((launch, wiring, stdio));
        }
    }
}
