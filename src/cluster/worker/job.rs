//! One job on a worker: it is claimed, judged and delivered.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_nats::jetstream::{AckKind, Message};
use tokio::sync::OwnedSemaphorePermit;

use super::course::Course;
use super::fetching::{self, FetchError};
use super::shop::{Held, Shop};
use crate::cluster::brief::Arrived;
use crate::cluster::protocol::{
    Id, Order, Outcome, PART, PULSE, Reply, Ticket, Word, decode, encode,
};
use crate::judge::{Job, await_signal};
use crate::language::BuildError;
use crate::locking::lock;
use crate::model::{Event, JobResult, Verdict};

/// Cases are told of in batches, so a short job sends no such message.
const PROGRESS: Duration = Duration::from_millis(150);
const PANICKED: &str = "Tribunal itself failed; the worker's log has the details";

type Ended = Mutex<Vec<(usize, Verdict)>>;

pub async fn take(
    shop: Arc<Shop>,
    course: Arc<Course>,
    coordinator: Id,
    message: Message,
    slot: OwnedSemaphorePermit,
) {
    let Some(Ticket { job, is_suspect, order }) = decode::<Ticket<Order>>(&message.payload) else {
        return drop(message.ack_with(AckKind::Term).await);
    };
    let floor = if is_suspect {
        (Some(shop.floor.write().await), None)
    } else {
        (None, Some(shop.floor.read().await))
    };
    let held = Arc::new(Held::new(&shop, coordinator, job));
    let claim = Word::Claim(shop.greeting.name.clone());
    let reply = if shop.is_leaving() { None } else { held.ask(&claim).await };
    let receipt = match reply {
        Some(Reply::Go | Reply::Drop) => AckKind::Ack,
        Some(Reply::Pass) | None => AckKind::Nak(Some(PULSE / 4)),
    };
    // If this is lost, the ticket comes again and its claim is refused.
    let _ = message.ack_with(receipt).await;
    if reply != Some(Reply::Go) {
        return;
    }

    let (note, title) = (shop.options.voice.note, format!("{} · {}", order.problem, order.shown));
    note(&format!("judging {title}"));
    let outcome = match supervise(&held, course, order).await {
        Ok(row) => {
            let verdict =
                row.verdict().map_or("no verdict".to_owned(), |verdict| verdict.to_string());
            note(&format!("judged {title}: {verdict}"));
            Ok((&row).into())
        }
        Err(None) => return note(&format!("left {title}, which is no longer this worker's")),
        Err(Some(cause)) => {
            (shop.options.voice.warn)(&format!("cannot judge {title}: {cause}"));
            Err(cause)
        }
    };
    drop((floor, slot));
    deliver(&held, &outcome).await;
}

/// Judges on a thread, and passes its progress on. An error without a cause is nobody's fault.
async fn supervise(
    held: &Arc<Held>,
    course: Arc<Course>,
    order: Order,
) -> Result<JobResult, Option<String>> {
    let ended = Arc::new(Ended::default());
    let mut judging = tokio::task::spawn_blocking({
        let (held, ended) = (Arc::clone(held), Arc::clone(&ended));
        move || judge(&held, &course, &order, &ended)
    });
    loop {
        match tokio::time::timeout(PROGRESS, &mut judging).await {
            Ok(Ok(Ok(row))) => return Ok(row),
            Ok(Ok(Err(FetchError::Dropped))) => return Err(None),
            Ok(Ok(Err(error))) => return Err(Some(error.to_string())),
            Ok(Err(_)) => {
                return Err(Some(PANICKED.to_owned()));
            }
            Err(_) => {
                let cases = std::mem::take(&mut *lock(&ended));
                if !cases.is_empty() {
                    held.tell(&Word::Cases(cases)).await;
                }
            }
        }
    }
}

fn judge(
    held: &Held,
    course: &Course,
    order: &Order,
    ended: &Ended,
) -> Result<JobResult, FetchError> {
    let Arrived { problem, names } = &*fetching::problem(held, order.brief)?;
    let (submission, _tray) = fetching::submission(held, &order.program)?;
    let mut job = Job::new(problem, submission);
    job.name = order.shown.clone();
    job.options = order.options.clone();
    // The coordinator has checked that these hold, so they come without fingerprints.
    job.known.cases = order.known.clone();
    let observer = |event: Event<'_>| {
        if let Event::CaseJudged { case, .. } = event {
            let number = problem.spec.cases.iter().position(|known| known.name == case.name);
            lock(ended).extend(number.map(|number| (number, case.verdict)));
        }
    };

    let (shop, engine) = (&held.shop, course.engine());
    let judge = || {
        catch_unwind(AssertUnwindSafe(|| (shop.options.judge)(&engine, &job, &observer)))
            .unwrap_or_else(|_| {
                job.unbuilt(
                    &BuildError::Internal(PANICKED.to_owned()),
                    engine.builder.sandbox.isolation(),
                )
            })
    };
    let was_leaving = shop.is_leaving();
    let mut row = judge();
    // The signal that tells a worker to leave may have ended its programs too.
    if !was_leaving && row.verdict() != Some(Verdict::Accepted) {
        await_signal(&row);
        if shop.is_leaving() {
            row = judge();
        }
    }
    if row.verdict() == Some(Verdict::JudgeError)
        && engine.builder.cache.folder_on_full_disk().is_some()
    {
        return Err(io::Error::from(io::ErrorKind::StorageFull).into());
    }
    rename(&mut row, names, &shop.engine.builder.cache.root().display().to_string());
    Ok(row)
}

/// Has messages speak of the coordinator's files, and not of their copies under `cache`.
fn rename(row: &mut JobResult, names: &[(String, String)], cache: &str) {
    use crate::model::Outcome::*;
    let messages = match &mut row.outcome {
        Judged(judgement) => {
            let of_cases = judgement.cases.iter_mut().map(|case| &mut case.message);
            of_cases.chain([&mut judgement.message]).collect()
        }
        Missing(message) | Unreadable(message) | Ambiguous(message) => vec![message],
    };
    for message in messages.into_iter().filter(|message| message.contains(cache)) {
        for (here, there) in names {
            *message = message.replace(here, there);
        }
    }
}

/// If this fails, the coordinator sees that the job is no longer held, and sends it again.
async fn deliver(held: &Held, outcome: &Outcome) {
    let whole = encode(outcome);
    for (number, bytes) in whole.chunks(PART).enumerate() {
        let offset = number * PART;
        let part = Word::Part {
            offset,
            bytes: bytes.to_vec(),
            is_last: offset + bytes.len() == whole.len(),
        };
        if held.insist(&part).await != Reply::Go {
            break;
        }
    }
}
