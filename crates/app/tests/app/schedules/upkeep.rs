//! What makes a schedule stop by itself: failures, a change by someone else, and a restore.

use playbook_app::Caller::User;
use playbook_app::InboxStatus::{Done, Failed, Waiting};
use playbook_app::{CancellationToken, Code, Consent, Deleted, Pause, RunRequest, TurnRequest};
use playbook_testkit::Answer;

use super::{Device, HOUR, cron};
use crate::support::{skill, write};

#[tokio::test]
async fn three_failures_in_a_row_pause_it_and_resuming_leaves_out_the_pause() {
    let device = Device::with_model();
    let id = device.schedule("report", cron("0 * * * *")).id;
    let refusal = || Answer::status(401, "Bad key");
    device.model().script([refusal(), refusal(), Answer::text("Fine."), refusal(), refusal(), refusal()]);
    for _ in 0..6 {
        assert_eq!(device.after(HOUR).await.len(), 1);
    }
    assert!(device.after(5 * HOUR).await.is_empty());
    assert_eq!(device.statuses(), [Waiting, Failed, Failed, Failed, Done, Failed, Failed]);
    assert!(device.inbox()[0].note.contains("three times in a row"));
    device.app().schedules().resume(User, &id).unwrap();
    assert!(device.after(0).await.is_empty());
    device.model().script([refusal()]);
    device.after(HOUR).await;
    assert_eq!(device.app().schedules().list(User).unwrap()[0].paused, None);
}

#[tokio::test]
async fn a_change_by_someone_else_waits_for_a_look_and_the_users_own_does_not() {
    let (device, folder) = (Device::new(), "linked/digest/SKILL.md");
    let app = device.app();
    write(device.path(folder), &skill("digest", "Digests", "First."));
    app.folders().link_folder(User, &device.path("linked")).unwrap();
    let schedule = device.schedule("digest", cron("0 * * * *"));
    let mut draft = app.library().open_playbook(User, &schedule.playbook).unwrap().saved.unwrap();
    draft.body = "Mine.".into();
    app.library().save_draft(User, &draft).unwrap();
    app.folders().refresh_links().unwrap();
    assert_eq!(device.after(HOUR).await.len(), 1);

    // Also between its claim and its start.
    device.pass(HOUR);
    drop(app.firings().take_due(User).unwrap());
    let change = |body| {
        write(device.path(folder), &skill("digest", "Digests", body));
        app.folders().refresh_links().unwrap();
        app.schedules().changes(User, &schedule.id).unwrap()
    };
    let (earlier, changes) = (change("Theirs."), change("Theirs again."));
    assert!(device.after(0).await.is_empty());
    assert!(device.inbox()[0].note.contains("until you have reviewed that"));
    assert_eq!(app.firings().run_now(User, &schedule.id).unwrap_err().code, Code::Held);
    let diff = format!("{:?}", changes.diff);
    assert!(diff.contains("Mine.") && diff.contains("Theirs again."), "{diff}");
    assert_eq!(app.schedules().accept_changes(User, &schedule.id, &earlier.revision).unwrap_err().code, Code::Changed);
    app.schedules().accept_changes(User, &schedule.id, &changes.revision).unwrap();
    assert_eq!(device.turn(&device.after(0).await[0]).answer.trim(), "Theirs again.");
}

#[tokio::test]
async fn a_restore_fires_nothing_again_and_a_removed_schedule_keeps_its_results() {
    let device = Device::new();
    let (id, app) = (device.schedule("report", cron("0 * * * *")).id, device.app());
    app.upkeep().back_up(User, &device.path("backup")).unwrap();
    device.after(HOUR).await;
    app.upkeep().erase(User, &Deleted::Schedule(id)).unwrap();
    assert!(device.after(HOUR).await.is_empty());
    assert_eq!(device.statuses(), [Done]);

    app.upkeep().restore_backup(User, &device.path("backup")).unwrap();
    assert!(device.after(0).await.is_empty());
    assert_eq!(app.schedules().list(User).unwrap()[0].paused, Some(Pause::Restored));
}

#[tokio::test]
async fn clearing_a_result_keeps_its_claim_and_a_purge_takes_all() {
    let device = Device::new();
    let (schedule, app) = (device.schedule("report", cron("0 * * * *")), device.app());
    let ids = [device.after(HOUR).await.remove(0).id];
    assert!(device.inbox()[0].counts);
    app.inbox().mark_seen(User, &ids).unwrap();
    assert!(!device.inbox()[0].counts);
    app.inbox().clear(User, &ids, true).unwrap();
    assert!(device.after(-HOUR).await.is_empty() && device.after(HOUR).await.is_empty() && device.inbox().is_empty());

    app.library().trash_playbook(User, &schedule.playbook).unwrap();
    assert!(device.after(HOUR).await.is_empty() && device.inbox()[0].note.contains("in the trash"));
    app.upkeep().purge_playbooks(User, &[schedule.playbook]).unwrap();
    assert!(device.inbox().is_empty() && app.schedules().list(User).unwrap().is_empty());
}

/// The window's worker threads have 2 MiB of stack, on which its commands copy their futures many times.
#[tokio::test]
async fn the_futures_of_long_work_stay_small() {
    let (device, cancel, consent) = (Device::new(), CancellationToken::new(), Consent::default());
    device.add_steps("job", "steps: [{do: Look}]");
    device.schedule("report", cron("0 * * * *"));
    device.pass(HOUR);
    let app = device.app();
    let turn = TurnRequest::Send { conversation: None, text: "Hello".into(), attachments: Vec::new(), model: None };
    let run = app.runs().start_run(User, &RunRequest { name: "job".into(), ..RunRequest::default() }, &consent).await;
    let sizes = [
        size_of_val(&app.chat().run_turn(User, turn, |_| {}, cancel.clone())),
        size_of_val(&run.unwrap().drive(&consent, &|_| {}, cancel.clone())),
        size_of_val(&app.firings().take_due(User).unwrap().remove(0).carry_out(&cancel)),
    ];
    assert!(sizes.iter().all(|bytes| *bytes < 8192), "{sizes:?}");
}
