//! Schemas as tools really have them, offered to servers that refuse what the real ones do.

use std::sync::Arc;

use playbook_agent::{Outcome, Protocol};
use playbook_testkit::Answer;
use serde_json::{Value, json};

use crate::overseer::Probe;
use crate::support::Scene;

/// What the model was offered, and what the tool was run with.
async fn offer(protocol: Protocol, model: &'static str, schema: &Value, written: Value) -> (Value, Vec<Value>) {
    let tool = Arc::new(Probe { schema: schema.clone(), ..Probe::new("OUT") });
    let mut scene = Scene::new(protocol, [Answer::call(&tool.name, written), Answer::text("Done")]);
    (scene.model, scene.tools, scene.context_tokens) = (model, vec![tool.clone() as _], 400_000);
    assert_eq!(scene.ask("go").await.outcome, Ok(()), "{protocol:?} {model} {schema}");
    let ran_with = tool.ran_with.lock().unwrap().clone();
    assert_eq!(scene.overseer.outcomes() == [Outcome::Done], !ran_with.is_empty());
    (scene.server.last_request().body["tools"].as_array().unwrap().last().unwrap().clone(), ran_with)
}

#[tokio::test]
async fn every_provider_takes_every_schema() {
    let query = json!({"type": "object", "properties": {"more": {"type": "array", "items": {"$ref": "#/$defs/Q"}}}});
    let doubling = (0..40).map(|at| {
        let next = json!({"$ref": format!("#/$defs/d{}", (at + 1) % 40)});
        (format!("d{at}"), json!({"type": "object", "properties": {"a": next, "b": next}}))
    });
    let old = json!({"pair": {"type": "array", "items": [{"type": "string"}]}, "n": {"minimum": 0, "exclusiveMinimum": true}});
    let schemas = [
        json!({}),
        json!({"$ref": "#/$defs/Q", "$defs": {"Q": query}}),
        json!({"$ref": "#/$defs/d0", "$defs": doubling.collect::<Value>()}),
        json!({"$schema": "http://json-schema.org/draft-04/schema#", "properties": old}),
        json!({"properties": {"any": true, "list": {"type": "array"}, "maybe": {"type": ["string", "null"]}}}),
        json!({"properties": {"$top": {"const": 1}, "größe": {"enum": [1, 2]}, "": {}, "x".repeat(99): {}}}),
        json!({"allOf": [{"properties": {"a": {"oneOf": [{"type": "null"}, {"type": "integer"}]}}}], "not": {"required": ["b"]}}),
    ];
    let servers =
        [(Protocol::OpenAi, "m"), (Protocol::OpenAi, "gemini"), (Protocol::Anthropic, "m"), (Protocol::Ollama, "m")];
    for (schema, (protocol, model)) in schemas.iter().flat_map(|schema| servers.map(|server| (schema, server))) {
        let (offered, ran_with) = offer(protocol, model, schema, json!({})).await;
        assert!(!offered.to_string().contains("$ref") && ran_with.len() == 1, "{offered}");
    }
}

#[tokio::test]
async fn a_renamed_property_reaches_the_tool_under_its_own_name() {
    let inner = json!({"type": "array", "items": {"properties": {"@id": {"type": "string"}}}});
    let schema =
        json!({"properties": {"$filter": {"type": "string"}, "_filter": {}, "rows": inner}, "required": ["$filter"]});
    let (offered, _) = offer(Protocol::Anthropic, "m", &schema, json!({})).await;
    let renamed = offered["input_schema"]["required"][0].as_str().unwrap();
    let written = json!({renamed: "a", "_filter": "b", "rows": [{"_id": "c"}]});
    let (_, ran_with) = offer(Protocol::Anthropic, "m", &schema, written).await;
    assert_eq!(ran_with, [json!({"$filter": "a", "_filter": "b", "rows": [{"@id": "c"}]})]);
}

#[tokio::test]
async fn choices_at_the_root_are_all_shown_and_still_checked() {
    let choice = |name: &str, kind: &str| json!({"properties": {name: {"type": kind}}, "required": [name]});
    let schema = json!({"type": "object", "anyOf": [choice("id", "integer"), choice("leaf", "string")]});
    let (offered, ran_with) = offer(Protocol::Anthropic, "m", &schema, json!({})).await;
    assert_eq!(offered["input_schema"]["properties"], json!({"id": {"type": "integer"}, "leaf": {"type": "string"}}));
    assert!(offered["description"].as_str().unwrap().ends_with("Give either id, or leaf.") && ran_with.is_empty());
}
