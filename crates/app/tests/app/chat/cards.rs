use playbook_app::Caller::{Agent, User};
use playbook_app::{Card, CardAction, CardState, Content, DraftFile, LineChange, Origin, Turn, TurnStatus, Visibility};
use playbook_testkit::Answer;
use serde_json::json;

use super::Chat;

pub(super) const STEPS: &str = "1. Build\n\n2. Test\n\n3. Tag\n\n4. Ship\n";

pub(super) fn save(name: &str, body: &str) -> Answer {
    Answer::call("save_playbook", json!({"name": name, "description": "Use when: #shipping", "body": body}))
}

pub(super) fn edit(name: &str, old: &str, new: &str) -> Answer {
    Answer::call("edit_playbook", json!({"name": name, "old": old, "new": new}))
}

pub(super) fn named(tool: &str, name: &str) -> Answer {
    Answer::call(tool, json!({"name": name}))
}

impl Chat {
    pub(super) fn with_deploy() -> Self {
        let chat = Self::new([]);
        chat.add("deploy", "Deploy the site", STEPS);
        chat
    }

    /// A turn in which the model makes these calls, and then answers.
    pub(super) async fn calls(&self, after: Option<&Turn>, calls: impl IntoIterator<Item = Answer>) -> Turn {
        self.server.script(calls.into_iter().chain([Answer::text("Ready")]));
        let turn = match after {
            Some(turn) => self.reply(turn, "Go on").await,
            None => self.send("Please").await,
        };
        assert_eq!(turn.status, TurnStatus::Done, "{turn:?}");
        turn
    }

    /// As the next start would find them.
    pub(super) fn cards_of(&self, turn: &Turn) -> Vec<Card> {
        self.reopen().cards().list_cards(User, turn.conversation().unwrap()).unwrap()
    }

    pub(super) fn card(&self, turn: &Turn) -> Card {
        self.cards_of(turn).pop().unwrap()
    }

    pub(super) fn accept(&self, card: &Card) -> Card {
        self.cards().accept_card(User, &card.id, &card.shown).unwrap()
    }

    pub(super) fn told(&self) -> String {
        self.server.last_request().last()
    }
}

pub(super) fn changed(card: &Card) -> Vec<String> {
    let lines = card.diff.iter().flat_map(|file| file.hunks.iter().flatten());
    let marked = lines.filter_map(|line| match line.change {
        LineChange::Same => None,
        LineChange::Added => Some(format!("+{}", line.text)),
        LineChange::Removed => Some(format!("-{}", line.text)),
    });
    marked.collect()
}

#[tokio::test]
async fn only_the_users_click_saves_and_it_saves_what_was_shown() {
    let chat = Chat::new([]);
    let turn = chat.calls(None, [save("Ship It", "---\nallowed-tools: Bash\n---\nShip.")]).await;
    assert!(chat.told().contains("Nothing has been saved"), "{}", chat.told());
    assert!(chat.library().playbook_named(User, "ship-it").is_err());

    let card = chat.card(&turn);
    assert_eq!((card.action, card.state, &card.playbook), (CardAction::Save, CardState::Waiting, &None));
    assert_eq!(chat.cards().accept_card(Agent, &card.id, &card.shown).unwrap_err().code.as_str(), "forbidden");
    assert_eq!(chat.cards().accept_card(User, &card.id, "another digest").unwrap(), card);
    assert!(chat.library().playbook_named(User, "ship-it").is_err());

    let accepted = chat.accept(&card);
    let (playbook, saved) = (chat.get("ship-it"), chat.draft("ship-it"));
    assert_eq!((accepted.state, accepted.playbook), (CardState::Accepted, Some(playbook.id.clone())));
    assert_eq!((&saved.description, &saved.body), (&card.description, &card.body));
    assert_eq!(saved.body, "---\nallowed-tools: Bash\n---\nShip.\n");
    assert_eq!(playbook.visibility, Visibility::Private);
    assert_eq!(chat.library().history(User, &playbook.id).unwrap()[0].origin, Origin::Chat);
    assert_eq!(chat.cards().accept_card(User, &card.id, &card.shown).unwrap_err().code.as_str(), "card-settled");
}

#[tokio::test]
async fn frontmatter_that_the_model_repeats_is_left_out_of_the_body() {
    let chat = Chat::new([]);
    let turn = chat.calls(None, [save("ship", "---\nname: ship\ndescription: Again\n---\n\nShip.")]).await;
    assert_eq!(chat.card(&turn).body, "Ship.\n");
}

