//! Timed contests, as `tribunal.toml` declares them.
//!
//! A contest has at least one problem and none twice, and runs from `start` up to but not
//! including `end`, which is later. A freeze begins within that time.

use std::collections::HashSet;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use toml::{Spanned, Value};

pub use crate::config::Scoring;
use crate::config::times::{self, DateMeaning};
use crate::config::{Config, ContestTable};
use crate::model::Disclosure;
use crate::text::{Diagnostic, TomlFile, suggest};

const USUAL_PENALTY: SignedDuration = SignedDuration::from_mins(20);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Upcoming,
    Running,
    Over,
}

#[derive(Clone, Debug)]
pub struct Contest {
    /// Letters, digits, `-` and `_`.
    pub id: String,
    pub title: String,
    /// Ids, in the order of their letters. Some may name no problem.
    pub problems: Vec<String>,
    pub start: Timestamp,
    pub end: Timestamp,
    pub scoring: Scoring,
    /// Whole minutes for each rejected try at a problem that is solved later.
    pub penalty: SignedDuration,
    /// When the scoreboard stops showing new results.
    pub freeze: Option<Timestamp>,
    /// The most that students see of hidden cases while it runs.
    pub feedback: Disclosure,
}

impl Contest {
    pub fn phase(&self, now: Timestamp) -> Phase {
        if now < self.start {
            Phase::Upcoming
        } else if now < self.end {
            Phase::Running
        } else {
            Phase::Over
        }
    }

    /// When the freeze began, if the scoreboard is frozen now. It thaws at the end.
    pub fn frozen_since(&self, now: Timestamp) -> Option<Timestamp> {
        self.freeze.filter(|&since| (since..self.end).contains(&now))
    }
}

/// `A` for 0, `Z` for 25, then `AA`, `AB` and so on.
pub fn letter(index: usize) -> String {
    let mut letters = (index / 26).checked_sub(1).map(letter).unwrap_or_default();
    letters.push(char::from(b'A' + (index % 26) as u8));
    letters
}

/// The contests in order of their starts, and warnings.
///
/// An id that is not in `known` is only a warning, and keeps its letter: the problem may be in
/// the middle of an edit, and the contest's other problems must stay secret meanwhile.
pub fn read(config: &Config, known: &[&str]) -> Result<(Vec<Contest>, Vec<String>), String> {
    let blank = TomlFile::new("", "");
    let file = config.file.as_ref().unwrap_or(&blank);
    let (mut contests, mut warnings) = (Vec::new(), Vec::new());
    for (name, table) in &config.contests {
        contests.push(contest(file, name, table).map_err(|fault| fault.to_string())?);
        for id in table.problems.iter().filter(|id| !known.contains(&id.get_ref().as_str())) {
            let label = suggest(id.get_ref(), known.iter().copied()).map_or_else(
                || "a problem's id is the name of its folder".to_owned(),
                |near| format!("did you mean `{near}`?"),
            );
            let title = format!("unknown problem `{}`", id.get_ref());
            warnings.push(file.error(id.span(), title, label).to_string());
        }
    }
    contests.sort_by_key(|contest| contest.start);
    Ok((contests, warnings))
}

