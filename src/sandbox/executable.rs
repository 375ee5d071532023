//! Determines from a program's file whether it can be executed, whether it can be loaded at all,
//! and whether it has a sanitizer.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::Path;
use std::ptr;

use memchr::memmem;
use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous, munmap};

use crate::units::ByteSize;

/// An executable's dynamic symbols lie at its start, within this many bytes.
const SYMBOLS_END: u64 = 256 << 10;
/// The symbols by which the sanitizers that reserve fixed addresses are started.
const SANITIZER_SYMBOLS: [&str; 4] = ["__asan_init", "__lsan_init", "__msan_init", "__tsan_init"];
/// A larger piece would add to the helper's memory, at which each program's peak starts.
const PIECE_SIZE: usize = 32 << 10;

/// Whether `path` is a file with permission to be executed.
pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// Whether `path` is an executable that was built with a sanitizer, other than that for undefined
/// behaviour.
pub(super) fn has_sanitizer(path: &Path) -> bool {
    if !is_executable(path) {
        return false;
    }
    let Ok(file) = File::open(path) else { return false };
    let mut start = file.take(SYMBOLS_END);
    let mut piece = Vec::with_capacity(PIECE_SIZE);
    loop {
        // The end of the last piece is kept, since a symbol may lie across two.
        piece.drain(..piece.len().saturating_sub(SANITIZER_SYMBOLS[0].len()));
        let room = (PIECE_SIZE - piece.len()) as u64;
        if !matches!(start.by_ref().take(room).read_to_end(&mut piece), Ok(1..)) {
            return false;
        }
        if SANITIZER_SYMBOLS.iter().any(|symbol| memmem::find(&piece, symbol.as_bytes()).is_some())
        {
            return true;
        }
    }
}

/// Whether an executable declares more static data than `limit`, and more than the kernel will
/// grant. Such a program dies of SIGSEGV before its first instruction, having used no memory.
pub fn is_too_large_to_load(path: &Path, limit: ByteSize) -> bool {
    let size = largest_segment(path).unwrap_or(0);
    if size <= limit.0 {
        return false;
    }

    // Whether the kernel grants that much is found out by asking for it.
    let Ok(size) = usize::try_from(size) else { return true };
    let access = ProtFlags::READ | ProtFlags::WRITE;
    // SAFETY: the mapping is new, at an address of the kernel's choice, and is never touched.
    unsafe {
        mmap_anonymous(ptr::null_mut(), size, access, MapFlags::PRIVATE)
            .and_then(|address| munmap(address, size))
            .is_err()
    }
}

/// Returns the size in memory of the largest loadable segment of a little-endian 64-bit ELF file.
fn largest_segment(path: &Path) -> Option<u64> {
    let file = File::open(path).ok()?;
    let read_field = |offset: u64, width: usize| {
        let mut bytes = [0; 8];
        file.read_exact_at(&mut bytes[..width], offset).ok()?;
        Some(u64::from_le_bytes(bytes))
    };
    // The file must start with the magic number, and the codes for 64 bits and little-endian.
    if read_field(0, 6)? != u64::from_le_bytes(*b"\x7fELF\x02\x01\0\0") {
        return None;
    }

    // These are `e_phoff`, `e_phentsize` and `e_phnum`, which describe the table of segments.
    let table = read_field(32, 8)?;
    let entry_size = read_field(54, 2)?;
    let count = read_field(56, 2)?;
    // Each entry has its `p_type` at offset 0 and its `p_memsz` at offset 40.
    (0..count)
        .filter_map(|index| table.checked_add(index * entry_size))
        .filter(|&entry| read_field(entry, 4) == Some(libc::PT_LOAD.into()))
        .filter_map(|entry| read_field(entry.checked_add(40)?, 8))
        .max()
}
