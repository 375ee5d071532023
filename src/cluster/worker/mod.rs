//! The side that has toolchains: it takes jobs from any coordinator, and judges them with the one
//! engine. It keeps nothing but its cache.

mod course;
mod fetching;
mod job;
mod patrons;
mod pulling;
mod shop;
mod tray;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::StreamExt;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Semaphore;
use tokio::time::MissedTickBehavior;

use super::link::Link;
use super::protocol::{CALLS, Greeting, Need, PULSE};
use super::{Access, LinkError, Voice};
use crate::judge::{Engine, Job, Observer};
use crate::locking::lock;
use crate::model::JobResult;
use course::Course;
use patrons::Patrons;
use shop::Shop;

/// How often a worker that is leaving looks whether its jobs are over.
const LEAVING_POLL: Duration = Duration::from_millis(20);

pub struct Options {
    pub name: String,
    /// The only languages to take. Empty takes all that are installed.
    pub languages: Vec<String>,
    /// How many jobs to hold at once.
    pub slots: usize,
    /// This calls [`Engine::judge`], unless judging is simulated.
    pub judge: fn(&Engine, &Job<'_>, Observer<'_>) -> JobResult,
    pub voice: Voice,
}

/// The host's name and the process id.
pub fn default_name() -> String {
    format!("{}-{}", crate::sandbox::host::name(), std::process::id())
}

/// Calls `announce` with its toolchains once it takes jobs. After SIGTERM or SIGINT it finishes
/// those that it holds and returns; a second signal ends the wait.
pub fn run(
    engine: Engine,
    access: &Access,
    options: Options,
    announce: impl FnOnce(&[String]),
) -> Result<(), LinkError> {
    access.conceal(&engine.builder.sandbox)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        let link = Link::open(access, &options.name, options.voice).await?;
        let built_in = Course::new(&engine, "").map_err(std::io::Error::other)?;
        let languages = options.languages.clone();
        let survey = move || {
            built_in.survey(&languages);
            built_in
        };
        let built_in = tokio::task::spawn_blocking(survey).await.map_err(std::io::Error::from)?;
        let offer = built_in.offer().into_iter().flatten();
        let toolchains = offer.filter(|(need, _)| matches!(need, Need::Language(_)));
        let toolchains: Vec<_> = toolchains.map(|(_, means)| means.description).collect();
        let shop = Arc::new(Shop {
            link,
            greeting: Greeting::new(options.name.clone())?,
            engine,
            slots: Arc::new(Semaphore::new(options.slots)),
            options,
            floor: Default::default(),
            is_leaving: Default::default(),
            holding: Default::default(),
            last_token: Default::default(),
            heard: Default::default(),
            recent: Default::default(),
            trays: Default::default(),
        });
        work(&shop, Patrons::new(Arc::clone(&shop), built_in), || announce(&toolchains)).await
    });
    runtime.shutdown_background();
    outcome
}

async fn work(shop: &Shop, mut patrons: Patrons, announce: impl FnOnce()) -> Result<(), LinkError> {
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    // A file past the size limit then fails one job, and does not end the worker.
    drop(signal(SignalKind::from_raw(crate::sandbox::host::FILE_TOO_LARGE_SIGNAL))?);
    let (link, Voice { note, warn }) = (&shop.link, shop.options.voice);
    let mut calls = link.client.subscribe(CALLS).await.map_err(std::io::Error::other)?;
    let mut pulses = tokio::time::interval(PULSE);
    pulses.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut was_up = true;
    announce();
    while !(shop.is_leaving() && lock(&shop.holding).is_empty()) {
        let stop = async {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
        };
        tokio::select! {
            biased;
            () = stop => {
                if shop.is_leaving.swap(true, Relaxed) {
                    warn("stopping at once; other workers will get the jobs");
                    break;
                }
                note("stopping once the jobs in hand are done");
                patrons.leave().await;
            }
            Some(call) = calls.next() => patrons.answer(&call.payload).await,
            _ = pulses.tick() => {
                patrons.tidy();
                match (std::mem::replace(&mut was_up, link.is_up()), was_up) {
                    (true, false) => warn(&format!("lost {}; trying again until it is back", link.address)),
                    (false, true) => note(&format!("back at {}", link.address)),
                    _ => {}
                }
            }
            () = tokio::time::sleep(LEAVING_POLL), if shop.is_leaving() => {}
        }
    }
    let _ = tokio::time::timeout(PULSE, link.client.flush()).await;
    Ok(())
}
