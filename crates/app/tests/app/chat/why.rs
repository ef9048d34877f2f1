//! "Why this playbook?", "Should have used…", and how often a playbook ran.

use playbook_app::{ListingKind, Occasion, Reasons, UseCount};

use super::*;

impl Chat {
    fn why(&self, turn: &Turn) -> Reasons {
        self.reopen().insight().explain_turn(User, &turn.id).unwrap().unwrap()
    }

    async fn correct(&self, turn: &Turn, name: Option<&str>) -> Result<Turn> {
        self.run(TurnRequest::Correct { turn: turn.id.clone(), playbook: name.map(|name| self.get(name).id) }).await
    }

    /// Its examples, and its misfires.
    fn learned(&self, name: &str) -> (Vec<String>, Vec<String>) {
        let id = self.get(name).id;
        let examples = self.routing().list_examples(User, &id).unwrap().into_iter().map(|example| example.text);
        let misfires = self.insight().list_misfires(User, &id).unwrap().into_iter().map(|misfire| misfire.text);
        (examples.collect(), misfires.collect())
    }
}

#[tokio::test]
async fn the_reasons_stay_as_they_were_at_the_turn_until_a_purge() {
    let chat = Chat::new([load("green-sencha"), Answer::text("OK")]);
    chat.add("green-sencha", "Steep sencha leaves gently.", "BODY");
    let turn = chat.send("steep some leaves").await;
    let then = chat.why(&turn);
    assert_eq!((then.occasion, then.listing, then.listed, then.total), (Occasion::Asked, ListingKind::Whole, 3, 3));
    let first = &then.candidates[0];
    assert_eq!((first.name.as_str(), first.place, first.listed), ("green-sencha", 1, true));
    assert!(first.words.contains(&"steep".to_owned()), "{first:?}");

    let mut draft = chat.draft("green-sencha");
    (draft.name, draft.description) = ("other".into(), "Something else.".into());
    chat.save(&draft);
    assert_eq!(chat.why(&turn), then);

    chat.purge("other");
    let after = chat.why(&turn);
    assert_eq!((after.used, &after.candidates[..]), (1, &then.candidates[1..]));
    assert!(!chat.disk_holds("green-sencha"));
}

#[tokio::test]
async fn a_ranked_listing_says_which_candidates_the_model_was_shown() {
    let chat = Chat::new(ok(2));
    for number in 0..45 {
        chat.add(&format!("jam-{number}"), &format!("Cook jam. {}", "Stir it slowly and well. ".repeat(40)), "BODY");
    }
    let why = chat.why(&chat.send("cook jam").await);
    assert_eq!((why.listing, why.total, why.used), (ListingKind::Ranked, 47, 0));
    assert!(why.candidates.iter().any(|candidate| !candidate.listed), "{why:?}");
    let sent = chat.server.last_request().text();
    for candidate in why.candidates {
        assert_eq!(candidate.listed, sent.contains(&format!("- {}:", candidate.name)), "{candidate:?}");
    }

    chat.use_model(false);
    assert_eq!(chat.why(&chat.send("a pot of tea").await).listing, ListingKind::Shortlist);
}

