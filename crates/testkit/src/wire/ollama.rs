//! Ollama's own API, which reads a request into typed fields.

use serde_json::{Value, json};

use super::{Exchange, Verdict, list, reason, require, words};
use crate::answer::{Ending, Reply};

pub(super) fn check(exchange: &Exchange) -> Verdict {
    let body = &exchange.request.body;
    let schemas =
        list(&body["tools"]).iter().filter_map(|tool| tool["function"]["parameters"]["properties"].as_object());
    require(schemas.flat_map(|named| named.values()).all(Value::is_object), || "cannot unmarshal a property".into())?;
    list(&body["messages"]).iter().try_for_each(|message| {
        let are_objects = list(&message["tool_calls"]).iter().all(|call| call["function"]["arguments"].is_object());
        require(message["content"].is_string() && are_objects, || "cannot unmarshal a message".into())
    })
}

pub(super) fn stream(reply: &Reply, ending: Ending) -> String {
    let thoughts = reply.thought.iter().flat_map(|thought| words(thought));
    let mut parts: Vec<_> = thoughts.map(|word| json!({"content": "", "thinking": word})).collect();
    parts.extend(words(&reply.text).map(|word| json!({"content": word})));
    for (name, arguments) in &reply.calls {
        let arguments = serde_json::from_str(arguments).unwrap_or_else(|_| json!(arguments));
        parts.push(json!({"content": "", "tool_calls": [{"function": {"name": name, "arguments": arguments}}]}));
    }
    let mut events: Vec<_> = parts.iter().map(|message| json!({"message": message, "done": false})).collect();
    if let Some(reason) = reason(ending, reply, ["stop", "stop", "length"]) {
        let (input, output) = reply.tokens.map(<(u32, u32)>::from).unzip();
        events.push(json!({
            "message": {"content": ""}, "done": true, "done_reason": reason,
            "prompt_eval_count": input, "eval_count": output,
        }));
    } else if ending == Ending::Error {
        events.push(json!({"error": "Overloaded"}));
    }
    events.iter().map(|event| format!("{event}\n")).collect()
}
