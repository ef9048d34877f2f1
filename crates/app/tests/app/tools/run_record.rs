//! Commands and questions from a step, secrets, notes, and a run as a file.

use std::fs;
use std::sync::Mutex;

use playbook_app::Caller::User;
use playbook_app::StepStatus::{Done, Waiting};
use playbook_app::{
    App, CancellationToken, Code, Consent, Decision, NoteFile, Options, Result, Run, RunRequest, TurnEvent, TurnRequest,
};
use playbook_testkit::Answer;
use serde_json::json;

use super::Home;
use super::run_remedies::done;
use super::runs::{answer, drive, request, run, statuses};
use crate::support::skill;

/// Whether it went well, what it printed in the end and on the way, and how often it asked.
async fn run_block(app: &App, run: &Run, step: u32, decision: Decision) -> Result<(bool, String, Vec<String>, u32)> {
    let seen = Mutex::new((Vec::new(), 0));
    let emit = |event| match event {
        TurnEvent::Approval { approval: Some(approval) } => {
            seen.lock().unwrap().1 += 1;
            app.engine().answer_approval(User, &approval.id, decision).unwrap();
        }
        TurnEvent::Printed { text } => {
            seen.lock().unwrap().0.push(text);
            // Lets the command that waits for this go on.
            fs::write(app.home().with_file_name("work").join("seen"), "").ok();
        }
        _ => {}
    };
    let place = (&run.summary.id, step, 0);
    let (ok, text) = app.runs().run_block(User, place, &Consent::default(), &emit, &CancellationToken::new()).await?;
    let (printed, asked) = seen.into_inner().unwrap();
    Ok((ok, text, printed, asked))
}

const WAIT: &str = "until [ -e seen ]; do sleep 0.05; done";

#[tokio::test]
async fn a_block_gets_its_inputs_as_data_streams_and_stays_with_its_step() {
    let home = Home::new();
    let body = format!(
        "1. Look:\n\n```bash\necho at $ARGUMENTS\n{WAIT}\n[[ -e gone ]]\necho never\n```\n\n2. Then:\n\n```sh\ntouch later\n```"
    );
    home.add("job", &skill("job", "A job", &body));
    let value = "a; touch pwned `touch pwned` $(touch pwned)";
    let first = run(&home, request("job", &[("ARGUMENTS", value)])).await;
    let shown = format!("echo at '{value}'\n");
    assert!(first.steps[0].commands[0].starts_with(&shown) && first.steps[0].text.contains(&shown));
    assert_eq!(run_block(&home, &first, 1, Decision::Once).await.unwrap_err().code, Code::NotWaiting);
    assert!(!run_block(&home, &first, 0, Decision::Deny).await.unwrap().0);

    let (ok, text, printed, asked) = run_block(&home, &first, 0, Decision::Once).await.unwrap();
    assert_eq!((ok, asked, &printed[0]), (false, 1, &format!("at {value}\n")));
    assert_eq!(text, format!("at {value}\n[Exit code 1.]"));
    assert!(!home.path("work/pwned").exists() && !home.path("work/later").exists());
    let timeline = home.runs().run_timeline(User, &first.summary.id).unwrap();
    assert!(
        ["denied run", "allowed run", "VALUE_1='a; touch", "Exit code 1"].iter().all(|it| timeline.contains(it)),
        "{timeline}"
    );
    assert_eq!(home.runs().search_runs(User, "EXIT code").unwrap(), [first.summary.id]);
    assert_eq!(home.runs().search_runs(User, "exit absent").unwrap(), []);
}

#[tokio::test]
async fn a_copied_block_prints_what_a_run_one_does() {
    let home = Home::new();
    home.add("job", &skill("job", "A job", "1. Look:\n\n```sh\nprintf '%s\\n' $ARGUMENTS \"at=$ARGUMENTS\"\n```"));
    let value = r#"a"; it's $(id) `id` \ *"#;
    let first = run(&home, request("job", &[("ARGUMENTS", value)])).await;
    let copied = std::process::Command::new("sh").args(["-c", &first.steps[0].commands[0]]).output().unwrap();
    let expected = format!("{value}\nat={value}\n");
    assert_eq!(String::from_utf8(copied.stdout).unwrap(), expected);
    assert!(run_block(&home, &first, 0, Decision::Once).await.unwrap().1.starts_with(&expected));
}

