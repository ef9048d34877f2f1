//! What a run will cost, said before it starts.

use playbook_agent::{Meter, Tokens, estimate_tokens};

use super::suite::Side;
use super::test::Test;
use super::{Quality, TestSuite, counted, judge};
use crate::base::{Caller, Result};
use crate::models::ModelChoice;

/// Guesses, in tokens. A model that reasons first writes more.
const SYSTEM: usize = 500;
const ANSWER: usize = 500;
const VERDICT: usize = 100;
const BYTES_IN_A_TOKEN: usize = 4;

#[derive(Default)]
pub(super) struct Estimate {
    answers: usize,
    verdicts: usize,
    edits: usize,
    micro_dollars: u64,
    unpriced_tokens: u64,
    /// The day's caps, in those two units.
    most: (Option<u64>, Option<u64>),
}

impl Quality {
    /// In a sentence or two.
    pub fn cost_of_tests(&self, caller: Caller, suites: &[TestSuite]) -> Result<String> {
        caller.require_user("test a playbook")?;
        let mut estimate = Estimate::default();
        for suite in suites {
            let tests: Vec<_> = suite.tests.iter().filter(|test| suite.is_chosen(test)).collect();
            suite.sides.iter().try_for_each(|side| estimate.add_tests(self, suite, side, &tests, suite.repeats()))?;
        }
        estimate.in_words(self, "This takes")
    }
}

impl Estimate {
    pub fn add_tests(
        &mut self,
        quality: &Quality,
        suite: &TestSuite,
        side: &Side,
        tests: &[&Test],
        times: usize,
    ) -> Result<()> {
        let playbook = side.pack.as_ref().map_or(0, |pack| estimate_tokens(&pack.skill().body));
        let (mut answering, mut judging) = (Vec::new(), Vec::new());
        for test in tests {
            let asked = estimate_tokens(&test.case.request) + test.file_bytes() / BYTES_IN_A_TOKEN;
            answering.extend(std::iter::repeat_n((SYSTEM + playbook + asked, ANSWER), times));
            for check in test.case.for_judge() {
                let form = judge::form(("", &[]), "", &check, 0);
                judging.extend(std::iter::repeat_n((form.tokens() + asked + ANSWER, VERDICT), times));
            }
        }
        (self.answers, self.verdicts) = (self.answers + answering.len(), self.verdicts + judging.len());
        self.add(quality, &side.model, &answering)?;
        self.add(quality, &suite.options.judge, &judging)
    }

    pub fn add_edits(&mut self, quality: &Quality, side: &Side, times: usize) -> Result<()> {
        let playbook = side.pack.as_ref().map_or(0, |pack| estimate_tokens(pack.skill_text()));
        self.edits += times;
        self.add(quality, &side.model, &vec![(SYSTEM + playbook + 4 * ANSWER, ANSWER); times])
    }

    /// Each exchange is what the model reads and what it writes.
    fn add(&mut self, quality: &Quality, model: &Option<ModelChoice>, exchanges: &[(usize, usize)]) -> Result<()> {
        let meter = quality.engine.caps(Some(&quality.models.choice_or_current(model.clone())?), false)?.meter;
        for &(input, output) in exchanges {
            match meter {
                Meter::Cents { tariff, day, .. } => {
                    let [input, output] = [input, output].map(|count| count.try_into().unwrap_or(u32::MAX));
                    self.micro_dollars += tariff.of(Tokens { input, output, ..Tokens::default() });
                    self.most.0 = Some(u64::from(day) * 10_000);
                }
                Meter::Tokens { day, .. } => {
                    self.unpriced_tokens += (input + output) as u64;
                    self.most.1 = Some(day.into());
                }
                Meter::Free => {}
            }
        }
        Ok(())
    }

    pub fn in_words(&self, quality: &Quality, opening: &str) -> Result<String> {
        let work = [(self.edits, "proposed edit"), (self.answers, "answer"), (self.verdicts, "judged check")];
        let work: Vec<_> =
            work.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun)).collect();
        let work = match &work[..] {
            [first, second, third] => format!("{first}, {second} and {third}"),
            work => work.join(" and "),
        };
        let cents = self.micro_dollars.div_ceil(10_000);
        let thousands = self.unpriced_tokens.div_ceil(1000);
        let unpriced = format!("uses about {thousands},000 tokens of a model with no known price");
        let cost = match (cents, thousands) {
            (0, 0) => "costs nothing".to_owned(),
            (0, _) => unpriced,
            (_, 0) => format!("costs about ${}.{:02}", cents / 100, cents % 100),
            _ => format!("costs about ${}.{:02}. It also {unpriced}", cents / 100, cents % 100),
        };
        let (dollars, tokens) = quality.home.read(|db| Ok(db.spent_today()?))?;
        let passes_cap = self.most.0.is_some_and(|most| dollars + self.micro_dollars > most)
            || self.most.1.is_some_and(|most| tokens + self.unpriced_tokens > most);
        let cap = if passes_cap { " That is more than today's limit allows, so it may stop early." } else { "" };
        Ok(format!("{opening} {work}, and {cost}.{cap}"))
    }
}
