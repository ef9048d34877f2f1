use playbook_pack::FileHash;
use playbook_protocol::vault::{Bytes, FILE_BYTES};
use playbook_server::Settings;
use serde_json::{Value, json};

use crate::{database::Database, support::*};

on_both!(files_are_one_users_on_every_replica, the_quota_counts_what_is_there_now, bad_requests_are_refused);

const DEVICE: &str = "/vault/0123456789abcdef";

fn name(number: u32) -> String {
    format!("{number:032x}")
}

fn put(name: &str, size: usize) -> Value {
    json!({ "put": [{ "name": name, "content": Bytes(vec![7; size]) }] })
}

async fn files_are_one_users_on_every_replica(db: Database) {
    let (one, other) = (db.open().await, db.open().await);
    let (ops, support) = (Client::new_user(&one, "ops").await, Client::new_user(&one, "support").await);
    for (name, size) in (1..=5).map(|number| (name(number), 1 << 20)).chain([("card".into(), 3)]) {
        assert_eq!(ops.post(DEVICE, put(&name, size)).await.status, 204);
    }
    let (ops, asked) =
        (ops.on(&other), json!({ "names": [name(9), "card", name(1), name(2), name(3), name(4), name(5)] }));
    assert_eq!(ops.get("/vault").await.ok()["cards"], json!([{ "device": "0123456789abcdef", "content": "BwcH" }]));
    let hashes = ops.post(&format!("{DEVICE}/hashes"), asked.clone()).await.ok();
    assert_eq!(hashes["hashes"].as_array().unwrap()[..2], [Value::Null, FileHash::of(&[7; 3]).to_string().into()]);
    let read = ops.post(&format!("{DEVICE}/read"), asked.clone()).await.ok();
    assert_eq!(
        (read["contents"].as_array().unwrap().len(), &read["contents"][0], &read["contents"][1]),
        (5, &Value::Null, &json!("BwcH"))
    );

    assert_eq!(support.get("/vault").await.ok()["cards"], json!([]));
    assert_eq!(support.post(&format!("{DEVICE}/read"), asked).await.ok()["contents"], json!(vec![Value::Null; 7]));
    support.post(DEVICE, json!({ "delete": ["card"] })).await;
    assert_eq!(ops.get(DEVICE).await.ok()["names"].as_array().unwrap().len(), 6);
    Client::stranger(&one).get("/vault").await.refused(401, "unauthorized");
}

async fn the_quota_counts_what_is_there_now(db: Database) {
    let server = db.open_with(Settings { max_devices_bytes: 10_000, ..Settings::default() }).await;
    let ops = Client::new_user(&server, "ops").await;
    for _ in 0..3 {
        assert_eq!(ops.post(DEVICE, put(&name(1), 6000)).await.status, 204);
    }
    ops.post("/vault/fedcba9876543210", put(&name(2), 6000)).await.refused(403, "storage-full");
    assert_eq!(Client::new_user(&server, "support").await.post(DEVICE, put(&name(2), 6000)).await.status, 204);
    assert_eq!(ops.post(DEVICE, json!({ "delete": [name(1), name(1)] })).await.status, 204);
    assert_eq!(ops.post(DEVICE, put(&name(2), 9000)).await.status, 204);
    ops.post(DEVICE, put(&name(3), 1000)).await.refused(403, "storage-full");
}

async fn bad_requests_are_refused(db: Database) {
    let ops = Client::new_user(&db.open().await, "ops").await;
    ops.get("/vault/laptop").await.refused(400, "invalid-address");
    ops.post(DEVICE, put("../x", 1)).await.refused(400, "invalid-body");
    ops.post(DEVICE, json!({ "put": [{ "name": "card", "content": "?" }] })).await.refused(400, "invalid-body");
    ops.post(DEVICE, put(&name(1), FILE_BYTES + 1)).await.refused(413, "too-large");
    ops.post(&format!("{DEVICE}/read"), json!({ "names": vec!["card"; 1001] })).await.refused(400, "too-many-files");
}