#[tokio::test]
async fn a_failure_in_a_pipeline_fails_its_block_but_a_closed_pipe_does_not() {
    for (block, went_well, printed) in [
        ("false | cat\necho on", false, "[Exit code 1.]"),
        ("yes | head -1\necho on\nyes | head -1", true, "y\non\ny\n"),
        ("yes | head -1\n(exit 3)\necho on", false, "y\n[Exit code 3.]"),
    ] {
        let home = Home::new();
        home.add("job", &skill("job", "A job", &format!("1. Back up:\n\n```sh\n{block}\n```")));
        let (ok, text, ..) = run_block(&home, &run(&home, request("job", &[])).await, 0, Decision::Once).await.unwrap();
        assert!(ok == went_well && text.ends_with(printed) && (ok || !text.contains("on\n")), "{block}: {text}");
    }
}

#[tokio::test]
async fn the_agent_is_asked_with_the_run_so_far_and_has_no_tool_that_acts() {
    let home = Home::new();
    home.add("job", &skill("job", "A job", "1. Read the lag.\n2. Promote."));
    let first = run(&home, request("job", &[])).await;
    let second = answer(&home, &first, 0, playbook_app::StepAnswer::Done { note: "lag is 41 s".into() }).await;
    home.model.script([Answer::text("Not yet.")]);
    let (id, cancel) = (&second.summary.id, CancellationToken::new());
    let turn = home.runs().ask_about_step(User, (id, 1), "Is it safe?", &|_| {}, &cancel).await.unwrap();
    let sent = home.model.last_request().body.to_string();
    assert!(sent.contains("lag is 41 s") && sent.contains("Is it safe?") && !sent.contains("run_command"), "{sent}");
    assert_eq!((turn.input.as_str(), turn.answer.as_str()), ("Is it safe?", "Not yet."));
    assert_eq!(statuses(&home.runs().show_run(User, id).unwrap()), [Done, Waiting]);
    assert!(home.runs().run_timeline(User, id).unwrap().contains("Not yet."));
}

#[tokio::test]
async fn a_secret_reaches_its_command_and_nothing_else() {
    const TOKEN: &str = "zq\"x-7 secret";
    let home = Home::new();
    let plan = format!(
        "inputs: [{{name: token, type: secret, required: true}}]
steps:
- tool: run_command
  with: {{command: 'printf %s \"$token\" | tee got | head -c 4; {WAIT}; tail -c +5 got; echo; base64 got; for u in u: me: you:; do printf %s \"$u$token.\" | base64; done'}}
- do: Look at $token in got.
- confirm: Go on?"
    );
    home.add_plan("job", &plan, &[]);
    home.model.script([Answer::call("read_file", json!({"path": "got"})), Answer::text("Seen.")]);
    let (printed, consent) =
        (Mutex::new(Vec::new()), Consent { allowed: vec!["run_command".into()], ..Consent::default() });
    let on_event = |event| {
        if let playbook_app::RunEvent::Turn(TurnEvent::Printed { text }) = event {
            printed.lock().unwrap().push(text);
            home.put("work/seen", "");
        }
    };
    let underway = home.runs().start_run(User, &request("job", &[("token", TOKEN)]), &consent).await.unwrap();
    let ran = underway.drive(&consent, &on_event, CancellationToken::new()).await.unwrap();
    assert_eq!(home.get("work/got"), TOKEN);
    assert_eq!(printed.lock().unwrap()[0], "");
    assert!(ran.steps[0].output.starts_with("[secret: token]\n[secret: token]"), "{}", ran.steps[0].output);
    assert_eq!(ran.steps[0].output.matches("[secret: token]").count(), 5, "{}", ran.steps[0].output);
    let id = &ran.summary.id;
    home.runs().add_note(User, id, 0, &format!("it is {TOKEN}"), vec![NoteFile::Path(home.path("work/got"))]).unwrap();
    let send = TurnRequest::Send { conversation: None, text: "/job zq-typed".into(), attachments: vec![], model: None };
    assert_eq!(
        home.chat().run_turn(User, send, |_| {}, CancellationToken::new()).await.unwrap_err().code,
        Code::BadInput
    );

    let sent: String = home.model.requests().iter().map(|request| request.body.to_string()).collect();
    assert!(sent.contains("[secret: token]") && !sent.contains("x-7"), "{sent}");
    for entry in fs::read_dir(home.home()).unwrap().filter_map(|entry| fs::read(entry.unwrap().path()).ok()) {
        let text = String::from_utf8_lossy(&entry);
        assert!(!text.contains("x-7 secret") && !text.contains("zq-typed"));
    }
    let restarted = App::open(Options::at(home.home())).unwrap();
    assert_eq!(restarted.runs().answer_step(User, id, 2, done()).err().unwrap().code, Code::SecretNeeded);
    assert_eq!(restarted.runs().add_note(User, id, 0, TOKEN, vec![]).unwrap_err().code, Code::SecretNeeded);
    restarted.runs().give_secrets(User, id, [("token".to_owned(), TOKEN.to_owned())].into()).unwrap();
    assert_eq!(statuses(&answer(&restarted, &ran, 2, done()).await), [Done, Done, Done]);
    assert_eq!(restarted.runs().missing_secrets(User, id).unwrap(), ["token"]);
}

