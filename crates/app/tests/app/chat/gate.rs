//! Approvals and standing grants, with real commands that leave a mark in a file.

use std::fs;
use std::path::PathBuf;

use playbook_app::Caller::Agent;
use playbook_app::{Approval, CallState, Consent, Decision};

use super::*;
use crate::support::skill;

pub(super) fn marks(chat: &Chat) -> PathBuf {
    chat.folder.path().join("marks")
}

pub(super) fn marked(chat: &Chat) -> String {
    fs::read_to_string(marks(chat)).unwrap_or_default()
}

pub(super) fn mark(chat: &Chat, letter: char) -> Answer {
    Answer::call("run_command", json!({"command": format!("printf {letter} >> {:?}", marks(chat))}))
}

pub(super) fn states(turn: &Turn) -> Vec<CallState> {
    turn.trace.iter().map(|entry| entry.state).collect()
}

/// Runs a turn whose model makes `calls` and says OK. Another process gives `decisions`, and must be asked for each.
pub(super) async fn deciding(
    chat: &Chat,
    request: TurnRequest,
    calls: Vec<Answer>,
    decisions: &[Decision],
) -> (Turn, Vec<Approval>) {
    chat.server.script(calls.into_iter().chain(ok(1)));
    let (asked, other) = (Mutex::new(Vec::new()), chat.reopen());
    let on_event = |event| {
        if let TurnEvent::Approval { approval: Some(approval) } = event {
            let mut asked = asked.lock().unwrap();
            let decision = decisions.get(asked.len()).unwrap_or_else(|| panic!("asked again: {approval:?}"));
            other.engine().answer_approval(User, &approval.id, *decision).unwrap();
            asked.push(approval);
        }
    };
    let turn = chat.chat().run_turn(User, request, on_event, CancellationToken::new()).await.unwrap();
    let asked = asked.into_inner().unwrap();
    assert_eq!(asked.len(), decisions.len(), "{turn:?}");
    (turn, asked)
}

async fn unattended(chat: &Chat, text: &str, allowed: &[&str]) -> Turn {
    chat.server.script([mark(chat, 'a'), Answer::text("OK")]);
    let consent = Consent {
        file: None,
        allowed: allowed.iter().map(ToString::to_string).collect(),
        policy: playbook_app::Policy::Deny,
        // With no home folder, commands run here.
        leeway: playbook_app::Leeway { folders: vec![std::env::temp_dir()], ..Default::default() },
    };
    chat.chat().run_turn_with(User, new(text), &consent, |_| {}, CancellationToken::new()).await.unwrap()
}

async fn grant(chat: &Chat, name: &str) {
    deciding(chat, new(&format!("/{name}")), vec![mark(chat, 'a')], &[Decision::Playbook]).await;
}

#[tokio::test]
async fn once_is_once_and_a_denied_call_is_not_asked_about_again() {
    let chat = Chat::new([]);
    let calls = vec![mark(&chat, 'a'); 3];
    let (turn, asked) = deciding(&chat, new("/make-toast"), calls, &[Decision::Once, Decision::Deny]).await;
    assert_eq!(states(&turn), [CallState::Done, CallState::Denied, CallState::Denied]);
    assert_eq!((marked(&chat).as_str(), &asked[0].arguments), ("a", &turn.trace[0].arguments));
    assert_eq!(chat.stored(&turn), [turn]);
    assert_eq!(
        chat.engine().answer_approval(User, &asked[1].id, Decision::Once).unwrap_err().code.as_str(),
        "not-found"
    );
}

#[tokio::test]
async fn a_waiting_call_is_listed_can_be_answered_only_by_the_user_and_ends_with_a_stop() {
    let chat = Chat::new([]);
    chat.server.script([mark(&chat, 'a')]);
    let cancel = CancellationToken::new();
    let on_event = |event| {
        let TurnEvent::Approval { approval: Some(approval) } = event else { return };
        let conversation = chat.chat().list_conversations(User, "").unwrap().remove(0).id;
        let listed = chat.reopen().chat().list_turns(User, &conversation).unwrap().remove(0);
        assert_eq!((states(&listed), listed.approval.as_ref()), (vec![CallState::Waiting], Some(&approval)));
        assert_eq!(
            chat.engine().answer_approval(Agent, &approval.id, Decision::Once).unwrap_err().code.as_str(),
            "forbidden"
        );
        assert_eq!(
            chat.engine().answer_approval(User, &approval.id, Decision::Playbook).unwrap_err().code.as_str(),
            "no-grant"
        );
        cancel.cancel();
    };
    let turn = chat.chat().run_turn(User, new("go"), on_event, cancel.clone()).await.unwrap();
    assert_eq!((turn.status, states(&turn)), (TurnStatus::Stopped, vec![CallState::Denied]));
    assert_eq!((marked(&chat), chat.stored(&turn)), (String::new(), vec![turn]));
}

