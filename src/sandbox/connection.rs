//! The pipes that carry one program's standard output to another program's standard input.
//!
//! An interactive run has one [`Connection`] in each direction. Tribunal keeps its own copy of every
//! end open, and discards what is sent to a receiver that has ended. So the sender never meets a
//! broken pipe, and the receiver sees the end of its input only when Tribunal decides so.

use std::io;
use std::os::fd::OwnedFd;

use rustix::event::{PollFd, PollFlags};
use rustix::io::{Errno, ioctl_fionread};

use super::stdio::{output_pipe, pipe, read_available, set_nonblocking};

/// One pipe from the sender to the receiver, or two pipes with Tribunal relaying between them.
pub struct Connection {
    /// The receiver's standard input.
    pub reader: OwnedFd,
    /// The other end of that pipe. Closing it ends the receiver's input.
    writer: Option<OwnedFd>,
    relay: Option<Relay>,
    pub has_receiver_ended: bool,
}

/// The extra pipe that lets Tribunal see what is sent.
struct Relay {
    reader: OwnedFd,
    sender_stdout: OwnedFd,
    /// What has been read from the sender and not yet written to the receiver.
    pending: Vec<u8>,
}

impl Connection {
    pub fn new(is_relayed: bool) -> io::Result<Self> {
        let (reader, writer) = pipe()?;
        let mut relay = None;
        if is_relayed {
            let (relay_reader, sender_stdout) = output_pipe()?;
            relay = Some(Relay { reader: relay_reader, sender_stdout, pending: Vec::new() });
            set_nonblocking(&writer)?;
        }
        Ok(Self { reader, writer: Some(writer), relay, has_receiver_ended: false })
    }

    /// Returns the sender's standard output. Call this only before the sender has started.
    pub fn sender_stdout(&self) -> &OwnedFd {
        match &self.relay {
            Some(relay) => &relay.sender_stdout,
            None => self.writer.as_ref().expect("the pipe is open until the sender has ended"),
        }
    }

    /// Returns the event that [`Self::transfer`] is waiting for, if it has anything to do.
    pub fn poll_fd(&self) -> Option<PollFd<'_>> {
        let Some(relay) = &self.relay else {
            let must_discard = self.writer.is_some() && self.has_receiver_ended;
            return must_discard.then(|| PollFd::new(&self.reader, PollFlags::IN));
        };
        if let Some(writer) = &self.writer
            && !relay.pending.is_empty()
            && !self.has_receiver_ended
        {
            return Some(PollFd::new(writer, PollFlags::OUT));
        }
        Some(PollFd::new(&relay.reader, PollFlags::IN))
    }

    /// Relays or discards what it can without blocking. Afterwards, `buffer` holds the bytes that
    /// the relay has newly read from the sender.
    pub fn transfer(&mut self, buffer: &mut Vec<u8>) -> io::Result<()> {
        let Some(relay) = &mut self.relay else {
            if self.has_receiver_ended {
                set_nonblocking(&self.reader)?;
                read_available(&self.reader, buffer)?;
            }
            buffer.clear();
            return Ok(());
        };

        buffer.clear();
        if self.has_receiver_ended {
            relay.pending.clear();
        }
        if relay.pending.is_empty() {
            read_available(&relay.reader, buffer)?;
            relay.pending.extend_from_slice(buffer);
        }
        if let Some(writer) = &self.writer
            && !relay.pending.is_empty()
            && !self.has_receiver_ended
        {
            let written = match rustix::io::write(writer, &relay.pending) {
                Err(Errno::AGAIN) => 0,
                result => result?,
            };
            relay.pending.drain(..written);
        }
        Ok(())
    }

    /// Takes the descriptor whose closing ends the receiver's input. Call this once the sender can
    /// send no more. It returns `None` while bytes remain to be relayed, and after it has been taken.
    pub fn take_writer(&mut self) -> Option<OwnedFd> {
        if let Some(relay) = &self.relay
            && (!relay.pending.is_empty() || ioctl_fionread(&relay.reader) != Ok(0))
        {
            return None;
        }
        self.writer.take()
    }
}
