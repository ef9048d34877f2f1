//! Compatible servers stream tool calls in many ways. Each call must run exactly once.

use playbook_testkit::Answer;
use serde_json::{Value, json};

use crate::support::{PROTOCOLS, Scene, load};

const TEA: &str = r#"{"name":"tea"}"#;
const TOAST: &str = r#"{"name":"toast"}"#;

/// One event a piece, ending in `stop` where OpenAI would say `tool_calls`.
fn stream(pieces: &[Value]) -> Answer {
    let events = pieces.iter().map(|piece| json!({"choices": [{"delta": {"tool_calls": [piece]}}]}));
    let end = json!({"choices": [{"delta": {}, "finish_reason": "stop"}]});
    let body: String = events.chain([end]).map(|event| format!("data: {event}\n\n")).collect();
    Answer::raw("text/event-stream", &body)
}

fn named(index: Option<u32>, id: Option<&str>, arguments: impl Into<Value>) -> Value {
    json!({"index": index, "id": id, "function": {"name": "load_playbook", "arguments": arguments.into()}})
}

fn more(index: Option<u32>, id: Option<&str>, arguments: &str) -> Value {
    json!({"index": index, "id": id, "function": {"arguments": arguments}})
}

#[tokio::test]
async fn every_way_of_streaming_a_call_runs_it_once() {
    let (start, tea, toast) = (r#"{"name":"#, r#""tea"}"#, r#""toast"}"#);
    let (a, b, zero, one) = (Some("a"), Some("b"), Some(0), Some(1));
    let single = [
        ("no index", vec![named(None, a, ""), more(None, None, start), more(None, None, tea)]),
        ("no index or id", vec![named(None, None, start), more(None, None, tea)]),
        ("the name in every piece", vec![named(None, a, start), named(None, a, tea)]),
        ("a new id in every piece", vec![named(zero, a, start), more(zero, b, tea)]),
        ("the whole call again", vec![named(zero, a, start), more(zero, None, tea), named(zero, a, TEA)]),
        ("an empty object first", vec![named(zero, a, "{}"), more(zero, None, TEA)]),
        ("an object for arguments", vec![named(None, None, json!({"name": "tea"}))]),
    ];
    let double = [
        ("no index", vec![named(None, a, TEA), named(None, b, TOAST)]),
        ("no index or id", vec![named(None, None, TEA), named(None, None, TOAST)]),
        ("one index", vec![named(zero, a, TEA), named(zero, b, TOAST)]),
        ("one id", vec![named(zero, a, TEA), named(one, a, TOAST)]),
        (
            "name first, and no index or id",
            vec![named(None, None, ""), more(None, None, TEA), named(None, None, ""), more(None, None, TOAST)],
        ),
        (
            "mixed by index",
            vec![named(zero, a, start), named(one, b, start), more(zero, None, tea), more(one, None, toast)],
        ),
        ("mixed by id", vec![named(None, a, start), named(None, b, start), more(None, a, tea), more(None, b, toast)]),
    ];
    for (cases, expected) in [(&single[..], &["tea"][..]), (&double, &["tea", "toast"])] {
        for (case, pieces) in cases {
            let scene = Scene::openai([stream(pieces), Answer::text("Done")]);
            let ran = scene.ask("breakfast").await;
            assert_eq!(ran.outcome, Ok(()), "{case}");
            assert_eq!(ran.used, expected, "{case}");
            let body = scene.server.last_request().body;
            let mut ids: Vec<_> =
                body["messages"].as_array().unwrap().iter().filter_map(|m| m["tool_call_id"].as_str()).collect();
            ids.dedup();
            assert_eq!(ids.len(), expected.len(), "{case}");
        }
    }
}

#[tokio::test]
async fn what_a_provider_attaches_to_a_call_goes_back_with_it() {
    let mut piece = named(None, Some("a"), TEA);
    piece["extra_content"] = json!({"google": {"thought_signature": "abc"}});
    let scene = Scene::openai([stream(std::slice::from_ref(&piece)), Answer::text("Done")]);
    scene.ask("tea").await.outcome.unwrap();
    let body = scene.server.last_request().body;
    assert_eq!(body["messages"][2]["tool_calls"][0]["extra_content"], piece["extra_content"]);
}

#[tokio::test]
async fn a_bad_call_is_explained_to_the_model_and_the_user_and_can_be_mended() {
    for protocol in PROTOCOLS {
        for (tool, arguments, cause) in [
            ("load_playbook", r#"{"name": "te"#, "malformed"),
            ("load_playbook", "[1]", "malformed"),
            ("load_playbook", "", "is a required property"),
            ("load_playbook", r#"{"name": 7}"#, "name: 7 is not of type"),
            ("load_playbook", r#"{"name": "coffee"}"#, "No playbook coffee"),
            ("boil", "{}", "There is no tool"),
        ] {
            let script = [Answer::text("").and_call(tool, arguments), load("tea"), Answer::text("Done")];
            let scene = Scene::new(protocol, script);
            let ran = scene.ask("tea").await;
            assert_eq!(ran.outcome, Ok(()));
            assert_eq!(ran.used, ["tea"]);
            assert!(ran.warnings[0].contains(cause), "{:?}", ran.warnings);
            let second = &scene.server.requests()[1];
            assert!(second.last().contains(cause), "{}", second.last());
            assert!(!second.text().contains("{\"name\": \"te\n"), "servers refuse malformed arguments in the history");
        }
    }
}
