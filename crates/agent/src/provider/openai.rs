//! OpenAI's Chat Completions, as the many compatible servers speak it.

use reqwest::Url;
use serde_json::{Value, json};

use super::assembly::{Assembly, CallPiece};
use super::{Dialect, Framing, below};
use crate::{Message, ModelError, Profile, Request, ToolCall, ToolSpec};

pub(super) struct OpenAi;

impl Dialect for OpenAi {
    fn framing(&self) -> Framing {
        Framing::ServerSentEvents
    }

    fn chat_url(&self, base: &Url) -> Url {
        below(base, "/chat/completions", "chat/completions")
    }

    fn models_url(&self, base: &Url) -> Url {
        below(base, "/chat/completions", "models")
    }

    fn body(&self, base: &Url, profile: &Profile, request: &Request) -> Result<Value, ModelError> {
        let messages: Vec<_> = system(request).into_iter().chain(request.messages.iter().map(message)).collect();
        let mut body = json!({"model": profile.name, "stream": true, "messages": messages});
        // OpenAI's reasoning models refuse the old name, and many other servers know only that.
        let renamed = base.host_str().is_some_and(|host| host.ends_with(".openai.com") || host.ends_with(".azure.com"));
        body[if renamed { "max_completion_tokens" } else { "max_tokens" }] = request.max_tokens.into();
        // Mistral refuses fields that it does not know, and counts tokens unasked.
        if !base.host_str().is_some_and(|host| host.ends_with(".mistral.ai")) {
            body["stream_options"] = json!({"include_usage": true});
        }
        if !request.tools.is_empty() {
            body["tools"] = request.tools.iter().map(tool).collect();
        }
        Ok(body)
    }

    fn decode(&self, event: &Value, reply: &mut Assembly) {
        let choice = &event["choices"][0];
        let whole = choice["delta"].is_null() && choice["message"].is_object();
        let delta = &choice[if whole { "message" } else { "delta" }];
        reply.thought(&delta["reasoning_content"]);
        reply.thought(&delta["reasoning"]);
        reply.text(&delta["content"]);
        reply.text(&delta["refusal"]);
        for call in delta["tool_calls"].as_array().into_iter().flatten() {
            reply.call(CallPiece {
                index: call["index"].as_u64(),
                id: &call["id"],
                name: &call["function"]["name"],
                arguments: &call["function"]["arguments"],
                extra: &call["extra_content"],
            });
        }
        reply.count(|tokens| &mut tokens.input, &event["usage"]["prompt_tokens"]);
        reply.count(|tokens| &mut tokens.output, &event["usage"]["completion_tokens"]);
        reply.finish(&choice["finish_reason"]);
        if whole {
            reply.close();
        }
    }
}

pub(super) fn system(request: &Request) -> Option<Value> {
    let text = request.whole_system();
    (!text.is_empty()).then(|| json!({"role": "system", "content": text}))
}

pub(super) fn tool(spec: &ToolSpec) -> Value {
    json!({
        "type": "function",
        "function": {"name": spec.name, "description": spec.description, "parameters": spec.parameters},
    })
}

fn message(message: &Message) -> Value {
    match message {
        // Many servers take only a string, unless they can see.
        Message::User(user) if user.images().next().is_none() => json!({"role": "user", "content": user.joined()}),
        Message::User(user) => {
            let images = user.images().map(|(media_type, data)| {
                json!({"type": "image_url", "image_url": {"url": format!("data:{media_type};base64,{data}")}})
            });
            let content: Value = images.chain([json!({"type": "text", "text": user.joined()})]).collect();
            json!({"role": "user", "content": content})
        }
        Message::Assistant { text, calls } if calls.is_empty() => json!({"role": "assistant", "content": text}),
        Message::Assistant { text, calls } => {
            json!({"role": "assistant", "content": text, "tool_calls": calls.iter().map(call).collect::<Value>()})
        }
        Message::Tool(result) => json!({"role": "tool", "tool_call_id": result.call_id, "content": result.content}),
    }
}

fn call(call: &ToolCall) -> Value {
    let function = json!({"name": call.name, "arguments": call.well_formed().to_string()});
    let mut value = json!({"id": call.id, "type": "function", "function": function});
    if let Some(extra) = &call.extra {
        value["extra_content"] = extra.clone();
    }
    value
}
