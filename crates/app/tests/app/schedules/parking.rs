//! A firing that needs an approval waits with no process, and goes on in another.

use playbook_app::Caller::User;
use playbook_app::InboxStatus::{Done, Failed, Missed, Waiting};
use playbook_app::{
    CallState, CancellationToken, Code, Consent, Decision, FiringState, Limits, RunStatus, StepAnswer, TurnRequest,
    TurnStatus,
};
use playbook_testkit::Answer;
use serde_json::json;

use super::{Device, HOUR, cron};

/// Adds a line to the file `log`, and prints `word`.
fn command(device: &Device, word: &str) -> String {
    format!("echo {word} | tee -a {}", device.path("log").display())
}

fn call(device: &Device, word: &str) -> Answer {
    Answer::call("run_command", json!({"command": command(device, word)}))
}

fn hourly(name: &str, device: Device) -> Device {
    device.schedule(name, cron("0 * * * *"));
    device
}

#[tokio::test]
async fn each_call_is_made_once_and_the_model_gets_all_results() {
    let device = hourly("report", Device::with_model());
    let first =
        Answer::text("Looking.").and_call("run_command", &json!({"command": command(&device, "one")}).to_string());
    device.model().script([
        first.costing(10, 1),
        call(&device, "two").costing(20, 2),
        Answer::text("All fine.").costing(30, 3),
    ]);
    assert_eq!(device.after(HOUR).await[0].state, FiringState::Waiting);
    assert!(device.after(0).await.is_empty());
    assert_eq!((device.statuses(), device.read("log")), (vec![Waiting], String::new()));

    device.answer(Decision::Once);
    device.after(0).await;
    assert_eq!((device.statuses(), &*device.read("log")), (vec![Waiting], "one\n"));
    device.answer(Decision::Once);
    let turn = device.turn(&device.after(0).await[0]);
    assert_eq!((device.statuses(), &*device.read("log")), (vec![Done], "one\ntwo\n"));
    assert_eq!((&*turn.answer, turn.usage.input_tokens), ("Looking.\n\nAll fine.", 60));
    assert_eq!(turn.trace.iter().map(|call| call.state).collect::<Vec<_>>(), [CallState::Done; 2]);
    let last = device.model().last_request().text();
    assert_eq!((last.matches("Report on .").count(), last.matches("<tool_output name").count()), (1, 2), "{last}");
}

#[tokio::test]
async fn run_now_collects_a_grant_and_an_answer_passes_only_its_own_call() {
    let device = hourly("report", Device::with_model());
    let (app, done) = (device.app(), || Answer::text("Done."));
    let id = app.schedules().list(User).unwrap().remove(0).id;
    device.model().script([call(&device, "one"), call(&device, "one"), done()]);
    app.firings().run_now(User, &id).unwrap();
    assert_eq!(app.firings().run_now(User, &id).unwrap_err().code, Code::Busy);
    device.after(0).await;
    device.answer(Decision::Once);
    device.after(0).await;
    assert_eq!((device.statuses(), &*device.read("log")), (vec![Waiting], "one\n"));
    device.answer(Decision::Playbook);
    device.after(0).await;

    device.model().script([call(&device, "one"), call(&device, "other"), done()]);
    device.after(HOUR).await;
    assert_eq!((device.statuses(), &*device.read("log")), (vec![Waiting, Done], "one\none\none\n"));
    device.answer(Decision::Deny);
    let turn = device.turn(&device.after(0).await[0]);
    assert_eq!((turn.status, turn.trace[1].state), (TurnStatus::Done, CallState::Denied));
    assert!(!device.read("log").contains("other"));
}

#[tokio::test]
async fn a_yes_does_not_pass_to_a_file_that_a_link_has_since_been_pointed_at() {
    let device = hourly("report", Device::with_model());
    let point = |target: &str| {
        std::fs::write(device.path(target), target).unwrap();
        std::fs::remove_file(device.path("link")).ok();
        std::os::unix::fs::symlink(device.path(target), device.path("link")).unwrap();
    };
    point("harmless");
    device.model().script([Answer::call("read_file", json!({"path": device.path("link")}))]);
    device.after(HOUR).await;
    device.answer(Decision::Once);
    point("private");
    device.after(0).await;
    assert_eq!(device.approval().scope, Some(device.path("private").display().to_string()));
    assert_eq!(device.model().requests().len(), 1);
}

#[tokio::test]
async fn inline_commands_that_have_run_are_not_run_again() {
    let device = Device::with_model();
    device.add("status", &format!("A: !`{}`\nB: !`{}`", command(&device, "one"), command(&device, "two")));
    let device = hourly("status", device);
    device.model().script([Answer::text("Fine.")]);
    device.after(HOUR).await;
    for _ in 0..2 {
        device.answer(Decision::Once);
        device.after(0).await;
    }
    assert_eq!((device.statuses(), &*device.read("log")), (vec![Done], "one\ntwo\n"));
    let asked = device.model().last_request().text();
    assert!(asked.contains("A: one") && asked.contains("B: two"), "{asked}");
}