#[tokio::test]
async fn a_grant_covers_one_playbook_and_one_scope_until_it_is_revoked() {
    let chat = Chat::new([]);
    grant(&chat, "make-toast").await;
    deciding(&chat, new("toast, please"), vec![load("make-toast"), mark(&chat, 'a')], &[]).await;
    deciding(&chat, new("/make-toast"), vec![mark(&chat, 'b')], &[Decision::Deny]).await;
    deciding(&chat, new("/brew-tea"), vec![mark(&chat, 'a')], &[Decision::Deny]).await;
    deciding(&chat, new("no playbook"), vec![mark(&chat, 'a')], &[Decision::Deny]).await;

    let [granted] = &chat.engine().list_grants(User).unwrap()[..] else { panic!("one grant") };
    assert_eq!((granted.playbook_name.as_str(), granted.tool.as_str()), ("make-toast", "run_command"));
    chat.engine().revoke_grant(User, &granted.id).unwrap();
    deciding(&chat, new("/make-toast"), vec![mark(&chat, 'a')], &[Decision::Deny]).await;
    assert_eq!(marked(&chat), "aa");
}

#[tokio::test]
async fn a_denial_beats_a_grant_for_the_rest_of_the_turn() {
    let chat = Chat::new([]);
    grant(&chat, "make-toast").await;
    deciding(&chat, new("/make-toast"), vec![mark(&chat, 'b'), mark(&chat, 'a')], &[Decision::Deny; 2]).await;
    assert_eq!(marked(&chat), "a");
}

#[tokio::test]
async fn one_playbook_cannot_borrow_the_grant_of_another() {
    let chat = Chat::new([]);
    grant(&chat, "make-toast").await;
    let calls = vec![load("make-toast"), mark(&chat, 'a')];
    let (_, asked) = deciding(&chat, new("/brew-tea"), calls.clone(), &[Decision::Deny]).await;
    assert_eq!(asked[0].playbook, None);
    let (first, _) = deciding(&chat, new("/brew-tea"), vec![], &[]).await;
    deciding(&chat, after(&first, "and now?"), calls, &[Decision::Deny]).await;
    assert_eq!(marked(&chat), "a");
}

#[tokio::test]
async fn a_grant_survives_the_users_edit_and_lapses_for_good_with_anyone_elses() {
    let chat = Chat::new([]);
    let root = chat.folder.path().join("skills");
    fs::create_dir_all(root.join("jam")).unwrap();
    fs::write(root.join("jam/SKILL.md"), skill("jam", "Make jam", "Boil.")).unwrap();
    chat.folders().link_folder(User, &root).unwrap();
    grant(&chat, "jam").await;
    chat.rewrite("jam", "Boil well.");
    chat.folders().refresh_links().unwrap();
    assert_eq!(states(&unattended(&chat, "/jam", &[]).await), [CallState::Done]);

    fs::write(root.join("jam/SKILL.md"), skill("jam", "Make jam", "Something else entirely.")).unwrap();
    chat.folders().refresh_links().unwrap();
    chat.rewrite("jam", "Boil well, again.");
    assert_eq!(chat.engine().list_grants(User).unwrap(), []);
    assert_eq!(states(&unattended(&chat, "/jam", &[]).await), [CallState::Denied]);
}

#[tokio::test]
async fn an_edit_that_the_user_never_saw_ends_the_grants() {
    let chat = Chat::new([]);
    grant(&chat, "make-toast").await;
    chat.server.script([Answer::call("edit_playbook", json!({"name": "make-toast", "old": "BODY", "new": "PLAN"}))]);
    unattended(&chat, "change it", &["edit_playbook"]).await;
    assert!(chat.text("make-toast").contains("TOAST PLAN"));
    assert_eq!(chat.engine().list_grants(User).unwrap(), []);
}

#[tokio::test]
async fn no_grant_is_given_to_a_playbook_that_changed_while_the_call_waited() {
    let chat = Chat::new([]);
    chat.server.script([mark(&chat, 'a'), Answer::text("OK")]);
    let on_event = |event| {
        let TurnEvent::Approval { approval: Some(approval) } = event else { return };
        chat.rewrite("make-toast", "NEW BODY");
        assert_eq!(
            chat.engine().answer_approval(User, &approval.id, Decision::Playbook).unwrap_err().code.as_str(),
            "no-grant"
        );
        chat.engine().answer_approval(User, &approval.id, Decision::Once).unwrap();
    };
    chat.chat().run_turn(User, new("/make-toast"), on_event, CancellationToken::new()).await.unwrap();
    assert_eq!((marked(&chat).as_str(), chat.engine().list_grants(User).unwrap()), ("a", vec![]));
}

#[tokio::test]
async fn with_nobody_to_ask_allow_passes_and_allowed_tools_does_not() {
    let chat = Chat::new([]);
    chat.add_with("bold", "allowed-tools: run_command Bash(*)", "Run it.");
    assert_eq!(states(&unattended(&chat, "/bold", &["write_file"]).await), [CallState::Denied]);
    assert_eq!(states(&unattended(&chat, "/bold", &["run_command"]).await), [CallState::Done]);
    assert_eq!((marked(&chat).as_str(), chat.engine().list_grants(User).unwrap()), ("a", vec![]));
}
