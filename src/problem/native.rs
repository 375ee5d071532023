//! Loads Tribunal's own format. A plain folder of cases is that format with everything left out.

use std::path::PathBuf;
use std::time::Duration;

use super::attachments::is_attachment;
use super::discovery::Site;
use super::fault::Fault;
use super::folder::{Entry, Folder, Kind};
use super::groups::{Arranged, Declared};
use super::manifest::Manifest;
use super::pairing::{self, Answers, Slot};
use super::{groups, layout, naming, solutions, typing};
use crate::model::{
    Authoring, CheckSpec, JudgeSpec, Problem, ProblemError, ProblemInfo, RunSpec, ScoringSpec,
    Statement,
};

/// A time limit this long, without a unit, was probably meant in milliseconds.
const SUSPECT_TIME: Duration = Duration::from_secs(250);

pub fn load(site: &Site, answers: Answers) -> Result<Problem, ProblemError> {
    let load = || {
        let folder = Folder::read(&site.folder)?;
        let manifest = manifest(&folder)?;
        let mut warnings = Vec::new();
        let slots = slots(&folder, &mut warnings)?;
        let solutions = solutions::read(&folder, &mut warnings)?;
        let mut problem = assemble(site, manifest, slots, answers, warnings)?;
        problem.info.statements = statements(&folder);
        problem.authoring.solutions = solutions;
        Ok(problem)
    };
    load().map_err(|fault| site.error(fault))
}

/// A problem of these settings and cases, without statements or solutions.
pub fn assemble(
    site: &Site,
    manifest: Manifest,
    slots: Vec<Slot>,
    answers: Answers,
    mut warnings: Vec<String>,
) -> Result<Problem, Fault> {
    let (limits, comparison) = (manifest.limits(), manifest.comparison()?);
    let reference = manifest.reference(&site.folder)?;
    let checker = manifest.checker(&site.folder)?;
    let (recipe, staging) = (manifest.recipe(&site.folder)?, manifest.staging(&site.folder)?);
    let allowances = manifest.allowances()?;
    // Where a checker has some answers, it reads them, and a missing one is a slip.
    let answers_optional = checker
        .as_ref()
        .is_some_and(|checker| checker.interactive || !slots.iter().any(Slot::is_paired));
    let answers = if answers_optional { Answers::Optional } else { answers };
    let answered = !answers_optional
        || slots.iter().any(Slot::is_paired)
        || (slots.is_empty() && reference.is_some());
    let pairs = pairing::settle(slots, answers, (&site.path, reference.is_some()), &mut warnings)?;
    let members = manifest.members()?;
    if pairs.is_empty() && members.is_empty() {
        return Err(Fault::NoCases(site.path.clone()));
    }
    let home = if members.is_empty() { PathBuf::new() } else { home(site, !pairs.is_empty())? };
    let Arranged { mut cases, root, unwritten } =
        groups::arrange(pairs, Declared { members, home: &home, answered }, &manifest)?;
    let shape = manifest.shape(recipe.function.as_ref())?;
    let group_shapes = manifest.group_shapes(shape.as_ref(), &root)?;
    let (validator, arguments) = manifest.validator(&site.folder)?.unzip();
    for case in &mut cases {
        case.validator_args.all = arguments.clone().unwrap_or_default();
    }
    if let Some(signature) = &recipe.function {
        // A checker program reads answers in its own way, and `generate` is there to mend them.
        let with_answers = checker.is_none() && answers == Answers::Required;
        let faults = typing::misfits(signature, &cases, with_answers);
        if !faults.is_empty() {
            return Err(Fault::Cases { path: site.path.clone(), faults, remedy: None });
        }
    }
    if limits.time >= SUSPECT_TIME && manifest.has_bare_time_limit() {
        warnings.push(format!(
            "{} has a time limit of {} seconds; for milliseconds, write a unit, as in \"500ms\"",
            site.path.display(),
            limits.time.as_secs()
        ));
    }
    let keys = &manifest.keys;
    let info = ProblemInfo {
        id: site.id.clone(),
        path: site.path.clone(),
        title: keys
            .title
            .as_ref()
            .map(|title| title.split_whitespace().collect::<Vec<_>>().join(" "))
            .filter(|title| !title.is_empty())
            .unwrap_or_else(|| site.id.clone()),
        source: keys.source.clone(),
        tags: manifest.strings(&keys.tags)?,
        aliases: manifest.strings(&keys.aliases)?,
        feedback: keys.feedback,
        warnings: warnings.iter().map(|warning| site.present(warning)).collect(),
        ..ProblemInfo::default()
    };
    let spec = JudgeSpec {
        build: recipe,
        run: RunSpec { limits, allowances, any_exit_code: keys.any_exit_code, staging },
        check: CheckSpec { comparison, checker, answers_optional },
        scoring: ScoringSpec { root, grader: None },
        cases,
    };
    let authoring = Authoring {
        shape,
        group_shapes,
        generator: manifest.generator(&site.folder)?,
        validators: validator.into_iter().collect(),
        reference,
        ..Authoring::default()
    };
    let mut problem = Problem { info, spec, authoring };
    for (member, case) in unwritten {
        problem.authoring.declarations.push(manifest.declaration(
            &site.folder,
            &problem,
            &member,
            case,
        )?);
    }
    Ok(problem)
}

