//! Test requests and rivals as problems, for `playbook check`.

use std::collections::HashSet;

use playbook_pack::{Field, Name, Pack, Plan, Problem, Severity, TestRequests};
use playbook_store::PlaybookId;

use super::Insight;
use super::rivals::{Contender, Reach, Rivals};
use super::test_requests::{DEPTH, TestResult};
use crate::base::{Caller, Result};
use crate::chat::title;
use crate::library::stale_steps::stale_steps;
use playbook_store::Playbook;

/// What a check keeps of a pack, since it holds all of a folder's at once.
pub(crate) struct Examinee {
    name: Name,
    skill: Pack,
    tests: TestRequests,
}

impl Examinee {
    pub(crate) fn new(name: Name, pack: &Pack) -> playbook_pack::Result<Self> {
        // `playbook_pack::check` reports a broken file.
        let tests = TestRequests::of(pack).unwrap_or_default();
        Ok(Self { name, skill: Pack::from_skill(pack.skill_text())?, tests })
    }
}

impl Insight {
    /// A playbook's warnings, its failing test requests, those that it takes from others, and its near-duplicates.
    pub fn check_playbook(&self, caller: Caller, playbook: &Playbook) -> Result<Vec<Problem>> {
        caller.require_user("check a playbook")?;
        let pack = self.home.read(|db| Ok(db.pack(&playbook.revision)?))?;
        let examinee = Examinee::new(playbook.name.clone(), &pack)?;
        let mut problems = crate::library::declared::check_pack(&pack);
        let plan = Plan::of(&pack).unwrap_or_default();
        let stale = self.home.read(|db| stale_steps(db, &playbook.id, &plan, pack.skill()))?;
        problems
            .extend(stale.map(|stale| Problem { severity: Severity::Warning, ..Problem::in_plan(1, stale.message) }));
        problems.extend(self.examine(caller, vec![(playbook.id.clone(), examinee)])?.concat());
        Ok(problems)
    }

    /// The problems of each, were all imported over the user's own playbooks of their names.
    pub(crate) fn examine_as_imported(&self, caller: Caller, packs: Vec<Examinee>) -> Result<Vec<Vec<Problem>>> {
        let mut replaced = HashSet::new();
        let with_id = |pack: Examinee| {
            let namesake = self.home.read(|db| Ok(db.own_playbook_named(pack.name.as_str())?))?;
            let id = namesake.map(|namesake| namesake.id).filter(|id| replaced.insert(id.clone()));
            Ok((id.unwrap_or_else(PlaybookId::generate), pack))
        };
        let packs = packs.into_iter().map(with_id).collect::<Result<_>>()?;
        self.examine(caller, packs)
    }

    fn examine(&self, caller: Caller, packs: Vec<(PlaybookId, Examinee)>) -> Result<Vec<Vec<Problem>>> {
        let split = |(playbook, Examinee { name, skill, tests })| {
            (Contender { playbook, name: Name::to_string(&name), pack: skill }, tests)
        };
        let (contenders, tests): (Vec<Contender>, Vec<TestRequests>) = packs.into_iter().map(split).unzip();
        let unsaved: Vec<_> = contenders.iter().map(Contender::unsaved).collect();
        let requests: Vec<_> = tests.iter().flat_map(TestRequests::iter).map(|test| test.query.clone()).collect();
        let rankings =
            if requests.is_empty() { Vec::new() } else { self.routing.what_if(caller, &unsaved, &requests, DEPTH)? };
        let mut rankings = rankings.iter();
        let rivals = self.rivals_of(caller, &unsaved, Reach::THOROUGH)?;

        let problems = contenders.iter().zip(&tests).zip(rivals).map(|((contender, tests), rivals)| {
            let failures = tests.iter().zip(&mut rankings).filter_map(|(test, ranking)| {
                let result = TestResult::of(test.query.clone(), &contender.playbook, ranking);
                (result.fires != test.should_trigger).then(|| Problem {
                    path: tests.path().to_owned(),
                    line: tests.line_of(&test.query).and_then(|line| line.try_into().ok()),
                    ..Problem::error(Field::File, failure(&result, contender))
                })
            });
            failures.chain(rivals.problems()).collect()
        });
        Ok(problems.collect())
    }
}

fn failure(TestResult { query, fires, winner, place }: &TestResult, contender: &Contender) -> String {
    let query = quoted(query);
    let outcome = match (winner, place) {
        _ if *fires => return format!("It should not be chosen for {query}, but it is."),
        _ if !contender.pack.skill().invocation.by_model() => "the model is not allowed to start it".to_owned(),
        (Some(winner), _) => format!("\"{winner}\" is chosen instead"),
        (None, Some(_)) => "the match is too weak".to_owned(),
        (None, None) => "no playbook matches".to_owned(),
    };
    format!("It should be chosen for {query}, but {outcome}.")
}

impl Rivals {
    pub fn problems(&self) -> Vec<Problem> {
        let taken = self.losses.iter().flat_map(|loss| {
            let message = |request: &String| {
                format!("It would be chosen for {}, which is a test request of \"{}\".", quoted(request), loss.name)
            };
            loss.requests.iter().map(move |request| Problem::error(Field::Description, message(request)))
        });
        let twins = self.duplicates.iter().map(|twin| Problem {
            severity: Severity::Warning,
            ..Problem::error(Field::Description, format!("It is nearly the same as \"{}\".", twin.name))
        });
        taken.chain(twins).collect()
    }
}

/// Its start, on one line, so that a request cannot pass for another problem in a log.
fn quoted(request: &str) -> String {
    format!("\"{}\"", title(request))
}
