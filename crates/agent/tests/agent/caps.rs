//! Counting tokens, cost and time, and stopping at a cap.

use std::time::{Duration, Instant};

use playbook_agent::{Cap, LongPrompts, Meter, ModelError, Outcome, Price, Protocol, Tariff};
use playbook_testkit::Answer;
use serde_json::json;

use crate::overseer::{Probe, probe};
use crate::support::{PROTOCOLS, Scene, load};

/// A thousand input tokens cost a cent.
const TARIFF: Tariff = Tariff {
    price: Price { input: 10_000_000, output: 20_000_000 },
    cache_read: 1_000_000,
    cache_write: 12_500_000,
    long: Some(LongPrompts { above: 100_000, price: Price { input: 20_000_000, output: 30_000_000 } }),
};
const PRICE: Meter = Meter::Cents { tariff: TARIFF, turn: 100, day: 1000 };

#[tokio::test]
async fn the_providers_counts_are_summed_and_priced() {
    for protocol in PROTOCOLS {
        let mut scene = Scene::new(protocol, [load("tea").costing(100, 10), Answer::text("Done").costing(200, 20)]);
        scene.caps.meter = PRICE;
        let spent = scene.ask("tea").await.spent;
        assert_eq!((spent.input_tokens, spent.output_tokens, spent.estimated), (300, 30, false), "{protocol:?}");
        assert_eq!(spent.micro_dollars, Some(3600));
    }
}

#[tokio::test]
async fn cached_tokens_are_counted_in_full_and_billed_at_their_own_rates() {
    let usage = json!({"input_tokens": 10, "cache_read_input_tokens": 1000, "cache_creation_input_tokens": 400});
    let events = [
        json!({"type": "message_start", "message": {"usage": usage}}),
        json!({"type": "content_block_delta", "delta": {"text": "Hi"}}),
        json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 5}}),
    ];
    let body: String = events.iter().map(|event| format!("data: {event}\n\n")).collect();
    let mut scene = Scene::new(Protocol::Anthropic, [Answer::raw("text/event-stream", &body)]);
    scene.caps.meter = PRICE;
    let spent = scene.ask("hi").await.spent;
    assert_eq!((spent.input_tokens, spent.micro_dollars), (1410, Some((10 + 100 + 500) * 10 + 5 * 20)));
}

#[tokio::test]
async fn without_counts_or_an_end_the_tokens_are_estimated() {
    for answer in [Answer::text("Some words"), Answer::text("Some words").then_cut()] {
        let spent = Scene::openai([answer]).ask("hi").await.spent;
        assert!(spent.estimated && spent.input_tokens > 100 && spent.output_tokens > 0, "{spent:?}");
        assert_eq!(spent.micro_dollars, None);
    }
}

#[tokio::test]
async fn a_model_that_never_stops_calling_is_warned_of_once_and_stopped() {
    let scene = Scene::openai(vec![load("tea").and_call("nothing", "{}").and_call("load_playbook", "["); 50]);
    let ran = scene.ask("tea").await;
    assert_eq!(ran.error(), &ModelError::Capped(Cap::ToolCalls(10)));
    assert_eq!(scene.overseer.outcomes().len(), 10);
    let near: Vec<_> = ran.warnings.iter().filter(|warning| warning.starts_with("80%")).collect();
    assert_eq!(near, ["80% of the limit of 10 tool calls for one reply is used."]);
}

#[tokio::test]
async fn no_request_follows_the_one_that_reaches_a_cap_on_cost() {
    for (earlier_today, cap) in [(0, Cap::TurnCents(100)), (9_500_000, Cap::DayCents(1000))] {
        let mut scene = Scene::openai(vec![load("tea").costing(40_000, 1); 9]);
        (scene.caps.meter, scene.overseer.today) = (PRICE, earlier_today.into());
        let ran = scene.ask("tea").await;
        assert_eq!(ran.error(), &ModelError::Capped(cap));
        assert_eq!(scene.server.requests().len(), if earlier_today == 0 { 3 } else { 2 });
        assert_eq!(ran.warnings, [format!("80% of {cap} is used.")]);
    }
}

#[tokio::test]
async fn the_cap_on_time_ends_a_stalled_reply_and_a_running_tool() {
    let mut scene = Scene::openai([Answer::text("Well").then_stall()]);
    scene.caps.seconds = 1;
    assert_eq!(scene.ask("go").await.error(), &ModelError::Capped(Cap::Seconds(1)));

    let mut scene = Scene::openai([probe()]);
    (scene.tools, scene.caps.seconds) = (Probe { output: None, ..Probe::new("") }.alone(), 3);
    assert_eq!(scene.ask("go").await.error(), &ModelError::Capped(Cap::Seconds(3)));
    assert_eq!(scene.overseer.outcomes(), [Outcome::Unknown]);
}

#[tokio::test]
async fn waiting_for_the_user_is_no_part_of_the_time() {
    let wait = Duration::from_millis(300);
    let mut scene = Scene::openai([probe(), Answer::text("Done")]);
    (scene.tools, scene.overseer.ponders) = (Probe::new("OUT").alone(), wait);
    let began = Instant::now();
    let counted = Duration::from_millis(scene.ask("go").await.spent.millis);
    assert!(counted + wait <= began.elapsed());
}

#[tokio::test]
async fn a_long_prompt_has_its_own_price_and_reasoning_counted_only_in_the_total_is_paid_for() {
    let details = json!({"cached_tokens": 100_000});
    let usage = json!({"prompt_tokens": 100_010, "prompt_tokens_details": details, "completion_tokens": 5, "total_tokens": 100_110});
    let body = json!({"choices": [{"message": {"content": "Hi"}}], "usage": usage});
    let mut scene = Scene::openai([Answer::raw("application/json", &body.to_string())]);
    scene.caps.meter = PRICE;
    assert_eq!(scene.ask("hi").await.spent.micro_dollars, Some(10 * 20 + 100_000 * 2 + 100 * 30));
}
