//! [`Builder`] turns submissions into programs. It owns the languages, their toolchains, the cache
//! and the sandbox.
//!
//! This file holds only that state. The methods that build something are in files of their own,
//! starting with `build.rs`. Each toolchain is looked for once, when it is first needed.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::program::{Origin, Program};
use super::{BuildError, Catalog, Language, Toolchain};
use crate::cache::Cache;
use crate::sandbox::Sandbox;

/// A toolchain, or the reason that there is none, once it has been looked for.
type LazyToolchain = OnceLock<Result<Toolchain, BuildError>>;

/// The state that all builds share. Several threads may build with it at once.
#[derive(Debug)]
pub struct Builder {
    pub catalog: Catalog,
    pub cache: Arc<Cache>,
    pub sandbox: Arc<Sandbox>,
    /// The toolchain of each language in the catalog, by the language's id.
    toolchains: HashMap<String, LazyToolchain>,
    /// The toolchain of a problem's `build` and `run` scripts.
    pub(super) script_toolchain: LazyToolchain,
}

impl Builder {
    /// Makes a builder, and hides its cache from sandboxed programs.
    pub fn new(catalog: Catalog, cache: Cache, mut sandbox: Sandbox) -> Self {
        sandbox.set_builds_folder(cache.root());
        Self::from_shared(catalog, cache.into(), sandbox.into())
    }

    /// Returns a builder for other languages, which shares this one's cache and sandbox.
    pub fn with_catalog(&self, catalog: Catalog) -> Self {
        Self::from_shared(catalog, self.cache.clone(), self.sandbox.clone())
    }

    fn from_shared(catalog: Catalog, cache: Arc<Cache>, sandbox: Arc<Sandbox>) -> Self {
        let toolchains =
            catalog.all().iter().map(|language| (language.id.clone(), OnceLock::new())).collect();
        Self { catalog, cache, sandbox, toolchains, script_toolchain: OnceLock::new() }
    }

    /// Returns the toolchain of a language, which must be in this builder's catalog. The toolchain
    /// is installed, but only [`Self::check_toolchain`] shows that it works.
    pub fn toolchain(&self, language: &Language) -> Result<&Toolchain, BuildError> {
        let find = || Toolchain::find(language.clone(), &self.cache);
        self.toolchains[&language.id].get_or_init(find).as_ref().map_err(Clone::clone)
    }

    pub(super) fn program<'a>(&'a self, origin: Origin<'a>) -> Program<'a> {
        Program { sandbox: &self.sandbox, catalog: &self.catalog, origin }
    }
}
