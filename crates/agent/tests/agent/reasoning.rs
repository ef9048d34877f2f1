//! Reasoning within one turn. The command line's tests take it across turns, restarts and services.

use playbook_agent::Protocol;
use playbook_testkit::Answer;
use serde_json::{Value, json};

use crate::overseer::{Probe, probe};
use crate::support::{PROTOCOLS, Scene, load};

fn responses(script: impl IntoIterator<Item = Answer>) -> Scene {
    Scene::new(Protocol::Responses, script)
}

fn events(events: &[Value]) -> Answer {
    Answer::raw("text/event-stream", &events.iter().map(|event| format!("data: {event}\n\n")).collect::<String>())
}

#[tokio::test]
async fn a_reply_gets_the_room_that_the_prompt_leaves() {
    for protocol in PROTOCOLS {
        for (context, least, most) in [(8192, 6000, 8000), (400_000, 32_000, 32_000)] {
            let mut scene = Scene::new(protocol, [Answer::text("Hi")]);
            scene.context_tokens = context;
            scene.ask("hello").await.outcome.unwrap();
            let body = scene.server.last_request().body;
            let limits = [&body["max_tokens"], &body["max_output_tokens"], &body["options"]["num_predict"]];
            let limit = limits.into_iter().find_map(Value::as_u64).unwrap();
            assert!((least..=most).contains(&limit), "{protocol:?}: {limit} of {context}");
        }
    }
}

#[tokio::test]
async fn a_limit_that_thinking_has_used_up_is_named() {
    let ran = Scene::openai([Answer::text("").thinking("On and on").at_length_limit()]).ask("hello").await;
    assert!(ran.error().to_string().contains("before it began to answer"), "{}", ran.error());
    assert_eq!((&*ran.answer, &*ran.reasoning), ("", "On and on"));
}

#[tokio::test]
async fn anthropics_blocks_go_back_although_the_prompt_was_refitted_meanwhile() {
    let overflow = Answer::status(400, "prompt is too long");
    let mut scene = Scene::new(Protocol::Anthropic, [probe().thinking("Look first."), overflow, Answer::text("Done")]);
    (scene.tools, scene.context_tokens) = (Probe::new(&"output ".repeat(1500)).alone(), 20_000);
    scene.history = vec![crate::support::past(&"earlier ".repeat(2000), "Yes")];
    assert_eq!(scene.ask("go").await.outcome, Ok(()));
    let [first, _, last] = &scene.server.requests()[..] else { panic!("{:?}", scene.server.refusals()) };
    assert_ne!(first.body["messages"][0], last.body["messages"][0]);
    assert!(last.text().contains("redacted_thinking") && first.body["thinking"].is_null());
}

