use serde_reflection::{Tracer, TracerConfig};

use super::*;
use crate::cluster::brief::Brief;
use crate::judge::Author;
use crate::model::Rerun;
use crate::record::Status;
use crate::runner::EvidenceMode;

/// The hash of the layout of every message, for each protocol. A released line never changes.
const LAYOUTS: [(u32, &str); 2] = [(1, "15b48ed3c10c182d"), (2, "20a9d66cdca9cae5")];

#[test]
fn a_change_to_any_message_needs_a_new_protocol() {
    let mut tracer = Tracer::new(TracerConfig::default());
    macro_rules! trace {
        ($($kind:ty),*) => { $(tracer.trace_simple_type::<$kind>().unwrap();)* };
    }
    trace!(Verdict, Isolation, Status, Rerun, EvidenceMode, Author, Need, Program, Word, Reply);
    trace!(Call, Presence, Ticket<Order>, Grip, Outcome, Brief);
    let layout = blake3::hash(format!("{:?}", tracer.registry().unwrap()).as_bytes()).to_hex();
    assert_eq!(LAYOUTS.last(), Some(&(PROTOCOL, &layout[..16])));
}

#[test]
fn a_sender_of_any_protocol_is_known_by_name() {
    let message = br#"{"protocol":900,"version":"9.0.0","id":7,"name":"lab-9","more":true}
whatever"#;
    let (greeting, body) = Greeting::read::<u8>(message).unwrap();
    assert_eq!((greeting.id, body), (Id(7), None));
    let refusal = greeting.refusal("worker");
    assert!(refusal.contains("worker lab-9: it is Tribunal 9.0.0 with protocol 900"), "{refusal}");

    let ours = Greeting::new("line\nbreak".to_owned()).unwrap();
    assert_eq!(Greeting::read(&ours.before(&b'\n')), Some((ours, Some(b'\n'))));
}
