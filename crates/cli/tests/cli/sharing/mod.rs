//! The real `playbook`, against the real `playbook-server`.

mod devices;
mod team;

use std::path::Path;
use std::process::Command;

use playbook_testkit::{Serving, Team};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Cli, Ran, run};

struct Office {
    serving: Serving,
    team: Team,
    _folder: TempDir,
}

/// A library, signed in through the environment.
struct Device {
    cli: Cli,
    url: String,
    token: String,
}

impl Office {
    fn new(options: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let team = Team::beside(Path::new(env!("CARGO_BIN_EXE_playbook")), folder.path());
        Self { serving: team.serve(options), team, _folder: folder }
    }

    fn user(&self, name: &str) -> Device {
        Device { cli: Cli::new(), url: self.serving.url.clone(), token: self.team.admin(&["user", "add", name]) }
    }
}

impl Device {
    fn another(&self) -> Self {
        Self { cli: Cli::new(), url: self.url.clone(), token: self.token.clone() }
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.cli.command(arguments);
        command.env("PLAYBOOK_SERVER", &self.url).env("PLAYBOOK_TOKEN", &self.token);
        command
    }

    #[track_caller]
    fn run(&self, code: i32, arguments: &[&str]) -> Ran {
        let ran = run(&mut self.command(arguments), b"");
        assert_eq!(ran.code, code, "{arguments:?}: {ran:?}");
        ran
    }

    #[track_caller]
    fn json(&self, code: i32, arguments: &[&str]) -> Value {
        self.run(code, &[&["--json"], arguments].concat()).json()
    }

    /// Each item as "name event".
    #[track_caller]
    fn sync(&self, code: i32) -> Vec<String> {
        let mut items = fields(&self.json(code, &["sync"])["items"], &["name", "event"]);
        items.sort();
        items
    }

    fn share(&self, name: &str, body: &str) {
        self.cli.add(name, "Brews it.", body);
        self.run(0, &["publish", name]);
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.run(0, &["show", name]).stdout.replace(old, new);
        assert_eq!(run(&mut self.command(&["edit", name, "--file", "-"]), text.as_bytes()).code, 0);
    }

    fn render(&self, name: &str) -> String {
        self.run(0, &["render", name]).stdout.trim().into()
    }
}

fn fields(list: &Value, names: &[&str]) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let line = |item: &Value| names.iter().map(|name| text(&item[name])).collect::<Vec<_>>().join(" ");
    list.as_array().unwrap().iter().map(line).collect()
}

