//! The checks of an answer that need no judge.

use regex::RegexBuilder;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::{one_line, request_key};

const MOST_PATTERN_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum AnswerRule {
    /// Whatever the letter case, the spacing, and Markdown's marks for bold and code.
    Contains(String),
    Lacks(String),
    /// A regular expression, found anywhere in the answer.
    Matches(String),
}

impl AnswerRule {
    pub fn in_words(&self) -> String {
        match self {
            Self::Contains(text) => format!("Contains \"{}\"", one_line(text)),
            Self::Lacks(text) => format!("Does not contain \"{}\"", one_line(text)),
            Self::Matches(pattern) => format!("Matches the pattern {pattern}"),
        }
    }

    /// Or else why the rule says nothing of any answer.
    pub fn holds_for(&self, answer: &str) -> Result<bool, String> {
        let key = |text: &str| request_key(&text.nfc().collect::<String>().replace('’', "'"));
        let as_shown = answer.replace(['*', '`'], "").replace("__", "");
        let has = |text: &str| [answer, &as_shown].iter().any(|answer| key(answer).contains(&key(text)));
        match self {
            Self::Contains(text) | Self::Lacks(text) | Self::Matches(text) if text.trim().is_empty() => {
                Err("The check has no text to look for.".to_owned())
            }
            Self::Contains(text) => Ok(has(text)),
            Self::Lacks(text) => Ok(!has(text)),
            Self::Matches(pattern) => match RegexBuilder::new(pattern).size_limit(MOST_PATTERN_BYTES).build() {
                Ok(pattern) => Ok(pattern.is_match(answer.replace("\r\n", "\n").trim())),
                Err(error) => {
                    let cause = error.to_string();
                    let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
                    Err(format!(
                        "The pattern is not a regular expression that can be used: {}.",
                        cause.trim_end_matches('.')
                    ))
                }
            },
        }
    }
}
