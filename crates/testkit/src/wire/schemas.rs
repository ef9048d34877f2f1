//! What the services refuse in a tool.

use serde_json::Value;

use super::{Verdict, list, require};

const GEMINI_KEYWORDS: &[&str] = &[
    "type",
    "format",
    "title",
    "description",
    "nullable",
    "enum",
    "items",
    "properties",
    "required",
    "anyOf",
    "default",
    "minimum",
    "maximum",
    "minItems",
    "maxItems",
    "minLength",
    "maxLength",
    "pattern",
];

pub(super) fn openai(name: &Value, schema: &Value) -> Verdict {
    root(name, schema)?;
    each(schema, &|part| {
        require(part["type"] != "array" || part["items"].is_object(), || "array schema missing items".into())
    })
}

pub(super) fn anthropic(name: &Value, schema: &Value) -> Verdict {
    root(name, schema)?;
    each(schema, &|part| {
        let mut names = part["properties"].as_object().into_iter().flat_map(|named| named.keys());
        require(names.all(|name| is_name(name, "_.-")), || {
            "Property keys should match '^[a-zA-Z0-9_.-]{1,64}$'".into()
        })?;
        let is_current = !part["items"].is_array() && !part["exclusiveMinimum"].is_boolean();
        require(is_current, || "input_schema must match JSON Schema draft 2020-12".into())
    })
}

pub(super) fn gemini(name: &Value, schema: &Value) -> Verdict {
    openai(name, schema)?;
    each(schema, &|part| {
        let unknown =
            part.as_object().into_iter().flatten().find(|(keyword, _)| !GEMINI_KEYWORDS.contains(&keyword.as_str()));
        require(unknown.is_none(), || format!("Unknown name in function_declarations: {unknown:?}"))?;
        require(part["type"].is_string() || part["anyOf"].is_array(), || "A schema did not specify its type".into())
    })
}

fn root(name: &Value, schema: &Value) -> Verdict {
    require(name.as_str().is_some_and(|name| is_name(name, "_-")), || format!("Invalid tool name {name}"))?;
    let is_plain =
        schema["type"] == "object" && ["oneOf", "anyOf", "allOf", "enum", "not"].iter().all(|it| schema[it].is_null());
    require(is_plain, || {
        format!("The schema of {name} must be an object, without oneOf, allOf or anyOf at the top level")
    })
}

fn is_name(name: &str, others: &str) -> bool {
    (1..=64).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c))
}

fn each(schema: &Value, check: &dyn Fn(&Value) -> Verdict) -> Verdict {
    check(schema)?;
    let named = schema["properties"].as_object().into_iter().flat_map(|named| named.values());
    let choices = ["anyOf", "oneOf", "allOf"].into_iter().flat_map(|keyword| list(&schema[keyword]));
    named
        .chain(choices)
        .chain(Some(&schema["items"]).filter(|it| it.is_object()))
        .try_for_each(|inner| each(inner, check))
}
