//! Judging on other machines, through a NATS server with JetStream.
//!
//! A [`Coordinator`] is the process that has jobs. It puts them into work queues, from which
//! [workers](worker) pull them. Files travel as *blobs*, which are archives named by their hash.
//! Start reading at `protocol`, which lists the messages in the order in which a job meets them.
//!
//! - NATS can lose writes that it has acknowledged. So the coordinator keeps every job until it has
//!   the result, and sends the job or its blobs again if they are lost.
//! - A worker claims a job from its coordinator before it starts. A result counts only from the
//!   worker whose claim was granted last.
//! - No message or error shows a secret, and programs cannot read the files that hold one.
//! - Nothing here prints. The log goes through `tracing`.

mod address;
mod blob;
mod connection;
mod coordinator;
mod error;
mod manifest;
mod protocol;
mod settings;
mod warnings;
pub mod worker;

pub use coordinator::Coordinator;
pub use protocol::default_name;
pub use settings::ConnectionSettings;
