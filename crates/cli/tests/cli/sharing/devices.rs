//! `playbook devices`, with no keyring.

use std::process::Command;

use serde_json::Value;

use super::{Device, Office, fields};
use crate::support::{Cli, Ran, run};

#[track_caller]
fn with_words(mut command: Command, words: &str, code: i32) -> Ran {
    let ran = run(command.env("PLAYBOOK_SYNC_WORDS", words), b"");
    assert_eq!(ran.code, code, "{ran:?}");
    ran
}

fn words(result: &Value) -> String {
    result["recovery"].as_str().unwrap().to_owned()
}

#[test]
fn two_libraries_become_one_through_a_folder_and_a_removed_one_is_shut_out() {
    let (a, b, shared) = (Cli::new(), Cli::new(), tempfile::tempdir().unwrap());
    let folder = shared.path().to_str().unwrap();
    for cli in [&a, &b] {
        run(cli.command(&["list"]).env("PLAYBOOK_STARTERS", "1"), b"");
    }
    a.add("diary", "Keeps notes.", "Private thoughts.");
    b.add("tea", "Brews it.", "Steep.");
    assert!(a.run(&["devices", "start"]).stderr.contains("Choose a folder"));
    let first = words(&a.json(&["devices", "start", "--folder", folder]));
    let join = |typed: &str| run(&mut b.command(&["--json", "devices", "join", "--folder", folder]), typed.as_bytes());
    let wrong = "legal winner thank year wave sausage worth useful legal winner thank yellow";
    assert_eq!(
        (&join(wrong).json()["error"]["code"], b.json(&["devices"])),
        (&"wrong-words".into(), Value::Array(Vec::new()))
    );
    assert_eq!(join(&format!("\u{feff}{}\r\n", first.to_uppercase())).code, 0);

    assert!(a.run(&["sync"]).stderr.contains("PLAYBOOK_SYNC_WORDS"));
    with_words(a.command(&["sync"]), wrong, 1);
    with_words(a.command(&["sync"]), &first, 0);
    let names = |cli: &Cli| fields(&cli.json(&["list"]), &["name"]);
    assert_eq!((names(&a).len(), names(&a)), (8, names(&b)));

    let lost = b.json(&["devices", "list"])[0]["id"].as_str().unwrap().to_owned();
    let second = words(&with_words(a.command(&["--json", "devices", "remove", &lost]), &first, 0).json());
    a.add("later", "Comes later.", "Not for the lost one.");
    with_words(a.command(&["sync"]), &second, 0);
    assert!(with_words(b.command(&["sync"]), &first, 1).stderr.contains("no longer syncs"));
    assert_eq!((names(&b).len(), join(&first).code, join(&second).code, names(&b).len()), (8, 1, 0, 9));

    with_words(b.command(&["devices", "leave"]), &second, 0);
    with_words(a.command(&["sync"]), &first, 0);
    assert_eq!((fields(&a.json(&["devices"]), &["this"]), names(&b).len()), (vec!["true".into()], 9));
}

#[test]
fn a_public_playbook_that_both_kinds_of_sync_carry_has_one_history_and_no_hold() {
    let office = Office::new(&[]);
    let laptop = office.user("ops");
    let (desktop, colleague) = (laptop.another(), office.user("support"));
    laptop.share("tea", "Steep for two minutes.\n\nPour.\n\nServe.");
    laptop.cli.add("diary", "Keeps notes.", "Private thoughts.");
    let words = words(&laptop.json(0, &["devices", "start"]));
    let sync = |device: &Device| with_words(device.command(&["sync"]), &words, 0);
    sync(&laptop);
    with_words(desktop.command(&["devices", "join"]), &words, 0);
    sync(&desktop);
    desktop.edit("tea", "two", "three");
    sync(&desktop);
    sync(&laptop);
    assert_eq!(laptop.json(0, &["history", "tea"]).as_array().unwrap().len(), 2);

    laptop.edit("tea", "three", "four");
    desktop.edit("tea", "Serve", "Drink");
    [&laptop, &desktop, &laptop].into_iter().for_each(|device| drop(sync(device)));
    let public = colleague.run(0, &["preview", "ops/tea"]).stdout;
    assert!(public.contains("four") && public.contains("Drink") && laptop.run(0, &["show", "tea"]).stdout == public);
    assert_eq!(
        (desktop.render("diary"), fields(&colleague.json(0, &["catalog"]), &["name"])),
        ("Private thoughts.".into(), vec!["tea".into()])
    );
}

#[test]
fn a_co_owned_namesake_never_takes_the_name_of_a_private_playbook() {
    let office = Office::new(&[]);
    let (ops, laptop) = (office.user("ops"), office.user("ana"));
    let desktop = laptop.another();
    ops.share("bun", "The team's.");
    laptop.cli.add("bun", "Bakes it.", "Private.");
    let words = words(&laptop.json(0, &["devices", "start"]));
    with_words(desktop.command(&["devices", "join"]), &words, 0);
    ops.run(0, &["owners", "add", "bun", "ana"]);
    assert!(laptop.run(0, &["owners", "accept", "bun"]).stdout.contains("as bun-2"));
    for device in [&laptop, &desktop, &laptop, &desktop] {
        with_words(device.command(&["sync"]), &words, 0);
        assert_eq!(fields(&device.json(0, &["list"]), &["name", "visibility"]), ["bun private", "bun-2 public"]);
    }
    assert_eq!(fields(&ops.json(0, &["catalog"]), &["owner", "name"]), ["ops bun"]);
}

#[test]
fn a_moved_folder_is_reported_and_followed_and_an_undo_spares_what_another_device_had() {
    let (a, b, shared) = (Cli::new(), Cli::new(), tempfile::tempdir().unwrap());
    let [old, new] = ["old", "new"].map(|name| shared.path().join(name).to_str().unwrap().to_owned());
    for (cli, own) in [(&a, "Mine."), (&b, "Yours.")] {
        cli.add("notes", "Keeps notes.", own);
        cli.put("tea/SKILL.md", "---\nname: tea\ndescription: Brews it.\n---\nSteep.\n");
        cli.json(&["import", "tea"]);
    }
    let words = words(&a.json(&["devices", "start", "--folder", &old]));
    assert!(
        with_words(b.command(&["devices", "join", "--folder", &old]), &words, 0).stderr.contains("now \"notes-2\"")
    );
    b.run(&["import", "--undo"]);
    assert_eq!(fields(&b.json(&["list"]), &["name"]), ["notes", "notes-2", "tea"]);

    std::fs::rename(&old, &new).unwrap();
    with_words(b.command(&["sync"]), &words, 1);
    assert!(["status", "doctor"].iter().all(|command| b.run(&[command]).stdout.contains("There is no folder")));
    with_words(b.command(&["devices", "join", "--folder", &new]), &words, 0);
    assert_eq!(
        (b.json(&["devices"]).as_array().unwrap().len(), b.json(&["status"])["devices"].take()),
        (2, Value::Array(Vec::new()))
    );
}
