//! What the model is shown of a library, small or large.

use super::*;

fn fill(chat: &Chat, numbers: std::ops::Range<usize>) {
    for number in numbers {
        chat.add(&format!("filler-{number:03}"), &"Some filler about a pot. ".repeat(40), "BODY");
    }
}

/// The names in the last request's listing.
fn listed(chat: &Chat) -> Vec<String> {
    let system = chat.server.last_request().system();
    let listing = system.rsplit_once("<playbook_listing>").map_or("", |(_, listing)| listing);
    listing.lines().filter_map(|line| Some(line.strip_prefix("- ")?.split_once(':')?.0.to_owned())).collect()
}

#[tokio::test]
async fn a_listing_that_fits_is_whole_and_the_same_whatever_is_asked_or_learnt() {
    let chat = Chat::new(ok(2));
    chat.send("/make-toast two crisp slices").await;
    chat.send("two crisp slices").await;
    assert_eq!(listed(&chat), ["brew-tea", "make-toast"]);
    assert_eq!(chat.server.requests()[0].system(), chat.server.last_request().system());
}

#[tokio::test]
async fn past_its_budget_it_is_ranked_after_a_stable_prefix_and_does_not_grow() {
    let chat = Chat::new(ok(3));
    let prefix = || chat.server.last_request().system().split_once("These playbooks match").unwrap().0.to_owned();
    fill(&chat, 0..30);
    chat.send("brew a pot").await;
    let (first_prefix, first) = (prefix(), listed(&chat));
    assert!(first[0] == "brew-tea" && first.len() > 10, "{first:?}");

    fill(&chat, 30..60);
    chat.send("brew a pot").await;
    assert_eq!(listed(&chat), first);
    chat.send("some toast").await;
    assert_eq!((prefix(), listed(&chat)), (first_prefix, vec!["make-toast".to_owned()]));
}

#[tokio::test]
async fn a_short_follow_up_is_ranked_with_its_conversation_and_a_new_subject_goes_first() {
    let chat = Chat::new(ok(5));
    fill(&chat, 0..30);
    let first = chat.send("brew some tea").await;
    for follow_up in ["yes, do it", "now a little stronger"] {
        chat.reply(&first, follow_up).await;
        assert_eq!(listed(&chat), ["brew-tea"], "{follow_up}");
    }
    chat.reply(&first, "and toast with butter").await;
    assert_eq!(listed(&chat), ["make-toast", "brew-tea"]);
    chat.reply(&first, "explain why browned toast tastes sweeter, citing food chemistry papers").await;
    assert_eq!(listed(&chat), ["make-toast"]);
}

#[tokio::test]
async fn the_search_tool_ranks_as_a_turn_does() {
    let chat = Chat::new([Answer::call("find_playbooks", json!({"query": "crisp slices"})), Answer::text("OK")]);
    fill(&chat, 0..30);
    chat.routing().add_example(User, &chat.get("make-toast").id, "two crisp slices").unwrap();
    chat.send("breakfast").await;
    assert!(chat.server.last_request().last().contains("- make-toast: "));
}
