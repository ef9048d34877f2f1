//! Fitting a turn to the model's context.

use playbook_agent::{Applied, PastTurn, Protocol};
use playbook_testkit::Answer;

use crate::support::{PROTOCOLS, Scene, applied, load, past};

fn chatter(turns: usize) -> impl Iterator<Item = PastTurn> {
    (0..turns).map(|n| past(&format!("question {n}."), &format!("answer {n}. {}", "words ".repeat(100))))
}

fn long_body() -> String {
    format!("FIRST STEP\n{}LAST STEP", "Another step to take.\n".repeat(5000))
}

#[tokio::test]
async fn a_history_that_fits_is_sent_whole() {
    let mut scene = Scene::openai([Answer::text("Hi")]);
    scene.history = chatter(10).collect();
    assert!(scene.ask("hello").await.warnings.is_empty());
    assert_eq!(scene.server.last_request().body["messages"].as_array().unwrap().len(), 22);
}

#[tokio::test]
async fn old_turns_are_dropped_but_their_playbooks_stay() {
    for (protocol, with_tools) in PROTOCOLS.into_iter().flat_map(|protocol| [(protocol, true), (protocol, false)]) {
        let mut scene = Scene::new(protocol, [Answer::text("Short")]);
        scene.tooling = if with_tools { playbook_agent::Tooling::All } else { playbook_agent::Tooling::None };
        scene.history = vec![
            PastTurn { loaded: vec![applied("tea", "OLD TEA BODY")], ..past("tea please", "Steep it") },
            PastTurn { loaded: vec![applied("tea", "NEW TEA BODY")], ..past("tea again", "Steep it") },
            PastTurn { given: vec![applied("jam", "JAM BODY")], ..past("/jam", "Boil it") },
        ];
        scene.history.extend(chatter(200));
        let ran = scene.ask("make it shorter").await;
        assert!(ran.warnings[0].contains("left out"));

        let text = scene.server.last_request().text();
        assert!(text.len() < 8192 * 3, "{} bytes", text.len());
        assert!(text.contains("NEW TEA BODY") && text.contains("JAM BODY") && !text.contains("OLD TEA BODY"));
        assert!(text.contains("answer 199.") && text.contains("answer 190.") && !text.contains("tea please"));
    }
}

#[tokio::test]
async fn an_oversized_playbook_is_cut_inside_its_fence_and_the_user_is_told() {
    for protocol in PROTOCOLS {
        let mut scene = Scene::new(protocol, [load("long"), Answer::text("Done")]);
        scene.context_tokens = 2048;
        scene.shelf.add("long", "A long one", &long_body());
        let ran = scene.ask("do the long one").await;
        assert_eq!(ran.outcome, Ok(()));
        assert!(ran.warnings[0].contains("“long” is too long"), "{:?}", ran.warnings);

        let result = scene.server.last_request().last();
        assert!(result.contains("FIRST STEP") && !result.contains("LAST STEP"));
        assert!(result.contains("take.\n[Cut after") && result.ends_with("</playbook>"));
        assert!((2000..5000).contains(&result.len()), "{} bytes", result.len());
    }
}

#[tokio::test]
async fn a_follow_up_to_an_oversized_playbook_sees_the_answer_and_the_start_of_the_playbook() {
    let mut scene = Scene::new(Protocol::Ollama, [Answer::text("Short")]);
    scene.context_tokens = 2048;
    scene.history = vec![PastTurn { given: vec![applied("long", &long_body())], ..past("/long", "THE ANSWER") }];
    scene.ask("make it shorter").await.outcome.unwrap();
    let text = scene.server.last_request().text();
    assert!(text.contains("THE ANSWER") && text.contains("FIRST STEP"));
}

#[tokio::test]
async fn long_arguments_are_sent_once_rather_than_cost_the_playbook_its_steps() {
    let log = "a line of the log\n".repeat(800) + "the last line";
    let mut scene = Scene::openai([Answer::text("Done")]);
    scene.given = vec![Applied { arguments: log.clone(), ..applied("triage", &format!("Read {log}\nLAST STEP")) }];
    assert!(scene.ask(&format!("/triage {log}")).await.warnings.is_empty());
    let sent = scene.server.last_request().last();
    assert!(sent.contains("LAST STEP") && sent.ends_with(&log));
    assert_eq!(sent.matches("the last line").count(), 1);
}

#[tokio::test]
async fn an_overflow_is_answered_with_a_smaller_prompt() {
    for refusal in [
        "This model's maximum context length is 4096 tokens",
        "prompt is too long: 9000 tokens > 4096 maximum",
        "request (9000 tokens) exceeds the available context size (4096 tokens)",
    ] {
        let mut scene = Scene::openai([Answer::status(400, refusal), Answer::text("Hi")]);
        scene.context_tokens = 128_000;
        scene.history = chatter(40).collect();
        assert_eq!(scene.ask("hello").await.outcome, Ok(()));
        let requests = scene.server.requests();
        assert!(requests[1].text().len() < requests[0].text().len() * 2 / 3);
        assert!(requests[1].text().contains("answer 39."));
    }
}

#[tokio::test]
async fn a_request_that_cannot_fit_is_never_cut_and_the_error_says_why() {
    let input = "word ".repeat(20_000);
    let scene = Scene::openai(vec![Answer::status(400, "maximum context length is 8192 tokens"); 9]);
    let ran = scene.ask(&input).await;
    assert_eq!(ran.error().code().as_str(), "context-overflow");
    assert!(scene.server.requests().iter().all(|request| request.last() == input));

    let ollama = Scene::new(Protocol::Ollama, []);
    assert_eq!(ollama.ask(&input).await.error().code().as_str(), "context-overflow");
    assert!(ollama.server.requests().is_empty(), "Ollama would cut it without a word");
}

#[tokio::test]
async fn a_request_that_only_looks_too_long_still_has_its_whole_playbook() {
    let mut scene = Scene::openai([Answer::text("Done")]);
    scene.given = vec![applied("tea", &format!("{}LAST STEP", "A step.\n".repeat(200)))];
    assert!(scene.ask(&"word ".repeat(20_000)).await.warnings.is_empty());
    assert!(scene.server.last_request().last().contains("LAST STEP"));
}
