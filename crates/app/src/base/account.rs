//! Who the person at this device is, for a run's record.

use playbook_store::{Happening, RunEntry, Timestamp};

pub(crate) fn account() -> Option<String> {
    whoami::username().inspect_err(|error| tracing::debug!(%error, "this account has no name")).ok()
}

/// What they have done just now.
pub(crate) fn entry(what: Happening) -> RunEntry {
    RunEntry { at: Timestamp::now(), who: account(), what }
}
