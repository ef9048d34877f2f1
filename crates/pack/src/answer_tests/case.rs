//! One case, in any of the spellings that public packs use.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::AnswerRule;
use crate::{Error, Result};

// The first of each is the one that is written.
const REQUEST: &[&str] = &["prompt", "question", "task", "query"];
const GOOD_ANSWER: &[&str] = &["expected_output", "ground_truth"];
const IN_WORDS: &[&str] = &["expectations", "assertions", "expected_behavior"];
const FILES: &str = "files";
const RULES: &str = "rules";
/// Where other tools keep their checks, and slips for ours. A case must not pass without them. Nor with a `must_…`.
const OTHER_CHECKS: &str = "assert assertion check checks criteria expectation graders rubric rule scorers";
/// The text of a check of such a `type` may be what to look for, which a judge would take for a claim.
const LITERAL_TYPES: [&str; 4] = ["contain", "regex", "match", "equal"];
const LEAST_WORDS_OF_A_CLAIM: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(untagged)]
pub enum CaseId {
    Number(u32),
    Text(String),
}

impl fmt::Display for CaseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct TestCase {
    pub request: String,
    /// Paths in the pack.
    pub files: Vec<String>,
    /// It is the check where there is no other.
    pub good_answer: String,
    pub in_words: Vec<String>,
    pub rules: Vec<AnswerRule>,
    /// Other tools' checks, such as commands. They are reported, and never made.
    pub foreign: Vec<String>,
}

impl TestCase {
    pub(super) fn read(entry: &Value) -> Self {
        let text = |keys: &[&str]| keys.iter().find_map(|key| text_of(&entry[key])).unwrap_or_default();
        let mut case = Self { request: text(REQUEST), good_answer: text(GOOD_ANSWER), ..Self::default() };
        case.files = items(&entry[FILES]).iter().map(path_of).collect();
        for check in IN_WORDS.iter().flat_map(|key| items(&entry[key])) {
            match sentence(check) {
                Some(sentence) => case.in_words.push(sentence),
                None => case.foreign.extend(foreign(check)),
            }
        }
        for rule in items(&entry[RULES]) {
            match rules(rule) {
                Some(rules) => case.rules.extend(rules),
                None => case.foreign.extend(foreign(rule)),
            }
        }
        for (key, checks) in entry.as_object().into_iter().flatten() {
            if key.starts_with("must") || OTHER_CHECKS.split(' ').any(|other| other == key) {
                case.foreign.extend(text_of(checks).map(|_| format!("{key}: {checks}")));
            }
        }
        case
    }

    /// Without blank checks, or else why it cannot be kept.
    pub fn tidied(mut self) -> Result<Self> {
        self.in_words = self.in_words.iter().map(|text| text.trim().to_owned()).filter(|it| !it.is_empty()).collect();
        (self.request, self.good_answer) = (self.request.trim().to_owned(), self.good_answer.trim().to_owned());
        if self.request.is_empty() && self.files.is_empty() {
            return Err(Error::AnswerTest("A test needs a request. Type what someone would ask.".to_owned()));
        }
        if self.rules.is_empty() && self.for_judge().is_empty() {
            return Err(Error::AnswerTest("A test needs a check. Add one, or describe a good answer.".to_owned()));
        }
        self.rules.iter().try_for_each(|rule| rule.holds_for("").map(drop)).map_err(Error::AnswerTest)?;
        Ok(self)
    }

    /// The checks that go to a judging model.
    pub fn for_judge(&self) -> Vec<String> {
        if self.in_words.is_empty() && self.rules.is_empty() && !self.good_answer.trim().is_empty() {
            return vec![format!("The answer agrees with this good answer: {}", self.good_answer.trim())];
        }
        self.in_words.clone()
    }

