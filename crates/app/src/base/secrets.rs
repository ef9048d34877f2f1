//! A run's secret inputs. They are only ever in memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use serde_json::Value;

/// By name.
#[derive(Clone, Default)]
pub(crate) struct Secrets(pub Arc<BTreeMap<String, String>>);

impl std::fmt::Debug for Secrets {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

/// What stands for a secret wherever it would be shown.
pub(crate) fn stand_in(name: &str) -> String {
    format!("[secret: {name}]")
}

/// The characters that only `value` decides, wherever it stands in a longer text such as `user:password`.
fn within_base64(value: &str) -> impl Iterator<Item = String> {
    /// Fewer would turn up by chance.
    const SHORTEST: usize = 6;
    (0..3).filter_map(move |offset: usize| {
        let encoded = BASE64_STANDARD_NO_PAD.encode(" ".repeat(offset) + value);
        let own = encoded.get((offset * 8).div_ceil(6)..(offset + value.len()) * 8 / 6)?;
        (own.len() >= SHORTEST).then(|| own.to_owned())
    })
}

impl Secrets {
    /// Each as programs commonly print it, with its name. The longest are first, since one may hold another.
    fn forms(&self) -> Vec<(String, &str)> {
        let mut forms = Vec::new();
        for (name, value) in self.0.iter() {
            let quoted =
                [format!("{value:?}"), Value::from(&**value).to_string()].map(|it| it[1..it.len() - 1].to_owned());
            let in_url = percent_encoding::utf8_percent_encode(value, percent_encoding::NON_ALPHANUMERIC).to_string();
            let others = [value.clone(), value.trim().to_owned(), in_url, BASE64_STANDARD_NO_PAD.encode(value)];
            let all = quoted.into_iter().chain(others).chain(within_base64(value));
            forms.extend(all.filter(|form| !form.is_empty()).map(|form| (form, &**name)));
        }
        forms.sort_by_key(|(form, _)| std::cmp::Reverse(form.len()));
        forms
    }

    /// In one pass, so that a short secret is not found again in the words that stand for one.
    pub(crate) fn blank(&self, text: String) -> String {
        let forms = self.forms();
        if !forms.iter().any(|(form, _)| text.contains(form)) {
            return text;
        }
        let (mut blanked, mut rest) = (String::new(), text.as_str());
        while let Some(first) = rest.chars().next() {
            let found = forms.iter().find(|(form, _)| rest.starts_with(form));
            match found {
                Some((_, name)) => blanked.push_str(&stand_in(name)),
                None => blanked.push(first),
            }
            rest = &rest[found.map_or(first.len_utf8(), |(form, _)| form.len())..];
        }
        blanked
    }

    /// For output that goes on: also without an end that may be the start of a secret.
    pub(crate) fn blank_unfinished(&self, text: String) -> String {
        let mut text = self.blank(text);
        let begun =
            |form: &str| (1..form.len()).rev().find(|end| form.get(..*end).is_some_and(|start| text.ends_with(start)));
        let held = self.forms().iter().filter_map(|(form, _)| begun(form)).max();
        text.truncate(text.len() - held.unwrap_or(0));
        text
    }

    /// Keeps it JSON, if it is.
    pub(crate) fn blank_json(&self, json: &str) -> String {
        match serde_json::from_str::<Value>(json).ok().filter(|_| !self.0.is_empty()) {
            Some(value) => self.blank_value(value).to_string(),
            None => self.blank(json.to_owned()),
        }
    }

    fn blank_value(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.blank(text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.blank_value(item)).collect(),
            Value::Object(map) => Value::Object(map.into_iter().map(|(key, it)| (key, self.blank_value(it))).collect()),
            Value::Number(number) if self.0.values().any(|secret| secret.trim() == number.to_string()) => {
                self.blank(number.to_string()).into()
            }
            other => other,
        }
    }
}
