//! What the main window does not need waits until it is on the screen.

use std::time::Duration;

use tokio::sync::Notify;

/// A page that is minimised, covered or broken never paints.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct FirstPaint(Notify);

impl FirstPaint {
    pub fn announce(&self) {
        self.0.notify_one();
    }

    /// For one waiter.
    pub async fn wait(&self) {
        if tokio::time::timeout(LONGEST_WAIT, self.0.notified()).await.is_err() {
            tracing::debug!("the main window has not painted");
        }
    }
}
