//! Sends messages, with file descriptors attached, over the socket between Tribunal and a cell's
//! helper process.
//!
//! The socket keeps the boundaries of messages, so each send is one whole message. `protocol.rs`
//! says what the messages are.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use rustix::net::{
    AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, SocketFlags, SocketType, recvmsg, sendmsg, socketpair,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// This is enough for any command and environment that fit the socket's default buffer.
const MAX_MESSAGE: usize = 200 << 10;
/// A message carries at most three descriptors, which are a program's standard streams.
const CONTROL_SPACE: usize = rustix::cmsg_space!(ScmRights(3));

/// One end of the socket.
#[derive(Debug)]
pub struct Channel {
    /// This becomes readable when a message has come or the other end has closed.
    pub socket: OwnedFd,
    buffer: Vec<u8>,
}

impl Channel {
    pub fn new(socket: OwnedFd) -> Self {
        Self { socket, buffer: vec![0; MAX_MESSAGE] }
    }

    /// Returns a new channel, and the socket for its other end.
    pub fn pair() -> io::Result<(Self, OwnedFd)> {
        let (ours, theirs) =
            socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
        Ok((Self::new(ours), theirs))
    }

    pub fn send(&mut self, message: &impl Serialize, fds: &[BorrowedFd<'_>]) -> io::Result<()> {
        let bytes = postcard::to_slice(message, &mut self.buffer)
            .map_err(|_| io::Error::other("the command and its environment are too long"))?;
        let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !fds.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(fds));
        }
        let parts = [IoSlice::new(bytes)];
        retry_on_intr(|| sendmsg(&self.socket, &parts, &mut control, SendFlags::NOSIGNAL))?;
        Ok(())
    }

    /// Whether the other end is gone, even if it left messages.
    pub fn is_closed(&self) -> bool {
        // With no events asked for, only a hang-up or an error makes the socket ready.
        let mut fds = [PollFd::new(&self.socket, PollFlags::empty())];
        poll(&mut fds, Some(&Timespec::default())) == Ok(1)
    }

    /// Waits for the next message, and returns it with its descriptors. A closed socket is an error.
    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let mut parts = [IoSliceMut::new(&mut self.buffer)];
        let flags = RecvFlags::CMSG_CLOEXEC;
        let length =
            retry_on_intr(|| recvmsg(&self.socket, &mut parts, &mut control, flags))?.bytes;
        if length == 0 {
            return Err(io::Error::other("its process ended"));
        }

        let mut fds = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(received) = message {
                fds.extend(received);
            }
        }
        let message = postcard::from_bytes(&self.buffer[..length]).map_err(io::Error::other)?;
        Ok((message, fds))
    }
}
