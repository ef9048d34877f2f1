use std::fs;

use playbook_testkit::ModelServer;
use serde_json::{Value, json};

use crate::support::{Cli, run};

fn healths(report: &Value) -> Vec<String> {
    let word = |value: &Value| value.as_str().unwrap().to_owned();
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", word(&it["subject"]), word(&it["health"])))
        .collect()
}

fn names(cli: &Cli) -> Vec<Value> {
    cli.json(&["list"]).as_array().unwrap().iter().map(|entry| entry["name"].clone()).collect()
}

/// Its automatic backup holds `tea`, and not `toast`.
fn backed_up() -> Cli {
    let cli = Cli::new();
    cli.add("tea", "Brew tea", "Boil.");
    cli.add("toast", "Make toast", "Butter.");
    cli
}

#[test]
fn doctor_reports_each_part_and_fails_only_for_what_is_set_up() {
    let (cli, model) = (backed_up(), ModelServer::start([]));
    let report = cli.json(&["doctor"]);
    let others = ["keyring absent", "tray absent", "sandbox ok", "model absent", "server absent"];
    assert_eq!(healths(&report), [&["library ok", "backup ok"][..], &others, &["logs ok"]].concat());

    let mut command = cli.command(&["doctor", "--json"]);
    command.env("PLAYBOOK_PROVIDER", "openai").env("PLAYBOOK_MODEL", "scripted");
    command.env("PLAYBOOK_BASE_URL", format!("{}/v1", model.url()));
    // The model's server is no team server.
    let ran = run(command.env("PLAYBOOK_SERVER", model.url()).env("PLAYBOOK_TOKEN", "secret-token"), b"");
    assert_eq!((ran.code, &healths(&ran.json())[5..7]), (1, &["model ok".to_owned(), "server failed".to_owned()][..]));
    assert!(!ran.stdout.contains("secret-token"));
}

#[test]
fn a_damaged_library_is_kept_aside_and_its_automatic_backup_is_offered() {
    let damages: [fn(&mut Vec<u8>); 5] = [
        |bytes| bytes[68..72].fill(0),
        |bytes| bytes[..100].fill(b'x'),
        |bytes| bytes[8192..40_000].fill(0xff),
        |bytes| bytes.truncate(10_000),
        Vec::clear,
    ];
    for damage in damages {
        let cli = backed_up();
        let mut bytes = fs::read(cli.path("home/library.db")).unwrap();
        damage(&mut bytes);
        cli.put("home/library.db", &bytes);

        let listed = cli.run(&["list"]);
        assert!(listed.code == 1 && listed.stderr.contains("playbook doctor"), "{listed:?}");
        let doctor = cli.run(&["doctor"]);
        assert!(doctor.code == 1 && doctor.stdout.contains("damaged") && doctor.stderr.contains("playbook recover"));

        let kept = cli.json(&["recover"])["kept"].clone();
        assert!(fs::read(kept.as_str().unwrap()).unwrap() == bytes);
        assert_eq!(names(&cli), ["tea"]);
        cli.add("jam", "Make jam", "Stir.");
        assert_eq!(cli.run(&["recover", "--json"]).json()["error"]["code"], "not-damaged");
    }
}

#[test]
fn a_bad_backup_changes_nothing_and_starting_empty_keeps_the_good_one() {
    let cli = backed_up();
    let rubbish = "Not a database, though long enough to be taken for one.";
    ["home/library.db", "bad.db"].iter().for_each(|path| cli.put(path, rubbish));
    assert_eq!(cli.run(&["recover", "--from", "bad.db", "--json"]).json()["error"]["code"], "bad-backup");
    assert_eq!(fs::read_to_string(cli.path("home/library.db")).unwrap(), rubbish);

    cli.json(&["recover", "--empty"]);
    assert_eq!(cli.json(&["list"]), json!([]));
    let mut kept = fs::read_dir(cli.path("home/replaced")).unwrap().map(|entry| entry.unwrap().path());
    let automatic = kept.find(|path| path.to_string_lossy().contains("automatic-")).unwrap();
    cli.json(&["backup", "restore", automatic.to_str().unwrap()]);
    assert_eq!(names(&cli), ["tea"]);
}

