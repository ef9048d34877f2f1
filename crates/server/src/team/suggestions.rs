//! Changes to a playbook's SKILL.md that someone offers to those who may publish it.

use playbook_pack::Pack;
use playbook_protocol::{
    Credit, Invalid, NOTE_CHARS, NewSuggestion, PublicId, SUGGESTION_BYTES, Suggestion, SuggestionId, SuggestionState,
    SuggestionText, Verdict,
};

use crate::{
    Error, Result, Server,
    accounts::Caller,
    audit::{Action, Event},
    db::{Conn, now, params, words},
};

/// For one author at a time.
const MOST_OPEN: u32 = 100;

macro_rules! suggestions_where {
    ($rest:literal) => {
        concat!(
            "SELECT s.id, p.id, r.name, o.handle, a.handle, s.note, s.state, s.reply, s.created_at
             FROM suggestions s JOIN playbooks p ON p.key = s.playbook
             JOIN releases r ON r.playbook = p.key AND r.position = s.base
             JOIN users o ON o.key = p.owner JOIN users a ON a.key = s.author WHERE ",
            $rest
        )
    };
}

impl Server {
    pub(crate) async fn suggest(
        &self,
        caller: &Caller,
        id: &PublicId,
        which: &SuggestionId,
        new: NewSuggestion,
    ) -> Result<()> {
        let NewSuggestion { base, text, note } = new;
        check_note(&note)?;
        if text.len() > SUGGESTION_BYTES {
            return Err(Error::TooLarge { what: "The suggestion", limit: SUGGESTION_BYTES as u64 });
        }
        Pack::from_skill(&text).map_err(Invalid::from)?;
        let mut tx = self.db().write().await?;
        let (playbook,): (i64,) =
            tx.optional("SELECT key FROM catalog WHERE id = $1", params![id]).await?.ok_or(Error::NoPlaybook)?;
        if tx.exists("SELECT 1 FROM suggestions WHERE playbook = $1 AND id = $2", params![playbook, which]).await? {
            return Ok(());
        }
        let sql = "SELECT position FROM releases WHERE playbook = $1 AND id = $2 AND name IS NOT NULL";
        let (base,): (i64,) = tx.optional(sql, params![playbook, &base]).await?.ok_or(Error::HeadMoved)?;
        let sql = "SELECT count(*) FROM suggestions WHERE author = $1 AND state = 'open'";
        if tx.one::<(u32,)>(sql, params![caller.key]).await?.0 >= MOST_OPEN {
            let message = format!("{MOST_OPEN} of your suggestions are still open. Wait until some are decided.");
            return Err(Error::invalid("too-many-suggestions", message));
        }
        let sql = "INSERT INTO suggestions (id, playbook, author, base, state, created_at, note, text)
             VALUES ($1, $2, $3, $4, 'open', $5, $6, $7)";
        tx.execute(sql, params![which, playbook, caller.key, base, now(), note, text]).await?;
        tx.audit(Event::new(Some(caller.key), Action::Suggest).playbook(id)).await?;
        tx.restamp_team(playbook, Some(caller.key)).await?;
        tx.commit().await
    }

    pub(crate) async fn suggestion_text(
        &self,
        caller: &Caller,
        id: &PublicId,
        which: &SuggestionId,
    ) -> Result<SuggestionText> {
        let sql = "SELECT s.state, c.bytes, s.text FROM suggestions s JOIN playbooks p ON p.key = s.playbook
             JOIN files f ON f.playbook = p.key AND f.position = s.base AND f.path = 'SKILL.md'
             JOIN contents c ON c.playbook = p.key AND c.hash = f.hash
             WHERE p.id = $1 AND s.id = $2 AND EXISTS (SELECT 1 FROM writers WHERE playbook = p.key AND member = $3)";
        match self.db().read().await?.optional(sql, params![id, which, caller.key]).await? {
            Some((SuggestionState::Open, before, after)) => {
                Ok(SuggestionText { before: String::from_utf8(before).map_err(Error::internal)?, after })
            }
            Some(_) => Err(Error::Decided),
            None => Err(Error::NoSuggestion),
        }
    }