fn contest(
    file: &TomlFile,
    name: &Spanned<String>,
    table: &ContestTable,
) -> Result<Contest, Diagnostic> {
    let id = name.get_ref();
    let refuse = |title: &str, label: &str| Err(file.error(name.span(), title, label));
    if id.is_empty() || !id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
        let label = "use letters, digits, `-` and `_`; `title` takes any text";
        return refuse("this name cannot be part of an address", label);
    }
    if table.problems.is_empty() {
        return refuse("this contest has no problems", "add `problems = [\"ID\", ...]`");
    }
    let mut seen = HashSet::new();
    if let Some(twin) = table.problems.iter().find(|id| !seen.insert(id.get_ref())) {
        return Err(file.error(twin.span(), "this problem is listed twice", "keep one of the two"));
    }
    let Some(start) = &table.start else {
        return refuse(
            "this contest has no start",
            "add `start = 2026-03-06T14:00:00` or the like",
        );
    };
    let zone = times::resolve_zone(file, table.time_zone.as_ref(), Some(start))?;
    let start = times::parse_timestamp(file, start, zone.as_ref(), DateMeaning::Beginning)?;
    let zone = zone.unwrap_or(TimeZone::UTC);
    let (end, written) = match (&table.end, &table.duration) {
        (Some(end), None) => {
            (times::parse_timestamp(file, end, Some(&zone), DateMeaning::NextMidnight)?, end)
        }
        (None, Some(length)) => {
            (times::parse_calendar_duration(file, length)?.after(start, &zone), length)
        }
        (None, None) => return refuse("this contest has no end", "add `end` or `duration`"),
        (Some(_), Some(length)) => {
            let title = "both `end` and `duration` are set";
            return Err(file.error(length.span(), title, "keep one of the two"));
        }
    };
    if end <= start {
        let title = "the contest must end after it starts";
        return Err(file.error(written.span(), title, "make it end later"));
    }
    let freeze = table.freeze.as_ref().map(|value| freeze(file, value, start, end));
    let penalty = table.penalty.as_ref().map(|value| penalty(file, value, table.scoring));
    Ok(Contest {
        id: id.clone(),
        title: table.title.clone().filter(|title| !title.trim().is_empty()).unwrap_or(id.clone()),
        problems: table.problems.iter().map(|id| id.get_ref().clone()).collect(),
        start,
        end,
        scoring: table.scoring,
        penalty: penalty.transpose()?.unwrap_or(USUAL_PENALTY),
        freeze: freeze.transpose()?.filter(|&since| since < end),
        feedback: table.feedback,
    })
}

fn freeze(
    file: &TomlFile,
    value: &Spanned<Value>,
    start: Timestamp,
    end: Timestamp,
) -> Result<Timestamp, Diagnostic> {
    let since = end.checked_sub(times::parse_calendar_duration(file, value)?.as_fixed()).ok();
    since.filter(|&since| since >= start).ok_or_else(|| {
        let label = "write how long before the end the scoreboard freezes";
        file.error(value.span(), "the freeze is longer than the contest", label)
    })
}

