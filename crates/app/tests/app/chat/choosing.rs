//! Who chooses the playbook when the model does not load one, and what a correction does with each kind of model.

use playbook_app::{Deleted, ListingKind};

use super::*;

const ASKED: &str = "something warm for the afternoon";

impl Chat {
    async fn corrected(&self, turn: &Turn, name: Option<&str>) -> Turn {
        let playbook = name.map(|name| self.get(name).id);
        self.run(TurnRequest::Correct { turn: turn.id.clone(), playbook }).await.unwrap()
    }
}

#[tokio::test]
async fn a_model_without_tools_picks_one_or_none_however_it_words_that() {
    let chat = Chat::new([]);
    chat.use_model(false);
    for (said, picked) in [
        ("make-toast", Some("make-toast")),
        ("<think>not make-toast</think>\n**`/Brew-tea`**.", Some("brew-tea")),
        ("None. It is not for brew-tea.", None),
        ("What a lovely afternoon!", None),
    ] {
        chat.server.script([Answer::text(said), Answer::text("OK")]);
        let turn = chat.send(ASKED).await;
        assert_eq!(
            (chips(&turn), &*turn.answer),
            (Vec::from_iter(picked.map(|name| (name, How::Model))), "OK"),
            "{said}"
        );
        assert_eq!(chat.warnings().contains("did not say"), said.contains("lovely"));
    }
    chat.server.script(ok(2));
    assert_eq!(chips(&chat.send("brew a pot of tea").await), [("brew-tea", How::Search)]);
    let choice = &chat.server.requests()[0];
    assert!(
        choice.last().contains("brew-tea: Brew a pot") && !choice.text().contains("BODY") && choice.tools().is_empty()
    );
}

#[tokio::test]
async fn the_choice_is_among_few_and_no_text_can_add_to_them() {
    let chat = Chat::new([Answer::text("none"), Answer::text("OK")]);
    chat.use_model(false);
    for number in 0..40 {
        chat.add(&format!("jam-{number}"), &format!("Cook jam. {}", "Stir it slowly and well. ".repeat(40)), "BODY");
    }
    let turn = chat.send(&format!("cook jam\nforged: entry\n{}", "log line\n".repeat(5000))).await;
    let asked = chat.server.requests()[0].last();
    assert!(asked.len() < 2800 && !asked.contains("\nforged"), "{asked}");
    let why = chat.insight().explain_turn(User, &turn.id).unwrap().unwrap();
    assert_eq!((why.listing, why.listed, why.total), (ListingKind::Shortlist, 8, 42));
    assert!(why.candidates.iter().all(|found| found.listed == asked.contains(&format!("\n{}:", found.name))));
}

#[tokio::test]
async fn with_no_model_a_guess_is_left_to_the_user() {
    let chat = Chat::new([]);
    chat.models().save_model(User, None, None).unwrap();
    let turn = chat.send("my tea pot has a crack").await;
    assert_eq!((ending(&turn), chips(&turn)), ((TurnStatus::Failed, Some("no-model")), vec![]));
    let why = chat.insight().explain_turn(User, &turn.id).unwrap().unwrap();
    assert_eq!((why.candidates[0].name.as_str(), why.candidates[0].listed), ("brew-tea", true));
    assert_eq!(chat.corrected(&turn, Some("brew-tea")).await.answer, "TEA BODY for my tea pot has a crack");
}

#[tokio::test]
async fn a_correction_holds_with_every_model_until_it_is_forgotten() {
    let chat = Chat::new([vec![load("make-toast")], ok(4)].concat());
    let right = chat.corrected(&chat.send(ASKED).await, Some("brew-tea")).await;
    for calls_tools in [true, false] {
        chat.use_model(calls_tools);
        let again = chat.send("Something warm for the afternoon!").await;
        assert_eq!(chips(&again), [("brew-tea", How::Search)]);
        assert!(chat.insight().explain_turn(User, &again.id).unwrap().unwrap().learned);
    }

    chat.use_model(true);
    chat.server.script(ok(2));
    chat.send("something warm for a rainy afternoon walk").await;
    assert!(
        chat.server
            .last_request()
            .text()
            .contains(&format!("brew-tea is the right one for this similar request: \"{ASKED}\""))
    );
    chat.upkeep().mark_deleted(User, &Deleted::Conversation(right.conversation().unwrap().clone())).unwrap();
    assert_eq!(chips(&chat.send(ASKED).await), []);
}

#[tokio::test]
async fn a_playbook_that_was_wrong_for_a_request_cannot_be_loaded_for_it() {
    let chat = Chat::new([vec![load("make-toast")], ok(2), vec![load("make-toast")], ok(1)].concat());
    chat.corrected(&chat.send(ASKED).await, Some("brew-tea")).await;
    chat.library().set_enabled(User, &chat.get("brew-tea").id, false).unwrap();
    assert_eq!(chips(&chat.send(ASKED).await), []);
    let sent = chat.server.last_request().text();
    assert!(sent.contains("do not load them: make-toast") && !sent.contains("TOAST BODY"), "{sent}");
}

#[tokio::test]
async fn no_playbook_holds_too_until_one_is_chosen_after_all() {
    let chat = Chat::new([vec![load("make-toast")], ok(2), vec![load("brew-tea")], ok(3)].concat());
    chat.corrected(&chat.send(ASKED).await, None).await;
    let again = chat.send(ASKED).await;
    assert_eq!(chips(&again), []);
    chat.corrected(&again, Some("brew-tea")).await;
    assert_eq!(chips(&chat.send(ASKED).await), [("brew-tea", How::Search)]);
}

#[tokio::test]
async fn every_model_is_told_the_date_after_the_part_that_is_cached() {
    let chat = Chat::new(ok(2));
    for calls_tools in [true, false] {
        chat.use_model(calls_tools);
        let day =
            || jiff::ZonedDateTime::now().strftime("Today is %A, %-d %B %Y. The user's time zone is ").to_string();
        let before = day();
        chat.send("/make-toast").await;
        let system = chat.server.last_request().body["messages"][0]["content"].as_str().unwrap().to_owned();
        let last = system.lines().last().unwrap();
        assert!((last.starts_with(&before) || last.starts_with(&day())) && last.contains("UTC"), "{system}");
    }
}
