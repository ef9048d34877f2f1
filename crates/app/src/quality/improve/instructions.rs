//! A small edit of the instructions, from the failing cases and the lessons.

use playbook_agent::{enclose_for_prompt, escape_for_prompt};
use playbook_pack::{CaseId, TestCase, excerpt};
use playbook_store::{CaseResult, Lesson};

use super::edit::{PASSAGE_CHARS, commands, copies_a_detail, edited, failure, form};
use super::{Improvement, Mark, NO_EDIT, Score, ScoreGroup, TRIES, to_show};
use crate::base::{Caller, CancellationToken, Code, Error, Progress, Result};
use crate::library::Draft;
use crate::quality::cost::Estimate;
use crate::quality::examiner::{Desk, Examiner};
use crate::quality::suite::Side;
use crate::quality::test::Test;
use crate::quality::{Quality, TestSuite, counted};

const MOST_SHOWN: usize = 4;
const MOST_LESSONS: usize = 6;

/// What an edit is made from and scored by: the suite's tests, and then the latest lessons as tests.
struct Material {
    lessons: Vec<Lesson>,
    /// With the lessons, and so not one whose results are kept.
    of_lessons: TestSuite,
}

impl Quality {
    fn material(&self, caller: Caller, suite: &TestSuite) -> Result<Material> {
        let mut lessons = suite.playbook.as_ref().map_or(Ok(Vec::new()), |id| self.list_lessons(caller, id))?;
        lessons.truncate(MOST_LESSONS);
        if lessons.is_empty() && suite.tests.is_empty() {
            let message =
                "There is nothing to improve it by. Add an answer test, or give one of its answers a thumbs-down.";
            return Err(Error::new(Code::NoTests, message));
        }
        let test = |Lesson { request, note, .. }: &Lesson| {
            let check = format!("The answer takes in this remark, which was made about an earlier answer: {note}");
            let case = TestCase { request: request.clone(), in_words: vec![check], ..TestCase::default() };
            Test::new(CaseId::Text("lesson".to_owned()), case, Vec::new(), None)
        };
        let tests = lessons.iter().filter(|lesson| !lesson.request.is_empty()).map(test).collect();
        Ok(Material { lessons, of_lessons: TestSuite { playbook: None, tests, ..suite.clone() } })
    }

    pub(super) fn estimate_instructions(&self, caller: Caller, suite: &TestSuite) -> Result<Estimate> {
        let (material, mut estimate) = (self.material(caller, suite)?, Estimate::default());
        let tests: Vec<_> = suite.tests.iter().chain(&material.of_lessons.tests).collect();
        estimate.add_tests(self, suite, &suite.sides[0], &tests, (1 + TRIES) * suite.repeats())?;
        estimate.add_edits(self, &suite.sides[0], TRIES).map(|()| estimate)
    }

