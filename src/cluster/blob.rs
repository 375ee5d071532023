//! Blobs are how files reach a worker. A blob is a tar archive, named by its BLAKE3 hash.
//!
//! - Equal files give equal bytes, whoever packs them and whenever. So a worker that has a blob in
//!   its cache never downloads that blob again.
//! - Unpacking makes only files and folders, and none outside the target folder.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};

use blake3::Hasher;
use serde::{Deserialize, Serialize};
use tar::{EntryType, Header};

use crate::language::read_files;

const FILE_MODE: u32 = 0o644;
const EXECUTABLE_MODE: u32 = 0o755;

/// The hash of a blob's archive. Its hexadecimal form is the blob's name in the NATS object store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BlobId(pub [u8; blake3::OUT_LEN]);

/// A blob on the coordinator, which packs the archive again whenever a worker needs it.
pub struct Blob {
    pub id: BlobId,
    pub entries: Vec<Entry>,
}

/// One file or folder of a blob.
pub struct Entry {
    /// The relative path in the archive.
    pub name: PathBuf,
    pub contents: Contents,
}

/// Where an entry's contents come from.
pub enum Contents {
    /// A file, or those files of a folder that a build would read.
    Path(PathBuf),
    Bytes(Vec<u8>),
}

impl BlobId {
    pub fn of_bytes(archive: &[u8]) -> Self {
        Self(blake3::hash(archive).into())
    }

    /// Hashes the archive in `file`, and leaves the file ready to be read from its start.
    pub fn of_file(mut file: &File) -> io::Result<Self> {
        file.rewind()?;
        let hash = Hasher::new().update_reader(file)?.finalize();
        file.rewind()?;
        Ok(Self(hash.into()))
    }

    /// Hashes the archive of `entries` without keeping it.
    pub fn of_entries(entries: &[Entry]) -> io::Result<Self> {
        Ok(Self(pack(entries, Hasher::new())?.finalize().into()))
    }
}

impl fmt::Display for BlobId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        blake3::Hash::from_bytes(self.0).fmt(f)
    }
}

impl Blob {
    /// Packs the archive into a temporary file. It fails if the files no longer match the id.
    pub fn to_file(&self) -> io::Result<File> {
        let file = tempfile::tempfile()?;
        pack(&self.entries, io::BufWriter::new(&file))?.flush()?;
        if BlobId::of_file(&file)? != self.id {
            return Err(io::Error::other(
                "its files changed while it was being judged; judge it again",
            ));
        }
        Ok(file)
    }
}

impl Entry {
    /// Makes the only entry of a program's blob. The program keeps its own name, which decides its
    /// language, and lies in the folder `0`.
    pub fn of_program(path: &Path) -> Self {
        let name = Path::new("0").join(path.file_name().unwrap_or("program".as_ref()));
        Self { name, contents: Contents::Path(path.to_owned()) }
    }
}

/// Writes the archive of `entries` to `sink`, and returns the sink. An error names the file.
pub fn pack<W: Write>(entries: &[Entry], sink: W) -> io::Result<W> {
    let mut archive = Archive(tar::Builder::new(sink));
    for Entry { name, contents } in entries {
        match contents {
            Contents::Bytes(bytes) => archive.add_bytes(name, bytes)?,
            Contents::Path(path) if path.is_dir() => archive.add_folder(name, path)?,
            Contents::Path(path) => archive.add_file(name, path).map_err(|error| {
                io::Error::other(format!("cannot send {}: {error}", path.display()))
            })?,
        }
    }
    archive.0.into_inner()
}

/// An archive that is being written.
struct Archive<W: Write>(tar::Builder<W>);

impl<W: Write> Archive<W> {
    fn add_bytes(&mut self, name: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut header = header(EntryType::Regular, bytes.len() as u64, FILE_MODE);
        self.0.append_data(&mut header, name, bytes)
    }

    fn add_folder(&mut self, name: &Path, path: &Path) -> io::Result<()> {
        let mut header = header(EntryType::Directory, 0, EXECUTABLE_MODE);
        self.0.append_data(&mut header, name, io::empty())?;
        for file in read_files(path).map_err(io::Error::other)? {
            self.add_bytes(&name.join(file.name), &file.contents)?;
        }
        Ok(())
    }

    fn add_file(&mut self, name: &Path, path: &Path) -> io::Result<()> {
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let is_executable = metadata.permissions().mode() & 0o111 != 0;
        let mode = if is_executable { EXECUTABLE_MODE } else { FILE_MODE };
        let mut header = header(EntryType::Regular, metadata.len(), mode);
        let mut data = File::open(path)?.take(metadata.len());
        self.0.append_data(&mut header, name, &mut data)?;
        if data.limit() > 0 {
            return Err(io::Error::other("it changed while it was read"));
        }
        Ok(())
    }
}

