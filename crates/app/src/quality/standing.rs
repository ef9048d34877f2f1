//! How a playbook's versions have done in their answer tests.

use std::collections::HashMap;

use playbook_pack::{AnswerTests, excerpt};
use playbook_store::{Db, PlaybookId, RevisionId, Sitting, TestOutcome};
use serde::Serialize;

use super::suite::model_key;
use super::test::subject_at;
use super::{BoardCase, Quality, TestOptions, counted};
use crate::base::{Caller, Code, Result};
use crate::insight::Tried;

/// How far back the trend goes.
const MOST_VERSIONS: usize = 200;
const MOST_FAILURES: usize = 3;
const FAILURE_CHARS: usize = 80;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct VersionScore {
    pub revision: RevisionId,
    pub passed: u32,
    pub run: u32,
    /// The one in use, or else the one that it was last tested with.
    pub model: String,
    /// Whether some of the verdicts are a model's.
    pub judged: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct TestStanding {
    pub all_pass: bool,
    pub message: String,
    /// The first few that fail, each with its first failing check.
    pub failures: Vec<String>,
}

impl Quality {
    /// The versions that have been tested, newest first.
    pub fn test_trend(&self, caller: Caller, playbook: &PlaybookId) -> Result<Vec<VersionScore>> {
        caller.require_user("see a playbook's tests")?;
        let model = &self.models.choice_or_current(None).map(|model| model_key(&model)).unwrap_or_default();
        self.home.read(|db| {
            let (mut trend, mut known) = (Vec::new(), HashMap::new());
            let history = if db.has_test_results(playbook)? { db.history(playbook)? } else { Vec::new() };
            for revision in history.into_iter().take(MOST_VERSIONS) {
                let subject = subject_at(db, &revision.id)?;
                if !known.contains_key(&subject) {
                    known.insert(subject.clone(), db.test_outcomes(Sitting { playbook, subject: &subject, model })?);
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
        let warning = |message: String| TestStanding { all_pass: false, message, failures: Vec::new() };
        let head = self.home.read(|db| Ok(db.playbook(playbook)?.revision))?;
        let tested = revision.unwrap_or(&head).clone();
        if !self.home.read(|db| has_tests(db, playbook, &tested))? {
            let had_tests = self.home.read(|db| has_tests(db, playbook, &head))?;
            return Ok(had_tests.then(|| warning("This version removes the playbook's answer tests.".to_owned())));
        }
        let suite =
            match self.test_suite(caller, playbook, &Tried::Revision { revision: tested }, TestOptions::default()) {
                Err(error) if error.code == Code::InvalidAnswerTests => {
                    return Ok(Some(warning(error.message)));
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
        let failures = cases.iter().filter(|_| revision.is_some()).filter_map(failure).take(MOST_FAILURES).collect();
        Ok(Some(TestStanding { all_pass: parts[3].0 == cases.len(), message, failures }))
    }
}

fn failure(case: &BoardCase) -> Option<String> {
    let check = case.result(0)?.telling_answer()?.checks.iter().find(|check| check.passed == Some(false))?;
    let [request, check] = [&case.case.request, &check.text].map(|text| excerpt(text, FAILURE_CHARS));
    Some(format!("For “{request}”, this check fails: {check}"))
}

fn has_tests(db: &Db, playbook: &PlaybookId, revision: &RevisionId) -> Result<bool> {
    Ok(db.file(revision, AnswerTests::PATH)?.is_some() || !db.kept_cases(playbook)?.is_empty())
}
