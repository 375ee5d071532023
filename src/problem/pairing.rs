//! Pairs inputs with answers.
//!
//! Files are first sorted into [`Slot`]s by name alone, so that a caller can choose among them.
//! [`settle`] then reports everything that is wrong with the chosen ones at once.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::sandbox::host;
use memchr::memmem;
use unicode_normalization::UnicodeNormalization;

use super::attachments::{self, Attachments, is_attachment};
use super::fault::Fault;
use super::folder::{Entry, Folder, Kind};
use super::naming::{self, Reading, Role};
use crate::text::{natural_cmp, shell_word, visible_line};

/// Whether an input must have its answer already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answers {
    Required,
    Optional,
}

#[derive(Debug)]
struct Member {
    entry: Entry,
    reading: Reading,
}

/// The files in one folder that claim to be one case.
#[derive(Debug)]
pub struct Slot {
    /// The names of the folders that lead to it.
    pub trail: Vec<String>,
    pub name: String,
    members: Vec<Member>,
    /// Where the answer belongs, if the input has none.
    vacancy: Option<PathBuf>,
    attached: Vec<Entry>,
    /// Attachments in its folder that are no case's. One slot carries them all.
    strays: Vec<PathBuf>,
}

/// An input with its answer.
#[derive(Debug)]
pub struct Pair {
    pub trail: Vec<String>,
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    pub attachments: Attachments,
}

impl Slot {
    fn with(&self, role: Role) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(move |member| member.reading.role == role)
    }

    pub fn is_paired(&self) -> bool {
        self.with(Role::Input).next().is_some() && self.with(Role::Answer).next().is_some()
    }

    /// Whether this is surely meant as a case, unlike a lone `output-format.txt`.
    pub fn is_firm(&self) -> bool {
        self.is_paired() || self.members.iter().any(|member| member.reading.firm)
    }

    /// Whether this is `input.txt` or `01`: a case that lacks its answer, where there is no other.
    pub fn is_lone_input(&self) -> bool {
        let Member { entry, reading } = &self.members[0];
        reading.role == Role::Input && (entry.key == "input.txt" || self.is_bare_number())
    }

    fn is_bare_number(&self) -> bool {
        self.members[0].entry.key.bytes().all(|byte| byte.is_ascii_digit())
    }

    pub fn path(&self) -> &Path {
        &self.members[0].entry.path
    }
}

/// The slots of a folder and of those folders in it that `enter` accepts, at any depth.
pub fn gather(folder: &Folder, enter: &dyn Fn(&Entry) -> bool) -> Result<Vec<Slot>, Fault> {
    let mut slots = Vec::new();
    descend(folder, enter, &mut Vec::new(), &mut Vec::new(), &mut slots)?;
    Ok(slots)
}

fn descend(
    folder: &Folder,
    enter: &dyn Fn(&Entry) -> bool,
    trail: &mut Vec<String>,
    ancestors: &mut Vec<PathBuf>,
    slots: &mut Vec<Slot>,
) -> Result<(), Fault> {
    let path = &folder.path;
    let real = path.canonicalize().map_err(|error| Fault::Unreadable(path.clone(), error))?;
    if ancestors.iter().any(|ancestor| ancestor.starts_with(&real)) {
        return Err(Fault::Loop(path.clone()));
    }
    ancestors.push(real);
    let sides = sides(folder);
    slots.extend(sort_into_slots(folder, &sides, trail)?);
    for entry in folder.folders().filter(|entry| enter(entry) && !is_attachment(entry)) {
        if sides.iter().all(|(_, side)| side.path != entry.path) {
            trail.push(shown(entry.name()));
            descend(&Folder::read(&entry.path)?, &|_| true, trail, ancestors, slots)?;
            trail.pop();
        }
    }
    ancestors.pop();
    Ok(())
}

/// Whether case files lie in the folder itself, or in its `in/` and `out/`. Faulty ones count.
pub fn has_cases(folder: &Folder) -> bool {
    let is_case = |slot: &Slot| slot.is_firm() || slot.is_lone_input();
    // One firm name spares a large folder from being paired twice.
    folder.files().any(|file| read(file, None).is_some_and(|reading| reading.firm))
        || gather(folder, &|_| false).map_or(true, |slots| slots.iter().any(is_case))
}

/// Folders such as `in/` and `out/`. Without inputs to go with it, `out/` is a build's.
pub fn sides(folder: &Folder) -> Vec<(Role, &Entry)> {
    let sides: Vec<_> =
        folder.folders().filter_map(|entry| Some((Role::of(entry.name())?, entry))).collect();
    let has_loose = |role| {
        let mut readings = folder.files().filter_map(|file| read(file, None));
        readings.any(|reading| reading.firm && reading.role == role)
    };
    let in_use = sides.is_empty()
        || sides.iter().any(|(role, _)| *role == Role::Input)
        || (has_loose(Role::Input) && !has_loose(Role::Answer));
    if in_use { sides } else { Vec::new() }
}