/// Makes a header without an owner or a time, which would make equal files give unequal bytes.
fn header(kind: EntryType, size: u64, mode: u32) -> Header {
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_mode(mode);
    header
}

/// Unpacks an archive into `folder`. The caller has checked the archive against its [`BlobId`].
pub fn unpack(archive: impl Read, folder: &Path) -> io::Result<()> {
    for entry in tar::Archive::new(io::BufReader::new(archive)).entries()? {
        let mut entry = entry?;
        let name = entry.path()?;
        // Since there are no links, a name without `..` or a root cannot lead outside the folder.
        let is_inside = name.components().all(|part| matches!(part, Component::Normal(_)));
        let path = folder.join(name);
        match entry.header().entry_type() {
            EntryType::Directory if is_inside => fs::create_dir_all(path)?,
            EntryType::Regular if is_inside => {
                fs::create_dir_all(path.parent().unwrap_or(folder))?;
                let mode = entry.header().mode()? & EXECUTABLE_MODE;
                let mut file =
                    File::options().write(true).create_new(true).mode(mode).open(path)?;
                io::copy(&mut entry, &mut file)?;
            }
            _ => {
                return Err(io::Error::other(
                    "an archive holds something other than its own files",
                ));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use tempfile::tempdir;

    use super::*;

    fn blob_of(path: &Path) -> Blob {
        let entries = vec![Entry { name: "0/work".into(), contents: Contents::Path(path.into()) }];
        Blob { id: BlobId::of_entries(&entries).unwrap(), entries }
    }

    #[test]
    fn a_folder_arrives_with_any_names_and_without_what_its_links_lead_out_to() {
        let from = tempdir().unwrap();
        let work = from.path().join("work");
        fs::create_dir_all(work.join("src")).unwrap();
        fs::write(work.join(format!("src/{}.c", "로봇".repeat(40))), "long").unwrap();
        fs::write(work.join(OsStr::from_bytes(b"caf\xE9 (2).c")), "odd").unwrap();
        fs::write(from.path().join("1.out"), "answer").unwrap();
        std::os::unix::fs::symlink("../1.out", work.join("stolen.txt")).unwrap();

        let to = tempdir().unwrap();
        unpack(blob_of(&work).to_file().unwrap(), to.path()).unwrap();
        let arrived = read_files(&to.path().join("0/work")).unwrap();
        assert_eq!(arrived.len(), 2);
        assert_eq!(arrived, read_files(&work).unwrap());
    }

    #[test]
    fn the_id_does_not_depend_on_a_files_path_or_time() {
        let folder = tempdir().unwrap();
        let one = folder.path().join("one");
        let other = folder.path().join("other");
        fs::write(&one, "2 3\n").unwrap();
        fs::write(&other, "2 3\n").unwrap();
        File::open(&other).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        assert_eq!(blob_of(&one).id, blob_of(&other).id);
    }

    #[test]
    fn a_change_to_the_archive_or_to_its_file_is_noticed() {
        let folder = tempdir().unwrap();
        let path = folder.path().join("1.in");
        fs::write(&path, "2 3\n").unwrap();
        let blob = blob_of(&path);

        let mut archive = pack(&blob.entries, Vec::new()).unwrap();
        assert_eq!(BlobId::of_bytes(&archive), blob.id);
        archive[512] = b'9';
        assert_ne!(BlobId::of_bytes(&archive), blob.id);

        fs::write(&path, "2 4\n").unwrap();
        assert!(blob.to_file().unwrap_err().to_string().contains("changed"));
    }

    #[test]
    fn a_link_or_a_name_that_leads_outside_is_refused() {
        let outer = tempdir().unwrap();
        let folder = outer.path().join("in");
        fs::create_dir(&folder).unwrap();
        for (name, kind) in [
            (PathBuf::from("link"), EntryType::Symlink),
            (PathBuf::from("../out"), EntryType::Regular),
            (outer.path().join("out"), EntryType::Regular),
        ] {
            let name = name.as_os_str().as_bytes();
            let mut header = header(kind, 0, FILE_MODE);
            header.as_old_mut().name[..name.len()].copy_from_slice(name);
            header.set_cksum();
            let error = unpack(&header.as_bytes()[..], &folder).unwrap_err();
            assert!(error.to_string().contains("other than its own files"), "{error}");
        }
        assert_eq!(walkdir::WalkDir::new(outer.path()).into_iter().count(), 2);
    }
}
