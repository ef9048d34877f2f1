use serde_json::json;

use crate::{database::Database, support::*};

on_both!(a_purge_leaves_only_ids_and_kinds, a_missed_purge_erases_too, compacting_keeps_what_is_live);

const TRACES: [&str; 5] = ["oldname", "olddescription", "oldbody", "oldpath", "oldfile"];

/// Two releases full of traces. Returns those, and the digests.
async fn publish_traces(ops: &Client) -> Vec<String> {
    let mut traces: Vec<String> = TRACES.map(String::from).into();
    for (parent, id) in [(None, "r1"), (Some("r1"), "r2")] {
        let text = format!("---\nname: oldname\ndescription: olddescription {id}\n---\noldbody");
        let file = format!("oldfile {id} ").repeat(5000);
        let content = published("oldname", &[("SKILL.md", text.as_bytes()), ("oldpath.txt", file.as_bytes())]);
        traces.push(content["digest"].as_str().unwrap().into());
        ops.release("tea", parent, id, content).await.ok();
    }
    traces
}

async fn left<'a>(db: &Database, traces: &'a [String]) -> Vec<&'a String> {
    let everything = db.everything().await;
    traces.iter().filter(|trace| everything.contains(*trace)).collect()
}

async fn a_purge_leaves_only_ids_and_kinds(db: Database) {
    let server = db.open().await;
    let ops = Client::new_user(&server, "ops").await;
    let support = Client::new_user(&server, "support").await.on(&db.open().await);
    let traces = publish_traces(&ops).await;
    support.set_added("tea", 1).await.ok();
    assert_eq!(support.listed("q=olddescription").await, ["ops/oldname"]);
    assert_eq!(left(&db, &traces).await.len(), traces.len());

    ops.release("tea", Some("r2"), "r3", purged()).await.ok();
    assert_eq!(left(&db, &traces).await, [""; 0]);
    assert_eq!(support.get("/catalog?q=olddescription").await.ok()["total"], 0);
    assert_eq!(support.chain("tea").await, ["r1", "r2", "r3"]);
    assert_eq!(support.state().await["added"][0]["head"]["release"], "r3");
    assert_eq!(server.users().await.unwrap()[0].stored_bytes, 0);
}

async fn a_missed_purge_erases_too(db: Database) {
    let server = db.open().await;
    let ops = Client::new_user(&server, "ops").await;
    let traces = publish_traces(&ops).await;
    let missed = json!([{ "id": "r3", "kind": "purged" }]);
    let release = json!({ "parent": "r2", "missed": missed, "id": "r4", "content": skill("tea", "Fresh.") });
    ops.post("/playbooks/tea/releases", release).await.ok();

    assert_eq!(left(&db, &traces).await, [""; 0]);
    assert_eq!(ops.get("/playbooks/tea").await.ok()["pack"]["name"], "tea");
    assert!(server.audit(None, 2).await.unwrap().iter().map(|entry| &entry.action).eq(["purge", "publish"]));
}

async fn compacting_keeps_what_is_live(db: Database) {
    let server = db.open().await;
    let ops = Client::new_user(&server, "ops").await;
    publish_traces(&ops).await;
    let before = ops.get("/playbooks/tea").await.ok();
    db.open().await.compact().await.unwrap();
    assert_eq!(ops.get("/playbooks/tea").await.ok(), before);
    assert_eq!(ops.listed("q=oldname").await, ["ops/oldname"]);
}

/// SQLite leaves such a copy behind for about one row in 200, when it moves rows between pages.
#[tokio::test]
async fn a_purge_drops_copies_in_the_unused_space_of_a_sqlite_file() {
    let db = Database::sqlite();
    let ops = Client::new_user(&db.open().await, "ops").await;
    let traces = publish_traces(&ops).await;
    let copy =
        "PRAGMA secure_delete = OFF; CREATE TABLE copy AS SELECT * FROM playbooks; DELETE FROM copy WHERE key > 0";
    rusqlite::Connection::open(&db.name).unwrap().execute_batch(copy).unwrap();
    ops.release("tea", Some("r2"), "r3", purged()).await.ok();
    assert_eq!(left(&db, &traces).await, [""; 0]);
}
