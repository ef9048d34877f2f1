//! Adds a release to a playbook's chain.

use std::collections::HashSet;

use playbook_pack::{Name, Override, Pack};
use playbook_protocol::{Content, Handle, Link, LinkKind, NewRelease, Own, Packed, PublicId, ReleaseId};

use crate::{
    Error, Result, Server,
    accounts::Caller,
    audit::{Action, Event},
    db::{Conn, now, params},
    discovery,
};

/// Bounds how long one request holds the write lock.
const MAX_MISSED: usize = 20_000;
/// What a file costs in each release beside its path, so that unchanged files are not free to repeat.
const FILE_ROW_BYTES: u64 = 64;

/// A pack that has passed every check that needs no database.
struct Checked {
    name: Name,
    pack: Pack,
    archive_digest: String,
}

/// A playbook before the release.
struct Before {
    key: i64,
    head: ReleaseId,
    position: i64,
    taken_down: Option<String>,
    overridden: Override,
    owner: (i64, Handle),
    is_public: bool,
}

impl Server {
    pub(crate) async fn publish(&self, caller: &Caller, id: &PublicId, release: NewRelease) -> Result<Own> {
        let NewRelease { parent, missed: mut links, id: head, content } = release;
        links.push(Link { id: head.clone(), kind: content.kind() });
        check_links(parent.as_ref(), &links)?;
        let limit = self.settings().max_pack_bytes;
        let checked = match content {
            Content::Published(packed) => {
                Some(tokio::task::spawn_blocking(move || check(packed, limit)).await.map_err(Error::internal)??)
            }
            Content::Withdrawn | Content::Purged => None,
        };

        let mut tx = self.db().write().await?;
        let before = tx.own_playbook(caller, id).await?;
        let taken_down = before.as_ref().and_then(|before| before.taken_down.clone());
        let mut overridden = before.as_ref().map(|before| before.overridden.clone()).unwrap_or_default();
        let other_owner = before.as_ref().map(|before| before.owner.clone()).filter(|(key, _)| *key != caller.key);
        let (owner, other_owner) = other_owner.map_or((caller.key, None), |(key, handle)| (key, Some(handle)));
        let own = |release, overridden| Own {
            playbook: id.clone(),
            release,
            owner: other_owner.clone(),
            taken_down: taken_down.clone(),
            overridden,
        };
        let chain = match &before {
            Some(before) => tx.release_ids(before.key).await?,
            None => HashSet::new(),
        };
        match &before {
            Some(before) if chain.contains(&head) => return Ok(own(before.head.clone(), overridden)),
            _ if parent.as_ref() != before.as_ref().map(|before| &before.head) => return Err(Error::HeadMoved),
            _ => {}
        }
        let stays_public = before.as_ref().is_some_and(|before| before.is_public)
            && links.iter().all(|link| link.kind == LinkKind::Published);
        if let Some(owner) = other_owner.clone().filter(|_| !stays_public) {
            return Err(Error::NotOwner(owner));
        }
        if let Some(link) = links.iter().find(|link| chain.contains(&link.id)) {
            return Err(repeated(&link.id));
        }
        if let Some(checked) = &checked {
            if let Some(reason) = &taken_down {
                return Err(Error::TakenDown(reason.clone()));
            }
            let sql = "SELECT 1 FROM playbooks WHERE owner = $1 AND name = $2 AND id <> $3";
            if tx.exists(sql, params![owner, checked.name.as_str(), id]).await? {
                return Err(Error::NameTaken(checked.name.to_string()));
            }
        }

        let purges = before.is_some() && links.iter().any(|link| link.kind == LinkKind::Purged);
        if let Some(before) = before.as_ref().filter(|_| purges) {
            tx.erase_releases(before.key).await?;
            tx.erase_suggestions(before.key).await?;
            // An admin's words may quote what is erased. What an admin has ruled out, no owner can bring back.
            overridden = Override { off: overridden.off, surfaces: overridden.surfaces, ..Override::default() };
            tx.put_override(before.key, &overridden).await?;
        }
        let first = before.map_or(0, |before| before.position + 1);
        let position = first + links.len() as i64 - 1;
        let key = tx.set_head(owner, id, &head, position, checked.as_ref()).await?;
        tx.insert_links(key, first, &links, checked.as_ref()).await?;
        if let Some(checked) = &checked {
            tx.insert_files(key, position, &checked.pack).await?;
            tx.check_storage(owner, self.settings().max_user_bytes).await?;
        }
        for link in links.iter().filter(|link| link.id == head || link.kind == LinkKind::Purged) {
            tx.audit(Event::new(Some(caller.key), action(link.kind)).playbook(id).release(&link.id)).await?;
        }
        tx.announce(key).await?;
        tx.commit().await?;
        if purges {
            self.scrub().await;
        }
        Ok(own(head, overridden))
    }

