//! Cards, attachments and exported conversations, through the real binary.

use std::fs;

use playbook_testkit::{Answer, ModelServer};
use serde_json::{Value, json};

use crate::support::{Cli, Ran, run};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n.";
const PNG_IN_BASE64: &str = "iVBORw0KGgou";

/// Returns what the command printed, and the last body that the model got.
fn ask_of(cli: &Cli, provider: &str, arguments: &[&str], calls: impl IntoIterator<Item = Answer>) -> (Ran, Value) {
    let server = ModelServer::start(calls.into_iter().chain([Answer::text("All done!")]));
    let mut command = cli.command(&[&["ask", "--provider", provider, "Please"], arguments].concat());
    command.env("PLAYBOOK_BASE_URL", server.url() + if provider == "openai" { "/v1" } else { "" });
    command.env("PLAYBOOK_MODEL", "scripted").env("PLAYBOOK_API_KEY", "sk-test-0123456789");
    let ran = run(&mut command, b"");
    assert_eq!(ran.code, 0, "{ran:?}");
    (ran, server.last_request().body)
}

fn ask(cli: &Cli, arguments: &[&str], calls: impl IntoIterator<Item = Answer>) -> Ran {
    ask_of(cli, "openai", arguments, calls).0
}

fn save(name: &str, body: &str) -> Answer {
    Answer::call("save_playbook", json!({"name": name, "description": "Use to ship", "body": body}))
}

fn edit(name: &str, old: &str, new: &str) -> Answer {
    Answer::call("edit_playbook", json!({"name": name, "old": old, "new": new}))
}

fn code(cli: &Cli) -> String {
    cli.run(&["cards"]).stdout.split(' ').next().unwrap().to_owned()
}

#[test]
fn a_waiting_card_is_reported_then_accepted_or_discarded() {
    let cli = Cli::new();
    let ran = ask(&cli, &[], [save("ship", "Ship it")]);
    assert!(ran.stderr.contains("Not done yet") && ran.stderr.contains(&code(&cli)), "{ran:?}");
    assert_eq!(cli.json(&["list"]), json!([]));
    assert!(cli.run(&["cards"]).stdout.contains("save ship\n    Use to ship\n    \n    Ship it\n"));
    cli.json(&["cards", "accept", &code(&cli)]);
    assert_eq!(cli.json(&["show", "ship"])["body"], "Ship it\n");

    let ran = ask(&cli, &["--json"], [Answer::call("delete_playbook", json!({"name": "ship"}))]);
    assert_eq!(ran.json()["cards"][0]["state"], "waiting");
    cli.json(&["cards", "discard", &code(&cli)]);
    assert_eq!((cli.json(&["cards"]), cli.run(&["show", "ship"]).code), (json!([]), 0));
}

#[test]
fn a_code_stands_for_what_was_shown() {
    let cli = Cli::new();
    cli.add("ship", "Ships", "one\n\ntwo\n\nthree\n");
    ask(&cli, &[], [edit("ship", "three", "THREE")]);
    assert!(cli.run(&["cards"]).stdout.contains("    -three\n    +THREE\n"));
    let stale = code(&cli);
    ask(&cli, &["--allow", "edit_playbook"], [edit("ship", "one", "ONE")]);

    assert_eq!(cli.run(&["cards", "accept", &stale]).code, 1);
    cli.json(&["cards", "accept", &code(&cli)]);
    assert_eq!(cli.json(&["show", "ship"])["body"], "ONE\n\ntwo\n\nTHREE\n");
}

#[test]
fn allow_accepts_the_cards_of_that_tool_alone() {
    let cli = Cli::new();
    cli.add("old", "Mine", "MINE");
    let named = |tool| Answer::call(tool, json!({"name": "old"}));
    let calls = [save("new", "NEW"), save("old", "THEIRS"), named("publish_playbook"), named("delete_playbook")];
    let ran = ask(&cli, &["--allow", "save_playbook"], calls);
    assert!(ran.stderr.contains("Saved new."), "{ran:?}");
    let old = cli.json(&["show", "old"]);
    assert_eq!((&old["body"], &old["visibility"]), (&json!("MINE"), &json!("private")));
    assert_eq!(cli.json(&["cards"]).as_array().unwrap().len(), 3);

    ask(&cli, &["--allow", "publish_playbook"], [named("publish_playbook")]);
    assert_eq!(cli.json(&["show", "old"])["visibility"], "public");
    ask(&cli, &["--allow", "delete_playbook"], [named("delete_playbook")]);
    assert_eq!(cli.run(&["show", "old"]).code, 1);
}

#[test]
fn an_image_goes_as_an_image_in_every_protocol() {
    let cli = Cli::new();
    fs::write(cli.folder.path().join("shot"), PNG).unwrap();
    fs::write(cli.folder.path().join("a.log"), "LOG LINE").unwrap();
    for (provider, place, expected) in [
        ("openai", "/messages/1/content/0/image_url/url", json!(format!("data:image/png;base64,{PNG_IN_BASE64}"))),
        (
            "anthropic",
            "/messages/0/content/0/source",
            json!({"type": "base64", "media_type": "image/png", "data": PNG_IN_BASE64}),
        ),
        ("ollama", "/messages/1/images", json!([PNG_IN_BASE64])),
    ] {
        let (_, body) = ask_of(&cli, provider, &["--attach", "shot", "--attach", "a.log"], []);
        assert_eq!(body.pointer(place), Some(&expected), "{body}");
        assert!(body.to_string().contains("LOG LINE"));
    }
}

#[test]
fn a_conversation_goes_to_another_library_and_on_from_there() {
    let (cli, other) = (Cli::new(), Cli::new());
    assert_eq!(cli.run(&["conversation", "export", "-o", "none.md"]).code, 1);
    fs::write(cli.folder.path().join("a.log"), "LOG LINE").unwrap();
    ask(&cli, &["--attach", "a.log"], []);
    let id = cli.json(&["conversation", "list"])[0]["id"].clone();
    cli.json(&["conversation", "export", id.as_str().unwrap(), "-o", "talk.md"]);
    assert!(fs::read_to_string(cli.folder.path().join("talk.md")).unwrap().contains("All done!"));

    let bundle = other.folder.path().join("talk.zip");
    cli.json(&["conversation", "export", "-o", bundle.to_str().unwrap()]);
    other.json(&["conversation", "import", "talk.zip"]);
    let sent = ask_of(&other, "openai", &["--continue"], []).1.to_string();
    assert!(sent.contains("LOG LINE") && sent.contains("All done!"), "{sent}");

    fs::write(&bundle, &fs::read(&bundle).unwrap()[..100]).unwrap();
    let ran = other.run(&["conversation", "import", "talk.zip", "--json"]);
    assert_eq!((ran.code, &ran.json()["error"]["code"]), (1, &json!("damaged-bundle")));
}
