//! Ollama's own API. Its OpenAI-compatible one cannot set the context size.

use reqwest::Url;
use serde_json::{Value, json};

use super::assembly::{Assembly, CallPiece};
use super::{Asking, Dialect, Framing, below, openai};
use crate::reasoning::Form;
use crate::{Message, ModelError, tokens};

pub(super) struct Ollama;

impl Dialect for Ollama {
    fn name(&self) -> &'static str {
        "ollama"
    }

    /// Its models' templates leave out the reasoning of earlier turns.
    fn wants_earlier_reasoning(&self) -> bool {
        false
    }

    fn framing(&self) -> Framing {
        Framing::JsonLines
    }

    fn chat_url(&self, base: &Url) -> Url {
        below(base, "/v1", "api/chat")
    }

    fn models_url(&self, base: &Url) -> Url {
        below(base, "/v1", "api/tags")
    }

    fn body(&self, Asking { profile, request, .. }: &Asking) -> Result<Value, ModelError> {
        // Ollama cuts a long prompt without a word. Newer versions obey `truncate`; this is for the older.
        let (needed, context) = (tokens::of_request(request), profile.context_tokens);
        if needed > context as usize {
            return Err(ModelError::ContextOverflow(format!("about {needed} tokens, with room for {context}")));
        }
        let messages: Vec<_> =
            openai::system(request).into_iter().chain(request.messages.iter().map(message)).collect();
        let mut body = json!({
            "model": profile.name,
            "stream": true,
            "truncate": false,
            "options": {"num_ctx": context, "num_predict": request.max_tokens},
            "messages": messages,
        });
        if !request.tools.is_empty() {
            body["tools"] = request.tools.iter().map(openai::tool).collect();
        }
        Ok(body)
    }

    fn decode(&self, event: &Value, reply: &mut Assembly) {
        let message = &event["message"];
        reply.returned_thought(Form::Text, &message["thinking"]);
        reply.text(&message["content"]);
        for call in message["tool_calls"].as_array().into_iter().flatten() {
            let function = &call["function"];
            reply.call(CallPiece {
                index: function["index"].as_u64(),
                id: &call["id"],
                name: &function["name"],
                arguments: &function["arguments"],
                extra: &Value::Null,
            });
        }
        if event["done"] == true {
            reply.count(|tokens| &mut tokens.input, &event["prompt_eval_count"]);
            reply.count(|tokens| &mut tokens.output, &event["eval_count"]);
            reply.finish(&event["done_reason"]);
            reply.close();
        }
    }
}

fn message(message: &Message) -> Value {
    match message {
        Message::User(user) if user.images().next().is_none() => json!({"role": "user", "content": user.joined()}),
        Message::User(user) => {
            let images: Value = user.images().map(|(_, data)| data).collect();
            json!({"role": "user", "content": user.joined(), "images": images})
        }
        Message::Assistant { text, calls, reasoning } => {
            let calls =
                calls.iter().map(|call| json!({"function": {"name": call.name, "arguments": call.well_formed()}}));
            let mut message = json!({"role": "assistant", "content": text, "tool_calls": calls.collect::<Value>()});
            if let Some(Form::Text(thought)) = reasoning.as_ref().map(|reasoning| &reasoning.form) {
                message["thinking"] = json!(thought);
            }
            message
        }
        Message::Tool(result) => json!({"role": "tool", "tool_name": result.tool, "content": result.content}),
    }
}
