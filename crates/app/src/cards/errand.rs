//! Writing playbooks with a small model, which left to itself would not call the tools, or would call them wrongly.
//!
//! It is asked what the user wants done. Then it is held to one call of that tool, in which the playbook is settled and
//! the passage to replace is one of those that it has.

use std::sync::{Arc, LazyLock};

use jiff::tz::TimeZone;
use playbook_agent::{Question, Tool};
use playbook_store::{CardAction, CardState, Db, Turn, TurnId, words};
use regex::Regex;
use serde_json::{Value, json};

use super::Cards;
use super::occasion::Occasion;
use super::propose::Author;
use super::view::Current;
use crate::base::Result;
use crate::routing::{Ranking, opening};
use crate::schedules::times::exact;
use crate::tools::narrowed;

const ACTIONS: [(&str, CardAction); 4] = [
    ("save", CardAction::Save),
    ("edit", CardAction::Edit),
    ("delete", CardAction::Delete),
    ("share", CardAction::Publish),
];
const SCHEDULING: [(&str, CardAction); 1] = [("schedule", CardAction::Schedule)];
/// Added to the model's score, since it is asked only about requests that sound like a schedule.
const FOR_SCHEDULE: f32 = 2.0;
const MOST_NAME_WORDS: usize = 4;
/// The model writes a whole passage anew, at some ten tokens a second.
const PASSAGE_BYTES: usize = 700;
/// A longer playbook would not fit beside the conversation.
const MOST_EDITED_BYTES: usize = 6000;

static ABOUT_PLAYBOOKS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)play ?book|\bskill\b|\b(save|remember|keep) (that|this|it)\b").expect("the pattern is a constant")
});

/// A request that may be about a playbook itself.
pub(crate) struct Wish {
    request: String,
    /// The playbook or draft that it would be about.
    subject: Option<String>,
    /// The one that it shares most words with. That is too little to publish it on.
    likeliest: Option<String>,
    is_draft_waiting: bool,
    occasion: Option<Occasion>,
}

pub(crate) enum Errand {
    Call {
        tool: Arc<dyn Tool>,
        guidance: &'static str,
    },
    /// What to tell the user instead.
    Refuse(String),
}

impl Wish {
    /// `None` if the request names no playbook, does not speak of one, and follows no draft.
    pub(crate) fn of(db: &Db, turn: &Turn, ranking: &Ranking, last_used: Option<&str>) -> Result<Option<Self>> {
        let (request, card) = (opening(&turn.input), db.cards(&turn.owner)?.pop());
        let has_text = |action| matches!(action, CardAction::Save | CardAction::Edit);
        let is_draft_waiting =
            card.as_ref().is_some_and(|card| card.state == CardState::Waiting && has_text(card.action));
        let (named, speaks_of_one) = (named_in(db, request)?, ABOUT_PLAYBOOKS.is_match(&turn.input));
        if named.is_none() && !speaks_of_one && !is_draft_waiting {
            return Ok(None);
        }
        // "the invoice playbook"
        let is_called =
            |name: &str| words(name).any(|word| request.to_lowercase().contains(&format!("{word} playbook")));
        let called = ranking.candidates.iter().map(|found| found.name.clone()).find(|name| is_called(name));
        let earlier = card
            .filter(|card| card.state != CardState::Discarded)
            .map(|card| card.name.to_string())
            .or(last_used.map(str::to_owned));
        let likeliest = ranking.candidates.first().filter(|found| !found.words.is_empty()).map(|it| it.name.clone());
        let subject = named.or(called).or(earlier);
        Ok(Some(Self {
            request: turn.input.clone(),
            subject,
            likeliest,
            is_draft_waiting,
            occasion: Occasion::of(request),
        }))
    }

