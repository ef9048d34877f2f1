//! Refuses a schedule that could never run, while the user is still there to mend it.

use std::path::{Path, PathBuf};

use playbook_pack::{Input, InputKind, Layer};
use playbook_store::{Db, Playbook, Rule, Terms};

use super::Schedules;
use super::times::{Times, bad, own_zone, time_zone};
use crate::base::{Caller, Code, Error, Result};
use crate::library::invoke::require_usable;

const WINTER_ONLY: [(&str, &str); 2] = [("EST", "America/New_York"), ("MST", "America/Denver")];
const MOST_ARGUMENT_BYTES: usize = 64 * 1024;

impl Schedules {
    /// The terms as they are stored: with a zone, and with whole paths.
    pub(crate) fn checked(&self, db: &Db, playbook: &Playbook, terms: Terms) -> Result<Terms> {
        require_usable(Caller::User, playbook)?;
        let typed = terms.zone.trim();
        if let Some((_, zone)) = WINTER_ONLY.iter().find(|(short, _)| short.eq_ignore_ascii_case(typed)) {
            return Err(bad(format!(
                "{typed} has no summer time, so it would run an hour late then. Give a city, such as {zone}."
            )));
        }
        let zone =
            if typed.is_empty() { own_zone()? } else { time_zone(typed)?.iana_name().unwrap_or(typed).to_owned() };
        let rule = match terms.rule {
            Rule::Cron { line } => Rule::Cron { line: line.split_whitespace().collect::<Vec<_>>().join(" ") },
            Rule::Once { at } => Rule::Once { at: wall_time(at.trim(), &zone)? },
            Rule::Folder { path } => Rule::Folder { path: self.folder(&path)? },
        };
        let output = terms.output.filter(|path| !path.as_os_str().is_empty());
        let output = output.map(|path| self.output(&path, &rule)).transpose()?;
        let terms = Terms { arguments: terms.arguments.trim().to_owned(), rule, zone, output };

        let is_to_come = Times::of(&terms)?.after(self.clock.now()).next().is_some();
        match &terms.rule {
            Rule::Cron { line } if !is_to_come => {
                Err(bad(format!("No date fits \"{line}\". Check its day and month.")))
            }
            Rule::Once { .. } if !is_to_come => Err(bad("That time has passed. Choose a later one.")),
            _ => check_arguments(db, playbook, &terms).map(|()| terms),
        }
    }

    fn folder(&self, path: &Path) -> Result<PathBuf> {
        if path.as_os_str().is_empty() {
            return Err(bad("Choose the folder to watch."));
        }
        let folder = self.whole(path)?;
        if folder.is_dir() { Ok(folder) } else { Err(bad(format!("There is no folder {}.", folder.display()))) }
    }

    fn output(&self, path: &Path, rule: &Rule) -> Result<PathBuf> {
        let file = self.whole(path)?;
        self.home.require_outside_libraries(&file)?;
        let (shown, folder) = (file.display(), file.parent().unwrap_or(&file));
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        if ["{date}", "{time}", "{file}"]
            .iter()
            .fold(name.into_owned(), |name, known| name.replace(known, ""))
            .contains('{')
        {
            Err(bad("In the file's name, only {date}, {time} and {file} are filled in. Check how they are spelt."))
        } else if file.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            Err(bad(format!("{shown} is a folder. Add a name for the file, such as report-{{date}}.md.")))
        } else if !folder.is_dir() {
            Err(bad(format!("There is no folder {} to write the result in. Make it first.", folder.display())))
        } else if matches!(rule, Rule::Folder { path } if path == folder) {
            Err(bad("A result in the watched folder would start the playbook again. Write it to another folder."))
        } else {
            Ok(file)
        }
    }

    fn whole(&self, path: &Path) -> Result<PathBuf> {
        let unreadable = || bad(format!("{} has characters in its name that cannot be read.", path.display()));
        let whole = self.tools.places()?.resolve(path.to_str().ok_or_else(unreadable)?);
        whole.map_err(|error| Error::new(Code::InvalidPath, error.0))
    }
}

/// A time with an offset of its own becomes what the zone's clocks show then.
fn wall_time(typed: &str, zone: &str) -> Result<String> {
    let wall = match typed.parse::<jiff::Timestamp>() {
        Ok(instant) => Some(time_zone(zone)?.to_datetime(instant)),
        // A date alone would be read as its midnight.
        Err(_) => typed.parse().ok().filter(|_| typed.contains(':')),
    };
    let unclear =
        || bad(format!("\"{typed}\" is not a date and time. Write it as 2030-01-31 17:00, on the 24-hour clock."));
    Ok(wall.ok_or_else(unclear)?.strftime("%F %T").to_string())
}

fn check_arguments(db: &Db, playbook: &Playbook, Terms { arguments, rule, .. }: &Terms) -> Result<()> {
    if arguments.contains('\0') || arguments.len() > MOST_ARGUMENT_BYTES {
        return Err(Error::new(Code::BadInput, "The details must be text of at most 64 KiB."));
    }
    let plan = db.resolved_below(playbook, Layer::Run)?.plan;
    if plan.steps.is_empty() {
        return Ok(());
    }
    let watches = matches!(rule, Rule::Folder { .. });
    let given = Input::from_arguments(&plan.inputs, &format!("{arguments}{}", if watches { " FILE" } else { "" }));
    let given = given.map_err(|error| match watches {
        true => bad("The file's path goes to the first input that the details leave open, and there is none."),
        false => error.into(),
    })?;
    let is_needed =
        |input: &&Input| input.kind == InputKind::Secret && (input.required || given.contains_key(&input.name));
    if let Some(Input { name, .. }) = plan.inputs.iter().find(is_needed) {
        let message =
            format!("The input {name} is a secret, and secrets are never stored, so no schedule can give it.");
        return Err(Error::new(Code::BadInput, message));
    }
    Input::faults(&plan.inputs, &given).into_iter().next().map_or(Ok(()), |fault| Err(fault.into()))
}
