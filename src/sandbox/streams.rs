//! The descriptors that become a program's standard streams.
//!
//! Programs reopen these through `/dev/stdin` and its like, so each is a pipe or a file that
//! anyone may open, and none leads back to a file of the user's.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::os::fd::OwnedFd;

use rustix::fs::{MemfdFlags, Mode, SealFlags, fchmod, fcntl_add_seals, memfd_create};
use rustix::pipe::{PipeFlags, pipe_with};

/// A copy of `contents` that can be read, mapped and sought, but never changed.
pub fn sealed_file(contents: impl Read) -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let mut file = File::from(memfd_create("input", flags)?);
    let mut contents = BufReader::with_capacity(16 << 10, contents);
    loop {
        let chunk = contents.fill_buf()?;
        if chunk.is_empty() {
            break;
        }
        file.write_all(chunk)?;
        let length = chunk.len();
        contents.consume(length);
    }
    file.rewind()?;
    // Unlike WRITE, FUTURE_WRITE lets every kernel map the file shared and read-only.
    let seals = SealFlags::FUTURE_WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
    fcntl_add_seals(&file, seals)?;
    Ok(file)
}

/// The reading and writing ends of a pipe that a program under another user id can reopen.
pub fn pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = pipe_with(PipeFlags::CLOEXEC)?;
    fchmod(&reader, Mode::from_raw_mode(0o666))?;
    Ok((reader, writer))
}
