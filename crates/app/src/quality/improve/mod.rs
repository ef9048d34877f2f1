//! "Improve": the model proposes a small edit, which is scored before it is offered. Nothing here saves a playbook.

mod description;
mod edit;
mod instructions;

use std::io::Write;
use std::path::Path;

use playbook_pack::{FileDiff, Pack, diff};
use playbook_store::Usage;
use serde::{Deserialize, Serialize};

use super::{Quality, TestOptions, TestSuite};
use crate::base::{Caller, CancellationToken, Error, Progress, Result};
use crate::insight::Tried;
use crate::library::Draft;

/// After an edit that did not help, the model is told so and may try another.
const TRIES: usize = 2;
const NO_EDIT: &str = "Nothing better was found. The model proposed no edit that could be used.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum ToImprove {
    Instructions,
    Description,
}

#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct Improvement {
    /// Whether the edit did better. If not, it is the last that was tried.
    pub better: bool,
    /// What came of it, in a sentence or two.
    pub message: String,
    pub edit: Option<Improved>,
    pub usage: Usage,
}

#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct Improved {
    /// The draft with the edit.
    pub draft: Draft,
    /// Its whole SKILL.md.
    pub text: String,
    pub diff: Vec<FileDiff>,
    /// In the model's words.
    pub why: String,
    pub scores: Vec<ScoreRow>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct ScoreRow {
    pub group: ScoreGroup,
    pub label: String,
    pub before: Score,
    pub after: Score,
    /// Whether some of the verdicts are a model's.
    pub judged: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum ScoreGroup {
    /// The tests that the model was shown.
    Shown,
    HeldBack,
    Lessons,
    /// The test requests of other playbooks.
    Neighbours,
}

/// In checks, or for a description in requests.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, specta::Type)]
pub struct Score {
    pub passed: u32,
    pub of: u32,
}

/// How one case or request did.
struct Mark {
    group: ScoreGroup,
    before: Score,
    after: Score,
    judged: bool,
}

impl Mark {
    fn is_broken(&self) -> bool {
        self.before.is_full() && !self.after.is_full()
    }
}

impl Score {
    fn is_full(self) -> bool {
        self.passed == self.of
    }

    fn sum(scores: impl Iterator<Item = Self>) -> Self {
        scores.fold(Self::default(), |sum, one| Self { passed: sum.passed + one.passed, of: sum.of + one.of })
    }
}

impl Quality {
    /// In a sentence or two. It fails if there is nothing to improve by.
    pub fn cost_of_improving(
        &self,
        caller: Caller,
        draft: &Draft,
        part: ToImprove,
        options: TestOptions,
    ) -> Result<String> {
        let suite = self.suite_to_improve(caller, draft, options)?;
        let estimate = match part {
            ToImprove::Instructions => self.estimate_instructions(caller, &suite)?,
            ToImprove::Description => self.estimate_description(caller, draft, &suite)?,
        };
        estimate.in_words(self, "This takes up to")
    }

    pub async fn improve(
        &self,
        caller: Caller,
        (draft, part): (Draft, ToImprove),
        options: TestOptions,
        on_progress: impl Fn(Progress) + Send + Sync,
        cancel: CancellationToken,
    ) -> Result<Improvement> {
        let (suite, draft) =
            self.blocking(move |quality| Ok((quality.suite_to_improve(caller, &draft, options)?, draft))).await?;
        match part {
            ToImprove::Instructions => {
                Box::pin(self.improve_instructions(caller, draft, &suite, &on_progress, &cancel)).await
            }
            ToImprove::Description => {
                Box::pin(self.improve_description(caller, draft, &suite, &on_progress, &cancel)).await
            }
        }
    }

    /// Writes the edited SKILL.md to a file outside the library.
    pub fn write_improved(&self, caller: Caller, path: &Path, edit: &Improved) -> Result<()> {
        caller.require_user("write a file")?;
        self.home.write_output(path, |mut file| file.write_all(edit.text.as_bytes()).map_err(Error::io("write", path)))
    }

    fn suite_to_improve(&self, caller: Caller, draft: &Draft, options: TestOptions) -> Result<TestSuite> {
        caller.require_user("improve a playbook")?;
        self.home.read(|db| Ok(db.find_playbook(&draft.id)?.map_or(Ok(()), |playbook| playbook.require_own())?))?;
        let version = Tried::Draft { draft: Box::new(draft.clone()) };
        self.test_suite(caller, &draft.id, &version, TestOptions { against: None, only: Vec::new(), ..options })
    }

    async fn pack_of(&self, draft: &Draft) -> Result<Pack> {
        let draft = draft.clone();
        self.blocking(move |quality| Ok(quality.home.read(|db| draft.build(db))?.1)).await
    }
}

/// Every other one of the failing, up to `most`. The rest show whether an edit helps beyond what the model saw.
fn to_show(failing: impl Iterator<Item = usize>, most: usize) -> Vec<usize> {
    failing.step_by(2).take(most).collect()
}

impl Improvement {
    fn without_edit(message: &str, usage: Usage) -> Self {
        Self { better: false, message: message.to_owned(), edit: None, usage }
    }

    /// An edit is better if more passes, nothing that passed now fails, and what was held back did no worse.
    fn weigh(draft: Draft, (old, new): (Option<&Pack>, &Pack), why: String, marks: &[Mark], usage: Usage) -> Self {
        let row = |(group, label): (ScoreGroup, &str)| {
            let marks = || marks.iter().filter(move |mark| mark.group == group);
            let (before, after) = (Score::sum(marks().map(|it| it.before)), Score::sum(marks().map(|it| it.after)));
            let judged = marks().any(|mark| mark.judged);
            (before.of > 0).then(|| ScoreRow { group, label: label.to_owned(), before, after, judged })
        };
        let groups = [
            (ScoreGroup::Shown, "Tests that the model was shown"),
            (ScoreGroup::HeldBack, "Tests that it was not shown"),
            (ScoreGroup::Lessons, "Your lessons"),
            (ScoreGroup::Neighbours, "Other playbooks' test requests"),
        ];
        let scores: Vec<_> = groups.into_iter().filter_map(row).collect();
        let gain = |row: &ScoreRow| i64::from(row.after.passed) - i64::from(row.before.passed);
        let held_back = scores.iter().find(|row| row.group == ScoreGroup::HeldBack);
        let breaks = marks.iter().any(Mark::is_broken);
        let (better, message) = if breaks || held_back.is_some_and(|row| gain(row) < 0) {
            (false, "Nothing better was found. The last edit that was tried broke something that passed before.")
        } else if scores.is_empty() {
            (false, "There is nothing to score the edit by. Read it and decide for yourself.")
        } else if scores.iter().map(gain).sum::<i64>() <= 0 {
            (false, "Nothing better was found. The last edit that was tried did not raise the score.")
        } else if held_back.is_none() {
            (true, "This edit does better. No test was left to hold back from the model, so it may help only these.")
        } else {
            (true, "This edit does better.")
        };
        let edit = Improved { draft, text: new.skill_text().to_owned(), diff: diff(old, new), why, scores };
        Self { better, message: message.to_owned(), edit: Some(edit), usage }
    }
}
