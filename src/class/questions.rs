//! Asks the teacher what is in doubt about each student's own work: which attempts count, which file is
//! a program, and how late it was. It also gathers all of a class's questions for the reports.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use jiff::SignedDuration;

use super::file_names::{file_name, has_extension};
use super::policy::{Lateness, Policy};
use super::review::{Fact, answer, work_hash};
use super::sheets::quoted_list;
use crate::language::Catalog;
use crate::language::documents::{is_notebook, notebook_script};
use crate::model::{
    Answer, Attempt, Download, GradedStudent, HandIn, MatchedWork, OpenQuestion, Outcome, Question,
    QuestionKind, SuppliedFile, Work,
};

/// The most files or attempts that are offered as answers to one question.
const MAX_CANDIDATES: usize = 8;

/// Adds the questions to the download's hand-ins. `graded` has each one's result, and loses the totals
/// that are in doubt. It is empty in a dry run.
pub fn ask_about_work(
    download: &mut Download,
    graded: &mut [GradedStudent],
    policy: &Policy,
    catalog: &Catalog,
) {
    let mut undated = Vec::new();
    for (index, hand_in) in download.hand_ins.iter_mut().enumerate() {
        let mut result = graded.get_mut(index);
        let judged = policy.attempts_to_judge(hand_in);
        let Some(&last_judged) = judged.last() else { continue };
        let graded_attempt = result.as_ref().and_then(|result| result.attempt);
        let counted = graded_attempt.map_or(last_judged, |attempt| attempt.number - 1);
        let asker = WorkQuestions { hand_in, result: result.as_deref(), policy, catalog };

        // The server's attempts have known times, and each holds whole programs.
        let about_attempts =
            if download.is_from_server { None } else { asker.about_attempts(&judged) };
        let mut doubt = None;
        if about_attempts.is_some() {
            doubt = Some("the teacher has yet to say which attempts count");
        } else if (0..policy.problems.len())
            .any(|problem| asker.may_prefer_other_version(counted, problem))
        {
            doubt = Some("the teacher has yet to say which version counts");
        }
        let mut questions =
            about_attempts.map_or_else(|| asker.about_programs(counted), |question| vec![question]);
        let can_lose_points = !policy.rubric.is_empty()
            || asker.result.is_none_or(|result| result.subtotal != Some(0.0));
        match policy.lateness(hand_in, counted) {
            Lateness::Undated if can_lose_points => undated.push(index),
            lateness if can_lose_points && lateness.is_unknown() => {
                questions.push(asker.about_lateness(lateness))
            }
            _ => {}
        }
        if let Some(reason) = doubt
            && let Some(result) = &mut result
        {
            result.withhold_total(reason);
        }
        if !hand_in.is_graded_by_hand {
            hand_in.questions.extend(questions.into_iter().map(Arc::new));
        }
    }
    ask_about_undated(download, &undated);
}

/// Returns each question once, with all the students who wait for it.
pub fn gather(download: &Download) -> Vec<OpenQuestion> {
    let mut open: Vec<OpenQuestion> = Vec::new();
    // A question that a whole class shares is long, so it is first looked for by its address.
    let mut by_address = HashMap::new();
    let mut by_contents = HashMap::new();
    for hand_in in &download.hand_ins {
        for question in &hand_in.questions {
            let index = *by_address
                .entry(Arc::as_ptr(question))
                .or_insert_with(|| *by_contents.entry(question).or_insert(open.len()));
            if index == open.len() {
                open.push(OpenQuestion { question: question.clone(), students: Vec::new() });
            }
            open[index].students.push(hand_in.student.key.clone());
        }
    }
    // The answer to an earlier kind may settle a later one.
    open.sort_by_key(|open| open.question.kind);
    open
}

fn ask_about_undated(download: &mut Download, students: &[usize]) {
    let mut seen = HashSet::new();
    let mut keys: Vec<_> =
        students.iter().map(|&index| &download.hand_ins[index].download_keys[0]).collect();
    keys.retain(|&key| seen.insert(key));
    let question = Arc::new(Question {
        kind: QuestionKind::Lateness,
        text: format!(
            "Lateness costs points, and no time that can be read says when {} handed in. Moodle has its times \
             in the grading worksheet, which --gradebook takes.",
            quoted_list(&keys)
        ),
        answers: vec![answer(
            "They were on time; for anybody who was not, add a decision such as `late = \"2 days\"` below",
            &keys,
            None,
            &Fact::Late(SignedDuration::ZERO),
        )],
    });
    for &index in students {
        download.hand_ins[index].questions.push(question.clone());
    }
}