#[test]
fn one_user_publishes_and_another_adds_updates_and_loses_it() {
    let office = Office::new(&[]);
    let (ops, support) = (office.user("ops"), office.user("support"));
    ops.cli.add("private-notes", "Stays here.", "Nothing to see.");
    ops.share("tea", "Steep for two minutes.");
    assert_eq!(support.json(0, &["catalog"]), json!([]));
    assert_eq!(ops.sync(0), ["tea published"]);
    assert_eq!(
        fields(&ops.json(0, &["list"]), &["name", "visibility", "owner"]),
        ["private-notes private null", "tea public null"]
    );

    let catalog = || fields(&support.json(0, &["catalog", "brew"]), &["owner", "name", "description", "added"]);
    assert_eq!(catalog(), ["ops tea Brews it. false"]);
    assert!(support.run(0, &["preview", "ops/tea"]).stdout.contains("two minutes"));
    support.run(1, &["render", "tea"]);
    assert_eq!(support.json(1, &["add", "ops/private-notes"])["error"]["code"], "not-found");
    for _ in 0..2 {
        support.run(0, &["add", "ops/tea"]);
    }
    assert_eq!(catalog(), ["ops tea Brews it. true"]);
    assert_eq!(fields(&support.json(0, &["list"]), &["name", "owner"]), ["tea ops"]);
    assert_eq!(support.json(0, &["show", "ops/tea"])["owner"], "ops");
    support.run(1, &["publish", "tea"]);

    ops.edit("tea", "two minutes.", "three minutes. See https://tea.example/times");
    ops.sync(0);
    assert!(support.sync(0)[0].ends_with("tea update-waiting"));
    let review = support.run(0, &["update", "--dry-run"]).stdout;
    assert!(review.contains("Host: tea.example") && review.contains("-Steep for two"), "{review}");
    assert!(support.render("tea").contains("two"));
    assert_eq!(fields(&support.json(0, &["update"])["items"], &["name", "status"]), ["ops/tea updated"]);
    assert!(support.render("tea").contains("three"));

    support.run(0, &["follow", "ops/tea"]);
    ops.edit("tea", "three", "four");
    ops.sync(0);
    support.sync(0);
    assert!(support.render("tea").contains("four"));

    ops.run(0, &["unpublish", "tea"]);
    assert_eq!(ops.sync(0), ["tea withdrawn"]);
    support.sync(0);
    assert_eq!(support.json(1, &["render", "tea"])["error"]["code"], "withdrawn");
    let status = support.json(0, &["status", "--dismiss"]);
    assert_eq!(fields(&status["added"], &["name", "state"]), ["ops/tea withdrawn"]);
    assert_eq!(
        (status["notices"].as_array().unwrap().len(), &support.json(0, &["status"])["notices"]),
        (1, &json!([]))
    );
    support.run(0, &["remove", "ops/tea"]);
    assert_eq!(support.json(0, &["list"]), json!([]));

    ops.run(0, &["delete", "tea"]);
    ops.run(0, &["unpublish", "tea", "--purge"]);
    assert_eq!(ops.sync(0), ["tea purged"]);
    assert_eq!(office.team.admin(&["user", "list", "--json"]).matches(r#""storedBytes":0"#).count(), 2);
}

#[test]
fn one_that_is_held_or_refused_fails_the_sync_and_holds_up_no_other() {
    let office = Office::new(&[]);
    let ops = office.user("ops");
    let key = format!("AKIA{}", "QZ7R4TLM2XW9PB6N");
    ops.cli.add("keys", "Has a key.", &format!("Sign in with {key}."));
    assert!(ops.run(1, &["publish", "keys"]).stdout.contains(&key));
    ops.share("tea", "Steep.");
    assert_eq!(ops.sync(1), ["keys held", "tea published"]);
    assert_eq!(fields(&ops.json(0, &["catalog"]), &["name"]), ["tea"]);

    office.team.admin(&["take-down", "ops/tea", "--reason", "It scalds."]);
    ops.edit("tea", "Steep.", "Steep well.");
    ops.run(0, &["publish", "keys", "--allow-secrets"]);
    assert_eq!(ops.sync(1), ["keys published", "tea refused"]);
    let status = ops.run(0, &["status"]).stdout;
    assert!(status.contains("as ops") && status.contains("keys: synced") && status.contains("It scalds."), "{status}");
}

#[test]
fn a_second_device_gets_everything_and_a_conflict_waits_for_a_choice() {
    let office = Office::new(&[]);
    let (laptop, writer) = (office.user("ops"), office.user("writer"));
    writer.share("coffee", "Grind.");
    writer.sync(0);
    laptop.share("tea", "Steep.");
    laptop.run(0, &["add", "coffee"]);
    laptop.sync(0);
    let desktop = laptop.another();
    desktop.sync(0);
    assert_eq!(fields(&desktop.json(0, &["list"]), &["name", "owner"]), ["coffee writer", "tea null"]);

    laptop.edit("tea", "Steep.", "Steep hot.");
    desktop.edit("tea", "Steep.", "Steep cold.");
    laptop.sync(0);
    assert_eq!(desktop.sync(1), ["tea conflict"]);
    let shown = desktop.run(0, &["resolve", "tea"]).stdout;
    assert!(shown.contains("-Steep hot.") && shown.contains("+Steep cold."), "{shown}");
    desktop.run(0, &["resolve", "tea", "--keep", "mine"]);
    desktop.sync(0);
    laptop.sync(0);
    assert_eq!(laptop.render("tea"), "Steep cold.");
    assert_eq!(laptop.json(1, &["resolve", "tea"])["error"]["code"], "no-conflict");
}

#[test]
fn a_copy_shadows_its_original_and_merges_its_releases() {
    let office = Office::new(&[]);
    let (ops, support) = (office.user("ops"), office.user("support"));
    ops.share("tea", "Boil.\n\nWait.\n\nSteep.\n");
    ops.sync(0);
    support.run(0, &["add", "ops/tea"]);
    support.run(0, &["copy", "ops/tea"]);
    support.edit("tea", "Boil.", "Warm.");
    assert!(support.render("tea").starts_with("Warm.") && support.render("ops/tea").starts_with("Boil."));
    assert!(support.run(0, &["list"]).stdout.lines().any(|line| line.starts_with("ops/tea ")));

    ops.edit("tea", "Steep.", "Steep long.");
    ops.sync(0);
    support.run(0, &["update", "tea"]);
    assert_eq!(support.render("tea"), "Warm.\n\nWait.\n\nSteep long.");
    ops.edit("tea", "Boil.", "Simmer.");
    ops.sync(0);
    assert!(support.run(1, &["update", "tea"]).stdout.contains("--keep"));
    support.run(0, &["update", "tea", "--keep", "theirs"]);
    assert!(support.render("tea").starts_with("Simmer."));

    support.run(0, &["publish", "tea"]);
    support.sync(0);
    assert_eq!(office.user("writer").json(1, &["add", "tea"])["error"]["code"], "ambiguous");
}

#[test]
fn the_catalog_and_added_playbooks_stay_readable_offline() {
    let mut office = Office::new(&[]);
    let (ops, support) = (office.user("ops"), office.user("support"));
    ops.share("tea", "Steep.");
    ops.share("coffee", "Grind.");
    ops.sync(0);
    let first = support.run(0, &["catalog", "--limit", "1"]);
    assert!(first.stdout.starts_with("ops/coffee") && first.stderr.contains("1 of 2"), "{first:?}");
    support.run(0, &["add", "ops/tea"]);

    office.serving.terminate();
    office.serving.wait();
    let offline = support.run(0, &["--json", "catalog"]);
    assert_eq!(fields(&offline.json(), &["name", "added"]), ["coffee false", "tea true"]);
    assert!(offline.stderr.contains("may be out of date"));
    assert_eq!(support.render("tea"), "Steep.");
    for arguments in [&["sync"][..], &["add", "ops/coffee"], &["add", "ops/unseen"]] {
        assert_eq!(support.json(1, arguments)["error"]["code"], "offline", "{arguments:?}");
    }
    ops.share("cocoa", "Stir.");
    assert_eq!(
        fields(&ops.json(0, &["status"])["own"], &["name", "state"]),
        ["cocoa waiting", "coffee synced", "tea synced"]
    );
}

/// These libraries have no keyring, so a token lasts only through `PLAYBOOK_TOKEN`.
#[test]
fn a_login_saves_the_server_and_says_where_the_token_is() {
    let (office, cli) = (Office::new(&[]), Cli::new());
    let (url, token) = (&office.serving.url, office.user("ops").token);
    let code = |ran: Ran| (ran.code, ran.json()["error"]["code"].as_str().unwrap().to_owned());
    for arguments in [&["sync"][..], &["catalog"], &["add", "ops/tea"]] {
        assert_eq!(code(cli.run(&[&["--json"], arguments].concat())), (1, "no-server".into()));
    }
    assert!(cli.run(&["login", url]).stderr.contains("--token-stdin"));
    let piped = |token: &str| run(&mut cli.command(&["--json", "login", url, "--token-stdin"]), token.as_bytes());
    assert_eq!(code(piped("pbk_wrong")), (1, "signed-out".into()));
    assert_eq!(code(piped(&token)), (1, "keyring".into()));

    let with = |token: &str, arguments: &[&str]| run(cli.command(arguments).env("PLAYBOOK_TOKEN", token), b"");
    assert_eq!(with(&token, &["--json", "login", url]).json(), json!({ "url": url, "handle": "ops", "token": null }));
    assert_eq!(with(&token, &["sync"]).code, 0);
    cli.json(&["logout"]);
    assert_eq!(code(with(&token, &["--json", "sync"])), (1, "no-server".into()));

    let open = Office::new(&["--open"]);
    let elsewhere = run(
        cli.command(&["--json", "login", url]).env("PLAYBOOK_TOKEN", &token).env("PLAYBOOK_SERVER", &open.serving.url),
        b"",
    );
    assert_eq!(code(elsewhere), (1, "signed-out".into()));
    let guest = cli.json(&["login", &open.serving.url]);
    assert!(guest["handle"].as_str().unwrap().starts_with("guest-"));
    assert_eq!(with(guest["token"].as_str().unwrap(), &["sync"]).code, 0);
}

#[cfg(target_os = "linux")]
#[test]
fn other_peoples_text_cannot_drive_the_terminal() {
    let office = Office::new(&[]);
    let (ops, support) = (office.user("ops"), office.user("support"));
    ops.share("tea", "Steep.");
    ops.sync(0);
    support.run(0, &["add", "ops/tea"]);
    ops.edit("tea", "Steep.", "Steep \u{1b}[2J\u{9b}2J now.");
    ops.sync(0);
    support.sync(0);

    let playbook = support.command(&[]);
    let mut script = Command::new("script");
    script.args(["-qec", "\"$PLAYBOOK\" preview ops/tea && \"$PLAYBOOK\" update --dry-run", "/dev/null"]).env_clear();
    script.envs(playbook.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let shown = run(script.env("PLAYBOOK", playbook.get_program()), b"").stdout;
    assert_eq!(shown.matches("2J now.").count(), 2, "{shown}");
    assert!(!shown.contains(['\u{1b}', '\u{9b}']), "{shown:?}");
}

#[test]
fn a_change_from_a_linked_folder_is_shown_before_it_can_be_let_go() {
    let office = Office::new(&[]);
    let ops = office.user("ops");
    ops.cli.put("skills/tea/SKILL.md", "---\nname: tea\ndescription: Brews it.\n---\nBoil.");
    ops.run(0, &["link", "skills"]);
    ops.run(0, &["publish", "tea"]);
    ops.sync(0);
    ops.cli.put("skills/tea/notes.md", "First thoughts");
    assert!(ops.run(1, &["publish", "tea", "--allow-secrets"]).stdout.contains("+First thoughts"));
    let code = || ops.json(1, &["publish", "tea"])["code"].as_str().unwrap().to_owned();
    let outdated = code();
    ops.cli.put("skills/tea/notes.md", "Second thoughts");
    ops.run(1, &["publish", "tea", "--accept", &outdated]);
    assert_eq!(ops.sync(1), ["tea held"]);
    ops.run(0, &["publish", "tea", "--accept", &code()]);
    assert_eq!(ops.sync(0), ["tea published"]);
}

#[test]
fn a_backup_does_not_publish_again_what_was_withdrawn() {
    let office = Office::new(&[]);
    let ops = office.user("ops");
    ops.share("tea", "Boil.");
    ops.run(0, &["backup", "create", "unsent.db"]);
    ops.sync(0);
    ops.run(0, &["backup", "create", "sent.db"]);
    ops.run(0, &["unpublish", "tea"]);
    ops.run(0, &["backup", "restore", "sent.db"]);
    assert_eq!(ops.sync(0), ["tea withdrawn"]);
    ops.run(0, &["backup", "restore", "unsent.db"]);
    assert_eq!((ops.sync(0), ops.json(0, &["catalog"])), (vec![], json!([])));
}
