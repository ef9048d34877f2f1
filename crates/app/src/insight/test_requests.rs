//! A draft's test requests: editing them, and running them through the ranking.

use playbook_pack::{TestRequest, TestRequests};
use playbook_store::{Db, PlaybookId};
use serde::Serialize;

use super::Insight;
use super::rivals::Contender;
use crate::base::{Caller, Result};
use crate::library::{Content, Draft, DraftFile};
use crate::routing::Ranking;

/// How far down the ranking a playbook's place is still told.
pub(super) const DEPTH: usize = 20;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct TestRun {
    /// None while the draft's SKILL.md cannot be read.
    pub results: Vec<TestResult>,
    /// Whether embeddings took part. `None` if nothing was ranked.
    pub by_meaning: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct TestResult {
    pub query: String,
    /// Whether search alone would pick the playbook.
    pub fires: bool,
    /// The name of the one that it would pick.
    pub winner: Option<String>,
    /// The playbook's own, from 1.
    pub place: Option<u32>,
}

impl TestResult {
    pub(super) fn of(query: String, playbook: &PlaybookId, ranking: &Ranking) -> Self {
        let mut candidates = ranking.candidates.iter();
        let winner = candidates.clone().find(|candidate| Some(&candidate.playbook) == ranking.picked.as_ref());
        Self {
            query,
            fires: ranking.picked.as_ref() == Some(playbook),
            winner: winner.map(|winner| winner.name.clone()),
            place: (1..).zip(&mut candidates).find(|(_, found)| found.playbook == *playbook).map(|(place, _)| place),
        }
    }
}

impl Insight {
    pub fn list_test_requests(&self, caller: Caller, draft: &Draft) -> Result<Vec<TestRequest>> {
        caller.require_user("test a playbook")?;
        Ok(self.home.read(|db| tests_of(db, draft))?.iter().cloned().collect())
    }

    /// Ranks each against the library as it would be with the draft saved.
    pub fn run_test_requests(&self, caller: Caller, draft: &Draft) -> Result<TestRun> {
        let queries: Vec<_> = self.list_test_requests(caller, draft)?.into_iter().map(|test| test.query).collect();
        let Some(contender) = self.home.read(|db| Contender::of_draft(db, draft))?.filter(|_| !queries.is_empty())
        else {
            return Ok(TestRun::default());
        };
        let rankings = self.routing.what_if(caller, &[contender.unsaved()], &queries, DEPTH)?;
        let results = queries.into_iter().zip(&rankings).map(|(query, found)| TestResult::of(query, &draft.id, found));
        Ok(TestRun { results: results.collect(), by_meaning: rankings.first().map(|ranking| ranking.by_meaning) })
    }

    /// The draft's files with a test request added, or changed. Nothing is stored.
    pub fn put_test_request(
        &self,
        caller: Caller,
        draft: Draft,
        request: TestRequest,
        replaced: Option<&str>,
    ) -> Result<Vec<DraftFile>> {
        caller.require_user("write a playbook")?;
        let mut tests = self.home.read(|db| tests_of(db, &draft))?;
        tests.put(request, replaced)?;
        Ok(with_tests(draft.files, &tests))
    }

    /// The draft's files without a test request. Nothing is stored.
    pub fn remove_test_request(&self, caller: Caller, draft: Draft, query: &str) -> Result<Vec<DraftFile>> {
        caller.require_user("write a playbook")?;
        let mut tests = self.home.read(|db| tests_of(db, &draft))?;
        tests.remove(query);
        Ok(with_tests(draft.files, &tests))
    }
}

fn tests_of(db: &Db, draft: &Draft) -> Result<TestRequests> {
    for path in TestRequests::PATHS {
        if let Some(file) = draft.files.iter().find(|file| file.path == path) {
            return Ok(TestRequests::read(path, draft.file(db, file)?.1.bytes())?);
        }
    }
    Ok(TestRequests::default())
}

/// The file goes with its last request.
fn with_tests(mut files: Vec<DraftFile>, tests: &TestRequests) -> Vec<DraftFile> {
    files.retain(|file| file.path != tests.path());
    if tests.iter().next().is_some() {
        let content = Content::Text { text: tests.text() };
        let place = files.partition_point(|file| file.path.as_str() < tests.path());
        files.insert(place, DraftFile { path: tests.path().to_owned(), executable: false, content });
    }
    files
}