/// Where new case files belong. A new `cases/` would hide the cases that lie outside it.
fn home(site: &Site, has_files: bool) -> Result<PathBuf, Fault> {
    Ok(match Folder::read(&site.folder)?.only(&[layout::CASES])? {
        Some(cases) => cases.path.clone(),
        None if has_files => site.folder.clone(),
        None => site.folder.join(layout::CASES),
    })
}

fn manifest(folder: &Folder) -> Result<Manifest, Fault> {
    if let Some(file) = folder.only(&layout::MANIFESTS)? {
        return Ok(Manifest::read(&file.path)?);
    }
    match folder.entries.iter().find(|entry| layout::is_foreign_manifest(&entry.key)) {
        Some(file) if file.key.ends_with(".yml") => Err(Fault::Misnamed(
            file.path.clone(),
            "problem.yaml for an ICPC package, or else problem.toml",
        )),
        Some(file) => Err(Fault::Misnamed(file.path.clone(), layout::MANIFESTS[0])),
        None => Ok(Manifest::default()),
    }
}

/// The cases in `cases/` if there is one, else those in the folder itself and under it.
fn slots(folder: &Folder, warnings: &mut Vec<String>) -> Result<Vec<Slot>, Fault> {
    let is_usual = |entry: &Entry| layout::is_case_folder(&entry.key);
    if let Some(cases) = folder.only(&[layout::CASES])? {
        let strays = pairing::gather(folder, &|entry| is_usual(entry) && entry.path != cases.path);
        if let Some(stray) = strays.iter().flatten().find(|slot| slot.is_firm()) {
            let (stray, cases) = (stray.path().display(), cases.path.display());
            warnings.push(format!("{stray} is not used as a case: it lies outside {cases}"));
        }
        let cases = Folder::read(&cases.path)?;
        warn_of_unknown_files(&cases, warnings);
        let slots = pairing::gather(&cases, &|_| true)?;
        let is_group = |e: &&Entry| naming::Role::of(e.name()).is_none() && !is_attachment(e);
        for group in cases.folders().filter(is_group) {
            warn_of_unknown_files(&Folder::read(&group.path)?, warnings);
        }
        return Ok(slots);
    }
    if layout::is_declared(folder) {
        return pairing::gather(folder, &|entry| entry.key != layout::SOLUTIONS);
    }
    let sides = pairing::sides(folder);
    for other in folder.folders().filter(|entry| !is_usual(entry) && !is_attachment(entry)) {
        if sides.iter().all(|(_, side)| side.path != other.path)
            && Folder::read(&other.path).is_ok_and(|other| pairing::has_cases(&other))
        {
            warnings.push(format!(
                "{} counts as another problem; to make it a group, move all cases into cases/",
                other.path.display()
            ));
        }
    }
    pairing::gather(folder, &is_usual)
}

/// In `cases/`, a file that is neither a case nor a note is probably a misnamed case.
fn warn_of_unknown_files(folder: &Folder, warnings: &mut Vec<String>) {
    let is_unknown = |file: &&Entry| {
        !file.is_note() && !is_attachment(file) && naming::read(file.name(), None).is_none()
    };
    warnings.extend(folder.files().filter(is_unknown).map(|file| {
        format!("{} is not used: cases are named like 1.in and 1.out", file.path.display())
    }));
}

/// One statement per language, the default first. A README counts only where there is no other.
fn statements(folder: &Folder) -> Vec<Statement> {
    let mut statements: Vec<Statement> = Vec::new();
    for form in layout::STATEMENTS {
        if form == layout::README && !statements.is_empty() {
            break;
        }
        for file in folder.files().filter(|file| file.kind == Kind::File) {
            let Some(tag) = layout::statement_tag(&file.key, form) else { continue };
            let language = (!tag.is_empty()).then(|| tag.to_owned());
            if statements.iter().all(|known| known.language != language) {
                statements.push(Statement { language, path: file.path.clone() });
            }
        }
    }
    statements.sort_by_key(|statement| statement.language.is_some());
    statements
}
