//! The seam between the server and its two databases.
//!
//! All SQL is written once, as PostgreSQL reads it; `sqlite` rewords the little that differs. Both
//! databases run one write transaction at a time, so what a writer has read holds until it commits.

mod migrate;
mod postgres;
mod sqlite;
mod tls;
mod value;

use std::path::Path;

pub(crate) use value::{Cell, FromCell, FromRow, Param, params, words};

use crate::{Error, Result};

/// Open at once, for each replica.
const CONNECTIONS: usize = 8;

/// Whether a `--database` is a PostgreSQL URL rather than the path of a SQLite file.
pub fn is_postgres(database: &str) -> bool {
    database.starts_with("postgres://") || database.starts_with("postgresql://")
}

pub(crate) enum Database {
    Sqlite(sqlite::Pool),
    Postgres(postgres::Pool),
}

/// Dropping one rolls back its transaction. Hold one at a time: the pool is small.
pub(crate) enum Conn {
    Sqlite(sqlite::Conn),
    Postgres(postgres::Conn),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Statements,
    Snapshot,
    Write,
}

impl Database {
    /// Connects to nothing yet.
    pub fn new(database: &str) -> Result<Self> {
        if is_postgres(database) {
            postgres::Pool::new(database).map(Self::Postgres)
        } else if database.contains("://") || matches!(database, "" | ":memory:") {
            Err(Error::Settings("The database must be the path of a SQLite file, or a postgres:// URL.".into()))
        } else {
            Ok(Self::Sqlite(sqlite::Pool::new(database.into())))
        }
    }

    /// For reads that need not agree with each other.
    pub async fn read(&self) -> Result<Conn> {
        self.connect(Mode::Statements).await
    }

    /// For reads that all see one moment.
    pub async fn snapshot(&self) -> Result<Conn> {
        self.connect(Mode::Snapshot).await
    }

    /// A user's transaction, which read-only mode refuses.
    pub async fn write(&self) -> Result<Conn> {
        let mut tx = self.write_as_admin().await?;
        if tx.is_read_only().await? { Err(Error::ReadOnly) } else { Ok(tx) }
    }

    pub async fn write_as_admin(&self) -> Result<Conn> {
        let mut tx = self.lock().await?;
        // A newer replica may have migrated the database since this one started.
        tx.known_version().await?;
        Ok(tx)
    }

    /// After a purge: gets rid of the copies of erased rows that SQLite's files still hold.
    /// PostgreSQL gives a client no cheap way to do that.
    pub async fn scrub(&self) -> Result<()> {
        match self {
            Self::Sqlite(pool) => pool.scrub(sqlite::QUICK_REWRITE_BYTES).await,
            Self::Postgres(_) => Ok(()),
        }
    }

    /// Writes the database anew, however long that takes, so that its files hold live rows alone.
    pub async fn compact(&self) -> Result<()> {
        match self {
            Self::Sqlite(pool) => pool.scrub(u64::MAX).await,
            Self::Postgres(_) => {
                self.read()
                    .await?
                    .script("VACUUM (FULL, ANALYZE) playbooks, releases, files, contents, suggestions, vault")
                    .await
            }
        }
    }

    pub async fn back_up(&self, to: &Path) -> Result<()> {
        let refuse = |why: &str| Err(Error::Settings(why.into()));
        match (self, to.to_str()) {
            (Self::Postgres(_), _) => refuse("Back up a PostgreSQL database with pg_dump."),
            (_, None) => refuse("The backup's path must be valid Unicode."),
            _ if to.exists() => refuse("The backup's file exists already. Name a new one."),
            (_, Some(to)) => self.read().await?.execute("VACUUM INTO $1", params![to]).await,
        }
    }

    async fn lock(&self) -> Result<Conn> {
        self.connect(Mode::Write).await
    }

    async fn connect(&self, mode: Mode) -> Result<Conn> {
        match self {
            Self::Sqlite(pool) => pool.connect(mode).await.map(Conn::Sqlite),
            Self::Postgres(pool) => pool.connect(mode).await.map(Conn::Postgres),
        }
    }
}

/// SQL is `'static`, so no user's text can become part of it.
impl Conn {
    pub async fn all<R: FromRow>(&mut self, sql: &'static str, params: Vec<Param>) -> Result<Vec<R>> {
        self.all_of_each(sql, vec![params]).await
    }

    /// The rows of one statement for each list of parameters, in that order.
    pub async fn all_of_each<R: FromRow>(&mut self, sql: &'static str, each: Vec<Vec<Param>>) -> Result<Vec<R>> {
        self.run(sql, each).await?.into_iter().map(R::from_row).collect()
    }

    pub async fn optional<R: FromRow>(&mut self, sql: &'static str, params: Vec<Param>) -> Result<Option<R>> {
        Ok(self.all(sql, params).await?.pop())
    }

    pub async fn one<R: FromRow>(&mut self, sql: &'static str, params: Vec<Param>) -> Result<R> {
        self.optional(sql, params).await?.ok_or_else(|| Error::Database(format!("no row came from: {sql}")))
    }

    pub async fn exists(&mut self, sql: &'static str, params: Vec<Param>) -> Result<bool> {
        Ok(!self.run(sql, vec![params]).await?.is_empty())
    }

    pub async fn execute(&mut self, sql: &'static str, params: Vec<Param>) -> Result<()> {
        self.execute_each(sql, vec![params]).await
    }

    /// Runs one statement for each list of parameters, without a round trip between them.
    pub async fn execute_each(&mut self, sql: &'static str, each: Vec<Vec<Param>>) -> Result<()> {
        self.run(sql, each).await.map(drop)
    }

    pub async fn commit(self) -> Result<()> {
        match self {
            Self::Sqlite(mut conn) => conn.script("COMMIT").await,
            Self::Postgres(conn) => conn.commit().await,
        }
    }

    pub async fn is_read_only(&mut self) -> Result<bool> {
        self.exists("SELECT 1 FROM server WHERE read_only", params![]).await
    }

    async fn run(&mut self, sql: &'static str, each: Vec<Vec<Param>>) -> Result<Vec<Vec<Cell>>> {
        match self {
            _ if each.is_empty() => Ok(Vec::new()),
            Self::Sqlite(conn) => conn.run(sql, each).await,
            Self::Postgres(conn) => conn.run(sql, each).await,
        }
    }

    async fn script(&mut self, sql: &'static str) -> Result<()> {
        match self {
            Self::Sqlite(conn) => conn.script(sql).await,
            Self::Postgres(conn) => conn.script(sql).await,
        }
    }
}

/// Milliseconds since 1970, as every time is stored.
pub(crate) fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
