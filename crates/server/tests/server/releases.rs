use playbook_protocol::Current;
use playbook_server::Settings;
use serde_json::json;

use crate::{database::Database, support::*};

on_both!(
    a_pack_comes_back_byte_for_byte,
    a_release_must_follow_the_head_and_may_be_repeated,
    a_restored_server_takes_back_the_releases_that_it_missed,
    no_id_gets_into_a_chain_twice,
    someone_elses_playbook_looks_like_none,
    only_a_live_playbook_holds_its_name,
    a_withdrawn_playbook_is_shown_only_to_those_who_hold_it,
    storage_counts_each_file_once_and_never_blocks_a_withdrawal,
    a_release_over_the_size_limit_is_refused,
);

async fn a_pack_comes_back_byte_for_byte(db: Database) {
    let server = db.open().await;
    let (ops, support) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "support").await);
    let every_byte: Vec<u8> = (0..=255).collect();
    let long_path = vec!["é".repeat(120); 30].join("/");
    let files: [(&str, &[u8]); 6] = [
        ("SKILL.md", b"---\r\ndescription: It's '$1'; DROP TABLE files --\r\n---\r\nSteep.\r\n"),
        ("scripts/run.sh", b"#!/bin/sh\n"),
        ("same-bytes.txt", b"#!/bin/sh\n"),
        ("empty", b""),
        ("茶.bin", &every_byte),
        (&long_path, b"007"),
    ];
    let content = published("緑茶", &files);
    let own = ops.release("tea", None, "r1", content.clone()).await.ok();
    assert_eq!(own, json!({ "playbook": "tea", "release": "r1", "takenDown": null }));

    let current: Current = serde_json::from_value(support.get("/playbooks/tea").await.ok()).unwrap();
    assert_eq!(current.owner.as_str(), "ops");
    assert_eq!(current.pack, Some(serde_json::from_value(content).unwrap()));
}

async fn a_release_must_follow_the_head_and_may_be_repeated(db: Database) {
    let server = db.open().await;
    let ops = Client::new_user(&server, "ops").await;
    ops.release("tea", Some("r0"), "r1", skill("tea", "One.")).await.refused(409, "head-moved");
    ops.publish("tea", "tea", "One.").await;
    ops.release("tea", Some("r1"), "r2", skill("tea", "Two.")).await.ok();
    for stale in [None, Some("r1"), Some("unknown")] {
        ops.release("tea", stale, "r3", skill("tea", "Three.")).await.refused(409, "head-moved");
    }

    let audit = server.audit(None, 100).await.unwrap();
    assert_eq!(ops.release("tea", None, "r1", skill("tea", "One.")).await.ok()["release"], "r2");
    assert_eq!(ops.release("tea", Some("r1"), "r2", purged()).await.ok()["release"], "r2");
    assert_eq!(ops.chain("tea").await, ["r1", "r2"]);
    assert_eq!(ops.get("/catalog").await.ok()["entries"][0]["description"], "Two.");
    assert_eq!(server.audit(None, 100).await.unwrap(), audit);
}

async fn a_restored_server_takes_back_the_releases_that_it_missed(db: Database) {
    let server = db.open().await;
    let ops = Client::new_user(&server, "ops").await;
    let missed = json!([{ "id": "r1", "kind": "published" }, { "id": "r2", "kind": "withdrawn" }]);
    ops.post("/playbooks/tea/releases", json!({ "missed": missed, "id": "r3", "content": withdrawn() })).await.ok();
    let missed = json!([{ "id": "r4", "kind": "published" }]);
    let release = json!({ "parent": "r3", "missed": missed, "id": "r5", "content": skill("tea", "Back.") });
    ops.post("/playbooks/tea/releases", release).await.ok();

    let current = ops.get("/playbooks/tea").await.ok();
    assert_eq!(column(&current["chain"], "id"), ["r1", "r2", "r3", "r4", "r5"]);
    assert_eq!(column(&current["chain"], "kind"), ["published", "withdrawn", "withdrawn", "published", "published"]);
    assert_eq!(current["pack"]["digest"], skill("tea", "Back.")["digest"]);
}

async fn no_id_gets_into_a_chain_twice(db: Database) {
    let server = db.open().await;
    let ops = Client::new_user(&server, "ops").await;
    ops.publish("tea", "tea", "One.").await;
    ops.release("tea", Some("r1"), "r2", withdrawn()).await.ok();
    for missed in [&["r3", "r3"][..], &["r4"], &["r2"], &["r1"]] {
        let missed: Vec<_> = missed.iter().map(|id| json!({ "id": id, "kind": "published" })).collect();
        let release = json!({ "parent": "r2", "missed": missed, "id": "r4", "content": withdrawn() });
        ops.post("/playbooks/tea/releases", release).await.refused(400, "duplicate-release");
    }
    assert_eq!(ops.chain("tea").await, ["r1", "r2"]);
}

