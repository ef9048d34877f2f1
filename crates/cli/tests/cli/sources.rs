//! `playbook source`, against real repositories.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Cli, run};

fn skill(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}\n---\n\n{body}\n")
}

struct Repository<'a>(&'a Cli, &'static str);

impl Repository<'_> {
    fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.current_dir(self.0.path(self.1)).args(["-c", "user.name=t", "-c", "user.email=t@example.com"]);
        let ran = run(git.env("HOME", self.0.path("")).args(arguments), b"");
        assert_eq!(ran.code, 0, "{ran:?}");
        ran.stdout.trim().to_owned()
    }

    /// Returns the commit.
    fn commit(&self, files: &[(&str, &str)]) -> String {
        files.iter().for_each(|(path, text)| self.0.put(&format!("{}/{path}", self.1), text));
        self.git(&["init", "-q", "-b", "main"]);
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "-m", "Change"]);
        self.git(&["rev-parse", "HEAD"])
    }

    fn url(&self) -> String {
        format!("file://{}", self.0.path(self.1).display())
    }
}

fn update(cli: &Cli, flags: &[&str]) -> String {
    let printed = cli.run(&[&["--json", "source", "update"], flags].concat()).json();
    let said = |item: &Value| format!("{} {}", item["name"].as_str().unwrap(), item["status"].as_str().unwrap());
    printed["items"].as_array().unwrap().iter().map(said).collect::<Vec<_>>().join(", ")
}

fn edit(cli: &Cli, name: &str, body: &str) {
    cli.put("edited.md", skill(name, body));
    cli.json(&["edit", name, "--file", "edited.md"]);
}

fn body(cli: &Cli, name: &str) -> String {
    cli.run(&["render", name]).stdout.trim().to_owned()
}

#[test]
fn updates_merge_with_edits_follow_moves_and_delete_nothing() {
    let cli = Cli::new();
    let kit = Repository(&cli, "kit");
    let [tea, jam, pie] = ["tea", "jam", "pie"].map(|name| skill(name, "One\n\nTwo\n\nThree"));
    let first = kit.commit(&[("tea/SKILL.md", &tea), ("jam/SKILL.md", &jam), ("pie/SKILL.md", &pie)]);
    cli.json(&["source", "add", &kit.url()]);
    let listed = &cli.json(&["source", "list"])[0];
    assert_eq!(
        [&listed["url"], &listed["commit"], &listed["playbooks"]],
        [&json!(kit.url()), &json!(first), &json!(3)]
    );

    edit(&cli, "tea", "Mine\n\nTwo\n\nThree");
    edit(&cli, "jam", "One\n\nTwo\n\nMine");
    kit.git(&["rm", "-qr", "tea", "pie"]);
    kit.commit(&[
        ("drinks/tea/SKILL.md", &tea.replace("Three", "Theirs")),
        ("jam/SKILL.md", &jam.replace("Three", "Theirs")),
    ]);
    assert_eq!(update(&cli, &["--dry-run"]), "jam conflict, pie unchanged, tea waiting");
    assert_eq!((body(&cli, "tea"), &cli.json(&["source", "list"])[0]), ("Mine\n\nTwo\n\nThree".into(), listed));
    assert_eq!(update(&cli, &[]), "jam conflict, pie unchanged, tea updated");
    assert_eq!([body(&cli, "tea"), body(&cli, "jam")], ["Mine\n\nTwo\n\nTheirs", "One\n\nTwo\n\nMine"]);
    assert_eq!(update(&cli, &["--accept", "--keep", "mine"]), "jam updated, pie unchanged, tea unchanged");

    // What was overruled does not come up again, and what follows it merges.
    kit.commit(&[("jam/SKILL.md", &jam.replace("Three", "Theirs").replace("One", "New"))]);
    assert_eq!(update(&cli, &[&kit.url()]), "jam updated, pie unchanged, tea unchanged");
    assert_eq!(body(&cli, "jam"), "New\n\nTwo\n\nMine");
    assert!(
        cli.json(&["source", "add", &kit.url()])["items"]
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it["status"] == "unchanged")
    );

    fs::remove_dir_all(cli.path("kit")).unwrap();
    assert_eq!(update(&cli, &[]), "jam failed, pie failed, tea failed");
    cli.json(&["source", "remove", &kit.url()]);
    assert_eq!((cli.json(&["source", "list"]), body(&cli, "pie")), (json!([]), "One\n\nTwo\n\nThree".into()));
}

#[test]
fn an_update_that_changes_a_script_waits_and_shows_it() {
    let cli = Cli::new();
    let kit = Repository(&cli, "kit");
    kit.commit(&[
        ("skills/tea/SKILL.md", &skill("tea", "Run ../../bin/boil.sh")),
        ("bin/boil.sh", "echo old\n"),
        ("x/SKILL.md", "X"),
    ]);
    assert_eq!(cli.json(&["source", "add", &kit.url(), "--path", "skills"])["items"].as_array().unwrap().len(), 1);
    kit.commit(&[("bin/boil.sh", "echo new\n")]);
    let ran = cli.run(&["source", "update"]);
    assert!(ran.code == 0 && ran.stdout.starts_with("waiting") && ran.stdout.contains("echo new"), "{ran:?}");
    assert_eq!(update(&cli, &["--accept"]), "tea updated");
}

