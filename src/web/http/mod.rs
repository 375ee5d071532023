//! The judge's HTTP side: pages, the JSON API, and the guards in front of them.
//!
//! `routes` is the one table of addresses, each with its audience and its handler. A request goes
//! through these steps:
//!
//! 1. `listener` accepts its connection.
//! 2. `blocking` moves the rest off the async threads, so that every later step may block.
//! 3. `admission` checks where it comes from (`guard`) and who makes it, and reads its body.
//! 4. `repeats` answers it if it has been sent before.
//! 5. A handler in `pages`, `api`, `assets` or `monitoring` calls the service.
//!
//! Handlers decide nothing about who may see what. They leave that to `Viewer`, in
//! `service/access.rs`.

mod address_quota;
mod admission;
mod api;
mod assets;
mod blocking;
mod body;
mod companion;
mod context;
pub mod desk;
mod error;
mod extract;
mod guard;
mod listener;
mod monitoring;
mod notice;
mod pages;
mod recent;
mod repeats;
mod response;
mod router;
pub mod routes;

pub use companion::spawn_companion;
use context::RequestContext;
use error::{HttpError, HttpResult};
use extract::{Form, Json, Path, Query, Upload};
pub use guard::PublicUrl;
pub use router::spawn_site;
