//! The judge behind `tribunal serve`: pages, a JSON API and a queue in front of the engine.
//!
//! - `service` holds the problems, the queue, judging, accounts, contests and the database. It
//!   knows nothing of HTTP.
//! - `http` turns requests into calls of the service, and its answers into pages and JSON.
//! - `desk` is the teacher's desk behind `tribunal review`, which shares only the guards with the judge.
//! - `statement` renders a problem's statement as safe HTML.
//! - `server` runs the service and its listeners until the process is told to stop.
//!
//! Nothing here prints. The server's log is written through `tracing`.

pub mod desk;
mod http;
mod joiners;
mod links;
mod server;
mod service;
mod statement;

pub use http::PublicUrl;
pub use http::desk::serve_desk;
pub use http::routes::{Route, all_routes};
pub use server::serve;
pub use service::accounts::reset_password;
pub use service::duplicates::possible_duplicates;
pub use service::problems::ProblemSources;
pub use service::store::{DATABASE_FILE, Filter, Invitation, Role, Store};
pub use service::{Code, Service, open_service};
