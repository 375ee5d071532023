//! Who judges: this machine, or the workers of a cluster. That decides the languages on offer.

use super::app::App;
use crate::judge::Workers;
use crate::language::Language;
use crate::model::Problem;

/// More jobs than cores are under way, so that slow ones can give way to the rest.
const JOBS_PER_CORE: usize = 4;
/// A worker's next job is already in the queue when it finishes one.
const JOBS_PER_SLOT: usize = 2;
const MOST_JOBS: usize = 4096;

impl App {
    pub fn crew(&self) -> Workers {
        if let Some(workers) = self.engine.workers() {
            return workers;
        }
        let builder = &self.engine.builder;
        let installed = |language: &Language| {
            Some((language.id.clone(), builder.toolchain(language).ok()?.description.clone()))
        };
        let toolchains = builder.catalog.all().iter().filter_map(installed).collect();
        Workers { count: 1, slots: self.engine.width(), toolchains, is_cut_off: false }
    }

    /// How many jobs one person may have under way, where nobody else is kept waiting by it.
    pub fn width(&self) -> usize {
        self.crew().slots.max(self.engine.width())
    }

    /// How many jobs should be under way at once. Each takes a thread.
    pub fn most_jobs(&self) -> usize {
        (self.engine.width() * JOBS_PER_CORE).max(self.crew().slots * JOBS_PER_SLOT).min(MOST_JOBS)
    }

    /// Until the first worker has come, submissions in any language are taken and wait.
    pub fn offered_languages(&self) -> impl Iterator<Item = &Language> {
        let toolchains = self.crew().toolchains;
        let is_unknown = self.engine.workers().is_some() && toolchains.is_empty();
        let all = self.engine.builder.catalog.all().iter();
        all.filter(move |language| is_unknown || toolchains.contains_key(&language.id))
    }

    pub fn languages_for(&self, problem: &Problem) -> Vec<&Language> {
        self.offered_languages()
            .filter(|language| language.is_allowed_by(&problem.spec.build))
            .collect()
    }
}
