//! An empty database for one test, and a way to look into it behind the server's back.

use std::sync::atomic::{AtomicU32, Ordering};

use playbook_server::{Server, Settings};
use rusqlite::types::ValueRef;
use tempfile::TempDir;
use tokio_postgres::{Client, NoTls, SimpleQueryMessage};

pub struct Database {
    /// As `--database` takes it.
    pub name: String,
    /// `None` for PostgreSQL.
    pub folder: Option<TempDir>,
}

impl Database {
    pub fn sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { name: folder.path().join("server.db").to_str().unwrap().into(), folder: Some(folder) }
    }

    pub async fn postgres() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        let url = std::env::var("PLAYBOOK_TEST_POSTGRES").expect("PLAYBOOK_TEST_POSTGRES is not set: run scripts/test");
        let name = format!("test_{}_{}", std::process::id(), NEXT.fetch_add(1, Ordering::Relaxed));
        connect(&url).await.batch_execute(&format!("CREATE DATABASE {name}")).await.unwrap();
        Self { name: format!("{}/{name}", url.rsplit_once('/').unwrap().0), folder: None }
    }

    pub async fn open(&self) -> Server {
        self.open_with(Settings::default()).await
    }

    pub async fn open_with(&self, settings: Settings) -> Server {
        Server::open(&self.name, settings).await.unwrap()
    }

    /// Each row as one text, or the database's complaint.
    pub async fn sql(&self, sql: &str) -> Result<Vec<String>, String> {
        if self.folder.is_some() {
            return self.sqlite_rows(sql).map_err(|error| error.to_string());
        }
        let replies = connect(&self.name).await.simple_query(sql).await.map_err(|error| format!("{error:?}"))?;
        let text = |cell: &str| match cell.strip_prefix("\\x") {
            Some(bytes) => String::from_utf8_lossy(&hex::decode(bytes).unwrap()).into_owned(),
            None => cell.to_owned(),
        };
        let rows = replies.iter().filter_map(|reply| match reply {
            SimpleQueryMessage::Row(row) => Some((0..row.len()).map(|at| text(row.get(at).unwrap_or_default()))),
            _ => None,
        });
        Ok(rows.map(|cells| cells.collect::<Vec<_>>().join("|")).collect())
    }

    fn sqlite_rows(&self, sql: &str) -> rusqlite::Result<Vec<String>> {
        let db = rusqlite::Connection::open(&self.name)?;
        let mut statement = db.prepare(sql)?;
        let columns = statement.column_count();
        let text = |cell: ValueRef| match cell {
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => String::from_utf8_lossy(bytes).into_owned(),
            ValueRef::Integer(number) => number.to_string(),
            _ => String::new(),
        };
        let row =
            |row: &rusqlite::Row| Ok((0..columns).map(|at| text(row.get_ref_unwrap(at))).collect::<Vec<_>>().join("|"));
        statement.query_map([], row)?.collect()
    }

    /// All that it holds: every byte of SQLite's files, or every row of PostgreSQL's tables.
    pub async fn everything(&self) -> String {
        let mut all = String::new();
        if let Some(folder) = &self.folder {
            for file in folder.path().read_dir().unwrap() {
                all.push_str(&String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()));
            }
            return all;
        }
        for table in self.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").await.unwrap() {
            all.extend(self.sql(&format!("SELECT * FROM {table}")).await.unwrap());
        }
        all
    }
}

async fn connect(url: &str) -> Client {
    let (client, connection) = tokio_postgres::connect(url, NoTls).await.unwrap();
    tokio::spawn(connection);
    client
}
