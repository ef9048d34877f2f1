//! What a turn leaves behind beside its answer: why it used its playbooks, and that it did.

use playbook_agent::{Library, Listed};
use playbook_store::{Considered, How, ListingKind, Occasion, Reasons, Topic, Turn, TurnStatus};
use tokio::task::spawn_blocking;

use super::Chat;
use crate::base::{Code, Result};
use crate::engine::{Emit, Plan, TurnEvent};
use crate::routing::Candidate;

impl Chat {
    pub(super) async fn explain(&self, plan: Plan, turn: &Turn, emit: Emit<'_>) {
        let (chat, ended) = (self.clone(), turn.clone());
        match spawn_blocking(move || chat.keep_reasons(&plan, &ended)).await.unwrap_or_else(|bug| Err(bug.into())) {
            // A turn that was deleted meanwhile needs no record.
            Err(error) if error.code != Code::NotFound => {
                emit(TurnEvent::Warning {
                    message: format!("The reason for this choice of playbook could not be saved. {error}"),
                });
            }
            _ => {}
        }
    }

    /// At the turn's end, so that ranking a library whose whole listing is sent delays no request.
    fn keep_reasons(&self, plan: &Plan, turn: &Turn) -> Result<()> {
        let shown = plan.view.listed().filter(|_| !plan.view.closed);
        let is_named = turn.playbooks.first().is_some_and(|used| used.how == How::Named);
        let had_choice = !is_named && plan.occasion != Occasion::Continued || matches!(shown, Some(Listed::Best(_)));
        let ranking = had_choice.then(|| plan.view.ranking()).transpose()?;
        let (listing, listed) = match shown {
            Some(Listed::Whole) => (ListingKind::Whole, count(plan.view.entries().count())),
            Some(Listed::Best(best)) => (ListingKind::Ranked, count(best)),
            None => {
                let is_asked = turn.model.is_some() && plan.shortlist.is_some();
                let kind = if is_asked { ListingKind::Shortlist } else { ListingKind::None };
                (kind, count(plan.shortlist.iter().flatten().count()))
            }
        };
        let considered = |(place, candidate): (u32, &Candidate)| {
            let Candidate { playbook, name, score, words, similarity, example } = candidate.clone();
            let by_example = example.is_some();
            let listed = plan.shortlist.as_ref().map_or(place <= listed, |shortlist| shortlist.contains(&playbook));
            Considered { playbook, name, place, score, words, similarity, by_example, listed }
        };
        let reasons = Reasons {
            occasion: plan.occasion,
            learned: plan.learned,
            listing,
            listed,
            total: ranking.map_or(listed, |ranking| ranking.total),
            by_meaning: ranking.map(|ranking| ranking.by_meaning),
            used: count(turn.playbooks.len()),
            candidates: (1..).zip(ranking.iter().flat_map(|ranking| &ranking.candidates)).map(considered).collect(),
        };
        let carried_on = if plan.occasion == Occasion::Continued { plan.view.given.len() } else { 0 };
        let ran = turn.playbooks.iter().skip(carried_on).filter(|_| turn.status != TurnStatus::Failed);
        self.home.write(Topic::Conversations, |db| {
            db.add_reasons(&turn.id, reasons)?;
            Ok(ran.into_iter().try_for_each(|used| db.add_use(used, turn.owner.conversation(), turn.created_at))?)
        })
    }
}

fn count(items: usize) -> u32 {
    items.try_into().unwrap_or(u32::MAX)
}
