//! Where a class's last standing is kept when there is no output folder to hold it.

use std::path::{Path, PathBuf};

use crate::cache::{Cache, Key};
use crate::class::moves::Standing;

pub struct Memory<'a> {
    cache: &'a Cache,
    key: Key,
}

impl<'a> Memory<'a> {
    pub fn new(cache: &'a Cache, submissions: &Path, problems: &[PathBuf]) -> Self {
        let paths: Vec<_> = problems
            .iter()
            .map(PathBuf::as_path)
            .chain([submissions])
            .map(|path| path.canonicalize().ok())
            .collect();
        Self { cache, key: Key::of("standing").part(format!("{paths:?}")).finish() }
    }

    pub fn recall(&self) -> Option<Standing> {
        serde_json::from_slice(&self.cache.read_note(self.key)?).ok()
    }

    pub fn keep(&self, standing: &Standing) {
        serde_json::to_vec(standing).iter().for_each(|note| self.cache.store_note(self.key, note));
    }
}
