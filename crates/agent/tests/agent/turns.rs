use playbook_agent::PastTurn;
use playbook_testkit::Answer;
use serde_json::json;

use crate::support::{PROTOCOLS, Scene, applied, load, past};

#[tokio::test]
async fn a_body_reaches_the_model_only_once_it_is_loaded() {
    for protocol in PROTOCOLS {
        let scene = Scene::new(protocol, [load("tea"), Answer::text("Steep it")]);
        let ran = scene.ask("tea please").await;
        assert_eq!((ran.outcome, ran.answer.as_str()), (Ok(()), "Steep it"));
        assert_eq!(ran.used, ["tea"]);

        let [first, second] = &scene.server.requests()[..] else { panic!("two requests") };
        assert!(first.system().contains("- tea: Brew tea\n- toast: Make toast"), "{}", first.system());
        assert_eq!(first.tools(), ["load_playbook", "read_playbook_file"]);
        assert!(!first.text().contains("BODY"));
        assert_eq!(second.last(), "<playbook name=\"tea\">\nTEA BODY\n</playbook>");
        assert!(!second.text().contains("TOAST BODY"));
    }
}

#[tokio::test]
async fn a_playbook_loaded_twice_is_sent_once() {
    let scene = Scene::openai([load("tea"), load("/tea"), Answer::text("Done")]);
    assert_eq!(scene.ask("tea").await.used, ["tea"]);
    assert_eq!(scene.server.last_request().text().matches("TEA BODY").count(), 1);
}

#[tokio::test]
async fn text_before_a_call_is_its_own_paragraph() {
    let first = Answer::text("One moment.").and_call("load_playbook", r#"{"name":"tea"}"#);
    let ran = Scene::openai([first, Answer::text("Steep it well.")]).ask("tea").await;
    assert_eq!(ran.answer, "One moment.\n\nSteep it well.");
}

#[tokio::test]
async fn an_earlier_playbook_stays_in_the_history_and_off_the_new_request() {
    for protocol in PROTOCOLS {
        let mut scene = Scene::new(protocol, [Answer::text("Short")]);
        scene.history = vec![PastTurn { loaded: vec![applied("tea", "TEA BODY")], ..past("tea please", "Steep it") }];
        assert!(scene.ask("make it shorter").await.used.is_empty());
        let request = scene.server.last_request();
        assert!(request.text().contains("TEA BODY"));
        assert_eq!(request.last(), "make it shorter");
    }
}

#[tokio::test]
async fn a_model_without_tools_gets_its_playbook_and_no_listing_or_tool_message() {
    let mut scene = Scene::openai([Answer::text("Done")]);
    scene.tooling = playbook_agent::Tooling::None;
    scene.history = vec![PastTurn { loaded: vec![applied("jam", "JAM BODY")], ..past("jam please", "Boil it") }];
    scene.given = vec![applied("tea", "TEA BODY")];
    scene.ask("tea please").await.outcome.unwrap();

    let request = scene.server.last_request();
    assert!(request.last().contains("TEA BODY") && request.last().ends_with("tea please"));
    assert!(request.text().contains("JAM BODY") && !request.text().contains("toast"));
    assert!(!request.body.to_string().contains("\"tool"));
}

#[tokio::test]
async fn a_long_file_is_read_a_page_at_a_time() {
    let read = |offset| Answer::call("read_playbook_file", json!({"name": "long", "path": "a.md", "offset": offset}));
    let mut scene = Scene::openai([read(0), read(16_000), read(99_999), Answer::text("Done")]);
    scene.context_tokens = 200_000;
    scene.shelf.add("long", "A long one", &format!("{}THE END", "茶".repeat(16_000)));
    assert_eq!(scene.ask("read it").await.used, ["long"]);

    let requests = scene.server.requests();
    assert!(requests[1].last().contains("[Cut after 16000 characters"));
    assert_eq!(requests[2].last(), "<playbook_file name=\"long/a.md\">\nTHE END\n</playbook_file>");
    assert!(requests[3].last().contains("past the end"));
}
