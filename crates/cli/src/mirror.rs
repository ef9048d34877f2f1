//! `playbook mirror` and `playbook unmirror`.

use std::path::{Path, PathBuf};

use playbook_app::{App, Caller, Code, ConsentState, Error, Mirror, MirrorChoice, Result, TroubleKind};

use crate::output::{Outcome, Output};

#[derive(clap::Args)]
pub struct Args {
    /// The folder where another agent looks for skills. Leave it out to check and list your mirrors
    folder: Option<PathBuf>,
    /// Only the playbooks with this tag
    #[arg(long, requires = "folder")]
    tag: Option<String>,
    /// Go back to copying every playbook, after --tag
    #[arg(long, requires = "folder", conflicts_with = "tag")]
    all: bool,
    /// Write private playbooks even though the folder is in a git checkout
    #[arg(long, requires = "folder")]
    allow_private: bool,
}

pub fn mirror(app: &App, output: Output, args: Args) -> Result<Outcome> {
    let mirrors = match &args.folder {
        None => {
            app.folders().refresh_mirrors()?;
            let mirrors = app.folders().list_mirrors(Caller::User)?;
            output.note_if_empty(
                &mirrors,
                "No folder is kept up to date for another agent. To start: playbook mirror FOLDER",
            );
            output.result(&mirrors, || mirrors.iter().map(summary).collect())?;
            mirrors
        }
        Some(folder) => {
            let (path, known) = find(app, folder)?;
            let allow_private = args.allow_private || known.as_ref().is_some_and(|known| known.allow_private);
            let tag = args.tag.or(known.and_then(|known| known.tag).filter(|_| !args.all));
            let mirror = app.folders().save_mirror(Caller::User, &MirrorChoice { path, tag, allow_private })?;
            output.result(&mirror, || summary(&mirror))?;
            vec![mirror]
        }
    };
    let warnings: Vec<_> = mirrors.iter().flat_map(warnings).collect();
    warnings.iter().for_each(|warning| output.note(&format!("warning: {warning}")));
    let consents = app.folders().list_mirror_consents(Caller::User)?.into_iter();
    for consent in consents.filter(|consent| consent.state != ConsentState::Given) {
        output.note(&format!("{} is not copied until you approve it. See `playbook mirror-review`.", consent.name));
    }
    Ok(if warnings.is_empty() { Outcome::Done } else { Outcome::Failed })
}

pub fn unmirror(app: &App, output: Output, folder: &Path) -> Result<Outcome> {
    let mirror = find(app, folder)?.1;
    let mirror = mirror.ok_or_else(|| {
        Error::new(Code::NotFound, format!("{} is not a mirror. `playbook mirror` lists them.", folder.display()))
    })?;
    let left = app.folders().remove_mirror(Caller::User, &mirror.id)?;
    output.result(&left, || {
        let kept = left.kept.iter().map(|folder| format!("  {folder}: what you changed or added stays.\n"));
        format!("{} is no longer kept up to date.\n{}", mirror.path.display(), kept.collect::<String>())
    })?;
    left.problems.iter().for_each(|problem| output.note(&format!("warning: some files were left. {problem}")));
    Ok(if left.problems.is_empty() { Outcome::Done } else { Outcome::Failed })
}

/// Writes what a command has changed, and warns of a mirror that has just stopped working.
pub fn catch_up(app: &App, output: Output) -> Result<()> {
    let before = app.folders().list_mirrors(Caller::User)?;
    app.folders().write_mirrors()?;
    let known: Vec<_> = before.iter().flat_map(warnings).collect();
    let now = app.folders().list_mirrors(Caller::User)?;
    let news = now.iter().flat_map(warnings).filter(|warning| !known.contains(warning));
    news.for_each(|warning| output.note(&format!("warning: {warning}")));
    Ok(())
}

/// The folder's real path, and its mirror if it has one. The folder need not exist.
fn find(app: &App, folder: &Path) -> Result<(PathBuf, Option<Mirror>)> {
    let path = std::path::absolute(folder).map_err(Error::io("find", folder))?;
    let path =
        app.folders().preview_mirror(Caller::User, &MirrorChoice { path, tag: None, allow_private: false })?.path;
    let known = app.folders().list_mirrors(Caller::User)?.into_iter().find(|mirror| mirror.path == path);
    Ok((path, known))
}

fn summary(mirror: &Mirror) -> String {
    let count = if mirror.playbooks == 1 { "1 playbook".to_owned() } else { format!("{} playbooks", mirror.playbooks) };
    let tag = mirror.tag.as_ref().map(|tag| format!(" tagged {tag}")).unwrap_or_default();
    format!("{}: {count}{tag}\n", mirror.path.display())
}

fn warnings(mirror: &Mirror) -> Vec<String> {
    let mut warnings: Vec<_> = mirror.problem.iter().cloned().collect();
    if mirror.left_out > 0 {
        warnings.push(format!(
            "{0} is in a git checkout, where a commit could expose private playbooks, so {1} of them were not \
             written. To write them: playbook mirror {0} --allow-private",
            mirror.path.display(),
            mirror.left_out
        ));
    }
    warnings.extend(mirror.issues.iter().map(|issue| {
        let advice = if issue.kind == TroubleKind::Edited { " See `playbook mirror-review`." } else { "" };
        format!("{}: {}{advice}", mirror.path.join(&issue.folder).display(), issue.message)
    }));
    warnings
}
