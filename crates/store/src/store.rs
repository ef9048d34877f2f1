use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Params, Row, TransactionBehavior};

use crate::packs::LastPlan;
use crate::search::Unindexed;
use crate::{Error, Result, Topic, migrate};

const BUSY_TIMEOUT: Duration = Duration::from_secs(30);
const IDLE_READERS: usize = 3;

/// An open library. Other processes may have it open too.
pub struct Store {
    pub(crate) path: PathBuf,
    writer: Mutex<Connection>,
    /// Those not in use. Each read has its own, so that neither an import nor a ranking stalls a keystroke.
    readers: Mutex<Vec<Connection>>,
    last_plan: LastPlan,
}

/// One transaction on the library.
pub struct Db<'a> {
    pub(crate) connection: &'a Connection,
    /// Goes into the text index as the transaction commits.
    pub(crate) unindexed: RefCell<Vec<Unindexed>>,
    pub(crate) last_plan: &'a LastPlan,
}

impl Store {
    /// Opens the database at `path`, creating or migrating it if need be.
    pub fn open(path: &Path) -> Result<Self> {
        let mut writer = connect(path)?;
        migrate::migrate(&mut writer, path)?;
        // FULL, because a save that was acknowledged must survive a power cut.
        writer.execute_batch("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")?;
        // 32 MiB holds one batch of an import, whose pages would otherwise be written several times.
        writer.pragma_update(None, "cache_size", -32 * 1024)?;
        Ok(Self {
            path: path.to_owned(),
            writer: Mutex::new(writer),
            readers: Mutex::default(),
            last_plan: LastPlan::default(),
        })
    }

    /// Runs `work` on one snapshot of the library.
    pub fn read<T, E: From<Error>>(&self, work: impl FnOnce(&Db) -> Result<T, E>) -> Result<T, E> {
        let idle = lock(&self.readers).pop();
        let mut connection = idle.map_or_else(|| connect_reader(&self.path), Ok)?;
        let outcome = {
            let transaction = connection.transaction().map_err(Error::from)?;
            work(&Db::new(&transaction, &self.last_plan))
        };
        let mut readers = lock(&self.readers);
        if readers.len() < IDLE_READERS {
            readers.push(connection);
        }
        outcome
    }

    /// Runs `work` in one durable transaction, which an error rolls back. Calls must not nest.
    ///
    /// If it changes anything, `topic` is announced.
    pub fn write<T, E: From<Error>>(
        &self,
        topic: impl Into<Option<Topic>>,
        work: impl FnOnce(&Db) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut connection = self.writer();
        let before = connection.total_changes();
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(Error::from)?;
        let db = Db::new(&transaction, &self.last_plan);
        let value = work(&db)?;
        db.write_index()?;
        if let Some(topic) = topic.into().filter(|_| transaction.total_changes() != before) {
            db.announce(topic)?;
        }
        transaction.commit().map_err(Error::from)?;
        Ok(value)
    }

    /// Returns once the transaction that this process is writing, if any, has ended.
    pub fn wait_for_writer(&self) {
        drop(self.writer());
    }

    pub(crate) fn writer(&self) -> MutexGuard<'_, Connection> {
        lock(&self.writer)
    }
}

impl<'a> Db<'a> {
    pub(crate) fn new(connection: &'a Connection, last_plan: &'a LastPlan) -> Self {
        Self { connection, unindexed: RefCell::default(), last_plan }
    }

    /// Whether there is neither a playbook nor a conversation.
    pub fn is_empty(&self) -> Result<bool> {
        Ok(self.optional("SELECT 1 FROM playbooks UNION ALL SELECT 1 FROM conversations", [], |_| Ok(()))?.is_none())
    }

    pub(crate) fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(params)?)
    }

    pub(crate) fn optional<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_row(params, read).optional()?)
    }

    pub(crate) fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
    }
}

pub(crate) fn connect(path: &Path) -> Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.pragma_update(None, "secure_delete", true)?;
    connection.set_prepared_statement_cache_capacity(128);
    Ok(connection)
}

fn connect_reader(path: &Path) -> Result<Connection> {
    let connection = connect(path)?;
    connection.pragma_update(None, "query_only", true)?;
    Ok(connection)
}

/// A panic inside a transaction has rolled it back, so the connection is still sound.
pub(crate) fn lock<T>(connections: &Mutex<T>) -> MutexGuard<'_, T> {
    connections.lock().unwrap_or_else(PoisonError::into_inner)
}
