//! Syncs while the window is open: soon after a change here, and each minute for changes elsewhere.

use std::time::Duration;

use playbook_store::Topic;
use playbook_sync::{Effort, SyncEvent};
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep_until};

use super::Sharing;
use crate::base::changes::Duty;
use crate::base::{Code, Result};

const POLL: Duration = Duration::from_secs(60);
/// Doubles with each failure, up to [`POLL`].
const FIRST_RETRY: Duration = Duration::from_secs(4);
/// Lets a burst of saves become one release.
const SETTLE: Duration = Duration::from_millis(800);
/// Longer than Undo is offered, so that undoing a deletion withdraws nothing.
const SETTLE_DELETION: Duration = Duration::from_secs(12);
/// A refusal may end with no sign to this device, as when an admin raises a limit.
const POLLS_BETWEEN_RETRIES: u32 = 10;

impl Sharing {
    /// With no server it only waits for one. What goes wrong with the server shows in [`Self::server_status`].
    pub(crate) async fn keep_in_sync(&self, duty: &Duty<'_>) -> Result<()> {
        duty.stop.run_until_cancelled(self.sync_forever(duty)).await.unwrap_or(Ok(()))
    }

    async fn sync_forever(&self, duty: &Duty<'_>) -> Result<()> {
        let mut changes = self.home.changes()?;
        let (mut due, mut retry, mut polls) = (Instant::now(), FIRST_RETRY, 0);
        let mut credential = None;
        loop {
            tokio::select! {
                topics = changes.next() => {
                    if topics.iter().any(|topic| matches!(topic, Topic::Library)) {
                        let (sharing, last) = (self.clone(), credential.clone());
                        match spawn_blocking(move || sharing.sync_due(last.as_deref(), due)).await? {
                            Ok(sooner) => due = sooner,
                            Err(error) => tracing::warn!(%error, "could not tell whether to sync; the next poll will"),
                        }
                    }
                }
                () = sleep_until(due) => {
                    credential = self.credential().unwrap_or_default();
                    let effort = if polls % POLLS_BETWEEN_RETRIES == 0 { Effort::Thorough } else { Effort::Routine };
                    polls += 1;
                    let went_well = match self.sync_with(effort).await {
                        Ok(report) => report.items.iter().all(|item| item.event != SyncEvent::Failed),
                        Err(error) => matches!(error.code, Code::NoServer | Code::SignedOut | Code::Keyring),
                    };
                    (duty.went_well)();
                    due = Instant::now() + if went_well { POLL } else { retry };
                    retry = if went_well { FIRST_RETRY } else { POLL.min(retry * 2) };
                }
            }
        }
    }

    /// When to sync after a change to the library, given the credential of the last sync.
    fn sync_due(&self, last: Option<&str>, planned: Instant) -> Result<Instant> {
        let credential = self.credential()?;
        let now = Instant::now();
        self.home.read(|db| {
            let audience = self.audience(db)?;
            Ok(if credential.as_deref() != last {
                now
            } else if credential.is_none() || !playbook_sync::has_news(db, &audience)? {
                planned
            } else if db.has_trashed_share(&audience)? {
                now + SETTLE_DELETION
            } else {
                planned.min(now + SETTLE)
            })
        })
    }

    fn credential(&self) -> Result<Option<String>> {
        self.home.read(|db| Ok(self.target(db)?.and_then(|target| target.fingerprint)))
    }
}
