//! OpenAI's Responses API. Nothing is stored on the server, so each request carries the reasoning, sealed.

use reqwest::Url;
use serde_json::{Value, json};

use super::assembly::{Assembly, CallPiece};
use super::{Asking, Dialect, Framing, openai};
use crate::reasoning::{Placed, in_order};
use crate::{Message, ModelError, ToolSpec};

pub(super) struct Responses;

impl Dialect for Responses {
    fn name(&self) -> &'static str {
        "responses"
    }

    fn framing(&self) -> Framing {
        Framing::ServerSentEvents
    }

    fn chat_url(&self, base: &Url) -> Url {
        openai::url(base, "responses")
    }

    fn models_url(&self, base: &Url) -> Url {
        openai::url(base, "models")
    }

    fn body(&self, asking: &Asking) -> Result<Value, ModelError> {
        let Asking { profile, request, manner, .. } = asking;
        let input: Value = request.messages.iter().flat_map(items).collect();
        let mut body = json!({
            "model": profile.name,
            "stream": true,
            "store": false,
            "instructions": request.whole_system(),
            "max_output_tokens": request.max_tokens,
            "input": input,
        });
        // A model that does not reason refuses both.
        if profile.thinks != Some(false) && manner.sealed_reasoning {
            body["include"] = json!(["reasoning.encrypted_content"]);
            if manner.reasoning_options {
                body["reasoning"] = json!({"summary": "auto"});
            }
        }
        if !request.tools.is_empty() {
            body["tools"] = request.tools.iter().map(tool).collect();
        }
        Ok(body)
    }

    fn fault<'e>(&self, event: &'e Value) -> Option<&'e Value> {
        match event["type"].as_str() {
            Some("response.failed") => Some(&event["response"]["error"]),
            Some("error") if event["error"].is_null() => Some(event),
            _ => Some(&event["error"]).filter(|error| !error.is_null()),
        }
    }

    fn decode(&self, event: &Value, reply: &mut Assembly) {
        match event["type"].as_str().unwrap_or_default() {
            "response.output_text.delta" | "response.refusal.delta" => reply.text(&event["delta"]),
            "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => reply.thought(&event["delta"]),
            "response.reasoning_summary_part.added" if event["summary_index"] != 0 => reply.thought(&"\n\n".into()),
            "response.output_item.added" if event["item"]["type"] == "message" => {
                reply.begin_text(&event["item"]["phase"])
            }
            // An item may be partial until it is done.
            "response.output_item.done" => item(&event["item"], reply),
            "response.completed" | "response.incomplete" => end(&event["response"], reply),
            // Some gateways ignore `stream`, and answer in one piece.
            "" if event["object"] == "response" => {
                for whole in event["output"].as_array().into_iter().flatten() {
                    let parts = whole["content"].as_array().into_iter().flatten();
                    parts.filter(|part| part["type"] == "output_text").for_each(|part| reply.text(&part["text"]));
                    item(whole, reply);
                }
                end(event, reply);
            }
            _ => {}
        }
    }
}

fn item(item: &Value, reply: &mut Assembly) {
    let is_filled =
        |field: &str| item[field].as_str().is_some_and(|text| !text.is_empty()) || item[field][0].is_object();
    match item["type"].as_str() {
        // With only an id, the server would look for it among what it has stored.
        Some("reasoning") if is_filled("encrypted_content") || is_filled("content") => reply.seal(item.clone()),
        Some("message") => reply.set_phase(&item["phase"]),
        Some("function_call") => reply.call(CallPiece {
            index: None,
            id: &item["call_id"],
            name: &item["name"],
            arguments: &item["arguments"],
            extra: &Value::Null,
        }),
        _ => {}
    }
}

fn end(response: &Value, reply: &mut Assembly) {
    let usage = &response["usage"];
    reply.count_prompt(&usage["input_tokens"], &usage["input_tokens_details"]);
    reply.count(|tokens| &mut tokens.output, &usage["output_tokens"]);
    let reason = &response["incomplete_details"]["reason"];
    if reason == "max_output_tokens" || reason == "content_filter" {
        reply.finish(reason);
    } else if !reason.is_null() || response["status"].as_str().is_some_and(|status| status != "completed") {
        reply.finish(&"error".into());
    }
    reply.close();
}

/// Without `strict: false`, the server makes every property a required one.
fn tool(ToolSpec { name, description, parameters }: &ToolSpec) -> Value {
    json!({"type": "function", "name": name, "description": description, "parameters": parameters, "strict": false})
}

fn items(message: &Message) -> Vec<Value> {
    match message {
        Message::User(user) => {
            let images = user.images().map(|(media_type, data)| {
                json!({"type": "input_image", "detail": "auto", "image_url": format!("data:{media_type};base64,{data}")})
            });
            let content: Value = images.chain([json!({"type": "input_text", "text": user.joined()})]).collect();
            vec![json!({"type": "message", "role": "user", "content": content})]
        }
        Message::Assistant { text, calls, reasoning } => {
            let mut placed = in_order(reasoning.as_ref().map(|reasoning| &reasoning.form), text, calls);
            // Reasoning that leads to nothing is refused.
            while placed.pop_if(|last| matches!(last, Placed::Sealed(_))).is_some() {}
            placed.into_iter().map(output).collect()
        }
        Message::Tool(result) => {
            vec![json!({"type": "function_call_output", "call_id": result.call_id, "output": result.content})]
        }
    }
}

fn output(part: Placed) -> Value {
    match part {
        Placed::Sealed(item) => item.clone(),
        Placed::Text { text, phase } => {
            let content = json!([{"type": "output_text", "text": text, "annotations": []}]);
            let mut item = json!({"type": "message", "role": "assistant", "content": content});
            if let Some(phase) = phase {
                item["phase"] = phase.into();
            }
            item
        }
        Placed::Call(call) => {
            let arguments = call.well_formed().to_string();
            json!({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments})
        }
    }
}
