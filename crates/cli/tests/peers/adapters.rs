//! Each adapter against a real server: it lists the model, streams text, gets a tool call, and sends the result back.

use playbook_agent::{
    Delta, Endpoint, Finish, Message, Model, ModelError, Profile, Protocol, Reply, Request, ToolCall, ToolResult,
    ToolSpec, UserMessage, connect, list_models,
};
use playbook_app::CancellationToken;
use serde_json::{Value, json};

use crate::playbook;
use crate::servers::{KEY, MODEL, Server};

const CONTEXT_TOKENS: u32 = 2048;

#[tokio::test]
#[ignore = "needs llama.cpp: run scripts/test --peers"]
async fn both_of_openais_apis_with_llama_cpp() {
    let server = Server::llama_cpp();
    for protocol in [Protocol::OpenAi, Protocol::Responses] {
        check_llama_cpp(Endpoint { protocol, base_url: server.url() + "/v1", api_key: None }).await;
    }
}

#[tokio::test]
#[ignore = "needs llama.cpp: run scripts/test --peers"]
async fn anthropic_with_llama_cpp() {
    let server = Server::llama_cpp();
    check_llama_cpp(Endpoint { protocol: Protocol::Anthropic, base_url: server.url(), api_key: None }).await;
}

#[tokio::test]
#[ignore = "needs Ollama: run scripts/test --peers"]
async fn ollama_by_its_own_protocol_and_by_openais() {
    let server = Server::ollama();
    let endpoint = Endpoint { protocol: Protocol::Ollama, base_url: server.url(), api_key: None };
    check(&endpoint).await;
    let unknown = connect(endpoint, Profile { name: "unknown".into(), ..profile() }).unwrap();
    assert!(matches!(complete(&*unknown, &asking("Hello")).await, Err(ModelError::NotFound { .. })));

    for protocol in [Protocol::OpenAi, Protocol::Responses] {
        check(&Endpoint { protocol, base_url: server.url() + "/v1", api_key: None }).await;
    }

    let tested = playbook(&[("OLLAMA_HOST", &server.url())], &["model", "test", "--provider", "ollama"]);
    assert!(tested["message"].as_str().unwrap().starts_with(MODEL), "{tested}");
}

async fn check_llama_cpp(endpoint: Endpoint) {
    let with_key = |key: &str| Endpoint { api_key: Some(key.into()), ..endpoint.clone() };
    check(&with_key(KEY)).await;

    let fault = async |key, text: &str| complete(&*connect(with_key(key), profile()).unwrap(), &asking(text)).await;
    let refused = fault("wrong", "Hello").await;
    assert!(matches!(refused, Err(ModelError::Unauthorized { .. })), "{refused:?}");
    let overflowed = fault(KEY, &"word ".repeat(2 * CONTEXT_TOKENS as usize)).await;
    assert!(matches!(overflowed, Err(ModelError::ContextOverflow(_))), "{overflowed:?}");
}

async fn check(endpoint: &Endpoint) {
    let models = list_models(endpoint).await.unwrap();
    assert!(models.iter().any(|name| name.starts_with(MODEL)), "{models:?}");
    let model = connect(endpoint.clone(), profile()).unwrap();

    let (reply, pieces) = complete(&*model, &asking("What is the capital of France?")).await.unwrap();
    assert!(reply.text.contains("Paris") && reply.finish == Finish::Complete, "{reply:?}");
    assert!(pieces.len() > 1, "not streamed: {pieces:?}");
    assert_eq!(pieces.concat(), reply.text);

    let mut request = weather_request();
    let (Reply { text, calls, .. }, _) = complete(&*model, &request).await.unwrap();
    let [call] = &calls[..] else { panic!("not exactly one call: {calls:?} {text}") };
    assert_eq!(call.name, "get_weather");
    assert_eq!(serde_json::from_str::<Value>(&call.arguments).unwrap(), json!({"city": "Oslo"}));

    // Ollama may give a call no id. In a turn the agent then makes one up.
    let call = ToolCall { id: "call00003".into(), ..call.clone() };
    request.messages.extend(called(call, "17 degrees and foggy"));
    let (reply, _) = complete(&*model, &request).await.unwrap();
    assert!(reply.text.contains("17") && reply.calls.is_empty(), "{reply:?}");
}

fn profile() -> Profile {
    let tooling = playbook_agent::Tooling::All;
    Profile { name: MODEL.into(), context_tokens: CONTEXT_TOKENS, reply_tokens: None, thinks: None, tooling }
}

fn asking(text: &str) -> Request {
    let messages = vec![Message::User(UserMessage::new(text))];
    Request { system: "You are a helpful assistant.".into(), messages, max_tokens: 60, ..Request::default() }
}

/// A model this small calls a tool only after it has seen that done.
fn weather_request() -> Request {
    let mut request = asking("What is the weather in Rome?");
    for (id, city, weather, next) in
        [("call00001", "Rome", "30 degrees and sunny", "Lima"), ("call00002", "Lima", "21 degrees and windy", "Oslo")]
    {
        let arguments = json!({"city": city}).to_string();
        request
            .messages
            .extend(called(ToolCall { id: id.into(), name: "get_weather".into(), arguments, extra: None }, weather));
        request.messages.push(Message::said(format!("It is {weather} in {city}.")));
        request.messages.push(Message::User(UserMessage::new(format!("What is the weather in {next}?"))));
    }
    request.tools.push(ToolSpec {
        name: "get_weather".into(),
        description: "Get the weather in a city.".into(),
        parameters: json!({"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}),
    });
    request
}

fn called(call: ToolCall, content: &str) -> [Message; 2] {
    let result =
        ToolResult { call_id: call.id.clone(), tool: call.name.clone(), content: content.into(), failed: false };
    [Message::Assistant { text: String::new(), calls: vec![call], reasoning: None }, Message::Tool(result)]
}

/// The reply, and its text in the pieces that were streamed.
async fn complete(model: &dyn Model, request: &Request) -> Result<(Reply, Vec<String>), ModelError> {
    let mut pieces = Vec::new();
    let mut sink = |delta| {
        if let Delta::Text(text) = delta {
            pieces.push(text);
        }
    };
    let reply = model.complete(request, &mut sink, &CancellationToken::new()).await?;
    Ok((reply, pieces))
}
