//! Syncs while the app runs: soon after a change here, and twice a minute for changes elsewhere.

use std::time::Duration;

use playbook_store::Topic;
use playbook_sync::Effort;
use tokio::time::{Instant, sleep_until};

use super::Devices;
use crate::base::Result;
use crate::base::changes::Duty;

const POLL: Duration = Duration::from_secs(30);
/// Lets a burst of changes become one record. Sharing waits less, so the team's server has a change first.
const SETTLE: Duration = Duration::from_secs(2);

impl Devices {
    /// While the library does not sync, it only waits. What goes wrong shows in [`Self::status`].
    pub(crate) async fn keep_in_sync(&self, duty: &Duty<'_>) -> Result<()> {
        duty.stop.run_until_cancelled(self.sync_forever(duty)).await.unwrap_or(Ok(()))
    }

    async fn sync_forever(&self, duty: &Duty<'_>) -> Result<()> {
        let mut changes = self.home.changes()?;
        let (mut due, mut effort, mut has_failed) = (Instant::now(), Effort::Thorough, false);
        loop {
            let (is_on, has_news) = self.home.read(|db| Ok((db.syncs_devices()?, db.has_news_for_devices()?)))?;
            if has_news && !has_failed {
                due = due.min(Instant::now() + SETTLE);
            }
            let matters = |topic: &Topic| matches!(topic, Topic::Library | Topic::Search | Topic::Sharing);
            tokio::select! {
                () = async { while !changes.next().await.iter().any(matters) {} } => {}
                () = sleep_until(due), if is_on => {
                    has_failed = self.blocking(move |devices| devices.sync_with(effort)).await.is_err();
                    (duty.went_well)();
                    (due, effort) = (Instant::now() + POLL, Effort::Routine);
                }
            }
        }
    }
}