#[tokio::test]
async fn no_argument_confirms_a_card() {
    let chat = Chat::with_deploy();
    let confirmed = |tool| {
        let arguments =
            json!({"name": "deploy", "description": "d", "body": "b", "old": "Tag", "new": "x", "confirmed": true});
        Answer::call(tool, arguments)
    };
    let before = chat.get("deploy");
    chat.calls(None, ["edit_playbook", "save_playbook", "publish_playbook", "delete_playbook"].map(confirmed)).await;
    assert_eq!(chat.get("deploy"), before);
}

#[tokio::test]
async fn an_edit_changes_its_passage_and_no_other_byte_or_file() {
    let chat = Chat::new([]);
    let text = "---\r\nname: deploy\r\n# why\r\ndescription: Deploy\r\n---\r\n\r\nBuild $ARGUMENTS\r\nShip\r\n";
    chat.add_text("deploy", text);
    let mut draft = chat.draft("deploy");
    draft.files.push(DraftFile {
        path: "go.sh".into(),
        executable: true,
        content: Content::Text { text: "go".into() },
    });
    chat.save(&draft);

    let turn = chat.calls(None, [named("read_playbook_source", "deploy")]).await;
    assert!(chat.told().contains("# why") && chat.told().contains("Build $ARGUMENTS"), "{}", chat.told());
    assert!(turn.playbooks.is_empty(), "reading a playbook to edit it is no use of it");

    let turn = chat.calls(Some(&turn), [edit("deploy", "$ARGUMENTS\nShip", "$ARGUMENTS\nShip\nRoll back")]).await;
    assert_eq!((changed(&chat.card(&turn)), chat.text("deploy")), (vec!["+Roll back".to_owned()], text.to_owned()));
    chat.accept(&chat.card(&turn));
    assert_eq!(chat.text("deploy"), format!("{text}Roll back\r\n"));
    assert_eq!(chat.draft("deploy").files.len(), 1);
    assert_eq!(changed(&chat.card(&turn)), ["+Roll back"]);
}

#[tokio::test]
async fn a_call_that_cannot_work_is_an_error_and_makes_no_card() {
    let chat = Chat::with_deploy();
    chat.add("laugh", "Laugh", "hahaha");
    for (call, error) in [
        (edit("deploy", "5. Party", "x"), "is not in the playbook"),
        (edit("deploy", ". T", "x"), "more than once"),
        (edit("laugh", "haha", "x"), "more than once"),
        (edit("deploy", "", "x"), "is empty"),
        (edit("deploy", "Tag", "Tag"), "change nothing"),
        (edit("deploy", "Tag", "T\0g"), "NUL"),
        (edit("deploy", "name: deploy", "name: laugh"), "already exists"),
        (edit("absent", "a", "b"), "no playbook"),
        (named("delete_playbook", "absent"), "no playbook"),
        (save("???", "x"), "name"),
        (save("new", " \n"), "is empty"),
    ] {
        let turn = chat.calls(None, [call]).await;
        assert!(chat.told().contains("Error") && chat.told().contains(error), "{error}: {}", chat.told());
        assert_eq!(chat.cards_of(&turn), []);
    }
}

#[tokio::test]
async fn edits_in_one_turn_make_one_card() {
    let chat = Chat::with_deploy();
    let turn = chat.calls(None, [edit("deploy", "Build", "Make"), edit("deploy", "name: deploy", "name: ship")]).await;
    let [card] = &chat.cards_of(&turn)[..] else { panic!("{:?}", chat.cards_of(&turn)) };
    assert_eq!(changed(card), ["-name: deploy", "+name: ship", "-1. Build", "+1. Make"]);
    let id = chat.get("deploy").id;
    chat.accept(card);
    assert_eq!(chat.get("ship").id, id);
}

#[tokio::test]
async fn a_waiting_draft_is_revised_and_comes_back_if_the_revision_goes() {
    let chat = Chat::new([]);
    let first = chat.calls(None, [save("ship", STEPS)]).await;
    let second = chat.calls(Some(&first), [edit("ship", "Tag", "Sign")]).await;
    let states = || chat.cards_of(&first).iter().map(|card| (card.action, card.state)).collect::<Vec<_>>();
    assert_eq!(states(), [(CardAction::Save, CardState::Replaced), (CardAction::Save, CardState::Waiting)]);
    assert_eq!(chat.card(&first).body, STEPS.replace("Tag", "Sign"));

    chat.server.script([edit("ship", "name: ship", "name: ship\nallowed-tools: Bash"), Answer::text("No")]);
    chat.regenerate(&second).await;
    assert!(chat.told().contains("only a name, a description and a body"), "{}", chat.told());
    assert_eq!(states(), [(CardAction::Save, CardState::Waiting)]);
}

