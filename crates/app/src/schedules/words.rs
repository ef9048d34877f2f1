//! A rule as people say it.

use playbook_store::{Rule, Terms};

use super::times::{cron, own_zone};

pub(crate) const DAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// It names the zone if that is not this device's.
pub(super) fn words(Terms { rule, zone, .. }: &Terms) -> String {
    let when = match rule {
        Rule::Cron { line } => {
            common(line).or_else(|| Some(cron(line).ok()?.describe())).unwrap_or_else(|| line.clone())
        }
        Rule::Once { at } => match at.parse::<jiff::civil::DateTime>() {
            Ok(at) => at.strftime("Once, on %a %-d %b %Y at %R").to_string(),
            Err(_) => at.clone(),
        },
        Rule::Folder { path } => return format!("When a file arrives in {}", path.display()),
    };
    let when = when.trim_end_matches('.');
    if own_zone().is_ok_and(|own| own == *zone) { when.to_owned() } else { format!("{when} ({zone})") }
}

fn common(line: &str) -> Option<String> {
    let [minute, hour, "*", "*", days] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let minute: u8 = minute.parse().ok()?;
    if (hour, days) == ("*", "*") {
        return Some(if minute == 0 { "Every hour".to_owned() } else { format!("Every hour, at {minute} past") });
    }
    let days = match days {
        "*" => "day",
        "1-5" => "weekday",
        day => DAYS[day.parse::<usize>().ok()? % DAYS.len()],
    };
    Some(format!("Every {days} at {:02}:{minute:02}", hour.parse::<u8>().ok()?))
}
