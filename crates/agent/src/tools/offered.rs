//! The one place where a tool's schema is put in a form that providers accept. One tool that a provider refuses would
//! fail every request, and a gateway does not say which provider is behind it, so all get the form that suits all.
//!
//! What is left out here is still checked, against the tool's own schema.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value, json};

use super::check_arguments;
use crate::{ToolError, ToolSpec};

type Object = Map<String, Value>;

const MOST_NAME_BYTES: usize = 64;
/// References can multiply a schema. Past this many parts, or this deep, one is no longer written out.
const MOST_PARTS: usize = 1000;
const MOST_DEPTH: usize = 16;
const CHOICES: [&str; 3] = ["anyOf", "oneOf", "allOf"];
/// Those that hold no schema, and mean the same in every draft.
const PLAIN_KEYWORDS: &[&str] = &[
    "type",
    "title",
    "description",
    "default",
    "examples",
    "format",
    "pattern",
    "enum",
    "const",
    "minimum",
    "maximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "uniqueItems",
];

pub(crate) struct Offered {
    /// As the model sees it.
    pub spec: ToolSpec,
    own_schema: Value,
    /// The tool's own name for each property that had to be renamed.
    own_names: HashMap<String, String>,
}

struct Rewriter<'a> {
    root: &'a Value,
    /// The references that are being written out.
    inside: Vec<&'a str>,
    parts: usize,
    taken: HashSet<String>,
    /// By the tool's own name.
    new_names: HashMap<&'a str, String>,
}

impl Offered {
    pub(crate) fn new(ToolSpec { name, description, parameters: own_schema }: ToolSpec) -> Self {
        let (root, mut taken) = (&own_schema, HashSet::new());
        keys(root, &mut taken);
        let mut rewriter = Rewriter { root, inside: vec!["#"], parts: 0, taken, new_names: HashMap::new() };
        let mut parameters = rewriter.rewrite(root);
        let own_names = rewriter.new_names.into_iter().map(|(own, new)| (new, own.to_owned())).collect();
        let description = description + &flatten(&mut parameters);
        Self { spec: ToolSpec { name, description, parameters: parameters.into() }, own_schema, own_names }
    }

    /// What the model wrote, as the tool takes it.
    pub(crate) fn arguments(&self, written: Value) -> Result<Value, ToolError> {
        check_arguments(self.with_own_names(written), &self.own_schema)
    }

    fn with_own_names(&self, value: Value) -> Value {
        match value {
            Value::Array(items) => items.into_iter().map(|item| self.with_own_names(item)).collect(),
            Value::Object(fields) => (fields.into_iter())
                .map(|(name, value)| (self.own_names.get(&name).cloned().unwrap_or(name), self.with_own_names(value)))
                .collect(),
            other => other,
        }
    }
}

impl<'a> Rewriter<'a> {
    fn rewrite(&mut self, schema: &'a Value) -> Object {
        self.parts += 1;
        let mut new = schema["$ref"].as_str().map(|reference| self.follow(reference)).unwrap_or_default();
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            let value = match (keyword.as_str(), value) {
                ("properties", Value::Object(named)) => {
                    named.iter().map(|(name, inner)| (self.name(name), self.rewrite(inner))).collect()
                }
                ("required", Value::Array(names)) => {
                    names.iter().filter_map(Value::as_str).map(|name| self.name(name)).collect()
                }
                ("items", Value::Array(each)) => json!({"anyOf": self.each(each)}),
                ("items" | "additionalProperties", Value::Object(_)) => self.rewrite(value).into(),
                (keyword, Value::Array(choices)) if CHOICES.contains(&keyword) => self.each(choices),
                ("additionalProperties", Value::Bool(_))
                | ("exclusiveMinimum" | "exclusiveMaximum", Value::Number(_)) => value.clone(),
                (keyword, _) if PLAIN_KEYWORDS.contains(&keyword) => value.clone(),
                _ => continue,
            };
            new.insert(keyword.clone(), value);
        }
        // OpenAI refuses an array that says nothing of its items, though that is valid.
        if new.get("type").is_some_and(|kind| types(kind).any(|kind| kind == "array")) {
            new.entry("items").or_insert_with(|| json!({}));
        }
        new
    }

    fn each(&mut self, schemas: &'a [Value]) -> Value {
        schemas.iter().map(|schema| self.rewrite(schema)).collect()
    }

    /// Ollama and Gemini follow no reference.
    fn follow(&mut self, reference: &'a str) -> Object {
        let Some(target) = reference.strip_prefix('#').and_then(|path| self.root.pointer(path)) else {
            return Object::new();
        };
        let kind = target.get("type").filter(|kind| *kind != "array").map(|kind| ("type".to_owned(), kind.clone()));
        if self.inside.contains(&reference) {
            let note = ("description".to_owned(), "Of the same shape as the value that it is part of.".into());
            return kind.into_iter().chain([note]).collect();
        }
        if self.parts > MOST_PARTS || self.inside.len() > MOST_DEPTH {
            return kind.into_iter().collect();
        }
        self.inside.push(reference);
        let written = self.rewrite(target);
        self.inside.pop();
        written
    }

    /// Anthropic takes only these characters in a property's name.
    fn name(&mut self, own: &'a str) -> String {
        let is_stray = |c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c);
        if (1..=MOST_NAME_BYTES).contains(&own.len()) && !own.contains(is_stray) {
            return own.to_owned();
        }
        let new = self.new_names.entry(own).or_insert_with(|| {
            let mut stem = own.replace(is_stray, "_");
            stem.truncate(MOST_NAME_BYTES - 8);
            let mut name = stem.clone();
            while name.is_empty() || !self.taken.insert(name.clone()) {
                name = format!("{stem}_{}", self.taken.len() + name.len());
            }
            name
        });
        new.clone()
    }
}

