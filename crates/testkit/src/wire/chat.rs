//! Chat completions, of which each service has its own variety.

use serde_json::{Value, json};

use super::{Exchange, Verdict, check_pairs, halves, list, reason, require, schemas, words};
use crate::answer::{Ending, Reply};
use crate::{Answer, Service};

const GROQ_TOKENS_A_MINUTE: u64 = 8000;

pub(super) fn check(exchange: &Exchange) -> Verdict {
    let verdict = check_tools(exchange).and_then(|()| check_options(exchange)).and_then(|()| check_messages(exchange));
    verdict.map_err(|refusal| match exchange.service {
        Some(Service::OpenRouter) => {
            let metadata = json!({"raw": refusal.raw_text(), "provider_name": "Google"});
            Answer::error(400, json!({"code": 400, "message": "Provider returned error", "metadata": metadata})).into()
        }
        _ => refusal,
    })
}

fn check_tools(exchange: &Exchange) -> Verdict {
    let (model, tools) = (exchange.model(), list(&exchange.request.body["tools"]));
    if (model.starts_with("gpt-5.6") || model.starts_with("gpt-6")) && !tools.is_empty() {
        let message =
            format!("Function tools with reasoning_effort are not supported for {model} in /v1/chat/completions.");
        let error =
            json!({"type": "invalid_request_error", "param": "reasoning_effort", "code": null, "message": message});
        return Err(Answer::error(400, error).into());
    }
    let check = if model.contains("gemini") { schemas::gemini } else { schemas::openai };
    tools.iter().try_for_each(|tool| check(&tool["function"]["name"], &tool["function"]["parameters"]))
}

fn check_options(exchange: &Exchange) -> Verdict {
    let body = &exchange.request.body;
    exchange.check_limit("max_tokens")?;
    match exchange.service {
        Some(Service::OpenAi | Service::Azure) => require(body["max_tokens"].is_null(), || {
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.".into()
        }),
        Some(Service::Mistral) => require(body["stream_options"].is_null(), || "Extra inputs are not permitted".into()),
        Some(Service::Groq) => {
            let asked = body["max_tokens"].as_u64().unwrap_or(0) + body.to_string().len() as u64 / 4;
            let message = format!(
                "Request too large on tokens per minute (TPM): Limit {GROQ_TOKENS_A_MINUTE}, Requested {asked}"
            );
            let error = json!({"type": "tokens", "code": "rate_limit_exceeded", "message": message});
            if asked > GROQ_TOKENS_A_MINUTE { Err(Answer::error(413, error).into()) } else { Ok(()) }
        }
        _ => Ok(()),
    }
}

fn check_messages(exchange: &Exchange) -> Verdict {
    let messages = list(&exchange.request.body["messages"]);
    let calls = messages.iter().flat_map(|message| list(&message["tool_calls"]));
    let results = messages.iter().filter(|message| message["role"] == "tool").map(|message| &message["tool_call_id"]);
    check_pairs(calls.map(|call| &call["id"]).collect(), results.collect())?;
    let turn = messages.iter().rposition(|message| message["role"] == "user").unwrap_or(0);
    let mut replies = messages.iter().enumerate().filter(|(_, message)| message["role"] == "assistant");
    replies.try_for_each(|(at, message)| check_reply(exchange, message, at > turn))
}

fn check_reply(exchange: &Exchange, message: &Value, is_this_turn: bool) -> Verdict {
    let Some(service) = exchange.service else { return Ok(()) };
    let own_field = match service {
        Service::DeepSeek => "reasoning_content",
        Service::OpenRouter => "reasoning_details",
        _ => "content",
    };
    let is_known = |field: &&String| ["role", "content", "tool_calls", own_field].contains(&field.as_str());
    let stray = message.as_object().into_iter().flat_map(|fields| fields.keys()).find(|field| !is_known(field));
    require(stray.is_none(), || format!("property {stray:?} is unsupported"))?;
    require(message["content"].is_string() || service == Service::Mistral, || "content must be a string".into())?;

    let call = &message["tool_calls"][0];
    let issued = exchange.issued_with(&call["id"]);
    match service {
        Service::DeepSeek => {
            let returned = &message["reasoning_content"];
            let is_returned = call.is_null() || returned.is_string() && issued.is_none_or(|issued| issued == returned);
            require(is_returned, || "The reasoning_content in the thinking mode must be passed back to the API.".into())
        }
        Service::OpenRouter => {
            let details = &message["reasoning_details"];
            let mut sealed = list(details).iter().filter(|detail| detail["type"] == "reasoning.encrypted");
            let is_valid = sealed.all(|it| it["data"] == exchange.seal(it["id"].as_str().unwrap_or_default()));
            require(is_valid, || "Corrupted thought signature.".into())?;
            let is_returned = !is_this_turn || issued.is_none_or(|issued| issued == details);
            require(is_returned, || "Function call is missing a thought_signature.".into())
        }
        Service::Gemini => {
            let is_signed = !is_this_turn || issued.is_none_or(|issued| *issued == call["extra_content"]);
            require(is_signed, || "Function call is missing a thought_signature.".into())
        }
        Service::Mistral => {
            let is_id = |id: &str| id.len() == 9 && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
            let are_ids = list(&message["tool_calls"]).iter().all(|call| call["id"].as_str().is_some_and(is_id));
            require(are_ids, || "Tool call id must be a-z, A-Z, 0-9, with a length of 9.".into())
        }
        _ => Ok(()),
    }
}

