//! Reads a playbook: its chain, and the files of its head.

use base64::prelude::{BASE64_STANDARD, Engine};
use playbook_protocol::{Current, Link, LinkKind, Packed, PackedFile, PublicId};

use crate::{
    Error, Result, Server,
    accounts::Caller,
    db::{Conn, params, words},
};

impl Server {
    pub(crate) async fn current(&self, caller: &Caller, id: &PublicId) -> Result<Current> {
        let mut db = self.db().snapshot().await?;
        let sql =
            "SELECT p.key, u.handle, p.head_position, p.name IS NOT NULL AND (p.taken_down IS NULL OR p.owner = $2
                 OR EXISTS (SELECT 1 FROM co_owners WHERE member = $2 AND playbook = p.key AND active))
             FROM playbooks p JOIN users u ON u.key = p.owner
             WHERE p.id = $1 AND (p.name IS NOT NULL AND p.taken_down IS NULL OR p.owner = $2
                 OR EXISTS (SELECT 1 FROM co_owners WHERE member = $2 AND playbook = p.key AND active)
                 OR EXISTS (SELECT 1 FROM added WHERE adder = $2 AND playbook = p.key))";
        let found = db.optional(sql, params![id, caller.key]).await?;
        let (key, owner, head, shows_files): (i64, _, i64, bool) = found.ok_or(Error::NoPlaybook)?;
        let links = db.all("SELECT id, kind FROM releases WHERE playbook = $1 ORDER BY position", params![key]).await?;
        let chain = links.into_iter().map(|(id, kind)| Link { id, kind }).collect();
        let pack = if shows_files { Some(db.packed(key, head).await?) } else { None };
        Ok(Current { owner, chain, pack, credits: db.credits(key).await? })
    }

    /// The size of a public playbook's files, without reading them.
    pub(crate) async fn head_bytes(&self, id: &PublicId) -> Result<u64> {
        let sql = "SELECT coalesce(sum(length(c.bytes)), 0) FROM catalog p
             JOIN files f ON f.playbook = p.key AND f.position = p.head_position
             JOIN contents c ON c.playbook = f.playbook AND c.hash = f.hash WHERE p.id = $1";
        self.db().read().await?.one(sql, params![id]).await.map(|(bytes,)| bytes)
    }
}

impl Conn {
    /// A published release, as it was checked when it came.
    pub async fn packed(&mut self, playbook: i64, position: i64) -> Result<Packed> {
        let sql = "SELECT name, digest FROM releases WHERE playbook = $1 AND position = $2";
        let (name, digest) = self.one(sql, params![playbook, position]).await?;
        let sql = "SELECT f.path, f.executable, c.bytes
             FROM files f JOIN contents c ON c.playbook = f.playbook AND c.hash = f.hash
             WHERE f.playbook = $1 AND f.position = $2 ORDER BY f.number";
        let files: Vec<(_, _, Vec<u8>)> = self.all(sql, params![playbook, position]).await?;
        let file = |(path, executable, bytes)| PackedFile { path, executable, content: BASE64_STANDARD.encode(bytes) };
        Ok(Packed { name, digest, files: files.into_iter().map(file).collect() })
    }

    /// Every write to a playbook ends with this, so that no replica goes on trusting what it has cached.
    pub async fn announce(&mut self, playbook: i64) -> Result<()> {
        self.restamp_all_who_hold(playbook).await?;
        self.log_catalog_change(playbook).await
    }
}

words!(LinkKind: Published "published", Withdrawn "withdrawn", Purged "purged");
