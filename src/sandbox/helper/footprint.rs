//! Shrinks the helper. The kernel starts each program's record of peak memory at the helper's own.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::Write;

use rustix::mm::{Advice, madvise};

/// The means of resetting this process's peak, taken while /proc can still be written to.
pub struct Footprint(Option<File>);

impl Footprint {
    pub fn new() -> Self {
        Self(File::options().write(true).open("/proc/self/clear_refs").ok())
    }

    /// Lets go of the code that setting up has touched. A failure only makes tiny programs look
    /// a few MiB larger.
    pub fn shed(&self) {
        const RESET_PEAK: &[u8] = b"5";
        let Some(mut control) = self.0.as_ref() else { return };
        // SAFETY: the callback has the signature that the function expects, and ignores the data.
        unsafe { libc::dl_iterate_phdr(Some(release_constant_pages), std::ptr::null_mut()) };
        let _ = control.write_all(RESET_PEAK);
    }
}

unsafe extern "C" fn release_constant_pages(
    object: *mut libc::dl_phdr_info,
    _: usize,
    _: *mut c_void,
) -> c_int {
    let page = rustix::param::page_size();
    // SAFETY: the C library describes a loaded object. Whole pages of a segment that is never
    // writable equal the file's, and come back from it when next touched.
    unsafe {
        let segments = std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into());
        for segment in
            segments.iter().filter(|s| s.p_type == libc::PT_LOAD && s.p_flags & libc::PF_W == 0)
        {
            let address = ((*object).dlpi_addr + segment.p_vaddr) as usize;
            let (start, end) = (
                address.next_multiple_of(page),
                (address + segment.p_filesz as usize) / page * page,
            );
            let _ = madvise(start as *mut c_void, end.saturating_sub(start), Advice::LinuxDontNeed);
        }
    }
    // The first object is the binary itself. The libraries are small, and needed again at once.
    1
}
