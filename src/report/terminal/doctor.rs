//! The view of `doctor`: the machine, the languages, and then each remedy.

use super::layout::{BAD, BOLD, DIM, GOOD, UNSURE, indent, page, paint, table};
use crate::report::doctor::{Diagnosis, FrameworkState, Health, LanguageState};
use crate::report::wording::{escape_block, escape_line};
use crate::sandbox::Isolation;
use crate::units::ByteSize;

const STACK_REMEDY: &str = "the hard stack limit is low, so deep recursion may get JE; raise it \
                            with `ulimit -Hs` in a new login";

/// Shows the state of this machine. The last line says whether it is ready to judge.
pub fn doctor(diagnosis: &Diagnosis) -> String {
    let languages: Vec<_> = diagnosis.languages.iter().map(language_cells).collect();
    let frameworks: Vec<_> = diagnosis.frameworks.iter().map(framework_cells).collect();
    page([
        machine(diagnosis),
        table(&languages, &[]),
        table(&frameworks, &[]),
        remedies(diagnosis),
        last_line(diagnosis),
    ])
}

fn machine(diagnosis: &Diagnosis) -> String {
    let sandbox = match diagnosis.sandbox {
        Some(Isolation::Namespaces) => paint(GOOD, "namespaces"),
        Some(Isolation::Landlock) => paint(UNSURE, "landlock"),
        Some(Isolation::None) => paint(UNSURE, "none"),
        None => paint(BAD, "unavailable"),
    };
    let cache = &diagnosis.cache;
    let size = ByteSize::kib(cache.size_kib);
    let cap = ByteSize::kib(cache.cap_kib);
    let row = |name, value| vec![paint(BOLD, name), value];
    let rows = [
        row("sandbox", sandbox),
        row("cores", diagnosis.cores.to_string()),
        row("stack", format!("up to {}", ByteSize::kib(diagnosis.stack_kib))),
        row("cache", format!("{} · {size} of {cap}", escape_line(&cache.path))),
    ];
    table(&rows, &[])
}

fn status_cell(status: Health) -> String {
    match status {
        Health::Ok => paint(GOOD, "ok"),
        Health::Untested => paint(UNSURE, "untested"),
        Health::Absent => paint(DIM, "absent"),
        Health::Broken => paint(BAD, "broken"),
    }
}

fn framework_cells(framework: &FrameworkState) -> Vec<String> {
    let version = escape_line(framework.version.as_deref().unwrap_or_default());
    vec![
        escape_line(&framework.id),
        status_cell(framework.status),
        escape_line(&framework.language),
        version,
    ]
}

fn language_cells(language: &LanguageState) -> Vec<String> {
    let status = status_cell(language.status);
    let if_known = |text: &Option<String>| escape_line(text.as_deref().unwrap_or_default());
    vec![escape_line(&language.id), status, if_known(&language.toolchain), if_known(&language.path)]
}

fn remedies(diagnosis: &Diagnosis) -> String {
    let bullet = |text: &str| format!("- {}", indent(&escape_block(text), 2).trim_start());
    let mut bullets: Vec<_> = diagnosis.caveats.iter().map(|caveat| bullet(caveat)).collect();
    if diagnosis.stack_limited {
        bullets.push(bullet(STACK_REMEDY));
    }
    let about_languages = diagnosis.languages.iter().map(|language| &language.message);
    let about_frameworks = diagnosis.frameworks.iter().map(|framework| &framework.message);
    let messages = about_languages.chain(about_frameworks).filter(|message| !message.is_empty());
    bullets.extend(messages.map(|message| bullet(message)));
    bullets.join("\n")
}

fn last_line(diagnosis: &Diagnosis) -> String {
    let state = if diagnosis.is_ready() { paint(GOOD, "ready") } else { paint(BAD, "not ready") };
    if diagnosis.sandbox.is_none() {
        return state + " · no isolation works, so no self-test was run";
    }
    let passed = diagnosis.count(Health::Ok);
    let total = diagnosis.languages.len();
    let text = format!("{state} · {passed} of {total} languages pass their self-test");
    match diagnosis.count(Health::Broken) {
        0 => text,
        broken => format!("{text}, {broken} broken"),
    }
}