/// What a file's name says, unless the file is a note or a compiler's `a.out`.
fn read(entry: &Entry, side: Option<Role>) -> Option<Reading> {
    let reading = naming::read(entry.name(), side)?;
    let is_note = entry.is_note() && (reading.is_bare() || !reading.firm);
    let is_program = entry.key == "a.out" && is_executable(entry);
    (!is_note && !is_program && !is_attachment(entry)).then_some(reading)
}

fn sort_into_slots(
    folder: &Folder,
    sides: &[(Role, &Entry)],
    trail: &[String],
) -> Result<Vec<Slot>, Fault> {
    let member =
        |entry: &Entry, side| Some(Member { reading: read(entry, side)?, entry: entry.clone() });
    let mut members: Vec<_> = folder.files().filter_map(|file| member(file, None)).collect();
    let mut attached: Vec<_> = attachments::among(folder).collect();
    for (role, side) in sides {
        let side = Folder::read(&side.path)?;
        attached.extend(attachments::among(&side));
        if let Some(nested) = side.folders().find(|e| *role == Role::Input && !is_attachment(e)) {
            return Err(Fault::NestedSide(nested.path.clone()));
        }
        members.extend(side.files().filter_map(|file| member(file, Some(*role))));
    }

    let mut slots = Vec::new();
    for mut members in bucket(members, |case| shown(case).to_lowercase()) {
        // `sum` beside `sum.in` is the program, and so is `sum` beside only `sum.out`.
        let is_input = |m: &Member| m.reading.role == Role::Input;
        let is_doubtful = |m: &Member| m.reading.is_bare() && !m.reading.firm;
        let has_sure_input = members.iter().any(|m| is_input(m) && !is_doubtful(m));
        members.retain(|m| !is_doubtful(m) || !(has_sure_input || is_executable(&m.entry)));
        // Letter case tells cases apart only where it must: `A.in` beside `a.in`.
        let is_crowded = members.iter().filter(|m| is_input(m)).count() > 1;
        for members in bucket(members, |case| if is_crowded { shown(case) } else { String::new() })
        {
            let named = members.iter().find(|m| is_input(m)).unwrap_or(&members[0]);
            let case = &named.reading.case;
            let name = shown(if case.is_empty() { named.entry.name() } else { case });
            let (attached, strays) = Default::default();
            slots.push(Slot {
                trail: trail.to_vec(),
                name,
                members,
                vacancy: None,
                attached,
                strays,
            });
        }
    }
    slots.sort_by(|a, b| natural_cmp(&a.name, &b.name).then_with(|| a.path().cmp(b.path())));
    if !slots.iter().all(Slot::is_paired) {
        place_missing_answers(&mut slots, folder, sides);
    }
    if !attached.is_empty() {
        attach(&mut slots, attached);
    }
    Ok(slots)
}

/// `1.args` and `input1.args` both go with `input1.txt`. Letter case only settles a tie.
fn attach(slots: &mut [Slot], attached: Vec<(String, Entry)>) {
    let mut owners = HashMap::new();
    for (at, slot) in slots.iter().enumerate() {
        let Some(input) = slot.with(Role::Input).next() else { continue };
        let stem = shown(input.entry.path.file_stem().unwrap_or_default().as_bytes());
        for name in [stem.to_lowercase(), stem, slot.name.to_lowercase()] {
            owners.entry(name).or_insert(at);
        }
        owners.insert(slot.name.clone(), at);
    }
    for (name, entry) in attached {
        match owners.get(&name).or_else(|| owners.get(&name.to_lowercase())) {
            Some(&at) => slots[at].attached.push(entry),
            None => {
                if let Some(slot) = slots.first_mut() {
                    slot.strays.push(entry.path);
                }
            }
        }
    }
}

fn bucket(members: Vec<Member>, key: impl Fn(&[u8]) -> String) -> Vec<Vec<Member>> {
    let mut buckets: HashMap<String, Vec<Member>> = HashMap::new();
    for member in members {
        buckets.entry(key(&member.reading.case)).or_default().push(member);
    }
    buckets.into_values().collect()
}

