//! A playbook's own row: what the user has said about it, outside its pack.

use playbook_pack::{Change, Invocation, Layer, Name, Surface};
use rusqlite::{Params, Row};
use serde::{Deserialize, Serialize};

use crate::values::{Json, StoredName, Word};
use crate::{Db, Error, PlaybookId, Result, RevisionId, Timestamp};

/// [`Playbook::call_name`] of the row `p`.
macro_rules! call_name {
    () => {
        "CASE WHEN p.owner IS NOT NULL AND EXISTS (
             SELECT 1 FROM playbooks o WHERE o.name = p.name AND o.precedence < p.precedence AND o.trashed_at IS NULL)
         THEN p.owner || '/' || p.name ELSE p.name END"
    };
}

/// [`Playbook::visibility`] of the row `p`.
macro_rules! visibility {
    () => {
        "iif(p.owner IS NOT NULL OR EXISTS (SELECT 1 FROM shares WHERE playbook = p.id AND public), 'public', 'private')"
    };
}
pub(crate) use visibility;

pub(crate) const COLUMNS: &str = concat!(
    "p.id, p.name, p.description, p.argument_hint, p.invocation, ",
    visibility!(),
    ", p.head, (SELECT json_group_array(tag) FROM tags WHERE playbook = p.id), p.pinned, p.enabled, p.updated_at,
    p.trashed_at, EXISTS (SELECT 1 FROM drafts WHERE playbook = p.id), p.owner, p.withdrawn, ",
    call_name!(),
    ", p.title, p.surfaces, p.off_by"
);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Visibility {
    Private,
    Public,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Playbook {
    pub id: PlaybookId,
    pub name: Name,
    /// Like the title, the surfaces and `enabled`, it is as its overrides leave it.
    pub description: String,
    pub title: Option<String>,
    pub surfaces: Vec<Surface>,
    pub argument_hint: Option<String>,
    pub invocation: Invocation,
    pub visibility: Visibility,
    /// The head.
    pub revision: RevisionId,
    pub tags: Vec<String>,
    pub pinned: bool,
    pub enabled: bool,
    /// The lowest layer that has switched it off.
    pub off_by: Option<Layer>,
    pub updated_at: Timestamp,
    pub trashed_at: Option<Timestamp>,
    pub has_draft: bool,
    /// The handle of whoever published it, if it was added from the catalog.
    pub owner: Option<String>,
    /// An added playbook that its owner or an admin has taken back. It cannot run.
    pub withdrawn: bool,
    /// What follows the slash: its name, or `owner/name` while another playbook shadows it.
    pub call_name: String,
}

impl Playbook {
    /// Fails for an added playbook.
    pub fn require_own(&self) -> Result<()> {
        if self.owner.is_some() { Err(Error::ReadOnly(self.call_name.clone())) } else { Ok(()) }
    }
}

/// A playbook that is switched on, and neither withdrawn nor in the trash, as a turn sees it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Usable {
    pub id: PlaybookId,
    pub name: Name,
    /// See [`Playbook::call_name`].
    pub call_name: String,
    pub revision: RevisionId,
    /// Its line in the listing.
    pub summary: String,
    pub invocation: Invocation,
}

/// A playbook as the `/` menu matches it.
pub struct Callable {
    pub id: PlaybookId,
    /// `owner/name`, for one that was added.
    pub with_owner: Option<String>,
    /// See [`Playbook::call_name`].
    pub call_name: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct TagCount {
    pub name: String,
    pub count: u32,
}

impl Db<'_> {
    pub fn playbook(&self, id: &PlaybookId) -> Result<Playbook> {
        self.find_playbook(id)?.ok_or(Error::NotFound("playbook"))
    }

    pub fn find_playbook(&self, id: &PlaybookId) -> Result<Option<Playbook>> {
        self.optional(&format!("SELECT {COLUMNS} FROM playbooks p WHERE id = ?"), [id], read)
    }

    /// The holder of a bare name, or the added playbook `owner/name`. Leaves out the trash.
    pub fn playbook_named(&self, name: &str) -> Result<Option<Playbook>> {
        let (owner, name) = name.split_once('/').map_or((None, name), |(owner, name)| (Some(owner), name));
        let sql = format!(
            "SELECT {COLUMNS} FROM playbooks p WHERE name = ?1 AND trashed_at IS NULL AND (?2 IS NULL OR owner = ?2)
             ORDER BY ?2 IS NOT NULL AND withdrawn, precedence"
        );
        self.optional(&sql, (name, owner), read)
    }

