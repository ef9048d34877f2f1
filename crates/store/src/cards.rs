//! The changes to the library that models have asked for, and what the user made of each.

use playbook_pack::Name;
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use crate::values::{Json, StoredName, Word, id};
use crate::{Db, Error, Owner, PlaybookId, Result, RevisionId, Terms, TurnId};

/// A card counts only while its turn is shown, and so does its replacing an earlier one.
const SELECT: &str = "SELECT c.id, c.turn, c.action, c.state, c.playbook, c.name, c.base, c.text,
        EXISTS (SELECT 1 FROM cards later LEFT JOIN turns l ON l.id = later.turn
                WHERE later.id = c.replaced_by AND l.shown IS NOT 0) AS replaced, c.client, c.terms
    FROM cards c LEFT JOIN turns t ON t.id = c.turn WHERE t.shown IS NOT 0";

id! { CardId }

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum CardAction {
    Save,
    Edit,
    Delete,
    Publish,
    Schedule,
}

impl CardAction {
    pub fn verb(self) -> &'static str {
        match self {
            Self::Save => "save",
            Self::Edit => "edit",
            Self::Delete => "delete",
            Self::Publish => "publish",
            Self::Schedule => "schedule",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum CardState {
    Waiting,
    /// Waiting, but it cannot be accepted as the library now is. Never stored, since that may pass.
    Conflict,
    Accepted,
    Discarded,
    /// The user took it to the editor.
    Edited,
    /// A later card revised it.
    Replaced,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Asker {
    Turn(TurnId),
    /// An MCP client, by the name that it gave.
    Client(String),
}

impl Asker {
    pub fn turn(&self) -> Option<&TurnId> {
        if let Self::Turn(turn) = self { Some(turn) } else { None }
    }

    pub fn client(&self) -> Option<&str> {
        if let Self::Client(client) = self { Some(client) } else { None }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CardRow {
    pub id: CardId,
    pub asker: Asker,
    pub action: CardAction,
    pub state: CardState,
    /// For a new playbook, the id that it will get.
    pub playbook: PlaybookId,
    pub name: Name,
    /// The revision that the card was made from; `None` for a new playbook.
    pub base: Option<RevisionId>,
    /// The whole SKILL.md, with the change made.
    pub text: String,
    /// Of a proposed schedule.
    pub terms: Option<Terms>,
}

impl Db<'_> {
    pub fn card(&self, id: &CardId) -> Result<CardRow> {
        self.optional(&format!("{SELECT} AND c.id = ?"), [id], read)?.ok_or(Error::NotFound("proposed change"))
    }

    /// Oldest first.
    pub fn cards(&self, owner: &Owner) -> Result<Vec<CardRow>> {
        let sql = format!("{SELECT} AND t.owner = ? ORDER BY c.key");
        self.all(&sql, [owner.id()], read)
    }

    /// Those of every conversation and MCP client, oldest first.
    pub fn waiting_cards(&self) -> Result<Vec<CardRow>> {
        let sql = format!("{SELECT} AND c.state = ? AND NOT replaced ORDER BY c.key");
        self.all(&sql, [Word(CardState::Waiting)], read)
    }

    /// Oldest first.
    pub fn client_cards(&self) -> Result<Vec<CardRow>> {
        self.all(&format!("{SELECT} AND c.turn IS NULL ORDER BY c.key"), [], read)
    }

    pub fn remove_card(&self, id: &CardId) -> Result<()> {
        self.execute("DELETE FROM cards WHERE id = ?", [id]).map(drop)
    }

    /// Adds a card, or rewrites the one with its id.
    pub fn put_card(&self, card: &CardRow) -> Result<()> {
        let CardRow { id, asker, action, state, playbook, name, base, text, terms } = card;
        self.execute(
            "INSERT INTO cards (id, turn, action, state, playbook, name, base, text, client, terms)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
             ON CONFLICT (id) DO UPDATE SET state = ?4, playbook = ?5, name = ?6, base = ?7, text = ?8, terms = ?10",
            (
                id,
                asker.turn(),
                Word(action),
                Word(state),
                playbook,
                name.as_str(),
                base,
                text,
                asker.client(),
                terms.as_ref().map(Json),
            ),
        )
        .map(drop)
    }

    pub fn replace_card(&self, old: &CardId, new: &CardId) -> Result<()> {
        self.execute("UPDATE cards SET replaced_by = ? WHERE id = ?", (new, old)).map(drop)
    }

    /// What was asked in the turns of `owner`, oldest first.
    pub fn requests(&self, owner: &Owner) -> Result<Vec<String>> {
        self.all("SELECT input FROM turns WHERE owner = ? AND shown = 1 ORDER BY key", [owner.id()], |row| row.get(0))
    }
}

fn read(row: &Row) -> rusqlite::Result<CardRow> {
    Ok(CardRow {
        id: row.get(0)?,
        asker: match row.get(1)? {
            Some(turn) => Asker::Turn(turn),
            None => Asker::Client(row.get(9)?),
        },
        action: row.get::<_, Word<_>>(2)?.0,
        state: if row.get(8)? { CardState::Replaced } else { row.get::<_, Word<_>>(3)?.0 },
        playbook: row.get(4)?,
        name: row.get::<_, StoredName>(5)?.0,
        base: row.get(6)?,
        text: row.get(7)?,
        terms: row.get::<_, Option<Json<_>>>(10)?.map(|it| it.0),
    })
}
