//! Opens in the editor a SKILL.md that was written elsewhere.

use playbook_pack::{Name, Pack, Skill};
use playbook_store::{Db, Playbook, PlaybookId, RevisionId};

use super::Draft;
use crate::base::{Code, Error, Result};

/// Keeps `text` as the draft of a playbook that does not exist yet.
pub(crate) fn draft_new(db: &Db, id: &PlaybookId, name: &Name, text: &str) -> Result<()> {
    let draft = Draft { id: id.clone(), name: name.to_string(), ..Draft::blank() };
    db.keep_draft(id, &with_text(draft, None, text)?)?;
    Ok(())
}

/// Brings the change from `base` to `text` into the playbook's draft, beside any unsaved work.
pub(crate) fn draft_change(db: &Db, base: &RevisionId, text: &str) -> Result<()> {
    let (revision, old) = (db.revision(base)?, Pack::from_skill(&db.skill_text(base)?)?);
    let draft = match db.draft::<Draft>(&revision.playbook)? {
        Some(unsaved) => {
            let (changed, typed) = (Pack::from_skill(text)?, Pack::from_skill(&unsaved.skill_text(db)?).ok());
            let merged = typed.as_ref().and_then(|typed| playbook_pack::merge(&old, &changed, typed));
            let (typed, merged) = typed.zip(merged).ok_or_else(|| clash(&revision.name))?;
            with_text(unsaved, typed.skill().name.as_deref(), merged.skill_text())?
        }
        // The draft starts at `base`, so saving it merges with, or shows, whatever came after.
        None => {
            let then = Playbook { revision: revision.id, name: revision.name, ..db.playbook(&revision.playbook)? };
            with_text(Draft::of(db, &then)?, old.skill().name.as_deref(), text)?
        }
    };
    db.keep_draft(&draft.id, &draft)?;
    Ok(())
}

/// A `name` in `text` other than `written_name` is a rename.
fn with_text(draft: Draft, written_name: Option<&str>, text: &str) -> Result<Draft> {
    let skill = Skill::read(text)?;
    let (frontmatter, body) = playbook_pack::split(text);
    let name = skill.name.clone().filter(|name| Some(name.as_str()) != written_name).unwrap_or(draft.name);
    Ok(Draft { name, frontmatter: frontmatter.to_owned(), body: body.to_owned(), ..draft }.with_fields(&skill))
}

fn clash(name: &Name) -> Error {
    let message = format!("\"{name}\" has unsaved work on the same lines. Save or discard that in the editor first.");
    Error::new(Code::DraftExists, message)
}
