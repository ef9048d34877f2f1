//! Packs and their files, each stored once.

use std::sync::Mutex;

use playbook_pack::{
    CODEX_FILE, Digest, File, FileHash, Layout, PLACE_FILE, PLAN_FILE, Pack, PackPath, Plan, SKILL_FILE, Skill,
};
use serde::Serialize;

use crate::store::lock;
use crate::{Db, Error, PlaybookId, Result, RevisionId};

const FILES_OF_REVISION: &str = "FROM revisions r JOIN pack_files p ON p.pack = r.pack JOIN files f ON f.key = p.file";

/// Every step of a run asks for its plan, and parsing that each time would cost the square of the steps.
pub(crate) type LastPlan = Mutex<Option<(FileHash, Plan)>>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct FileInfo {
    pub path: String,
    pub executable: bool,
    pub size: u32,
    pub hash: String,
}

impl Db<'_> {
    /// Reads every file. Prefer [`Db::skill`] or [`Db::files`] where they do.
    pub fn pack(&self, revision: &RevisionId) -> Result<Pack> {
        let key = self.optional("SELECT pack FROM revisions WHERE id = ?", [revision], |row| row.get(0))?;
        self.pack_with_key(key.ok_or(Error::NotFound("version"))?)
    }

    pub(crate) fn pack_with_key(&self, key: i64) -> Result<Pack> {
        let rows: Vec<(String, Vec<u8>, bool)> = self.all(
            "SELECT p.path, f.bytes, p.executable FROM pack_files p JOIN files f ON f.key = p.file WHERE p.pack = ?",
            [key],
            |row| row.try_into(),
        )?;
        if rows.is_empty() {
            return Err(Error::NotFound("version"));
        }
        let files = rows.into_iter().map(|(path, bytes, mode)| Ok((PackPath::parse(&path)?, File::new(bytes, mode))));
        Ok(Pack::new(files.collect::<Result<Vec<_>>>()?)?)
    }

    pub fn digest(&self, revision: &RevisionId) -> Result<Digest> {
        self.optional(
            "SELECT digest FROM revisions r JOIN packs p ON p.key = r.pack WHERE r.id = ?",
            [revision],
            |row| row.get(0).map(Digest::from_stored),
        )?
        .ok_or(Error::NotFound("version"))
    }

    pub fn has_digest(&self, digest: &str) -> Result<bool> {
        Ok(self.optional("SELECT 1 FROM packs WHERE digest = ?", [digest], |_| Ok(()))?.is_some())
    }

    pub fn skill(&self, revision: &RevisionId) -> Result<Skill> {
        Ok(Skill::read(&self.skill_text(revision)?)?.beside(self.file(revision, CODEX_FILE)?.as_ref()))
    }

    pub fn layout(&self, revision: &RevisionId) -> Result<Layout> {
        Ok(Layout::new(self.file(revision, PLACE_FILE)?.as_ref()))
    }

    /// Those whose head has files from outside its pack.
    pub fn playbooks_with_outside_files(&self) -> Result<Vec<PlaybookId>> {
        let sql = "SELECT b.id FROM playbooks b JOIN revisions r ON r.id = b.head
                   JOIN pack_files p ON p.pack = r.pack AND p.path = ?";
        self.all(sql, [PLACE_FILE], |row| row.get(0))
    }

    /// The default for a revision without a playbook.yaml of ours.
    pub fn plan(&self, revision: &RevisionId) -> Result<Plan> {
        let Some(file) = self.file(revision, PLAN_FILE)? else { return Ok(Plan::default()) };
        let files = self.files(revision)?;
        let known =
            lock(self.last_plan).as_ref().filter(|(hash, _)| *hash == file.hash()).map(|(_, plan)| plan.clone());
        let plan = match known {
            Some(plan) => plan,
            None => {
                let plan = Plan::read(file.bytes())?.unwrap_or_default();
                *lock(self.last_plan) = Some((file.hash(), plan.clone()));
                plan
            }
        };
        Ok(plan.among(|path| files.iter().any(|file| file.path == path)))
    }

    /// Whether the playbook.yaml of any playbook's head holds `word`.
    pub fn any_plan_mentions(&self, word: &str) -> Result<bool> {
        let sql = format!(
            "SELECT 1 {FILES_OF_REVISION} WHERE r.id IN (SELECT head FROM playbooks) AND p.path = ? AND instr(f.bytes, ?)"
        );
        Ok(self.optional(&sql, (PLAN_FILE, word.as_bytes()), |_| Ok(()))?.is_some())
    }

    pub fn skill_text(&self, revision: &RevisionId) -> Result<String> {
        let file = self.file(revision, SKILL_FILE)?.ok_or(Error::NotFound("version"))?;
        file.text().map(str::to_owned).ok_or_else(|| Error::Damaged(format!("revision {revision} is not text")))
    }

    pub fn file(&self, revision: &RevisionId, path: &str) -> Result<Option<File>> {
        self.optional(
            &format!("SELECT f.bytes, p.executable {FILES_OF_REVISION} WHERE r.id = ? AND p.path = ?"),
            (revision, path),
            |row| Ok(File::new(row.get(0)?, row.get(1)?)),
        )
    }

    /// The files beside SKILL.md, by path.
    pub fn files(&self, revision: &RevisionId) -> Result<Vec<FileInfo>> {
        self.all(
            &format!(
                "SELECT p.path, p.executable, length(f.bytes), lower(hex(f.hash)) {FILES_OF_REVISION}
                 WHERE r.id = ? AND p.path <> ? ORDER BY p.path"
            ),
            (revision, SKILL_FILE),
            |row| Ok(FileInfo { path: row.get(0)?, executable: row.get(1)?, size: row.get(2)?, hash: row.get(3)? }),
        )
    }

    pub fn bytes(&self, hash: FileHash) -> Result<Vec<u8>> {
        self.optional("SELECT bytes FROM files WHERE hash = ?", [hash.as_bytes()], |row| row.get(0))?
            .ok_or(Error::NotFound("file"))
    }

    /// Stores what is not there yet, and returns the pack's key.
    pub(crate) fn put_pack(&self, pack: &Pack) -> Result<i64> {
        let digest = pack.digest().as_str();
        if let Some(key) = self.optional("SELECT key FROM packs WHERE digest = ?", [digest], |row| row.get(0))? {
            return Ok(key);
        }
        self.execute("INSERT INTO packs (digest) VALUES (?)", [digest])?;
        let key = self.connection.last_insert_rowid();
        for (path, file) in pack.files() {
            let row = (key, path.as_str(), self.put_file(file)?, file.executable());
            self.execute("INSERT INTO pack_files VALUES (?, ?, ?, ?)", row)?;
        }
        Ok(key)
    }

    fn put_file(&self, file: &File) -> Result<i64> {
        let hash = file.hash();
        if let Some(key) = self.optional("SELECT key FROM files WHERE hash = ?", [hash.as_bytes()], |row| row.get(0))? {
            return Ok(key);
        }
        self.execute("INSERT INTO files (hash, bytes) VALUES (?, ?)", (hash.as_bytes(), file.bytes()))?;
        Ok(self.connection.last_insert_rowid())
    }

    /// Erases the packs and files that no revision and no waiting update holds any more.
    pub(crate) fn collect_garbage(&self) -> Result<()> {
        let held = "SELECT pack FROM revisions UNION ALL SELECT waiting FROM installed WHERE waiting IS NOT NULL";
        self.execute(&format!("DELETE FROM packs WHERE key NOT IN ({held})"), [])?;
        self.execute("DELETE FROM files WHERE key NOT IN (SELECT file FROM pack_files)", []).map(drop)
    }
}
