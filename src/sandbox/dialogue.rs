//! Runs two programs that talk to each other, each in its own cell.
//!
//! Tribunal keeps every end of every pipe open until its owner has been reaped. So neither
//! program meets a broken pipe, and which of them ended by its own choice is never a race.

use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::{Errno, retry_on_intr};

use super::capture::{HEARTBEAT, LONGEST_TURN};
use super::stopwatch::{FREEZE, Stopwatch};
use super::{
    Cell, Disturbance, During, HeadAndTail, Launch, RunFacts, SandboxError, StopReason, pipe,
};

const STEP: &str = "connect two programs";
const CHUNK: usize = 64 << 10;

/// Hears what one side says, with that side's index. It returns whether to go on.
pub type Listener<'a> = &'a mut dyn FnMut(usize, &[u8]) -> bool;

/// A program and the partner that examines it, in that order.
pub struct InteractiveRun<'a> {
    pub cells: [&'a mut Cell; 2],
    pub launches: [&'a Launch; 2],
    /// With a listener, everything passes through Tribunal, which doubles the cost of a message.
    pub listener: Option<Listener<'a>>,
    /// Whether a side that ended like this has failed.
    pub has_failed: [&'a dyn Fn(&RunFacts) -> bool; 2],
}

/// How a dialogue went.
pub struct InteractiveOutcome {
    pub facts: [RunFacts; 2],
    pub stderr: [Vec<u8>; 2],
    /// Whether the partner ended on what it had been told, and not on the end of its input.
    pub partner_ended_first: bool,
    /// Whether the listener had heard enough, so that both were stopped.
    pub abandoned: bool,
}

/// Carries one side's output to the other.
struct Wire {
    /// What the speaker writes to.
    mouth: Option<OwnedFd>,
    /// What the hearer reads from.
    ear: OwnedFd,
    /// Tribunal's ends, where it stands in between.
    tap: Option<Tap>,
}

struct Tap {
    from: OwnedFd,
    to: Option<OwnedFd>,
    pending: Vec<u8>,
}

impl Wire {
    fn new(tapped: bool) -> io::Result<Self> {
        let (ear, mouth) = pipe()?;
        if !tapped {
            return Ok(Self { mouth: Some(mouth), ear, tap: None });
        }
        let (from, own_mouth) = quiet_pipe()?;
        fcntl_setfl(&mouth, OFlags::NONBLOCK)?;
        Ok(Self {
            mouth: Some(own_mouth),
            ear,
            tap: Some(Tap { from, to: Some(mouth), pending: Vec::new() }),
        })
    }

    /// What must become ready before this wire can be served.
    fn interest(&self, hearer_is_gone: bool) -> Option<(BorrowedFd<'_>, PollFlags)> {
        match &self.tap {
            Some(Tap { to: Some(to), pending, .. }) if !pending.is_empty() && !hearer_is_gone => {
                Some((to.as_fd(), PollFlags::OUT))
            }
            Some(tap) => Some((tap.from.as_fd(), PollFlags::IN)),
            None => {
                (hearer_is_gone && self.mouth.is_some()).then(|| (self.ear.as_fd(), PollFlags::IN))
            }
        }
    }

    /// Moves what can be moved without waiting, and returns what was newly heard.
    fn serve<'a>(&mut self, hearer_is_gone: bool, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
        let Some(tap) = &mut self.tap else {
            if hearer_is_gone {
                fcntl_setfl(&self.ear, OFlags::NONBLOCK)?;
                read_some(&self.ear, buffer)?;
            }
            return Ok(&[]);
        };
        if hearer_is_gone {
            tap.pending.clear();
        }
        let heard = if tap.pending.is_empty() { read_some(&tap.from, buffer)? } else { &[] };
        tap.pending.extend_from_slice(heard);
        if let Some(to) = tap.to.as_ref().filter(|_| !tap.pending.is_empty() && !hearer_is_gone) {
            match rustix::io::write(to, &tap.pending) {
                Ok(written) => drop(tap.pending.drain(..written)),
                Err(Errno::AGAIN) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(heard)
    }

    /// Once the speaker is gone and all it said has been passed on: the end whose closing the hearer will see.
    fn last_end(&mut self) -> Option<OwnedFd> {
        match &mut self.tap {
            None => self.mouth.take(),
            Some(tap)
                if tap.pending.is_empty() && rustix::io::ioctl_fionread(&tap.from) == Ok(0) =>
            {
                tap.to.take()
            }
            Some(_) => None,
        }
    }
}

impl InteractiveRun<'_> {
    pub fn run(mut self) -> Result<InteractiveOutcome, SandboxError> {
        let tapped = self.listener.is_some();
        let mut wires = [Wire::new(tapped).during(STEP)?, Wire::new(tapped).during(STEP)?];
        let errors = [quiet_pipe().during(STEP)?, quiet_pipe().during(STEP)?];
        self.cells.iter_mut().try_for_each(|cell| cell.next_scratch().map(drop))?;
        let mut attendance = Stopwatch::new(Instant::now(), LONGEST_TURN);
        for side in [1, 0] {
            let mouth = wires[side].mouth.as_ref().ok_or(Errno::BADF).during(STEP)?;
            let stdio = [wires[1 - side].ear.as_fd(), mouth.as_fd(), errors[side].1.as_fd()];
            self.cells[side].start(self.launches[side], stdio)?;
        }

        let mut buffer = vec![0; CHUNK];
        let mut stderr = [HeadAndTail::default(), HeadAndTail::default()];
        let mut facts = [None::<RunFacts>; 2];
        let (mut partner_heard_end, mut abandoned) = (false, false);
        let mut began_late = [false; 2];
        let mut facts = loop {
            let ready = self.wait(&wires, &errors, &facts).during(STEP)?;
            attendance.lap();
            for side in 0..2 {
                if ready[side]
                    && let Some(ended) = self.cells[side].hear(&mut attendance)?
                {
                    began_late[side] = attendance.lived > ended.wall + FREEZE;
                    facts[side] = Some(ended);
                    if side == 1 && facts[0].is_none() && (self.has_failed[1])(&ended) {
                        self.cells[0].cancel()?;
                    }
                }
                if ready[side] || ready[2 + side] {
                    loop {
                        let said = read_some(&errors[side].0, &mut buffer).during(STEP)?;
                        stderr[side].write_all(said).during(STEP)?;
                        if said.is_empty() || facts[side].is_none() {
                            break;
                        }
                    }
                }
            }
            for side in 0..2 {
                let hearer = 1 - side;
                let heard = wires[side].serve(facts[hearer].is_some(), &mut buffer).during(STEP)?;
                let goes_on = heard.is_empty()
                    || self.listener.as_mut().is_none_or(|listener| listener(side, heard));
                if !goes_on && !abandoned {
                    abandoned = true;
                    self.cells.iter_mut().try_for_each(|cell| cell.cancel())?;
                }
                let (Some(ended), None) = (facts[side], facts[hearer]) else { continue };
                match wires[side].last_end() {
                    // The partner first gets to judge what a failed program did say.
                    Some(end) if side == 0 && (self.has_failed[0])(&ended) => {
                        self.cells[1].close_when_idle(end)?
                    }
                    Some(_) => partner_heard_end |= side == 0,
                    None => {}
                }
            }
            if let [Some(program), Some(partner)] = facts {
                break [program, partner];
            }
        };
        // A cell that is frozen before its program starts cannot know that the other is waiting.
        for side in 0..2 {
            if facts[side].stop == Some(StopReason::Idle) && began_late[1 - side] {
                facts[side].disturbance = Some(Disturbance::Freeze);
            }
        }
        let partner_ended_first = !partner_heard_end && !facts[1].closed_when_idle;
        Ok(InteractiveOutcome {
            facts,
            stderr: stderr.map(HeadAndTail::into_bytes),
            partner_ended_first,
            abandoned,
        })
    }

    /// Waits a while for anything to happen. Tells for each side whether its cell has spoken, then
    /// whether it has error output.
    fn wait(
        &self,
        wires: &[Wire; 2],
        errors: &[(OwnedFd, OwnedFd); 2],
        facts: &[Option<RunFacts>; 2],
    ) -> io::Result<[bool; 4]> {
        let cells = [0, 1]
            .map(|side| facts[side].is_none().then(|| (self.cells[side].as_fd(), PollFlags::IN)));
        let errors = [0, 1].map(|side| Some((errors[side].0.as_fd(), PollFlags::IN)));
        let wires = [0, 1].map(|side| wires[side].interest(facts[1 - side].is_some()));
        let (places, mut fds): (Vec<_>, Vec<_>) =
            (cells.into_iter().chain(errors).chain(wires).enumerate())
                .filter_map(|(place, interest)| {
                    interest.map(|(fd, flags)| (place, PollFd::from_borrowed_fd(fd, flags)))
                })
                .unzip();
        retry_on_intr(|| poll(&mut fds, Some(&HEARTBEAT)))?;
        let is_ready = |wanted| {
            places.iter().zip(&fds).any(|(&place, fd)| place == wanted && !fd.revents().is_empty())
        };
        Ok(std::array::from_fn(is_ready))
    }
}

/// A pipe whose reading end never waits.
fn quiet_pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = pipe()?;
    fcntl_setfl(&reader, OFlags::NONBLOCK)?;
    Ok((reader, writer))
}

fn read_some<'a>(pipe: &OwnedFd, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
    match rustix::io::read(pipe, &mut *buffer) {
        Ok(length) => Ok(&buffer[..length]),
        Err(Errno::AGAIN) => Ok(&[]),
        Err(error) => Err(error.into()),
    }
}
