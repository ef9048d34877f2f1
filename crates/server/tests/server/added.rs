use playbook_protocol::State;
use playbook_server::Settings;
use serde_json::{Value, json};

use crate::{database::Database, support::*};

on_both!(
    the_higher_count_wins,
    the_list_is_in_the_order_of_the_last_adding,
    the_cap_counts_what_is_added_now,
    a_withdrawn_playbook_takes_a_row_or_a_known_release,
    a_sync_tells_of_every_change_and_of_nothing_else,
);

async fn the_higher_count_wins(db: Database) {
    let server = db.open().await;
    let (ops, support) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "support").await);
    ops.publish("tea", "tea", "Brews.").await;
    let head = json!({ "release": "r1", "owner": "ops", "takenDown": false });
    let highest = u32::MAX - 1;
    for (sent, holds) in
        [(0, 0), (1, 1), (1, 1), (5, 5), (2, 5), (6, 6), (5, 6), (highest - 1, highest - 1), (highest, highest)]
    {
        let head = if holds % 2 == 1 { &head } else { &Value::Null };
        assert_eq!(
            support.set_added("tea", sent).await.ok(),
            json!({ "playbook": "tea", "count": holds, "head": head })
        );
        assert_eq!(ops.get("/catalog").await.ok()["entries"][0]["users"], holds % 2);
    }
    support.set_added("tea", u32::MAX).await.refused(400, "invalid-count");
    assert_eq!(ops.state().await["added"], json!([]));
}

async fn the_list_is_in_the_order_of_the_last_adding(db: Database) {
    let server = db.open().await;
    let (ops, support) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "support").await);
    for name in ["a", "b", "c"] {
        ops.publish(name, name, "Does.").await;
    }
    for (name, count) in [("c", 1), ("a", 1), ("b", 1), ("c", 2), ("c", 3), ("a", 2), ("b", 1)] {
        support.set_added(name, count).await.ok();
    }
    assert_eq!(column(&support.state().await["added"], "playbook"), ["a", "b", "c"]);
}

async fn the_cap_counts_what_is_added_now(db: Database) {
    let server = db.open_with(Settings { max_added: 2, ..Settings::default() }).await;
    let (ops, support) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "support").await);
    for name in ["a", "b", "c"] {
        ops.publish(name, name, "Does.").await;
    }
    support.set_added("a", 1).await.ok();
    support.set_added("b", 1).await.ok();
    assert!(support.set_added("c", 1).await.refused(403, "too-many-added").contains('2'));
    for (name, count) in [("b", 3), ("c", 2), ("a", 2), ("c", 3)] {
        assert_eq!(support.set_added(name, count).await.ok()["count"], count);
    }
    support.set_added("a", 3).await.refused(403, "too-many-added");
}

async fn a_withdrawn_playbook_takes_a_row_or_a_known_release(db: Database) {
    let server = db.open().await;
    let (ops, support) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "support").await);
    let writer = Client::new_user(&server, "writer").await;
    ops.publish("tea", "tea", "Brews.").await;
    support.set_added("tea", 1).await.ok();
    ops.release("tea", Some("r1"), "r2", withdrawn()).await.ok();
    support.set_added("tea", 2).await.ok();
    assert_eq!(support.set_added("tea", 3).await.ok()["head"]["release"], "r2");

    let missing = writer.set_added("nothing", 1).await.refused(404, "not-found");
    let having_seen =
        async |seen| writer.call("PUT", "/added/tea", json!({ "count": 1, "seen": seen }).to_string()).await;
    assert_eq!(having_seen(None).await.refused(404, "not-found"), missing);
    assert_eq!(having_seen(Some("r9")).await.refused(404, "not-found"), missing);
    assert_eq!(having_seen(Some("r1")).await.ok()["head"]["release"], "r2");
}

/// A client that syncs as the app does.
struct Poller {
    client: Client,
    digest: Option<String>,
}

impl Poller {
    async fn hears_news(&mut self) -> bool {
        let reply = self.client.post("/sync", json!({ "digest": self.digest })).await.ok();
        let state: Option<State> = serde_json::from_value(reply["state"].clone()).unwrap();
        state.map(|state| self.digest = Some(state.digest())).is_some()
    }
}

/// The changes go through one replica, and the syncs through another that has cached its answers.
async fn a_sync_tells_of_every_change_and_of_nothing_else(db: Database) {
    let (server, other) = (db.open().await, db.open().await);
    let (ops, support) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "support").await);
    let writer = Client::new_user(&server, "writer").await;
    let mut pollers = [&ops, &support, &writer].map(|client| Poller { client: client.on(&other), digest: None });
    let mut told = async || {
        let mut told = Vec::new();
        for (poller, name) in pollers.iter_mut().zip(["ops", "support", "writer"]) {
            told.extend(poller.hears_news().await.then_some(name));
            assert!(!poller.hears_news().await);
        }
        told
    };
    assert_eq!(told().await, ["ops", "support", "writer"]);
    ops.publish("tea", "tea", "One.").await;
    assert_eq!(told().await, ["ops"]);
    support.set_added("tea", 1).await.ok();
    assert_eq!(told().await, ["support"]);
    ops.release("tea", Some("r1"), "r2", skill("tea", "Two.")).await.ok();
    assert_eq!(told().await, ["ops", "support"]);
    server.take_down(&id("tea"), "Stale.").await.unwrap();
    assert_eq!(told().await, ["ops", "support"]);
    server.take_down(&id("tea"), "Wrong.").await.unwrap();
    assert_eq!(told().await, ["ops"]);
    server.reinstate(&id("tea")).await.unwrap();
    assert_eq!(told().await, ["ops", "support"]);
    server.transfer(&handle("ops"), &handle("writer"), None).await.unwrap();
    assert_eq!(told().await, ["ops", "support", "writer"]);
    support.set_added("tea", 2).await.ok();
    assert_eq!(told().await, ["support"]);
    writer.release("tea", Some("r2"), "r3", withdrawn()).await.ok();
    assert_eq!(told().await, ["writer"]);

    let stale = writer.on(&other).post("/sync", json!({ "digest": State::default().digest() })).await.ok();
    assert_eq!(stale["state"]["own"][0]["release"], "r3");
}
