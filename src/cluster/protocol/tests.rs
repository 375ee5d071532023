use serde_reflection::{Tracer, TracerConfig};

use super::*;
use crate::cluster::manifest::ProblemManifest;
use crate::judge::Author;
use crate::model::{AdviceKind, Rerun};
use crate::record::Status;
use crate::runner::EvidenceMode;

/// The hash of the layout of every message, for each protocol. A released line never changes.
const LAYOUTS: [(u32, &str); 2] = [(1, "15b48ed3c10c182d"), (2, "56bbd0c997cfb0be")];

#[test]
fn a_change_to_any_message_needs_a_new_protocol() {
    let mut tracer = Tracer::new(TracerConfig::default());
    macro_rules! trace {
        ($($kind:ty),*) => { $(tracer.trace_simple_type::<$kind>().unwrap();)* };
    }
    // The tracer finds all variants of an enum only if it is given that enum by itself.
    trace!(Verdict, Isolation, Status, Rerun, EvidenceMode, Author, Capability, PackedSubmission);
    trace!(Heartbeat, WorkerStatus, QueuedJob, JobLease, WorkerMessage, WorkerResult, Reply);
    trace!(AdviceKind, ProblemManifest);
    // An `OsString` has a variant for Windows, which cannot be traced here.
    tracer.check_incomplete_enum("OsString");

    let layout = blake3::hash(format!("{:?}", tracer.registry().unwrap()).as_bytes()).to_hex();
    assert_eq!(LAYOUTS.last(), Some(&(PROTOCOL, &layout[..16])));
}

#[test]
fn a_sender_of_any_protocol_is_known_by_name() {
    let message = br#"{"protocol":900,"version":"9.0.0","id":7,"name":"lab-9","more":true}
whatever"#;
    let (greeting, body) = Greeting::decode_with::<u8>(message).unwrap();
    assert_eq!((greeting.id, greeting.protocol), (7, 900));
    assert_eq!([greeting.name, greeting.version], ["lab-9", "9.0.0"]);
    assert_eq!(body, None);
}

#[test]
fn the_greeting_is_written_as_in_every_other_version() {
    let greeting = Greeting { protocol: 1, version: "0.1.0".into(), id: 7, name: "lab".into() };
    let expected = b"{\"protocol\":1,\"version\":\"0.1.0\",\"id\":7,\"name\":\"lab\"}\n";
    assert_eq!(greeting.encode_with(&()), expected);
}

#[test]
fn a_name_and_a_body_may_hold_line_breaks() {
    let sent = Greeting::new("line\nbreak".to_owned()).unwrap();
    let (received, body) = Greeting::decode_with(&sent.encode_with(&b'\n')).unwrap();
    assert_eq!((received.id, received.name), (sent.id, sent.name));
    assert_eq!(body, Some(b'\n'));
}
