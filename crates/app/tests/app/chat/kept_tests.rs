//! Tests that are made in chat or in the editor.

use playbook_app::{AnswerRule, Deleted, ShareState, TestCase, TestOptions, TestOutcome};

use super::answer_tests::{TESTS, says};
use super::*;
use crate::support::write;
use crate::team::Team;

const ANSWER: &str = "## Order\n**Table:** 12, ref T-881.\nMood: calm\nEnjoy your tea!";

/// The case that an answer with an attachment makes.
async fn kept(chat: &Chat) -> (Turn, playbook_app::KeptCaseId) {
    chat.rewrite("brew-tea", "Under the heading Order, give Table: and the ref. End with \"Enjoy your tea\".");
    let path = chat.folder.path().join("my order.txt");
    write(&path, "PRIVATE ORDER");
    let attachments = vec![chat.chat().attach_path(User, &path).unwrap()];
    chat.server.script(says([ANSWER]));
    let request = TurnRequest::Send {
        conversation: None,
        text: "/brew-tea for table 12, T-881".into(),
        attachments,
        model: None,
    };
    let turn = chat.run(request).await.unwrap();

    let proposed = chat.quality().propose_case(User, &turn.id).unwrap();
    let rules = ["Order", "Table", "Enjoy your tea", "12", "T-881"].map(|text| AnswerRule::Contains(text.into()));
    assert_eq!((proposed.case.request.as_str(), &proposed.case.rules[..]), ("for table 12, T-881", &rules[..]));
    let id = chat.quality().keep_case(User, &proposed.playbook.unwrap().playbook, &turn.id, proposed.case).unwrap();
    (turn, id)
}

#[tokio::test]
async fn a_kept_test_outlasts_its_conversation_and_is_erased_with_its_results() {
    let chat = Chat::new([]);
    let (turn, id) = kept(&chat).await;
    chat.upkeep().erase(User, &Deleted::Conversation(turn.conversation().unwrap().clone())).unwrap();
    let report = chat.test(TestOptions::default(), says([ANSWER])).await;
    assert_eq!(report.outcomes().collect::<Vec<_>>(), [Some(TestOutcome::Passed)]);
    assert!(chat.server.last_request().text().contains("PRIVATE ORDER") && chat.files("brew-tea").is_empty());

    chat.upkeep().erase(User, &Deleted::KeptCase(id)).unwrap();
    assert!(!chat.disk_holds("PRIVATE ORDER") && !chat.disk_holds("Mood: calm"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_test_that_is_moved_into_a_shared_playbook_waits_for_a_review() {
    let (chat, team) = (Chat::new([]), Team::start().await);
    team.join(&chat, "ops").await;
    let (_, id) = kept(&chat).await;
    let publish =
        || chat.sharing().publish(User, &chat.get("brew-tea").id, &chat.get("brew-tea").revision, false).unwrap();
    let state = async || {
        chat.sharing().sync(User).await.unwrap();
        chat.sharing().list_shared(User).unwrap()[0].state
    };
    publish();
    assert_eq!(state().await, ShareState::Synced);
    chat.test(TestOptions::default(), says([ANSWER])).await;

    assert!(chat.quality().move_into_pack(User, &id).unwrap());
    assert_eq!(chat.files("brew-tea"), [TESTS, "evals/files/my order.txt"]);
    assert_eq!((state().await, chat.standing().as_str()), (ShareState::Held, "Its answer test passes."));
    let mut draft = chat.draft("brew-tea");
    draft.description = "A later edit.".into();
    chat.save(&draft);
    assert_eq!(state().await, ShareState::Held);
    publish();
    assert_eq!(state().await, ShareState::Synced);
}

#[tokio::test]
async fn the_editor_adds_and_removes_a_case_with_its_files() {
    let chat = Chat::new([]);
    let (mut draft, path) = (chat.draft("brew-tea"), chat.folder.path().join("order.txt"));
    write(&path, "ORDER");
    let case = |rule| TestCase { request: "tea".into(), rules: vec![rule], ..TestCase::default() };
    let refusal = chat.quality().put_case(User, draft.clone(), None, case(AnswerRule::Matches("(".into())), Vec::new());
    assert!(refusal.unwrap_err().message.contains("unclosed group"));

    for _ in 0..2 {
        let case = case(AnswerRule::Lacks("coffee".into()));
        draft.files = chat.quality().put_case(User, draft.clone(), None, case, vec![path.clone()]).unwrap();
    }
    chat.save(&draft);
    assert_eq!(chat.files("brew-tea"), [TESTS, "evals/files/2/order.txt", "evals/files/order.txt"]);
    for left in [&[TESTS, "evals/files/2/order.txt"][..], &[]] {
        draft = chat.draft("brew-tea");
        draft.files = chat.quality().remove_case(User, draft.clone(), 0).unwrap();
        chat.save(&draft);
        assert_eq!(chat.files("brew-tea"), left);
    }
}
