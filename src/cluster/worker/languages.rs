//! The `[languages]` table of a coordinator's tribunal.toml, and which of its languages this worker
//! can offer.
//!
//! A language is offered once its toolchain has been found. Its self-test is slow, so the test runs
//! only when a queue requires the language. A language that fails the test is withdrawn until it
//! passes.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use rayon::prelude::*;
use tokio::task::{JoinHandle, spawn_blocking};

use crate::cluster::protocol::{
    Capability, CapabilityDetails, CapabilitySet, HEARTBEAT, Inventory,
};
use crate::config::Config;
use crate::judge::Engine;
use crate::language::{BuildError, Catalog, Language};
use crate::locking::lock;

/// A self-test that failed is run again after this many heartbeats, since its cause may have been
/// a passing one such as a full disk.
const RETEST_HEARTBEATS: u32 = 15;

/// The languages of one `[languages]` table. Coordinators with equal tables share a set.
pub struct LanguageSet {
    config: Config,
    /// The engine that judges with these languages. [`Self::retest_failed`] may replace it.
    engine: Mutex<Arc<Engine>>,
    /// This machine's toolchains, once they have been detected.
    installed: OnceLock<Inventory>,
    failures: Mutex<Failures>,
}

/// The languages that have failed their self-tests.
struct Failures {
    languages: CapabilitySet,
    last_tested: Instant,
}

impl LanguageSet {
    /// Makes the set for a table in TOML. An empty table gives the built-in languages.
    pub fn new(base: &Engine, table: &str) -> Result<Arc<Self>, String> {
        let config: Config = toml::from_str(table).map_err(|error| error.message().to_owned())?;
        let catalog = Catalog::new(&config).map_err(|error| error.to_string())?;
        let failures = Failures { languages: CapabilitySet::new(), last_tested: Instant::now() };
        Ok(Arc::new(Self {
            config,
            engine: Mutex::new(Arc::new(base.with_catalog(catalog))),
            installed: OnceLock::new(),
            failures: Mutex::new(failures),
        }))
    }

    pub fn engine(&self) -> Arc<Engine> {
        lock(&self.engine).clone()
    }

    /// Starts a thread that looks for the toolchains of the `allowed` languages, or of all
    /// languages if that list is empty.
    pub fn detect_toolchains(self: Arc<Self>, allowed: Vec<String>) -> JoinHandle<()> {
        spawn_blocking(move || {
            self.installed.get_or_init(|| find_installed(&self.engine(), &allowed));
        })
    }

    /// Returns what the worker offers now, or `None` while toolchains are being detected.
    pub fn inventory(&self) -> Option<Inventory> {
        let mut inventory = self.installed.get()?.clone();
        for language in &lock(&self.failures).languages {
            inventory.remove(language);
        }
        Some(inventory)
    }

    /// Returns the name and version of each toolchain on offer.
    pub fn toolchain_descriptions(&self) -> Vec<String> {
        let mut inventory = self.inventory().unwrap_or_default();
        inventory.remove(&Capability::this_processor());
        inventory.into_values().map(|details| details.description).collect()
    }

    /// Runs the self-tests of the required languages, and withdraws the first one that fails.
    pub fn self_test(&self, required: &CapabilitySet) -> Result<(), BuildError> {
        let builder = &self.engine().builder;
        for language in builder.catalog.all() {
            if required.contains(&capability_of(language))
                && let Err(error) = builder.check_toolchain(language)
            {
                let mut failures = lock(&self.failures);
                failures.languages.insert(capability_of(language));
                failures.last_tested = Instant::now();
                return Err(error);
            }
        }
        Ok(())
    }

    /// Runs the failed self-tests again, if they are due. An engine never forgets a failure, so a
    /// new engine runs them, and it replaces the old one if any language passes.
    pub fn retest_failed(&self) {
        let failures = lock(&self.failures);
        let is_due = failures.last_tested.elapsed() >= *HEARTBEAT * RETEST_HEARTBEATS;
        if failures.languages.is_empty() || !is_due {
            return;
        }
        let failed = failures.languages.clone();
        drop(failures);

        let Ok(catalog) = Catalog::new(&self.config) else { return };
        let engine = Arc::new(self.engine().with_catalog(catalog));
        for language in engine.builder.catalog.all() {
            let capability = capability_of(language);
            if failed.contains(&capability) && engine.builder.check_toolchain(language).is_ok() {
                *lock(&self.engine) = engine.clone();
                lock(&self.failures).languages.remove(&capability);
            }
        }
        lock(&self.failures).last_tested = Instant::now();
    }
}

fn capability_of(language: &Language) -> Capability {
    Capability::Language(language.id.clone())
}

fn find_installed(engine: &Engine, allowed: &[String]) -> Inventory {
    let builder = &engine.builder;
    let allowed_ids: Vec<_> =
        allowed.iter().filter_map(|name| Some(&builder.catalog.named(name).ok()?.id)).collect();
    let detect = |language: &Language| {
        if !allowed.is_empty() && !allowed_ids.contains(&&language.id) {
            return None;
        }
        let toolchain = builder.toolchain(language).ok()?;
        let details = CapabilityDetails {
            description: toolchain.description.clone(),
            fingerprint: toolchain.fingerprint.to_string(),
        };
        Some((capability_of(language), details))
    };
    let mut inventory: Inventory =
        engine.in_parallel(|| builder.catalog.all().par_iter().filter_map(detect).collect());
    inventory.insert(Capability::this_processor(), CapabilityDetails::default());
    inventory
}
