//! When a model proposes that a playbook runs. It has plain choices for the usual cases, since small ones get cron wrong.

use playbook_store::{Rule, Terms};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::{Code, Error, Result};
use crate::schedules::words::DAYS;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Timing {
    repeat: String,
    time: String,
    date: String,
    cron: String,
    folder: String,
    zone: String,
    arguments: String,
}

impl Timing {
    pub(super) fn schema(name: Value) -> Value {
        let text = |description: &str| json!({"type": "string", "description": description});
        let repeats: Vec<_> = regular().chain(["once", "cron", "folder"].map(str::to_owned)).collect();
        let properties = json!({
            "name": name,
            "repeat": {"type": "string", "enum": repeats},
            "time": text("HH:MM on the 24-hour clock"),
            "date": text("For once: YYYY-MM-DD"),
            "cron": text("For cron: five fields"),
            "folder": text("For folder: its path"),
            "zone": text("An IANA time zone, only if the user names one"),
            "arguments": text("The playbook's input, if any"),
        });
        json!({"type": "object", "properties": properties, "required": ["name", "repeat"]})
    }

    /// Where a result is written is the user's alone to say.
    pub(super) fn terms(&self) -> Result<Terms> {
        let Self { repeat, time, date, cron, folder, zone, arguments } = self;
        let clock = time.parse::<jiff::civil::Time>().or_else(|_| format!("0{time}").parse());
        let clock = clock.map_err(|_| Error::new(Code::BadSchedule, "Give `time` as HH:MM on the 24-hour clock."));
        let on = |days: &str| {
            clock.clone().map(|at| Rule::Cron { line: format!("{} {} * * {days}", at.minute(), at.hour()) })
        };
        let rule = match repeat.as_str() {
            "hourly" => Rule::Cron { line: format!("{} * * * *", clock.as_ref().map_or(0, |at| at.minute())) },
            "daily" => on("*")?,
            "weekdays" => on("1-5")?,
            "once" => Rule::Once { at: format!("{date} {}", clock?) },
            "cron" => Rule::Cron { line: cron.clone() },
            "folder" => Rule::Folder { path: folder.into() },
            day => on(&DAYS.iter().position(|name| name.eq_ignore_ascii_case(day)).unwrap_or_default().to_string())?,
        };
        Ok(Terms { arguments: arguments.clone(), rule, zone: zone.clone(), output: None })
    }
}

pub(super) fn regular() -> impl Iterator<Item = String> {
    ["hourly", "daily", "weekdays"].into_iter().chain(DAYS).map(str::to_lowercase)
}
