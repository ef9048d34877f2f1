//! Checks for an answer that the user found good.

use std::sync::LazyLock;

use playbook_agent::{Form, enclose_for_prompt};
use playbook_pack::{AnswerRule, one_line, request_key};
use playbook_store::TurnId;
use regex::Regex;
use serde_json::json;

use super::Quality;
use super::examiner::Examiner;
use super::judge::start;
use super::kept::{request_of, turns_until, whole};
use crate::base::{Caller, CancellationToken, Code, Error, Result};

const MOST_OF_A_KIND: usize = 3;
const READ_CHARS: usize = 3000;
const CHECK_CHARS: usize = 160;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is constant")
}

/// A heading, or the label that starts a line.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m)^[\s>*+\-\d.]*(?:#+\s*\**(\p{L}[^\n*:]{1,40})\**:?\s*$|(\p{L}[^\n*:：.]{1,30})\**[:：]|(\p{L}[^\n*:]{1,40})\*\*\s*$)",
    )
});
static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["“`]([^"”`\n]{3,60})["”`]"#));
/// A number, a code or an address.
static FACT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u:\b)[A-Za-z0-9._-]*[0-9@][A-Za-z0-9@.,:/_-]*[A-Za-z0-9]"));

pub(super) fn facts(text: &str) -> impl Iterator<Item = &str> {
    FACT.find_iter(text).map(|fact| fact.as_str())
}

/// What the answer has from the playbook or the request, and so should have again: its labels, set phrases and facts.
pub(super) fn rules(request: &str, answer: &str, playbook: &str) -> Vec<AnswerRule> {
    let found = |pattern: &Regex, text: &str| -> Vec<String> {
        let innermost =
            |found: regex::Captures| found.iter().flatten().last().map(|part| part.as_str().trim().to_owned());
        pattern.captures_iter(text).filter_map(innermost).collect()
    };
    let (request, said, playbook_key) = (request_key(request), request_key(answer), request_key(playbook));
    let mut kept: Vec<String> = Vec::new();
    for (texts, source) in [
        (found(&LABEL, answer), &playbook_key),
        (found(&QUOTED, playbook), &said),
        (found(&FACT, answer), &format!("{request}\n{playbook_key}")),
    ] {
        let most = kept.len() + MOST_OF_A_KIND;
        for text in texts {
            let key = request_key(&text);
            if kept.len() < most && source.contains(&key) && !kept.iter().any(|had| request_key(had).contains(&key)) {
                kept.push(text);
            }
        }
    }
    kept.into_iter().map(AnswerRule::Contains).collect()
}

impl Quality {
    /// Has the model in use write a few checks in words. Nothing is stored but the cost.
    pub async fn suggest_checks(&self, caller: Caller, turn: TurnId, cancel: CancellationToken) -> Result<Vec<String>> {
        caller.require_user("make a test")?;
        let read = move |db: &playbook_store::Db| {
            let turn = whole(&mut turns_until(db, &turn)?)?;
            Ok([("request", request_of(db, &turn)?), ("answer", turn.answer)])
        };
        let parts = self.blocking(|quality| quality.home.read(read)).await?;
        let asked = parts.map(|(tag, text)| enclose_for_prompt(tag, &start(&text, READ_CHARS))).join("\n");
        let list = json!({"type": "array", "minItems": 1, "maxItems": MOST_OF_A_KIND, "items": {"type": "string", "maxLength": CHECK_CHARS}});
        let schema = json!({"properties": {"checks": list}, "required": ["checks"]});
        let form =
            Form { primer: include_str!("prompts/checks.txt"), asked, schema, doubt: 0.0, notice: "Writing checks" };
        let examiner = Examiner::new(self, 0, &|_| {}, &cancel);
        let filled = examiner.consult(&examiner.seat(None).await?, &form).await?.unwrap_or_default();
        let checks = filled["checks"].as_array().into_iter().flatten().filter_map(|check| check.as_str()).map(one_line);
        let checks: Vec<_> = checks.filter(|check| !check.is_empty()).take(MOST_OF_A_KIND).collect();
        let none = || Error::new(Code::MalformedReply, "The model suggested no checks. Try again, or write your own.");
        Some(checks).filter(|checks| !checks.is_empty()).ok_or_else(none)
    }
}
