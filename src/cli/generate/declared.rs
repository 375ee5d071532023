//! The part of `generate` that pins declared cases, and writes them out.

use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};

use super::{Existing, shown};
use crate::cli::{Exit, console};
use crate::judge::Engine;
use crate::model::{Declaration, InputSource, Problem};
use crate::prepare::{
    copy_whole, describe_drift, make_cases, make_cases_ignoring_pins, pin_of, run_generator,
};
use crate::problem;
use crate::report::terminal;

/// After this, `time(0)` gives another seed.
const NEXT_SECOND: Duration = Duration::from_millis(1020);

pub fn generate(
    engine: &Engine,
    problem: &Problem,
    existing: Existing,
    write: bool,
) -> anyhow::Result<Exit> {
    let mut made = problem.clone();
    let make = if existing == Existing::Keep { make_cases } else { make_cases_ignoring_pins };
    engine.in_parallel(|| make(&engine.builder, &mut made))?;

    let (mut exit, mut pins, mut changed) = (Exit::Success, Vec::new(), Vec::new());
    for (declaration, at) in problem.declared() {
        let (case, name) = (&made.spec.cases[at], &declaration.case);
        let pin = pin_of(case).with_context(|| format!("cannot read case {name}"))?;
        let is_empty = case.answer.metadata().is_ok_and(|answer| answer.len() == 0)
            && !problem.spec.is_interactive();
        if let Some(sentence) = describe_drift(declaration, pin) {
            if is_empty && declaration.pin.is_some_and(|old| old.answer != pin.answer) {
                console::tell(&terminal::error(&format!(
                    "no answer for case {name}: the reference printed nothing; remove the case's `pin` to pin an empty answer"
                )));
                exit = Exit::Rejected;
                continue;
            }
            console::print(&format!("{sentence}\n"))?;
            changed.push((declaration, pin));
        } else if declaration.pin.is_none() {
            if is_empty {
                let cause = "because the reference printed nothing";
                console::warn(&format!("the answer of case {name} is empty, {cause}"));
            }
            pins.push((declaration, pin));
        }
    }

    refuse_fickle(engine, pins.iter().chain(&changed).map(|(declaration, _)| *declaration))?;

    let mut summary = format!("{} added", pins.len());
    if existing == Existing::Replace
        || (!changed.is_empty() && console::confirm("Pin these cases as they are now?"))
    {
        summary += &format!(", {} replaced", changed.len());
        pins.append(&mut changed);
    } else if !changed.is_empty() {
        summary += &format!(", {} would change; add --yes to replace them", changed.len());
        exit = Exit::Rejected;
    } else if exit == Exit::Success {
        summary += &format!(", {} unchanged", problem.authoring.declarations.len() - pins.len());
    }
    if !pins.is_empty() {
        problem::write_pins(problem, &pins)?;
    }
    console::print(&format!("pins: {summary}\n"))?;

    if write && exit != Exit::Success {
        console::note("no case is written out while one differs from its pin");
    } else if write {
        for (_, at) in problem.declared() {
            let (from, to) = (&made.spec.cases[at], &problem.spec.cases[at]);
            // An input that is left without its answer gets it from the next `generate`.
            write_out(&from.input, &to.input)?;
            if to.pending.answer {
                write_out(&from.answer, &to.answer)?;
            }
        }
    }
    Ok(exit)
}

/// The cache would hide a generator that draws its own seed, until another machine ran it.
fn refuse_fickle<'a>(
    engine: &Engine,
    declarations: impl Iterator<Item = &'a Declaration>,
) -> anyhow::Result<()> {
    let (mut tables, mut repeats) = (HashSet::new(), Vec::new());
    for Declaration { case, source: maker, seed, .. } in
        declarations.filter(|it| tables.insert(it.place.0))
    {
        let InputSource::Program(generation) = maker else { continue };
        let program = engine.builder.build_tool(&generation.generator, "generator")?;
        let run = move || match run_generator(&program, generation, *seed) {
            Ok(input) => Ok(blake3::hash(&input)),
            Err(cause) => Err(anyhow!(cause)),
        };
        repeats.push((case, generation, run()?, Instant::now(), run));
    }
    for (case, generation, first, ended, run) in repeats {
        std::thread::sleep(NEXT_SECOND.saturating_sub(ended.elapsed()));
        ensure!(
            run()? == first,
            "case {case} cannot be pinned: {} prints another input each time; seed its random numbers with its last argument",
            generation.generator.path.display()
        );
    }
    Ok(())
}

fn write_out(from: &Path, to: &Path) -> anyhow::Result<()> {
    copy_whole(from, to, false).with_context(|| format!("cannot write {}", shown(to)))?;
    console::print(&format!("wrote {}\n", shown(to)))
}