    pub(super) async fn improve_instructions(
        &self,
        caller: Caller,
        draft: Draft,
        suite: &TestSuite,
        on_progress: &(dyn Fn(Progress) + Sync),
        cancel: &CancellationToken,
    ) -> Result<Improvement> {
        let (Material { lessons, of_lessons }, side) = (self.material(caller, suite)?, &suite.sides[0]);
        let total = (suite.tests.len() + of_lessons.tests.len()) * (1 + TRIES) * suite.repeats();
        let examiner = &Examiner::new(self, total, on_progress, cancel);
        let desk = examiner.desk(suite, side).await?;
        let before = sit_all(examiner, &desk, suite).await?;
        let fails = |place: &usize| verdicts(&before[*place]).any(|passed| passed == Some(false));
        let shown = to_show((0..before.len()).filter(fails), MOST_SHOWN);
        if shown.is_empty() && lessons.is_empty() {
            let message = "No check fails and there are no lessons, so there is nothing to improve.";
            return Ok(Improvement::without_edit(&(message.to_owned() + &unjudged(before.iter())), examiner.usage()));
        }
        let lessons_before = sit_all(examiner, &examiner.desk(&of_lessons, side).await?, &of_lessons).await?;

        let mut asked = enclose_for_prompt("playbook", &draft.body);
        asked.extend(shown.iter().map(|place| failure(&suite.tests[*place].case, &before[*place])));
        asked.extend(
            lessons
                .iter()
                .map(|lesson| format!("\n\nThe user wants a rule for this: {}", escape_for_prompt(&lesson.note))),
        );
        let requests = shown.iter().map(|place| &suite.tests[*place]).map(|test| test.case.request.as_str());
        let requests: Vec<_> = requests.collect();
        let known = lessons.iter().fold(draft.body.clone(), |known, lesson| format!("{known}\n{}", lesson.note));
        let mut last = Improvement::without_edit(NO_EDIT, examiner.usage());
        for _ in 0..TRIES {
            let filled = examiner.consult(&desk.seat, &form(&draft.body, &asked)).await?.unwrap_or_default();
            asked += &format!(
                "\n\nThese edits were tried, so make another: {}",
                escape_for_prompt(&filled["edits"].to_string())
            );
            let Some(body) = edited(&draft.body, &filled["edits"]) else { continue };
            if copies_a_detail(&body, &requests, &known) {
                asked += "\nThey hold a detail of one request. Write an instruction for all requests, and no answer.";
                continue;
            }
            let draft = Draft { body, ..draft.clone() };
            let Ok(pack) = self.pack_of(&draft).await else { continue };
            if side.pack.as_ref().is_some_and(|old| commands(old) != commands(&pack)) {
                continue;
            }
            let new = &Side::new("", Some(pack.clone()), side.model.clone());
            let after = sit_all(examiner, &examiner.desk(suite, new).await?, suite).await?;
            let lessons_after = sit_all(examiner, &examiner.desk(&of_lessons, new).await?, &of_lessons).await?;

            let group = |place| if shown.contains(&place) { ScoreGroup::Shown } else { ScoreGroup::HeldBack };
            let tests = before.iter().zip(&after).enumerate().map(|(place, pair)| mark(group(place), pair));
            let learnt = lessons_before.iter().zip(&lessons_after).map(|pair| mark(ScoreGroup::Lessons, pair));
            let (marks, why) = (tests.chain(learnt).collect::<Vec<_>>(), filled["why"].as_str().unwrap_or_default());
            last =
                Improvement::weigh(draft, (side.pack.as_ref(), &pack), excerpt(why, PASSAGE_CHARS), &marks, last.usage);
            if last.better || marks.iter().all(|mark| mark.before.of == 0) {
                break;
            }
            if marks.iter().any(Mark::is_broken) {
                asked += "\nThey spoilt the answers to other requests. Say when the rule holds, and when it does not.";
            }
        }
        last.message += &unjudged(before.iter().chain(&lessons_before));
        Ok(Improvement { usage: examiner.usage(), ..last })
    }
}

async fn sit_all(examiner: &Examiner<'_>, desk: &Desk<'_>, suite: &TestSuite) -> Result<Vec<CaseResult>> {
    let mut results = Vec::new();
    for test in &suite.tests {
        results.push(examiner.sit(desk, test).await?);
    }
    Ok(results)
}

/// A check that could not be judged before says nothing of the edit. One that cannot be judged after it is lost.
fn mark(group: ScoreGroup, (before, after): (&CaseResult, &CaseResult)) -> Mark {
    let pairs: Vec<_> = verdicts(before).zip(verdicts(after)).filter(|(before, _)| before.is_some()).collect();
    let score = |verdict: Option<bool>| Score { passed: (verdict == Some(true)).into(), of: 1 };
    Mark {
        group,
        before: Score::sum(pairs.iter().map(|(before, _)| score(*before))),
        after: Score::sum(pairs.iter().map(|(_, after)| score(*after))),
        judged: before.judge.is_some(),
    }
}

fn verdicts(result: &CaseResult) -> impl Iterator<Item = Option<bool>> {
    result.answers.iter().flat_map(|answer| &answer.checks).map(|check| check.passed)
}

/// The end of a message.
fn unjudged<'a>(results: impl Iterator<Item = &'a CaseResult>) -> String {
    match results.flat_map(verdicts).filter(Option::is_none).count() {
        0 => String::new(),
        count => format!(" {} could not be judged, which no score counts.", counted(count, "check")),
    }
}
