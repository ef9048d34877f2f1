//! Keeps the files with which a user's devices sync. It cannot read them, and knows only who may.

use playbook_protocol::vault::{
    BATCH_BYTES, Bytes, CARD_BYTES, Card, Cards, Contents, FILE_BYTES, Hashes, MOST_DEVICES, MOST_NAMES, Names,
    VaultFile, Write,
};
use playbook_protocol::{DeviceId, FileName};
use sha2::{Digest, Sha256};

use crate::{
    Error, Result, Server,
    accounts::Caller,
    db::{Conn, FromRow, params},
};

/// What a file costs beside its bytes, so that empty ones are not free.
const ROW_BYTES: usize = 256;

impl Server {
    pub(crate) async fn vault_cards(&self, caller: &Caller) -> Result<Cards> {
        let sql = "SELECT device, bytes FROM vault WHERE owner = $1 AND name = 'card' ORDER BY device";
        let rows = self.db().read().await?.all(sql, params![caller.key]).await?;
        Ok(Cards { cards: rows.into_iter().map(|(device, bytes)| Card { device, content: Bytes(bytes) }).collect() })
    }

    pub(crate) async fn vault_names(&self, caller: &Caller, device: &DeviceId) -> Result<Names> {
        let sql = "SELECT name FROM vault WHERE owner = $1 AND device = $2";
        let rows = self.db().read().await?.all(sql, params![caller.key, device]).await?;
        Ok(Names { names: rows.into_iter().map(|(name,)| name).collect() })
    }

    pub(crate) async fn vault_hashes(&self, caller: &Caller, device: &DeviceId, names: &[FileName]) -> Result<Hashes> {
        let sql = "SELECT name, hash FROM vault WHERE owner = $1 AND device = $2 AND name = $3";
        let found: Vec<(FileName, Vec<u8>)> = self.db().read().await?.for_names(sql, caller, device, names).await?;
        let hash_of = |name| found.iter().find(|(found, _)| found == name).map(|(_, hash)| hex::encode(hash));
        Ok(Hashes { hashes: names.iter().map(hash_of).collect() })
    }

    pub(crate) async fn vault_read(&self, caller: &Caller, device: &DeviceId, names: &[FileName]) -> Result<Contents> {
        let mut db = self.db().snapshot().await?;
        let sql = "SELECT name, size FROM vault WHERE owner = $1 AND device = $2 AND name = $3";
        let sizes: Vec<(FileName, u64)> = db.for_names(sql, caller, device, names).await?;
        let mut total = 0;
        let fits = |name: &&FileName| {
            total += sizes.iter().find(|(found, _)| found == *name).map_or(0, |(_, size)| *size);
            total <= BATCH_BYTES as u64
        };
        let names = &names[..names.iter().take_while(fits).count()];
        let sql = "SELECT name, bytes FROM vault WHERE owner = $1 AND device = $2 AND name = $3";
        let mut found = db.for_names::<(FileName, _)>(sql, caller, device, names).await?.into_iter().peekable();
        let content_of = |name| found.next_if(|(found, _)| found == name).map(|(_, bytes)| Bytes(bytes));
        Ok(Contents { contents: names.iter().map(content_of).collect() })
    }

    /// What takes no more room is allowed even over the quota, so that a user can get back under it.
    pub(crate) async fn vault_write(&self, caller: &Caller, device: &DeviceId, write: Write) -> Result<()> {
        let Write { put, mut delete } = write;
        check_files(&put)?;
        delete.extend(put.iter().map(|file| file.name.clone()));
        let mut tx = self.db().write().await?;
        let sql = "DELETE FROM vault WHERE owner = $1 AND device = $2 AND name = $3 RETURNING size";
        let freed: u64 = tx.for_names::<(u64,)>(sql, caller, device, &delete).await?.iter().map(|(size,)| size).sum();
        let size = |file: &VaultFile| (file.content.0.len() + ROW_BYTES) as i64;
        let grown = put.iter().map(size).sum::<i64>() - freed.cast_signed();
        let sql = "UPDATE users SET vault_bytes = vault_bytes + $2 WHERE key = $1 RETURNING vault_bytes";
        let (stored,): (u64,) = tx.one(sql, params![caller.key, grown]).await?;
        if grown > 0 && stored > self.settings().max_devices_bytes {
            return Err(Error::VaultFull(self.settings().max_devices_bytes));
        }
        let rows = put.iter().map(|file| {
            params![
                caller.key,
                device,
                &file.name,
                &Sha256::digest(&file.content.0)[..],
                size(file),
                &file.content.0[..]
            ]
        });
        let sql = "INSERT INTO vault (owner, device, name, hash, size, bytes) VALUES ($1, $2, $3, $4, $5, $6)";
        tx.execute_each(sql, rows.collect()).await?;
        let sql = "SELECT count(*) FROM vault WHERE owner = $1 AND name = 'card'";
        if tx.one::<(u64,)>(sql, params![caller.key]).await?.0 > MOST_DEVICES as u64 {
            let message = format!("A user may have {MOST_DEVICES} devices at most. Remove one that you no longer use.");
            return Err(Error::invalid("too-many-devices", message));
        }
        tx.commit().await
    }
}

fn check_files(files: &[VaultFile]) -> Result<()> {
    let mut seen = std::collections::HashSet::new();
    for VaultFile { name, content } in files {
        let limit = if *name == FileName::card() { CARD_BYTES } else { FILE_BYTES };
        if content.0.len() > limit {
            return Err(Error::TooLarge { what: "A file", limit: limit as u64 });
        } else if !seen.insert(name) {
            return Err(Error::invalid("invalid-body", format!("The file {name} is in the request twice.")));
        }
    }
    Ok(())
}

impl Conn {
    /// The rows come in the order of the names.
    async fn for_names<R: FromRow>(
        &mut self,
        sql: &'static str,
        caller: &Caller,
        device: &DeviceId,
        names: &[FileName],
    ) -> Result<Vec<R>> {
        if names.len() > MOST_NAMES {
            return Err(Error::invalid("too-many-files", format!("A request may name {MOST_NAMES} files at most.")));
        }
        self.all_of_each(sql, names.iter().map(|name| params![caller.key, device, name]).collect()).await
    }
}
