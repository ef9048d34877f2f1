use playbook_server::Settings;
use serde_json::json;

use crate::{database::Database, support::*};

on_both!(
    a_playbook_that_is_taken_down_can_only_be_withdrawn,
    a_transfer_keeps_chains_and_leaves_a_clash,
    read_only_mode_stops_writes_on_every_replica,
    the_audit_log_holds_ids_and_cannot_be_changed,
);

async fn a_playbook_that_is_taken_down_can_only_be_withdrawn(db: Database) {
    let server = db.open().await;
    let (ops, support) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "support").await);
    let writer = Client::new_user(&server, "writer").await;
    ops.publish("tea", "tea", "Brews.").await;
    support.set_added("tea", 1).await.ok();
    assert_eq!(server.take_down(&id("tea"), "Two\nlines").await.unwrap_err().code(), "invalid-reason");
    assert_eq!(server.take_down(&id("nothing"), "Stale.").await.unwrap_err().code(), "not-found");
    server.take_down(&id("tea"), "It scalds.").await.unwrap();

    assert!(ops.listed("").await.is_empty());
    assert_eq!(ops.state().await["own"][0]["takenDown"], "It scalds.");
    assert_eq!(ops.get("/playbooks/tea").await.ok()["pack"]["name"], "tea");
    assert_eq!(support.state().await["added"][0]["head"]["takenDown"], true);
    assert_eq!(support.get("/playbooks/tea").await.ok()["pack"], json!(null));
    writer.get("/playbooks/tea").await.refused(404, "not-found");
    writer.set_added("tea", 1).await.refused(404, "not-found");
    let message = ops.release("tea", Some("r1"), "r2", skill("tea", "Cooler.")).await.refused(403, "taken-down");
    assert!(message.contains("It scalds."));

    server.reinstate(&id("tea")).await.unwrap();
    assert_eq!(writer.listed("").await, ["ops/tea"]);
    server.take_down(&id("tea"), "Again.").await.unwrap();
    ops.release("tea", Some("r1"), "r2", withdrawn()).await.ok();
    assert_eq!(ops.release("tea", Some("r2"), "r3", purged()).await.ok()["takenDown"], "Again.");
    ops.release("tea", Some("r3"), "r4", skill("tea", "Anew.")).await.refused(403, "taken-down");
}

async fn a_transfer_keeps_chains_and_leaves_a_clash(db: Database) {
    let server = db.open().await;
    let (ops, support) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "support").await);
    for name in ["tea", "coffee", "gone"] {
        ops.publish(name, name, "Brews.").await;
    }
    ops.release("gone", Some("r1"), "r2", withdrawn()).await.ok();
    support.publish("theirs", "coffee", "Brews.").await;
    support.set_added("tea", 1).await.ok();

    let transfer = server.transfer(&handle("ops"), &handle("support"), None).await.unwrap();
    assert_eq!((transfer.moved, transfer.clashes), (vec![id("tea"), id("gone")], vec!["coffee".to_owned()]));
    assert_eq!(column(&ops.state().await["own"], "playbook"), ["coffee"]);
    ops.release("tea", Some("r1"), "r2", withdrawn()).await.refused(404, "not-found");
    support.release("tea", Some("r1"), "r2", skill("tea", "Mine now.")).await.ok();
    assert_eq!(support.chain("tea").await, ["r1", "r2"]);
    assert_eq!(support.state().await["added"][0]["head"]["owner"], "support");
    support.set_added("tea", 2).await.ok();

    let not_theirs = server.transfer(&handle("ops"), &handle("support"), Some(&id("theirs"))).await;
    assert_eq!(not_theirs.unwrap_err().code(), "not-found");
}

async fn read_only_mode_stops_writes_on_every_replica(db: Database) {
    let (admin, server) = (db.open().await, db.open_with(Settings { open: true, ..Settings::default() }).await);
    let ops = Client::new_user(&server, "ops").await;
    ops.publish("tea", "tea", "Brews.").await;
    admin.set_read_only(true).await.unwrap();

    ops.release("tea", Some("r1"), "r2", withdrawn()).await.refused(503, "read-only");
    ops.set_added("tea", 1).await.refused(503, "read-only");
    ops.call("POST", "/sessions/anonymous", "").await.refused(503, "read-only");
    ops.call("DELETE", "/session", "").await.refused(503, "read-only");
    assert_eq!(ops.state().await["own"][0]["release"], "r1");
    assert_eq!(ops.listed("q=tea").await, ["ops/tea"]);
    assert_eq!(ops.chain("tea").await, ["r1"]);
    assert_eq!(ops.fetch("/readyz").await.ok()["readOnly"], true);
    assert!(ops.fetch("/metrics").await.text().contains("playbook_read_only 1"));
    admin.add_user(&handle("support")).await.unwrap();

    admin.set_read_only(false).await.unwrap();
    ops.release("tea", Some("r1"), "r2", withdrawn()).await.ok();
}

async fn the_audit_log_holds_ids_and_cannot_be_changed(db: Database) {
    let server = db.open().await;
    let ops = Client::new_user(&server, "ops").await;
    ops.publish("p1", "teaname", "Teadescription.").await;
    ops.release("p1", None, "r2", withdrawn()).await.refused(409, "head-moved");
    server.take_down(&id("p1"), "Teareason.").await.unwrap();
    server.set_read_only(true).await.unwrap();

    let log = server.audit(None, 100).await.unwrap();
    let told: Vec<_> = log.iter().map(|entry| (entry.actor.is_some(), entry.action.as_str())).collect();
    let by_admin = |action| (false, action);
    let publish = (true, "publish");
    assert_eq!(
        told,
        [by_admin("add-user"), by_admin("issue-token"), publish, by_admin("take-down"), by_admin("read-only-on")]
    );
    assert_eq!((&log[2].actor, &log[2].playbook), (&Some(handle("ops")), &Some(id("p1"))));
    assert_eq!(server.audit(None, 2).await.unwrap(), log[3..]);
    assert_eq!(server.audit(Some(log[0].id), 2).await.unwrap(), log[1..3]);

    let rows = db.sql("SELECT * FROM audit").await.unwrap().concat().to_lowercase();
    assert!(rows.contains("p1") && !rows.contains("tea") && !rows.contains("ops"), "{rows}");
    let wholesale =
        if db.folder.is_some() { "REPLACE INTO audit (key, at, action) VALUES (1, 0, 'x')" } else { "TRUNCATE audit" };
    for sql in ["UPDATE audit SET action = 'nothing'", "DELETE FROM audit", wholesale] {
        assert!(db.sql(sql).await.unwrap_err().contains("append-only"), "{sql}");
    }
    assert_eq!(server.audit(None, 100).await.unwrap(), log);
}
