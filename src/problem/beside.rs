//! Finds the cases for a source file that is judged without naming a problem.
//!
//! The cases of several programs may share a folder. A case belongs to the program whose name
//! starts its own, or is that of its folder.

use std::fs;
use std::path::Path;

use super::discovery::{Site, parent};
use super::fault::Fault;
use super::folder::{Entry, Folder};
use super::manifest::Manifest;
use super::pairing::{self, Answers, Slot, shown};
use super::{layout, naming, native};
use crate::cache::Cache;
use crate::model::{Problem, ProblemError};

/// How far above its own folder a source's problem may be, as for `solutions/accepted/x/main.c`.
const MAX_CLIMB: usize = 3;

/// The problem made of the cases beside `source`, or else the problem folder that it lies in.
pub fn beside(source: &Path, cache: &Cache) -> Result<Problem, ProblemError> {
    let home = parent(source);
    let site = Site { id: stem(source), ..Site::at(home) };
    let fail = |fault| site.error(fault);
    fs::metadata(source).map_err(|error| fail(Fault::Unreadable(source.to_owned(), error)))?;

    for place in Some(source).filter(|source| source.is_dir()).into_iter().chain([home]) {
        let folder = Folder::read(place).map_err(fail)?;
        if layout::has_manifest(&folder) {
            return super::load(place, cache);
        }
        let own = site.id.to_lowercase();
        // `sum/` beside `sum.py` may be a whole problem, whose limits and checker apply.
        if let Some(namesake) = folder.folders().find(|entry| entry.key == own)
            && Folder::read(&namesake.path).is_ok_and(|folder| layout::has_manifest(&folder))
        {
            return super::load(&namesake.path, cache);
        }
        let slots = pairing::gather(&folder, &|entry| {
            layout::is_case_folder(&entry.key) || (entry.key == own && entry.path != source)
        });
        let mut warnings = Vec::new();
        let slots = select(slots.map_err(fail)?, &own, &folder, &mut warnings);
        if slots.iter().any(|slot| slot.is_firm() || slot.is_lone_input()) {
            let site = Site { id: site.id.clone(), ..Site::at(place) };
            return native::assemble(
                &site,
                Manifest::default(),
                slots,
                Answers::Required,
                warnings,
            )
            .map_err(fail);
        }
    }

    let real = home.canonicalize().unwrap_or_default();
    for above in real.ancestors().skip(1).take(MAX_CLIMB) {
        let is_problem = |folder: Folder| {
            let is_solution = real.starts_with(above.join(layout::SOLUTIONS));
            layout::has_manifest(&folder) || (is_solution && layout::is_declared(&folder))
        };
        if Folder::read(above).is_ok_and(is_problem) {
            // The path as the user wrote it reads better in messages, where it reaches this far.
            let named =
                home.ancestors().find(|path| path.canonicalize().is_ok_and(|path| path == above));
            return super::load(named.unwrap_or(above), cache);
        }
    }
    Err(fail(Fault::NoCasesBeside(source.to_owned())))
}

fn stem(path: &Path) -> String {
    shown(path.file_stem().unwrap_or(path.as_os_str()).as_encoded_bytes())
}

/// Whether `name` is `program`, or that followed by a number or a separator: `a1`, `p1-2`.
fn starts_with(name: &str, program: &str) -> bool {
    let Some(rest) = name.strip_prefix(program) else { return false };
    let continues =
        if program.ends_with(char::is_numeric) { char::is_numeric } else { char::is_alphabetic };
    !rest.starts_with(continues)
}

/// Whether a name such as `3` or `test3` could be any program's.
fn is_anonymous(name: &str) -> bool {
    let word = name.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    ["", "t", "case"].contains(&word) && word != name
        || layout::is_case_folder(word)
        || naming::Role::of(word.as_bytes()).is_some()
}

/// The slots that are the program `own`'s.
fn select(slots: Vec<Slot>, own: &str, folder: &Folder, warnings: &mut Vec<String>) -> Vec<Slot> {
    let is_source = |file: &&Entry| {
        let is_data = file.is_note() || file.key.ends_with(".txt");
        !is_data && naming::read(file.name(), None).is_none()
    };
    let mut programs: Vec<_> =
        folder.files().filter(is_source).map(|file| stem(&file.path).to_lowercase()).collect();
    programs.push(own.to_owned());
    // `test.py` is no claim on `test1.in`, while `1000.py` is one on `1000.in`.
    programs.retain(|name| name.starts_with(char::is_numeric) || !is_anonymous(name));

    let claims = |slot: &Slot, program: &str| {
        slot.trail.iter().any(|folder| folder.to_lowercase() == program)
            || starts_with(&slot.name.to_lowercase(), program)
    };
    let owner = |slot: &Slot| {
        let claimants = programs.iter().filter(|program| slot.is_firm() && claims(slot, program));
        claimants.max_by_key(|program| program.len()).map(String::as_str)
    };
    let owners: Vec<_> = slots.iter().map(owner).collect();
    // `sum_slow.py` has no cases of its own, and takes those of `sum.py`.
    let kin = owners.iter().flatten().filter(|owner| starts_with(own, owner));
    let mine = kin.max_by_key(|owner| owner.len()).copied();
    let is_shared = owners.iter().flatten().any(|owner| Some(*owner) != mine);

    let mut chosen = Vec::new();
    let mut doubtful = Vec::new();
    for (slot, owner) in slots.into_iter().zip(owners) {
        let is_mine = match owner {
            Some(_) => owner == mine,
            None if is_anonymous(&slot.name.to_lowercase()) => !(is_shared && mine.is_some()),
            None => !is_shared && mine.is_none(),
        };
        if is_mine {
            chosen.push(slot);
        } else if slot.is_firm() && (owner.is_none() || claims(&slot, own)) {
            doubtful.push(slot);
        }
    }
    if let Some(first) = doubtful.first() {
        warnings.push(format!(
            "left out {} of the cases, such as {}, as another program's; to use them all, name \
             their folder as the problem",
            doubtful.len(),
            first.path().display()
        ));
    }
    chosen
}
