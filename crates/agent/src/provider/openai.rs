//! OpenAI's Chat Completions, as the many compatible servers speak it.

use reqwest::Url;
use serde_json::{Value, json};

use super::assembly::{Assembly, CallPiece};
use super::{Asking, Dialect, Framing, Service, below};
use crate::reasoning::Form;
use crate::tools::offered::for_gemini;
use crate::{Message, ModelError, Request, ToolCall, ToolSpec};

pub(super) struct ChatCompletions;

impl Dialect for ChatCompletions {
    fn name(&self) -> &'static str {
        "chat-completions"
    }

    fn framing(&self) -> Framing {
        Framing::ServerSentEvents
    }

    fn chat_url(&self, base: &Url) -> Url {
        url(base, "chat/completions")
    }

    fn models_url(&self, base: &Url) -> Url {
        url(base, "models")
    }

    fn body(&self, Asking { service, profile, request, manner }: &Asking) -> Result<Value, ModelError> {
        let mut messages: Vec<_> = system(request).into_iter().chain(request.messages.iter().map(message)).collect();
        // A server that sends this field wants it with every call, also one that another model made.
        if manner.reasoning_content || messages.iter().any(|message| message["reasoning_content"].is_string()) {
            for message in messages.iter_mut().filter_map(Value::as_object_mut).filter(|it| it["role"] == "assistant") {
                message.entry("reasoning_content").or_insert("".into());
            }
        }
        let mut body = json!({"model": profile.name, "stream": true, "messages": messages});
        // Groq counts the limit against the plan's tokens a minute, which may be fewer.
        if *service != Some(Service::Groq) {
            let name = if manner.max_completion_tokens { "max_completion_tokens" } else { "max_tokens" };
            body[name] = request.max_tokens.into();
        }
        // Mistral refuses fields that it does not know, and counts tokens unasked.
        if *service != Some(Service::Mistral) {
            body["stream_options"] = json!({"include_usage": true});
        }
        if !request.tools.is_empty() {
            let is_gemini = *service == Some(Service::Gemini) || profile.name.contains("gemini");
            let narrowed =
                |spec: &ToolSpec| tool(&ToolSpec { parameters: for_gemini(&spec.parameters), ..spec.clone() });
            body["tools"] =
                request.tools.iter().map(|spec| if is_gemini { narrowed(spec) } else { tool(spec) }).collect();
        }
        Ok(body)
    }

    fn fault<'e>(&self, event: &'e Value) -> Option<&'e Value> {
        [&event["error"], &event["choices"][0]["error"], &event["x_groq"]["error"]].into_iter().find(|it| !it.is_null())
    }

    fn decode(&self, event: &Value, reply: &mut Assembly) {
        let choice = &event["choices"][0];
        let whole = choice["delta"].is_null() && choice["message"].is_object();
        let delta = &choice[if whole { "message" } else { "delta" }];
        reasoning(delta, reply);
        content(&delta["content"], reply);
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
        let usage = &event["usage"];
        reply.count_prompt(&usage["prompt_tokens"], &usage["prompt_tokens_details"]);
        // Google and xAI count reasoning only in the total.
        let beyond_prompt = usage["total_tokens"].as_u64().zip(usage["prompt_tokens"].as_u64());
        let beyond_prompt = beyond_prompt.map(|(total, prompt)| total.saturating_sub(prompt));
        reply.count(|tokens| &mut tokens.output, &usage["completion_tokens"].as_u64().max(beyond_prompt).into());
        let native = &choice["native_finish_reason"];
        reply.finish(if native == "MALFORMED_FUNCTION_CALL" { native } else { &choice["finish_reason"] });
        if whole {
            reply.close();
        }
    }
}

/// The base may end in the path of either of OpenAI's APIs.
pub(super) fn url(base: &Url, path: &str) -> Url {
    let is_responses = base.path().trim_end_matches('/').ends_with("/responses");
    below(base, if is_responses { "/responses" } else { "/chat/completions" }, path)
}

/// Some servers send the same reasoning in two of these fields.
fn reasoning(delta: &Value, reply: &mut Assembly) {
    let details = delta["reasoning_details"].as_array().map_or(&[][..], Vec::as_slice);
    if delta["reasoning_content"].is_string() {
        reply.returned_thought(Form::Text, &delta["reasoning_content"]);
    } else if delta["reasoning"].is_string() {
        reply.thought(&delta["reasoning"]);
    } else {
        details.iter().flat_map(|detail| [&detail["text"], &detail["summary"]]).for_each(|text| reply.thought(text));
    }
    for detail in details.iter().filter(|detail| detail.is_object()) {
        // OpenRouter streams a text in pieces and its signature last, and wants them back as one.
        let field = if detail["type"] == "reasoning.summary" { "summary" } else { "text" };
        let goes_on = reply.last_sealed().is_some_and(|last| {
            let is_signed = last["signature"].as_str().is_some_and(|signature| !signature.is_empty());
            (&last["type"], &last["index"]) == (&detail["type"], &detail["index"])
                && last[field].is_string()
                && !is_signed
        });
        if goes_on {
            reply.extend_sealed(field, &detail[field]);
            reply.extend_sealed("signature", &detail["signature"]);
        } else {
            reply.seal(detail.clone());
        }
    }
}

/// Mistral's is a list of chunks, of which some are reasoning.
fn content(content: &Value, reply: &mut Assembly) {
    reply.text(content);
    for chunk in content.as_array().into_iter().flatten() {
        let thoughts = chunk["thinking"].as_array().into_iter().flatten().map(|inner| &inner["text"]);
        thoughts.chain([&chunk["thinking"]]).for_each(|text| reply.returned_thought(Form::Chunk, text));
        reply.text(&chunk["text"]);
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
        Message::Assistant { text, calls, reasoning } => {
            let mut message = json!({"role": "assistant", "content": text});
            if !calls.is_empty() {
                message["tool_calls"] = calls.iter().map(call).collect();
            }
            match reasoning.as_ref().map(|reasoning| &reasoning.form) {
                Some(Form::Text(thought)) => message["reasoning_content"] = json!(thought),
                Some(Form::Chunk(thought)) => {
                    let thought = json!({"type": "thinking", "thinking": [{"type": "text", "text": thought}]});
                    let text = (!text.is_empty()).then(|| json!({"type": "text", "text": text}));
                    message["content"] = [thought].into_iter().chain(text).collect();
                }
                Some(parts) => message["reasoning_details"] = parts.sealed().cloned().collect(),
                None => {}
            }
            message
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
