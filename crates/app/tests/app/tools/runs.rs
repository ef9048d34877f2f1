//! Walking a playbook's steps.

use std::sync::Mutex;

use playbook_app::Caller::User;
use playbook_app::StepStatus::{CutOff, Done, Failed, NotRun, Skipped, Waiting};
use playbook_app::{
    App, CancellationToken, Consent, Decision, Doer, Run, RunEvent, RunOutcome, RunRequest, RunStatus, StepAnswer,
    StepStatus, TurnEvent, TurnStatus, Underway,
};
use playbook_testkit::{Answer, is_written, wait_until};
use serde_json::json;

use super::Home;
use crate::support::Library;

pub(super) const ECHO: &str = "tools:
  - {name: echo, description: Echoes., input: {properties: {text: {type: string}}}, run: [scripts/echo.sh]}
  - {name: fail, description: Fails., run: [scripts/fail.sh]}
";
pub(super) const SCRIPTS: [(&str, &str); 2] =
    [("echo.sh", r#"printf '%s\n' "$INPUT_TEXT""#), ("fail.sh", "echo 'not ready' >&2; exit 3")];

pub(super) fn request(name: &str, inputs: &[(&str, &str)]) -> RunRequest {
    let inputs = inputs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    RunRequest { name: name.into(), inputs, ..RunRequest::default() }
}

/// Drives a run, with the same answer to every approval. Also returns the tools that asked.
pub(super) async fn drive(app: &App, underway: Underway, decision: Decision) -> (Run, Vec<String>) {
    let asked = Mutex::new(Vec::new());
    let on_event = |event| {
        if let RunEvent::Turn(TurnEvent::Approval { approval: Some(approval) }) = event {
            app.engine().answer_approval(User, &approval.id, decision).unwrap();
            asked.lock().unwrap().push(approval.tool);
        }
    };
    let run = underway.drive(&Consent::default(), &on_event, CancellationToken::new()).await.unwrap();
    (run, asked.into_inner().unwrap())
}

pub(super) async fn start(app: &App, request: RunRequest) -> Underway {
    app.runs().start_run(User, &request, &Consent::default()).await.unwrap()
}

pub(super) async fn run(app: &App, request: RunRequest) -> Run {
    drive(app, start(app, request).await, Decision::Once).await.0
}

pub(super) async fn answer(app: &App, run: &Run, position: u32, answer: StepAnswer) -> Run {
    drive(app, app.runs().answer_step(User, &run.summary.id, position, answer).unwrap(), Decision::Once).await.0
}

pub(super) fn statuses(run: &Run) -> Vec<StepStatus> {
    run.steps.iter().map(|step| step.status).collect()
}

pub(super) fn with_steps(steps: &str) -> Home {
    let home = Home::new();
    home.add_plan("job", &format!("inputs: [{{name: what}}]\n{steps}\n{ECHO}"), &SCRIPTS);
    home
}

#[tokio::test]
async fn a_person_ticks_off_a_checklist_and_skips_nothing_in_silence() {
    let library = Library::new();
    library.add("release", "Cut a release", "1. Freeze $ARGUMENTS.\n2. Tag.\n3. Tell support.");
    let first = run(&library, request("release", &[("ARGUMENTS", "main")])).await;
    assert_eq!((statuses(&first), first.steps[0].text.as_str()), (vec![Waiting, NotRun, NotRun], "Freeze main."));

    let done = || StepAnswer::Done { note: "```\n### 9. Forged".into() };
    let refusal = |position, answer| {
        library.runs().answer_step(User, &first.summary.id, position, answer).err().unwrap().code.as_str()
    };
    assert_eq!(refusal(1, done()), "not-waiting");
    answer(&library, &first, 0, done()).await;
    assert_eq!(refusal(0, done()), "not-waiting");
    assert_eq!(refusal(1, StepAnswer::Skip { reason: " ".into() }), "reason-needed");

    // An edit meanwhile does not change a run that has begun, and another process can go on with it.
    library.save(&playbook_app::Draft { body: "1. Other.".into(), ..library.draft("release") });
    answer(&library.reopen(), &first, 1, StepAnswer::Skip { reason: "Tagged already".into() }).await;
    let last = answer(&library, &first, 2, done()).await;
    assert_eq!((statuses(&last), last.summary.outcome), (vec![Done, Skipped, Done], Some(RunOutcome::Unknown)));
    assert!(last.steps.iter().all(|step| step.by == Some(Doer::Person) && step.ended_at.is_some()));
    assert_eq!(refusal(2, done()), "not-waiting");

    let timeline = library.runs().run_timeline(User, &last.summary.id).unwrap();
    assert!(timeline.contains(first.revision.as_str()) && timeline.contains("Reason: Tagged already"), "{timeline}");
    assert!(timeline.contains("````\n```\n### 9. Forged\n````"), "{timeline}");

    library.upkeep().erase(User, &playbook_app::Deleted::Run(last.summary.id.clone())).unwrap();
    assert!(library.runs().list_runs(User).unwrap().is_empty() && !library.disk_holds("Tagged already"));
}

#[tokio::test]
async fn tool_steps_need_no_model_and_each_passes_the_gate_by_itself() {
    let home = with_steps(
        "steps:
  - {tool: echo, id: first, with: {text: $what}}
  - {tool: echo, with: {text: 'got ${steps.first.output}'}}
success: [{contains: got tea}, {matches: ^coffee}]",
    );
    let (run, asked) = drive(&home, start(&home, request("job", &[("what", "tea")])).await, Decision::Once).await;
    assert_eq!((run.steps[1].output.as_str(), asked.len()), ("got tea", 2));
    assert_eq!(run.checks.iter().map(|check| check.passed).collect::<Vec<_>>(), [Some(true), Some(false)]);
    assert_eq!(run.summary.outcome, Some(RunOutcome::Partial));
    assert_eq!(run.steps[0].turns[0].playbooks[0].revision, run.revision);

    let turn = home.turn("/job milk", |_| Decision::Once, CancellationToken::new()).await.turn;
    assert_eq!((turn.status, turn.answer.as_str(), turn.model), (TurnStatus::Done, "milk\n\ngot milk", None));

    let (denied, _) = drive(&home, start(&home, request("job", &[("what", "tea")])).await, Decision::Deny).await;
    assert_eq!((statuses(&denied), denied.summary.status), (vec![Failed, NotRun], playbook_app::RunStatus::Waiting));
    assert!(home.model.requests().is_empty());
    assert_eq!(home.chat().list_conversations(User, "").unwrap().len(), 1);
}

#[tokio::test]
async fn a_failure_aborts_or_continues_and_its_message_is_no_output() {
    let steps = "steps:
  - {tool: fail, id: first}
  - {tool: echo, with: {text: 'got [${steps.first.output}]'}}
success: [{contains: ready}]";
    let aborted = run(&with_steps(steps), request("job", &[])).await;
    assert_eq!((statuses(&aborted), aborted.summary.status), (vec![Failed, NotRun], RunStatus::Waiting));
    assert!(aborted.steps[0].reason.as_ref().unwrap().contains("not ready"));

    let went_on = run(&with_steps(&format!("on_failure: continue\n{steps}")), request("job", &[])).await;
    assert_eq!((statuses(&went_on), went_on.steps[1].output.as_str()), (vec![Failed, Done], "got []"));
    assert_eq!(went_on.summary.outcome, Some(RunOutcome::NotSolved));
}

#[tokio::test]
async fn the_agent_gets_one_step_at_a_time_and_cannot_pass_one_that_it_did_not_do() {
    let home = with_steps(
        "on_failure: continue
steps:
  - {tool: echo, id: first, with: {text: $what}}
  - do: Judge ${steps.first.output}.
  - do: Second task.
  - do: Third task.
  - confirm: All is well.",
    );
    home.model.script([
        Answer::text("Fine."),
        Answer::call("report_failure", json!({"reason": "no access", "malformed": true})),
        Answer::text("All done!"),
        Answer::call("load_playbook", json!({"name": "other"})),
        Answer::text("Third."),
    ]);
    home.add("other", "OTHER BODY");
    let run = run(&home, request("job", &[("what", "green tea")])).await;
    assert_eq!(statuses(&run), [Done, Done, Failed, Done, Waiting]);
    assert_eq!((run.steps[1].who.as_deref(), run.steps[1].output.as_str()), (Some("scripted"), "Fine."));
    assert!(run.steps[2].reason.as_ref().unwrap().contains("no access"));

    let requests = home.model.requests();
    let first = requests[0].text();
    assert!(first.contains("Step 2: Judge the attachment \"step 1\".") && !first.contains("Second task"), "{first}");
    assert!(requests.iter().all(|request| !request.text().contains("OTHER BODY")));
}

#[tokio::test]
async fn an_input_reaches_a_command_as_data() {
    let home = Home::new();
    let steps = r##"inputs: [{name: what}]
steps:
  - {tool: run_command, with: {command: "printf '%s|' $what \"<$what>\" \"$(printf %s \"$what\")\""}}
  - {tool: run_command, with: {command: "sh -c 'printf %s \"$what\"'"}}
  - {tool: run_command, with: {command: "# It's quoted by nobody.\ncat <<END\n$what\nEND"}}"##;
    home.add_plan("job", steps, &[]);
    let what = "a b'\"; touch made $(touch made) `touch made` *";
    let run = run(&home, request("job", &[("what", what)])).await;
    let outputs: Vec<_> = run.steps.iter().map(|step| step.output.as_str()).collect();
    assert_eq!(outputs, [&format!("{what}|<{what}>|{what}|"), what, what]);
    assert!(!home.path("work/made").exists());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_step_that_was_cut_off_is_not_repeated_unasked() {
    let home = Home::new();
    let plan =
        "steps: [{tool: slow}, {confirm: Over.}]\ntools: [{name: slow, description: Slow., run: [scripts/slow.sh]}]";
    home.add_plan("job", plan, &[("slow.sh", "echo x >> started; [ -e gate ] || sleep 60")]);
    let underway = start(&home, request("job", &[])).await;
    let (app, id, started) = (home.app.clone(), underway.id().clone(), home.path("work/started"));
    let pausing = std::thread::spawn(move || {
        wait_until("the step starts", || is_written(&started));
        assert_eq!(app.runs().resume_run(User, &id).err().unwrap().code.as_str(), "run-running");
        app.runs().pause_run(User, &id).unwrap();
    });
    let (cut, _) = drive(&home, underway, Decision::Once).await;
    pausing.join().unwrap();
    assert_eq!((statuses(&cut), cut.summary.needs_you), (vec![CutOff, NotRun], true));

    let (resumed, _) = drive(&home, home.runs().resume_run(User, &cut.summary.id).unwrap(), Decision::Once).await;
    assert_eq!((statuses(&resumed), home.get("work/started").as_str()), (vec![CutOff, NotRun], "x\n"));

    home.put("work/gate", "");
    let repeated = answer(&home, &cut, 0, StepAnswer::Repeat).await;
    assert_eq!((statuses(&repeated), repeated.steps[0].turns.len()), (vec![Done, Waiting], 2));
}

#[tokio::test]
async fn a_run_that_was_never_driven_is_paused_and_one_switched_off_meanwhile_does_not_go_on() {
    let home = with_steps("steps: [{confirm: Ready.}, {tool: echo, with: {text: hi}}]");
    let id = start(&home, request("job", &[])).await.id().clone();
    assert_eq!(home.runs().show_run(User, &id).unwrap().summary.status, RunStatus::Paused);

    home.library().set_enabled(User, &home.library().playbook_named(User, "job").unwrap().id, false).unwrap();
    assert_eq!(home.runs().resume_run(User, &id).err().unwrap().code.as_str(), "disabled");
    home.runs().cancel_run(User, &id).unwrap();
    let run = home.runs().show_run(User, &id).unwrap();
    assert_eq!((statuses(&run), run.summary.status), (vec![NotRun, NotRun], RunStatus::Cancelled));
}

#[tokio::test]
async fn a_part_of_an_output_is_not_passed_on_as_the_whole() {
    let home = Home::new();
    home.put("work/big.txt", "tea ".repeat(300_000));
    let steps = "steps:
  - {tool: read_file, id: text, with: {path: big.txt}}
  - {tool: write_file, with: {path: copy.txt, content: '${steps.text.output}'}}";
    home.add_plan("job", steps, &[]);
    let run = run(&home, request("job", &[])).await;
    assert_eq!(statuses(&run), [Failed, NotRun]);
    assert!(run.steps[0].reason.as_ref().unwrap().contains("only a part"));
}

#[tokio::test]
async fn a_confirm_that_is_refused_stops_the_run_whatever_on_failure_says() {
    let home = with_steps("on_failure: continue\nsteps: [{confirm: Sure?}, {tool: echo, with: {text: ran}}]");
    let waiting = run(&home, request("job", &[])).await;
    let ended = answer(&home, &waiting, 0, StepAnswer::Failed { reason: "No".into() }).await;
    assert_eq!((statuses(&ended), ended.summary.status), (vec![Failed, NotRun], RunStatus::Ended));
}

#[tokio::test]
async fn a_long_output_reaches_a_command_whole_and_as_data() {
    let home = with_steps(
        r#"steps:
  - {tool: run_command, id: big, with: {command: 'seq 50000; printf %s "$what"'}}
  - {tool: run_command, with: {command: 'cat; printf %s "${steps.big.output}" | tail -n 2'}}"#,
    );
    let hostile = r"'; touch made; '$(touch made)\";
    let run = run(&home, request("job", &[("what", hostile)])).await;
    assert_eq!(run.steps[1].output, format!("50000\n{hostile}"));
    assert!(!home.path("work/made").exists());
}

#[tokio::test]
async fn a_value_arrives_whole_wherever_it_may_stand_or_its_step_fails() {
    let step = async |command: &str, what: &str| {
        let home = with_steps(&format!("steps: [{{tool: run_command, with: {{command: {command:?}}}}}]"));
        run(&home, request("job", &[("what", what)])).await.steps.remove(0)
    };
    for command in [
        "cat <<END\n$what\nEND",
        "cat >/dev/null <<'END'\nit's\nEND\nprintf %s $what",
        "sh -e <<'END'\nprintf %s \"$what\"\nEND",
        "# don't\nprintf %s \"$(printf %s \"$what\")\"",
        ": \"$(date)\"; printf %s $what",
    ] {
        assert_eq!(step(command, "a  *").await.output, "a  *", "{command}");
    }
    let long = step("sh -c 'printf %s \"$what\" | wc -c'", &"x".repeat(200_000)).await;
    assert!(long.status == Failed && long.reason.unwrap().contains("second shell"));
}

#[tokio::test]
async fn a_placeholder_that_cannot_be_filled_in_stops_the_run_from_starting() {
    let refusal = async |command: &str, what: &str| {
        let home = with_steps(&format!("steps: [{{tool: run_command, with: {{command: \"{command}\"}}}}]"));
        let started = home.runs().start_run(User, &request("job", &[("what", what)]), &Consent::default()).await;
        started.err().map(|error| error.code.as_str())
    };
    assert_eq!(refusal("echo '$what'", "tea").await, Some("invalid-plan"));
    for hidden in [r"cat <<'END'\n$what\nEND", r"# don't\necho $(date) '$what'", "ssh -c '$what'"] {
        assert_eq!(refusal(hidden, "tea").await, Some("invalid-plan"), "{hidden}");
    }
    assert_eq!(refusal("echo 'a' $what; sh -c 'echo $what'", "tea").await, None);
    assert_eq!(refusal(&"$what ".repeat(100), &"x".repeat(1 << 20)).await, Some("too-large"));
}

#[tokio::test]
async fn a_long_run_fits_its_prompts_and_keeps_the_output_that_a_step_names() {
    let steps =
        format!("  - {{do: First., id: first}}\n{}  - do: Use ${{steps.first.output}}.", "  - do: More.\n".repeat(60));
    let home = Home::new();
    home.add_plan("job", &format!("steps:\n{steps}"), &[]);
    let answers = (0..62).map(|number| Answer::text(&format!("<{number}> {}", "word ".repeat(3000))));
    home.model.script(answers);
    assert_eq!(run(&home, request("job", &[])).await.summary.steps_failed, 0);
    let sizes: Vec<_> = home.model.requests().iter().map(|request| request.text().len()).collect();
    assert!(sizes[61] < sizes[20] * 11 / 10, "{sizes:?}");
    let last = home.model.last_request().text();
    assert!(last.contains("0> word") && last.contains("60> word"));
}
