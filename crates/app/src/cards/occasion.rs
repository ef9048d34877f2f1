//! Which kind of schedule a request speaks of. A small model is asked only for the fields of that kind.

use std::sync::LazyLock;

use jiff::ToSpan;
use jiff::civil::Date;
use regex::Regex;
use serde_json::{Value, json};

use super::timing::regular;
use crate::schedules::words::DAYS;

const TIME: &str = "^([01][0-9]|2[0-3]):[0-5][0-9]$";
const DATE: &str = "^20[0-9]{2}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])$";
const CLOCK: &str = "[1-5]?[0-9] (1?[0-9]|2[0-3])";
const CRON: &str = "^[0-9*/,-]{1,12}( [0-9*/,-]{1,12}){4}$";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Occasion {
    File,
    /// Regular, but not simply each hour, day or week.
    Cron,
    Regular,
    Once,
}

/// The first that matches counts.
static SIGNS: LazyLock<[(Occasion, Regex); 5]> = LazyLock::new(|| {
    let month = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
    let day = format!(r"today|tonight|tomorrow|(on|next|this) \w+day|{month} \d+\w*|\d+\w* (of )?{month}|\d+-\d+-\d+");
    [
        (
            Occasion::File,
            r"\b(when(ever)?|(each|every) time|(any|every)thing|whatever|files? that)\b.*\b(arrive|land|appear|drop|added|saved|put|shows? up|comes? in).*([/\\]|folder)|\b(each|every|any) new\b.*([/\\]|folder)|\bwatch\b.*([/\\]|folder)"
                .to_owned(),
        ),
        (Occasion::Cron, r"\bevery (\w+ )?(minute|hours|month)|\beach month|\bmonthly|\bweekends?\b|days? and \w+day".to_owned()),
        (
            Occasion::Regular,
            r"\b(every|each) (\w*day|hour|morning|evening|night|afternoon|week)\b|\b(daily|hourly|weekly|\w+days) at\b|\bhourly\b"
                .to_owned(),
        ),
        (Occasion::Once, format!(r"\b({day})\b.*\bat (\d|noon|midnight)|\bat (\d|noon|midnight).*\b({day})\b")),
        (Occasion::Regular, r"\bschedul".to_owned()),
    ]
    .map(|(occasion, pattern)| (occasion, Regex::new(&format!("(?i){pattern}")).expect("the pattern is a constant")))
});

/// The times in such a request belong in the new playbook's text.
static ABOUT_SAVING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)\b(save|remember) (that|this|it)\b|\b(as|write|make|create) a (new )?play ?book";
    Regex::new(pattern).expect("the pattern is a constant")
});

static PATH: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"["“`]((?:~|/|[A-Za-z]:\\)[^"”`]*)["”`]|(?:^|\s)((?:~?/|[A-Za-z]:\\)\S*[^\s.,;:!?])"#;
    Regex::new(pattern).expect("the pattern is a constant")
});

impl Occasion {
    pub(super) fn of(request: &str) -> Option<Self> {
        let found = SIGNS.iter().find(|(_, sign)| sign.is_match(request));
        found.filter(|_| !ABOUT_SAVING.is_match(request)).map(|(occasion, _)| *occasion)
    }

    /// `None` if a folder is wanted, and the request has no path.
    pub(super) fn fields(self, name: &str, request: &str, today: Date) -> Option<Value> {
        let text = |pattern: &str| json!({"type": "string", "pattern": pattern});
        let name_field = json!({"const": name});
        Some(match self {
            Self::File => {
                let found = PATH.captures_iter(request).filter_map(|found| found.get(1).or(found.get(2)));
                let paths: Vec<_> =
                    found.map(|it| it.as_str()).filter(|it| it.strip_prefix('/') != Some(name)).collect();
                paths.first()?;
                json!({"name": name_field, "repeat": {"const": "folder"}, "folder": {"enum": paths}})
            }
            Self::Cron => {
                let cron = match (interval_in(request), days_in(request)) {
                    (Some(line), _) => json!({"const": line}),
                    (None, Some(days)) => text(&format!(r"^{CLOCK} \* \* {days}$")),
                    (None, None) => text(CRON),
                };
                json!({"name": name_field, "repeat": {"const": "cron"}, "cron": cron})
            }
            Self::Regular => {
                json!({"name": name_field, "repeat": {"enum": regular().collect::<Vec<_>>()}, "time": text(TIME)})
            }
            Self::Once => {
                let date = day_in(request, today).map_or_else(|| text(DATE), |day| json!({"const": day.to_string()}));
                json!({"name": name_field, "repeat": {"const": "once"}, "date": date, "time": text(TIME)})
            }
        })
    }
}

