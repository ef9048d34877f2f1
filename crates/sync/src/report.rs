use serde::Serialize;

/// What a sync did, and what it could not do. Playbooks with nothing to say are left out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, specta::Type)]
pub struct SyncReport {
    pub items: Vec<SyncItem>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct SyncItem {
    /// The playbook's, or its id if this device has no name for it.
    pub name: String,
    pub event: SyncEvent,
    /// May be empty.
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum SyncEvent {
    Published,
    Withdrawn,
    Purged,
    /// From another device of the same user.
    Received,
    Merged,
    Added,
    Removed,
    Updated,
    UpdateWaiting,
    /// A colleague has suggested a change, or has answered one of the user's.
    Suggestion,
    /// The user is asked to own or co-own it, or a colleague has accepted that.
    Invitation,
    /// It has got a number, since another device has a playbook of its name.
    Renamed,
    /// Files of another device are still on their way.
    Late,
    Held,
    Conflict,
    Refused,
    /// For a passing cause. The next sync tries again.
    Failed,
}

impl SyncEvent {
    /// Whether something that the user asked for has not happened.
    pub fn is_problem(self) -> bool {
        matches!(self, Self::Held | Self::Conflict | Self::Refused | Self::Failed)
    }
}

impl SyncItem {
    pub(crate) fn new(name: impl ToString, event: SyncEvent, message: impl Into<String>) -> Self {
        Self { name: name.to_string(), event, message: message.into() }
    }
}
