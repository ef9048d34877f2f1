//! Private files that were found beside a SKILL.md, such as `.env`. They are no part of a playbook unless the user
//! adds them, and they do not come back with an earlier revision that still holds them.

use playbook_pack::{LeftOut, Pack, Privacy, holds_secrets};

use crate::values::Word;
use crate::{Db, NewRevision, Origin, PlaybookId, Result, RevisionId};

/// The files of the revisions `r` of the playbook `?1`.
const HELD: &str = "FROM revisions r JOIN pack_files f ON f.pack = r.pack WHERE r.playbook = ?1";

impl Db<'_> {
    /// By path, without the files that the user has added since.
    pub fn left_out(&self, playbook: &PlaybookId) -> Result<Vec<LeftOut>> {
        let sql = format!(
            "SELECT path, why FROM left_out WHERE playbook = ?1 AND NOT EXISTS (
                 SELECT 1 {HELD} AND r.id = (SELECT head FROM playbooks WHERE id = ?1) AND f.path = left_out.path)
             ORDER BY path"
        );
        self.all(&sql, [playbook], |row| Ok(LeftOut { path: row.get(0)?, why: row.get::<_, Word<_>>(1)?.0 }))
    }

    /// Whether the file at `path` of any of the playbook's revisions must stay on this device.
    pub fn is_left_out(&self, playbook: &PlaybookId, path: &str) -> Result<bool> {
        let is_covered = self.left_out(playbook)?.iter().any(|private| private.covers(path));
        Ok(is_covered && self.file(&self.playbook(playbook)?.revision, path)?.is_none())
    }

    /// An earlier revision's files, for using them again.
    pub fn pack_without_left_out(&self, revision: &RevisionId) -> Result<Pack> {
        let (playbook, mut files) = (self.revision(revision)?.playbook, Vec::new());
        for (path, file) in self.pack(revision)?.files() {
            if !self.is_left_out(&playbook, path.as_str())? {
                files.push((path.clone(), file.clone()));
            }
        }
        Ok(Pack::new(files)?)
    }

    /// The bytes that were last stored at `path`, as their hash and size.
    pub fn last_stored(&self, playbook: &PlaybookId, path: &str) -> Result<Option<(String, u32)>> {
        let sql = format!(
            "SELECT lower(hex(hash)), length(bytes) FROM files
             WHERE key = (SELECT f.file {HELD} AND f.path = ?2 ORDER BY r.key DESC LIMIT 1)"
        );
        self.optional(&sql, (playbook, path), |row| row.try_into())
    }

    /// The head's files among `private` that the user has put there in the editor.
    pub fn added_by_user(&self, playbook: &PlaybookId, private: &[LeftOut]) -> Result<Vec<String>> {
        // A duplicate starts in the editor too, but with files that the library had already.
        let sql = format!(
            "SELECT r.origin = 'editor' AND (r.parent NOT NULL OR NOT EXISTS (
                 SELECT 1 FROM pack_files g JOIN revisions e ON e.pack = g.pack WHERE g.file = f.file AND e.key < r.key))
             {HELD} AND f.path = ?2 AND NOT EXISTS (
                 SELECT 1 FROM revisions p JOIN pack_files g ON g.pack = p.pack
                 WHERE p.id IN (r.parent, r.merged) AND g.path = ?2)
             ORDER BY r.key DESC LIMIT 1"
        );
        let mut added = Vec::new();
        for file in self.files(&self.playbook(playbook)?.revision)? {
            if private.iter().any(|private| private.covers(&file.path))
                && self.optional(&sql, (playbook, &file.path), |row| row.get(0))? == Some(true)
            {
                added.push(file.path);
            }
        }
        Ok(added)
    }

    /// Records what is left out now, and takes it out of the head unless the user has added it.
    /// It writes nothing if nothing differs.
    pub fn leave_out(&self, playbook: &PlaybookId, private: &[LeftOut]) -> Result<()> {
        let paths = serde_json::to_string(&private.iter().map(|private| &private.path).collect::<Vec<_>>())?;
        let forget = format!(
            "DELETE FROM left_out WHERE playbook = ?1 AND path NOT IN (SELECT value FROM json_each(?2))
                 AND NOT EXISTS (SELECT 1 {HELD} AND instr(f.path, left_out.path) = 1)"
        );
        self.execute(&forget, (playbook, paths))?;
        if private.is_empty() {
            return Ok(());
        }
        for LeftOut { path, why } in private {
            self.execute("INSERT OR IGNORE INTO left_out VALUES (?, ?, ?)", (playbook, path, Word(why)))?;
        }
        let (head, added) = (self.playbook(playbook)?, self.added_by_user(playbook, private)?);
        let goes = |path: &str| private.iter().any(|it| it.covers(path)) && !added.iter().any(|added| added == path);
        if self.files(&head.revision)?.iter().any(|file| goes(&file.path)) {
            let old = self.pack(&head.revision)?;
            let kept = old.files().filter(|(path, _)| !goes(path.as_str()));
            let pack = &Pack::new(kept.map(|(path, file)| (path.clone(), file.clone())))?;
            self.add_revision(NewRevision { playbook, name: &head.name, pack, origin: Origin::Privacy }, None)?;
            let gone: Vec<_> = old.files().map(|(path, _)| path.as_str()).filter(|path| goes(path)).take(3).collect();
            let (name, gone) = (head.name, gone.join(", "));
            self.add_notice(
                playbook,
                &format!(
                    "Private files ({gone}) are no longer part of \"{name}\". You can add them again under its Files. \
                     If you have shared or exported it, change any password or key that they hold."
                ),
            )?;
        }
        Ok(())
    }

    /// For a library from before imports left these out.
    pub(crate) fn leave_out_stored_secrets(&self) -> Result<()> {
        let sql = "SELECT playbook, path, (SELECT bytes FROM files WHERE key = file) FROM (
                       SELECT DISTINCT r.playbook, f.path, f.file
                       FROM playbooks p JOIN revisions r ON r.playbook = p.id JOIN pack_files f ON f.pack = r.pack
                       WHERE p.owner IS NULL AND f.path <> 'SKILL.md' ORDER BY r.playbook)";
        let found = self.all(sql, [], |row| {
            let (playbook, path): (PlaybookId, String) = (row.get(0)?, row.get(1)?);
            let is_secret = holds_secrets(&path, row.get_ref(2)?.as_bytes().unwrap_or_default());
            Ok(is_secret.then_some((playbook, LeftOut { path, why: Privacy::HoldsSecrets })))
        })?;
        let found: Vec<_> = found.into_iter().flatten().collect();
        found.chunk_by(|a, b| a.0 == b.0).try_for_each(|files| {
            self.leave_out(&files[0].0, &files.iter().map(|(_, private)| private.clone()).collect::<Vec<_>>())
        })
    }
}
