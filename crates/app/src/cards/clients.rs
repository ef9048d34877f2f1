//! The cards that MCP clients propose. They belong to no turn, so they are kept only while they wait.

use playbook_store::{Asker, CardRow, Db, Topic};

use super::propose::Author;
use super::{Card, Cards};
use crate::base::{Caller, Code, Error, Result};

/// Of all clients together, since a client says its own name.
const MOST_WAITING: usize = 20;
/// How much longer than the playbook's own text a card's may be.
const MOST_ADDED_BYTES: usize = 128 << 10;
const CLIENT_CHARS: usize = 40;

#[derive(Debug, Clone)]
pub enum Proposed {
    /// Under the name of a playbook that exists, this replaces its description and body.
    Playbook {
        name: String,
        description: String,
        body: String,
    },
    Edit {
        name: String,
        old: String,
        new: String,
    },
}

impl Cards {
    /// Stores a card, or revises the one that this client has waiting for the same playbook.
    pub fn propose(&self, caller: Caller, client: &str, proposed: &Proposed) -> Result<Card> {
        caller.require_mcp_client("propose a playbook this way")?;
        self.home.write(Topic::Conversations, |db| {
            let author = Author::for_client(db, label(client))?;
            let row = match proposed {
                Proposed::Playbook { name, description, body } => author.save(name, description, body)?,
                Proposed::Edit { name, old, new } => author.edit(name, old, new).map_err(for_client)?,
            };
            within_bounds(db, &row)?;
            self.card(db, row)
        })
    }

    /// The cards of MCP clients, oldest first.
    pub fn list_proposals(&self, caller: Caller) -> Result<Vec<Card>> {
        caller.require_user("read cards")?;
        self.home.read(|db| db.client_cards()?.into_iter().map(|row| self.card(db, row)).collect())
    }
}

/// Keeps what the user made of a card, if there is a conversation to show it in.
pub(super) fn settle(db: &Db, row: &CardRow) -> Result<()> {
    match row.asker {
        Asker::Turn(_) => Ok(db.put_card(row)?),
        Asker::Client(_) => Ok(db.remove_card(&row.id)?),
    }
}

/// `row` is stored already, and an error takes it back with its transaction.
fn within_bounds(db: &Db, row: &CardRow) -> Result<()> {
    let before = row.base.as_ref().map(|base| db.skill_text(base)).transpose()?.unwrap_or_default();
    if row.text.len() > before.len() + MOST_ADDED_BYTES {
        let message = format!("A proposal may add {} KiB at most, so there is no card.", MOST_ADDED_BYTES >> 10);
        return Err(Error::new(Code::TooLarge, message));
    }
    if db.client_cards()?.len() > MOST_WAITING {
        let message =
            format!("{MOST_WAITING} proposals are waiting already. Ask the user to review them in Playbooks.");
        return Err(Error::new(Code::TooManyCards, message));
    }
    Ok(())
}

/// A client's name stands in our own sentences, so it is kept to a few plain words.
fn label(client: &str) -> String {
    let plain: String =
        client.chars().filter(|c| c.is_alphanumeric() || " .-_".contains(*c)).take(CLIENT_CHARS).collect();
    if plain.trim().is_empty() { "An MCP client".to_owned() } else { plain.trim().to_owned() }
}

/// A client has other tools than our agent.
fn for_client(error: Error) -> Error {
    if error.code != Code::NoMatch {
        return error;
    }
    let message =
        "`old` is not in the playbook. Read its SKILL.md with read_playbook_file, and copy the passage exactly.";
    Error::new(error.code, message)
}