    /// The purge is committed, so this goes on if its client leaves, and a failure is the admin's to know.
    async fn scrub(&self) {
        let server = self.clone();
        let task = tokio::spawn(async move { server.db().scrub().await });
        if let Err(error) = task.await.map_err(Error::internal).flatten() {
            tracing::error!(%error, "copies of purged releases may be left on disk; run `playbook-server compact`");
        }
    }
}

fn action(kind: LinkKind) -> Action {
    match kind {
        LinkKind::Published => Action::Publish,
        LinkKind::Withdrawn => Action::Withdraw,
        LinkKind::Purged => Action::Purge,
    }
}

fn check_links(parent: Option<&ReleaseId>, links: &[Link]) -> Result<()> {
    if links.len() > MAX_MISSED + 1 {
        return Err(Error::invalid(
            "too-many-missed",
            format!("A release may carry {MAX_MISSED} missed ones at most."),
        ));
    }
    let mut seen: HashSet<&ReleaseId> = parent.into_iter().collect();
    links.iter().find(|link| !seen.insert(&link.id)).map_or(Ok(()), |link| Err(repeated(&link.id)))
}

fn repeated(id: &ReleaseId) -> Error {
    Error::invalid("duplicate-release", format!("The release {id} would be in the chain twice."))
}

fn check(packed: Packed, limit: u64) -> Result<Checked> {
    let (name, pack) = packed.unpack()?;
    drop(packed);
    if pack.files().map(|(_, file)| file.bytes().len() as u64).sum::<u64>() > limit {
        return Err(Error::TooLarge { what: "The playbook", limit });
    }
    Ok(Checked { archive_digest: discovery::archive_digest(&name, &pack)?, name, pack })
}

impl Conn {
    /// `None` if nobody has the id.
    async fn own_playbook(&mut self, caller: &Caller, id: &PublicId) -> Result<Option<Before>> {
        let sql =
            "SELECT p.key, p.head, p.head_position, p.taken_down, p.overridden, u.key, u.handle, p.name IS NOT NULL
             FROM playbooks p JOIN users u ON u.key = p.owner
             WHERE p.id = $1 AND EXISTS (SELECT 1 FROM writers WHERE playbook = p.key AND member = $2)";
        match self.optional(sql, params![id, caller.key]).await? {
            Some((key, head, position, taken_down, overridden, owner, handle, is_public)) => {
                Ok(Some(Before { key, head, position, taken_down, overridden, owner: (owner, handle), is_public }))
            }
            None if self.exists("SELECT 1 FROM playbooks WHERE id = $1", params![id]).await? => Err(Error::NoPlaybook),
            None => Ok(None),
        }
    }

    async fn release_ids(&mut self, playbook: i64) -> Result<HashSet<ReleaseId>> {
        let rows = self.all("SELECT id FROM releases WHERE playbook = $1", params![playbook]).await?;
        Ok(rows.into_iter().map(|(id,)| id).collect())
    }

