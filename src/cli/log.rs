//! Prints the log of the server, the coordinator and the workers on standard error.
//!
//! Those modules never print. They emit `tracing` events, which look here like any other notice or
//! warning of the command line. The events of libraries are left out.

use std::fmt::Debug;

use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::prelude::*;

use super::console;

struct ConsoleLayer;

/// Sends this process's events to the console from now on.
pub fn start() {
    let own_events = Targets::new().with_target(env!("CARGO_CRATE_NAME"), Level::INFO);
    tracing_subscriber::registry().with(own_events).with(ConsoleLayer).init();
}

impl<S: Subscriber> Layer<S> for ConsoleLayer {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut message = String::new();
        event.record(&mut |_: &Field, value: &dyn Debug| message += &format!("{value:?}"));
        console::clear_progress_line();
        if *event.metadata().level() == Level::INFO {
            console::note(&message);
        } else {
            console::warn(&message);
        }
    }
}
