//! Has a model answer a case, and checks the answer.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use playbook_agent::{Attached, Form};
use playbook_pack::{TestCase, excerpt};
use playbook_store::{CaseResult, CheckVerdict, Checker, TestAnswer, Topic, Usage};
use serde_json::Value;

use super::suite::Side;
use super::test::Test;
use super::{Quality, TestSuite, judge};
use crate::base::{CancellationToken, Code, Error, Progress, Result};
use crate::engine::{Seat, TurnEvent};
use crate::models::{DownloadEvent, ModelChoice};

const LABEL_CHARS: usize = 60;

/// Counts the progress and the cost of one piece of work.
pub(super) struct Examiner<'a> {
    quality: &'a Quality,
    on_progress: &'a (dyn Fn(Progress) + Sync),
    cancel: &'a CancellationToken,
    /// In answers.
    total: u64,
    done: AtomicU64,
    usage: Mutex<Usage>,
}

/// One side of a suite, with its models connected.
pub(super) struct Desk<'a> {
    suite: &'a TestSuite,
    side: &'a Side,
    pub seat: Seat,
    /// `None` if no check needs one.
    judge: Option<Seat>,
}

impl<'a> Examiner<'a> {
    pub fn new(
        quality: &'a Quality,
        total: usize,
        on_progress: &'a (dyn Fn(Progress) + Sync),
        cancel: &'a CancellationToken,
    ) -> Self {
        Self { quality, on_progress, cancel, total: total as u64, done: AtomicU64::new(0), usage: Mutex::default() }
    }

