//! Working on a playbook with colleagues: suggestions, co-owners and links.

use playbook_protocol::{Handle, PublicId, ReleaseId};
use playbook_store::{PlaybookId, Topic};
use playbook_sync::catalog::Listed;
use playbook_sync::team::{
    self, Invitation, OwnerRole, Owners, Suggested, SuggestionAnswer, SuggestionCheck, SuggestionReview,
};
use playbook_sync::{Session, SyncReport};
use serde::Serialize;

use super::{Sharing, connection};
use crate::base::{Caller, Code, Error, Result};

const SCHEME: &str = "playbooks://shared/";

/// As of the last sync.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct TeamNews {
    pub incoming: Vec<Suggested>,
    pub sent: Vec<Suggested>,
    pub invitations: Vec<Invitation>,
}

/// A link as it was given. It is only ever looked up on the server that the user has signed in to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SharedLink(String);

impl SharedLink {
    /// `None` for what does not even look like a link.
    pub fn new(text: &str) -> Option<Self> {
        let (text, start) = (text.trim(), text.trim().to_lowercase());
        (start.starts_with("playbooks:/") || start.starts_with("http") && start.contains("/p/"))
            .then(|| Self(text.to_owned()))
    }

    /// The server's id or address, and the playbook. Mail and chat programs add to a link's end.
    fn parts(&self) -> Option<(&str, PublicId)> {
        let bare = self.0.split(['?', '#']).next()?.trim_end_matches(['/', '.', ',', ')', '>']);
        let (server, id) =
            bare.strip_prefix(SCHEME).map_or_else(|| bare.rsplit_once("/p/"), |rest| rest.split_once('/'))?;
        Some((server, PublicId::parse(id).ok()?))
    }
}

impl Sharing {
    pub fn team_news(&self, caller: Caller) -> Result<TeamNews> {
        caller.require_user("see suggestions")?;
        self.home.read(|db| {
            let audience = &self.audience(db)?;
            let (incoming, sent) = (team::incoming(db, audience)?, team::sent(db, audience)?);
            Ok(TeamNews { incoming, sent, invitations: team::invitations(db, audience)? })
        })
    }

    /// What [`Self::suggest`] would send, given the SKILL.md that `text` is to replace.
    pub fn check_suggestion(&self, caller: Caller, before: &str, text: &str, note: &str) -> Result<SuggestionCheck> {
        caller.require_user("suggest a change")?;
        Ok(team::check(before, text, note)?)
    }

    /// With `base`, only if that is still the playbook's release.
    pub async fn suggest(
        &self,
        caller: Caller,
        id: &str,
        base: Option<&str>,
        (text, note): (String, String),
        allow_secrets: bool,
    ) -> Result<(Suggested, SuggestionCheck)> {
        caller.require_user("suggest a change")?;
        let (id, base) = (PublicId::parse(id)?, base.map(ReleaseId::parse).transpose()?);
        self.with_team(move |session| session.suggest(&id, base.as_ref(), &text, &note, allow_secrets)).await
    }

    pub async fn review_suggestion(&self, caller: Caller, id: String) -> Result<SuggestionReview> {
        caller.require_user("review a suggestion")?;
        self.with_team(move |mut session| session.review_suggestion(&id)).await
    }

    /// Accepting saves the change and shares it.
    pub async fn answer_suggestion(
        &self,
        caller: Caller,
        id: String,
        answer: SuggestionAnswer,
        reply: String,
    ) -> Result<()> {
        caller.require_user("answer a suggestion")?;
        self.with_team(move |session| session.answer_suggestion(&id, answer, &reply)).await
    }

    pub fn mark_answer_seen(&self, caller: Caller, id: &str) -> Result<()> {
        caller.require_user("change the inbox")?;
        self.home.write(Topic::Library, |db| Ok(team::mark_seen(db, &self.audience(db)?, id)?))
    }

    /// Asks the server for suggestions and invitations, and syncs nothing else.
    pub async fn fetch_team_news(&self, caller: Caller) -> Result<TeamNews> {
        caller.require_user("see suggestions")?;
        self.with_team(|mut session| session.sync_team()).await?;
        self.team_news(caller)
    }

    pub fn owners(&self, caller: Caller, id: &PlaybookId) -> Result<Owners> {
        caller.require_user("see a playbook's owners")?;
        self.home.read(|db| Ok(team::owners(db, &self.audience(db)?, id)?))
    }

    /// Invites a colleague, or with no role takes that back or removes them.
    pub async fn set_role(
        &self,
        caller: Caller,
        id: &PlaybookId,
        who: &str,
        role: Option<OwnerRole>,
    ) -> Result<Owners> {
        caller.require_user("change a playbook's owners")?;
        let (public, who) = (id.to_public()?, Handle::parse(&who.trim().trim_start_matches('@').to_lowercase())?);
        let playbook = self.home.read(|db| Ok(db.playbook(id)?))?;
        playbook.require_own()?;
        if playbook.visibility == playbook_store::Visibility::Private {
            return Err(Error::new(
                Code::NotFound,
                format!("\"{}\" is not shared. Share it with your team first.", playbook.name),
            ));
        }
        self.with_team(move |session| session.set_role(&public, &who, role)).await?;
        self.owners(caller, id)
    }

    /// Accepts the invitation to that role, or with none declines it.
    pub async fn answer_invitation(&self, caller: Caller, id: &str, role: Option<OwnerRole>) -> Result<SyncReport> {
        caller.require_user("answer an invitation")?;
        let id = PublicId::parse(id)?;
        self.with_team(move |session| session.answer_invitation(&id, role)).await
    }

    /// To a playbook by its id on the server.
    pub fn link_to(&self, caller: Caller, id: &str) -> Result<String> {
        caller.require_user("get a link")?;
        let target = self.home.read(|db| self.target(db))?.ok_or_else(connection::no_server)?;
        Ok(format!("{}/p/{}", target.url, PublicId::parse(id)?))
    }

    /// The playbook that a link names. It changes nothing.
    pub async fn follow_link(&self, caller: Caller, link: SharedLink) -> Result<Listed> {
        caller.require_user("open a link")?;
        let id = self.linked_id(link).await?;
        let pack = self.preview_public(caller, id.as_str()).await?;
        let named = self.catalog_named(caller, &format!("{}/{}", pack.owner, pack.name)).await?;
        let gone = || Error::new(Code::Withdrawn, "That playbook is no longer shared.");
        named.entries.into_iter().find(|entry| entry.id == id).ok_or_else(gone)
    }

    async fn linked_id(&self, link: SharedLink) -> Result<PublicId> {
        self.with_server(move |sharing, line| {
            let unreadable =
                || Error::new(Code::InvalidUrl, "That is not a link to a playbook. Copy the whole link again.");
            let (server, id) = link.parts().ok_or_else(unreadable)?;
            let url = sharing.home.read(|db| sharing.target(db))?.map(|target| target.url);
            if url.is_some_and(|url| url.eq_ignore_ascii_case(server)) || sharing.account(line)?.server == server {
                return Ok(id);
            }
            Err(Error::new(
                Code::OtherServer,
                "That link is to a playbook on another team's server. Sign in there to open it.",
            ))
        })
        .await
    }

    async fn with_team<T: Send + 'static>(
        &self,
        work: impl FnOnce(Session) -> playbook_sync::Result<T> + Send + 'static,
    ) -> Result<T> {
        self.with_server(|sharing, line| sharing.in_session(line, work)).await
    }
}
