//! Authoring in chat. A model's tools only ever store a card; the user's click carries it out.

mod clients;
mod errand;
mod occasion;
mod passage;
mod propose;
mod reminder;
mod timing;
mod tools;
mod view;

use std::sync::Arc;

use playbook_store::{CardAction, CardId, CardRow, CardState, Db, NewRevision, Origin, Owner, PlaybookId, Topic};
use playbook_sync::{copies, own};

pub use self::clients::Proposed;
use self::clients::settle;
pub(crate) use self::errand::{Errand, Wish};
pub(crate) use self::reminder::reminder;
pub use self::view::Card;
use self::view::Current;
use crate::base::{Caller, Code, Error, Home, Result};
use crate::library::Saved;
use crate::library::editor::{commit, draft_change, draft_new};
use crate::schedules::Schedules;
use crate::sharing::Sharing;

/// The part of the system prompt that goes with [`Cards::authoring_tools`].
pub(crate) const GUIDANCE: &str = include_str!("prompts/guidance.txt");

/// The writes that agents propose.
#[derive(Clone)]
pub struct Cards {
    pub(crate) home: Arc<Home>,
    pub(crate) sharing: Sharing,
    pub(crate) schedules: Schedules,
}

impl Cards {
    /// A conversation's or a run's, oldest first. A waiting card is shown as it would apply to the library now.
    pub fn list_cards(&self, caller: Caller, owner: impl Into<Owner>) -> Result<Vec<Card>> {
        caller.require_user("read cards")?;
        self.home.read(|db| db.cards(&owner.into())?.into_iter().map(|row| self.card(db, row)).collect())
    }

    /// Those of every conversation and MCP client, oldest first.
    pub fn list_waiting_cards(&self, caller: Caller) -> Result<Vec<Card>> {
        caller.require_user("read cards")?;
        self.home.read(|db| db.waiting_cards()?.into_iter().map(|row| self.card(db, row)).collect())
    }

    /// Carries out a card if `shown` is still its [`Card::shown`]. Otherwise nothing is written, and
    /// the card comes back as it now stands.
    pub fn accept_card(&self, caller: Caller, id: &CardId, shown: &str) -> Result<Card> {
        caller.require_user("accept a card")?;
        self.home.write(Topic::Conversations, |db| {
            let current = Current::of(db, waiting(db, id)?)?;
            let card = current.card(db, &self.schedules)?;
            if card.state == CardState::Waiting && card.shown == shown {
                carry_out(self, db, current.row)
            } else {
                Ok(card)
            }
        })
    }

    pub fn discard_card(&self, caller: Caller, id: &CardId) -> Result<()> {
        caller.require_user("discard a card")?;
        self.home
            .write(Topic::Conversations, |db| settle(db, &CardRow { state: CardState::Discarded, ..waiting(db, id)? }))
    }

    /// Moves a card's text into a draft, and returns the id to open in the editor. Nothing is saved,
    /// but for the unchanged copy that a change to an added playbook starts from.
    pub fn edit_card_first(&self, caller: Caller, id: &CardId) -> Result<PlaybookId> {
        caller.require_user("edit a card")?;
        self.home.write(Topic::Conversations, |db| {
            let mut row = Current::of(db, waiting(db, id)?)?.row;
            match (row.action, &row.base) {
                (CardAction::Save, None) => {
                    if !is_unused(db, &row.playbook)? {
                        row.playbook = PlaybookId::generate();
                    }
                    draft_new(db, &row.playbook, &row.name, &row.text)?;
                }
                (CardAction::Save, Some(original)) => {
                    let copy = copies::make(db, original, &PlaybookId::generate())?;
                    draft_change(db, &copy.revision, &row.text)?;
                    row.playbook = copy.id;
                }
                (CardAction::Edit, Some(base)) => draft_change(db, base, &row.text)?,
                _ => {
                    return Err(Error::new(
                        Code::NotEditable,
                        "This proposed change has no text to edit. Accept or discard it.",
                    ));
                }
            }
            row.state = CardState::Edited;
            settle(db, &row)?;
            db.announce(Topic::Library)?;
            Ok(row.playbook)
        })
    }
}

/// A card as accepting it now would write it.
pub(crate) fn as_it_would_apply(db: &Db, id: &CardId) -> Result<CardRow> {
    Ok(Current::of(db, db.card(id)?)?.row)
}

fn waiting(db: &Db, id: &CardId) -> Result<CardRow> {
    let row = db.card(id)?;
    let fate = match row.state {
        CardState::Waiting | CardState::Conflict => return Ok(row),
        CardState::Accepted => "accepted",
        CardState::Discarded => "discarded",
        CardState::Edited => "opened in the editor",
        CardState::Replaced => "replaced by a later one",
    };
    Err(Error::new(Code::CardSettled, format!("This proposed change has already been {fate}, so nothing was changed.")))
}

/// Whether neither a playbook nor a draft has this id.
fn is_unused(db: &Db, id: &PlaybookId) -> Result<bool> {
    Ok(db.find_playbook(id)?.is_none() && db.draft::<serde::de::IgnoredAny>(id)?.is_none())
}

/// `row` comes from [`Current::of`] in the same transaction, so its base is the head.
fn carry_out(cards: &Cards, db: &Db, mut row: CardRow) -> Result<Card> {
    match row.action {
        CardAction::Save | CardAction::Edit => {
            let base = match (row.action, &row.base) {
                (CardAction::Save, Some(original)) => Some(copies::make(db, original, &row.playbook)?.revision),
                (_, base) => base.clone(),
            };
            let pack = &match &base {
                Some(base) => db.pack(base)?.with_skill_text(&row.text)?,
                None => playbook_pack::Pack::from_skill(&row.text)?,
            };
            let origin = if row.asker.turn().is_some() { Origin::Chat } else { Origin::McpClient };
            let new = NewRevision { playbook: &row.playbook, name: &row.name, pack, origin };
            if !matches!(commit(db, new, base.as_ref())?, Saved::Saved { merged: false, .. }) {
                return Err(Error::new(
                    Code::Conflict,
                    "The playbook has changed, so nothing was saved. Review the change again.",
                ));
            }
        }
        CardAction::Schedule => {
            let terms = row.terms.clone().ok_or(playbook_store::Error::NotFound("schedule"))?;
            cards.schedules.add_in(db, &db.playbook(&row.playbook)?, terms)?;
        }
        CardAction::Delete => db.trash(&row.playbook)?,
        CardAction::Publish => {
            let audience = &cards.sharing.audience(db)?;
            let review = own::review(db, audience, &row.playbook)?;
            // A card shows SKILL.md alone, and may be accepted unseen.
            if let Some(reason) = review.reason {
                let advice = format!("Open it and choose Review, or run `playbook publish {}`.", row.name);
                return Err(Error::new(Code::Held, format!("{reason} {advice}")));
            }
            own::publish(db, audience, &row.playbook, &review.revision, false)?;
        }
    }
    row.state = CardState::Accepted;
    settle(db, &row)?;
    db.announce(Topic::Library)?;
    cards.card(db, row)
}
