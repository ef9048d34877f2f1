//! What a judging model is asked about one check in words, and what is believed of its reply.

use playbook_agent::{Attached, AttachedContent, Form, enclose_for_prompt, escape_for_prompt};
use playbook_pack::{excerpt, request_key};
use playbook_store::{CheckVerdict, Checker};
use serde_json::{Value, json};

use super::examiner::unjudged;

const PASSAGE_CHARS: usize = 240;
const REASON_CHARS: usize = 400;
/// In logits. Where SmolLM3 is this near to even, a pass is as often wrong as right, and a false one does more harm.
const DOUBT: f32 = 1.0;
/// A shorter quotation is in almost any answer.
const LEAST_QUOTED_CHARS: usize = 3;

/// The check comes first too, since a small model that reads the answer without knowing it passes twice as many wrong ones.
pub(super) fn form((request, attached): (&str, &[Attached]), answer: &str, check: &str, context_tokens: u32) -> Form {
    // The request and its files may take about a quarter of the context. The answer is never cut.
    let share = context_tokens as usize / (1 + attached.len());
    let file = |Attached { name, content }: &Attached| match content {
        AttachedContent::Text(text) => format!("\n\nAttached {name}:\n{}", start(text, share)),
        AttachedContent::Image { .. } => format!("\n\nAttached {name}: an image that you cannot see"),
    };
    let request =
        enclose_for_prompt("request", &(start(request, share) + &attached.iter().map(file).collect::<String>()));
    let (said, check) = (enclose_for_prompt("answer", answer), escape_for_prompt(check));
    let asked = format!("Check: {check}\n{request}\n{said}\nIs this true of the answer? {check}");
    // The built-in model gives no reason: one that it writes first leads it astray, and one after is often wrong.
    let schema = json!({
        "properties": {
            "quote": {"enum": passages(answer)},
            "met": {"type": "boolean"},
        },
        "required": ["quote", "met"],
    });
    Form { primer: include_str!("prompts/judge.txt"), asked, schema, doubt: DOUBT, notice: "Judging the answer" }
}

pub(super) fn verdict(check: String, filled: Option<&Value>, answer: &str) -> CheckVerdict {
    let not_judged = |why: &str| unjudged(check.clone(), Checker::Model, Some(why.to_owned()));
    let Some((filled, met)) = filled.and_then(|filled| Some((filled, filled["met"].as_bool()?))) else {
        return not_judged("The judge's reply could not be read.");
    };
    let text = |key: &str| filled[key].as_str().map(str::trim).filter(|text| !text.is_empty());
    match text("quote") {
        // What is missing cannot be quoted, so only a pass needs evidence.
        None if met => not_judged("The judge passed it, but quoted no evidence."),
        Some(quote) if !is_quoted_from(quote, answer) => {
            not_judged("The judge quoted words that are not in the answer.")
        }
        quote => CheckVerdict {
            text: check,
            passed: Some(met),
            by: Checker::Model,
            evidence: quote.map(str::to_owned),
            note: text("reason").map(|reason| excerpt(reason, REASON_CHARS)),
        },
    }
}

/// Models drop Markdown's marks, straighten quotation marks, and leave out the middle of a long passage.
fn is_quoted_from(quote: &str, answer: &str) -> bool {
    let plain = |text: &str| {
        let text = text.replace("&lt;", "<").replace('…', "...").replace(['*', '_', '`', '#'], "");
        request_key(&text.replace(['‘', '’'], "'").replace(['“', '”'], "\""))
    };
    let (quote, answer) = (plain(quote), plain(answer));
    let is_long = |text: &str| text.trim_matches('.').chars().count() >= LEAST_QUOTED_CHARS;
    let mut parts = quote.split("...").map(str::trim).filter(|part| !part.is_empty());
    let in_parts =
        parts.try_fold(answer.as_str(), |rest, part| Some(rest.split_once(part).filter(|_| is_long(part))?.1));
    quote == answer || (is_long(&quote) && (answer.contains(&quote) || in_parts.is_some()))
}

/// The sentences and lines of an answer. The built-in model can quote only these.
fn passages(answer: &str) -> Vec<String> {
    let mut passages = Vec::new();
    for line in answer.lines() {
        let mut passage = String::new();
        for sentence in line.split_inclusive(". ") {
            passage.push_str(sentence);
            // "1. " is no sentence.
            if passage.split_whitespace().nth(2).is_some() {
                passages.push(std::mem::take(&mut passage));
            }
        }
        passages.push(passage);
    }
    let cut = |passage: &String| passage.trim().chars().take(PASSAGE_CHARS).collect::<String>();
    let mut passages: Vec<_> = passages.iter().map(cut).filter(|it| it.chars().count() >= LEAST_QUOTED_CHARS).collect();
    passages.sort();
    passages.dedup();
    if passages.is_empty() { vec![answer.trim().to_owned()] } else { passages }
}

pub(super) fn start(text: &str, chars: usize) -> String {
    text.char_indices()
        .nth(chars)
        .map_or_else(|| text.to_owned(), |(end, _)| format!("{} [The rest is left out.]", &text[..end]))
}
