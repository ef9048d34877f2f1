//! The instants at which a rule is due.
//!
//! A rule speaks of the clock on the wall. A time that daylight saving skips is due as the clocks jump, and one that
//! comes twice is due the first time.

use croner::Cron;
use croner::errors::CronError;
use croner::parser::{CronParser, Seconds, Year};
use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, TimeZone};
use playbook_store::{Rule, Terms, Timestamp};
use serde::Serialize;

use crate::base::{Code, Error, Result};

/// Missed times are counted up to here, so that a clock that jumps by years costs no more than a week's sleep.
pub(crate) const MOST_COUNTED: u32 = 10_000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct Moment {
    /// RFC 3339, with the offset of the schedule's zone.
    pub time: String,
    pub words: String,
}

pub(crate) struct Times {
    wall: Wall,
    zone: TimeZone,
}

enum Wall {
    Cron(Box<Cron>),
    Once(DateTime),
    Never,
}

/// The times that have come since a schedule was last settled.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Overdue {
    pub latest: Timestamp,
    /// The first of those before it, and their number.
    pub missed: Option<(Timestamp, u32)>,
}

impl Times {
    pub(crate) fn of(Terms { rule, zone, .. }: &Terms) -> Result<Self> {
        let wall = match rule {
            Rule::Cron { line } => Wall::Cron(cron(line)?.into()),
            Rule::Once { at } => Wall::Once(at.parse().map_err(|_| {
                bad(format!("\"{at}\" is not a date and time. Write it as 2030-01-31 17:00, on the 24-hour clock."))
            })?),
            Rule::Folder { .. } => Wall::Never,
        };
        Ok(Self { wall, zone: time_zone(zone)? })
    }

    /// Each instant once, in order.
    pub(crate) fn after(&self, time: Timestamp) -> impl Iterator<Item = Timestamp> {
        std::iter::successors(self.next(time), |last| self.next(*last))
    }

    /// `has_fired` knows the times that were claimed before the clock was set back.
    pub(crate) fn overdue(
        &self,
        (settled, now): (Timestamp, Timestamp),
        has_fired: impl Fn(Timestamp) -> Result<bool>,
    ) -> Result<Option<Overdue>> {
        let mut open = Vec::new();
        for due in self.after(settled).take_while(|due| *due <= now) {
            if open.len() > MOST_COUNTED as usize {
                open.pop();
                let latest = self.latest(now).unwrap_or(due);
                open.push(if has_fired(latest)? { due } else { latest });
                break;
            }
            if !has_fired(due)? {
                open.push(due);
            }
        }
        Ok(open.pop().map(|latest| Overdue { latest, missed: open.first().map(|first| (*first, open.len() as u32)) }))
    }

    pub(crate) fn moment(&self, time: Timestamp) -> Moment {
        Moment { time: self.format(time, "%FT%T%:z"), words: self.format(time, "%a %-d %b %Y, %R") }
    }

    pub(crate) fn format(&self, time: Timestamp, format: &str) -> String {
        exact(time).to_zoned_datetime(self.zone.clone()).strftime(format).to_string()
    }

    fn next(&self, after: Timestamp) -> Option<Timestamp> {
        let is_later = |due: &Timestamp| *due > after;
        match &self.wall {
            Wall::Cron(cron) => {
                let next = |wall: &DateTime| cron.find_next_occurrence(wall, false).ok();
                let walls = std::iter::successors(next(&self.zone.to_datetime(exact(after))), next);
                walls.map_while(|wall| self.instant(wall)).find(is_later)
            }
            Wall::Once(wall) => self.instant(*wall).filter(is_later),
            Wall::Never => None,
        }
    }

    fn latest(&self, now: Timestamp) -> Option<Timestamp> {
        let Wall::Cron(cron) = &self.wall else { return None };
        let near = self.instant(cron.find_previous_occurrence(&self.zone.to_datetime(exact(now)), true).ok()?)?;
        // In an hour that comes twice, later times on the wall have passed already.
        self.after(near).take_while(|due| *due <= now).last().or(Some(near))
    }

    fn instant(&self, wall: DateTime) -> Option<Timestamp> {
        let ambiguous = self.zone.to_ambiguous_timestamp(wall);
        let is_skipped = matches!(ambiguous.offset(), AmbiguousOffset::Gap { .. });
        let earlier = ambiguous.earlier().ok()?;
        let due = if is_skipped { self.zone.following(earlier).next()?.timestamp() } else { earlier };
        Some(Timestamp(due.as_millisecond()))
    }
}

pub(super) fn cron(line: &str) -> Result<Cron> {
    let fields = line.split_whitespace().count();
    let advice = "It has five parts: minute, hour, day of the month, month and day of the week. \
                  For example, 0 17 * * 1-5 is every weekday at 17:00.";
    if fields != 5 && !line.trim().starts_with('@') || line.len() > 1000 {
        return Err(bad(format!("\"{}\" is not a cron line. {advice}", playbook_pack::excerpt(line, 80))));
    }
    let parser = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed).sloppy_ranges(true).build();
    let steps =
        line.split_whitespace().zip([60, 24]).flat_map(|(field, most)| field.split(',').map(move |part| (part, most)));
    for (part, most) in steps {
        if part.split_once('/').and_then(|(_, step)| step.parse::<u32>().ok()).is_some_and(|step| step > most) {
            return Err(bad(format!(
                "{part} cannot be kept, since cron counts from 0 again after {}. Choose a shorter step.",
                most - 1
            )));
        }
    }
    parser.parse(line).map_err(|cause| {
        let cause = match cause {
            CronError::ComponentError(_) => "a number is out of range, or a range runs backwards",
            CronError::IllegalCharacters(_) => "it has a word or a sign that cron does not know",
            _ => "its parts do not fit together",
        };
        bad(format!("\"{line}\" is not a cron line, because {cause}. {advice}"))
    })
}

pub(super) fn time_zone(name: &str) -> Result<TimeZone> {
    TimeZone::get(name).ok().filter(|zone| !zone.is_unknown()).ok_or_else(|| {
        let city = format!("/{}", name.to_lowercase().replace(' ', "_"));
        let meant =
            jiff::tz::db().available().map(|zone| zone.to_string()).find(|zone| zone.to_lowercase().ends_with(&city));
        let example = meant.as_deref().unwrap_or("Europe/Berlin");
        bad(format!("There is no time zone \"{name}\". Give a region and a city, such as {example}, or UTC."))
    })
}

/// The IANA name of this device's zone.
pub(super) fn own_zone() -> Result<String> {
    let zone = TimeZone::system();
    let is_utc = zone.to_fixed_offset().is_ok_and(|offset| offset.is_zero());
    let unknown = || bad("This device's time zone has no name. Give one, such as Europe/Berlin.");
    zone.iana_name().or(is_utc.then_some("UTC")).map(str::to_owned).ok_or_else(unknown)
}

pub(crate) fn exact(Timestamp(millis): Timestamp) -> jiff::Timestamp {
    jiff::Timestamp::from_millisecond(millis).unwrap_or(jiff::Timestamp::MAX)
}

pub(super) fn bad(message: impl Into<String>) -> Error {
    Error::new(Code::BadSchedule, message)
}
