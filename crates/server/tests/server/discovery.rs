use std::io::{Cursor, Read};

use playbook_server::Settings;
use reqwest::Url;
use serde_json::Value;
use sha2::{Digest, Sha256};
use zip::ZipArchive;

use crate::{database::Database, support::*};

on_both!(
    the_index_is_off_unless_asked_for,
    an_archive_is_the_pack_and_matches_its_digest,
    a_pack_that_other_tools_would_skip_is_rewritten,
    the_index_lists_one_live_playbook_a_name,
);

const INDEX: &str = "/.well-known/agent-skills/index.json";

fn on() -> Settings {
    Settings { discovery: true, ..Settings::default() }
}

/// Follows an index's first entry as `skills` does.
async fn download(anyone: &Client, index: &str) -> (Value, ZipArchive<Cursor<Vec<u8>>>) {
    let entry = anyone.fetch(index).await.ok()["skills"][0].take();
    let url =
        Url::parse(&format!("http://localhost/behind-a-proxy{index}")).unwrap().join(entry["url"].as_str().unwrap());
    let bytes = anyone.fetch(url.unwrap().path().strip_prefix("/behind-a-proxy").unwrap()).await.bytes;
    assert_eq!(entry["digest"], format!("sha256:{}", hex::encode(Sha256::digest(&bytes))));
    (entry, ZipArchive::new(Cursor::new(bytes)).unwrap())
}

fn skill_in(zip: &mut ZipArchive<Cursor<Vec<u8>>>) -> String {
    let mut text = String::new();
    zip.by_name("SKILL.md").unwrap().read_to_string(&mut text).unwrap();
    text
}

async fn the_index_is_off_unless_asked_for(db: Database) {
    let server = db.open().await;
    Client::new_user(&server, "ops").await.publish("tea", "tea", "Brews.").await;
    for path in [INDEX, &format!("/u/ops{INDEX}"), "/.well-known/agent-skills/archives/tea"] {
        Client::stranger(&server).fetch(path).await.refused(404, "not-found");
        assert_eq!(Client::stranger(&db.open_with(on()).await).fetch(path).await.status, 200);
    }
}

async fn an_archive_is_the_pack_and_matches_its_digest(db: Database) {
    let server = db.open_with(on()).await;
    let text = "---\n# A comment\nname: tea\ndescription: Brews.\nargument-hint: LEAF\n---\nSteep.\n";
    let content = published("tea", &[("SKILL.md", text.as_bytes()), ("scripts/boil.sh", b"#!/bin/sh\n")]);
    Client::new_user(&server, "ops").await.release("p1", None, "r1", content).await.ok();

    let anyone = Client::stranger(&server);
    assert_eq!(anyone.fetch(INDEX).await.ok()["$schema"], "https://schemas.agentskills.io/discovery/0.2.0/schema.json");
    for scope in ["", "/u/ops", "/u/ops/tea"] {
        let (entry, mut zip) = download(&anyone, &format!("{scope}{INDEX}")).await;
        assert_eq!([&entry["name"], &entry["description"], &entry["type"]], ["tea", "Brews.", "archive"]);
        assert_eq!(skill_in(&mut zip), text);
        assert_eq!(zip.by_name("scripts/boil.sh").unwrap().unix_mode().unwrap() & 0o777, 0o755);
        // Digests are stored. If this changes, a migration must compute them again.
        assert_eq!(entry["digest"], "sha256:77e255300f66b28197b401212d17363afa020d1882afd446758729a5680a867b");
    }
}

async fn a_pack_that_other_tools_would_skip_is_rewritten(db: Database) {
    let server = db.open_with(on()).await;
    let text = format!(
        "---\nname: Old Name\ndescription: Note: {}\ndisable-model-invocation: true\n---\nSteep.",
        "🍵".repeat(600)
    );
    let content = published("tea", &[("SKILL.md", text.as_bytes())]);
    Client::new_user(&server, "ops").await.release("p1", None, "r1", content).await.ok();

    let (entry, mut zip) = download(&Client::stranger(&server), INDEX).await;
    assert_eq!(entry["description"].as_str().unwrap().encode_utf16().count(), 1024);
    let text = skill_in(&mut zip);
    assert!(text.starts_with("---\ndisable-model-invocation: true\nname: tea\n") && text.ends_with("Steep."), "{text}");
    assert_eq!(entry["digest"], "sha256:de4957911ebdf578559d963aba5a142098e33f25268d71b12c5718429ec62ead");

    // As schema 2 left it.
    let old = "sha256:12b3051ec60dda112e89bac43dc19a75dde773f5638829ca5259a90e83659074";
    db.sql(&format!("UPDATE playbooks SET archive_digest = '{old}'")).await.unwrap();
    for undo in ["VIEW writers", "TABLE vault", "TABLE co_owners", "TABLE suggestions"] {
        db.sql(&format!("DROP {undo}")).await.unwrap();
    }
    for column in ["vault_bytes", "team_stamp"] {
        db.sql(&format!("ALTER TABLE users DROP COLUMN {column}")).await.unwrap();
    }
    db.sql("DELETE FROM migrations WHERE version >= 3").await.unwrap();
    let (upgraded, _) = download(&Client::stranger(&db.open_with(on()).await), INDEX).await;
    assert_eq!(upgraded, entry);
}

async fn the_index_lists_one_live_playbook_a_name(db: Database) {
    let server = db.open_with(on()).await;
    let (ops, support) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "support").await);
    ops.publish("first", "tea", "First.").await;
    support.publish("second", "tea", "Second.").await;
    ops.set_added("second", 1).await.ok();
    ops.publish("gone", "gone", "Withdrawn.").await;
    ops.release("gone", Some("r1"), "r2", withdrawn()).await.ok();

    let anyone = Client::stranger(&server);
    let described = async |scope| column(&anyone.fetch(&format!("{scope}{INDEX}")).await.ok()["skills"], "description");
    assert_eq!(described("").await, ["First."]);
    assert_eq!(described("/u/support").await, ["Second."]);
    assert!(described("/u/ops/gone").await.is_empty());
    server.take_down(&id("first"), "Stale.").await.unwrap();
    assert_eq!(described("").await, ["Second."]);
    for hidden in ["first", "gone"] {
        anyone.fetch(&format!("/.well-known/agent-skills/archives/{hidden}")).await.refused(404, "not-found");
    }
    anyone.fetch(&format!("/u/a%00{INDEX}")).await.refused(400, "invalid-handle");
    anyone.fetch(&format!("/u/ops/a%00{INDEX}")).await.refused(400, "invalid-name");
}
