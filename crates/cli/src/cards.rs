//! `playbook cards`: the changes to the library that a model has asked for.

use playbook_app::{App, Caller, Card, CardAction, CardState, Code, Error, Proposal, Result, Turn};

use crate::check::warn_of_rivals;
use crate::output::{Outcome, Output, hunk_lines};

/// A card goes by the start of its `shown` digest, so a code names one exact content.
const CODE_CHARS: usize = 12;

#[derive(clap::Subcommand, Default)]
pub enum Command {
    /// Show each proposed change in full, with its code
    #[default]
    List,
    /// Make a proposed change, exactly as it was shown
    Accept {
        /// The code that `playbook cards` shows beside it
        code: String,
    },
    /// Discard a proposed change
    Discard {
        /// The code that `playbook cards` shows beside it
        code: String,
    },
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    let cards = app.cards().list_waiting_cards(Caller::User)?;
    match command {
        Command::List => {
            output.note_if_empty(&cards, "There are no proposed changes to review.");
            let writes = |card: &&Card| matches!(card.action, CardAction::Save | CardAction::Edit);
            for card in cards.iter().filter(|card| card.state == CardState::Waiting).filter(writes) {
                warn_of_rivals(app, output, card.name.as_str(), &Proposal::Card { card: card.id.clone() });
            }
            output.result(&cards, || cards.iter().map(in_full).collect::<Vec<_>>().join("\n"))
        }
        Command::Accept { code } => {
            let card = find(&cards, &code)?;
            let card = app.cards().accept_card(Caller::User, &card.id, &card.shown)?;
            if card.state != CardState::Accepted {
                let cause = card.note.as_deref().unwrap_or("The playbook has just changed.");
                return Err(Error::new(Code::Conflict, format!("Nothing was written. {cause} See `playbook cards`.")));
            }
            output.result(&card, || done(&card))
        }
        Command::Discard { code } => {
            let card = find(&cards, &code)?;
            app.cards().discard_card(Caller::User, &card.id)?;
            let card = Card { state: CardState::Discarded, ..card.clone() };
            output.result(&card, || format!("Discarded the proposal to {}.", heading(&card)))
        }
    }
}

pub fn of_turn(app: &App, turn: &Turn) -> Result<Vec<Card>> {
    let mut cards = app.cards().list_cards(Caller::User, turn.owner.clone())?;
    cards.retain(|card| card.turn.as_ref() == Some(&turn.id));
    Ok(cards)
}

/// Says on standard error what became of a turn's cards, whatever the model has claimed.
pub fn report(output: Output, cards: &[Card]) {
    for card in cards {
        output.note(&match card.state {
            CardState::Accepted => done(card),
            CardState::Discarded | CardState::Edited | CardState::Replaced => {
                format!("The proposal to {} was not accepted.", heading(card))
            }
            CardState::Waiting | CardState::Conflict => {
                let next = format!("See it with `playbook cards`, then run `playbook cards accept {}`.", code(card));
                format!("Not done yet: the proposal to {} needs your approval. {next}", heading(card))
            }
        });
    }
}

fn find<'a>(cards: &'a [Card], typed: &str) -> Result<&'a Card> {
    cards.iter().find(|card| typed.len() >= CODE_CHARS && card.shown.starts_with(typed)).ok_or_else(|| {
        let advice = "The code changes when the playbook does. See `playbook cards`.";
        Error::new(Code::NotFound, format!("No proposed change has the code \"{typed}\". {advice}"))
    })
}

fn code(card: &Card) -> &str {
    &card.shown[..CODE_CHARS]
}

fn heading(card: &Card) -> String {
    format!("{} {}", card.action.verb(), card.name)
}

fn done(card: &Card) -> String {
    match card.action {
        CardAction::Save | CardAction::Edit => format!("Saved {}.", card.name),
        CardAction::Schedule => format!("Scheduled {}. See `playbook schedule list`.", card.name),
        CardAction::Delete => format!("Moved {} to the trash.", card.name),
        CardAction::Publish => format!("{} will be shared with your team. `playbook sync` sends it.", card.name),
    }
}

/// A model's text is indented, so that it cannot pass for another card's heading.
fn in_full(card: &Card) -> String {
    let conflict = if card.state == CardState::Conflict { " (conflict)" } else { "" };
    let mut lines: Vec<String> = card.note.iter().cloned().collect();
    if let Some(outlook) = &card.outlook {
        lines.extend([outlook.words.clone(), outlook.terms.arguments.clone()].into_iter().filter(|it| !it.is_empty()));
        lines.extend(outlook.next.iter().map(|moment| format!("  {}", moment.words)));
    } else if card.action == CardAction::Edit {
        lines.extend(card.diff.iter().flat_map(hunk_lines));
    } else {
        lines.push(format!("{}\n\n{}", card.description, card.body));
    }
    let text: String = lines.join("\n").lines().map(|line| format!("    {line}\n")).collect();
    let client = card.client.as_ref().map(|client| format!(", proposed by {client}")).unwrap_or_default();
    format!("{}  {}{client}{conflict}\n{text}", code(card), heading(card))
}
