//! Other people's playbooks in a turn.

use playbook_app::Caller::User;
use playbook_app::{CardAction, CardState, Content, DraftFile, How, Playbook};

use super::cards::{STEPS, changed, edit, named};
use super::{Chat, chips, load, ok};
use crate::team::Team;

/// A library that has added "deploy" from ops. It has a file beside its SKILL.md.
async fn with_added(team: &Team) -> (Chat, Playbook) {
    let (chat, ops) = (Chat::new([]), team.member("ops").await);
    ops.add("deploy", "Deploy the site", STEPS);
    let mut draft = ops.draft("deploy");
    draft.files.push(DraftFile {
        path: "hosts.md".into(),
        executable: false,
        content: Content::Text { text: "web".into() },
    });
    ops.share(&ops.save(&draft)).await;
    team.join(&chat, "support").await;
    let added = chat.add_offer("deploy").await;
    (chat, added)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_shadowed_playbook_goes_by_its_owner_and_a_path_stays_a_request() {
    let team = Team::start().await;
    let (chat, _) = with_added(&team).await;
    chat.add("deploy", "My way to deploy", "MY OWN STEPS");

    let turn = chat.calls(None, [load("ops/deploy")]).await;
    assert_eq!(chips(&turn), [("ops/deploy", How::Model)]);
    let listing = chat.server.last_request().system();
    assert!(listing.contains("- deploy: My way") && listing.contains("- ops/deploy: Deploy the site"));
    assert!(chat.told().contains("3. Tag"));

    chat.server.script(ok(3));
    assert_eq!(chips(&chat.send("/ops/deploy now").await), [("ops/deploy", How::Named)]);
    assert_eq!(chips(&chat.send("/deploy now").await), [("deploy", How::Named)]);
    assert_eq!(chips(&chat.send("/etc/hosts is empty").await), []);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_agent_offers_a_copy_instead_of_changing_it() {
    let team = Team::start().await;
    let (chat, added) = with_added(&team).await;
    for tool in ["delete_playbook", "publish_playbook"] {
        let turn = chat.calls(None, [named(tool, "deploy")]).await;
        assert!(chat.cards_of(&turn).is_empty() && chat.told().contains("belongs to ops"));
    }

    let turn = chat.calls(None, [edit("deploy", "3. Tag", "3. Sign"), edit("deploy", "1. Build", "1. Make")]).await;
    let card = chat.card(&turn);
    assert_eq!((chat.cards_of(&turn).len(), card.action, changed(&card).len()), (1, CardAction::Save, 4));
    assert!(card.note.as_ref().unwrap().contains("your own copy") && chat.told().contains("their own copy"));
    assert_eq!(chat.get("deploy"), added);

    assert_eq!(chat.accept(&card).state, CardState::Accepted);
    let copy = chat.draft("deploy");
    assert!(copy.body.contains("3. Sign") && copy.files.len() == 1);
    assert_eq!(chat.sharing().origin_of(User, &copy.id).unwrap().unwrap().owner, "ops");
    assert_eq!(chat.get("ops/deploy").revision, added.revision);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_copy_can_be_edited_first_with_its_files() {
    let team = Team::start().await;
    let (chat, _) = with_added(&team).await;
    let turn = chat.calls(None, [edit("ops/deploy", "3. Tag", "3. Sign")]).await;
    let opened =
        chat.library().open_playbook(User, &chat.cards().edit_card_first(User, &chat.card(&turn).id).unwrap()).unwrap();
    let draft = opened.draft.unwrap();
    assert!(draft.body.contains("3. Sign") && draft.files.len() == 1);
    assert!(opened.saved.unwrap().body.contains("3. Tag"));
}

#[tokio::test]
async fn a_card_for_a_public_playbook_says_that_the_team_gets_the_change() {
    let chat = Chat::with_deploy();
    let playbook = chat.get("deploy");
    chat.sharing().publish(User, &playbook.id, &playbook.revision, false).unwrap();
    let turn = chat.calls(None, [edit("deploy", "3. Tag", "3. Sign")]).await;
    assert!(chat.card(&turn).note.unwrap().contains("is shared"));
}
