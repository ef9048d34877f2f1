//! Cards whose playbook changes while they wait, and Edit first.

use playbook_app::Caller::User;
use playbook_app::{CardState, Draft, Saved, Visibility};

use super::Chat;
use super::cards::{STEPS, changed, edit, named, save};

#[tokio::test]
async fn a_card_is_merged_with_a_later_change_and_shown_again() {
    let chat = Chat::with_deploy();
    let stale = chat.card(&chat.calls(None, [edit("deploy", "Ship", "Release")]).await);
    chat.rewrite("deploy", &STEPS.replace("Build", "Make"));

    let fresh = chat.accept(&stale);
    assert_eq!((fresh.state, chat.revisions("deploy")), (CardState::Waiting, 2));
    assert!(fresh.note.as_ref().unwrap().contains("Merged"));
    assert_eq!(changed(&fresh), ["-4. Ship", "+4. Release"]);

    assert_eq!(chat.accept(&fresh).state, CardState::Accepted);
    assert_eq!(chat.draft("deploy").body, STEPS.replace("Build", "Make").replace("Ship", "Release"));
}

#[tokio::test]
async fn a_rename_meanwhile_stands() {
    let chat = Chat::with_deploy();
    let turn = chat.calls(None, [edit("deploy", "Ship", "Release")]).await;
    chat.save(&Draft { name: "launch".into(), ..chat.draft("deploy") });
    chat.accept(&chat.card(&turn));
    assert!(chat.draft("launch").body.contains("Release"));
}

#[tokio::test]
async fn a_conflict_writes_nothing_and_is_settled_in_the_editor() {
    let chat = Chat::with_deploy();
    let turn = chat.calls(None, [edit("deploy", "Ship", "Release")]).await;
    chat.rewrite("deploy", &STEPS.replace("Ship", "Sail"));
    let card = chat.accept(&chat.card(&turn));
    assert_eq!((card.state, chat.revisions("deploy")), (CardState::Conflict, 2));

    let id = chat.cards().edit_card_first(User, &card.id).unwrap();
    let draft = chat.library().open_playbook(User, &id).unwrap().draft.unwrap();
    assert!(draft.body.contains("Release"));
    assert!(matches!(chat.library().save_draft(User, &draft).unwrap(), Saved::Conflict { .. }));
}

#[tokio::test]
async fn a_conflict_ends_with_its_cause() {
    let chat = Chat::with_deploy();
    let turn = chat.calls(None, [edit("deploy", "Ship", "Release"), save("new", STEPS)]).await;
    let (deploy, rival) = (chat.get("deploy"), chat.add("new", "Mine", "MINE"));
    chat.library().trash_playbook(User, &deploy.id).unwrap();
    assert!(chat.cards_of(&turn).iter().all(|card| chat.accept(card).state == CardState::Conflict));
    assert_eq!(chat.draft("new").body, "MINE");

    chat.library().restore_playbook(User, &deploy.id).unwrap();
    chat.library().trash_playbook(User, &rival.id).unwrap();
    assert!(chat.cards_of(&turn).iter().all(|card| chat.accept(card).state == CardState::Accepted));
}

#[tokio::test]
async fn text_that_was_not_shown_is_not_published() {
    let chat = Chat::with_deploy();
    let stale = chat.card(&chat.calls(None, [named("publish_playbook", "deploy")]).await);
    chat.rewrite("deploy", "The password is swordfish");
    let fresh = chat.accept(&stale);
    assert_eq!((fresh.state, fresh.body.as_str()), (CardState::Waiting, "The password is swordfish"));
    assert_eq!(chat.get("deploy").visibility, Visibility::Private);
}

#[tokio::test]
async fn edit_first_makes_a_draft_and_saves_nothing() {
    let chat = Chat::new([]);
    let turn = chat.calls(None, [save("ship", STEPS)]).await;
    let id = chat.cards().edit_card_first(User, &chat.card(&turn).id).unwrap();
    let opened = chat.library().open_playbook(User, &id).unwrap();
    assert_eq!((opened.playbook, chat.card(&turn).state), (None, CardState::Edited));

    let saved = chat.save(&opened.draft.unwrap());
    assert_eq!((saved.name.as_str(), saved.description.as_str()), ("ship", "Use when: #shipping"));
    assert_eq!((chat.draft("ship").body.as_str(), chat.card(&turn).playbook), (STEPS, Some(id)));
}

#[tokio::test]
async fn edit_first_keeps_unsaved_work() {
    let chat = Chat::with_deploy();
    let turn = chat.calls(None, [edit("deploy", "Ship", "Release")]).await;
    let (card, id) = (chat.card(&turn), chat.get("deploy").id);
    let unsaved = || chat.library().open_playbook(User, &id).unwrap().draft.unwrap();

    let clashing = Draft { body: STEPS.replace("Ship", "Sail"), ..chat.draft("deploy") };
    chat.library().keep_draft(User, &clashing).unwrap();
    assert_eq!(chat.cards().edit_card_first(User, &card.id).unwrap_err().code.as_str(), "draft-exists");
    assert_eq!((unsaved(), chat.card(&turn).state), (clashing, CardState::Waiting));

    let apart = Draft { name: "launch".into(), body: STEPS.replace("Build", "Make"), ..chat.draft("deploy") };
    chat.library().keep_draft(User, &apart).unwrap();
    chat.cards().edit_card_first(User, &card.id).unwrap();
    chat.save(&unsaved());
    assert_eq!(chat.draft("launch").body, STEPS.replace("Build", "Make").replace("Ship", "Release"));
}
