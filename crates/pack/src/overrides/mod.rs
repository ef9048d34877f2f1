//! Changing how a playbook presents itself and runs, in layers and without touching its pack.
//! See `docs/reference/overrides.md`.

mod change;
mod config;
mod layer;
mod refusal;
mod resolve;

pub use change::{Change, Setting};
pub use config::{ConfigEntry, read_config};
pub use layer::{Layer, Override};
pub use refusal::Refusal;
pub use resolve::{Ignored, Resolved};
