//! Every format and view, from one fixture.

mod class;
mod files;
pub(super) mod fixture;
mod formats;
mod views;
