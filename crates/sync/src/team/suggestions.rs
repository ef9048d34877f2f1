//! Changes to a shared playbook's SKILL.md, from their author to its owner and back.

use std::collections::HashSet;

use playbook_code::Code;
use playbook_pack::{File, FileDiff, LineChange, Pack, PackPath, Risks, Secret, diff, merge, risks, secrets};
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

const MARK: &str = "\u{feff}";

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
    require_whole(before.skill_text(), after.skill_text())?;
    let public: HashSet<_> = secrets(&before).into_iter().map(|secret| secret.fingerprint).collect();
    let found = secrets(&with_note(&after, note)?).into_iter().filter(|secret| !public.contains(&secret.fingerprint));
    Ok(SuggestionCheck { diff: diff(Some(&before), &after), secrets: found.collect() })
}

fn with_note(pack: &Pack, note: &str) -> Result<Pack> {
    Ok(pack.with_files([(PackPath::parse("your note")?, File::new(note.into(), false))])?)
}

fn refuse_secrets(found: &[Secret]) -> Result<()> {
    let Some(Secret { path, line, kind, .. }) = found.first() else { return Ok(()) };
    Err(Error::declined(Code::Held, format!("Nothing was sent, because line {line} of {path} looks like {kind}.")))
}

/// A remark, or a part of the text, would take the place of all of it.
fn require_whole(before: &str, after: &str) -> Result<()> {
    let has_settings = |text: &str| text.trim_start_matches(MARK).starts_with("---");
    if has_settings(before) && !has_settings(after) {
        let message = "That text lacks the lines with the name and the description, so it is not the whole playbook. \
                       Start from its SKILL.md, and change that.";
        return Err(Error::declined(Code::InvalidSkill, message));
    }
    Ok(())
}

/// `text` as a change to `latest`. Its author may have started from one of the `earlier` texts, and must not undo
/// what has come since.
fn on_top_of(latest: &str, text: &str, earlier: Vec<String>) -> Result<String> {
    let (latest, theirs) = (Pack::from_skill(latest)?, Pack::from_skill(&with_line_ends_of(latest, text))?);
    let distance = |base: &Pack| {
        let lines = diff(Some(base), &theirs).into_iter().flat_map(|file| file.hunks).flatten();
        lines.filter(|line| line.change != LineChange::Same).count()
    };
    let earlier = earlier.iter().map(|text| Pack::from_skill(text)).collect::<Result<Vec<_>, _>>()?;
    // One that is unchanged is a wish to go back to it.
    let base = [&latest]
        .into_iter()
        .chain(earlier.iter().filter(|base| **base != theirs))
        .min_by_key(|base| distance(base))
        .unwrap_or(&latest);
    let message = "Its owner has changed the same lines since you got its text, so nothing was sent. Start again from the latest.";
    Ok(merge(base, &latest, &theirs).ok_or_else(|| Error::declined(Code::Changed, message))?.skill_text().to_owned())
}

/// The texts of a playbook that this device has shown: the last preview, and what is in the library.
fn texts_seen(db: &Db, audience: &Audience, id: &PublicId) -> Result<Vec<String>> {
    let previewed = db.preview(audience, id)?.and_then(|current| current.pack?.unpack().ok());
    let added = db
        .subscription(audience, id)?
        .map(|added| db.skill_text(&db.playbook(&added.playbook)?.revision))
        .transpose()?;
    Ok(previewed.map(|(_, pack)| pack.skill_text().to_owned()).into_iter().chain(added).collect())
}

/// Else what an editor does as it saves, with line ends and a byte-order mark, would pass for changes.
fn with_line_ends_of(model: &str, text: &str) -> String {
    let mark = if model.starts_with(MARK) { MARK } else { "" };
    let text = mark.to_owned() + &text.trim_start_matches(MARK).replace("\r\n", "\n");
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
        self.require_team()?;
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
        let earlier = if base.is_some() { Vec::new() } else { self.read(|db| texts_seen(db, &self.audience, id))? };
        let text = &on_top_of(pack.skill_text(), text, earlier)?;
        let draft = check(pack.skill_text(), text, note)?;
        refuse_secrets(if allow_secrets { &[] } else { &draft.secrets })?;
        let new = NewSuggestion { base: fetched.head.id.clone(), text: text.clone(), note: note.trim().into() };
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
        refuse_secrets(&secrets(&with_note(&Pack::from_skill("A reply.")?, reply)?))?;
        let review = self.review_suggestion(which)?;
        let id = &review.suggestion.playbook;
        let (state, released) = match answer {
            SuggestionAnswer::Decline => (SuggestionState::Declined, false),
            SuggestionAnswer::Accept { shown, text } => {
                let edited =
                    text.map(|text| with_line_ends_of(&review.text, &text)).filter(|text| *text != review.text);
                edited.iter().try_for_each(|text| require_whole(&review.text, text))?;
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