    /// Saying the same again changes nothing.
    pub(crate) async fn decide(
        &self,
        caller: &Caller,
        id: &PublicId,
        which: &SuggestionId,
        verdict: Verdict,
    ) -> Result<()> {
        let Verdict { state, reply, released } = verdict;
        check_note(&reply)?;
        let mut tx = self.db().write().await?;
        let sql = "SELECT s.key, p.key, s.author, s.state, p.head_position FROM suggestions s JOIN playbooks p ON p.key = s.playbook
             WHERE p.id = $1 AND s.id = $2 AND EXISTS (SELECT 1 FROM writers WHERE playbook = p.key AND member = $3)";
        let found = tx.optional(sql, params![id, which, caller.key]).await?;
        let (key, playbook, author, before, head): (i64, i64, i64, SuggestionState, i64) =
            found.ok_or(Error::NoSuggestion)?;
        if before == state {
            return Ok(());
        } else if before != SuggestionState::Open {
            return Err(Error::Decided);
        }
        let credit = (state != SuggestionState::Declined).then_some(head + i64::from(!released));
        let sql = "UPDATE suggestions SET state = $2, reply = $3, credit = $4, text = '' WHERE key = $1";
        tx.execute(sql, params![key, state, reply, credit]).await?;
        let action = if credit.is_some() { Action::AcceptSuggestion } else { Action::DeclineSuggestion };
        tx.audit(Event::new(Some(caller.key), action).account(author).playbook(id)).await?;
        tx.restamp_team(playbook, Some(author)).await?;
        tx.commit().await
    }
}

fn check_note(note: &str) -> Result<()> {
    let long =
        || Error::invalid("invalid-note", format!("A note may have {NOTE_CHARS} characters at most. Shorten it."));
    if note.chars().count() > NOTE_CHARS { Err(long()) } else { Ok(()) }
}

impl Conn {
    pub(super) async fn incoming_suggestions(&mut self, caller: &Caller) -> Result<Vec<Suggestion>> {
        let sql = suggestions_where!(
            "s.state = 'open' AND p.key IN (SELECT playbook FROM writers WHERE member = $1) ORDER BY s.key LIMIT 500"
        );
        self.suggestions(sql, caller).await
    }

    pub(super) async fn sent_suggestions(&mut self, caller: &Caller) -> Result<Vec<Suggestion>> {
        self.suggestions(suggestions_where!("s.author = $1 ORDER BY s.key DESC LIMIT 200"), caller).await
    }

    async fn suggestions(&mut self, sql: &'static str, caller: &Caller) -> Result<Vec<Suggestion>> {
        let suggestion = |(id, playbook, name, owner, author, note, state, reply, created_at)| Suggestion {
            id,
            playbook,
            name,
            owner,
            author,
            note,
            state,
            reply,
            created_at,
        };
        Ok(self.all(sql, params![caller.key]).await?.into_iter().map(suggestion).collect())
    }

    pub async fn credits(&mut self, playbook: i64) -> Result<Vec<Credit>> {
        let sql = "SELECT r.id, u.handle FROM suggestions s JOIN users u ON u.key = s.author
             JOIN releases r ON r.playbook = s.playbook AND r.position = (
                 SELECT min(position) FROM releases WHERE playbook = s.playbook AND position >= s.credit AND kind = 'published')
             WHERE s.playbook = $1 ORDER BY r.position, s.key";
        Ok(self
            .all(sql, params![playbook])
            .await?
            .into_iter()
            .map(|(release, author)| Credit { release, author })
            .collect())
    }

    /// They quote what a purge erases.
    pub async fn erase_suggestions(&mut self, playbook: i64) -> Result<()> {
        let authors =
            self.all("DELETE FROM suggestions WHERE playbook = $1 RETURNING author", params![playbook]).await?;
        for (author,) in authors.into_iter().collect::<std::collections::BTreeSet<(i64,)>>() {
            self.restamp_team(playbook, Some(author)).await?;
        }
        Ok(())
    }
}

words!(SuggestionState: Open "open", Accepted "accepted", Edited "edited", Declined "declined");
