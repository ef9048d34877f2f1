//! Steps in playbook.yaml that were made from the instructions, and no longer match them.

use playbook_pack::{Action, FileHash, Plan, Reading, Skill, excerpt, one_line};
use playbook_store::{Db, PlaybookId, Topic};

use super::{Draft, Library};
use crate::base::{Caller, Result};

/// How far back to look for the save that made the steps.
const MOST_REVISIONS: usize = 100;
const QUOTED_CHARS: usize = 60;

pub(crate) struct Stale {
    pub message: String,
    /// Of both as they are now.
    digest: String,
}

/// `plan` and `skill` are the playbook's, or its draft's.
pub(crate) fn stale_steps(db: &Db, playbook: &PlaybookId, plan: &Plan, skill: &Skill) -> Result<Option<Stale>> {
    if plan.steps.is_empty() {
        return Ok(None);
    }
    let said = db.said_of_steps(playbook)?;
    let (written, now) = (texts(plan), checklist(skill, &said.roles));
    let title = |text: &String| one_line(text.lines().next().unwrap_or_default());
    let is_source = |list: &[String]| list.iter().any(|item| written.iter().any(|step| title(step) == title(item)));
    let same = |a: &[String], b: &[String]| a.iter().map(|it| one_line(it)).eq(b.iter().map(|it| one_line(it)));
    let digest = FileHash::of(format!("{now:?} {written:?}").as_bytes()).to_string();
    // Where a tool or a question has been put in, the two are meant to differ, and only a later edit counts.
    let has_own = plan.steps.iter().any(|step| !matches!(step.action, Action::Do { .. }));
    if !has_own && same(&written, &now) || said.accepted.as_ref() == Some(&digest) {
        return Ok(None);
    }
    let history = db.history(playbook)?.into_iter().take(MOST_REVISIONS);
    let made = history.take_while(|revision| db.plan(&revision.id).is_ok_and(|then| then.steps == plan.steps)).last();
    let then = made.map(|made| db.skill(&made.id)).transpose()?.map(|skill| checklist(&skill, &said.roles));
    let was_edited = then.as_ref().is_some_and(|then| is_source(then) && !same(then, &now));
    if !was_edited && (has_own || !is_source(&now)) {
        return Ok(None);
    }
    let known = then.filter(|_| was_edited).unwrap_or_else(|| written.clone());
    let lacks = |list: &[String], item: &String| list.iter().all(|other| one_line(other) != one_line(item));
    let differing = now.iter().find(|item| lacks(&known, item)).or_else(|| known.iter().find(|item| lacks(&now, item)));
    let place = differing.map(|item| format!(", first at \"{}\"", excerpt(item, QUOTED_CHARS))).unwrap_or_default();
    let message = format!(
        "The instructions no longer match the steps that were made from them{place}. A run follows the steps, \
         which are in playbook.yaml. Bring them up to date."
    );
    Ok(Some(Stale { message, digest }))
}

fn texts(plan: &Plan) -> Vec<String> {
    let text = |action: &Action| match action {
        Action::Confirm { text } | Action::Do { text } => Some(text.clone()),
        Action::Tool { .. } => None,
    };
    plan.steps.iter().chain(&plan.rollback).filter_map(|step| text(&step.action)).collect()
}

fn checklist(skill: &Skill, reading: &Reading) -> Vec<String> {
    Plan::default().with_checklist(skill, reading).map(|plan| texts(&plan)).unwrap_or_default()
}

impl Library {
    /// Says how the draft's steps have fallen behind its instructions, if they have.
    pub fn stale_steps(&self, caller: Caller, draft: &Draft) -> Result<Option<String>> {
        caller.require_user("write a playbook")?;
        Ok(self.home.read(|db| of_draft(db, draft))?.map(|stale| stale.message))
    }

    /// The steps are right as they are. Nothing more is said until either changes again.
    pub fn accept_steps(&self, caller: Caller, draft: &Draft) -> Result<()> {
        caller.require_user("write a playbook")?;
        self.home.write(Topic::Library, |db| {
            let mut said = db.said_of_steps(&draft.id)?;
            said.accepted = of_draft(db, draft)?.map(|stale| stale.digest).or(said.accepted);
            Ok(db.say_of_steps(&draft.id, &said)?)
        })
    }
}

/// What cannot be read is told by the draft's other checks.
pub(super) fn of_draft(db: &Db, draft: &Draft) -> Result<Option<Stale>> {
    let file = draft.files.iter().find(|file| file.path == playbook_pack::PLAN_FILE);
    let plan = file.and_then(|file| Plan::read(draft.file(db, file).ok()?.1.bytes()).ok()?);
    match plan.zip(Skill::read(&draft.skill_text(db)?).ok()) {
        Some((plan, skill)) => stale_steps(db, &draft.id, &plan, &skill),
        None => Ok(None),
    }
}
