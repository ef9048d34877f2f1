//! Cases beside their results: as they were last, and from a new run.

use playbook_pack::{CaseId, TestCase};
use playbook_store::{CaseResult, KeptCaseId, TestOutcome, Usage};
use serde::Serialize;

use super::examiner::Examiner;
use super::test::Test;
use super::{Quality, TestSuite};
use crate::base::{Caller, CancellationToken, Error, Progress, Result};

#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct TestBoard {
    pub name: String,
    /// What each of a case's results is of.
    pub sides: Vec<String>,
    /// Those in the pack come first, in its order.
    pub cases: Vec<BoardCase>,
}

#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct BoardCase {
    pub id: CaseId,
    pub case: TestCase,
    /// Set if it stays on this device.
    pub kept: Option<KeptCaseId>,
    /// One for each side, and `None` where it has not been run.
    pub results: Vec<Option<CaseResult>>,
}

#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct TestReport {
    pub boards: Vec<TestBoard>,
    pub usage: Usage,
    /// Why the run ended early. What had been done by then is kept.
    pub stopped: Option<Error>,
    /// Why the second side's did, while the first went on.
    pub uncompared: Option<Error>,
}

impl BoardCase {
    fn new(Test { id, case, kept, .. }: &Test, results: Vec<Option<CaseResult>>) -> Self {
        Self { id: id.clone(), case: case.clone(), kept: kept.clone(), results }
    }

    pub fn result(&self, side: usize) -> Option<&CaseResult> {
        self.results.get(side)?.as_ref()
    }
}

impl TestBoard {
    fn new(suite: &TestSuite, cases: Vec<BoardCase>) -> Self {
        Self { name: suite.name.to_string(), sides: suite.sides.iter().map(|side| side.label.clone()).collect(), cases }
    }
}

impl TestReport {
    /// Those of the side under test.
    pub fn outcomes(&self) -> impl Iterator<Item = Option<TestOutcome>> {
        self.boards.iter().flat_map(|board| &board.cases).map(|case| case.result(0).map(|result| result.outcome))
    }
}

impl Quality {
    /// With the results that have been kept. No model is asked.
    pub fn test_board(&self, caller: Caller, suite: &TestSuite) -> Result<TestBoard> {
        caller.require_user("see a playbook's tests")?;
        let case = |test: &Test| {
            let result = |side: &super::suite::Side| match &suite.playbook {
                Some(playbook) => self.home.read(|db| Ok(db.test_result(side.sitting(playbook), &test.key)?)),
                None => Ok(None),
            };
            Ok(BoardCase::new(test, suite.sides.iter().map(result).collect::<Result<_>>()?))
        };
        Ok(TestBoard::new(suite, suite.tests.iter().map(case).collect::<Result<_>>()?))
    }

    /// The suites share their options. A result is kept as soon as it is there. An error means that nothing was sent.
    pub async fn run_tests(
        &self,
        caller: Caller,
        suites: &[TestSuite],
        on_progress: impl Fn(Progress) + Send + Sync,
        cancel: CancellationToken,
    ) -> Result<TestReport> {
        caller.require_user("test a playbook")?;
        let total = suites.iter().map(|suite| suite.size() * suite.sides.len() * suite.repeats()).sum();
        let examiner = Examiner::new(self, total, &on_progress, &cancel);
        let (mut boards, mut faults) = (Vec::new(), [None, None]);
        for suite in suites {
            let mut desks = Vec::new();
            for side in &suite.sides {
                desks.push(examiner.desk(suite, side).await?);
            }
            let mut cases = Vec::new();
            for test in suite.tests.iter().filter(|test| suite.is_chosen(test)) {
                let mut results = vec![None; desks.len()];
                for (side, (desk, result)) in desks.iter().zip(&mut results).enumerate() {
                    if faults[0].is_none() && faults[side].is_none() {
                        *result = examiner.sit(desk, test).await.map_err(|error| faults[side] = Some(error)).ok();
                    }
                }
                cases.push(BoardCase::new(test, results));
            }
            boards.push(TestBoard::new(suite, cases));
        }
        let [stopped, uncompared] = faults;
        Ok(TestReport { boards, usage: examiner.usage(), stopped, uncompared })
    }
}
