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

pub(super) fn offers(server: &str, tools: Vec<rmcp::model::Tool>) -> Vec<Offer> {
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

/// Calls are checked against it, so a schema that is not valid gives only its names. The server still checks the rest.
fn parameters(schema: &JsonObject) -> Value {
    let schema = Value::Object(schema.clone());
    if jsonschema::validator_for(&schema).is_ok() {
        return schema;
    }
    let described = |(name, property): (&String, &Value)| {
        (name.clone(), property["description"].as_str().map_or(json!({}), |text| json!({"description": text})))
    };
    let properties = schema["properties"].as_object().into_iter().flatten().map(described);
    json!({"type": "object", "properties": properties.collect::<JsonObject>()})
}
