//! Searches and pages through the public playbooks.

mod follow;
mod index;
mod words;

use std::collections::HashMap;

pub(crate) use follow::Catalog;
use index::{Place, Search};
use playbook_protocol::{CatalogEntry, CatalogPage, CatalogQuery, Handle};
pub(crate) use words::words;

use crate::{
    Error, Result, Server,
    accounts::Caller,
    db::{Conn, params},
};

const DEFAULT_LIMIT: u32 = 50;
const MAX_LIMIT: u32 = 200;
/// Bounds the cost of a search. Further words would hardly narrow it.
const MAX_WORDS: usize = 32;

impl Server {
    /// Reads the catalog into the search index, which the first search would otherwise wait for.
    pub async fn load_catalog(&self) -> Result<()> {
        self.parts.catalog.current(self.db()).await.map(drop)
    }

    pub(crate) async fn catalog(&self, caller: &Caller, query: &CatalogQuery) -> Result<CatalogPage> {
        let Some(search) = self.plan(caller, query).await? else {
            return Ok(CatalogPage { entries: Vec::new(), total: 0, next: None });
        };
        let found = self.parts.catalog.current(self.db()).await?.search(&search);
        let entries = self.db().read().await?.entries(found.keys).await?;
        Ok(CatalogPage { entries, total: found.total, next: found.next })
    }

    /// `None` if nothing can match.
    async fn plan<'a>(&self, caller: &Caller, query: &'a CatalogQuery) -> Result<Option<Search<'a>>> {
        let invalid = |message: &str| Error::invalid("invalid-query", message);
        let limit = query.limit.unwrap_or(DEFAULT_LIMIT);
        if !(1..=MAX_LIMIT).contains(&limit) {
            return Err(invalid(&format!("The limit must be from 1 to {MAX_LIMIT}.")));
        }
        let place = |cursor| Place::from_cursor(cursor).ok_or_else(|| invalid("`after` must be a page's `next`."));
        let after = query.after.as_deref().map(place).transpose()?;
        let typed = query.q.as_deref().unwrap_or_default().trim();
        let words: Vec<String> = words(typed).into_iter().take(MAX_WORDS).collect();
        if words.is_empty() && !typed.is_empty() {
            return Ok(None);
        }

        let mut search =
            Search { words, name: query.name.as_deref(), after, limit: limit as usize, ..Search::default() };
        if let Some(owner) = &query.owner {
            let Ok(owner) = Handle::parse(owner) else { return Ok(None) };
            let Some(owner) = self.db().read().await?.find_user(&owner).await? else { return Ok(None) };
            search.owner = Some(owner);
        }
        if query.addable == Some(true) {
            let sql = "SELECT playbook FROM added WHERE adder = $1 AND count % 2 = 1";
            let added = self.db().read().await?.all(sql, params![caller.key]).await?;
            search.not_keys = added.into_iter().map(|(key,)| key).collect();
            search.not_owner = Some(caller.key);
        }
        Ok(Some(search))
    }
}

impl Conn {
    /// In the order of `keys`. What a page shows comes from the database, so a withdrawn playbook is never on it.
    async fn entries(&mut self, keys: Vec<i64>) -> Result<Vec<CatalogEntry>> {
        let sql = "SELECT key, id, head, handle, name, description, released_at, added_by FROM catalog
             WHERE key IN (SELECT value FROM unnest($1) AS value)";
        let rows = self.all(sql, params![keys.clone()]).await?;
        let entry = |(key, playbook, release, owner, name, description, released_at, users)| {
            (key, CatalogEntry { playbook, release, owner, name, description, released_at, users })
        };
        let mut entries: HashMap<i64, CatalogEntry> = rows.into_iter().map(entry).collect();
        Ok(keys.iter().filter_map(|key| entries.remove(key)).collect())
    }
}
