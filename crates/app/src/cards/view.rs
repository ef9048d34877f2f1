//! A card as the user sees it, which is also exactly what accepting it writes.

use playbook_pack::{FileDiff, FileHash, Name, Pack};
use playbook_store::{CardAction, CardId, CardRow, CardState, Db, Playbook, PlaybookId, TurnId, Visibility};
use serde::Serialize;

use super::Cards;
use crate::base::Result;
use crate::schedules::{Outlook, Schedules};

const MOST_FILES_NAMED: usize = 20;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct Card {
    pub id: CardId,
    /// `None` if an MCP client proposed it.
    pub turn: Option<TurnId>,
    /// What that client calls itself.
    pub client: Option<String>,
    pub action: CardAction,
    pub state: CardState,
    pub name: Name,
    /// `None` until the playbook exists.
    pub playbook: Option<PlaybookId>,
    pub description: String,
    pub body: String,
    /// For an edit, and for a changed copy of an added playbook.
    pub diff: Vec<FileDiff>,
    /// Of a proposed schedule.
    pub outlook: Option<Outlook>,
    /// A digest of all this and of the playbook's head. Accepting takes it back.
    pub shown: String,
    /// What else the user should know first, or the cause of a conflict.
    pub note: Option<String>,
}

impl Cards {
    pub(super) fn card(&self, db: &Db, row: CardRow) -> Result<Card> {
        Current::of(db, row)?.card(db, &self.schedules)
    }
}

/// A card, moved onto its playbook's head if it is waiting.
///
/// This is worked out on every reading and not stored, so a conflict ends when its cause does.
pub(super) struct Current {
    pub row: CardRow,
    pub notes: Vec<String>,
    pub conflict: Option<String>,
}

impl Current {
    pub(super) fn of(db: &Db, row: CardRow) -> Result<Self> {
        let mut current = Self { row, notes: Vec::new(), conflict: None };
        if current.row.state == CardState::Waiting {
            current.conflict = current.move_to_head(db)?;
        }
        Ok(current)
    }

    pub(super) fn state(&self) -> CardState {
        if self.conflict.is_some() { CardState::Conflict } else { self.row.state }
    }

    pub(super) fn card(&self, db: &Db, schedules: &Schedules) -> Result<Card> {
        let row = &self.row;
        let new = Pack::from_skill(&row.text)?;
        let diff = match (row.action, &row.base) {
            (CardAction::Edit | CardAction::Save, Some(base)) => {
                playbook_pack::diff(Some(&Pack::from_skill(&db.skill_text(base)?)?), &new)
            }
            _ => Vec::new(),
        };
        let base = row.base.as_ref().map_or("", |base| base.as_str());
        let outlook = row.terms.clone().map(|terms| schedules.outlook(terms)).transpose()?;
        let terms = row.terms.as_ref().map(|terms| format!("\n{terms:?}")).unwrap_or_default();
        let shown = [row.id.as_str(), row.name.as_str(), base, &row.text].join("\n") + &terms;
        Ok(Card {
            id: row.id.clone(),
            turn: row.asker.turn().cloned(),
            client: row.asker.client().map(str::to_owned),
            action: row.action,
            state: self.state(),
            name: row.name.clone(),
            playbook: db.find_playbook(&row.playbook)?.map(|playbook| playbook.id),
            description: new.skill().description.clone(),
            body: new.skill().body.clone(),
            diff,
            outlook,
            shown: FileHash::of(shown.as_bytes()).to_string(),
            note: self.conflict.clone().or_else(|| (!self.notes.is_empty()).then(|| self.notes.join(" "))),
        })
    }