/// Names each missing answer as the answers of inputs like its own are named.
fn place_missing_answers(slots: &mut [Slot], folder: &Folder, sides: &[(Role, &Entry)]) {
    // A path cut around the case's name, as in `input/input` and `.txt`.
    let frame = |member: &Member| {
        let (path, name) = (member.entry.path.as_os_str().as_bytes(), member.entry.name());
        let case = &member.reading.case;
        let find = if name.starts_with(case) { memmem::find } else { memmem::rfind };
        let at = path.len() - name.len() + find(name, case).filter(|_| !case.is_empty())?;
        Some((path[..at].to_vec(), path[at + case.len()..].to_vec()))
    };
    let mut habits = HashMap::new();
    for slot in slots.iter().rev() {
        let first = |role| slot.with(role).next().and_then(frame);
        habits.extend(first(Role::Input).zip(first(Role::Answer)));
    }
    let side = |role| sides.iter().find(|side| side.0 == role).map(|side| side.1);
    let answer_folder = side(Role::Answer).map(|entry| entry.path.clone()).or_else(|| {
        Some(folder.path.join(OsStr::from_bytes(&naming::opposite(side(Role::Input)?.name()))))
    });
    for slot in slots.iter_mut().filter(|slot| !slot.is_paired()) {
        let Some(input) = slot.with(Role::Input).next() else { continue };
        let (name, reading) = (input.entry.name(), &input.reading);
        let habit = frame(input).and_then(|frame| habits.get(&frame));
        let is_loose = input.entry.path.parent() == Some(&folder.path);
        slot.vacancy = Some(match (habit, &answer_folder) {
            (Some((before, after)), _) => {
                OsStr::from_bytes(&[&before[..], &reading.case, after].concat()).into()
            }
            (None, Some(answers)) if !is_loose && reading.is_bare() => {
                answers.join(OsStr::from_bytes(name))
            }
            (None, Some(answers)) if !is_loose => {
                answers.join(OsStr::from_bytes(&reading.answer_name(name)))
            }
            (None, _) => folder.path.join(OsStr::from_bytes(&reading.answer_name(name))),
        });
    }
}

/// Turns slots into pairs, or says what is wrong with each. `problem` is named in the remedy.
pub fn settle(
    slots: Vec<Slot>,
    answers: Answers,
    (problem, has_reference): (&Path, bool),
    warnings: &mut Vec<String>,
) -> Result<Vec<Pair>, Fault> {
    let has_firm = slots.iter().any(Slot::is_firm);
    let (mut pairs, mut faults, mut unanswered) = (Vec::new(), Vec::new(), false);
    for slot in slots {
        warnings.extend(slot.strays.iter().map(|stray| {
            format!("{} is not used: no input beside it has that name", stray.display())
        }));
        if !(slot.is_firm() || slot.is_bare_number() || (!has_firm && slot.is_lone_input())) {
            let Member { entry, reading } = &slot.members[0];
            let is_numbered =
                entry.key.ends_with(".txt") && reading.case.iter().any(u8::is_ascii_digit);
            if !reading.is_bare() || is_numbered || entry.kind == Kind::Dangling {
                let path = slot.path().display();
                warnings.push(format!("{path} is not used as a case: no file pairs with it"));
            }
            continue;
        }
        faults.extend(slot.members.iter().filter_map(|member| unusable(&member.entry)));
        let paths = |role| slot.with(role).map(|m| m.entry.path.clone()).collect::<Vec<_>>();
        let (inputs, mut found) = (paths(Role::Input), paths(Role::Answer));
        if answers == Answers::Optional {
            found.extend(slot.vacancy);
        }
        match (&inputs[..], &found[..]) {
            ([input], [answer]) => {
                let (input, answer) = (input.clone(), answer.clone());
                let attachments = Attachments::read(&slot.attached)?;
                pairs.push(Pair { trail: slot.trail, name: slot.name, input, answer, attachments });
            }
            ([input], []) => {
                unanswered = true;
                faults.push(format!("{} has no answer", input.display()));
            }
            ([], _) => faults.push(format!("{} has no input; add it or remove this", and(&found))),
            ([_], _) => faults.push(format!("{} answer one input; keep one", and(&found))),
            _ => faults.push(format!("{} are inputs of one case; rename one", and(&inputs))),
        }
    }
    if faults.is_empty() {
        return Ok(pairs);
    }
    let remedy = unanswered.then(|| {
        let word = shell_word(&problem.to_string_lossy());
        let from = if has_reference { "" } else { " --from SOLUTION" };
        format!("to make the missing answers, run: tribunal generate {word}{from}")
    });
    Err(Fault::Cases { path: problem.to_owned(), faults, remedy })
}

fn and(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(" and ")
}

fn unusable(entry: &Entry) -> Option<String> {
    let cause = match entry.kind {
        Kind::Dangling => "is a link to nothing; mend or remove it".to_owned(),
        Kind::Special | Kind::Folder => "is not a regular file; save its data in one".to_owned(),
        Kind::File => {
            let error = host::check_readable(&entry.path).err()?;
            format!("cannot be read: {error}")
        }
    };
    Some(format!("{} {cause}", entry.path.display()))
}

/// Whether a file is a program built for Linux or macOS.
pub fn is_executable(entry: &Entry) -> bool {
    let mut magic = [0; 4];
    // Asking first spares ordinary inputs an open.
    entry.kind == Kind::File
        && (entry.key == "a.out" || host::may_execute(&entry.path))
        && File::open(&entry.path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && matches!(&magic, b"\x7FELF" | b"\xCF\xFA\xED\xFE")
}

/// A file's name as it appears in reports.
pub fn shown(name: &[u8]) -> String {
    if name.iter().all(u8::is_ascii_graphic) {
        return String::from_utf8_lossy(name).into_owned();
    }
    visible_line(name).nfc().collect()
}
