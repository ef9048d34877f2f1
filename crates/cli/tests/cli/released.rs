//! What each release has stored opens whole, and what it has said it still says. `scripts/keep-release` adds one.

use std::fs::{self, File};
use std::path::Path;

use playbook_testkit::Team;
use serde_json::Value;

use crate::support::{Cli, run};

/// Sentences for people that a release said, and what they say now.
const REWORDED: [(&str, &str); 3] = [
    ("is public, so this reaches your team too.", "is shared, so your team gets this change too."),
    ("The author does not list ", "Its author has not let others change "),
    (" as editable in playbook.yaml.", ". That takes `editable` in its playbook.yaml."),
];

/// A later version may add fields. The turns of a run's step no longer have a conversation.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            let is_attempt = then.contains_key("trace") && now.get("conversation") == Some(&Value::Null);
            let kept = |key: &str| !(is_attempt && key == "conversation");
            then.iter().filter(|(key, _)| kept(key)).all(|(key, then)| now.get(key).is_some_and(|now| holds(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}

#[test]
fn the_library_and_the_server_of_every_release_open_whole() {
    let releases: Vec<_> = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/released")).unwrap().collect();
    assert!(!releases.is_empty());
    for release in releases.into_iter().map(|entry| entry.unwrap().path()) {
        let cli = Cli::new();
        zip::ZipArchive::new(File::open(&release).unwrap()).unwrap().extract(cli.folder.path()).unwrap();
        let said = fs::read_to_string(cli.path("expected.json")).unwrap();
        let said = REWORDED.iter().fold(said, |said, (then, now)| said.replace(then, now));
        let expected: Value = serde_json::from_str(&said).unwrap();
        let serving = Team::beside(Path::new(env!("CARGO_BIN_EXE_playbook")), cli.folder.path()).serve(&[]);
        let ask = |line: &str| {
            let mut command = cli.command(&line.split(' ').chain(["--json"]).collect::<Vec<_>>());
            command.env("PLAYBOOK_SERVER", &serving.url).env("PLAYBOOK_TOKEN", expected["token"].as_str().unwrap());
            let ran = run(&mut command, b"");
            assert_eq!(ran.code, 0, "{release:?}, {line}: {ran:?}");
            ran.json()
        };
        // At its new address, the server is known to be the same only once it has been asked.
        assert_eq!(ask("sync")["items"], Value::Array(Vec::new()));
        ask("doctor");
        for (line, then) in expected["answers"].as_object().unwrap() {
            let now = ask(line);
            assert!(holds(&now, then), "{release:?}, {line}:\n{then}\nhas become\n{now}");
        }
    }
}
