//! Brings a job's problem and submission onto the worker's disk.
//!
//! A blob (see `cluster/blob.rs`) is checked against its id before it is unpacked, and it stays in
//! the cache for later jobs. The public functions block, so they run on the job's own thread.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tokio::io::AsyncReadExt;
use tokio::runtime::Handle;
use tokio::time::{sleep, timeout};

use super::lease::HeldJob;
use super::state::{PROBLEM_REUSE_TIME, RecentProblem};
use crate::cache::Key;
use crate::cluster::blob::{BlobId, unpack};
use crate::cluster::manifest::{MANIFEST_FILE, ProblemCopy, ProblemManifest};
use crate::cluster::protocol::{
    BLOB_BUCKET, CHUNK_SIZE, HEARTBEAT, PackedSubmission, Reply, WorkerMessage, decode,
};
use crate::locking::lock;
use crate::model::Submission;

/// A download that brings nothing for this long is given up.
const STALL_TIMEOUT: Duration = Duration::from_secs(10);
/// How often a blob is downloaded again after the coordinator has said that it is in the store.
const MAX_RETRIES: usize = 4;

/// The reason why a worker has no usable files for a job. In the messages, "it" is the job.
#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error("the job is no longer this worker's")]
    LeaseLost,
    #[error("its files keep arriving damaged or not at all; check the NATS server's store")]
    Damaged,
    #[error("its files cannot be downloaded: {0}; check the NATS account's limits and permissions")]
    Refused(io::Error),
    #[error(
        "cannot store its files: {0}; free some space, or set TRIBUNAL_CACHE to another folder"
    )]
    Disk(#[from] io::Error),
    #[error(
        "its problem has a setting that this worker does not know; install the same version of Tribunal on the coordinator and the worker"
    )]
    UnknownSetting,
}

/// Returns the problem whose manifest is in the blob `manifest_id`.
pub fn fetch_problem(held: &HeldJob, manifest_id: BlobId) -> Result<Arc<ProblemCopy>, FetchError> {
    let worker = held.worker();
    let started = Instant::now();
    if let Some(recent) = lock(&worker.recent_problems).get(&manifest_id)
        && recent.fetched_at.elapsed() < PROBLEM_REUSE_TIME
    {
        return Ok(recent.copy.clone());
    }

    let manifest_folder = fetch_blob(held, manifest_id)?;
    let manifest: ProblemManifest =
        decode(&fs::read(manifest_folder.join(MANIFEST_FILE))?).ok_or(FetchError::Damaged)?;
    let mut blob_folders = Vec::new();
    for &blob in &manifest.blobs {
        blob_folders.push(fetch_blob(held, blob)?);
    }
    let copy =
        manifest.into_problem(&blob_folders, &manifest_folder, &worker.engine.builder.sandbox);
    let copy = Arc::new(copy.ok_or(FetchError::UnknownSetting)?);
    lock(&worker.recent_problems)
        .insert(manifest_id, RecentProblem { copy: copy.clone(), fetched_at: started });
    Ok(copy)
}

/// Returns the submission. If it came in the job's message, this also returns the folder that holds
/// it, which the caller puts back into the worker's `source_folders` after judging.
pub fn fetch_submission(
    held: &HeldJob,
    submission: PackedSubmission,
) -> Result<(Submission, Option<TempDir>), FetchError> {
    Ok(match submission {
        PackedSubmission::Builtin(name) => (Submission::Builtin(name), None),
        PackedSubmission::Files { blob, name, inline_archive: Some(archive) }
            if BlobId::of_bytes(&archive) == blob =>
        {
            let worker = held.worker();
            let folder = worker.source_folders.take(&worker.engine.builder.cache)?;
            unpack(archive.as_slice(), folder.path())?;
            (Submission::Path(folder.path().join(name)), Some(folder))
        }
        PackedSubmission::Files { blob, name, .. } => {
            (Submission::Path(fetch_blob(held, blob)?.join(name)), None)
        }
    })
}

/// Returns the cache's folder with the files of a blob, which it downloads if it must.
fn fetch_blob(held: &HeldJob, blob: BlobId) -> Result<PathBuf, FetchError> {
    let key = Key::of("blob").part(blob.0).finish();
    held.worker().engine.builder.cache.releasable_entry(key, |folder| {
        let archive = Handle::current().block_on(download(held, blob, folder))?;
        Ok(unpack(archive, folder)?)
    })
}

/// Downloads a blob's archive to a nameless file in `folder`. Whenever the store's copy is absent or
/// damaged, it asks the coordinator for a new upload.
async fn download(held: &HeldJob, blob: BlobId, folder: &Path) -> Result<File, FetchError> {
    let mut retries = 0;
    loop {
        let mut file = tempfile::tempfile_in(folder)?;
        let read = read_from_store(held, blob, &mut file).await?;
        if BlobId::of_file(&file)? == blob {
            return Ok(file);
        }
        let request = WorkerMessage::NeedBlob { blob, bad_upload: read.upload_id };
        match held.request_until_answered(&request).await {
            Reply::Proceed if retries == MAX_RETRIES => {
                return Err(read.refusal.map_or(FetchError::Damaged, FetchError::Refused));
            }
            Reply::Proceed => retries += 1,
            Reply::NotNow => sleep(*HEARTBEAT).await,
            Reply::Abandon => return Err(FetchError::LeaseLost),
        }
    }
}

/// What one attempt to read a blob from the store has found.
#[derive(Default)]
struct StoreRead {
    /// The store's id for its upload of the blob, if it has one.
    upload_id: Option<String>,
    /// The error with which the server broke off the download, if it did.
    refusal: Option<io::Error>,
}

/// Writes as much of a blob to `file` as the store gives. It fails only if writing does.
async fn read_from_store(held: &HeldJob, blob: BlobId, file: &mut File) -> io::Result<StoreRead> {
    let jetstream = &held.worker().connection.jetstream;
    let mut read = StoreRead::default();
    if let Ok(store) = jetstream.get_object_store(BLOB_BUCKET).await
        && let Ok(mut object) = store.get(blob.to_string()).await
    {
        let mut buffer = vec![0; CHUNK_SIZE];
        read.refusal = loop {
            match timeout(STALL_TIMEOUT, object.read(&mut buffer)).await {
                Ok(Ok(count @ 1..)) => file.write_all(&buffer[..count])?,
                // With `InvalidData`, the library reports a wrong checksum, which is no refusal.
                Ok(Err(error)) if error.kind() != io::ErrorKind::InvalidData => break Some(error),
                _ => break None,
            }
        };
        read.upload_id = Some(object.info.nuid);
    }
    Ok(read)
}
