//! Playbooks and their revisions: finding one by name, writing one, and its overrides.

mod appearance;
mod arguments;
pub(crate) mod declared;
pub(crate) mod editor;
mod history;
pub(crate) mod invoke;
pub(crate) mod linked;
pub(crate) mod offered;
pub(crate) mod overrides;
mod pack_folder;
mod playbooks;
mod selection;
mod shortcut;
pub(crate) mod stale_steps;
pub(crate) mod starters;

use std::sync::Arc;

pub use self::appearance::{Appearance, Theme};
pub use self::editor::{Content, Draft, DraftFile, LeftOutFile, Opened, Saved};
pub use self::history::RevisionView;
pub use self::offered::{Offered, OfferedPack};
pub use self::overrides::{ConfigFile, ConfigProblem, IgnoredValue, InForce, InputInForce, Overrides};
pub(crate) use self::playbooks::clean_tag;
pub use self::selection::Mark;
use crate::base::Home;

/// Playbooks, their revisions and drafts, and what the user says about them.
#[derive(Clone)]
pub struct Library {
    pub(crate) home: Arc<Home>,
}
