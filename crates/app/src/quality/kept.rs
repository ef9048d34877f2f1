//! "Keep as a test": a case made from an answer in chat, which stays on this device until it is moved.

use playbook_pack::{AnswerTests, File, PackPath, TestCase};
use playbook_store::{
    Db, Hold, KeptCase, KeptCaseId, NewRevision, Origin, PlaybookId, Topic, Turn, TurnId, UsedPlaybook,
};
use serde::Serialize;

use super::editing::free_path;
use super::{Quality, proposed};
use crate::base::{Caller, Result};
use crate::library::editor::commit;
use crate::library::invoke::parse_command;

#[derive(Debug, Clone, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct CaseFromChat {
    /// The playbook that the answer followed, or else the conversation's latest.
    pub playbook: Option<UsedPlaybook>,
    pub case: TestCase,
    /// The request may lean on earlier ones, which a test does not have.
    pub is_follow_up: bool,
}

impl Quality {
    /// With checks by rule that the answer passes. No model is asked, and nothing is stored.
    pub fn propose_case(&self, caller: Caller, turn: &TurnId) -> Result<CaseFromChat> {
        caller.require_user("make a test")?;
        self.home.read(|db| {
            let mut turns = turns_until(db, turn)?;
            let playbook = turns.iter().rev().find_map(|turn| turn.playbooks.first()).cloned();
            let turn = whole(&mut turns)?;
            let body = playbook.as_ref().and_then(|used| db.skill(&used.revision).ok()).map(|skill| skill.body);
            let request = request_of(db, &turn)?;
            let rules = proposed::rules(&request, &turn.answer, body.as_deref().unwrap_or_default());
            let good_answer = if rules.is_empty() { turn.answer.trim().to_owned() } else { String::new() };
            let case = TestCase { request, files: file_names(&turn), good_answer, rules, ..TestCase::default() };
            Ok(CaseFromChat { playbook, case, is_follow_up: !turns.is_empty() && turn.playbooks.is_empty() })
        })
    }

    /// It gets copies of those of the turn's files that it names, and so outlasts the conversation.
    pub fn keep_case(
        &self,
        caller: Caller,
        playbook: &PlaybookId,
        turn: &TurnId,
        case: TestCase,
    ) -> Result<KeptCaseId> {
        caller.require_user("make a test")?;
        let kept = KeptCase { id: KeptCaseId::generate(), playbook: playbook.clone(), case: case.tidied()? };
        self.home.write(Topic::Tests, |db| {
            db.playbook(playbook)?;
            db.put_kept_case(&kept)?;
            let turn = whole(&mut turns_until(db, turn)?)?;
            for (name, attachment) in file_names(&turn).iter().zip(&turn.attachments) {
                if let Some(bytes) = db.attachment_bytes(&attachment.digest)?.filter(|_| kept.case.files.contains(name))
                {
                    db.put_kept_file(&kept.id, name, &bytes)?;
                }
            }
            Ok(kept.id.clone())
        })
    }

    pub fn change_kept_case(&self, caller: Caller, id: &KeptCaseId, case: TestCase) -> Result<()> {
        caller.require_user("change a test")?;
        self.home
            .write(Topic::Tests, |db| Ok(db.put_kept_case(&KeptCase { case: case.tidied()?, ..db.kept_case(id)? })?))
    }

    /// Saves a version that has the case. Returns whether the playbook is shared, and so now waits for a review.
    pub fn move_into_pack(&self, caller: Caller, id: &KeptCaseId) -> Result<bool> {
        caller.require_user("write a playbook")?;
        self.home.write(Topic::Library, |db| {
            let KeptCase { playbook, mut case, .. } = db.kept_case(id)?;
            let head = db.playbook(&playbook)?;
            let mut pack = db.pack(&head.revision)?;
            for name in &mut case.files {
                let bytes = db.kept_file(id, name)?.ok_or(playbook_store::Error::NotFound("file"))?;
                *name = free_path(name, |path| pack.files().any(|(had, _)| had.as_str().eq_ignore_ascii_case(path)));
                pack = pack.with_files([(PackPath::parse(name)?, File::new(bytes, false))])?;
            }
            let mut tests = AnswerTests::of(&pack)?.unwrap_or_else(|| AnswerTests::new(&head.name));
            tests.put(None, case)?;
            let pack =
                &pack.with_files([(PackPath::parse(AnswerTests::PATH)?, File::new(tests.text().into(), false))])?;
            commit(
                db,
                NewRevision { playbook: &playbook, name: &head.name, pack, origin: Origin::Editor },
                Some(&head.revision),
            )?;
            db.release_kept_case(id)?;
            db.announce(Topic::Tests)?;
            Ok(db.hold_shares(&playbook, Hold::KeptTest)?)
        })
    }
}

/// A conversation from its start to `turn`.
pub(super) fn turns_until(db: &Db, turn: &TurnId) -> Result<Vec<Turn>> {
    let mut turns = db.turns(&db.conversation_of(turn)?)?;
    turns.truncate(turns.iter().position(|one| one.id == *turn).map_or(0, |place| place + 1));
    Ok(turns)
}

/// Takes the last request with all of its answer, which may have been continued.
pub(super) fn whole(turns: &mut Vec<Turn>) -> Result<Turn> {
    let mut turn = turns.pop().ok_or(playbook_store::Error::NotFound("reply"))?;
    while let Some(before) = turns.pop_if(|_| turn.continues) {
        turn = Turn { answer: before.answer.clone() + &turn.answer, ..before };
    }
    Ok(turn)
}

/// Without `/name`, unless that is all of it.
pub(super) fn request_of(db: &Db, turn: &Turn) -> Result<String> {
    let arguments = parse_command(db, &turn.input)?.map(|(_, arguments)| arguments).filter(|it| !it.is_empty());
    Ok(arguments.unwrap_or(turn.input.trim()).to_owned())
}

/// Two pasted images have one name.
fn file_names(turn: &Turn) -> Vec<String> {
    let mut names = Vec::new();
    for (attachment, number) in turn.attachments.iter().zip(1..) {
        let name = &attachment.name;
        names.push(if names.contains(name) { format!("{number}-{name}") } else { name.clone() });
    }
    names
}
