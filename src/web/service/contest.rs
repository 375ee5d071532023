//! Reads and checks the timed contests that `tribunal.toml` declares.
//!
//! A contest has at least one problem, and none twice. It runs from `start` up to but not including
//! `end`, which is later. A *freeze*, during which the scoreboard shows students no new results,
//! begins within this time.

use std::collections::{BTreeSet, HashSet};

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use toml::Spanned;

use crate::config::times::{self, DateMeaning};
use crate::config::{Config, ContestTable, Scoring};
use crate::model::Disclosure;
use crate::text::{Diagnostic, TomlFile, fold_name, suggest};

const DEFAULT_PENALTY: SignedDuration = SignedDuration::from_mins(20);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Upcoming,
    Running,
    Over,
}

#[derive(Clone, Debug)]
pub struct Contest {
    /// The id holds only letters, digits, `-` and `_`.
    pub id: String,
    pub title: String,
    /// The problems' ids, in the order of their letters.
    pub problems: Vec<String>,
    /// Whether one of the ids names no problem. Any problem may then be the one that was meant.
    pub has_unknown_problem: bool,
    /// Whether the settings broke before the contest began. It then stays upcoming, since the edit
    /// may have been meant to put it off.
    pub is_on_hold: bool,
    pub start: Timestamp,
    pub end: Timestamp,
    pub scoring: Scoring,
    /// The whole minutes that each rejected try costs, if its problem is solved later.
    pub penalty: SignedDuration,
    /// The moment from which the scoreboard shows students no new results.
    pub freeze: Option<Timestamp>,
    /// The most that students see of hidden cases until the contest is over.
    pub disclosure: Disclosure,
}

impl Contest {
    pub fn phase(&self, now: Timestamp) -> Phase {
        if now < self.start || self.is_on_hold {
            Phase::Upcoming
        } else if now < self.end {
            Phase::Running
        } else {
            Phase::Over
        }
    }

    /// Returns the start of the freeze, if the scoreboard is frozen now. The freeze ends with the
    /// contest.
    pub fn frozen_since(&self, now: Timestamp) -> Option<Timestamp> {
        self.freeze.filter(|&since| (since..self.end).contains(&now))
    }

    pub fn has_problem(&self, id: &str) -> bool {
        self.problems.iter().any(|problem| problem == id)
    }

    pub fn is_icpc(&self) -> bool {
        self.scoring == Scoring::Icpc
    }
}

/// Returns the letter of a contest's problem: `A` for 0, `Z` for 25, then `AA`, `AB` and so on.
pub fn problem_letter(index: usize) -> String {
    let mut letters = if index < 26 { String::new() } else { problem_letter(index / 26 - 1) };
    letters.push(char::from(b'A' + (index % 26) as u8));
    letters
}

/// Returns the contests in the order of their starts, and warnings about them.
///
/// A problem that is not among `known_ids` keeps its letter and causes a warning, and the contest
/// is marked (see [`Contest::has_unknown_problem`]). It is no error, because the problem may be in
/// the middle of an edit while the contest runs.
pub fn read_contests(
    config: &Config,
    known_ids: &BTreeSet<&str>,
) -> Result<(Vec<Contest>, Vec<String>), Diagnostic> {
    let Some(file) = &config.file else { return Ok(Default::default()) };
    let mut contests = Vec::new();
    let mut warnings = Vec::new();
    for (name, table) in &config.contests {
        contests.push(read_contest(file, name, table, known_ids)?);
        for problem in &table.problems {
            let id = resolve_id(problem.get_ref(), known_ids);
            if !known_ids.contains(id) {
                let label = match suggest(id, known_ids.iter().copied()) {
                    Some(similar) => &format!("did you mean `{similar}`?"),
                    None => "a problem's id is the name of its folder",
                };
                let warning = file.error(problem.span(), format!("unknown problem `{id}`"), label);
                warnings.push(format!(
                    "{warning}\nUntil this is mended or the contest is over, students see only \
                     the problems of running contests."
                ));
            }
        }
    }
    contests.sort_by_key(|contest| contest.start);
    Ok((contests, warnings))
}

/// Returns the known id that `written` stands for, or else `written` itself. As everywhere, ids
/// ignore letter case and separators, and no two problems that are served differ only in those.
fn resolve_id<'a>(written: &'a str, known_ids: &BTreeSet<&'a str>) -> &'a str {
    if known_ids.contains(written) {
        return written;
    }
    let folded = fold_name(written);
    known_ids.iter().copied().find(|id| fold_name(id) == folded).unwrap_or(written)
}

