//! Anthropic's Messages API, as an account sees it whose thinking blocks are bound to their prompt.

use serde_json::{Value, json};

use super::{Exchange, Verdict, check_pairs, digest, halves, list, reason, require, schemas, words};
use crate::answer::{Ending, Reply};

pub(super) fn check(exchange: &Exchange) -> Verdict {
    let (body, headers) = (&exchange.request.body, &exchange.request.headers);
    require(headers.contains_key("anthropic-version"), || "anthropic-version: header is required".into())?;
    require(body["max_tokens"].is_u64(), || "max_tokens: Field required".into())?;
    exchange.check_limit("max_tokens")?;
    list(&body["tools"]).iter().try_for_each(|tool| schemas::anthropic(&tool["name"], &tool["input_schema"]))?;
    let has_beta =
        headers.get("anthropic-beta").is_some_and(|beta| beta.contains("thinking-binding-controls-2026-08-01"));
    let binding = &body["thinking"]["block_binding"];
    require(has_beta || binding.is_null(), || "thinking.block_binding: Extra inputs are not permitted".into())?;
    let thinks = !exchange.model().contains("4-5");
    require(thinks || body["thinking"].is_null(), || "adaptive thinking is not supported on this model".into())?;

    let messages = list(&body["messages"]);
    let blocks = || messages.iter().flat_map(|message| list(&message["content"]));
    let ids = |kind, field| blocks().filter(|block| block["type"] == kind).map(|block| &block[field]).collect();
    check_pairs(ids("tool_use", "id"), ids("tool_result", "tool_use_id"))?;
    let is_blank = |block: &Value| block["text"].as_str().is_some_and(|text| text.trim().is_empty());
    require(!blocks().any(is_blank), || "text content blocks must contain non-whitespace text".into())?;
    for (at, message) in messages.iter().enumerate() {
        let content = list(&message["content"]);
        require(!content.is_empty(), || format!("messages.{at}: all messages must have non-empty content"))?;
        for block in content.iter().filter(|block| block["type"] == "thinking") {
            let (seal, prompt) = block["signature"].as_str().and_then(|it| it.split_once('.')).unwrap_or_default();
            let invalid = format!("messages.{at}.content.0: Invalid `signature` in `thinking` block.");
            require(seal == exchange.seal(block["thinking"].as_str().unwrap_or_default()), || invalid.clone())?;
            let is_bound = prompt == prompt_digest(body, at) || binding["prefix_mismatch_behavior"] == "drop_block";
            require(is_bound, || format!("{invalid} The block is bound to a different conversation."))?;
        }
        let issued = content.iter().find_map(|block| exchange.issued_with(&block["id"]));
        require(issued.is_none_or(|issued| content.starts_with(list(issued))), || {
            format!("messages.{at}: blocks in the latest assistant message cannot be modified.")
        })?;
    }
    Ok(())
}

/// Of all that comes before the message at `end`.
fn prompt_digest(body: &Value, end: usize) -> String {
    let prompt = json!([body["system"], body["tools"], list(&body["messages"])[..end]]).to_string();
    digest(&prompt.replace(r#","cache_control":{"type":"ephemeral"}"#, ""))
}

pub(super) fn events(exchange: &mut Exchange, reply: &Reply, ending: Ending) -> Vec<Value> {
    let usage = reply.tokens.map(|[input, _]| json!({"input_tokens": input, "output_tokens": 1}));
    let mut events = vec![
        json!({"type": "message_start", "message": {"role": "assistant", "usage": usage}}),
        json!({"type": "ping"}),
    ];
    let mut blocks = Vec::new();
    if let Some(thought) = &reply.thought {
        let body = &exchange.request.body;
        let shown = if body["thinking"]["display"] == "summarized" { thought } else { "" };
        let signature = format!("{}.{}", exchange.seal(shown), prompt_digest(body, list(&body["messages"]).len()));
        let mut deltas: Vec<_> = words(shown).map(|word| json!({"type": "thinking_delta", "thinking": word})).collect();
        deltas.push(json!({"type": "signature_delta", "signature": signature}));
        let redacted = json!({"type": "redacted_thinking", "data": exchange.seal(thought)});
        exchange.issue(reply, json!([{"type": "thinking", "thinking": shown, "signature": signature}, redacted]));
        blocks.extend([(json!({"type": "thinking", "thinking": "", "signature": ""}), deltas), (redacted, Vec::new())]);
    }
    let text = words(&reply.text).map(|word| json!({"type": "text_delta", "text": word}));
    blocks.push((json!({"type": "text", "text": ""}), text.collect()));
    for (index, (name, arguments)) in reply.calls.iter().enumerate() {
        let start = json!({"type": "tool_use", "id": exchange.call_id(index), "name": name, "input": {}});
        blocks.push((
            start,
            halves(arguments).map(|half| json!({"type": "input_json_delta", "partial_json": half})).into(),
        ));
    }
    for (index, (start, deltas)) in blocks.iter().enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": start}));
        events
            .extend(deltas.iter().map(|delta| json!({"type": "content_block_delta", "index": index, "delta": delta})));
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    if let Some(reason) = reason(ending, reply, ["end_turn", "tool_use", "max_tokens"]) {
        let usage = reply.tokens.map(|[_, output]| json!({"output_tokens": output}));
        events.push(json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}));
        events.push(json!({"type": "message_stop"}));
    } else if ending == Ending::Error {
        events.push(json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}));
    }
    events
}
