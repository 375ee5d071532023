//! Turns a tar or 7z archive into a temporary zip, so that one set of checks serves every kind.
//!
//! These formats cannot be listed without unpacking them, so the limits are applied while they are
//! read. Names are copied as they are, and `listing` finds the unsafe ones.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek};

use flate2::read::MultiGzDecoder;
use sevenz_rust2::{ArchiveReader, Password};
use tar::EntryType;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::error::ArchiveError::{self, Damaged, Unsupported};
use crate::text::decode;
use crate::units::ByteSize;

const GZIP_MAGIC: &[u8] = b"\x1F\x8B";
const SEVEN_ZIP_MAGIC: &[u8] = b"7z\xBC\xAF\x27\x1C";
const TAR_MAGIC: &[u8] = b"ustar";
const TAR_MAGIC_OFFSET: usize = 257;
/// A tar needs about this much for an entry's headers and padding.
const TAR_BYTES_PER_ENTRY: u64 = 2048;
/// This is enough for the dictionary of 7-Zip's highest level.
const MAX_DECODER_MEMORY: ByteSize = ByteSize::mib(512);

/// The limits on what one archive may hold.
#[derive(Clone, Copy)]
pub struct ArchiveLimits {
    /// The greatest number of entries.
    pub max_entries: usize,
    /// The greatest size of all files together, once they are unpacked.
    pub max_size: ByteSize,
}

impl Default for ArchiveLimits {
    fn default() -> Self {
        Self { max_entries: 100_000, max_size: ByteSize::mib(4096) }
    }
}

/// Returns a zip with the contents of `file`. A file that is neither a tar nor a 7z is returned as it
/// is.
pub fn as_zip(mut file: File, limits: ArchiveLimits) -> Result<File, ArchiveError> {
    let mut start = Vec::new();
    file.by_ref().take(512).read_to_end(&mut start)?;
    file.rewind()?;
    let is_tar = start.get(TAR_MAGIC_OFFSET..).is_some_and(|rest| rest.starts_with(TAR_MAGIC));

    if start.starts_with(SEVEN_ZIP_MAGIC) {
        Repacker::new(limits)?.copy_seven_zip(file)
    } else if start.starts_with(GZIP_MAGIC) {
        Repacker::new(limits)?.copy_tar(MultiGzDecoder::new(file))
    } else if is_tar && !start.starts_with(b"PK\x03\x04") {
        Repacker::new(limits)?.copy_tar(BufReader::new(file))
    } else {
        Ok(file)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum EntryKind {
    File,
    Folder,
    /// A link, or anything else that has no contents of its own.
    Link,
}

struct Repacker {
    zip: ZipWriter<BufWriter<File>>,
    limits: ArchiveLimits,
    entries: usize,
    bytes: u64,
}

impl Repacker {
    fn new(limits: ArchiveLimits) -> io::Result<Self> {
        let zip = ZipWriter::new(BufWriter::new(tempfile::tempfile()?));
        Ok(Self { zip, limits, entries: 0, bytes: 0 })
    }

    fn copy_tar(mut self, source: impl Read) -> Result<File, ArchiveError> {
        // A header may itself be of any length, so the whole stream is bounded too.
        let headers = self.limits.max_entries as u64 * TAR_BYTES_PER_ENTRY;
        let mut tar = tar::Archive::new(source.take(self.limits.max_size.0 + headers));
        for entry in tar.entries().map_err(damaged)? {
            let mut entry = entry.map_err(damaged)?;
            let kind = match entry.header().entry_type() {
                EntryType::XGlobalHeader => continue,
                EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                    EntryKind::File
                }
                EntryType::Directory => EntryKind::Folder,
                _ => EntryKind::Link,
            };
            let name = decode(&entry.path_bytes()).into_owned();
            self.add(&name, kind, entry.size(), &mut entry)?;
        }
        // A gzip stream has its checksum at its very end.
        io::copy(&mut tar.into_inner(), &mut io::sink()).map_err(damaged)?;
        self.finish()
    }

    fn copy_seven_zip(mut self, file: File) -> Result<File, ArchiveError> {
        let max_kib = MAX_DECODER_MEMORY.as_kib() as usize;
        let mut reader = ArchiveReader::new_with_memory_limit(file, Password::empty(), max_kib)
            .map_err(seven_zip_error)?;
        reader.set_thread_count(1);
        let mut failure = None;
        let result = reader.for_each_entries(|entry, contents| {
            // The upper half of the attributes holds a Unix mode, if the packer had one.
            let is_link = entry.windows_attributes >> 28 == 0xA;
            let kind = match (entry.is_directory, is_link) {
                (true, _) => EntryKind::Folder,
                (_, true) => EntryKind::Link,
                _ => EntryKind::File,
            };
            failure = self.add(&entry.name, kind, entry.size, contents).err();
            if failure.is_some() { Err(io::Error::other("stopped").into()) } else { Ok(true) }
        });
        if let Some(error) = failure {
            return Err(error);
        }
        result.map_err(seven_zip_error)?;
        self.finish()
    }

    fn add(
        &mut self,
        name: &str,
        kind: EntryKind,
        size: u64,
        contents: &mut dyn Read,
    ) -> Result<(), ArchiveError> {
        let ArchiveLimits { max_entries, max_size } = self.limits;
        self.entries += 1;
        self.bytes = self.bytes.saturating_add(size);
        if self.entries > max_entries {
            return Err(Unsupported(format!("it holds more than {max_entries} entries")));
        }
        if self.bytes > max_size.0 {
            return Err(Unsupported(format!("it unpacks to more than {max_size}")));
        }

        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .large_file(size >= u32::MAX.into());
        let mut contents = contents.take(size);
        match kind {
            EntryKind::Folder => self.zip.add_directory(name, options)?,
            EntryKind::Link => self.zip.add_symlink(name, "", options)?,
            EntryKind::File => {
                self.zip.start_file(name, options)?;
                if io::copy(&mut contents, &mut self.zip).map_err(damaged)? < size {
                    return Err(Damaged(format!("entry `{name}` is cut short")));
                }
            }
        }
        // The next entry of a solid 7z starts where this one ends.
        io::copy(&mut contents, &mut io::sink()).map_err(damaged)?;
        Ok(())
    }

    fn finish(self) -> Result<File, ArchiveError> {
        Ok(self.zip.finish()?.into_inner().map_err(io::Error::from)?)
    }
}

/// Blames the archive for an error, unless the error is the system's.
fn damaged(error: io::Error) -> ArchiveError {
    if error.raw_os_error().is_some() { error.into() } else { Damaged(error.to_string()) }
}

fn seven_zip_error(error: sevenz_rust2::Error) -> ArchiveError {
    use sevenz_rust2::Error::{MaxMemLimited, PasswordRequired, UnsupportedCompressionMethod};
    match error {
        PasswordRequired | UnsupportedCompressionMethod(_) => {
            Unsupported("it needs a password, or is packed by a rare method".to_owned())
        }
        MaxMemLimited { .. } => Unsupported("it takes too much memory to unpack".to_owned()),
        _ => Damaged(error.to_string()),
    }
}
