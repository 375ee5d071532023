//! Prints the log of the server, the coordinator and the workers on standard error.
//!
//! Those modules never print. They emit `tracing` events, which look here like any other notice or
//! warning of the command line. The events of libraries are left out.
//!
//! The subscriber is written here because `tracing-subscriber` would add four crates to the build, and
//! memory to every command.

use std::fmt::Debug;

use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

use super::console;

struct Console;

/// Sends this process's events to the console from now on.
pub fn start() {
    tracing::subscriber::set_global_default(Console).expect("the log is started once");
}

impl Subscriber for Console {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_event()
            && *metadata.level() <= Level::INFO
            && metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn event(&self, event: &Event<'_>) {
        let mut message = String::new();
        event.record(&mut |_: &Field, value: &dyn Debug| message += &format!("{value:?}"));
        console::clear_progress_line();
        if *event.metadata().level() == Level::INFO {
            console::note(&message);
        } else {
            console::warn(&message);
        }
    }

    // The trait requires the methods below, although no span is ever enabled.

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}
