//! Puts a server together, and runs it until it is told to stop.

use std::io;
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use anyhow::{bail, ensure};
use jiff::Timestamp;
use rayon::prelude::*;
use tokio::signal::unix::{SignalKind, signal};

use super::app::App;
use super::guard::{PublicUrl, Site};
use super::library::{Library, Sources};
use super::limits::{self, Meter};
use super::store::{Invitation, Role, Store, StoreError};
use super::{dispatch, listen, receiver, secrets};
use crate::judge::Engine;

pub struct Options {
    pub sources: Sources,
    /// The folder of the database.
    pub data: PathBuf,
    pub has_accounts: bool,
    pub url: Option<PublicUrl>,
    /// Tells the host what happened.
    pub note: fn(&str),
    /// Tells the host of something that needs attention.
    pub warn: fn(&str),
}

pub struct Server(Arc<App>);

impl Server {
    pub fn new(engine: Engine, store: Store, options: Options) -> anyhow::Result<Self> {
        let Options { sources, data, has_accounts, url, note, warn } = options;
        let accounts = store.accounts()?;
        let has = |role| accounts.iter().any(|account| account.role == role);
        // Behind a proxy, a forgotten flag would make every visitor a teacher.
        ensure!(
            has_accounts || accounts.iter().all(|account| account.role == Role::Local),
            "{} holds a class's accounts; add --accounts, or choose another folder with --data",
            data.display()
        );
        for (invitation, is_needed) in
            [(Invitation::Student, true), (Invitation::Teacher, !has(Role::Teacher))]
        {
            if has_accounts && is_needed && store.code(invitation)?.is_none() {
                store.set_code(invitation, &secrets::code()?)?;
            }
        }
        let builder = &engine.builder;
        engine.hide(sources.paths.iter().chain([&data]));
        if engine.workers().is_none() {
            engine.in_parallel(|| {
                builder
                    .catalog
                    .all()
                    .par_iter()
                    .for_each(|language| drop(builder.toolchain(language)))
            });
        }
        let app = App {
            library: Library::new(sources, data.canonicalize()?, note),
            site: Site { url, is_loopback_only: !has_accounts },
            local: if has_accounts { None } else { store.local_account()? },
            queue: Default::default(),
            parked: Default::default(),
            gates: Default::default(),
            board: Default::default(),
            holdups: Default::default(),
            metrics: Default::default(),
            // A page from before a restart must not find another run under its id.
            last_run: AtomicI64::new(Timestamp::now().as_millisecond()),
            programs: Meter::new(limits::PROGRAMS_A_MINUTE),
            logins: Meter::new(limits::LOGINS_A_MINUTE),
            guesses: Meter::new(limits::GUESSES_A_MINUTE),
            engine,
            store,
            is_stopping: Default::default(),
            note,
            warn,
        };
        app.library.refresh(&app.engine, false);
        let shelf = app.library.shelf();
        if let Some(error) = &shelf.settings_error {
            bail!("{error}");
        }
        shelf.faults().for_each(|fault| warn(fault));
        app.resume()?;
        Ok(Self(Arc::new(app)))
    }

    pub fn problem_count(&self) -> usize {
        self.0.library.shelf().problems.len()
    }

    /// The code that admits students or the first teacher, if there is one.
    pub fn code(&self, invitation: Invitation) -> Result<Option<String>, StoreError> {
        let code = self.0.store.code(invitation)?;
        Ok(code.filter(|code| self.0.has_accounts() && !code.is_empty()))
    }

    /// Calls `announce` once it serves, and returns on SIGINT or SIGTERM. What is pending then
    /// is judged after the next start.
    pub fn run(
        &self,
        listener: TcpListener,
        companion: Option<TcpListener>,
        announce: impl FnOnce(),
    ) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(self.0.engine.width().min(4))
            .thread_keep_alive(Duration::from_secs(5))
            .enable_all()
            .build()?;
        let outcome = runtime.block_on(async {
            let (mut interrupt, mut terminate) =
                (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
            // With a handler, a limit on file size fails the write instead of ending the process.
            drop(signal(SignalKind::from_raw(crate::sandbox::host::FILE_TOO_LARGE_SIGNAL))?);
            self.start_threads()?;
            tokio::spawn(listen::serve(
                listen::adopt(listener)?,
                dispatch::router(&self.0),
                listen::capacity(),
            ));
            if let Some(listener) = companion {
                tokio::spawn(listen::serve(
                    listen::adopt(listener)?,
                    receiver::router(&self.0),
                    receiver::CONNECTIONS,
                ));
            }
            announce();
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
            self.0.is_stopping.store(true, Ordering::Relaxed);
            Ok(())
        });
        runtime.shutdown_timeout(Duration::from_secs(2));
        outcome
    }

    /// As workers join a cluster, more threads are needed to keep them busy.
    fn start_threads(&self) -> io::Result<()> {
        let (app, mut count) = (Arc::clone(&self.0), 0);
        start_judges(&app, &mut count)?;
        let poll = move || {
            // The threads that there are go on, and the next poll tries again.
            let _ = start_judges(&app, &mut count);
            app.refresh(true)
        };
        std::thread::Builder::new().name("library".into()).spawn(move || Library::poll(poll))?;
        Ok(())
    }
}

fn start_judges(app: &Arc<App>, count: &mut usize) -> io::Result<()> {
    for _ in *count..app.most_jobs() {
        let app = Arc::clone(app);
        std::thread::Builder::new().name("judge".into()).spawn(move || app.work())?;
        *count += 1;
    }
    Ok(())
}