#[test]
fn a_marketplaces_plugin_is_fetched_only_when_chosen_and_only_at_its_commit() {
    let cli = Cli::new();
    let (far, market) = (Repository(&cli, "far"), Repository(&cli, "market"));
    let pinned = far.commit(&[("p/skills/jam/SKILL.md", &skill("jam", "Pinned"))]);
    let later = far.commit(&[("p/skills/jam/SKILL.md", &skill("jam", "Later"))]);
    let list = |sha: &str| {
        let plugins = json!([
            {"name": "near", "source": "./plugins/near"},
            {"name": "far", "source": {"source": "git-subdir", "url": far.url(), "path": "p", "sha": sha}},
            {"name": "moved", "source": {"source": "url", "url": far.url(), "sha": "1".repeat(40)}},
            {"name": "out", "source": "./../far"},
            {"name": "made", "source": {"source": "command", "command": "touch ran"}},
        ]);
        json!({"plugins": plugins}).to_string()
    };
    market.commit(&[(".claude-plugin/marketplace.json", &list(&pinned)), ("plugins/near/commands/pour.md", "Pour.")]);

    let all = cli.json(&["source", "add", &market.url(), "--dry-run"]);
    assert_eq!((all["items"].as_array().unwrap().len(), &all["plugins"][0]["name"]), (1, &json!("far")));
    for (plugin, cause) in [("moved", "no longer has the commit"), ("out", "leads out"), ("made", "never done")] {
        let ran = cli.run(&["source", "add", &market.url(), "--only", plugin]);
        assert!(ran.code == 1 && ran.stderr.contains(cause), "{ran:?}");
    }
    assert_eq!(cli.json(&["source", "list"]), json!([]));

    cli.json(&["source", "add", &market.url(), "--only", "far", "--only", "near"]);
    assert_eq!([body(&cli, "jam"), body(&cli, "pour")], ["Pinned", "Pour."]);
    market.commit(&[(".claude-plugin/marketplace.json", &list(&later))]);
    assert_eq!((update(&cli, &[]), body(&cli, "jam")), ("jam updated, pour unchanged".into(), "Later".into()));
}

#[test]
fn a_repository_runs_nothing_and_reaches_none_of_the_users_files() {
    let cli = Cli::new();
    let kit = Repository(&cli, "kit");
    cli.put("mine/secret/SKILL.md", "Private.");
    cli.put("kit/.gitattributes", "* filter=mark eol=crlf");
    std::os::unix::fs::symlink(cli.path("mine/secret"), cli.path("kit/taken")).unwrap();
    kit.commit(&[("tea/SKILL.md", &skill("tea", "One\nTwo"))]);
    let mark = format!("touch {}", cli.path("ran").display());
    cli.put("hooks/post-checkout", format!("#!/bin/sh\n{mark}"));
    fs::set_permissions(cli.path("hooks/post-checkout"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    cli.put(
        ".gitconfig",
        format!("[filter \"mark\"]\nsmudge = {mark}\n[core]\nhooksPath = {}\n", cli.path("hooks").display()),
    );

    assert_eq!(cli.json(&["source", "add", &kit.url()])["items"].as_array().unwrap().len(), 1);
    assert!(body(&cli, "tea") == "One\nTwo" && !cli.path("ran").exists());
    for (flags, cause) in [
        (["--path", "taken"], "has no folder"),
        (["--path", "../mine"], "leads out"),
        (["--ref", "nope"], "no branch or tag nope"),
        (["--ref", &"1".repeat(40)], "no longer has the commit"),
    ] {
        let ran = cli.run(&[&["source", "add", &kit.url()], &flags[..]].concat());
        assert!(ran.code == 1 && ran.stderr.contains(cause), "{ran:?}");
    }
    assert!(cli.run(&["source", "add", &format!("{}-not", kit.url())]).stderr.contains("There is no repository"));
    assert_eq!(cli.json(&["source", "list"]).as_array().unwrap().len(), 1);
}

#[test]
fn without_git_a_hosts_zip_serves() {
    let (cli, site) = (Cli::new(), playbook_testkit::WebServer::start());
    let kit = Repository(&cli, "kit");
    let commit = kit.commit(&[("skills/tea/SKILL.md", &skill("tea", "Steep")), ("x/SKILL.md", "X")]);
    kit.git(&["archive", "--prefix=kit-main/", "-o", "../kit.zip", "HEAD"]);
    site.page("/ops/kit/archive/main.zip", "application/zip", fs::read(cli.path("kit.zip")).unwrap());
    let ran = run(cli.command(&["source", "add", &site.url("/ops/kit/tree/main/skills")]).env("PATH", ""), b"");
    assert_eq!((ran.code, body(&cli, "tea")), (0, "Steep".into()), "{ran:?}");
    let listed = &cli.json(&["source", "list"])[0];
    assert_eq!([&listed["commit"], &listed["playbooks"]], [&json!(commit), &json!(1)]);
}

#[test]
fn a_note_goes_on_getting_updates_when_a_pack_is_put_beside_it() {
    let cli = Cli::new();
    let kit = Repository(&cli, "kit");
    kit.commit(&[("ops/Restart.md", "Old.")]);
    cli.json(&["source", "add", &kit.url()]);
    kit.commit(&[("ops/Restart.md", "New."), ("tea/SKILL.md", "Steep.")]);
    assert_eq!((update(&cli, &[]), body(&cli, "restart")), ("restart updated".into(), "New.".into()));
}
