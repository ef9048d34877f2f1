//! What is wrong with a draft, and where, before it is saved.

use playbook_pack::{
    AnswerTests, Field, File, Name, PLAN_FILE, Pack, PackPath, Problem, Severity, Skill, TestRequests,
};
use playbook_store::{Db, PlaybookId};

use super::{Content, Draft};
use crate::base::{Caller, Code, Error, Result};
use crate::library::Library;
use crate::library::declared::check_pack;

impl Library {
    /// Errors stop a save; warnings do not.
    pub fn check_draft(&self, caller: Caller, draft: &Draft) -> Result<Vec<Problem>> {
        caller.require_user("write a playbook")?;
        self.home.read(|db| problems(db, draft))
    }

    pub fn require_free_name(&self, caller: Caller, name: &Name) -> Result<()> {
        caller.require_user("write a playbook")?;
        self.home.read(|db| Ok(db.claim_name(name, &PlaybookId::generate())?))
    }

    /// The frontmatter that saving would write, for editing as text.
    pub fn draft_frontmatter(&self, caller: Caller, draft: &Draft) -> Result<String> {
        caller.require_user("write a playbook")?;
        let text = self.home.read(|db| draft.skill_text(db))?;
        Ok(playbook_pack::split(&text).0.to_owned())
    }

    /// The draft with `text` as its frontmatter, and its fields read from that.
    pub fn with_frontmatter(&self, caller: Caller, draft: Draft, text: &str) -> Result<Draft> {
        let before = Skill::read(&format!("{}Body", self.draft_frontmatter(caller, &draft)?)).ok();
        let frontmatter = if text.ends_with('\n') { text.to_owned() } else { format!("{text}\n") };
        if !playbook_pack::split(&frontmatter).1.trim().is_empty() {
            let message = "These settings must start and end with a line of three dashes (---).";
            return Err(Error::new(Code::InvalidFrontmatter, message));
        }
        let skill = Skill::read(&format!("{frontmatter}{}", draft.body))?;
        let renamed = skill.name.clone().filter(|name| before.is_none_or(|before| before.name.as_ref() != Some(name)));
        Ok(Draft { name: renamed.unwrap_or(draft.name), frontmatter, ..draft }.with_fields(&skill))
    }
}

fn problems(db: &Db, draft: &Draft) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    if let Err(error) = draft.valid_name().and_then(|name| Ok(db.claim_name(&name, &draft.id)?)) {
        problems.push(Problem::error(Field::Name, error.message));
    }
    problems.extend(draft.faults().into_iter().map(|(field, error)| Problem::error(field, error.message)));
    let mut files = vec![(PackPath::skill(), File::new(draft.skill_text(db)?.into_bytes(), false))];
    for file in &draft.files {
        // This runs while the user types, so files that did not change are stood in for by their path alone.
        let built = match file.content {
            Content::Text { .. } => draft.file(db, file),
            _ if [PLAN_FILE, AnswerTests::PATH].iter().chain(&TestRequests::PATHS).any(|path| *path == file.path) => {
                draft.file(db, file)
            }
            _ => PackPath::parse(&file.path)
                .map(|path| (path, File::new(Vec::new(), file.executable)))
                .map_err(Error::from),
        };
        match built {
            Ok(built) => files.push(built),
            Err(error) => {
                problems.push(Problem { path: file.path.clone(), ..Problem::error(Field::File, error.message) })
            }
        }
    }
    let found = match Pack::new(files) {
        // An error in playbook.yaml stops a run, and must not stop the rest of the pack from being saved.
        Ok(pack) => {
            check_pack(&pack).into_iter().map(|found| Problem { severity: Severity::Warning, ..found }).collect()
        }
        Err(error) => vec![placed(&error, draft)],
    };
    let stale = crate::library::stale_steps::of_draft(db, draft)?;
    problems.extend(stale.map(|stale| Problem { severity: Severity::Warning, ..Problem::in_plan(1, stale.message) }));
    // A field that is already refused needs no second remark.
    let refused: Vec<Field> =
        problems.iter().map(|problem| problem.field).filter(|field| *field != Field::File).collect();
    problems.extend(found.into_iter().filter(|problem| !refused.contains(&problem.field)));
    Ok(problems)
}

/// The pack counts lines from the top of SKILL.md, and the editor from the top of the body.
fn placed(error: &playbook_pack::Error, draft: &Draft) -> Problem {
    let nul = draft.body.lines().zip(1..).find(|(text, _)| text.contains('\0'));
    Problem { body_line: nul.map(|(_, line)| line), ..Problem::from(error) }
}
