use std::time::Duration;

use deadpool_postgres::{Manager, Object, Runtime};
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_postgres::{
    Config, Row,
    types::{ToSql, Type},
};

use super::{CONNECTIONS, Cell, Mode, Param, tls};
use crate::{Error, Result, error::with_causes};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const POOL_TIMEOUT: Duration = Duration::from_secs(30);
/// Statements sent ahead of their replies.
const PIPELINE: usize = 64;

/// The lock makes writers take turns, as they do in SQLite; its number spells "playbook". The
/// timeout frees it when a replica vanishes without closing its connection.
const BEGIN_WRITE: &str = "BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '30s';
    SELECT pg_advisory_xact_lock(8100957003703086955)";

pub(crate) struct Pool {
    connections: deadpool_postgres::Pool,
    /// Writers queue here, or they would wait for the lock on the connections that readers need.
    writer: std::sync::Arc<Semaphore>,
}

pub(crate) struct Conn {
    /// `None` only while it is dropped. Boxed, since a client is large and futures hold this by value.
    client: Option<Box<Object>>,
    in_transaction: bool,
    _writer: Option<OwnedSemaphorePermit>,
}

impl Pool {
    pub fn new(url: &str) -> Result<Self> {
        let (url, connector) = tls::configure(url)?;
        // The URL may hold a password, so it stays out of the message.
        let unreadable =
            |error| Error::Settings(format!("The PostgreSQL URL cannot be read: {}.", with_causes(&error)));
        let mut config: Config = url.parse().map_err(unreadable)?;
        if config.get_connect_timeout().is_none() {
            config.connect_timeout(CONNECT_TIMEOUT);
        }
        if config.get_application_name().is_none() {
            config.application_name("playbook-server");
        }
        let connections = deadpool_postgres::Pool::builder(Manager::new(config, connector))
            .max_size(CONNECTIONS)
            .runtime(Runtime::Tokio1)
            .create_timeout(Some(POOL_TIMEOUT))
            .wait_timeout(Some(POOL_TIMEOUT))
            .build()
            .map_err(Error::internal)?;
        Ok(Self { connections, writer: Semaphore::new(1).into() })
    }

    pub(super) async fn connect(&self, mode: Mode) -> Result<Conn> {
        let writer = match mode {
            Mode::Write => Some(self.writer.clone().acquire_owned().await.map_err(Error::internal)?),
            _ => None,
        };
        let client = Some(Box::new(self.connections.get().await.map_err(Error::database)?));
        let conn = Conn { client, in_transaction: mode != Mode::Statements, _writer: writer };
        match mode {
            Mode::Statements => {}
            Mode::Snapshot => conn.script("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?,
            Mode::Write => conn.script(BEGIN_WRITE).await?,
        }
        Ok(conn)
    }
}

impl Conn {
    pub async fn run(&self, sql: &'static str, each: Vec<Vec<Param>>) -> Result<Vec<Vec<Cell>>> {
        let client = self.client();
        let types: Vec<Type> = each.first().into_iter().flatten().map(|param| typed(param).1).collect();
        let statement = &client.prepare_typed_cached(sql, &types).await.map_err(Error::database)?;
        let replies = stream::iter(each).map(|params| async move {
            let values: Vec<_> = params.iter().map(|param| typed(param).0).collect();
            client.query(statement, &values).await
        });
        let rows: Vec<Row> = replies.buffered(PIPELINE).try_concat().await.map_err(Error::database)?;
        let cells = |row: Row| (0..row.len()).map(|at| cell(&row, at).map_err(Error::database)).collect();
        rows.into_iter().map(cells).collect()
    }

    pub async fn script(&self, sql: &str) -> Result<()> {
        self.client().batch_execute(sql).await.map_err(Error::database)
    }

    pub async fn commit(mut self) -> Result<()> {
        self.script("COMMIT").await?;
        self.in_transaction = false;
        Ok(())
    }

    fn client(&self) -> &Object {
        self.client.as_ref().expect("the client is taken only on drop")
    }
}

impl Drop for Conn {
    fn drop(&mut self) {
        let Some(client) = self.client.take().filter(|_| self.in_transaction) else { return };
        // A connection that is taken from the pool closes, which also rolls back.
        let Ok(runtime) = tokio::runtime::Handle::try_current() else { return drop(Object::take(*client)) };
        runtime.spawn(async move {
            if client.batch_execute("ROLLBACK").await.is_err() {
                drop(Object::take(*client));
            }
        });
    }
}

fn typed(param: &Param) -> (&(dyn ToSql + Sync), Type) {
    match param {
        Param::Bool(flag) => (flag, Type::BOOL),
        Param::Int(number) => (number, Type::INT8),
        Param::Text(text) => (text, Type::TEXT),
        Param::Bytes(bytes) => (bytes, Type::BYTEA),
        Param::Ints(numbers) => (numbers, Type::INT8_ARRAY),
    }
}

fn cell(row: &Row, at: usize) -> Result<Cell, tokio_postgres::Error> {
    let cell = match *row.columns()[at].type_() {
        Type::BOOL => row.try_get::<_, Option<bool>>(at)?.map(|flag| Cell::Int(flag.into())),
        Type::INT4 => row.try_get::<_, Option<i32>>(at)?.map(|number| Cell::Int(number.into())),
        Type::INT8 => row.try_get::<_, Option<i64>>(at)?.map(Cell::Int),
        Type::BYTEA => row.try_get::<_, Option<Vec<u8>>>(at)?.map(Cell::Bytes),
        _ => row.try_get::<_, Option<String>>(at)?.map(Cell::Text),
    };
    Ok(cell.unwrap_or(Cell::Null))
}
