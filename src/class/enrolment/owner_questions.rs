//! Asks the teacher about the hand-ins whose owners are in doubt, and finds whom each doubt touches.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::owners::{Doubt, Owners};
use crate::class::review::{Fact, answer, work_hash};
use crate::class::sheets::class_list::ClassList;
use crate::class::sheets::{quoted_list, refers_to, warn_about};
use crate::model::{Answer, CourseSystem, Download, HandIn, MatchedWork, Question, QuestionKind};

/// The most students that are offered as the owner of one hand-in.
const MAX_CANDIDATES: usize = 8;

/// A question whose answer may give work to students who have none so far.
pub struct AbsenceDoubt {
    pub question: Arc<Question>,
    /// Their indices among the listed, or `None` if it could be any of them.
    pub students: Option<Vec<usize>>,
}

/// Adds the questions to the hand-ins. A student whom two hand-ins claim is taken from both.
pub fn ask(
    download: &mut Download,
    owners: &mut [Owners],
    listed: &ClassList,
    warnings: &mut Vec<String>,
) -> Vec<AbsenceDoubt> {
    let mut asker = OwnerQuestions { download, owners, listed, doubts: Vec::new() };
    asker.ask_about_rivals();
    let placed: HashSet<_> =
        asker.owners.iter().flat_map(|owners| owners.students.clone()).collect();
    let absent: Vec<_> =
        (0..listed.entries.len()).filter(|index| !placed.contains(index)).collect();

    let mut unlisted = Vec::new();
    let mut partial_groups = Vec::new();
    let has_gradebook = listed.entries[0].cell.is_some();
    for index in 0..asker.owners.len() {
        let students = &asker.owners[index].students;
        if has_gradebook && students.iter().any(|&student| listed.entries[student].cell.is_none()) {
            asker.ask_about_missing_row(index, &absent);
        }
        match &asker.owners[index].doubt {
            Some(Doubt::Candidates(candidates)) => {
                asker.ask_whose(index, Some(candidates.clone()), &absent)
            }
            Some(Doubt::Unknown) => asker.ask_whose(index, None, &absent),
            Some(Doubt::Teammates(members)) => {
                asker.ask_about_teammates(index, members.clone(), &placed)
            }
            Some(Doubt::OtherMembers) => partial_groups.push(index),
            Some(Doubt::NotListed) => {
                unlisted.push(asker.download.hand_ins[index].student.key.clone())
            }
            Some(Doubt::Rivalled) | None => {}
        }
    }
    asker.ask_about_members(&partial_groups);
    warn_about(
        warnings,
        "the sheet has no row for these, so their grades are only in grades.csv:",
        &unlisted,
    );
    asker.doubts
}

struct OwnerQuestions<'a> {
    download: &'a mut Download,
    owners: &'a mut [Owners],
    listed: &'a ClassList,
    doubts: Vec<AbsenceDoubt>,
}

