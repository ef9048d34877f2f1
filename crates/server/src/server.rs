use std::sync::Arc;

use playbook_protocol::{Account, Handle, ServerInfo};

use crate::{
    Result, Settings,
    catalog::Catalog,
    db::Database,
    http::{Limits, Metrics, Room},
    oidc::Provider,
    state::Digests,
};

/// One replica. Clones share it, and its connections close when the last clone and router are gone.
#[derive(Clone)]
pub struct Server {
    pub(crate) parts: Arc<Parts>,
}

pub(crate) struct Parts {
    pub id: String,
    pub db: Database,
    pub settings: Settings,
    pub provider: Option<Provider>,
    pub catalog: Catalog,
    pub digests: Digests,
    pub limits: Limits,
    pub room: Room,
    pub metrics: Metrics,
}

impl Server {
    /// Creates or migrates `database`: the path of a SQLite file, or a `postgres://` URL.
    pub async fn open(database: &str, settings: Settings) -> Result<Self> {
        let provider = settings.oidc.clone().map(Provider::new).transpose()?;
        let db = Database::new(database)?;
        let parts = Parts {
            id: db.migrate().await?,
            db,
            provider,
            catalog: Catalog::default(),
            digests: Digests::default(),
            limits: Limits::new(&settings),
            room: Room::new(),
            metrics: Metrics::new(),
            settings,
        };
        Ok(Self { parts: Arc::new(parts) })
    }

    pub(crate) fn db(&self) -> &Database {
        &self.parts.db
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.parts.settings
    }

    pub(crate) fn account(&self, handle: Handle) -> Account {
        Account { server: self.parts.id.clone(), handle }
    }

    /// The ways in. An identity provider that is down is left out, so that the others stay usable.
    pub async fn info(&self) -> ServerInfo {
        let single_sign_on = match &self.parts.provider {
            Some(provider) => provider.offer().await.inspect_err(|error| tracing::error!(%error)).ok(),
            None => None,
        };
        ServerInfo { id: self.parts.id.clone(), single_sign_on, open: self.settings().open }
    }
}
