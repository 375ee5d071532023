//! Determines from a program's file whether it can be executed, and whether it can be loaded at
//! all.

use std::fs::File;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::Path;
use std::ptr;

use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous, munmap};

use crate::units::ByteSize;

/// Whether `path` is a file with permission to be executed.
pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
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
