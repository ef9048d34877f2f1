//! Whether a playbook gives good answers: its answer tests, the lessons from using it, and edits that do better.

mod board;
mod cost;
mod editing;
mod examiner;
mod improve;
mod judge;
mod junit;
mod kept;
mod lessons;
mod proposed;
mod standing;
mod suite;
mod test;

use std::sync::Arc;

pub use self::board::{BoardCase, TestBoard, TestReport};
pub use self::improve::{Improved, Improvement, Score, ScoreGroup, ScoreRow, ToImprove};
pub use self::kept::CaseFromChat;
pub use self::standing::{TestStanding, VersionScore};
pub use self::suite::{Against, FolderOfTests, TestOptions, TestSuite};
use crate::base::{Home, Result};
use crate::engine::Engine;
use crate::insight::Insight;
use crate::models::Models;

/// Answer tests, lessons, and Improve.
#[derive(Clone)]
pub struct Quality {
    pub(crate) home: Arc<Home>,
    pub(crate) models: Models,
    pub(crate) engine: Engine,
    pub(crate) insight: Insight,
}

impl Quality {
    async fn blocking<T: Send + 'static>(&self, work: impl FnOnce(&Self) -> Result<T> + Send + 'static) -> Result<T> {
        let quality = self.clone();
        tokio::task::spawn_blocking(move || work(&quality)).await?
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
