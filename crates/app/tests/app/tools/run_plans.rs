//! The plan before a run, and why one is refused.

use playbook_app::Caller::{Agent, User};
use playbook_app::{Consent, Effect, OnFailure, RunRequest};

use super::Home;
use super::runs::request;

#[tokio::test]
async fn each_refusal_has_its_code_and_stores_nothing() {
    let home = Home::new();
    let chart = "steps: [{tool: show_chart, with: {type: bar, title: T, rows: 'a,b'}}]";
    home.add("plain", "No list here.");
    for (name, plan) in [
        ("fine", chart.to_owned()),
        ("off", chart.to_owned()),
        ("headless", format!("surfaces: [headless]\n{chart}")),
        ("needy", format!("requires: {{programs: [no-such-program]}}\n{chart}")),
        ("asks", format!("inputs: [{{name: node, required: true}}]\n{chart}")),
        ("misspelt", "steps: [{tool: show_chard}]".to_owned()),
        ("nested", "steps: [{tool: fine}]".to_owned()),
        ("misused", "steps: [{tool: read_file, with: {file: a}}]".to_owned()),
        ("later", "steps: [{confirm: A, id: a}, {tool: read_file, with: {file: '${steps.a.output}'}}]".to_owned()),
        ("broken", "stepz: []".to_owned()),
    ] {
        home.add_plan(name, &plan, &[]);
    }
    home.library().set_enabled(User, &home.library().playbook_named(User, "off").unwrap().id, false).unwrap();

    let changed = RunRequest {
        revision: Some(home.library().playbook_named(User, "off").unwrap().revision),
        ..request("fine", &[])
    };
    for (request, code, words) in [
        (request("nothing", &[]), "unknown-playbook", "nothing"),
        (request("off", &[]), "disabled", "off"),
        (request("headless", &[]), "wrong-surface", "headless"),
        (request("needy", &[]), "missing-requirement", "no-such-program"),
        (request("misspelt", &[]), "unknown-tool", "show_chard"),
        (request("nested", &[]), "unknown-tool", "cannot run another"),
        (request("asks", &[]), "bad-input", "node"),
        (request("fine", &[("extra", "1")]), "bad-input", "extra"),
        (request("misused", &[]), "bad-input", "path"),
        (request("later", &[]), "bad-input", "path"),
        (RunRequest { skip: vec![8], ..request("fine", &[]) }, "bad-input", "no step 9"),
        (RunRequest { skip: vec![0], ..request("fine", &[]) }, "bad-input", "not optional"),
        (RunRequest { on_failure: Some(OnFailure::Continue), ..request("fine", &[]) }, "not-editable", ""),
        (request("broken", &[]), "invalid-plan", "stepz"),
        (request("plain", &[]), "no-steps", "numbered list"),
        (changed, "changed", "Review them again"),
    ] {
        let error = home.runs().start_run(User, &request, &Consent::default()).await.err().unwrap();
        assert!(error.code.as_str() == code && error.message.contains(words), "{words}: {error:?}");
    }
    assert!(home.runs().start_run(Agent, &request("fine", &[]), &Consent::default()).await.is_err());
    assert_eq!(home.runs().list_runs(User).unwrap(), []);
}

#[tokio::test]
async fn the_plan_shows_each_effect_as_its_tool_declares_it_and_does_nothing() {
    let home = Home::new();
    let plan = "steps:
  - {tool: read_file, with: {path: notes.txt}}
  - {tool: write_file, with: {path: made, content: x}}
  - {tool: run_command, with: {command: touch made}}
  - {tool: own}
  - {tool: absent, optional: true}
tools: [{name: own, description: Only reads., run: [touch, made]}]";
    home.add_plan("job", plan, &[]);
    let plan = home.runs().plan_run(User, &request("job", &[]), &Consent::default()).await.unwrap();
    let effects: Vec<_> = plan.steps.iter().map(|step| step.effect.unwrap()).collect();
    assert_eq!(effects, [Effect::Read, Effect::Write, Effect::Destructive, Effect::Destructive, Effect::Destructive]);
    assert!(plan.refusal().is_none() && plan.steps[4].missing.is_some());
    assert!(!home.path("work/made").exists());
}
