//! Migrations are append-only. They run under the write lock, so of two servers that start at once
//! the second finds the work done.

use super::{Conn, Database, params};
use crate::{Error, Result, random};

struct Migration {
    both: &'static str,
    sqlite: &'static str,
    postgres: &'static str,
}

const MIGRATIONS: &[Migration] = &[
    Migration {
        both: include_str!("migrations/0001_start.sql"),
        sqlite: include_str!("migrations/0001_start.sqlite.sql"),
        postgres: include_str!("migrations/0001_start.postgres.sql"),
    },
    Migration { both: include_str!("migrations/0002_overrides.sql"), sqlite: "", postgres: "" },
    Migration { both: include_str!("migrations/0003_archives.sql"), sqlite: "", postgres: "" },
    Migration { both: include_str!("migrations/0004_devices_and_teams.sql"), sqlite: "", postgres: "" },
];

/// Since this version, the discovery archives have the bytes that they have now.
const ARCHIVES_SINCE: i64 = 3;

const KNOWN: i64 = MIGRATIONS.len() as i64;

impl Database {
    /// Brings the schema up to date, and returns the server's id.
    pub async fn migrate(&self) -> Result<String> {
        let mut tx = self.lock().await?;
        tx.script("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)").await?;
        let found = tx.known_version().await?;
        for (version, migration) in (1..).zip(MIGRATIONS).filter(|(version, _)| *version > found) {
            tx.script(migration.both).await?;
            tx.script(match self {
                Self::Sqlite(_) => migration.sqlite,
                Self::Postgres(_) => migration.postgres,
            })
            .await?;
            tx.execute("INSERT INTO migrations (version) VALUES ($1)", params![version]).await?;
        }
        if found < ARCHIVES_SINCE {
            tx.digest_archives_again().await?;
        }
        if found == 0 {
            tx.execute("INSERT INTO server (id, read_only) VALUES ($1, FALSE)", params![random::hex::<16>()?]).await?;
        }
        let (id,) = tx.one("SELECT id FROM server", params![]).await?;
        tx.commit().await?;
        Ok(id)
    }
}

impl Conn {
    /// The schema's version, unless it is newer than this program.
    pub(super) async fn known_version(&mut self) -> Result<i64> {
        match self.one("SELECT coalesce(max(version), 0) FROM migrations", params![]).await? {
            (found,) if found > KNOWN => Err(Error::NewerDatabase { found, known: KNOWN }),
            (found,) => Ok(found),
        }
    }
}
