//! Brings a job's parcels into the cache, where they stay for later jobs. It blocks.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Cursor, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::io::AsyncReadExt;
use tokio::runtime::Handle;

use super::shop::{Held, RECENT};
use super::tray::Tray;
use crate::cache::Key;
use crate::cluster::brief::{self, Arrived, Brief};
use crate::cluster::parcel::{Digest, is_genuine, unpack};
use crate::cluster::protocol::{BUCKET, PART, PULSE, Program, Reply, Word, decode};
use crate::locking::lock;
use crate::model::Submission;

/// A download that brings nothing for this long has lost its end.
const STALL: Duration = Duration::from_secs(10);
const MOST_SPOILT: usize = 4;

#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error("the job is no longer this worker's")]
    Dropped,
    #[error("its files keep arriving damaged or not at all; check the NATS server's store")]
    Damaged,
    #[error("its files cannot be downloaded: {0}; check the NATS account's limits and permissions")]
    Refused(io::Error),
    #[error(
        "cannot store its files: {0}; free some space, or set TRIBUNAL_CACHE to another folder"
    )]
    Disk(#[from] io::Error),
}

pub fn problem(held: &Held, digest: Digest) -> Result<Arc<Arrived>, FetchError> {
    let (recent, now) = (&held.shop.recent, Instant::now());
    if let Some((known, _)) = lock(recent).get(&digest).filter(|(_, seen)| now - *seen < RECENT) {
        return Ok(Arc::clone(known));
    }
    let folder = parcel(held, digest)?;
    let brief: Brief =
        decode(&fs::read(folder.join(brief::FILE_NAME))?).ok_or(FetchError::Damaged)?;
    let folders = brief.parcels.iter().map(|&digest| parcel(held, digest));
    let folders: Vec<_> = folders.collect::<Result<_, _>>()?;
    let arrived = Arc::new(
        brief
            .arrive(&folders, &folder, &held.shop.engine.builder.sandbox)
            .ok_or(FetchError::Damaged)?,
    );
    lock(recent).insert(digest, (Arc::clone(&arrived), now));
    Ok(arrived)
}

/// The submission, with the tray that holds it if it came in the ticket.
pub fn submission<'a>(
    held: &'a Held,
    program: &Program,
) -> Result<(Submission, Option<Tray<'a>>), FetchError> {
    let (digest, name, enclosed) = match program {
        Program::Builtin(name) => return Ok((Submission::Builtin(name.clone()), None)),
        Program::Files { parcel, name, enclosed } => (*parcel, OsStr::from_bytes(name), enclosed),
    };
    match enclosed.as_deref() {
        Some(bytes) if is_genuine(digest, &mut Cursor::new(bytes))? => {
            let tray = Tray::take(&held.shop)?;
            unpack(bytes, tray.path())?;
            Ok((Submission::Path(tray.path().join(name)), Some(tray)))
        }
        _ => Ok((Submission::Path(parcel(held, digest)?.join(name)), None)),
    }
}

fn parcel(held: &Held, digest: Digest) -> Result<PathBuf, FetchError> {
    let key = Key::of("parcel").part(digest.0).finish();
    held.shop.engine.builder.cache.releasable_entry(key, |folder| {
        Ok(unpack(Handle::current().block_on(download(held, digest, folder))?, folder)?)
    })
}

/// Takes the store's copy, and asks the coordinator where that is absent or damaged.
async fn download(held: &Held, digest: Digest, folder: &Path) -> Result<File, FetchError> {
    let mut spoilt_count = 0;
    loop {
        let mut file = tempfile::tempfile_in(folder)?;
        let (copy, refusal) = copy(held, digest, &mut file).await?.unzip();
        if copy.is_some() && is_genuine(digest, &mut file)? {
            return Ok(file);
        }
        match held.insist(&Word::Want { parcel: digest, spoilt: copy }).await {
            Reply::Go if spoilt_count == MOST_SPOILT => {
                return Err(refusal.flatten().map_or(FetchError::Damaged, FetchError::Refused));
            }
            Reply::Go => spoilt_count += 1,
            Reply::Pass => tokio::time::sleep(PULSE).await,
            Reply::Drop => return Err(FetchError::Dropped),
        }
    }
}

/// Writes as much as the store gives, and returns the id of its copy if it has one, with the
/// reason if it would not give all.
async fn copy(
    held: &Held,
    digest: Digest,
    file: &mut File,
) -> io::Result<Option<(String, Option<io::Error>)>> {
    let jetstream = &held.shop.link.jetstream;
    let Ok(bucket) = jetstream.get_object_store(BUCKET).await else { return Ok(None) };
    let Ok(mut object) = bucket.get(digest.to_string()).await else { return Ok(None) };
    let mut buffer = vec![0; PART];
    let refusal = loop {
        match tokio::time::timeout(STALL, object.read(&mut buffer)).await {
            Ok(Ok(count @ 1..)) => file.write_all(&buffer[..count])?,
            // That kind is the library's word for a wrong digest.
            Ok(Err(error)) if error.kind() != io::ErrorKind::InvalidData => break Some(error),
            _ => break None,
        }
    };
    Ok(Some((object.info.nuid, refusal)))
}