#[tokio::test]
async fn a_run_waits_at_a_tool_an_agent_and_a_person_and_its_outputs_are_the_result() {
    let device = Device::with_model();
    let tool = json!({"tool": "run_command", "with": {"command": command(&device, "tool")}});
    device.add_steps("job", &format!("steps: [{tool}, {{do: Sum it up}}, {{confirm: Send it}}, {{do: Sign off}}]"));
    let device = hourly("job", device);
    device.model().script([call(&device, "agent"), Answer::text("The sum."), Answer::text("Bye.")]);
    let run = device.after(HOUR).await.remove(0).run.unwrap();
    for _ in 0..2 {
        device.answer(Decision::Once);
        device.after(0).await;
        assert_eq!(device.statuses(), [Waiting]);
    }
    let underway = device.app().runs().answer_step(User, &run, 2, StepAnswer::Done { note: String::new() }).unwrap();
    // While the user's window has it, the next time does not end it.
    assert!(device.after(HOUR).await.is_empty());
    underway.drive(&Consent::default(), &|_| {}, CancellationToken::new()).await.unwrap();
    assert_eq!(device.turn(&device.after(0).await[0]).answer, "tool\n\nThe sum.\n\nBye.");
    assert_eq!((device.statuses(), &*device.read("log")), (vec![Done], "tool\nagent\n"));
}

#[tokio::test]
async fn one_that_still_waits_lapses_when_the_next_is_due() {
    let device = Device::new();
    let tool = json!({"tool": "run_command", "with": {"command": command(&device, "tool")}});
    device.add_steps("job", &format!("steps: [{tool}]"));
    let device = hourly("job", device);
    let (first, asked) = (device.after(HOUR).await.remove(0), device.approval());
    device.after(HOUR).await;
    assert_eq!(device.statuses(), [Waiting, Missed]);
    assert!(device.inbox()[1].note.contains("still waiting for your answer"));
    let app = device.app();
    assert_eq!(app.runs().show_run(User, &first.run.unwrap()).unwrap().summary.status, RunStatus::Cancelled);
    assert_eq!(app.engine().answer_approval(User, &asked.id, Decision::Once).unwrap_err().code, Code::NotFound);
    assert_eq!(device.read("log"), "");
}

#[tokio::test]
async fn its_conversation_takes_no_message_while_it_waits_and_can_be_stopped() {
    let device = hourly("report", Device::with_model());
    device.model().script([call(&device, "one")]);
    let (firing, app) = (device.after(HOUR).await.remove(0), device.app());
    let request =
        TurnRequest::Send { conversation: firing.conversation, text: "Hello".into(), attachments: vec![], model: None };
    let refused = app.chat().run_turn(User, request, |_| {}, CancellationToken::new()).await;
    assert_eq!(refused.unwrap_err().code, Code::TurnRunning);
    app.engine().stop_turn(User, &firing.turn.unwrap()).unwrap();
    device.after(0).await;
    assert_eq!((device.statuses(), device.read("log")), (vec![Failed], String::new()));
}

#[tokio::test]
async fn the_caps_count_what_was_spent_before_it_waited() {
    let device = hourly("report", Device::with_model());
    device.app().engine().save_limits(User, Limits { turn_tokens: 50_000, ..Limits::default() }).unwrap();
    device.model().script([call(&device, "one").costing(30_000, 10), call(&device, "one").costing(30_000, 10)]);
    device.after(HOUR).await;
    device.answer(Decision::Playbook);
    device.after(0).await;
    assert_eq!((device.statuses(), device.model().requests().len()), (vec![Failed], 2));
    assert!(device.inbox()[0].note.contains("limit of 50000 tokens"));
}

#[tokio::test]
async fn a_denial_leaves_the_last_result_in_its_file_and_removing_the_schedule_ends_what_waits() {
    let device = Device::with_model();
    let terms = playbook_app::Terms { output: Some(device.path("result.md")), ..cron("0 * * * *") };
    let schedule = device.schedule("report", terms);
    device.model().script([
        Answer::text("Good."),
        call(&device, "one"),
        Answer::text("I could not."),
        call(&device, "two"),
    ]);
    device.after(HOUR).await;
    device.after(HOUR).await;
    device.answer(Decision::Deny);
    assert!(device.after(0).await[0].message.as_ref().unwrap().contains("You denied"));
    assert_eq!(device.read("result.md"), "Good.\n");

    device.after(HOUR).await;
    device.answer(Decision::Once);
    device.app().upkeep().erase(User, &playbook_app::Deleted::Schedule(schedule.id)).unwrap();
    assert_eq!((device.after(0).await[0].state, device.read("log")), (FiringState::Missed, String::new()));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_command_that_the_sandbox_stopped_fails_the_firing_unless_a_later_one_ran() {
    let device = hourly("report", Device::with_model());
    let run = |command: &str| Answer::call("run_command", json!({"command": command}));
    let go_on = async || {
        device.app().engine().answer_with_leeway(User, &device.approval().id, Decision::Once, None).unwrap();
        device.after(0).await.remove(0)
    };
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let fetch = format!("git ls-remote http://{}/none | head", listener.local_addr().unwrap());
    device.model().script([run(&fetch), Answer::text("Nothing new."), run(&fetch), run("true"), Answer::text("Done.")]);
    device.after(HOUR).await;
    let stopped = go_on().await;
    assert_eq!(stopped.state, FiringState::Failed);
    assert!(stopped.message.unwrap().contains("kept a command from using the network"));

    device.after(HOUR).await;
    go_on().await;
    assert_eq!(go_on().await.state, FiringState::Done);
}
