//! What a turn keeps of its calls, and what later turns learn of them.

use std::fs;

use playbook_app::{CallState, Decision};
use playbook_testkit::{is_written, wait_until};

use super::gate::{deciding, marked, marks, states};
use super::*;

fn read_notes(chat: &Chat, text: &str) -> Answer {
    let folder = chat.folder.path().canonicalize().unwrap().join("work");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("notes.txt"), text).unwrap();
    chat.tools().grant_folder(User, &folder).unwrap();
    Answer::call("read_file", json!({"path": folder.join("notes.txt")}))
}

#[tokio::test]
async fn the_whole_of_a_long_output_is_there_for_the_user_and_the_model() {
    let chat = Chat::new([]);
    let filler = "nothing to see\n".repeat(1000);
    let read = read_notes(&chat, &format!("{filler}THE MIDDLE\n{filler}"));
    let (turn, _) = deciding(&chat, new("read it"), vec![read.clone(), read], &[]).await;
    assert!(!chat.server.last_request().text().contains("THE MIDDLE"));
    assert!(turn.sources.len() == 1 && turn.sources[0].ends_with("notes.txt"), "{:?}", turn.sources);
    assert_eq!(chat.stored(&turn), std::slice::from_ref(&turn));
    let id = &turn.trace[0].id;
    assert!(chat.chat().tool_output(User, &turn.id, id).unwrap().contains("THE MIDDLE"));

    let again = Answer::call("read_output", json!({"id": id, "offset": 10_000}));
    deciding(&chat, after(&turn, "and the middle?"), vec![again.clone()], &[]).await;
    assert!(chat.server.last_request().last().contains("THE MIDDLE"));
    let (elsewhere, _) = deciding(&chat, new("another conversation"), vec![again], &[]).await;
    assert_eq!(states(&elsewhere), [CallState::Failed]);
}

#[tokio::test]
async fn a_later_turn_learns_of_a_call_but_not_its_stale_result() {
    let chat = Chat::new([]);
    let (turn, _) = deciding(&chat, new("read it"), vec![read_notes(&chat, "YESTERDAY'S FIGURES")], &[]).await;
    deciding(&chat, after(&turn, "and today?"), vec![], &[]).await;
    let sent = chat.server.last_request().text();
    assert!(sent.contains("notes.txt") && sent.contains("out of date") && !sent.contains("YESTERDAY'S"), "{sent}");
}

#[tokio::test]
async fn a_purge_erases_a_playbook_from_the_trace() {
    let chat = Chat::new([]);
    let calls = vec![
        load("/make-toast"),
        Answer::call("read_playbook_file", json!({"name": "make-toast", "path": "SKILL.md"})),
        Answer::call("edit_playbook", json!({"name": "make-toast", "old": "TOAST BODY", "new": "TOAST BODY, hot"})),
        load("brew-tea"),
    ];
    let (turn, _) = deciding(&chat, new("breakfast"), calls, &[]).await;
    let copy = Answer::call("read_output", json!({"id": turn.trace[0].id}));
    deciding(&chat, after(&turn, "again"), vec![copy], &[]).await;
    chat.purge("make-toast");
    assert!(!chat.disk_holds("TOAST BODY") && !chat.disk_holds("with butter"));
    assert_eq!(chat.stored(&turn)[0].trace, turn.trace[3..]);
}

#[tokio::test]
async fn a_call_that_was_cut_off_is_never_repeated_unasked_even_under_a_grant() {
    let chat = Chat::new([]);
    let (file, go) = (marks(&chat), chat.folder.path().join("go"));
    let command = format!("echo ran >> {file:?}; until [ -e {go:?} ]; do /bin/sleep 0.1; done");
    let deploy = Answer::call("run_command", json!({"command": command}));
    chat.server.script([deploy.clone()]);
    let cancel = CancellationToken::new();
    let on_event = |event| {
        let TurnEvent::Approval { approval: Some(approval) } = event else { return };
        chat.engine().answer_approval(User, &approval.id, Decision::Playbook).unwrap();
        let (file, cancel) = (file.clone(), cancel.clone());
        std::thread::spawn(move || {
            wait_until("the command runs", || is_written(&file));
            cancel.cancel();
        });
    };
    let turn = chat.chat().run_turn(User, new("/make-toast"), on_event, cancel.clone()).await.unwrap();
    assert_eq!((turn.status, states(&turn)), (TurnStatus::Stopped, vec![CallState::Unknown]));
    fs::write(go, "").unwrap();

    // Regenerating drops the turn that made the call.
    let regenerate = TurnRequest::Regenerate { turn: turn.id };
    let (turn, asked) = deciding(&chat, regenerate, vec![deploy.clone()], &[Decision::Deny]).await;
    assert!(asked[0].repeats_unknown && chat.server.last_request().system().contains("outcome is unknown"));
    assert_eq!(marked(&chat), "ran\n");

    deciding(&chat, after(&turn, "/make-toast"), vec![deploy.clone(), deploy], &[Decision::Once]).await;
    assert_eq!(marked(&chat), "ran\n".repeat(3));
}