    /// Rewrites only what differs, under the keys that `entry` has for it.
    pub(super) fn write(&self, entry: &mut Map<String, Value>) {
        let was = Self::read(&entry.clone().into());
        if was.request != self.request {
            replace(entry, REQUEST, json!(self.request));
        }
        if was.good_answer != self.good_answer {
            replace(entry, GOOD_ANSWER, json!(self.good_answer));
        }
        if was.files != self.files {
            replace(entry, &[FILES], json!(self.files));
        }
        let listed = |entry: &Map<_, _>, keys: &[&str]| -> Vec<Value> {
            keys.iter().filter_map(|key| entry.get(*key)).flat_map(items).cloned().collect()
        };
        if was.in_words != self.in_words {
            let old = listed(entry, IN_WORDS);
            let (known, others): (Vec<_>, Vec<_>) = old.into_iter().partition(|old| sentence(old).is_some());
            let check = |(place, text): (usize, &String)| {
                let same = known.iter().find(|old| sentence(old).as_ref() == Some(text)).cloned();
                let is_gone = |old: &&Value| sentence(old).is_some_and(|old| !self.in_words.contains(&old));
                same.unwrap_or_else(|| reworded(known.get(place).filter(is_gone), text))
            };
            replace(entry, IN_WORDS, self.in_words.iter().enumerate().map(check).chain(others).collect());
        }
        if was.rules != self.rules {
            let foreign = listed(entry, &[RULES]).into_iter().filter(|old| rules(old).is_none());
            replace(entry, &[RULES], self.rules.iter().map(|rule| json!(rule)).chain(foreign).collect());
        }
    }
}

fn replace(entry: &mut Map<String, Value>, keys: &[&str], value: Value) {
    let key = keys.iter().find(|key| entry.contains_key(**key)).unwrap_or(&keys[0]);
    entry.retain(|other, _| other == key || !keys.contains(&other.as_str()));
    entry.insert((*key).to_owned(), value);
}

/// With the other keys of the check whose place it takes, unless it would then be read as something else.
fn reworded(old: Option<&Value>, text: &str) -> Value {
    let mut check = old.filter(|old| old.is_object()).cloned().unwrap_or_default();
    let key = if check["text"].is_string() { "text" } else { "description" };
    check[key] = json!(text);
    if old.is_some_and(Value::is_object) && sentence(&check).is_some() { check } else { json!(text) }
}

/// People write a list of one without its brackets.
fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

fn text_of(value: &Value) -> Option<String> {
    let text = match value {
        Value::Null => return None,
        Value::String(text) => text.clone(),
        Value::Array(lines) => lines.iter().filter_map(text_of).collect::<Vec<_>>().join("\n"),
        other => other.to_string(),
    };
    (!text.trim().is_empty()).then_some(text)
}

fn path_of(file: &Value) -> String {
    file.as_str().or(file["path"].as_str()).map_or_else(|| file.to_string(), str::to_owned)
}

fn words_of(check: &Value) -> Option<String> {
    let words = [check, &check["text"], &check["description"]].into_iter().filter_map(Value::as_str);
    words.map(str::trim).find(|words| !words.is_empty()).map(str::to_owned)
}

fn sentence(check: &Value) -> Option<String> {
    let is_literal = check["type"].as_str().is_some_and(|kind| LITERAL_TYPES.iter().any(|part| kind.contains(part)));
    let is_claim = |words: &String| !is_literal || words.split_whitespace().count() >= LEAST_WORDS_OF_A_CLAIM;
    words_of(check).filter(|words| check["command"].is_null() && is_claim(words))
}

fn foreign(check: &Value) -> Option<String> {
    words_of(check).filter(|_| !check["command"].is_null()).or_else(|| text_of(check))
}

/// An object may hold several. `None` if any of its keys is not a rule.
fn rules(value: &Value) -> Option<Vec<AnswerRule>> {
    let rule = |(kind, text): (&String, &Value)| {
        let text = if text.is_number() { json!(text.to_string()) } else { text.clone() };
        serde_json::from_value(json!({ kind: text })).ok()
    };
    value.as_object()?.iter().map(rule).collect()
}
