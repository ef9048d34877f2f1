//! Makes a card of what a model asks for. Nothing here changes a playbook.

use playbook_pack::{Edit, Name, Pack, Skill};
use playbook_store::{Asker, CardAction, CardId, CardRow, CardState, Db, Playbook, PlaybookId, Terms, TurnId};

use super::view::Current;
use super::{is_unused, passage};
use crate::base::{Caller, Code, Error, Result};
use crate::library::invoke::{normalized, require_usable};
use crate::schedules::Schedules;

/// The cards of one conversation, as one of its turns sees them, or those of one MCP client.
pub(super) struct Author<'a> {
    db: &'a Db<'a>,
    asker: Asker,
    requests: Vec<String>,
    cards: Vec<CardRow>,
}

impl<'a> Author<'a> {
    pub(super) fn new(db: &'a Db<'a>, turn: &TurnId) -> Result<Self> {
        let owner = db.owner_of(turn)?;
        let asker = Asker::Turn(turn.clone());
        Ok(Self { db, asker, requests: db.requests(&owner)?, cards: db.cards(&owner)? })
    }

    /// No user types to a client where we can see it, so not even its own card brings a hidden playbook into reach.
    pub(super) fn for_client(db: &'a Db<'a>, client: String) -> Result<Self> {
        let (asker, mut cards) = (Asker::Client(client), Vec::new());
        for card in db.client_cards()?.into_iter().filter(|card| card.asker == asker) {
            let saved = db.find_playbook(&card.playbook)?;
            cards.extend(saved.is_none_or(|saved| require_usable(Caller::McpClient, &saved).is_ok()).then_some(card));
        }
        Ok(Self { db, asker, requests: Vec::new(), cards })
    }

    /// The text that an edit would start from.
    pub(super) fn source(&self, name: &str) -> Result<String> {
        let row = match self.waiting_text(name)? {
            Some(row) => row,
            None => self.blank(CardAction::Edit, self.playbook(name)?)?,
        };
        Ok(row.text)
    }

    /// Under the name of a saved playbook this is an edit, which keeps the other fields and files.
    pub(super) fn save(&self, name: &str, description: &str, body: &str) -> Result<CardRow> {
        // Strict only where leniency fails, for the message that says what a name may be.
        let name = Name::slug(name).map_or_else(|| Name::parse(name), Ok)?;
        if description.trim().is_empty() {
            let message = "`description` is empty. Say what the playbook does and when to use it.";
            return Err(Error::new(Code::MissingDescription, message));
        }
        // Models often repeat the name and the description at the top of the body.
        let repeats = Skill::read(body).is_ok_and(|skill| skill.name.is_some());
        let body = if repeats { playbook_pack::split(body).1 } else { body };
        if body.trim().is_empty() {
            return Err(Error::new(Code::MissingBody, "`body` is empty. Write the playbook's instructions in it."));
        }
        let body = format!("{}\n", body.trim_start_matches(['\r', '\n']).trim_end());
        let earlier = self.waiting_text(name.as_str())?;
        let row = match self.reachable(name.as_str())?.filter(|playbook| playbook.owner.is_none()) {
            Some(playbook) => {
                let row = self.blank(CardAction::Edit, playbook)?;
                let text = playbook_pack::edit(&row.text, Edit::Description(description));
                let text = format!("{}\n\n{body}", playbook_pack::split(&text).0.trim_end()).replace("\r\n", "\n");
                CardRow { text: playbook_pack::keep_line_endings(&row.text, &text), ..row }
            }
            None => CardRow {
                id: CardId::generate(),
                asker: self.asker.clone(),
                action: CardAction::Save,
                state: CardState::Waiting,
                playbook: self.id_for_new(&name)?,
                base: None,
                terms: None,
                text: playbook_pack::compose(&name, description, &body),
                name,
            },
        };
        let earlier = earlier.filter(|earlier| earlier.playbook == row.playbook);
        self.put(row, earlier.as_ref())
    }

    /// Builds on a waiting card, so that several edits make one card and a draft can be revised.
    pub(super) fn edit(&self, name: &str, old: &str, new: &str) -> Result<CardRow> {
        if let Some(earlier) = self.waiting_text(name)? {
            match passage::replace(&earlier.text, old, new) {
                Ok(text) => return self.revise(&earlier, text),
                // The model may be offering another change to the saved text in place of that card's.
                Err(error) if error.code == Code::NoMatch && earlier.action == CardAction::Edit => {}
                Err(error) => return Err(error),
            }
        }
        let playbook = self.playbook(name)?;
        let is_added = playbook.owner.is_some();
        let mut row = self.blank(CardAction::Edit, playbook)?;
        if is_added {
            // A new playbook with a base is a copy of it.
            row.name = self.db.free_name(&row.name)?;
            (row.action, row.playbook) = (CardAction::Save, self.id_for_new(&row.name)?);
        }
        self.put(CardRow { text: passage::replace(&row.text, old, new)?, ..row }, None)
    }

    /// A deletion or a publication. Asking twice leaves one card waiting.
    pub(super) fn request(&self, action: CardAction, name: &str) -> Result<CardRow> {
        let playbook = self.playbook(name)?;
        if let Some(owner) = &playbook.owner {
            let message = format!("\"{name}\" belongs to {owner}. The user can remove it, or make their own copy.");
            return Err(Error::new(Code::ReadOnly, message));
        }
        self.put_once(self.blank(action, playbook)?)
    }

