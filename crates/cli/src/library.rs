//! Commands that read the library, or move playbooks in and out of the trash.

use playbook_app::{App, Caller, Filter, Name, Origin, Playbook, Result, RevisionId, Surface, Visibility, local_time};
use serde::Serialize;
use serde_json::json;

use crate::output::{Outcome, Output};

const DESCRIPTION_WIDTH: usize = 80;

#[derive(clap::Args)]
pub struct ListArgs {
    /// Words to look for in names, descriptions and instructions
    query: Vec<String>,
    /// Only playbooks with this tag
    #[arg(long)]
    tag: Option<String>,
    /// List the trash instead
    #[arg(long)]
    trash: bool,
}

/// A playbook in JSON. Scripts rely on these fields, so they are spelled out here.
#[derive(Serialize)]
pub struct Entry<'a> {
    name: &'a Name,
    description: &'a str,
    visibility: Visibility,
    /// Null for the user's own.
    owner: Option<&'a str>,
    /// `owner/name` while another playbook has the bare name.
    call_name: &'a str,
    withdrawn: bool,
    revision: &'a RevisionId,
    tags: &'a [String],
    enabled: bool,
    title: Option<&'a str>,
    surfaces: &'a [Surface],
}

impl<'a> From<&'a Playbook> for Entry<'a> {
    fn from(playbook: &'a Playbook) -> Self {
        let Playbook { name, description, visibility, revision, tags, enabled, call_name, withdrawn, .. } = playbook;
        let owner = playbook.owner.as_deref();
        Self {
            name,
            description,
            visibility: *visibility,
            owner,
            call_name,
            withdrawn: *withdrawn,
            revision,
            tags,
            enabled: *enabled,
            title: playbook.title.as_deref(),
            surfaces: &playbook.surfaces,
        }
    }
}

pub fn list(app: &App, output: Output, args: ListArgs) -> Result<Outcome> {
    let filter = Filter { query: args.query.join(" "), tag: args.tag, trashed: args.trash };
    let playbooks = app.library().list_playbooks(Caller::User, &filter)?;
    let none = match filter.trashed {
        _ if !filter.query.is_empty() || filter.tag.is_some() => "No playbook matches.",
        true => "The trash is empty.",
        false => "You have no playbooks yet. Start with `playbook new TITLE` or `playbook import PATH`.",
    };
    output.note_if_empty(&playbooks, none);
    output.result(&playbooks.iter().map(Entry::from).collect::<Vec<_>>(), || {
        let width = playbooks.iter().map(|playbook| playbook.call_name.chars().count()).max().unwrap_or(0);
        let line = |playbook: &Playbook| {
            let off = if playbook.enabled { "" } else { "(off) " };
            let shared = match &playbook.owner {
                Some(owner) if playbook.withdrawn => format!("(from {owner}, no longer shared) "),
                Some(owner) => format!("(from {owner}) "),
                None if playbook.visibility == Visibility::Public => "(shared) ".into(),
                None => String::new(),
            };
            format!("{:width$}  {off}{shared}{}\n", playbook.call_name, shorten(&playbook.description))
        };
        playbooks.iter().map(line).collect()
    })
}

pub fn show(app: &App, output: Output, name: &str) -> Result<Outcome> {
    #[derive(Serialize)]
    struct Shown<'a> {
        #[serde(flatten)]
        entry: Entry<'a>,
        body: &'a str,
        files: Vec<serde_json::Value>,
        left_out: Vec<String>,
    }
    let playbook = app.library().playbook_named(Caller::User, name)?;
    crate::link::warn_if_stale(app, output, &playbook)?;
    let view = app.library().show_revision(Caller::User, &playbook.revision)?;
    let text = app.library().skill_text(Caller::User, &playbook.revision)?;
    if !output.json && !view.files.is_empty() {
        let paths: Vec<&str> = view.files.iter().map(|file| file.path.as_str()).collect();
        output.note(&format!("Other files: {}", paths.join(", ")));
    }
    let left_out: Vec<_> =
        app.library().list_left_out(Caller::User, &playbook.id)?.into_iter().map(|file| file.path).collect();
    if !output.json && !left_out.is_empty() {
        let (name, paths) = (&playbook.name, left_out.join(", "));
        output.note(&format!("Left out as private: {paths}. To add one: playbook edit {name} --add FILE"));
    }
    let files = view.files.iter().map(|file| json!({ "path": file.path, "executable": file.executable })).collect();
    output.result(&Shown { entry: Entry::from(&playbook), body: &view.body, files, left_out }, || text)
}

