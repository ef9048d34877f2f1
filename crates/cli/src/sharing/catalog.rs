use std::io::IsTerminal;

use playbook_app::{
    App, Caller, CatalogFilter, Code, Error, Listed, Proposal, Result, SKILL_FILE, SharedLink, local_time, one_line,
};
use serde_json::json;

use super::review::{full_name, risks_text};
use super::wait;
use crate::check::warn_of_rivals;
use crate::library::{Entry, shorten};
use crate::output::{Outcome, Output};

const SHOWN_ON_TERMINAL: usize = 50;

#[derive(clap::Args)]
pub struct Args {
    /// Words to look for in names, descriptions and owners
    query: Vec<String>,
    /// Leave out your own playbooks and those that you have added
    #[arg(long)]
    addable: bool,
    /// Stop after this many [default: 50 on a terminal, else all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

pub fn list(app: &App, output: Output, args: &Args) -> Result<Outcome> {
    let is_read = !output.json && std::io::stdout().is_terminal();
    let limit = args.limit.unwrap_or(if is_read { SHOWN_ON_TERMINAL } else { usize::MAX });
    let filter = |after| CatalogFilter { query: args.query.join(" "), addable: args.addable, after };
    let mut found = wait(async {
        let mut found = app.sharing().catalog(Caller::User, filter(None)).await?;
        while let Some(after) = found.next.take().filter(|_| found.entries.len() < limit) {
            let page = app.sharing().catalog(Caller::User, filter(Some(after))).await?;
            found.next = page.next.filter(|_| !page.entries.is_empty());
            found.entries.extend(page.entries);
        }
        Ok(found)
    })?;
    found.entries.truncate(limit);
    warn_if_offline(output, found.offline.as_deref());
    if found.entries.len() == limit && found.total as usize > limit {
        output.note(&format!("The first {limit} of {}. Add words, or raise --limit.", found.total));
    } else if found.entries.is_empty() && !output.json {
        output.note("None of your team's playbooks matches.");
    }
    output.result(&found.entries, || {
        let width = found.entries.iter().map(|entry| listed_name(entry).chars().count()).max().unwrap_or(0);
        let line = |entry: &Listed| {
            let mark = if entry.own {
                "(yours) "
            } else if entry.added {
                "(added) "
            } else {
                ""
            };
            let (name, time, description) =
                (listed_name(entry), local_time(entry.released_at), shorten(&entry.description));
            format!("{name:width$}  {time}  {:>4} using  {mark}{description}\n", entry.users)
        };
        found.entries.iter().map(line).collect()
    })
}

pub fn preview(app: &App, output: Output, name: &str, path: Option<&str>) -> Result<Outcome> {
    let listed = wait(find(app, name))?;
    let pack = wait(app.sharing().preview_public(Caller::User, listed.id.as_str()))?;
    let skill = pack.files.iter().find(|file| file.path == SKILL_FILE).and_then(|file| file.text.clone());
    if let Some(text) = skill.filter(|_| path.is_none() && !listed.own && !listed.added) {
        warn_of_rivals(app, output, &listed_name(&listed), &Proposal::Text { name: listed.name.clone(), text });
    }
    warn_if_offline(output, pack.offline.as_deref());
    let paths: Vec<&str> = pack.files.iter().map(|file| file.path.as_str()).collect();
    let file = pack.files.iter().find(|file| path.is_none_or(|path| file.path == path));
    let file =
        file.ok_or_else(|| Error::new(Code::NotFound, format!("It has only these files: {}.", paths.join(", "))))?;
    if output.json {
        return output.result(&path.map_or_else(|| json!(pack), |_| json!(file)), String::new);
    }
    if path.is_none() {
        let link = app.sharing().link_to(Caller::User, listed.id.as_str())?;
        let credits = if pack.credits.is_empty() {
            String::new()
        } else {
            format!("With suggestions from {}\n", pack.credits.join(", "))
        };
        output.note(
            format!("Link: {link}\n{credits}Files: {}\n{}", paths.join(", "), risks_text(&pack.risks)).trim_end(),
        );
    }
    let unshown = || Error::new(Code::NotText, format!("{} is binary, or too large to show.", file.path));
    output.text(file.text.as_deref().ok_or_else(unshown)?).map(|()| Outcome::Done)
}

pub fn add(app: &App, output: Output, name: &str) -> Result<Outcome> {
    let playbook =
        wait(async { app.sharing().add_public(Caller::User, find(app, name).await?.id.as_str(), None).await })?;
    warn_of_rivals(app, output, &full_name(&playbook), &Proposal::Revision { revision: playbook.revision.clone() });
    output.result(&Entry::from(&playbook), || {
        format!("Added {}. It runs as /{}.", full_name(&playbook), playbook.call_name)
    })
}

/// The one public playbook that `typed` names, or links to.
pub(super) async fn find(app: &App, typed: &str) -> Result<Listed> {
    if let Some(link) = SharedLink::new(typed) {
        return app.sharing().follow_link(Caller::User, link).await;
    }
    let named = app.sharing().catalog_named(Caller::User, typed).await?;
    let mut entries = named.entries;
    match (entries.len(), named.offline) {
        (1, _) => Ok(entries.remove(0)),
        (0, Some(why)) => Err(Error::new(Code::Offline, why)),
        (0, None) => {
            Err(Error::new(Code::NotFound, format!("Your team has no playbook \"{typed}\". See `playbook catalog`.")))
        }
        _ => {
            let names: Vec<String> = entries.iter().map(listed_name).collect();
            Err(Error::new(Code::Ambiguous, format!("Several have that name. Choose one: {}.", names.join(", "))))
        }
    }
}

fn listed_name(entry: &Listed) -> String {
    one_line(&format!("{}/{}", entry.owner, entry.name))
}

fn warn_if_offline(output: Output, why: Option<&str>) {
    if let Some(why) = why {
        output.note(&format!("warning: this may be out of date. {}", one_line(why)));
    }
}
