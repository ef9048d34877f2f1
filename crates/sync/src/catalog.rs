//! Browsing the public playbooks: from the server, or else as they were last seen.

use playbook_code::Code;
use playbook_pack::{File, Name, PackPath, Risks, limits, risks};
use playbook_protocol::{Account, CatalogEntry, CatalogPage, CatalogQuery, PublicId, ReleaseId, code};
use playbook_store::{Audience, Db, Store, Timestamp};
use serde::Serialize;

use crate::remote::Fetched;
use crate::{Error, Remote, Result};

/// Starts the cursor of a page that came from this device.
const LOCAL_CURSOR: &str = "seen:";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    #[specta(type = String)]
    pub id: PublicId,
    pub owner: String,
    pub name: String,
    pub description: String,
    pub released_at: Timestamp,
    pub users: u32,
    pub added: bool,
    pub own: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct Catalog {
    pub entries: Vec<Listed>,
    pub total: u32,
    pub next: Option<String>,
    /// Why this is as it was last seen.
    pub offline: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct PublicPack {
    #[specta(type = String)]
    pub release: ReleaseId,
    pub owner: String,
    pub name: Name,
    pub description: String,
    pub body: String,
    /// SKILL.md first.
    pub files: Vec<PublicFile>,
    pub risks: Risks,
    /// Those whose suggestions it has taken in.
    pub credits: Vec<String>,
    /// Why this is as it was last seen.
    pub offline: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct PublicFile {
    pub path: String,
    pub executable: bool,
    pub size: u32,
    /// `None` if it is binary or too large to show.
    pub text: Option<String>,
}

/// One account's view of a server's catalog.
pub struct Browser<'a> {
    pub store: &'a Store,
    pub remote: Remote<'a>,
    pub account: &'a Account,
}

impl Browser<'_> {
    pub fn page(&self, query: &CatalogQuery) -> Result<Catalog> {
        let skip = query.after.as_deref().and_then(|after| after.strip_prefix(LOCAL_CURSOR)?.parse().ok());
        let (page, offline) = match skip {
            Some(skip) => (self.seen(query, skip)?, Some("The server could not be reached.".to_owned())),
            None => match self.remote.catalog(query) {
                Ok(page) => (self.keep(query, page)?, None),
                // The server's cursor means nothing here, so only a first page can fall back.
                Err(error) if error.is_outage() && query.after.is_none() => {
                    (self.seen(query, 0)?, Some(error.to_string()))
                }
                Err(error) => return Err(error),
            },
        };
        let CatalogPage { entries, total, next } = page;
        let entries =
            self.store.read(|db| entries.into_iter().map(|entry| self.listed(db, entry)).collect::<Result<_>>())?;
        Ok(Catalog { entries, total, next, offline })
    }

    pub fn preview(&self, id: &PublicId) -> Result<PublicPack> {
        let audience = Audience::of(self.account);
        let (current, offline) = match self.remote.current(id) {
            Ok(current) if current.pack.is_some() => (current, None),
            Err(error) if error.is_outage() => match self.store.read(|db| db.preview(&audience, id))? {
                Some(current) => (current, Some(error.to_string())),
                None => return Err(error),
            },
            Err(error) if !error.is(code::NOT_FOUND) => return Err(error),
            _ => {
                self.store.write(None, |db| db.forget_listed(id))?;
                return Err(Error::declined(Code::Withdrawn, "That playbook is no longer shared."));
            }
        };
        let fetched = Fetched::check(&current)?;
        let (name, pack) = fetched.files()?;
        let bytes: usize = pack.files().map(|(_, file)| file.bytes().len()).sum();
        if offline.is_none() && bytes as u64 <= limits::SKILL_BYTES {
            self.store.write(None, |db| db.keep_preview(&audience, id, &current))?;
        }
        let mut files: Vec<_> = pack.files().collect();
        files.sort_by_key(|(path, _)| !path.is_skill());
        Ok(PublicPack {
            release: fetched.head.id.clone(),
            owner: fetched.owner.to_string(),
            name: name.clone(),
            description: pack.skill().description.clone(),
            body: pack.skill().body.clone(),
            files: files.into_iter().map(public_file).collect(),
            risks: risks(None, pack),
            credits: fetched.credited(None),
            offline,
        })
    }

    fn keep(&self, query: &CatalogQuery, page: CatalogPage) -> Result<CatalogPage> {
        let audience = Audience::of(self.account);
        self.store.write(None, |db| {
            if query.q.is_none() && query.name.is_none() && query.owner.is_none() {
                let name = |entry: Option<&CatalogEntry>| entry.map(|entry| entry.name.clone());
                let (first, last) = (name(page.entries.first()), name(page.entries.last()));
                let (first, last) = (first.filter(|_| query.after.is_some()), last.filter(|_| page.next.is_some()));
                let user = query.addable.unwrap_or(false).then_some(&self.account.handle);
                if query.after.is_none() || first.is_some() {
                    db.forget_listed_between(&audience, user, first.as_deref(), last.as_deref())?;
                }
            }
            db.keep_listed(&audience, &page.entries)
        })?;
        Ok(page)
    }

    fn seen(&self, query: &CatalogQuery, skip: u32) -> Result<CatalogPage> {
        let page = self.store.read(|db| db.listed(&Audience::of(self.account), &self.account.handle, query, skip))?;
        let shown = skip as usize + page.entries.len();
        Ok(CatalogPage { next: (shown < page.total as usize).then(|| format!("{LOCAL_CURSOR}{shown}")), ..page })
    }

    fn listed(&self, db: &Db, entry: CatalogEntry) -> Result<Listed> {
        let CatalogEntry { playbook, owner, name, description, released_at, users, .. } = entry;
        let subscription = db.subscription(&Audience::of(self.account), &playbook)?;
        Ok(Listed {
            id: playbook,
            own: owner == self.account.handle,
            owner: owner.to_string(),
            name,
            description,
            released_at: Timestamp(released_at),
            users,
            added: subscription.is_some_and(|subscription| subscription.count.is_added()),
        })
    }
}

fn public_file((path, file): (&PackPath, &File)) -> PublicFile {
    let size = file.bytes().len();
    PublicFile {
        path: path.to_string(),
        executable: file.executable(),
        size: size.try_into().unwrap_or(u32::MAX),
        text: file.text().filter(|_| size as u64 <= limits::SKILL_BYTES).map(str::to_owned),
    }
}