async fn someone_elses_playbook_looks_like_none(db: Database) {
    let server = db.open().await;
    let (ops, support) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "support").await);
    ops.publish("tea", "tea", "Brews.").await;
    let missing = support.get("/playbooks/nothing").await.refused(404, "not-found");
    for (parent, id) in [(None, "r1"), (None, "r2"), (Some("r1"), "r2"), (Some("r0"), "r2")] {
        for content in [skill("tea", "Mine now."), withdrawn(), purged()] {
            assert_eq!(support.release("tea", parent, id, content).await.refused(404, "not-found"), missing);
        }
    }
    assert_eq!(ops.chain("tea").await, ["r1"]);
    assert_eq!(support.state().await, json!({ "own": [], "added": [] }));
}

async fn only_a_live_playbook_holds_its_name(db: Database) {
    let server = db.open().await;
    let (ops, support) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "support").await);
    ops.publish("first", "tea", "Brews.").await;
    support.publish("theirs", "tea", "Brews.").await;
    assert!(ops.release("second", None, "r1", skill("tea", "Too.")).await.refused(409, "name-taken").contains("tea"));
    ops.get("/playbooks/second").await.refused(404, "not-found");

    ops.release("first", Some("r1"), "r2", withdrawn()).await.ok();
    ops.publish("second", "tea", "Too.").await;
    ops.release("first", Some("r2"), "r3", skill("tea", "Again.")).await.refused(409, "name-taken");
    ops.release("second", Some("r1"), "r2", skill("green-tea", "Renamed.")).await.ok();
    ops.release("first", Some("r2"), "r3", skill("tea", "Again.")).await.ok();
    assert_eq!(ops.listed("").await, ["ops/green-tea", "ops/tea", "support/tea"]);
}

async fn a_withdrawn_playbook_is_shown_only_to_those_who_hold_it(db: Database) {
    let server = db.open().await;
    let (ops, support) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "support").await);
    let writer = Client::new_user(&server, "writer").await;
    ops.publish("tea", "tea", "Brews.").await;
    support.set_added("tea", 1).await.ok();
    ops.release("tea", Some("r1"), "r2", withdrawn()).await.ok();

    for holder in [&ops, &support] {
        let current = holder.get("/playbooks/tea").await.ok();
        assert_eq!((&current["chain"][1]["kind"], &current["pack"]), (&json!("withdrawn"), &json!(null)));
    }
    let missing = writer.get("/playbooks/nothing").await.refused(404, "not-found");
    assert_eq!(writer.get("/playbooks/tea").await.refused(404, "not-found"), missing);
    assert!(support.listed("").await.is_empty());
}

async fn storage_counts_each_file_once_and_never_blocks_a_withdrawal(db: Database) {
    let server = db.open_with(Settings { max_user_bytes: 25_000, ..Settings::default() }).await;
    let (ops, support) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "support").await);
    ops.release("tea", None, "r1", with_file("tea", "One.", 1, 10_000)).await.ok();
    ops.release("tea", Some("r1"), "r2", with_file("tea", "Same file.", 1, 10_000)).await.ok();
    ops.release("tea", Some("r2"), "r3", with_file("tea", "New file.", 2, 10_000)).await.ok();
    ops.release("coffee", None, "r1", with_file("coffee", "Full.", 3, 10_000)).await.refused(403, "storage-full");
    ops.get("/playbooks/coffee").await.refused(404, "not-found");
    support.release("theirs", None, "r1", with_file("tea", "Room.", 3, 10_000)).await.ok();

    let ops_over = ops.on(&db.open_with(Settings { max_user_bytes: 0, ..Settings::default() }).await);
    ops_over.release("tea", Some("r3"), "r4", withdrawn()).await.ok();
    ops.release("coffee", None, "r1", with_file("coffee", "Full.", 3, 10_000)).await.refused(403, "storage-full");
    ops_over.release("tea", Some("r4"), "r5", purged()).await.ok();
    ops.release("coffee", None, "r1", with_file("coffee", "Room.", 3, 20_000)).await.ok();
}

async fn a_release_over_the_size_limit_is_refused(db: Database) {
    let server = db.open_with(Settings { max_pack_bytes: 400_000, ..Settings::default() }).await;
    let ops = Client::new_user(&server, "ops").await;
    assert_eq!(ops.post("/sync", json!({})).await.ok()["maxPackBytes"], 400_000);
    let room = 400_000 - skill_text("tea", "Big.").len();
    ops.release("tea", None, "r1", with_file("tea", "Big.", 0, room + 1)).await.refused(413, "too-large");
    ops.call("POST", "/playbooks/tea/releases", vec![b' '; 10 << 20]).await.refused(413, "too-large");
    ops.release("tea", None, "r1", with_file("tea", "Big.", 0, room)).await.ok();
}
