//! A reply as each protocol streams it: text a word at a time, arguments in two halves.

use serde_json::{Value, json};

use crate::answer::Ending;

type Calls = [(String, String)];
type Tokens = Option<[u32; 2]>;

#[derive(Clone, Copy)]
pub(crate) enum Protocol {
    OpenAi,
    Anthropic,
    Ollama,
}

impl Protocol {
    pub(crate) fn of(path: &str) -> Option<Self> {
        match path {
            "/v1/chat/completions" => Some(Self::OpenAi),
            "/v1/messages" => Some(Self::Anthropic),
            "/api/chat" => Some(Self::Ollama),
            _ => None,
        }
    }

    /// The content type and the body.
    pub(crate) fn stream(self, text: &str, calls: &Calls, ending: Ending, tokens: Tokens) -> (&'static str, String) {
        match self {
            Self::OpenAi => ("text/event-stream", openai(text, calls, ending, tokens)),
            Self::Anthropic => ("text/event-stream", anthropic(text, calls, ending, tokens)),
            Self::Ollama => ("application/x-ndjson", ollama(text, calls, ending, tokens)),
        }
    }
}

fn halves(text: &str) -> [&str; 2] {
    text.split_at(text.floor_char_boundary(text.len() / 2)).into()
}

/// The reason for stopping, in a protocol's own three words. `None` if the reply has no proper end.
fn reason<'a>(ending: Ending, calls: &Calls, [done, called, length]: [&'a str; 3]) -> Option<&'a str> {
    match ending {
        Ending::Whole if calls.is_empty() => Some(done),
        Ending::Whole => Some(called),
        Ending::Length => Some(length),
        _ => None,
    }
}

fn openai(text: &str, calls: &Calls, ending: Ending, tokens: Tokens) -> String {
    let delta = |delta: Value| json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]});
    let mut events = vec![delta(json!({"role": "assistant", "content": null}))];
    events.extend(text.split_inclusive(' ').map(|word| delta(json!({"content": word}))));
    for (index, (name, arguments)) in calls.iter().enumerate() {
        let function = json!({"name": name, "arguments": ""});
        events.push(delta(json!({"tool_calls": [{"index": index, "id": format!("id{index}"), "function": function}]})));
        events.extend(
            halves(arguments)
                .map(|half| delta(json!({"tool_calls": [{"index": index, "function": {"arguments": half}}]}))),
        );
    }
    let mut last = "";
    if let Some(reason) = reason(ending, calls, ["stop", "tool_calls", "length"]) {
        events.push(json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}));
        let usage = tokens.map(|[input, output]| json!({"prompt_tokens": input, "completion_tokens": output}));
        events.push(json!({"choices": [], "usage": usage}));
        last = "data: [DONE]\n\n";
    } else if ending == Ending::Error {
        events.push(json!({"error": {"message": "Overloaded"}}));
    }
    events.iter().map(|event| format!("data: {event}\n\n")).chain([last.to_owned()]).collect()
}

fn anthropic(text: &str, calls: &Calls, ending: Ending, tokens: Tokens) -> String {
    let usage = tokens.map(|[input, _]| json!({"input_tokens": input, "output_tokens": 1}));
    let mut events = vec![
        json!({"type": "message_start", "message": {"role": "assistant", "usage": usage}}),
        json!({"type": "ping"}),
    ];
    let mut block = |index: usize, start: Value, deltas: Vec<Value>| {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": start}));
        events
            .extend(deltas.iter().map(|delta| json!({"type": "content_block_delta", "index": index, "delta": delta})));
        events.push(json!({"type": "content_block_stop", "index": index}));
    };
    let words = text.split_inclusive(' ').map(|word| json!({"type": "text_delta", "text": word}));
    block(0, json!({"type": "text", "text": ""}), words.collect());
    for (index, (name, arguments)) in calls.iter().enumerate() {
        let start = json!({"type": "tool_use", "id": format!("id{index}"), "name": name, "input": {}});
        block(
            index + 1,
            start,
            halves(arguments).map(|half| json!({"type": "input_json_delta", "partial_json": half})).into(),
        );
    }
    if let Some(reason) = reason(ending, calls, ["end_turn", "tool_use", "max_tokens"]) {
        let usage = tokens.map(|[_, output]| json!({"output_tokens": output}));
        events.push(json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}));
        events.push(json!({"type": "message_stop"}));
    } else if ending == Ending::Error {
        events.push(json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}));
    }
    events.iter().map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap_or(""))).collect()
}

fn ollama(text: &str, calls: &Calls, ending: Ending, tokens: Tokens) -> String {
    let part = |message: Value| json!({"message": message, "done": false});
    let mut events: Vec<_> = text.split_inclusive(' ').map(|word| part(json!({"content": word}))).collect();
    for (name, arguments) in calls {
        let arguments = serde_json::from_str(arguments).unwrap_or_else(|_| json!(arguments));
        events.push(part(json!({"content": "", "tool_calls": [{"function": {"name": name, "arguments": arguments}}]})));
    }
    if let Some(reason) = reason(ending, calls, ["stop", "stop", "length"]) {
        let (input, output) = tokens.map(<(u32, u32)>::from).unzip();
        events.push(json!({
            "message": {"content": ""}, "done": true, "done_reason": reason,
            "prompt_eval_count": input, "eval_count": output,
        }));
    } else if ending == Ending::Error {
        events.push(json!({"error": "Overloaded"}));
    }
    events.iter().map(|event| format!("{event}\n")).collect()
}
