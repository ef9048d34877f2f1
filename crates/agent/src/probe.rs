//! Tries a model as a turn would: it calls a tool, and answers with the result.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::fit::reply;
use crate::voice::Voice;
use crate::{Event, Finish, Message, Model, ModelError, Reply, Request, ToolResult, ToolSpec, Tooling, UserMessage};

const TOOL: &str = "get_code_word";
const CODE_WORD: &str = "marmalade";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Probed {
    pub tools: ToolRound,
    /// It gave its reasoning, readable or sealed.
    pub reasons: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ToolRound {
    /// Tool calling is switched off.
    NotTried,
    Works,
    NotCalled,
    /// It called the tool, but did not answer with the result.
    ResultIgnored,
    /// It answers, but not when it is offered a tool or given the result.
    Refused(ModelError),
}

/// An error means that it does not answer at all.
pub async fn probe(model: &dyn Model) -> Result<Probed, ModelError> {
    let reasons = AtomicBool::new(false);
    let ask = |request| ask(model, request, &reasons);
    let greet = async || {
        let reply = ask(asking(include_str!("../prompts/probe_text.txt"))).await?;
        if reply.text.trim().is_empty() { Err(ModelError::Empty) } else { Ok(()) }
    };
    let mut request = asking(include_str!("../prompts/probe_tool.txt"));
    let parameters = json!({"type": "object", "properties": {"day": {"type": "string"}}, "required": ["day"]});
    request.tools.push(ToolSpec { name: TOOL.into(), description: "Gives the code word of a day.".into(), parameters });

    let first = if model.profile().tooling == Tooling::None { None } else { Some(ask(request.clone()).await) };
    let tools = match first {
        None => greet().await.map(|()| ToolRound::NotTried)?,
        Some(Err(
            refusal @ (ModelError::ToolsUnsupported(_) | ModelError::Rejected { .. } | ModelError::MalformedCall(_)),
        )) => {
            greet().await.map_err(|_| refusal.clone())?;
            ToolRound::Refused(refusal)
        }
        Some(Err(error)) => return Err(error),
        // Ollama gives nothing at all for a call that it cannot read.
        Some(Ok(reply)) if reply.calls.is_empty() && reply.text.trim().is_empty() => {
            greet().await.map_or(Err(ModelError::Empty), |()| Ok(ToolRound::NotCalled))?
        }
        Some(Ok(reply)) if reply.calls.iter().all(|call| call.name != TOOL) => ToolRound::NotCalled,
        Some(Ok(reply)) => {
            request.messages.extend(with_results(reply));
            match ask(request).await {
                Ok(reply) if reply.text.to_lowercase().contains(CODE_WORD) => ToolRound::Works,
                Ok(_) => ToolRound::ResultIgnored,
                Err(error) => ToolRound::Refused(error),
            }
        }
    };
    Ok(Probed { tools, reasons: reasons.load(Relaxed) })
}

fn asking(text: &str) -> Request {
    let messages = vec![Message::User(UserMessage::new(text.trim_end()))];
    Request { system: include_str!("../prompts/probe_system.txt").trim_end().into(), messages, ..Request::default() }
}

async fn ask(model: &dyn Model, mut request: Request, reasons: &AtomicBool) -> Result<Reply, ModelError> {
    let profile = model.profile();
    request.max_tokens = reply::limit(&profile, profile.context_tokens as usize, &request);
    let on_event = |event| {
        reasons.fetch_or(matches!(event, Event::Thought(_)), Relaxed);
    };
    let mut voice = Voice::new(&on_event);
    let mut hearing = voice.listen(&profile.name);
    let reply = model.complete(&request, &mut |delta| hearing.hear(delta), &CancellationToken::new()).await?;
    reasons.fetch_or(reply.reasoning.as_ref().is_some_and(|reasoning| reasoning.tokens() > 0), Relaxed);
    Ok(Reply { text: hearing.end(reply.finish == Finish::Complete), ..reply })
}

fn with_results(Reply { text, mut calls, reasoning, .. }: Reply) -> Vec<Message> {
    let mut results = Vec::new();
    for (number, call) in calls.iter_mut().enumerate() {
        if call.id.is_empty() {
            call.id = format!("call{number:05}");
        }
        let (call_id, tool) = (call.id.clone(), call.name.clone());
        results.push(Message::Tool(ToolResult { call_id, tool, content: CODE_WORD.into(), failed: false }));
    }
    [Message::Assistant { text, calls, reasoning }].into_iter().chain(results).collect()
}
