//! The time, and times as people read them, in their own zone.

use std::sync::Arc;

use playbook_store::Timestamp;

/// What schedules take the time to be.
#[derive(Clone)]
pub struct Clock(Arc<dyn Fn() -> Timestamp + Send + Sync>);

impl Clock {
    pub fn new(now: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        Self(Arc::new(now))
    }

    pub(crate) fn now(&self) -> Timestamp {
        self.0()
    }
}

impl std::fmt::Debug for Clock {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.now().fmt(f)
    }
}

/// To the minute.
pub fn local_time(time: Timestamp) -> String {
    formatted(time, "%F %R")
}

/// To the second, and with the zone's offset, for a record that others will read.
pub(crate) fn exact_time(time: Timestamp) -> String {
    formatted(time, "%F %T %:z")
}

/// For a model, which has no other way to know. It has no time of day, so a cached prompt lasts until midnight.
pub(crate) fn today() -> String {
    let now = jiff::ZonedDateTime::now();
    let (date, offset) = (now.strftime("%A, %-d %B %Y"), now.strftime("UTC%:z"));
    match now.time_zone().iana_name() {
        Some(zone) => format!("Today is {date}. The user's time zone is {zone} ({offset})."),
        None => format!("Today is {date}. The user's time zone is {offset}."),
    }
}

fn formatted(Timestamp(millis): Timestamp, format: &str) -> String {
    let local =
        jiff::Timestamp::from_millisecond(millis).map(|time| time.to_zoned_datetime(jiff::tz::TimeZone::system()));
    local.map_or_else(|_| "an unknown time".to_owned(), |time| time.strftime(format).to_string())
}
