//! Importing, in two steps: a preview reads the sources once into a spool file and plans each item
//! against the library, and a commit writes exactly those bytes.

mod commit;
mod download;
mod plan;
mod spool;
mod stage;
mod types;
mod undo;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use playbook_pack::FileDiff;
use playbook_store::PreviewId;

use self::plan::Fate;
use self::stage::{Input, Staged};
pub use self::types::*;
use crate::base::progress::Meter;
use crate::base::{Caller, CancellationToken, Code, Error, Progress, Result};
use crate::folders::Folders;
use crate::library::linked::keeping_linked_files;

/// A window that reloads never discards its preview, so the oldest make way.
const OPEN_PREVIEWS: usize = 4;

/// The previews that wait for a decision.
#[derive(Clone, Default)]
pub(crate) struct Previews(Arc<Mutex<VecDeque<Arc<Staged>>>>);

impl Previews {
    fn lock(&self) -> MutexGuard<'_, VecDeque<Arc<Staged>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn insert(&self, staged: Staged) {
        let mut open = self.lock();
        open.push_front(Arc::new(staged));
        open.truncate(OPEN_PREVIEWS);
    }

    fn get(&self, id: &PreviewId) -> Result<Arc<Staged>> {
        self.lock().iter().find(|staged| staged.id == *id).cloned().ok_or_else(closed)
    }

    fn take(&self, id: &PreviewId) -> Option<Arc<Staged>> {
        let mut open = self.lock();
        let position = open.iter().position(|staged| staged.id == *id)?;
        open.remove(position)
    }
}

fn closed() -> Error {
    Error::new(Code::NotFound, "That preview is closed. Start the import again.")
}

impl Folders {
    /// Reads the sources and says what importing them would do. The library does not change.
    pub async fn preview_import(
        &self,
        caller: Caller,
        sources: Vec<ImportSource>,
        on_progress: impl Fn(Progress) + Send + Sync + 'static,
        cancel: CancellationToken,
    ) -> Result<Preview> {
        caller.require_user("import playbooks")?;
        let mut meter = Meter::new(on_progress);
        let mut inputs = Vec::new();
        for source in sources {
            inputs.push(match source {
                ImportSource::Path { path } => Input::Path(path),
                ImportSource::Text { text } => Input::Text(text),
                ImportSource::Url { url } => {
                    let fetch = download::fetch(url.trim(), self.home.path(), &mut meter);
                    cancel.run_until_cancelled(fetch).await.ok_or_else(crate::base::progress::cancelled)?
                }
            });
        }
        let folders = self.clone();
        let staged = tokio::task::spawn_blocking(move || Staged::new(&folders, inputs, &mut meter, &cancel)).await??;
        let preview = staged.preview();
        self.previews.insert(staged);
        Ok(preview)
    }

    /// From the playbook that an item conflicts with to the item; for a new one, all of its files.
    pub fn preview_diff(&self, caller: Caller, preview: &PreviewId, index: u32) -> Result<Vec<FileDiff>> {
        caller.require_user("import playbooks")?;
        let staged = self.previews.get(preview)?;
        let item = usize::try_from(index).ok().and_then(|index| staged.items.get(index));
        let planned = item.and_then(|item| item.planned.as_ref().ok());
        let planned = planned.ok_or_else(|| Error::new(Code::NotFound, "That item has no files to show."))?;
        let new = || staged.spool.load(&planned.slot);
        match &planned.fate {
            Fate::New => Ok(playbook_pack::diff(None, &new()?)),
            Fate::Conflict { head, .. } => self.home.read(|db| {
                let new = keeping_linked_files(db, &db.playbook(&head.playbook)?, new()?)?;
                Ok(playbook_pack::diff(Some(&db.pack(&head.revision)?), &new))
            }),
            Fate::Unchanged(_) | Fate::Repeat(_) => Ok(Vec::new()),
        }
    }

    pub fn discard_preview(&self, caller: Caller, preview: &PreviewId) -> Result<()> {
        caller.require_user("import playbooks")?;
        self.previews.take(preview);
        Ok(())
    }
}
