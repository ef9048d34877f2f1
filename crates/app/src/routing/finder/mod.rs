//! Finding a playbook as the user types. It never calls a chat model, and reads no pack.

mod index;
mod vocabulary;

use std::sync::{Arc, Mutex, PoisonError};

use playbook_pack::Surface;
use playbook_store::{Conversation, Db, Playbook, Topic};
use serde::Serialize;

use self::index::Index;
use crate::base::{Caller, Result};
use crate::library::invoke::require_usable;
use crate::routing::Routing;

const MOST_PLAYBOOKS: usize = 30;
const MOST_RANKED: usize = 8;
const MOST_CONVERSATIONS: u32 = 5;
const MOST_RECENT: usize = 5;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[expect(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub enum Hit {
    Playbook {
        playbook: Playbook,
        /// The positions, in characters, where the name matched.
        marks: Vec<u32>,
        recent: bool,
    },
    Conversation {
        conversation: Conversation,
    },
}

/// The index, and the library's counter when it was built.
#[derive(Default)]
pub(crate) struct Finder(Mutex<Option<(Option<i64>, Arc<Index>)>>);

impl Routing {
    /// The playbooks that the user can run, best first, and then conversations if asked for.
    /// With no text: the pinned, the recently used, and the rest by name.
    pub fn find(&self, caller: Caller, text: &str, conversations: bool) -> Result<Vec<Hit>> {
        caller.require_user("search the whole library")?;
        self.home.read(|db| {
            let recent = db.recently_used(MOST_RECENT)?;
            let mut hits = Vec::new();
            for (id, marks) in self.finder.index(db, self.home.surface)?.find(text.trim(), &recent, MOST_PLAYBOOKS) {
                hits.push(Hit::Playbook { playbook: db.playbook(&id)?, marks, recent: recent.contains(&id) });
            }
            if conversations {
                let found = db.conversations(text, Some(MOST_CONVERSATIONS))?.into_iter();
                hits.extend(found.map(|conversation| Hit::Conversation { conversation }));
            }
            Ok(hits)
        })
    }

    /// The playbooks that a whole request is about, as a turn would rank them. Too slow for every keystroke.
    pub fn find_for_request(&self, caller: Caller, request: &str) -> Result<Vec<Playbook>> {
        let ids = self.route_for_user(caller, request, MOST_RANKED)?;
        self.home
            .read(|db| Ok(ids.iter().filter_map(|id| db.find_playbook(id).transpose()).collect::<Result<_, _>>()?))
    }

    /// The pinned playbooks and then the recently used ones, for a menu. Builds no index.
    pub fn favourites(&self, caller: Caller) -> Result<Vec<Playbook>> {
        caller.require_user("search the whole library")?;
        self.home.read(|db| {
            let mut playbooks = db.pinned()?;
            for id in db.recently_used(MOST_RECENT)? {
                playbooks.extend(Some(db.playbook(&id)?).filter(|playbook| !playbook.pinned));
            }
            playbooks.retain(|playbook| {
                require_usable(caller, playbook).is_ok() && self.library.is_for_this_surface(playbook)
            });
            Ok(playbooks)
        })
    }
}

impl Finder {
    fn index(&self, db: &Db, surface: Option<Surface>) -> Result<Arc<Index>> {
        let counter = db.changes()?.get(&Topic::Library).copied();
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, index)) = cached.as_ref().filter(|(built_at, _)| *built_at == counter) {
            return Ok(index.clone());
        }
        let pinned = db.pinned()?.into_iter().map(|playbook| playbook.id).collect();
        let index = Arc::new(Index::new(db.usable(surface)?, &pinned));
        *cached = Some((counter, index.clone()));
        Ok(index)
    }
}
