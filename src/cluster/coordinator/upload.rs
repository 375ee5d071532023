//! Puts a blob (see `cluster/blob.rs`) into the NATS object store when a worker asks for it. A blob
//! that every worker has in its cache is therefore never sent.

use std::fmt::Display;
use std::sync::Arc;

use async_nats::{Error, Subject};

use super::state::Shared;
use crate::cluster::blob::BlobId;
use crate::cluster::protocol::{JobLease, Reply, encode};

/// One worker's request for a blob of the job that it holds.
pub struct Upload {
    pub shared: Arc<Shared>,
    pub lease: JobLease,
    pub blob: BlobId,
    /// The store's id for an earlier upload of the blob, which the worker could not use.
    pub bad_upload: Option<String>,
}

impl Upload {
    /// Uploads the blob unless the store has a good copy, and replies to the worker.
    pub async fn run(self, reply_to: Subject) {
        let Shared { connection, upload_locks, .. } = &*self.shared;
        let lock_index = usize::from(self.blob.0[0]) % upload_locks.len();
        let _lock = upload_locks[lock_index].lock().await;
        let connect_count = connection.connect_count();
        let reply = match self.ensure_stored().await {
            Ok(reply) => reply,
            Err(error) => {
                // A lost connection does not count against the job.
                if connection.is_up() && connection.connect_count() == connect_count {
                    self.shared.state().jobs.upload_failed(self.lease.job, error.to_string());
                }
                Reply::NotNow
            }
        };
        connection.try_publish(reply_to, encode(&reply)).await;
    }

    async fn ensure_stored(&self) -> Result<Reply, Error> {
        let job = self.shared.state().jobs.leased(self.lease).map(|job| job.packed.clone());
        let Some(job) = job else { return Ok(Reply::Abandon) };

        let connection = &self.shared.connection;
        let store = connection.blob_store().await.map_err(|error| self.store_error(error))?;
        let id = self.blob;
        let name = id.to_string();
        if let Ok(stored) = store.info(&name).await
            && !stored.deleted
            && Some(stored.nuid) != self.bad_upload
        {
            return Ok(Reply::Proceed);
        }

        let pack = move || -> Result<_, Error> {
            let blob = job.blob(id).ok_or("a worker asked for files that are not part of it")?;
            Ok(blob.to_file()?)
        };
        let mut archive = tokio::fs::File::from_std(tokio::task::spawn_blocking(pack).await??);
        if let Err(error) = store.put(name.as_str(), &mut archive).await {
            // If the store is full, the chunks that did fit would keep it full, and the server
            // would then refuse every coordinator's jobs. The library gives the server's reason
            // only as text.
            if error.to_string().contains("resource") {
                connection.clear_blob_store().await;
            }
            return Err(self.store_error(error).into());
        }
        self.shared.state().jobs.upload_succeeded(self.lease.job);
        Ok(Reply::Proceed)
    }

    fn store_error(&self, error: impl Display) -> String {
        let url = &self.shared.connection.url;
        format!("{url} does not take its files: {error}; check the room for JetStream's store")
    }
}
