//! Puts a [`Service`] together from its database and its problems.

use std::path::PathBuf;
use std::thread;

use anyhow::{bail, ensure};
use jiff::Timestamp;
use tracing::{info, warn};

use super::limits::{GUESSES_PER_MINUTE, LOGINS_PER_MINUTE, PROGRAMS_PER_MINUTE};
use super::metrics::JudgingMetrics;
use super::problems::{Library, ProblemSources};
use super::queue::LaneId;
use super::rate_limiter::RateLimiter;
use super::secrets::new_code;
use super::{Invitation, RefreshMode, Role, Service, Store, Task};
use crate::judge::Engine;
use crate::report::wording::counted;

/// Reads the problems, and queues the submissions that an earlier server left pending. Nothing is
/// judged until the service's threads are started. `data_folder` is the folder that holds `store`.
pub fn open_service(
    engine: Engine,
    store: Store,
    sources: ProblemSources,
    data_folder: &PathBuf,
    has_accounts: bool,
) -> anyhow::Result<Service> {
    let accounts = store.accounts()?;
    let mut local_account = None;
    if has_accounts {
        ensure_code(&store, Invitation::Student)?;
        if accounts.iter().all(|account| account.role != Role::Teacher) {
            ensure_code(&store, Invitation::Teacher)?;
        }
    } else {
        // Behind a proxy, a forgotten flag would make every visitor a teacher.
        ensure!(
            accounts.iter().all(|account| account.role == Role::Local),
            "{} holds a class's accounts; add --accounts, or choose another folder with --data",
            data_folder.display()
        );
        local_account = store.local_account()?;
    }

    engine.hide(sources.paths.iter().chain([data_folder]));
    let library = Library::new(sources, data_folder.canonicalize()?);
    thread::scope(|scope| {
        // The toolchains are looked for now, so that the first page does not wait for that.
        if engine.workers().is_none() {
            for language in engine.builder.catalog.all() {
                scope.spawn(|| drop(engine.builder.toolchain(language)));
            }
        }
        library.refresh(&engine, RefreshMode::Immediate);
    });
    let problem_set = library.current();
    if let Some(error) = &problem_set.settings_error {
        bail!("{error}");
    }
    for message in problem_set.messages() {
        warn!("{message}");
    }
    if !problem_set.not_offered.is_empty() {
        let count = counted(problem_set.not_offered.len(), "problem");
        info!(
            "{count} cannot be judged reliably, and will not be offered; `tribunal list PATH` says why"
        );
    }

    let service = Service {
        engine,
        store,
        library,
        preparer: Default::default(),
        local_account,
        parked: Default::default(),
        is_stopping: Default::default(),
        queue: Default::default(),
        progress: Default::default(),
        stalled_threads: Default::default(),
        metrics: JudgingMetrics::new(),
        // A page from before a restart must not find another run under its run's id.
        next_run_id: Timestamp::now().as_millisecond().into(),
        program_rate: RateLimiter::new(
            PROGRAMS_PER_MINUTE,
            &format!("The limit is {PROGRAMS_PER_MINUTE} submissions and runs a minute."),
        ),
        login_rate: RateLimiter::new(LOGINS_PER_MINUTE, "Too many logins from your address."),
        guess_rate: RateLimiter::new(GUESSES_PER_MINUTE, "Too many wrong passwords."),
    };
    for submission in service.store.pending_submissions()?.into_iter().rev() {
        let lane = if submission.is_rejudged() {
            LaneId::Rejudging
        } else {
            LaneId::Submissions(submission.account)
        };
        service.enqueue(lane, Task::Submission(submission.id));
    }
    Ok(service)
}

/// Makes a join code, unless one exists or the teacher has closed joining.
fn ensure_code(store: &Store, invitation: Invitation) -> anyhow::Result<()> {
    if store.join_code(invitation)?.is_none() {
        store.set_join_code(invitation, &new_code()?)?;
    }
    Ok(())
}
