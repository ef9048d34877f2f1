//! A server's tools as the agent's, under names that every provider accepts.

use std::collections::HashSet;

use playbook_agent::{Effect, ToolSpec};
use rmcp::model::{JsonObject, ToolAnnotations};
use serde::Serialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::shorten;

const MOST_NAME_BYTES: usize = 64;
const MOST_DESCRIPTION_CHARS: usize = 1000;
/// Of a schema with more, only the names are kept.
const MOST_FAULTS: usize = 32;
const HASH_BYTES: usize = 4;

/// A tool as the settings list it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct McpTool {
    /// What the model calls it, and what `--allow` takes.
    pub name: String,
    pub description: String,
    pub effect: Effect,
}

#[derive(Clone)]
pub(super) struct Offer {
    pub remote_name: String,
    pub spec: ToolSpec,
    pub effect: Effect,
}

impl Offer {
    pub(super) fn describe(&self) -> McpTool {
        McpTool { name: self.spec.name.clone(), description: self.spec.description.clone(), effect: self.effect }
    }
}

/// Which of a server's tools the user wants, by the server's own names for them.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct ToolFilter {
    pub only: Option<Vec<String>>,
    pub never: Vec<String>,
}

pub(super) fn offers(server: &str, mut tools: Vec<rmcp::model::Tool>, filter: &ToolFilter) -> Vec<Offer> {
    let is_among = |names: &[String], tool: &str| names.iter().any(|name| name == tool);
    tools.retain(|tool| {
        filter.only.as_ref().is_none_or(|only| is_among(only, &tool.name)) && !is_among(&filter.never, &tool.name)
    });
    let offer = |tool: rmcp::model::Tool| Offer {
        spec: ToolSpec {
            name: local_name(server, &tool.name),
            description: shorten(tool.description.as_deref().unwrap_or(&tool.name).trim(), MOST_DESCRIPTION_CHARS),
            parameters: parameters(&tool.input_schema),
        },
        effect: tool.annotations.as_ref().map_or(Effect::Destructive, effect),
        remote_name: tool.name.into_owned(),
    };
    let mut names = HashSet::new();
    tools.into_iter().map(offer).filter(|offer| names.insert(offer.spec.name.clone())).collect()
}

/// `mcp__SERVER__TOOL`, as Claude Code has it, so that playbooks written for it name the right tool.
/// A name that has to be changed ends in a hash of the original, which keeps it apart and stable.
fn local_name(server: &str, tool: &str) -> String {
    let original = format!("mcp__{server}__{tool}");
    let mut name = original.replace(|character: char| !character.is_ascii_alphanumeric() && character != '-', "_");
    if name != original || name.len() > MOST_NAME_BYTES {
        name.truncate(MOST_NAME_BYTES - 1 - 2 * HASH_BYTES);
        name = format!("{name}_{}", hex::encode(&Sha256::digest(&original)[..HASH_BYTES]));
    }
    name
}

/// The hints only word the question: every call asks, whatever they say.
fn effect(hints: &ToolAnnotations) -> Effect {
    match (hints.read_only_hint, hints.destructive_hint) {
        (Some(true), None | Some(false)) => Effect::Read,
        (_, Some(false)) => Effect::Write,
        _ => Effect::Destructive,
    }
}

/// Calls are checked against it, so what is not valid in it is left out. The server still checks that.
fn parameters(schema: &JsonObject) -> Value {
    let mut schema = Value::Object(schema.clone());
    for _ in 0..MOST_FAULTS {
        let Err(fault) = jsonschema::validator_for(&schema) else { return schema };
        let place = fault.instance_path().to_string();
        let removed = place.rsplit_once('/').and_then(|(holder, keyword)| {
            schema.pointer_mut(holder)?.as_object_mut()?.shift_remove(&keyword.replace("~1", "/").replace("~0", "~"))
        });
        if removed.is_none() {
            break;
        }
    }
    let described = |(name, property): (&String, &Value)| {
        (name.clone(), property["description"].as_str().map_or(json!({}), |text| json!({"description": text})))
    };
    let properties = schema["properties"].as_object().into_iter().flatten().map(described);
    json!({"type": "object", "properties": properties.collect::<JsonObject>()})
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keyword_that_is_not_valid_costs_a_schema_only_that_keyword() {
        let odd = json!({"type": "object", "required": ["n"], "properties": {
            "n": {"type": "number", "minimum": 0, "exclusiveMinimum": true},
            "s": {"type": "string", "enum": ["a"], "pattern": "(", "required": true},
        }});
        let sound = json!({"type": "object", "required": ["n"], "properties": {
            "n": {"type": "number", "minimum": 0},
            "s": {"type": "string", "enum": ["a"]},
        }});
        assert_eq!(parameters(odd.as_object().unwrap()), sound);
    }
}
