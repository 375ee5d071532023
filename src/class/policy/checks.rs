//! Compares an assignment's rules with the download (all that the class handed in), before anything
//! is judged.
//!
//! A rule that does not name exactly one student is an error.

use std::collections::HashSet;

use toml::Spanned;

use super::error::PolicyError;
use super::settings::Policy;
use crate::class::sheets::{quoted_list, refers_to};
use crate::config::AttemptRule;
use crate::model::{CourseSystem, Disclosure, Download, Student};
use crate::text::{Diagnostic, suggest};

impl Policy {
    /// Makes sure that each extension and adjustment names one student, and that times can be held
    /// against a deadline.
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
        let has_times = download
            .hand_ins
            .iter()
            .flat_map(|hand_in| &hand_in.attempts)
            .any(|attempt| attempt.time.is_some());
        let needs_deadline =
            self.late_rules.has_penalty() || self.attempt_rule == AttemptRule::LastOnTime;
        if has_times && needs_deadline && self.late_rules.deadline.is_none() {
            return Err(PolicyError::NoDeadline);
        }
        if self.late_rules.has_penalty() && download.system == CourseSystem::Canvas {
            warnings.push("make sure that Canvas does not deduct for lateness as well".to_owned());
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
}