#[test]
fn a_newer_library_is_neither_opened_nor_recovered() {
    let cli = backed_up();
    rusqlite::Connection::open(cli.path("home/library.db")).unwrap().pragma_update(None, "user_version", 999).unwrap();
    let before = fs::read(cli.path("home/library.db")).unwrap();
    for command in ["list", "recover"] {
        assert_eq!(cli.run(&[command, "--json"]).json()["error"]["code"], "newer-library");
    }
    assert!(fs::read(cli.path("home/library.db")).unwrap() == before);
}

#[test]
fn a_purge_reaches_the_automatic_backup_and_leaves_a_new_one() {
    let cli = backed_up();
    let backup = || String::from_utf8_lossy(&fs::read(cli.path("home/library.automatic.backup")).unwrap()).into_owned();
    assert!(backup().contains("Boil.") && !backup().contains("Butter."));
    cli.json(&["delete", "tea"]);
    cli.json(&["purge", "tea"]);
    assert!(!backup().contains("Boil.") && backup().contains("Butter."));
}

#[test]
fn an_empty_list_says_what_fills_it_but_not_to_a_script() {
    let cli = Cli::new();
    for (line, advice) in [
        ("list", "playbook new"),
        ("runs", "playbook run"),
        ("conversation list", "playbook ask"),
        ("link", "playbook link"),
        ("mirror", "playbook mirror"),
        ("folder", "playbook folder grant"),
        ("mcp-server", "playbook mcp-server add"),
    ] {
        let words: Vec<_> = line.split(' ').collect();
        let (plain, json) = (cli.run(&words), cli.run(&[&words[..], &["--json"]].concat()));
        assert!(plain.code == 0 && plain.stdout.is_empty() && plain.stderr.contains(advice), "{plain:?}");
        assert_eq!((json.stdout.as_str(), json.stderr.as_str()), ("[]\n", ""), "{line}");
    }
}

#[test]
fn completions_and_the_man_page_need_no_library() {
    let cli = Cli::new();
    assert!(cli.run(&["completions", "zsh"]).stdout.contains("--on-conflict"));
    assert!(cli.run(&["manual"]).stdout.contains("playbook backup restore"));
    assert!(!cli.path("home").exists());
}

#[test]
fn damage_that_can_be_copied_does_not_take_the_backups_place() {
    let cli = backed_up();
    let database = rusqlite::Connection::open(cli.path("home/library.db")).unwrap();
    database.execute_batch("UPDATE playbooks SET head = 'gone' WHERE name = 'toast'").unwrap();
    drop(database);
    let backup = fs::File::options().write(true).open(cli.path("home/library.automatic.backup")).unwrap();
    backup.set_modified(std::time::UNIX_EPOCH).unwrap();

    assert!(cli.run(&["delete", "tea"]).stderr.contains("no backup was made"));
    cli.json(&["recover"]);
    assert_eq!(names(&cli), ["tea"]);

    backup.set_len(5000).unwrap();
    assert_eq!(healths(&cli.run(&["doctor", "--json"]).json())[..2], ["library ok", "backup failed"]);
}

#[test]
fn recovering_does_not_switch_a_mirror_back_on() {
    let cli = Cli::new();
    cli.json(&["mirror", "skills"]);
    ["tea", "toast"].iter().for_each(|name| cli.add(name, "Private", "Mine."));
    cli.json(&["unmirror", "skills"]);
    cli.put("home/library.db", "");
    cli.json(&["recover"]);
    assert_eq!((cli.json(&["mirror"]), fs::read_dir(cli.path("skills")).unwrap().count()), (json!([]), 0));
}
