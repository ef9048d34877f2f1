//! Answers a sync. Nearly all find nothing new, and those cost no query beyond the token's.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use playbook_pack::Override;
use playbook_protocol::{Added, Count, Handle, Head, Own, PublicId, ReleaseId, State, SyncReply, SyncRequest};

use crate::{
    Result, Server,
    accounts::Caller,
    db::{Conn, params},
    random,
};

/// About 15 MB.
const MAX_DIGESTS: usize = 100_000;

/// For each user who has synced here, with or without what they co-own: the digest of their state, and the stamp at which it held.
#[derive(Default)]
pub(crate) struct Digests(Mutex<HashMap<(i64, bool), (i64, String)>>);

impl Digests {
    fn is_current(&self, caller: &Caller, co_owned: bool, digest: &str) -> bool {
        self.lock()
            .get(&(caller.key, co_owned))
            .is_some_and(|(stamp, known)| *stamp == caller.state_stamp && known == digest)
    }

    fn keep(&self, user: (i64, bool), stamp: i64, digest: String) {
        let mut digests = self.lock();
        if digests.len() >= MAX_DIGESTS {
            digests.clear();
        }
        digests.insert(user, (stamp, digest));
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<(i64, bool), (i64, String)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Server {
    pub(crate) async fn sync(&self, caller: Caller, request: SyncRequest) -> Result<SyncReply> {
        let state = match request.digest {
            Some(held) if self.parts.digests.is_current(&caller, request.co_owned, &held) => None,
            held => {
                let (stamp, state) = self.db().snapshot().await?.state(&caller, request.co_owned).await?;
                let digest = state.digest();
                let differs = held.as_ref() != Some(&digest);
                self.parts.digests.keep((caller.key, request.co_owned), stamp, digest);
                differs.then_some(state)
            }
        };
        Ok(SyncReply {
            account: self.account(caller.handle),
            max_pack_bytes: self.settings().max_pack_bytes,
            state,
            team_stamp: Some(caller.team_stamp),
        })
    }
}

impl Conn {
    async fn state(&mut self, caller: &Caller, co_owned: bool) -> Result<(i64, State)> {
        let (stamp,) = self.one("SELECT state_stamp FROM users WHERE key = $1", params![caller.key]).await?;
        let sql = "SELECT p.id, p.head, nullif(u.handle, $2), p.taken_down, p.overridden
             FROM playbooks p JOIN users u ON u.key = p.owner
             WHERE p.key IN (SELECT playbook FROM writers WHERE member = $1) AND (p.owner = $1 OR $3) ORDER BY p.key";
        let own = self.all(sql, params![caller.key, &caller.handle, co_owned]).await?;
        let own = own.into_iter().map(|(playbook, release, owner, taken_down, overridden)| Own {
            playbook,
            release,
            owner,
            taken_down,
            overridden,
        });
        let sql = "SELECT p.id, a.count, p.head, u.handle, p.taken_down IS NOT NULL, p.overridden
             FROM added a JOIN playbooks p ON p.key = a.playbook JOIN users u ON u.key = p.owner
             WHERE a.adder = $1 ORDER BY a.position";
        let rows = self.all(sql, params![caller.key]).await?;
        Ok((stamp, State { own: own.collect(), added: rows.into_iter().map(added).collect() }))
    }

    pub async fn restamp(&mut self, user: i64) -> Result<()> {
        self.execute("UPDATE users SET state_stamp = $2 WHERE key = $1", params![user, random::stamp()?]).await
    }

    /// The playbook's owners, and those who have it added.
    pub async fn restamp_all_who_hold(&mut self, playbook: i64) -> Result<()> {
        let sql = "UPDATE users SET state_stamp = $2 WHERE key IN (
             SELECT member FROM writers WHERE playbook = $1
             UNION ALL SELECT adder FROM added WHERE playbook = $1 AND count % 2 = 1)";
        self.execute(sql, params![playbook, random::stamp()?]).await
    }
}

pub(crate) fn added(row: (PublicId, u32, ReleaseId, Handle, bool, Override)) -> Added {
    let (playbook, count, release, owner, taken_down, overridden) = row;
    let count = Count(count);
    Added { playbook, count, head: count.is_added().then_some(Head { release, owner, taken_down, overridden }) }
}
