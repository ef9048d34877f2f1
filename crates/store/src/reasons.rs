//! Why a turn used the playbooks that it did, as it was at the time.

use serde::{Deserialize, Serialize};

use crate::{Db, PlaybookId, Result, TurnId};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Reasons {
    pub occasion: Occasion,
    /// What the user said of this request before has settled it.
    #[serde(default)]
    pub learned: bool,
    pub listing: ListingKind,
    /// How many playbooks the model was shown, or with no model the user.
    pub listed: u32,
    /// How many could be chosen automatically.
    pub total: u32,
    /// Whether embeddings took part in the ranking. `None` if the turn needed no ranking.
    pub by_meaning: Option<bool>,
    /// How many the turn used. It has fewer now if some were purged.
    pub used: u32,
    /// Best first, without those that were purged.
    pub candidates: Vec<Considered>,
}

/// What the user did to start a turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Occasion {
    Asked,
    /// Had it answered again, with the same playbooks.
    Regenerated,
    Continued,
    /// Said that no playbook should have been used.
    Declined,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum ListingKind {
    Whole,
    Ranked,
    /// Search narrowed the library to a few, and the model was asked for one of them or none.
    Shortlist,
    /// No model chose.
    None,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Considered {
    pub playbook: PlaybookId,
    /// Its name at the time.
    pub name: String,
    /// From 1.
    pub place: u32,
    pub score: f32,
    /// The request's words that it holds.
    pub words: Vec<String>,
    pub similarity: Option<f32>,
    pub by_example: bool,
    /// Whether the model was shown it.
    pub listed: bool,
}

impl Db<'_> {
    /// `None` for a turn that was imported, or has not ended.
    pub fn reasons(&self, turn: &TurnId) -> Result<Option<Reasons>> {
        let reasons = self.json("SELECT reasons FROM turn_reasons WHERE turn = ?", turn.as_str())?;
        let rows: Vec<String> =
            self.all("SELECT candidate FROM turn_candidates WHERE turn = ? ORDER BY place", [turn], |row| row.get(0))?;
        let candidates = rows.iter().map(|json| serde_json::from_str(json)).collect::<Result<_, _>>()?;
        Ok(reasons.map(|reasons| Reasons { candidates, ..reasons }))
    }

    pub fn add_reasons(&self, turn: &TurnId, mut reasons: Reasons) -> Result<()> {
        self.owner_of(turn)?;
        for candidate in std::mem::take(&mut reasons.candidates) {
            // Selects nothing if the playbook was purged while the turn ran.
            self.execute(
                "INSERT INTO turn_candidates SELECT ?, ?, id, ? FROM playbooks WHERE id = ?",
                (turn, candidate.place, serde_json::to_string(&candidate)?, &candidate.playbook),
            )?;
        }
        self.execute("INSERT INTO turn_reasons VALUES (?, ?)", (turn, serde_json::to_string(&reasons)?)).map(drop)
    }
}