    /// It takes the place of one that an earlier request has left waiting, as after "make it six o'clock".
    pub(super) fn schedule(&self, schedules: &Schedules, name: &str, terms: Terms) -> Result<CardRow> {
        let playbook = self.playbook(name)?;
        let terms = Some(schedules.checked(self.db, &playbook, terms)?);
        self.put_once(CardRow { terms, ..self.blank(CardAction::Schedule, playbook)? })
    }

    fn put_once(&self, row: CardRow) -> Result<CardRow> {
        let same = |card: &&CardRow| {
            (card.state, card.action, &card.playbook) == (CardState::Waiting, row.action, &row.playbook)
                && (card.asker != row.asker || card.terms == row.terms)
        };
        let earlier = self.cards.iter().find(same);
        self.put(row, earlier)
    }

    fn revise(&self, earlier: &CardRow, text: String) -> Result<CardRow> {
        if text == earlier.text {
            return Err(unchanged());
        }
        let mut row = CardRow { id: CardId::generate(), asker: self.asker.clone(), text, ..earlier.clone() };
        if row.action == CardAction::Save && row.base.is_none() {
            // The card of a new playbook shows these three and no more, so no more may be in it.
            let pack = Pack::from_skill(&row.text)?;
            let skill = pack.skill();
            row.name = Name::parse(skill.name.as_deref().unwrap_or_default())?;
            let plain = playbook_pack::compose(&row.name, &skill.description, &skill.body);
            if plain.lines().count() < row.text.lines().count() {
                let message = "A new playbook has only a name, a description and a body. \
                               Add other frontmatter after the user has saved it.";
                return Err(Error::new(Code::InvalidFrontmatter, message));
            }
            row.text = plain;
        }
        self.put(row, Some(earlier))
    }

    /// Stores a card that could be accepted now. It takes the place of an `earlier` one of the same asker.
    fn put(&self, mut row: CardRow, earlier: Option<&CardRow>) -> Result<CardRow> {
        Pack::from_skill(&row.text)?;
        if let (CardAction::Edit, Some(base)) = (row.action, &row.base)
            && self.db.skill_text(base)? == row.text
        {
            return Err(unchanged());
        }
        if let Some(earlier) = earlier.filter(|earlier| earlier.asker == row.asker) {
            row.id = earlier.id.clone();
        }
        let current = Current::of(self.db, row)?;
        if let Some(cause) = current.conflict {
            return Err(Error::new(Code::Conflict, cause));
        }
        self.db.put_card(&current.row)?;
        if let Some(earlier) = earlier.filter(|earlier| earlier.id != current.row.id) {
            self.db.replace_card(&earlier.id, &current.row.id)?;
        }
        Ok(current.row)
    }

    /// A card that changes nothing yet.
    fn blank(&self, action: CardAction, playbook: Playbook) -> Result<CardRow> {
        Ok(CardRow {
            id: CardId::generate(),
            asker: self.asker.clone(),
            action,
            state: CardState::Waiting,
            text: self.db.skill_text(&playbook.revision)?,
            playbook: playbook.id,
            name: playbook.name,
            base: Some(playbook.revision),
            terms: None,
        })
    }

    /// The latest card with new text for `name` that could still be accepted.
    fn waiting_text(&self, name: &str) -> Result<Option<CardRow>> {
        let saved = self.db.playbook_named(&normalized(name))?;
        let name = Name::slug(name);
        for card in self.cards.iter().rev().filter(|card| matches!(card.action, CardAction::Save | CardAction::Edit)) {
            if Some(&card.name) == name.as_ref() || saved.as_ref().is_some_and(|saved| saved.id == card.playbook) {
                let current = Current::of(self.db, card.clone())?;
                if current.state() == CardState::Waiting {
                    return Ok(Some(current.row));
                }
            }
        }
        Ok(None)
    }

    /// Every attempt at one playbook gets the same id, so that a purge finds the discarded ones too.
    fn id_for_new(&self, name: &Name) -> Result<PlaybookId> {
        match self.cards.iter().rfind(|card| card.action == CardAction::Save && card.name == *name) {
            Some(card) if is_unused(self.db, &card.playbook)? => Ok(card.playbook.clone()),
            _ => Ok(PlaybookId::generate()),
        }
    }

    /// The same words for a playbook that is hidden from the model, which is not to learn that it exists.
    fn playbook(&self, name: &str) -> Result<Playbook> {
        let message = format!("There is no playbook \"{name}\". Use a name from the listing, or ask the user for it.");
        self.reachable(name)?.ok_or(Error::new(Code::UnknownPlaybook, message))
    }

    /// One that is off or manual-only is in reach once the user has typed its name.
    fn reachable(&self, name: &str) -> Result<Option<Playbook>> {
        Ok(self.db.playbook_named(&normalized(name))?.filter(|playbook| {
            require_usable(Caller::Agent, playbook).is_ok()
                || self.requests.iter().any(|request| mentions(request, &playbook.name))
                || self.cards.iter().any(|card| card.playbook == playbook.id)
        }))
    }
}

/// Only Latin letters continue a name, since some scripts put no spaces around one.
fn mentions(request: &str, name: &Name) -> bool {
    let request = request.to_lowercase();
    let continues = |c: char| c.is_ascii_alphanumeric() || c == '-';
    request.match_indices(name.as_str()).any(|(start, found)| {
        !request[..start].ends_with(continues) && !request[start + found.len()..].starts_with(continues)
    })
}

fn unchanged() -> Error {
    Error::new(Code::Unchanged, "That would change nothing, so there is no card for it.")
}
