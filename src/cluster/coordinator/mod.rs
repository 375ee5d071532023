//! The side that has jobs: it sends them out, and keeps the record of what becomes of them.

mod desk;
mod lane;
mod ledger;
mod office;
mod order;
mod roster;
mod supply;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex, Once, mpsc};
use std::time::{Duration, Instant};

use tokio::runtime::Runtime;

use super::brief::Stamps;
use super::link::Link;
use super::protocol::{Greeting, MAX_KNOWN_CASES, Needs};
use super::{Access, LinkError, Voice};
use crate::config::Config;
use crate::judge::{Batch, Executed, Executor, Job, Unserved, Workers};
use crate::language::{BuildError, Builder, Language};
use crate::locking::lock;
use crate::model::{CaseResult, Event, JobResult};
use desk::Desk;
use ledger::{Caller, News};
use office::{Office, State};
use order::{Consignment, Dossier};

/// How long workers get to answer the first call, before results are looked up by their toolchains.
const FIRST_CALL: Duration = Duration::from_millis(100);
/// How long a worker with a preferred language gets to turn up.
const STRAGGLERS: Duration = Duration::from_secs(3);
const TIDYING: Duration = Duration::from_secs(2);

/// Has jobs judged by workers.
#[derive(Debug)]
pub struct Coordinator {
    office: Arc<Office>,
    stamps: Stamps,
    started: Instant,
    gathered: Once,
    preferences: Mutex<BTreeMap<Needs, bool>>,
    runtime: Runtime,
}

/// What one caller knows of one of its jobs.
#[derive(Default)]
struct Track {
    needs: Needs,
    /// A job that is sent again tells of its start and its cases again.
    is_started: bool,
    told: HashSet<usize>,
}

impl Coordinator {
    /// Workers use the languages of `config`. A job that nobody can take is given up after `patience`.
    pub fn connect(
        access: &Access,
        config: &Config,
        patience: Duration,
        voice: Voice,
    ) -> Result<Self, LinkError> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .thread_name("coordinator")
            .enable_all()
            .build()?;
        let greeting = Greeting::new(super::worker::default_name())?;
        let office = runtime.block_on(async {
            let link = Link::open(access, &greeting.name, voice).await?;
            let furnish = async {
                link.furnish().await?;
                Ok::<_, async_nats::Error>(link.client.subscribe(greeting.id.all_doors()).await?)
            };
            let inbox = furnish
                .await
                .map_err(|error| LinkError::JetStream(link.address.clone(), error.to_string()))?;
            let (state, changed, bell, told) = Default::default();
            let office =
                Arc::new(Office { link, greeting, voice, patience, state, changed, bell, told });
            tokio::spawn(
                Desk::new(Arc::clone(&office), config.languages_document().to_string()).run(inbox),
            );
            Ok::<_, LinkError>(office)
        })?;
        let coordinator = Self {
            office,
            stamps: Stamps::default(),
            started: Instant::now(),
            gathered: Once::new(),
            preferences: Mutex::default(),
            runtime,
        };
        coordinator.hide(&access.secret_files());
        Ok(coordinator)
    }

    /// Waits, the first time, until it is known what the workers offer.
    fn gather(&self) {
        self.gathered.call_once(|| {
            std::thread::sleep(FIRST_CALL.saturating_sub(self.started.elapsed()));
            let Office { changed, patience, .. } = &*self.office;
            let is_open = |state: &mut State| {
                (state.roster.is_empty() || state.roster.is_unsure())
                    && state.outage.outlasts(*patience).is_none()
            };
            drop(changed.wait_timeout_while(self.office.state(), *patience, is_open));
        });
    }

    /// Whether a language that a problem prefers is used. The first answer holds for good, so that
    /// a class is never split between two interpreters.
    fn can_prefer(&self, language: &Language, needs: &Needs) -> bool {
        *lock(&self.preferences).entry(needs.clone()).or_insert_with(|| {
            let lacks = |state: &mut State| !state.roster.has_other(needs, &[]);
            let waited = self.office.changed.wait_timeout_while(self.office.state(), STRAGGLERS, lacks);
            let is_met = waited.is_ok_and(|(_, wait)| !wait.timed_out());
            if !is_met {
                (self.office.voice.warn)(&format!(
                    "no worker has {}, so problems that prefer it get the usual, perhaps slower, toolchain",
                    language.name
                ));
            }
            is_met
        })
    }

    /// Sends a job, unless its result is known.
    fn send(
        &self,
        builder: &Builder,
        job: &Job<'_>,
        dossier: Result<Arc<Dossier>, BuildError>,
        caller: Caller,
    ) -> Result<Sent, BuildError> {
        let can_prefer = |language: &Language, needs: &Needs| self.can_prefer(language, needs);
        let mut consignment = Consignment::new(builder, job, dossier?, &can_prefer)?;
        let needs = consignment.needs.clone();
        // Earlier results hold for as long as some worker has the very toolchains that gave them.
        let known = &job.known;
        if !known.fingerprints.is_empty()
            && known.fingerprints.is_subset(&self.office.state().roster.signatures(&needs))
        {
            if let Some(result) = &known.whole {
                return Ok(Sent::Known(Box::new(result.clone())));
            }
            consignment.order.known = known.cases.iter().copied().take(MAX_KNOWN_CASES).collect();
        }
        self.office.submit(Arc::new(consignment), caller);
        Ok(Sent::Away(needs))
    }
}