struct WorkQuestions<'a> {
    hand_in: &'a HandIn,
    result: Option<&'a GradedStudent>,
    policy: &'a Policy,
    catalog: &'a Catalog,
}

impl WorkQuestions<'_> {
    fn key(&self) -> &str {
        &self.hand_in.download_keys[0]
    }

    fn question(&self, kind: QuestionKind, text: String, choices: Vec<(String, Fact)>) -> Question {
        let hash = work_hash(self.hand_in);
        let to_answer = |(meaning, fact): (String, Fact)| Answer {
            is_pattern: matches!(fact, Fact::Late(delay) if !delay.is_zero()),
            files: self.files_chosen_by(&fact),
            ..answer(&meaning, &[self.key()], Some(&hash), &fact)
        };
        Question { kind, text, answers: choices.into_iter().map(to_answer).collect() }
    }

    fn files_chosen_by(&self, fact: &Fact) -> Vec<SuppliedFile> {
        let attempts = &self.hand_in.attempts;
        match fact {
            Fact::Program { path: Some(path), .. } | Fact::Rename { path, .. } => {
                let mut files = attempts.iter().flat_map(|attempt| &attempt.readable_files);
                Vec::from_iter(files.rfind(|file| file.name == Path::new(path)).cloned())
            }
            Fact::Attempts(numbers) if numbers.len() == 1 => {
                attempts[numbers[0] - 1].readable_files.clone()
            }
            _ => Vec::new(),
        }
    }

    /// Asks which attempts count, if their order is not known, or if one that may count seems to hold only
    /// what was mended.
    fn about_attempts(&self, judged: &[usize]) -> Option<Question> {
        let attempts = &self.hand_in.attempts;
        if attempts.len() == 1 || attempts.iter().any(|attempt| attempt.is_chosen) {
            return None;
        }
        let has_lost_points = self
            .result
            .is_none_or(|result| result.rows().any(|row| row.score() != Some(row.max_score)));
        let is_partial = |&later: &usize| {
            attempts[..later].iter().any(|earlier| lacks_part_of(&attempts[later], earlier))
        };
        let (cause, last) = if attempts.iter().any(|attempt| attempt.time.is_none()) {
            ("Their times cannot be read, so their order is not known.".to_owned(), attempts.len())
        } else if has_lost_points {
            let number = judged.iter().copied().rfind(is_partial)? + 1;
            (format!("Number {number} lacks files that an earlier one had."), number)
        } else {
            return None;
        };

        let together =
            format!("All up to {last} together, with later files in place of earlier ones");
        let mut choices = vec![(together, Fact::Attempts((1..=last).collect()))];
        for (index, attempt) in attempts.iter().enumerate().rev().take(MAX_CANDIDATES) {
            let files = attempt.files.iter().filter(|file| file.is_handed_in());
            let files = quoted_list(files.take(MAX_CANDIDATES).map(|file| file_name(&file.path)));
            choices.push((
                format!("Only number {}, which has {files}", index + 1),
                Fact::Attempts(vec![index + 1]),
            ));
        }
        Some(self.question(
            QuestionKind::Attempts,
            format!("Which attempts of {} count? {cause}", self.key()),
            choices,
        ))
    }

    /// Returns whether a problem's submission lost points that another version of it might earn.
    fn may_prefer_other_version(&self, counted: usize, problem: usize) -> bool {
        let Some(result) = self.result else { return false };
        let Work { row, overridden, .. } = &result.work[problem];
        overridden.is_none()
            && self.hand_in.attempts[counted].with_other_version.contains(&problem)
            && row.score().is_some_and(|score| score < row.max_score)
    }

    fn about_programs(&self, counted: usize) -> Vec<Question> {
        let attempt = &self.hand_in.attempts[counted];
        let mut questions = Vec::new();
        // The ids of the problems that no file could be for, by the cause.
        let mut without_candidates: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for (index, (problem, matched)) in
            self.policy.problems.iter().zip(&attempt.work).enumerate()
        {
            let work = self.result.map(|result| &result.work[index]);
            if work.is_some_and(|work| work.overridden.is_some()) {
                continue;
            }
            let unjudged = matched.unjudged_outcome();
            let cause = match work.map(|work| &work.row.outcome).or(unjudged.as_ref()) {
                Some(Outcome::Ambiguous(cause) | Outcome::Unreadable(cause)) => cause,
                _ if self.may_prefer_other_version(counted, index) => {
                    "the one that was judged loses points, and there is another version"
                }
                _ => continue,
            };
            let candidates = self.program_choices(attempt, index, cause);
            if candidates.is_empty() {
                without_candidates.entry(cause.to_owned()).or_default().push(&problem.id);
            } else {
                questions.push(self.about_program(&[&problem.id], cause, candidates));
            }
        }
        for (cause, problems) in without_candidates {
            questions.push(self.about_program(&problems, &cause, Vec::new()));
        }
        questions
    }

    /// Asks for the program of one problem, or of several that have no `choices`.
    fn about_program(
        &self,
        problems: &[&str],
        cause: &str,
        mut choices: Vec<(String, Fact)>,
    ) -> Question {
        let none_for = |id: &str| Fact::Program { problem: id.to_owned(), path: None };
        let none_index = choices.len();
        choices.push(("There is none, which scores 0".to_owned(), none_for(problems[0])));
        let keep = Fact::Cell { replaces: false, holds: None };
        choices.push(("I will enter this student's grade by hand".to_owned(), keep));
        let key = self.key();
        let text = format!(
            "What is the program of {key} for {}? As it stands, {cause}.",
            problems.join(", ")
        );

        let mut question = self.question(QuestionKind::Program, text, choices);
        for id in &problems[1..] {
            let more = answer("", &[key], Some(&work_hash(self.hand_in)), &none_for(id));
            question.answers[none_index].lines += &format!("\n{}", more.lines);
        }
        question
    }

    /// Offers the sources that no other problem uses, with those that `cause` names first. A file that may
    /// be code under the wrong extension is offered under another name.
    fn program_choices(&self, attempt: &Attempt, index: usize, cause: &str) -> Vec<(String, Fact)> {
        let problem = &self.policy.problems[index].id;
        let mut files: Vec<_> = attempt.files.iter().filter(|file| file.is_handed_in()).collect();
        let language = files.iter().find_map(|file| self.catalog.of_file(&file.path));
        let usual_extension = language.map_or("py", |language| &language.extensions()[0]);
        files.retain(|file| file.used_for.is_empty() || file.used_for.contains(problem));
        files.sort_by_key(|file| !cause.contains(&*file.path.to_string_lossy()));
        let is_judged_notebook = matches!(&attempt.work[index], MatchedWork::Found { path, .. }
            if fs::read(path).is_ok_and(|contents| notebook_script(&contents).is_ok()));

        let program = |path| Fact::Program { problem: problem.clone(), path };
        let mut choices = Vec::new();
        for file in files {
            let path = file.path.display().to_string();
            let read_as = |extension: &str| {
                let name = format!("{problem}.{extension}");
                (format!("{path}, read as {name}"), Fact::Rename { path: path.clone(), name })
            };
            if has_extension(&path, &["txt", "pyw"]) || file.path.extension().is_none() {
                choices.push(read_as(usual_extension));
            } else if !file.used_for.is_empty() && is_judged_notebook {
                choices.push(read_as("ipynb"));
            } else if self.catalog.of_file(&file.path).is_some() || is_notebook(&path) {
                choices.push((path.clone(), program(Some(path))));
            }
        }
        choices.truncate(MAX_CANDIDATES);
        choices
    }

    fn about_lateness(&self, lateness: Lateness) -> Question {
        let (cause, deadline) = match lateness {
            Lateness::UnknownExtension => (
                "The worksheet shows an extension whose date cannot be read for certain.",
                "extension",
            ),
            _ => (
                "The course system marks it late, and does not say by how much.",
                "assignment's deadline",
            ),
        };
        let choices = vec![
            (
                format!("By 1 day after the {deadline}, or by what you write in its place"),
                Fact::Late(SignedDuration::from_hours(24)),
            ),
            ("It was on time".to_owned(), Fact::Late(SignedDuration::ZERO)),
        ];
        self.question(
            QuestionKind::Lateness,
            format!("How late was the work of {}? {cause}", self.key()),
            choices,
        )
    }
}

/// Returns whether an attempt lacks a problem that an earlier one has, or has only some of the files of
/// its program.
fn lacks_part_of(later: &Attempt, earlier: &Attempt) -> bool {
    later.work.iter().zip(&earlier.work).any(|pair| match pair {
        (MatchedWork::Missing(_), earlier) => !matches!(earlier, MatchedWork::Missing(_)),
        (MatchedWork::Unreadable(_), MatchedWork::Found { .. }) => true,
        (MatchedWork::Found { .. }, MatchedWork::Found { .. }) => {
            let (later, earlier) = (program_names(pair.0), program_names(pair.1));
            later.len() < earlier.len() && later.is_subset(&earlier)
        }
        _ => false,
    })
}

fn program_names(work: &MatchedWork) -> HashSet<String> {
    let MatchedWork::Found { path, program_files, .. } = work else { return HashSet::new() };
    let paths = if program_files.is_empty() { std::slice::from_ref(path) } else { program_files };
    paths.iter().map(|path| file_name(path).into_owned()).collect()
}
