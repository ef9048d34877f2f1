//! What can be done after a failure, and steps that depend on something.

use playbook_app::Caller::User;
use playbook_app::StepAnswer::{Agent, Myself, Repeat, RollBack, Stop, Undo};
use playbook_app::StepStatus::{Done, Failed, NotRun, Skipped, Waiting};
use playbook_app::{Consent, Decision, Role, Run, RunOutcome, RunStatus, StepAnswer};
use playbook_testkit::Answer;

use super::Home;
use super::runs::{ECHO, SCRIPTS, answer, drive, request, run, statuses, with_steps};
use crate::support::{Library, text_file};

pub(super) fn done() -> StepAnswer {
    StepAnswer::Done { note: String::new() }
}

fn failed() -> StepAnswer {
    StepAnswer::Failed { reason: "no luck".into() }
}

fn skip() -> StepAnswer {
    StepAnswer::Skip { reason: "not needed".into() }
}

fn refusal(home: &playbook_app::App, run: &Run, position: u32, answer: StepAnswer) -> String {
    home.runs().answer_step(User, &run.summary.id, position, answer).err().expect("it was taken").message
}

const WHEN_READY: &str = "steps:\n- {tool: run_command, with: {command: cat ready}}\n- {tool: echo, with: {text: end}}";

#[tokio::test]
async fn a_failure_waits_and_each_remedy_goes_on() {
    let home = with_steps(WHEN_READY);
    let at_failure = async || {
        let run = run(&home, request("job", &[])).await;
        assert_eq!((run.summary.status, statuses(&run)), (RunStatus::Waiting, vec![Failed, NotRun]));
        run
    };
    assert_eq!(statuses(&answer(&home, &at_failure().await, 0, skip()).await), [Skipped, Done]);

    let mine = answer(&home, &at_failure().await, 0, Myself).await;
    assert_eq!(statuses(&mine), [Waiting, NotRun]);
    assert_eq!(statuses(&answer(&home, &mine, 0, done()).await), [Done, Done]);

    home.model.script([Answer::text("I made the file.")]);
    assert_eq!(answer(&home, &at_failure().await, 0, Agent).await.steps[0].output, "I made the file.");
    assert!(home.model.last_request().body.to_string().contains("No such file"));

    let stopped = answer(&home, &at_failure().await, 0, Stop).await;
    assert_eq!(stopped.summary.status, RunStatus::Ended);
    home.put("work/ready", "all ready");
    let again = drive(&home, home.runs().retry_run(User, &stopped.summary.id).unwrap(), Decision::Once).await.0;
    assert_eq!((again.summary.status, statuses(&again)), (RunStatus::Ended, vec![Done, Done]));
    let timeline = home.runs().run_timeline(User, &again.summary.id).unwrap();
    let places =
        ["allowed run", "No such file", "marked failed", "stopped the run", "tried the step again", "all ready"];
    assert!(places.map(|words| timeline.find(words).expect(words)).is_sorted(), "{timeline}");
}

#[tokio::test]
async fn only_a_yes_gets_past_a_confirm_that_was_refused() {
    let home = with_steps("on_failure: continue\nsteps:\n- confirm: Sure?\n- {tool: echo, with: {text: boom}}");
    let refused = answer(&home, &run(&home, request("job", &[])).await, 0, failed()).await;
    assert_eq!((refused.summary.status, statuses(&refused)), (RunStatus::Ended, vec![Failed, NotRun]));
    for (position, other) in [(0, skip()), (0, Myself), (0, Agent), (0, done()), (1, Repeat), (1, Myself), (1, skip())]
    {
        refusal(&home, &refused, position, other);
    }
    let undone = answer(&home, &refused, 0, Undo).await;
    assert!(refusal(&home, &undone, 0, skip()).contains("answered with no"));
    let asked = answer(&home, &answer(&home, &undone, 0, failed()).await, 0, Repeat).await;
    assert_eq!(statuses(&asked), [Waiting, NotRun]);
    assert_eq!(statuses(&answer(&home, &asked, 0, done()).await), [Done, Done]);
}

const RUNBOOK: &str = "1. Stop.\n2. Start.\n\n## Rollback\n\n1. Restore.\n\n## Team\n\n1. Ada\n2. Grace\n";

