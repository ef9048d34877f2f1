//! What concerns the library as a whole, and so reaches into every layer below.

pub(crate) mod backup;
mod deletions;

use std::sync::Arc;

use crate::base::Home;
use crate::folders::Folders;
use crate::library::Library;
use crate::runs::Runs;

/// Backups, and erasing.
#[derive(Clone)]
pub struct Upkeep {
    pub(crate) home: Arc<Home>,
    pub(crate) library: Library,
    pub(crate) folders: Folders,
    pub(crate) runs: Runs,
}
