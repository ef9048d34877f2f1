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
    let line = match line.to_lowercase().as_str() {
        "@daily" => "0 0 * * *".to_owned(),
        "@hourly" => "0 * * * *".to_owned(),
        line => line.replace("mon-fri", "1-5"),
    };
    let [minute, hour, date, "*", days] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    if let (Some(step), "*", "*", "*") = (minute.strip_prefix("*/"), hour, date, days) {
        return step
            .parse::<u8>()
            .ok()
            .filter(|step| *step > 1 && 60 % step == 0)
            .map(|step| format!("Every {step} minutes"));
    }
    let minute: u8 = minute.parse().ok()?;
    if (hour, date, days) == ("*", "*", "*") {
        return Some(if minute == 0 { "Every hour".to_owned() } else { format!("Every hour, at {minute} past") });
    }
    let days = match (date, days) {
        ("*", "*") => "day".to_owned(),
        ("*", "1-5") => "weekday".to_owned(),
        ("*", day) => DAYS[day.parse::<usize>().ok()? % DAYS.len()].to_owned(),
        ("l", "*") => "month, on its last day,".to_owned(),
        (date, "*") => format!("month, on day {},", date.parse::<u8>().ok()?),
        _ => return None,
    };
    Some(format!("Every {days} at {:02}:{minute:02}", hour.parse::<u8>().ok()?))
}
