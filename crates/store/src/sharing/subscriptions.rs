//! Other people's playbooks that the user has added.

use playbook_pack::{Name, Pack};
use playbook_protocol::{Count, Handle, Link, PublicId};
use rusqlite::Row;

use super::{Audience, Json, StoredId};
use crate::{Db, NewRevision, Origin, PlaybookId, Result, RevisionId};

const SELECT: &str =
    "SELECT playbook, audience, public_id, count, agreed, follows, taken_down, waiting, problem, chain,
                      credits FROM subscriptions";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Subscription {
    /// Its own id here, since one library may also be signed in as its owner.
    pub playbook: PlaybookId,
    pub audience: Audience,
    pub id: PublicId,
    /// Moves with every removal and restoring of the playbook.
    pub count: Count,
    /// The last count that this device and the server both had.
    pub agreed: Count,
    /// Whether harmless updates apply without review.
    pub follows: bool,
    pub taken_down: bool,
    /// The head of `chain`, while it waits for review.
    pub waiting: Option<RevisionId>,
    pub problem: Option<String>,
    pub chain: Vec<Link>,
    /// Those whose suggestions the waiting update takes in.
    pub credits: Vec<String>,
}

impl Db<'_> {
    pub fn subscription(&self, audience: &Audience, id: &PublicId) -> Result<Option<Subscription>> {
        self.optional(&format!("{SELECT} WHERE audience = ? AND public_id = ?"), (audience, id.as_str()), read)
    }

    pub fn subscription_of(&self, playbook: &PlaybookId) -> Result<Option<Subscription>> {
        self.optional(&format!("{SELECT} WHERE playbook = ?"), [playbook], read)
    }

    /// Of every audience, removed ones too, oldest first.
    pub fn subscriptions(&self) -> Result<Vec<Subscription>> {
        self.all(&format!("{SELECT} ORDER BY rowid"), [], read)
    }

    /// Whether this handle owns an added playbook, or one that the catalog has shown.
    pub fn knows_owner(&self, handle: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM playbooks WHERE owner = ?1 UNION ALL SELECT 1 FROM catalog WHERE owner = ?1";
        Ok(self.optional(sql, [handle], |_| Ok(()))?.is_some())
    }

    /// Writes nothing if it is stored like this already.
    pub fn put_subscription(&self, subscription: &Subscription) -> Result<()> {
        let Subscription {
            playbook,
            audience,
            id,
            count,
            agreed,
            follows,
            taken_down,
            waiting,
            problem,
            chain,
            credits,
        } = subscription;
        if self.subscription_of(playbook)?.as_ref() != Some(subscription) {
            self.execute(
                "INSERT INTO subscriptions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
                 ON CONFLICT (playbook) DO UPDATE SET (count, agreed, follows, taken_down, waiting, problem, chain, credits)
                     = (?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)",
                (
                    playbook,
                    audience,
                    id.as_str(),
                    count.0,
                    agreed.0,
                    follows,
                    taken_down,
                    waiting,
                    problem,
                    Json(chain),
                    Json(credits),
                ),
            )?;
        }
        Ok(())
    }

    /// Stores someone else's playbook, behind every other of its name.
    pub fn create_added(&self, owner: &Handle, name: &Name, pack: &Pack) -> Result<PlaybookId> {
        let playbook = PlaybookId::generate();
        self.insert_playbook(NewRevision { playbook: &playbook, name, pack, origin: Origin::Sync }, Some(owner))?;
        self.put_last(&playbook)?;
        Ok(playbook)
    }

    /// The only way in which an added playbook changes. Under a new name it displaces no other.
    pub fn update_added(&self, playbook: &PlaybookId, name: &Name, pack: &Pack) -> Result<()> {
        let old = self.playbook(playbook)?;
        self.advance(NewRevision { playbook, name, pack, origin: Origin::Sync }, &old.revision, None)?;
        if old.name == *name { Ok(()) } else { self.put_last(playbook) }
    }

    pub fn set_owner(&self, playbook: &PlaybookId, owner: &Handle) -> Result<()> {
        self.execute("UPDATE playbooks SET owner = ? WHERE id = ?", (owner.as_str(), playbook))?;
        self.resolve_again(playbook)
    }

    pub fn set_withdrawn(&self, playbook: &PlaybookId, withdrawn: bool) -> Result<()> {
        let sql = "UPDATE playbooks SET withdrawn = ?1 WHERE id = ?2 AND withdrawn <> ?1";
        self.execute(sql, (withdrawn, playbook)).map(drop)
    }

    /// Gives an added playbook the last claim to its name.
    pub fn put_last(&self, playbook: &PlaybookId) -> Result<()> {
        let sql = "UPDATE playbooks SET precedence = 1 + (SELECT max(precedence) FROM playbooks) WHERE id = ?";
        self.execute(sql, [playbook]).map(drop)
    }

    /// Does nothing for the user's own playbook.
    pub(crate) fn count_subscription(&self, playbook: &PlaybookId, added: bool) -> Result<()> {
        let Some(subscription) = self.subscription_of(playbook)? else { return Ok(()) };
        self.put_subscription(&Subscription { count: subscription.count.saying(added), ..subscription })
    }
}

fn read(row: &Row) -> rusqlite::Result<Subscription> {
    Ok(Subscription {
        playbook: row.get(0)?,
        audience: row.get(1)?,
        id: row.get::<_, StoredId>(2)?.0,
        count: Count(row.get(3)?),
        agreed: Count(row.get(4)?),
        follows: row.get(5)?,
        taken_down: row.get(6)?,
        waiting: row.get(7)?,
        problem: row.get(8)?,
        chain: row.get::<_, Json<_>>(9)?.0,
        credits: row.get::<_, Json<_>>(10)?.0,
    })
}
