//! Fills `$input` and `${steps.ID.output}` in one pass, so that a value is never expanded itself.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::fields::is_identifier;
use crate::Result;
use crate::arguments::{reference, require_room};
use crate::frontmatter::{Form, Node, Shape};

const STEPS: &str = "${steps.";

/// What a run's placeholders stand for. Any other `$` is text: a price, or a shell's variable.
#[derive(Clone, Debug, Default)]
pub struct Values {
    /// Every input, with `None` for one that was left out.
    pub inputs: BTreeMap<String, Option<String>>,
    /// By id. The placeholder of a step that is not here stays as written.
    pub outputs: BTreeMap<String, String>,
}

impl Values {
    pub fn fill(&self, text: &str) -> String {
        self.fill_with(text, |_, value| value.to_owned())
    }

    /// Refuses a text that filling in would make too long.
    pub fn require_room(&self, text: &str) -> Result<()> {
        let values = text.match_indices('$').filter_map(|(at, _)| self.at_start(&text[at..])?.1);
        require_room(values.fold(text.len(), |bytes, value| bytes.saturating_add(value.len())))
    }

    /// `write` gets what has been written so far and a value, and says what stands for that value.
    pub fn fill_with(&self, text: &str, mut write: impl FnMut(&str, &str) -> String) -> String {
        let (mut filled, mut rest) = (String::new(), text);
        while let Some(at) = rest.find('$') {
            filled.push_str(&rest[..at]);
            let (length, written) = match self.at_start(&rest[at..]) {
                Some((length, value)) => (length, write(&filled, value.unwrap_or_default())),
                None => (1, "$".to_owned()),
            };
            filled.push_str(&written);
            rest = &rest[at + length..];
        }
        filled + rest
    }

    /// The length of the placeholder that `text` starts with, and its value.
    fn at_start(&self, text: &str) -> Option<(usize, Option<&str>)> {
        if let Some(id) = step_reference(text) {
            return Some((STEPS.len() + id.len() + ".output}".len(), Some(self.outputs.get(id)?)));
        }
        let inputs = self.inputs.iter().filter_map(|(name, value)| Some((reference(text, name)?, value.as_deref())));
        inputs.max_by_key(|(length, _)| *length)
    }

    fn is_left_out(&self, template: &Template) -> bool {
        let Template::Scalar { text, .. } = template else { return false };
        text.starts_with('$') && self.at_start(text) == Some((text.len(), None))
    }
}

fn step_reference(text: &str) -> Option<&str> {
    let (id, rest) = text.strip_prefix(STEPS)?.split_once('.')?;
    (is_identifier(id) && rest.starts_with("output}")).then_some(id)
}

/// The id in each `${steps.…`, or `None` for one that is malformed.
pub(super) fn step_references(text: &str) -> impl Iterator<Item = Option<&str>> {
    text.match_indices(STEPS).map(|(at, _)| step_reference(&text[at..]))
}

/// A tool's arguments as written. Whether `007` is a number is for the tool's schema to say.
#[derive(Clone, Debug, PartialEq)]
pub enum Template {
    Scalar { text: String, quoted: bool },
    List(Vec<Template>),
    Map(Vec<(String, Template)>),
}

impl Default for Template {
    fn default() -> Self {
        Self::Map(Vec::new())
    }
}

impl Template {
    pub(super) fn of(node: &Node) -> Self {
        match &node.shape {
            Shape::Text(text) => Self::Scalar { text: text.clone(), quoted: node.form != Form::Plain },
            Shape::List(items) => Self::List(items.iter().map(Self::of).collect()),
            Shape::Map(pairs) => Self::Map(pairs.iter().map(|pair| (pair.key.clone(), Self::of(&pair.node))).collect()),
        }
    }

    /// With YAML's own types, and the placeholders as written.
    pub fn to_json(&self) -> Value {
        self.fill(&Values::default(), &Value::Null)
    }

    /// An argument that is only an input that was left out is left out too.
    pub fn fill(&self, values: &Values, schema: &Value) -> Value {
        match self {
            Self::Scalar { text, quoted } => {
                let filled = values.fill(text);
                let is_literal = !quoted && !text.contains('$');
                typed(filled, is_literal, schema)
            }
            Self::List(items) => (items.iter().filter(|item| !values.is_left_out(item)))
                .map(|item| item.fill(values, &schema["items"]))
                .collect(),
            Self::Map(pairs) => (pairs.iter().filter(|(_, value)| !values.is_left_out(value)))
                .map(|(key, value)| (key.clone(), value.fill(values, &schema["properties"][key])))
                .collect::<Map<_, _>>()
                .into(),
        }
    }

    /// The text of one argument, as written.
    pub fn text_of(&self, key: &str) -> Option<&str> {
        let Self::Map(pairs) = self else { return None };
        match &pairs.iter().rfind(|(name, _)| name == key)?.1 {
            Self::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn uses_outputs(&self) -> bool {
        match self {
            Self::Scalar { text, .. } => text.contains(STEPS),
            Self::List(items) => items.iter().any(Self::uses_outputs),
            Self::Map(pairs) => pairs.iter().any(|(_, value)| value.uses_outputs()),
        }
    }
}

/// Text stays text unless the schema wants something else, or has no say and the author wrote a bare literal.
fn typed(text: String, is_literal: bool, schema: &Value) -> Value {
    if takes_text(schema).unwrap_or(!is_literal) {
        return text.into();
    }
    let json = match text.trim() {
        "" | "~" if is_literal => "null",
        "True" | "TRUE" => "true",
        "False" | "FALSE" => "false",
        json => json,
    };
    serde_json::from_str(json).unwrap_or_else(|_| text.clone().into())
}

/// `None` if the schema does not say.
fn takes_text(schema: &Value) -> Option<bool> {
    let among = |key: &str, test: &dyn Fn(&Value) -> bool| Some(schema[key].as_array()?.iter().any(test));
    let alternatives = |key| among(key, &|option| takes_text(option) != Some(false));
    (schema["type"].as_str().map(|kind| kind == "string"))
        .or_else(|| among("type", &|kind| kind == "string"))
        .or_else(|| among("enum", &Value::is_string))
        .or_else(|| alternatives("anyOf"))
        .or_else(|| alternatives("oneOf"))
}
