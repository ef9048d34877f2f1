//! A conversation for people to read.

use playbook_store::{AttachmentKind, CardState, Turn, TurnStatus};

use crate::base::markdown::{escaped, fenced};
use crate::base::{Caller, Result};
use crate::cards::Card;
use crate::chat::{Chat, chart_table};

/// Answers are Markdown already. All else is escaped or fenced, so that it reads as it was typed.
pub(super) fn render(chat: &Chat, title: &str, turns: &[Turn], cards: &[Card]) -> Result<String> {
    let mut blocks = vec![format!("# {}", escaped(title))];
    for turn in turns {
        blocks.push("## You".to_owned());
        blocks.extend((!turn.input.trim().is_empty()).then(|| fenced(&turn.input)));
        for file in &turn.attachments {
            blocks.push(format!("Attached: {} ({} bytes, SHA-256 `{}`)", escaped(&file.name), file.size, file.digest));
            if file.kind == AttachmentKind::Text {
                blocks.push(fenced(&chat.attachment_data(Caller::User, &file.digest)?));
            }
        }
        blocks.push(format!("## {}", escaped(turn.model.as_deref().unwrap_or("No model"))));
        let facts = facts(turn, cards).iter().map(|fact| format!("- {}", escaped(fact))).collect::<Vec<_>>();
        let charts = turn.trace.iter().filter_map(chart_table).map(|table| fenced(&table));
        let parts = [facts.join("\n")].into_iter().chain(charts).chain([turn.answer.trim_end().to_owned()]);
        blocks.extend(parts.filter(|text| !text.is_empty()));
    }
    Ok(blocks.join("\n\n") + "\n")
}

fn facts(turn: &Turn, cards: &[Card]) -> Vec<String> {
    let listed = |label: &str, items: Vec<&str>| (!items.is_empty()).then(|| format!("{label}: {}", items.join(", ")));
    let mut facts = Vec::new();
    facts.extend(listed("Playbooks", turn.playbooks.iter().map(|used| used.name.as_str()).collect()));
    facts.extend(listed("Tool calls", turn.trace.iter().map(|entry| entry.tool.as_str()).collect()));
    facts.extend(listed("Sources", turn.sources.iter().map(String::as_str).collect()));
    facts.extend(cards.iter().filter(|card| card.turn.as_ref() == Some(&turn.id)).map(card));
    if turn.status != TurnStatus::Done {
        let cause = turn.error.as_ref().map_or("", |error| &error.message);
        facts.push(format!("This answer is not complete. {cause}"));
    }
    facts
}

fn card(card: &Card) -> String {
    let state = match card.state {
        CardState::Waiting | CardState::Conflict => "waiting",
        CardState::Accepted => "accepted",
        CardState::Discarded => "discarded",
        CardState::Edited => "opened in the editor",
        CardState::Replaced => "replaced",
    };
    format!("Proposal to {} {}: {state}", card.action.verb(), card.name)
}