pub(super) fn stream(exchange: &mut Exchange, reply: &Reply, ending: Ending) -> String {
    let mut deltas = vec![json!({"role": "assistant", "content": null})];
    deltas.extend(reply.thought.iter().flat_map(|thought| thinking(exchange, reply, thought)));
    deltas.extend(words(&reply.text).enumerate().map(|(at, word)| match exchange.service {
        Some(Service::Mistral) if at == 0 => json!({"content": [{"type": "text", "text": word}]}),
        _ => json!({"content": word}),
    }));
    for (index, (name, arguments)) in reply.calls.iter().enumerate() {
        let mut call =
            json!({"index": index, "id": exchange.call_id(index), "function": {"name": name, "arguments": ""}});
        if exchange.service == Some(Service::Gemini) && index == 0 {
            call["extra_content"] = json!({"google": {"thought_signature": exchange.seal(arguments)}});
            exchange.issue(reply, call["extra_content"].clone());
        }
        deltas.push(json!({"tool_calls": [call]}));
        deltas.extend(
            halves(arguments).map(|half| json!({"tool_calls": [{"index": index, "function": {"arguments": half}}]})),
        );
    }
    let choice =
        |delta, reason: Option<&str>| json!({"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]});
    let (mut events, mut last) = (deltas.into_iter().map(|delta| choice(delta, None)).collect::<Vec<_>>(), "");
    if let Some(reason) = reason(ending, reply, ["stop", "tool_calls", "length"]) {
        let usage = reply.tokens.map(|[input, output]| json!({"prompt_tokens": input, "completion_tokens": output}));
        events.extend([choice(json!({}), Some(reason)), json!({"choices": [], "usage": usage})]);
        last = "data: [DONE]\n\n";
    } else if ending == Ending::Error && exchange.service == Some(Service::OpenRouter) {
        events.push(choice(json!({}), Some("error")));
        last = "data: [DONE]\n\n";
    } else if ending == Ending::Error {
        events.push(json!({"error": {"message": "Overloaded"}}));
    }
    events.iter().map(|event| format!("data: {event}\n\n")).chain([last.to_owned()]).collect()
}

fn thinking(exchange: &mut Exchange, reply: &Reply, thought: &str) -> Vec<Value> {
    let each = |delta: fn(&str) -> Value| words(thought).map(delta).collect::<Vec<_>>();
    match exchange.service {
        Some(Service::OpenRouter) => {
            let id = exchange.call_id(0);
            let sealed = json!({"type": "reasoning.encrypted", "index": 0, "data": exchange.seal(&id), "id": id});
            exchange.issue(reply, json!([{"type": "reasoning.text", "index": 0, "text": thought}, sealed]));
            let mut deltas = each(
                |word| json!({"reasoning": word, "reasoning_details": [{"type": "reasoning.text", "index": 0, "text": word}]}),
            );
            deltas.push(json!({"reasoning_details": [sealed]}));
            deltas
        }
        Some(Service::Mistral) => {
            each(|word| json!({"content": [{"type": "thinking", "thinking": [{"type": "text", "text": word}]}]}))
        }
        Some(Service::Groq) => each(|word| json!({"reasoning": word})),
        Some(Service::Vllm) => {
            words(&format!("<think>{thought}</think>\n\n")).map(|word| json!({"content": word})).collect()
        }
        Some(Service::Gemini | Service::OpenAi | Service::Azure) => Vec::new(),
        _ => {
            exchange.issue(reply, thought.into());
            each(|word| json!({"reasoning_content": word}))
        }
    }
}
