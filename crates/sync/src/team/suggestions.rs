//! Changes to a shared playbook's SKILL.md, from their author to its owner and back.

use std::collections::HashSet;

use playbook_code::Code;
use playbook_pack::{FileDiff, Pack, Risks, Secret, diff, merge, risks, secrets};
use playbook_protocol::{
    NOTE_CHARS, NewSuggestion, PublicId, ReleaseId, SUGGESTION_BYTES, Suggestion, SuggestionId, SuggestionState,
    SuggestionText, Verdict,
};
use playbook_store::{Audience, Db, NewRevision, Origin, Playbook, PlaybookId, RevisionId, Timestamp};
use reqwest::Method;
use serde::{Deserialize, Serialize};

use super::kept;
use crate::remote::{json, one_line};
use crate::{Error, Result, Session, own};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum SuggestionOutcome {
    Open,
    Accepted,
    Edited,
    Declined,
}

/// A suggestion, without its text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Suggested {
    pub id: String,
    /// Its id on the server, which its owners' libraries have too.
    pub playbook: PlaybookId,
    pub name: String,
    pub owner: String,
    pub from: String,
    pub note: String,
    pub outcome: SuggestionOutcome,
    /// What became of it, with any reply, for its author.
    pub verdict: String,
    pub unseen: bool,
    pub created_at: Timestamp,
}

/// What would be sent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct SuggestionCheck {
    pub diff: Vec<FileDiff>,
    /// Only those that the playbook does not show already.
    pub secrets: Vec<Secret>,
}

/// What accepting it would do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct SuggestionReview {
    pub suggestion: Suggested,
    /// The playbook's head, to which the rest refers.
    pub revision: RevisionId,
    /// With a conflict, what its author changed.
    pub diff: Vec<FileDiff>,
    pub risks: Risks,
    /// The playbook has changed in the same lines since, so it can be accepted only with an edit.
    pub conflict: bool,
    /// SKILL.md as it would be, or with a conflict as it is.
    pub text: String,
}

#[derive(Debug, Clone, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum SuggestionAnswer {
    /// As it was `shown`, or with `text` as the whole SKILL.md.
    Accept {
        shown: RevisionId,
        text: Option<String>,
    },
    Decline,
}

/// The open ones for the user to decide, oldest first.
pub fn incoming(db: &Db, audience: &Audience) -> Result<Vec<Suggested>> {
    Ok(kept(db, audience)?.iter().flat_map(|kept| &kept.team.incoming).map(|one| offered(one, &[])).collect())
}

/// The user's own, newest first.
pub fn sent(db: &Db, audience: &Audience) -> Result<Vec<Suggested>> {
    Ok(kept(db, audience)?
        .iter()
        .flat_map(|kept| kept.team.sent.iter().map(|one| offered(one, &kept.unseen)))
        .collect())
}

fn offered(one: &Suggestion, unseen: &[String]) -> Suggested {
    Suggested {
        id: one.id.to_string(),
        playbook: PlaybookId::from_public(&one.playbook),
        name: one_line(&one.name),
        owner: one.owner.to_string(),
        from: one.author.to_string(),
        note: one.note.clone(),
        outcome: match one.state {
            SuggestionState::Open => SuggestionOutcome::Open,
            SuggestionState::Accepted => SuggestionOutcome::Accepted,
            SuggestionState::Edited => SuggestionOutcome::Edited,
            SuggestionState::Declined => SuggestionOutcome::Declined,
        },
        verdict: verdict(one),
        unseen: unseen.iter().any(|id| id == one.id.as_str()),
        created_at: Timestamp(one.created_at),
    }
}

pub(super) fn verdict(one: &Suggestion) -> String {
    let said = match one.state {
        SuggestionState::Open => "has not been answered yet",
        SuggestionState::Accepted => "was accepted",
        SuggestionState::Edited => "was accepted, with some edits",
        SuggestionState::Declined => "was declined",
    };
    let reply = if one.reply.is_empty() { String::new() } else { format!(" The reply: {}", one.reply) };
    format!("Your suggestion {said}.{reply}")
}

/// Of `text` and `note`, as a change to the SKILL.md `before`.
pub fn check(before: &str, text: &str, note: &str) -> Result<SuggestionCheck> {
    if text.len() > SUGGESTION_BYTES || note.chars().count() > NOTE_CHARS {
        let most = SUGGESTION_BYTES >> 10;
        let message =
            format!("A suggestion may have {most} KiB of text, and a note of {NOTE_CHARS} characters. Shorten it.");
        return Err(Error::declined(Code::TooLarge, message));
    }
    let (before, after) = (Pack::from_skill(before)?, Pack::from_skill(&with_line_ends_of(before, text))?);
    if before == after {
        return Err(Error::declined(
            Code::Unchanged,
            "That is the playbook as it is now, so there is nothing to suggest.",
        ));
    }
    let note = (playbook_pack::PackPath::parse("your note")?, playbook_pack::File::new(note.into(), false));
    let public: HashSet<_> = secrets(&before).into_iter().map(|secret| secret.fingerprint).collect();
    let found = secrets(&after.with_files([note])?).into_iter().filter(|secret| !public.contains(&secret.fingerprint));
    Ok(SuggestionCheck { diff: diff(Some(&before), &after), secrets: found.collect() })
}

