//! Which playbook a turn gets when the user names none, and the model does not load one itself.
//!
//! What the user has said of the request before goes first, with every model. Otherwise search narrows the library to
//! a few, and the model picks one or none. With no model, the user does.

use playbook_agent::{Choice, Consultant, Contender, Entry, Event, Question, Tooling, escape_for_prompt, fill_prompt};
use playbook_store::{How, PlaybookId, UsedPlaybook};

use super::plan::Plan;
use crate::base::Result;
use crate::routing::{Candidate, Certainty, opening};

/// Each costs a small model a second of reading, and makes a wrong pick likelier.
const FOR_MODEL: usize = 8;
/// One that scores this much less than the best is not worth that second.
const FAR_BEHIND: f32 = 0.3;
/// Words alone miss most requests, so the model is then shown others too: all of a small library.
const FOR_MODEL_BY_WORDS: usize = 24;
const FOR_USER: usize = 3;
/// What a playbook's similarity counts in logits, and the one that speaks neither for nor against it. That is low,
/// since a pick is checked and a "none" is not.
const SIMILARITY_WEIGHT: f32 = 10.0;
const MIDDLING: f32 = 0.1;
/// Where words rank alone, a sure match counts as this similar.
const SURE_BY_WORDS: f32 = 0.6;

impl Plan {
    /// Applies the playbook that the user has taught for this request, and bars those that were wrong for it.
    pub(super) fn follow_corrections(&mut self, tooling: Tooling) -> Result<()> {
        if !self.applied.is_empty() || self.view.closed {
            return Ok(());
        }
        let misfired = self.engine.home.read(|db| Ok(db.misfired(opening(&self.view.request))?))?;
        self.view.barred = misfired.iter().map(|misfired| misfired.playbook.clone()).collect();
        if self.may_pick && misfired.iter().any(|misfired| misfired.declined) {
            self.learned = true;
            self.decline();
        } else if self.may_pick && self.view.snapshot.is_taught() {
            self.learned = self.pick(Certainty::Taught)?;
        }
        if tooling == Tooling::All && !self.learned {
            let notes = [self.reminder.take(), self.barred_note(), self.taught_note()?];
            self.reminder = notes.into_iter().flatten().reduce(|a, b| format!("{a}\n\n{b}"));
        }
        Ok(())
    }

    /// A guess would often be wrong, so it takes only what search is sure of, and else names the likeliest.
    pub(super) fn pick_without_model(&mut self) -> Result<()> {
        self.follow_corrections(Tooling::None)?;
        if self.may_pick && !self.pick(Certainty::Sure)? {
            let likeliest = self.candidates()?.take(FOR_USER).map(|found| found.playbook.clone()).collect();
            self.shortlist = Some(likeliest);
        }
        Ok(())
    }

    /// Has the model pick among the nearest, unless the turn's playbooks are settled already.
    pub(super) async fn choose(&mut self, consultant: &Consultant<'_>) -> Result<Option<UsedPlaybook>> {
        if !std::mem::take(&mut self.may_pick) {
            return Ok(None);
        }
        let (ids, contenders): (Vec<_>, Vec<_>) = self.contenders()?.into_iter().unzip();
        self.shortlist = Some(ids.clone());
        if ids.is_empty() {
            return Ok(None);
        }
        let attached = self.attached.iter().map(|file| format!(" (attached: {})", file.name));
        let request = self.input.clone() + &attached.collect::<String>();
        let chosen = match consultant.choose(&Question::which_playbook(&request, &contenders)).await? {
            Choice::Picked(place) => {
                let is_small = consultant.model.profile().tooling == Tooling::Few;
                let check = Question::does_it_fit(&request, &contenders[place]);
                let fits = !is_small || consultant.choose(&check).await? != Choice::None;
                self.view.for_request(&ids[place], How::Model).filter(|_| fits)
            }
            Choice::None => None,
            Choice::Unclear => {
                let warning = "The model did not say which playbook fits, so search chose by itself.";
                (consultant.on_event)(Event::Warning(warning.to_owned()));
                self.picked(Certainty::Sure)?
            }
        };
        chosen.iter().try_for_each(|used| self.apply(used.clone()))?;
        Ok(chosen)
    }

    /// Applies what search picks, if it is at least this sure. Returns whether it did.
    fn pick(&mut self, least: Certainty) -> Result<bool> {
        self.picked(least)?.map_or(Ok(false), |used| self.apply(used).map(|()| true))
    }

    fn picked(&self, least: Certainty) -> Result<Option<UsedPlaybook>> {
        let ranking = self.view.ranking()?;
        let picked = ranking.picked.as_ref().filter(|_| ranking.certainty >= Some(least));
        Ok(picked.and_then(|id| self.view.for_request(id, How::Search)))
    }

    fn candidates(&self) -> Result<impl Iterator<Item = &Candidate>> {
        Ok(self.view.ranking()?.candidates.iter().filter(|found| !self.view.barred.contains(&found.playbook)))
    }

    fn contenders(&self) -> Result<Vec<(PlaybookId, Contender)>> {
        let (snapshot, by_meaning) = (&self.view.snapshot, self.view.ranking()?.by_meaning);
        let least = self.candidates()?.next().map_or(0.0, |best| best.score - FAR_BEHIND);
        let near = self.candidates()?.take(FOR_MODEL).filter(|found| found.score >= least);
        let mut found: Vec<_> = near.map(|it| (&it.playbook, Some(it))).collect();
        if !by_meaning && snapshot.playbooks().nth(FOR_MODEL_BY_WORDS).is_none() {
            let is_new = |id: &&PlaybookId| !self.view.barred.contains(id) && found.iter().all(|(had, _)| had != id);
            let others: Vec<_> = snapshot.playbooks().map(|playbook| &playbook.id).filter(is_new).collect();
            found.extend(others.into_iter().map(|id| (id, None)));
        }
        let sure = self.picked(Certainty::Sure)?.map(|used| used.playbook);
        let contender = |(id, found): (&PlaybookId, Option<&Candidate>)| {
            let playbook = snapshot.playbook(id)?;
            let entry = Entry { name: playbook.call_name.clone(), description: playbook.summary.clone() };
            let example = found.and_then(|found| snapshot.taught(found)).map(str::to_owned);
            let similarity =
                found.and_then(|it| it.similarity).or((sure.as_ref() == Some(id)).then_some(SURE_BY_WORDS));
            let weight = similarity.map_or(0.0, |similarity| SIMILARITY_WEIGHT * (similarity - MIDDLING));
            Some((id.clone(), Contender { entry, example, weight }))
        };
        Ok(found.into_iter().filter_map(contender).collect())
    }

    fn barred_note(&self) -> Option<String> {
        let barred = self.view.barred.iter().filter_map(|id| self.view.snapshot.playbook(id));
        let names = barred.map(|playbook| playbook.call_name.clone()).reduce(|a, b| format!("{a}, {b}"))?;
        Some(fill_prompt(include_str!("prompts/barred.txt"), &[("names", &escape_for_prompt(&names))]))
    }

    /// For a request that is like one that the user has taught, but is not the same.
    fn taught_note(&self) -> Result<Option<String>> {
        if !self.view.snapshot.is_taught() {
            return Ok(None);
        }
        let note = |found: &Candidate| {
            let [name, request] = [&found.name, self.view.snapshot.taught(found)?].map(escape_for_prompt);
            Some(fill_prompt(include_str!("prompts/taught.txt"), &[("name", &name), ("request", &request)]))
        };
        Ok(self.candidates()?.take(FOR_USER).find_map(note))
    }
}
