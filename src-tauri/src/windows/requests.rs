//! Requests for a page, held until it takes them. An event alone is lost on a page that is still loading.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use playbook_app::{ConversationId, PlaybookId, RunId};
use serde::{Deserialize, Serialize};

/// Somewhere in the main window.
#[derive(Clone, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Place {
    /// Without a conversation, a new chat.
    Chat {
        conversation: Option<ConversationId>,
    },
    Playbook {
        id: PlaybookId,
    },
    Run {
        id: RunId,
    },
    /// The form that starts a run, with what followed `/name`.
    Start {
        name: String,
        arguments: String,
    },
    Inbox,
    Settings,
    /// The part of Settings where the user signs in to a server.
    Sharing,
    /// The preview of the shared playbook that a link names.
    Link {
        link: String,
    },
    Import {
        paths: Vec<PathBuf>,
    },
}

#[derive(Default)]
pub struct Requests(Mutex<Waiting>);

#[derive(Default)]
struct Waiting {
    places: Vec<Place>,
    /// The quick window was opened, perhaps on a named playbook.
    quick: Option<Option<String>>,
}

impl Requests {
    pub fn add_place(&self, place: Place) {
        self.lock().places.push(place);
    }

    pub fn take_places(&self) -> Vec<Place> {
        std::mem::take(&mut self.lock().places)
    }

    pub fn open_quick(&self, name: Option<String>) {
        self.lock().quick = Some(name);
    }

    pub fn take_quick(&self) -> Option<Option<String>> {
        self.lock().quick.take()
    }

    fn lock(&self) -> MutexGuard<'_, Waiting> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
