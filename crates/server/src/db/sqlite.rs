use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use rusqlite::{
    Connection, ErrorCode, ToSql, params_from_iter,
    types::{Assign, ValueRef},
};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{CONNECTIONS, Cell, Mode, Param};
use crate::{Error, Result};

/// How long to wait for another process's write.
const PATIENCE: Duration = Duration::from_secs(30);

/// A file up to this size is rewritten after each purge.
pub(super) const QUICK_REWRITE_BYTES: u64 = 32 << 20;

/// Everything in which our SQL differs for SQLite: PostgreSQL's word, and SQLite's.
const REWORDED: [(&str, &str); 4] =
    [("$", "?"), ("unnest(", "json_each("), ("BIGSERIAL", "INTEGER"), ("BYTEA", "BLOB")];

type Idle = Arc<Mutex<Vec<Connection>>>;

pub(crate) struct Pool {
    path: PathBuf,
    idle: Idle,
    connections: Arc<Semaphore>,
    /// Writers queue here. In SQLite they would poll, and hold the connections that readers need.
    writer: Arc<Semaphore>,
}

/// The lease moves to a blocking thread for each call, and stays there if the caller gives up.
pub(crate) struct Conn(Option<Lease>);

struct Lease {
    connection: Option<Connection>,
    idle: Idle,
    _permits: (OwnedSemaphorePermit, Option<OwnedSemaphorePermit>),
}

impl Pool {
    pub fn new(path: PathBuf) -> Self {
        let permits = |count| Arc::new(Semaphore::new(count));
        Self { path, idle: Idle::default(), connections: permits(CONNECTIONS), writer: permits(1) }
    }

    pub(super) async fn connect(&self, mode: Mode) -> Result<Conn> {
        let mut conn = self.lease(mode == Mode::Write).await?;
        match mode {
            Mode::Statements => {}
            Mode::Snapshot => conn.script("BEGIN").await?,
            Mode::Write => conn.script("BEGIN IMMEDIATE").await?,
        }
        Ok(conn)
    }

    /// `secure_delete` zeroes an erased row, but not a copy that was left in a page's unused middle
    /// when rows moved between pages. Only a rewrite drops those, and it stops all writers meanwhile.
    pub async fn scrub(&self, rewrite_up_to: u64) -> Result<()> {
        let checkpoint = |db: &Connection| db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
        let mut conn = self.lease(true).await?;
        let size = |db: &Connection| {
            db.query_row("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", [], |row| row.get(0))
        };
        if conn.with(size).await.map(i64::cast_unsigned)? <= rewrite_up_to {
            conn.script("VACUUM").await?;
        }
        let started = Instant::now();
        // It does not wait for another connection's checkpoint, as it does for a reader.
        while conn.with(checkpoint).await? {
            if started.elapsed() > PATIENCE {
                return Err(Error::Database("a long reader kept the write-ahead log from being emptied".into()));
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        Ok(())
    }

    async fn lease(&self, writes: bool) -> Result<Conn> {
        let acquire = async |permits: &Arc<Semaphore>| permits.clone().acquire_owned().await.map_err(Error::internal);
        let writer = if writes { Some(acquire(&self.writer).await?) } else { None };
        let permits = (acquire(&self.connections).await?, writer);
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let connection = match idle {
            Some(connection) => connection,
            None => {
                let path = self.path.clone();
                let opened = tokio::task::spawn_blocking(move || open(&path)).await.map_err(Error::internal)?;
                opened.map_err(|error| Error::Database(format!("{} cannot be opened: {error}", self.path.display())))?
            }
        };
        Ok(Conn(Some(Lease { connection: Some(connection), idle: self.idle.clone(), _permits: permits })))
    }
}

fn open(path: &Path) -> rusqlite::Result<Connection> {
    let db = Connection::open(path)?;
    db.busy_timeout(PATIENCE)?;
    db.set_prepared_statement_cache_capacity(64);
    // When two connections switch a new file to WAL at once, one fails without waiting.
    let started = Instant::now();
    while let Err(error) = db.pragma_update(None, "journal_mode", "WAL") {
        if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) || started.elapsed() > PATIENCE {
            return Err(error);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    db.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;
         PRAGMA journal_size_limit = 16777216;",
    )?;
    Ok(db)
}

impl Conn {
    pub async fn run(&mut self, sql: &'static str, each: Vec<Vec<Param>>) -> Result<Vec<Vec<Cell>>> {
        self.with(move |db| {
            let mut statement = db.prepare_cached(&reword(sql))?;
            let columns = statement.column_count();
            let mut found = Vec::new();
            for params in each {
                let mut rows = statement.query(params_from_iter(&params))?;
                while let Some(row) = rows.next()? {
                    found.push((0..columns).map(|at| cell(row.get_ref(at)?)).collect::<rusqlite::Result<_>>()?);
                }
            }
            Ok(found)
        })
        .await
    }

    pub async fn script(&mut self, sql: &'static str) -> Result<()> {
        self.with(|db| db.execute_batch(&reword(sql))).await
    }

    async fn with<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let lease = self.0.take();
        let task = tokio::task::spawn_blocking(move || {
            (lease.as_ref().and_then(|lease| lease.connection.as_ref()).map(work), lease)
        });
        let done;
        (done, self.0) = task.await.map_err(Error::internal)?;
        done.ok_or_else(|| Error::Internal("a connection was used after a call was abandoned".into()))?
            .map_err(Error::database)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        // One that cannot roll back is closed, which has the same effect.
        let clean = self.connection.take().filter(|db| db.is_autocommit() || db.execute_batch("ROLLBACK").is_ok());
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).extend(clean);
    }
}

fn reword(sql: &str) -> String {
    REWORDED.iter().fold(sql.to_owned(), |sql, (postgres, sqlite)| sql.replace(postgres, sqlite))
}

fn cell(value: ValueRef) -> rusqlite::Result<Cell> {
    Ok(match value {
        ValueRef::Null => Cell::Null,
        ValueRef::Integer(_) | ValueRef::Real(_) => Cell::Int(value.as_i64()?),
        ValueRef::Text(_) => Cell::Text(value.as_str()?.to_owned()),
        ValueRef::Blob(bytes) => Cell::Bytes(bytes.to_vec()),
    })
}

impl ToSql for Param {
    fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Bool(flag) => flag.to_sql(to),
            Self::Int(number) => number.to_sql(to),
            Self::Text(text) => text.to_sql(to),
            Self::Bytes(bytes) => bytes.to_sql(to),
            Self::Ints(numbers) => serde_json::json!(numbers).to_string().into_sql(to),
        }
    }
}