fn keys(value: &Value, all: &mut HashSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| keys(item, all)),
        Value::Object(fields) => {
            all.extend(fields.keys().cloned());
            fields.values().for_each(|value| keys(value, all));
        }
        _ => {}
    }
}

fn types(kind: &Value) -> impl Iterator<Item = &Value> {
    kind.as_array().map_or(std::slice::from_ref(kind), Vec::as_slice).iter()
}

/// The root must be a plain object, so it gets the properties of all its choices. Returns a sentence on those.
fn flatten(root: &mut Object) -> String {
    let (mut required, mut alternatives) = (Vec::new(), Vec::new());
    let mut properties = root.get("properties").and_then(Value::as_object).cloned().unwrap_or_default();
    let names = |schema: &Object| schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    for keyword in CHOICES {
        let Some(Value::Array(choices)) = root.shift_remove(keyword) else { continue };
        for mut choice in choices.into_iter().filter_map(|choice| choice.as_object().cloned()) {
            flatten(&mut choice);
            for (name, schema) in choice["properties"].as_object().into_iter().flatten() {
                match properties.entry(name).or_insert_with(|| schema.clone()) {
                    known if known == schema || keyword == "allOf" => {}
                    known => match known.get_mut("anyOf").and_then(Value::as_array_mut) {
                        Some(others) => others.push(schema.clone()),
                        None => *known = json!({"anyOf": [known, schema]}),
                    },
                }
            }
            let needed = names(&choice);
            if keyword == "allOf" {
                required.extend(needed);
            } else if !needed.is_empty() {
                alternatives.push(needed.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" and "));
            }
        }
    }
    if !required.is_empty() {
        let mut seen = HashSet::new();
        let all = names(root).into_iter().chain(required).filter(|name| seen.insert(name.to_string())).collect();
        root.insert("required".into(), all);
    }
    root.retain(|keyword, _| keyword != "enum" && keyword != "const");
    root.insert("type".into(), "object".into());
    root.insert("properties".into(), properties.into());
    alternatives.dedup();
    if alternatives.len() > 1 { format!(" Give either {}.", alternatives.join(", or ")) } else { String::new() }
}

/// Narrows an offered schema to the part of OpenAPI's that Google's models take.
pub(crate) fn for_gemini(schema: &Value) -> Value {
    let mut new = Object::new();
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        let (keyword, value) = match (keyword.as_str(), value) {
            ("properties", Value::Object(named)) => {
                ("properties", named.iter().map(|(name, inner)| (name.clone(), for_gemini(inner))).collect())
            }
            ("required", Value::Array(names)) => {
                let is_known = |name: &&Value| name.as_str().is_some_and(|name| schema["properties"][name].is_object());
                ("required", names.iter().filter(is_known).cloned().collect())
            }
            ("items", _) => ("items", for_gemini(value)),
            ("anyOf" | "oneOf" | "allOf", Value::Array(choices)) => {
                ("anyOf", choices.iter().filter(|choice| choice["type"] != "null").map(for_gemini).collect())
            }
            ("type", _) => ("type", types(value).find(|kind| *kind != "null").cloned().unwrap_or("string".into())),
            ("const", Value::String(_)) => ("enum", json!([value])),
            ("enum", Value::Array(values)) if values.iter().all(Value::is_string) => ("enum", value.clone()),
            (kept @ ("description" | "pattern" | "minimum" | "maximum" | "minItems" | "maxItems"), _) => {
                (kept, value.clone())
            }
            _ => continue,
        };
        new.insert(keyword.to_owned(), value);
    }
    if !new.contains_key("anyOf") {
        let kind = if new.contains_key("properties") { "object" } else { "string" };
        new.entry("type").or_insert(kind.into());
    }
    new.into()
}
