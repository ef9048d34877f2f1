//! Anthropic's Messages API.

use reqwest::header::HeaderValue;
use reqwest::{RequestBuilder, Url};
use serde_json::{Value, json};

use super::assembly::{Assembly, CallPiece};
use super::{Asking, Dialect, Framing, below};
use crate::reasoning::{Placed, in_order};
use crate::{Message, ModelError};

const BINDING_CONTROLS: &str = "thinking-binding-controls-2026-08-01";

pub(super) struct Anthropic;

impl Dialect for Anthropic {
    fn name(&self) -> &'static str {
        "anthropic"
    }

    /// A block holds only for the exact prompt that it followed, and earlier turns are shown in short.
    fn wants_earlier_reasoning(&self) -> bool {
        false
    }

    fn headers(&self, request: RequestBuilder, body: &Value) -> RequestBuilder {
        if body["thinking"].is_null() { request } else { request.header("anthropic-beta", BINDING_CONTROLS) }
    }

    fn framing(&self) -> Framing {
        Framing::ServerSentEvents
    }

    fn chat_url(&self, base: &Url) -> Url {
        below(base, "/v1", "v1/messages")
    }

    fn models_url(&self, base: &Url) -> Url {
        let mut url = below(base, "/v1", "v1/models");
        url.query_pairs_mut().append_pair("limit", "1000");
        url
    }

    fn authorize(&self, request: RequestBuilder, key: Option<&str>) -> RequestBuilder {
        let request = request.header("anthropic-version", "2023-06-01");
        let Some(mut key) = key.and_then(|key| HeaderValue::from_str(key).ok()) else { return request };
        key.set_sensitive(true);
        request.header("x-api-key", key)
    }

    /// Sets two cache breakpoints: after the tools and the stable system prompt, which every
    /// conversation shares, and after the last message, for the next round or turn of this one.
    fn body(&self, Asking { profile, request, manner, .. }: &Asking) -> Result<Value, ModelError> {
        let mut system: Vec<_> = text_block(&request.system).into_iter().collect();
        cache_up_to(system.last_mut());
        system.extend(request.system_tail.as_deref().and_then(text_block));

        // Roles must alternate, so the results of parallel calls share a message.
        let mut turns: Vec<(&str, Vec<Value>)> = Vec::new();
        for (role, blocks) in request.messages.iter().map(blocks) {
            match turns.last_mut() {
                Some((last, content)) if *last == role => content.extend(blocks),
                _ => turns.push((role, blocks)),
            }
        }
        cache_up_to(turns.last_mut().and_then(|(_, content)| content.last_mut()));
        let messages: Value =
            turns.into_iter().map(|(role, content)| json!({"role": role, "content": content})).collect();

        let mut body =
            json!({"model": profile.name, "stream": true, "max_tokens": request.max_tokens, "messages": messages});
        // Refitting the prompt or loading a playbook's tools unbinds the blocks, which by default fails the request.
        let has_blocks = request.messages.iter().any(|it| matches!(it, Message::Assistant { reasoning: Some(_), .. }));
        if manner.reasoning_options && (has_blocks || profile.thinks == Some(true)) {
            body["thinking"] = json!({"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "drop_block"}});
            if profile.thinks == Some(true) {
                body["thinking"]["display"] = "summarized".into();
            }
        }
        if !system.is_empty() {
            body["system"] = system.into();
        }
        if !request.tools.is_empty() {
            body["tools"] = (request.tools.iter())
                .map(
                    |tool| json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters}),
                )
                .collect();
        }
        Ok(body)
    }

    fn decode(&self, event: &Value, reply: &mut Assembly) {
        let (index, block, delta) = (event["index"].as_u64(), &event["content_block"], &event["delta"]);
        for usage in [&event["message"]["usage"], &event["usage"]] {
            reply.count(|tokens| &mut tokens.input, &usage["input_tokens"]);
            reply.count(|tokens| &mut tokens.cache_read, &usage["cache_read_input_tokens"]);
            reply.count(|tokens| &mut tokens.cache_write, &usage["cache_creation_input_tokens"]);
            reply.count(|tokens| &mut tokens.output, &usage["output_tokens"]);
        }
        let none = &Value::Null;
        match event["type"].as_str() {
            Some("content_block_start") if block["type"] == "tool_use" => {
                reply.call(CallPiece {
                    index,
                    id: &block["id"],
                    name: &block["name"],
                    arguments: &block["input"],
                    extra: none,
                });
            }
            Some("content_block_start") if block["type"] == "thinking" || block["type"] == "redacted_thinking" => {
                reply.thought(&block["thinking"]);
                reply.seal(block.clone());
            }
            Some("content_block_start") => reply.text(&block["text"]),
            Some("content_block_delta") if delta["type"] == "input_json_delta" => {
                reply.call(CallPiece { index, id: none, name: none, arguments: &delta["partial_json"], extra: none });
            }
            Some("content_block_delta") => {
                reply.thought(&delta["thinking"]);
                reply.extend_sealed("thinking", &delta["thinking"]);
                reply.extend_sealed("signature", &delta["signature"]);
                reply.text(&delta["text"]);
            }
            Some("message_delta") => reply.finish(&delta["stop_reason"]),
            Some("message_stop") => reply.close(),
            _ => {}
        }
    }
}

fn cache_up_to(block: Option<&mut Value>) {
    if let Some(block) = block {
        block["cache_control"] = json!({"type": "ephemeral"});
    }
}

/// The API refuses a blank block.
fn text_block(text: &str) -> Option<Value> {
    (!text.trim().is_empty()).then(|| json!({"type": "text", "text": text}))
}

fn blocks(message: &Message) -> (&'static str, Vec<Value>) {
    match message {
        Message::User(user) => {
            let images = user.images().map(|(media_type, data)| {
                json!({"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}})
            });
            ("user", images.chain(text_block(&user.joined())).collect())
        }
        Message::Assistant { text, calls, reasoning } => {
            let block = |part| match part {
                Placed::Sealed(block) => block.clone(),
                Placed::Text { text, .. } => json!({"type": "text", "text": text}),
                Placed::Call(call) => {
                    json!({"type": "tool_use", "id": call.id, "name": call.name, "input": call.well_formed()})
                }
            };
            let form = reasoning.as_ref().map(|reasoning| &reasoning.form);
            ("assistant", in_order(form, text, calls).into_iter().map(block).collect())
        }
        Message::Tool(result) => {
            let block = json!({
                "type": "tool_result",
                "tool_use_id": result.call_id,
                "content": result.content,
                "is_error": result.failed,
            });
            ("user", vec![block])
        }
    }
}
