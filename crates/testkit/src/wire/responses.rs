//! OpenAI's Responses API.

use serde_json::{Value, json};

use super::{Exchange, Verdict, check_pairs, halves, list, require, schemas, words};
use crate::answer::{Ending, Reply};

pub(super) fn check(exchange: &Exchange) -> Verdict {
    let body = &exchange.request.body;
    exchange.check_limit("max_output_tokens")?;
    require(body["messages"].is_null() && body["max_tokens"].is_null(), || "Unknown parameter.".into())?;
    if exchange.model().contains("4o") {
        require(body["reasoning"].is_null(), || "Unsupported parameter: 'reasoning.summary' with this model.".into())?;
        require(body["include"].is_null(), || "Encrypted content is not supported with this model.".into())?;
    }
    list(&body["tools"]).iter().try_for_each(|tool| schemas::openai(&tool["name"], &tool["parameters"]))?;

    let input = list(&body["input"]);
    let ids = |kind| input.iter().filter(|item| item["type"] == kind).map(|item| &item["call_id"]).collect();
    check_pairs(ids("function_call"), ids("function_call_output"))?;
    let turn = input.iter().rposition(|item| item["role"] == "user").unwrap_or(0);
    for (at, item) in input.iter().enumerate() {
        if item["type"] == "reasoning" {
            let (id, sealed) = (item["id"].as_str().unwrap_or_default(), &item["encrypted_content"]);
            require(sealed.is_string(), || {
                format!("Item {id} not found. Items are not persisted when store is false.")
            })?;
            require(*sealed == exchange.seal(id), || {
                format!("The encrypted content for item {id} could not be verified.")
            })?;
            let leads_on =
                input.get(at + 1).is_some_and(|next| next["type"] == "function_call" || next["role"] == "assistant");
            require(leads_on, || {
                format!("Item {id} of type 'reasoning' was provided without its required following item.")
            })?;
        }
        let issued = exchange.issued_with(&item["call_id"]).filter(|_| at > turn);
        require(issued.is_none_or(|reasoning| input[turn..at].contains(reasoning)), || "A call lacks an item.".into())?;
    }
    Ok(())
}

pub(super) fn events(exchange: &mut Exchange, reply: &Reply, ending: Ending) -> Vec<Value> {
    let mut events = vec![json!({"type": "response.created", "response": {"status": "in_progress", "error": null}})];
    let mut add = |begun: Value, kind: &str, deltas: Vec<&str>, done: Value| {
        events.push(json!({"type": "response.output_item.added", "item": begun}));
        events.extend(deltas.iter().map(|delta| json!({"type": format!("response.{kind}.delta"), "delta": delta})));
        events.push(json!({"type": "response.output_item.done", "item": done}));
    };
    if let Some(thought) = &reply.thought {
        let (body, id) = (&exchange.request.body, format!("rs_{}", exchange.serial));
        let shown = if body["reasoning"]["summary"].is_string() { words(thought).collect() } else { Vec::new() };
        let mut item = json!({"type": "reasoning", "id": id, "summary": []});
        let begun = item.clone();
        item["summary"] = shown.first().map(|_| json!({"type": "summary_text", "text": thought})).into_iter().collect();
        if body["include"][0] == "reasoning.encrypted_content" {
            item["encrypted_content"] = exchange.seal(&id).into();
            exchange.issue(reply, item.clone());
        }
        add(begun, "reasoning_summary_text", shown, item);
    }
    if !reply.text.is_empty() {
        let phase = if reply.calls.is_empty() { "final_answer" } else { "commentary" };
        let message = |content| json!({"type": "message", "role": "assistant", "phase": phase, "content": content});
        let done = message(json!([{"type": "output_text", "text": reply.text}]));
        add(message(json!([])), "output_text", words(&reply.text).collect(), done);
    }
    for (index, (name, arguments)) in reply.calls.iter().enumerate() {
        let call = |arguments| json!({"type": "function_call", "call_id": exchange.call_id(index), "name": name, "arguments": arguments});
        add(call(""), "function_call_arguments", halves(arguments).into(), call(arguments));
    }
    let usage = reply.tokens.map(|[input, output]| json!({"input_tokens": input, "output_tokens": output}));
    events.extend(match ending {
        Ending::Whole => Some(json!({"type": "response.completed", "response": {"status": "completed", "usage": usage}})),
        Ending::Length => {
            let response = json!({"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}, "usage": usage});
            Some(json!({"type": "response.incomplete", "response": response}))
        }
        Ending::Error => {
            Some(json!({"type": "response.failed", "response": {"error": {"code": "server_error", "message": "Overloaded"}}}))
        }
        _ => None,
    });
    events
}