#[tokio::test]
async fn a_colleague_goes_on_with_the_record_and_without_any_permission() {
    let (ada, grace) = (Home::new(), Home::new());
    let text = skill("job", "A job", "1. First:\n\n```sh\necho from-the-host\n```\n\n2. Second.");
    ada.add("job", &text);
    let first = run(&ada, RunRequest { label: "INC-2041".into(), ..request("job", &[]) }).await;
    run_block(&ada, &first, 0, Decision::Playbook).await.unwrap();
    ada.put("core.bin", [0, 159, 146]);
    let (id, file) = (&first.summary.id, ada.path("INC-2041.playbookrun"));
    ada.runs().add_note(User, id, 1, "see the dump", vec![NoteFile::Path(ada.path("core.bin"))]).unwrap();
    ada.runs().hand_over(User, id, &file).unwrap();

    grace.add("job", &skill("job", "Her own", "1. Other."));
    assert_eq!(grace.runs().preview_run_file(User, &file).unwrap().adds.unwrap().as_str(), "job-2");
    let got = grace.runs().show_run(User, &grace.runs().receive_run(User, &file).unwrap()).unwrap();
    assert_eq!((got.summary.label.as_str(), grace.engine().list_grants(User).unwrap()), ("INC-2041", vec![]));
    let resumed = drive(&grace, grace.runs().resume_run(User, &got.summary.id).unwrap(), Decision::Deny).await.0;
    assert_eq!(statuses(&answer(&grace, &resumed, 0, done()).await), [Done, Waiting]);
    grace.runs().export_run(User, &got.summary.id, &grace.path("out.md")).unwrap();
    let timeline = grace.get("out.md");
    for words in ["# INC-2041: job", "from-the-host\n[Exit", "handed the run over", "see the dump", "(out-files/"] {
        assert!(timeline.contains(words), "{words} in {timeline}");
    }
    let kept = fs::read_dir(grace.path("out-files")).unwrap().next().unwrap().unwrap().path();
    assert_eq!(fs::read(kept).unwrap(), [0, 159, 146]);

    // Not even her own permission for that very command applies to a run that came as a file.
    let back = ada.runs().show_run(User, &ada.runs().receive_run(User, &file).unwrap()).unwrap();
    assert_eq!(run_block(&ada, &first, 0, Decision::Once).await.unwrap().3, 0);
    assert_eq!(run_block(&ada, &back, 0, Decision::Once).await.unwrap().3, 1);

    let bytes = fs::read(&file).unwrap();
    fs::write(&file, &bytes[..bytes.len() / 2]).unwrap();
    assert_eq!(grace.runs().receive_run(User, &file).unwrap_err().code, Code::DamagedBundle);
    assert_eq!(grace.runs().list_runs(User).unwrap().len(), 1);
}