    /// Returns the cause of a conflict, if there is one.
    fn move_to_head(&mut self, db: &Db) -> Result<Option<String>> {
        if self.row.action == CardAction::Save {
            self.notes.extend(self.about_added(db)?);
            let saved = db.find_playbook(&self.row.playbook)?;
            return match saved {
                Some(saved) => Ok(Some(format!("Another version of this was saved as \"{}\".", saved.name))),
                None => self.name_clash(db),
            };
        }
        let head = db.playbook(&self.row.playbook)?;
        self.row.name = head.name.clone();
        if head.trashed_at.is_some() {
            return Ok(Some(format!("\"{}\" is in the trash.", head.name)));
        }
        if self.row.action == CardAction::Schedule {
            (self.row.text, self.row.base) = (db.skill_text(&head.revision)?, Some(head.revision));
            return Ok(None);
        }
        if head.visibility == Visibility::Public && self.row.action != CardAction::Publish {
            self.notes.push(format!("\"{}\" is shared, so your team gets this change too.", head.name));
        }
        if self.row.action == CardAction::Edit {
            return self.merge(db, &head);
        }
        if self.row.base.as_ref() != Some(&head.revision) {
            self.notes.push("The playbook has changed since this was asked. This is its current text.".to_owned());
            self.row.text = db.skill_text(&head.revision)?;
        }
        self.notes.extend(other_files(db, &head)?);
        self.row.base = Some(head.revision);
        let published = self.row.action == CardAction::Publish && head.visibility == Visibility::Public;
        Ok(published.then(|| format!("\"{}\" is already shared with your team.", head.name)))
    }

    /// What a new playbook means for an added one.
    fn about_added(&self, db: &Db) -> Result<Option<String>> {
        let name = &self.row.name;
        if let Some(original) = &self.row.base {
            let Playbook { name, owner, .. } = db.playbook(&db.revision(original)?.playbook)?;
            let owner = owner.unwrap_or_default();
            return Ok(Some(format!("\"{name}\" belongs to {owner}, so this saves your own copy, with the change.")));
        }
        let owner = db.playbook_named(name.as_str())?.and_then(|holder| holder.owner);
        Ok(owner.map(|owner| format!("/{name} will run this one. The one that you added will run as /{owner}/{name}.")))
    }

    /// A card changes only SKILL.md, so the pack's other files are not read.
    fn merge(&mut self, db: &Db, head: &Playbook) -> Result<Option<String>> {
        let theirs = Pack::from_skill(&db.skill_text(&head.revision)?)?;
        let mut ours = Pack::from_skill(&self.row.text)?;
        if let Some(base) = self.row.base.as_ref().filter(|base| **base != head.revision) {
            ours = match playbook_pack::merge(&Pack::from_skill(&db.skill_text(base)?)?, &ours, &theirs) {
                None => {
                    return Ok(Some("The same lines of the playbook have changed since this was proposed.".to_owned()));
                }
                Some(merged) if merged.digest() == theirs.digest() => {
                    return Ok(Some("The playbook has this change already.".to_owned()));
                }
                Some(merged) => merged,
            };
            self.notes.push("Merged with a later change to the playbook.".to_owned());
            ours.skill_text().clone_into(&mut self.row.text);
            self.row.base = Some(head.revision.clone());
        }
        if let Some(written) = ours.skill().name.as_ref().filter(|name| Some(*name) != theirs.skill().name.as_ref()) {
            match Name::parse(written) {
                Ok(name) => self.row.name = name,
                Err(error) => return Ok(Some(error.to_string())),
            }
        }
        if self.row.name != head.name {
            self.notes.push(format!("This renames \"{}\" to \"{}\".", head.name, self.row.name));
        }
        self.name_clash(db)
    }

    fn name_clash(&self, db: &Db) -> Result<Option<String>> {
        match db.claim_name(&self.row.name, &self.row.playbook) {
            Ok(()) => Ok(None),
            Err(error @ playbook_store::Error::DuplicateName(_)) => Ok(Some(error.to_string())),
            Err(error) => Err(error.into()),
        }
    }
}

fn other_files(db: &Db, playbook: &Playbook) -> Result<Option<String>> {
    let files = db.files(&playbook.revision)?;
    let mut named: Vec<_> = files.iter().take(MOST_FILES_NAMED).map(|file| file.path.clone()).collect();
    if files.len() > MOST_FILES_NAMED {
        named.push(format!("and {} more", files.len() - MOST_FILES_NAMED));
    }
    Ok((!named.is_empty()).then(|| format!("Its other files go with it: {}.", named.join(", "))))
}
