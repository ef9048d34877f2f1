//! What a model is told when it is asked for an edit, and which of its edits are taken.

use std::collections::HashSet;

use std::sync::LazyLock;

use playbook_agent::{Form, enclose_for_prompt, escape_for_prompt};
use playbook_pack::{AnswerRule, Pack, TestCase, one_line};
use playbook_store::{CaseResult, CheckVerdict};
use regex::Regex;
use serde_json::{Value, json};

use crate::quality::judge::start;
use crate::quality::proposed::facts;

const SHOWN_CHARS: usize = 1200;
const MOST_EDITS: usize = 3;
/// Of each passage that an edit removes or adds.
pub(super) const PASSAGE_CHARS: usize = 600;

pub(super) fn failure(case: &TestCase, result: &CaseResult) -> String {
    let Some(answer) = result.telling_answer() else { return String::new() };
    let [request, said] = [("request", &case.request), ("answer", &answer.answer)]
        .map(|(tag, text)| enclose_for_prompt(tag, &start(text, SHOWN_CHARS)));
    let failed = answer.checks.iter().filter(|check| check.passed == Some(false));
    let wanted = |check: &CheckVerdict| {
        let rule = case.rules.iter().find(|rule| rule.in_words() == check.text);
        let words = rule.and_then(in_plain_words).unwrap_or_else(|| check.text.clone());
        format!("\nIt should have met this check: {}", escape_for_prompt(&words))
    };
    format!("\n\n{request}\n{said}{}", failed.map(wanted).collect::<String>())
}

/// Most patterns are only words with flags and bounds around them, which a small model cannot see through.
fn in_plain_words(rule: &AnswerRule) -> Option<String> {
    static FLAGS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\(\?[ims]+\)|\\b").expect("the pattern is constant"));
    let AnswerRule::Matches(pattern) = rule else { return None };
    let bare = FLAGS.replace_all(pattern, "").replace(r"\s+", " ").replace(r"\s*", " ");
    let inner = bare.trim_start_matches('^').trim_end_matches('$').trim();
    let words = inner.replace('\\', "");
    let how = if bare.starts_with('^') { "Has a line that starts with" } else { "Contains" };
    let is_plain = !inner.contains(['[', '|', '?', '*', '+']) && rule.holds_for(&words) == Ok(true);
    is_plain.then(|| format!("{how} \"{words}\""))
}

/// The built-in model can name only a whole line, so it cannot misquote one.
pub(super) fn form(body: &str, asked: &str) -> Form {
    let mut lines: Vec<_> =
        body.lines().map(str::trim).filter(|line| line.chars().count() <= PASSAGE_CHARS).chain([""]).collect();
    lines.sort_unstable();
    lines.dedup();
    let text = json!({"type": "string", "maxLength": PASSAGE_CHARS / 2});
    let edit = json!({"type": "object", "properties": {"old": {"enum": lines}, "new": text}, "required": ["old", "new"], "additionalProperties": false});
    let edits = json!({"type": "array", "items": edit, "minItems": 1, "maxItems": 1});
    let schema = json!({"properties": {"why": text, "edits": edits}, "required": ["why", "edits"]});
    Form {
        primer: include_str!("../prompts/edit.txt"),
        asked: asked.to_owned(),
        schema,
        doubt: 0.0,
        notice: "Writing an edit",
    }
}

/// `None` unless every edit is small and has one place, and something changes.
pub(super) fn edited(body: &str, edits: &Value) -> Option<String> {
    let plain = body.replace("\r\n", "\n");
    let mut text = plain.clone();
    for edit in edits.as_array().filter(|edits| edits.len() <= MOST_EDITS)? {
        let [old, new] = ["old", "new"].map(|key| edit[key].as_str().filter(|it| it.chars().count() <= PASSAGE_CHARS));
        let (old, new) = (old?.trim(), new?.trim());
        text = match text.find(old) {
            _ if old.is_empty() => format!("{}\n\n{new}\n", text.trim_end()),
            Some(place) if text.rfind(old) == Some(place) => text.replacen(old, new, 1),
            _ => return None,
        };
    }
    (one_line(&text) != one_line(&plain)).then_some(text)
}

/// Whether `body` has a number, a code or an address from one of `requests` that is not `known` from elsewhere.
/// That would pass a test, and be wrong for every other request.
pub(super) fn copies_a_detail(body: &str, requests: &[&str], known: &str) -> bool {
    let asked: HashSet<_> = requests.iter().flat_map(|request| facts(request)).collect();
    let known: HashSet<_> = facts(known).collect();
    facts(body).any(|fact| asked.contains(fact) && !known.contains(fact))
}

/// An edit that tests or answers have led to must not bring a command into the playbook.
pub(super) fn commands(pack: &Pack) -> Option<Vec<String>> {
    let filled = pack.skill().fill("", None).ok()?;
    Some(filled.commands.iter().map(|command| filled.text[command.span.clone()].to_owned()).collect())
}
