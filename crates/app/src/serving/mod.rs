//! The library as one MCP client sees it. (`tools::mcp` is the other direction: servers that our agent uses.)

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use playbook_pack::{File, Name, Skill};
use playbook_store::{PlaybookId, Topic};
use tokio_util::sync::CancellationToken;

use crate::base::changes::Changes;
use crate::base::{Caller, Code, Error, Home, Result};
use crate::library::Library;
use crate::library::invoke::normalized;
use crate::library::offered::{Offered, OfferedPack, offered};
use crate::routing::Routing;

/// Who, behind the client, a request is for. The protocol tells them apart by the kind of request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    /// Picks prompts.
    Person,
    /// Calls tools, and lists resources and skills.
    Model,
    /// Reads resources. It also reaches a manual-only playbook that the person has run in this session.
    ModelFollowing,
}

/// Holds no way to write.
pub struct McpSession {
    serving: Serving,
    offered: Mutex<Option<Cached>>,
    run_by_person: Mutex<HashSet<PlaybookId>>,
}

/// The library's counter, and what was offered at that count.
type Cached = (Option<i64>, Arc<[Offered]>);

/// Waits for what a session offers to change.
pub struct OfferChanges {
    session: Arc<McpSession>,
    changes: Changes,
    seen: Arc<[Offered]>,
}

/// Hands the library to MCP clients.
#[derive(Clone)]
pub struct Serving {
    pub(crate) home: Arc<Home>,
    pub(crate) library: Library,
    pub(crate) routing: Routing,
}

impl Serving {
    /// Reads nothing yet.
    pub fn open_mcp_session(&self, caller: Caller) -> Result<McpSession> {
        caller.require_mcp_client("open an MCP session")?;
        Ok(McpSession { serving: self.clone(), offered: Mutex::default(), run_by_person: Mutex::default() })
    }
}

impl McpSession {
    /// By name, from the first that is not before `from`.
    pub fn list(&self, reader: Reader, from: &str, limit: usize) -> Result<Vec<Offered>> {
        let all = self.offered()?;
        let rest = &all[all.partition_point(|each| each.name.as_str() < from)..];
        Ok(rest.iter().filter(|each| self.reaches(reader, each)).take(limit).cloned().collect())
    }

    /// The same words for a playbook that is hidden, so that a model does not learn of it.
    pub fn named(&self, reader: Reader, name: &str) -> Result<Offered> {
        let (all, wanted) = (self.offered()?, normalized(name.trim().trim_start_matches('/')));
        let found = all.iter().find(|each| each.name.as_str() == wanted || each.playbook.call_name == wanted);
        let found = found.filter(|each| self.reaches(reader, each)).cloned();
        found.ok_or_else(|| Error::new(Code::UnknownPlaybook, format!("There is no playbook \"{name}\".")))
    }

    /// The playbooks that a model may load, the nearest to `query` first.
    pub fn find(&self, query: &str, limit: usize) -> Result<Vec<Offered>> {
        // With the window closed, nothing else embeds what is new. This is our upkeep, not the client's.
        if let Err(error) = self.serving.routing.catch_up_index(Caller::User) {
            tracing::warn!(%error, "new playbooks are ranked by their words alone");
        }
        let (ranking, all) = (self.serving.routing.snapshot()?.rank(query, &[], limit)?, self.offered()?);
        let found = ranking.candidates.iter().filter_map(|it| all.iter().find(|each| each.playbook.id == it.playbook));
        Ok(found.filter(|each| self.reaches(Reader::Model, each)).cloned().collect())
    }

    pub fn skill(&self, offered: &Offered) -> Result<Skill> {
        self.serving.home.read(|db| Ok(db.skill(&offered.playbook.revision)?))
    }

    pub fn pack(&self, offered: &Offered) -> Result<OfferedPack> {
        self.serving.home.read(|db| OfferedPack::of(db, &offered.playbook.revision, &offered.name))
    }

    /// The body, with its arguments filled in, and after it a warning if it may be out of date.
    pub fn render(&self, reader: Reader, offered: &Offered, arguments: &str) -> Result<String> {
        if reader == Reader::Person {
            lock(&self.run_by_person).insert(offered.playbook.id.clone());
        }
        let text = self.serving.library.render_revision(&offered.playbook.revision, arguments)?;
        let warning = self.serving.home.read(|db| crate::library::linked::trouble(db, &offered.playbook.id))?;
        Ok(text + &warning.map(|warning| format!("\n\n[Tell the user: {warning}]")).unwrap_or_default())
    }

    /// A file as it is stored, which is what a proposed edit must match.
    pub fn file(&self, offered: &Offered, path: &str) -> Result<File> {
        let path = self.serving.library.path_in_pack(&offered.playbook.revision, path)?;
        let file = self.serving.home.read(|db| Ok(db.file(&offered.playbook.revision, path.as_str())?))?;
        file.ok_or_else(|| Error::new(Code::NotFound, format!("\"{}\" has no file {path}.", offered.name)))
    }

    /// What the library calls the playbook that a client knows as `name`, or `name` itself.
    pub fn library_name(&self, name: &str) -> Result<String> {
        let (all, wanted) = (self.offered()?, Name::slug(name));
        let found = all.iter().find(|each| Some(&each.name) == wanted.as_ref());
        Ok(found.map_or(name, |each| &each.playbook.call_name).to_owned())
    }

    pub fn changes(self: Arc<Self>) -> Result<OfferChanges> {
        Ok(OfferChanges { changes: self.serving.home.changes()?, seen: self.offered()?, session: self })
    }

    fn reaches(&self, reader: Reader, Offered { playbook, .. }: &Offered) -> bool {
        match reader {
            Reader::Person => playbook.invocation.by_user(),
            Reader::Model => playbook.invocation.by_model(),
            Reader::ModelFollowing => {
                playbook.invocation.by_model() || lock(&self.run_by_person).contains(&playbook.id)
            }
        }
    }

    fn offered(&self) -> Result<Arc<[Offered]>> {
        self.serving.library.take_up_config()?;
        let mut cached = lock(&self.offered);
        self.serving.home.read(|db| {
            let counter = db.changes()?.get(&Topic::Library).copied();
            let all = match cached.as_ref().filter(|(seen, _)| *seen == counter) {
                Some((_, all)) => Arc::clone(all),
                None => offered(db)?.into(),
            };
            *cached = Some((counter, Arc::clone(&all)));
            Ok(all)
        })
    }
}

impl OfferChanges {
    /// Waits until a playbook has come, gone or changed. A tag or a draft is no such change. False after `stop`.
    pub async fn next(&mut self, stop: &CancellationToken) -> Result<bool> {
        while stop.run_until_cancelled(self.changes.next()).await.is_some() {
            let session = Arc::clone(&self.session);
            let now = tokio::task::spawn_blocking(move || session.offered()).await??;
            if std::mem::replace(&mut self.seen, now) != self.seen {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// What is locked here is whole between any two statements.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
