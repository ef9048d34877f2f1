//! Importing, in two steps: a preview reads the sources once into a spool file and plans each item
//! against the library, and a commit writes exactly those bytes.

mod commit;
mod plan;
mod spool;
mod stage;
mod types;
mod undo;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use playbook_pack::{Risks, diff, risks};
use playbook_store::{PreviewId, SourceAddress};

use self::plan::Fate;
use self::stage::{Input, Staged};
pub use self::types::*;
use crate::base::progress::{Meter, cancelled};
use crate::base::{Caller, CancellationToken, Code, Error, Progress, Result};
use crate::folders::sources::{Checkout, is_repository_page};
use crate::folders::{Folders, download};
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
            let input = self.fetch(source, &mut meter);
            inputs.push(cancel.run_until_cancelled(input).await.ok_or_else(cancelled)??);
        }
        let folders = self.clone();
        let staged = tokio::task::spawn_blocking(move || Staged::new(&folders, inputs, &mut meter, &cancel)).await??;
        let preview = staged.preview();
        self.previews.insert(staged);
        Ok(preview)
    }

    /// A download that fails is an input too, so that it fails as one item and the other sources go on.
    async fn fetch(&self, source: ImportSource, meter: &mut Meter<impl Fn(Progress)>) -> Result<Input> {
        let home = self.home.path();
        Ok(match source {
            ImportSource::Path { path } => Input::Path(path),
            ImportSource::Text { text } => Input::Text(text),
            ImportSource::Repository { address } => Input::Repository(Checkout::fetch(&address, home, meter).await?),
            ImportSource::Url { url } if is_repository_page(url.trim()) => Input::Repository(
                Checkout::fetch(&SourceAddress { url, ..SourceAddress::default() }, home, meter).await?,
            ),
            ImportSource::Url { url } => match download::fetch(url.trim(), home, meter).await {
                (source, Ok(download)) => Input::Download { source, download },
                (source, Err(error)) => Input::Failed { source, error },
            },
        })
    }

    pub fn review_item(&self, caller: Caller, preview: &PreviewId, index: u32) -> Result<ItemReview> {
        caller.require_user("import playbooks")?;
        let staged = self.previews.get(preview)?;
        let item = usize::try_from(index).ok().and_then(|index| staged.items.get(index));
        let planned = item.and_then(|item| item.planned.as_ref().ok());
        let planned = planned.ok_or_else(|| Error::new(Code::NotFound, "That item has no files to show."))?;
        let new = || staged.spool.load(&planned.slot);
        let (old, new) = match &planned.fate {
            Fate::New => (None, new()?),
            Fate::Conflict { head, .. } => self.home.read(|db| {
                let new = keeping_linked_files(db, &db.playbook(&head.playbook)?, new()?)?;
                Ok((Some(db.pack(&head.revision)?), new))
            })?,
            Fate::Unchanged(_) | Fate::Repeat(_) => {
                return Ok(ItemReview { diff: Vec::new(), risks: Risks::default() });
            }
        };
        Ok(ItemReview { diff: diff(old.as_ref(), &new), risks: risks(old.as_ref(), &new) })
    }

    pub fn discard_preview(&self, caller: Caller, preview: &PreviewId) -> Result<()> {
        caller.require_user("import playbooks")?;
        self.previews.take(preview);
        Ok(())
    }
}
