//! Working on a playbook together.

mod owners;
mod suggestions;

use playbook_protocol::Team;

use crate::{
    Result, Server,
    accounts::Caller,
    db::{Conn, params},
    random,
};

impl Server {
    pub(crate) async fn team(&self, caller: &Caller) -> Result<Team> {
        let mut db = self.db().snapshot().await?;
        let (stamp,) = db.one("SELECT team_stamp FROM users WHERE key = $1", params![caller.key]).await?;
        let (incoming, sent) = (db.incoming_suggestions(caller).await?, db.sent_suggestions(caller).await?);
        Ok(Team { stamp, incoming, sent, co_owned: db.co_owned(caller).await?, former: db.former(caller).await? })
    }
}

impl Conn {
    /// Everyone who has or had a part in the playbook, and `author`.
    pub async fn restamp_team(&mut self, playbook: i64, author: Option<i64>) -> Result<()> {
        let sql = "UPDATE users SET team_stamp = $3 WHERE key = $2 OR key IN (
             SELECT owner FROM playbooks WHERE key = $1 UNION ALL SELECT member FROM co_owners WHERE playbook = $1)";
        self.execute(sql, params![playbook, author, random::stamp()?]).await
    }
}