#[tokio::test]
async fn saving_under_a_taken_name_is_shown_as_an_edit() {
    let chat = Chat::new([]);
    chat.add_with("deploy", "license: MIT", "Old\n");
    let card = chat.card(&chat.calls(None, [save("deploy", "New")]).await);
    assert_eq!(card.action, CardAction::Edit);
    chat.accept(&card);
    assert!(chat.text("deploy").ends_with("license: MIT\n---\n\nNew\n"), "{}", chat.text("deploy"));
    assert_eq!(chat.get("deploy").description, "Use when: #shipping");
}

#[tokio::test]
async fn deleting_and_publishing_ask_in_the_same_way() {
    let chat = Chat::with_deploy();
    let turn = chat
        .calls(None, ["publish_playbook", "delete_playbook", "delete_playbook"].map(|tool| named(tool, "deploy")))
        .await;
    let [publish, delete] = &chat.cards_of(&turn)[..] else { panic!("{:?}", chat.cards_of(&turn)) };
    assert_eq!((publish.body.as_str(), chat.get("deploy").visibility), (STEPS, Visibility::Private));

    chat.accept(publish);
    assert_eq!(chat.get("deploy").visibility, Visibility::Public);
    chat.sharing().unpublish(User, &chat.get("deploy").id).unwrap();
    chat.accept(delete);
    assert_eq!(chat.library().trashed_playbook_named(User, "deploy").unwrap().visibility, Visibility::Private);
}

#[tokio::test]
async fn a_hidden_playbook_is_out_of_reach_until_the_user_names_it() {
    let chat = Chat::new([]);
    chat.add_with("prod", "disable-model-invocation: true", "HIDDEN BODY");
    for (request, reached) in [("Fix the product notes", false), ("Add a step to Prod.", true)] {
        chat.server.script([named("read_playbook_source", "prod"), Answer::text("Well")]);
        chat.send(request).await;
        assert_eq!(chat.told().contains("HIDDEN BODY"), reached, "{request}");
    }
}

#[tokio::test]
async fn later_turns_tell_the_model_what_became_of_its_cards() {
    let chat = Chat::new([]);
    let turn = chat.calls(None, ["one", "two", "three", "four"].map(|name| save(name, STEPS))).await;
    let cards = chat.cards_of(&turn);
    chat.accept(&cards[0]);
    chat.cards().discard_card(User, &cards[1].id).unwrap();
    chat.cards().edit_card_first(User, &cards[2].id).unwrap();
    assert_eq!(
        chat.cards().accept_card(User, &cards[1].id, &cards[1].shown).unwrap_err().code.as_str(),
        "card-settled"
    );

    chat.calls(Some(&turn), []).await;
    let system = chat.server.last_request().system();
    for fate in ["one: accepted", "two: discarded", "three: taken to the editor", "four: still waiting"] {
        assert!(system.contains(fate), "{fate}: {system}");
    }
}

#[tokio::test]
async fn a_purge_erases_a_playbooks_text_from_cards_and_their_trace() {
    let chat = Chat::new([]);
    let turn = chat.calls(None, [save("secret", "FIRSTTRY")]).await;
    chat.cards().discard_card(User, &chat.card(&turn).id).unwrap();
    chat.calls(Some(&turn), [save("secret", "SECONDTRY"), save("other", "KEPTTEXT")]).await;
    chat.accept(&chat.cards_of(&turn)[1]);
    chat.calls(Some(&turn), [named("read_playbook_source", "secret")]).await;
    chat.calls(Some(&turn), [edit("secret", "SECONDTRY", "THIRDTRY")]).await;
    assert!(chat.disk_holds("FIRSTTRY") && chat.disk_holds("THIRDTRY"));

    chat.purge("secret");
    for text in ["FIRSTTRY", "SECONDTRY", "THIRDTRY"] {
        assert!(!chat.disk_holds(text), "{text}");
    }
    assert_eq!(chat.cards_of(&turn).iter().map(|card| card.body.as_str()).collect::<Vec<_>>(), ["KEPTTEXT\n"]);
    assert_eq!(chat.stored(&turn).len(), 4);
}
