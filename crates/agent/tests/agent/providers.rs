//! What each adapter sends, and the streams that it reads.

use playbook_agent::{Endpoint, Protocol, list_models};
use playbook_testkit::Answer;
use serde_json::json;

use crate::support::{KEY, PROTOCOLS, Scene, load, past};

#[tokio::test]
async fn text_arrives_whole_although_the_stream_splits_its_characters() {
    let text = "Grüße, 世界 🍵 and\na second line";
    for protocol in PROTOCOLS {
        let ran = Scene::new(protocol, [Answer::text(text)]).ask("hello").await;
        assert_eq!((ran.outcome, ran.answer.as_str()), (Ok(()), text), "{protocol:?}");
    }
}

#[tokio::test]
async fn openai_gets_a_bearer_key_and_each_result_under_its_call() {
    let scene = Scene::openai([load("tea"), Answer::text("Done")]);
    scene.ask("tea please").await.outcome.unwrap();
    let request = scene.server.last_request();
    assert_eq!(request.headers["authorization"], format!("Bearer {KEY}"));
    let messages = &request.body["messages"];
    assert_eq!(
        messages[2]["tool_calls"][0]["function"],
        json!({"name": "load_playbook", "arguments": r#"{"name":"tea"}"#})
    );
    assert_eq!((&messages[2]["tool_calls"][0]["id"], &messages[3]["tool_call_id"]), (&json!("id0"), &json!("id0")));
}

#[tokio::test]
async fn anthropic_caches_the_stable_prompt_and_the_conversation() {
    let both = load("tea").and_call("load_playbook", r#"{"name":"toast"}"#);
    let mut scene = Scene::new(Protocol::Anthropic, [both, Answer::text("Done")]);
    scene.history = vec![past("a turn that failed", "")];
    scene.ask("breakfast").await.outcome.unwrap();

    let request = scene.server.last_request();
    assert_eq!(request.headers["x-api-key"], KEY);
    assert!(request.headers.contains_key("anthropic-version"));
    assert_eq!(request.body["system"][0]["cache_control"], json!({"type": "ephemeral"}));
    let messages = request.body["messages"].as_array().unwrap();
    let roles: Vec<_> = messages.iter().map(|message| message["role"].as_str().unwrap()).collect();
    assert_eq!(roles, ["user", "assistant", "user", "assistant", "user"]);
    assert!(messages.iter().all(|message| message["content"][0].is_object()), "no message may be empty");
    let results = &messages[4]["content"];
    assert_eq!((&results[0]["tool_use_id"], &results[1]["tool_use_id"]), (&json!("id0"), &json!("id1")));
    assert_eq!(results[1]["cache_control"], json!({"type": "ephemeral"}));
    assert_eq!(request.body.to_string().matches("cache_control").count(), 2);
}

#[tokio::test]
async fn ollama_is_told_the_context_size_and_not_to_truncate() {
    let scene = Scene::new(Protocol::Ollama, [load("tea"), Answer::text("Done")]);
    scene.ask("tea please").await.outcome.unwrap();
    let body = scene.server.last_request().body;
    assert_eq!((&body["options"]["num_ctx"], &body["truncate"]), (&json!(8192), &json!(false)));
    assert_eq!(body["messages"][2]["tool_calls"][0]["function"]["arguments"], json!({"name": "tea"}));
}

#[tokio::test]
async fn models_are_listed_with_or_without_v1_and_a_last_slash() {
    for protocol in PROTOCOLS {
        let scene = Scene::new(protocol, []);
        let endings: &[_] = if matches!(protocol, Protocol::OpenAi | Protocol::Responses) {
            &["/v1", "/v1/"]
        } else {
            &["", "/", "/v1"]
        };
        for ending in endings {
            let endpoint = Endpoint { base_url: scene.server.url() + ending, ..scene.endpoint.clone() };
            assert_eq!(list_models(&endpoint).await.unwrap(), ["scripted"], "{protocol:?} at {ending:?}");
        }
    }
}

#[tokio::test]
async fn unusual_but_whole_streams_are_read() {
    let hi = r#"{"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}]}"#;
    let stream = |text: String| Answer::raw("text/event-stream", &text);
    for (case, answer) in [
        ("a byte order mark", stream(format!("\u{feff}data: {hi}\n\n"))),
        ("CRLF and comments", stream(format!(": waiting\r\n\r\ndata:{hi}\r\n\r\ndata: [DONE]\r\n\r\n"))),
        ("no last newline", stream(format!("data: {hi}"))),
        ("a cut after the end", stream(format!("data: {hi}\n\n")).then_cut()),
        ("no streaming", Answer::raw("application/json", "{\"choices\": [\n{\"message\": {\"content\": \"Hi\"}}]}")),
    ] {
        let ran = Scene::openai([answer]).ask("hello").await;
        assert_eq!((ran.outcome, ran.answer.as_str()), (Ok(()), "Hi"), "{case}");
    }
}

#[test]
fn debug_output_hides_the_key() {
    assert!(!format!("{:?}", Scene::openai([]).endpoint).contains(KEY));
}
