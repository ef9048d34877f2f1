//! Chooses what a model sees of earlier turns.
//!
//! First the last turn, since "make it shorter" is about that. Then the playbooks of all earlier
//! turns. Then those turns themselves, newest first. Their reasoning comes only if all else has.

use std::collections::HashSet;

use serde_json::json;

use super::{Cutter, calls, widest_limit};
use crate::tools::LOAD_PLAYBOOK;
use crate::turn::{self, Round};
use crate::{Applied, Message, PastReasoning, PlaybookText, ToolCall, Tooling, Turn, UserMessage, prompt, tokens};

const EARLIER: &str = include_str!("../../prompts/earlier.txt");

#[derive(Default)]
pub(super) struct History {
    pub messages: Vec<Message>,
    /// The playbooks of the turns that were dropped.
    pub carried: Option<String>,
    pub incomplete: bool,
}

pub(super) fn fit(turn: &Turn, rounds: &[Round], room: usize) -> History {
    let Some((last, older)) = turn.history.split_last() else { return History::default() };
    if let Some(messages) = with_reasoning(turn, room) {
        return History { messages, ..History::default() };
    }
    let none = PastReasoning::default();
    let build = |index: usize, limit| messages(turn, index, &none, &mut Cutter::new(limit, turn.tooling));

    let Some(limit) = widest_limit(room, |limit| tokens::of_messages(&build(older.len(), limit)) <= room) else {
        return History { incomplete: true, ..History::default() };
    };
    let mut kept = vec![build(older.len(), limit)];
    let mut room = room.saturating_sub(tokens::of_messages(&kept[0]) + tokens::of_text(EARLIER));

    let in_use = turn::in_use(turn, rounds).chain(last.playbooks());
    let mut present: HashSet<_> = in_use.map(|applied| &applied.playbook.name).collect();
    let mut carried = Vec::new();
    for (index, past) in older.iter().enumerate().rev() {
        for applied in past.playbooks().filter(|applied| present.insert(&applied.playbook.name)) {
            let playbook = Cutter::new(usize::MAX, turn.tooling).playbook(applied, &past.input);
            let playbook = if cost(&playbook) <= room {
                playbook
            } else {
                // Half of what is left, so that one long playbook does not push out all the others.
                Cutter::new(room / 2, Tooling::None).playbook(applied, &past.input)
            };
            if let Some(rest) = room.checked_sub(cost(&playbook)) {
                room = rest;
                carried.push((index, playbook));
            }
        }
    }

    for index in (0..older.len()).rev() {
        let whole = build(index, usize::MAX);
        let freed: usize = carried.iter().filter(|(from, _)| *from == index).map(|(_, playbook)| cost(playbook)).sum();
        let Some(rest) = (room + freed).checked_sub(tokens::of_messages(&whole)) else { break };
        room = rest;
        carried.retain(|(from, _)| *from != index);
        kept.push(whole);
    }

    let carried: Vec<_> = carried.into_iter().rev().map(|(_, playbook)| playbook).collect();
    History {
        incomplete: kept.len() < turn.history.len() || limit < usize::MAX,
        messages: kept.into_iter().rev().flatten().collect(),
        carried: (!carried.is_empty())
            .then(|| prompt::fill(EARLIER, &[("playbooks", &PlaybookText::all_fenced(&carried))])),
    }
}

/// The whole history, if it fits.
fn with_reasoning(turn: &Turn, mut room: usize) -> Option<Vec<Message>> {
    let mut all = Vec::new();
    for (index, past) in turn.history.iter().enumerate().rev() {
        let whole = messages(turn, index, &past.reasoning, &mut Cutter::new(usize::MAX, turn.tooling));
        room = room.checked_sub(tokens::of_messages(&whole))?;
        all.push(whole);
    }
    Some(all.into_iter().rev().flatten().collect())
}

fn cost(playbook: &PlaybookText) -> usize {
    tokens::of_text(&playbook.fenced()) + 1
}

/// A playbook that the model loaded is shown as that tool call again, or the history would teach the
/// model that playbooks arrive by themselves.
fn messages(turn: &Turn, index: usize, reasoning: &PastReasoning, cutter: &mut Cutter) -> Vec<Message> {
    let past = &turn.history[index];
    let (attached, loaded): (Vec<&Applied>, &[Applied]) = if cutter.tooling == Tooling::All {
        (past.given.iter().collect(), &past.loaded)
    } else {
        (past.playbooks().collect(), &[])
    };
    let playbooks = attached.into_iter().map(|applied| cutter.playbook(applied, &past.input)).collect();
    let (text, attachments) = (tokens::cut(&past.input, cutter.limit), cutter.attachments(&past.attachments));
    let mut messages = vec![Message::User(UserMessage { text, playbooks, attachments })];
    for (number, applied) in loaded.iter().enumerate() {
        let call = ToolCall {
            id: format!("p{index:05}{number:03}"),
            name: LOAD_PLAYBOOK.to_owned(),
            arguments: json!({"name": applied.playbook.name}).to_string(),
            extra: None,
        };
        let content = cutter.playbook(applied, &past.input).fenced();
        messages.extend(calls::replayed(call, reasoning.loads.get(&applied.playbook.name), content, false));
    }
    // A small model is shown earlier calls only where it goes on with them.
    let has_outputs = past.calls.iter().any(|call| call.output.is_some());
    if cutter.tooling == Tooling::All || (cutter.tooling == Tooling::Few && has_outputs) {
        messages.extend(calls::past(&past.calls, reasoning, index, cutter.limit, turn.budget.caps.output_chars));
    }
    // Providers refuse an empty message, and some chat templates two in a row from the user.
    let answer = if past.answer.trim().is_empty() { "(no answer)" } else { &past.answer };
    let (text, reasoning) = (tokens::cut(answer, cutter.limit), reasoning.answer.clone());
    messages.push(Message::Assistant { text, calls: Vec::new(), reasoning });
    messages
}
