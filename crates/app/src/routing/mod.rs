//! Which playbooks a request is about, judged on this device. `docs/contributing/ranking.md` has the method.

mod embedder;
mod examples;
mod finder;
mod index;
mod indexing;
mod learnt;
mod passages;
mod pick;
mod places;
mod rank;
mod settings;
mod twins;
mod unsaved;
mod vector;
mod words;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use playbook_agent::Entry;
use playbook_pack::Invocation;
use playbook_store::{ExampleId, PlaybookId, Usable};
use serde::{Deserialize, Serialize};

use self::embedder::{Embedder, Wait};
pub(crate) use self::examples::{learn_from_turn, opening};
use self::finder::Finder;
pub use self::finder::Hit;
use self::index::Index;
pub use self::pick::Certainty;
use self::rank::Field;
pub use self::settings::{SearchModel, SearchOffer, SearchStatus};
pub(crate) use self::twins::{Wording, twins};
pub use self::unsaved::{Similar, Unsaved};
use crate::base::{Caller, Home, Result};
use crate::library::Library;
use crate::models::Models;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Ranking {
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// What search alone would pick. `None` if it takes the request to be about no playbook.
    pub picked: Option<PlaybookId>,
    pub certainty: Option<Certainty>,
    /// False if words alone were compared.
    pub by_meaning: bool,
    /// How many playbooks were ranked.
    pub total: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Candidate {
    pub playbook: PlaybookId,
    /// Its call name.
    pub name: String,
    /// The similarity, plus what words and examples add. Comparable within one ranking.
    pub score: f32,
    /// The request's words that it holds, the weightiest first.
    pub words: Vec<String>,
    /// In meaning, up to 1. `None` until the model has embedded the playbook.
    pub similarity: Option<f32>,
    /// The example that raised it.
    pub example: Option<ExampleId>,
}

/// What the app remembers for ranking while it runs.
#[derive(Default)]
pub(crate) struct Router {
    index: Mutex<Option<Arc<Index>>>,
    embedder: Embedder,
}

/// The playbooks that a turn may use, as they were when it began. Revisions never change, so
/// whatever is loaded through a snapshot belongs to that moment. Taking one copies nothing.
#[derive(Clone)]
pub(crate) struct Snapshot {
    routing: Routing,
    index: Arc<Index>,
}

/// Ranking playbooks for a request, and finding them as the user types.
#[derive(Clone)]
pub struct Routing {
    pub(crate) home: Arc<Home>,
    pub(crate) library: Library,
    pub(crate) models: Models,
    pub(crate) router: Arc<Router>,
    pub(crate) finder: Arc<Finder>,
}

impl Routing {
    /// The playbooks that a model may use for `request`, as the first turn of a conversation would rank them.
    pub fn route(&self, caller: Caller, request: &str, limit: usize) -> Result<Ranking> {
        caller.require_user("rank the library")?;
        self.snapshot()?.rank(request, &[], limit)
    }

    /// The playbooks that the user can run and that `request` is about. It never waits for the model to load.
    pub fn route_for_user(&self, caller: Caller, request: &str, limit: usize) -> Result<Vec<PlaybookId>> {
        caller.require_user("rank the library")?;
        let index = self.index()?;
        let field = Field::new(self, &index, None, Invocation::by_user);
        let ranking = field.ranking(&field.score(request, Wait::No)?, limit);
        Ok(ranking.candidates.into_iter().filter(pick::is_related).map(|found| found.playbook).collect())
    }

    /// Loads the model, and ranks what has been `typed` so far. The request's vector and the places of its words
    /// are then in memory, so that Enter waits for neither.
    pub fn prepare_routing(&self, caller: Caller, typed: &str) -> Result<()> {
        caller.require_user("rank the library")?;
        let snapshot = self.snapshot()?;
        snapshot.rank(typed, &[], 0)?;
        snapshot.index.model.map_or(Ok(()), |model| self.encoder(model).map(drop))
    }

    pub(crate) fn snapshot(&self) -> Result<Snapshot> {
        self.library.take_up_config()?;
        Ok(Snapshot { routing: self.clone(), index: self.index()? })
    }
}

impl Snapshot {
    /// What the model may see and load, by name.
    pub(crate) fn playbooks(&self) -> impl Iterator<Item = &Usable> {
        self.index.texts.playbooks.iter().filter(|playbook| playbook.invocation.by_model())
    }

    /// The lines of the listing, by name.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.playbooks().map(entry)
    }

    /// The lines for a ranking's candidates.
    pub(crate) fn entries_of(&self, ranking: &Ranking) -> Vec<Entry> {
        ranking.candidates.iter().filter_map(|found| self.playbook(&found.playbook)).map(entry).collect()
    }

    pub(crate) fn named(&self, call_name: &str) -> Option<&Usable> {
        self.playbooks().find(|playbook| playbook.call_name == call_name)
    }

    pub(crate) fn playbook(&self, id: &PlaybookId) -> Option<&Usable> {
        self.index.texts.row_of(id).map(|row| &self.index.texts.playbooks[row])
    }

    /// Whether the user has said of any request that it belongs to a playbook.
    pub(crate) fn is_taught(&self) -> bool {
        self.index.examples.iter().any(|example| example.is_taught)
    }

    /// The text of the example that raised a candidate, if the user gave it on purpose.
    pub(crate) fn taught(&self, candidate: &Candidate) -> Option<&str> {
        let example = self.index.examples.iter().find(|example| Some(&example.id) == candidate.example.as_ref())?;
        example.is_taught.then_some(example.text.as_str())
    }

    /// `earlier` are the conversation's requests before this one, oldest first.
    pub(crate) fn rank(&self, request: &str, earlier: &[String], limit: usize) -> Result<Ranking> {
        let field = Field::new(&self.routing, &self.index, None, Invocation::by_model);
        let mut scores = field.score(request, Wait::Yes)?;
        if let Some(subject) = rank::subject(request, earlier) {
            scores.follow(&field.score(&subject, Wait::Yes)?);
        }
        Ok(field.ranking(&scores, limit))
    }
}

fn entry(playbook: &Usable) -> Entry {
    Entry { name: playbook.call_name.clone(), description: playbook.summary.clone() }
}

/// Everything locked here is a cache, which is whole between any two statements.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