pub fn delete(app: &App, output: Output, name: &str) -> Result<Outcome> {
    let playbook = app.library().playbook_named(Caller::User, name)?;
    app.library().trash_playbook(Caller::User, &playbook.id)?;
    output.result(&Entry::from(&playbook), || {
        format!("Moved {0} to the trash. To undo: playbook restore {0}", playbook.name)
    })
}

pub fn restore(app: &App, output: Output, name: &str) -> Result<Outcome> {
    let trashed = app.library().trashed_playbook_named(Caller::User, name)?;
    let playbook = app.library().restore_playbook(Caller::User, &trashed.id)?;
    if playbook.name != trashed.name {
        output.note(&format!("The name {} is taken now, so this one is {}.", trashed.name, playbook.name));
    }
    if app
        .sharing()
        .list_shared(Caller::User)?
        .iter()
        .any(|shared| shared.playbook == playbook.id && shared.by_deletion)
    {
        output.note(&format!(
            "Deleting it stopped sharing it with your team. To share it again: playbook publish {}",
            playbook.name
        ));
    }
    output.result(&Entry::from(&playbook), || format!("Restored {}.", playbook.name))
}

pub fn purge(app: &App, output: Output, name: &str) -> Result<Outcome> {
    let playbook = app.library().trashed_playbook_named(Caller::User, name)?;
    app.upkeep().purge_playbooks(Caller::User, std::slice::from_ref(&playbook.id))?;
    output.result(&json!({ "name": playbook.name }), || format!("Erased {} and its history.", playbook.name))
}

pub fn history(app: &App, output: Output, name: &str) -> Result<Outcome> {
    let revisions = app.library().history(Caller::User, &app.library().playbook_named(Caller::User, name)?.id)?;
    let entries: Vec<_> = revisions
        .iter()
        .map(
            |revision| json!({ "revision": revision.id, "origin": revision.origin, "created_at": revision.created_at }),
        )
        .collect();
    output.result(&entries, || {
        let line = |revision: &playbook_app::Revision| {
            format!("{}  {}  {}\n", revision.id, local_time(revision.created_at), how_it_came(revision.origin))
        };
        revisions.iter().map(line).collect()
    })
}

fn how_it_came(origin: Origin) -> &'static str {
    match origin {
        Origin::Editor => "saved by you",
        Origin::Chat => "saved from a chat",
        Origin::Import => "imported",
        Origin::LinkedFolder => "changed in a linked folder",
        Origin::Mirror => "changed in another agent's folder",
        Origin::McpClient => "proposed by another agent",
        Origin::Sync => "synced from the team server",
        Origin::Merge => "merged from your devices",
        Origin::Suggestion => "suggested by a colleague",
        Origin::Source => "updated from its repository",
        Origin::Privacy => "private files removed",
    }
}

pub fn render(app: &App, output: Output, name: &str, arguments: &str) -> Result<Outcome> {
    let text = app.library().render(Caller::User, name, arguments)?;
    crate::link::warn_if_stale(app, output, &app.library().playbook_named(Caller::User, name)?)?;
    output.result(&json!({ "text": text }), || text.clone())
}

pub fn shorten(description: &str) -> String {
    playbook_app::excerpt(description, DESCRIPTION_WIDTH)
}
