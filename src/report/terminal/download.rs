//! The view of `grade --dry-run`: who and what was matched. It leaves out no file.

use super::layout::{BOLD, DIM, UNSURE, indent, page, paint};
use crate::model::{Attempt, CourseSystem, Download, FileUse, HandIn, MatchedWork, Problem};
use crate::report::wording::{counted, line};

pub fn download(download: &Download, problems: &[Problem]) -> String {
    let mut paragraphs: Vec<_> =
        download.hand_ins.iter().map(|hand_in| student(hand_in, problems)).collect();
    if !download.unowned_files.is_empty() {
        let files: Vec<_> = download.unowned_files.iter().map(file).collect();
        let heading = paint(BOLD, "files of no student");
        paragraphs.push(format!("{heading}\n{}", indent(&files.join("\n"), 2)));
    }
    let attempts = download.hand_ins.iter().flat_map(|hand_in| &hand_in.attempts);
    let files: Vec<_> =
        attempts.flat_map(|attempt| &attempt.files).chain(&download.unowned_files).collect();
    let used = files.iter().filter(|file| file.ignored.is_none()).count();
    let system = match download.system {
        CourseSystem::Canvas => "Canvas download",
        CourseSystem::Moodle => "Moodle download",
        CourseSystem::Blackboard => "Blackboard download",
        CourseSystem::Plain => "plain layout",
    };
    let (size, ignored) = (counted(download.hand_ins.len(), "student"), files.len() - used);
    let used = counted(used, "file");
    let summary = format!("{system} · {size} · {used} used, {ignored} ignored · nothing judged");
    paragraphs.push(paint(BOLD, summary));
    page(paragraphs)
}

fn student(HandIn { student, attempts, .. }: &HandIn, problems: &[Problem]) -> String {
    let mut heading = vec![paint(BOLD, line(&student.key))];
    let names = [&student.name].into_iter().chain(&student.ids);
    heading.extend(names.filter(|name| !name.is_empty() && **name != student.key).map(|n| line(n)));
    heading.extend((student.on_roster == Some(false)).then(|| paint(UNSURE, "not on the roster")));
    let mut lines = vec![heading.join(" · ")];
    lines.extend(attempts.is_empty().then(|| format!("  {}", paint(UNSURE, "handed in nothing"))));
    for (index, attempt) in attempts.iter().enumerate() {
        let is_told = attempts.len() > 1 || attempt.time.is_some() || attempt.marked_late;
        if is_told {
            let mut facts = vec![format!("  attempt {} of {}", index + 1, attempts.len())];
            facts.extend(attempt.time.map(|time| time.to_string().replace('T', " ")));
            facts.extend(attempt.penalty.iter().map(|penalty| paint(UNSURE, &penalty.reason)));
            if attempt.penalty.is_none() && attempt.marked_late {
                facts.push("marked late, but excused".to_owned());
            }
            facts.extend(attempt.is_set_aside.then(|| "does not count".to_owned()));
            lines.push(facts.join(" · "));
        }
        lines.push(indent(&matches(attempt, problems), if is_told { 4 } else { 2 }));
    }
    lines.join("\n")
}

fn matches(attempt: &Attempt, problems: &[Problem]) -> String {
    let unmatched = problems.iter().zip(&attempt.work).filter_map(|(problem, handed)| {
        let (status, why) = match handed {
            MatchedWork::One { .. } => return None,
            MatchedWork::Nothing(why) => ("missing", why),
            MatchedWork::Ambiguous(why) => ("ambiguous", why),
            MatchedWork::Unreadable(why) => ("unreadable", why),
        };
        let why = if why.is_empty() { String::new() } else { format!(": {}", line(why)) };
        Some(format!("{} is {}{why}", line(&problem.info.id), paint(UNSURE, status)))
    });
    attempt.files.iter().map(file).chain(unmatched).collect::<Vec<_>>().join("\n")
}

fn file(file: &FileUse) -> String {
    let path = line(&file.path.to_string_lossy());
    match &file.ignored {
        Some(reason) => format!("{path} {}", paint(DIM, format!("ignored: {}", line(reason)))),
        None => format!("{path} → {}", line(&file.used_for.join(", "))),
    }
}
