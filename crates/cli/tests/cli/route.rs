use playbook_testkit::HubServer;
use serde_json::json;

use crate::support::{Cli, run};

fn kitchen() -> Cli {
    let cli = Cli::new();
    cli.add("brew-tea", "Brew a pot of tea.", "Steep it.");
    cli.add("make-toast", "Make toast.", "Slice it.");
    cli
}

#[test]
fn route_prints_a_line_a_request_with_twenty_at_most() {
    let cli = kitchen();
    assert_eq!(cli.json(&["route", "some", "toast"]), json!({"ranked": ["make-toast"]}));
    assert!(cli.run(&["route", "brew tea"]).stdout.contains("brew-tea  picked, words: "));
    assert_eq!(cli.run(&["route"]).code, 2);

    (0..21).for_each(|number| cli.add(&format!("filler-{number}"), "A filler", "Body"));
    let batch = |text: &str| run(&mut cli.command(&["--json", "route", "--batch", "-"]), text.as_bytes());
    let ran = batch("{\"query\": \"tea\", \"expected\": []}\n\n{\"query\": \"\"}\n{\"query\": \"filler\"}\n");
    let count = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["ranked"].as_array().unwrap().len();
    assert_eq!(ran.stdout.lines().map(count).collect::<Vec<_>>(), [1, 0, 20]);

    let ran = batch("{\"query\": \"tea\"}\n{\"text\": \"tea\"}\n");
    assert!(ran.code == 1 && ran.json()["error"]["message"].as_str().unwrap().starts_with("Line 2"), "{ran:?}");
}

#[test]
fn index_fetches_the_model_and_route_then_keeps_up_by_itself() {
    let (cli, hub) = (kitchen(), HubServer::start(&[("ibm-granite/granite-embedding-small-english-r2", "bert")], []));
    let playbook = |arguments: &[&str]| {
        run(cli.command(&[&["--json"], arguments].concat()).envs(hub.variables(cli.folder.path())), b"")
    };
    let refused = playbook(&["index", "--model", "multilingual"]);
    assert_eq!((refused.code, &refused.json()["error"]["code"]), (1, &json!("download-refused")));
    assert_eq!(playbook(&["route", "a cuppa"]).json()["ranked"], json!([]));

    assert_eq!(playbook(&["index"]).json()["embedded"], 2);
    assert_eq!(playbook(&["route", "a cuppa"]).json()["ranked"][0], "brew-tea");
    cli.add("book-flight", "Book a flight.", "Body");
    assert_eq!(playbook(&["route", "a plane"]).json()["ranked"][0], "book-flight");

    assert_eq!(playbook(&["index", "--model", "none"]).json()["model"], json!(null));
    assert_eq!(playbook(&["route", "a cuppa"]).json()["ranked"], json!([]));
}

#[test]
fn a_library_that_the_first_release_indexed_keeps_its_model_until_it_is_switched() {
    let (minilm, granite) =
        ("sentence-transformers/all-MiniLM-L6-v2", "ibm-granite/granite-embedding-small-english-r2");
    let (cli, hub) = (Cli::new(), HubServer::start(&[(minilm, "bert"), (granite, "modernbert")], []));
    let release = std::fs::File::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/released/0.1.0.zip")).unwrap();
    zip::ZipArchive::new(release).unwrap().extract(cli.folder.path()).unwrap();
    let as_released = r#"REPLACE INTO settings VALUES ('search-model', '"english"')"#;
    rusqlite::Connection::open(cli.path("home/library.db")).unwrap().execute_batch(as_released).unwrap();
    let playbook = |arguments: &[&str]| {
        run(cli.command(&[&["--json"], arguments].concat()).envs(hub.variables(cli.folder.path())), b"").json()
    };
    assert_eq!(playbook(&["index"])["model"], minilm);
    assert_eq!(playbook(&["index", "--model", "english"])["model"], granite);
}

#[test]
fn examples_are_added_listed_and_removed() {
    let cli = kitchen();
    let added = cli.json(&["examples", "add", "make-toast", "a quick breakfast"]);
    assert_eq!(cli.json(&["examples", "list", "make-toast"]), json!([added]));
    assert_eq!(cli.json(&["route", "breakfast"])["ranked"], json!(["make-toast"]));

    let id = added["id"].as_str().unwrap();
    assert_eq!(cli.run(&["examples", "remove", "brew-tea", id]).code, 1);
    cli.json(&["examples", "remove", "make-toast", id]);
    assert_eq!(cli.json(&["route", "breakfast"])["ranked"], json!([]));
}
