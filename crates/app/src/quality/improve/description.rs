//! A better description, by the playbook's test requests and those of its neighbours.

use std::sync::Arc;

use playbook_agent::{Form, enclose_for_prompt, escape_for_prompt};
use playbook_pack::{excerpt, limits, one_line};
use serde_json::json;

use super::{Improvement, Mark, NO_EDIT, Score, ScoreGroup, TRIES, to_show};
use crate::base::{Caller, CancellationToken, Code, Error, Progress, Result};
use crate::insight::Probe;
use crate::library::Draft;
use crate::quality::cost::Estimate;
use crate::quality::examiner::Examiner;
use crate::quality::judge::start;
use crate::quality::{Quality, TestSuite};

const MOST_SHOWN: usize = 8;
/// What a playbook is for shows in its start.
const BODY_CHARS: usize = 1200;
const REQUEST_CHARS: usize = 300;
const DESCRIPTION_CHARS: usize = 400;

impl Quality {
    fn probes(&self, caller: Caller, draft: &Draft) -> Result<Vec<Probe>> {
        let probes = self.insight.probes(caller, draft)?;
        let message = if !draft.invocation.by_model() {
            "The agent is not allowed to start this playbook, so no description gets it chosen. Allow that first."
        } else if !probes.iter().any(|probe| probe.should_fire) {
            "There is nothing to improve it by. Add a few test requests that it should be chosen for."
        } else {
            return Ok(probes);
        };
        Err(Error::new(Code::NoTests, message))
    }

    pub(super) fn estimate_description(&self, caller: Caller, draft: &Draft, suite: &TestSuite) -> Result<Estimate> {
        let mut estimate = self.probes(caller, draft).map(|_| Estimate::default())?;
        estimate.add_edits(self, &suite.sides[0], TRIES).map(|()| estimate)
    }

    pub(super) async fn improve_description(
        &self,
        caller: Caller,
        draft: Draft,
        suite: &TestSuite,
        on_progress: &(dyn Fn(Progress) + Sync),
        cancel: &CancellationToken,
    ) -> Result<Improvement> {
        let (examiner, side, probed) = (Examiner::new(self, 0, on_progress, cancel), &suite.sides[0], draft.clone());
        let probes = Arc::new(self.blocking(move |quality| quality.probes(caller, &probed)).await?);
        let passed = |draft: &Draft| {
            let (draft, probes) = (draft.clone(), probes.clone());
            self.blocking(move |quality| quality.insight.passed_probes(caller, &draft, &probes))
        };
        let before = passed(&draft).await?;
        let shown = to_show((0..before.len()).filter(|place| !before[*place]), MOST_SHOWN);
        if shown.is_empty() {
            let message = "Every test request passes, so there is nothing to improve.";
            return Ok(Improvement::without_edit(message, examiner.usage()));
        }

        let playbook = enclose_for_prompt("playbook", &start(&draft.body, BODY_CHARS));
        let mut asked = format!("{playbook}\nDescription: {}", escape_for_prompt(&draft.description));
        for Probe { request, should_fire, .. } in shown.iter().map(|place| &probes[*place]) {
            let fault = if *should_fire { "Missed" } else { "Chosen by mistake for" };
            asked += &format!("\n{fault}: {}", escape_for_prompt(&excerpt(request, REQUEST_CHARS)));
        }
        let text = json!({"type": "string", "maxLength": DESCRIPTION_CHARS});
        let schema = json!({"properties": {"why": text, "description": text}, "required": ["why", "description"]});
        let mut form = Form {
            primer: include_str!("../prompts/description.txt"),
            asked,
            schema,
            doubt: 0.0,
            notice: "Writing a description",
        };

        let seat = examiner.seat(side.model.clone()).await?;
        let mut last = Improvement::without_edit(NO_EDIT, examiner.usage());
        for _ in 0..TRIES {
            let filled = examiner.consult(&seat, &form).await?.unwrap_or_default();
            let [why, description] =
                ["why", "description"].map(|key| one_line(filled[key].as_str().unwrap_or_default()));
            form.asked += &format!("\nThis one did not help, so write another: {}", escape_for_prompt(&description));
            let fits = (1..=limits::PORTABLE_DESCRIPTION_CHARS).contains(&description.chars().count());
            if !fits || description == one_line(&draft.description) {
                continue;
            }
            let draft = Draft { description, ..draft.clone() };
            let (pack, after) = (self.pack_of(&draft).await?, passed(&draft).await?);
            let mark = |(place, probe): (usize, &Probe)| {
                let own = if shown.contains(&place) { ScoreGroup::Shown } else { ScoreGroup::HeldBack };
                let [before, after] =
                    [before[place], after[place]].map(|passed| Score { passed: passed.into(), of: 1 });
                Mark { group: if probe.is_own { own } else { ScoreGroup::Neighbours }, before, after, judged: false }
            };
            let marks: Vec<_> = probes.iter().enumerate().map(mark).collect();
            last = Improvement::weigh(
                draft,
                (side.pack.as_ref(), &pack),
                excerpt(&why, DESCRIPTION_CHARS),
                &marks,
                last.usage,
            );
            if last.better {
                break;
            }
        }
        Ok(Improvement { usage: examiner.usage(), ..last })
    }
}
