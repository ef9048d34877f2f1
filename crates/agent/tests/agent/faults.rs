use std::net::TcpListener;

use playbook_agent::{Endpoint, ModelError, Protocol, list_models};
use playbook_testkit::{Answer, ModelServer};

use crate::support::{KEY, PROTOCOLS, Scene, load};

fn busy(status: u16) -> Answer {
    Answer::status(status, "Busy").header("retry-after", "0")
}

#[tokio::test]
async fn a_wrong_key_is_named_and_neither_repeated_nor_retried() {
    for protocol in PROTOCOLS {
        let scene = Scene::new(protocol, [Answer::status(401, &format!("Incorrect key: {KEY}"))]);
        let ran = scene.ask("hello").await;
        let message = ran.error().to_string();
        assert_eq!(ran.error().code().as_str(), "unauthorized");
        assert!(message.contains("API key") && !message.contains(KEY), "{message}");
        assert_eq!(scene.server.requests().len(), 1);
    }
}

#[tokio::test]
async fn an_unreachable_host_is_named() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for protocol in PROTOCOLS {
        let mut scene = Scene::new(protocol, []);
        scene.endpoint.base_url = format!("http://{address}/v1");
        let ran = scene.ask("hello").await;
        assert_eq!(ran.error().code().as_str(), "unreachable");
        assert!(ran.error().to_string().contains(&address.to_string()), "{}", ran.error());
    }
}

#[tokio::test]
async fn a_malformed_address_or_key_is_refused_before_anything_is_sent() {
    let good = Scene::openai([]);
    for endpoint in [
        Endpoint { base_url: String::new(), ..good.endpoint.clone() },
        Endpoint { base_url: good.server.url().replace("http://", ""), ..good.endpoint.clone() },
        Endpoint { api_key: Some("two\nlines".to_owned()), ..good.endpoint.clone() },
    ] {
        assert_eq!(list_models(&endpoint).await.unwrap_err().code().as_str(), "bad-endpoint", "{endpoint:?}");
    }
}

#[tokio::test]
async fn rate_limits_and_server_errors_are_retried() {
    for protocol in PROTOCOLS {
        let ran = Scene::new(protocol, [busy(429), busy(503), busy(529), Answer::text("Hi")]).ask("hello").await;
        assert_eq!((ran.outcome, ran.answer.as_str()), (Ok(()), "Hi"));
        assert_eq!(ran.notices.len(), 3);
        assert_eq!(ran.notices[0], "Rate limited; trying again in 0 s");
    }
}

#[tokio::test]
async fn retries_come_to_an_end() {
    let scene = Scene::openai(vec![busy(500); 9]);
    assert_eq!(scene.ask("hello").await.error().code().as_str(), "provider-failed");
    assert_eq!(scene.server.requests().len(), 4);
}

#[tokio::test]
async fn the_wait_follows_retry_after_and_can_be_stopped() {
    for (header, wait) in [("42", "42 s"), ("Thu, 01 Jan 2015 00:00:00 GMT", "0 s"), ("soon", "1 s"), ("-5", "1 s")] {
        let mut scene = Scene::openai([Answer::status(429, "Slow down").header("retry-after", header)]);
        scene.stop_at_first_event = true;
        let ran = scene.ask("hello").await;
        assert_eq!(ran.notices, [format!("Rate limited; trying again in {wait}")]);
        assert_eq!(ran.outcome, Err(ModelError::Cancelled));
    }
}

#[tokio::test]
async fn refusals_that_a_retry_cannot_mend_are_reported_at_once() {
    for (answer, code, cause) in [
        (Answer::status(429, "Slow down").header("retry-after", "3600"), "rate-limited", "3600 s"),
        (Answer::status(429, "insufficient_quota"), "rate-limited", "insufficient_quota"),
        (Answer::status(404, "model 'scripted' not found"), "model-not-found", "'scripted' not found"),
        (Answer::status(400, "temperature is wrong"), "request-rejected", "temperature is wrong"),
        (Answer::status(400, "gemma does not support tools"), "tools-unsupported", "gemma"),
        (Answer::raw("text/html", "<html>Sign in</html>"), "malformed-reply", "web page"),
        (Answer::raw("text/event-stream", "data: nonsense\n\n"), "malformed-reply", "nonsense"),
        (Answer::text(""), "empty-answer", "empty"),
    ] {
        let scene = Scene::openai([answer]);
        let ran = scene.ask("hello").await;
        assert_eq!(ran.error().code().as_str(), code);
        assert!(ran.error().to_string().contains(cause), "{}", ran.error());
        assert_eq!(scene.server.requests().len(), 1, "{code}");
    }
}

#[tokio::test]
async fn a_redirect_is_reported_and_not_followed() {
    let elsewhere = ModelServer::start([Answer::text("Hi")]);
    let redirect = Answer::status(307, "").header("location", &format!("{}/v1/messages", elsewhere.url()));
    let ran = Scene::new(Protocol::Anthropic, [redirect]).ask("hello").await;
    assert!(ran.error().to_string().contains(&elsewhere.url()), "{}", ran.error());
    assert!(elsewhere.requests().is_empty());
}

#[tokio::test]
async fn an_answer_that_breaks_off_is_kept_and_not_asked_for_again() {
    for protocol in PROTOCOLS {
        for ending in [Answer::then_cut, Answer::then_end_early, Answer::then_error, Answer::at_length_limit] {
            let scene = Scene::new(protocol, [ending(Answer::text("The first half"))]);
            let ran = scene.ask("hello").await;
            assert_eq!(
                (ran.error().code().as_str(), ran.answer.as_str()),
                ("stream-cut", "The first half"),
                "{protocol:?}"
            );
            assert_eq!(scene.server.requests().len(), 1);
        }
    }
}

#[tokio::test]
async fn an_error_event_before_any_text_is_retried() {
    let ran = Scene::new(Protocol::Anthropic, [Answer::text("").then_error(), Answer::text("Hi")]).ask("hello").await;
    assert_eq!((ran.outcome, ran.answer.as_str()), (Ok(()), "Hi"));
}

#[tokio::test]
async fn a_call_in_a_cut_stream_does_not_run() {
    for protocol in PROTOCOLS {
        let ran = Scene::new(protocol, [load("tea").then_cut()]).ask("hello").await;
        assert_eq!(ran.error().code().as_str(), "stream-cut");
        assert!(ran.used.is_empty());
    }
}

#[tokio::test]
async fn a_silent_stream_can_be_stopped() {
    for protocol in PROTOCOLS {
        let mut scene = Scene::new(protocol, [Answer::text("Well").then_stall()]);
        scene.stop_at_first_event = true;
        let ran = scene.ask("hello").await;
        assert_eq!((ran.outcome, ran.answer.as_str()), (Err(ModelError::Cancelled), "Well"));
    }
}
