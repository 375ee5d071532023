//! Finds whom each of the teacher's decisions is about, and notices when that work has changed.
//!
//! A decision about files names a hand-in by its key in the download, since it is needed before any
//! student is matched. Any other may name a student in any way, and is bound to them afterwards.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::fact::{Fact, answer};
use super::file::{Decision, read_decisions};
use crate::class::sheets::class_list::ClassList;
use crate::class::sheets::columns::parse_number;
use crate::class::sheets::entries::CellState;
use crate::class::sheets::identity::refers_to;
use crate::class::sheets::messages::{quoted_list, warn_about};
use crate::model::{Download, HandIn, Question, QuestionKind};
use crate::text::{Diagnostic, TomlFile, suggest};

pub struct Review {
    file: TomlFile,
    /// The decisions that no later one replaces, in the order of the file.
    decisions: Vec<Decision>,
    /// The indices of the decisions about each name, as it is written.
    by_name: HashMap<String, Vec<usize>>,
    /// The indices of the decisions about each student's key. `bind` fills this.
    by_student: HashMap<String, Vec<usize>>,
    /// The indices of the decisions that were found to be about a hand-in of the download.
    about_download: HashSet<usize>,
    /// The `Fact::basis` that each decision first applied to. The out folder's record keeps these.
    pub decided_on: BTreeMap<String, String>,
}

impl Default for Review {
    fn default() -> Self {
        Self::new(TomlFile::new("", ""), &[], BTreeMap::new()).expect("an empty file is valid")
    }
}

impl Review {
    pub fn new(
        file: TomlFile,
        problem_ids: &[&str],
        mut decided_on: BTreeMap<String, String>,
    ) -> Result<Self, Diagnostic> {
        let mut decisions = read_decisions(&file, problem_ids)?;
        refuse_two_answers(&decisions, &file)?;
        let mut settled = HashSet::new();
        decisions.reverse();
        decisions.retain(|Decision { about, fact, .. }| {
            settled.insert(format!("{about:?} {:?}", fact.topic()))
        });
        decisions.reverse();

        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for (index, decision) in decisions.iter().enumerate() {
            by_name.entry(decision.about.clone()).or_default().push(index);
        }
        let keys: HashSet<_> = decisions.iter().map(decision_key).collect();
        decided_on.retain(|key, _| keys.contains(key));
        let by_student = HashMap::new();
        Ok(Self {
            file,
            decisions,
            by_name,
            by_student,
            about_download: HashSet::new(),
            decided_on,
        })
    }

    /// Yields the facts about the hand-in that has this key in the download.
    pub fn about_key(&self, key: &str) -> impl Iterator<Item = &Fact> {
        self.by_name.get(key).into_iter().flatten().map(|&index| &self.decisions[index].fact)
    }

    /// Yields the facts about a student, the latest first. It yields none before `bind`.
    pub fn about(&self, hand_in: &HandIn) -> impl Iterator<Item = &Fact> {
        let indices = self.by_student.get(&hand_in.student.key).into_iter().flatten();
        indices.rev().map(|&index| &self.decisions[index].fact)
    }

    /// Returns the teacher's word on whether a cell in this state is to be replaced.
    pub fn replaces_cell(&self, hand_in: &HandIn, cell: &CellState) -> Option<bool> {
        let has_text = |text: &String| match cell {
            CellState::Foreign(held) | CellState::Own(held) => {
                held == text
                    || parse_number(held).is_some_and(|number| Some(number) == parse_number(text))
            }
            _ => false,
        };
        self.about(hand_in).find_map(|fact| match fact {
            Fact::Cell { replaces, holds } if holds.as_ref().is_none_or(has_text) => {
                Some(*replaces)
            }
            _ => None,
        })
    }

    pub fn replaces_comment(&self, hand_in: &HandIn) -> Option<bool> {
        self.about(hand_in).find_map(|fact| {
            if let Fact::Comment { replaces } = fact { Some(*replaces) } else { None }
        })
    }

    /// Makes an error that points at the latest decision about `key`.
    pub fn error(&self, key: &str, title: impl AsRef<str>, hint: impl AsRef<str>) -> Diagnostic {
        let index = self.by_name[key].last().expect("a name is listed with its decisions");
        self.file.error(self.decisions[*index].span.clone(), title, hint)
    }

    /// Checks the decisions that name a hand-in by its key, before students are matched.
    pub fn check_download(&mut self, download: &mut Download) -> Result<(), Diagnostic> {
        for hand_in in &mut download.hand_ins {
            let keys = hand_in.download_keys.iter();
            let indices: Vec<_> =
                keys.filter_map(|key| self.by_name.get(key)).flatten().copied().collect();
            for index in indices {
                self.about_download.insert(index);
                self.hold_if_changed(index, hand_in);
                if !hand_in.has_changed_since_decision {
                    self.require_possible(&self.decisions[index], hand_in)?;
                }
            }
        }
        Ok(())
    }

    /// Refuses a decision that names an attempt or a hand-in which does not exist.
    fn require_possible(
        &self,
        Decision { about, fact, span, .. }: &Decision,
        hand_in: &HandIn,
    ) -> Result<(), Diagnostic> {
        let count = hand_in.attempts.len();
        let (title, hint) = match fact {
            Fact::Attempts(numbers) if numbers.last() > Some(&count) => {
                (format!("`{about}` has no attempt after number {count}"), "--dry-run shows them")
            }
            Fact::PartOf(key) if !hand_in.download_keys.contains(key) || key == about => {
                (format!("no other hand-in is called `{key}`"), "use a key that --dry-run shows")
            }
            _ => return Ok(()),
        };
        Err(self.file.error(span.clone(), title, hint))
    }

