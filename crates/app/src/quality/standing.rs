//! How a playbook's versions have done in their answer tests.

use std::collections::HashMap;

use playbook_pack::AnswerTests;
use playbook_store::{Db, PlaybookId, RevisionId, TestOutcome};
use serde::Serialize;

use super::test::subject_at;
use super::{Quality, TestOptions, counted};
use crate::base::{Caller, Code, Result};
use crate::insight::Tried;

/// How far back the trend goes.
const MOST_VERSIONS: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct VersionScore {
    pub revision: RevisionId,
    pub passed: u32,
    pub run: u32,
    /// The one that it was last tested with.
    pub model: String,
    /// Whether some of the verdicts are a model's.
    pub judged: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct TestStanding {
    pub all_pass: bool,
    pub message: String,
}

impl Quality {
    /// The versions that have been tested, newest first.
    pub fn test_trend(&self, caller: Caller, playbook: &PlaybookId) -> Result<Vec<VersionScore>> {
        caller.require_user("see a playbook's tests")?;
        self.home.read(|db| {
            let (mut trend, mut known) = (Vec::new(), HashMap::new());
            let history = if db.has_test_results(playbook)? { db.history(playbook)? } else { Vec::new() };
            for revision in history.into_iter().take(MOST_VERSIONS) {
                let subject = subject_at(db, &revision.id)?;
                if !known.contains_key(&subject) {
                    known.insert(subject.clone(), db.latest_outcomes(playbook, &subject)?);
                }
                let outcomes = &known[&subject];
                trend.extend(outcomes.first().map(|(model, ..)| VersionScore {
                    revision: revision.id,
                    passed: outcomes.iter().filter(|(_, outcome, _)| *outcome == TestOutcome::Passed).count() as u32,
                    run: outcomes.len() as u32,
                    model: model.clone(),
                    judged: outcomes.iter().any(|(.., judged)| *judged),
                }));
            }
            Ok(trend)
        })
    }

    /// With the model in use, for whoever is about to share or accept `revision`. That is `None` for an update which is
    /// yet to be merged. The standing is `None` if there are no tests.
    pub fn test_standing(
        &self,
        caller: Caller,
        playbook: &PlaybookId,
        revision: Option<&RevisionId>,
    ) -> Result<Option<TestStanding>> {
        caller.require_user("see a playbook's tests")?;
        let tested = revision.cloned().map_or_else(|| self.home.read(|db| Ok(db.playbook(playbook)?.revision)), Ok)?;
        if !self.home.read(|db| has_tests(db, playbook, &tested))? {
            return Ok(None);
        }
        let suite =
            match self.test_suite(caller, playbook, &Tried::Revision { revision: tested }, TestOptions::default()) {
                Err(error) if error.code == Code::InvalidAnswerTests => {
                    return Ok(Some(TestStanding { all_pass: false, message: error.message }));
                }
                suite => suite?,
            };
        let cases = self.test_board(caller, &suite)?.cases;
        let results: Vec<_> = cases.iter().map(|case| case.result(0).filter(|_| revision.is_some())).collect();
        let count = |wanted: &[Option<TestOutcome>]| {
            results.iter().filter(|it| wanted.contains(&it.map(|it| it.outcome))).count()
        };
        let parts = [
            (count(&[Some(TestOutcome::Failed), Some(TestOutcome::Unsteady)]), "fails", "fail"),
            (count(&[Some(TestOutcome::NotJudged)]), "could not be judged", "could not be judged"),
            (count(&[None]), "has not been run on this version", "have not been run on this version"),
            (count(&[Some(TestOutcome::Passed)]), "passes", "pass"),
        ];
        let verb = |&(count, one, many): &(usize, &'static str, &'static str)| if count == 1 { one } else { many };
        let mut message = match parts.iter().filter(|(count, ..)| *count > 0).collect::<Vec<_>>()[..] {
            [] => return Ok(None),
            [all] if all.0 == 1 => format!("Its answer test {}.", verb(all)),
            [all] => format!("Its {} {}.", counted(all.0, "answer test"), verb(all)),
            ref some => {
                let some: Vec<_> = some.iter().map(|part| format!("{} {}", part.0, verb(part))).collect();
                format!("Of its {} answer tests, {}.", cases.len(), some.join(", "))
            }
        };
        if results.iter().flatten().any(|result| result.judge.is_some()) {
            message += " Some checks were judged by a model.";
        }
        Ok(Some(TestStanding { all_pass: parts[3].0 == cases.len(), message }))
    }
}

fn has_tests(db: &Db, playbook: &PlaybookId, revision: &RevisionId) -> Result<bool> {
    Ok(db.file(revision, AnswerTests::PATH)?.is_some() || !db.kept_cases(playbook)?.is_empty())
}
