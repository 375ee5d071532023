//! Reads the times that course systems write, in any of the usual forms and languages.
//!
//! A date such as 3/4/26 could be either of two days, so it is not read at all.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use regex::{Captures, regex};
use unicode_normalization::UnicodeNormalization;

/// Lists the long and the short names of the months, in each form that these locales have.
macro_rules! month_names {
    ($($locale:ident)*) => {
        [$(
            Some(pure_rust_locales::$locale::LC_TIME::MON),
            Some(pure_rust_locales::$locale::LC_TIME::ABMON),
            pure_rust_locales::$locale::LC_TIME::ALT_MON,
        )*]
    };
}

/// The months that a word stands for. `listopad` is another month in Polish than in Croatian.
static MONTHS: LazyLock<HashMap<String, BTreeSet<i8>>> = LazyLock::new(|| {
    let lists = month_names!(
        bg_BG ca_ES cs_CZ da_DK de_AT de_DE el_GR en_US es_ES et_EE eu_ES fi_FI fr_FR gl_ES he_IL hr_HR
        hu_HU id_ID it_IT lt_LT lv_LV ms_MY nb_NO nl_NL pl_PL pt_BR ro_RO ru_RU sk_SK sl_SI sr_RS sv_SE
        tr_TR uk_UA
    );
    let mut months: HashMap<_, BTreeSet<_>> = HashMap::new();
    for (month, name) in lists.into_iter().flatten().flat_map(|names| (1..).zip(names)) {
        // Catalan has `de març` and `d’abril`.
        if let Some(word) = words(&normalised(name)).last() {
            months.entry(word.to_owned()).or_default().insert(month);
        }
    }
    months
});

/// Returns whether a text holds a date and a time of day, whether or not they can be read.
pub fn has_date_and_time(text: &str) -> bool {
    regex!(r"(?:\d{4}|\d[/.]\d+[/.]\d).*\d(?:[:.h]|[시時时] ?)\d\d").is_match(text)
}

/// Reads a time such as `Friday, 6 March 2026, 1:05 PM`, `06.03.2026 13:05` or `2026/03/06 13:05`.
pub fn parse_time(text: &str) -> Option<DateTime> {
    let text = normalised(text);
    let clock = regex!(
        r"(?x) (?:^|[^0-9.:]) (?<before>오전|오후|午前|午後|上午|下午)? \s*
        (?<hour>[0-9]{1,2}) (?:[:.h]|[시時时]\s?) (?<minute>[0-9]{2}) [분分]? (?::(?<second>[0-9]{2}))? \s*
        (?<after>[ap]\.?\s?m\.?|오전|오후|午前|午後|上午|下午)? (?:uhr|uur|h)? \s* $"
    )
    .captures(&text)?;
    let start = clock.name("before").or(clock.name("hour"))?.start();
    Some(parse_date(&text[..start])?.to_datetime(time_of_day(&clock)?))
}

fn time_of_day(clock: &Captures) -> Option<Time> {
    let half = clock.name("before").or(clock.name("after")).map(|half| half.as_str());
    let is_afternoon =
        |half: &str| half.starts_with('p') || ["오후", "午後", "下午"].contains(&half);
    let hour = match (clock["hour"].parse().ok()?, half) {
        (hour, None) => hour,
        (hour @ 0..=12, Some(half)) => hour % 12 + if is_afternoon(half) { 12 } else { 0 },
        _ => return None,
    };
    let second = clock.name("second").and_then(|second| second.as_str().parse().ok());
    Time::new(hour, clock["minute"].parse().ok()?, second.unwrap_or(0), 0).ok()
}

/// Returns the date, if exactly one reading gives a real one.
fn parse_date(text: &str) -> Option<Date> {
    let marked = regex!(r"([0-9]+)\s*[월月]|tháng\s*([0-9]+)");
    let months = match marked.captures(text) {
        Some(parts) => [parts.extract::<1>().1[0].parse().ok()?].into(),
        // A weekday comes first, and may be spelt like a month, as `mar` is in Spanish.
        None => words(text).filter_map(|word| MONTHS.get(word)).last().cloned().unwrap_or_default(),
    };
    let rest = marked.replace(text, " ");
    let numbers: Vec<_> = regex!("[0-9]+").find_iter(&rest).map(|number| number.as_str()).collect();

    let mut readings = BTreeSet::new();
    match numbers[..] {
        [first, second] if first.len() == 4 || second.len() == 4 => {
            let [year, day] = if first.len() == 4 { [first, second] } else { [second, first] };
            readings.extend(months.iter().filter_map(|&month| date(year, month, day)));
        }
        [first, second, third] if months.is_empty() => {
            let read = |year, month: &str, day| date(year, month.parse().ok()?, day);
            readings.extend(read(first, second, third));
            readings.extend(read(third, second, first));
            // No country puts the month first and writes dots.
            if !regex!(r"[0-9]\. ?[0-9]").is_match(&rest) {
                readings.extend(read(third, first, second));
            }
        }
        _ => {}
    }
    if readings.len() == 1 { readings.pop_first() } else { None }
}

fn date(year: &str, month: i8, day: &str) -> Option<Date> {
    let year = match year.len() {
        2 => 2000 + year.parse::<i16>().ok()?,
        4 => year.parse().ok()?,
        _ => return None,
    };
    Date::new(year, month, day.parse().ok()?).ok()
}

fn normalised(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_form_is_read() {
        for text in [
            "Sunday, March 15, 2026, 1:05\u{202F}PM",
            "15 Mar 2026, 13:05",
            "Sonntag, 15. März 2026, 13:05 Uhr",
            "zondag, 15 maart 2026, 13:05",
            "domingo, 15 de março de 2026 às 13:05",
            "domenica, 15 marzo 2026, 13:05",
            "dom, 15 mar 2026, 1:05 p. m.",
            "dimanche 15 mars 2026, 13h05",
            "воскресенье, 15 марта 2026, 13:05",
            "2026년 3월 15일(일요일) 오후 1:05",
            "일요일, 15 3월 2026, 1:05 PM",
            "2026年 03月 15日(日曜日) 13:05",
            "15.03.2026 13:05",
            "15/03/2026 13:05:00",
            "3/15/26 13:05",
            "2026/03/15 13:05",
            "2026-03-15T13:05:00",
        ] {
            assert_eq!(parse_time(text), "2026-03-15T13:05".parse().ok(), "{text}");
        }
    }

    #[test]
    fn a_weekday_is_not_taken_for_the_month() {
        assert_eq!(parse_time("mar, 3 feb 2026, 9:00"), "2026-02-03T09:00".parse().ok());
    }

    #[test]
    fn a_time_that_is_not_certain_is_not_read() {
        for text in [
            "3/6/26 13:05",
            "03/06/2026 13:05",
            "15/03/26 13:05",
            "3 listopad 2026 13:05",
            "15 March 2026, 1:05 CH",
            "6 March 2026, 13:05 PM",
            "31 April 2026, 1:00",
            "15.03.26",
            "-",
        ] {
            assert_eq!(parse_time(text), None, "{text}");
        }
    }
}