    /// Finds the students that each decision is about, once the whole class is known.
    pub fn bind(
        &mut self,
        download: &mut Download,
        listed: &ClassList,
        warnings: &mut Vec<String>,
    ) -> Result<(), Diagnostic> {
        if self.decisions.is_empty() {
            return Ok(());
        }
        let mut by_exact_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (position, hand_in) in download.hand_ins.iter().enumerate() {
            let label = hand_in.listed_at.map(|at| &listed.entries[at].label);
            let names = hand_in.download_keys.iter().chain([&hand_in.student.key]).chain(label);
            for name in names.collect::<HashSet<_>>() {
                by_exact_name.entry(name.clone()).or_default().push(position);
            }
        }

        let mut gone = Vec::new();
        for index in 0..self.decisions.len() {
            let is_about_download = self.about_download.contains(&index);
            let positions = match by_exact_name.get(&self.decisions[index].about) {
                Some(positions) => positions.clone(),
                None if is_about_download => continue,
                None => {
                    Vec::from_iter(self.find_student(&self.decisions[index], &download.hand_ins)?)
                }
            };
            if positions.is_empty() {
                gone.push(self.decisions[index].about.clone());
            }
            for position in positions {
                let hand_in = &mut download.hand_ins[position];
                if !is_about_download {
                    self.require_no_files(&self.decisions[index], hand_in)?;
                    self.hold_if_changed(index, hand_in);
                }
                self.by_student.entry(hand_in.student.key.clone()).or_default().push(index);
            }
        }
        gone.dedup();
        warn_about(
            warnings,
            "review.toml has decisions about these, who are no longer in the class:",
            &gone,
        );
        Ok(())
    }

    /// Returns the position of the student whom a decision names by an id or a name, or `None` if the
    /// decision once applied and they have left.
    fn find_student(
        &self,
        decision: &Decision,
        class: &[HandIn],
    ) -> Result<Option<usize>, Diagnostic> {
        let Decision { about, span, work, .. } = decision;
        let found: Vec<_> =
            (0..class.len()).filter(|&at| refers_to(about, &class[at].student)).collect();
        let (title, hint) = match found[..] {
            [position] => return Ok(Some(position)),
            [] if work.is_some() || self.decided_on.contains_key(&decision_key(decision)) => {
                return Ok(None);
            }
            [] => {
                let suggestion = suggest(about, class.iter().map(|hand_in| &*hand_in.student.key));
                let hint = suggestion.map(|key| format!("did you mean `{key}`?"));
                (
                    format!("nobody is called `{about}`"),
                    hint.unwrap_or("use a name that --dry-run shows".into()),
                )
            }
            _ => {
                let keys = quoted_list(found.iter().map(|&at| &class[at].student.key));
                (format!("several students are called `{about}`"), format!("write one of {keys}"))
            }
        };
        Err(self.file.error(span.clone(), title, hint))
    }

    /// Refuses a decision about files that names a student, and so came too late to be applied.
    fn require_no_files(&self, decision: &Decision, hand_in: &HandIn) -> Result<(), Diagnostic> {
        match hand_in.download_keys.first() {
            Some(key) if decision.fact.is_about_files() => Err(self.file.error(
                decision.span.clone(),
                "a decision about files must name the hand-in",
                format!("write `{key}`"),
            )),
            _ => Ok(()),
        }
    }

    /// Asks the teacher if a hand-in is no longer what the decision at `index` was made on.
    fn hold_if_changed(&mut self, index: usize, hand_in: &mut HandIn) {
        let decision @ Decision { about, work, fact, .. } = &self.decisions[index];
        let now = fact.basis(hand_in);
        let first = self
            .decided_on
            .entry(decision_key(decision))
            .or_insert(now.clone().unwrap_or_default());
        let Some(now) = now.filter(|now| now != work.as_ref().unwrap_or(first)) else { return };
        hand_in.has_changed_since_decision = true;
        hand_in.hold_for(Arc::new(Question {
            kind: QuestionKind::ChangedWork,
            text: format!(
                "The work of {about} has changed since review.toml said `{}`. If that no longer holds, remove it.",
                fact.lines()
            ),
            answers: vec![answer("It still holds", &[about], Some(&now), fact)],
        }));
    }
}

/// Refuses decisions that differ about the very same work or cell, as when all answers were copied.
fn refuse_two_answers(decisions: &[Decision], file: &TomlFile) -> Result<(), Diagnostic> {
    let mut first_answers = HashMap::new();
    for Decision { about, work, fact, span } in decisions {
        let subject =
            if let Fact::Cell { holds: holds @ Some(_), .. } = fact { holds } else { work };
        if subject.is_some()
            && *first_answers.entry((about, fact.topic(), subject)).or_insert(fact) != fact
        {
            let title = "an earlier decision gives another answer to this question";
            return Err(file.error(span.clone(), title, "remove one of the two"));
        }
    }
    Ok(())
}

/// Returns the name under which the out folder's record keeps what a decision first applied to.
fn decision_key(decision: &Decision) -> String {
    format!("{}\n{}", decision.about, decision.fact.lines())
}
