use std::collections::HashSet;
use std::path::Path;

use playbook_app::{App, Caller, Code, Error, Keep, Link, LinkedPack, Playbook, Result, Side};
use serde_json::json;

use crate::library::Entry;
use crate::output::{Outcome, Output};
use crate::sharing::diff_text;

pub fn link(app: &App, output: Output, folder: Option<&Path>) -> Result<Outcome> {
    let Some(folder) = folder else {
        let links = app.folders().list_links(Caller::User)?;
        output.note_if_empty(&links, "No folder is linked. To link one: playbook link FOLDER");
        return output.result(&links, || links.iter().map(describe).collect());
    };
    let link = app.folders().link_folder(Caller::User, folder)?;
    output.result(&link, || describe(&link))?;
    Ok(if link.problem.is_none() && link.issues.is_empty() { Outcome::Done } else { Outcome::Failed })
}

pub fn unlink(app: &App, output: Output, folder: &Path) -> Result<Outcome> {
    // The folder itself may be gone by now.
    let path = folder.canonicalize().or_else(|_| std::path::absolute(folder)).map_err(Error::io("find", folder))?;
    let link = app.folders().list_links(Caller::User)?.into_iter().find(|link| link.path == path);
    let link =
        link.ok_or_else(|| Error::new(Code::NotFound, format!("{} is not a linked folder.", folder.display())))?;
    app.folders().unlink_folder(Caller::User, &link.id)?;
    output.result(&link, || format!("Unlinked {}. Its playbooks stay in the library.", link.path.display()))
}

/// Writes the library's edits to their folders, and tells of those that could not be.
pub fn write_back(app: &App, output: Output) -> Result<()> {
    let known = app.folders().link_issues(Caller::User)?;
    app.folders().write_back_links()?;
    let known: HashSet<_> = known.iter().map(|issue| (&issue.folder, &issue.message)).collect();
    for issue in
        app.folders().link_issues(Caller::User)?.iter().filter(|it| !known.contains(&(&it.folder, &it.message)))
    {
        output.note(&format!("warning: {}: {}", issue.folder, issue.message));
    }
    Ok(())
}

/// For a command that shows or changes the playbook's text.
pub fn warn_if_stale(app: &App, output: Output, playbook: &Playbook) -> Result<()> {
    app.library()
        .link_warning(Caller::User, &playbook.id)?
        .iter()
        .for_each(|warning| output.note(&format!("warning: {warning}")));
    Ok(())
}

/// `None` if the playbook has no conflict with its folder.
pub fn resolve(app: &App, output: Output, playbook: &Playbook, keep: Option<Side>) -> Result<Option<Outcome>> {
    let linked = app.folders().linked_folder_of(Caller::User, &playbook.id)?;
    let Some(LinkedPack { folder, conflict: Some(diff), problem, .. }) = linked else { return Ok(None) };
    let name = &playbook.name;
    let Some(keep) = keep else {
        problem.iter().for_each(|problem| output.note(problem));
        output.note(&format!(
            "To keep the library's: playbook resolve {name} --keep mine. For the folder's: --keep theirs"
        ));
        let text = || format!("- theirs, in {folder}\n+ mine, in the library\n{}", diff_text(&diff));
        return output.result(&json!({ "folder": folder, "diff": diff }), text).map(Some);
    };
    let (keep, whose) = if keep == Side::Mine { (Keep::Library, "library") } else { (Keep::Folder, "folder") };
    app.folders().resolve_link_conflict(Caller::User, &playbook.id, keep)?;
    warn_if_stale(app, output, playbook)?;
    let text = || format!("Kept the {whose}'s version of {name}. The other is in its history.");
    output.result(&Entry::from(&app.library().playbook_named(Caller::User, name.as_str())?), text).map(Some)
}

fn describe(link: &Link) -> String {
    let count = if link.playbooks == 1 { "1 playbook".to_owned() } else { format!("{} playbooks", link.playbooks) };
    let problem = link.problem.iter().map(|problem| format!("  {problem}\n"));
    let issues = link.issues.iter().map(|issue| format!("  {}: {}\n", issue.folder, issue.message));
    let notes = link.notes.iter().map(|note| format!("  {}: {}\n", note.folder, note.message));
    format!("{}: {count}\n{}", link.path.display(), problem.chain(issues).chain(notes).collect::<String>())
}