#[tokio::test]
async fn a_message_keeps_its_phase_and_its_place_after_the_reasoning() {
    let first = Answer::text("Let me look.").and_call("load_playbook", r#"{"name":"tea"}"#).thinking("Which one?");
    let scene = responses([first, Answer::text("Done")]);
    assert_eq!(scene.ask("tea").await.answer, "Let me look.\n\nDone");
    let body = scene.server.last_request().body;
    let kinds: Vec<_> = body["input"].as_array().unwrap().iter().map(|item| item["type"].as_str().unwrap()).collect();
    assert_eq!(kinds, ["message", "reasoning", "message", "function_call", "function_call_output"]);
    assert_eq!(
        [&body["input"][2]["phase"], &body["store"], &body["tools"][0]["strict"]],
        [&json!("commentary"), &json!(false), &json!(false)]
    );
}

#[tokio::test]
async fn what_a_server_refuses_is_left_out_and_stays_out() {
    let mut scene = responses([load("tea"), Answer::text("Done")]);
    (scene.model, scene.context_tokens) = ("our-4o", 128_000);
    assert_eq!(scene.ask("tea").await.outcome, Ok(()));
    assert_eq!((scene.server.refusals().len(), scene.server.requests().len()), (3, 5));
    assert_eq!(scene.server.last_request().body["max_output_tokens"], 16_384);
}

#[tokio::test]
async fn a_gateway_to_a_model_that_needs_the_responses_api_is_asked_there() {
    let mut scene = Scene::openai([load("tea").thinking("Hm."), Answer::text("Done")]);
    scene.model = "gpt-6-astra";
    assert_eq!(scene.ask("tea").await.outcome, Ok(()));
    let paths: Vec<_> = scene.server.requests().into_iter().map(|request| request.path).collect();
    assert_eq!(paths, ["/v1/chat/completions", "/v1/responses", "/v1/responses"]);

    scene.server.script([Answer::status(404, "no such route")]);
    assert!(scene.ask("tea").await.error().to_string().contains("reasoning_effort"));
}

#[tokio::test]
async fn reasoning_whose_seal_is_refused_is_left_out() {
    let refusal = Answer::status(400, "The encrypted content could not be verified.");
    let scene = Scene::new(Protocol::Anthropic, [Answer::text("").and_call("nothing", "{}").thinking("Hm."), refusal]);
    scene.ask("go").await.outcome.unwrap_err();
    assert!(!scene.server.requests()[2].text().contains("redacted_thinking"));
}

#[tokio::test]
async fn a_thought_with_no_opening_tag_is_taken_out_of_the_answer_and_is_not_sent_back() {
    let first = Answer::text("Is it tea? Yes.</think>Loading.").and_call("load_playbook", r#"{"name":"tea"}"#);
    let scene = Scene::openai([first, Answer::text("Nine? No.\n</think>\n\nThree.")]);
    let ran = scene.ask("tea").await;
    assert_eq!((&*ran.answer, &*ran.reasoning), ("Loading.\n\nThree.", "Is it tea? Yes.\n\nNine? No.\n"));
    assert!(!scene.server.last_request().text().contains("Is it tea"));
}

#[tokio::test]
async fn a_reply_that_failed_midway_is_never_complete() {
    let ended = |reason: &str| events(&[json!({"choices": [{"delta": {"content": "Half"}, "finish_reason": reason}]})]);
    let in_choice = json!({"choices": [{"message": {"content": "Half"}, "error": {"code": 400, "message": "Gone"}}]});
    let half = json!({"type": "response.output_text.delta", "delta": "Half"});
    let cancelled = json!({"type": "response.completed", "response": {"status": "cancelled"}});
    for (scene, cause) in [
        (Scene::openai([ended("error")]), "“error”"),
        (Scene::openai([ended("insufficient_system_resource")]), "insufficient_system_resource"),
        (Scene::openai([ended("model_length")]), "length limit"),
        (Scene::openai([Answer::raw("application/json", &in_choice.to_string())]), "Gone"),
        (
            responses([events(&[half.clone(), json!({"type": "error", "code": "server_error", "message": "Gone"})])]),
            "Gone",
        ),
        (responses([events(&[half, cancelled])]), "failed"),
        (responses([Answer::text("Half").at_length_limit()]), "length limit"),
    ] {
        let error = scene.ask("hello").await.error().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[tokio::test]
async fn an_error_shows_the_real_cause_and_a_rate_limit_is_no_overflow() {
    let raw = json!([{"error": {"message": "The region is closed."}}]).to_string();
    let wrapped = json!({"message": "Provider returned error", "metadata": {"raw": raw}});
    let limit = json!({"type": "tokens", "code": "rate_limit_exceeded", "message": "Limit 6000, Requested 9000"});
    for (answer, code, cause) in [
        (Answer::error(400, wrapped), "request-rejected", "The region is closed"),
        (Answer::error(413, limit), "rate-limited", "Limit 6000, Requested 9000"),
    ] {
        let mut scene = Scene::openai([answer]);
        scene.history = vec![crate::support::past(&"earlier ".repeat(2000), "Yes")];
        let ran = scene.ask("hello").await;
        assert!(ran.error().to_string().contains(cause), "{}", ran.error());
        assert_eq!((ran.error().code().as_str(), scene.server.requests().len()), (code, 1));
    }
}

#[tokio::test]
async fn a_malformed_call_is_tried_again_but_not_for_ever() {
    let error = json!({"code": "tool_use_failed", "message": "Failed.", "failed_generation": "the context window"});
    let streamed = events(&[json!({"choices": [{"delta": {"content": "<function"}}]}), json!({"error": error})]);
    let gemini = events(&[json!({"choices": [{"delta": {}, "finish_reason": "MALFORMED_FUNCTION_CALL"}]})]);
    for answer in [Answer::error(400, error), streamed, gemini] {
        let scene = Scene::openai([answer.clone(), load("tea"), Answer::text("Done")]);
        let ran = scene.ask("tea").await;
        assert_eq!((ran.outcome, &*ran.answer, ran.used.len()), (Ok(()), "Done", 1));

        let scene = Scene::openai(vec![answer; 9]);
        assert!(scene.ask("tea").await.error().to_string().contains("tool call that could not be read"));
        assert_eq!(scene.server.requests().len(), 3);
    }
}