/// The cron line for "every 2 hours" or "every 15 minutes", if the request says no more about when.
fn interval_in(request: &str) -> Option<String> {
    static INTERVAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\bevery (\d+) (minute|hour)s(\W*$|,| run | do )").expect("the pattern is a constant")
    });
    let (_, [step, unit, _]) = INTERVAL.captures(request)?.extract();
    Some(if unit.eq_ignore_ascii_case("hour") { format!("0 */{step} * * *") } else { format!("*/{step} * * * *") })
}

/// The days of the week as cron has them, if the request names several.
fn days_in(request: &str) -> Option<String> {
    let request = request.to_lowercase().replace("weekend", "saturday sunday");
    let named = DAYS.iter().enumerate().filter(|(_, day)| request.contains(&day.to_lowercase()));
    let days: Vec<_> = named.map(|(number, _)| number.to_string()).collect();
    let is_list = !["day to ", "day through ", "minute", "hour"].iter().any(|sign| request.contains(sign));
    (days.len() > 1 && is_list).then(|| days.join(","))
}

/// A small model cannot count days. A date in full is left to it.
fn day_in(request: &str, today: Date) -> Option<Date> {
    let request = request.to_lowercase();
    let mut week = today.series(1.day()).skip(1).take(7);
    if request.contains("tomorrow") {
        week.nth(usize::from(request.contains("after tomorrow")))
    } else if request.contains("today") || request.contains("tonight") {
        Some(today)
    } else {
        week.find(|day| request.contains(&format!("{} at", day.strftime("%A")).to_lowercase()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fields(request: &str) -> Option<Value> {
        Occasion::of(request)?.fields("notes", request, jiff::civil::date(2030, 1, 7))
    }

    #[test]
    fn a_request_is_asked_for_the_fields_of_its_kind() {
        let on_1_4 = format!(r"^{CLOCK} \* \* 1,4$");
        for (request, field, wanted) in [
            ("whenever a file lands in ~/in, run /notes", "folder", json!({"enum": ["~/in"]})),
            ("run notes on each new file in \"/srv/My Scans\".", "folder", json!({"enum": ["/srv/My Scans"]})),
            ("run notes every 15 minutes", "cron", json!({"const": "*/15 * * * *"})),
            ("Every 2 hours, run notes", "cron", json!({"const": "0 */2 * * *"})),
            ("run notes every 2 hours on weekdays", "cron", json!({"type": "string", "pattern": CRON})),
            ("run notes every Monday and Thursday at 9", "cron", json!({"type": "string", "pattern": on_1_4})),
            ("run notes tomorrow at 9", "date", json!({"const": "2030-01-08"})),
            ("at 9 the day after tomorrow, run notes", "date", json!({"const": "2030-01-09"})),
            ("run notes next Monday at noon", "date", json!({"const": "2030-01-14"})),
            ("run notes on Friday 1 March at 9", "date", json!({"type": "string", "pattern": DATE})),
            ("from tomorrow, run notes every day at 9", "date", Value::Null),
        ] {
            assert_eq!(fields(request).unwrap()[field], wanted, "{request}");
        }
        assert_eq!(Occasion::of("run notes when a file arrives in my scans folder"), Some(Occasion::File));
        assert_eq!(fields("run notes when a file arrives in my scans folder"), None);
        assert_eq!(Occasion::of("write the notes of today's call"), None);
        assert_eq!(Occasion::of("Each Friday, lock up. Save that as a playbook"), None);
    }
}