    async fn erase_releases(&mut self, playbook: i64) -> Result<()> {
        for sql in [
            "DELETE FROM files WHERE playbook = $1",
            "DELETE FROM contents WHERE playbook = $1",
            "UPDATE releases SET name = NULL, digest = NULL WHERE playbook = $1 AND name IS NOT NULL",
            "UPDATE playbooks SET stored_bytes = 0 WHERE key = $1",
        ] {
            self.execute(sql, params![playbook]).await?;
        }
        Ok(())
    }

    /// Returns the playbook's key.
    async fn set_head(
        &mut self,
        owner: i64,
        id: &PublicId,
        head: &ReleaseId,
        position: i64,
        checked: Option<&Checked>,
    ) -> Result<i64> {
        let name = checked.map(|checked| checked.name.as_str());
        let description = checked.map(|checked| checked.pack.skill().summary());
        let archive = checked.map(|checked| checked.archive_digest.as_str());
        let sql =
            "INSERT INTO playbooks (id, owner, head, head_position, released_at, name, description, archive_digest)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
             ON CONFLICT (id) DO UPDATE
             SET head = $3, head_position = $4, released_at = $5, name = $6, description = $7, archive_digest = $8
             WHERE playbooks.owner = $2 RETURNING key";
        let values = params![id, owner, head, position, now(), name, description.as_deref(), archive];
        self.one(sql, values).await.map(|(key,)| key)
    }

    /// Only the last link can have content.
    async fn insert_links(&mut self, playbook: i64, first: i64, links: &[Link], last: Option<&Checked>) -> Result<()> {
        let rows = links.iter().enumerate().map(|(at, link)| {
            let checked = last.filter(|_| at + 1 == links.len());
            let (name, digest) = checked.map(|checked| (checked.name.as_str(), checked.pack.digest().as_str())).unzip();
            params![playbook, first + at as i64, &link.id, link.kind, name, digest]
        });
        let sql = "INSERT INTO releases (playbook, position, id, kind, name, digest) VALUES ($1, $2, $3, $4, $5, $6)";
        self.execute_each(sql, rows.collect()).await
    }

    async fn insert_files(&mut self, playbook: i64, position: i64, pack: &Pack) -> Result<()> {
        let stored = self.all("SELECT hash FROM contents WHERE playbook = $1", params![playbook]).await?;
        let mut stored: HashSet<Vec<u8>> = stored.into_iter().map(|(hash,)| hash).collect();
        let (mut files, mut contents, mut bytes) = (Vec::new(), Vec::new(), 0);
        for (number, (path, file)) in (0_i64..).zip(pack.files()) {
            let hash = file.hash().as_bytes().to_vec();
            files.push(params![playbook, position, number, path.as_str(), file.executable(), &hash[..]]);
            bytes += path.as_str().len() as u64 + FILE_ROW_BYTES;
            if !stored.contains(&hash) {
                contents.push(params![playbook, &hash[..], file.bytes()]);
                bytes += file.bytes().len() as u64;
                stored.insert(hash);
            }
        }
        let sql =
            "INSERT INTO files (playbook, position, number, path, executable, hash) VALUES ($1, $2, $3, $4, $5, $6)";
        self.execute_each(sql, files).await?;
        self.execute_each("INSERT INTO contents (playbook, hash, bytes) VALUES ($1, $2, $3)", contents).await?;
        let sql = "UPDATE playbooks SET stored_bytes = stored_bytes + $2 WHERE key = $1";
        self.execute(sql, params![playbook, bytes.cast_signed()]).await
    }

    pub async fn check_storage(&mut self, owner: i64, limit: u64) -> Result<()> {
        let sql = "SELECT CAST(sum(stored_bytes) AS BIGINT) FROM playbooks WHERE owner = $1";
        let (stored,): (u64,) = self.one(sql, params![owner]).await?;
        if stored > limit { Err(Error::StorageFull(limit)) } else { Ok(()) }
    }
}
