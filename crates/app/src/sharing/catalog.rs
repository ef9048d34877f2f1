//! Finding public playbooks and adding them.

use playbook_pack::Name;
use playbook_protocol::{CatalogQuery, Handle, PublicId, ReleaseId};
use playbook_store::Playbook;
use playbook_sync::Remote;
use playbook_sync::catalog::{Browser, Catalog, Listed, PublicPack};
use serde::Deserialize;

use super::{SharedLink, Sharing};
use crate::base::{Caller, Code, Result};
use crate::library::invoke;

const PAGE: u32 = 100;

#[derive(Debug, Clone, Default, Deserialize, specta::Type)]
pub struct CatalogFilter {
    /// Words, or a link to one playbook.
    pub query: String,
    /// Leaves out the user's own playbooks and those that they have added.
    pub addable: bool,
    /// The `next` of the page before.
    pub after: Option<String>,
}

impl Sharing {
    pub async fn catalog(&self, caller: Caller, filter: CatalogFilter) -> Result<Catalog> {
        caller.require_user("browse the catalog")?;
        let CatalogFilter { query, addable, after } = filter;
        if let Some(link) = SharedLink::new(&query) {
            return Ok(Catalog {
                entries: vec![self.follow_link(caller, link).await?],
                total: 1,
                next: None,
                offline: None,
            });
        }
        let q = Some(query.trim().to_owned()).filter(|query| !query.is_empty());
        let query = CatalogQuery { q, addable: Some(addable), after, limit: Some(PAGE), ..CatalogQuery::default() };
        self.browse(move |browser| browser.page(&query)).await
    }

    /// The public playbooks with exactly this `name` or `owner/name`.
    pub async fn catalog_named(&self, caller: Caller, typed: &str) -> Result<Catalog> {
        caller.require_user("browse the catalog")?;
        let typed = invoke::normalized(typed);
        let (owner, name) = typed.split_once('/').map_or((None, &*typed), |(owner, name)| (Some(owner.into()), name));
        let query = CatalogQuery { owner, name: Some(name.into()), limit: Some(PAGE), ..CatalogQuery::default() };
        self.browse(move |browser| browser.page(&query)).await
    }

    /// The public playbooks of others with this `name` or `owner/name` that are not added, the most
    /// used first. There are none without a server.
    pub async fn offers(&self, caller: Caller, typed: &str) -> Result<Vec<Listed>> {
        caller.require_user("browse the catalog")?;
        let mut offers = match self.look_up(typed).await {
            Err(error) if error.code == Code::NoServer => return Ok(Vec::new()),
            entries => entries?,
        };
        offers.retain(|offer| !offer.added && !offer.own);
        offers.sort_by_key(|offer| std::cmp::Reverse(offer.users));
        Ok(offers)
    }

    pub async fn preview_public(&self, caller: Caller, id: &str) -> Result<PublicPack> {
        caller.require_user("browse the catalog")?;
        let id = PublicId::parse(id)?;
        self.browse(move |browser| browser.preview(&id)).await
    }

    /// With `shown`, only if that is still its release.
    pub async fn add_public(&self, caller: Caller, id: &str, shown: Option<&str>) -> Result<Playbook> {
        caller.require_user("add a playbook")?;
        let (id, shown) = (PublicId::parse(id)?, shown.map(ReleaseId::parse).transpose()?);
        self.with_server(move |sharing, line| sharing.in_session(line, |session| session.add(&id, shown.as_ref())))
            .await
    }

    /// A message may as well start with a path, and nobody asked for this search. So only a valid name
    /// is sent, and what follows a slash only if the part before it is someone who publishes.
    async fn look_up(&self, typed: &str) -> Result<Vec<Listed>> {
        let typed = typed.to_lowercase();
        let (owner, name) = typed.split_once('/').map_or((None, &*typed), |(owner, name)| (Some(owner), name));
        let (Ok(handle), Ok(name)) = (owner.map(Handle::parse).transpose(), Name::parse(name)) else {
            return Ok(Vec::new());
        };
        self.browse(move |browser| {
            let query = CatalogQuery { owner: handle.as_ref().map(Handle::to_string), ..CatalogQuery::default() };
            if let Some(owner) = handle
                && !browser.store.read(|db| db.knows_owner(owner.as_str()))?
                && browser.page(&CatalogQuery { limit: Some(1), ..query.clone() })?.entries.is_empty()
            {
                return Ok(Vec::new());
            }
            Ok(browser.page(&CatalogQuery { name: Some(name.to_string()), limit: Some(PAGE), ..query })?.entries)
        })
        .await
    }

    async fn browse<T: Send + 'static>(
        &self,
        work: impl FnOnce(Browser) -> playbook_sync::Result<T> + Send + 'static,
    ) -> Result<T> {
        self.with_server(|sharing, line| {
            Ok(work(Browser {
                store: &sharing.home.store,
                remote: Remote(&line.http),
                account: &sharing.account(line)?,
            })?)
        })
        .await
    }
}