    /// To ask in turn, each with what its answers stand for.
    pub(crate) fn questions(&self) -> Vec<(Question, &'static [(&'static str, CardAction)])> {
        let ask = |primer, context, lean: f32, actions: &'static [(&str, CardAction)]| {
            let answers = actions.iter().map(|(word, _)| ((*word).to_owned(), lean)).collect();
            (Question::new(primer, context, &self.request, answers, "Working out what to do"), actions)
        };
        let context =
            if self.is_draft_waiting { "The person has just been shown a draft of a playbook.\n" } else { "" };
        // One that speaks of "the playbook" may well be about its text.
        let lean = if ABOUT_PLAYBOOKS.is_match(&self.request) { 0.0 } else { FOR_SCHEDULE };
        let times = self.occasion.map(|_| ask(include_str!("prompts/choose_schedule.txt"), "", lean, &SCHEDULING));
        times.into_iter().chain([ask(include_str!("prompts/choose_action.txt"), context, 0.0, &ACTIONS)]).collect()
    }

    pub(crate) fn errand(&self, cards: &Cards, turn: &TurnId, action: CardAction) -> Result<Errand> {
        let subject = self.subject.as_ref().or(self.likeliest.as_ref().filter(|_| action != CardAction::Publish));
        let (guidance, fields) = match (action, subject) {
            (CardAction::Save, _) => (include_str!("prompts/errand_save.txt"), new_playbook()),
            (_, None) => return Ok(Errand::Refuse("Which playbook do you mean? Say its name.".to_owned())),
            (CardAction::Edit, Some(name)) => {
                let source = cards.home.read(|db| Author::new(db, turn)?.source(name))?;
                let passages = passages(&source);
                if source.len() > MOST_EDITED_BYTES || passages.is_empty() {
                    return Ok(Errand::Refuse(format!(
                        "The built-in model cannot edit {name}, which is too long for it. Open it in the library to change it."
                    )));
                }
                let fields = json!({"name": {"const": name}, "old": {"enum": passages}, "new": {"type": "string"}});
                (include_str!("prompts/errand_edit.txt"), fields)
            }
            (CardAction::Schedule, Some(name)) => {
                let today = TimeZone::system().to_datetime(exact(cards.schedules.clock.now())).date();
                let Some(fields) = self.occasion.and_then(|it| it.fields(name, &self.request, today)) else {
                    return Ok(Errand::Refuse(format!(
                        "Which folder? Ask again with its path, such as: run {name} when a file arrives in ~/Scans."
                    )));
                };
                (include_str!("prompts/errand_schedule.txt"), fields)
            }
            (CardAction::Delete | CardAction::Publish, Some(name)) => ("", json!({"name": {"const": name}})),
        };
        Ok(Errand::Call { tool: narrowed(cards.authoring_tool(turn, action), fields), guidance })
    }
}

impl Errand {
    /// What the user is told of the card that `turn` has made.
    pub(crate) fn outcome(db: &Db, turn: &Turn) -> Result<String> {
        let card = db.cards(&turn.owner)?.pop().ok_or(playbook_store::Error::NotFound("proposed change"))?;
        let current = Current::of(db, card)?;
        let name = &current.row.name;
        Ok(match (current.state(), current.row.action) {
            (CardState::Accepted, CardAction::Save | CardAction::Edit) => format!("I have saved {name}."),
            (CardState::Accepted, CardAction::Delete) => format!("I have moved {name} to the trash."),
            (CardState::Accepted, CardAction::Publish) => format!("I have shared {name} with your team."),
            (CardState::Accepted, CardAction::Schedule) => format!("I have scheduled {name}."),
            (_, CardAction::Schedule) => format!("Here is the schedule for {name}. Check its times, and then confirm."),
            (_, CardAction::Save) => {
                format!("Here is a draft of {name}. Check it and save it, or tell me what to change.")
            }
            (_, CardAction::Edit) => {
                format!("Here is the change to {name}. Check it and save it, or tell me what to change.")
            }
            (_, CardAction::Delete) => format!("{name} goes to the trash once you confirm."),
            (_, CardAction::Publish) => format!("{name} is shared with your team once you confirm."),
        })
    }
}

/// The longest name of a playbook that the request holds, with hyphens or with spaces.
fn named_in(db: &Db, request: &str) -> Result<Option<String>> {
    let request = request.to_lowercase();
    let said: Vec<_> =
        request.split(|c: char| !c.is_alphanumeric() && !"-/".contains(c)).filter(|it| !it.is_empty()).collect();
    let mut names: Vec<_> =
        (1..=MOST_NAME_WORDS).flat_map(|length| said.windows(length)).map(|run| run.join("-")).collect();
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    for name in names {
        if let Some(playbook) = db.playbook_named(name.trim_start_matches('/'))? {
            return Ok(Some(playbook.call_name));
        }
    }
    Ok(None)
}

fn new_playbook() -> Value {
    json!({
        "name": {"type": "string", "pattern": "^[a-z0-9]{1,15}([ _-][a-z0-9]{1,15}){0,3}$"},
        "description": {"type": "string", "minLength": 1, "maxLength": 400},
        "body": {"type": "string", "minLength": 1},
    })
}

/// The body in runs of whole lines, and then the lines of the name and the description. Each occurs once.
fn passages(source: &str) -> Vec<String> {
    let source = source.replace("\r\n", "\n");
    let (head, body) = playbook_pack::split(&source);
    let mut passages: Vec<String> = Vec::new();
    for line in body.split_inclusive('\n') {
        match passages.last_mut().filter(|last| last.len() + line.len() <= PASSAGE_BYTES) {
            Some(last) => last.push_str(line),
            None => passages.push(line.to_owned()),
        }
    }
    let fields = head.lines().filter(|line| line.starts_with("description:") || line.starts_with("name:"));
    let all = passages.iter().map(String::as_str).chain(fields).map(str::trim);
    all.filter(|it| !it.is_empty() && source.find(it) == source.rfind(it)).map(str::to_owned).collect()
}