/// A bare number counts minutes.
fn penalty(
    file: &TomlFile,
    value: &Spanned<Value>,
    scoring: Scoring,
) -> Result<SignedDuration, Diagnostic> {
    if scoring == Scoring::Points {
        let label = "remove this, or set `scoring = \"icpc\"`";
        return Err(file.error(value.span(), "points scoring has no penalty", label));
    }
    let penalty = match times::text_of(value).parse::<u16>() {
        Ok(minutes) => SignedDuration::from_mins(minutes.into()),
        Err(_) => times::parse_calendar_duration(file, value)?.as_fixed(),
    };
    if penalty.as_secs() % 60 != 0 {
        let title = "a penalty counts whole minutes";
        return Err(file.error(value.span(), title, "write it as in \"20 min\""));
    }
    Ok(penalty)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CUP: &str = "[contests.cup]\nproblems = ['robot']\n";
    const TIMED: &str = "start = 2026-03-06T14:00:00+09:00\nduration = '5h'\n";

    fn parse(text: &str) -> Result<(Vec<Contest>, Vec<String>), String> {
        let file = TomlFile::new("tribunal.toml", text);
        let config: Config = file.parse().map_err(|fault| fault.to_string())?;
        read(&Config { file: Some(file), ..config }, &["robot", "snail"])
    }

    fn cup(keys: &str) -> Contest {
        parse(&format!("{CUP}{keys}")).unwrap().0.remove(0)
    }

    fn at(time: &str) -> Timestamp {
        time.parse().unwrap()
    }

    #[test]
    fn defaults_are_icpc_with_twenty_minutes_and_no_freeze() {
        let cup = cup(TIMED);
        assert_eq!((cup.start, cup.end), (at("2026-03-06T05:00Z"), at("2026-03-06T10:00Z")));
        assert_eq!((cup.scoring, cup.penalty.as_mins(), cup.freeze), (Scoring::Icpc, 20, None));
        assert_eq!((cup.title.as_str(), cup.feedback), ("cup", Disclosure::Verdict));
    }

    #[test]
    fn a_penalty_is_a_length_or_a_number_of_minutes() {
        for (written, minutes) in [("0", 0), ("10", 10), ("'1h 5min'", 65)] {
            assert_eq!(cup(&format!("{TIMED}penalty = {written}")).penalty.as_mins(), minutes);
        }
    }

    #[test]
    fn days_alone_are_covered_whole_even_when_the_clocks_change() {
        let cup = cup("start = 2026-03-08\nend = 2026-03-08\ntime_zone = 'America/New_York'");
        assert_eq!((cup.start, cup.end), (at("2026-03-08T05:00Z"), at("2026-03-09T04:00Z")));
    }

    #[test]
    fn phases_and_the_freeze_include_their_start_and_not_their_end() {
        let cup = cup(&format!("{TIMED}freeze = '1h'"));
        let frozen = Some(at("2026-03-06T09:00Z"));
        for (time, phase, since) in [
            ("04:59:59", Phase::Upcoming, None),
            ("05:00:00", Phase::Running, None),
            ("08:59:59", Phase::Running, None),
            ("09:00:00", Phase::Running, frozen),
            ("09:59:59", Phase::Running, frozen),
            ("10:00:00", Phase::Over, None),
        ] {
            let now = at(&format!("2026-03-06T{time}Z"));
            assert_eq!((cup.phase(now), cup.frozen_since(now)), (phase, since), "{time}");
        }
    }

    #[test]
    fn contests_come_in_order_of_their_starts() {
        let early = "[contests.warmup]\nproblems = ['snail']\nstart = 2026-01-01T00:00:00Z\n";
        let (contests, _) = parse(&format!("{CUP}{TIMED}{early}duration = '1d'")).unwrap();
        assert_eq!([&contests[0].id, &contests[1].id], ["warmup", "cup"]);
    }

    #[test]
    fn an_unknown_problem_is_a_warning_and_keeps_its_letter() {
        let text = format!("[contests.cup]\nproblems = ['robto', 'snail']\n{TIMED}");
        let (contests, warnings) = parse(&text).unwrap();
        assert_eq!(contests[0].problems, ["robto", "snail"]);
        let [warning] = &warnings[..] else { panic!("{warnings:?}") };
        assert!(warning.contains("toml:2:13") && warning.contains("mean `robot`?"), "{warning}");
    }

    #[test]
    fn a_malformed_contest_is_an_error_at_its_line() {
        let start = "start = 2026-03-06T14:00:00Z\n";
        for (text, line, words) in [
            (format!("[contests.cup]\n{TIMED}"), 1, "no problems"),
            (format!("[contests.'a/b']\n{TIMED}"), 1, "address"),
            ("[contests.cup]\nproblems = ['a', 'a']".to_owned(), 2, "twice"),
            (CUP.to_owned(), 1, "no start"),
            (format!("{CUP}{start}"), 1, "no end"),
            (format!("{CUP}start = 2026-03-06T14:00:00"), 3, "no time zone"),
            (format!("{CUP}{start}duration = '0 min'"), 4, "after it starts"),
            (format!("{CUP}{start}end = 9999-12-31"), 4, "not a date"),
            (format!("{CUP}{TIMED}end = 2026-03-07"), 4, "both"),
            (format!("{CUP}{TIMED}freeze = '6h'"), 5, "longer than"),
            (format!("{CUP}{TIMED}penalty = '90s'"), 5, "whole minutes"),
            (format!("{CUP}{TIMED}penalty = -1"), 5, "not a length"),
            (format!("{CUP}{TIMED}penalty = 5\nscoring = 'points'"), 5, "no penalty"),
            (format!("{CUP}{TIMED}scoring = 'point'"), 5, "did you mean `points`"),
        ] {
            let error = parse(&text).unwrap_err();
            assert!(error.contains(&format!("toml:{line}:")) && error.contains(words), "{error}");
        }
    }

    #[test]
    fn letters_go_on_past_z() {
        assert_eq!([0, 25, 26, 27, 701, 702].map(letter), ["A", "Z", "AA", "AB", "ZZ", "AAA"]);
    }
}
