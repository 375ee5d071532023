//! Reads the data folder of `serve` for the commands that take it in place of a download.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::cache::Key;
use crate::class::intake::IntakeContext;
use crate::class::policy::Policy;
use crate::class::served::{self, Scorer, ServedStudent, ServedSubmission};
use crate::class::sheets::warn_about;
use crate::model::Download;
use crate::text::natural_cmp;
use crate::web::{Code, DATABASE_FILE, Filter, Role, Store, possible_duplicates};

/// Opens the database if `path` is one, or its folder. A server may be using it.
pub fn open(path: &Path) -> Result<Option<Store>> {
    let folder = if path.ends_with(DATABASE_FILE) { path.parent().unwrap_or(path) } else { path };
    if !folder.join(DATABASE_FILE).is_file() {
        return Ok(None);
    }
    Ok(Some(Store::open_shared(folder).with_context(|| format!("cannot read {}", path.display()))?))
}

/// Returns what the students have submitted to the context's problems.
pub fn download(
    store: &Store,
    context: &IntakeContext,
    policy: &mut Policy,
    scorer: Option<Scorer>,
    warnings: &mut Vec<String>,
) -> Result<Download> {
    ensure!(!context.problems.is_empty(), "name the server's problems with --problems");
    let mut students = HashMap::new();
    let accounts = store.accounts()?;
    let duplicates = possible_duplicates(&accounts);
    for account in accounts.iter().filter(|account| account.role != Role::Teacher) {
        let served = ServedStudent {
            student: account.as_student(),
            submissions: Vec::new(),
            other_keys: Vec::new(),
            possible_duplicate: duplicates.get(&account.id).map(|other| other.name.clone()),
        };
        students.insert(account.id, served);
    }
    for (index, problem) in context.problems.iter().enumerate() {
        let filter = Filter { problem: Some(&problem.info.id), ..Filter::default() };
        for record in store.submissions(filter, u32::MAX)? {
            let Some(author) = students.get_mut(&record.account) else { continue };
            let code = store.code(record.id)?;
            let language = context.catalog.named(&record.language).ok();
            let key = key_of(&code, &Code::source_name(language));
            author.submissions.push(ServedSubmission {
                id: record.id,
                problem: index,
                time: record.submitted_at,
                folder: context
                    .cache
                    .entry(key, |folder| code.write(folder, language).map(drop))?,
                language: code.stated_language(&record.language).map(str::to_owned),
                score: record.score,
            });
        }
    }

    // Leaving out a suspended account's work would give its student a zero, so the teacher must ask for that.
    let mut suspended = Vec::new();
    for account in accounts.iter().filter(|account| account.role == Role::Suspended) {
        if students[&account.id].submissions.is_empty() {
            students.remove(&account.id);
        } else {
            suspended.push(account.name.clone());
        }
    }
    let summary =
        "these suspended accounts are graded, unless review.toml gives them `owners = []`:";
    warn_about(warnings, summary, &suspended);

    let mut students = Vec::from_iter(students.into_values());
    ensure!(
        students.iter().any(|it| !it.submissions.is_empty()),
        "{} holds no student's submission to these problems; see that --problems names the right ones",
        store.path.display()
    );
    // A sheet knows better who else is in the class.
    students.retain(|it| context.listed.is_empty() || !it.submissions.is_empty());
    students.sort_by(|a, b| natural_cmp(&a.student.key, &b.student.key));
    policy.apply_to_server_data();
    Ok(served::download(students, context, policy, scorer)?)
}

fn key_of(code: &Code, source_name: &str) -> Key {
    let mut key = Key::of("served submission");
    match code {
        Code::Source(text) => _ = key.part(source_name).part(text),
        Code::Files(files) => {
            for file in files {
                key.part("file")
                    .part(file.name.as_os_str().as_encoded_bytes())
                    .part(&file.contents);
            }
        }
    }
    key.finish()
}