    /// Leaves out added playbooks, whose names do not stand in the way of the user's own.
    pub fn own_playbook_named(&self, name: &str) -> Result<Option<Playbook>> {
        Ok(self.playbook_named(name)?.filter(|playbook| playbook.owner.is_none()))
    }

    /// All outside the trash that have this name, and this owner if one is given.
    pub fn namesakes(&self, name: &Name, owner: Option<&str>) -> Result<Vec<Playbook>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM playbooks p WHERE name = ?1 AND trashed_at IS NULL AND (?2 IS NULL OR owner = ?2)"
        );
        self.all(&sql, (name.as_str(), owner), read)
    }

    /// The last playbook of that name to be deleted.
    pub fn trashed_playbook_named(&self, name: &str) -> Result<Option<Playbook>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM playbooks p WHERE name = ? AND trashed_at IS NOT NULL AND owner IS NULL
             ORDER BY trashed_at DESC, key DESC"
        );
        self.optional(&sql, [name], read)
    }

    /// By name, so that the listing is the same from turn to turn. Without a surface, those of any.
    pub fn usable(&self, surface: Option<Surface>) -> Result<Vec<Usable>> {
        self.usable_among(surface, None)
    }

    pub fn usable_playbook(&self, surface: Option<Surface>, id: &PlaybookId) -> Result<Option<Usable>> {
        Ok(self.usable_among(surface, Some(id))?.pop())
    }

    fn usable_among(&self, surface: Option<Surface>, only: Option<&PlaybookId>) -> Result<Vec<Usable>> {
        let among = if only.is_some() { "id = ?2" } else { "?2 IS NULL" };
        self.all(
            &format!(
                "SELECT id, name, head, summary, invocation, {} FROM playbooks p
                 WHERE enabled AND NOT withdrawn AND trashed_at IS NULL AND (?1 IS NULL OR instr(surfaces, ?1))
                   AND {among} ORDER BY name, precedence",
                call_name!()
            ),
            (surface.map(Word), only),
            |row| {
                Ok(Usable {
                    id: row.get(0)?,
                    name: row.get::<_, StoredName>(1)?.0,
                    revision: row.get(2)?,
                    summary: row.get(3)?,
                    invocation: row.get::<_, Word<_>>(4)?.0,
                    call_name: row.get(5)?,
                })
            },
        )
    }

    /// The names of those that the user can invoke on `surface`, pinned first. With `most`, no more than so many.
    pub fn callable(&self, surface: Option<Surface>, most: Option<u32>) -> Result<Vec<Callable>> {
        let [both, manual] = [true, false].map(|by_model| Word(Invocation::new(by_model, true)));
        self.all(
            concat!(
                "SELECT id, owner || '/' || name, ",
                call_name!(),
                " FROM playbooks p WHERE enabled AND NOT withdrawn AND trashed_at IS NULL
                  AND (?1 IS NULL OR instr(surfaces, ?1)) AND invocation IN (?2, ?3)
                  ORDER BY pinned DESC, name, precedence LIMIT coalesce(?4, -1)"
            ),
            (surface.map(Word), both, manual, most),
            |row| Ok(Callable { id: row.get(0)?, with_owner: row.get(1)?, call_name: row.get(2)? }),
        )
    }

    pub fn pinned(&self) -> Result<Vec<Playbook>> {
        self.all(&format!("SELECT {COLUMNS} FROM playbooks p WHERE pinned ORDER BY name"), [], read)
    }

    /// The playbooks of the latest turns, the last used first.
    pub fn recently_used(&self, limit: usize) -> Result<Vec<PlaybookId>> {
        let mut ids = self.all(
            "SELECT r.playbook FROM (SELECT key, revision FROM turn_playbooks ORDER BY key DESC LIMIT 200) used
             JOIN revisions r ON r.id = used.revision GROUP BY r.playbook ORDER BY max(used.key) DESC",
            [],
            |row| row.get(0),
        )?;
        ids.truncate(limit);
        Ok(ids)
    }

    /// `name` if no playbook has it, else the first of `name-2`, `name-3`… that is free.
    pub fn free_name(&self, name: &Name) -> Result<Name> {
        let mut candidate = name.clone();
        let mut number = 1;
        while self.holder_of(&candidate)?.is_some() {
            number += 1;
            candidate = name.numbered(number);
        }
        Ok(candidate)
    }

    pub fn tags(&self) -> Result<Vec<TagCount>> {
        self.all(
            "SELECT tag, count(*) FROM tags JOIN playbooks ON id = playbook WHERE trashed_at IS NULL
             GROUP BY tag ORDER BY tag",
            [],
            |row| Ok(TagCount { name: row.get(0)?, count: row.get(1)? }),
        )
    }

    pub fn set_tags(&self, id: &PlaybookId, tags: &[String]) -> Result<()> {
        self.playbook(id)?;
        self.execute("DELETE FROM tags WHERE playbook = ?", [id])?;
        tags.iter().try_for_each(|tag| self.execute("INSERT OR IGNORE INTO tags VALUES (?, ?)", (id, tag)).map(drop))
    }

    pub fn set_pinned(&self, id: &PlaybookId, pinned: bool) -> Result<()> {
        self.update("UPDATE playbooks SET pinned = ? WHERE id = ?", (pinned, id))
    }

    pub fn set_enabled(&self, id: &PlaybookId, enabled: bool) -> Result<()> {
        self.change_override(id, &[], &[Change::Enabled { value: enabled }])
    }

    /// For an added playbook this is Remove, and it does not show in the trash.
    pub fn trash(&self, id: &PlaybookId) -> Result<()> {
        self.count_subscription(id, false)?;
        self.update("UPDATE playbooks SET trashed_at = coalesce(trashed_at, ?) WHERE id = ?", (Timestamp::now(), id))
    }

    /// Takes a playbook out of the trash, under a numbered name if its own was taken meanwhile.
    pub fn untrash(&self, id: &PlaybookId) -> Result<()> {
        let playbook = self.playbook(id)?;
        if playbook.trashed_at.is_none() {
            return Ok(());
        }
        self.count_subscription(id, true)?;
        let name = if playbook.owner.is_some() { playbook.name.clone() } else { self.free_name(&playbook.name)? };
        self.update("UPDATE playbooks SET trashed_at = NULL, name = ? WHERE id = ?", (name.as_str(), id))?;
        if name != playbook.name && self.syncs_devices()? {
            self.put_name_in_history(id)?;
        }
        self.resolve_again(id)
    }

    /// Erases playbooks with their history, drafts and index entries. Follow it with [`crate::Store::scrub`].
    pub fn purge(&self, ids: &[PlaybookId]) -> Result<()> {
        self.write_index()?;
        for id in ids {
            self.note_erased(id)?;
            self.execute("DELETE FROM playbook_text WHERE rowid = (SELECT key FROM playbooks WHERE id = ?)", [id])?;
            self.update("DELETE FROM playbooks WHERE id = ?", [id])?;
            self.discard_draft(id)?;
            self.purge_shares(id)?;
        }
        self.collect_garbage()?;
        self.mark_unscrubbed()?;
        // A delete only marks index entries; their words stay until the index is merged.
        self.execute("INSERT INTO playbook_text (playbook_text) VALUES ('optimize')", []).map(drop)
    }

    /// Fails if one of the user's own playbooks other than `claimant` has the name.
    pub fn claim_name(&self, name: &Name, claimant: &PlaybookId) -> Result<()> {
        match self.holder_of(name)? {
            Some(holder) if holder != *claimant => Err(Error::DuplicateName(name.to_string())),
            _ => Ok(()),
        }
    }

    /// The user's own playbook of that name, outside the trash.
    pub fn holder_of(&self, name: &Name) -> Result<Option<PlaybookId>> {
        let sql = "SELECT id FROM playbooks WHERE name = ? AND trashed_at IS NULL AND owner IS NULL";
        self.optional(sql, [name.as_str()], |row| row.get(0))
    }

    fn update(&self, sql: &str, params: impl Params) -> Result<()> {
        if self.execute(sql, params)? == 0 { Err(Error::NotFound("playbook")) } else { Ok(()) }
    }
}

/// Reads a row that starts with [`COLUMNS`].
pub(crate) fn read(row: &Row) -> rusqlite::Result<Playbook> {
    Ok(Playbook {
        id: row.get(0)?,
        name: row.get::<_, StoredName>(1)?.0,
        description: row.get(2)?,
        argument_hint: row.get(3)?,
        invocation: row.get::<_, Word<_>>(4)?.0,
        visibility: row.get::<_, Word<_>>(5)?.0,
        revision: row.get(6)?,
        tags: row.get::<_, Json<_>>(7)?.0,
        pinned: row.get(8)?,
        enabled: row.get(9)?,
        updated_at: row.get(10)?,
        trashed_at: row.get(11)?,
        has_draft: row.get(12)?,
        owner: row.get(13)?,
        withdrawn: row.get(14)?,
        call_name: row.get(15)?,
        title: row.get(16)?,
        surfaces: row.get::<_, Json<_>>(17)?.0,
        off_by: row.get::<_, Option<Word<_>>>(18)?.map(|word| word.0),
    })
}
