//! Divides a problem's files among blobs (see `cluster/blob.rs`), and writes the manifest that says
//! where each one is.
//!
//! No archive is kept. A blob is only hashed here, and is packed again if a worker asks for it.

use std::collections::HashMap;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{self, Path};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use crate::cache::Key;
use crate::cluster::blob::{Blob, BlobId, Contents, Entry};
use crate::cluster::manifest::{FileLocation, MANIFEST_FILE, ProblemManifest};
use crate::cluster::protocol::{Capability, CapabilitySet, encode};
use crate::language::{BuildError, BuildRequest, Builder, Language, Requirement};
use crate::locking::lock;
use crate::model::{BuildSpec, JudgeSpec, Problem, SplitSpec, Submission};

/// Data files share a blob up to this size. So a thousand small cases are not a thousand downloads,
/// and yet little is sent again after an edit.
const SHARED_BLOB_SIZE: u64 = 4 << 20;
/// A file that has changed this recently could change again and keep the same timestamp.
const TIMESTAMP_RESOLUTION: Duration = Duration::from_secs(2);
const MAX_CACHED_IDS: usize = 50_000;

/// What all jobs on one problem share.
pub struct PackedProblem {
    /// The blobs of the problem's files, and that of its manifest.
    pub blobs: Vec<Blob>,
    pub manifest: BlobId,
    /// What a worker needs in order to run the problem's checker and grader.
    pub required: CapabilitySet,
}

impl PackedProblem {
    pub fn new(
        builder: &Builder,
        problem: &Problem,
        blob_ids: &BlobIdCache,
    ) -> Result<Arc<Self>, BuildError> {
        let blobs = make_blobs(problem, blob_ids)
            .map_err(|error| BuildError::Internal(error.to_string()))?;
        let manifest = blobs[blobs.len() - 1].id;
        Ok(Arc::new(Self { blobs, manifest, required: required_by_tools(builder, &problem.spec) }))
    }
}

/// Returns the capability with which a worker meets the requirement of a build, if it needs any.
pub fn capability_for(requirement: Requirement) -> Option<Capability> {
    match requirement {
        Requirement::Nothing => None,
        Requirement::Toolchain(language) => Some(Capability::Language(language.id.clone())),
        Requirement::Processor => Some(Capability::this_processor()),
    }
}

fn required_by_tools(builder: &Builder, spec: &JudgeSpec) -> CapabilitySet {
    let checker_tools = spec.check.checker.iter().flat_map(|checker| checker.tools());
    let build_spec = BuildSpec::default();
    let is_available = |_: &Language| true;
    let mut required = CapabilitySet::new();
    for tool in checker_tools.chain(&spec.scoring.grader) {
        let program = Submission::Path(tool.path.clone());
        let mut request = BuildRequest::new(&program, "", &build_spec);
        request.language = tool.language.as_deref();
        // A tool that cannot be read requires nothing, and any worker will report the fault.
        if let Ok(requirement) = builder.requirement(request, &is_available) {
            required.extend(capability_for(requirement));
        }
    }
    required
}

/// Returns all blobs of a problem. The last one holds the manifest.
fn make_blobs(problem: &Problem, blob_ids: &BlobIdCache) -> io::Result<Vec<Blob>> {
    let display_path = problem.info.path.display().to_string();
    let split = SplitSpec::of(&problem.spec)?;

    let mut layout = BlobLayout::default();
    let mut files = Vec::new();
    for file in split.files {
        files.push(if file.is_program {
            layout.add_program(&file.path)
        } else {
            layout.add_data(&file.path)
        });
    }
    let mut blobs = Vec::new();
    for entries in layout.blobs {
        blobs.push(Blob { id: blob_ids.id_of(&entries)?, entries });
    }

    let manifest = ProblemManifest {
        id: problem.info.id.clone(),
        display_path,
        absolute_path: path::absolute(&problem.info.path).unwrap_or_default().into(),
        settings: split.settings,
        files,
        blobs: blobs.iter().map(|blob| blob.id).collect(),
    };
    let contents = Contents::Bytes(encode(&manifest));
    let entries = vec![Entry { name: MANIFEST_FILE.into(), contents }];
    blobs.push(Blob { id: BlobId::of_entries(&entries)?, entries });
    Ok(blobs)
}

