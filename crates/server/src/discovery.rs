//! The Agent Skills discovery index, from which `skills add URL` installs.

use std::io::{self, Cursor, Write};

use playbook_pack::{Field, Name, Pack, check, limits::PORTABLE_DESCRIPTION_CHARS, portable};
use playbook_protocol::{Handle, PublicId};
use serde::Serialize;
use sha2::{Digest, Sha256};
use zip::{CompressionMethod, DateTime, System, ZipWriter, write::SimpleFileOptions};

use crate::db::{Conn, params};
use crate::{Error, Result, Server};

const SCHEMA: &str = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";
/// `skills` downloads every entry before it shows any.
const MAX_ENTRIES: u32 = 1000;

#[derive(Serialize)]
pub(crate) struct DiscoveryIndex {
    #[serde(rename = "$schema")]
    schema: &'static str,
    skills: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    name: String,
    description: String,
    r#type: &'static str,
    url: String,
    digest: String,
}

/// Whose playbooks an index lists.
pub(crate) enum Scope {
    All,
    Owner(Handle),
    One(Handle, Name),
}

impl Server {
    pub(crate) async fn discovery_index(&self, scope: Scope) -> Result<DiscoveryIndex> {
        let (sql, values) = match &scope {
            // An index has one entry a name. It is the oldest playbook's, so that a newcomer cannot take it over.
            Scope::All => (
                "SELECT id, name, description, archive_digest FROM catalog c
                 WHERE NOT EXISTS (SELECT 1 FROM playbooks WHERE name = c.name AND key < c.key AND taken_down IS NULL)
                 ORDER BY added_by DESC, key LIMIT $1",
                params![MAX_ENTRIES],
            ),
            Scope::Owner(owner) => (
                "SELECT id, name, description, archive_digest FROM catalog WHERE handle = $1
                 ORDER BY added_by DESC, key LIMIT $2",
                params![owner, MAX_ENTRIES],
            ),
            Scope::One(owner, name) => (
                "SELECT id, name, description, archive_digest FROM catalog WHERE handle = $1 AND name = $2",
                params![owner, name.as_str()],
            ),
        };
        // Relative, so that the links hold behind a proxy that serves us under a path.
        let archives = match scope {
            Scope::All => "archives",
            Scope::Owner(_) => "../../../../.well-known/agent-skills/archives",
            Scope::One(..) => "../../../../../.well-known/agent-skills/archives",
        };
        let rows: Vec<(PublicId, String, String, String)> = self.db().read().await?.all(sql, values).await?;
        let skills = rows.into_iter().map(|(id, name, description, digest)| Entry {
            description: shorten(if description.is_empty() { &name } else { &description }),
            name,
            r#type: "archive",
            url: format!("{archives}/{id}"),
            digest,
        });
        Ok(DiscoveryIndex { schema: SCHEMA, skills: skills.collect() })
    }

    pub(crate) async fn discovery_archive(&self, id: &PublicId) -> Result<Vec<u8>> {
        let mut db = self.db().snapshot().await?;
        let found = db.optional("SELECT key, head_position FROM catalog WHERE id = $1", params![id]).await?;
        let (key, position) = found.ok_or(Error::NoPlaybook)?;
        let packed = db.packed(key, position).await?;
        drop(db);
        let build = move || packed.unpack().map_err(Error::internal).and_then(|(name, pack)| archive(&name, &pack));
        tokio::task::spawn_blocking(build).await.map_err(Error::internal)?
    }
}

impl Conn {
    /// Of every playbook that has files, also one that is taken down and may come back.
    pub(crate) async fn digest_archives_again(&mut self) -> Result<()> {
        let heads: Vec<(i64, i64)> =
            self.all("SELECT key, head_position FROM playbooks WHERE name IS NOT NULL", params![]).await?;
        for (key, position) in heads {
            let (name, pack) = self.packed(key, position).await?.unpack().map_err(Error::internal)?;
            let sql = "UPDATE playbooks SET archive_digest = $1, description = $2 WHERE key = $3";
            self.execute(sql, params![archive_digest(&name, &pack)?.as_str(), pack.skill().summary().as_str(), key])
                .await?;
        }
        Ok(())
    }
}

/// `skills` skips a longer one, and counts in UTF-16.
fn shorten(description: &str) -> String {
    let mut units = 0;
    let fits = |c: &char| {
        units += c.len_utf16();
        units <= PORTABLE_DESCRIPTION_CHARS
    };
    description.chars().take_while(fits).collect()
}

/// It is stored with the release, so a change to the bytes of archives needs a migration.
pub(crate) fn archive_digest(name: &Name, pack: &Pack) -> Result<String> {
    Ok(format!("sha256:{}", hex::encode(Sha256::digest(archive(name, pack)?))))
}

fn archive(name: &Name, pack: &Pack) -> Result<Vec<u8>> {
    // Only a pack at the very limits cannot be rewritten, and that is no reason to refuse its release.
    zip(&for_other_tools(name, pack).unwrap_or_else(|_| pack.clone())).map_err(Error::internal)
}

/// The pack as it is, unless other tools would skip it or call it by another name.
fn for_other_tools(name: &Name, pack: &Pack) -> playbook_pack::Result<Pack> {
    let sound = check(pack).iter().all(|problem| matches!(problem.field, Field::Body | Field::File));
    if sound && pack.skill().name.as_deref() == Some(name.as_str()) {
        return Ok(pack.clone());
    }
    let rewritten = portable(pack, name)?.pack;
    if pack.skill().invocation.by_model() {
        return Ok(rewritten);
    }
    // A portable pack has the flag where no other tool looks, and a manual playbook must never turn automatic.
    rewritten.with_skill_text(&rewritten.skill_text().replacen('\n', "\ndisable-model-invocation: true\n", 1))
}

/// Without compression, whose output differs between versions of a library.
fn zip(pack: &Pack) -> io::Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Stored)
        .last_modified_time(DateTime::default())
        .system(System::Unix);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, file) in pack.files() {
        zip.start_file(path.as_str(), options.unix_permissions(if file.executable() { 0o755 } else { 0o644 }))?;
        zip.write_all(file.bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
