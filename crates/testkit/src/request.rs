use std::collections::HashMap;
use std::io::{self, BufRead};

use serde_json::Value;

/// A request that the server received.
#[derive(Debug, Clone)]
pub struct Request {
    pub method: String,
    /// Without the query.
    pub path: String,
    /// By lower-case name.
    pub headers: HashMap<String, String>,
    pub body: Value,
}

impl Request {
    pub(crate) fn read(reader: &mut impl BufRead) -> io::Result<Self> {
        let mut lines = reader.by_ref().lines();
        let first = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??;
        let method = first.split(' ').next().unwrap_or_default().to_owned();
        let path = first.split([' ', '?']).nth(1).unwrap_or_default();
        // A proxy is given the whole address.
        let path =
            path.strip_prefix("http://").and_then(|rest| Some(&rest[rest.find('/')?..])).unwrap_or(path).to_owned();
        let mut headers = HashMap::new();
        for line in lines {
            let line = line?;
            let Some((name, value)) = line.split_once(':') else { break };
            headers.insert(name.to_lowercase(), value.trim().to_owned());
        }
        let mut body = vec![0; headers.get("content-length").and_then(|length| length.parse().ok()).unwrap_or(0)];
        reader.read_exact(&mut body)?;
        Ok(Self { method, path, headers, body: serde_json::from_slice(&body).unwrap_or_default() })
    }

    /// Every string in the body, one a line: all that could reach the model.
    pub fn text(&self) -> String {
        strings(&self.body)
    }

    /// The system prompt, wherever the protocol puts it.
    pub fn system(&self) -> String {
        let (first, apart) = (&self.body["messages"][0], self.body.get("instructions").unwrap_or(&self.body["system"]));
        content(if first["role"] == "system" { &first["content"] } else { apart })
    }

    /// The content of the last message: the user's request, or a tool's result.
    pub fn last(&self) -> String {
        let last = self.body.get("input").unwrap_or(&self.body["messages"]).as_array().and_then(|all| all.last());
        last.map(|message| content(message.get("output").unwrap_or(&message["content"]))).unwrap_or_default()
    }

    /// The names of the tools on offer.
    pub fn tools(&self) -> Vec<&str> {
        let tools = self.body["tools"].as_array().into_iter().flatten();
        tools.filter_map(|tool| tool["name"].as_str().or(tool["function"]["name"].as_str())).collect()
    }
}

fn content(value: &Value) -> String {
    match value {
        Value::Array(blocks) => blocks.iter().map(content).collect::<Vec<_>>().join("\n\n"),
        Value::Object(block) => block.get("text").or(block.get("content")).map(content).unwrap_or_default(),
        other => other.as_str().unwrap_or_default().to_owned(),
    }
}

fn strings(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(strings).collect(),
        Value::Object(fields) => fields.values().map(strings).collect(),
        _ => String::new(),
    }
}