#[tokio::test]
async fn a_correction_answers_again_and_keeps_the_case_outside_the_packs() {
    let chat = Chat::new([vec![load("make-toast")], ok(4)].concat());
    let asked = "something warm for the afternoon";
    let wrong = chat.send(asked).await;
    chat.reply(&wrong, "LATER").await;

    let right = chat.correct(&wrong, Some("brew-tea")).await.unwrap();
    assert_eq!(chips(&right), [("brew-tea", How::Corrected)]);
    let sent = chat.server.last_request().text();
    assert!(sent.contains("TEA BODY for something warm") && !sent.contains("TOAST BODY") && !sent.contains("LATER"));
    assert_eq!(chat.stored(&right), std::slice::from_ref(&right));
    assert!(chat.why(&right).candidates.iter().all(|candidate| !candidate.by_example));
    assert_eq!(chat.learned("brew-tea"), (vec![asked.to_owned()], vec![]));
    assert_eq!(chat.learned("make-toast"), (vec![], vec![asked.to_owned()]));
    assert_eq!((chat.revisions("brew-tea"), chat.revisions("make-toast")), (1, 1));
    assert_eq!(chat.routing().route(User, asked, 1).unwrap().candidates[0].name, "brew-tea");

    chat.correct(&right, Some("make-toast")).await.unwrap();
    assert_eq!(chat.learned("make-toast"), (vec![asked.to_owned()], vec![]));
    assert_eq!(chat.learned("brew-tea"), (vec![], vec![asked.to_owned()]));

    chat.upkeep().erase(User, &playbook_app::Deleted::Conversation(right.conversation().unwrap().clone())).unwrap();
    assert!(!chat.disk_holds(asked));
}

#[tokio::test]
async fn none_leaves_the_model_nothing_to_load_even_when_regenerated() {
    let chat = Chat::new([ok(1), vec![load("brew-tea")], ok(1), vec![load("brew-tea")], ok(2)].concat());
    let named = chat.send("/brew-tea the history of a pot of tea").await;
    let declined = chat.correct(&named, None).await.unwrap();
    assert_eq!(chat.learned("brew-tea"), (vec![], vec!["the history of a pot of tea".to_owned()]));
    assert_eq!(chat.why(&declined).occasion, Occasion::Declined);

    let again = chat.regenerate(&declined).await;
    assert_eq!((again.input.as_str(), chips(&again)), ("the history of a pot of tea", vec![]));
    assert_eq!(chat.why(&again).occasion, Occasion::Declined);
    assert!(chat.server.requests()[1..].iter().all(|request| !request.text().contains("Brew a pot")));

    chat.use_model(false);
    assert_eq!(chips(&chat.send("The history of a pot of tea").await), []);
}

#[tokio::test]
async fn a_refused_correction_keeps_the_turn_and_teaches_nothing() {
    let chat = Chat::new(ok(1));
    let turn = chat.send("/brew-tea").await;
    chat.library().set_enabled(User, &chat.get("make-toast").id, false).unwrap();
    assert_eq!(chat.correct(&turn, Some("make-toast")).await.unwrap_err().code.as_str(), "disabled");
    assert_eq!(chat.correct(&turn, None).await.unwrap_err().code.as_str(), "empty-message");
    assert_eq!((chat.stored(&turn), chat.learned("brew-tea")), (vec![turn], (vec![], vec![])));
}

#[tokio::test]
async fn uses_count_by_who_chose_and_outlast_their_conversation() {
    let cut = Answer::text("Half").then_cut();
    let chat = Chat::new([vec![load("brew-tea")], ok(1), vec![cut], ok(1), vec![Answer::status(400, "No")]].concat());
    let automatic = chat.send("something hot").await;
    let named = chat.send("/brew-tea").await;
    chat.run(TurnRequest::Continue { turn: named.id.clone() }).await.unwrap();
    assert_eq!(chat.send("/brew-tea").await.status, TurnStatus::Failed);
    chat.upkeep().erase(User, &playbook_app::Deleted::Conversation(automatic.conversation().unwrap().clone())).unwrap();

    let uses = chat.insight().playbook_uses(User, &chat.get("brew-tea").id).unwrap();
    assert_eq!(uses.total, UseCount { automatic: 1, named: 1 });
    // Two days, in case midnight has just passed.
    assert_eq!(uses.days[28..].iter().map(|day| day.automatic + day.named).sum::<u32>(), 2);
    let recent: Vec<_> = uses.recent.iter().map(|used| (used.how, used.title.as_deref(), used.created_at)).collect();
    assert_eq!(recent, [(How::Named, Some("/brew-tea"), named.created_at), (How::Model, None, automatic.created_at)]);
    assert_eq!(chat.insight().playbook_uses(User, &chat.get("make-toast").id).unwrap().total, UseCount::default());
}
