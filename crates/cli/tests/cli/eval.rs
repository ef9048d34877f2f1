use playbook_testkit::{Answer, ModelServer};
use serde_json::{Value, json};

use crate::support::{Cli, Ran, run};

fn pack(cli: &Cli, name: &str, tests: &str) {
    cli.put(
        &format!("skills/{name}/SKILL.md"),
        format!("---\nname: {name}\ndescription: Make {name}.\n---\n\nBoil.\n"),
    );
    cli.put(&format!("skills/{name}/evals/evals.json"), tests);
}

fn with_model(cli: &Cli, server: &ModelServer, answers: &[&str], arguments: &[&str]) -> Ran {
    server.script(answers.iter().map(|text| Answer::text(text)));
    let mut command = cli.command(&[&["--provider", "openai"], arguments].concat());
    command.env("PLAYBOOK_BASE_URL", server.url() + "/v1").env("PLAYBOOK_MODEL", "scripted");
    run(command.env("PLAYBOOK_API_KEY", "sk-test-0123456789"), b"")
}

fn verdicts(case: &Value) -> Vec<Value> {
    case["checks"].as_array().unwrap().iter().map(|check| json!([check["passed"], check["by"]])).collect()
}

#[test]
fn a_folder_of_packs_gives_json_junit_and_an_exit_status() {
    let (cli, server) = (Cli::new(), ModelServer::start([]));
    let command = json!({"type": "shell", "command": "touch ran", "text": "Builds"});
    let cases = json!([
        {"id": 4, "prompt": "green", "rules": [{"contains": "tea"}], "expectations": ["Is short"]},
        {"id": "b", "prompt": "black <&>", "rules": [{"lacks": "milk"}]},
        {"prompt": "white", "rules": [{"matches": "^Tea"}], "assertions": [command]},
    ]);
    pack(&cli, "tea", &cases.to_string());
    pack(&cli, "broken", "{");
    cli.put("skills/plain/SKILL.md", "---\nname: plain\ndescription: Plain.\n---\n\nGo.\n");

    let answers = ["Tea.", r#"{"quote": "Tea.", "met": true}"#, "Milk \u{1b}]]> </failure>", "Tea."];
    let ran =
        with_model(&cli, &server, &answers, &["eval", "skills", "--json", "--judge", "big", "--junit", "out.xml"]);
    let (cases, unread) = (&ran.json()["cases"], &ran.json()["unread"]);
    assert_eq!((ran.code, &unread[0]["error"]["code"]), (1, &json!("invalid-answer-tests")), "{ran:?}");
    let short = |case: &Value| json!([case["id"], case["passed"], verdicts(case)]);
    assert_eq!(short(&cases[0]), json!([4, true, [[true, "rule"], [true, "model"]]]));
    assert_eq!(short(&cases[1]), json!(["b", false, [[false, "rule"]]]));
    assert_eq!(short(&cases[2]), json!([3, false, [[true, "rule"], [null, "rule"]]]));
    assert_eq!((&cases[0]["answer"], &server.requests()[1].body["model"]), (&json!("Tea."), &json!("big")));
    assert!(ran.stderr.starts_with("This takes 3 answers and 1 judged check") && !cli.path("ran").exists());

    let xml = std::fs::read_to_string(cli.path("out.xml")).unwrap();
    assert!(xml.contains(r#"<testsuite name="tea" tests="3" failures="1" errors="1">"#), "{xml}");
    assert!(
        xml.contains("black &lt;&amp;&gt;") && xml.matches("</failure>").count() == 1 && !xml.contains('\u{1b}'),
        "{xml}"
    );
    assert_eq!(cli.json(&["list"]), json!([]));
}

#[test]
fn a_playbook_is_tested_improved_and_mended_by_name() {
    let (cli, server) = (Cli::new(), ModelServer::start([]));
    pack(&cli, "tea", &json!([{"prompt": "green", "rules": [{"contains": "milk"}]}]).to_string());
    cli.json(&["import", "skills"]);
    cli.add("toast", "Make toast", "Slice.");
    assert_eq!(with_model(&cli, &server, &[], &["eval", "toast", "--json"]).json()["error"]["code"], "no-tests");
    let refusal = |arguments: &[&str]| with_model(&cli, &server, &[], arguments).stderr;
    assert!(refusal(&["eval", "skills/tea/SKILL.md", "--case", "1", "--case", "99"]).contains("with the id 99"));
    assert!(refusal(&["eval", "tea", "--junit", "gone/out.xml"]).contains("There is no folder gone"));
    let dry = with_model(&cli, &server, &[], &["eval", "tea", "--dry-run"]);
    assert!(dry.code == 0 && dry.stdout.starts_with("This takes 1 answer") && server.requests().is_empty());

    let failed = with_model(&cli, &server, &["Tea."], &["eval", "tea"]);
    assert!(failed.code == 1 && failed.stdout.contains("Failed by rule: Contains \"milk\""), "{failed:?}");
    assert!(
        with_model(&cli, &server, &[], &["publish", "tea"]).stderr.contains("warning: tea: Its answer test fails.")
    );

    let edit = json!({"why": "No milk.", "edits": [{"old": "Boil.", "new": "Boil. Offer milk."}]}).to_string();
    let improved = with_model(&cli, &server, &["Tea.", &edit, "Milk?"], &["improve", "tea", "-o", "better.md"]);
    assert!(
        improved.stdout.contains("+Boil. Offer milk.")
            && improved.stdout.contains("0 of 1 checks passed before, and 1 after"),
        "{improved:?}"
    );
    assert_eq!(cli.json(&["show", "tea"])["body"].as_str().unwrap().trim(), "Boil.");

    cli.json(&["edit", "tea", "--file", "better.md"]);
    let mended = with_model(&cli, &server, &["Milk?", "Tea."], &["eval", "tea", "--compare", "last", "--json"]);
    assert_eq!((mended.code, &mended.json()["cases"][0]["compared"]["passed"]), (0, &json!(false)));
}
