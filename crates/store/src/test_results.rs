//! What came of a playbook's answer tests.

use serde::{Deserialize, Serialize};

use crate::deletions::NOT_DELETED;
use crate::values::{Json, Word};
use crate::{Db, KeptCaseId, PlaybookId, Result, Timestamp};

/// For each playbook. The oldest go first.
const MOST_KEPT: u32 = 5000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum TestOutcome {
    Passed,
    Failed,
    /// It passed on some repeats, and failed on others.
    Unsteady,
    /// No check failed, but not all could be made.
    NotJudged,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Checker {
    Rule,
    Model,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct CheckVerdict {
    pub text: String,
    /// `None` if it was not judged.
    pub passed: Option<bool>,
    pub by: Checker,
    /// The words of the answer that a model has gone by.
    pub evidence: Option<String>,
    /// A model's reason, or why there is no verdict.
    pub note: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct TestAnswer {
    pub answer: String,
    pub checks: Vec<CheckVerdict>,
    /// Why nothing could be checked.
    pub error: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct CaseResult {
    pub outcome: TestOutcome,
    /// One for each repeat.
    pub answers: Vec<TestAnswer>,
    pub model: String,
    /// `None` if all checks are by rule.
    pub judge: Option<String>,
    pub created_at: Timestamp,
}

/// The results of one model with one state of a playbook.
#[derive(Debug, Clone, Copy)]
pub struct Sitting<'a> {
    pub playbook: &'a PlaybookId,
    pub subject: &'a str,
    pub model: &'a str,
}

impl TestAnswer {
    pub fn outcome(&self) -> TestOutcome {
        let any = |verdict| self.checks.iter().any(|check| check.passed == verdict);
        match (any(Some(false)), any(None) || self.checks.is_empty()) {
            (true, _) => TestOutcome::Failed,
            (false, true) => TestOutcome::NotJudged,
            (false, false) => TestOutcome::Passed,
        }
    }
}

impl CaseResult {
    pub fn new(answers: Vec<TestAnswer>, model: String, judge: Option<String>) -> Self {
        let any = |outcome| answers.iter().any(|answer| answer.outcome() == outcome);
        let outcome = match (any(TestOutcome::Passed), any(TestOutcome::Failed)) {
            (true, true) => TestOutcome::Unsteady,
            (false, true) => TestOutcome::Failed,
            (true, false) if !any(TestOutcome::NotJudged) => TestOutcome::Passed,
            (_, false) => TestOutcome::NotJudged,
        };
        Self { outcome, answers, model, judge, created_at: Timestamp::now() }
    }

    /// The answer that shows best what is wrong, or else the first.
    pub fn telling_answer(&self) -> Option<&TestAnswer> {
        let with = |outcome| self.answers.iter().find(|answer| answer.outcome() == outcome);
        with(TestOutcome::Failed).or(with(TestOutcome::NotJudged)).or(self.answers.first())
    }
}

impl Db<'_> {
    pub fn test_result(&self, Sitting { playbook, subject, model }: Sitting, test: &str) -> Result<Option<CaseResult>> {
        let sql = "SELECT result FROM test_results WHERE playbook = ? AND subject = ? AND model = ? AND test = ?";
        self.optional(sql, (playbook, subject, model, test), |row| Ok(row.get::<_, Json<_>>(0)?.0))
    }

    /// For each case: the model's name, the outcome, and whether a model judged it. If the model has no results, they
    /// are of the one that was tested last.
    pub fn test_outcomes(
        &self,
        Sitting { playbook, subject, model }: Sitting,
    ) -> Result<Vec<(String, TestOutcome, bool)>> {
        let sql = format!(
            "SELECT result ->> 'model', outcome, result ->> 'judge' NOT NULL FROM test_results
             WHERE playbook = ?1 AND subject = ?2 AND coalesce(kept_case, '') {NOT_DELETED}
               AND model = (SELECT model FROM test_results WHERE playbook = ?1 AND subject = ?2 
                            ORDER BY model = ?3 DESC, key DESC)"
        );
        self.all(&sql, (playbook, subject, model), |row| Ok((row.get(0)?, row.get::<_, Word<_>>(1)?.0, row.get(2)?)))
    }

    pub fn has_test_results(&self, playbook: &PlaybookId) -> Result<bool> {
        Ok(self.optional("SELECT 1 FROM test_results WHERE playbook = ?", [playbook], |_| Ok(()))?.is_some())
    }

    /// Nothing is kept for a playbook or a case that has been erased meanwhile.
    pub fn put_test_result(
        &self,
        Sitting { playbook, subject, model }: Sitting,
        (test, kept_case): (&str, Option<&KeptCaseId>),
        result: &CaseResult,
    ) -> Result<()> {
        self.execute(
            "REPLACE INTO test_results (playbook, subject, model, test, kept_case, outcome, result)
             SELECT id, ?2, ?3, ?4, ?5, ?6, ?7 FROM playbooks
             WHERE id = ?1 AND (?5 IS NULL OR ?5 IN (SELECT id FROM kept_cases))",
            (playbook, subject, model, test, kept_case, Word(result.outcome), Json(result)),
        )?;
        let sql = "DELETE FROM test_results WHERE key IN (
                       SELECT key FROM test_results WHERE playbook = ? ORDER BY key DESC LIMIT -1 OFFSET ?)";
        self.execute(sql, (playbook, MOST_KEPT)).map(drop)
    }

    /// Drops the results of cases that have been changed or removed.
    pub fn keep_test_results(&self, Sitting { playbook, subject, model }: Sitting, tests: &[String]) -> Result<()> {
        let sql = "DELETE FROM test_results
                   WHERE playbook = ? AND subject = ? AND model = ? AND test NOT IN (SELECT value FROM json_each(?))";
        self.execute(sql, (playbook, subject, model, Json(tests))).map(drop)
    }
}
