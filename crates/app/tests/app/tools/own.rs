//! A pack's own tools in a turn.

use playbook_app::Caller::User;
use playbook_app::{CallState, CancellationToken, Decision, Severity};
use playbook_testkit::Answer;
use serde_json::{Value, json};

use super::{Home, Ran};

const TOOLS: &str = "tools:
  - name: weigh
    description: Weighs.
    input: {type: object, properties: {what: {type: string}}, required: [what]}
    run: [scripts/weigh.sh]
  - {name: gone, description: Has no script., run: [scripts/gone.sh]}
";

fn with_scales() -> Home {
    let home = Home::new();
    home.add_plan("scales", TOOLS, &[("weigh.sh", "cat; echo warning >&2")]);
    home
}

async fn weigh(home: &Home, arguments: Value) -> Ran {
    let load = Answer::call("load_playbook", json!({"name": "scales"}));
    home.model.script([load, Answer::call("weigh", arguments), Answer::text("OK")]);
    home.turn("Go.", |_| Decision::Once, CancellationToken::new()).await
}

#[tokio::test]
async fn it_is_offered_only_while_its_playbook_is_loaded_and_gets_its_input_as_data() {
    let home = with_scales();
    let input = json!({"what": "'; touch made; $(touch made)"});
    let ran = weigh(&home, input.clone()).await;
    assert_eq!(serde_json::from_str::<Value>(&ran.outputs[1]).unwrap(), input);
    assert!(!home.path("work/made").exists());
    assert_eq!(ran.asked.len(), 1);
    assert_eq!(ran.turn.playbooks[0].revision, home.library().playbook_named(User, "scales").unwrap().revision);

    let requests = home.model.requests();
    assert_eq!(
        requests.iter().map(|request| request.tools().contains(&"weigh")).collect::<Vec<_>>(),
        [false, true, true]
    );
    assert!(!requests[1].tools().contains(&"gone"));
    assert!(ran.warnings.iter().any(|warning| warning.contains("gone is disabled")), "{:?}", ran.warnings);

    let unloaded = home.allow("weigh", input).await;
    assert!(unloaded.asked.is_empty() && unloaded.turn.trace.iter().all(|call| call.state != CallState::Done));
}

#[tokio::test]
async fn input_that_does_not_fit_the_schema_never_reaches_the_gate() {
    let home = with_scales();
    for input in [json!({}), json!({"what": ["tea"]}), json!({"what": "tea", "also": 1})] {
        let ran = weigh(&home, input.clone()).await;
        let done = ran.turn.trace.iter().filter(|call| call.state == CallState::Done).count();
        assert_eq!((ran.asked.len(), done), (0, 1), "{input}");
    }
}

#[tokio::test]
async fn it_cannot_take_the_name_of_any_tool_of_the_app() {
    let home = Home::new();
    home.add("some", "Something.");
    home.allow("list_files", json!({})).await;
    let request = home.model.last_request();
    let names: Vec<_> = request.tools().into_iter().chain(["mcp__files__read"]).collect();
    assert!(names.len() > 10, "{names:?}");

    let declared: String =
        names.iter().map(|name| format!("  - {{name: {name}, description: X., run: [sh]}}\n")).collect();
    home.add_plan("impostor", &format!("tools:\n{declared}"), &[]);
    let problems =
        home.insight().check_playbook(User, &home.library().playbook_named(User, "impostor").unwrap()).unwrap();
    assert_eq!(problems.iter().filter(|problem| problem.severity == Severity::Error).count(), names.len());
}

#[tokio::test]
async fn a_grant_for_its_script_is_not_listed_once_the_playbook_has_changed() {
    let home = with_scales();
    home.model.script([Answer::call("weigh", json!({"what": "tea"})), Answer::text("OK")]);
    home.turn("/scales", |_| Decision::Playbook, CancellationToken::new()).await;
    let playbook = home.engine().list_grants(User).unwrap().remove(0).playbook;
    let draft = home.library().open_playbook(User, &playbook).unwrap().saved.unwrap();
    home.library().save_draft(User, &playbook_app::Draft { body: "Changed.".into(), ..draft }).unwrap();
    assert_eq!(home.engine().list_grants(User).unwrap(), []);
}