enum Sent {
    Known(Box<JobResult>),
    Away(Needs),
}

impl Track {
    fn start(&mut self, batch: &Batch<'_>, index: usize) {
        if !self.is_started {
            self.is_started = true;
            batch.announce_start(index);
        }
    }

    fn finish(
        &mut self,
        batch: &Batch<'_>,
        index: usize,
        result: JobResult,
        fingerprint: Option<String>,
    ) {
        self.start(batch, index);
        (batch.finish)(index, Ok(Executed { result, fingerprint }));
    }
}

impl Executor for Coordinator {
    fn run(&self, batch: &Batch<'_>) {
        let Batch { builder, jobs, .. } = *batch;
        let sandbox = builder.sandbox.isolation();
        let mut tracks: Vec<_> = jobs.iter().map(|_| Track::default()).collect();
        let (sender, news) = mpsc::channel();
        let mut dossiers = HashMap::new();
        for (index, (job, track)) in jobs.iter().zip(&mut tracks).enumerate() {
            self.gather();
            let dossier = dossiers
                .entry(std::ptr::from_ref(job.problem))
                .or_insert_with(|| Dossier::new(builder, job.problem, &self.stamps).map(Arc::new));
            match self.send(builder, job, dossier.clone(), Caller(sender.clone(), index)) {
                Ok(Sent::Away(needs)) => track.needs = needs,
                Ok(Sent::Known(result)) => track.finish(batch, index, *result, None),
                Err(error) => track.finish(batch, index, job.unbuilt(&error, sandbox), None),
            }
        }
        // The ledger drops its senders as the jobs end.
        drop(sender);
        for (index, news) in news {
            let job = &jobs[index];
            let track = &mut tracks[index];
            match news {
                News::Started => track.start(batch, index),
                News::Cases(cases) => {
                    for (number, verdict) in cases {
                        if let Some(case) = job.problem.spec.cases.get(number)
                            && track.told.insert(number)
                        {
                            let case = CaseResult { verdict, ..CaseResult::skipped(case) };
                            (batch.observer)(Event::CaseJudged { job: index, case: &case });
                        }
                    }
                }
                News::Judged(result, worker) => {
                    let signature = self.office.state().roster.signature(worker, &track.needs);
                    track.finish(batch, index, *result, signature);
                }
                News::Failed(cause) => {
                    let result = job.unbuilt(&BuildError::Internal(cause), sandbox);
                    track.finish(batch, index, result, None);
                }
                News::Setback(cause) => {
                    self.office.warn_once(&cause);
                    (batch.finish)(index, Err(Unserved::NoWorker(cause)));
                }
                News::Unserved(why) => (batch.finish)(index, Err(why)),
            }
        }
    }

    fn workers(&self) -> Option<Workers> {
        let state = self.office.state();
        let mut crew = state.roster.crew(self.office.is_cut_off(state.unechoed));
        crew.is_cut_off |= state.lanes.values().any(|lane| lane.fault.is_some());
        Some(crew)
    }

    fn hide(&self, paths: &[&Path]) {
        let full = paths.iter().flat_map(|path| path.canonicalize());
        let full: Vec<_> = full.map(|path| path.into_os_string().into_encoded_bytes()).collect();
        self.office.state().hidden.extend(full);
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        let names: Vec<_> =
            self.office.state().lanes.values().filter_map(|lane| lane.name.clone()).collect();
        let link = &self.office.link;
        let closing =
            names.into_iter().filter(|_| link.is_up()).map(|name| lane::close(link.clone(), name));
        let all = futures_util::future::join_all(closing);
        let _ = self.runtime.block_on(async { tokio::time::timeout(TIDYING, all).await });
    }
}
