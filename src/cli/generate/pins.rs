//! Pins the cases that `problem.toml` declares, and writes them out as files if asked to.
//!
//! A pin holds hashes of a declared case's input and answer, so that every later command notices
//! if the case changes. No other byte of `problem.toml` is changed.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Error, Result, ensure};

use super::Update;
use super::answers::visible_path;
use crate::cli::{Exit, console};
use crate::judge::Engine;
use crate::model::{Declaration, InputSource, Pin, Problem};
use crate::prepare::{
    CLOCK_TICK, check_answers_steady, copy_whole, describe_drift, make_cases,
    make_cases_ignoring_pins, pin_of, run_generator,
};
use crate::problem;

/// Makes the declared cases, pins those that have no pin, and prints what it did.
pub fn generate(
    engine: &Engine,
    problem: &Problem,
    update: Update,
    write_cases: bool,
) -> Result<Exit> {
    // The declared cases of `generated` name files in the cache. Those of `problem` still name the
    // paths where they would be written out.
    let mut generated = problem.clone();
    let make = if update == Update::Never { make_cases } else { make_cases_ignoring_pins };
    engine.in_parallel(|| make(&engine.builder, &mut generated))?;

    let mut exit = Exit::Success;
    let mut new_pins = Vec::new();
    let mut changed = Vec::new();
    for (declaration, index) in problem.declared() {
        let case = &generated.spec.cases[index];
        let name = &declaration.case;
        let pin = pin_of(case).with_context(|| format!("cannot read case {name}"))?;
        let has_empty_answer = !problem.spec.is_interactive()
            && case.answer.metadata().is_ok_and(|answer| answer.len() == 0);
        if has_empty_answer && declaration.pin.is_some_and(|old| old.answer != pin.answer) {
            console::error(&format!(
                "no answer for case {name}: the reference printed nothing; remove the case's `pin` to pin an empty answer"
            ));
            exit = Exit::Rejected;
        } else if let Some(change) = describe_drift(declaration, pin) {
            console::print(&format!("{change}\n"))?;
            changed.push((declaration, pin));
        } else if declaration.pin.is_none() {
            if has_empty_answer {
                console::warn(&format!(
                    "the answer of case {name} is empty, because the reference printed nothing"
                ));
            }
            new_pins.push((declaration, pin));
        }
    }
    warn_of_equal_inputs(&new_pins);
    let to_pin =
        Vec::from_iter(new_pins.iter().chain(&changed).map(|&(declaration, _)| declaration));
    check_repeatable(engine, to_pin.iter().copied())?;
    let cases =
        generated.spec.cases.iter().filter(|case| to_pin.iter().any(|it| it.case == case.name));
    let cases = Vec::from_iter(cases);
    engine.in_parallel(|| check_answers_steady(&engine.builder, &generated, &cases))?;

    let mut summary = format!("{} added", new_pins.len());
    let change_count = changed.len();
    if change_count > 0 && update.agrees_to(change_count, "Pin these cases as they are now?") {
        summary += &format!(", {change_count} replaced");
        new_pins.extend(changed);
    } else if change_count > 0 {
        summary += &format!(", {change_count} would change; add --yes to replace them");
        exit = Exit::Rejected;
    } else if exit == Exit::Success {
        summary +=
            &format!(", {} unchanged", problem.authoring.declarations.len() - new_pins.len());
    }
    if !new_pins.is_empty() {
        problem::write_pins(problem, &new_pins)?;
    }
    console::print(&format!("pins: {summary}\n"))?;

    if write_cases && exit != Exit::Success {
        console::note("no case is written out while one differs from its pin");
    } else if write_cases {
        for (_, index) in problem.declared() {
            let cached = &generated.spec.cases[index];
            let case = &problem.spec.cases[index];
            // The input goes first. If the answer then fails, the next `generate` makes it.
            write_out(&cached.input, &case.input)?;
            if case.pending.answer {
                write_out(&cached.answer, &case.answer)?;
            }
        }
    }
    Ok(exit)
}

/// Two seeds may give one input, as they do where both pick the least value throughout.
fn warn_of_equal_inputs(pins: &[(&Declaration, Pin)]) {
    let mut first_names = HashMap::new();
    let mut repeats = Vec::new();
    for (Declaration { case, table_index, .. }, pin) in pins {
        let first = first_names.entry((table_index, pin.input)).or_insert(case);
        if *first != case {
            repeats.push(format!("{case} repeats {first}"));
        }
    }
    if !repeats.is_empty() {
        console::warn(&format!(
            "some new cases have the same input; give their table another `seed`, and run with --update:\n  {}",
            repeats.join("\n  ")
        ));
    }
}

/// Fails if a generator prints different inputs for one seed, as one that is seeded by the clock
/// does. The cache would hide that until another machine made the cases.
///
/// The generator of each `[[cases]]` table is run twice, a second apart. All first runs come before
/// all second runs, so that they share the wait.
fn check_repeatable<'a>(
    engine: &Engine,
    declarations: impl Iterator<Item = &'a Declaration>,
) -> Result<()> {
    let mut checked_tables = HashSet::new();
    let mut second_runs = Vec::new();
    for Declaration { case, source, seed, table_index: table, .. } in declarations {
        let InputSource::Program(call) = source else { continue };
        if !checked_tables.insert(table) {
            continue;
        }
        let program = engine.builder.build_tool(&call.generator, "generator")?;
        let hash_of_run = move || {
            run_generator(&program, call, *seed)
                .map(|input| blake3::hash(&input))
                .map_err(Error::msg)
        };
        let first_hash = hash_of_run()?;
        let first_ended = Instant::now();
        second_runs.push(move || {
            std::thread::sleep(CLOCK_TICK.saturating_sub(first_ended.elapsed()));
            ensure!(
                hash_of_run()? == first_hash,
                "case {case} cannot be pinned: {} prints another input each time; seed its random numbers with its last argument",
                call.generator.path.display()
            );
            Ok(())
        });
    }
    second_runs.iter().try_for_each(|run| run())
}

fn write_out(from: &Path, to: &Path) -> Result<()> {
    let name = visible_path(to);
    let replace = false;
    copy_whole(from, to, replace).with_context(|| format!("cannot write {name}"))?;
    console::print(&format!("wrote {name}\n"))
}
