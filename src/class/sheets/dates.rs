//! Reads the times in Moodle's grading worksheet, in English, German, French or Spanish.
//!
//! A date such as 3/4/26 could be either of two days, so it is not read at all.

use jiff::civil::DateTime;
use regex::regex;

use crate::model::Extension;

const MONTH_NAMES: [&str; 4] = [
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
];

/// Returns the extension in a status such as `Submitted - Extension granted until: DATE`. In any
/// language the extension is the status's last part, and the only one with a date and time.
pub fn parse_extension(status: &str) -> Option<Extension> {
    let (_, details) = status.split_once(" - ")?;
    let has_date_and_time = regex!(r"(?:\d{4}|\d[/.]\d+[/.]\d).*\d[:.h]\d\d").is_match(details);
    if !has_date_and_time {
        return None;
    }
    let last_detail = details.rsplit(" - ").next()?;
    let until = last_detail.split_once([':', '：']).and_then(|(_, time)| parse_time(time));
    Some(until.map_or(Extension::Unreadable, Extension::Until))
}

/// Reads a time such as `Friday, 6 March 2026, 1:05 PM`, `March 6, 2026 13:05` or
/// `2026-03-06 13:05`.
pub fn parse_time(text: &str) -> Option<DateTime> {
    let text = text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    let time = regex!(
        r"^(?<date>.*?),?[ t](?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d))? ?(?<half>(?:[ap]m)?)$"
    )
    .captures(&text)?;

    let date_forms = [
        regex!(r"^(?:\pL+,? )?(?<day>\d\d?)\.? (?:de )?(?<month>\pL+) (?:de )?(?<year>\d{4})$"),
        regex!(r"^(?:\pL+,? )?(?<month>\pL+) (?<day>\d\d?),? (?<year>\d{4})$"),
        regex!(r"^(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)$"),
    ];
    let date = date_forms.iter().find_map(|form| form.captures(&time["date"]))?;

    let hour = match (time["hour"].parse().ok()?, &time["half"]) {
        (hour, "") => hour,
        (hour @ 1..=12, "am") => hour % 12,
        (hour @ 1..=12, "pm") => hour % 12 + 12,
        _ => return None,
    };
    let year = date["year"].parse().ok()?;
    let month = parse_month(&date["month"])?;
    let day = date["day"].parse().ok()?;
    let minute = time["minute"].parse().ok()?;
    let second = time.name("second").and_then(|second| second.as_str().parse().ok());
    DateTime::new(year, month, day, hour, minute, second.unwrap_or(0), 0).ok()
}

/// Reads a month's name or number.
fn parse_month(text: &str) -> Option<i8> {
    for names in MONTH_NAMES {
        if let Some(index) = names.split(' ').position(|name| name == text) {
            return Some(index as i8 + 1);
        }
    }
    text.parse().ok()
}
