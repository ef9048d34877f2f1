//! Mirrors, and the record of every file that we wrote into one.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use playbook_pack::SKILL_FILE;
use rusqlite::{Params, Row};
use serde::{Deserialize, Serialize};

use crate::values::{Json, id};
use crate::{Db, Error, PlaybookId, Result, RevisionId};

id! { MirrorId }

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MirrorRow {
    pub id: MirrorId,
    /// Absolute, with symbolic links resolved.
    pub path: PathBuf,
    pub tag: Option<String>,
    /// Whether private playbooks are written even into a git checkout.
    pub allow_private: bool,
    /// How many the last pass left out for want of that.
    pub left_out: u32,
    pub problem: Option<String>,
}

/// One folder in a mirror.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Mirrored {
    pub folder: String,
    /// `None` if nothing in the folder is ours.
    pub written: Option<Manifest>,
    /// Stored before a write begins, so that a file which was written but not recorded is still known for ours.
    pub writing: Option<Manifest>,
    pub trouble: Option<Trouble>,
}

/// A pack as it is written out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    pub playbook: PlaybookId,
    pub revision: RevisionId,
    pub files: Stamps,
}

/// By path.
pub type Stamps = BTreeMap<String, Stamp>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub hash: String,
    pub executable: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Trouble {
    pub kind: TroubleKind,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum TroubleKind {
    /// Something of the user's has the folder's name.
    Clash,
    /// A file that we wrote was changed outside.
    Edited,
    Failed,
}

impl Db<'_> {
    pub fn mirrors(&self) -> Result<Vec<MirrorRow>> {
        self.all("SELECT id, path, tag, allow_private, left_out, problem FROM mirrors ORDER BY path", [], |row| {
            let (id, path, tag, allow_private, left_out, problem): (_, String, _, _, _, _) = row.try_into()?;
            Ok(MirrorRow { id, path: path.into(), tag, allow_private, left_out, problem })
        })
    }

    pub fn mirror(&self, id: &MirrorId) -> Result<MirrorRow> {
        self.mirrors()?.into_iter().find(|mirror| mirror.id == *id).ok_or(Error::NotFound("mirror"))
    }

    /// Writes nothing if it is stored like this already.
    pub fn put_mirror(&self, mirror: &MirrorRow) -> Result<()> {
        let MirrorRow { id, path, tag, allow_private, left_out, problem } = mirror;
        self.execute(
            "INSERT INTO mirrors VALUES (?1, ?2, ?3, ?4, ?5, ?6)
             ON CONFLICT (id) DO UPDATE SET (tag, allow_private, left_out, problem) = (?3, ?4, ?5, ?6)
             WHERE (tag, allow_private, left_out, problem) IS NOT (?3, ?4, ?5, ?6)",
            (id, path.to_string_lossy(), tag, allow_private, left_out, problem),
        )
        .map(drop)
    }

    pub fn remove_mirror(&self, id: &MirrorId) -> Result<()> {
        self.execute("DELETE FROM mirrors WHERE id = ?", [id]).map(drop)
    }

    /// By name.
    pub fn mirrored(&self, mirror: &MirrorId) -> Result<Vec<Mirrored>> {
        self.mirrored_where("TRUE", [mirror])
    }

    pub fn mirrored_in_trouble(&self, mirror: &MirrorId) -> Result<Vec<Mirrored>> {
        self.mirrored_where("trouble IS NOT NULL", [mirror])
    }

    pub fn mirrored_folder(&self, mirror: &MirrorId, folder: &str) -> Result<Option<Mirrored>> {
        Ok(self.mirrored_where("folder = ?", (mirror, folder))?.pop())
    }

    /// How many packs a mirror holds.
    pub fn count_mirrored(&self, mirror: &MirrorId) -> Result<u32> {
        let sql = "SELECT count(*) FROM mirrored WHERE mirror = ? AND written -> 'files' -> ? IS NOT NULL";
        Ok(self.optional(sql, (mirror, format!("$.\"{SKILL_FILE}\"")), |row| row.get(0))?.unwrap_or(0))
    }

    /// The folders, of every mirror, that we have written or are about to.
    pub fn mirrored_paths(&self) -> Result<Vec<PathBuf>> {
        self.all(
            "SELECT path, folder FROM mirrored JOIN mirrors ON id = mirror WHERE coalesce(written, writing) IS NOT NULL",
            [],
            |row| Ok(PathBuf::from(row.get::<_, String>(0)?).join(row.get::<_, String>(1)?)),
        )
    }

    /// A folder of which there is nothing to say is forgotten.
    pub fn put_mirrored(&self, mirror: &MirrorId, entry: &Mirrored) -> Result<()> {
        let Mirrored { folder, written, writing, trouble } = entry;
        if written.is_none() && writing.is_none() && trouble.is_none() {
            return self.execute("DELETE FROM mirrored WHERE mirror = ? AND folder = ?", (mirror, folder)).map(drop);
        }
        let row = (mirror, folder, written.as_ref().map(Json), writing.as_ref().map(Json), trouble.as_ref().map(Json));
        self.execute("REPLACE INTO mirrored VALUES (?, ?, ?, ?, ?)", row).map(drop)
    }

    /// For each added playbook that the user lets into mirrors, the revision that they may hold.
    pub fn mirror_consents(&self) -> Result<HashMap<PlaybookId, RevisionId>> {
        Ok(self.all("SELECT playbook, revision FROM mirror_consents", [], |row| row.try_into())?.into_iter().collect())
    }

    pub fn set_mirror_consent(&self, playbook: &PlaybookId, revision: Option<&RevisionId>) -> Result<()> {
        match revision {
            Some(revision) => self.execute("REPLACE INTO mirror_consents VALUES (?, ?)", (playbook, revision)),
            None => self.execute("DELETE FROM mirror_consents WHERE playbook = ?", [playbook]),
        }
        .map(drop)
    }

    /// Replaces a backup's mirrors, which describe a disk as it no longer is, with those of the `current` library.
    /// A consent stays only if both have one.
    pub(crate) fn take_mirrors_of(&self, current: Option<&Db>) -> Result<()> {
        self.execute("DELETE FROM mirrors", [])?;
        let Some(current) = current else { return self.execute("DELETE FROM mirror_consents", []).map(drop) };
        for mirror in current.mirrors()? {
            self.put_mirror(&mirror)?;
            current.mirrored(&mirror.id)?.iter().try_for_each(|entry| self.put_mirrored(&mirror.id, entry))?;
        }
        let given = current.mirror_consents()?;
        let mut withdrawn = self.mirror_consents()?.into_keys().filter(|playbook| !given.contains_key(playbook));
        withdrawn.try_for_each(|playbook| self.set_mirror_consent(&playbook, None))
    }

    /// After a recovery, a mirror may hold the only copy of what is newer than the backup. Such files no longer
    /// count as ours: a playbook's show as an edit to review, and the folder of one that is lost is left alone.
    pub(crate) fn spare_newer_mirrored(&self) -> Result<()> {
        for mirror in self.mirrors()? {
            for mut entry in self.mirrored(&mirror.id)? {
                let mut newer = None;
                for manifest in [&entry.written, &entry.writing].into_iter().flatten() {
                    if !self.has_revision(&manifest.revision)? {
                        newer = Some(manifest.clone());
                    }
                }
                let Some(mut newer) = newer else { continue };
                newer.files.values_mut().for_each(|stamp| stamp.hash.clear());
                (entry.written, entry.writing) = (self.find_playbook(&newer.playbook)?.map(|_| newer), None);
                self.put_mirrored(&mirror.id, &entry)?;
            }
        }
        Ok(())
    }

    fn mirrored_where(&self, condition: &str, params: impl Params) -> Result<Vec<Mirrored>> {
        let select = "SELECT folder, written, writing, trouble FROM mirrored WHERE mirror = ?";
        self.all(&format!("{select} AND {condition} ORDER BY folder"), params, read)
    }
}

fn read(row: &Row) -> rusqlite::Result<Mirrored> {
    let manifest = |column: usize| row.get::<_, Option<Json<Manifest>>>(column).map(|json| json.map(|json| json.0));
    let trouble = row.get::<_, Option<Json<Trouble>>>(3)?.map(|json| json.0);
    Ok(Mirrored { folder: row.get(0)?, written: manifest(1)?, writing: manifest(2)?, trouble })
}