impl OwnerQuestions<'_> {
    fn key(&self, hand_in: usize) -> &str {
        &self.download.hand_ins[hand_in].student.key
    }

    fn labels(&self, students: &[usize]) -> Vec<String> {
        students.iter().map(|&student| self.listed.entries[student].label.clone()).collect()
    }

    /// Makes the answer that a hand-in is the work of the students with these labels.
    fn owned_by(&self, meaning: &str, hand_in: usize, labels: Vec<String>) -> Answer {
        let hash = work_hash(&self.download.hand_ins[hand_in]);
        answer(meaning, &[self.key(hand_in)], Some(&hash), &Fact::Owners(labels))
    }

    fn part_of(&self, part: usize, whole: usize) -> Answer {
        let meaning =
            format!("{} is more work of whoever handed in {}", self.key(part), self.key(whole));
        answer(&meaning, &[self.key(part)], None, &Fact::PartOf(self.key(whole).to_owned()))
    }

    fn add(
        &mut self,
        text: String,
        answers: Vec<Answer>,
        students: Option<Vec<usize>>,
    ) -> Arc<Question> {
        let question = Arc::new(Question { kind: QuestionKind::Owner, text, answers });
        self.doubts.push(AbsenceDoubt { question: question.clone(), students });
        question
    }

    fn ask_about_rivals(&mut self) {
        let mut claims: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (hand_in, owners) in self.owners.iter().enumerate() {
            for &student in &owners.students {
                claims.entry(student).or_default().push(hand_in);
            }
        }
        // The members of one group have the same rivals, and are asked about together.
        let mut students_by_rivals: BTreeMap<Vec<usize>, Vec<usize>> = BTreeMap::new();
        for (student, rivals) in claims.into_iter().filter(|(_, rivals)| rivals.len() > 1) {
            students_by_rivals.entry(rivals).or_default().push(student);
        }

        for (rivals, students) in students_by_rivals {
            for &rival in &rivals {
                self.owners[rival].students.retain(|student| !students.contains(student));
            }
            let mut answers = Vec::new();
            for &winner in rivals.iter().take(MAX_CANDIDATES) {
                let losers = rivals.iter().filter(|&&rival| rival != winner);
                let lines = losers.map(|&loser| {
                    self.owned_by("", loser, self.labels(&self.owners[loser].students)).lines
                });
                let lines = lines.collect::<Vec<_>>().join("\n");
                let meaning = format!("Only {} is", self.key(winner));
                answers.push(Answer { meaning, lines, ..Answer::default() });
            }
            answers.push(self.part_of(rivals[1], rivals[0]));
            let namesakes = self.namesakes_of(&students);
            for label in self.labels(&namesakes).into_iter().take(MAX_CANDIDATES) {
                for &rival in rivals.iter().take(MAX_CANDIDATES) {
                    let meaning = format!("{} is the work of {label}", self.key(rival));
                    answers.push(self.owned_by(&meaning, rival, vec![label.clone()]));
                }
            }
            let text = format!(
                "Each of {} seems to be the work of {}.",
                quoted_list(rivals.iter().map(|&rival| self.key(rival))),
                self.labels(&students).join(" and ")
            );
            let question = self.add(text, answers, Some([students, namesakes].concat()));
            for rival in rivals {
                self.owners[rival].doubt.get_or_insert(Doubt::Rivalled);
                self.download.hand_ins[rival].questions.push(question.clone());
            }
        }
    }

    /// Returns the other students who have the name of one of `students`.
    fn namesakes_of(&self, students: &[usize]) -> Vec<usize> {
        let entries = &self.listed.entries;
        let names: Vec<_> = students.iter().map(|&student| &entries[student].name).collect();
        let others = (0..entries.len()).filter(|other| !students.contains(other));
        others
            .filter(|&other| {
                !entries[other].name.is_empty() && names.contains(&&entries[other].name)
            })
            .collect()
    }

    /// Asks whose a hand-in is. Without `candidates`, it may be that of anybody who is `absent`.
    fn ask_whose(&mut self, index: usize, candidates: Option<Vec<usize>>, absent: &[usize]) {
        let hand_in = &self.download.hand_ins[index];
        let mut offered = candidates.clone().unwrap_or_else(|| absent.to_vec());
        offered.sort_by_cached_key(|&student| {
            !shares_word(&hand_in.student.key, &self.listed.entries[student].name)
        });
        let labels = self.labels(&offered[..offered.len().min(MAX_CANDIDATES)]).into_iter();
        let mut answers: Vec<_> = labels
            .map(|label| self.owned_by(&format!("It is the work of {label}"), index, vec![label]))
            .collect();

        // A course system keeps all of a student's files together, but a plain folder may not.
        let may_be_part = self.download.system == CourseSystem::Plain || hand_in.is_stray;
        let wholes: Vec<_> = (0..self.owners.len())
            .filter(|&other| {
                let students = &self.owners[other].students;
                may_be_part
                    && match &candidates {
                        Some(candidates) => {
                            students.iter().any(|student| candidates.contains(student))
                        }
                        None => students
                            .iter()
                            .any(|&student| self.may_be_more_of(index, other, student)),
                    }
            })
            .collect();
        answers.extend(wholes.iter().take(MAX_CANDIDATES).map(|&whole| self.part_of(index, whole)));
        answers.push(self.owned_by("It is nobody's", index, Vec::new()));

        let text = format!(
            "Whose work is {}? It fits {} in the sheet. `owners` may list any of those, or several for a group.",
            quoted_list([self.key(index)]),
            if candidates.is_some() { "no single student" } else { "nobody" }
        );
        let question = self.add(text, answers, candidates);
        self.download.hand_ins[index].questions.push(question.clone());
        for whole in wholes {
            self.download.hand_ins[whole].hold_for(question.clone());
        }
    }

    /// Returns whether a hand-in that fits nobody may be more of the hand-in `whole`, which is the work
    /// of `student`: it has only problems that the whole lacks, or its name holds the student's.
    fn may_be_more_of(&self, part: usize, whole: usize, student: usize) -> bool {
        let hand_ins = &self.download.hand_ins;
        let mut pairs = handed_in(&hand_ins[part])
            .zip(handed_in(&hand_ins[whole]))
            .filter(|(has, _)| *has)
            .peekable();
        if pairs.peek().is_some() && pairs.all(|(_, whole_has)| !whole_has) {
            return true;
        }
        let student = self.listed.entries[student].as_student();
        let words: Vec<_> = self.key(part).split(['_', '-', ' ', '.', '(']).take(8).collect();
        let mut runs = (1..=words.len()).flat_map(|length| words.windows(length));
        runs.any(|run| refers_to(&run.join("-"), &student))
    }

    /// Asks about a hand-in of somebody whom only the roster lists, and who may be in the gradebook under
    /// another name.
    fn ask_about_missing_row(&mut self, index: usize, absent: &[usize]) {
        let with_rows =
            absent.iter().filter(|&&student| self.listed.entries[student].cell.is_some());
        let students: Vec<_> = with_rows.copied().collect();
        let labels = self.labels(&students[..students.len().min(MAX_CANDIDATES)]).into_iter();
        let answers = labels
            .map(|label| self.owned_by(&format!("It is the work of {label}"), index, vec![label]))
            .collect();
        let text = format!(
            "The roster lists the owner of {}, and no row of the gradebook fits them.",
            quoted_list([self.key(index)])
        );
        self.add(text, answers, Some(students));
    }

    fn ask_about_teammates(
        &mut self,
        index: usize,
        mut members: Vec<usize>,
        placed: &HashSet<usize>,
    ) {
        members.retain(|member| !placed.contains(member));
        let owners = self.owners[index].students.clone();
        if members.is_empty() || owners.is_empty() {
            return;
        }
        let text = format!(
            "Is {} also the work of {}? The roster has them in one group, but in some groups several students handed in.",
            quoted_list([self.key(index)]),
            self.labels(&members).join(" and ")
        );
        let answers = vec![
            self.owned_by(
                "It is theirs too",
                index,
                self.labels(&[&owners[..], &members].concat()),
            ),
            self.owned_by("It is not", index, self.labels(&owners)),
        ];
        self.add(text, answers, Some(members));
    }

    fn ask_about_members(&mut self, groups: &[usize]) {
        if groups.is_empty() {
            return;
        }
        let lines = groups.iter().map(|&group| {
            let mut labels = self.labels(&self.owners[group].students);
            labels.push("ANOTHER MEMBER".to_owned());
            self.owned_by("", group, labels).lines
        });
        let lines = lines.collect::<Vec<_>>().join("\n");
        let text = format!(
            "Who else is in {}? The download names a group, and only one of its members. A --roster with a \
             column Group would say too.",
            quoted_list(groups.iter().map(|&group| self.key(group)))
        );
        self.add(
            text,
            vec![Answer {
                meaning: "List each group's members".to_owned(),
                lines,
                is_pattern: true,
                ..Answer::default()
            }],
            None,
        );
    }
}

/// Yields, for each problem, whether the last attempt has anything for it.
fn handed_in(hand_in: &HandIn) -> impl Iterator<Item = bool> {
    let work = hand_in.attempts.last().into_iter().flat_map(|attempt| &attempt.work);
    work.map(|matched| !matches!(matched, MatchedWork::Missing(_)))
}

fn shares_word(key: &str, name: &str) -> bool {
    let key = key.to_lowercase();
    name.to_lowercase().split([' ', ',']).any(|word| word.len() > 2 && key.contains(word))
}
