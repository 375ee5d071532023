//! Compares an assignment's rules with the download (all that the class handed in), before anything
//! is judged.
//!
//! A rule that does not name exactly one student is an error. A rule that the download has too few
//! facts for, such as a deadline without submission times, gives a warning.

use std::collections::HashSet;

use toml::Spanned;

use super::error::PolicyError;
use super::lateness::Lateness;
use super::settings::Policy;
use crate::class::sheets::{quoted_list, refers_to, warn_about};
use crate::config::AttemptRule;
use crate::model::{CourseSystem, Disclosure, Download, Extension, Student};
use crate::text::{Diagnostic, suggest};
use crate::units::show_score;

impl Policy {
    /// Makes sure that each extension and adjustment names one student, and warns of the rules that
    /// cannot be fully applied to this download.
    pub fn check(
        &self,
        download: &Download,
        warnings: &mut Vec<String>,
    ) -> Result<(), PolicyError> {
        let mut extended_keys = HashSet::new();
        for (name, _) in &self.late_rules.extensions {
            let key = &self.find_student(name, download)?.key;
            if !extended_keys.insert(key) {
                let title = format!("`{key}` has two extensions");
                return Err(self.file.error(name.span(), title, "keep one of the two").into());
            }
        }
        for adjustment in &self.adjustments {
            self.find_student(&adjustment.student, download)?;
        }

        warnings.extend(self.disclosure_warning());
        if self.name.is_none() && !self.all_names.is_empty() {
            warnings.push(format!(
                "no assignment in tribunal.toml is named after these problems' folder, so the \
                 defaults apply; to use one of {}, pass --assignment",
                quoted_list(&self.all_names)
            ));
        }
        if self.late_rules.has_penalty() || self.attempt_rule == AttemptRule::LastOnTime {
            self.warn_of_missing_times(download, warnings);
            self.warn_of_worksheet_extensions(download, warnings);
        }
        Ok(())
    }

    /// Returns a warning if some problems show students their hidden cases, and the assignment does
    /// not say that this is meant. Such problems may have been borrowed from a practice judge.
    pub fn disclosure_warning(&self) -> Option<String> {
        let open_problems =
            self.problems.iter().filter(|problem| problem.disclosure >= Some(Disclosure::Input));
        let ids: Vec<_> = open_problems.map(|problem| &*problem.id).collect();
        if ids.is_empty() || self.disclosure.is_some() {
            return None;
        }
        Some(format!(
            "students will see the hidden cases of {}, as the problem's `feedback` allows; set the \
             assignment's `feedback` in tribunal.toml to confirm or limit that",
            ids.join(", ")
        ))
    }

    /// Returns the one student that a name or id in tribunal.toml refers to.
    fn find_student<'a>(
        &self,
        setting: &Spanned<String>,
        download: &'a Download,
    ) -> Result<&'a Student, Diagnostic> {
        let name = setting.get_ref();
        let students = download.hand_ins.iter().map(|hand_in| &hand_in.student);
        let found: Vec<_> = students.clone().filter(|student| refers_to(name, student)).collect();

        match found[..] {
            [student] => Ok(student),
            [] => {
                let known_names = students.flat_map(|student| {
                    [&student.key, &student.name].into_iter().chain(&student.ids)
                });
                let hint = match suggest(name, known_names.map(String::as_str)) {
                    Some(suggestion) => &format!("did you mean `{suggestion}`?"),
                    None => {
                        "use a name or id that --dry-run shows; --roster or --gradebook adds \
                         logins, and those who handed in nothing"
                    }
                };
                Err(self.file.error(setting.span(), format!("no student is called `{name}`"), hint))
            }
            _ => {
                let ids = found.iter().map(|student| student.ids.first().unwrap_or(&student.key));
                let title = format!("several students are called `{name}`");
                let hint = format!("write one of {}", quoted_list(ids));
                Err(self.file.error(setting.span(), title, hint))
            }
        }
    }

    /// Warns of the students whose lateness cannot be measured, and of what is assumed for them.
    fn warn_of_missing_times(&self, download: &Download, warnings: &mut Vec<String>) {
        let mut marked_late = Vec::new();
        let mut marked_late_with_extension = Vec::new();
        let mut undated = Vec::new();
        let mut any_dated = false;
        for hand_in in &download.hand_ins {
            let Some(attempt) = hand_in.attempts.last() else { continue };
            let student = &hand_in.student;
            if self.late_rules.lateness(student, attempt) == Lateness::MarkedLate {
                marked_late.push(&student.key);
            } else if attempt.time.is_some() {
                any_dated = true;
            } else if attempt.marked_late {
                marked_late_with_extension.push(&student.key);
            } else if download.system != CourseSystem::Canvas {
                // Canvas marks every late attempt, so one without a mark is known to be on time.
                undated.push(&student.key);
            }
        }

        if any_dated && self.late_rules.deadline.is_none() {
            warnings.push("the assignment has no `deadline`, so nothing counts as late".to_owned());
        }
        if let Some(penalty) = self.late_rules.penalty(Lateness::MarkedLate) {
            let message = format!(
                "the download tells who was late but not by how much, so these lose the least \
                 penalty, {}%, with no grace or cutoff; make sure that the course system does \
                 not deduct as well:",
                show_score(penalty.percent)
            );
            warn_about(warnings, &message, &marked_late);
        }
        warn_about(
            warnings,
            "marked late, but with an extension and no time to hold against it, so not penalised:",
            &marked_late_with_extension,
        );
        if !undated.is_empty() {
            let students = if any_dated { &quoted_list(undated) } else { "the students" };
            let mut warning =
                format!("nothing tells when {students} handed in, so they count as on time");
            if download.system == CourseSystem::Moodle {
                warning +=
                    "; pass the grading worksheet, as downloaded in English, with --gradebook";
            }
            warnings.push(warning);
        }
    }

    /// Warns which of the extensions in Moodle's worksheet are applied, and which cannot be read.
    fn warn_of_worksheet_extensions(&self, download: &Download, warnings: &mut Vec<String>) {
        let mut applied = Vec::new();
        let mut unreadable = Vec::new();
        for hand_in in &download.hand_ins {
            let student = &hand_in.student;
            match hand_in.attempts.last().and_then(|attempt| attempt.extension) {
                None => {}
                // An extension in tribunal.toml overrides the worksheet's.
                Some(_) if self.late_rules.extension_of(student).is_some() => {}
                Some(Extension::Until(_)) => applied.push(&student.key),
                Some(Extension::Unreadable) => unreadable.push(&student.key),
            }
        }

        warn_about(warnings, "the extensions in the worksheet are applied to", &applied);
        warn_about(
            warnings,
            "the worksheet shows extensions whose dates cannot be read, so they are not applied; \
             add them to `extensions` in tribunal.toml:",
            &unreadable,
        );
    }
}