fn read_contest(
    file: &TomlFile,
    name: &Spanned<String>,
    table: &ContestTable,
    known_ids: &BTreeSet<&str>,
) -> Result<Contest, Diagnostic> {
    let id = name.get_ref();
    let error_at_name = |title, label| Err(file.error(name.span(), title, label));
    if id.is_empty() || !id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
        let label = "use letters, digits, `-` and `_`; `title` takes any text";
        return error_at_name("this name cannot be part of an address", label);
    }

    if table.problems.is_empty() {
        return error_at_name("this contest has no problems", "add `problems = [\"ID\", ...]`");
    }
    let mut seen = HashSet::new();
    if let Some(repeated) = table.problems.iter().find(|id| !seen.insert(fold_name(id.get_ref()))) {
        let title = "this problem is listed twice";
        return Err(file.error(repeated.span(), title, "keep one of the two"));
    }

    let Some(start) = &table.start else {
        let label = "add `start = 2026-03-06T14:00:00` or the like";
        return error_at_name("this contest has no start", label);
    };
    let zone = times::resolve_zone(file, table.time_zone.as_ref(), Some(start))?;
    let start = times::parse_timestamp(file, start, zone.as_ref(), DateMeaning::Beginning)?;
    let zone = zone.unwrap_or(TimeZone::UTC);
    let (end, end_value) = match (&table.end, &table.duration) {
        (Some(end), None) => {
            (times::parse_timestamp(file, end, Some(&zone), DateMeaning::NextMidnight)?, end)
        }
        (None, Some(duration)) => {
            (times::parse_calendar_duration(file, duration)?.after(start, &zone), duration)
        }
        (None, None) => return error_at_name("this contest has no end", "add `end` or `duration`"),
        (Some(_), Some(duration)) => {
            let title = "both `end` and `duration` are set";
            return Err(file.error(duration.span(), title, "keep one of the two"));
        }
    };
    if end <= start {
        let title = "the contest must end after it starts";
        return Err(file.error(end_value.span(), title, "make it end later"));
    }

    let problems: Vec<_> =
        table.problems.iter().map(|id| resolve_id(id.get_ref(), known_ids).to_owned()).collect();
    Ok(Contest {
        id: id.clone(),
        title: table.title.as_ref().filter(|title| !title.trim().is_empty()).unwrap_or(id).clone(),
        has_unknown_problem: problems.iter().any(|id| !known_ids.contains(id.as_str())),
        problems,
        is_on_hold: false,
        start,
        end,
        scoring: table.scoring,
        penalty: read_penalty(file, table)?,
        freeze: read_freeze(file, table, start, end)?,
        disclosure: table.feedback,
    })
}

/// Returns the start of the freeze. The table gives it as a length of time before the end.
fn read_freeze(
    file: &TomlFile,
    table: &ContestTable,
    start: Timestamp,
    end: Timestamp,
) -> Result<Option<Timestamp>, Diagnostic> {
    let Some(value) = &table.freeze else { return Ok(None) };
    let length = times::parse_calendar_duration(file, value)?.as_fixed();
    if length > end.duration_since(start) {
        let label = "write how long before the end the scoreboard freezes";
        return Err(file.error(value.span(), "the freeze is longer than the contest", label));
    }
    Ok(length.is_positive().then(|| end - length))
}

/// A penalty is a length of time, or a bare number of minutes.
fn read_penalty(file: &TomlFile, table: &ContestTable) -> Result<SignedDuration, Diagnostic> {
    let Some(value) = &table.penalty else { return Ok(DEFAULT_PENALTY) };
    if table.scoring == Scoring::Points {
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
        let config: Config = file.parse().map_err(|error| error.to_string())?;
        let config = Config { file: Some(file), ..config };
        read_contests(&config, &["robot", "snail"].into()).map_err(|error| error.to_string())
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
        assert_eq!((cup.title.as_str(), cup.disclosure), ("cup", Disclosure::Verdict));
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
        assert!(contests[0].has_unknown_problem);
        let [warning] = &warnings[..] else { panic!("{warnings:?}") };
        assert!(warning.contains("toml:2:13") && warning.contains("mean `robot`?"), "{warning}");
    }

    #[test]
    fn an_id_ignores_letter_case_and_separators() {
        let text = format!("[contests.cup]\nproblems = ['Robot', 'SN-AIL']\n{TIMED}");
        let (contests, warnings) = parse(&text).unwrap();
        assert_eq!(contests[0].problems, ["robot", "snail"]);
        assert!(!contests[0].has_unknown_problem && warnings.is_empty());
    }

    #[test]
    fn a_malformed_contest_is_an_error_at_its_line() {
        let start = "start = 2026-03-06T14:00:00Z\n";
        for (text, line, message) in [
            (format!("[contests.cup]\n{TIMED}"), 1, "no problems"),
            (format!("[contests.'a/b']\n{TIMED}"), 1, "address"),
            ("[contests.cup]\nproblems = ['a', 'A']".to_owned(), 2, "twice"),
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
            assert!(error.contains(&format!("toml:{line}:")) && error.contains(message), "{error}");
        }
    }

    #[test]
    fn letters_go_on_past_z() {
        assert_eq!(
            [0, 25, 26, 27, 701, 702].map(problem_letter),
            ["A", "Z", "AA", "AB", "ZZ", "AAA"]
        );
    }
}