    pub fn usage(&self) -> Usage {
        *self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn seat(&self, choice: Option<ModelChoice>) -> Result<Seat> {
        let Quality { models, engine, .. } = self.quality;
        let choice = models.choice_or_current(choice)?;
        models.download_if_named(&choice, &DownloadEvent::in_words(|words| self.say(&words)), self.cancel).await?;
        engine.seat(Some(choice), self.cancel).await
    }

    pub async fn desk<'d>(&self, suite: &'d TestSuite, side: &'d Side) -> Result<Desk<'d>> {
        let needs_judge = suite.tests.iter().any(|test| suite.is_chosen(test) && !test.case.for_judge().is_empty());
        let judge = if needs_judge { Some(self.seat(suite.options.judge.clone()).await?) } else { None };
        Ok(Desk { suite, side, seat: self.seat(side.model.clone()).await?, judge })
    }

    /// With all its repeats. The result is kept if the suite has this test. An error ends the run.
    pub async fn sit(&self, desk: &Desk<'_>, test: &Test) -> Result<CaseResult> {
        let mut answers = Vec::new();
        for _ in 0..desk.suite.repeats() {
            answers.push(Box::pin(self.answer(desk, test)).await?);
            self.done.fetch_add(1, Ordering::Relaxed);
        }
        let name = |seat: &Seat| seat.model.profile().name;
        let judge = desk.judge.as_ref().filter(|_| !test.case.for_judge().is_empty());
        let result = CaseResult::new(answers, name(&desk.seat), judge.map(name));

        let Some(playbook) = desk.suite.playbook.clone() else { return Ok(result) };
        let keys: Vec<_> = desk.suite.tests.iter().map(|test| test.key.clone()).collect();
        let (side, key, kept) = (desk.side.clone(), test.key.clone(), test.kept.clone());
        let keep = move |quality: &Quality| {
            quality.home.write(Topic::Tests, |db| {
                db.put_test_result(side.sitting(&playbook), (&key, kept.as_ref()), &result)?;
                db.keep_test_results(side.sitting(&playbook), &keys)?;
                Ok(result)
            })
        };
        self.quality.blocking(keep).await
    }

    pub async fn consult(&self, seat: &Seat, form: &Form) -> Result<Option<Value>> {
        let (filled, usage) = self.quality.engine.consult(seat, form, &|event| self.relay(event), self.cancel).await?;
        self.count(usage);
        Ok(filled)
    }

    async fn answer(&self, desk: &Desk<'_>, test: &Test) -> Result<TestAnswer> {
        let (case, loaded) = (&test.case, test.clone());
        self.say(&format!("Asking: {}", excerpt(&case.request, LABEL_CHARS)));
        let attached = match self.quality.blocking(move |_| loaded.attached()).await {
            Ok(attached) => attached,
            Err(error) => return Ok(unchecked(case, String::new(), error)),
        };
        let playbook = desk.side.pack.clone().map(|pack| (desk.suite.name.clone(), pack));
        let (asked, emit) = ((case.request.clone(), attached.clone()), &|event| self.relay(event));
        let tried = match self.quality.engine.try_out(&desk.seat, playbook, asked, emit, self.cancel).await {
            Ok(tried) => tried,
            Err(error) => return Ok(unchecked(case, String::new(), of_one_case(error)?)),
        };
        self.count(tried.usage);
        if let Some(error) = tried.error {
            return Ok(unchecked(case, tried.answer, of_one_case(error)?));
        }

        let mut checks = Vec::new();
        for rule in &case.rules {
            let holds = rule.holds_for(&tried.answer);
            checks.push(CheckVerdict {
                passed: holds.clone().ok(),
                ..unjudged(rule.in_words(), Checker::Rule, holds.err())
            });
        }
        if let Some(seat) = &desk.judge {
            for check in case.for_judge() {
                checks.push(self.judge(seat, (&case.request, &attached), &tried.answer, check).await?);
            }
        }
        checks.extend(foreign(case));
        Ok(TestAnswer { answer: tried.answer, checks, error: None })
    }

    async fn judge(
        &self,
        seat: &Seat,
        asked: (&str, &[Attached]),
        answer: &str,
        check: String,
    ) -> Result<CheckVerdict> {
        let form = judge::form(asked, answer, &check, seat.model.profile().context_tokens);
        match self.consult(seat, &form).await {
            Ok(filled) => Ok(judge::verdict(check, filled.as_ref(), answer)),
            Err(error) => {
                Ok(unjudged(check, Checker::Model, Some(format!("The judge failed. {}", of_one_case(error)?))))
            }
        }
    }

    fn relay(&self, event: TurnEvent) {
        if let TurnEvent::Notice { message } = event {
            self.say(&message);
        }
    }

    fn say(&self, label: &str) {
        let (done, total) = (self.done.load(Ordering::Relaxed), Some(self.total).filter(|total| *total > 0));
        (self.on_progress)(Progress { done, total, label: label.to_owned(), in_bytes: false });
    }

    fn count(&self, usage: Usage) {
        *self.usage.lock().unwrap_or_else(PoisonError::into_inner) += usage;
    }
}

/// Passes on, to end the run, a fault that every later case would meet too.
fn of_one_case(error: Error) -> Result<Error> {
    use Code::{BadEndpoint, Cancelled, ModelNotFound, RateLimited, Unauthorized, Unreachable};
    match error.code {
        BadEndpoint | Cancelled | ModelNotFound | RateLimited | Unauthorized | Unreachable => Err(error),
        code if code.is_cap() => {
            let error = Error::new(code, error.message.replace("You can continue, or raise", "You can raise"));
            if code.is_day_cap() { Err(error) } else { Ok(error) }
        }
        _ => Ok(error),
    }
}

/// A part of an answer may lack what the whole would have had, so it is not checked at all.
fn unchecked(case: &TestCase, answer: String, error: Error) -> TestAnswer {
    let rules = case.rules.iter().map(|rule| unjudged(rule.in_words(), Checker::Rule, None));
    let in_words = case.for_judge().into_iter().map(|check| unjudged(check, Checker::Model, None));
    TestAnswer { answer, checks: rules.chain(in_words).chain(foreign(case)).collect(), error: Some(error.message) }
}

fn foreign(case: &TestCase) -> impl Iterator<Item = CheckVerdict> {
    let note = "This check is a command, or of a kind that Playbooks does not know, so it was not made.";
    case.foreign.iter().map(|text| unjudged(text.clone(), Checker::Rule, Some(note.to_owned())))
}

pub(super) fn unjudged(text: String, by: Checker, note: Option<String>) -> CheckVerdict {
    CheckVerdict { text, passed: None, by, evidence: None, note }
}
