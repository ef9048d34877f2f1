//! Has the user's model write descriptions for playbooks that have none. The user reads them before they are saved.

use playbook_agent::{PlaybookText, fill_prompt};
use playbook_pack::{Edit, Name, edit, excerpt, limits, one_line};
use playbook_store::{NewRevision, Origin, RevisionId, Topic};
use serde::{Deserialize, Serialize};

use super::{Insight, Trial, Tried};
use crate::base::{Caller, CancellationToken, Code, Error, Result};
use crate::library::Saved;
use crate::library::editor::commit;

/// What a playbook is for shows in its start, and a small model reads slowly.
const READ_CHARS: usize = 4000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Described {
    pub name: String,
    pub revision: RevisionId,
    pub description: String,
}

impl Insight {
    /// The user's own playbooks that have no description, each with the words that stand in for one.
    pub fn undescribed(&self, caller: Caller) -> Result<Vec<Described>> {
        caller.require_user("write descriptions")?;
        self.home.read(|db| {
            let mut all = Vec::new();
            for head in db.heads()? {
                let skill = db.skill(&head.revision)?;
                let (name, revision, description) = (head.name.to_string(), head.revision, skill.description);
                all.extend((!skill.has_own_description).then_some(Described { name, revision, description }));
            }
            Ok(all)
        })
    }

    /// Nothing is stored but the cost.
    pub async fn propose_description(
        &self,
        caller: Caller,
        revision: &RevisionId,
        cancel: CancellationToken,
    ) -> Result<String> {
        caller.require_user("write descriptions")?;
        let (name, skill): (Name, _) = self.home.read(|db| Ok((db.revision(revision)?.name, db.skill(revision)?)))?;
        let text = skill.body.chars().take(READ_CHARS).collect();
        let playbook = PlaybookText { name: name.to_string(), text, files: Vec::new() }.fenced();
        let request = fill_prompt(include_str!("prompts/describe.txt"), &[("playbook", &playbook)]);
        let trial = Trial { request, playbook: Tried::None, model: None };
        let result = self.run_trial(caller, trial, |_| {}, cancel).await?;
        let answer = one_line(&result.error.map_or(Ok(result.answer), Err)?.replace("**", ""));
        let answer = answer.trim_start_matches("Description:").trim().trim_matches(['"', '“', '”']);
        Ok(excerpt(answer, limits::PORTABLE_DESCRIPTION_CHARS - 1))
    }

    /// All of them or none. Each is merged with whatever has been saved since its revision.
    pub fn save_descriptions(&self, caller: Caller, all: &[Described]) -> Result<()> {
        caller.require_user("write descriptions")?;
        self.home.write(Topic::Library, |db| {
            for Described { name, revision, description } in all {
                if description.trim().is_empty() {
                    let message = format!("The description of \"{name}\" is empty. Write one, or untick it.");
                    return Err(Error::new(Code::MissingDescription, message));
                }
                let (base, old) = (db.revision(revision)?, db.pack(revision)?);
                let pack = &old.with_skill_text(&edit(old.skill_text(), Edit::Description(description)))?;
                let new = NewRevision { playbook: &base.playbook, name: &base.name, pack, origin: Origin::Editor };
                if let Saved::Conflict { .. } = commit(db, new, Some(revision))? {
                    let message =
                        format!("\"{name}\" has changed meanwhile, so nothing was saved. Untick it, and save again.");
                    return Err(Error::new(Code::Changed, message));
                }
            }
            Ok(())
        })
    }
}
