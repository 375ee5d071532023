//! Makes and reads the descriptors that become a program's standard streams.
//!
//! Programs reopen their streams by paths such as `/dev/stdin`. So each stream is a pipe or an
//! in-memory file that any user may open, and none leads back to a file of the user's.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::os::fd::OwnedFd;

use rustix::buffer::spare_capacity;
use rustix::fs::{self, MemfdFlags, Mode, OFlags, SealFlags};
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, pipe_with};

/// The default capacity of a pipe, and so the size of a buffer for reading one.
pub const PIPE_CAPACITY: usize = 64 << 10;
/// The smallest capacity that the kernel gives a pipe. One that holds this much may be full.
pub const MIN_PIPE_CAPACITY: usize = 4 << 10;

/// Returns an in-memory copy of `contents` that can be read, mapped and sought, but never changed.
pub fn sealed_file(contents: impl Read) -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let mut file = File::from(fs::memfd_create("input", flags)?);
    // With a `dyn Write`, the copy uses plain reads and writes, whatever the source is.
    io::copy(&mut BufReader::with_capacity(16 << 10, contents), &mut file as &mut dyn Write)?;
    file.rewind()?;

    // Unlike WRITE, FUTURE_WRITE lets every kernel map the file shared and read-only.
    let seals = SealFlags::FUTURE_WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
    fs::fcntl_add_seals(&file, seals)?;
    Ok(file)
}

/// Returns the reading and the writing end of a pipe that any user can reopen.
pub fn pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = pipe_with(PipeFlags::CLOEXEC)?;
    fs::fchmod(&reader, Mode::from_raw_mode(0o666))?;
    Ok((reader, writer))
}

/// Returns a [`pipe`] for a program to write to. Tribunal's reading end never blocks.
pub fn output_pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = pipe()?;
    set_nonblocking(&reader)?;
    Ok((reader, writer))
}

pub fn set_nonblocking(fd: &OwnedFd) -> io::Result<()> {
    Ok(fs::fcntl_setfl(fd, OFlags::NONBLOCK)?)
}

/// Replaces the contents of `buffer` with what a non-blocking pipe holds now, which may be nothing.
/// It reads no more than the buffer's capacity.
pub fn read_available(pipe: &OwnedFd, buffer: &mut Vec<u8>) -> io::Result<()> {
    buffer.clear();
    match rustix::io::read(pipe, spare_capacity(buffer)) {
        Ok(_) | Err(Errno::AGAIN) => Ok(()),
        Err(error) => Err(error.into()),
    }
}
