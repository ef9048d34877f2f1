use std::path::Path;

use playbook_app::{App, Caller, Error, Link, Result};

use crate::output::{Outcome, Output};

pub fn link(app: &App, output: Output, folder: Option<&Path>) -> Result<Outcome> {
    let Some(folder) = folder else {
        let links = app.list_links(Caller::User)?;
        return output.result(&links, || links.iter().map(describe).collect());
    };
    let link = app.link_folder(Caller::User, folder)?;
    output.result(&link, || describe(&link))?;
    Ok(if link.problem.is_none() && link.issues.is_empty() { Outcome::Done } else { Outcome::Failed })
}

pub fn unlink(app: &App, output: Output, folder: &Path) -> Result<Outcome> {
    // The folder itself may be gone by now.
    let path = folder.canonicalize().or_else(|_| std::path::absolute(folder)).map_err(Error::io("find", folder))?;
    let link = app.list_links(Caller::User)?.into_iter().find(|link| link.path == path);
    let link = link.ok_or_else(|| Error::new("not-found", format!("{} is not a linked folder.", folder.display())))?;
    app.unlink_folder(Caller::User, &link.id)?;
    output.result(&link, || format!("Unlinked {}. Its playbooks stay in the library.", link.path.display()))
}

fn describe(link: &Link) -> String {
    let count = if link.playbooks == 1 { "1 playbook".to_owned() } else { format!("{} playbooks", link.playbooks) };
    let problem = link.problem.iter().map(|problem| format!("  {problem}\n"));
    let issues = link.issues.iter().map(|issue| format!("  {}: {}\n", issue.folder, issue.message));
    format!("{}: {count}\n{}", link.path.display(), problem.chain(issues).collect::<String>())
}
