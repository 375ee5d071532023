//! `tribunal doctor` reports on this machine's sandbox, cache, languages and frameworks. It still works where
//! programs cannot be isolated, but then runs no language's self-test.

use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::{Exit, OutputFormat, RunFlags, console, flags};
use crate::judge::Engine;
use crate::language::{Builder, Catalog, Framework, Language};
use crate::report::{CacheState, Diagnosis, FrameworkState, Health, LanguageState, terminal};
use crate::sandbox::{Sandbox, stack_limit};
use crate::units::{ByteSize, MAX_SIZE};

#[derive(clap::Args)]
// A self-test has limits of its own.
#[command(mut_args = |flag| match flag.get_long() {
    Some("time-limit" | "memory-limit" | "time-scale") => flag.hide(true),
    _ => flag,
})]
pub struct Args {
    /// What to print
    #[arg(long, default_value = "text")]
    format: OutputFormat,
    #[command(flatten)]
    run: RunFlags,
}

pub fn main(args: Args) -> Result<Exit> {
    let problems = Path::new("problems");
    let config = args.run.config(if problems.is_dir() { problems } else { Path::new(".") })?;
    // `isolation` is `None` if no sandbox works.
    let (isolation, caveats, sandbox) = match args.run.sandbox() {
        Ok(sandbox) => (Some(sandbox.isolation()), sandbox.caveats(), sandbox),
        // Looking for toolchains needs a builder. No program is run in this unconfined sandbox.
        Err(error) => (None, vec![error.to_string()], Sandbox::without_isolation(1)),
    };
    let builder = Builder::new(Catalog::new(&config)?, args.run.cache()?, sandbox);
    let engine = Engine::new(builder, args.run.jobs()).context("cannot start threads")?;
    let builder = &engine.builder;
    let languages = engine.in_parallel(|| {
        let languages = builder.catalog.all().par_iter().with_max_len(1);
        languages.map(|language| examine(builder, language, isolation.is_some())).collect()
    });

    let frameworks =
        builder.catalog.frameworks().filter(|framework| framework.language.table.like.is_none());
    let frameworks = Vec::from_iter(frameworks).into_par_iter().with_max_len(1);
    let frameworks =
        frameworks.map(|framework| examine_framework(builder, framework, isolation.is_some()));
    let frameworks = engine.in_parallel(|| frameworks.collect());

    let path = builder.cache.root().display().to_string();
    let size = builder.cache.size().with_context(|| format!("cannot read the cache in {path}"))?;
    let stack = stack_limit(MAX_SIZE);
    let diagnosis = Diagnosis {
        sandbox: isolation,
        caveats,
        cores: flags::usable_cores(),
        stack_kib: stack.actual_size().as_kib(),
        stack_limited: stack.cap.is_some(),
        cache: CacheState {
            path,
            size_kib: ByteSize(size).as_kib(),
            cap_kib: ByteSize(builder.cache.cap()).as_kib(),
        },
        languages,
        frameworks,
    };
    match args.format {
        OutputFormat::Text => console::print(&terminal::doctor(&diagnosis))?,
        OutputFormat::Json => console::print_raw(diagnosis.json())?,
    }
    Ok(Exit::success_if(diagnosis.is_ready()))
}

/// Looks for a language's toolchain, and runs its self-test if `may_run` is set.
fn examine(builder: &Builder, language: &Language, may_run: bool) -> LanguageState {
    let toolchain = builder.toolchain(language);
    let (status, message) = match toolchain.as_ref().map_err(ToString::to_string) {
        Err(message) if !language.is_installed() => (Health::Absent, message),
        Err(message) => (Health::Broken, message),
        Ok(_) if !may_run || language.table.self_test.is_none() => {
            (Health::Untested, String::new())
        }
        Ok(_) => match builder.self_test(language) {
            Ok(()) => (Health::Ok, String::new()),
            Err(error) => (Health::Broken, error.to_string()),
        },
    };
    let toolchain = toolchain.ok();
    LanguageState {
        id: language.id.clone(),
        status,
        path: toolchain.map(|toolchain| toolchain.tool.display().to_string()),
        toolchain: toolchain.map(|toolchain| toolchain.description.clone()),
        message,
    }
}

/// Runs a framework's `version` command, if `may_run` is set. A missing language has its own message.
fn examine_framework(builder: &Builder, framework: Framework, may_run: bool) -> FrameworkState {
    let mut state = FrameworkState {
        id: framework.name.to_owned(),
        language: framework.language.id.clone(),
        status: Health::Absent,
        version: None,
        message: String::new(),
    };
    if builder.toolchain(framework.language).is_err() {
        return state;
    }
    if !may_run {
        return FrameworkState { status: Health::Untested, ..state };
    }
    match builder.check_framework(framework) {
        Ok(version) => {
            state.status = Health::Ok;
            state.version = (!version.is_empty()).then_some(version);
        }
        Err(error) => {
            state.message = error.to_string().lines().next().unwrap_or_default().to_owned()
        }
    }
    state
}