/// Decides which blob each file goes into. A program has a blob of its own, and data files share.
#[derive(Default)]
struct BlobLayout {
    /// The entries of each blob.
    blobs: Vec<Vec<Entry>>,
    /// The index of the blob that data files are being added to.
    shared_blob: Option<usize>,
    /// The size of the files in that blob so far.
    shared_size: u64,
    /// The locations of the data files by device and inode, so that linked files are sent once.
    by_inode: HashMap<(u64, u64), FileLocation>,
}

impl BlobLayout {
    fn add_program(&mut self, path: &Path) -> FileLocation {
        let blob = self.new_blob();
        self.add_entry(blob, Entry::of_program(path), path)
    }

    fn add_data(&mut self, path: &Path) -> FileLocation {
        let metadata = match path.metadata() {
            Ok(metadata) => metadata,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let display_path = path.display().to_string();
                return FileLocation { blob: None, name: "".into(), display_path };
            }
            // Hashing the file will fail, with an error that names it.
            Err(_) => return self.add_program(path),
        };
        let inode = (metadata.dev(), metadata.ino());
        if let Some(location) = self.by_inode.get(&inode) {
            return location.clone();
        }

        let blob = match self.shared_blob {
            Some(blob) if self.shared_size + metadata.len() <= SHARED_BLOB_SIZE => blob,
            _ => {
                self.shared_size = 0;
                self.new_blob()
            }
        };
        self.shared_blob = Some(blob);
        self.shared_size += metadata.len();
        // A data file is named by its position, so that renaming a case does not change the blob.
        let name = self.blobs[blob].len().to_string().into();
        let entry = Entry { name, contents: Contents::Path(path.to_owned()) };
        let location = self.add_entry(blob, entry, path);
        self.by_inode.insert(inode, location.clone());
        location
    }

    fn new_blob(&mut self) -> usize {
        self.blobs.push(Vec::new());
        self.blobs.len() - 1
    }

    fn add_entry(&mut self, blob: usize, entry: Entry, path: &Path) -> FileLocation {
        let name = entry.name.clone().into();
        self.blobs[blob].push(entry);
        FileLocation { blob: Some(blob), name, display_path: path.display().to_string() }
    }
}

/// Remembers the ids of blobs whose files are unchanged, so that `tribunal serve` does not read a
/// whole problem for each submission.
#[derive(Default)]
pub struct BlobIdCache(Mutex<HashMap<Key, BlobId>>);

impl BlobIdCache {
    fn id_of(&self, entries: &[Entry]) -> io::Result<BlobId> {
        let Some(key) = metadata_key(entries) else { return BlobId::of_entries(entries) };
        if let Some(&id) = lock(&self.0).get(&key) {
            return Ok(id);
        }
        let id = BlobId::of_entries(entries)?;
        let mut ids = lock(&self.0);
        if ids.len() >= MAX_CACHED_IDS {
            ids.clear();
        }
        ids.insert(key, id);
        Ok(id)
    }
}

/// Returns a key that changes whenever one of the files does. It includes each file's ctime, which
/// no program can set. There is no key if an entry is a folder, or a file that has only just
/// changed.
fn metadata_key(entries: &[Entry]) -> Option<Key> {
    let mut key = Key::of("blob metadata");
    for entry in entries {
        let Contents::Path(path) = &entry.contents else { return None };
        let file = path.metadata().ok()?;
        let ctime = Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec() as u32);
        let age = (SystemTime::UNIX_EPOCH + ctime).elapsed().ok()?;
        if !file.is_file() || age < TIMESTAMP_RESOLUTION {
            return None;
        }
        key.part(format!("{:?}", (&entry.name, file.dev(), file.ino(), file.len(), ctime)));
    }
    Some(key.finish())
}

#[cfg(test)]
mod tests;
