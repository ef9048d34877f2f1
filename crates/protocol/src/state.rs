//! All that the server knows of one user, which a sync compares with what the device holds.

use playbook_pack::Override;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use crate::{Account, Handle, PublicId, ReleaseId};

/// `POST /sync`. It changes nothing on the server.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SyncRequest {
    /// The digest of the state that the client holds, if it holds one.
    pub digest: Option<String>,
    /// Whether the state is to list what the caller co-owns among their own.
    #[serde(default)]
    pub co_owned: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SyncReply {
    pub account: Account,
    /// The most bytes that the files of one release may have together.
    pub max_pack_bytes: u64,
    /// Null if its digest is the one that was sent.
    pub state: Option<State>,
    /// Changes when `GET /team` has something else to say. 0 while it has never had anything, and missing from a
    /// server that is too old to have that route.
    pub team_stamp: Option<i64>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct State {
    /// Withdrawn ones too.
    pub own: Vec<Own>,
    /// Removed ones too, in the order in which they were last added.
    pub added: Vec<Added>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Own {
    pub playbook: PublicId,
    /// The head of its chain.
    pub release: ReleaseId,
    /// Its owner, if the caller is a co-owner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<Handle>,
    /// The admin's reason.
    pub taken_down: Option<String>,
    /// The admin's override, if any: `off`, `title`, `description`, `surfaces`, `onFailure` and `inputs`.
    #[serde(default, skip_serializing_if = "Override::is_empty")]
    #[schema(value_type = Object)]
    pub overridden: Override,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Added {
    pub playbook: PublicId,
    pub count: Count,
    /// Null while it is removed.
    pub head: Option<Head>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Head {
    pub release: ReleaseId,
    pub owner: Handle,
    pub taken_down: bool,
    /// As in [`Own`].
    #[serde(default, skip_serializing_if = "Override::is_empty")]
    #[schema(value_type = Object)]
    pub overridden: Override,
}

/// How often a user has added or removed one playbook: odd means added. The higher count is the
/// later word, which tells a removal from a server that has forgotten the addition.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct Count(pub u32);

/// `PUT /added/{id}`. The server keeps the higher count, and answers with the [`Added`] that now holds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct SetAdded {
    pub count: Count,
    /// Any release of its chain. It shows that the caller knew the playbook while it was public, so
    /// that a server which forgot the addition can take it back, and then tell of a withdrawal.
    pub seen: Option<ReleaseId>,
}

impl Count {
    pub fn is_added(self) -> bool {
        self.0 % 2 == 1
    }

    /// This count if it says `added`, else the next.
    #[must_use]
    pub fn saying(self, added: bool) -> Self {
        if self.is_added() == added { self } else { Self(self.0.saturating_add(1)) }
    }
}

impl State {
    /// What the admin says, be it nothing, of each playbook that the user owns or has added.
    pub fn overrides(&self) -> impl Iterator<Item = (&PublicId, &Override)> {
        let added = self.added.iter().filter_map(|added| Some((&added.playbook, &added.head.as_ref()?.overridden)));
        self.own.iter().map(|own| (&own.playbook, &own.overridden)).chain(added)
    }

    /// Whatever the order of the two lists.
    pub fn digest(&self) -> String {
        let own = self.own.iter().map(|Own { playbook, release, taken_down, .. }| match taken_down {
            Some(reason) => format!("own {playbook} {release} {}", hex::encode(reason)),
            None => format!("own {playbook} {release}"),
        });
        let added = self.added.iter().map(|Added { playbook, count, head }| match head {
            Some(head) => format!("added {playbook} {} {} {} {}", count.0, head.release, head.owner, head.taken_down),
            None => format!("added {playbook} {}", count.0),
        });
        let overrides = self.overrides().filter(|(_, said)| !said.is_empty());
        let overrides = overrides.map(|(playbook, said)| format!("override {playbook} {}", serde_json::json!(said)));
        let owners = self.own.iter().filter_map(|own| Some(format!("owner {} {}", own.playbook, own.owner.as_ref()?)));
        let mut lines: Vec<_> = own.chain(added).chain(overrides).chain(owners).collect();
        lines.sort_unstable();
        hex::encode(Sha256::digest(lines.join("\n")))
    }
}
