//! The editor's form for playbook.yaml. It works on text, which the editor keeps in its draft like any file's.

use playbook_pack::{Plan, PlanForm, PlanSource, Skill};

use super::Draft;
use crate::base::{Caller, Result};
use crate::library::Library;

impl Library {
    pub fn read_plan_form(&self, caller: Caller, text: &str) -> Result<PlanSource> {
        caller.require_user("write a playbook")?;
        Ok(PlanSource::read(text)?)
    }

    /// `text` is the one that the form was read from.
    pub fn write_plan_form(&self, caller: Caller, text: &str, form: &PlanForm) -> Result<PlanSource> {
        Ok(self.read_plan_form(caller, text)?.with(form)?)
    }

    /// The steps and inputs that the draft's numbered list would give.
    pub fn draft_checklist(&self, caller: Caller, draft: &Draft) -> Result<PlanForm> {
        caller.require_user("write a playbook")?;
        let skill = Skill::read(&self.home.read(|db| draft.skill_text(db))?)?;
        let reading = self.home.read(|db| Ok(db.said_of_steps(&draft.id)?))?.roles;
        Ok(PlanForm::of_checklist(Plan::default().with_checklist(&skill, &reading)?))
    }
}
