//! Keeps a replica's index equal to the database, through the log of changes that every writer adds to.

use tokio::sync::{RwLock, RwLockReadGuard};

use super::index::{Index, Row};
use crate::{
    Result,
    db::{Conn, Database, params},
    random,
};

/// A replica that is further behind reads the whole catalog again.
const KEPT_CHANGES: i64 = 10_000;
const BATCH: u32 = 500;

/// A row of `catalog_changes`. Its stamp tells it from one that got the same key after a restore.
type Mark = (i64, i64);

#[derive(Default)]
pub(crate) struct Catalog(RwLock<Follower>);

/// Each step leaves this consistent, so a request that is abandoned midway wastes nothing.
#[derive(Default)]
struct Follower {
    index: Index,
    /// The last change that the index holds.
    mark: Option<Mark>,
    /// While the whole catalog is being read: the last key so far.
    loading: Option<i64>,
}

impl Catalog {
    /// The index, with every change that was committed before this call.
    pub(super) async fn current(&self, db: &Database) -> Result<RwLockReadGuard<'_, Index>> {
        let latest = db.read().await?.latest_change().await?;
        let mut follower = self.0.read().await;
        if follower.mark != Some(latest) || follower.loading.is_some() {
            drop(follower);
            let mut behind = self.0.write().await;
            // Those who queued for the same change find it made.
            if behind.mark != Some(latest) || behind.loading.is_some() {
                behind.catch_up(&mut db.read().await?).await?;
            }
            follower = behind.downgrade();
        }
        Ok(RwLockReadGuard::map(follower, |follower| &follower.index))
    }
}

impl Follower {
    async fn catch_up(&mut self, db: &mut Conn) -> Result<()> {
        loop {
            self.load(db).await?;
            let sql = "SELECT key, stamp, playbook FROM catalog_changes WHERE key >= $1 ORDER BY key LIMIT $2";
            let changes: Vec<(i64, i64, i64)> = db.all(sql, params![self.mark.map(|(key, _)| key), BATCH]).await?;
            let mark_of = |change: &(i64, i64, i64)| (change.0, change.1);
            if self.mark.is_none() || changes.first().map(mark_of) != self.mark {
                // The mark is taken first: a change during the load is then applied again, which does no harm.
                *self = Self { index: Index::default(), mark: Some(db.latest_change().await?), loading: Some(0) };
                continue;
            }
            self.reread(db, changes[1..].iter().map(|change| change.2).collect()).await?;
            self.mark = changes.last().map(mark_of);
            if changes.len() < BATCH as usize {
                return Ok(());
            }
        }
    }

    async fn load(&mut self, db: &mut Conn) -> Result<()> {
        while let Some(after) = self.loading {
            let sql =
                "SELECT key, id, owner, handle, name, description FROM catalog WHERE key > $1 ORDER BY key LIMIT $2";
            let rows: Vec<Row> = db.all(sql, params![after, BATCH]).await?;
            self.loading = rows.last().map(|row| row.0);
            rows.into_iter().for_each(|row| self.index.insert(row));
        }
        Ok(())
    }

    async fn reread(&mut self, db: &mut Conn, keys: Vec<i64>) -> Result<()> {
        if keys.is_empty() {
            return Ok(());
        }
        let sql = "SELECT key, id, owner, handle, name, description FROM catalog
             WHERE key IN (SELECT value FROM unnest($1) AS value)";
        let rows: Vec<Row> = db.all(sql, params![keys.clone()]).await?;
        keys.into_iter().for_each(|key| self.index.remove(key));
        rows.into_iter().for_each(|row| self.index.insert(row));
        self.index.tidy();
        Ok(())
    }
}

impl Conn {
    /// Writers take turns, so changes become visible in the order of their keys.
    pub async fn log_catalog_change(&mut self, playbook: i64) -> Result<()> {
        let sql = "INSERT INTO catalog_changes (stamp, playbook) VALUES ($1, $2) RETURNING key";
        let (key,): (i64,) = self.one(sql, params![random::stamp()?, playbook]).await?;
        if key % 100 == 0 {
            self.execute("DELETE FROM catalog_changes WHERE key < $1", params![key - KEPT_CHANGES]).await?;
        }
        Ok(())
    }

    async fn latest_change(&mut self) -> Result<Mark> {
        self.one("SELECT key, stamp FROM catalog_changes ORDER BY key DESC LIMIT 1", params![]).await
    }
}