/// Else an editor that saves other line ends would seem to have changed every line.
fn with_line_ends_of(model: &str, text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    if model.contains("\r\n") { text.replace('\n', "\r\n") } else { text }
}

impl Session<'_> {
    /// Suggests `text` in the place of the SKILL.md of the release `base`, or of the latest.
    pub fn suggest(
        mut self,
        id: &PublicId,
        base: Option<&ReleaseId>,
        text: &str,
        note: &str,
        allow_secrets: bool,
    ) -> Result<(Suggested, SuggestionCheck)> {
        let fetched = self.remote.fetch(id)?;
        let (name, pack) = fetched.files()?;
        if self.state.own.iter().any(|own| own.playbook == *id) {
            return Err(Error::declined(
                Code::OwnPlaybook,
                format!("\"{name}\" is yours, so you can edit it yourself."),
            ));
        } else if base.is_some_and(|base| *base != fetched.head.id) {
            return Err(Error::changed(name));
        }
        let draft = check(pack.skill_text(), text, note)?;
        if let Some(Secret { path, line, kind, .. }) = draft.secrets.first().filter(|_| !allow_secrets) {
            return Err(Error::declined(
                Code::Held,
                format!("Nothing was sent, because line {line} of {path} looks like {kind}."),
            ));
        }
        let new = NewSuggestion {
            base: fetched.head.id.clone(),
            text: with_line_ends_of(pack.skill_text(), text),
            note: note.trim().into(),
        };
        // It follows from what is sent, so that trying again after a lost reply makes no second one.
        let which = RevisionId::derive(&[self.account.handle.as_str(), new.base.as_str(), &new.text, &new.note]);
        let which = SuggestionId::parse(&which.as_str()[24..])?;
        self.remote.send(Method::PUT, &format!("/playbooks/{id}/suggestions/{which}"), json(&new)?)?;
        self.fetch_team()?;
        let mine = self.read(|db| sent(db, &self.audience))?.into_iter().find(|one| one.id == which.as_str());
        Ok((mine.ok_or_else(|| Error::Malformed("it does not list the suggestion".into()))?, draft))
    }

    pub fn review_suggestion(&mut self, which: &str) -> Result<SuggestionReview> {
        self.sync_team()?;
        let missing = || {
            Error::declined(Code::NotFound, "No such suggestion is waiting for you. It may have been decided already.")
        };
        let suggestion = self
            .read(|db| incoming(db, &self.audience))?
            .into_iter()
            .find(|one| one.id == which)
            .ok_or_else(missing)?;
        let route = format!("/playbooks/{}/suggestions/{which}", suggestion.playbook);
        let SuggestionText { before, after } = self.remote.call(Method::GET, &route, Vec::new())?;
        if self.read(|db| Ok(db.find_playbook(&suggestion.playbook)?))?.is_none() {
            self.sync_own()?;
        }
        self.read(|db| {
            let revision = db.playbook(&suggestion.playbook)?.revision;
            let ours = db.pack(&revision)?;
            let (base, theirs) = (ours.with_skill_text(&before)?, ours.with_skill_text(&after)?);
            let merged = merge(&base, &ours, &theirs);
            let (old, new) = merged.as_ref().map_or((&base, &theirs), |merged| (&ours, merged));
            let text = merged.as_ref().unwrap_or(&ours).skill_text().to_owned();
            Ok(SuggestionReview {
                suggestion,
                revision,
                diff: diff(Some(old), new),
                risks: risks(Some(old), new),
                conflict: merged.is_none(),
                text,
            })
        })
    }

    /// The change is saved before the server hears of it, so a failure between the two loses nothing.
    pub fn answer_suggestion(mut self, which: &str, answer: SuggestionAnswer, reply: &str) -> Result<()> {
        let review = self.review_suggestion(which)?;
        let id = &review.suggestion.playbook;
        let (state, released) = match answer {
            SuggestionAnswer::Decline => (SuggestionState::Declined, false),
            SuggestionAnswer::Accept { shown, text } => {
                let edited =
                    text.map(|text| with_line_ends_of(&review.text, &text)).filter(|text| *text != review.text);
                if review.conflict && edited.is_none() {
                    let message = "The playbook has changed in the same lines since this was suggested. Edit it to fit, or decline it.";
                    return Err(Error::declined(Code::Conflict, message));
                }
                let released = self.write(|db| {
                    save(db, &db.playbook(id)?, &shown, edited.as_ref().unwrap_or(&review.text))?;
                    own::is_released(db, &db.share(&self.audience, &id.to_public()?)?, &db.playbook(id)?)
                })?;
                (if edited.is_some() { SuggestionState::Edited } else { SuggestionState::Accepted }, released)
            }
        };
        let verdict = json(&Verdict { state, reply: reply.trim().into(), released })?;
        self.remote.send(Method::POST, &format!("/playbooks/{id}/suggestions/{which}/verdict"), verdict)?;
        self.catch_up_with_team().map(drop)
    }
}

fn save(db: &Db, playbook: &Playbook, shown: &RevisionId, text: &str) -> Result<()> {
    if playbook.revision != *shown || playbook.trashed_at.is_some() {
        return Err(Error::changed(&playbook.name));
    }
    let old = db.pack(shown)?;
    let pack = &old.with_skill_text(text)?;
    if *pack != old {
        db.add_revision(
            NewRevision { playbook: &playbook.id, name: &playbook.name, pack, origin: Origin::Suggestion },
            None,
        )?;
    }
    Ok(())
}