#[tokio::test]
async fn a_rollback_is_walked_only_when_asked_for_and_a_run_keeps_its_reading() {
    let library = Library::new();
    let id = library.add("job", "A job", RUNBOOK).id;
    let before = run(&library, request("job", &[])).await;
    let plan = library.runs().plan_run(User, &request("job", &[]), &Consent::default()).await.unwrap();
    library.runs().read_list_as(User, &id, &plan.lists[2].key, Role::Text).unwrap();
    let before = answer(&library, &answer(&library, &before, 0, done()).await, 1, done()).await;
    assert_eq!((before.steps[2].status, before.steps[2].text.as_str()), (Waiting, "Ada"));

    let first = answer(&library, &run(&library, request("job", &[])).await, 0, done()).await;
    let ended = answer(&library, &first, 1, done()).await;
    assert_eq!((ended.summary.status, statuses(&ended)), (RunStatus::Ended, vec![Done, Done]));

    let undone = answer(&library, &ended, 1, Undo).await;
    let back = answer(&library, &answer(&library, &undone, 1, failed()).await, 1, RollBack).await;
    assert_eq!((statuses(&back), back.steps[2].text.as_str()), (vec![Done, Failed, Waiting], "Restore."));
    let over = answer(&library, &back, 2, done()).await;
    assert_eq!((over.summary.outcome, over.summary.rolled_back), (Some(RunOutcome::NotSolved), true));
    assert!(refusal(&library, &over, 1, Repeat).contains("rolled back"));
    let timeline = library.runs().run_timeline(User, &over.summary.id).unwrap();
    assert!(["marked done", "undid that", "## Rollback"].iter().all(|words| timeline.contains(words)), "{timeline}");
}

#[tokio::test]
async fn a_step_depends_on_an_input_or_on_an_earlier_step() {
    let home = Home::new();
    let steps = "inputs: [{name: env, choices: [test, live]}, {name: loud, type: yes-no}, {name: place, type: folder}]
steps:
- {confirm: Really?, when: {input: env, is: live}}
- {tool: echo, id: said, with: {text: $place}}
- {tool: echo, with: {text: a}, when: loud}
- {tool: echo, with: {text: b}, when: {step: said, contains: /work}}
- {tool: fail, id: probe}
- {tool: echo, with: {text: c}, when: {step: probe, is: failed}}
- {tool: echo, with: {text: d}, when: {step: probe, is: done}}";
    home.add_plan("job", &format!("{steps}\n{ECHO}"), &SCRIPTS);
    let ran = run(&home, request("job", &[("env", "Test"), ("place", "~/work")])).await;
    assert_eq!(statuses(&ran), [Skipped, Done, Skipped, Done, Failed, Done, Skipped]);
    assert_eq!((&ran.steps[1].output, ran.summary.status), (&home.shown("work"), RunStatus::Ended));
    let plan = home.runs().plan_run(User, &request("job", &[("place", "nowhere")]), &Consent::default()).await.unwrap();
    assert!(plan.refusal().unwrap().message.contains("must be a folder"));
}

#[tokio::test]
async fn steps_made_from_the_instructions_say_when_those_have_moved_on() {
    let library = Library::new();
    library.add("job", "A job", "1. Stop.\n2. List the files.\n");
    let plan = "playbook: 1\nsteps:\n- do: Stop.\n- {tool: list_files, with: {path: .}}\n";
    library.save(&playbook_app::Draft { files: vec![text_file("playbook.yaml", plan)], ..library.draft("job") });
    let warnings =
        async || library.runs().plan_run(User, &request("job", &[]), &Consent::default()).await.unwrap().warnings;
    let rewrite = |body: &str| library.save(&playbook_app::Draft { body: body.into(), ..library.draft("job") });
    rewrite("Some background.\n\n1. Stop.\n2. List the files.\n");
    assert_eq!(warnings().await, [""; 0]);

    rewrite("1. Stop.\n2. List the hidden files too.\n");
    assert!(warnings().await[0].contains("List the hidden files too"));
    library.library().accept_steps(User, &library.draft("job")).unwrap();
    assert_eq!(warnings().await, [""; 0]);
    let draft = playbook_app::Draft { body: "1. Stop.\n".into(), ..library.draft("job") };
    assert!(library.library().check_draft(User, &draft).unwrap()[0].message.contains("no longer match"));
}

#[test]
fn a_playbook_whose_lists_were_not_read_as_steps_is_still_offered_so_that_this_can_be_corrected() {
    use playbook_app::StepSource;
    let library = Library::new();
    let source = |name, body| library.runs().steps_of(User, &library.add(name, "A job", body).id).unwrap();
    assert_eq!(source("call", "## Contacts\n\n1. Ada\n2. Grace\n"), StepSource::Checklist);
    assert_eq!(source("style", "Be brief.\n\n- No jargon\n- No jokes\n"), StepSource::None);
}
